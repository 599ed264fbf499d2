//! Whether parts are apart, touch or overlap, and by how much.

use super::depth::Depth;
use super::pairs::{ClearanceOptions, Pairs};
use super::relation::{Part, Relation};
use crate::error::Result;
use crate::geometry::boolean::material::Material;
use crate::geometry::mass::material::PlacedOutline;
use crate::geometry::mesh::Mesh;
use crate::geometry::query::bounds::Bounds;
use crate::geometry::query::pairs::distance::{Nearest, nearest_points};
use crate::geometry::vector::Point;
use crate::number::{Approx, Number};
use crate::runtime::context::Context;

/// What [`Mesh::clearances`] finds for one pair.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clearance {
    /// The two indices, the lower first.
    pub meshes: [usize; 2],
    /// It is exact, but for a pair that is apart or overlaps by no more than the sum of their
    /// [tolerances](Mesh::tolerance), which touches.
    pub relation: Relation,
    /// Between their faces, so it is above 0 for a part that is buried in another.
    pub squared_distance: Number,
    /// A nearest pair of points, one on each.
    pub points: [Point; 2],
    /// A face of each that holds its point.
    pub faces: [usize; 2],
    /// Within a thousandth of its last digit; `None` unless both are closed.
    pub overlap_volume: Option<Number>,
    /// Exact; `None` unless they share a volume.
    pub overlap_bounds: Option<Bounds>,
    /// `None` unless they share a volume, and it was [asked for](ClearanceOptions::depth).
    pub depth: Option<Depth>,
}

/// What [`Mesh::clearances_with`] does.
pub(crate) fn clearances(
    meshes: &[Mesh],
    options: &ClearanceOptions,
    significant_digits: u8,
    context: Context,
) -> Result<Vec<Clearance>> {
    let pairs = Pairs::new(meshes, options, size_of::<Clearance>(), context)?;
    let measure = |meshes, parts @ [a, b]: [&Part; 2]| {
        let pair = parts.map(|part| &*part.mesh.assembly);
        let tolerance = &a.mesh.tolerance + &b.mesh.tolerance;
        let is_near = |square: &Number| *square <= &tolerance * &tolerance;
        let nearest = nearest_points(pair, pairs.upper_bound, context)?;
        let is_meeting = nearest.as_ref().is_some_and(|it| it.squared_distance.is_zero());
        let overlap = Overlap::new(parts, is_meeting, options, significant_digits, context)?;
        let is_overlapping = match &overlap {
            Some(overlap) => overlap.is_deep,
            None => a.overlaps(b, is_meeting, context)?,
        };
        if options.deeper_than.is_some()
            && (!is_overlapping || overlap.as_ref().is_some_and(|it| it.depth.is_none()))
        {
            return Ok(None);
        }
        let shares_volume = overlap.as_ref().is_some_and(|it| it.bounds.is_some());
        let nearest = match nearest
            .filter(|it| pairs.is_within(&it.squared_distance) || is_near(&it.squared_distance))
        {
            None if is_overlapping || shares_volume => nearest_points(pair, f64::INFINITY, context)?,
            nearest => nearest,
        };
        let Some(Nearest { triangles, points, squared_distance }) = nearest else { return Ok(None) };
        context.check_memory(pairs.indices.len() * 2 * squared_distance.bytes())?;
        let overlap_volume = overlap.as_ref().map(|overlap| overlap.volume.clone());
        let Overlap { bounds: overlap_bounds, depth, .. } = overlap.unwrap_or_default();
        Ok(Some(Clearance {
            meshes,
            relation: Relation::new(shares_volume || is_near(&squared_distance), is_overlapping),
            squared_distance,
            points,
            faces: [0, 1].map(|which| pair[which].face_of(triangles[which])),
            overlap_volume,
            overlap_bounds,
            depth,
        }))
    };
    pairs.filter_map(measure, context)
}

/// What [`Mesh::relations`] does.
pub(crate) fn relations(
    meshes: &[Mesh],
    options: &ClearanceOptions,
    context: Context,
) -> Result<Vec<([usize; 2], Relation)>> {
    let pairs = Pairs::new(meshes, options, 64, context)?;
    let relate = |meshes, parts @ [a, b]: [&Part; 2]| {
        let tolerance = &a.mesh.tolerance + &b.mesh.tolerance;
        let relation = match a.relation(b, context)? {
            exact if tolerance.is_zero() => exact,
            Relation::Overlapping => {
                let overlap = Overlap::new(parts, true, &ClearanceOptions::default(), 1, context)?;
                Relation::new(true, overlap.is_none_or(|it| it.is_deep))
            }
            Relation::Apart => {
                let nearest = nearest_points(
                    parts.map(|part| &*part.mesh.assembly),
                    Approx::from(&tolerance).upper(),
                    context,
                )?;
                Relation::new(nearest.is_some_and(|it| it.squared_distance <= &tolerance * &tolerance), false)
            }
            Relation::Touching => Relation::Touching,
        };
        let is_wanted = match &pairs.within {
            Some(within) if relation == Relation::Apart => {
                let nearest =
                    || nearest_points(parts.map(|part| &*part.mesh.assembly), pairs.upper_bound, context);
                !within.is_zero() && nearest()?.is_some_and(|it| pairs.is_within(&it.squared_distance))
            }
            _ => true,
        };
        Ok(is_wanted.then_some((meshes, relation)))
    };
    pairs.filter_map(relate, context)
}

#[derive(Default)]
struct Overlap {
    volume: Number,
    bounds: Option<Bounds>,
    depth: Option<Depth>,
    /// Whether they share a volume that their tolerances do not explain.
    is_deep: bool,
}

impl Overlap {
    /// `None` unless both are closed.
    fn new(
        parts @ [a, b]: [&Part; 2],
        is_meeting: bool,
        options: &ClearanceOptions,
        digits: u8,
        context: Context,
    ) -> Result<Option<Self>> {
        let (Some(own), Some(other)) = (&a.solid, &b.solid) else { return Ok(None) };
        if !(is_meeting || a.aabb.overlaps(&b.aabb) && a.buried_point(b, context)?.is_some()) {
            return Ok(Some(Self::default()));
        }
        let both =
            Material::new(&[own, other].map(|solid| (solid.surface.mesh, solid.fill_rule)), &|inside| {
                inside[0] && inside[1]
            })?;
        let outline = both.outline(context)?;
        let volume = PlacedOutline::new(&outline, &both.assembly, None, context)?.volume(digits, context)?;
        let tolerance = &a.mesh.tolerance + &b.mesh.tolerance;
        let wants_depth = options.depth || options.deeper_than.is_some();
        let limit = if wants_depth { options.deeper_than.as_ref() } else { Some(&tolerance) };
        let depth = if (wants_depth || !tolerance.is_zero()) && !volume.is_zero() {
            Depth::of(&outline.to_mesh(&both.assembly, context)?, parts, limit, context)?
        } else {
            None
        };
        let is_deep = !volume.is_zero()
            && (tolerance.is_zero() || depth.as_ref().is_some_and(|it| it.distance > tolerance));
        let bounds = outline.bounds(&both.assembly, context)?;
        Ok(Some(Self { volume, bounds, depth: depth.filter(|_| wants_depth), is_deep }))
    }
}
