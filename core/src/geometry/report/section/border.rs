//! The border of a section, as simple loops with the material on their left.
//!
//! The section is what lies just in front of the plane, and beside that the faces in the plane that look to the front.
//! So its border is the sum of their borders, in which opposite segments cancel. An outline's faces meet only in their
//! corners and edges, so segments can be matched by those, with no arithmetic.

use std::cmp::Ordering;
use std::ops::ControlFlow::Continue;

use foldhash::HashMap;

use crate::context::Context;
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::Instance;
use crate::geometry::predicates::orientation::orient2d;
use crate::geometry::shape::plane::CuttingPlane;
use crate::geometry::spatial::bvh::Volume;
use crate::geometry::spatial::gjk::Convex;
use crate::geometry::spatial::hull::Hull;
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::vector::{cross, dot, sub};
use crate::number::{Approx, Exact, Integer};

/// The vertex at which the plane is met, twice; or the lower and the upper end of the edge.
type Meeting = [u32; 2];

/// Exactly, and in floats.
pub(crate) type Corner = (Homogeneous, [Approx; 3]);

struct Border<'a> {
    outline: &'a Instance,
    plane: &'a CuttingPlane,
    context: Context<'a>,
    node_at: HashMap<Meeting, usize>,
    nodes: Vec<Node>,
    /// The ends of the edges that cross, each with its height.
    ends: HashMap<u32, (Homogeneous, Integer)>,
}

struct Node {
    point: Homogeneous,
    approx: [Approx; 3],
    /// Where the segments from it lead.
    exits: Vec<usize>,
}

impl Mesh {
    /// The corners of each loop.
    pub(crate) fn section_border(&self, plane: &CuttingPlane, context: Context) -> Result<Vec<Vec<Corner>>> {
        let outline = self.union(context)?;
        let outline = outline.assembly.only().expect("an outline is one instance");
        let mut border = Border {
            outline,
            plane,
            context,
            node_at: HashMap::default(),
            nodes: Vec::new(),
            ends: HashMap::default(),
        };
        border.add_segments()?;
        let mut loops = Vec::new();
        for ring in border.simple_loops()? {
            let mut corners = Vec::new();
            for (at, &node) in ring.iter().enumerate() {
                let before = ring[(at + ring.len() - 1) % ring.len()];
                if border.turn([before, node, ring[(at + 1) % ring.len()]])?.is_ne() {
                    corners.push((border.nodes[node].point.clone(), border.nodes[node].approx));
                }
            }
            loops.push(corners);
        }
        Ok(loops)
    }
}

