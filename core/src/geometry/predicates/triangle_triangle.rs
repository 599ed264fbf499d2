//! Whether two triangles meet anywhere but in the corners and the edge that they share. Both must have an area.

use std::cmp::Ordering;

use super::orientation::{orient2d, orient3d};
use crate::geometry::vector::{Point, add, cross, divide, dot, normal, scaled, sub};
use crate::number::{Number, Signed};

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

/// The first `shared` corners of each are the same points.
pub(crate) fn meet_beyond_shared<T: Signed>([a, b]: &[Triangle<T>; 2], shared: usize) -> Option<bool> {
    if shared >= 2 {
        // Around a common edge they meet only if one is folded flat onto the other.
        let is_folded =
            || Some(dot(&normal(&a[0], &a[1], &a[2]), &normal(&a[0], &a[1], &b[2])).known_sign()?.is_gt());
        return Some(
            shared == 3 || is_folded()? && orient3d(&a[0], &a[1], &a[2], &b[2]).known_sign()?.is_eq(),
        );
    }
    let sides = |[p, q, r]: &Triangle<T>, other: &Triangle<T>| {
        let up = normal(p, q, r);
        other.each_ref().map(|corner| dot(&up, &sub(corner, p)).known_sign())
    };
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
    let edges = [[1, 2], [2, 0], [0, 1]].into_iter().take(if shared == 1 { 1 } else { 3 });
    let tests = edges.flat_map(|edge| [(edge, a, of_a, b), (edge, b, of_b, a)]);
    any(tests
        .map(|([i, j], own, sides, other)| segment_meets([&own[i], &own[j]], [sides[i]?, sides[j]?], other)))
}

/// True if one certainly is, even if others are open.
fn any(verdicts: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut all_false = Some(false);
    for verdict in verdicts {
        match verdict {
            Some(true) => return verdict,
            Some(false) => {}
            None => all_false = None,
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
    let edges = [(a, b), (b, c), (c, a)];
    if sides[0] != sides[1] {
        let signs = edges.map(|(from, to)| orient3d(p, q, from, to).known_sign());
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
    for (from, to) in edges {
        if side(from, to, p)? == turn.reverse() && side(from, to, q)? == turn.reverse() {
            return Some(false);
        }
    }
    let first = side(p, q, a)?;
    Some(first.is_eq() || side(p, q, b)? != first || side(p, q, c)? != first)
}

/// A point in the middle of all that two triangles have in common, if they meet.
pub(crate) fn common_point(a: &[Point; 3], [p, q, r]: &[Point; 3]) -> Option<Point> {
    let up = normal(p, q, r);
    let fences = [(p, q), (q, r), (r, p)].map(|(from, to)| (from, cross(&up, &sub(to, from))));
    let mut polygon = a.to_vec();
    for (base, inward) in [(p, up.each_ref().map(|x| -x)), (p, up.clone())].into_iter().chain(fences) {
        let heights: Vec<Number> = polygon.iter().map(|point| dot(&inward, &sub(point, base))).collect();
        let mut kept = Vec::new();
        for (from, to) in (0..polygon.len()).map(|at| (at, (at + 1) % polygon.len())) {
            kept.extend(heights[from].sign().is_ge().then(|| polygon[from].clone()));
            if !heights[from].is_zero() && heights[to].sign() == heights[from].sign().reverse() {
                let share = &heights[from] / (&heights[from] - &heights[to]);
                kept.push(
                    add(&polygon[from], &scaled(&sub(&polygon[to], &polygon[from]), &share))
                        .map(|x| x.lowest_terms()),
                );
            }
        }
        polygon = kept;
    }
    polygon.sort_unstable();
    polygon.dedup();
    let count = Number::from(polygon.len() as i64);
    polygon.into_iter().reduce(|sum, point| add(&sum, &point)).map(|sum| divide(&sum, &count))
}

/// Where floats take two triangles to cross, if they plainly do.
pub(crate) fn guess_crossing(pair: &[Triangle<f64>; 2]) -> Option<[[f64; 3]; 2]> {
    let mut piercings = (0..6).filter_map(|edge| {
        let [from, to] = [0, 1].map(|end| &pair[edge / 3][(edge + end) % 3]);
        let face @ [a, b, c] = &pair[1 - edge / 3];
        let up = normal(a, b, c);
        let share = dot(&up, &sub(a, from)) / dot(&up, &sub(to, from));
        let point = add(from, &scaled(&sub(to, from), &share));
        let is_within = (0..3).all(|at| dot(&up, &normal(&face[at], &face[(at + 1) % 3], &point)) > 0.0);
        (is_within && (0.0..1.0).contains(&share)).then_some(point)
    });
    Some([piercings.next()?, piercings.next()?])
}
