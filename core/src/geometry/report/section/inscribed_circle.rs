//! The centre of the widest circle within a loop: its pole of inaccessibility, by branch and bound.
//!
//! The inside of the loop is cut into ever smaller cells. The distance to one edge is convex, and so is the mean of the
//! distances to two, so within a cell either is greatest at a corner of the cell. That bounds every circle about a
//! point of the cell, and the mean is tight all along a slot.
//!
//! Lengths are in units of about the loop's mean width, and the radius is at least a quarter of that. Floats serve a
//! loop that is under 2^20 units long: each cut then moves a corner by under 2^-31, so a distance is off by under 2^-23
//! after 200 cuts, which is a twentieth of the 1e-5 that is promised. A thinner loop is searched in long integers.

use std::array::from_fn;
use std::collections::BTreeMap;

use dashu_int::ops::BitTest;

use crate::error::Result;
use crate::geometry::shape::plane::CuttingPlane;
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::{cross, dot, sub};
use crate::number::{Exact, Integer, Ring, approx_after_shift};
use crate::runtime::context::Context;

/// No cell is left that could hold a circle wider by this share.
const PROVEN: f64 = 4e-6;
/// The search then goes on for a while, so that a plain shape gets all its printed digits.
const POLISHED: f64 = 1e-12;
const POLISHING_CUTS: usize = 200;

/// A float, or an integer with [`PLACES`] binary places. A step of the grid is `2^-shift` units.
trait Coordinate: Ring + PartialOrd {
    fn from_steps(steps: &Integer, shift: usize) -> Self;
    fn to_steps(&self, shift: usize) -> Integer;
    /// It must have one more factor than its divisor.
    fn over(&self, divisor: &Self) -> Self;
    fn halved(self) -> Self;
    /// For a product of two.
    fn to_float(&self) -> f64;
}

const PLACES: usize = 64;

impl Coordinate for f64 {
    fn from_steps(steps: &Integer, shift: usize) -> Self {
        approx_after_shift(steps, shift).value()
    }

    fn to_steps(&self, shift: usize) -> Integer {
        Integer::from((self * (1_u128 << PLACES) as f64) as i128).to_steps(shift)
    }

    fn over(&self, divisor: &Self) -> Self {
        self / divisor
    }

    fn halved(self) -> Self {
        self / 2.0
    }

    fn to_float(&self) -> f64 {
        *self
    }
}

impl Coordinate for Integer {
    fn from_steps(steps: &Integer, shift: usize) -> Self {
        (steps << PLACES) >> shift
    }

    fn to_steps(&self, shift: usize) -> Integer {
        (self << shift) >> PLACES
    }

    fn over(&self, divisor: &Self) -> Self {
        self / divisor
    }

    fn halved(self) -> Self {
        self >> 1
    }

    fn to_float(&self) -> f64 {
        approx_after_shift(self, 2 * PLACES).value()
    }
}

type Segment<'a, T> = [&'a [T; 3]; 2];

/// A connected piece of the loop's inside.
struct Cell {
    /// The segments around it, in no order, by the indices of their ends.
    border: Vec<[usize; 2]>,
    /// The loop's edges that may be nearest to one of its points.
    edges: Vec<usize>,
    /// No circle about one of its points has a greater radius.
    bound: f64,
}

struct Search<T> {
    /// The loop's corners, and then those that cuts have made.
    points: Vec<[T; 3]>,
    edge_count: usize,
    /// The two on which the plane is not steep.
    axes: [usize; 2],
    center: [T; 3],
    radius: f64,
}

/// All are in steps of a grid: the loop, its centroid, twice its area as seen along the plane's axis, and a bound on
/// its length. The centroid is kept if no point is much better, so a symmetric loop has exact figures.
pub(super) fn widest_circle(
    corners: &[[Integer; 3]],
    centroid: &[Integer; 3],
    doubled_area: &Integer,
    length: &Integer,
    plane: &CuttingPlane,
    context: Context,
) -> Result<[Integer; 3]> {
    let shift = (doubled_area.magnitude() / length).bit_len().saturating_sub(1);
    let normal = plane.approx_normal().map(|it| it.value());
    let area =
        approx_after_shift(&doubled_area.magnitude(), 2 * shift + 1).value() * dot(&normal, &normal).sqrt();
    let search = if length.bit_len() <= shift + 20 { search::<f64> } else { search::<Integer> };
    Ok(search(corners, centroid, shift, area, plane.axis, context)?.unwrap_or_else(|| centroid.clone()))
}

