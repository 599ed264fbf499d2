//! Splits a mesh's border into the loops of its holes.
//!
//! Where several holes meet at a corner, a walk along the border could go on into the wrong one, and two flat holes
//! would become one that is bent. So the flat loops are found first, as the faces of the border's edges in each plane.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::Draft;
use super::seams::Seams;
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::planar::{Plane, turn};
use crate::runtime::context::Context;

/// A flat loop is looked for from each of its convex corners. One with more edges than this is too slow to start from.
const BUSIEST_START: usize = 16;

/// A plane, and whether loops run anticlockwise as seen from its front.
type OrientedPlane = (Plane, bool);

struct BorderEdge {
    /// As a filling would use it.
    ends: [u32; 2],
    /// How many fillings it still needs.
    count: u32,
    beside: Option<usize>,
}

struct Border<'a> {
    draft: &'a Draft,
    edges: Vec<BorderEdge>,
    /// Each vertex's position, and the edges that start or end there.
    corners: HashMap<u32, (Homogeneous, Vec<usize>)>,
    context: Context<'a>,
}

struct FlatLoop {
    edges: Vec<usize>,
    /// Whether a face beside it lies in its plane.
    continues_a_face: bool,
}

/// Loops without a repeated vertex that, as faces, would balance every edge.
pub(super) fn holes(draft: &Draft, seams: &Seams, context: Context) -> Result<Vec<Vec<u32>>> {
    let mut border = Border { draft, edges: Vec::new(), corners: HashMap::new(), context };
    for edge in draft.topology.irregular.iter().filter(|edge| edge.excess != 0) {
        context.check_turn(border.edges.len())?;
        let ends = if edge.excess < 0 { edge.ends } else { [edge.ends[1], edge.ends[0]] };
        for end in ends {
            let new = || (Homogeneous::from(&draft.vertices.point(end)), Vec::new());
            border.corners.entry(end).or_insert_with(new).1.push(border.edges.len());
        }
        border.edges.push(BorderEdge {
            ends,
            count: edge.excess.unsigned_abs(),
            beside: seams.face_beside(edge, draft),
        });
    }
    let has_junction = border.corners.values().any(|(_, edges)| edges.len() > 2);
    let mut holes = Vec::new();
    for FlatLoop { edges, .. } in if has_junction { border.flat_loops()? } else { Vec::new() } {
        while edges.iter().all(|&edge| border.edges[edge].count > 0) {
            edges.iter().for_each(|&edge| border.edges[edge].count -= 1);
            holes.extend(simple_loops(edges.iter().map(|&edge| border.edges[edge].ends), context)?);
        }
    }
    let rest = border.edges.iter().flat_map(|edge| std::iter::repeat_n(edge.ends, edge.count as usize));
    holes.extend(simple_loops(rest, context)?);
    Ok(holes)
}

