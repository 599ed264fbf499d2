//! Where on a triangle a point or another triangle is nearest. Places are barycentric weights, times some factor.

use std::array::from_fn;

use crate::geometry::vector::{cross, dot, normal, sub};
use crate::number::{Ring, Signed};

type Triangle<T> = [[T; 3]; 3];

/// The part of a triangle that holds the nearest point. Edge k runs from corner k to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Feature {
    Corner(usize),
    Edge(usize),
    Face,
}

impl Feature {
    /// The vertices of a corner or an edge, by which triangles that share it know it. The lower comes first.
    #[inline]
    pub(crate) fn ends(self, vertices: [u32; 3]) -> Option<[u32; 2]> {
        let [from, to] = match self {
            Self::Corner(at) => [vertices[at]; 2],
            Self::Edge(at) => [vertices[at], vertices[(at + 1) % 3]],
            Self::Face => return None,
        };
        Some([from.min(to), from.max(to)])
    }
}

/// How far along edge k a point lies from its start, and how far short of its end.
#[inline(always)]
fn along<T: Ring>(corners: &Triangle<T>, edge: usize, point: &[T; 3]) -> [T; 2] {
    let from = &corners[edge];
    let to = &corners[(edge + 1) % 3];
    let step = sub(to, from);
    [dot(&sub(point, from), &step), dot(&sub(to, point), &step)]
}

/// How far within edge k it lies, seen along the normal.
#[inline(always)]
fn within<T: Ring>(corners: &Triangle<T>, up: &[T; 3], edge: usize, point: &[T; 3]) -> T {
    dot(&normal(&corners[edge], &corners[(edge + 1) % 3], point), up)
}

/// By the triangle's Voronoi regions. It must have an area.
#[inline]
pub(crate) fn nearest_feature<T: Signed>(
    corners @ [a, b, c]: &Triangle<T>,
    point: &[T; 3],
) -> Option<Feature> {
    let is_past = |edge: usize| {
        let [start, end] = along(corners, edge, point);
        Some([start.known_sign()?.is_le(), end.known_sign()?.is_le()])
    };
    let is_past = [is_past(0)?, is_past(1)?, is_past(2)?];
    if let Some(corner) = (0..3).find(|&corner| is_past[corner][0] && is_past[(corner + 2) % 3][1]) {
        return Some(Feature::Corner(corner));
    }
    let up = normal(a, b, c);
    for edge in (0..3).filter(|&edge| is_past[edge] == [false; 2]) {
        if within(corners, &up, edge, point).known_sign()?.is_le() {
            return Some(Feature::Edge(edge));
        }
    }
    Some(Feature::Face)
}

#[inline]
fn on_edge<T: Ring>(edge: usize, [of_start, of_end]: [T; 2]) -> [T; 3] {
    let mut weights = [T::ZERO; 3];
    weights[edge] = of_start;
    weights[(edge + 1) % 3] = of_end;
    weights
}

/// The weights of the point of a feature that is nearest to `point`.
#[inline]
pub(crate) fn weights_on<T: Signed>(
    feature: Feature,
    corners @ [a, b, c]: &Triangle<T>,
    point: &[T; 3],
) -> [T; 3] {
    match feature {
        Feature::Corner(corner) => on_edge(corner, [T::ONE, T::ZERO]),
        Feature::Edge(edge) => {
            let [start, end] = along(corners, edge, point);
            on_edge(edge, [end, start])
        }
        Feature::Face => {
            let up = normal(a, b, c);
            from_fn(|corner| within(corners, &up, (corner + 1) % 3, point))
        }
    }
}

/// Two triangles that do not meet are nearest at a corner of one, or within an edge of each.
pub(crate) const PAIRINGS: usize = 6 + 9;

/// The weights on both triangles for one of those pairings, unless its edges are nearest at an end.
#[inline]
pub(crate) fn paired_weights<T: Signed>(
    pair @ [a, b]: &[Triangle<T>; 2],
    pairing: usize,
) -> Option<[[T; 3]; 2]> {
    let Some(edges) = pairing.checked_sub(6) else {
        let point = &pair[pairing / 3][pairing % 3];
        let other = &pair[1 - pairing / 3];
        let own = on_edge(pairing % 3, [T::ONE, T::ZERO]);
        let facing = weights_on(nearest_feature(other, point)?, other, point);
        return Some(if pairing < 3 { [own, facing] } else { [facing, own] });
    };
    let i = edges / 3;
    let j = edges % 3;
    let u = sub(&a[(i + 1) % 3], &a[i]);
    let v = sub(&b[(j + 1) % 3], &b[j]);
    let between = sub(&b[j], &a[i]);
    let across = cross(&u, &v);
    let whole = dot(&across, &across);
    let shares = |other: &[T; 3]| {
        let share = dot(&cross(&between, other), &across);
        let rest = whole.minus(&share);
        (share.known_sign()?.is_gt() && rest.known_sign()?.is_gt()).then_some([rest, share])
    };
    Some([on_edge(i, shares(&v)?), on_edge(j, shares(&u)?)])
}
