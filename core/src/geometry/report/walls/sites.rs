//! Sites: the vertices, edges and faces at which a neck can end, each with a bound on its normal cone.
//!
//! At a local minimum, the half-space that the neck enters is all material near its end. So the end is on a face, on
//! a hollow (reflex) edge, or at an end of such an edge.

use super::facing::{NORMAL_MARGIN, Search, around_direction};
use super::ridges::Ridges;
use super::span::Site;
use super::stars::Stars;
use crate::error::{Error, Result};
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::predicates::{filtered, integral};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::unit;
use crate::geometry::vector::{add, dot, sub};
use crate::number::Signed;
use crate::runtime::parallel;

pub(super) struct Sites<'a> {
    pub(super) search: &'a Search<'a>,
    pub(super) stars: &'a Stars<'a>,
    pub(super) ridges: Ridges<'a>,
    /// Each edge and vertex belongs to the lowest triangle at it.
    owned: Vec<Owned>,
}

#[derive(Clone, Copy, Default)]
struct Owned {
    edges: [bool; 3],
    vertices: [bool; 3],
    directions: Aabb,
    slanted_directions: Aabb,
}

const ANY_DIRECTION: Aabb = Aabb { corners: [[-1.0; 3], [1.0; 3]] };

impl<'a> Sites<'a> {
    pub(super) fn new(search: &'a Search<'a>, stars: &'a Stars<'a>) -> Result<Self> {
        let Search { mesh, context, .. } = *search;
        let mut sites = Self { search, stars, ridges: Ridges::new(search, stars)?, owned: Vec::new() };
        let edges = parallel::map(context, mesh.triangles.len(), |triangle| {
            let owns = |side| sites.owns_hollow_edge(triangle as u32, side);
            Ok::<_, Error>([owns(0)?, owns(1)?, owns(2)?])
        })?;
        let mut is_site = vec![false; mesh.vertices.len()];
        for (corners, edges) in mesh.triangles.iter().zip(&edges) {
            for side in (0..3).filter(|&side| edges[side]) {
                is_site[corners[side] as usize] = true;
                is_site[corners[(side + 1) % 3] as usize] = true;
            }
        }
        let mut owned = vec![Owned::default(); edges.len()];
        parallel::fill(context, &mut owned, |triangle, owned| {
            let owns =
                |vertex: u32| is_site[vertex as usize] && sites.stars.at_vertex(vertex)[0] == triangle as u32;
            owned.edges = edges[triangle];
            owned.vertices = mesh.triangles[triangle].map(owns);
            let each = owned.sites(mesh.triangles[triangle]).map(|site| sites.directions_from(site));
            owned.directions = each.fold(Aabb::EMPTY, |all, directions| all.union(&directions));
            let each = owned.edges(mesh.triangles[triangle]).map(|ends| sites.slanted_directions_from(ends));
            owned.slanted_directions = each.fold(Aabb::EMPTY, |all, directions| all.union(&directions));
        });
        sites.owned = owned;
        Ok(sites)
    }

    /// An edge that several bodies share counts as hollow.
    fn owns_hollow_edge(&self, triangle: u32, side: usize) -> Result<bool> {
        let Search { mesh, context, .. } = *self.search;
        let corners @ [a, b, c] = mesh.triangles[triangle as usize];
        let mut wings = self.stars.along_edge([corners[side], corners[(side + 1) % 3]]);
        if wings.next().is_none_or(|(lowest, _)| lowest != triangle) {
            return Ok(false);
        }
        let (Some((_, apex)), None) = (wings.next(), wings.next()) else { return Ok(true) };
        let approx = [a, b, c, apex].map(|vertex| mesh.vertices.approx_point(vertex));
        let exact = || integral([a, b, c, apex].map(|vertex| mesh.vertices.point(vertex)).each_ref());
        Ok(filtered!(context, approx, exact(), |[a, b, c, d]| orient3d(&a, &b, &c, &d).known_sign())?.is_gt())
    }

