//! The widest pin that stands on a stretch of an axis and meets no face.
//!
//! Floats give each near triangle a lower bound, and the triangles are measured exactly in that order, until the next
//! bound leaves the digits that were asked for as they are.

use std::ops::ControlFlow::Continue;

use super::cylinder::Cylinder;
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::report::features::fitting::Vector;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::gjk::{Polytope, gap};
use crate::geometry::spatial::volume::Volume;
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::spatial::{SLACK, unit};
use crate::geometry::vector::{Point, add, dot, length, scaled, sub};
use crate::number::{Number, Ring, Signed};
use crate::runtime::context::Context;

/// The square of its radius, or of `widest` if that is less. The stretch itself must meet no face.
pub(super) fn squared_radius(
    mesh: &IndexedMesh,
    ends: &[Point; 2],
    widest: f64,
    digits: u8,
    context: Context,
) -> Result<Number> {
    let tree = mesh.bvh(context)?;
    let floats @ [from, to] = ends.each_ref().map(|end| end.each_ref().map(Number::to_f64));
    let way = sub(&ends[1], &ends[0]).map(|it| it.to_f64());
    let place =
        Cylinder { origin: from, axis: unit(way).unwrap_or([0.0, 0.0, 1.0]), radius: widest }.placing();
    // Placing a corner and cutting an edge take under 64 roundings of the largest coordinate.
    let slack = SLACK / 8.0 * tree.aabb().magnitude();
    let [around, segment] = [Aabb::spanning(&floats).grown(widest + slack), Aabb::spanning(&[from, to])];
    let is_slanted = segment.extents().iter().filter(|&&it| it > widest).count() > 1;
    let may_hold = |volume: Volume| {
        volume.aabb.overlaps(&around)
            && (!is_slanted && volume.oriented.is_none()
                || gap(&Polytope { points: &floats, slack }, &Zonotope::of(volume, None), widest..widest)
                    <= widest)
    };
    let mut candidates = Vec::new();
    _ = tree.visit_items(may_hold, |triangle| {
        let corners = mesh.float_corners(triangle).map(|it| place(&it));
        let polygon = within(corners.into(), |it| it[2] + slack, |a, b| a / b);
        let polygon = within(polygon, |it| length(&way) + slack - it[2], |a, b| a / b);
        let least = sides(&polygon).map(|(a, b)| distance_from_axis(a, b)).fold(f64::INFINITY, f64::min);
        candidates.extend((least < widest).then_some((least - slack, triangle)));
        Ok(Continue(()))
    })?;
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

    let axis = sub(&ends[1], &ends[0]);
    let whole = dot(&axis, &axis);
    let mut best = Number::try_from(widest * widest)?;
    for (least, triangle) in candidates {
        context.check()?;
        if least > best.to_f64().sqrt() * (1.0 + 4.0 * f64::EPSILON - 0.1_f64.powi(i32::from(digits) + 3)) {
            break;
        }
        let corners = mesh.corners(triangle).map(|it| sub(&it, &ends[0]));
        let polygon = within(corners.into(), |it| dot(it, &axis), |a, b| a / b);
        let polygon = within(polygon, |it| &whole - dot(it, &axis), |a, b| a / b);
        let spokes: Vec<Point> =
            polygon.iter().map(|it| sub(it, &scaled(&axis, &(dot(it, &axis) / &whole)))).collect();
        for (a, b) in sides(&spokes) {
            let edge = sub(b, a);
            let square = dot(&edge, &edge);
            let share = if square.is_zero() {
                square
            } else {
                (-dot(a, &edge) / square).clamp(Number::ZERO, Number::ONE)
            };
            let foot = add(a, &scaled(&edge, &share));
            best = best.min(dot(&foot, &foot));
        }
    }
    Ok(best)
}

fn sides<T>(polygon: &[T]) -> impl Iterator<Item = (&T, &T)> {
    polygon.iter().zip(polygon.iter().cycle().skip(1))
}

/// The part of a convex polygon on which an affine function is not negative.
fn within<T: Ring + Signed>(
    polygon: Vec<[T; 3]>,
    value: impl Fn(&[T; 3]) -> T,
    ratio: impl Fn(T, T) -> T,
) -> Vec<[T; 3]> {
    let is_out = |value: &T| value.known_sign().is_some_and(|sign| sign.is_lt());
    if !polygon.iter().any(|it| is_out(&value(it))) {
        return polygon;
    }
    let mut kept = Vec::new();
    for (from, to) in sides(&polygon) {
        let [a, b] = [value(from), value(to)];
        kept.extend((!is_out(&a)).then(|| from.clone()));
        if is_out(&a) != is_out(&b) {
            kept.push(add(from, &scaled(&sub(to, from), &ratio(a.clone(), a.minus(&b)))));
        }
    }
    kept
}

/// Of the segment between two [placed](Cylinder::placing) points.
pub(super) fn distance_from_axis(&[x, y, _]: &Vector, &[to_x, to_y, _]: &Vector) -> f64 {
    let [u, v] = [to_x - x, to_y - y];
    let share = (-(x * u + y * v) / (u * u + v * v + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    length(&[x + share * u, y + share * v, 0.0])
}
