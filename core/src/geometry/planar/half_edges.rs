//! Triangles that tile the whole plane, and the three local changes that build them.
//!
//! The first three vertices lie at infinity, so every finite point falls within some triangle.

use std::cmp::Ordering;

use super::point::{PlanePoint, is_certainly_in_circle, turn};
use crate::error::Result;
use crate::runtime::context::Context;

/// One direction of an edge, with its triangle on the left. It keeps its number through every change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct HalfEdge(pub(super) u32);

impl HalfEdge {
    #[inline]
    pub(crate) fn twin(self) -> Self {
        Self(self.0 ^ 1)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// One link in a list of the segments that run along an edge. Both parts of a split edge share their list.
#[derive(Clone, Copy)]
struct Mark {
    segment: u32,
    /// The last bit of the half-edge that runs the same way as the segment.
    direction: u32,
    earlier: Option<u32>,
}

pub(super) struct HalfEdges {
    pub(super) points: Vec<PlanePoint>,
    /// For each vertex, a half-edge that starts there.
    pub(super) leaving: Vec<HalfEdge>,
    starts: Vec<u32>,
    nexts: Vec<HalfEdge>,
    /// For each edge, the head of its list.
    last_marks: Vec<Option<u32>>,
    marks: Vec<Mark>,
    pub(super) bytes: usize,
}

impl HalfEdges {
    /// The half-edges around the plane's outside, which belong to no triangle.
    pub(super) const OUTSIDE: [HalfEdge; 3] = [HalfEdge(5), HalfEdge(3), HalfEdge(1)];

    pub(super) fn new() -> Self {
        // Few rows of points follow these directions, so floats settle nearly every test against them.
        let points = [[1009, 37], [-541, 859], [-467, -887]].map(PlanePoint::at_infinity).into();
        let inside = [0, 2, 4].map(HalfEdge);
        let mut tiling = Self {
            points,
            leaving: inside.into(),
            starts: vec![0, 1, 1, 2, 2, 0],
            nexts: vec![HalfEdge(0); 6],
            last_marks: vec![None; 3],
            marks: Vec::new(),
            bytes: 0,
        };
        tiling.link(inside);
        tiling.link(Self::OUTSIDE);
        tiling
    }

    pub(super) fn count(&self) -> usize {
        self.starts.len()
    }

    #[inline]
    pub(super) fn start(&self, edge: HalfEdge) -> u32 {
        self.starts[edge.index()]
    }

    #[inline]
    pub(super) fn end(&self, edge: HalfEdge) -> u32 {
        self.start(edge.twin())
    }

    #[inline]
    pub(super) fn next(&self, edge: HalfEdge) -> HalfEdge {
        self.nexts[edge.index()]
    }

    /// The sides of its triangle, from this one on.
    #[inline]
    pub(super) fn sides(&self, edge: HalfEdge) -> [HalfEdge; 3] {
        [edge, self.next(edge), self.next(self.next(edge))]
    }

    /// The third corner of its triangle.
    #[inline]
    pub(super) fn apex(&self, edge: HalfEdge) -> u32 {
        self.end(self.next(edge))
    }

    #[inline]
    pub(super) fn point(&self, vertex: u32) -> &PlanePoint {
        &self.points[vertex as usize]
    }

    #[inline]
    pub(super) fn turn(&self, [a, b, c]: [u32; 3], context: Context) -> Result<Ordering> {
        turn([self.point(a), self.point(b), self.point(c)], context)
    }

    /// The segments that run along a half-edge, each with whether it runs the same way.
    #[inline]
    pub(super) fn segments_along(&self, edge: HalfEdge) -> impl Iterator<Item = (usize, bool)> {
        let mark = |at: Option<u32>| at.map(|at| self.marks[at as usize]);
        std::iter::successors(mark(self.last_marks[edge.index() / 2]), move |later| mark(later.earlier))
            .map(move |mark| (mark.segment as usize, mark.direction == edge.0 & 1))
    }

    /// Records that a segment runs along this half-edge, which is then never flipped.
    pub(super) fn mark(&mut self, edge: HalfEdge, segment: usize) {
        let earlier = self.last_marks[edge.index() / 2].replace(self.marks.len() as u32);
        self.marks.push(Mark { segment: segment as u32, direction: edge.0 & 1, earlier });
        self.bytes += size_of::<Mark>();
    }

    fn link(&mut self, [a, b, c]: [HalfEdge; 3]) {
        self.nexts[a.index()] = b;
        self.nexts[b.index()] = c;
        self.nexts[c.index()] = a;
    }

    fn add_edge(&mut self, from: u32, to: u32) -> HalfEdge {
        let edge = HalfEdge(self.starts.len() as u32);
        self.starts.extend([from, to]);
        self.nexts.extend([edge; 2]);
        self.last_marks.push(None);
        edge
    }

    /// The next edge to be added must start at it.
    fn add_vertex(&mut self, point: PlanePoint) -> u32 {
        const FOR_ITS_EDGES: usize = 128;
        self.bytes += point.bytes() + FOR_ITS_EDGES;
        self.points.push(point);
        self.leaving.push(HalfEdge(self.starts.len() as u32));
        self.points.len() as u32 - 1
    }

    /// Adds a vertex within the triangle of `edge`. The sides of that triangle go onto `suspects`.
    pub(super) fn split_triangle(
        &mut self,
        edge: HalfEdge,
        point: PlanePoint,
        suspects: &mut Vec<HalfEdge>,
    ) -> u32 {
        let vertex = self.add_vertex(point);
        let sides = self.sides(edge);
        let spokes = sides.map(|side| self.add_edge(vertex, self.start(side)));
        for at in 0..3 {
            self.link([sides[at], spokes[(at + 1) % 3].twin(), spokes[at]]);
        }
        suspects.extend(sides);
        vertex
    }

    /// Adds a vertex within an edge. The four sides around that edge go onto `suspects`.
    pub(super) fn split_edge(
        &mut self,
        edge: HalfEdge,
        point: PlanePoint,
        suspects: &mut Vec<HalfEdge>,
    ) -> u32 {
        // Both parts must run the way that their marks count from.
        let [first_part, end_to_left, left_to_start] = self.sides(HalfEdge(edge.0 & !1));
        let [back, start_to_right, right_to_end] = self.sides(first_part.twin());
        let vertex = self.add_vertex(point);
        let end = std::mem::replace(&mut self.starts[back.index()], vertex);
        let second_part = self.add_edge(vertex, end);
        self.last_marks[second_part.index() / 2] = self.last_marks[edge.index() / 2];
        self.leaving[end as usize] = end_to_left;

        let to_left = self.add_edge(vertex, self.start(left_to_start));
        let to_right = self.add_edge(vertex, self.start(right_to_end));
        self.link([first_part, to_left, left_to_start]);
        self.link([second_part, end_to_left, to_left.twin()]);
        self.link([back, start_to_right, to_right.twin()]);
        self.link([second_part.twin(), to_right, right_to_end]);
        suspects.extend([end_to_left, left_to_start, start_to_right, right_to_end]);
        vertex
    }

    /// Whether the two triangles along an edge make a strictly convex quadrilateral.
    pub(super) fn can_flip(&self, edge: HalfEdge, context: Context) -> Result<bool> {
        let left = self.apex(edge);
        let right = self.apex(edge.twin());
        Ok(self.turn([right, left, self.start(edge)], context)?.is_gt()
            && self.turn([left, right, self.end(edge)], context)?.is_gt())
    }

    /// Makes the edge the other diagonal of its quadrilateral, and returns the sides of that.
    pub(super) fn flip(&mut self, edge: HalfEdge) -> [HalfEdge; 4] {
        let [_, end_to_left, left_to_start] = self.sides(edge);
        let [back, start_to_right, right_to_end] = self.sides(edge.twin());
        for side in [start_to_right, end_to_left] {
            self.leaving[self.starts[side.index()] as usize] = side;
        }
        self.starts[edge.index()] = self.start(right_to_end);
        self.starts[back.index()] = self.start(left_to_start);
        self.link([edge, left_to_start, start_to_right]);
        self.link([back, right_to_end, end_to_left]);
        [end_to_left, left_to_start, start_to_right, right_to_end]
    }

    /// Lawson's flips towards a Delaunay triangulation. They only improve the triangles' shapes, so an edge that floats
    /// cannot judge stays. Each flip removes an edge to infinity or lowers the lifted surface, so they end.
    pub(super) fn improve(&mut self, suspects: &mut Vec<HalfEdge>, context: Context) -> Result<()> {
        while let Some(edge) = suspects.pop() {
            let [from, to, left, right] =
                [self.start(edge), self.end(edge), self.apex(edge), self.apex(edge.twin())]
                    .map(|it| self.point(it));
            if !left.is_finite() || !right.is_finite() || self.last_marks[edge.index() / 2].is_some() {
                continue;
            }
            let is_worse = if from.is_finite() && to.is_finite() {
                is_certainly_in_circle([from, to, left], right)
            } else {
                self.can_flip(edge, context)?
            };
            if is_worse {
                suspects.extend(self.flip(edge));
            }
        }
        Ok(())
    }
}
