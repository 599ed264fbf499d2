//! Continuous collision detection for a turn, by branch and bound on the angle and both trees together.
//!
//! A task is a pair of nodes or triangles over an interval of the turn. It is pruned if a convex bound on the swept
//! volume of the moving one stays clear of the other: by nearly the least distance so far, or at all once a contact
//! is known. The tasks cover every pose and every pair, and only a proven lower bound prunes one, so no contact is
//! missed.

use super::MotionVerdict;
use super::meridian::bounds_in_any_pose;
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::Instance;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::query::pairs::distance::{Nearest, nearest_points};
use crate::geometry::shape::transform::Transform;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Subtree;
use crate::geometry::spatial::gjk::{Convex, gap};
use crate::geometry::spatial::hull::Hull;
use crate::geometry::spatial::turning::{Pose, Turned};
use crate::geometry::spatial::unit;
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::vector::{Point, add, cross, divide, dot, scaled, sub};
use crate::number::Number;
use crate::runtime::context::Context;

type Vector = [f64; 3];

/// The parts must start apart.
pub(super) fn check(
    [moving, fixed]: [&Mesh; 2],
    [point, axis]: [&Point; 2],
    degrees: &Number,
    frame: &LocalFrame,
    context: Context,
) -> Result<MotionVerdict> {
    let axis = divide(axis, &axis.iter().map(Number::abs).fold(Number::ZERO, Number::max));
    // The search has its origin on the axis, as near to the parts as it can be.
    let on_axis = frame.point_in_frame(point);
    let pivot = sub(&on_axis, &scaled(&axis, &(dot(&on_axis, &axis) / dot(&axis, &axis))));
    let to_pivot = Transform::translation(pivot.each_ref().map(|x| -x));
    let parts = [
        frame.instance(moving, context)?.placed(&to_pivot),
        frame.instance(fixed, context)?.placed(&to_pivot),
    ];
    let mut search = Search {
        size: sampled_size(&parts[0]).min(sampled_size(&parts[1])),
        parts: &parts,
        axis: unit(axis.each_ref().map(Number::approximate)).expect("its longest component is 1"),
        radians: degrees.approximate().to_radians(),
        closest: (f64::INFINITY, 0.0),
        contact: None,
        share_to_keep: 1.0,
        in_any_pose: None,
        context,
    };
    search.run()?;
    if let Some((at, point)) = search.contact {
        let [x, y, z] = point.map(Number::try_from);
        return Ok(MotionVerdict::Meets {
            at: at.try_into()?,
            point: frame.point_in_world(&add(&[x?, y?, z?], &pivot)),
        });
    }
    let at = Number::try_from(search.closest.1)?;
    let back = Transform::translation(point.each_ref().map(|x| -x));
    let pose = back
        .then(&Transform::rotation(&axis, &(degrees * &at))?)
        .then(&Transform::translation(point.clone()));
    let [moving, fixed] =
        [frame.instance(&moving.placed_within(&pose, context)?, context)?, frame.instance(fixed, context)?]
            .map(Mesh::from);
    let Nearest { points, squared_distance, .. } =
        nearest_points([&moving.assembly, &fixed.assembly], f64::INFINITY, context)?
            .expect("each has an area");
    Ok(MotionVerdict::Clear {
        at,
        squared_distance: frame.square_in_world(&squared_distance),
        points: points.each_ref().map(|point| frame.point_in_world(point)),
    })
}

/// At most its size: the diagonal of some of its triangles.
fn sampled_size(part: &Instance) -> f64 {
    let count = part.mesh.triangles.len();
    Aabb::around_all((0..count).step_by(count.div_ceil(500)).flat_map(|it| part.approx_corners(it)))
        .diagonal()
}

struct Search<'a> {
    parts: &'a [Instance; 2],
    /// At most the lesser size.
    size: f64,
    axis: Vector,
    radians: f64,
    /// The least upper bound on the distance so far, and the share of the turn at which it holds.
    closest: (f64, f64),
    /// The earliest share at which they are known to be near enough to meet, and where.
    contact: Option<(f64, Vector)>,
    /// A task is pruned if its lower bound is over this share of the closest distance. Over 100/101 keeps the answer
    /// within 1%.
    share_to_keep: f64,
    in_any_pose: Option<InAnyPose>,
    context: Context<'a>,
}

/// The meridian bounds: how near each moving triangle and node can come in any pose. They are tight near `distance`.
struct InAnyPose {
    of_triangle: Vec<f64>,
    of_node: Vec<f64>,
    distance: f64,
}

