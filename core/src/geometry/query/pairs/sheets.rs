//! Sheets: large sets of triangles that certainly meet only in shared corners and edges, by the normal-cone and
//! contour test of Volino and Magnenat-Thalmann.
//!
//! Seen along an axis, all triangles of a sheet turn one way. So they cover each point as often as the sheet's border
//! winds around it. If border edges meet only at shared ends, and at most one of their loops turns that way, nothing
//! is covered twice. Nor do two triangles touch in any other way: a point off the border has the sheet all around it.
//! Most pairs with overlapping boxes are in one sheet, and this settles them for the price of the border.

use std::cmp::Ordering;
use std::ops::ControlFlow::{Break, Continue};

use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::topology::{NONE, Topology};
use crate::geometry::predicates::neighbour_filter::NeighbourFilter;
use crate::geometry::predicates::orientation::orient2d;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::vector::{dot, longest_axis, normal, sub};
use crate::number::{Approx, Ring};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// A smaller sheet costs more to prove than its pairs do to test.
const LEAST_IN_SHEET: usize = 24;
/// How many pairs of border edges may be tried for each triangle. Long slanted edges could make it all of them.
const TRIES: usize = 32;

/// For each triangle, a number that names its sheet, or [`NONE`].
pub(crate) fn sheets(mesh: &IndexedMesh, topology: &Topology, context: Context) -> Result<Vec<u32>> {
    let mut facings = vec![0; topology.triangles.len()];
    // The wider margin of the whole mesh serves nearly every triangle.
    let of_all = NeighbourFilter::within(&mesh.bvh(context)?.aabb().corners);
    parallel::fill(context, &mut facings, |triangle, it| {
        let corners = mesh.float_corners(triangle);
        *it = match facing(&corners, &of_all) {
            0 => facing(&corners, &NeighbourFilter::within(&Aabb::spanning(&corners).corners)),
            certain => certain,
        };
    });
    let mut of_triangle = vec![NONE; facings.len()];
    let mut candidates = Vec::new();

    let mut waiting = Vec::new();
    let mut border = Vec::new();
    for seed in 0..facings.len() {
        if of_triangle[seed] != NONE || facings[seed] == 0 {
            continue;
        }
        let [a, b, c] = mesh.float_corners(seed);
        let axis = longest_axis(normal(&a, &b, &c));
        let way = facings[seed] & (0b1001 << axis);
        let name = seed as u32;
        let mut size = 0;
        of_triangle[seed] = name;
        waiting.push(seed);
        while let Some(triangle) = waiting.pop() {
            context.check_turn(seed + size)?;
            size += 1;
            let corners = topology.triangles[triangle];
            for (side, next) in [(0, 1), (1, 2), (2, 0)] {
                match topology.across(triangle, side) {
                    Some((other, true)) if of_triangle[other] == name => {}
                    Some((other, true)) if of_triangle[other] == NONE && facings[other] & way != 0 => {
                        of_triangle[other] = name;
                        waiting.push(other);
                    }
                    _ => border.push([corners[side], corners[next]]),
                }
            }
        }
        if size >= LEAST_IN_SHEET {
            border.sort_unstable();
            candidates.push(Sheet { name, size, axis, is_facing_up: way < 0b1000, border: border.clone() });
        }
        border.clear();
    }
    let mut is_proven = vec![false; facings.len()];
    let verdicts =
        parallel::map(context, candidates.len(), |at| candidates[at].is_single_layer(mesh, context))?;
    candidates.iter().zip(verdicts).for_each(|(sheet, verdict)| is_proven[sheet.name as usize] = verdict);
    of_triangle
        .iter_mut()
        .filter(|name| is_proven.get(**name as usize) != Some(&true))
        .for_each(|name| *name = NONE);
    Ok(of_triangle)
}

/// Bit k is set if the normal certainly points up axis k, and bit k + 3 if down it. An axis over 60 degrees from it
/// is left out, as a sheet that grew that far would often pass behind itself.
#[inline(always)]
fn facing([a, b, c]: &[[f64; 3]; 3], filter: &NeighbourFilter) -> u8 {
    let up = normal(a, b, c);
    let least = dot(&up, &up) / 4.0;
    let along = |axis: usize| (filter.facing(up[axis]) * u8::from(up[axis] * up[axis] >= least)) << axis;
    along(0) | along(1) | along(2)
}

