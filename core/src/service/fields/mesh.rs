//! The `mesh` argument: one source, and what is done to it.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::file::FileFields;
use super::placement::Placement;
use crate::lazy::lock_by;
use crate::mesh_file::{Reading, SurfaceFile};
use crate::service::{Argument, Call, Failure, Fields, Missing, Prepared, Reader, Within};
use crate::{Context, Cuboid, Error, Mesh, MeshFormat, Number, Point, Repairs, Vertices, arguments};

arguments! {
    pub struct Given {
        /// Points.
        vertices: Option<Vertices>,
        /// Vertex indices, from 0.
        triangles: Option<Vec<[u32; 3]>>,
        /// A box's low corner.
        box_min: Option<Point>,
        /// Its high corner.
        box_max: Option<Point>,
        /// Meshes like this, taken as one.
        parts: Option<Vec<Part>>,
        /// Merge vertices this close on each axis.
        weld_tolerance: Option<Number>,
        /// Close holes; turn miswound faces.
        repair: Option<bool>,
        /// Take the outline of its material, without overlaps or buried faces.
        union: Option<bool>,
        /// Closed meshes like this, to cut away.
        subtract: Option<Vec<Operand>>,
        /// Closed meshes like this; keep only what is in each.
        intersect: Option<Vec<Operand>>,
        ..file: FileFields,
        ..placement: Placement,
    }
}

// Keys that make up at least one whole mesh.
#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct MeshFields(Box<Given>);

const EITHER: &str = "give either vertices and triangles, or a file as path or as format with text or base64, or box_min and box_max, or parts";

impl Fields for MeshFields {
    type Slots = Box<<Given as Fields>::Slots>;

    fn keys() -> Vec<&'static str> {
        Given::keys()
    }

    fn fill(slots: &mut Self::Slots, key: &str, reader: &mut Reader) -> Result<bool, Failure> {
        Given::fill(slots, key, reader)
    }

    fn finish(slots: Self::Slots) -> Result<Self, Missing> {
        let given = Box::new(Given::finish(*slots)?);
        let pair = |is_given: [bool; 2], keys: [&'static str; 2]| match is_given {
            [true, true] => None,
            [true, false] => Some(keys[1]),
            [false, true] => Some(keys[0]),
            [false, false] => Some(""),
        };
        let missing = [
            pair([given.vertices.is_some(), given.triangles.is_some()], ["vertices", "triangles"]),
            given.file.missing_key(),
            pair([given.box_min.is_some(), given.box_max.is_some()], ["box_min", "box_max"]),
            given.parts.is_none().then_some(""),
        ];
        if missing.contains(&None) {
            return Ok(Self(given));
        }
        Err(Missing {
            key: missing.into_iter().flatten().find(|key| !key.is_empty()).unwrap_or(""),
            advice: EITHER,
        })
    }
}

