//! The nearest face at each sample of a view.

use super::model::{Model, Vector};
use super::view::View;
use crate::error::Result;
use crate::geometry::vector::dot;
use crate::runtime::context::Context;

pub(super) const NOTHING: u32 = u32::MAX;

pub(super) struct DepthBuffer {
    /// Samples along each side of a pixel.
    pub(super) density: usize,
    pub(super) size: [usize; 2],
    pub(super) samples: Vec<Sample>,
    /// With a cut, whether its plane is within the material at each sample, and in sight.
    pub(super) is_filled: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// In pixels.
    pub(super) depth: f32,
    pub(super) triangle: u32,
}

impl DepthBuffer {
    pub(super) fn of(model: &Model, view: &View, context: Context) -> Result<Self> {
        let density = if view.plot.size[0] > 1000 { 1 } else { 2 };
        let size = view.plot.size.map(|pixels| pixels * density);
        let mut samples = vec![Sample { depth: f32::INFINITY, triangle: NOTHING }; size[0] * size[1]];
        let in_samples = |pixels: f64| (pixels + 0.5) * density as f64 - 0.5;
        let place = |point: &Vector| {
            let [x, y, depth] = view.project(point);
            [in_samples(x), in_samples(y), depth, model.height_over_cut(point)]
        };
        let points: Vec<[f64; 4]> = model.points.iter().map(place).collect();
        // Seen from the side that is taken away, the faces behind the plane sum to the winding number on it.
        let facing_cut = model.cut.filter(|(normal, _)| dot(normal, &view.axes[2]) < -1e-6);
        let mut windings = vec![0_i16; if facing_cut.is_some() { samples.len() } else { 0 }];
        for (triangle, vertices) in model.triangles.iter().enumerate() {
            context.check_turn(triangle)?;
            let corners @ [a, b, c] = vertices.map(|vertex| points[vertex as usize]);
            let is_back = (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
            let step = i16::from(model.is_solid[triangle]) * if is_back { 1 } else { -1 };
            rasterize(corners, size, |at, [depth, height]| {
                if height <= 0.0 {
                    if (depth as f32) < samples[at].depth {
                        samples[at] = Sample { depth: depth as f32, triangle: triangle as u32 };
                    }
                    windings
                        .get_mut(at)
                        .into_iter()
                        .for_each(|winding| *winding = winding.wrapping_add(step));
                }
            });
        }
        let is_material = |winding: &i16| if model.is_miswound { winding % 2 != 0 } else { *winding != 0 };
        let is_filled: Vec<bool> = windings.iter().map(is_material).collect();
        if let Some((normal, offset)) = facing_cut {
            let slopes = view.axes.map(|axis| dot(&normal, &axis));
            let from_middle = |sample: usize, axis: usize| {
                (sample as f64 + 0.5) / density as f64 - 0.5 - (view.plot.size[axis] / 2) as f64
            };
            for (at, sample) in samples.iter_mut().enumerate().filter(|(at, _)| is_filled[*at]) {
                let across =
                    slopes[0] * from_middle(at % size[0], 0) + slopes[1] * from_middle(at / size[0], 1);
                sample.depth = (-(across + offset * view.scale) / slopes[2]) as f32;
            }
        }
        Ok(Self { density, size, samples, is_filled })
    }

    /// Whether a point of the plot lies well behind all that is drawn around it.
    pub(super) fn hides(&self, [x, y, depth]: Vector) -> bool {
        let index = |pixels: f64, axis: usize| {
            ((pixels.max(0.0) * self.density as f64) as usize).min(self.size[axis] - 1)
        };
        let around = [(-1.0, 0.0), (1.5, 0.0), (0.0, -1.0), (0.0, 1.5)];
        around.iter().all(|(right, down)| {
            f64::from(self.samples[index(y + down, 1) * self.size[0] + index(x + right, 0)].depth) + 2.0
                < depth
        })
    }
}

/// Visits the samples that a triangle covers, with its last two coordinates there. An edge is always followed from its
/// upper end, so of two triangles that share it exactly one gets each sample on it.
#[inline]
fn rasterize(
    mut corners: [[f64; 4]; 3],
    [width, height]: [usize; 2],
    mut visit: impl FnMut(usize, [f64; 2]),
) {
    let span = |from: f64, to: f64, most: usize| (from.ceil() as usize)..(to.ceil() as usize).min(most);
    for [a, b] in [[0, 1], [1, 2], [0, 1]] {
        if corners[a][1] > corners[b][1] {
            corners.swap(a, b);
        }
    }
    let [top, middle, bottom] = &corners;
    for row in span(top[1], bottom[1], height) {
        let on_edge = |from: &[f64; 4], to: &[f64; 4]| {
            let share = (row as f64 - from[1]) / (to[1] - from[1]);
            [0, 2, 3].map(|at| from[at] + share * (to[at] - from[at]))
        };
        let long = on_edge(top, bottom);
        let short = if (row as f64) < middle[1] { on_edge(top, middle) } else { on_edge(middle, bottom) };
        let [left, right] = if long[0] < short[0] { [long, short] } else { [short, long] };
        let per_sample = (right[0] - left[0]).recip();
        for column in span(left[0], right[0], width) {
            let share = (column as f64 - left[0]) * per_sample;
            visit(row * width + column, [1, 2].map(|at| left[at] + share * (right[at] - left[at])));
        }
    }
}
