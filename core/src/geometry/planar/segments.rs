//! Makes each segment a chain of edges, by Sloan's flips. Where two segments cross, both get a vertex.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::collections::VecDeque;

use super::half_edges::{HalfEdge, HalfEdges};
use super::point::Line;
use crate::error::Result;
use crate::geometry::union_find::UnionFind;
use crate::runtime::context::Context;

struct Segment {
    ends: [u32; 2],
    line: OnceCell<Line>,
}

struct Insertion<'a> {
    tiling: &'a mut HalfEdges,
    segments: Vec<Segment>,
    /// The segments that have shared an edge, and so lie in one line.
    collinear: UnionFind,
    /// The edges that the segment crosses on its way to its next vertex.
    crossed: VecDeque<HalfEdge>,
    /// The edges whose triangles have changed.
    suspects: Vec<HalfEdge>,
    context: Context<'a>,
}

impl HalfEdges {
    /// Each segment is given by its two vertices. One whose ends are the same is passed over.
    pub(super) fn insert_segments(
        &mut self,
        segments: impl Iterator<Item = [u32; 2]>,
        context: Context,
    ) -> Result<()> {
        let segments: Vec<Segment> = segments.map(|ends| Segment { ends, line: OnceCell::new() }).collect();
        let collinear = UnionFind::singletons(segments.len());
        let mut insertion = Insertion {
            tiling: self,
            segments,
            collinear,
            crossed: VecDeque::new(),
            suspects: Vec::new(),
            context,
        };
        (0..insertion.segments.len()).try_for_each(|segment| insertion.insert(segment))
    }

    /// The half-edges that start at a finite vertex, anticlockwise.
    fn spokes(&self, vertex: u32) -> impl Iterator<Item = HalfEdge> {
        let first = self.leaving[vertex as usize];
        let following =
            move |&spoke: &HalfEdge| Some(self.sides(spoke)[2].twin()).filter(|&next| next != first);
        std::iter::successors(Some(first), following)
    }

    pub(super) fn edge_between(&self, from: u32, to: u32) -> Option<HalfEdge> {
        // One end may be the hub of a large fan, so the other is searched as well.
        let mut both = self.spokes(from).zip(self.spokes(to).map(HalfEdge::twin));
        both.find_map(|pair| {
            [pair.0, pair.1].into_iter().find(|&edge| self.start(edge) == from && self.end(edge) == to)
        })
    }
}

impl Insertion<'_> {
    fn insert(&mut self, segment: usize) -> Result<()> {
        let [mut reached, last] = self.segments[segment].ends;
        let mut behind = reached;
        let mut turn = 0;
        while reached != last {
            self.context.check_turn(turn).and(self.context.check_memory(self.tiling.bytes))?;
            turn += 1;
            let known =
                if behind == reached { None } else { self.marked_edge_on(segment, [behind, reached]) };
            let edge = match known.or_else(|| self.tiling.edge_between(reached, last)) {
                Some(edge) => edge,
                None => self.next_edge(segment, [behind, reached])?,
            };
            behind = std::mem::replace(&mut reached, self.tiling.end(edge));
            if let Some((other, _)) = self.tiling.segments_along(edge).next() {
                self.collinear.join(segment as u32, other as u32);
            }
            self.tiling.mark(edge, segment);
            self.tiling.improve(&mut self.suspects, self.context)?;
        }
        Ok(())
    }

    /// The edge that leads on from `hub`, if another segment in the same line has made it. Many may run along one line,
    /// and to tell that by arithmetic takes exact numbers at every vertex.
    fn marked_edge_on(&mut self, segment: usize, [behind, hub]: [u32; 2]) -> Option<HalfEdge> {
        let Self { tiling, collinear, .. } = self;
        let line = collinear.lowest(segment as u32);
        tiling.spokes(hub).filter(|&spoke| tiling.end(spoke) != behind).find(|&spoke| {
            tiling
                .segments_along(spoke)
                .next()
                .is_some_and(|(other, _)| collinear.lowest(other as u32) == line)
        })
    }

    /// Greater if the vertex lies to the segment's left.
    fn side_of(&self, segment: usize, vertex: u32) -> Result<Ordering> {
        let [from, to] = self.segments[segment].ends;
        if vertex == to || vertex == from {
            Ok(Ordering::Equal)
        } else {
            self.tiling.turn([from, to, vertex], self.context)
        }
    }

    /// Makes the edge that leads on along the segment from a vertex of it. `behind` is also on it.
    fn next_edge(&mut self, segment: usize, [behind, from]: [u32; 2]) -> Result<HalfEdge> {
        let (spoke, side) = self.last_spoke_before(segment, [behind, from])?;
        if side.is_eq() {
            return Ok(spoke);
        }
        let to = self.walk(segment, self.tiling.next(spoke))?;
        self.flip_crossed_edges(segment, [from, to])?;
        Ok(self.tiling.edge_between(from, to).expect("no edge crosses it any more"))
    }

    /// The spoke that runs along the segment or is the nearest on its right, and which of these it does.
    fn last_spoke_before(&self, segment: usize, [behind, hub]: [u32; 2]) -> Result<(HalfEdge, Ordering)> {
        let mut previous = None;
        for spoke in self.tiling.spokes(hub).chain([self.tiling.leaving[hub as usize]]) {
            let side = match self.tiling.end(spoke) {
                end if end == behind => Ordering::Equal,
                end => self.side_of(segment, end)?,
            };
            match previous.replace((spoke, side)) {
                Some(found @ (_, Ordering::Less | Ordering::Equal)) if side.is_gt() => return Ok(found),
                _ => {}
            }
        }
        unreachable!("triangles surround every finite vertex")
    }

    /// Follows the segment across an edge, which runs from its right to its left, and on to its next vertex. It makes
    /// that vertex if it comes to another segment first.
    fn walk(&mut self, segment: usize, mut edge: HalfEdge) -> Result<u32> {
        loop {
            let other = self.tiling.segments_along(edge).next();
            if let Some((other, _)) = other {
                let crossing = self.line(segment).meet(self.line(other));
                return Ok(self.tiling.split_edge(edge, crossing, &mut self.suspects));
            }
            self.crossed.push_back(edge);
            let [_, right_to_apex, apex_to_left] = self.tiling.sides(edge.twin());
            let apex = self.tiling.start(apex_to_left);
            edge = match self.side_of(segment, apex)? {
                Ordering::Equal => return Ok(apex),
                Ordering::Greater => right_to_apex,
                Ordering::Less => apex_to_left,
            };
        }
    }

    fn line(&self, segment: usize) -> &Line {
        let Segment { ends: [from, to], line } = &self.segments[segment];
        line.get_or_init(|| Line::through(self.tiling.point(*from), self.tiling.point(*to)))
    }

    /// Among the edges that cross a segment, one can always be flipped.
    fn flip_crossed_edges(&mut self, segment: usize, ends: [u32; 2]) -> Result<()> {
        let mut turn = 0;
        while let Some(edge) = self.crossed.pop_front() {
            turn += 1;
            self.context.check_turn(turn)?;
            if self.tiling.can_flip(edge, self.context)? {
                self.tiling.flip(edge);
                let [from, to] = [self.tiling.start(edge), self.tiling.end(edge)];
                if ends.contains(&from)
                    || ends.contains(&to)
                    || self.side_of(segment, from)? == self.side_of(segment, to)?
                {
                    self.suspects.push(edge);
                    continue;
                }
            }
            self.crossed.push_back(edge);
        }
        Ok(())
    }
}
