//! Open edges and crossings, as lines.

use std::ops::ControlFlow::{Break, Continue};

use super::canvas::{Canvas, Color};
use super::depth_buffer::DepthBuffer;
use super::model::{Model, Vector};
use super::view::View;
use crate::error::{ErrorKind, Result};
use crate::geometry::Mesh;
use crate::geometry::predicates::common_point::{common_point, guess_crossing};
use crate::geometry::vector::{add, scaled, sub};
use crate::runtime::context::Context;

pub(super) const OPEN: Color = [235, 20, 20];
pub(super) const CROSSING: Color = [225, 0, 215];

/// For each share of the search. More would only thicken the same lines.
const MOST_CROSSINGS: usize = 20_000;

/// Faces that only touch need exact arithmetic to be placed, so fewer are.
const MOST_TOUCHES: usize = 2000;

pub(super) struct Faults {
    lines: Vec<([Vector; 2], Color)>,
    pub(super) open_edge_count: usize,
    /// `None` if the time for the search ran out.
    pub(super) has_crossings: Option<bool>,
}

impl Faults {
    pub(super) fn find(mesh: &Mesh, model: &Model, for_crossings: Context, context: Context) -> Result<Self> {
        let assembly = &mesh.assembly;
        let mut lines = Vec::new();
        if !model.is_closed {
            lines.extend(
                assembly
                    .topology(context)?
                    .open_edges()
                    .map(|edge| (edge.ends.map(|end| model.points[end as usize]), OPEN)),
            );
        }
        let open_edge_count = lines.len();
        let found = assembly.fold_intersections(for_crossings, |pairs: &mut Vec<_>, pair| {
            pairs.push(pair);
            Ok(if pairs.len() < MOST_CROSSINGS { Continue(()) } else { Break(()) })
        });
        let pairs = match found {
            Err(error) if error.kind() == ErrorKind::TimeLimit => None,
            found => Some(found?.concat()),
        };
        let mut touches = Vec::new();
        for &pair in pairs.iter().flatten() {
            match guess_crossing(&pair.map(|triangle| model.corners(triangle.index()))) {
                Some(ends) => lines.push((ends, CROSSING)),
                None => touches.push(pair),
            }
        }
        for &[a, b] in touches.iter().step_by(touches.len().div_ceil(MOST_TOUCHES).max(1)) {
            let point = common_point(&assembly.corners(a), &assembly.corners(b), context)?;
            lines.push(([model.locate(&point); 2], CROSSING));
        }
        lines.retain_mut(|(ends, _)| clip(ends, ends.map(|end| -model.height_over_cut(&end))));
        Ok(Self { lines, open_edge_count, has_crossings: pairs.map(|pairs| !pairs.is_empty()) })
    }

    /// What is hidden is drawn thin and pale, and a point as a small square.
    pub(super) fn paint(
        &self,
        canvas: &mut Canvas,
        view: &View,
        buffer: &DepthBuffer,
        context: Context,
    ) -> Result<()> {
        for (turn, &(ends, color)) in self.lines.iter().enumerate() {
            context.check_turn(turn)?;
            let is_point = ends[0] == ends[1];
            let mut ends = ends.map(|end| view.project(&end));
            let is_in_plot = (0..2).all(|axis| {
                let last = view.plot.size[axis] as f64 - 1.0;
                let values = ends.map(|end| end[axis]);
                clip(&mut ends, values) && {
                    let values = ends.map(|end| last - end[axis]);
                    clip(&mut ends, values)
                }
            });
            let way = sub(&ends[1], &ends[0]);
            let steps =
                if is_in_plot { (way[0].abs().max(way[1].abs()).min(4000.0) as usize) + 2 } else { 0 };
            for point in
                (0..steps).map(|step| add(&ends[0], &scaled(&way, &(step as f64 / (steps - 1) as f64))))
            {
                match view.pixel(point) {
                    Some(pixel) if buffer.hides(point) => {
                        canvas.rectangle(pixel, [1 + i64::from(is_point); 2], color.map(|it| it / 2 + 110))
                    }
                    Some([x, y]) if is_point => canvas.rectangle([x - 1, y - 1], [3; 2], color),
                    Some(pixel) => canvas.rectangle(pixel, [2; 2], color),
                    None => {}
                }
            }
        }
        Ok(())
    }
}

/// Keeps the part of a segment on which an affine function is not negative, and says whether there is one.
fn clip(ends: &mut [Vector; 2], values: [f64; 2]) -> bool {
    for (lost, kept) in [(0, 1), (1, 0)] {
        if values[lost] < 0.0 && values[kept] >= 0.0 {
            ends[lost] = add(
                &ends[kept],
                &scaled(&sub(&ends[lost], &ends[kept]), &(values[kept] / (values[kept] - values[lost]))),
            );
        }
    }
    values.iter().any(|&value| value >= 0.0)
}
