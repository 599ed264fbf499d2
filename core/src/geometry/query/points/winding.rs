//! Winding numbers, from the faces that a ray from the point crosses.
//!
//! Under Simulation of Simplicity (Edelsbrunner and Mücke), the point is moved sideways by (e, e²) for an endlessly
//! small e, in the signs alone. The ray then meets no edge or corner, and needs no second try.

use std::array::from_fn;
use std::cmp::Ordering;
use std::ops::ControlFlow::{Break, Continue};

use crate::error::Result;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::{InstanceTriangle, TriangleId};
use crate::geometry::predicates::orientation::weights_along;
use crate::geometry::predicates::ray_triangle::{Projection, axes_for, edge_areas};
use crate::geometry::predicates::{filtered, integral};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::slab_ray::SlabRay;
use crate::geometry::spatial::volume::Volume;
use crate::geometry::vector::{Point, approx, normal};
use crate::number::{Approx, Integer, Number, Signed};
use crate::runtime::context::Context;

/// What the ray finds at one triangle. A sign is 1 where it passes along the normal, and -1 against it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contact {
    Miss,
    /// The point itself lies on the triangle.
    On,
    Ahead(i64),
    /// The ray starts in the plane of this [coplanar](Start::is_coplanar) triangle, and within its outline.
    AtStart(i64),
}

/// Where a ray starts.
pub(crate) struct Start<'a> {
    pub(crate) approx: [Approx; 3],
    pub(crate) exact: &'a dyn Fn() -> &'a Point,
    /// The axis that the ray mostly follows. The normal of a coplanar triangle must be longest on it.
    pub(crate) axis: usize,
    /// Whether a triangle's plane is known to hold the point.
    pub(crate) is_coplanar: &'a dyn Fn(TriangleId) -> bool,
}

fn contact<T: Signed>(
    corners: &[[T; 3]; 3],
    [point, direction]: &[[T; 3]; 2],
    axis: usize,
    is_coplanar: bool,
) -> Option<Contact> {
    let projection = Projection::new(axes_for(axis, true), point, direction);
    let images =
        [projection.image(&corners[0]), projection.image(&corners[1]), projection.image(&corners[2])];
    let weights = edge_areas(&images[0], &images[1], &images[2]);
    let signs = [weights[0].known_sign(), weights[1].known_sign(), weights[2].known_sign()];
    if signs.contains(&Some(Ordering::Greater)) && signs.contains(&Some(Ordering::Less)) {
        return Some(Contact::Miss);
    }
    let signs = [signs[0]?, signs[1]?, signs[2]?];
    if signs == [Ordering::Equal; 3] {
        // The ray runs in the triangle's plane, and the moved one beside it.
        return Some(if holds(corners, point)? { Contact::On } else { Contact::Miss });
    }
    let side =
        if is_coplanar { Ordering::Equal } else { projection.meeting(corners, &weights)[0].known_sign()? };
    if side.is_eq() && !is_coplanar {
        return Some(Contact::On);
    }
    // Moving the point adds e (p.y - q.y) + e² (q.x - p.x) to the area over the edge from p to q.
    let moved_sign = |corner: usize| {
        let p = &images[(corner + 1) % 3];
        let q = &images[(corner + 2) % 3];
        match signs[corner] {
            Ordering::Equal => Some(p[1].minus(&q[1]).known_sign()?.then(q[0].minus(&p[0]).known_sign()?)),
            sign => Some(sign),
        }
    };
    let sign = moved_sign(0)?;
    Some(match moved_sign(1)? == sign && moved_sign(2)? == sign {
        true if is_coplanar => Contact::AtStart(sign as i64),
        true if side == sign => Contact::Ahead(sign as i64),
        _ => Contact::Miss,
    })
}

/// Whether a point in a triangle's plane lies on it. A degenerate one holds none.
fn holds<T: Signed>(corners @ [a, b, c]: &[[T; 3]; 3], point: &[T; 3]) -> Option<bool> {
    for (axis, area) in normal(a, b, c).iter().enumerate() {
        let sign = area.known_sign()?;
        if sign.is_ne() {
            let [u, v, w] = weights_along(corners, point, axis);
            return Some(![u.known_sign()?, v.known_sign()?, w.known_sign()?].contains(&sign.reverse()));
        }
    }
    Some(false)
}

