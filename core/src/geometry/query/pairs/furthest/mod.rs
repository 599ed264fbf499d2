//! The point of one surface that lies furthest from another: the directed Hausdorff distance.
//!
//! The distance to one triangle is convex, so over a convex piece it is greatest at a corner. That bounds the piece's
//! distance to the whole surface from above, whichever triangle is chosen. A piece whose bound is too high is cut
//! where another triangle takes over. Floats choose triangles and cuts, and the lower bound is measured exactly.

pub(crate) mod moved;

use std::ops::ControlFlow::{self, Continue};

use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::query::rays::ray_cast::Surface;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::hull::distance_to_triangle;
use crate::geometry::spatial::wide_tree::WideTree;
use crate::geometry::spatial::{SLACK, unit};
use crate::geometry::vector::{Point, add, cross, divide, dot, mix, normal, scaled, sub, sum};
use crate::number::{Approx, Number};
use crate::runtime::context::Context;
use crate::runtime::parallel;

type Vector = [f64; 3];

#[derive(Clone)]
pub(crate) struct Furthest {
    /// Exactly on the first surface, and exactly that far from the second.
    pub(crate) point: Point,
    pub(crate) squared_distance: Number,
    /// No point lies further.
    pub(crate) upper_bound: f64,
}

impl Furthest {
    pub(crate) fn or_further(self, other: Self) -> Self {
        let upper_bound = self.upper_bound.max(other.upper_bound);
        Self { upper_bound, ..if other.squared_distance > self.squared_distance { other } else { self } }
    }
}

/// The upper bound that keeps a distance within 1% of the true one, or within `floor`.
pub(crate) fn within_a_hundredth(distance: f64, floor: f64) -> f64 {
    (1.009 * distance).max(distance + floor)
}

/// The longer of their diagonals, for unplaced meshes.
pub(crate) fn greater_size([a, b]: [&Mesh; 2], context: Context) -> Result<f64> {
    let size = |mesh: &Mesh| mesh.assembly.instance_tree(context).map(|tree| tree.aabb().diagonal());
    Ok(size(a)?.max(size(b)?))
}

/// Each pair is a surface and the one to measure to. They are lone, unplaced meshes in a local frame, with an area.
/// `enough` gives the upper bound that will do, from the distance so far. It must exceed that by 0.1% and by 1e-8 of
/// the size.
pub(crate) fn furthest(
    pairs: &[[&Mesh; 2]],
    enough: &(dyn Fn(f64) -> f64 + Sync),
    context: Context,
) -> Result<Furthest> {
    const RUNS: usize = 8;
    let searches = parallel::map_jobs(context, pairs.iter(), |&pair| Search::new(pair, enough, context))?;
    // A sample of corners gives a first lower bound near the answer, so most pieces are pruned without a cut.
    let mut start = searches[0].measure(searches[0].sources[0], [1.0, 0.0, 0.0])?;
    for search in &searches {
        let mut run = Run::new(search, start);
        for &source in search.sources.iter().step_by(search.sources.len().div_ceil(500)) {
            run.nearest(source, &search.whole(source)[0])?;
        }
        start = run.best;
    }
    let jobs = searches.iter().flat_map(|it| {
        it.sources.chunks(it.sources.len().div_ceil(RUNS).max(256)).map(move |sources| (it, sources))
    });
    let found = parallel::map_jobs(context, jobs.collect::<Vec<_>>().into_iter(), |(search, sources)| {
        let mut run = Run::new(search, start.clone());
        for &source in sources {
            run.cover(source, |run, piece, points, targets| {
                Ok(Continue(run.takeover(piece, points, targets)))
            })?;
        }
        Ok::<_, Error>(run.best)
    })?;
    Ok(found.into_iter().fold(start, Furthest::or_further))
}

struct Search<'a> {
    from: &'a IndexedMesh,
    /// Its triangles with an area, with near ones together.
    sources: Vec<u32>,
    to: &'a IndexedMesh,
    surface: Surface<'a>,
    tree: &'a WideTree,
    degenerate: &'a [u32],
    /// Covers the rounding of a distance, and the cracks that rounded cuts leave between pieces.
    slack: f64,
    enough: &'a (dyn Fn(f64) -> f64 + Sync),
    context: Context<'a>,
}

/// A corner of a convex piece of a triangle.
#[derive(Clone, Copy)]
struct Corner {
    weights: Vector,
    position: Vector,
}

