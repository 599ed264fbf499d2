//! Casts many rays in floats alone. Each answer is proven, or left open.

use fearless_simd::{Level, dispatch};

use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::predicates::ray_triangle::{
    Projection, Sight, axes_for, certain_facing, certainly_misses,
};
use crate::geometry::spatial::ray_tree::{BATCH, RayTree, Walks};
use crate::geometry::vector::longest_axis;
use crate::number::{Approx, Ring};

/// An origin and a direction.
type Ray = [[f64; 3]; 2];

#[derive(Clone, Copy)]
pub(super) enum Nearest {
    Miss,
    /// A triangle, and t.
    Hit(u32, Approx),
    /// The nearest hit, if there is one, is within this range of t.
    Open([f64; 2]),
}

/// A triangle that a ray may touch.
#[derive(Clone, Copy)]
struct Candidate {
    triangle: u32,
    /// Where the ray meets its plane.
    t: Approx,
    /// If the ray certainly passes through its interior: 1 along its normal, and -1 against it.
    passage: Option<i64>,
}

pub(crate) struct Caster<'a> {
    pub(crate) mesh: &'a IndexedMesh,
    pub(crate) tree: &'a RayTree,
}

impl Nearest {
    pub(super) const ANYWHERE: Self = Self::Open([0.0, f64::INFINITY]);
}

/// A ray's nearest passage so far.
#[derive(Clone, Copy)]
struct Found {
    triangle: u32,
    t: Approx,
    /// It is infinite if there is none.
    upper_bound: f64,
    /// Every other triangle is touched from this t on, if at all.
    others_from: f64,
}

impl Found {
    const NOTHING: Self =
        Self { triangle: u32::MAX, t: Approx::ZERO, upper_bound: f64::INFINITY, others_from: f64::INFINITY };

    /// Returns the upper bound.
    #[inline(always)]
    fn add(&mut self, Candidate { triangle, t, passage }: Candidate) -> f64 {
        if passage.is_some() && t.upper() < self.upper_bound {
            if self.upper_bound < f64::INFINITY {
                self.others_from = self.others_from.min(self.t.lower());
            }
            *self = Self { triangle, t, upper_bound: t.upper(), ..*self };
        } else if triangle != self.triangle {
            self.others_from = self.others_from.min(t.lower());
        }
        self.upper_bound
    }
}

impl Caster<'_> {
    pub(super) fn nearest_hits(&self, rays: &[Ray]) -> Vec<Nearest> {
        let mut found = vec![Found::NOTHING; rays.len()];
        let is_served = self.visit(
            rays,
            #[inline(always)]
            |ray, candidate| found[ray].add(candidate),
        );
        let verdict = |(found, is_served): (Found, bool)| match found {
            _ if !is_served => Nearest::ANYWHERE,
            Found { triangle, t, upper_bound, others_from } if upper_bound < others_from => {
                Nearest::Hit(triangle, t)
            }
            Found { others_from: f64::INFINITY, .. } => Nearest::Miss,
            Found { t, upper_bound, others_from, .. } => {
                Nearest::Open([others_from.min(t.lower()), upper_bound])
            }
        };
        found.into_iter().zip(is_served).map(verdict).collect()
    }

    /// The sum of the passages along a ray from each point. One that has a sum is off the surface.
    pub(crate) fn winding_numbers(&self, points: impl Iterator<Item = [f64; 3]>) -> Vec<Option<i64>> {
        // Any direction gives the same winding number. This one lies in no plane that a CAD part is likely to have.
        const DIRECTION: [f64; 3] = [0.296_1, 0.173_9, 1.0];
        let mut passed = Vec::new();
        let is_served = self.visit(
            &Vec::from_iter(points.map(|point| [point, DIRECTION])),
            #[inline(always)]
            |ray, Candidate { triangle, passage, .. }| {
                passed.push(((ray as u64) << 32 | u64::from(triangle), passage));
                if passage.is_some() { f64::INFINITY } else { 0.0 }
            },
        );
        passed.sort_unstable_by_key(|it| it.0);
        passed.dedup();
        let mut windings = Vec::from_iter(is_served.into_iter().map(|is_served| is_served.then_some(0)));
        for (key, passage) in passed {
            let winding = &mut windings[(key >> 32) as usize];
            *winding = winding.zip(passage).map(|(sum, sign)| sum + sign);
        }
        windings
    }

    /// Visits each triangle that floats cannot show a ray to miss, up to the t that the last visit gave. It says for each
    /// ray whether floats could serve it.
    #[inline(always)]
    fn visit(&self, rays: &[Ray], mut visit: impl FnMut(usize, Candidate) -> f64) -> Vec<bool> {
        let mut walks = Walks::new(self.tree);
        let mut is_served = vec![false; rays.len()];
        let (mut reached, mut loaded) = (Vec::new(), Vec::new());
        dispatch!(Level::new(), simd => {
            for (batch, (rays, is_served)) in rays.chunks(BATCH).zip(is_served.chunks_mut(BATCH)).enumerate() {
                for (ray, [origin, direction]) in rays.iter().enumerate() {
                    is_served[ray] = walks.start(ray, origin, direction);
                }
                while !walks.is_done() {
                    walks.advance(simd, &mut reached);
                    // A short pass of its own lets the processor overlap the cache misses.
                    for (ray, triangle) in reached.drain(..) {
                        loaded.push((ray, triangle, self.mesh.float_corners(triangle as usize)));
                    }
                    for (ray, triangle, corners) in &loaded {
                        if let Some(found) = self.candidate(&rays[*ray], *triangle, corners) {
                            walks.narrow(*ray, visit(batch * BATCH + ray, found));
                        }
                    }
                    loaded.clear();
                }
            }
        });
        is_served
    }

    #[inline(always)]
    fn candidate(
        &self,
        [origin, direction]: &Ray,
        triangle: u32,
        [a, b, c]: &[[f64; 3]; 3],
    ) -> Option<Candidate> {
        let depth = longest_axis(*direction);
        let projection = Projection::new(axes_for(depth, direction[depth] > 0.0), origin, direction);
        let sight = Sight::new(projection, self.tree.magnitude);
        let corners = sight.arranged([a, b, c]);
        let weights = sight.weights(&corners);
        if certainly_misses(weights) {
            return None;
        }
        let t = sight.t(&corners, &weights);
        let passage = certain_facing(weights).filter(|_| t.certainly_positive()).map(|sign| sign as i64);
        (!t.certainly_negative()).then_some(Candidate { triangle, t, passage })
    }
}
