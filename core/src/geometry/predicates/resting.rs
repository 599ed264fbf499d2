//! How two triangles meet, for one who must cut them. Both must have an area.

use std::cmp::Ordering;

use super::orientation::{orient2d, weights_along};
use super::triangle_triangle::sides;
use crate::number::Signed;

type Triangle<T> = [[T; 3]; 3];

#[derive(Clone, Copy)]
pub(crate) enum Touch {
    Coplanar,
    /// All that they share is one corner or one whole edge of this one of them. These corners lie on the other.
    Resting(usize, [bool; 3]),
    Cutting,
}

pub(crate) fn is_coplanar<T: Signed>([own, other]: &[Triangle<T>; 2]) -> Option<bool> {
    let sides = sides(own, other);
    let is_off = sides.iter().flatten().any(|side| side.is_ne());
    (is_off || !sides.contains(&None)).then_some(!is_off)
}

/// For triangles that meet.
pub(crate) fn touch<T: Signed>(pair: &[Triangle<T>; 2]) -> Option<Touch> {
    for which in 0..2 {
        let (own, other) = (&pair[which], &pair[1 - which]);
        let sides = sides(other, own);
        if sides.contains(&Some(Ordering::Less)) && sides.contains(&Some(Ordering::Greater)) {
            continue;
        }
        let in_plane = [sides[0]?.is_eq(), sides[1]?.is_eq(), sides[2]?.is_eq()];
        if in_plane == [true; 3] {
            return Some(Touch::Coplanar);
        }
        // A lone corner in the plane must be where they meet.
        let mut ends = (0..3).filter(|&at| in_plane[at]).map(|at| &own[at]);
        if ends.clone().count() == 1 || holds(other, ends.next()?)? && holds(other, ends.next()?)? {
            return Some(Touch::Resting(which, in_plane));
        }
    }
    Some(Touch::Cutting)
}

/// For a point in the triangle's plane.
fn holds<T: Signed>(corners @ [a, b, c]: &Triangle<T>, point: &[T; 3]) -> Option<bool> {
    let (axis, turn) = (0..3)
        .find_map(|axis| Some((axis, orient2d(a, b, c, axis).known_sign().filter(|it| it.is_ne())?)))?;
    let [u, v, w] = weights_along(corners, point, axis);
    let signs = [u.known_sign(), v.known_sign(), w.known_sign()];
    let is_outside = signs.contains(&Some(turn.reverse()));
    (is_outside || !signs.contains(&None)).then_some(!is_outside)
}
