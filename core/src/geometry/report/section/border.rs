//! The border of a section, as simple loops with the material on their left.
//!
//! The section is what lies just in front of the plane, and beside that the faces in the plane that look to the front.
//! So its border is the sum of their borders, in which opposite segments cancel. An outline's faces meet only in their
//! corners and edges, so segments can be matched by those, with no arithmetic.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::heights::Heights;
use crate::error::Result;
use crate::geometry::boolean::operations::union;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::Instance;
use crate::geometry::predicates::orientation::orient2d;
use crate::geometry::shape::plane::CuttingPlane;
use crate::geometry::vector::cross;
use crate::number::{Approx, Exact, Integer};
use crate::runtime::context::Context;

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
    /// Each from one node to another.
    segments: Vec<[usize; 2]>,
    /// The ends of the edges that cross, each with its height.
    ends: HashMap<u32, (Homogeneous, Integer)>,
}

struct Node {
    point: Homogeneous,
    approx: [Approx; 3],
    /// Which segments start at it.
    exits: Range<usize>,
}

impl Mesh {
    /// The corners of each loop.
    pub(crate) fn section_border(
        &self,
        plane: &CuttingPlane,
        context: Context,
    ) -> Result<Vec<Arc<Vec<Corner>>>> {
        let outline = union(self, context)?;
        let outline = outline.assembly.only().expect("an outline is one instance");
        let mut border = Border {
            outline,
            plane,
            context,
            node_at: HashMap::default(),
            nodes: Vec::new(),
            segments: Vec::new(),
            ends: HashMap::default(),
        };
        border.add_segments()?;
        border.cancel_segments();
        let mut loops = Vec::new();
        for ring in border.simple_loops()? {
            let mut corners = Vec::with_capacity(ring.len());
            for (at, &node) in ring.iter().enumerate() {
                let before = ring[(at + ring.len() - 1) % ring.len()];
                if border.turn([before, node, ring[(at + 1) % ring.len()]])?.is_ne() {
                    corners.push((border.nodes[node].point.clone(), border.nodes[node].approx));
                }
            }
            loops.push(corners.into());
        }
        Ok(loops)
    }
}

