//! One parallel view, and where it stands in the picture.

use super::canvas::{CHARACTER_WIDTH, TEXT_HEIGHT};
use super::model::{Model, Vector};
use crate::geometry::Point;
use crate::geometry::vector::{cross, dot};
use crate::number::Number;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ViewName {
    Iso,
    Top,
    Bottom,
    Front,
    Back,
    Left,
    Right,
}

impl ViewName {
    pub const ALL: [Self; 7] =
        [Self::Iso, Self::Top, Self::Bottom, Self::Front, Self::Back, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["iso", "top", "bottom", "front", "back", "left", "right"][self as usize]
    }

    /// The directions of the world that point right and down, if z is up.
    fn axes(self) -> [Vector; 2] {
        const DOWN: Vector = [0.0, 0.0, -1.0];
        match self {
            Self::Iso => [[0.8, 0.6, 0.0], [0.36, -0.48, -0.8]],
            Self::Top => [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0]],
            Self::Bottom => [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
            Self::Front => [[1.0, 0.0, 0.0], DOWN],
            Self::Back => [[-1.0, 0.0, 0.0], DOWN],
            Self::Left => [[0.0, -1.0, 0.0], DOWN],
            Self::Right => [[0.0, 1.0, 0.0], DOWN],
        }
    }
}

/// A point p falls at the pixel `origin + (right·p, down·p)`.
pub struct Projection {
    pub name: ViewName,
    pub origin: [Number; 2],
    pub right: Point,
    pub down: Point,
}

/// A rectangle of pixels.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub(super) corner: [usize; 2],
    pub(super) size: [usize; 2],
}

pub(super) struct View {
    pub(super) projection: Projection,
    pub(super) tile: Tile,
    /// The part of the tile that the scales leave.
    pub(super) plot: Tile,
    /// Right, down and away from the eye, each of length 1.
    pub(super) axes: [Vector; 3],
    /// Pixels for each unit of the model.
    pub(super) scale: f64,
}

impl View {
    pub(super) fn new(name: ViewName, tile: Tile, model: &Model) -> Self {
        let [right, down] =
            name.axes().map(|[x, y, z]| if model.is_y_up { [x, z, 0.0 - y] } else { [x, y, z] });
        let [left, top, rest] = match tile.size[0] {
            ..200 => [1; 3],
            _ if name == ViewName::Iso => [8, TEXT_HEIGHT + 8, 8],
            _ => [
                (label_length(model, &down) * CHARACTER_WIDTH + 14).min(tile.size[0] as i64 / 3),
                TEXT_HEIGHT + 8,
                TEXT_HEIGHT + 12,
            ],
        }
        .map(|margin| margin as usize);
        let plot = Tile {
            corner: [tile.corner[0] + left, tile.corner[1] + top],
            size: [tile.size[0] - left - rest.min(16), tile.size[1] - top - rest],
        };
        let fit = |pixels: usize, axis: &Vector| {
            0.47 * pixels as f64 / dot(&axis.map(f64::abs), &model.half_sides).max(1e-3)
        };
        let fitting =
            Number::try_from(fit(plot.size[0], &right).min(fit(plot.size[1], &down))).unwrap_or(Number::ONE);
        // Short decimals let the result give the very numbers that are drawn by.
        let scale = (fitting / &model.size).rounded_down(3);
        let rows = [right, down].map(|axis| {
            axis.map(|it| Number::from((it * 100.0).round() as i64) / Number::from(100) * &scale)
        });
        let origin = [0, 1].map(|at| {
            Number::from((plot.corner[at] + plot.size[at] / 2) as i64) - dot(&rows[at], &model.center)
        });
        let [exact_right, exact_down] = rows;
        Self {
            projection: Projection { name, origin, right: exact_right, down: exact_down },
            tile,
            plot,
            axes: [right, down, cross(&right, &down)],
            scale: (scale * &model.size).approximate(),
        }
    }

    /// In pixels from the plot's corner, and a depth in the same unit.
    #[inline]
    pub(super) fn project(&self, point: &Vector) -> Vector {
        let along = |axis: usize| self.scale * dot(&self.axes[axis], point);
        [along(0) + (self.plot.size[0] / 2) as f64, along(1) + (self.plot.size[1] / 2) as f64, along(2)]
    }

    /// The pixel of the picture, if it is in the plot.
    #[inline]
    pub(super) fn pixel(&self, [x, y, _]: Vector) -> Option<[i64; 2]> {
        let on = |axis: usize, at: f64| {
            (-0.5..self.plot.size[axis] as f64 - 0.5)
                .contains(&at)
                .then(|| self.plot.corner[axis] as i64 + (at + 0.5) as i64)
        };
        Some([on(0, x)?, on(1, y)?])
    }
}

/// About the most characters in a label of the scale along that direction.
fn label_length(model: &Model, direction: &Vector) -> i64 {
    let axis = (0..3).position(|axis| direction[axis] != 0.0).unwrap_or(0);
    let detail = model.size.decimal_exponent().unwrap_or(0) - 1;
    let largest = (model.center[axis].abs() + &model.size).decimal_exponent().unwrap_or(0);
    i64::from(largest.max(0) - detail.min(0) + 3).clamp(4, 24)
}
