//! Whether parts are apart, touch or overlap, and by how much.

use std::ops::ControlFlow::Continue;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::geometry::boolean::material::Material;
use crate::geometry::boolean::solid::{Location, Solid};
use crate::geometry::mass::material::PlacedOutline;
use crate::geometry::mesh::Mesh;
use crate::geometry::query::distance::{Nearest, nearest_points};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::vector::Point;
use crate::number::{Approx, Number};
use crate::parallel;

/// How two meshes stand to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Their faces do not meet, and neither is buried in the other.
    Apart,
    /// Their faces meet, but they share no volume.
    Touching,
    /// Both are closed, and their materials share a volume, however small.
    Overlapping,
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
}

struct Part<'a> {
    mesh: &'a Mesh,
    aabb: Aabb,
    solid: Option<Solid<'a>>,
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
        let context = context.into();
        if within.is_some_and(|within| within.sign().is_lt()) {
            return Err(Error::invalid("within", "a distance is never negative; give 0 or more"));
        }
        let part = |(index, mesh)| {
            Part::new(mesh, context).map_err(|error| error.about(format_args!("meshes[{index}]")))
        };
        let parts: Vec<Part> = meshes.iter().enumerate().map(part).collect::<Result<_>>()?;
        let upper_bound = within.map_or(f64::INFINITY, |within| Approx::from(within).upper());
        let tree = Bvh::of_boxes(&parts.iter().map(|part| part.aabb).collect::<Vec<_>>(), context)?;
        let mut pairs = Vec::new();
        for (first, Part { aabb, .. }) in parts.iter().enumerate() {
            context.check().and(context.check_memory(pairs.len() * size_of::<Clearance>()))?;
            _ = tree.search(
                upper_bound,
                |volume| Some(volume.gap(aabb)),
                |second, _| {
                    pairs.extend(
                        (first < second && aabb.gap(&parts[second].aabb) <= upper_bound)
                            .then_some([first, second]),
                    );
                    Ok(Continue(upper_bound))
                },
            )?;
        }
        pairs.sort_unstable();

        let measure = |meshes @ [a, b]: [usize; 2]| {
            let pair = [a, b].map(|part| &*parts[part].mesh.assembly);
            let nearest = nearest_points(pair, upper_bound, context)?;
            let is_meeting = nearest.as_ref().is_some_and(|it| it.squared_distance.is_zero());
            let overlap_volume =
                parts[a].overlap_volume(&parts[b], is_meeting, significant_digits, context)?;
            let is_overlapping = overlap_volume.as_ref().is_some_and(|volume| !volume.is_zero());
            let nearest = match nearest
                .filter(|it| within.is_none_or(|within| it.squared_distance <= within * within))
            {
                None if is_overlapping => nearest_points(pair, f64::INFINITY, context)?,
                nearest => nearest,
            };
            let Some(Nearest { triangles, points, squared_distance }) = nearest else { return Ok(None) };
            context.check_memory(pairs.len() * 2 * squared_distance.bytes())?;
            let relation = match (is_overlapping, is_meeting) {
                (true, _) => Relation::Overlapping,
                (_, true) => Relation::Touching,
                _ => Relation::Apart,
            };
            let faces = [0, 1].map(|which| pair[which].face_of(triangles[which]));
            Ok(Some(Clearance { meshes, relation, squared_distance, points, faces, overlap_volume }))
        };
        let runs = parallel::map_runs(context, pairs.len(), 4, |run| {
            run.map(|at| measure(pairs[at])).collect::<Result<Vec<_>>>()
        })?;
        Ok(runs.into_iter().flatten().flatten().collect())
    }
}

impl<'a> Part<'a> {
    fn new(mesh: &'a Mesh, context: Context) -> Result<Self> {
        mesh.require_area(context)?;
        let is_closed = mesh.assembly.prepare(context, || mesh.assembly.closed_winding(context))?.is_some();
        let solid = is_closed.then(|| Solid::new(mesh, context)).transpose()?;
        Ok(Self { mesh, aabb: mesh.assembly.instance_tree(context)?.aabb(), solid })
    }

    /// For parts whose faces do not meet. Each patch of the one is then wholly in or out of the other.
    fn has_faces_in(&self, other: &Solid, context: Context) -> Result<bool> {
        for instance in self.mesh.assembly.instances() {
            for &triangle in instance.mesh.patch_starts(context)? {
                if other.locate(&instance.point(instance.mesh.triangles[triangle][0]), context)?
                    == Location::Inside
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn overlap_volume(
        &self,
        other: &Self,
        is_meeting: bool,
        digits: u8,
        context: Context,
    ) -> Result<Option<Number>> {
        let (Some(own), Some(facing)) = (&self.solid, &other.solid) else { return Ok(None) };
        let is_buried =
            || Ok::<_, Error>(self.has_faces_in(facing, context)? || other.has_faces_in(own, context)?);
        if !(is_meeting || self.aabb.overlaps(&other.aabb) && is_buried()?) {
            return Ok(Some(Number::ZERO));
        }
        let both =
            Material::new(&[own, facing].map(|solid| (solid.surface.mesh, solid.fill_rule)), &|inside| {
                inside[0] && inside[1]
            })?;
        PlacedOutline::new(&both.outline(context)?, &both.assembly, None, context)?
            .volume(digits, context)
            .map(Some)
    }
}
