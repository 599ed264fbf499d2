//! Splitting a polygon into triangles that keep its outline.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow::{Break, Continue};

use super::vertices::Vertices;
use crate::error::Result;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::spatial::volume::Volume;
use crate::geometry::vector::{Point, add, cross, dot, is_zero, normal, sub};
use crate::number::{Approx, Ring};
use crate::runtime::context::Context;

/// Appends the triangles of a polygon of three or more corners. If it cannot be split, they are a plain fan and the
/// result is false.
///
/// It is fanned from its first corner unless a triangle of that fan opposes its Newell normal. Otherwise
/// ears are clipped, lowest corner first.
pub(crate) fn split_polygon(
    vertices: &Vertices,
    corners: &[u32],
    triangles: &mut Vec<[u32; 3]>,
    context: Context,
) -> Result<bool> {
    let start = triangles.len();
    let mut is_sound = true;
    if corners.len() > 3 {
        let approx_normal =
            newell_normal(corners, |vertex| vertices.approx_point(vertex), Context::UNLIMITED)?;
        let polygon = Polygon { vertices, corners, approx_normal, exact_normal: OnceCell::new(), context };
        for corner in 1..corners.len() - 1 {
            if polygon.turn([0, corner, corner + 1])?.is_lt() {
                if Outline::new(&polygon)?.clip_ears(triangles)? {
                    return Ok(true);
                }
                is_sound = false;
                break;
            }
        }
        is_sound &= !polygon.has_lobes_that_cancel()?;
    }
    triangles.truncate(start);
    triangles.extend(corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]));
    Ok(is_sound)
}

fn newell_normal<T: Ring>(
    corners: &[u32],
    point: impl Fn(u32) -> [T; 3],
    context: Context,
) -> Result<[T; 3]> {
    let first = point(corners[0]);
    corners[1..].windows(2).try_fold([T::ZERO; 3], |total, edge| {
        context.check()?;
        Ok(add(&total, &normal(&first, &point(edge[0]), &point(edge[1]))))
    })
}

struct Polygon<'a> {
    vertices: &'a Vertices,
    corners: &'a [u32],
    approx_normal: [Approx; 3],
    exact_normal: OnceCell<Point>,
    context: Context<'a>,
}

impl Polygon<'_> {
    /// Greater if these three corners turn the way the polygon does.
    fn turn(&self, corners: [usize; 3]) -> Result<Ordering> {
        let indices = corners.map(|corner| self.corners[corner]);
        let [a, b, c] = indices.map(|vertex| self.vertices.approx_point(vertex));
        if let Some(sign) = dot(&normal(&a, &b, &c), &self.approx_normal).certain_sign() {
            return Ok(sign);
        }
        self.context.check()?;
        let point = |vertex| self.vertices.point(vertex);
        let whole = match self.exact_normal.get() {
            Some(whole) => whole,
            None => newell_normal(self.corners, point, self.context)
                .map(|n| self.exact_normal.get_or_init(|| n))?,
        };
        let [a, b, c] = indices.map(point);
        Ok(dot(&normal(&a, &b, &c), whole).sign())
    }

    /// A symmetric bow tie has no normal, so none of its triangles opposes that. Nor has an outline that lies in a
    /// line or retraces itself, but those cross nothing.
    fn has_lobes_that_cancel(&self) -> Result<bool> {
        if !self.exact_normal.get().is_some_and(is_zero) {
            return Ok(false);
        }
        let first = self.vertices.point(self.corners[0]);
        let mut has_area = false;
        let mut excess = BTreeMap::new();
        for (&from, &to) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
            self.context.check()?;
            let [from, to] = [from, to].map(|vertex| self.vertices.point(vertex));
            has_area |= !is_zero(&normal(&first, &from, &to));
            let way = from.cmp(&to);
            *excess.entry(if way.is_lt() { [from, to] } else { [to, from] }).or_insert(0) += way as i64;
        }
        Ok(has_area && excess.values().any(|&excess| excess != 0))
    }

    /// Whether `corner` lies in the triangle or on its edges, apart from the triangle's own corners.
    fn blocks(&self, corner: usize, [a, b, c]: [usize; 3]) -> Result<bool> {
        let mut edges_through = 0;
        for [from, to] in [[c, a], [a, b], [b, c]] {
            match self.turn([from, to, corner])? {
                Ordering::Less => return Ok(false),
                Ordering::Equal => edges_through += 1,
                Ordering::Greater => {}
            }
        }
        Ok(edges_through < 2)
    }
}