impl<'a> Search<'a> {
    fn new(
        meshes: [&'a Mesh; 2],
        enough: &'a (dyn Fn(f64) -> f64 + Sync),
        context: Context<'a>,
    ) -> Result<Self> {
        let [from, to] = meshes.map(|mesh| &*mesh.assembly.instances()[0].mesh);
        let tree = from.bvh(context)?;
        let no_area = from.degenerate_triangles(context)?;
        let mut sources = tree.root().map_or_else(Vec::new, |root| root.items().to_vec());
        sources.retain(|triangle| no_area.binary_search(triangle).is_err());
        Ok(Self {
            from,
            sources,
            to,
            surface: Surface::new(meshes[1], context)?,
            tree: to.wide_tree(context)?,
            degenerate: to.degenerate_triangles(context)?,
            slack: 64.0 * SLACK * tree.aabb().union(&to.bvh(context)?.aabb()).magnitude(),
            enough,
            context,
        })
    }

    fn whole(&self, source: u32) -> Vec<Corner> {
        let corners = self.from.float_corners(source as usize);
        (0..3)
            .map(|at| Corner { weights: [0, 1, 2].map(|it| f64::from(it == at)), position: corners[at] })
            .collect()
    }

    fn measure(&self, source: u32, weights: Vector) -> Result<Furthest> {
        // Round the weights to few bits, so that the point's exact coordinates stay small.
        let weights = weights.map(|weight| Number::from((weight.max(0.0) * 2e10).round() as i64));
        let point = divide(&mix(&self.from.corners(source as usize), &weights), &sum(&weights));
        let squared_distance = self.surface.closest_point(&point, self.context)?.squared_distance;
        Ok(Furthest { point, squared_distance, upper_bound: 0.0 })
    }

    #[inline]
    fn distance(&self, target: usize, point: &Vector) -> f64 {
        distance_to_triangle(&self.to.float_corners(target), point)
    }
}

/// The work of one thread.
struct Run<'a> {
    search: &'a Search<'a>,
    best: Furthest,
    distance: f64,
    /// The triangle that was nearest last, which is likely to serve again.
    target: Option<usize>,
}

impl<'a> Run<'a> {
    fn new(search: &'a Search<'a>, best: Furthest) -> Self {
        Self {
            search,
            distance: Approx::from(&best.squared_distance).sqrt().lower().max(0.0),
            best,
            target: None,
        }
    }

    fn enough(&self) -> f64 {
        (self.search.enough)(self.distance) - self.search.slack
    }

    /// The triangle that floats take to be nearest to a point. If the point is further off than any so far, it
    /// becomes the answer.
    fn nearest(&mut self, source: u32, point: &Corner) -> Result<usize> {
        let search = self.search;
        let mut least = self.target.map_or(f64::INFINITY, |target| search.distance(target, &point.position));
        search.tree.search(least, (Aabb::spanning(&[point.position]), 1.0), |target, _| {
            let distance = search.distance(target, &point.position);
            if distance < least && search.degenerate.binary_search(&(target as u32)).is_err() {
                least = distance;
                self.target = Some(target);
            }
            Ok(0.9999 * least)
        })?;
        if least > 1.0005 * self.distance + search.slack {
            let best = self.best.clone().or_further(search.measure(source, point.weights)?);
            *self = Self { target: self.target, ..Self::new(search, best) };
        }
        Ok(self.target.expect("the surface has an area"))
    }