#[derive(Clone, Copy)]
enum Pair<'a> {
    Nodes([Subtree<'a>; 2]),
    Triangles([usize; 2]),
}

#[derive(Clone, Copy)]
struct Task<'a> {
    pair: Pair<'a>,
    /// Its interval, as shares of the turn, and the three poses whose convex hull holds that arc.
    shares: [f64; 2],
    poses: [Pose; 3],
    /// A lower bound on the pair's distance over that interval.
    least: f64,
}

impl<'a> Search<'a> {
    fn run(&mut self) -> Result<()> {
        let [moving, fixed] = self.parts;
        let Some(roots) =
            moving.mesh.oriented_bvh(self.context)?.root().zip(fixed.mesh.oriented_bvh(self.context)?.root())
        else {
            return Ok(());
        };
        let mut waiting = self.whole_turn(Pair::Nodes(roots.into()));
        // The meridian bounds cost about as much as this many tasks, so they are computed only after that many.
        let patience = 2000 + (moving.mesh.triangles.len() + fixed.mesh.triangles.len()) / 8;
        let mut turn = 0;
        let mut parts = Vec::new();
        while let Some(mut task) = waiting.pop() {
            turn += 1;
            self.context.check_turn(turn)?;
            // A long search spends a quarter of its tasks pruning at 99.95% of the closest distance, not 99.05%. That
            // finds a closer pose. Without it the closest distance can stay so near its 1% limit that no bound prunes
            // anything.
            self.share_to_keep =
                if turn > patience && turn % patience < patience / 4 { 0.9995 } else { 0.9905 };
            if turn % patience == 0
                && let Some(likely) = self.bound_any_pose()?
            {
                waiting.extend(self.whole_turn(Pair::Triangles(likely)));
            }
            if let Some((end, _)) = self.contact.filter(|(end, _)| *end < task.shares[1]) {
                if end <= task.shares[0] {
                    continue;
                }
                task = self.task(task.pair, [task.shares[0], end]);
                task.least = self.lower_bound(&task);
            }
            if task.least.max(self.bound_in_any_pose(task.pair)) > self.margin() {
                continue;
            }
            self.split(&task, &mut parts)?;
            parts.iter_mut().for_each(|part| part.least = self.lower_bound(part));
            parts.retain(|part| part.least <= self.margin());
            // The nearest comes next, and of equals the earliest.
            parts.sort_by(|a, b| a.least.total_cmp(&b.least));
            waiting.extend(parts.drain(..).rev());
        }
        Ok(())
    }

    /// What a task must stay clear by.
    fn margin(&self) -> f64 {
        if self.contact.is_some() { 0.0 } else { self.share_to_keep * self.closest.0 }
    }

