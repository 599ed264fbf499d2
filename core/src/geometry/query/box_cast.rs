//! Many rays against many boxes.

use std::array::from_fn;

use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::shape::cuboid::{BoxHit, Cuboid};
use crate::geometry::shape::ray::{CastOptions, Ray};
use crate::geometry::spatial::aabb::{Beam, Bounds};
use crate::geometry::spatial::bvh::Hierarchy;
use crate::number::Rough;

/// Boxes, indexed for casting rays.
#[derive(Debug)]
pub struct BoxSet {
    boxes: Vec<Cuboid>,
    bounds: Vec<Bounds>,
    hierarchy: Hierarchy,
}

impl BoxSet {
    /// Builds the index.
    pub fn new(boxes: Vec<Cuboid>, deadline: Deadline) -> Result<Self> {
        let bounds: Vec<Bounds> = boxes.iter().map(Cuboid::bounds).collect();
        let center =
            |item: usize| from_fn(|axis| bounds[item].corners[0][axis] + bounds[item].extent(axis) / 2.0);
        let hierarchy = Hierarchy::new(boxes.len(), center, |item| bounds[item], deadline)?;
        Ok(Self { boxes, bounds, hierarchy })
    }

    /// The boxes that `ray` touches, each with its index, sorted by the start of the hit and then by index.
    pub fn cast(&self, ray: &Ray, options: CastOptions, deadline: Deadline) -> Result<Vec<(usize, BoxHit)>> {
        deadline.check()?;
        let beam = Beam::along(ray);
        let in_leaves = self.hierarchy.candidates(&beam).into_iter();
        let mut candidates: Vec<_> =
            in_leaves.filter_map(|(_, index)| Some((beam.entry(&self.bounds[index])?, index))).collect();
        candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let (mut hits, mut horizon) = (Vec::new(), f64::INFINITY);
        for (entry, index) in candidates {
            if entry > horizon {
                break;
            }
            deadline.check()?;
            let hit = self.boxes[index].intersect(ray).filter(|hit| options.keeps(ray, &hit.interval));
            let Some(hit) = hit else { continue };
            let key = (hit.interval.start.clone(), index);
            if options.nearest_only {
                if hits.first().is_some_and(|(nearest, _)| *nearest < key) {
                    continue;
                }
                horizon = Rough::from(&key.0).upper();
                hits.clear();
            }
            hits.push((key, (index, hit)));
        }
        deadline.sort_by_key(hits)
    }
}
