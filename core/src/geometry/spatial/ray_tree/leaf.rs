//! A leaf: up to eight triangles on a coarse grid, which a ray is tried against side by side.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::WIDTH;
use crate::geometry::predicates::ray_triangle::axes_for;

/// The steps of the grid in one unit of the frame.
const STEPS: f64 = i16::MAX as f64;

/// Seen along a ray, a corner is off by under 1.2 steps on each axis: 1 from the grid, and the rest from floats of under
/// 2^19 steps. So the area of two corners is off by under 1.2 times the sum of their sizes, plus 3. Its own rounding adds
/// under a tenth of that sum.
const ERROR: f32 = 1.5;

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Leaf {
    /// By corner and axis.
    corners: [[[i16; WIDTH]; 3]; 3],
    pub(super) triangles: [u32; WIDTH],
}

/// A ray's line, as the other two coordinates at each depth.
#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    axes: [u8; 3],
    slopes: [f32; 2],
    intercepts: [f32; 2],
}

impl Line {
    /// In the frame. The direction is 1 or -1 on its longest axis, but for a rounding.
    #[inline(always)]
    pub(super) fn new(start: &[f64; 3], direction: &[f64; 3], longest: usize) -> Self {
        let axes @ [x, y, z] = axes_for(longest, true);
        let slopes = [direction[x] * direction[z], direction[y] * direction[z]];
        let intercepts = [start[x] - slopes[0] * start[z], start[y] - slopes[1] * start[z]];
        Self {
            axes: axes.map(|it| it as u8),
            slopes: slopes.map(|it| it as f32),
            intercepts: intercepts.map(|it| (it * STEPS) as f32),
        }
    }
}

impl Leaf {
    /// Each triangle comes with its corners in the frame.
    pub(super) fn new(triangles: impl Iterator<Item = (u32, [[f64; 3]; 3])>) -> Self {
        let mut leaf = Self::default();
        for (lane, (triangle, corners)) in triangles.enumerate() {
            leaf.triangles[lane] = triangle;
            for (lanes, coordinate) in leaf.corners.as_flattened_mut().iter_mut().zip(corners.as_flattened())
            {
                lanes[lane] = (coordinate * STEPS + 0.5_f64.copysign(*coordinate)) as i16;
            }
        }
        leaf
    }

    /// Reads a little of each cache line that it fills.
    #[inline(always)]
    pub(super) fn touch(&self) -> u32 {
        (self.corners[0][0][0] ^ self.corners[1][1][0]) as u32 ^ self.triangles[0]
    }

    /// A bit for each lane whose triangle the line certainly misses.
    #[inline(always)]
    pub(super) fn missed_by<S: Simd>(&self, simd: S, Line { axes, slopes, intercepts }: &Line) -> u8 {
        let mut images = [[f32x8::splat(simd, 0.0); 2]; 3];
        for (image, corner) in images.iter_mut().zip(&self.corners) {
            let mut on = [f32x8::splat(simd, 0.0); 3];
            for (on, &axis) in on.iter_mut().zip(axes) {
                let lanes = &corner[usize::from(axis).min(2)];
                *on = i32x8::from_slice(simd, &from_fn::<_, WIDTH, _>(|lane| i32::from(lanes[lane])))
                    .to_float();
            }
            *image =
                [on[0] - (on[2] * slopes[0] + intercepts[0]), on[1] - (on[2] * slopes[1] + intercepts[1])];
        }
        let mut errors = [f32x8::splat(simd, 0.0); 3];
        for (error, [x, y]) in errors.iter_mut().zip(images) {
            *error = (x.abs() + y.abs() + 1.0) * ERROR;
        }
        let [mut most, mut least] = [f32x8::splat(simd, 0.0); 2];
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let area = images[from][0] * images[to][1] - images[from][1] * images[to][0];
            let error = errors[from] + errors[to];
            (most, least) = (most.max(area - error), least.min(area + error));
        }
        (most.simd_gt(0.0) & least.simd_lt(0.0)).to_bitmask() as u8
    }
}
