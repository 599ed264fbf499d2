//! The colour of each sample, with a line wherever the surface folds, steps or ends.

use super::canvas::{Canvas, Color, INK};
use super::depth_buffer::{DepthBuffer, NOTHING};
use super::model::Model;
use super::view::View;
use crate::error::Result;
use crate::geometry::spatial::unit;
use crate::geometry::vector::{dot, normal};
use crate::runtime::context::Context;

/// The cosine of the least fold that is drawn, about 28°.
const SHARP: f32 = 0.88;

/// What is seen at one sample.
#[derive(Clone, Copy, Default)]
struct Spot {
    /// The part, and whether this is the cut through it; or `None` for the background.
    surface: Option<(usize, bool)>,
    /// In the view's axes, and away from the eye.
    normal: [f32; 3],
    depth: f32,
}

pub(super) fn paint(
    canvas: &mut Canvas,
    view: &View,
    model: &Model,
    buffer: &DepthBuffer,
    context: Context,
) -> Result<()> {
    let DepthBuffer { density, size: [width, height], .. } = *buffer;
    let reach = (view.scale * dot(&view.axes[2].map(f64::abs), &model.half_sides)).max(1.0) as f32;
    let step = 1.0 / density as f32;
    let row_at = |row: usize| spots(row.min(height - 1), view, model, buffer);
    let mut rows = [row_at(0), row_at(0), row_at(1)];
    let mut sums = vec![[0_u32; 4]; width / density];
    for row in 0..height {
        context.check_turn(row)?;
        let [above, own, below] = &rows;
        for (column, spot) in own.iter().enumerate() {
            let is_edge = above[column].ends_at(spot, 1, step)
                || spot.ends_at(&below[column], 1, step)
                || own[column.saturating_sub(1)].ends_at(spot, 0, step) && column > 0
                || own.get(column + 1).is_some_and(|right| spot.ends_at(right, 0, step));
            let is_edge = is_edge && (1..height - 1).contains(&row);
            if let Some(color) = if is_edge { Some(INK) } else { spot.color(model, reach) } {
                let [red, green, blue] = color.map(u32::from);
                sums[column / density]
                    .iter_mut()
                    .zip([red, green, blue, 1])
                    .for_each(|(sum, term)| *sum += term);
            }
        }
        if (row + 1) % density == 0 {
            for (column, [red, green, blue, count]) in
                sums.iter_mut().map(std::mem::take).enumerate().filter(|(_, sum)| sum[3] > 0)
            {
                let pixel =
                    [view.plot.corner[0] + column, view.plot.corner[1] + row / density].map(|it| it as i64);
                canvas.blend(
                    pixel,
                    [red, green, blue].map(|sum| (sum / count) as u8),
                    count as f32 * step * step,
                );
            }
        }
        rows.rotate_left(1);
        rows[2] = row_at(row + 2);
    }
    Ok(())
}

fn spots(row: usize, view: &View, model: &Model, buffer: &DepthBuffer) -> Vec<Spot> {
    let mut last = ((NOTHING, false), Spot::default());
    let spot = |at: usize| {
        let sample = buffer.samples[at];
        let key @ (triangle, is_cut) = (sample.triangle, buffer.is_filled.get(at) == Some(&true));
        if key != last.0 {
            let on_triangle = || {
                let [a, b, c] = &model.corners(triangle as usize);
                let up = model.cut.filter(|_| is_cut).map_or_else(|| normal(a, b, c), |(normal, _)| normal);
                let up = unit(view.axes.map(|axis| dot(&axis, &up))).unwrap_or([0.0, 0.0, 1.0]);
                let normal = up.map(|it| (it * up[2].signum()) as f32);
                Spot { surface: Some((model.part_of(triangle as usize), is_cut)), normal, depth: 0.0 }
            };
            last = (key, if triangle == NOTHING { Spot::default() } else { on_triangle() });
        }
        Spot { depth: sample.depth, ..last.1 }
    };
    (row * buffer.size[0]..(row + 1) * buffer.size[0]).map(spot).collect()
}

impl Spot {
    /// Whether a line runs between it and the sample that is `step` pixels further along an axis. On a smooth surface
    /// the depth changes by something between what the two slopes say.
    #[inline]
    fn ends_at(&self, next: &Self, axis: usize, step: f32) -> bool {
        if self.surface != next.surface || self.surface.is_none() {
            return self.surface != next.surface;
        }
        let [a, b] = [self, next].map(|spot| -step * spot.normal[axis] / spot.normal[2].max(1e-3));
        let allowance = 0.05 + 0.25 * a.abs().max(b.abs()) + 1e-6 * self.depth.abs();
        (0..3).map(|at| self.normal[at] * next.normal[at]).sum::<f32>() < SHARP
            || !(a.min(b) - allowance..=a.max(b) + allowance).contains(&(next.depth - self.depth))
    }

    /// The light comes from over the left shoulder, and what is further is a little darker.
    #[inline]
    fn color(&self, model: &Model, reach: f32) -> Option<Color> {
        let (part, is_cut) = self.surface?;
        let [x, y, z] = self.normal;
        let lit = (0.42 + 0.66 * (0.36 * x + 0.48 * y + 0.8 * z).max(0.0))
            * (0.9 - 0.1 * (self.depth / reach).clamp(-1.0, 1.0));
        // A cut is flat, and deeper in colour than any face.
        let shade = |channel: f32| if is_cut { channel * channel / 330.0 } else { channel * lit };
        Some(model.parts[part].color.map(|channel| shade(channel.into()) as u8))
    }
}
