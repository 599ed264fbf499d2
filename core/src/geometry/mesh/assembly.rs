//! The public mesh: one or more instances, numbered as one.

use std::ops::Range;
use std::sync::Arc;

use super::indexed::{IndexedMesh, Labels, VertexNumbers};
use super::instance::{Instance, Offsets, Placement};
use super::topology::Topology;
use super::vertices::Vertices;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geometry::shape::cuboid::Cuboid;
use crate::geometry::shape::transform::Transform;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::{Bvh, Narrowing, Volume};
use crate::geometry::vector::Point;
use crate::lazy::Lazy;
use crate::number::Approx;
use crate::parallel;

/// A surface of triangles. It need not be closed, and may be empty.
///
/// A face is a triangle, or a polygon of a mesh file, which is held as several triangles.
///
/// A mesh builds its search tree and its topology on first use, and keeps them. Clones and [placed](Self::placed)
/// copies share them, across threads too.
#[derive(Clone, Debug)]
pub struct Mesh {
    instances: Arc<[Instance]>,
    /// The first face of each part and then the end of the last, if it was joined from parts.
    part_bounds: Arc<[usize]>,
    /// The unit that all its files name, unless a map has changed lengths since.
    pub(crate) unit: Option<&'static str>,
    /// What it was before it was [placed](Self::placed), if it was. A weld would come there.
    pub(super) unplaced: Option<Arc<Self>>,
    /// Only a mesh of several instances needs these.
    instance_tree: Arc<Lazy<Bvh>>,
    pub(super) topology: Arc<Lazy<Topology>>,
}

impl From<IndexedMesh> for Mesh {
    fn from(mesh: IndexedMesh) -> Self {
        Arc::new(mesh).into()
    }
}

impl From<Arc<IndexedMesh>> for Mesh {
    fn from(mesh: Arc<IndexedMesh>) -> Self {
        Self::of(vec![Instance { mesh, placement: None, first: Offsets::default() }], Arc::default())
    }
}

/// Twelve outward triangles, two to a face in the order of [`Face`](crate::Face).
impl From<&Cuboid> for Mesh {
    fn from(cuboid: &Cuboid) -> Self {
        const SIDES: [[[u32; 3]; 2]; 6] = [
            [[0, 4, 2], [2, 4, 6]],
            [[1, 3, 5], [3, 7, 5]],
            [[0, 1, 4], [1, 5, 4]],
            [[2, 6, 3], [3, 6, 7]],
            [[0, 2, 1], [1, 2, 3]],
            [[4, 5, 6], [5, 7, 6]],
        ];
        let axis_aligned =
            Self::from(IndexedMesh::new(Vertices::from_iter(cuboid.corners()), SIDES.concat()));
        cuboid.placement().map_or_else(|| axis_aligned.clone(), |placement| axis_aligned.placed(placement))
    }
}

impl Mesh {
    /// A mesh whose triangles are indices into `vertices`, counted from 0.
    pub fn new(vertices: Vertices, triangles: Vec<[u32; 3]>) -> Result<Self> {
        vertices.check_indices("triangles", &triangles)?;
        Ok(IndexedMesh::new(vertices, triangles).into())
    }

    fn of(instances: Vec<Instance>, part_bounds: Arc<[usize]>) -> Self {
        Self {
            instances: instances.into(),
            part_bounds,
            unit: None,
            unplaced: None,
            instance_tree: Arc::default(),
            topology: Arc::default(),
        }
    }

    /// The mesh after `transform`, which takes no time however large it is. A mirror reverses the corners of each
    /// face, so that outside stays outside.
    pub fn placed(&self, transform: &Transform) -> Self {
        let moved = |instance: &Instance| {
            let to_world = instance
                .placement
                .as_ref()
                .map_or_else(|| transform.clone(), |it| it.to_world.then(transform));
            Instance { placement: Some(Arc::new(Placement::new(to_world))), ..instance.clone() }
        };
        Self {
            unit: self.unit.filter(|_| transform.squared_scale() == Some(1.into())),
            unplaced: self.unplaced.clone().or_else(|| Some(Arc::new(self.clone()))),
            ..Self::of(self.instances.iter().map(moved).collect(), Arc::clone(&self.part_bounds))
        }
    }

