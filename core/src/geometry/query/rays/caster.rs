//! Casts many rays in floats alone. Each answer is proven, or left open.

use fearless_simd::{Level, Simd, dispatch};

use crate::geometry::predicates::ray_triangle::{
    Projection, Sight, axes_for, certain_facing, certainly_misses,
};
use crate::geometry::spatial::ray_tree::{BATCH, LeafTriangle, RayTree, Walks};
use crate::geometry::vector::longest_axis;
use crate::number::Approx;

/// An origin and a direction.
type Ray = [[f64; 3]; 2];

#[derive(Clone, Copy)]
pub(super) enum Nearest {
    Miss,
    /// A triangle, and t.
    Hit(u32, Approx),
    Open,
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

impl RayTree {
    pub(super) fn nearest_hits(&self, rays: &[Ray]) -> Vec<Nearest> {
        // For each ray, its nearest passage, and the t from which every other triangle is touched, if at all.
        let mut found = vec![(None::<Candidate>, f64::INFINITY); rays.len()];
        let is_served = self.visit(
            rays,
            #[inline(always)]
            |ray, candidate| {
                let (nearest, others_from) = &mut found[ray];
                let upper_bound = nearest.map_or(f64::INFINITY, |it| it.t.upper());
                if nearest.is_some_and(|it| it.triangle == candidate.triangle) {
                    return upper_bound;
                }
                let is_nearer = candidate.passage.is_some() && candidate.t.upper() < upper_bound;
                if let Some(other) = if is_nearer { nearest.replace(candidate) } else { Some(candidate) } {
                    *others_from = others_from.min(other.t.lower());
                }
                if is_nearer { candidate.t.upper() } else { upper_bound }
            },
        );
        let verdict = |((nearest, others_from), is_served): ((Option<Candidate>, f64), bool)| match nearest {
            Some(it) if it.t.upper() < others_from => Nearest::Hit(it.triangle, it.t),
            None if is_served && others_from == f64::INFINITY => Nearest::Miss,
            _ => Nearest::Open,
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
        let mut walks = Walks::new(self);
        let mut is_served = vec![false; rays.len()];
        dispatch!(Level::new(), simd => {
            for (batch, (rays, is_served)) in rays.chunks(BATCH).zip(is_served.chunks_mut(BATCH)).enumerate() {
                for (ray, [origin, direction]) in rays.iter().enumerate() {
                    is_served[ray] = walks.start(ray, origin, direction);
                }
                self.finish(simd, &mut walks, rays, #[inline(always)] |ray, found| visit(batch * BATCH + ray, found));
            }
        });
        is_served
    }

    /// Separate short passes let the processor overlap their cache misses.
    #[inline(always)]
    fn finish<S: Simd>(
        &self,
        simd: S,
        walks: &mut Walks,
        rays: &[Ray],
        mut visit: impl FnMut(usize, Candidate) -> f64,
    ) {
        let mut sights = Vec::with_capacity(rays.len());
        for [origin, direction] in rays {
            let depth = longest_axis(*direction);
            let projection =
                Projection::new(axes_for(depth, direction[depth] > 0.0), &near(origin), &near(direction));
            sights.push(Sight::new(&projection, self.magnitude));
        }
        let points = &self.points[..];
        let mut reached = Vec::with_capacity(BATCH);
        let mut loaded = Vec::with_capacity(BATCH);
        let mut unmissed = Vec::with_capacity(BATCH);
        while !walks.is_done() {
            reached.extend(walks.advance(simd));
            loaded.extend(reached.drain(..).map(|(ray, LeafTriangle { index, vertices: [a, b, c] })| {
                (
                    ray,
                    index,
                    sights[ray].arranged([&points[a as usize], &points[b as usize], &points[c as usize]]),
                )
            }));
            for (at, (ray, _, corners)) in loaded.iter().enumerate() {
                let weights = sights[*ray].weights(corners);
                let kept = unmissed.len() + usize::from(!certainly_misses(weights));
                unmissed.push((at, weights));
                unmissed.truncate(kept);
            }
            for (at, weights) in unmissed.drain(..) {
                let (ray, triangle, ref corners) = loaded[at];
                let t = sights[ray].t(corners, &weights);
                if !t.certainly_negative() {
                    let passage =
                        certain_facing(weights).filter(|_| t.certainly_positive()).map(|sign| sign as i64);
                    walks.narrow(ray, visit(ray, Candidate { triangle, t, passage }));
                }
            }
            loaded.clear();
        }
    }
}

#[inline(always)]
fn near([x, y, z]: &[f64; 3]) -> [Approx; 3] {
    [Approx::near(*x), Approx::near(*y), Approx::near(*z)]
}
