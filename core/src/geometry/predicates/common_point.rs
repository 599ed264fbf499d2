//! A point that two triangles share.

use super::clipping::where_none_is_negative;
use super::orientation::orient2d;
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::vector::{Point, add, cross, dot, mix, normal, scaled, sub, sum};
use crate::number::{Integer, over_one_denominator};
use crate::runtime::context::Context;

type Triangle<T> = [[T; 3]; 3];

/// The mean of the corners of all that two triangles have in common. They must have an area, and meet.
pub(crate) fn common_point(
    [a, b, c]: &[Point; 3],
    [p, q, r]: &[Point; 3],
    context: Context,
) -> Result<Point> {
    let ([a, b, c, p, q, r], denominator) = over_one_denominator([a, b, c, p, q, r]);
    let own = [a, b, c];
    let up = normal(&p, &q, &r);
    let axis = (0..3).find(|&axis| !up[axis].is_zero()).expect("it has an area");
    let heights = own.each_ref().map(|corner| dot(&up, &sub(corner, &p)));
    let fences = [(&p, &q), (&q, &r), (&r, &p)]
        .map(|(from, to)| own.each_ref().map(|corner| orient2d(from, to, corner, axis) * up[axis].sign()));

    let functions = [heights.each_ref().map(|it| -it), heights].into_iter().chain(fences);
    let polygon = where_none_is_negative(functions, context)?;

    let mut distinct: Vec<&[Integer; 3]> = Vec::new();
    let (mut total, mut per) = ([Integer::ZERO; 3], Integer::ONE);
    for weights in &polygon {
        context.check()?;
        if !distinct.iter().any(|other| cross(other, weights).iter().all(Integer::is_zero)) {
            total = add(&scaled(&total, &sum(weights)), &scaled(weights, &per));
            per *= sum(weights);
            distinct.push(weights);
        }
    }
    let [x, y, z] = Homogeneous { numerators: mix(&own, &total), denominator: sum(&total) * denominator }
        .to_point()
        .map(|it| context.check_room_for(&it).map(|()| it.lowest_terms()));
    Ok([x?, y?, z?])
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
