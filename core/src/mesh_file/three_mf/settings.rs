//! What a slicer says of its objects, in a file of its own beside the model.
//!
//! PrusaSlicer 2 divides an object's triangles into volumes. PrusaSlicer 3, Bambu Studio and OrcaSlicer make each volume
//! a component.

use std::ops::Range;

use foldhash::HashMap;
use serde::Deserialize;

use super::package::Package;
use crate::error::{Error, Result, excerpt};
use crate::mesh_file::encoding::without_byte_order_mark;
use crate::mesh_file::xml::{Tag, Xml, decoded};
use crate::runtime::context::Context;

const FILES: [&str; 2] = ["metadata/slic3r_pe_model.config", "metadata/model_settings.config"];
const PROJECT: &str = "metadata/prusaslicer3_project.json";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Material,
    Negative,
    /// A modifier, or a support blocker or enforcer.
    Helper,
}

impl Role {
    fn named(kind: &str) -> Self {
        match kind {
            "NegativeVolume" | "negative_part" => Self::Negative,
            "1" | "ParameterModifier" | "modifier_part" => Self::Helper,
            "SupportBlocker" | "support_blocker" | "SupportEnforcer" | "support_enforcer" => Self::Helper,
            // The slicers, too, print what they do not know.
            _ => Self::Material,
        }
    }
}

#[derive(Default)]
pub(super) struct Settings {
    pub(super) name: Option<String>,
    pub(super) volumes: Vec<Volume>,
    parts: Vec<Part>,
    /// The places, among all build items, of its copies that are not to be printed.
    pub(super) switched_off: Vec<usize>,
}

pub(super) struct Volume {
    pub(super) triangles: Range<usize>,
    pub(super) name: Option<String>,
    pub(super) role: Role,
}

pub(super) struct Part {
    object: i64,
    pub(super) name: Option<String>,
    pub(super) role: Role,
}

impl Settings {
    pub(super) fn has_volumes(&self) -> bool {
        !self.volumes.is_empty() || !self.parts.is_empty()
    }

    /// For the component at `place`, which is `object`. Components may repeat an object in several roles.
    pub(super) fn part(&self, place: usize, object: i64) -> Option<&Part> {
        self.parts.get(place).into_iter().chain(&self.parts).find(|part| part.object == object)
    }
}

/// By the id of each object of the main model.
pub(super) fn read(package: &mut Package, context: Context) -> Result<HashMap<i64, Settings>> {
    let mut objects = HashMap::default();
    for name in FILES {
        let Some(bytes) = package.unpack_if_there(name)?.filter(|bytes| !bytes.trim_ascii().is_empty())
        else {
            continue;
        };
        read_file(&mut Xml::new(&decoded(&bytes), context), &mut objects, context)
            .map_err(|error| error.after(format_args!("{name}, ")))?;
    }
    if let Some(bytes) = package.unpack_if_there(PROJECT)? {
        read_project(&without_byte_order_mark(&bytes), &mut objects, context)?;
    }
    Ok(objects)
}

fn read_project(json: &[u8], objects: &mut HashMap<i64, Settings>, context: Context) -> Result<()> {
    #[derive(Deserialize)]
    struct Project {
        #[serde(default)]
        objects: Vec<Object>,
    }
    #[derive(Deserialize)]
    struct Object {
        id: i64,
        #[serde(default)]
        volumes: Vec<Component>,
        #[serde(default)]
        instances: Vec<Copy>,
    }
    #[derive(Deserialize)]
    struct Component {
        id: i64,
        #[serde(default, rename = "type")]
        kind: String,
    }
    #[derive(Deserialize)]
    struct Copy {
        ord: usize,
        printable: Option<bool>,
    }
    let project: Project = serde_json::from_slice(json).map_err(|error| {
        let problem = excerpt(&error.to_string());
        Error::invalid("", format_args!("{PROJECT} is damaged ({problem}); save the project again"))
    })?;
    for Object { id, volumes, instances } in project.objects {
        let settings = objects.entry(id).or_default();
        // A file that is meant for several slicers says the same in each one's way, and only the others name volumes.
        if settings.parts.is_empty() {
            let part = |Component { id, kind }| Part { object: id, name: None, role: Role::named(&kind) };
            settings.parts.extend(volumes.into_iter().map(part));
        }
        settings
            .switched_off
            .extend(instances.iter().filter(|it| it.printable == Some(false)).map(|it| it.ord));
        context.check_memory(2 * objects.len() * size_of::<Settings>())?;
    }
    Ok(())
}

fn read_file(xml: &mut Xml, objects: &mut HashMap<i64, Settings>, context: Context) -> Result<()> {
    xml.child()?;
    while let Some(tag) = xml.child()? {
        match tag.count("id").ok().filter(|_| tag.name() == b"object") {
            Some(id) => read_object(xml, objects.entry(id).or_default())?,
            None => xml.skip()?,
        }
        context.check_memory(2 * objects.len() * size_of::<Settings>())?;
    }
    Ok(())
}

fn read_object(xml: &mut Xml, settings: &mut Settings) -> Result<()> {
    while let Some(tag) = xml.child()? {
        if !matches!(tag.name(), b"volume" | b"part") {
            settings.name = value_of(&tag, "name").or(settings.name.take());
            xml.skip()?;
            continue;
        }
        let mut name = None;
        let mut kind = tag.text("subtype");
        while let Some(entry) = xml.child()? {
            name = value_of(&entry, "name").or(name);
            kind = value_of(&entry, "volume_type")
                .or(value_of(&entry, "part_type"))
                .or(kind)
                .or(value_of(&entry, "modifier"));
            xml.skip()?;
        }
        let role = Role::named(kind.as_deref().unwrap_or_default());
        if let (Ok(first), Ok(last)) = (tag.count("firstid"), tag.count("lastid")) {
            settings.volumes.push(Volume { triangles: first as usize..last as usize + 1, name, role });
        } else if let Ok(object) = tag.count("id") {
            settings.parts.push(Part { object, name, role });
        }
    }
    Ok(())
}

fn value_of(entry: &Tag, key: &str) -> Option<String> {
    entry.text("value").filter(|_| entry.get("key").as_deref() == Some(key))
}