    fn task(&self, pair: Pair<'a>, shares: [f64; 2]) -> Task<'a> {
        Task {
            pair,
            shares,
            poses: Pose::around_arc(&self.axis, shares.map(|share| share * self.radians)),
            least: 0.0,
        }
    }

    /// In eighths, the earliest last.
    fn whole_turn(&self, pair: Pair<'a>) -> Vec<Task<'a>> {
        (0..8_u8).rev().map(|at| self.task(pair, [at, at + 1].map(|end| f64::from(end) / 8.0))).collect()
    }

    fn zonotopes(&self, nodes: [Subtree; 2]) -> [Zonotope; 2] {
        [0, 1].map(|which| Zonotope::of(nodes[which].volume(), self.parts[which].approx_map()))
    }

    fn hulls(&self, triangles: [usize; 2]) -> [Hull<3>; 2] {
        [0, 1].map(|which| Hull::of(&self.parts[which].approx_corners(triangles[which])))
    }

    fn lower_bound(&self, task: &Task) -> f64 {
        fn between<A: Convex>([own, other]: &[A; 2], task: &Task, margin: f64) -> f64 {
            gap(&Turned { start: own, poses: &task.poses }, other, 0.0..margin)
        }
        match task.pair {
            pair if self.bound_in_any_pose(pair) > self.margin() => self.bound_in_any_pose(pair),
            Pair::Nodes(nodes) => between(&self.zonotopes(nodes), task, self.margin()),
            Pair::Triangles(triangles) => between(&self.hulls(triangles), task, self.margin()),
        }
    }

    fn bound_in_any_pose(&self, pair: Pair) -> f64 {
        self.in_any_pose.as_ref().map_or(0.0, |bounds| match pair {
            Pair::Nodes([own, _]) => bounds.of_node[own.index],
            Pair::Triangles([own, _]) => bounds.of_triangle[own],
        })
    }

    /// Computes the meridian bounds, unless those in hand are still tight. It returns the two triangles with the
    /// least bound.
    fn bound_any_pose(&mut self) -> Result<Option<[usize; 2]>> {
        let distance = if self.contact.is_some() { self.size / 1000.0 } else { self.closest.0 };
        let is_known =
            self.in_any_pose.as_ref().is_some_and(|known| (0.6..=1.0).contains(&(distance / known.distance)));
        if is_known || distance.is_infinite() {
            return Ok(None);
        }
        let (of_triangle, likely) = bounds_in_any_pose(self.parts, &self.axis, distance, self.context)?;
        let of_leaf = |triangles: &[u32]| {
            triangles.iter().map(|&it| of_triangle[it as usize]).fold(f64::INFINITY, f64::min)
        };
        let of_node =
            self.parts[0].mesh.oriented_bvh(self.context)?.summarize(self.context, of_leaf, f64::min);
        self.in_any_pose = Some(InAnyPose { of_triangle, of_node, distance });
        let Some([own, other]) = likely else { return Ok(None) };
        let has_area = |which: usize, triangle| {
            self.parts[which].mesh.is_degenerate(triangle, self.context).map(|it| !it)
        };
        Ok((has_area(0, own)? && has_area(1, other)?).then_some([own, other]))
    }

    /// Splits a task, by halving its interval or by opening a node, into `parts`.
    fn split(&mut self, task: &Task<'a>, parts: &mut Vec<Task<'a>>) -> Result<()> {
        let [from, to] = task.shares;
        let angle = (to - from) * self.radians.abs();
        match task.pair {
            Pair::Triangles(triangles) if self.meet(triangles, task) => return Ok(()),
            Pair::Triangles(_) if to - from < 1e-15 => {
                return Err(Error::invalid(
                    "turn.point",
                    "the axis is too far from the smaller part, or the other too much larger, to prove so near a pass; check a slide along the tangent, or intersect the larger with a box",
                ));
            }
            Pair::Triangles(_) => {}
            Pair::Nodes(nodes) => {
                let [own, other] = self.zonotopes(nodes);
                let velocity = cross(&self.axis, &task.poses[0].apply(&own.center));
                let [own_width, other_width] = [(&own, cross(&self.axis, &own.center)), (&other, velocity)]
                    .map(|(node, way)| unit(way).map_or(0.0, |way| 2.0 * node.radius(&way)));
                let width = own_width.max(other_width).max(own.size().max(other.size()).sqrt() / 64.0);
                // The stretch is halved while the node travels further than either is wide.
                if dot(&velocity, &velocity).sqrt() * angle <= width || to - from < 1e-15 {
                    let with = |pair| Task { pair, ..*task };
                    match Subtree::split_pair(nodes, || own.size() > other.size()) {
                        Some(halves) => parts.extend(halves.map(Pair::Nodes).map(with)),
                        None => {
                            let [own, others] = [0, 1]
                                .map(|which| self.parts[which].proper_triangles(nodes[which], self.context));
                            let others = others?;
                            for (first, ..) in own? {
                                parts.extend(
                                    others.iter().map(|(second, ..)| with(Pair::Triangles([first, *second]))),
                                );
                            }
                        }
                    }
                    return Ok(());
                }
            }
        }
        parts.extend(
            [[from, from.midpoint(to)], [from.midpoint(to), to]].map(|shares| self.task(task.pair, shares)),
        );
        Ok(())
    }

    /// Measures two triangles at the start of a task, and says whether that ends it as a contact.
    fn meet(&mut self, triangles: [usize; 2], task: &Task) -> bool {
        let [own, other] = self.hulls(triangles);
        let distance_in = |pose: &Pose| {
            let own = own.turned(pose);
            let (_, guess) = own.guess_nearest(&other);
            (own.distance(&other, guess).0[1], guess[1])
        };
        let [from, to] = task.shares;
        let (distance, point) = distance_in(&task.poses[0]);
        let at_end = (to == 1.0).then(|| (distance_in(&task.poses[1]).0, to));
        for found in [(distance, from)].into_iter().chain(at_end) {
            if found.0 < self.closest.0 {
                self.closest = found;
            }
        }
        let radius = own
            .corners
            .iter()
            .map(|corner| cross(&self.axis, corner))
            .map(|it| dot(&it, &it))
            .fold(0.0, f64::max)
            .sqrt();
        let speed = radius * self.radians.abs();
        let is_contact = distance <= 4e-8 * self.size && speed * (to - from) <= 1e-8 * self.size;
        if is_contact {
            // The contact is reported a little early. That adds at most 1e-8 of the size to the distance, and leaves
            // the neighbouring faces, which touch at the same moment, far enough apart for floats to prune.
            self.contact = Some(((from - (1e-8 * self.size / speed).min(1e-8)).max(0.0), point));
        }
        is_contact
    }
}
