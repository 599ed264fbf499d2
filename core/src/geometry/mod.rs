//! Rays, boxes, meshes and solids. Each room uses only those that are declared before it.

pub(crate) mod listed;
pub(crate) mod union_find;
pub(crate) mod vector;

pub(crate) mod homogeneous;

pub(crate) mod predicates;

pub(crate) mod shape;

pub(crate) mod spatial;

pub(crate) mod planar;

pub(crate) mod mesh;

pub(crate) mod query;

pub(crate) mod boolean;

pub(crate) mod repair;

pub(crate) mod mass;

pub(crate) mod report;

pub use boolean::solid::{Location, Solid};
pub use listed::Listed;
pub use mass::material::MaterialMeasures;
pub use mass::moments::MassProperties;
pub use mass::solid_measures::SolidMeasures;
pub use mass::tetrahedra::TetrahedraMeasures;
pub use mesh::Mesh;
pub use mesh::fault::{BadEdges, Fault};
pub use mesh::field::Field;
pub use mesh::tetrahedral::TetrahedralMesh;
pub(crate) use mesh::triangulate::split_polygon;
pub use mesh::unit::Unit;
pub use mesh::vertices::Vertices;
pub use query::bounds::Bounds;
pub use query::points::closest_arrays::ClosestPoints;
pub use query::points::closest_point::ClosestPoint;
pub use query::points::point_location::ElementLocation;
pub use query::rays::arrays::RayHits;
pub use query::rays::box_cast::BoxSet;
pub use query::rays::ray_cast::{Surface, SurfaceHit};
pub use query::rays::scan::Finding;
pub use repair::Repairs;
pub use report::bodies::Bodies;
pub use report::elements::{ElementInspection, PoorElement};
pub use report::features::alignment::Alignment;
pub use report::features::holes::{Bore, BoreStep};
pub use report::features::overhangs::{Orienting, Overhang, OverhangOptions, Overhangs, Up};
pub use report::fit::change::{Change, ChangeKind, MaterialChanges};
pub use report::fit::changes::{Comparison, Deviation};
pub use report::fit::clearance::Clearance;
pub use report::fit::depth::Depth;
pub use report::fit::motion::{Motion, MotionVerdict};
pub use report::fit::pairs::ClearanceOptions;
pub use report::fit::relation::Relation;
pub use report::inspection::{Hole, Inspection, PartExtent, Shell};
pub use report::intersecting_faces::SelfIntersection;
pub use report::rounding::flaw::Flaw;
pub use report::section::{Section, SectionLoop};
pub use report::walls::{ThinKind, ThinPlace, ThinWalls, ThinnestWall};
pub use shape::cuboid::{BoxHit, Cuboid, Face};
pub use shape::plane::CuttingPlane;
pub use shape::ray::{CastOptions, Interval, Ray};
pub use shape::tetrahedron::{Orientation, Tetrahedron};
pub use shape::transform::Transform;
pub use vector::Point;
