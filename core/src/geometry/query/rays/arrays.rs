//! Rays and points as arrays of floats. Floats answer where they can prove the answer, and the exact query does the rest.

use std::ops::ControlFlow::{Break, Continue};

use fearless_simd::{Level, Simd, dispatch};

use super::ray_cast::Surface;
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::predicates::ray_triangle::{
    MissFilter, Projection, axes_for, certain_facing, certainly_misses,
};
use crate::geometry::shape::ray::{CastOptions, Ray};
use crate::geometry::spatial::bvh::Narrowing;
use crate::geometry::spatial::ray_tree::{LeafTriangle, RayTree, Waiting};
use crate::geometry::vector::{Point, longest_axis};
use crate::number::{Approx, Compact};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// How close each float of a result is to the exact value.
pub(crate) const ACCURACY: f64 = 1e-9;

/// The rows that a thread takes at a time.
pub(crate) const RUN: usize = 1024;

/// The nearest hit of each ray.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHits {
    /// The face that [`Surface::cast`] gives, or -1 for a miss.
    pub faces: Vec<i64>,
    /// Within a billionth of itself, or infinity for a miss.
    pub t: Vec<f64>,
}

/// One row of an array that is called `name`, at its exact value.
pub(crate) fn exact_row(name: &str, row: usize, floats: [f64; 3]) -> Result<Point> {
    let exact = |axis: usize| match Compact::finite(floats[axis]) {
        Ok(number) => Ok(number.exact()),
        Err(error) => Err(error.about(format_args!("{name}[{row}][{axis}]"))),
    };
    Ok([exact(0)?, exact(1)?, exact(2)?])
}

impl Mesh {
    pub(crate) fn cast_rows(
        &self,
        count: usize,
        ray: &(dyn Fn(usize) -> [[f64; 3]; 2] + Sync),
        context: Context,
    ) -> Result<RayHits> {
        let mesh = self.assembly.flat(context)?;
        let tree = mesh.ray_tree(context)?;
        let mut hits = RayHits { faces: vec![0; count], t: vec![0.0; count] };
        let runs = hits.faces.chunks_mut(RUN).zip(hits.t.chunks_mut(RUN)).enumerate();
        parallel::map_jobs(context, runs, |(run, (faces, ts))| {
            context.check()?;
            let mut caster = tree.map(|tree| Caster::new(mesh, tree));
            dispatch!(Level::new(), simd => {
                for (row, (face, t)) in (run * RUN..).zip(faces.iter_mut().zip(ts)) {
                    let ray = ray(row);
                    let proven = match &mut caster {
                        Some(caster) => caster.nearest_hit(simd, &ray),
                        None => None,
                    };
                    (*face, *t) = match proven {
                        Some(hit) => hit,
                        None => self.cast_exactly(row, ray, context)?,
                    };
                }
                Ok::<(), Error>(())
            })
        })?;
        Ok(hits)
    }

    #[inline(never)]
    fn cast_exactly(
        &self,
        row: usize,
        [origin, direction]: [[f64; 3]; 2],
        context: Context,
    ) -> Result<(i64, f64)> {
        let ray = Ray::new(exact_row("origins", row, origin)?, exact_row("directions", row, direction)?)
            .map_err(|_| Error::invalid(format_args!("directions[{row}]"), "it is zero; give a direction"))?;
        let options = CastOptions { nearest_only: true, ..CastOptions::default() };
        let hits = Surface::unprepared(self).cast(&ray, options, context)?;
        Ok(hits.first().map_or(MISS, |hit| (hit.face as i64, hit.interval.start.to_f64())))
    }
}

const MISS: (i64, f64) = (-1, f64::INFINITY);

/// Casts rays in floats alone. Each answer is proven, or `None`.
pub(crate) struct Caster<'a> {
    mesh: &'a IndexedMesh,
    tree: &'a RayTree,
    waiting: Waiting,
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

