//! Necks between an edge and a face: a groove's floor, or the ridge of a triangular rod.
//!
//! The edge is within 36.87° of parallel to the face, and seen along it the face's inward normal lies strictly between
//! the outward normals of the edge's two faces. The neck is the segments along that normal that reach the edge through
//! the material. Floats only rule pairs out, and each neck is confirmed in integers.

use std::cmp::Ordering;
use std::ops::ControlFlow::Continue;

use super::facing::{NORMAL_MARGIN, OPPOSITE_COSINE, Search};
use super::sheet::Sheet;
use super::span::{ExactSpan, Origin, Ridge, Span, Stretch};
use super::stars::Stars;
use crate::error::{Error, Result};
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::spatial::gjk::are_apart;
use crate::geometry::spatial::hull::Hull;
use crate::geometry::vector::{cross, dot, normal, sub};
use crate::number::{Approx, Exact, Number, Ring, Signed, over_one_denominator};
use crate::runtime::parallel;

type Triangle<T> = [[T; 3]; 3];

pub(super) struct Ridges<'a> {
    search: &'a Search<'a>,
    stars: &'a Stars<'a>,
    /// For each triangle, a cosine that its normal and a face's stay under, if an edge of it has a neck with that face
    /// and it is the nearer of the edge's two faces to being opposite.
    pub(super) greatest_cosines: Vec<f64>,
}

impl<'a> Ridges<'a> {
    pub(super) fn new(search: &'a Search<'a>, stars: &'a Stars<'a>) -> Result<Self> {
        let greatest_cosines = parallel::map(search.context, search.mesh.triangles.len(), |at| {
            let [a, b, c] = search.mesh.triangles[at];
            let neighbours = [[a, b], [b, c], [c, a]].into_iter().flat_map(|ends| stars.along_edge(ends));
            let sharpest = neighbours.map(|(other, _)| search.cosine([at as u32, other])).fold(1.0, f64::min);
            // The normal leans along the edge by under 36.87°, and about it by at most half the crease.
            let half_crease = ((1.0 + sharpest) / 2.0 - 2.0 * NORMAL_MARGIN).max(0.0).sqrt();
            Ok::<_, Error>(OPPOSITE_COSINE * half_crease + 4.0 * NORMAL_MARGIN)
        })?;
        Ok(Self { search, stars, greatest_cosines })
    }

    /// Adds the necks between `face` and the edges of `wing`, whose corners have these `fences`. If a face at
    /// the edge is opposite to `face`, their wall holds the neck and is no thicker, so the neck adds nothing.
    pub(super) fn find(&self, [face, wing]: [u32; 2], fences: [u8; 3], spans: &mut Vec<Span>) -> Result<()> {
        let Search { mesh, .. } = *self.search;
        let cosine = self.search.cosine([face, wing]);
        if cosine < OPPOSITE_COSINE - 2.0 * NORMAL_MARGIN || cosine > self.greatest_cosines[wing as usize] {
            return Ok(());
        }
        for side in (0..3).filter(|&side| fences[side] & fences[(side + 1) % 3] == 0) {
            let [from, to, apex] = [0, 1, 2].map(|next| mesh.triangles[wing as usize][(side + next) % 3]);
            for (other, other_apex) in self.stars.along_edge([from, to]) {
                if other == wing || self.search.cosine([face, other]) < cosine - 4.0 * NORMAL_MARGIN {
                    continue;
                }
                let ridge = Ridge { face, ends: [from, to], apexes: [apex, other_apex] };
                if !self.is_ruled_out(ridge) {
                    let neck = self.exact_neck(ridge, &self.search.squared_limit)?;
                    spans.extend(neck.map(|it| Span::of_exact(Origin::Ridge(ridge), &it)));
                }
            }
        }
        Ok(())
    }

    fn is_ruled_out(&self, Ridge { face, ends, apexes }: Ridge) -> bool {
        let mesh = self.search.mesh;
        let corners = mesh.approx_corners(face as usize);
        let [ends_at, apexes] = [ends, apexes].map(|it| it.map(|vertex| mesh.vertices.approx_point(vertex)));
        if straddles(&corners, &ends_at, &apexes) == Some(false) {
            return true;
        }
        let [at_start, at_end] = ends_at.each_ref().map(|end| margins(&corners, end));

        // An end that is a corner of the face has a margin of exactly 0 on that corner's sides, and no depth.
        let is_out = |end: usize, margin: usize, value: Approx| {
            let corner = mesh.triangles[face as usize].iter().position(|&it| it == ends[end]);
            corner.map_or(value.certainly_negative(), |corner| margin != (corner + 1) % 3)
        };
        (0..4).any(|at| is_out(0, at, at_start[at]) && is_out(1, at, at_end[at]))
    }

