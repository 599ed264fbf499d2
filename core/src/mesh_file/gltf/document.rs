//! The parts of a glTF 2 document that say where its triangles are.

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

type Extensions = BTreeMap<String, IgnoredAny>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    pub(super) extensions_required: Vec<String>,
    #[serde(default, deserialize_with = "whole")]
    pub(super) scene: Option<usize>,
    pub(super) scenes: Vec<Scene>,
    /// Some exporters write an empty node as null.
    pub(super) nodes: Vec<Option<Node>>,
    pub(super) skins: Vec<Skin>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    #[serde(deserialize_with = "whole")]
    pub(super) nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) name: Value,
    #[serde(default, deserialize_with = "whole")]
    pub(super) skin: Option<usize>,
    #[serde(deserialize_with = "whole")]
    pub(super) children: Vec<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub(super) mesh: Option<usize>,
    /// Column by column.
    pub(super) matrix: Option<Box<[f64; 16]>>,
    pub(super) translation: Option<[f64; 3]>,
    /// A quaternion, with its real part last.
    pub(super) rotation: Option<[f64; 4]>,
    pub(super) scale: Option<[f64; 3]>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub(super) instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub(super) visibility: Option<Visibility>,
    #[serde(flatten)]
    pub(super) others: Extensions,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    #[serde(deserialize_with = "whole")]
    pub(super) attributes: BTreeMap<String, usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    #[serde(deserialize_with = "whole")]
    pub(super) joints: Vec<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub(super) inverse_bind_matrices: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub(super) name: Value,
    pub(super) primitives: Vec<Primitive>,
    pub(super) weights: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    /// The accessor of each.
    pub(super) attributes: BTreeMap<String, Value>,
    #[serde(default, deserialize_with = "whole")]
    pub(super) indices: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub(super) mode: Option<u32>,
    pub(super) extensions: Extensions,
}

impl Primitive {
    pub(super) fn attribute(&self, name: &str) -> Option<usize> {
        whole(self.attributes.get(name)?).ok()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    #[serde(default, deserialize_with = "whole")]
    pub(super) buffer_view: Option<usize>,
    #[serde(default, deserialize_with = "whole")]
    pub(super) byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) component_type: u32,
    #[serde(default)]
    pub(super) normalized: bool,
    #[serde(deserialize_with = "whole")]
    pub(super) count: usize,
    #[serde(rename = "type")]
    pub(super) shape: String,
    pub(super) sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub(super) struct Sparse {
    #[serde(deserialize_with = "whole")]
    pub(super) count: usize,
    pub(super) indices: SparseList,
    pub(super) values: SparseList,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseList {
    #[serde(deserialize_with = "whole")]
    pub(super) buffer_view: usize,
    #[serde(default, deserialize_with = "whole")]
    pub(super) byte_offset: usize,
    #[serde(default, deserialize_with = "whole")]
    pub(super) component_type: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    #[serde(deserialize_with = "whole")]
    pub(super) buffer: usize,
    #[serde(default, deserialize_with = "whole")]
    pub(super) byte_offset: usize,
    #[serde(deserialize_with = "whole")]
    pub(super) byte_length: usize,
    #[serde(default, deserialize_with = "whole")]
    pub(super) byte_stride: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
}

/// Reads counts and indices, which glTF also lets a file write as `48.0` or `4.8e1`.
fn whole<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<T, D::Error> {
    fn respell(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(respell),
            Value::Object(members) => members.values_mut().for_each(respell),
            _ => {
                if let Some(number) = value.as_f64().filter(|&it| value.is_f64() && it == it as u64 as f64) {
                    *value = (number as u64).into();
                }
            }
        }
    }
    let mut value = Value::deserialize(deserializer)?;
    respell(&mut value);
    T::deserialize(value).map_err(D::Error::custom)
}

#[derive(Deserialize)]
pub(super) struct Visibility {
    pub(super) visible: Option<bool>,
}
