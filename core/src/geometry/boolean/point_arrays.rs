//! Inside or outside, and the nearest points of the outline, for an array of floats.

use super::solid::{Location, Solid};
use crate::error::Result;
use crate::geometry::query::points::closest_arrays::{ClosestPoints, ToOutline};
use crate::geometry::query::rays::arrays::{RUN, exact_row};
use crate::geometry::query::rays::caster::Caster;
use crate::runtime::context::Context;
use crate::runtime::parallel;

impl Solid<'_> {
    /// [`Self::locate`] for each row, at its exact value. It uses every idle CPU.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Location, Mesh, Number, Solid};
    ///
    /// let cube = Mesh::from(&Cuboid::new([0, 0, 0].map(Number::from), [2, 2, 2].map(Number::from))?);
    /// let solid = Solid::new(&cube, Context::default())?;
    /// let found = solid.locate_points(&[[1.0, 1.0, 1.0], [2.0, 1.0, 1.0]], Context::default())?;
    /// assert_eq!(found, [Location::Inside, Location::Boundary]);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn locate_points<'c, F: Copy + Into<f64> + Sync>(
        &self,
        points: &[[F; 3]],
        context: impl Into<Context<'c>>,
    ) -> Result<Vec<Location>> {
        self.locate_rows(points.len(), &|row| points[row].map(Into::into), context.into())
    }

    /// [`Self::closest_point`] for each row, at its exact value. It uses every idle CPU.
    pub fn closest_points<'c, F: Copy + Into<f64> + Sync>(
        &self,
        points: &[[F; 3]],
        context: impl Into<Context<'c>>,
    ) -> Result<ClosestPoints> {
        let (mesh, context) = (self.surface.mesh, context.into());
        let outline = ToOutline {
            whole: &mesh.kept_outline(context)?.whole,
            closest_point: &|point| self.closest_point(point, context),
        };
        mesh.closest_rows(points.len(), &|row| points[row].map(Into::into), Some(outline), context)
    }

    fn locate_rows(
        &self,
        count: usize,
        point: &(dyn Fn(usize) -> [f64; 3] + Sync),
        context: Context,
    ) -> Result<Vec<Location>> {
        let mesh = self.surface.mesh.assembly.flat(context)?;
        let tree = mesh.ray_tree(context)?;
        let runs = parallel::map_runs(context, count, RUN, |rows| {
            context.check()?;
            let windings = match tree {
                Some(tree) => Caster { mesh, tree }.winding_numbers(rows.clone().map(point)),
                None => vec![None; rows.len()],
            };
            let location = |(row, winding): (usize, Option<i64>)| match winding {
                Some(winding) if self.fill_rule.is_material(winding) => Ok(Location::Inside),
                Some(_) => Ok(Location::Outside),
                None => self.locate(&exact_row("points", row, point(row))?, context),
            };
            rows.zip(windings).map(location).collect::<Result<Vec<_>>>()
        })?;
        Ok(runs.concat())
    }
}
