//! The area of a mesh's faces.

use crate::error::{Error, Result};
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::{Instance, TriangleId};
use crate::geometry::vector::{Point, cross, dot, normal, sub};
use crate::number::{Integer, Number, RootSum, over_one_denominator};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// Edges on this grid fit an `i64`, and their cross products an `i128`.
const GRID_BITS: u32 = 61;

/// The square of a triangle's area, as a numerator and a denominator.
fn squared_area(corners: &[Point; 3]) -> [Integer; 2] {
    let ([a, b, c], denominator) = over_one_denominator(corners.each_ref());
    let doubled = normal(&a, &b, &c);
    [dot(&doubled, &doubled), denominator.pow(4) * 4]
}

/// The area of triangles, each given as indices into `corners`.
pub(super) fn area_of_pieces(
    corners: &[Homogeneous],
    pieces: &[[u32; 3]],
    digits: u8,
    context: Context,
) -> Result<Number> {
    let runs = parallel::map_runs(context, pieces.len(), 1024, |run| {
        let mut sum = RootSum::new(digits);
        for at in run {
            context.check_turn(at)?;
            let [a, b, c] = pieces[at].map(|corner| &corners[corner as usize]);
            let doubled = cross(&b.scaled_offset_from(a), &c.scaled_offset_from(a));
            let divisor: Integer = a.denominator.pow(2) * &b.denominator * &c.denominator * 2;
            sum.add_root(&dot(&doubled, &doubled), &divisor.pow(2));
        }
        Ok::<_, Error>(sum.total())
    })?;
    Ok(runs.into_iter().fold(Number::ZERO, |total, part| total + part))
}

/// What [`Mesh::area`] does.
pub(crate) fn area(mesh: &Mesh, significant_digits: u8, context: Context) -> Result<Number> {
    mesh.assembly.area_of(|_| true, significant_digits, context)
}

impl Assembly {
    pub(super) fn area_of(
        &self,
        counts: impl Fn(TriangleId) -> bool + Sync,
        digits: u8,
        context: Context,
    ) -> Result<Number> {
        let mut area = Number::ZERO;
        for instance @ Instance { mesh, placement, .. } in self.instances() {
            let [grid] = mesh.vertices.grids([GRID_BITS]);
            // Under a map that stretches unevenly, each face has to be placed.
            let growth =
                placement.as_ref().map_or(Some(Number::ONE), |placement| placement.squared_scale.clone());
            let sum = |run: std::ops::Range<usize>| -> Result<Number> {
                let mut on_grid = RootSum::new(digits);
                let mut others = RootSum::new(digits);
                let is_grid_usable = growth.is_some() && on_grid.takes_short_terms();
                let steps = |vertex| mesh.vertices.steps(vertex, &grid).filter(|_| is_grid_usable);
                context.check()?;
                for triangle in run.filter(|&triangle| counts(instance.id(triangle))) {
                    let [a, b, c] = mesh.triangles[triangle];
                    if let (Some(a), Some(b), Some(c)) = (steps(a), steps(b), steps(c)) {
                        // Showing the compiler that they are short saves multiplications.
                        let edge = |to: &[i128; 3]| sub(to, &a).map(|step| i128::from(step as i64));
                        on_grid.add_length(normal(&[0; 3], &edge(&b), &edge(&c)));
                    } else {
                        context.check()?;
                        let [numerator, denominator] = squared_area(&instance.corners(triangle));
                        others.add_root(&numerator, &denominator);
                    }
                }
                let unit =
                    grid.unit() * grid.unit() * growth.as_ref().unwrap_or(&Number::ZERO) / Number::from(2);
                Ok(on_grid.total() * unit + others.total())
            };
            area = parallel::map_runs(context, mesh.triangles.len(), 1 << 15, sum)?
                .into_iter()
                .fold(area, |total, part: Number| total + part);
            context.check_room_for(&area)?;
        }
        Ok(area)
    }
}