    pub(super) fn exact_neck(&self, ridge: Ridge, squared_limit: &Number) -> Result<Option<ExactSpan>> {
        let Search { mesh, context, .. } = *self.search;
        context.check()?;
        let [a, b, c] = &mesh.corners(ridge.face as usize);
        let [[d, e], [f, g]] =
            &[ridge.ends, ridge.apexes].map(|it| it.map(|vertex| mesh.vertices.point(vertex)));
        let ([a, b, c, d, e, f, g], unit) = over_one_denominator([a, b, c, d, e, f, g]);
        let (face, ends) = ([a, b, c], [d, e]);
        if straddles(&face, &ends, &[f, g]) != Some(true) {
            return Ok(None);
        }
        let up = normal(&face[0], &face[1], &face[2]);
        let [at_start, at_end] = ends.each_ref().map(|end| margins(&face, end));
        let depths = [at_start[DEPTH].clone(), at_end[DEPTH].clone()];
        // This is a little over the greatest depth, which is a root. The least depth is held to the limit itself.
        let deepest = (&self.search.squared_limit * (dot(&up, &up) * unit.pow(2)).exact()).root_below(12)
            * Number::scaled(1_000_000_000_001, 10, -12);
        let (deepest, per) = deepest.fraction();
        let shallow = depths.each_ref().map(|depth| &deepest - depth * &per);
        let over_face = Stretch::where_none_is_negative(
            at_start.into_iter().zip(at_end).map(Into::into).chain([shallow]),
        );
        let Some(over_face) = over_face.filter(|_| depths.iter().any(|depth| Exact::signum(depth).is_gt()))
        else {
            return Ok(None);
        };
        let sheet = Sheet { ends, up, depths, unit };
        let Some(Stretch(mut shares)) = self.unblocked(ridge, &sheet, over_face)? else { return Ok(None) };
        if sheet.depths[1] < sheet.depths[0] {
            shares.reverse();
        }
        let squared_thickness = sheet.squared_length_at(&shares[0]);
        let segments = shares.iter().map(|share| sheet.segment_at(share)).collect();
        Ok((squared_thickness < *squared_limit).then_some(ExactSpan {
            squared_thickness,
            segments,
            area: 0.0,
        }))
    }

    /// From the first to the last segment of a stretch that no other face stands in the way of.
    fn unblocked(&self, ridge: Ridge, sheet: &Sheet, stretch: Stretch) -> Result<Option<Stretch>> {
        let Search { mesh, tree, context, .. } = *self.search;
        let segments = stretch.0.iter().map(|share| sheet.segment_at(share)).collect();
        let exact = ExactSpan { squared_thickness: Number::ZERO, segments, area: 0.0 };
        let span = Span::of_exact(Origin::Ridge(ridge), &exact);
        let aabb = span.aabb();
        let mut shades = Vec::new();
        _ = tree.visit_items(
            |volume| volume.aabb.overlaps(&aabb),
            |other| {
                let is_own = other == ridge.face as usize
                    || ridge.ends.iter().all(|end| mesh.triangles[other].contains(end));
                if !is_own && !are_apart(&span.hull(), &Hull::of(&mesh.approx_corners(other))) {
                    let corners = mesh.triangles[other].map(|vertex| mesh.vertices.homogeneous(vertex));
                    shades.extend(sheet.shade_of(&corners, context)?);
                }
                Ok(Continue(()))
            },
        )?;
        let Stretch([mut first, mut last]) = stretch;
        shades.sort_by(|a, b| a[0].cmp(&b[0]));
        for [from, to] in &shades {
            if *from <= first && first < *to {
                first = to.clone();
            }
        }
        shades.sort_by(|a, b| b[1].cmp(&a[1]));
        for [from, to] in &shades {
            if *from < last && last <= *to {
                last = from.clone();
            }
        }
        Ok((first < last).then_some(Stretch([first, last])))
    }
}

const DEPTH: usize = 3;

/// How far a point lies within each side of a face, seen along its normal, and then how far behind it.
fn margins<T: Ring>(face @ [a, b, c]: &Triangle<T>, point: &[T; 3]) -> [T; 4] {
    let up = normal(a, b, c);
    let within = |at: usize| dot(&up, &normal(&face[at], &face[(at + 1) % 3], point));
    [within(0), within(1), within(2), dot(&up, &sub(a, point))]
}

/// Whether the angles are those of a neck. The first apex is that of the triangle which runs along `ends` in order.
fn straddles<T: Signed>(
    [a, b, c]: &Triangle<T>,
    [from, to]: &[[T; 3]; 2],
    [apex, other_apex]: &[[T; 3]; 2],
) -> Option<bool> {
    let inward = normal(a, c, b);
    let edge = sub(to, from);
    let along = dot(&inward, &edge);
    let three = T::ONE.plus(&T::ONE).plus(&T::ONE);
    let five_times = along.times(&three.plus(&T::ONE).plus(&T::ONE));
    // sin² < 9/25.
    let room = three
        .times(&three)
        .times(&dot(&inward, &inward))
        .times(&dot(&edge, &edge))
        .minus(&five_times.times(&five_times));
    if room.known_sign().is_some_and(Ordering::is_le) {
        return Some(false);
    }
    let outward = [normal(from, to, apex), normal(to, from, other_apex)];
    // At a hollow edge both faces lead away from the far face, and at a sharp one both lead towards it.
    let leans =
        [cross(&outward[0], &edge), cross(&edge, &outward[1])].map(|wing| dot(&inward, &wing).known_sign());
    let [lean, other_lean] = [leans[0]?, leans[1]?];
    if lean != other_lean || lean.is_eq() || orient3d(from, to, apex, other_apex).known_sign()? != lean {
        return Some(false);
    }
    let arrives_within = |side: usize| Some(dot(&inward, &outward[side]).known_sign()?.is_gt());
    Some(room.known_sign()?.is_gt() && (lean.is_gt() || arrives_within(0)? && arrives_within(1)?))
}
