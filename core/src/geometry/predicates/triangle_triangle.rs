//! Whether two triangles meet anywhere but in the corners and the edge that they share. Both must have an area.

use std::cmp::Ordering;

use super::orientation::{orient2d, orient3d};
use crate::geometry::vector::{dot, normal, sub};
use crate::number::Signed;

type Triangle<T> = [[T; 3]; 3];

/// Orders that put the shared corners first, and how many those are. Corners are named by their positions.
pub(crate) fn shared_first(a: [u32; 3], b: [u32; 3]) -> ([[usize; 3]; 2], usize) {
    let mut orders = [[0, 1, 2]; 2];
    let mut shared = 0;
    for at in 0..3 {
        if let Some(other) = (shared..3).find(|&other| b[orders[1][other]] == a[orders[0][at]]) {
            orders[0].swap(shared, at);
            orders[1].swap(shared, other);
            shared += 1;
        }
    }
    (orders, shared)
}

/// The side of a triangle's plane that each corner of another lies on.
#[inline]
pub(super) fn sides<T: Signed>([p, q, r]: &Triangle<T>, [a, b, c]: &Triangle<T>) -> [Option<Ordering>; 3] {
    let up = normal(p, q, r);
    [dot(&up, &sub(a, p)).known_sign(), dot(&up, &sub(b, p)).known_sign(), dot(&up, &sub(c, p)).known_sign()]
}

/// Two triangles around a common edge meet only if one is folded flat onto the other.
fn is_folded<T: Signed>([a, b, c]: &Triangle<T>, apex: &[T; 3]) -> Option<bool> {
    let [own, other] = [normal(a, b, c), normal(a, b, apex)];
    let face_alike = (0..3).find_map(|axis| {
        let (own, other) = (own[axis].known_sign()?, other[axis].known_sign()?);
        (own.is_ne() || other.is_ne()).then_some(own == other)
    });
    Some(face_alike != Some(false) && dot(&own, &sub(apex, a)).known_sign()?.is_eq() && face_alike?)
}

/// The first `shared` corners of each are the same points.
pub(crate) fn meet_beyond_shared<T: Signed>([a, b]: &[Triangle<T>; 2], shared: usize) -> Option<bool> {
    if shared >= 2 {
        return if shared == 3 { Some(true) } else { is_folded(a, &b[2]) };
    }
    let is_clear = |sides: &[Option<Ordering>]| {
        sides[0].is_some_and(Ordering::is_ne) && sides.iter().all(|side| *side == sides[0])
    };
    let of_b = sides(a, b);
    if is_clear(&of_b[shared..]) {
        return Some(false);
    }
    let of_a = sides(b, a);
    if is_clear(&of_a[shared..]) {
        return Some(false);
    }
    // What they have in common has an end on an edge, and that is an edge without the shared corner.
    let mut all_false = Some(false);
    for &[i, j] in &[[1, 2], [2, 0], [0, 1]][..if shared == 1 { 1 } else { 3 }] {
        for (own, sides, other) in [(a, &of_a, b), (b, &of_b, a)] {
            match sides[i]
                .zip(sides[j])
                .and_then(|ends| segment_meets([&own[i], &own[j]], ends.into(), other))
            {
                Some(true) => return Some(true),
                Some(false) => {}
                None => all_false = None,
            }
        }
    }
    all_false
}

/// `sides` says where the segment's ends lie from the triangle's plane.
fn segment_meets<T: Signed>(
    [p, q]: [&[T; 3]; 2],
    sides: [Ordering; 2],
    [a, b, c]: &Triangle<T>,
) -> Option<bool> {
    if sides[0] != sides[1] {
        let side = |from, to| orient3d(p, q, from, to).known_sign();
        let signs = [side(a, b), side(b, c), side(c, a)];
        let has_both = signs.contains(&Some(Ordering::Greater)) && signs.contains(&Some(Ordering::Less));
        return (has_both || !signs.contains(&None)).then_some(!has_both);
    }
    if sides[0].is_ne() {
        return Some(false);
    }
    // In one plane, they are apart if the line of an edge, or of the segment, has them on either side.
    let (axis, turn) = (0..3)
        .find_map(|axis| Some((axis, orient2d(a, b, c, axis).known_sign().filter(|it| it.is_ne())?)))?;
    let side = |from: &[T; 3], to: &[T; 3], point: &[T; 3]| orient2d(from, to, point, axis).known_sign();
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if side(from, to, p)? == turn.reverse() && side(from, to, q)? == turn.reverse() {
            return Some(false);
        }
    }
    let first = side(p, q, a)?;
    Some(first.is_eq() || side(p, q, b)? != first || side(p, q, c)? != first)
}
