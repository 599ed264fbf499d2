//! What a revision of a part changed.

use super::components::Component;
use super::relation::Part;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geometry::listed::Listed;
use crate::geometry::mesh::Mesh;
use crate::geometry::query::bounds::Bounds;
use crate::geometry::query::furthest::{furthest, greater_size, within_a_hundredth};
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::vector::Point;
use crate::number::Number;
use crate::parallel;
use crate::sort::sorted_by_key;

/// What [`Mesh::compare`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// `None` if either mesh is open.
    pub material: Option<MaterialChanges>,
    /// Between the outlines, or between the faces if either mesh is open.
    pub deviation: Deviation,
}

/// What one closed mesh has and another lacks. Each volume is within a thousandth of its last digit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MaterialChanges {
    /// What only the later mesh has.
    pub added_volume: Number,
    /// What only the earlier mesh has.
    pub removed_volume: Number,
    /// Greatest first. A count of 0 proves that the materials are one, however they are divided into faces.
    pub changes: Listed<Change>,
}

/// A connected body that was added or removed. Bodies that share only an edge or a corner are two.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Which mesh has it.
    pub kind: ChangeKind,
    /// Within a thousandth of its last digit.
    pub volume: Number,
    /// Exact.
    pub bounds: Bounds,
}

/// The kinds of [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// Only the later mesh has it.
    Added,
    /// Only the earlier mesh has it.
    Removed,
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

impl Mesh {
    /// What was added and removed on the way from this mesh to `after`, and how far the surface moved.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number};
    ///
    /// let block = |height: i64| Cuboid::new([0; 3].map(Number::from), [4, 4, height].map(Number::from));
    /// let found = Mesh::from(&block(2)?).compare(&Mesh::from(&block(3)?), 10, 9, Context::default())?;
    /// assert_eq!(found.material.unwrap().added_volume.to_decimal(9), "16");
    /// assert_eq!(found.deviation.distance, Number::from(1));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn compare<'c>(
        &self,
        after: &Self,
        max_listed: usize,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<Comparison> {
        let context = context.into();
        let part = |key, mesh| Part::new(mesh, context).map_err(|error| error.about(key));
        let parts = [part("before", self)?, part("after", after)?];
        if parts.iter().any(|part| part.solid.is_none()) {
            return Ok(Comparison { material: None, deviation: Deviation::between([self, after], context)? });
        }
        let material = || MaterialChanges::between([self, after], max_listed, significant_digits, context);
        let deviation = || {
            // With no material, a mesh has only its faces to measure to.
            let [before, after] = parts.each_ref().map(|part| {
                part.outline(context)
                    .map(|outline| if outline.assembly.triangle_count() == 0 { part.mesh } else { outline })
            });
            Deviation::between([before?, after?], context)
        };
        let (material, deviation) = parallel::join(context, self.assembly.is_large(), material, deviation);
        Ok(Comparison { material: Some(material?), deviation: deviation? })
    }
}

impl MaterialChanges {
    fn between([before, after]: [&Mesh; 2], max_listed: usize, digits: u8, context: Context) -> Result<Self> {
        let [removed, added] = before.differences(after, context)?;
        let mut bodies = Vec::new();
        for (kind, outline) in [(ChangeKind::Added, &added), (ChangeKind::Removed, &removed)] {
            bodies.extend(Component::all(outline, context)?.into_iter().map(|body| (kind, body)));
        }
        let count = bodies.len();
        // Only those that floats leave in the running for the list are weighed to every digit.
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
    fn between(surfaces: [&Mesh; 2], context: Context) -> Result<Self> {
        let frame = LocalFrame::around(&surfaces, context)?;
        let [before, after] = surfaces.map(|mesh| frame.flatten(mesh, context).map(Mesh::from));
        let [before, after] = [before?, after?];
        let size = greater_size([&before, &after], context)?;
        let found = furthest(
            [[&after, &before], [&before, &after]],
            &|distance| within_a_hundredth(distance, 9e-7 * size),
            context,
        )?;
        Ok(Self {
            distance: frame.square_in_world(&found.squared_distance).root_rounded_down(20),
            point: frame.point_in_world(&found.point),
            is_rounding: found.upper_bound < 1e-5 * size,
        })
    }
}
