//! The faces that a ray up one axis from a point crosses: what a winding number is counted from.
//!
//! The point is moved sideways by (e, e²) for an endlessly small e, in the signs alone. The probe then meets
//! no edge or corner, and needs no second try.

use std::cmp::Ordering;

use super::ray_cast::Surface;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::predicates::ray_triangle::{barycentric, certainly_misses, edge_areas, misses};
use crate::geometry::spatial::aabb::Beam;
use crate::geometry::vector::{Point, dot, is_zero, rough, sub};
use crate::number::{Number, Ring, Rough};

/// What a probe finds at one triangle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contact {
    /// The point itself lies on the triangle.
    On,
    /// 1 where the probe passes through along the normal, and -1 against it.
    Crossing(i64),
}

/// A triangle as the probe sees it.
struct View<T> {
    images: [[T; 2]; 3],
    weights: [T; 3],
    depths: [T; 3],
}

impl<T: Ring> View<T> {
    #[inline]
    fn new([a, b, c]: &[[T; 3]; 3], point: &[T; 3], axis: usize) -> Self {
        let [a, b, c] = [sub(a, point), sub(b, point), sub(c, point)];
        let (across, up) = ((axis + 1) % 3, (axis + 2) % 3);
        let image = |offset: &[T; 3]| [offset[across].clone(), offset[up].clone()];
        let images = [image(&a), image(&b), image(&c)];
        let weights = edge_areas(&images[0], &images[1], &images[2]);
        Self { images, weights, depths: [a[axis].clone(), b[axis].clone(), c[axis].clone()] }
    }

    /// Has the weights' sign if the triangle's plane lies ahead, and is zero if it holds the point.
    fn side(&self) -> T {
        dot(&self.weights, &self.depths)
    }
}

/// The crossing of a probe whose edge areas have these signs.
fn crossing([a, b, c]: [Ordering; 3], side: Ordering) -> Option<Contact> {
    (a == b && b == c && c == side && side.is_ne()).then_some(Contact::Crossing(side as i64))
}

impl View<Rough> {
    /// `None` if floats cannot tell.
    #[inline]
    fn certain_contact(&self) -> Option<Option<Contact>> {
        if certainly_misses(self.weights) {
            return Some(None);
        }
        let [a, b, c] = self.weights;
        Some(crossing([a.certain_sign()?, b.certain_sign()?, c.certain_sign()?], self.side().certain_sign()?))
    }
}

fn exact_contact(corners: &[Point; 3], point: &Point, axis: usize) -> Option<Contact> {
    let view = View::new(corners, point, axis);
    if misses(&view.weights) {
        return None;
    }
    if is_zero(&view.weights) {
        // The probe runs in the triangle's plane, and the moved one beside it.
        let is_within = |weights: [Number; 3]| weights.iter().all(|weight| weight.sign().is_ge());
        return barycentric(corners, point).is_some_and(is_within).then_some(Contact::On);
    }
    let side = view.side().sign();
    if side.is_eq() {
        return Some(Contact::On);
    }
    // Moving the point adds e (p.y - q.y) + e² (q.x - p.x) to the area over the edge from p to q.
    let moved_sign = |corner: usize| {
        let (p, q) = (&view.images[(corner + 1) % 3], &view.images[(corner + 2) % 3]);
        view.weights[corner].sign().then_with(|| p[1].cmp(&q[1])).then_with(|| q[0].cmp(&p[0]))
    };
    crossing([0, 1, 2].map(moved_sign), side)
}

impl Surface<'_> {
    /// Each triangle that the probe from `point` has contact with.
    pub(crate) fn probe(&self, point: &Point, deadline: Deadline) -> Result<Vec<(usize, Contact)>> {
        deadline.check()?;
        // The shortest way out tends to pass the fewest faces.
        let bounds = self.hierarchy.bounds();
        let axis = (0..3).min_by(|&a, &b| bounds.extent(a).total_cmp(&bounds.extent(b))).unwrap_or(0);
        let near = rough(point);
        let mut contacts = Vec::new();
        for (_, triangle) in self.hierarchy.candidates(&Beam::up_axis(near, axis)) {
            let contact = match View::new(&self.mesh.rough_corners(triangle), &near, axis).certain_contact() {
                Some(contact) => contact,
                None => {
                    deadline.check().map(|()| exact_contact(&self.mesh.corners(triangle), point, axis))?
                }
            };
            contacts.extend(contact.map(|contact| (triangle, contact)));
        }
        Ok(contacts)
    }
}

/// The winding number that these contacts add up to, or `None` for a point on the surface.
pub(crate) fn winding_number(contacts: &[(usize, Contact)]) -> Option<i64> {
    let turns = |&(_, contact): &(usize, Contact)| match contact {
        Contact::On => None,
        Contact::Crossing(sign) => Some(sign),
    };
    contacts.iter().map(turns).sum()
}
