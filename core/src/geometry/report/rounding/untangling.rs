//! Removes the faults that rounding made, by a local search: Morris's breakout method.
//!
//! For each fault it tries to collapse a very short edge, to flip the long edge of a sliver, or to move a corner by a
//! few units in the last place. An edit is kept if the faults around it then weigh less, and a fault that resists gains
//! weight. No edit adds a face or changes the topology, each adds to a bound on how far the surface has moved, and the
//! work has a limit in proportion to the mesh. Every fault is decided exactly.

use std::ops::ControlFlow::{Break, Continue};

use foldhash::HashMap;

use super::flaw::Joining;
use super::patchwork::{Fault, GONE, Patchwork, Singles, Vector, is_flat, to_single};
use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::unit;
use crate::geometry::vector::{add, cross, dot, length, normal, scaled, sub};
use crate::runtime::context::Context;

/// In steps between the floats at the largest coordinate.
const FURTHEST_MOVE: f64 = 64.0;

/// Gives a bound on how far the surface has moved, which is at most `reach`, or `None` if faults are left.
pub(super) fn untangle(
    mesh: &mut Singles,
    joining: Joining,
    reach: f64,
    context: Context,
) -> Result<Option<f64>> {
    mesh.triangles.retain(|&triangle| triangle != GONE);
    let most_work = 20_000_000 + 2000 * mesh.triangles.len();
    let first = Mesh::from_floats(&mesh.points, &mesh.triangles)?;
    let Some(mut suspects) = suspects(&first, most_work / 1000, context)? else { return Ok(None) };
    let largest = Aabb::spanning(&mesh.points).magnitude() as f32;
    let step = f64::from(largest - largest.next_down());
    let reach = (0.99 * reach).min(FURTHEST_MOVE * step);
    let mut stars = vec![Vec::new(); mesh.points.len()];
    (0..)
        .zip(&mesh.triangles)
        .for_each(|(at, corners)| corners.iter().for_each(|&it| stars[it as usize].push(at)));
    let mut search = Search {
        anchors: mesh.points.clone(),
        patchwork: Patchwork::new(mesh, first.indexed(), 1.01 * reach, joining, context)?,
        stars,
        weights: HashMap::default(),
        edited: Vec::new(),
        step,
        reach,
        tries: 0,
    };
    loop {
        let mut faults = Vec::new();
        suspects.sort_unstable();
        suspects.dedup();
        for triangle in suspects.drain(..) {
            search.patchwork.visit_faults(&[triangle], |fault| (faults.push(fault), true).1)?;
        }
        faults.sort_unstable();
        faults.dedup();
        if faults.is_empty() {
            let vertices = 0..search.anchors.len() as u32;
            // The factor covers the rounding of the sums of lengths.
            return Ok(Some(vertices.map(|it| search.drift(it)).fold(0.0, f64::max) * (1.0 + 1e-6)));
        }
        for fault in faults {
            if search.patchwork.work > most_work {
                return Ok(None);
            }
            search.patchwork.work += 100;
            if search.patchwork.has(fault)? && !search.mend(fault)? {
                *search.weights.entry(fault).or_insert(1) += 1;
            }
            suspects.push(fault[0]);
        }
        suspects.append(&mut search.edited);
    }
}

/// A triangle of each fault, unless there are more than `most`.
fn suspects(mesh: &Mesh, most: usize, context: Context) -> Result<Option<Vec<u32>>> {
    let crossing = mesh.assembly.fold_intersections(context, |found: &mut Vec<u32>, [triangle, _]| {
        found.push(triangle.0);
        Ok(if found.len() > most { Break(()) } else { Continue(()) })
    })?;
    let mut found = crossing.concat();
    found.extend(mesh.indexed().degenerate_triangles(context)?);
    found.extend(mesh.indexed().topology(context)?.irregular.iter().map(|edge| edge.triangle));
    Ok((found.len() <= most).then_some(found))
}

struct Search<'a> {
    patchwork: Patchwork<'a>,
    /// The triangles at each vertex.
    stars: Vec<Vec<u32>>,
    /// Where each vertex was when its entry in `drifts` was last set.
    anchors: Vec<Vector>,
    /// Those that are not 1.
    weights: HashMap<Fault, u32>,
    /// The triangles that changed since their faults were listed.
    edited: Vec<u32>,
    step: f64,
    reach: f64,
    tries: u32,
}