impl Border<'_> {
    fn point(&self, vertex: u32) -> &Homogeneous {
        &self.corners[&vertex].0
    }

    /// The likeliest first. Edges of several holes may also happen to lie in one plane, but such a loop has no edge
    /// of its own, and seldom continues a face.
    fn flat_loops(&self) -> Result<Vec<FlatLoop>> {
        let mut tried: HashMap<OrientedPlane, HashSet<usize>> = HashMap::new();
        let mut loops = Vec::new();
        for (first, &BorderEdge { ends: [from, corner], .. }) in self.edges.iter().enumerate() {
            let around = Some(&self.corners[&corner].1).filter(|edges| edges.len() <= BUSIEST_START);
            for [_, to] in around
                .into_iter()
                .flatten()
                .map(|&edge| self.edges[edge].ends)
                .filter(|ends| ends[0] == corner)
            {
                self.context.check().and(self.context.check_memory(tried.len() * 512))?;
                let Some(plane) = Plane::through([from, corner, to].map(|it| self.point(it))) else {
                    continue;
                };
                if let Some(edges) = self.trace(first, &plane, tried.entry(plane.clone()).or_default())? {
                    loops.extend(self.judge(edges, &plane)?);
                }
            }
        }
        let mut claims = vec![0; self.edges.len()];
        loops.iter().flat_map(|it| &it.edges).for_each(|&edge| claims[edge] += 1);
        loops.sort_by_cached_key(|it| (it.edges.iter().all(|&edge| claims[edge] > 1), !it.continues_a_face));
        Ok(loops)
    }

    /// Greater if the three turn left.
    fn turn(&self, corners: [u32; 3], (plane, is_anticlockwise): &OrientedPlane) -> Result<Ordering> {
        let way = turn(corners.map(|it| plane.project(self.point(it))).each_ref(), self.context)?;
        Ok(if *is_anticlockwise { way } else { way.reverse() })
    }

    /// Follows the face on the left of an edge. `None` if it meets an edge that runs against it, or was `tried`.
    fn trace(
        &self,
        first: usize,
        plane: &OrientedPlane,
        tried: &mut HashSet<usize>,
    ) -> Result<Option<Vec<usize>>> {
        let mut edges = Vec::new();
        let mut edge = first;
        while tried.insert(edge) {
            self.context.check()?;
            edges.push(edge);
            let leads_on = |&next: &usize| self.edges[next].ends[0] == self.edges[edge].ends[1];
            match self.sharpest_left_turn(edge, plane)?.filter(leads_on) {
                Some(next) if next == first => return Ok(Some(edges)),
                Some(next) => edge = next,
                None => break,
            }
        }
        Ok(None)
    }

    fn sharpest_left_turn(&self, edge: usize, plane: &OrientedPlane) -> Result<Option<usize>> {
        let [from, corner] = self.edges[edge].ends;
        let mut best: Option<(usize, u32, Ordering)> = None;
        for &other in self.corners[&corner].1.iter().filter(|&&other| other != edge) {
            let [start, end] = self.edges[other].ends;
            let tip = if start == corner { end } else { start };
            if !plane.0.height(self.point(tip)).is_zero() {
                continue;
            }
            let side = self.turn([from, corner, tip], plane)?;
            let is_sharper = match best {
                Some((_, best_tip, best_side)) if best_side == side => {
                    self.turn([corner, best_tip, tip], plane)?.is_gt()
                }
                _ => best.is_none_or(|(.., best_side)| side > best_side),
            };
            best = if is_sharper { Some((other, tip, side)) } else { best };
        }
        Ok(best.map(|(other, ..)| other))
    }

    /// `None` if the face lies outside the loop, or if a filling would be folded flat onto a face beside it.
    fn judge(&self, edges: Vec<usize>, plane: &OrientedPlane) -> Result<Option<FlatLoop>> {
        let corners: Vec<u32> = edges.iter().map(|&edge| self.edges[edge].ends[0]).collect();
        let least = corners.iter().min();
        for at in 0..corners.len() {
            let bend = [0, 1, 2].map(|step| corners[(at + step) % corners.len()]);
            if Some(&bend[1]) == least && self.turn(bend, plane)?.is_le() {
                return Ok(None);
            }
        }
        let mut continues_a_face = false;
        for triangle in edges.iter().filter_map(|&edge| self.edges[edge].beside) {
            self.context.check()?;
            let points =
                self.draft.triangles()[triangle].map(|it| Homogeneous::from(&self.draft.vertices.point(it)));
            match Plane::through(points.each_ref()).filter(|beside| beside.0 == plane.0) {
                Some(beside) if beside.1 != plane.1 => return Ok(None),
                beside => continues_a_face |= beside.is_some(),
            }
        }
        Ok(Some(FlatLoop { edges, continues_a_face }))
    }
}

/// As many of the edges must arrive at each vertex as leave it, so a walk along them can only end in a loop.
fn simple_loops(edges: impl Iterator<Item = [u32; 2]>, context: Context) -> Result<Vec<Vec<u32>>> {
    let mut onward: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    edges.for_each(|[from, to]| onward.entry(from).or_default().push(to));
    let mut holes = Vec::new();
    let mut place_in_walk = HashMap::new();
    for start in onward.keys().copied().collect::<Vec<_>>() {
        let mut walk = vec![start];
        place_in_walk.insert(start, 0);
        while let Some(next) = walk.last().and_then(|last| onward.get_mut(last)?.pop()) {
            context.check()?;
            if let Some(&place) = place_in_walk.get(&next) {
                let hole = walk.split_off(place);
                hole.iter().for_each(|vertex| _ = place_in_walk.remove(vertex));
                holes.push(hole);
            }
            place_in_walk.insert(next, walk.len());
            walk.push(next);
        }
        place_in_walk.remove(&start);
    }
    Ok(holes)
}
