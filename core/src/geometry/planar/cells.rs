//! A finished triangulation, and the winding numbers of its triangles.

use super::half_edges::{HalfEdge, HalfEdges};
use super::point::PlanePoint;
use crate::error::Result;
use crate::runtime::context::Context;

/// A constrained triangulation of the whole plane. Its triangles are called cells, and those far out have corners at
/// infinity. Segments may cross, touch and overlap.
pub(crate) struct Triangulation {
    tiling: HalfEdges,
    /// The vertex of each point that was given.
    pub(crate) vertex_of: Vec<u32>,
    /// Each half-edge's cell. Cell 0 is what lies outside the plane.
    cell_of: Vec<u32>,
    first_sides: Vec<HalfEdge>,
}

impl Triangulation {
    /// `segments` are pairs of indices into `points`.
    pub(crate) fn new(points: &[PlanePoint], segments: &[[u32; 2]], context: Context) -> Result<Self> {
        let mut tiling = HalfEdges::new();
        let vertex_of = tiling.insert_points(points, context)?;
        tiling
            .insert_segments(segments.iter().map(|ends| ends.map(|end| vertex_of[end as usize])), context)?;

        let mut cell_of = vec![u32::MAX; tiling.count()];
        let mut first_sides = Vec::with_capacity(tiling.count() / 3);
        for edge in HalfEdges::OUTSIDE.into_iter().chain((0..tiling.count() as u32).map(HalfEdge)) {
            if cell_of[edge.index()] == u32::MAX {
                tiling.sides(edge).iter().for_each(|side| cell_of[side.index()] = first_sides.len() as u32);
                first_sides.push(edge);
            }
        }
        Ok(Self { tiling, vertex_of, cell_of, first_sides })
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.tiling.points.len()
    }

    pub(crate) fn point(&self, vertex: u32) -> &PlanePoint {
        self.tiling.point(vertex)
    }

    /// Anticlockwise.
    pub(crate) fn sides(&self, cell: usize) -> [HalfEdge; 3] {
        self.tiling.sides(self.first_sides[cell])
    }

    pub(crate) fn corners(&self, cell: usize) -> [u32; 3] {
        self.sides(cell).map(|side| self.tiling.start(side))
    }

    pub(crate) fn ends(&self, side: HalfEdge) -> [u32; 2] {
        [self.tiling.start(side), self.tiling.end(side)]
    }

    pub(crate) fn cell_of(&self, side: HalfEdge) -> usize {
        self.cell_of[side.index()] as usize
    }

    /// An edge must join the two vertices.
    pub(crate) fn cell_left_of(&self, [from, to]: [u32; 2]) -> usize {
        self.cell_of(self.tiling.edge_between(from, to).expect("an edge joins them"))
    }

    /// The segments that are crossed on entering a cell by this side: each with 1 if that is from its right to its
    /// left, and else -1.
    pub(crate) fn crossings(&self, side: HalfEdge) -> impl Iterator<Item = (usize, i64)> {
        self.tiling.segments_along(side).map(|(segment, is_along)| (segment, if is_along { 1 } else { -1 }))
    }

    /// How often the segments wind around each cell, anticlockwise, if each counts `weight` times. So weighted, they
    /// must make closed loops.
    pub(crate) fn winding_numbers(&self, weight: impl Fn(usize) -> i64) -> Vec<i64> {
        let mut windings = vec![None; self.first_sides.len()];
        windings[0] = Some(0);
        let mut waiting = vec![(0, 0)];
        while let Some((cell, winding)) = waiting.pop() {
            for entry in self.sides(cell).map(HalfEdge::twin) {
                let beyond = self.cell_of(entry);
                if windings[beyond].is_none() {
                    let step: i64 = self.crossings(entry).map(|(segment, sign)| sign * weight(segment)).sum();
                    windings[beyond] = Some(winding + step);
                    waiting.push((beyond, winding + step));
                }
            }
        }
        windings.into_iter().flatten().collect()
    }

    /// The cells that the segments wind around, each turning the way that they do, as indices of the given points.
    /// `None` if such a cell has a corner at which two segments cross.
    pub(crate) fn enclosed_triangles(&self, weight: impl Fn(usize) -> i64) -> Option<Vec<[u32; 3]>> {
        let mut given_as = vec![None; self.vertex_count()];
        (0..).zip(&self.vertex_of).for_each(|(index, &vertex)| given_as[vertex as usize] = Some(index));
        let mut triangles = Vec::new();
        for (cell, winding) in self.winding_numbers(weight).into_iter().enumerate().filter(|it| it.1 != 0) {
            let [a, b, c] = self.corners(cell).map(|vertex| given_as[vertex as usize]);
            let triangle = if winding > 0 { [a?, b?, c?] } else { [c?, b?, a?] };
            triangles.extend(std::iter::repeat_n(triangle, winding.unsigned_abs() as usize));
        }
        Some(triangles)
    }
}
