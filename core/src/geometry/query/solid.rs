//! Inside and outside of a closed mesh.

use super::ray_cast::{Surface, SurfaceHit};
use super::winding::winding_number;
use crate::context::Context;
use crate::error::Result;
use crate::geometry::mesh::assembly::Mesh;
use crate::geometry::shape::ray::{CastOptions, Interval, Ray};
use crate::geometry::vector::Point;
use crate::number::Number;

/// A view of a closed mesh, to tell inside from outside.
///
/// If the mesh is consistently wound, inside means a nonzero winding number, so overlapping bodies act as
/// their union. Otherwise it means an odd number of crossings.
///
/// ```
/// use exact_geometry_core::{Deadline, Location, Mesh, Number, Solid};
///
/// let point = |xyz: [i64; 3]| xyz.map(Number::from);
/// let vertices = [[0, 0, 0], [6, 0, 0], [0, 6, 0], [0, 0, 6]].into_iter().map(point).collect();
/// let mesh = Mesh::new(vertices, vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// let solid = Solid::new(&mesh, Deadline::NEVER)?;
/// assert_eq!(solid.locate(&point([1, 1, 1]), Deadline::NEVER)?, Location::Inside);
/// assert_eq!(solid.locate(&point([2, 2, 2]), Deadline::NEVER)?, Location::Boundary);
/// # Ok::<(), exact_geometry_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Solid<'a> {
    pub(crate) surface: Surface<'a>,
    pub(crate) is_consistently_wound: bool,
}

/// Where a point is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// In the material.
    Inside,
    /// On a face.
    Boundary,
    /// Neither.
    Outside,
}

impl<'a> Solid<'a> {
    /// Fails with [`ErrorKind::Open`](crate::ErrorKind::Open) unless every edge is used an even number of times.
    pub fn new<'c>(mesh: &'a Mesh, context: impl Into<Context<'c>>) -> Result<Self> {
        let context = context.into();
        let is_consistently_wound = mesh.prepare(context, || mesh.require_closed(context))?;
        Ok(Self { surface: Surface::new(mesh, context)?, is_consistently_wound })
    }

    /// Whether every edge is used as often in each direction. If not, inside means an odd number of crossings.
    pub fn is_consistently_wound(&self) -> bool {
        self.is_consistently_wound
    }

    /// Whether `point` is inside, outside or on a face.
    pub fn locate<'c>(&self, point: &Point, context: impl Into<Context<'c>>) -> Result<Location> {
        let context = context.into();
        Ok(match winding_number(&self.surface.mesh.contacts(point, context)?) {
            None => Location::Boundary,
            Some(winding) if self.is_material(winding) => Location::Inside,
            Some(_) => Location::Outside,
        })
    }

    pub(crate) fn is_material(&self, winding: i64) -> bool {
        if self.is_consistently_wound { winding != 0 } else { winding % 2 != 0 }
    }

    /// The hits that [`Surface::cast`] finds, and every stretch of `ray` that runs through the material.
    /// Stretches that meet are one, and a slide along the surface is not inside.
    pub fn cast<'c>(
        &self,
        ray: &Ray,
        options: CastOptions,
        context: impl Into<Context<'c>>,
    ) -> Result<(Vec<SurfaceHit>, Vec<Interval>)> {
        let context = context.into();
        let mut hits = self.surface.cast(ray, CastOptions::default(), context)?;
        let mut inside: Vec<Interval> = Vec::new();
        // Walk the gaps between hits backwards, as an endless ray ends outside.
        let mut winding = ray.t_max.is_none().then_some(0);
        let mut gap_end = ray.t_max.clone();
        for hit in hits.iter().rev().map(Some).chain([None]) {
            context.check()?;
            let start = hit.map_or(&ray.t_min, |hit| &hit.interval.end);
            if let Some(end) = gap_end.filter(|end| start < end) {
                if winding.is_none() {
                    let middle = ray.at(&((start + &end) / Number::from(2)));
                    winding = winding_number(&self.surface.mesh.contacts(&middle, context)?);
                }
                match inside.last_mut() {
                    _ if !winding.is_some_and(|winding| self.is_material(winding)) => {}
                    Some(later) if later.start == end => later.start = start.clone(),
                    _ => inside.push(Interval { start: start.clone(), end }),
                }
            }
            gap_end = hit.map(|hit| hit.interval.start.clone());
            winding = winding.zip(hit.and_then(plain_crossing)).map(|(after, sign)| after + sign);
        }
        inside.reverse();
        options.select(ray, &mut hits);
        Ok((hits, inside))
    }
}

/// How much greater the winding number is before `hit` than after, if it pierces just one triangle's interior.
fn plain_crossing(hit: &SurfaceHit) -> Option<i64> {
    let is_plain = hit.touches == 1 && !hit.barycentric.iter().any(Number::is_zero);
    hit.front_facing.filter(|_| is_plain).map(|front_facing| if front_facing { -1 } else { 1 })
}
