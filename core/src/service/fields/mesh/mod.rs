//! The `mesh` argument: one source, and what is done to it.

mod loaded;
mod mending;
pub(super) mod shaping;
mod source;

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use self::loaded::Loaded;
use self::mending::MendingFields;
use self::shaping::ShapingFields;
use self::source::SourceFields;
use crate::service::failure::path_to;
use crate::service::{Argument, Call, Failure, Fields, Missing, Reader, Within};
use crate::{Mesh, arguments};

arguments!(
    pub struct Given {
        #[schemars(flatten)]
        source: SourceFields,
        #[schemars(flatten)]
        mending: MendingFields,
        #[schemars(flatten)]
        shaping: ShapingFields,
    }
);

// Keys that make up at least one whole mesh.
#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct MeshFields(Box<Given>);

impl Fields for MeshFields {
    type Slots = Box<<Given as Fields>::Slots>;

    fn keys() -> Vec<&'static str> {
        Given::keys()
    }

    fn fill(slots: &mut Self::Slots, key: &str, reader: &mut Reader) -> Result<bool, Failure> {
        Given::fill(slots, key, reader)
    }

    fn finish(slots: Self::Slots) -> Result<Self, Missing> {
        let given = Given::finish(*slots)?;
        let given = Box::new(Given { source: given.source.without_blanks(), ..given });
        given.source.missing().map_or(Ok(Self(given)), Err)
    }
}

pub struct Part(pub(super) MeshFields);

impl Argument for Part {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let admit = |around: &[&str]| match around {
            [.., "part"] => Err(Failure::invalid("a part may not have parts; put them all in one list")),
            _ => Ok(()),
        };
        reader.nested("part", admit, MeshFields::read_one_of_many).map(Self)
    }
}

#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct Operand(#[schemars(with = "Part")] pub(super) MeshFields);

impl Argument for Operand {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        const DEEPEST: usize = 8;
        let admit = |around: &[&str]| match around.iter().filter(|&&kind| kind == "operand").count() {
            ..DEEPEST => Ok(()),
            _ => Err(Failure::invalid(format_args!(
                "subtract and intersect nest only {DEEPEST} deep; put more meshes in one list"
            ))),
        };
        reader.nested("operand", admit, MeshFields::read_one_of_many).map(Self)
    }
}

#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct MeshList(Vec<MeshFields>);

impl Argument for MeshList {
    const IS_CONTAINER: bool = true;

    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let mut meshes = Vec::new();
        reader.array(|reader, _| MeshFields::read_one_of_many(reader).map(|mesh| meshes.push(mesh)))?;
        Ok(Self(meshes))
    }
}

impl MeshList {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Failures have paths from the key `meshes`.
    pub fn into_meshes(self, call: &Call) -> Result<Vec<Mesh>, Failure> {
        let placed = |(index, mesh)| (format!("meshes[{index}]"), mesh);
        MeshFields::into_meshes_at(self.0.into_iter().enumerate().map(placed), call)
    }
}

impl JsonSchema for Part {
    fn schema_name() -> Cow<'static, str> {
        "Part".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object"})
    }
}

impl MeshFields {
    /// Failures have paths from the key `mesh`.
    pub fn into_mesh(self, call: &Call) -> Result<Mesh, Failure> {
        self.into_mesh_at("mesh", call)
    }

    /// Whether its source is only empty strings and lists.
    pub fn is_blank(&self) -> bool {
        self.0.source.is_blank()
    }

    /// The same for a mesh under another key.
    pub fn into_mesh_at(self, key: &str, call: &Call) -> Result<Mesh, Failure> {
        Ok(Self::into_meshes_at([(key.into(), self)], call)?.remove(0))
    }

    /// Two meshes in one unit, each with its key.
    pub fn into_pair(pair: [(&str, Self); 2], call: &Call) -> Result<[Mesh; 2], Failure> {
        let meshes = Self::into_meshes_at(pair.map(|(key, mesh)| (key.into(), mesh)), call)?;
        Ok(meshes.try_into().expect("there is one for each"))
    }

    /// All the meshes of a call, in one unit. Each comes with its path.
    fn into_meshes_at(
        meshes: impl IntoIterator<Item = (String, Self)>,
        call: &Call,
    ) -> Result<Vec<Mesh>, Failure> {
        let loaded =
            meshes.into_iter().map(|(path, mesh)| mesh.load(path, call)).collect::<Result<Vec<_>, _>>()?;
        let lengths = Loaded::settle_unit(&loaded, call);
        let meshes =
            loaded.into_iter().map(|mesh| mesh.build(lengths, call)).collect::<Result<Vec<_>, _>>()?;
        call.note_tolerances(&meshes);
        Ok(meshes)
    }

    /// One mesh for each of its parts, each mended, cut and placed as the whole would be.
    pub fn into_parts_at(self, key: &str, call: &Call) -> Result<Vec<Mesh>, Failure> {
        let loaded = self.load(key.into(), call)?;
        let lengths = Loaded::settle_unit(std::slice::from_ref(&loaded), call);
        loaded.build_parts(lengths, call).inspect(|parts| call.note_tolerances(parts))
    }

    fn read_one_of_many(reader: &mut Reader) -> Result<Self, Failure> {
        // However small it is, a mesh takes this much once it is built.
        const LEAST_BYTES: usize = size_of::<Given>() + 2048;
        reader.hold(LEAST_BYTES).and_then(|()| Self::read(reader))
    }

    /// Reads every file that it names. `path` leads to it among the arguments.
    pub(super) fn load(self, path: String, call: &Call) -> Result<Loaded, Failure> {
        call.context.check()?;
        let Given { source, mending, shaping } = *self.0;
        let unit = mending.unit().within(&path)?;
        let shaping = shaping.checked().within(&path)?;
        let source = source.load(&mending, &path, |Part(part), path| part.load(path, call), call)?;
        let shaping = shaping.try_map(|step, Operand(mesh)| mesh.load(path_to(&path, step), call))?;
        Ok(Loaded { path, source, unit, mending, shaping })
    }
}
