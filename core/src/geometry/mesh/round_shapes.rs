//! Meshes that stand for a cylinder and a sphere. They are the same on every platform.

use std::f64::consts::PI;

use super::Mesh;
use super::vertices::Vertices;
use crate::error::{Error, Result};
use crate::geometry::vector::{Point, add, cross, divide, dot, is_zero, scaled, sub};
use crate::number::{Compact, Number};

fn vertices(points: impl Iterator<Item = Point>) -> Vertices {
    let mut vertices = Vertices::default();
    let compact = |number: Number| Compact::decimal(&number).unwrap_or_else(|| number.lowest_terms().into());
    points.for_each(|point| vertices.push(point.map(compact)));
    vertices
}

/// To 13 decimal places, away from 0 unless it is within the float's own error of such a decimal.
fn outward_decimal(float: f64) -> Number {
    Number::scaled(((float.abs() * 1e13 - 0.01).ceil() * float.signum()) as i128, 10, -13)
}

/// What [`Mesh::cylinder`] does.
pub(crate) fn cylinder([from, to]: &[Point; 2], diameter: &Number, sides: usize) -> Result<Mesh> {
    const MOST_SIDES: usize = 100_000;
    let axis = sub(to, from);
    if is_zero(&axis) {
        return Err(Error::invalid("to", "it is the same point as from; give the other end of the axis"));
    }
    if diameter.sign().is_le() {
        return Err(Error::invalid("diameter", "give one above 0"));
    }
    if !(3..=MOST_SIDES).contains(&sides) {
        return Err(Error::invalid("sides", format_args!("give from 3 to {MOST_SIDES}")));
    }
    // Two exact directions square to the axis keep the ends flat.
    let axis = divide(&axis, &axis.iter().map(Number::abs).fold(Number::ZERO, Number::max))
        .map(|it| it.lowest_terms());
    let least = (0..3).min_by_key(|&at| axis[at].abs()).unwrap_or(0);
    let second = cross(&axis, &[0, 1, 2].map(|at| Number::from(i64::from(at == least))));
    let radii = [cross(&second, &axis), second].map(|way| {
        let radius = diameter
            * Number::scaled(5, 10, -1)
            * (Number::ONE / dot(&way, &way).root_rounded_down(15)).rounded_up(15);
        scaled(&way, &radius).map(|it| it.lowest_terms())
    });
    let half = PI / sides as f64;
    let offset = |corner: usize| {
        let angle = half * (2 * corner + 1) as f64;
        let [x, y] = [libm::cos(angle), libm::sin(angle)].map(|it| outward_decimal(it / libm::cos(half)));
        add(&scaled(&radii[0], &x), &scaled(&radii[1], &y))
    };
    let offsets: Vec<Point> = (0..sides).map(offset).collect();
    let points = [from, to].into_iter().flat_map(|end| offsets.iter().map(move |offset| add(end, offset)));

    let count = sides as u32;
    let walls = (0..count)
        .map(|at| [at, (at + 1) % count])
        .flat_map(|[a, b]| [[a, b, count + b], [a, count + b, count + a]]);
    let mut triangles: Vec<[u32; 3]> = walls.collect();
    // Every other corner is cut off in turn, which leaves far fewer long slivers than a fan.
    let mut ring: Vec<u32> = (0..count).collect();
    while ring.len() > 2 {
        for at in (1..ring.len()).step_by(2) {
            let [a, b, c] = [at - 1, at, (at + 1) % ring.len()].map(|it| ring[it]);
            triangles.extend([[c, b, a], [a, b, c].map(|it| it + count)]);
        }
        ring = ring.into_iter().step_by(2).collect();
    }
    Mesh::new(vertices(points), triangles)
}

/// The fewest sides, in fours, whose corners lie within `tolerance` of the cylinder.
#[cfg(feature = "robots")]
pub(crate) fn sides_within(radius: &Number, tolerance: &Number) -> usize {
    let half = libm::acos(1.0 / (1.0 + 0.999 * (tolerance / radius).to_f64()));
    ((PI / half / 4.0).ceil() as usize).max(2).saturating_mul(4)
}

/// The largest facet of [`sphere`] lies in the middle of an octant, and the tangent of its angular radius is √2 over
/// the divisions.
#[cfg(feature = "robots")]
pub(crate) fn sphere_divisions_within(radius: &Number, tolerance: &Number) -> usize {
    let angle = libm::acos((1.0 - 0.99 * (tolerance / radius).to_f64()).max(0.5));
    ((std::f64::consts::SQRT_2 / libm::tan(angle)).ceil() as usize).max(3)
}

/// An octahedron about the origin, with each edge in `divisions` and every corner pushed out to the sphere.
#[cfg(feature = "robots")]
pub(crate) fn sphere(
    radius: &Number,
    divisions: usize,
    context: crate::runtime::context::Context,
) -> Result<Mesh> {
    let mut index_of = foldhash::HashMap::default();
    let mut nodes = Vec::new();
    let mut triangles = Vec::new();
    let last = divisions as i32;
    for octant in 0..8_u32 {
        let signs = [0, 1, 2].map(|axis| 1 - 2 * (octant >> axis & 1) as i32);
        for (i, j) in (0..last).flat_map(|i| (0..last - i).map(move |j| (i, j))) {
            context.check_turn(triangles.len()).and(context.check_memory(triangles.len() * 128))?;
            let pair = [[[i, j], [i + 1, j], [i, j + 1]], [[i + 1, j], [i + 1, j + 1], [i, j + 1]]];
            for corners in &pair[..if i + j + 1 < last { 2 } else { 1 }] {
                let mut triangle = corners.map(|[i, j]| {
                    let node = [i * signs[0], j * signs[1], (last - i - j) * signs[2]];
                    *index_of.entry(node).or_insert_with(|| (nodes.push(node), nodes.len() as u32 - 1).1)
                });
                triangle[..2 * (octant.count_ones() as usize % 2)].reverse();
                triangles.push(triangle);
            }
        }
    }
    let point = |node: [i32; 3]| {
        let node = node.map(f64::from);
        node.map(|it| {
            radius * Number::scaled((it / dot(&node, &node).sqrt() * 1e11).round() as i128, 10, -11)
        })
    };
    Mesh::new(vertices(nodes.into_iter().map(point)), triangles)
}
