//! Whether some turn about the vertical puts a part on a bed.
//!
//! The shadow's widths along x and y are concave in the angle, between the angles at which its extreme corners change
//! (Toussaint's rotating calipers). So the greater share of the bed that they take is least at one of those, or where the
//! two shares are equal. Floats find that angle, and the turned part's exact bounds confirm it.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::report::features::fitting::{exactly, to_place};
use crate::geometry::shape::transform::Transform;
use crate::geometry::vector::{Point, direction_of, sub};
use crate::number::Number;
use crate::runtime::context::Context;

type Corner = [f64; 2];

/// The degrees of a turn that fits, after the least turn that takes `up` to +z.
pub(super) fn fitting_turn(mesh: &Mesh, up: &Point, bed: &Point, context: Context) -> Result<Option<Number>> {
    let [x, y, z] = direction_of(up).map(|it| it.to_f64());
    // Straight down, every level axis is as good, and x is taken.
    let to_z = if [x, y] == [0.0; 2] && z < 0.0 {
        Transform::of_quaternion(0.0, [1.0, 0.0, 0.0])
    } else {
        Transform::of_quaternion(1.0 + z, [y, -x, 0.0])
    };
    let upright = mesh.placed_within(&to_z, context)?;
    let size_at = |degrees: &Number| {
        let turned =
            upright.placed_within(&Transform::rotation(&[0, 0, 1].map(Number::from), degrees)?, context)?;
        Result::Ok(turned.assembly.bounds(context)?.map_or_else(Point::default, |it| sub(&it.max, &it.min)))
    };
    let fits = |size: [&Number; 3]| size.into_iter().zip(bed).all(|(size, room)| size <= room);
    let [width, depth, height] = &size_at(&Number::ZERO)?;
    if *height > bed[2] {
        return Ok(None);
    }
    if let Some((degrees, _)) =
        [(0, [width, depth, height]), (90, [depth, width, height])].into_iter().find(|it| fits(it.1))
    {
        return Ok(Some(degrees.into()));
    }
    let placed = LocalFrame::around(&[&upright], context)?.place(&upright, context)?.assembly;
    let shadow = placed
        .triangles()
        .flatten()
        .map(|vertex| placed.approx_point(vertex))
        .map(|[x, y, _]| [x.value(), y.value()]);
    let angle = best_angle(&convex_hull(shadow.collect()), (&bed[1] / &bed[0]).to_f64());
    for places in [2, 6] {
        let degrees = to_place(&exactly(angle.to_degrees()), -places);
        if fits(size_at(&degrees)?.each_ref()) {
            return Ok(Some(degrees));
        }
    }
    Ok(None)
}

/// Anticlockwise, by Andrew's monotone chain.
fn convex_hull(mut points: Vec<Corner>) -> Vec<Corner> {
    points.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    points.dedup();
    let chain = |points: &mut dyn Iterator<Item = &Corner>| {
        let mut chain: Vec<Corner> = Vec::new();
        for &c in points {
            while matches!(chain[..], [.., a, b] if (b[0] - a[0]) * (c[1] - a[1]) <= (b[1] - a[1]) * (c[0] - a[0]))
            {
                chain.pop();
            }
            chain.push(c);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}

/// In radians from 0 to π, for a bed that is `aspect` times as deep as it is wide.
fn best_angle(hull: &[Corner], aspect: f64) -> f64 {
    // Each corner is the furthest in the directions up to the outward normal of the edge that it starts.
    let edges = hull.iter().zip(hull.iter().cycle().skip(1));
    let mut normals: Vec<(f64, Corner)> =
        edges.map(|(a, b)| (libm::atan2(a[0] - b[0], b[1] - a[1]).rem_euclid(TAU), *a)).collect();
    normals.sort_by(|a, b| a.0.total_cmp(&b.0));
    let furthest =
        |way: f64| normals[normals.partition_point(|it| it.0 < way.rem_euclid(TAU)) % normals.len()].1;
    let span = |way: f64| [0, 1].map(|axis| furthest(way)[axis] - furthest(way + PI)[axis]);
    let mut changes: Vec<f64> =
        normals.iter().flat_map(|it| [-it.0, FRAC_PI_2 - it.0]).map(|it| it.rem_euclid(PI)).collect();
    changes.sort_by(f64::total_cmp);
    let mut best = (f64::INFINITY, 0.0);
    for (at, &from) in changes.iter().enumerate() {
        let to = changes.get(at + 1).copied().unwrap_or(changes[0] + PI);
        let [[a, b], [c, d]] = [span(-from.midpoint(to)), span(FRAC_PI_2 - from.midpoint(to))];
        // Turned by t, its width is a cos t - b sin t, and its depth c sin t + d cos t.
        let equal = from + (libm::atan2(aspect * a - d, aspect * b + c) - from).rem_euclid(PI);
        for angle in [from, equal.min(to)] {
            let (sine, cosine) = libm::sincos(angle);
            let share = (aspect * (a * cosine - b * sine)).max(c * sine + d * cosine);
            best = if share < best.0 { (share, angle) } else { best };
        }
    }
    best.1.rem_euclid(PI)
}
