//! Exact geometry within one plane: its points, and their triangulation along given segments.

mod cells;
mod half_edges;
mod insertion;
mod plane;
mod point;
mod segments;

pub(crate) use cells::Triangulation;
pub(crate) use half_edges::HalfEdge;
pub(crate) use plane::Plane;
pub(crate) use point::{PlanePoint, turn};
