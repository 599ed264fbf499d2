//! Puts points into a triangulation.

use std::cmp::{Ordering, Reverse};

use super::half_edges::{HalfEdge, HalfEdges};
use super::point::{PlanePoint, turn};
use crate::error::Result;
use crate::geometry::spatial::morton::along_curve;
use crate::runtime::context::Context;

enum Site {
    InTriangle(HalfEdge),
    OnEdge(HalfEdge),
    AtVertex(u32),
}

impl HalfEdges {
    /// Returns each point's vertex. Equal points get the same one.
    pub(super) fn insert_points(&mut self, points: &[PlanePoint], context: Context) -> Result<Vec<u32>> {
        let mut vertices = vec![0; points.len()];
        let mut suspects = Vec::new();
        let mut last_vertex = 0;
        for (turn, index) in insertion_order(points, context).into_iter().enumerate() {
            context.check_turn(turn).and(context.check_memory(self.bytes))?;
            let point = &points[index];
            last_vertex = match self.walk_to(point, self.leaving[last_vertex as usize], context)? {
                Site::InTriangle(side) => self.split_triangle(side, point.clone(), &mut suspects),
                Site::OnEdge(edge) => self.split_edge(edge, point.clone(), &mut suspects),
                Site::AtVertex(vertex) => vertex,
            };
            vertices[index] = last_vertex;
            self.improve(&mut suspects, context)?;
        }
        Ok(vertices)
    }

    /// The stochastic walk of Devillers, Pion and Teillaud. Trying the sides in a fixed order could go round for ever.
    fn walk_to(&self, point: &PlanePoint, start: HalfEdge, context: Context) -> Result<Site> {
        let side_of = |edge| turn([self.point(self.start(edge)), self.point(self.end(edge)), point], context);
        let mut coin = fastrand::Rng::with_seed(0);
        let mut entry = start;
        let mut entry_side = side_of(start)?;
        if entry_side.is_lt() {
            entry = start.twin();
            entry_side = Ordering::Greater;
        }
        'triangles: loop {
            let [_, second, third] = self.sides(entry);
            let mut through = entry_side.is_eq().then_some(entry);
            for side in if coin.bool() { [second, third] } else { [third, second] } {
                match (side_of(side)?, through) {
                    (Ordering::Less, _) => {
                        entry = side.twin();
                        entry_side = Ordering::Greater;
                        continue 'triangles;
                    }
                    (Ordering::Equal, Some(other)) => {
                        return Ok(Site::AtVertex(self.start(if self.next(other) == side {
                            side
                        } else {
                            other
                        })));
                    }
                    (Ordering::Equal, None) => through = Some(side),
                    (Ordering::Greater, _) => {}
                }
            }
            return Ok(through.map_or(Site::InTriangle(entry), Site::OnEdge));
        }
    }
}

/// Ever finer samples, each along a space-filling curve. The samples keep flips few, and the curve keeps walks short.
fn insertion_order(points: &[PlanePoint], context: Context) -> Vec<usize> {
    const TOO_FEW_TO_MATTER: usize = 16;
    if points.len() <= TOO_FEW_TO_MATTER {
        return (0..points.len()).collect();
    }
    let curve = along_curve(context, points.len(), |index| points[index].near());
    let mut ranks: Vec<usize> = (0..points.len()).collect();
    ranks.sort_by_key(|rank| Reverse(rank.trailing_zeros() / 2));
    ranks.into_iter().map(|rank| curve[rank] as usize).collect()
}
