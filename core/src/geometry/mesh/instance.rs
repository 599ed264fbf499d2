//! An indexed mesh at its place in the world. Moving one copies nothing and keeps its tree.

use std::borrow::Cow;
use std::sync::Arc;

use super::indexed::IndexedMesh;
use super::vertices::Vertices;
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::shape::ray::Ray;
use crate::geometry::shape::transform::{ApproxTransform, Transform};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Subtree;
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::vector::Point;
use crate::number::{Approx, Number};
use crate::runtime::context::Context;

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub(crate) mesh: Arc<IndexedMesh>,
    pub(crate) placement: Option<Arc<Placement>>,
    /// What comes before it in its assembly.
    pub(crate) first: Offsets,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Offsets {
    pub(crate) triangle: usize,
    /// Among the stored vertices.
    pub(crate) vertex: u32,
    pub(crate) face: usize,
    pub(crate) vertex_number: u32,
}

/// A map from a mesh's own frame to the world, with what queries need of it.
#[derive(Debug)]
pub(crate) struct Placement {
    pub(crate) to_world: Transform,
    pub(crate) to_frame: Transform,
    pub(crate) approx_to_world: ApproxTransform,
    pub(crate) approx_to_frame: ApproxTransform,
    /// What squared lengths are multiplied by, if that is the same in every direction.
    pub(crate) squared_scale: Option<Number>,
    is_mirror: bool,
}

impl Placement {
    fn new(to_world: Transform) -> Self {
        let to_frame = to_world.inverse().reduced();
        Self {
            approx_to_world: to_world.approx(),
            approx_to_frame: to_frame.approx(),
            squared_scale: to_world.squared_scale(),
            is_mirror: to_world.determinant().sign().is_lt(),
            to_world,
            to_frame,
        }
    }
}

pub(crate) type BoxedTriangle = (usize, [[Approx; 3]; 3], Aabb);

/// A triangle, numbered through all instances of an assembly. A bare index counts within one instance or one
/// topology, and a face is the caller's own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TriangleId(pub(crate) u32);

impl TriangleId {
    #[inline(always)]
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A triangle, by its instance and its index there.
#[derive(Clone, Copy)]
pub(crate) struct InstanceTriangle<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) index: usize,
}

impl InstanceTriangle<'_> {
    #[inline(always)]
    pub(crate) fn id(self) -> TriangleId {
        self.instance.id(self.index)
    }

    pub(crate) fn corners(self) -> [Point; 3] {
        self.instance.corners(self.index)
    }

    #[inline(always)]
    pub(crate) fn approx_corners(self) -> [[Approx; 3]; 3] {
        self.instance.approx_corners(self.index)
    }

    /// The corners of two [on a small lattice](Vertices::on_small_lattice), each in some order, unless one is placed.
    #[inline]
    pub(crate) fn on_small_lattice(pair: [Self; 2], orders: [[usize; 3]; 2]) -> Option<[[i128; 3]; 6]> {
        let corner = |which: usize, at: usize| {
            let mesh = &pair[which].instance.mesh;
            (&*mesh.vertices, mesh.triangles[pair[which].index][orders[which][at]])
        };
        if pair.iter().any(|it| it.instance.placement.is_some()) {
            return None;
        }
        Vertices::on_small_lattice([
            corner(0, 0),
            corner(0, 1),
            corner(0, 2),
            corner(1, 0),
            corner(1, 1),
            corner(1, 2),
        ])
    }

    /// Its corners among the assembly's stored vertices.
    #[inline]
    pub(crate) fn vertices(self) -> [u32; 3] {
        let Self { instance, index } = self;
        instance.ordered(instance.mesh.triangles[index]).map(|vertex| instance.first.vertex + vertex)
    }
}

/// Triangles and vertices are counted within the instance here, and positions are in the world.
impl Instance {
    #[inline(always)]
    pub(crate) fn id(&self, triangle: usize) -> TriangleId {
        TriangleId::new(self.first.triangle + triangle)
    }

    pub(crate) fn placed(&self, transform: &Transform) -> Self {
        let to_world =
            self.placement.as_ref().map_or_else(|| transform.clone(), |it| it.to_world.then(transform));
        Self { placement: Some(Arc::new(Placement::new(to_world))), ..self.clone() }
    }

    #[inline(always)]
    pub(super) fn is_mirrored(&self) -> bool {
        self.placement.as_ref().is_some_and(|placement| placement.is_mirror)
    }

    /// A mirror reverses the order of a triangle's corners, so that outside stays outside.
    #[inline(always)]
    pub(crate) fn ordered<T>(&self, mut corners: [T; 3]) -> [T; 3] {
        if self.is_mirrored() {
            corners.swap(0, 2);
        }
        corners
    }

    #[inline(always)]
    pub(crate) fn approx_map(&self) -> Option<&ApproxTransform> {
        self.placement.as_ref().map(|placement| &placement.approx_to_world)
    }

    #[inline]
    pub(crate) fn ray_in_frame<'a>(&self, ray: &'a Ray) -> Cow<'a, Ray> {
        self.placement.as_ref().map_or(Cow::Borrowed(ray), |it| Cow::Owned(it.to_frame.apply_to_ray(ray)))
    }

    pub(crate) fn point(&self, vertex: u32) -> Point {
        let point = self.mesh.vertices.point(vertex);
        match &self.placement {
            Some(placement) => placement.to_world.apply(&point),
            None => point,
        }
    }

    pub(crate) fn homogeneous(&self, vertex: u32) -> Homogeneous {
        if self.placement.is_some() {
            (&self.point(vertex)).into()
        } else {
            self.mesh.vertices.homogeneous(vertex)
        }
    }

    #[inline(always)]
    pub(crate) fn approx_point(&self, vertex: u32) -> [Approx; 3] {
        let point = self.mesh.vertices.approx_point(vertex);
        if let Some(map) = self.approx_map() { map.apply(&point) } else { point }
    }

    pub(crate) fn corners(&self, triangle: usize) -> [Point; 3] {
        self.ordered(self.mesh.triangles[triangle]).map(|vertex| self.point(vertex))
    }

    #[inline(always)]
    pub(crate) fn approx_corners(&self, triangle: usize) -> [[Approx; 3]; 3] {
        let [a, b, c] = self.ordered(self.mesh.triangles[triangle]);
        [self.approx_point(a), self.approx_point(b), self.approx_point(c)]
    }

    /// The triangles with an area in a leaf of its tree, each with its corners and their box.
    pub(crate) fn proper_triangles(&self, leaf: Subtree, context: Context) -> Result<Vec<BoxedTriangle>> {
        let degenerate = self.mesh.degenerate_triangles(context)?;
        let proper = leaf.items().iter().filter(|triangle| degenerate.binary_search(triangle).is_err());
        let with_corners =
            proper.map(|&triangle| (triangle as usize, self.approx_corners(triangle as usize)));
        Ok(with_corners.map(|(triangle, corners)| (triangle, corners, Aabb::around_all(corners))).collect())
    }

    pub(crate) fn aabb(&self, context: Context) -> Result<Aabb> {
        let bvh = self.mesh.bvh(context)?;
        Ok(match (bvh.root(), self.approx_map()) {
            (Some(root), Some(map)) => Zonotope::of(root.volume(), Some(map)).aabb(),
            _ => bvh.aabb(),
        })
    }
}