/// The corners that are left, and what is known of them.
struct Outline<'a> {
    polygon: &'a Polygon<'a>,
    /// Each corner's predecessor and successor.
    links: Vec<[usize; 2]>,
    left: BTreeSet<usize>,
    /// If any corner lies in a would-be ear, one of these does.
    not_convex: BTreeSet<usize>,
    /// Corners that may be ears. One that is not stays so until a neighbour goes.
    untried: BTreeSet<usize>,
    /// Over all corners.
    tree: Bvh,
}

impl<'a> Outline<'a> {
    fn new(polygon: &'a Polygon<'a>) -> Result<Self> {
        let count = polygon.corners.len();
        let links = (0..count).map(|corner| [(corner + count - 1) % count, (corner + 1) % count]).collect();

        let tree = Bvh::of_cells(
            count,
            |corner| [polygon.vertices.float_point(polygon.corners[corner])],
            polygon.context,
        )?;
        let mut outline = Self {
            polygon,
            links,
            tree,
            left: (0..count).collect(),
            not_convex: BTreeSet::new(),
            untried: BTreeSet::new(),
        };
        (0..count).try_for_each(|corner| outline.review(corner))?;
        Ok(outline)
    }

    fn around(&self, corner: usize) -> [usize; 3] {
        [self.links[corner][0], corner, self.links[corner][1]]
    }

    fn review(&mut self, corner: usize) -> Result<()> {
        if self.polygon.turn(self.around(corner))?.is_gt() {
            self.not_convex.remove(&corner);
            self.untried.insert(corner);
        } else {
            self.untried.remove(&corner);
            self.not_convex.insert(corner);
        }
        Ok(())
    }

    fn is_blocked(&self, ear @ [a, b, c]: [usize; 3]) -> Result<bool> {
        let Polygon { vertices, corners, approx_normal, .. } = self.polygon;
        let fences = [[c, a], [a, b], [b, c]].map(|edge| {
            let [from, to] = edge.map(|corner| vertices.approx_point(corners[corner]));
            (from, cross(approx_normal, &sub(&to, &from)))
        });
        // Past the tip of a thin ear, a box can lie across all three fences.
        let around = Aabb::around_all(fences.map(|(corner, _)| corner));
        let may_enter = |volume: Volume| {
            let is_outside = |(from, inward): &(_, _)| volume.aabb.is_behind(from, inward);
            volume.aabb.overlaps(&around) && !fences.iter().any(is_outside)
        };
        let visit = |other: usize| {
            let blocks = self.not_convex.contains(&other)
                && !ear.contains(&other)
                && self.polygon.blocks(other, ear)?;
            Ok(if blocks { Break(()) } else { Continue(()) })
        };
        Ok(self.tree.visit_items(may_enter, visit)?.is_break())
    }

    fn lowest_ear(&mut self) -> Result<Option<usize>> {
        while let Some(corner) = self.untried.pop_first() {
            self.polygon.context.check()?;
            if !self.is_blocked(self.around(corner))? {
                return Ok(Some(corner));
            }
        }
        Ok(None)
    }

    /// An ear, or else a corner of no area: a repeated point, or a spike.
    fn next_to_clip(&mut self) -> Result<Option<usize>> {
        if let Some(ear) = self.lowest_ear()? {
            return Ok(Some(ear));
        }
        // Where the outline touches itself, clipping can free an ear far away.
        self.untried = &self.left - &self.not_convex;
        if let Some(ear) = self.lowest_ear()? {
            return Ok(Some(ear));
        }
        for &corner in &self.not_convex {
            if self.polygon.turn(self.around(corner))?.is_eq() {
                return Ok(Some(corner));
            }
        }
        Ok(None)
    }

    fn clip_ears(mut self, triangles: &mut Vec<[u32; 3]>) -> Result<bool> {
        while self.left.len() > 2 {
            let Some(corner) = self.next_to_clip()? else { return Ok(false) };
            let ear @ [before, _, after] = self.around(corner);
            triangles.push(ear.map(|corner| self.polygon.corners[corner]));
            self.left.remove(&corner);
            self.not_convex.remove(&corner);
            self.links[before][1] = after;
            self.links[after][0] = before;
            self.review(before)?;
            self.review(after)?;
        }
        Ok(true)
    }
}