struct Sheet {
    name: u32,
    size: usize,
    axis: usize,
    is_facing_up: bool,
    /// Each edge from its start to its end, ascending. As many arrive at a vertex as leave it.
    border: Vec<[u32; 2]>,
}

impl Sheet {
    fn is_single_layer(&self, mesh: &IndexedMesh, context: Context) -> Result<bool> {
        let border = &self.border;
        // From the side that it faces, on the first two axes.
        let [x, y] = if self.is_facing_up { [1, 2] } else { [2, 1] }.map(|step| (self.axis + step) % 3);
        let seen = |vertex: u32| {
            let on = |axis: usize| Approx::near(mesh.vertices.float_coordinate(vertex, axis));
            [on(x), on(y), Approx::ZERO]
        };
        if possibly_anticlockwise_loops(border, seen) > 1 {
            return Ok(false);
        }
        let boxes: Vec<Aabb> =
            border.iter().map(|&[from, to]| Aabb::around_all([seen(from), seen(to)])).collect();
        let mut tries = 0;
        let flow = Bvh::of_boxes(&boxes, context)?.visit_item_pairs(|[a, b]| {
            tries += 1;
            context.check_turn(tries)?;
            let is_apart =
                !boxes[a].overlaps(&boxes[b]) || meet_at_most_at_an_end(border[a], border[b], seen);
            Ok(if is_apart && tries < TRIES * self.size { Continue(()) } else { Break(()) })
        })?;
        Ok(flow.is_continue())
    }
}

/// Splits sorted edges into loops that pass no vertex twice, and counts those that do not certainly turn clockwise.
fn possibly_anticlockwise_loops(edges: &[[u32; 2]], seen: impl Fn(u32) -> [Approx; 3]) -> usize {
    // The first edge that leaves a vertex stands for that vertex.
    let first_from = |vertex: u32| edges.partition_point(|edge| edge[0] < vertex);
    let mut taken = vec![0; edges.len()];
    let mut place_in_path = vec![None; edges.len()];
    let mut path = Vec::new();
    let mut count = 0;
    for mut at in (0..edges.len()).filter(|&at| at == 0 || edges[at - 1][0] != edges[at][0]) {
        while let Some(&[_, to]) = edges.get(at + taken[at]).filter(|edge| edge[0] == edges[at][0]) {
            taken[at] += 1;
            place_in_path[at] = Some(path.len());
            path.push(at);
            at = first_from(to);
            if let Some(start) = place_in_path[at] {
                let base = seen(to);
                let corner = |at: usize| seen(edges[at][0]);
                let fan =
                    path[start + 1..].windows(2).map(|it| orient2d(&base, &corner(it[0]), &corner(it[1]), 2));
                count +=
                    usize::from(!fan.fold(Approx::ZERO, |sum, area| sum.plus(&area)).certainly_negative());
                path.drain(start..).for_each(|at| place_in_path[at] = None);
            }
        }
    }
    count
}

/// Whether two edges certainly have no point in common but one vertex that they share.
fn meet_at_most_at_an_end(first: [u32; 2], second: [u32; 2], seen: impl Fn(u32) -> [Approx; 3]) -> bool {
    let ends = [[seen(first[0]), seen(first[1])], [seen(second[0]), seen(second[1])]];
    if let Some((i, j)) = [(1, 0), (0, 1), (0, 0), (1, 1)].into_iter().find(|&(i, j)| first[i] == second[j]) {
        let shared = &ends[0][i];
        let p = &ends[0][1 - i];
        let q = &ends[1][1 - j];
        return dot(&sub(p, shared), &sub(q, shared)).certainly_negative()
            || orient2d(shared, p, q, 2).certainly_nonzero();
    }
    let is_beside = |[from, to]: &[[Approx; 3]; 2], [p, q]: &[[Approx; 3]; 2]| {
        let [of_p, of_q] = [orient2d(from, to, p, 2).certain_sign(), orient2d(from, to, q, 2).certain_sign()];
        of_p == of_q && of_p.is_some_and(Ordering::is_ne)
    };
    is_beside(&ends[0], &ends[1]) || is_beside(&ends[1], &ends[0])
}