pub struct Part(MeshFields);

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
pub struct Operand(#[schemars(with = "Part")] MeshFields);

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

/// What comes before placement.
#[derive(Clone, Default, PartialEq)]
struct Mending {
    weld_tolerance: Option<Number>,
    repair: bool,
}

type Mended = (Mesh, Option<Repairs>);

impl Mending {
    fn apply(&self, mut mesh: Mesh, context: Context) -> Result<Mended, Error> {
        if let Some(tolerance) = &self.weld_tolerance {
            mesh = mesh.weld(tolerance, context)?;
        }
        if self.repair {
            mesh.repair(context).map(|(mesh, repairs)| (mesh, Some(repairs)))
        } else {
            Ok((mesh, None))
        }
    }
}

struct PreparedFile {
    file: SurfaceFile,
    /// The last weld or repair that was asked of it.
    mended: Mutex<Option<(Mending, Mended)>>,
}

impl Prepared for PreparedFile {
    fn read(format: MeshFormat, file: &[u8], reading: &Reading) -> Result<Self, Error> {
        Ok(Self { file: reading.surface(format, file)?, mended: Mutex::default() })
    }

    fn bytes(&self) -> usize {
        let is_unmended = self.mended.try_lock().is_ok_and(|mended| mended.is_none());
        self.file.mesh.assembly.prepared_bytes() * if is_unmended { 1 } else { 2 }
    }
}

impl PreparedFile {
    fn mended(&self, mending: Mending, context: Context) -> Result<Mended, Error> {
        if mending == Mending::default() {
            return Ok((self.file.mesh.clone(), None));
        }
        let mut last = lock_by(&self.mended, context)?;
        let mended = match last.take().filter(|(done, _)| *done == mending) {
            Some((_, mended)) => mended,
            None => mending.apply(self.file.mesh.clone(), context)?,
        };
        Ok(last.insert((mending, mended)).1.clone())
    }
}

impl MeshFields {
    /// Failures have paths from the key `mesh`.
    pub fn into_mesh(self, call: &Call) -> Result<Mesh, Failure> {
        self.build(call).within("mesh")
    }

    fn read_one_of_many(reader: &mut Reader) -> Result<Self, Failure> {
        // However small it is, a mesh takes this much once it is built.
        const LEAST_BYTES: usize = size_of::<Given>() + 2048;
        reader.hold(LEAST_BYTES).and_then(|()| Self::read(reader))
    }

    fn build(self, call: &Call) -> Result<Mesh, Failure> {
        call.context.check()?;
        let Given {
            vertices,
            triangles,
            box_min,
            box_max,
            parts,
            weld_tolerance,
            repair,
            union,
            subtract,
            intersect,
            file,
            placement,
        } = *self.0;
        let transform = placement.into_transform()?;
        let earlier_repairs = call.repairs().len();
        let mending = Mending { weld_tolerance, repair: repair == Some(true) };
        let counted = |mesh: Mesh| call.count_triangles(mesh.assembly.triangle_count()).map(|()| mesh);
        let (mesh, repairs) = match (vertices, triangles, box_min, box_max, parts, file.ways()) {
            (Some(vertices), Some(triangles), None, None, None, 0) => {
                mending.apply(counted(Mesh::new(vertices, triangles)?)?, call.context)?
            }
            (None, None, Some(min), Some(max), None, 0) => {
                mending.apply(counted(Mesh::from(&Cuboid::new(min, max)?))?, call.context)?
            }
            (None, None, None, None, Some(parts), 0) => {
                let build = |(index, Part(part))| part.build(call).within(format_args!("parts[{index}]"));
                let parts: Vec<Mesh> = parts.into_iter().enumerate().map(build).collect::<Result<_, _>>()?;
                mending.apply(Mesh::joined(&parts)?, call.context)?
            }
            (None, None, None, None, None, 1) => {
                let key = file.key();
                let prepared: Arc<PreparedFile> = file.load(call)?;
                if let Some(refusal) = prepared.file.unsplit.as_ref().filter(|_| !mending.repair) {
                    return Err(
                        Failure::invalid(format_args!("{refusal}; or set repair to fan it")).within(key)
                    );
                }
                call.count_triangles(prepared.file.mesh.assembly.triangle_count())?;
                prepared.mended(mending, call.context)?
            }
            _ => return Err(Failure::invalid(format_args!("the mesh is given in two ways; {EITHER}"))),
        };
        call.repairs().extend(repairs);
        let operands = |key: &str, list: Option<Vec<Operand>>| {
            let build = |(index, Operand(mesh))| mesh.build(call).within(format_args!("{key}[{index}]"));
            list.into_iter().flatten().enumerate().map(build).collect::<Result<Vec<_>, _>>()
        };
        let subtract = operands("subtract", subtract)?;
        let intersect = operands("intersect", intersect)?;
        if union == Some(true) {
            warn_if_inverted(&mesh, call)?;
        }
        let mesh = match subtract.len() + intersect.len() {
            0 if union == Some(true) => mesh.union(call.context)?,
            0 => mesh,
            _ => mesh.carved(&subtract, &intersect, call.context)?,
        };
        let Some(transform) = transform else { return Ok(mesh) };
        // Filled holes are measured where they end up, those of its parts too.
        call.repairs()[earlier_repairs..]
            .iter_mut()
            .for_each(|it| it.fillings = it.fillings.placed(&transform));
        // A placement keeps its inverse, whose numbers are up to three times as long.
        call.hold(mesh.assembly.instances().len() * (4 * transform.bytes() + 1024))?;
        Ok(mesh.placed(&transform))
    }
}

/// For a closed mesh whose outline is asked for.
pub fn warn_if_inverted(mesh: &Mesh, call: &Call) -> Result<(), Error> {
    if mesh.has_opposed_bodies(call.context)? {
        call.warn(
            "inverted",
            "some bodies are wound inside out and others are not, so they cancel where they overlap; \
    reverse the faces of the inverted ones, or give them as separate parts, each with union",
        );
    }
    Ok(())
}
