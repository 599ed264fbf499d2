//! Boxes around the unit vectors along which a neck can leave a site.

use super::facing::{NORMAL_MARGIN, Search, around_direction};
use super::stars::Stars;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::{SLACK, l1_norm, unit};
use crate::geometry::vector::{add, cross, dot, longest_axis, scaled, sub};

type Vector = [f64; 3];

const ANY_DIRECTION: Aabb = Aabb { corners: [[-1.0; 3], [1.0; 3]] };

/// More of a vertex's edges would narrow its cone little.
const MOST_SPOKES: usize = 16;
/// Nor is a cone worth cutting if its cosine is over this.
const NARROW: f64 = 0.98;

impl Search<'_> {
    /// The directions are the arc between the two normals.
    pub(super) fn directions_from_edge(&self, ends: [u32; 2], stars: &Stars) -> Aabb {
        let mut wings = stars.along_edge(ends).map(|(triangle, _)| self.inward[triangle as usize]);
        match (wings.next(), wings.next(), wings.next()) {
            (Some(a), Some(b), None) => around_cone(&[a, b]),
            _ => ANY_DIRECTION,
        }
    }

    /// For a web that leaves an edge, and is square to another instead. Such a direction is at least 4/5 of a `square`
    /// one, plus at most 3/5 of a unit step along the edge.
    pub(super) fn slanted_directions_from(&self, ends: [u32; 2], square: &Aabb) -> Aabb {
        let along = self.direction_of(ends).map_or([0.6; 3], |along| along.map(|it| 0.6 * it.abs()));
        let [low, high] = square.union(&square.scaled(0.8)).corners;
        Aabb { corners: [sub(&low, &along), add(&high, &along)] }.grown(NORMAL_MARGIN)
    }

    /// It is empty at a saddle, as on the rim of a hole.
    ///
    /// If every normal is within an acute angle of one axis, the faces are a height field that is nowhere steeper than
    /// that angle. A direction further from the axis makes an acute angle with some face, so it starts no neck. The
    /// others meet a plane across the axis within a square, from which each edge cuts those that lean its way.
    pub(super) fn directions_from_vertex(&self, vertex: u32, stars: &Stars) -> Aabb {
        let star = stars.at_vertex(vertex);
        let normals = || star.iter().map(|&triangle| self.inward[triangle as usize]);
        let around = normals().fold(Aabb::EMPTY, |all, normal| all.union(&Aabb::spanning(&[normal])));
        let Some(axis) = unit(around.center()) else { return ANY_DIRECTION };
        let cosine = normals().map(|it| dot(&it, &axis)).fold(1.0, f64::min) - NORMAL_MARGIN;
        if cosine > NARROW {
            return around_direction(axis).grown((2.0 - 2.0 * cosine).sqrt());
        }
        let side = [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]][longest_axis(axis)];
        let Some(across) = unit(cross(&axis, &side)).filter(|_| cosine > 0.05) else { return ANY_DIRECTION };

        let tangent = (1.0 - cosine * cosine).sqrt() / cosine;
        let [u, v] = [across, cross(&axis, &across)].map(|it| scaled(&it, &tangent));
        let [left, right] = [sub(&axis, &u), add(&axis, &u)];
        let mut polygon = vec![sub(&left, &v), sub(&right, &v), add(&right, &v), add(&left, &v)];
        // This covers the error of a spoke, and many times over the rounding of the cuts.
        let margin = NORMAL_MARGIN * (1.0 + 2.0 * tangent);
        let ends = stars.neighbours(vertex).step_by(star.len().div_ceil(MOST_SPOKES));
        let mut kept = Vec::with_capacity(8);
        for spoke in ends.filter_map(|end| self.direction_of([vertex, end])) {
            kept.clear();
            for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                let [own, next] = [margin - dot(&spoke, from), margin - dot(&spoke, to)];
                kept.extend((own >= 0.0).then_some(*from));
                if (own >= 0.0) != (next >= 0.0) {
                    kept.push(add(from, &scaled(&sub(to, from), &(own / (own - next)))));
                }
            }
            if kept.is_empty() {
                return Aabb::EMPTY;
            }
            std::mem::swap(&mut polygon, &mut kept);
        }
        polygon.iter_mut().for_each(|corner| *corner = scaled(corner, &dot(corner, corner).sqrt().recip()));
        around_cone(&polygon)
    }

    /// The unit vector along an edge, if floats find it as well as a normal.
    fn direction_of(&self, [from, to]: [u32; 2]) -> Option<Vector> {
        let [from, to] = [from, to].map(|end| self.mesh.vertices.float_point(end));
        let edge = sub(&to, &from);
        unit(edge).filter(|_| {
            dot(&edge, &edge).sqrt() * NORMAL_MARGIN > SLACK / 8.0 * (l1_norm(&from) + l1_norm(&to))
        })
    }
}

/// The unit vectors between some others lie between their hull and that hull scaled to clear the unit sphere.
fn around_cone(corners: &[Vector]) -> Aabb {
    let Some(middle) = unit(corners.iter().fold([0.0; 3], |sum, it| add(&sum, it))) else {
        return ANY_DIRECTION;
    };
    let least = corners.iter().map(|it| dot(it, &middle)).fold(1.0, f64::min) - NORMAL_MARGIN;
    let hull = Aabb::spanning(corners).grown(NORMAL_MARGIN);
    if least > 0.1 { hull.union(&hull.scaled(least.recip())) } else { ANY_DIRECTION }
}
