//! A ray's way through a [`RayTree`].

use std::ops::ControlFlow::{Break, Continue};

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::{Child, FARTHEST, GROWTH, LeafTriangle, RayTree, WIDTH};
use crate::error::Result;
use crate::geometry::spatial::bvh::Narrowing;
use crate::geometry::vector::{add, longest_axis, scaled};

/// A ray in a tree's frame. It starts just before the mesh, and moves by 1 on its longest axis for each step.
pub(crate) struct FramedRay {
    start: [f32; 3],
    direction: [f32; 3],
    /// From the ray's own t to steps.
    steps_per_t: f64,
    skipped_steps: f64,
}

/// The children that a walk has yet to open, each with its first step in the high half. Walks may share it in turn.
#[derive(Default)]
pub(crate) struct Waiting(Vec<u64>);

impl FramedRay {
    /// A step at or past this t.
    #[inline(always)]
    fn step_after(&self, t: f64) -> f32 {
        let step = t * self.steps_per_t - self.skipped_steps + GROWTH;
        if step < 3.0 { step as f32 } else { 3.0 }
    }
}

impl RayTree {
    /// For results of `approximate`, and t from 0. `None` if floats cannot place the ray well enough.
    #[inline(always)]
    pub(crate) fn frame(&self, origin: &[f64; 3], direction: &[f64; 3]) -> Option<FramedRay> {
        const LEAST_SLOPE: f32 = 1.0 / (1 << 26) as f32;
        let origin = self.frame.apply(origin);
        let axis = longest_axis(*direction);
        let length = direction[axis].abs();
        if !(1e-100..1e100).contains(&length)
            || direction.iter().any(|it| it.is_nan())
            || !origin.iter().all(|it| it.abs() < FARTHEST)
        {
            return None;
        }
        let direction = scaled(direction, &length.recip());
        let skipped_steps = (-1.5 - origin[axis] * direction[axis]).max(0.0);
        // A ray that starts further out than 4 misses the mesh, and one that is moved in to there does too.
        let start = add(&origin, &scaled(&direction, &skipped_steps)).map(|it| it.clamp(-4.0, 4.0) as f32);
        let direction = direction.map(|it| (it.abs() as f32).max(LEAST_SLOPE).copysign(it as f32));
        Some(FramedRay { start, direction, steps_per_t: length * self.frame.scale, skipped_steps })
    }

    /// [`Bvh::search`](crate::geometry::spatial::bvh::Bvh::search) by t. A triangle may come more than once.
    #[inline(always)]
    pub(crate) fn search<S: Simd>(
        &self,
        simd: S,
        ray: &FramedRay,
        mut upper_bound: f64,
        Waiting(waiting): &mut Waiting,
        mut visit: impl FnMut(LeafTriangle, f64) -> Result<Narrowing>,
    ) -> Result<Narrowing> {
        let mut inverses = [f32x8::splat(simd, 0.0); 3];
        let mut offsets = inverses;
        let mut near_sides = [0; 3];
        for axis in 0..3 {
            let inverse = ray.direction[axis].recip();
            inverses[axis] = f32x8::splat(simd, inverse);
            offsets[axis] = f32x8::splat(simd, -ray.start[axis] * inverse);
            near_sides[axis] = usize::from(inverse < 0.0);
        }
        let mut last_step = ray.step_after(upper_bound);
        let mut next = Child(0);
        waiting.clear();
        loop {
            if next.count() == 0 {
                let node = &self.nodes[next.start()];
                let mut first = f32x8::splat(simd, 0.0);
                let mut last = f32x8::splat(simd, last_step);
                for axis in 0..3 {
                    let near = f32x8::from_slice(simd, &node.sides[axis][near_sides[axis]]);
                    let far = f32x8::from_slice(simd, &node.sides[axis][1 - near_sides[axis]]);
                    first = first.max(near.mul_add(inverses[axis], offsets[axis]));
                    last = last.min(far.mul_add(inverses[axis], offsets[axis]));
                }
                let mut entered = first.simd_le(last).to_bitmask();
                let first = first.abs().to_array();
                // From 0 up, floats are in the order of their bits.
                let key = |lanes: u64| {
                    let lane = lanes.trailing_zeros() as usize % WIDTH;
                    u64::from(first[lane].to_bits()) << 32 | u64::from(node.children[lane].0)
                };
                if entered != 0 {
                    let mut nearest = key(entered);
                    let older = waiting.len();
                    entered &= entered - 1;
                    while entered != 0 {
                        let farther = nearest.max(key(entered));
                        nearest = nearest.min(key(entered));
                        let mut at = waiting.len();
                        waiting.push(farther);
                        while at > older && waiting[at - 1] < farther {
                            waiting.swap(at - 1, at);
                            at -= 1;
                        }
                        entered &= entered - 1;
                    }
                    next = Child(nearest as u32);
                    continue;
                }
            } else {
                for &triangle in &self.leaves[next.start()..][..next.count()] {
                    match visit(triangle, upper_bound)? {
                        Continue(narrower) => upper_bound = narrower,
                        Break(()) => return Ok(Break(())),
                    }
                }
                last_step = ray.step_after(upper_bound);
            }
            next = loop {
                let Some(key) = waiting.pop() else { return Ok(Continue(upper_bound)) };
                if f32::from_bits((key >> 32) as u32) <= last_step {
                    break Child(key as u32);
                }
            };
        }
    }
}
