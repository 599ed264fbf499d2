//! What a revision of a part changed: the two boolean differences, and the Hausdorff distance between the outlines.

use std::sync::Arc;

use super::change::{Change, ChangeKind, MaterialChanges};
use super::relation::Part;
use super::thick_changes::thick_changes;
use crate::error::{Error, Result};
use crate::geometry::listed::Listed;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::query::pairs::furthest::{furthest, greater_size, within_a_hundredth};
use crate::geometry::report::components::Component;
use crate::geometry::vector::Point;
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;
use crate::runtime::sort::sorted_by_key;

/// What [`Mesh::compare`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// `None` if either mesh is open.
    pub material: Option<MaterialChanges>,
    /// Between the outlines, or between the faces if either mesh is open.
    pub deviation: Deviation,
    /// How far a point had to move for a change.
    pub thicker_than: Number,
    /// Whether the two have a triangle in common, as they would in one pose.
    pub shares_faces: bool,
}

/// The furthest that a point of one surface lies from the other: their Hausdorff distance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deviation {
    /// At most the true value, and short of it by no more than 1% or a millionth of the greater size.
    pub distance: Number,
    /// A point of one surface that lies so far from the other.
    pub point: Point,
    /// Whether the true value is proven to be under 1e-5 of the greater size, as when only rounding differs.
    pub is_rounding: bool,
}

/// What [`Mesh::compare`] does.
pub(crate) fn compare(
    given: &Mesh,
    after: &Mesh,
    thicker_than: Option<&Number>,
    max_listed: usize,
    significant_digits: u8,
    context: Context,
) -> Result<Comparison> {
    let part = |key, mesh| Part::new(mesh, context).map_err(|error| error.about(key));
    let parts = [part("before", given)?, part("after", after)?];
    let is_closed = parts.iter().all(|part| part.solid.is_some());
    let surfaces =
        if is_closed { [parts[0].outline(context)?, parts[1].outline(context)?] } else { [given, after] };
    let unshared = Unshared::new(surfaces, context)?;
    let shares_faces = unshared.triangles[0].len()
        + surfaces[0].assembly.degenerate_triangles(context)?.len()
        < surfaces[0].assembly.triangle_count();
    let has_material = surfaces.map(|surface| surface.assembly.triangle_count() > 0);
    let finest = given.assembly.size(context)?.max(after.assembly.size(context)?).rounded(1)
        * Number::scaled(1, 10, -7);
    let thicker_than = match thicker_than {
        Some(given) if !given.is_zero() && *given < finest => {
            let least = finest.to_decimal(1);
            return Err(Error::invalid(
                "thicker_than",
                format_args!("give 0, or at least {least}, which is 1e-7 of the size"),
            ));
        }
        Some(given) => given.clone(),
        None => Some(&given.tolerance + &after.tolerance)
            .filter(|it| !it.is_zero())
            .map_or(Number::ZERO, |it| it.max(finest)),
    };
    if is_closed && has_material == [true; 2] && !thicker_than.is_zero() {
        let flat = Flat::new(surfaces, &unshared, context)?;
        let limit = (&thicker_than * &flat.frame.scale).to_f64().min(1e30);
        let lists = [max_listed, significant_digits.into()];
        let material =
            thick_changes(surfaces, [&flat.surfaces, &flat.unshared], &flat.frame, limit, lists, context)?;
        return Ok(Comparison {
            material: Some(material),
            deviation: Deviation::between(surfaces[0], &flat, context)?,
            thicker_than,
            shares_faces,
        });
    }
    let material = is_closed
        .then(|| MaterialChanges::of(&unshared, max_listed, significant_digits, context))
        .transpose()?;
    let deviation = match has_material {
        [true, true] if material.as_ref().is_some_and(|it| it.changes.count == 0) => {
            Deviation::none(surfaces[0])
        }
        [true, true] => Deviation::between(surfaces[0], &Flat::new(surfaces, &unshared, context)?, context)?,
        // With no material, a mesh has only its faces to measure to.
        _ => {
            let surfaces =
                [0, 1].map(|which| if has_material[which] { surfaces[which] } else { parts[which].mesh });
            Deviation::between(
                surfaces[0],
                &Flat::new(surfaces, &Unshared::new(surfaces, context)?, context)?,
                context,
            )?
        }
    };
    Ok(Comparison { material, deviation, thicker_than, shares_faces })
}

/// The triangles with an area that only one of two surfaces has. A revision usually leaves most as they were.
struct Unshared {
    vertices: Arc<Vertices>,
    triangles: [Vec<[u32; 3]>; 2],
}

