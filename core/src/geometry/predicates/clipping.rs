//! Sutherland and Hodgman's clipping of a triangle, in its barycentric weights.
//!
//! Each corner is where two of the given lines meet, so none is computed from another and the integers stay short.

use std::array::from_fn;

use crate::error::Result;
use crate::geometry::vector::{cross, dot, sum};
use crate::number::{Exact, Integer};
use crate::runtime::context::Context;

/// An affine function, as its values at the triangle's corners.
type Function = [Integer; 3];

struct Corner {
    weights: [Integer; 3],
    /// It is zero along the side that leads on to the next corner.
    onward: Function,
}

/// The corners of what is left, as weights with a positive sum. It may be a segment or a point, with corners repeated.
pub(crate) fn where_none_is_negative(
    functions: impl IntoIterator<Item = Function>,
    context: Context,
) -> Result<Vec<[Integer; 3]>> {
    let unit = |at: usize| from_fn(|corner| Integer::from(corner == at % 3));
    let mut polygon = Vec::from_iter((0..3).map(|at| Corner { weights: unit(at), onward: unit(at + 2) }));
    for function in functions {
        context.check()?;
        polygon = clipped(&polygon, &function);
    }
    Ok(polygon.into_iter().map(|corner| corner.weights).collect())
}

fn clipped(polygon: &[Corner], function: &Function) -> Vec<Corner> {
    let signs = Vec::from_iter(polygon.iter().map(|it| Exact::signum(&dot(function, &it.weights))));
    let mut kept = Vec::new();
    for (at, corner) in polygon.iter().enumerate() {
        let (own, next) = (signs[at], signs[(at + 1) % signs.len()]);
        if own.is_ge() {
            let onward = if own.is_eq() && next.is_lt() { function } else { &corner.onward };
            kept.push(Corner { weights: corner.weights.clone(), onward: onward.clone() });
        }
        if own.is_ne() && next == own.reverse() {
            let weights = cross(&corner.onward, function);
            let sign = sum(&weights).sign();
            let onward = if own.is_gt() { function } else { &corner.onward };
            kept.push(Corner { weights: weights.map(|it| it * sign), onward: onward.clone() });
        }
    }
    kept
}
