//! Whether one triangle reaches behind another from a segment that they share. Both must have an area.

use std::cmp::Ordering;

use crate::geometry::vector::{cross, dot, normal, sub};
use crate::number::Signed;

type Triangle<T> = [[T; 3]; 3];

/// How the first of two triangles stands to the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intrusion {
    None,
    /// They share an area, and face the same way.
    Flush,
    /// It leaves a segment within the second for that one's back.
    Through,
    /// The same, but the segment lies on the second's edge that is opposite this corner.
    PastEdge(usize),
}

pub(crate) fn intrusion<T: Signed>([own, other]: &[Triangle<T>; 2]) -> Option<Intrusion> {
    let other_up = normal(&other[0], &other[1], &other[2]);
    let own_heights = own.each_ref().map(|corner| dot(&other_up, &sub(corner, &other[0])));
    let own_signs = signs(&own_heights)?;
    let own_up = normal(&own[0], &own[1], &own[2]);
    if own_signs == [Ordering::Equal; 3] {
        let is_flush = dot(&own_up, &other_up).known_sign()?.is_gt()
            && !has_parting_edge(own, &own_up, other)?
            && !has_parting_edge(other, &other_up, own)?;
        return Some(if is_flush { Intrusion::Flush } else { Intrusion::None });
    }
    if !own_signs.contains(&Ordering::Less) || own_signs == [Ordering::Less; 3] {
        return Some(Intrusion::None);
    }
    let other_heights = other.each_ref().map(|corner| dot(&own_up, &sub(corner, &own[0])));
    let other_signs = signs(&other_heights)?;
    // Each meets the other's plane in a stretch of one line. Positions on that are fractions.
    let line = cross(&own_up, &other_up);
    let ends = |corners: &Triangle<T>, heights: &[T; 3], signs: [Ordering; 3]| {
        let position = |at: usize| dot(&line, &sub(&corners[at], &own[0]));
        let mut ends: Vec<[T; 2]> =
            (0..3).filter(|&at| signs[at].is_eq()).map(|at| [position(at), T::ONE]).collect();
        for above in (0..3).filter(|&at| signs[at].is_gt()) {
            ends.extend((0..3).filter(|&at| signs[at].is_lt()).map(|below| {
                let numerator =
                    position(below).times(&heights[above]).minus(&position(above).times(&heights[below]));
                [numerator, heights[above].minus(&heights[below])]
            }));
        }
        <[[T; 2]; 2]>::try_from(ends).ok()
    };
    let Some((own_ends, other_ends)) =
        ends(own, &own_heights, own_signs).zip(ends(other, &other_heights, other_signs))
    else {
        return Some(Intrusion::None);
    };
    let order = |at: usize| {
        let [a, per_a] = &own_ends[at / 2];
        let [b, per_b] = &other_ends[at % 2];
        a.times(per_b).minus(&b.times(per_a)).known_sign()
    };
    let orders = [order(0)?, order(1)?, order(2)?, order(3)?];
    if !(orders.contains(&Ordering::Less) && orders.contains(&Ordering::Greater)) {
        return Some(Intrusion::None);
    }
    let mut off_plane = (0..3).filter(|&at| other_signs[at].is_ne());
    Some(
        off_plane
            .next()
            .filter(|_| off_plane.next().is_none())
            .map_or(Intrusion::Through, Intrusion::PastEdge),
    )
}

/// For [`Intrusion::PastEdge`]: whether the first is also within the wedge between the second and its `neighbour`
/// there. The wedge is what lies behind both faces if the edge is convex, and else behind either.
pub(crate) fn enters_wedge<T: Signed>([own, other, neighbour]: &[Triangle<T>; 3]) -> Option<bool> {
    let are_behind = |[a, b, c]: &Triangle<T>, corners: &Triangle<T>| {
        signs(&corners.each_ref().map(|corner| dot(&normal(a, b, c), &sub(corner, a))))
            .map(|it| it.map(Ordering::is_lt))
    };
    let is_convex = are_behind(other, neighbour)?.contains(&true);
    Some(
        !is_convex
            || are_behind(other, own)?.into_iter().zip(are_behind(neighbour, own)?).any(|(a, b)| a && b),
    )
}

fn signs<T: Signed>([a, b, c]: &[T; 3]) -> Option<[Ordering; 3]> {
    Some([a.known_sign()?, b.known_sign()?, c.known_sign()?])
}

/// Whether a triangle in its plane has no corner on the inner side of one of its edges.
fn has_parting_edge<T: Signed>(own: &Triangle<T>, up: &[T; 3], other: &Triangle<T>) -> Option<bool> {
    for at in 0..3 {
        let inward = cross(up, &sub(&own[(at + 1) % 3], &own[at]));
        if !signs(&other.each_ref().map(|corner| dot(&inward, &sub(corner, &own[at]))))?
            .contains(&Ordering::Greater)
        {
            return Some(true);
        }
    }
    Some(false)
}