/// `None` if the centroid will do.
fn search<T: Coordinate>(
    corners: &[[Integer; 3]],
    centroid: &[Integer; 3],
    shift: usize,
    area: f64,
    axis: usize,
    context: Context,
) -> Result<Option<[Integer; 3]>> {
    let point = |steps: &[Integer; 3]| steps.each_ref().map(|it| T::from_steps(it, shift));
    let (count, axes @ [x, y]) = (corners.len(), [(axis + 1) % 3, (axis + 2) % 3]);
    let points = corners.iter().map(point).collect();
    let mut search = Search { points, edge_count: count, axes, center: point(centroid), radius: 0.0 };
    let (edges, center) = ((0..count).map(|at| search.edge(at)), &search.center);
    let crossings = edges.clone().filter_map(|edge| crossing(edge, x, &center[x]));
    if crossings.filter(|it| it[y] > center[y]).count() % 2 == 1 {
        search.radius = edges.map(|edge| squared_distance(center, edge)).fold(f64::INFINITY, f64::min).sqrt();
    }
    let at_centroid = search.radius;

    let border = (0..count).map(|at| [at, (at + 1) % count]).collect();
    let whole = Cell { border, edges: (0..count).collect(), bound: (area / std::f64::consts::PI).sqrt() };
    // Bounds that are nearly equal count as one, and of those the newest comes first, so a level ridge is not swept.
    let rank = |cell: &Cell| (cell.bound.ln() / PROVEN) as i64;
    let mut waiting = BTreeMap::from([((rank(&whole), 0_usize), whole)]);
    let (mut made, mut polishing) = (0, 0..POLISHING_CUTS);
    while let Some((_, cell)) = waiting.pop_last() {
        let is_centroid_best = search.radius <= at_centroid * (1.0 + PROVEN);
        if cell.bound <= search.radius * (1.0 + POLISHED)
            || cell.bound <= search.radius * (1.0 + PROVEN)
                && (is_centroid_best || polishing.next().is_none())
        {
            continue;
        }
        context.check()?;
        let mut pieces = search.cut(&cell);
        pieces.sort_by(|a, b| a.bound.total_cmp(&b.bound));
        for piece in pieces {
            made += 1;
            waiting.insert((rank(&piece), made), piece);
        }
    }
    let is_better = search.radius > at_centroid * (1.0 + PROVEN);
    Ok(is_better.then(|| search.center.each_ref().map(|it| it.to_steps(shift))))
}

