//! T-junctions. Triangles of no area split each border edge at the border vertices that lie on it, so that edges
//! which run along each other become the same edges, and cancel.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::Draft;
use crate::error::Result;
use crate::geometry::mesh::topology::{Edge, Topology, used_vertices};
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::shape::ray::Ray;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::spatial::slab_ray::SlabRay;
use crate::geometry::vector::sub;
use crate::number::Number;
use crate::runtime::context::Context;

/// The last triangles of a draft.
#[derive(Default)]
pub(super) struct Seams {
    /// For each, the triangle whose edge it splits, if only one has that edge.
    sources: Vec<Option<usize>>,
}

impl Seams {
    pub(super) fn add_to(
        &mut self,
        draft: &mut Draft,
        is_border: fn(&&Edge) -> bool,
        context: Context,
    ) -> Result<()> {
        let vertices = &draft.vertices;
        let border = draft.topology.irregular.iter().filter(is_border);
        let on_border =
            used_vertices(&border.clone().map(|edge| edge.ends).collect::<Vec<_>>(), vertices.len());
        let tree = Bvh::of_cells(on_border.len(), |at| [vertices.float_point(on_border[at])], context)?;
        let mut seams = Vec::new();
        let mut sources = Vec::new();
        for edge in border {
            context.check().and(context.check_memory(8 * size_of_val(&seams[..])))?;
            let [low, high] = edge.ends;
            let mut chain = vertices_within(edge.ends, vertices, &on_border, &tree, context)?;
            chain.insert(0, low);
            for link in chain.windows(2) {
                let seam = if edge.excess > 0 { [high, link[0], link[1]] } else { [link[1], link[0], high] };
                seams.extend(std::iter::repeat_n(seam, edge.excess.unsigned_abs() as usize));
            }
            sources.resize(seams.len(), self.face_beside(edge, draft));
        }
        self.sources.extend(sources);
        draft.edit(context, |triangles| triangles.extend(seams))
    }

    /// The mesh's own triangle along an edge, if there is just one.
    pub(super) fn face_beside(&self, edge: &Edge, draft: &Draft) -> Option<usize> {
        let triangle = Some(edge.triangle as usize).filter(|_| edge.uses == 1)?;
        triangle.checked_sub(self.first(draft)).map_or(Some(triangle), |seam| self.sources[seam])
    }

    fn first(&self, draft: &Draft) -> usize {
        draft.triangles().len() - self.sources.len()
    }

    /// How many joined sets of them close a gap alone.
    pub(super) fn count_apart_from_holes(&self, draft: &Draft, context: Context) -> Result<usize> {
        let first = self.first(draft);
        let seams =
            Topology::new(Arc::new(draft.triangles()[first..].to_vec()), draft.vertices.len(), context)?
                .shells();
        let mut is_alone = vec![true; seams.first_triangles.len()];
        let beside_holes =
            draft.topology.open_edges().filter_map(|edge| (edge.triangle as usize).checked_sub(first));
        beside_holes.for_each(|seam| is_alone[seams.of_triangle[seam] as usize] = false);
        Ok(is_alone.into_iter().filter(|&it| it).count())
    }
}

/// The vertices `on_border` that lie within an edge, from its lower end on. Along a line, vertices that are numbered
/// by position come in the order of their numbers.
fn vertices_within(
    [low, high]: [u32; 2],
    vertices: &Vertices,
    on_border: &[u32],
    tree: &Bvh,
    context: Context,
) -> Result<Vec<u32>> {
    let start = vertices.point(low);
    let direction = sub(&vertices.point(high), &start);
    let segment = SlabRay::along(&Ray::new(start, direction)?.within(Number::ZERO, Some(Number::ONE))?);
    let mut found = Vec::new();
    _ = tree.visit_items(
        |volume| segment.entry(volume).is_some(),
        |at| {
            let vertex = on_border[at];
            if low < vertex && vertex < high && vertices.are_in_line([low, vertex, high], context)? {
                found.push(vertex);
            }
            Ok(Continue(()))
        },
    )?;
    found.sort_unstable();
    Ok(found)
}
