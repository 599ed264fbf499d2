//! Sites: the vertices, edges and faces at which a neck can end, each with a bound on its normal cone.
//!
//! At a local minimum, the half-space that the neck enters is all material near its end. So the end is on a face, on
//! a hollow (reflex) edge, or at an end of such an edge.

use super::facing::Search;
use super::ridges::Ridges;
use super::span::Site;
use super::stars::Stars;
use crate::error::{Error, Result};
use crate::geometry::spatial::aabb::Aabb;
use crate::runtime::parallel;

pub(super) struct Sites<'a> {
    pub(super) search: &'a Search<'a>,
    pub(super) stars: &'a Stars<'a>,
    pub(super) ridges: Ridges<'a>,
    /// Each edge and vertex belongs to the lowest triangle at it.
    owned: Vec<Owned>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Owned {
    /// For each side that it owns, the other triangle there. It is this one if several bodies share the edge.
    wings: [Option<u32>; 3],
    vertices: [bool; 3],
    /// A box around every unit vector along which a neck can leave them.
    pub(super) directions: Aabb,
    /// The same for a web that leaves one of its edges, and is square to another edge instead.
    pub(super) slanted_directions: Aabb,
}

/// A site, and which corners of its triangle it has.
pub(super) type OwnedSite = (Site, [usize; 2]);

impl<'a> Sites<'a> {
    pub(super) fn new(search: &'a Search<'a>, stars: &'a Stars<'a>) -> Result<Self> {
        let Search { mesh, context, .. } = *search;
        let mut sites = Self { search, stars, ridges: Ridges::new(search, stars)?, owned: Vec::new() };
        let wings = parallel::map(context, mesh.triangles.len(), |triangle| {
            let wing = |side| sites.wing_at_own_hollow_edge(triangle as u32, side);
            Ok::<_, Error>([wing(0)?, wing(1)?, wing(2)?])
        })?;
        let mut is_site = vec![false; mesh.vertices.len()];
        for (corners, wings) in mesh.triangles.iter().zip(&wings) {
            for side in (0..3).filter(|&side| wings[side].is_some()) {
                is_site[corners[side] as usize] = true;
                is_site[corners[(side + 1) % 3] as usize] = true;
            }
        }
        let mut owned = vec![Owned::default(); wings.len()];
        parallel::fill(context, &mut owned, |triangle, owned| {
            let corners = mesh.triangles[triangle];
            owned.wings = wings[triangle];
            for (at, &vertex) in corners.iter().enumerate() {
                if is_site[vertex as usize] && stars.at_vertex(vertex)[0] == triangle as u32 {
                    let directions = search.directions_from_vertex(vertex, stars);
                    owned.vertices[at] = !directions.is_empty();
                    owned.directions = owned.directions.union(&directions);
                }
                if owned.wings[at].is_some() {
                    let ends = [vertex, corners[(at + 1) % 3]];
                    let square = search.directions_from_edge(ends, stars);
                    owned.directions = owned.directions.union(&square);
                    owned.slanted_directions =
                        owned.slanted_directions.union(&search.slanted_directions_from(ends, &square));
                }
            }
        });
        sites.owned = owned;
        Ok(sites)
    }

    /// An edge that several bodies share counts as hollow.
    fn wing_at_own_hollow_edge(&self, triangle: u32, side: usize) -> Result<Option<u32>> {
        let Search { mesh, context, .. } = *self.search;
        let corners @ [a, b, c] = mesh.triangles[triangle as usize];
        let mut wings = self.stars.along_edge([corners[side], corners[(side + 1) % 3]]);
        if wings.next().is_none_or(|(lowest, _)| lowest != triangle) {
            return Ok(None);
        }
        let (Some((wing, apex)), None) = (wings.next(), wings.next()) else { return Ok(Some(triangle)) };
        Ok(mesh.vertices.orientation([a, b, c, apex], context)?.is_gt().then_some(wing))
    }

    #[inline(always)]
    pub(super) fn owned_by(&self, triangle: u32) -> &Owned {
        &self.owned[triangle as usize]
    }

    /// The sites of a triangle from which a neck or a square web may reach another triangle.
    #[inline]
    pub(super) fn outlook(&self, [own, other]: [u32; 2]) -> Outlook {
        let Search { mesh, inward, .. } = self.search;
        let owned = self.owned_by(own);
        let vertices = mesh.triangles[own as usize];
        let mut outlook = Outlook { vertices, owned_vertices: owned.vertices, fences: [None; 3] };
        if owned.wings == [None; 3] {
            return outlook;
        }
        let (corners, targets) = (mesh.float_corners(own as usize), mesh.float_corners(other as usize));
        for (side, wing) in owned.wings.iter().enumerate() {
            let Some(wing) = *wing else { continue };
            let normals = (wing != own).then(|| [inward[own as usize], inward[wing as usize]]);
            let ends = [&corners[side], &corners[(side + 1) % 3]];
            outlook.fences[side] = Some(self.search.fences_of_edge(ends, normals, &targets));
        }
        outlook
    }
}

/// How the sites of one triangle stand to the corners of another.
pub(super) struct Outlook {
    vertices: [u32; 3],
    owned_vertices: [bool; 3],
    /// For each edge that it owns, the [fences](super::fences) that those corners lie beyond.
    fences: [Option<[u8; 3]>; 3],
}

impl Outlook {
    pub(super) fn sites(&self) -> impl Iterator<Item = OwnedSite> {
        let vertices =
            (0..3).filter(|&at| self.owned_vertices[at]).map(|at| (Site::Vertex(self.vertices[at]), [at; 2]));
        vertices.chain(self.edges().map(|(ends, corners)| (Site::Edge(ends), corners)))
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = ([u32; 2], [usize; 2])> {
        let sides = [[0, 1], [1, 2], [2, 0]].into_iter().filter(|&[side, _]| self.fences[side].is_some());
        sides.map(|[from, to]| ([self.vertices[from], self.vertices[to]], [from, to]))
    }

    /// Whether no edge's region reaches the other triangle, and there is no vertex.
    pub(super) fn is_blind(&self) -> bool {
        self.owned_vertices == [false; 3] && self.fences.iter().flatten().all(|[a, b, c]| a & b & c != 0)
    }

    /// False only if the region of the site at some corners misses the hull of some of the other's.
    pub(super) fn may_see(&self, [from, to]: [usize; 2], targets: &[usize]) -> bool {
        let fences = self.fences[from].filter(|_| from != to);
        fences.is_none_or(|fences| targets.iter().fold(u8::MAX, |all, &at| all & fences[at]) == 0)
    }
}
