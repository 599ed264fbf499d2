//! The segments along which other triangles meet one.

use std::collections::BTreeMap;

use dashu_int::ops::{Abs, UnsignedAbs};

use super::pieces::{Cut, Triple};
use crate::context::Context;
use crate::error::Result;
use crate::geometry::mesh::assembly::Mesh;
use crate::geometry::predicates::integral;
use crate::geometry::predicates::orientation::{orient2d, weights_along};
use crate::geometry::predicates::ray_triangle::has_both_signs;
use crate::geometry::vector::{Point, add, dot, normal, scaled, sub};
use crate::number::{Exact, Integer};

type Triangle = [[Integer; 3]; 3];

/// The axis on which a triangle's normal is longest.
pub(super) fn facing_axis(corners: &[Point; 3]) -> usize {
    let [a, b, c] = integral(corners.each_ref());
    let up = normal(&a, &b, &c);
    (0..3).max_by_key(|&axis| (&up[axis]).unsigned_abs()).unwrap_or(0)
}

fn heights([a, b, c]: &Triangle, points: &Triangle) -> [Integer; 3] {
    let up = normal(a, b, c);
    points.each_ref().map(|point| dot(&up, &sub(point, a)))
}

/// What the triangles that meet one do to it.
#[derive(Default)]
pub(super) struct Cuts {
    pub(super) segments: Vec<Cut>,
    /// Those in its plane, ascending.
    pub(super) coplanar: Vec<usize>,
}

impl Cuts {
    /// `partners` are ascending. Triangles whose `class` is the same count alike wherever they cover this one.
    pub(super) fn find(
        mesh: &Mesh,
        (corners @ [a, b, c], axis): (&[Point; 3], usize),
        partners: impl Iterator<Item = usize>,
        class: impl Fn(usize) -> [bool; 2],
        context: Context,
    ) -> Result<Self> {
        let (positions, mut cuts, mut edges) =
            (&mesh.topology(context)?.triangles, Self::default(), BTreeMap::new());
        let turn = {
            let [a, b, c] = integral(corners.each_ref());
            orient2d(&a, &b, &c, axis).sign()
        };
        for partner in partners {
            context.check()?;
            let [d, e, f] = &mesh.corners(partner);
            let [a, b, c, d, e, f] = integral([a, b, c, d, e, f]);
            let (own, other) = ([a, b, c], [d, e, f]);
            let weights =
                |corner: usize| weights_along(&own, &other[corner], axis).map(|weight| weight * turn);
            let above = heights(&own, &other);
            if !above.iter().all(Integer::is_zero) {
                cuts.segments.extend(crossing(heights(&other, &own), &above, weights));
                continue;
            }
            cuts.coplanar.push(partner);
            let facing = Exact::signum(&orient2d(&other[0], &other[1], &other[2], axis));
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                let line = own.each_ref().map(|corner| orient2d(&other[from], &other[to], corner, axis));
                if has_both_signs(&line) {
                    let [start, end] = [from, to].map(|corner| positions[partner][corner]);
                    let cut = || {
                        (
                            0,
                            Cut {
                                line: Triple::new(line),
                                ends: [from, to].map(|it| Triple::new(weights(it))),
                            },
                        )
                    };
                    edges
                        .entry((start.min(end), start.max(end), facing, class(partner)))
                        .or_insert_with(cut)
                        .0 += end.cmp(&start) as i64;
                }
            }
        }
        // Nothing changes across an edge between two like triangles, so only the outline of a flat patch cuts.
        cuts.segments.extend(edges.into_values().filter(|(excess, _)| *excess != 0).map(|(_, cut)| cut));
        Ok(cuts)
    }
}

/// The segment in which a triangle, whose corners are at these heights, passes the plane.
fn crossing(
    line: [Integer; 3],
    heights: &[Integer; 3],
    weights: impl Fn(usize) -> [Integer; 3],
) -> Option<Cut> {
    if !has_both_signs(&line) {
        return None;
    }
    let weights = [0, 1, 2].map(weights);
    let mut ends =
        [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(|(from, to)| match heights[from].is_zero() {
            true => Some(weights[from].clone()),
            false => (!heights[to].is_zero() && heights[to].sign() != heights[from].sign()).then(|| {
                add(
                    &scaled(&weights[from], &(&heights[to]).abs()),
                    &scaled(&weights[to], &(&heights[from]).abs()),
                )
            }),
        });
    Some(Cut { ends: [ends.next()?, ends.next()?].map(Triple::new), line: Triple::new(line) })
}