impl Border<'_> {
    fn add_segments(&mut self) -> Result<()> {
        let Self { outline, plane, context, .. } = *self;
        let base = plane.point.approx();
        let normal = plane.approx_normal();
        let origin = Hull::of(&[base]);
        let up = normal.map(Approx::value);
        let may_meet = |volume: Volume| {
            let zonotope = Zonotope::of(volume, outline.approx_map());
            // The normal is up to √3 long, and a few roundings off.
            let slack = 4.0 * (zonotope.slack() + origin.slack());
            let is_in_front_of =
                |up: [f64; 3]| dot(&sub(&zonotope.lowest(&up), &origin.corners[0]), &up) > slack;
            !(slack < 1e140 && (is_in_front_of(up) || is_in_front_of(up.map(|x| -x))))
        };
        let mut exact_sides = HashMap::default();
        let mut side = |vertex: u32| {
            dot(&normal, &sub(&outline.approx_point(vertex), &base)).certain_sign().unwrap_or_else(|| {
                *exact_sides
                    .entry(vertex)
                    .or_insert_with(|| Exact::signum(&plane.height(&(&outline.point(vertex)).into())))
            })
        };
        let mut turn = 0;
        _ = outline.mesh.bvh(context)?.visit_items(may_meet, |triangle| {
            turn += 1;
            context.check_turn(turn)?;
            let vertices = outline.ordered(outline.mesh.triangles[triangle]);
            let sides = vertices.map(&mut side);
            let crossing = |is_rising: bool| {
                let from = (0..3)
                    .find(|&at| sides[at].is_gt() != is_rising && sides[(at + 1) % 3].is_gt() == is_rising)?;
                let [lower, upper] = if is_rising { [from, (from + 1) % 3] } else { [(from + 1) % 3, from] };
                Some([vertices[lower], vertices[if sides[lower].is_eq() { lower } else { upper }]])
            };
            if let (Some(from), Some(to)) = (crossing(false), crossing(true)) {
                let ends = [self.node(from)?, self.node(to)?];
                self.add_segment(ends);
            } else if sides == [Ordering::Equal; 3] {
                let [a, b, c] = vertices.map(|vertex| [vertex; 2]);
                let corners @ [a, b, c] = [self.node(a)?, self.node(b)?, self.node(c)?];
                if self.turn(corners)?.is_gt() {
                    [[a, b], [b, c], [c, a]].into_iter().for_each(|ends| self.add_segment(ends));
                }
            }
            Ok(Continue(()))
        })?;
        Ok(())
    }

    fn node(&mut self, meeting @ [lower, upper]: Meeting) -> Result<usize> {
        let node = *self.node_at.entry(meeting).or_insert(self.nodes.len());
        if node == self.nodes.len() {
            for vertex in meeting {
                self.ends.entry(vertex).or_insert_with(|| {
                    let point = Homogeneous::from(&self.outline.point(vertex));
                    let height = self.plane.height(&point);
                    (point, height)
                });
            }
            let [(from, at_from), (to, at_to)] = meeting.map(|vertex| &self.ends[&vertex]);
            let point = if lower == upper {
                from.clone()
            } else {
                Homogeneous::zero_between([from, to], [at_from, at_to])
            };
            self.context.check_memory(node * 2 * point.bytes())?;
            self.nodes.push(Node { approx: point.approx(), point, exits: Vec::new() });
        }
        Ok(node)
    }

    fn add_segment(&mut self, [from, to]: [usize; 2]) {
        match self.nodes[to].exits.iter().position(|&exit| exit == from) {
            Some(opposite) => _ = self.nodes[to].exits.swap_remove(opposite),
            None => self.nodes[from].exits.extend((from != to).then_some(to)),
        }
    }

    /// Greater if three nodes run anticlockwise about the normal.
    fn turn(&self, nodes: [usize; 3]) -> Result<Ordering> {
        let [a, b, c] = nodes.map(|node| &self.nodes[node]);
        let sign = match orient2d(&a.approx, &b.approx, &c.approx, self.plane.axis).certain_sign() {
            Some(certain) => certain,
            None => {
                self.context.check()?;
                let [first, second] = [b, c].map(|it| it.point.scaled_offset_from(&a.point));
                Exact::signum(&cross(&first, &second)[self.plane.axis])
            }
        };
        Ok(if self.plane.is_rising() { sign } else { sign.reverse() })
    }

    /// The segment that goes on around the same wedge of material: the one that turns furthest to the left.
    fn exit_after(&self, from: usize, node: usize) -> Result<usize> {
        let exits = &self.nodes[node].exits;
        let mut best = 0;
        for (at, &exit) in exits.iter().enumerate().skip(1) {
            let order = self.turn([from, node, exit])?.cmp(&self.turn([from, node, exits[best]])?);
            if order.then(self.turn([node, exits[best], exit])?).is_gt() {
                best = at;
            }
        }
        Ok(best)
    }

    /// A walk that comes back to a node has closed a loop there.
    fn simple_loops(&self) -> Result<Vec<Vec<usize>>> {
        let mut is_walked: Vec<Vec<bool>> =
            self.nodes.iter().map(|node| vec![false; node.exits.len()]).collect();
        let mut place_in_path = vec![None; self.nodes.len()];
        let mut loops = Vec::new();
        for (start, first_exit) in
            self.nodes.iter().enumerate().flat_map(|(at, it)| (0..it.exits.len()).map(move |exit| (at, exit)))
        {
            let mut path = vec![start];
            let mut node = start;
            let mut exit = first_exit;
            place_in_path[start] = Some(0);
            while !std::mem::replace(&mut is_walked[node][exit], true) {
                let next = self.nodes[node].exits[exit];
                exit = self.exit_after(node, next)?;
                node = next;
                if let Some(place) = place_in_path[node] {
                    path[place..].iter().for_each(|&walked| place_in_path[walked] = None);
                    loops.push(path.split_off(place));
                }
                place_in_path[node] = Some(path.len());
                path.push(node);
            }
            place_in_path[start] = None;
        }
        Ok(loops)
    }
}
