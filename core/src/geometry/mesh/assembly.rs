//! The geometry of a mesh: one or more instances, numbered as one, with what is built over all of them.

use std::ops::Range;
use std::sync::Arc;

use super::indexed::{IndexedMesh, Labels, VertexNumbers};
use super::instance::{Instance, InstanceTriangle, TriangleId};
use super::outline::Outline;
use super::topology::Topology;
use super::vertices::Vertices;
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::{Bvh, Narrowing};
use crate::geometry::spatial::volume::Volume;
use crate::geometry::vector::Point;
use crate::number::{Approx, Compact};
use crate::runtime::context::Context;
use crate::runtime::lazy::Lazy;
use crate::runtime::parallel;

#[derive(Debug, Default)]
pub(crate) struct Assembly {
    instances: Vec<Instance>,
    instance_tree: Lazy<Bvh>,
    /// A lone instance has its own.
    pub(super) joint_topology: Lazy<Topology>,
    pub(super) has_balanced_instances: Lazy<bool>,
    /// The pairs of triangles that meet, if a repair has needed them.
    pub(crate) kept_contacts: Lazy<Arc<Vec<[TriangleId; 2]>>>,
    pub(crate) outline: Lazy<Outline>,
    /// That outline as triangles.
    pub(crate) outline_assembly: Lazy<Arc<Self>>,
    flat: Lazy<Arc<IndexedMesh>>,
}

impl Assembly {
    pub(super) fn new(instances: Vec<Instance>) -> Self {
        Self { instances, ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// Its one instance, if it has just one.
    #[inline(always)]
    pub(crate) fn only(&self) -> Option<&Instance> {
        if let [only] = self.instances() { Some(only) } else { None }
    }

    pub(crate) fn triangle_count(&self) -> usize {
        self.instances.last().map_or(0, |last| last.first.triangle + last.mesh.triangles.len())
    }

    /// Whether a pass over it is worth a thread.
    pub(crate) fn is_large(&self) -> bool {
        self.triangle_count() > parallel::WORTH_A_THREAD
    }

    pub(crate) fn stored_vertex_count(&self) -> usize {
        self.instances.last().map_or(0, |last| last.first.vertex as usize + last.mesh.vertices.len())
    }

    /// About the memory that it takes once its trees and topology are built.
    #[cfg(feature = "service")]
    pub(crate) fn prepared_bytes(&self) -> usize {
        const FOR_EACH_TRIANGLE: usize = 240;
        let vertices: usize = self.instances.iter().map(|it| it.mesh.vertices.bytes()).sum();
        let outline = self.outline.get().map_or(0, Outline::bytes)
            + self.outline_assembly.get().map_or(0, |it| it.prepared_bytes());
        let contacts = self.kept_contacts.get().map_or(0, |pairs| size_of_val(&pairs[..]));
        4096 * self.instances.len()
            + vertices
            + outline
            + contacts
            + FOR_EACH_TRIANGLE * self.triangle_count()
    }

    pub(crate) fn triangle_ids(&self) -> impl ExactSizeIterator<Item = TriangleId> + use<> {
        (0..self.triangle_count() as u32).map(TriangleId)
    }

    /// The stored vertices of each triangle.
    pub(crate) fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.triangle_ids().map(|triangle| self.find(triangle).vertices())
    }

    #[inline(always)]
    pub(crate) fn find(&self, triangle: TriangleId) -> InstanceTriangle<'_> {
        let triangle = triangle.index();
        let last_before =
            || &self.instances[self.instances.partition_point(|it| it.first.triangle <= triangle) - 1];
        let instance = self.only().unwrap_or_else(last_before);
        InstanceTriangle { instance, index: triangle - instance.first.triangle }
    }

    #[inline]
    fn find_vertex(&self, vertex: u32) -> (&Instance, u32) {
        let last_before =
            || &self.instances[self.instances.partition_point(|it| it.first.vertex <= vertex) - 1];
        let instance = self.only().unwrap_or_else(last_before);
        (instance, vertex - instance.first.vertex)
    }

    #[inline]
    pub(crate) fn face_of(&self, triangle: TriangleId) -> usize {
        let InstanceTriangle { instance, index: triangle } = self.find(triangle);
        instance.first.face + instance.mesh.face_of(triangle)
    }

    /// All triangles of the face that this one is part of.
    #[inline]
    pub(crate) fn triangles_of_face_at(&self, triangle: TriangleId) -> Range<usize> {
        let InstanceTriangle { instance: Instance { mesh, first, .. }, index: own } = self.find(triangle);
        let Some(faces) = &mesh.labels.faces else { return triangle.index()..triangle.index() + 1 };
        let start = faces.partition_point(|&face| face < faces[own]);
        let end = faces.partition_point(|&face| face <= faces[own]);
        first.triangle + start..first.triangle + end
    }

    /// The triangles of each face.
    pub(crate) fn faces(&self) -> impl Iterator<Item = Range<usize>> {
        let count = self.triangle_count();
        let mut start = 0;
        let ends = (1..=count).filter(move |&end| {
            end == count || self.face_of(TriangleId::new(end)) != self.face_of(TriangleId::new(end - 1))
        });
        ends.map(move |end| std::mem::replace(&mut start, end)..end)
    }

    pub(crate) fn vertex_numbers(&self, triangle: TriangleId) -> [u32; 3] {
        let InstanceTriangle { instance, index: triangle } = self.find(triangle);
        instance
            .ordered(instance.mesh.vertex_numbers(triangle))
            .map(|number| instance.first.vertex_number + number)
    }

