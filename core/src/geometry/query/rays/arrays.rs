//! Rays and points as arrays of floats. Floats answer where they can prove the answer, and the exact query does the rest.

use super::caster::{Caster, Nearest};
use super::ray_cast::Surface;
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::shape::ray::{CastOptions, Ray};
use crate::geometry::vector::Point;
use crate::number::Compact;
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
            let rays = Vec::from_iter((run * RUN..).take(faces.len()).map(ray));
            let proven = tree.map_or_else(
                || vec![Nearest::ANYWHERE; rays.len()],
                |tree| Caster { mesh, tree }.nearest_hits(&rays),
            );
            for (at, (face, t)) in faces.iter_mut().zip(ts).enumerate() {
                (*face, *t) = match proven[at] {
                    Nearest::Miss => MISS,
                    Nearest::Hit(triangle, t) if t.error_bound() < ACCURACY / 2.0 * t.value() => {
                        (mesh.face_of(triangle as usize) as i64, t.value())
                    }
                    Nearest::Hit(_, t) => {
                        self.cast_exactly(run * RUN + at, rays[at], [t.lower(), t.upper()], context)?
                    }
                    Nearest::Open(range) => self.cast_exactly(run * RUN + at, rays[at], range, context)?,
                };
            }
            Ok::<(), Error>(())
        })?;
        Ok(hits)
    }

    #[inline(never)]
    fn cast_exactly(
        &self,
        row: usize,
        [origin, direction]: [[f64; 3]; 2],
        [from, to]: [f64; 2],
        context: Context,
    ) -> Result<(i64, f64)> {
        let ray = Ray::new(exact_row("origins", row, origin)?, exact_row("directions", row, direction)?)
            .map_err(|_| Error::invalid(format_args!("directions[{row}]"), "it is zero; give a direction"))?;
        let ray = ray.within(from.max(0.0).try_into()?, to.try_into().ok())?;
        let options = CastOptions { nearest_only: true, ..CastOptions::default() };
        let hits = Surface::unprepared(self).cast(&ray, options, context)?;
        Ok(hits.first().map_or(MISS, |hit| (hit.face as i64, hit.interval.start.to_f64())))
    }
}

const MISS: (i64, f64) = (-1, f64::INFINITY);
