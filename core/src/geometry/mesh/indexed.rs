//! Triangles over one list of vertices, in their own frame, with the tree and the topology that they own.

use std::sync::Arc;

use super::static_filter::AreaFilter;
use super::topology::Topology;
use super::vertices::Vertices;
use crate::error::Result;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::spatial::oriented_box::OrientedBox;
use crate::geometry::spatial::ray_tree::RayTree;
use crate::geometry::spatial::wide_tree::WideTree;
use crate::geometry::vector::Point;
use crate::number::Approx;
use crate::runtime::context::Context;
use crate::runtime::lazy::Lazy;
use crate::runtime::parallel;

#[derive(Debug, Default)]
pub(crate) struct IndexedMesh {
    pub(crate) vertices: Arc<Vertices>,
    /// The corners after any welding.
    pub(crate) triangles: Arc<Vec<[u32; 3]>>,
    /// The corners before welding, if there was any.
    pub(crate) unwelded: Option<Arc<Vec<[u32; 3]>>>,
    pub(crate) labels: Labels,
    /// Whether no two vertices are known to share a position.
    pub(crate) has_distinct_vertices: bool,
    bvh: Arc<Lazy<Bvh>>,
    oriented_bvh: Lazy<Bvh>,
    wide_tree: Lazy<WideTree>,
    ray_tree: Lazy<Option<RayTree>>,
    topology: Lazy<Topology>,
    degenerate_triangles: Lazy<Vec<u32>>,
    patch_starts: Lazy<Vec<usize>>,
}

/// What the caller or the file calls things.
#[derive(Clone, Debug, Default)]
pub(crate) struct Labels {
    /// Each triangle's face, ascending, unless that is its own index.
    pub(crate) faces: Option<Arc<Vec<u32>>>,
    pub(crate) corners: VertexNumbers,
    /// How many face and vertex numbers are taken. A mesh that is joined to this one numbers on from there.
    pub(crate) face_count: usize,
    pub(crate) vertex_count: usize,
}

/// What each triangle's corners are called.
#[derive(Clone, Debug, Default)]
pub(crate) enum VertexNumbers {
    /// By their indices before any welding.
    #[default]
    Stored,
    /// Each has a number of its own, as in STL.
    InOrder,
    Listed(Arc<Vec<[u32; 3]>>),
}

impl IndexedMesh {
    /// The indices must be in range.
    pub(crate) fn new(vertices: impl Into<Arc<Vertices>>, triangles: Vec<[u32; 3]>) -> Self {
        let vertices = vertices.into();
        let labels =
            Labels { face_count: triangles.len(), vertex_count: vertices.len(), ..Labels::default() };
        Self { vertices, triangles: Arc::new(triangles), labels, ..Self::default() }
    }

    /// The same triangles over a copy of just the vertices that they use, in the same order.
    pub(crate) fn of_used_vertices(all: &Vertices, triangles: &[[u32; 3]]) -> Self {
        let mut used = triangles.as_flattened().to_vec();
        radsort::sort(&mut used);
        used.dedup();
        let mut vertices = Vertices::default();
        used.iter().for_each(|&vertex| vertices.push([0, 1, 2].map(|axis| all.coordinate(vertex, axis))));
        let new_index = |vertex: u32| used.partition_point(|&other| other < vertex) as u32;
        Self::new(vertices, triangles.iter().map(|corners| corners.map(new_index)).collect())
    }

    /// Says which face each triangle is part of.
    pub(crate) fn with_faces(mut self, faces: Vec<u32>, face_count: usize) -> Self {
        let is_plain = faces.iter().zip(0..).all(|(&face, triangle)| face == triangle);
        self.labels.faces = (!is_plain).then(|| Arc::new(faces));
        self.labels.face_count = face_count;
        self
    }

    pub(crate) fn bvh(&self, context: Context) -> Result<&Bvh> {
        self.bvh.get_or_build(context, || {
            let near: Vec<[f64; 3]> =
                (0..self.vertices.len() as u32).map(|at| self.vertices.float_point(at)).collect();
            let corners = |triangle: usize| {
                let [a, b, c] = self.triangles[triangle];
                [near[a as usize], near[b as usize], near[c as usize]]
            };
            Bvh::of_cells(self.triangles.len(), corners, context)?.orient(corners, context)
        })
    }

    /// `other` must have its triangles in the same places and the same order. Whichever first needs the tree builds it.
    pub(crate) fn share_bvh_of(&mut self, other: &Self) {
        self.bvh = Arc::clone(&other.bvh);
    }

    fn fitted_boxes(&self, context: Context) -> Result<Vec<OrientedBox>> {
        self.bvh(context)?.fitted_boxes(|triangle| self.float_corners(triangle), context)
    }

    /// The tree for the distance from another mesh.
    pub(crate) fn oriented_bvh(&self, context: Context) -> Result<&Bvh> {
        self.oriented_bvh
            .get_or_build(context, || Ok(self.bvh(context)?.with_boxes(self.fitted_boxes(context)?)))
    }

