//! Many rays against many boxes.

use std::array::from_fn;
use std::ops::ControlFlow::{Break, Continue};

use crate::error::Result;
use crate::geometry::shape::cuboid::{BoxHit, Cuboid};
use crate::geometry::shape::ray::{CastOptions, Ray};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::{Bvh, Narrowing};
use crate::geometry::spatial::slab_ray::SlabRay;
use crate::geometry::spatial::volume::Volume;
use crate::number::Approx;
use crate::runtime::context::Context;
use crate::runtime::sort::sorted_by_key;

/// Boxes, indexed for casting rays.
#[derive(Debug)]
pub struct BoxSet {
    boxes: Vec<Cuboid>,
    bounds: Vec<Aabb>,
    bvh: Bvh,
}

fn bounds_of(cuboid: &Cuboid) -> Aabb {
    let ends = cuboid.approx_ends();
    let Some(map) = cuboid.placement().map(|placement| placement.approx()) else {
        return Aabb::around_all(ends);
    };
    Aabb::around_all((0..8).map(|corner: usize| map.apply(&from_fn(|axis| ends[corner >> axis & 1][axis]))))
}

impl BoxSet {
    /// Builds the index.
    pub fn new<'c>(boxes: Vec<Cuboid>, context: impl Into<Context<'c>>) -> Result<Self> {
        let context = context.into();
        let bound = |(turn, cuboid)| context.check_turn(turn).map(|()| bounds_of(cuboid));
        let bounds: Vec<Aabb> = boxes.iter().enumerate().map(bound).collect::<Result<_>>()?;
        Ok(Self { bvh: Bvh::of_boxes(&bounds, context)?, boxes, bounds })
    }

    /// The boxes that `ray` touches, each with its index, sorted by the start of the hit and then by index.
    pub fn cast<'c>(
        &self,
        ray: &Ray,
        options: CastOptions,
        context: impl Into<Context<'c>>,
    ) -> Result<Vec<(usize, BoxHit)>> {
        let context = context.into();
        let mut hits = Vec::new();
        let mut bytes = 0;
        _ = self.visit_hits(ray, options, context, |index, hit, upper_bound| {
            let key = (hit.interval.start.clone(), index);
            if !options.nearest_only {
                bytes += hit.interval.start.bytes() + hit.interval.end.bytes();
                hits.push((key, (index, hit)));
                return context.check_memory(bytes).map(|()| Continue(upper_bound));
            }
            if hits.first().is_some_and(|(nearest, _)| *nearest < key) {
                return Ok(Continue(upper_bound));
            }
            let upper_bound = Approx::from(&key.0).upper();
            hits = vec![(key, (index, hit))];
            Ok(Continue(upper_bound))
        })?;
        sorted_by_key(context, hits)
    }

    /// Whether [`Self::cast`] would find a hit. It stops at the first that it meets.
    pub fn is_hit<'c>(
        &self,
        ray: &Ray,
        options: CastOptions,
        context: impl Into<Context<'c>>,
    ) -> Result<bool> {
        let context = context.into();
        Ok(self.visit_hits(ray, options, context, |_, _, _| Ok(Break(())))?.is_break())
    }

    fn visit_hits(
        &self,
        ray: &Ray,
        options: CastOptions,
        context: Context,
        mut visit: impl FnMut(usize, BoxHit, f64) -> Result<Narrowing>,
    ) -> Result<Narrowing> {
        context.check()?;
        let slab_ray = SlabRay::along(ray);
        self.bvh.search(
            f64::INFINITY,
            |volume| slab_ray.entry(volume),
            |index, upper_bound| {
                if slab_ray
                    .entry(Volume::axis_aligned(&self.bounds[index]))
                    .is_none_or(|entry| entry > upper_bound)
                {
                    return Ok(Continue(upper_bound));
                }
                context.check()?;
                let hit = self.boxes[index].intersect(ray).filter(|hit| options.keeps(ray, &hit.interval));
                hit.map_or(Ok(Continue(upper_bound)), |hit| visit(index, hit, upper_bound))
            },
        )
    }
}
