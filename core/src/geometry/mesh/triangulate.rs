//! Splitting a polygon into triangles that keep its outline.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::vertices::Vertices;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::vector::{Point, add, dot, normal};
use crate::number::{Ring, Rough};

/// Appends the triangles of a polygon of three or more corners, or returns false if it cannot be split.
///
/// It is fanned from its first corner unless a triangle of that fan opposes its Newell normal. Otherwise
/// ears are clipped, lowest corner first.
pub(crate) fn split_polygon(
    vertices: &Vertices,
    corners: &[u32],
    triangles: &mut Vec<[u32; 3]>,
    deadline: Deadline,
) -> Result<bool> {
    if corners.len() > 3 {
        let rough_normal = newell_normal(corners, |vertex| vertices.rough(vertex), Deadline::NEVER)?;
        let polygon = Polygon { vertices, corners, rough_normal, exact_normal: OnceCell::new(), deadline };
        for corner in 1..corners.len() - 1 {
            if polygon.turn([0, corner, corner + 1])?.is_lt() {
                return Outline::new(&polygon)?.clip_ears(triangles);
            }
        }
    }
    triangles.extend(corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]));
    Ok(true)
}

fn newell_normal<T: Ring>(
    corners: &[u32],
    point: impl Fn(u32) -> [T; 3],
    deadline: Deadline,
) -> Result<[T; 3]> {
    let first = point(corners[0]);
    corners[1..].windows(2).try_fold([T::ZERO; 3], |total, edge| {
        deadline.check()?;
        Ok(add(&total, &normal(&first, &point(edge[0]), &point(edge[1]))))
    })
}

struct Polygon<'a> {
    vertices: &'a Vertices,
    corners: &'a [u32],
    rough_normal: [Rough; 3],
    exact_normal: OnceCell<Point>,
    deadline: Deadline,
}

impl Polygon<'_> {
    /// Greater if these three corners turn the way the polygon does.
    fn turn(&self, corners: [usize; 3]) -> Result<Ordering> {
        let indices = corners.map(|corner| self.corners[corner]);
        let [a, b, c] = indices.map(|vertex| self.vertices.rough(vertex));
        if let Some(sign) = dot(&normal(&a, &b, &c), &self.rough_normal).certain_sign() {
            return Ok(sign);
        }
        self.deadline.check()?;
        let point = |vertex| self.vertices.point(vertex);
        let whole = match self.exact_normal.get() {
            Some(whole) => whole,
            None => newell_normal(self.corners, point, self.deadline)
                .map(|n| self.exact_normal.get_or_init(|| n))?,
        };
        let [a, b, c] = indices.map(point);
        Ok(dot(&normal(&a, &b, &c), whole).sign())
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
}

impl<'a> Outline<'a> {
    fn new(polygon: &'a Polygon<'a>) -> Result<Self> {
        let count = polygon.corners.len();
        let links = (0..count).map(|corner| [(corner + count - 1) % count, (corner + 1) % count]).collect();
        let (not_convex, untried) = Default::default();
        let mut outline = Self { polygon, links, left: (0..count).collect(), not_convex, untried };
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

    fn lowest_ear(&mut self) -> Result<Option<usize>> {
        'corners: while let Some(corner) = self.untried.pop_first() {
            self.polygon.deadline.check()?;
            let ear = self.around(corner);
            for &other in self.not_convex.iter().filter(|other| !ear.contains(other)) {
                if self.polygon.blocks(other, ear)? {
                    continue 'corners;
                }
            }
            return Ok(Some(corner));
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
            (self.links[before][1], self.links[after][0]) = (after, before);
            self.review(before)?;
            self.review(after)?;
        }
        Ok(true)
    }
}