    pub(crate) fn number_of(&self, vertex: u32) -> u32 {
        let (instance, vertex) = self.find_vertex(vertex);
        instance.first.vertex_number + instance.mesh.number_of(vertex)
    }

    pub(crate) fn corners(&self, triangle: TriangleId) -> [Point; 3] {
        self.find(triangle).corners()
    }

    #[inline(always)]
    pub(crate) fn approx_corners(&self, triangle: TriangleId) -> [[Approx; 3]; 3] {
        self.find(triangle).approx_corners()
    }

    pub(crate) fn point(&self, vertex: u32) -> Point {
        let (instance, vertex) = self.find_vertex(vertex);
        instance.point(vertex)
    }

    pub(crate) fn homogeneous(&self, vertex: u32) -> Homogeneous {
        let (instance, vertex) = self.find_vertex(vertex);
        instance.homogeneous(vertex)
    }

    /// A point in the form that packs best.
    pub(crate) fn compact_point(&self, vertex: u32) -> [Compact; 3] {
        let (instance, vertex) = self.find_vertex(vertex);
        let vertices = &instance.mesh.vertices;
        match instance.placement {
            None => [
                vertices.coordinate(vertex, 0),
                vertices.coordinate(vertex, 1),
                vertices.coordinate(vertex, 2),
            ],
            Some(_) => instance.point(vertex).map(|coordinate| vertices.in_own_base(coordinate)),
        }
    }

    #[inline(always)]
    pub(crate) fn approx_point(&self, vertex: u32) -> [Approx; 3] {
        let (instance, vertex) = self.find_vertex(vertex);
        instance.approx_point(vertex)
    }

    pub(crate) fn is_degenerate(&self, triangle: TriangleId, context: Context) -> Result<bool> {
        let InstanceTriangle { instance, index: triangle } = self.find(triangle);
        Ok(instance.mesh.degenerate_triangles(context)?.binary_search(&(triangle as u32)).is_ok())
    }

    /// The triangles of no area, ascending.
    pub(crate) fn degenerate_triangles(&self, context: Context) -> Result<Vec<TriangleId>> {
        let mut found = Vec::new();
        for instance in self.instances() {
            found.extend(
                instance.mesh.degenerate_triangles(context)?.iter().map(|&it| instance.id(it as usize)),
            );
        }
        Ok(found)
    }

    /// The tree over its instances.
    pub(crate) fn instance_tree(&self, context: Context) -> Result<&Bvh> {
        self.instance_tree.get_or_build(context, || {
            let boxes: Vec<Aabb> = self.instances.iter().map(|it| it.aabb(context)).collect::<Result<_>>()?;
            Bvh::of_boxes(&boxes, context)
        })
    }

    /// [`Bvh::search`] over its instances.
    #[inline]
    pub(crate) fn search<'a>(
        &'a self,
        context: Context,
        bound: impl Fn(Volume) -> Option<f64>,
        mut visit: impl FnMut(&'a Instance, f64) -> Result<Narrowing>,
    ) -> Result<Narrowing> {
        match self.only() {
            Some(only) => visit(only, f64::INFINITY),
            None => self
                .instance_tree(context)?
                .search(f64::INFINITY, bound, |at, upper_bound| visit(&self.instances[at], upper_bound)),
        }
    }

    /// Builds the trees and, beside them, whatever `other` does.
    pub(crate) fn prepare<T: Send>(
        &self,
        context: Context,
        other: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        let is_unbuilt = self.instance_tree.get().is_none() && self.is_large();
        // The trees take longer, and can use the helper once that is done.
        let (trees, other) =
            parallel::join(context, is_unbuilt, || self.instance_tree(context).map(drop), other);
        other.and_then(|other| trees.map(|()| other))
    }

    /// [`Self::flattened`], and kept.
    pub(crate) fn flat(&self, context: Context) -> Result<&IndexedMesh> {
        self.flat.get_or_build(context, || self.flattened(context)).map(|flat| &**flat)
    }

    /// The same faces over one list of vertices in the world, for work that makes a new mesh.
    pub(crate) fn flattened(&self, context: Context) -> Result<Arc<IndexedMesh>> {
        if let Some(Instance { mesh, placement: None, .. }) = self.only() {
            return Ok(Arc::clone(mesh));
        }
        let mut vertices = Vertices::default();
        let mut triangles = Vec::with_capacity(self.triangle_count());
        let mut labels = Labels::default();
        for instance @ Instance { mesh, first, .. } in self.instances() {
            for vertex in 0..mesh.vertices.len() as u32 {
                context.check_turn(vertex as usize)?;
                vertices.push(self.compact_point(first.vertex + vertex));
                context.check_memory(vertices.bytes())?;
            }
            triangles.extend(
                mesh.triangles.iter().map(|&it| instance.ordered(it).map(|vertex| first.vertex + vertex)),
            );
            labels.face_count += mesh.labels.face_count;
            labels.vertex_count += mesh.labels.vertex_count;
        }
        labels.faces =
            Some(Arc::new(self.triangle_ids().map(|triangle| self.face_of(triangle) as u32).collect()));
        labels.corners = VertexNumbers::Listed(Arc::new(
            self.triangle_ids().map(|triangle| self.vertex_numbers(triangle)).collect(),
        ));
        let mut flat = IndexedMesh::new(vertices, triangles);
        flat.labels = labels;
        Ok(Arc::new(flat))
    }
}