impl Unshared {
    fn new(surfaces: [&Mesh; 2], context: Context) -> Result<Self> {
        let both = Mesh::joined(&surfaces.map(Mesh::clone))?.assembly;
        let mut keyed = Vec::with_capacity(both.triangle_count());
        for triangle in both.triangle_ids() {
            let [a, b, c] = both.positions(triangle, context)?;
            let side = usize::from(triangle.index() >= surfaces[0].assembly.triangle_count());
            keyed.extend(
                (!both.is_degenerate(triangle, context)?)
                    .then_some(([a, b, c].min([b, c, a]).min([c, a, b]), side)),
            );
        }
        keyed.sort_unstable();
        keyed.dedup();
        let mut vertices = Vertices::default();
        let mut new_index = vec![None; both.stored_vertex_count()];
        let mut triangles = [Vec::new(), Vec::new()];
        for (turn, copies) in keyed.chunk_by(|a, b| a.0 == b.0).enumerate() {
            context.check_turn(turn).and(context.check_memory(vertices.bytes()))?;
            if let [(corners, side)] = *copies {
                triangles[side].push(corners.map(|vertex| {
                    *new_index[vertex as usize].get_or_insert_with(|| {
                        vertices.push(both.compact_point(vertex));
                        vertices.len() as u32 - 1
                    })
                }));
            }
        }
        Ok(Self { vertices: vertices.into(), triangles })
    }

    fn mesh_of(&self, triangles: Vec<[u32; 3]>) -> Mesh {
        let mut mesh = IndexedMesh::new(Arc::clone(&self.vertices), triangles);
        mesh.has_distinct_vertices = true;
        mesh.into()
    }
}

/// Two surfaces and their unshared triangles, each as a lone mesh in one frame.
struct Flat {
    frame: LocalFrame,
    surfaces: [Mesh; 2],
    unshared: [Mesh; 2],
}

impl Flat {
    fn new(surfaces: [&Mesh; 2], unshared: &Unshared, context: Context) -> Result<Self> {
        let frame = LocalFrame::around(&surfaces, context)?;
        let flat = |mesh: &Mesh| frame.flatten(mesh, context).map(Mesh::from);
        let side = |which: usize| {
            let whole = flat(surfaces[which])?;
            let own = &unshared.triangles[which];
            let is_whole = own.len() == whole.assembly.triangle_count();
            Result::Ok((if is_whole { whole.clone() } else { flat(&unshared.mesh_of(own.clone()))? }, whole))
        };
        let (before, after) =
            parallel::join(context, surfaces[0].assembly.is_large(), || side(0), || side(1));
        let [before, after] = [before?, after?];
        Ok(Self { surfaces: [before.1, after.1], unshared: [before.0, after.0], frame })
    }
}

impl MaterialChanges {
    /// An outline has a winding number of 1 in its material, and else 0. So the later one, with the earlier turned inside
    /// out, has 1 where material was added and -1 where it was removed. Shared triangles cancel in that.
    fn of(unshared: &Unshared, max_listed: usize, digits: u8, context: Context) -> Result<Self> {
        let [before, after] = &unshared.triangles;
        let difference = unshared
            .mesh_of(before.iter().map(|&[a, b, c]| [c, b, a]).chain(after.iter().copied()).collect());
        let [added, removed] = difference.split_by_sign(context)?;
        let mut bodies = Vec::new();
        for (kind, outline) in [(ChangeKind::Added, &added), (ChangeKind::Removed, &removed)] {
            bodies.extend(Component::all(outline, context)?.into_iter().map(|body| (kind, body)));
        }
        let count = bodies.len();
        // Only the bodies whose float volumes could put them in the list are measured exactly.
        bodies.sort_by(|a, b| b.1.volume.lower().total_cmp(&a.1.volume.lower()));
        let least =
            bodies.iter().take(max_listed).next_back().map_or(f64::INFINITY, |(_, body)| body.volume.lower());
        bodies.retain(|(_, body)| body.volume.upper() >= least && max_listed > 0);
        let keyed = parallel::map(context, bodies.len(), |at| {
            let (kind, body) = &bodies[at];
            let mesh = body.to_mesh(context)?;
            let volume = mesh.placed_outline(context)?.volume(digits, context)?;
            let bounds = mesh.assembly.bounds(context)?.expect("a body has faces");
            Ok::<_, Error>((
                (-volume.rounded(digits), bounds.min.clone()),
                Change { kind: *kind, volume, bounds },
            ))
        })?;
        let mut first = sorted_by_key(context, keyed)?;
        first.truncate(max_listed);
        Ok(Self {
            added_volume: added.placed_outline(context)?.volume(digits, context)?,
            removed_volume: removed.placed_outline(context)?.volume(digits, context)?,
            changes: Listed { count, first },
        })
    }
}

impl Deviation {
    fn none(surface: &Mesh) -> Self {
        let [point, ..] = surface.assembly.corners(TriangleId(0));
        Self { distance: Number::ZERO, point, is_rounding: true }
    }

    fn between(first: &Mesh, Flat { frame, surfaces, unshared }: &Flat, context: Context) -> Result<Self> {
        let pairs: Vec<[&Mesh; 2]> = unshared
            .iter()
            .zip(surfaces.iter().rev())
            .filter(|(source, _)| source.assembly.triangle_count() > 0)
            .map(Into::into)
            .collect();
        if pairs.is_empty() {
            return Ok(Self::none(first));
        }
        let size = greater_size(surfaces.each_ref(), context)?;
        let found = furthest(&pairs, &|distance| within_a_hundredth(distance, 9e-7 * size), context)?;
        Ok(Self {
            distance: frame.square_in_world(&found.squared_distance).root_rounded_down(20),
            point: frame.point_in_world(&found.point),
            is_rounding: found.upper_bound < 1e-5 * size,
        })
    }
}