    /// The tree for the distance from a point.
    pub(crate) fn wide_tree(&self, context: Context) -> Result<&WideTree> {
        self.wide_tree
            .get_or_build(context, || Ok(WideTree::new(self.bvh(context)?, &self.fitted_boxes(context)?)))
    }

    /// The tree for rays from arrays, unless it does not suit this mesh.
    pub(crate) fn ray_tree(&self, context: Context) -> Result<Option<&RayTree>> {
        let build = || RayTree::new(self.triangles.len(), |triangle| self.float_corners(triangle), context);
        self.ray_tree.get_or_build(context, build).map(Option::as_ref)
    }

    pub(crate) fn topology(&self, context: Context) -> Result<&Topology> {
        self.topology.get_or_build(context, || {
            Topology::new(self.at_first_positions(&self.triangles, context)?, self.vertices.len(), context)
        })
    }

    /// The same triangles, with each corner as the first vertex at its position.
    pub(crate) fn at_first_positions(
        &self,
        triangles: &Arc<Vec<[u32; 3]>>,
        context: Context,
    ) -> Result<Arc<Vec<[u32; 3]>>> {
        if self.has_distinct_vertices {
            return Ok(Arc::clone(triangles));
        }
        let firsts = self.vertices.first_at_each_position(context)?;
        let is_distinct = firsts.iter().zip(0..).all(|(&first, vertex)| first == vertex);
        Ok(if is_distinct { Arc::clone(triangles) } else { Arc::new(renumbered(triangles, &firsts)) })
    }

    /// The triangles of no area, ascending.
    pub(crate) fn degenerate_triangles(&self, context: Context) -> Result<&[u32]> {
        let find = || {
            let filter = AreaFilter::new(&self.vertices);
            let runs = parallel::map_runs(context, self.triangles.len(), 1 << 16, |run| {
                let mut found = Vec::new();
                for triangle in run.filter(|&triangle| !filter.has_area(self.triangles[triangle])) {
                    found.extend(self.is_degenerate(triangle, context)?.then_some(triangle as u32));
                }
                Ok(found)
            });
            runs.map(|runs| runs.concat())
        };
        self.degenerate_triangles.get_or_build(context, find).map(Vec::as_slice)
    }

    /// One triangle of each connected patch of those with an area.
    pub(crate) fn patch_starts(&self, context: Context) -> Result<&[usize]> {
        let find = || {
            let mut has_area = vec![true; self.triangles.len()];
            self.degenerate_triangles(context)?
                .iter()
                .for_each(|&triangle| has_area[triangle as usize] = false);
            Ok(self.topology(context)?.patches(&has_area).first_triangles)
        };
        self.patch_starts.get_or_build(context, find).map(Vec::as_slice)
    }

    pub(crate) fn is_degenerate(&self, triangle: usize, context: Context) -> Result<bool> {
        self.vertices.are_in_line(self.triangles[triangle], context)
    }

    #[inline]
    pub(crate) fn face_of(&self, triangle: usize) -> usize {
        self.labels.faces.as_ref().map_or(triangle, |faces| faces[triangle] as usize)
    }

    pub(crate) fn vertex_numbers(&self, triangle: usize) -> [u32; 3] {
        match &self.labels.corners {
            VertexNumbers::Stored => self.before_welding()[triangle],
            VertexNumbers::InOrder => [0, 1, 2].map(|corner| 3 * triangle as u32 + corner),
            VertexNumbers::Listed(numbers) => numbers[triangle],
        }
    }

    pub(crate) fn before_welding(&self) -> &Arc<Vec<[u32; 3]>> {
        self.unwelded.as_ref().unwrap_or(&self.triangles)
    }

    /// The caller's first number for a stored vertex. It takes a search, so it is for messages.
    pub(crate) fn number_of(&self, vertex: u32) -> u32 {
        let first_use = self.before_welding().as_flattened().iter().position(|&stored| stored == vertex);
        first_use.map_or(vertex, |at| self.vertex_numbers(at / 3)[at % 3])
    }

    pub(crate) fn corners(&self, triangle: usize) -> [Point; 3] {
        self.triangles[triangle].map(|vertex| self.vertices.point(vertex))
    }

    #[inline(always)]
    pub(crate) fn float_corners(&self, triangle: usize) -> [[f64; 3]; 3] {
        self.vertices.float_corners(self.triangles[triangle])
    }

    #[inline(always)]
    pub(crate) fn approx_corners(&self, triangle: usize) -> [[Approx; 3]; 3] {
        self.vertices.approx_corners(self.triangles[triangle])
    }
}

pub(crate) fn renumbered(triangles: &[[u32; 3]], new_index: &[u32]) -> Vec<[u32; 3]> {
    triangles
        .iter()
        .map(|&[a, b, c]| [new_index[a as usize], new_index[b as usize], new_index[c as usize]])
        .collect()
}
