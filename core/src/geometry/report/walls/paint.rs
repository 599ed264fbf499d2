//! The patches as triangles of floats, which are only fit to be drawn.

use super::Medium;
use super::facing::Search;
use super::ridges::Ridges;
use super::span::Origin;
use super::stars::Stars;
use crate::error::Result;
use crate::geometry::boolean::operations::union;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::flat_fans::without_flat_fans;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::vector::{add, cross, dot, scaled, sub};
use crate::number::Number;
use crate::runtime::context::Context;

impl Mesh {
    /// Where [`Self::thin_walls`] finds a wall, or [`Self::narrow_gaps`] a gap.
    pub(crate) fn thin_patches(&self, below: &Number, of_gaps: bool, context: Context) -> Result<Self> {
        let outline = union(self, context)?;
        let frame = LocalFrame::around(&[&outline], context)?;
        let mesh = without_flat_fans(frame.flatten(&outline, context)?, context)?;
        let mesh = if of_gaps { Medium::Air } else { Medium::Material }.outline_of(mesh);
        let search = Search::new(&mesh, below * &frame.scale, context)?;
        let mut points = Vec::new();
        let mut triangles = Vec::new();
        let stars = Stars::new(&mesh);
        for span in search.patches_and_ridges(&Ridges::new(&search, &stars)?)? {
            context.check()?;
            let Origin::Patch([face, _]) = span.origin else { continue };
            // A span's corners come in pairs, of which the first lies on the patch.
            let mut corners: Vec<[f64; 3]> = span.hull().points.iter().step_by(2).copied().collect();
            let middle = scaled(
                &corners.iter().fold([0.0; 3], |sum, it| add(&sum, it)),
                &(corners.len() as f64).recip(),
            );
            let across = sub(&corners[0], &middle);
            let up = cross(&search.inward[face as usize], &across);
            let angle = |corner: &[f64; 3]| {
                dot(&sub(corner, &middle), &up).atan2(dot(&sub(corner, &middle), &across))
            };
            corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
            let first = points.len() as u32;
            triangles.extend((2..corners.len() as u32).map(|last| [first, first + last - 1, first + last]));
            let exact = |float: f64| Number::try_from(float).unwrap_or_default();
            points.extend(corners.into_iter().map(|corner| frame.point_in_world(&corner.map(exact))));
        }
        Self::new(points.into_iter().collect(), triangles)
    }
}
