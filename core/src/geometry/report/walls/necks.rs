//! Necks: the local minima of the distance between two vertices, edges or faces, through the material. They are the
//! bottlenecks of medial-axis theory. Floats only rule pairs out, and each neck is confirmed in integers.

use std::array::from_fn;

use super::facing::{NORMAL_MARGIN, OPPOSITE_COSINE, around_direction};
use super::sites::{Outlook, Sites};
use super::span::{ExactSpan, Origin, Site, Span, Stretch};
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::predicates::nearest::{Feature, weights_on};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Subtree;
use crate::geometry::spatial::gjk::gap;
use crate::geometry::spatial::hull::Hull;
use crate::geometry::vector::{add, cross, dot, mix, normal, scaled, sub, sum};
use crate::number::{Approx, Exact, Integer, Number, over_one_denominator};

/// What the directions of two triangles' sites allow, from the first and from the second.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct MayHave {
    between_sites: bool,
    to_face: [bool; 2],
    web: [bool; 2],
}

impl Sites<'_> {
    /// Two flat faces have a neck only where they have a wall, so they are not tried. Webs join the same sites, so the
    /// same walk finds them.
    pub(super) fn necks(&self) -> Result<Vec<Span>> {
        let search = self.search;
        let of_leaf = |triangles: &[u32]| {
            triangles.iter().fold(Aabb::EMPTY, |all, &it| all.union(&self.owned_by(it).directions))
        };
        let of_node = search.tree.summarize(search.context, of_leaf, |a, b| a.union(&b));
        let of_leaf = |triangles: &[u32]| {
            triangles.iter().fold(Aabb::EMPTY, |all, &it| all.union(&self.owned_by(it).slanted_directions))
        };
        let slanted_of_node = search.tree.summarize(search.context, of_leaf, |a, b| a.union(&b));
        let may_face = |pair @ [a, b]: [Subtree; 2]| {
            let to_sites = of_node[b.index].negated();
            let directions = of_node[a.index]
                .intersection(&to_sites)
                .union(&of_node[a.index].intersection(&slanted_of_node[b.index].negated()))
                .union(&slanted_of_node[a.index].intersection(&to_sites))
                .union(&of_node[a.index].intersection(&search.inward_of_node[b.index].negated()))
                .union(&search.inward_of_node[a.index].intersection(&to_sites));
            !directions.is_empty() && search.may_reach(pair, &directions)
        };
        search.walk(may_face, |pair, spans| self.find_necks(pair, spans))
    }

    #[inline(always)]
    fn find_necks(&self, [a, b]: [u32; 2], spans: &mut Vec<Span>) -> Result<()> {
        let search = self.search;
        let [of_a, of_b] = [self.owned_by(a), self.owned_by(b)];
        let [back_from_a, back_from_b] = [of_a.directions.negated(), of_b.directions.negated()];
        let inward = |triangle: u32| around_direction(search.inward[triangle as usize]);
        let may_have = MayHave {
            between_sites: of_a.directions.overlaps(&back_from_b),
            to_face: [back_from_a.overlaps(&inward(b)), back_from_b.overlaps(&inward(a))],
            web: [
                back_from_a.overlaps(&of_b.slanted_directions),
                back_from_b.overlaps(&of_a.slanted_directions),
            ],
        };
        if may_have == MayHave::default() { Ok(()) } else { self.try_sites([a, b], may_have, spans) }
    }

    #[inline(never)]
    fn try_sites(&self, pair @ [a, b]: [u32; 2], may_have: MayHave, spans: &mut Vec<Span>) -> Result<()> {
        let limit = &self.search.squared_limit;
        let outlooks = [self.outlook([a, b]), self.outlook([b, a])];
        let try_pair = |sites: [Site; 2], spans: &mut Vec<Span>| {
            if !self.is_ruled_out(sites) {
                let neck = self.exact_neck(sites, limit)?;
                spans.extend(neck.map(|it| Span::of_exact(Origin::Neck(sites), &it)));
            }
            Result::Ok(())
        };
        for from in (0..2).filter(|&from| may_have.web[from] && !outlooks[from].is_blind()) {
            for (own, at) in outlooks[from].edges() {
                for (other, targets) in outlooks[1 - from].edges() {
                    if outlooks[from].may_see(at, &targets) && !self.is_web_ruled_out([own, other]) {
                        let web = self.exact_web([own, other], limit)?;
                        spans.extend(web.map(|it| Span::of_exact(Origin::Web([own, other]), &it)));
                    }
                }
            }
        }
        for from in (0..2).filter(|&from| may_have.to_face[from] && !outlooks[from].is_blind()) {
            for (site, _) in outlooks[from].sites().filter(|&(_, at)| outlooks[from].may_see(at, &[0, 1, 2]))
            {
                try_pair([site, Site::Face(pair[1 - from])], spans)?;
            }
        }
        if may_have.between_sites && !outlooks.iter().any(Outlook::is_blind) {
            for (first, at) in outlooks[0].sites() {
                for (second, other_at) in outlooks[1].sites() {
                    if outlooks[0].may_see(at, &other_at) && outlooks[1].may_see(other_at, &at) {
                        try_pair(
                            if matches!(first, Site::Vertex(_)) { [first, second] } else { [second, first] },
                            spans,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Three, of which the last is repeated if it has fewer.
    #[inline]
    fn vertices_of(&self, site: Site) -> [u32; 3] {
        match site {
            Site::Vertex(vertex) => [vertex; 3],
            Site::Edge([from, to]) => [from, to, to],
            Site::Face(triangle) => self.search.mesh.triangles[triangle as usize],
        }
    }

    /// Whether floats prove that the two sites have no neck, or only one that a wall already covers.
    fn is_ruled_out(&self, sites: [Site; 2]) -> bool {
        let search = self.search;
        let own = self.vertices_of(sites[0]);
        let other = self.vertices_of(sites[1]);
        if own.iter().any(|vertex| other.contains(vertex)) || self.is_covered_by_wall(sites) {
            return true;
        }
        let own = search.mesh.vertices.approx_corners(own);
        let other = search.mesh.vertices.approx_corners(other);
        if let [Site::Edge(_), Site::Face(_)] = sites
            && dot(&normal(&other[0], &other[1], &other[2]), &sub(&own[1], &own[0])).certainly_nonzero()
        {
            return true;
        }
        self.is_fenced_off(sites[1], &other, &own)
            || self.is_fenced_off(sites[0], &own, &other)
            || gap(&Hull::of(&own), &Hull::of(&other), search.reach..search.reach) >= search.reach
    }

    /// If a face at the first site is opposite to the second, their wall holds the neck and is no thicker, so the
    /// neck adds nothing.
    #[inline]
    fn is_covered_by_wall(&self, sites: [Site; 2]) -> bool {
        let [first, Site::Face(face)] = sites else { return false };
        let is_opposite =
            |triangle: u32| self.search.cosine([triangle, face]) < OPPOSITE_COSINE - 2.0 * NORMAL_MARGIN;
        match first {
            Site::Edge(ends) => self.stars.along_edge(ends).any(|(triangle, _)| is_opposite(triangle)),
            Site::Vertex(vertex) => self.stars.at_vertex(vertex).iter().copied().any(is_opposite),
            Site::Face(_) => true,
        }
    }

    /// A neck lies in the Voronoi region of its site, which planes bound. This says whether all of `other` lies
    /// beyond one of them.
    fn is_fenced_off(
        &self,
        site: Site,
        corners @ [a, b, c]: &[[Approx; 3]; 3],
        other: &[[Approx; 3]; 3],
    ) -> bool {
        let point = |vertex: u32| self.search.mesh.vertices.approx_point(vertex);
        let is_beyond = |base: &[Approx; 3], outward: [Approx; 3]| {
            other.iter().all(|corner| dot(&outward, &sub(corner, base)).certainly_positive())
        };
        match site {
            Site::Vertex(vertex) => {
                self.stars.neighbours(vertex).any(|end| is_beyond(a, sub(&point(end), a)))
            }
            Site::Edge(ends) => {
                let is_beyond_wing = |(_, apex)| is_beyond(a, cross(&normal(a, b, &point(apex)), &sub(b, a)));
                is_beyond(a, sub(a, b))
                    || is_beyond(b, sub(b, a))
                    || self.stars.along_edge(ends).any(is_beyond_wing)
            }
            Site::Face(_) => {
                let up = normal(a, b, c);
                is_beyond(a, up)
                    || (0..3).any(|at| {
                        is_beyond(&corners[at], cross(&sub(&corners[(at + 1) % 3], &corners[at]), &up))
                    })
            }
        }
    }

    /// The neck between two sites, if they have one. The first must be a vertex or an edge, with no more corners than
    /// the second.
    pub(super) fn exact_neck(&self, sites: [Site; 2], squared_limit: &Number) -> Result<Option<ExactSpan>> {
        let context = self.search.context;
        context.check()?;
        let vertices = sites.map(|site| self.vertices_of(site));
        let [[a, b, _], [c, d, e]] =
            &vertices.map(|it| it.map(|vertex| self.search.mesh.vertices.point(vertex)));
        let ([a, b, c, d, e], unit) = over_one_denominator([a, b, c, d, e]);
        let own = [a, b];
        let other = [c, d, e];
        let Some(Perpendiculars { shares, weights }) = Perpendiculars::between(&own, &other, sites[1]) else {
            return Ok(None);
        };

        let segment = |at: usize| {
            let [of_first, of_second] = &shares[at];
            let numerators = add(&scaled(&own[0], of_first), &scaled(&own[1], of_second));
            [
                Homogeneous { numerators, denominator: (of_first + of_second) * &unit },
                Homogeneous { numerators: mix(&other, &weights[at]), denominator: sum(&weights[at]) * &unit },
            ]
        };
        let segments = vec![segment(0), segment(1)];
        let [from, to] = &segments[0];
        let step = to.scaled_offset_from(from);
        let squared_thickness =
            Number::quotient(&dot(&step, &step), &(&from.denominator * &to.denominator).pow(2));
        if squared_thickness.is_zero() || squared_thickness >= *squared_limit {
            return Ok(None);
        }
        let start = &vertices[0][..if matches!(sites[0], Site::Vertex(_)) { 1 } else { 2 }];
        let is_used = |&at: &usize| weights.iter().any(|weights| !weights[at].is_zero());
        let end: Vec<u32> = (0..3).filter(is_used).map(|at| vertices[1][at]).collect();
        let back = step.each_ref().map(|component| -component);
        let is_held = self.stars.holds_neck(start, &step, context)?
            && match end.len() {
                3 => Exact::signum(&dot(&normal(&other[0], &other[1], &other[2]), &back)).is_lt(),
                _ => self.stars.holds_neck(&end, &back, context)?,
            };
        Ok(is_held.then_some(ExactSpan { squared_thickness, segments, area: 0.0 }))
    }
}

/// The first and the last of the segments that are square to two sites. They differ if the sites are parallel.
struct Perpendiculars {
    /// Their ends, as weights on the corners of each site.
    shares: [[Integer; 2]; 2],
    weights: [[Integer; 3]; 2],
}

impl Perpendiculars {
    /// `own` is an edge, or a vertex twice. A segment must end on `site`, and within `own` if that is an edge.
    fn between(
        own @ [a, b]: &[[Integer; 3]; 2],
        other @ [c, d, e]: &[[Integer; 3]; 3],
        site: Site,
    ) -> Option<Self> {
        let edge = sub(b, a);
        let feature = match site {
            Site::Vertex(_) => Feature::Corner(0),
            Site::Edge(_) if cross(&edge, &sub(d, c)).iter().all(Integer::is_zero) => Feature::Edge(0),
            Site::Edge(_) => return Self::between_skew(own, [c, d]),
            Site::Face(_) if dot(&edge, &normal(c, d, e)).is_zero() => Feature::Face,
            Site::Face(_) => return None,
        };
        // The weights of the foot are affine along `own`, and none may be negative.
        let [at_start, at_end] = own.each_ref().map(|point| weights_on(feature, other, point));
        let functions = at_start.iter().zip(&at_end).map(|(start, end)| [start.clone(), end.clone()]);
        let Stretch([first, last]) = Stretch::where_none_is_negative(functions)?;
        let shares = [&first, &last].map(Number::fraction).map(|(share, whole)| [whole - &share, share]);
        let weights = shares
            .each_ref()
            .map(|[of_start, of_end]| add(&scaled(&at_start, of_start), &scaled(&at_end, of_end)));
        Some(Self { shares, weights })
    }

    fn between_skew([a, b]: &[[Integer; 3]; 2], [c, d]: [&[Integer; 3]; 2]) -> Option<Self> {
        let across = cross(&sub(b, a), &sub(d, c));
        let within = |other_edge: [Integer; 3]| {
            let share = dot(&cross(&sub(c, a), &other_edge), &across);
            Some([dot(&across, &across) - &share, share])
                .filter(|both| both.iter().all(|it| Exact::signum(it).is_gt()))
        };
        let shares = within(sub(d, c))?;
        let [of_start, of_end] = within(sub(b, a))?;
        Some(Self {
            shares: from_fn(|_| shares.clone()),
            weights: from_fn(|_| [of_start.clone(), of_end.clone(), Integer::ZERO]),
        })
    }
}