    /// The edges and vertices that belong to a triangle.
    #[inline]
    pub(super) fn of(&self, triangle: u32) -> impl Iterator<Item = Site> + use<> {
        self.owned[triangle as usize].sites(self.search.mesh.triangles[triangle as usize])
    }

    /// A box around every unit vector along which a neck can leave [those](Self::of).
    #[inline(always)]
    pub(super) fn directions_of(&self, triangle: u32) -> &Aabb {
        &self.owned[triangle as usize].directions
    }

    #[inline]
    pub(super) fn edges_of(&self, triangle: u32) -> impl Iterator<Item = [u32; 2]> + use<> {
        self.owned[triangle as usize].edges(self.search.mesh.triangles[triangle as usize])
    }

    /// The same for a web that leaves one of its edges, and is square to another edge instead.
    #[inline(always)]
    pub(super) fn slanted_directions_of(&self, triangle: u32) -> &Aabb {
        &self.owned[triangle as usize].slanted_directions
    }

    /// Such a direction is at least 4/5 of a square one, plus at most 3/5 of a unit step along the edge.
    fn slanted_directions_from(&self, ends: [u32; 2]) -> Aabb {
        let square = self.directions_from(Site::Edge(ends));
        let [from, to] = ends.map(|end| self.search.mesh.vertices.approx_point(end));
        let edge = sub(&to, &from);
        let length = dot(&edge, &edge).sqrt();
        let along = edge.map(|it| it.over(length)).map(|it| 0.6 * it.upper().max(-it.lower()).min(1.0));
        let [low, high] = square.union(&square.scaled(0.8)).corners;
        Aabb { corners: [sub(&low, &along), add(&high, &along)] }.grown(NORMAL_MARGIN)
    }

    fn directions_from(&self, site: Site) -> Aabb {
        let inward = |triangle: u32| self.search.inward[triangle as usize];
        match site {
            Site::Face(triangle) => around_direction(inward(triangle)),
            // The directions are the arc between the two normals. It lies between their chord and that chord scaled
            // to touch the unit sphere.
            Site::Edge(ends) => {
                let mut wings = self.stars.along_edge(ends).map(|(triangle, _)| inward(triangle));
                let (Some(a), Some(b), None) = (wings.next(), wings.next(), wings.next()) else {
                    return ANY_DIRECTION;
                };
                let middle = dot(&add(&a, &b), &add(&a, &b)).sqrt() / 2.0 - NORMAL_MARGIN;
                let chord = Aabb::spanning(&[a, b]).grown(NORMAL_MARGIN);
                if middle > 0.1 { chord.union(&chord.scaled(middle.recip())) } else { ANY_DIRECTION }
            }
            // If every normal is within an acute angle of one axis, the faces are a height field that is nowhere
            // steeper than that angle. A direction further from the axis makes an acute angle with some face, so it
            // starts no neck.
            Site::Vertex(vertex) => {
                let normals = || self.stars.at_vertex(vertex).iter().map(|&triangle| inward(triangle));
                let around = normals().fold(Aabb::EMPTY, |all, normal| all.union(&Aabb::spanning(&[normal])));
                let Some(axis) = unit(around.center()) else { return ANY_DIRECTION };
                let square = normals().map(|it| dot(&sub(&it, &axis), &sub(&it, &axis))).fold(0.0, f64::max);
                if square < 1.9 { around_direction(axis).grown(square.sqrt()) } else { ANY_DIRECTION }
            }
        }
    }
}

impl Owned {
    #[inline]
    fn sites(self, corners: [u32; 3]) -> impl Iterator<Item = Site> {
        let vertices = (0..3).filter(move |&at| self.vertices[at]).map(move |at| Site::Vertex(corners[at]));
        vertices.chain(self.edges(corners).map(Site::Edge))
    }

    #[inline]
    fn edges(self, corners: [u32; 3]) -> impl Iterator<Item = [u32; 2]> {
        (0..3).filter(move |&at| self.edges[at]).map(move |at| [corners[at], corners[(at + 1) % 3]])
    }
}
