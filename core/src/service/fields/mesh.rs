//! The `mesh` argument: one source, and what is done to it.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::mending::MendingFields;
use super::mesh_source::SourceFields;
use super::shaping::{Mark, ShapingFields};
use crate::service::{Argument, Call, Failure, Fields, Missing, Reader, Within};
use crate::{ErrorKind, Mesh, arguments};

arguments! {
    pub struct Given {
        ..source: SourceFields,
        ..mending: MendingFields,
        ..shaping: ShapingFields,
    }
}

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
        self.0
            .into_iter()
            .enumerate()
            .map(|(index, mesh)| mesh.build(call).within(format_args!("meshes[{index}]")))
            .collect()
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
        self.build(call).within("mesh")
    }

    /// Whether its source is only empty strings and lists.
    pub fn is_blank(&self) -> bool {
        self.0.source.is_blank()
    }

    /// The same for a mesh under another key.
    pub fn into_mesh_at(self, key: &str, call: &Call) -> Result<Mesh, Failure> {
        self.build(call).within(key)
    }

    /// One mesh for each of its parts, each mended, cut and placed as the whole would be.
    pub fn into_parts(self, call: &Call) -> Result<Vec<Mesh>, Failure> {
        let Given { source, mending, shaping } = *self.0;
        let shaping = shaping.checked()?.without_name();
        let mut mark = Mark::of(call);
        let source = source.load(&mending, call)?;
        let mending = mending.resolved(&source.mesh, call.context)?;
        let shaping = shaping.with_operands(call)?;
        let chosen = if mending.parts.is_empty() {
            (0..source.mesh.parts().len()).collect()
        } else {
            mending.parts.clone()
        };
        let build = |index: usize| {
            call.context.check()?;
            let mesh =
                shaping.apply(source.mended_part(index, &mending, mark, call)?, mending.unit, mark, call)?;
            mark = Mark::of(call);
            match mesh.require_area(call.context) {
                Err(error) if error.kind() == ErrorKind::Invalid => Err(Failure::invalid(format_args!(
                    "part {index} has no face with an area; list the others in part"
                ))),
                checked => Ok(checked.map(|()| mesh)?),
            }
        };
        chosen.into_iter().map(build).collect()
    }

    fn read_one_of_many(reader: &mut Reader) -> Result<Self, Failure> {
        // However small it is, a mesh takes this much once it is built.
        const LEAST_BYTES: usize = size_of::<Given>() + 2048;
        reader.hold(LEAST_BYTES).and_then(|()| Self::read(reader))
    }

    pub(in crate::service) fn build(self, call: &Call) -> Result<Mesh, Failure> {
        call.context.check()?;
        let Given { source, mending, shaping } = *self.0;
        let shaping = shaping.checked()?;
        let mark = Mark::of(call);
        let source = source.load(&mending, call)?;
        let mending = mending.resolved(&source.mesh, call.context)?;
        let mesh = source.mended(&mending, mark, call)?;
        shaping.with_operands(call)?.apply(mesh, mending.unit, mark, call)
    }
}