impl<T: Coordinate> Search<T> {
    fn edge(&self, at: usize) -> Segment<'_, T> {
        [&self.points[at], &self.points[if at + 1 < self.edge_count { at + 1 } else { 0 }]]
    }

    /// Halves a cell across its longer side. One that is too small for that is far smaller than the promise, and goes.
    fn cut(&mut self, cell: &Cell) -> Vec<Cell> {
        let mut sides = self.axes.map(|axis| {
            let along = || cell.border.as_flattened().iter().map(|&it| &self.points[it][axis]);
            let low = along().reduce(|a, b| if b < a { b } else { a }).expect("a cell has a border");
            let high = along().reduce(|a, b| if b > a { b } else { a }).expect("a cell has a border");
            (axis, low.plus(high).halved(), high.minus(low))
        });
        if sides[0].2 < sides[1].2 {
            sides.reverse();
        }
        let [(axis, level, _), (other, ..)] = sides;
        let mut borders = [(); 2].map(|()| Vec::with_capacity(cell.border.len() + 1));
        let first_new = self.points.len();
        for &[from, to] in &cell.border {
            let side = usize::from(self.points[from][axis] > level);
            match crossing([&self.points[from], &self.points[to]], axis, &level) {
                None => borders[side].push([from, to]),
                Some(at) => {
                    borders[side].push([from, self.points.len()]);
                    borders[1 - side].push([self.points.len(), to]);
                    self.points.push(at);
                }
            }
        }
        let mut crossings: Vec<usize> = (first_new..self.points.len()).collect();
        let along = |at: usize| &self.points[at][other];
        crossings.sort_by(|&a, &b| along(a).partial_cmp(along(b)).unwrap_or(std::cmp::Ordering::Equal));
        let chords = crossings.as_chunks::<2>().0;
        let pieces = borders.into_iter().flat_map(|mut border| {
            border.extend(chords);
            if chords.len() == 1 { vec![border] } else { connected(&border) }
        });
        let piece = |border: Vec<[usize; 2]>| {
            let width = |[from, to]: [usize; 2]| self.points[to][other].minus(&self.points[from][other]);
            let chords = border.iter().copied().filter(|ends| ends.iter().all(|&end| end >= first_new));
            let [from, to] = chords.reduce(|a, b| if width(b) > width(a) { b } else { a })?;
            let middle = from_fn(|axis| self.points[from][axis].plus(&self.points[to][axis]).halved());
            self.bounded(border, middle, cell)
        };
        pieces.filter_map(piece).collect()
    }

    /// Tries a point of a piece as a centre, and bounds the piece by the two edges that face each other there.
    /// `None` if one edge shows that it holds no wider circle.
    fn bounded(&mut self, border: Vec<[usize; 2]>, probe: [T; 3], parent: &Cell) -> Option<Cell> {
        let squares =
            Vec::from_iter(parent.edges.iter().map(|&edge| squared_distance(&probe, self.edge(edge))));
        let (square, nearest) =
            squares.iter().zip(&parent.edges).fold((f64::INFINITY, 0), |best, (&square, &edge)| {
                if square < best.0 { (square, edge) } else { best }
            });
        let radius = square.sqrt();
        // Each corner of the loop starts a segment. One that a cut made may only end some.
        let mut corners = Vec::with_capacity(border.len() + 4);
        for &[from, to] in &border {
            corners.push(&self.points[from]);
            corners.extend((to >= self.edge_count).then(|| &self.points[to]));
        }
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let to_nearest =
            Vec::from_iter(corners.iter().map(|corner| squared_distance(corner, self.edge(nearest))));
        let to_one = to_nearest.iter().copied().fold(0.0, larger).sqrt();
        if to_one <= self.radius {
            return None;
        }
        let way = offset(&probe, self.edge(nearest));
        let mut opposite = (f64::INFINITY, nearest);
        for (&square, &edge) in squares.iter().zip(&parent.edges) {
            if square < opposite.0 && dot(&offset(&probe, self.edge(edge)), &way) < T::ZERO {
                opposite = (square, edge);
            }
        }
        let opposite = self.edge(opposite.1);
        let [mut to_both, mut squared_reach] = [0.0_f64; 2];
        for (corner, square) in corners.into_iter().zip(to_nearest) {
            let offset = sub(corner, &probe);
            to_both = larger(to_both, square.sqrt() + squared_distance(corner, opposite).sqrt());
            squared_reach = larger(squared_reach, dot(&offset, &offset).to_float());
        }
        let bound = parent.bound.min(to_one).min(to_both / 2.0);
        if radius > self.radius {
            (self.center, self.radius) = (probe, radius);
        }
        // No point of the piece is further than `bound` from its nearest edge.
        let furthest = ((bound + squared_reach.sqrt()) * (1.0 + PROVEN)).powi(2);
        let mut edges = Vec::with_capacity(squares.len());
        edges.extend(parent.edges.iter().zip(squares).filter(|it| it.1 <= furthest).map(|it| *it.0));
        Some(Cell { border, edges, bound })
    }
}

/// The sets of segments that their ends join. Two arms of a loop need a bound each.
fn connected(segments: &[[usize; 2]]) -> Vec<Vec<[usize; 2]>> {
    let mut ends: Vec<(usize, u32)> =
        segments.iter().zip(0..).flat_map(|(ends, at)| ends.map(|end| (end, at))).collect();
    ends.sort_unstable();
    let mut sets = UnionFind::singletons(segments.len());
    ends.windows(2).filter(|pair| pair[0].0 == pair[1].0).for_each(|pair| sets.join(pair[0].1, pair[1].1));
    let mut pieces = BTreeMap::<u32, Vec<_>>::new();
    segments.iter().zip(0..).for_each(|(&ends, at)| pieces.entry(sets.lowest(at)).or_default().push(ends));
    pieces.into_values().collect()
}

/// Where a segment passes `level` on an axis. An end that is on the level counts as below it.
fn crossing<T: Coordinate>([from, to]: Segment<T>, axis: usize, level: &T) -> Option<[T; 3]> {
    ((from[axis] > *level) != (to[axis] > *level)).then(|| {
        let (step, part) = (sub(to, from), level.minus(&from[axis]));
        from_fn(|on| {
            if on == axis { level.clone() } else { from[on].plus(&step[on].times(&part).over(&step[axis])) }
        })
    })
}

/// From a point to the nearest point of a segment.
#[inline(always)]
fn offset<T: Coordinate>(point: &[T; 3], [from, to]: Segment<T>) -> [T; 3] {
    let (start, end, step) = (sub(from, point), sub(to, point), sub(to, from));
    if dot(&start, &step) >= T::ZERO {
        start
    } else if dot(&end, &step) <= T::ZERO {
        end
    } else {
        let square = dot(&step, &step);
        let [x, y, z] = cross(&step, &cross(&start, &step));
        [x.over(&square), y.over(&square), z.over(&square)]
    }
}

#[inline(always)]
fn squared_distance<T: Coordinate>(point: &[T; 3], segment: Segment<T>) -> f64 {
    let offset = offset(point, segment);
    dot(&offset, &offset).to_float()
}