    /// A corner of the piece that is too far from the triangle, or `None` if the triangle proves the whole piece near
    /// enough.
    fn unsettled<'p>(&mut self, piece: &'p [Corner], target: usize) -> Option<&'p Corner> {
        let distances = piece.iter().map(|corner| (self.search.distance(target, &corner.position), corner));
        let (bound, corner) = distances.max_by(|a, b| a.0.total_cmp(&b.0))?;
        if bound > self.enough() {
            return Some(corner);
        }
        self.best.upper_bound = self.best.upper_bound.max(bound + self.search.slack);
        None
    }

    /// Cuts a triangle until each piece is settled. `cut` gets a piece that is not, with its centre and a far corner and
    /// the triangle nearest to each. It breaks to settle the piece, or may give a value at each corner to cut by.
    fn cover(
        &mut self,
        source: u32,
        mut cut: impl FnMut(
            &Self,
            &[Corner],
            [&Corner; 2],
            [usize; 2],
        ) -> Result<ControlFlow<(), Option<Vec<f64>>>>,
    ) -> Result<()> {
        let mut waiting = vec![(self.search.whole(source), self.target, 0)];
        while let Some((piece, target, depth)) = waiting.pop() {
            if target.is_some_and(|target| self.unsettled(&piece, target).is_none()) {
                continue;
            }
            self.search.context.check()?;
            self.target = target;
            let center = Corner::mean(&piece);
            let near = self.nearest(source, &center)?;
            let Some(corner) = self.unsettled(&piece, near) else { continue };
            let rival = self.nearest(source, corner)?;
            if self.unsettled(&piece, rival).is_none() {
                continue;
            }
            let Continue(values) = cut(self, &piece, [&center, corner], [near, rival])? else { continue };
            // Every few cuts halve the piece, so that the recursion ends even if the other cuts shave off little.
            let values = values.filter(|_| depth < 12 || depth % 3 != 0).unwrap_or_else(|| halving(&piece));
            waiting.push((clipped(&piece, |at| values[at]), Some(rival), depth + 1));
            waiting.push((clipped(&piece, |at| -values[at]), Some(near), depth + 1));
        }
        Ok(())
    }

    /// A value at each corner of a piece, positive where `rival` is the one to measure to and negative where `near` is.
    fn takeover(
        &self,
        piece: &[Corner],
        [center, corner]: [&Corner; 2],
        [near, rival]: [usize; 2],
    ) -> Option<Vec<f64>> {
        let search = self.search;
        let corners @ [a, b, c] = &search.to.float_corners(near);
        let up = unit(normal(a, b, c)).filter(|up| dot(up, &sub(&corner.position, a)).abs() < self.enough());
        // A corner that is near enough to the triangle's plane is too far only by lying beyond an edge.
        let beyond = |edge: usize, point: &Corner| {
            let outward = up.and_then(|up| unit(cross(&sub(&corners[(edge + 1) % 3], &corners[edge]), &up)));
            outward.map_or(0.0, |outward| dot(&outward, &sub(&point.position, &corners[edge])))
        };
        let edges =
            (0..3).filter(|&edge| beyond(edge, center) < 0.0).map(|edge| (beyond(edge, corner), edge));
        let edge = edges.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 > search.slack);
        let value = |point: &Corner| match edge {
            Some((_, edge)) => beyond(edge, point),
            None => search.distance(near, &point.position) - search.distance(rival, &point.position),
        };
        let values: Vec<f64> = piece.iter().map(value).collect();
        (values.iter().any(|&it| it > search.slack) && values.iter().any(|&it| it < -search.slack))
            .then_some(values)
    }
}

impl Corner {
    fn mean(corners: &[Self]) -> Self {
        (2..)
            .zip(&corners[1..])
            .fold(corners[0], |mean, (count, corner)| mean.towards(corner, 1.0 / f64::from(count)))
    }

    fn towards(&self, other: &Self, share: f64) -> Self {
        let between = |from: &Vector, to: &Vector| add(from, &scaled(&sub(to, from), &share));
        Self {
            weights: between(&self.weights, &other.weights),
            position: between(&self.position, &other.position),
        }
    }
}

/// A value at each corner, whose sign changes halfway along the longest chord.
fn halving(piece: &[Corner]) -> Vec<f64> {
    let chords = piece
        .iter()
        .flat_map(|from| piece.iter().map(|to| (from.position, sub(&to.position, &from.position))));
    let (start, chord) =
        chords.max_by(|a, b| dot(&a.1, &a.1).total_cmp(&dot(&b.1, &b.1))).unwrap_or_default();
    piece
        .iter()
        .map(|corner| dot(&chord, &sub(&corner.position, &start)) - dot(&chord, &chord) / 2.0)
        .collect()
}

/// The corners whose value is not negative, and the points at which it changes sign. With those for the negated values,
/// they cover the piece.
fn clipped(piece: &[Corner], value: impl Fn(usize) -> f64) -> Vec<Corner> {
    let mut kept = Vec::with_capacity(piece.len() + 1);
    for (from, to) in (0..piece.len()).map(|at| (at, (at + 1) % piece.len())) {
        kept.extend((value(from) >= 0.0).then_some(piece[from]));
        if value(from).min(value(to)) < 0.0 && value(from).max(value(to)) > 0.0 {
            kept.push(piece[from].towards(&piece[to], value(from) / (value(from) - value(to))));
        }
    }
    kept
}
