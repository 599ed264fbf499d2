//! Inside or outside, and the nearest points of the outline, for an array of floats.

use fearless_simd::{Level, dispatch};

use super::solid::{Location, Solid};
use crate::error::{Error, Result};
use crate::geometry::query::points::closest_arrays::{ClosestPoints, ToOutline};
use crate::geometry::query::rays::arrays::{Caster, RUN, exact_row};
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
            let mut caster = tree.map(|tree| Caster::new(mesh, tree));
            let mut passed = Vec::new();
            let mut found = Vec::with_capacity(rows.len());
            dispatch!(Level::new(), simd => {
                for row in rows {
                    let winding = match &mut caster {
                        Some(caster) => caster.winding_number(simd, point(row), &mut passed),
                        None => None,
                    };
                    found.push(match winding {
                        Some(winding) if self.fill_rule.is_material(winding) => Location::Inside,
                        Some(_) => Location::Outside,
                        None => self.locate(&exact_row("points", row, point(row))?, context)?,
                    });
                }
                Ok::<_, Error>(found)
            })
        })?;
        Ok(runs.concat())
    }
}