impl Border<'_> {
    fn add_segments(&mut self) -> Result<()> {
        let Self { outline, plane, context, .. } = *self;
        let mesh = &outline.mesh;
        let tree = mesh.bvh(context)?;
        let heights = Heights::new(plane, outline.approx_map(), &tree.aabb());
        let mut exact_sides = HashMap::default();
        let mut exact_side = |vertex: u32| {
            let find = || Exact::signum(&plane.height(&outline.homogeneous(vertex)));
            *exact_sides.entry(vertex).or_insert_with(find)
        };
        // Separate short passes let the processor overlap their cache misses.
        let near = tree.items_where(|aabb| heights.may_meet(aabb));
        let near: Vec<[u32; 3]> =
            near.iter().map(|&at| outline.ordered(mesh.triangles[at as usize])).collect();
        let mut met = Vec::with_capacity(near.len());
        for vertices @ [a, b, c] in near {
            let side = |vertex: u32| heights.side(&mesh.vertices, vertex);
            let known @ [of_a, of_b, of_c] = [side(a), side(b), side(c)];
            let kept = met.len() + usize::from(of_a.is_none() | (of_a != of_b) | (of_a != of_c));
            met.push((vertices, known));
            met.truncate(kept);
        }
        self.node_at.reserve(met.len());
        self.ends.reserve(met.len() * 5 / 4);
        self.nodes.reserve(met.len());
        for (turn, (vertices, known)) in met.into_iter().enumerate() {
            context.check_turn(turn)?;
            let mut side = |at: usize| known[at].unwrap_or_else(|| exact_side(vertices[at]));
            let sides = [side(0), side(1), side(2)];
            let crossing = |is_rising: bool| {
                let from = (0..3)
                    .find(|&at| sides[at].is_gt() != is_rising && sides[(at + 1) % 3].is_gt() == is_rising)?;
                let [lower, upper] = if is_rising { [from, (from + 1) % 3] } else { [(from + 1) % 3, from] };
                Some([vertices[lower], vertices[if sides[lower].is_eq() { lower } else { upper }]])
            };
            if let (Some(from), Some(to)) = (crossing(false), crossing(true)) {
                let ends = [self.node(from)?, self.node(to)?];
                self.segments.push(ends);
            } else if sides == [Ordering::Equal; 3] {
                let [a, b, c] = vertices.map(|vertex| [vertex; 2]);
                let corners @ [a, b, c] = [self.node(a)?, self.node(b)?, self.node(c)?];
                if self.turn(corners)?.is_gt() {
                    self.segments.extend([[a, b], [b, c], [c, a]]);
                }
            }
        }
        Ok(())
    }

    fn node(&mut self, meeting @ [lower, upper]: Meeting) -> Result<usize> {
        let node = *self.node_at.entry(meeting).or_insert(self.nodes.len());
        if node == self.nodes.len() {
            for vertex in meeting {
                self.ends.entry(vertex).or_insert_with(|| {
                    let point = self.outline.homogeneous(vertex);
                    let height = self.plane.height(&point);
                    (point, height)
                });
            }
            let [(from, at_from), (to, at_to)] = [&self.ends[&lower], &self.ends[&upper]];
            let point = if lower == upper {
                from.clone()
            } else {
                Homogeneous::zero_between([from, to], [at_from, at_to])
            };
            if node.is_multiple_of(16) {
                self.context.check_memory(node * 2 * point.bytes())?;
            }
            self.nodes.push(Node { approx: point.approx(), point, exits: 0..0 });
        }
        Ok(node)
    }

    /// Drops each segment that has an opposite, and orders the rest by their starts.
    fn cancel_segments(&mut self) {
        let undirected = |&[from, to]: &[usize; 2]| (from.min(to) as u64) << 32 | from.max(to) as u64;
        radsort::sort_by_key(&mut self.segments, undirected);
        let net = |alike: &[[usize; 2]]| {
            let way = alike.iter().map(|[from, to]| to.cmp(from) as isize).sum::<isize>().cmp(&0);
            alike.iter().copied().find(|[from, to]| way.is_ne() && to.cmp(from) == way)
        };
        self.segments =
            self.segments.chunk_by(|a, b| undirected(a) == undirected(b)).filter_map(net).collect();
        radsort::sort_by_key(&mut self.segments, |&[from, _]| from as u32);
        let mut start = 0;
        for exits in self.segments.chunk_by(|a, b| a[0] == b[0]) {
            self.nodes[exits[0][0]].exits = start..start + exits.len();
            start += exits.len();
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
    fn segment_after(&self, [from, node]: [usize; 2]) -> Result<usize> {
        let exits = self.nodes[node].exits.clone();
        let mut best = exits.start;
        for exit in exits.skip(1) {
            let [end, best_end] = [exit, best].map(|segment| self.segments[segment][1]);
            let order = self.turn([from, node, end])?.cmp(&self.turn([from, node, best_end])?);
            if order.then(self.turn([node, best_end, end])?).is_gt() {
                best = exit;
            }
        }
        Ok(best)
    }

    /// A walk that comes back to a node has closed a loop there.
    fn simple_loops(&self) -> Result<Vec<Vec<usize>>> {
        let mut is_walked = vec![false; self.segments.len()];
        let mut place_in_path = vec![None; self.nodes.len()];
        let mut loops = Vec::new();
        for (mut segment, &[start, _]) in self.segments.iter().enumerate() {
            if is_walked[segment] {
                continue;
            }
            let mut path = vec![start];
            place_in_path[start] = Some(0);
            while !std::mem::replace(&mut is_walked[segment], true) {
                let [_, node] = self.segments[segment];
                segment = self.segment_after(self.segments[segment])?;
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
