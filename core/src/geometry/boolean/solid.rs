//! Inside and outside of a closed mesh.

use super::fill_rule::FillRule;
use super::operations::union;
use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::query::points::closest_point::ClosestPoint;
use crate::geometry::query::points::winding::{Contact, Start, winding_number};
use crate::geometry::query::rays::ray_cast::{Surface, SurfaceHit};
use crate::geometry::shape::ray::{CastOptions, Interval, Ray};
use crate::geometry::vector::{Point, approx};
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::lazy::Lazy;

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
    pub(crate) fill_rule: FillRule,
    /// The outline where the mesh stands, for the few questions that its own faces cannot settle.
    outline: Lazy<Mesh>,
}

/// Where a point is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// Material lies all round it, though it may be on a buried face.
    Inside,
    /// On a face, and not inside.
    Boundary,
    /// Neither.
    Outside,
}

impl<'a> Solid<'a> {
    /// Fails with [`ErrorKind::Open`](crate::ErrorKind::Open) unless every edge is used an even number of times.
    pub fn new<'c>(mesh: &'a Mesh, context: impl Into<Context<'c>>) -> Result<Self> {
        let context = context.into();
        let fill_rule = FillRule::of(mesh, context)?;
        Ok(Self { surface: Surface::new(mesh, context)?, fill_rule, outline: Lazy::default() })
    }

    /// The same, or `None` if the mesh is open.
    pub fn if_closed<'c>(mesh: &'a Mesh, context: impl Into<Context<'c>>) -> Result<Option<Self>> {
        let context = context.into();
        mesh.is_closed(context)?.then(|| Self::new(mesh, context)).transpose()
    }

    /// Whether every edge is used as often in each direction. If not, inside means an odd number of crossings.
    pub fn is_consistently_wound(&self) -> bool {
        self.fill_rule == FillRule::NonZero
    }

    /// Whether `point` is inside, outside or on the boundary.
    pub fn locate<'c>(&self, point: &Point, context: impl Into<Context<'c>>) -> Result<Location> {
        let context = context.into();
        let contacts = self.surface.mesh.assembly.contacts(point, context)?;
        Ok(match winding_number(&contacts) {
            Some(winding) if self.fill_rule.is_material(winding) => Location::Inside,
            Some(_) => Location::Outside,
            None if self.is_buried(point, &contacts, context)? => Location::Inside,
            None => Location::Boundary,
        })
    }

    fn outline(&self, context: Context) -> Result<&Mesh> {
        self.outline.get_or_build(context, || union(self.surface.mesh, context))
    }

    /// Whether a point on some faces has material all round it.
    fn is_buried(&self, point: &Point, contacts: &[(TriangleId, Contact)], context: Context) -> Result<bool> {
        let mut holding: Vec<TriangleId> =
            contacts.iter().filter(|it| it.1 == Contact::On).map(|it| it.0).collect();
        holding.sort_unstable();
        let is_coplanar = &|triangle| holding.binary_search(&triangle).is_ok();
        // Air just beside it on some axis settles nearly every point, and saves finding the outline.
        for axis in 0..3 {
            let mut ahead = 0;
            let mut at_start = 0;
            let start = Start { approx: approx(point), exact: &|| point, axis, is_coplanar };
            for (_, contact) in self.surface.mesh.assembly.contacts_from(&start, context)? {
                match contact {
                    Contact::Ahead(sign) => ahead += sign,
                    Contact::AtStart(sign) => at_start += sign,
                    Contact::On | Contact::Miss => {}
                }
            }
            if !self.fill_rule.is_material(ahead) || !self.fill_rule.is_material(ahead + at_start) {
                return Ok(false);
            }
        }
        Ok(winding_number(&self.outline(context)?.assembly.contacts(point, context)?)
            .is_some_and(|winding| winding != 0))
    }

    /// The nearest point of the material's outline, so never one on a buried face, and the lowest face that holds
    /// it. With no material it is that of [`Surface::closest_point`].
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number, Solid};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let block = |min, max| Cuboid::new(point(min), point(max)).map(|block| Mesh::from(&block));
    /// let cube = Mesh::joined(&[block([0, 0, 0], [6, 10, 10])?, block([4, 0, 0], [10, 10, 10])?])?;
    /// let nearest = Solid::new(&cube, Context::default())?.closest_point(&point([5, 5, 5]), Context::default())?;
    /// assert_eq!(nearest.squared_distance, Number::from(25));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn closest_point<'c>(&self, point: &Point, context: impl Into<Context<'c>>) -> Result<ClosestPoint> {
        let context = context.into();
        let on_faces = self.surface.closest_point(point, context)?;
        if self.surface.mesh.kept_outline(context)?.whole[on_faces.triangle.index()].is_some() {
            return Ok(on_faces);
        }
        let outline = self.outline(context)?;
        if outline.assembly.triangle_count() == 0 {
            return Ok(on_faces);
        }
        let outline = Surface::new(outline, context)?;
        let on_outline = outline.closest_point(point, context)?;
        if on_outline.squared_distance == on_faces.squared_distance
            && outline.closest_point(&on_faces.point, context)?.squared_distance.is_zero()
        {
            return Ok(on_faces);
        }
        let holder = self.surface.closest_point(&on_outline.point, context)?;
        Ok(ClosestPoint { squared_distance: on_outline.squared_distance, ..holder })
    }

    /// The hits that [`Surface::cast`] finds, and every stretch of `ray` that runs through the material.
    /// Stretches that meet are one, and a slide is inside only where its faces are buried.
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
        let is_slide = |hit: &SurfaceHit| hit.interval.start != hit.interval.end;
        let stops = if hits.iter().any(is_slide) {
            self.surface.touch_ends(ray, context)?
        } else {
            Default::default()
        };
        let mut prepend = |start: &Number, end: &Number| match inside.last_mut() {
            Some(later) if later.start == *end => later.start = start.clone(),
            _ => inside.push(Interval { start: start.clone(), end: end.clone() }),
        };
        let middle = |start: &Number, end: &Number| ray.at(&((start + end) / Number::from(2)));
        let mut winding = ray.t_max.is_none().then_some(0);
        let mut gap_end = ray.t_max.clone();
        for hit in hits.iter().rev().map(Some).chain([None]) {
            context.check()?;
            let start = hit.map_or(&ray.t_min, |hit| &hit.interval.end);
            if let Some(end) = gap_end.filter(|end| start < end) {
                if winding.is_none() {
                    winding =
                        winding_number(&self.surface.mesh.assembly.contacts(&middle(start, &end), context)?);
                }
                if winding.is_some_and(|winding| self.fill_rule.is_material(winding)) {
                    prepend(start, &end);
                }
            }
            // What surrounds a slide changes only where the ray starts or stops touching a triangle.
            if let Some(Interval { start, end }) = hit.filter(|hit| is_slide(hit)).map(|hit| &hit.interval) {
                for (from, to) in stops.range(start..end).rev().zip(stops.range(..=end).rev()) {
                    if self.locate(&middle(from, to), context)? == Location::Inside {
                        prepend(from, to);
                    }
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
