//! Whether parts are apart, touch or overlap, and by how much.

use super::depth::Depth;
use super::pairs::Pairs;
use super::relation::{Part, Relation};
use crate::context::Context;
use crate::error::Result;
use crate::geometry::boolean::material::Material;
use crate::geometry::mass::material::PlacedOutline;
use crate::geometry::mesh::Mesh;
use crate::geometry::query::bounds::Bounds;
use crate::geometry::query::distance::{Nearest, nearest_points};
use crate::geometry::vector::Point;
use crate::number::Number;

/// Which pairs [`Mesh::clearances_with`] and [`Mesh::relations`] try. The default is all of them, with no depth.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ClearanceOptions<'a> {
    /// Leave out the pairs that are apart by more than this, mostly without trying them.
    pub within: Option<Number>,
    /// Whether a pair of indices, the lower first, is not to be tried.
    pub skip: Option<&'a (dyn Fn([usize; 2]) -> bool + Sync)>,
    /// Measure the [`Depth`] of each overlap.
    pub depth: bool,
    /// Implies `depth`, and leaves out every pair that is proven to overlap by no more than this.
    pub deeper_than: Option<Number>,
}

/// What [`Mesh::clearances`] finds for one pair.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clearance {
    /// The two indices, the lower first.
    pub meshes: [usize; 2],
    /// It is decided with no tolerance.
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

impl Mesh {
    /// Measures each pair, in order. With `within`, pairs that are apart by more than that are left out, mostly
    /// without being tried. Each mesh needs a face with an area.
    ///
    /// ```
    /// use exact_geometry_core::{Cuboid, Deadline, Mesh, Number, Relation, Transform};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let cube = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([2, 2, 2]))?);
    /// let row = [0, 2, 3].map(|x| cube.placed(&Transform::translation(point([x, 0, 0]))));
    /// let pairs = Mesh::clearances(&row, None, 17, Deadline::NEVER)?;
    /// let relations: Vec<_> = pairs.iter().map(|pair| pair.relation).collect();
    /// assert_eq!(relations, [Relation::Touching, Relation::Apart, Relation::Overlapping]);
    /// assert_eq!(pairs[2].overlap_volume.as_ref().unwrap().to_decimal(17), "4");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn clearances<'c>(
        meshes: &[Self],
        within: Option<&Number>,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<Vec<Clearance>> {
        let options = ClearanceOptions { within: within.cloned(), ..ClearanceOptions::default() };
        Self::clearances_with(meshes, &options, significant_digits, context)
    }

    /// [`Self::clearances`], with a choice of pairs and of detail.
    ///
    /// ```
    /// use exact_geometry_core::{ClearanceOptions, Context, Cuboid, Mesh, Number};
    ///
    /// let block = |min: [i64; 3], max: [i64; 3]| Cuboid::new(min.map(Number::from), max.map(Number::from));
    /// let parts = [Mesh::from(&block([0, 0, 0], [9, 9, 9])?), Mesh::from(&block([7, 3, 3], [12, 6, 6])?)];
    /// let mut options = ClearanceOptions::default();
    /// options.depth = true;
    /// let clash = Mesh::clearances_with(&parts, &options, 9, Context::default())?.remove(0);
    /// assert_eq!(clash.depth.unwrap().distance, Number::from(2));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn clearances_with<'c>(
        meshes: &[Self],
        options: &ClearanceOptions,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<Vec<Clearance>> {
        let context = context.into();
        let pairs = Pairs::new(meshes, options, size_of::<Clearance>(), context)?;
        let measure = |meshes, parts @ [a, b]: [&Part; 2]| {
            let pair = parts.map(|part| &*part.mesh.assembly);
            let nearest = nearest_points(pair, pairs.upper_bound, context)?;
            let is_meeting = nearest.as_ref().is_some_and(|it| it.squared_distance.is_zero());
            let overlap = Overlap::new(parts, is_meeting, options, significant_digits, context)?;
            let is_overlapping = match &overlap {
                Some(overlap) => overlap.bounds.is_some(),
                None => a.overlaps(b, is_meeting, context)?,
            };
            if options.deeper_than.is_some()
                && (!is_overlapping || overlap.as_ref().is_some_and(|it| it.depth.is_none()))
            {
                return Ok(None);
            }
            let nearest = match nearest.filter(|it| pairs.is_within(&it.squared_distance)) {
                None if is_overlapping => nearest_points(pair, f64::INFINITY, context)?,
                nearest => nearest,
            };
            let Some(Nearest { triangles, points, squared_distance }) = nearest else { return Ok(None) };
            context.check_memory(pairs.indices.len() * 2 * squared_distance.bytes())?;
            let overlap_volume = overlap.as_ref().map(|overlap| overlap.volume.clone());
            let Overlap { bounds: overlap_bounds, depth, .. } = overlap.unwrap_or_default();
            Ok(Some(Clearance {
                meshes,
                relation: Relation::new(is_meeting, is_overlapping),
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

    /// Only the indices and the relation of each pair, which is much quicker: it stops at the first proof. No depth is
    /// measured, so `deeper_than` counts as `within` 0.
    ///
    /// ```
    /// use exact_geometry_core::{ClearanceOptions, Context, Cuboid, Mesh, Number, Relation};
    ///
    /// let block = |min: [i64; 3], max: [i64; 3]| Cuboid::new(min.map(Number::from), max.map(Number::from));
    /// let parts = [Mesh::from(&block([0, 0, 0], [9, 9, 1])?), Mesh::from(&block([3, 3, 1], [6, 6, 6])?)];
    /// assert_eq!(Mesh::relations(&parts, &ClearanceOptions::default(), Context::default())?, [([0, 1], Relation::Touching)]);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn relations<'c>(
        meshes: &[Self],
        options: &ClearanceOptions,
        context: impl Into<Context<'c>>,
    ) -> Result<Vec<([usize; 2], Relation)>> {
        let context = context.into();
        let pairs = Pairs::new(meshes, options, 64, context)?;
        let relate = |meshes, parts @ [a, b]: [&Part; 2]| {
            let relation = a.relation(b, context)?;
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
}

#[derive(Default)]
struct Overlap {
    volume: Number,
    bounds: Option<Bounds>,
    depth: Option<Depth>,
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
        let depth = if (options.depth || options.deeper_than.is_some()) && !volume.is_zero() {
            Depth::of(
                &outline.to_mesh(&both.assembly, context)?,
                parts,
                options.deeper_than.as_ref(),
                context,
            )?
        } else {
            None
        };
        Ok(Some(Self { volume, bounds: outline.bounds(&both.assembly, context)?, depth }))
    }
}
