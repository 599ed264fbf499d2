//! An exact change of frame that brings meshes near the origin and near size 1, where the float filters decide the
//! most.

use std::array::from_fn;
use std::sync::Arc;

use super::bounds::Bounds;
use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::instance::{Instance, TriangleId};
use crate::geometry::shape::transform::Transform;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::vector::{Point, add, divide, scaled, sub};
use crate::number::Number;
use crate::runtime::context::Context;

/// A point p of the world is `(p - origin) * scale` in it.
pub(crate) struct LocalFrame {
    origin: Point,
    pub(crate) scale: Number,
}

impl LocalFrame {
    /// It is the world's own if that serves, which saves copying the meshes.
    pub(crate) fn around(meshes: &[&Mesh], context: Context) -> Result<Self> {
        let world = Self { origin: [Number::ZERO; 3], scale: Number::ONE };
        let mut aabb = Aabb::EMPTY;
        for mesh in meshes {
            aabb = aabb.union(&mesh.assembly.instance_tree(context)?.aabb());
        }
        // The float box of a placed mesh can be far larger than the mesh, if its coordinates cancel or the map is
        // uneven. So a sample of corners must confirm the size.
        if is_ordinary(&aabb) && sampled_size(meshes) > aabb.diagonal() / 32.0 {
            return Ok(world);
        }
        let mut corners = Vec::new();
        for mesh in meshes {
            corners.extend(mesh.assembly.bounds(context)?.into_iter().flat_map(|it| [it.min, it.max]));
        }
        let Some(bounds) = Bounds::around(&corners).filter(|it| it.min != it.max) else { return Ok(world) };
        let exponent = bounds.squared_size().binary_exponent() / 2;
        // Whole multiples of a power of two keep short coordinates short.
        let unit = Number::scaled(1, 2, exponent);
        let origin = from_fn(|axis| (&bounds.min[axis] / &unit).floor() * &unit);
        Ok(Self { origin, scale: Number::scaled(1, 2, -exponent) })
    }

    pub(crate) fn place(&self, mesh: &Mesh, context: Context) -> Result<Mesh> {
        if self.is_world() { Ok(mesh.clone()) } else { mesh.placed_within(&self.map(), context) }
    }

    /// Takes a mesh in the frame back to the world.
    pub(crate) fn unplace(&self, mesh: &Mesh) -> Mesh {
        if self.is_world() { mesh.clone() } else { mesh.placed(&self.map().inverse()) }
    }

    fn is_world(&self) -> bool {
        self.scale == Number::ONE && self.origin.iter().all(Number::is_zero)
    }

    fn map(&self) -> Transform {
        let scaling =
            Transform::scaling(from_fn(|_| self.scale.clone())).expect("a power of two is not zero");
        Transform::translation(self.origin.each_ref().map(|x| -x)).then(&scaling)
    }

    /// The mesh over one list of vertices, whose floats are then as near as floats can be.
    pub(crate) fn flatten(&self, mesh: &Mesh, context: Context) -> Result<Arc<IndexedMesh>> {
        self.place(mesh, context)?.assembly.flattened(context)
    }

    /// The mesh as one instance. It keeps its own vertices and trees if their floats are about as good.
    pub(crate) fn instance(&self, mesh: &Mesh, context: Context) -> Result<Instance> {
        let mut placed = self.place(mesh, context)?;
        let is_near = |only: &Instance| {
            let is_similar = only.placement.as_ref().is_none_or(|it| it.squared_scale.is_some());
            only.mesh.bvh(context).map(|tree| is_similar && is_ordinary(&tree.aabb()))
        };
        if !placed.assembly.only().map_or(Ok(false), is_near)? {
            placed = placed.assembly.flattened(context)?.into();
        }
        Ok(placed.assembly.instances()[0].clone())
    }

    pub(crate) fn point_in_frame(&self, point: &Point) -> Point {
        scaled(&sub(point, &self.origin), &self.scale)
    }

    pub(crate) fn point_in_world(&self, point: &Point) -> Point {
        add(&divide(point, &self.scale), &self.origin)
    }

    /// For an area, or the square of a length.
    pub(crate) fn square_in_world(&self, square: &Number) -> Number {
        square / (&self.scale * &self.scale)
    }
}

fn is_ordinary(aabb: &Aabb) -> bool {
    (1e-3..1e6).contains(&aabb.diagonal()) && aabb.magnitude() < 32.0 * aabb.diagonal()
}

/// At most the diagonal of the meshes' bounds.
fn sampled_size(meshes: &[&Mesh]) -> f64 {
    let mut inner = Aabb::EMPTY;
    for assembly in meshes.iter().map(|mesh| &mesh.assembly) {
        let count = assembly.triangle_count();
        for triangle in (0..count).step_by(count / 16 + 1) {
            for corner in assembly.approx_corners(TriangleId::new(triangle)) {
                let [low, high] = Aabb::around(corner).corners;
                inner = inner.union(&Aabb { corners: [high, low] });
            }
        }
    }
    inner.extents().into_iter().fold(0.0, f64::max)
}