impl<'a> Caster<'a> {
    pub(crate) fn new(mesh: &'a IndexedMesh, tree: &'a RayTree) -> Self {
        Self { mesh, tree, waiting: Waiting::default() }
    }

    #[inline(always)]
    fn nearest_hit<S: Simd>(&mut self, simd: S, ray: &[[f64; 3]; 2]) -> Option<(i64, f64)> {
        let mut nearest = None::<Candidate>;
        // Every other triangle is touched from this t on, if at all.
        let mut others_from = f64::INFINITY;
        self.visit(
            simd,
            ray,
            #[inline(always)]
            |found, upper_bound| {
                if nearest.is_some_and(|it| it.triangle == found.triangle) {
                    return Continue(upper_bound);
                }
                let is_nearer = found.passage.is_some() && found.t.upper() < upper_bound;
                if let Some(other) = if is_nearer { nearest.replace(found) } else { Some(found) } {
                    others_from = others_from.min(other.t.lower());
                }
                Continue(if is_nearer { found.t.upper() } else { upper_bound })
            },
        )?;
        let Some(Candidate { triangle, t, .. }) = nearest else {
            return (others_from == f64::INFINITY).then_some(MISS);
        };
        (t.upper() < others_from && t.error_bound() < ACCURACY / 2.0 * t.value())
            .then(|| (self.mesh.face_of(triangle as usize) as i64, t.value()))
    }

    /// The sum of the passages along a ray from `point`, which is then off the surface.
    #[inline(always)]
    pub(crate) fn winding_number<S: Simd>(
        &mut self,
        simd: S,
        point: [f64; 3],
        passed: &mut Vec<(u32, i64)>,
    ) -> Option<i64> {
        // Any direction gives the same winding number. This one lies in no plane that a CAD part is likely to have.
        const DIRECTION: [f64; 3] = [0.296_1, 0.173_9, 1.0];
        passed.clear();
        self.visit(
            simd,
            &[point, DIRECTION],
            #[inline(always)]
            |found, upper_bound| {
                match found.passage {
                    Some(sign) => passed.push((found.triangle, sign)),
                    None => return Break(()),
                }
                Continue(upper_bound)
            },
        )?;
        passed.sort_unstable();
        passed.dedup();
        Some(passed.iter().map(|(_, sign)| sign).sum())
    }

    /// Visits each triangle that floats cannot show to be missed. `None` if they cannot serve, or a visit breaks.
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        [origin, direction]: &[[f64; 3]; 2],
        mut visit: impl FnMut(Candidate, f64) -> Narrowing,
    ) -> Option<()> {
        let framed = self.tree.frame(origin, direction)?;
        let depth = longest_axis(*direction);
        let axes = axes_for(depth, direction[depth] > 0.0);
        let projection = Projection::new(axes, &origin.map(Approx::near), &direction.map(Approx::near));
        let filter = MissFilter::new(&projection, self.tree.magnitude);
        let vertices = &*self.mesh.vertices;
        let flow = self.tree.search(
            simd,
            &framed,
            f64::INFINITY,
            &mut self.waiting,
            #[inline(always)]
            |LeafTriangle { index, vertices: corners }, upper_bound| {
                let corners = vertices.float_corners(corners);
                if filter.certainly_misses(&corners) {
                    return Ok(Continue(upper_bound));
                }
                let near = |[x, y, z]: [f64; 3]| [Approx::near(x), Approx::near(y), Approx::near(z)];
                let corners = [near(corners[0]), near(corners[1]), near(corners[2])];
                let weights = projection.weights(&corners);
                let t = projection.approx_t(&corners, &weights);
                if certainly_misses(weights) || t.certainly_negative() {
                    return Ok(Continue(upper_bound));
                }
                let passage =
                    certain_facing(weights).filter(|_| t.certainly_positive()).map(|sign| sign as i64);
                Ok(visit(Candidate { triangle: index, t, passage }, upper_bound))
            },
        );
        flow.ok()?.continue_value().map(drop)
    }
}