impl Search<'_> {
    fn point(&self, vertex: u32) -> Vector {
        self.patchwork.mesh.points[vertex as usize]
    }

    fn vertices(&self, triangle: u32) -> [u32; 3] {
        self.patchwork.mesh.triangles[triangle as usize]
    }

    /// A triangle and what it stands for in the first mesh lie within the greatest drift of its corners of each other.
    fn drift(&self, vertex: u32) -> f64 {
        self.patchwork.mesh.drifts[vertex as usize]
            + length(&sub(&self.point(vertex), &self.anchors[vertex as usize]))
    }

    fn set_drift(&mut self, vertex: u32, drift: f64) {
        self.anchors[vertex as usize] = self.point(vertex);
        self.patchwork.mesh.drifts[vertex as usize] = drift;
    }

    /// The weight of the faults of these triangles. The sum stops once it passes `most`.
    fn cost(&mut self, triangles: &[u32], most: u32) -> Result<u32> {
        let mut cost = 0;
        self.patchwork.visit_faults(triangles, |fault @ [a, b]| {
            // A triangle of no area hides the clashes that it would have.
            cost += self.weights.get(&fault).unwrap_or(&1) + 2 * u32::from(a == b);
            cost <= most
        })?;
        Ok(cost)
    }

    fn mend(&mut self, fault @ [a, b]: Fault) -> Result<bool> {
        let weight = self.weights.get(&fault).copied().unwrap_or(1);
        // Larger moves wait until small ones have failed.
        let longest = self.step * f64::from(2 << weight.min(5));
        let triangles = &fault[..if a == b { 1 } else { 2 }];
        let mut edges: Vec<(f64, u32, [u32; 3])> = Vec::new();
        for &triangle in triangles {
            for side in 0..3 {
                let corners @ [from, to, _] =
                    [0, 1, 2].map(|next| self.vertices(triangle)[(side + next) % 3]);
                edges.push((length(&sub(&self.point(to), &self.point(from))), triangle, corners));
            }
        }
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        for &(_, _, [from, to, _]) in edges.iter().filter(|edge| edge.0 <= longest) {
            let [kept, lost] = if self.stars[from as usize].len() > self.stars[to as usize].len() {
                [from, to]
            } else {
                [to, from]
            };
            if self.collapse(lost, kept)? || self.collapse(kept, lost)? {
                return Ok(true);
            }
        }
        for &(_, triangle, corners) in edges.iter().rev() {
            if self.flip(triangle, corners, longest)? {
                return Ok(true);
            }
        }
        let mut corners: Vec<(u32, u32)> = [[a, b], [b, a]][..triangles.len()]
            .iter()
            .flat_map(|&[own, other]| self.vertices(own).map(|vertex| (vertex, other)))
            .collect();
        corners.sort_by_key(|&(vertex, _)| self.stars[vertex as usize].len());
        for (vertex, other) in corners {
            if self.nudge(vertex, other, fault, weight)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn along(&self, [from, to]: [u32; 2]) -> Vec<u32> {
        self.stars[from as usize].iter().copied().filter(|&it| self.vertices(it).contains(&to)).collect()
    }

    /// Merges one end of an edge into the other, under the link condition of Dey and others.
    fn collapse(&mut self, lost: u32, kept: u32) -> Result<bool> {
        let drift =
            self.drift(kept).max(self.drift(lost) + length(&sub(&self.point(lost), &self.point(kept))));
        let wings = self.along([lost, kept]);
        let star = self.stars[lost as usize].clone();
        let mut common: Vec<u32> = star.iter().flat_map(|&it| self.vertices(it)).collect();
        common.sort_unstable();
        common.dedup();
        common.retain(|&it| it != lost && it != kept && !self.along([it, kept]).is_empty());
        let is_tetrahedron = star.len() == 3 && self.stars[kept as usize].len() == 3;
        if drift > self.reach || wings.len() != 2 || common.len() != 2 || is_tetrahedron {
            return Ok(false);
        }
        let before = self.cost(&star, u32::MAX)?;
        let old: Vec<[u32; 3]> = star.iter().map(|&it| self.vertices(it)).collect();
        for (&triangle, corners) in star.iter().zip(&old) {
            let merged = corners.map(|it| if it == lost { kept } else { it });
            self.patchwork.mesh.triangles[triangle as usize] =
                if wings.contains(&triangle) { GONE } else { merged };
        }
        // It leaves fewer faces, so it is worth making even if it mends nothing yet.
        if self.cost(&star, before)? > before {
            star.iter()
                .zip(old)
                .for_each(|(&it, corners)| self.patchwork.mesh.triangles[it as usize] = corners);
            return Ok(false);
        }
        let moved = std::mem::take(&mut self.stars[lost as usize]);
        self.stars[kept as usize].extend(moved);
        common
            .into_iter()
            .chain([kept])
            .for_each(|it| self.stars[it as usize].retain(|it| !wings.contains(it)));
        self.set_drift(kept, drift);
        self.edited.extend(star);
        Ok(true)
    }

    /// Splits the triangle across a sliver's long edge at the sliver's apex, which takes the sliver away.
    fn flip(&mut self, sliver: u32, [from, to, apex]: [u32; 3], highest: f64) -> Result<bool> {
        let corners @ [a, b, c] = &[from, to, apex].map(|it| self.point(it));
        let edge = sub(b, a);
        if dot(&sub(c, a), &edge) <= 0.0 || dot(&sub(c, b), &edge) >= 0.0 {
            return Ok(false);
        }
        let height = if is_flat(corners) {
            0.0
        } else {
            length(&cross(&edge, &sub(c, a))) / length(&edge) + 1e-6 * self.step
        };
        let [first, second] = self.along([from, to])[..] else { return Ok(false) };
        let other = if first == sliver { second } else { first };
        let Some(far) = self.vertices(other).into_iter().find(|&it| it != from && it != to) else {
            return Ok(false);
        };
        let drift = [from, to, apex, far].map(|it| self.drift(it)).into_iter().fold(0.0, f64::max) + height;
        if height > highest || drift > self.reach || !self.along([apex, far]).is_empty() {
            return Ok(false);
        }
        let pair = [sliver, other];
        let before = self.cost(&pair, u32::MAX)?;
        let old = pair.map(|it| self.vertices(it));
        let set = |search: &mut Self, corners: [[u32; 3]; 2]| {
            pair.into_iter()
                .zip(corners)
                .for_each(|(it, corners)| search.patchwork.mesh.triangles[it as usize] = corners);
        };
        set(self, [[from, far, apex], [far, to, apex]]);
        let old_host = self.patchwork.lodge_with(sliver, other);
        if self.cost(&pair, before)? >= before {
            set(self, old);
            self.patchwork.set_host(sliver, old_host);
            return Ok(false);
        }
        self.stars[from as usize].retain(|&it| it != other);
        self.stars[to as usize].retain(|&it| it != sliver);
        self.stars[apex as usize].push(other);
        self.stars[far as usize].push(sliver);
        [from, to, apex, far].into_iter().for_each(|it| self.set_drift(it, drift));
        self.edited.extend(pair);
        Ok(true)
    }

    /// Moves a corner of one triangle of a fault: off the plane of the `other`, along its own normal, or any way.
    fn nudge(&mut self, vertex: u32, other: u32, fault: Fault, weight: u32) -> Result<bool> {
        let star = self.stars[vertex as usize].clone();
        let normal_of = |triangle: u32| {
            let [a, b, c] = &self.patchwork.mesh.corners(triangle);
            normal(a, b, c)
        };
        let own = star.iter().fold([0.0; 3], |sum, &it| add(&sum, &normal_of(it)));
        let mut directions: Vec<Vector> = [normal_of(other), own].into_iter().filter_map(unit).collect();
        for _ in 0..weight.min(3) {
            self.tries += 1;
            directions.push(spread_direction(self.tries));
        }
        let start = self.point(vertex);
        let mut before = None;
        let mut best = None;
        for scale in 0..=weight.min(5) {
            for way in directions.iter().flat_map(|it| [1.0, -1.0].map(|sign| scaled(it, &sign))) {
                let target = to_single(add(&start, &scaled(&way, &(self.step * f64::from(1 << scale)))));
                self.patchwork.mesh.points[vertex as usize] = target;
                let is_worth_a_look = target != start
                    && target.iter().all(|it| it.is_finite())
                    && self.drift(vertex) <= self.reach
                    && (weight > 2 || !self.patchwork.has(fault)?);
                self.patchwork.mesh.points[vertex as usize] = start;
                if !is_worth_a_look {
                    continue;
                }
                let least = match before {
                    Some(cost) => cost,
                    None => self.cost(&star, u32::MAX)?,
                };
                self.patchwork.mesh.points[vertex as usize] = target;
                let cost = self.cost(&star, least.saturating_sub(1))?;
                self.patchwork.mesh.points[vertex as usize] = start;
                before = Some(cost.min(least));
                best = (cost < least).then_some(target).or(best);
            }
            if let Some(target) = best {
                self.patchwork.mesh.points[vertex as usize] = target;
                self.patchwork.mesh.sources[vertex as usize] = None;
                self.edited.extend(star);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Unit vectors that cover the sphere evenly, from Roberts's low-discrepancy sequence. They are the same everywhere.
fn spread_direction(index: u32) -> Vector {
    let along = |ratio: f64| (f64::from(index) * ratio).fract() - 0.5;
    unit([along(0.819_172_513_396), along(0.671_043_606_703), along(0.549_700_477_902)])
        .unwrap_or([1.0, 0.0, 0.0])
}