impl Assembly {
    /// Each triangle that a ray from `point` has contact with.
    pub(crate) fn contacts(&self, point: &Point, context: Context) -> Result<Vec<(TriangleId, Contact)>> {
        // The shortest way out tends to pass the fewest faces.
        let bounds = self.instance_tree(context)?.aabb();
        let axis = (0..3).min_by(|&a, &b| bounds.extent(a).total_cmp(&bounds.extent(b))).unwrap_or(0);
        self.contacts_from(
            &Start { approx: approx(point), exact: &|| point, axis, is_coplanar: &|_| false },
            context,
        )
    }

    pub(crate) fn contacts_from(
        &self,
        start: &Start,
        context: Context,
    ) -> Result<Vec<(TriangleId, Contact)>> {
        context.check()?;
        // Parts often stand in rows along an axis, where a ray along it would meet them all. So an axis ray and a
        // slanted one are tried in turn, each with a limit on its candidates that grows every round. Neither can lie
        // in a plane whose normal is longest on `axis`.
        let mut is_slanted = false;
        let mut patience = 512;
        let (direction, candidates) = loop {
            let direction: [i64; 3] =
                from_fn(|axis| [[1, 0, 0], [16, 7, 3]][usize::from(is_slanted)][(axis + 3 - start.axis) % 3]);
            if let Some(found) =
                self.candidates(start.approx, &direction.map(Number::from), patience, context)?
            {
                break (direction, found);
            }
            patience *= if is_slanted { 8 } else { 1 };
            is_slanted = !is_slanted;
        };
        let approx_ray = [start.approx, direction.map(|step| Approx::near(step as f64))];
        let mut contacts = Vec::new();
        for candidate in candidates {
            let triangle = candidate.id();
            let exact = || {
                let [a, b, c] = &candidate.corners();
                let [a, b, c, point] = integral([a, b, c, (start.exact)()]);
                ([a, b, c], [point, direction.map(Integer::from)])
            };
            let is_coplanar = (start.is_coplanar)(triangle);
            let approx = (candidate.approx_corners(), approx_ray);
            let found =
                filtered!(context, approx, exact(), |it| contact(&it.0, &it.1, start.axis, is_coplanar))?;
            contacts.extend((found != Contact::Miss).then_some((triangle, found)));
        }
        Ok(contacts)
    }

    /// The triangles that an endless ray may touch, unless more than `most` must be tried. A closed instance winds
    /// around no point outside its box, so it is then left out.
    fn candidates(
        &self,
        origin: [Approx; 3],
        direction: &Point,
        most: usize,
        context: Context,
    ) -> Result<Option<Vec<InstanceTriangle<'_>>>> {
        let slab_ray = SlabRay::endless(origin, direction);
        let mut found = Vec::with_capacity(32);
        let mut tried = 0;
        let around = Aabb::around(origin);
        let are_closed = self.only().is_none() && self.has_balanced_instances(context)?;
        let flow = self.search(
            context,
            |volume| {
                if are_closed { volume.aabb.overlaps(&around).then_some(0.0) } else { slab_ray.entry(volume) }
            },
            |instance, upper_bound| {
                if are_closed && !instance.aabb(context)?.overlaps(&around) {
                    return Ok(Continue(upper_bound));
                }
                let in_frame = instance.placement.as_ref().map(|placement| {
                    SlabRay::endless(
                        placement.approx_to_frame.apply(&origin),
                        &placement.to_frame.apply_to_vector(direction),
                    )
                });
                let slab_ray = in_frame.as_ref().unwrap_or(&slab_ray);
                instance.mesh.bvh(context)?.search(
                    upper_bound,
                    |volume| slab_ray.entry(volume),
                    |triangle, upper_bound| {
                        let aabb = Aabb::spanning(&instance.mesh.float_corners(triangle)).widened();
                        let is_near = slab_ray.entry(Volume::axis_aligned(&aabb)).is_some();
                        found.extend(is_near.then_some(InstanceTriangle { instance, index: triangle }));
                        tried += 1;
                        Ok(if tried > most { Break(()) } else { Continue(upper_bound) })
                    },
                )
            },
        )?;
        Ok(flow.is_continue().then_some(found))
    }
}

/// The winding number that these contacts add up to, or `None` for a point on the surface.
pub(crate) fn winding_number(contacts: &[(TriangleId, Contact)]) -> Option<i64> {
    let turns = |&(_, contact): &(TriangleId, Contact)| match contact {
        Contact::Miss => Some(0),
        Contact::Ahead(sign) => Some(sign),
        Contact::On | Contact::AtStart(_) => None,
    };
    contacts.iter().map(turns).sum()
}