    /// Several meshes as one. Faces and vertices are numbered on through the list, and each part keeps its tree.
    ///
    /// ```
    /// use exact_geometry_core::{Cuboid, Deadline, Mesh, Number, Transform};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let cube = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([2, 2, 2]))?);
    /// let pair = Mesh::joined(&[cube.placed(&Transform::translation(point([5, 0, 0]))), cube])?;
    /// assert_eq!(pair.measure(&Number::from(1), Deadline::NEVER)?.signed_volume, Number::from(16));
    /// assert_eq!(pair.part_of(12), Some(1));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn joined(parts: &[Self]) -> Result<Self> {
        let (mut instances, mut part_bounds, mut next) = (Vec::new(), vec![0], Offsets::default());
        let too_many = || Error::invalid("parts", "the parts have over 2^32 corners; split them");
        let after = |first: u32, count: usize| u32::try_from(first as usize + count).map_err(|_| too_many());
        for part in parts {
            for instance in part.instances() {
                instances.push(Instance { first: next, ..instance.clone() });
                let IndexedMesh { vertices, triangles, labels, .. } = &*instance.mesh;
                next = Offsets {
                    triangle: next.triangle + triangles.len(),
                    vertex: after(next.vertex, vertices.len())?,
                    face: next.face + labels.face_count,
                    vertex_number: after(next.vertex_number, labels.vertex_count)?,
                };
                after(1, 3 * next.triangle)?;
            }
            part_bounds.push(next.face);
        }
        let unit = parts.iter().map(|part| part.unit).reduce(|a, b| a.filter(|_| a == b)).flatten();
        Ok(Self { unit, ..Self::of(instances, part_bounds.into()) })
    }

    /// A file's own instances are no parts to its caller.
    #[cfg(any(feature = "3mf", feature = "gltf"))]
    pub(crate) fn into_one_file(self, unit: &'static str) -> Self {
        Self { unit: Some(unit), part_bounds: Arc::default(), ..self }
    }

    /// Which of the [joined](Self::joined) parts a face belongs to, if any.
    pub fn part_of(&self, face: usize) -> Option<usize> {
        let after = self.part_bounds.partition_point(|&first| first <= face);
        after.checked_sub(1).filter(|_| after < self.part_bounds.len())
    }

    /// The faces of zero area, ascending.
    pub fn degenerate_faces<'c>(&self, context: impl Into<Context<'c>>) -> Result<Vec<usize>> {
        let context = context.into();
        let mut found = Vec::new();
        for Instance { mesh, first, .. } in self.instances() {
            let face_of = |triangle: u32| mesh.face_of(triangle as usize);
            for run in
                mesh.degenerate_triangles(context)?.chunk_by(|&a, &b| a + 1 == b && face_of(a) == face_of(b))
            {
                let (face, before, after) = (face_of(run[0]), run[0].checked_sub(1), run[run.len() - 1] + 1);
                let beside = [before, Some(after).filter(|&after| (after as usize) < mesh.triangles.len())];
                found.extend(
                    beside
                        .into_iter()
                        .flatten()
                        .all(|other| face_of(other) != face)
                        .then_some(first.face + face),
                );
            }
        }
        Ok(found)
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

    /// For work that an affine map does not change: a lone instance in its own frame, and the way back from there.
    pub(crate) fn in_own_frame(&self) -> (Self, Option<&Placement>) {
        match self.only() {
            Some(only @ Instance { placement: Some(placement), .. }) => (
                Self::of(vec![Instance { placement: None, ..only.clone() }], Arc::default()),
                Some(placement),
            ),
            _ => (self.clone(), None),
        }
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
        let vertices: usize = self.instances.iter().map(|instance| instance.mesh.vertices.bytes()).sum();
        4096 * self.instances.len() + vertices + FOR_EACH_TRIANGLE * self.triangle_count()
    }

    /// The instance that a triangle is in, and its index there.
    #[inline(always)]
    pub(crate) fn find(&self, triangle: usize) -> (&Instance, usize) {
        let last_before =
            || &self.instances[self.instances.partition_point(|it| it.first.triangle <= triangle) - 1];
        let instance = self.only().unwrap_or_else(last_before);
        (instance, triangle - instance.first.triangle)
    }

    #[inline]
    fn find_vertex(&self, vertex: u32) -> (&Instance, u32) {
        let instance = &self.instances[self.instances.partition_point(|it| it.first.vertex <= vertex) - 1];
        (instance, vertex - instance.first.vertex)
    }

    #[inline]
    pub(crate) fn face_of(&self, triangle: usize) -> usize {
        let (instance, triangle) = self.find(triangle);
        instance.first.face + instance.mesh.face_of(triangle)
    }

    /// All triangles of the face that this one is part of.
    #[inline]
    pub(crate) fn triangles_of_face_at(&self, triangle: usize) -> Range<usize> {
        let (Instance { mesh, first, .. }, own) = self.find(triangle);
        let Some(faces) = &mesh.labels.faces else { return triangle..triangle + 1 };
        let (start, end) = (
            faces.partition_point(|&face| face < faces[own]),
            faces.partition_point(|&face| face <= faces[own]),
        );
        first.triangle + start..first.triangle + end
    }

    /// The triangles of each face.
    pub(crate) fn faces(&self) -> impl Iterator<Item = Range<usize>> {
        let (count, mut start) = (self.triangle_count(), 0);
        let ends = (1..=count).filter(move |&end| end == count || self.face_of(end) != self.face_of(end - 1));
        ends.map(move |end| std::mem::replace(&mut start, end)..end)
    }

    pub(crate) fn vertex_numbers(&self, triangle: usize) -> [u32; 3] {
        let (instance, triangle) = self.find(triangle);
        instance
            .ordered(instance.mesh.vertex_numbers(triangle))
            .map(|number| instance.first.vertex_number + number)
    }

    pub(crate) fn number_of(&self, vertex: u32) -> u32 {
        let (instance, vertex) = self.find_vertex(vertex);
        instance.first.vertex_number + instance.mesh.number_of(vertex)
    }

    pub(crate) fn corners(&self, triangle: usize) -> [Point; 3] {
        let (instance, triangle) = self.find(triangle);
        instance.corners(triangle)
    }

    #[inline(always)]
    pub(crate) fn approx_corners(&self, triangle: usize) -> [[Approx; 3]; 3] {
        let (instance, triangle) = self.find(triangle);
        instance.approx_corners(triangle)
    }

    pub(crate) fn point(&self, vertex: u32) -> Point {
        let (instance, vertex) = self.find_vertex(vertex);
        instance.point(vertex)
    }

    #[inline]
    pub(crate) fn approx_point(&self, vertex: u32) -> [Approx; 3] {
        let (instance, vertex) = self.find_vertex(vertex);
        instance.approx_point(vertex)
    }

    pub(crate) fn is_degenerate(&self, triangle: usize, context: Context) -> Result<bool> {
        let (instance, triangle) = self.find(triangle);
        Ok(instance.mesh.degenerate_triangles(context)?.binary_search(&(triangle as u32)).is_ok())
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

    /// The same faces over one list of vertices in the world, for work that makes a new mesh.
    pub(crate) fn flattened(&self, context: Context) -> Result<Arc<IndexedMesh>> {
        if let Some(Instance { mesh, placement: None, .. }) = self.only() {
            return Ok(Arc::clone(mesh));
        }
        let (mut vertices, mut triangles) = (Vertices::default(), Vec::with_capacity(self.triangle_count()));
        let mut labels = Labels::default();
        for instance @ Instance { mesh, first, .. } in self.instances() {
            for vertex in 0..mesh.vertices.len() as u32 {
                context.check_turn(vertex as usize)?;
                vertices.push(instance.point(vertex).map(|coordinate| mesh.vertices.in_own_base(coordinate)));
                context.check_memory(vertices.bytes())?;
            }
            triangles.extend(
                mesh.triangles.iter().map(|&it| instance.ordered(it).map(|vertex| first.vertex + vertex)),
            );
            labels.face_count += mesh.labels.face_count;
            labels.vertex_count += mesh.labels.vertex_count;
        }
        labels.faces =
            Some(Arc::new((0..triangles.len()).map(|triangle| self.face_of(triangle) as u32).collect()));
        labels.corners = VertexNumbers::Listed(Arc::new(
            (0..triangles.len()).map(|triangle| self.vertex_numbers(triangle)).collect(),
        ));
        let mut flat = IndexedMesh::new(vertices, triangles);
        flat.labels = labels;
        Ok(Arc::new(flat))
    }

    /// A new mesh that has the same parts.
    pub(super) fn remade(&self, mesh: IndexedMesh) -> Self {
        Self { part_bounds: Arc::clone(&self.part_bounds), unit: self.unit, ..mesh.into() }
    }
}
