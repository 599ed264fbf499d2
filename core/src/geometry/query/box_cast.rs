//! Many rays against many boxes.

use std::array::from_fn;

use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::shape::cuboid::{BoxHit, Cuboid};
use crate::geometry::shape::ray::{CastOptions, Ray};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::{Bvh, ENDLESS, STOP, Volume};
use crate::geometry::spatial::slab_ray::SlabRay;
use crate::number::Approx;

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
    pub fn new(boxes: Vec<Cuboid>, deadline: Deadline) -> Result<Self> {
        let bound = |(turn, cuboid)| deadline.check_turn(turn).map(|()| bounds_of(cuboid));
        let bounds: Vec<Aabb> = boxes.iter().enumerate().map(bound).collect::<Result<_>>()?;
        Ok(Self { bvh: Bvh::of_boxes(&bounds, deadline)?, boxes, bounds })
    }

    /// The boxes that `ray` touches, each with its index, sorted by the start of the hit and then by index.
    pub fn cast(&self, ray: &Ray, options: CastOptions, deadline: Deadline) -> Result<Vec<(usize, BoxHit)>> {
        let (mut hits, mut bytes) = (Vec::new(), 0);
        self.visit_hits(ray, options, deadline, |index, hit, upper_bound| {
            let key = (hit.interval.start.clone(), index);
            if !options.nearest_only {
                bytes += hit.interval.start.bytes() + hit.interval.end.bytes();
                hits.push((key, (index, hit)));
                return deadline.check_memory(bytes).map(|()| upper_bound);
            }
            if hits.first().is_some_and(|(nearest, _)| *nearest < key) {
                return Ok(upper_bound);
            }
            let upper_bound = Approx::from(&key.0).upper();
            hits = vec![(key, (index, hit))];
            Ok(upper_bound)
        })?;
        deadline.sort_by_key(hits)
    }

    /// Whether [`Self::cast`] would find a hit. It stops at the first that it meets.
    pub fn is_hit(&self, ray: &Ray, options: CastOptions, deadline: Deadline) -> Result<bool> {
        Ok(self.visit_hits(ray, options, deadline, |_, _, _| Ok(STOP))? == STOP)
    }

    fn visit_hits(
        &self,
        ray: &Ray,
        options: CastOptions,
        deadline: Deadline,
        mut visit: impl FnMut(usize, BoxHit, f64) -> Result<f64>,
    ) -> Result<f64> {
        deadline.check()?;
        let slab_ray = SlabRay::along(ray);
        self.bvh.search(
            ENDLESS,
            |volume| slab_ray.entry(volume),
            |index, upper_bound| {
                if slab_ray
                    .entry(Volume::axis_aligned(&self.bounds[index]))
                    .is_none_or(|entry| entry > upper_bound)
                {
                    return Ok(upper_bound);
                }
                deadline.check()?;
                let hit = self.boxes[index].intersect(ray).filter(|hit| options.keeps(ray, &hit.interval));
                hit.map_or(Ok(upper_bound), |hit| visit(index, hit, upper_bound))
            },
        )
    }
}
