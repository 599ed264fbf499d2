//! The measures of one loop, by the shoelace formula.
//!
//! Each corner has a denominator of its own, so exact sums would grow with the loop. The corners are rounded to a grid
//! instead, which is made finer until the error is proven small.

use std::array::from_fn;
use std::sync::Arc;

use dashu_int::ops::{BitTest, DivEuclid};

use super::SectionLoop;
use super::border::Corner;
use super::enclosing_circle::{narrowest_circle, near};
use super::inscribed_circle::widest_circle;
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::query::bounds::Bounds;
use crate::geometry::shape::plane::CuttingPlane;
use crate::geometry::vector::{Point, add, cross, dot, sub};
use crate::number::{Approx, Exact, Integer, Number, Ring, RootSum, Wide};
use crate::runtime::context::Context;

type Vector = [Integer; 3];

/// The figures that every loop needs, and the grid that they were found on.
pub(super) struct Measured {
    pub(super) is_hole: bool,
    pub(super) area: Number,
    pub(super) perimeter: Number,
    /// The grid's origin.
    pub(super) least_corner: Point,
    bounds: Bounds,
    corners: Arc<Vec<Corner>>,
    first: usize,
    grid: OnGrid,
    step: Number,
    bits: usize,
    digits: u8,
}

/// The area gets `spare` digits more, to lose when others are taken from it.
pub(super) fn measure(
    corners: &Arc<Vec<Corner>>,
    plane: &CuttingPlane,
    significant_digits: u8,
    spare: u8,
    context: Context,
) -> Result<Measured> {
    let outermost = outermost(corners, plane, context)?;
    let bounds = Bounds::around(outermost.iter().map(|(point, _)| point)).expect("a loop has corners");
    let (first, least) = outermost.into_iter().min().expect("a loop has corners");

    let digits = significant_digits.saturating_add(spare);
    let needed_bits = (usize::from(digits) + 4) * 10 / 3;
    let mut bits = needed_bits + 26;
    let (exponent, grid) = loop {
        let exponent = bounds.squared_size().binary_exponent() / 2 - bits as i32;
        let grid = OnGrid::new(corners, &corners[least].0, exponent, plane, context)?;
        if grid.is_good_to(needed_bits) {
            break (exponent, grid);
        }
        bits *= 2;
    };
    let step = Number::scaled(1, 2, exponent);

    let mut perimeter = RootSum::new(significant_digits.saturating_add(1));
    for (from, to) in grid.edges() {
        let edge = sub(to, from);
        match (i128::try_from(&edge[0]), i128::try_from(&edge[1]), i128::try_from(&edge[2])) {
            (Ok(x), Ok(y), Ok(z)) if perimeter.takes_short_terms() => perimeter.add_length([x, y, z]),
            _ => perimeter.add_root(&dot(&edge, &edge), &Integer::ONE),
        }
    }
    // The area was taken as seen along one axis.
    let foreshortened = &plane.normal[plane.axis] * 2;
    let squared_area = Number::quotient(
        &(grid.doubled_area.pow(2) * dot(&plane.normal, &plane.normal)),
        &(&foreshortened * &foreshortened),
    );
    Ok(Measured {
        is_hole: Exact::signum(&grid.doubled_area).is_gt() != plane.is_rising(),
        area: squared_area.root_below(digits) * &step * &step,
        perimeter: perimeter.total() * &step,
        least_corner: first,
        bounds,
        corners: Arc::clone(corners),
        first: least,
        grid,
        step,
        bits,
        digits,
    })
}

impl Measured {
    /// The circles take a search, so only the loops that are listed get them.
    pub(super) fn with_circles(&self, plane: &CuttingPlane, context: Context) -> Result<SectionLoop> {
        let Self { grid, step, least_corner, .. } = self;
        let error = grid.center_error().exact() * step;
        // What cannot be told from zero, as by symmetry, is zero.
        let or_zero = |value: Number| if value.abs() <= error { Number::ZERO } else { value };
        let in_world = |point: &Vector| -> Point {
            from_fn(|axis| match &point[axis] {
                offset if offset.is_zero() => least_corner[axis].clone(),
                offset => or_zero(&least_corner[axis] + offset.exact() * step),
            })
        };
        let diameter =
            |squared_radius: Number| squared_radius.root_below(self.digits) * step * Number::from(2);
        let center = grid.moment.each_ref().map(|moment| moment / (&grid.doubled_area * 3));
        let inner_center =
            widest_circle(&grid.corners, &center, &grid.doubled_area, &grid.length, plane, context)?;
        let near = Vec::from_iter(grid.corners.iter().map(|corner| near(corner, self.bits)));
        Ok(SectionLoop {
            is_hole: self.is_hole,
            area: self.area.clone(),
            perimeter: self.perimeter.clone(),
            bounds: self.bounds.clone(),
            center: in_world(&center),
            inner_diameter: diameter(grid.squared_distance_from(&inner_center, &near, self.bits, context)?),
            inner_center: in_world(&inner_center),
            outer_diameter: diameter(narrowest_circle(&grid.corners, &near, self.bits, plane, context)?),
            corners: Arc::clone(&self.corners),
            first: self.first,
        })
    }
}

/// The corners that may be least or greatest on an axis along which the plane runs, with their indices.
fn outermost(corners: &[Corner], plane: &CuttingPlane, context: Context) -> Result<Vec<(Point, usize)>> {
    let is_level = plane.is_level_on(plane.axis);
    let limits = [0, 1, 2].map(|axis| {
        let along = corners.iter().map(|(_, approx)| approx[axis]);
        along.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], it| {
            [low.min(it.upper()), high.max(it.lower())]
        })
    });
    let mut found = Vec::new();
    for (index, (exact, approx)) in corners.iter().enumerate() {
        let is_outer =
            |axis: usize| approx[axis].lower() <= limits[axis][0] || approx[axis].upper() >= limits[axis][1];
        if (0..3).filter(|&axis| !is_level || axis != plane.axis).any(is_outer) {
            context.check_turn(found.len())?;
            found.push((exact.to_point(), index));
        }
    }
    Ok(found)
}

/// A loop in whole steps from one of its corners. Each coordinate is off by less than one step.
struct OnGrid {
    corners: Vec<Vector>,
    /// As seen along one axis.
    doubled_area: Integer,
    /// The centre, times three times that.
    moment: Vector,
    /// At least the length of the true loop, and of this one.
    length: Integer,
}

impl OnGrid {
    /// A step is `2^exponent`.
    fn new(
        exact: &[Corner],
        origin: &Homogeneous,
        exponent: i32,
        plane: &CuttingPlane,
        context: Context,
    ) -> Result<Self> {
        let is_level = [0, 1, 2].map(|axis| plane.is_level_on(axis));
        // Two coordinates that are both rounded down have a difference that is off by less than one step.
        let steps = |Homogeneous { numerators, denominator }: &Homogeneous, origin: &Vector| {
            let on = |axis: usize| match usize::try_from(exponent) {
                _ if is_level[axis] => Integer::ZERO,
                Ok(twos) => (&numerators[axis] >> twos).div_euclid(denominator) - &origin[axis],
                Err(_) => (&numerators[axis] << -exponent as usize).div_euclid(denominator) - &origin[axis],
            };
            [on(0), on(1), on(2)]
        };
        let origin = steps(origin, &[Integer::ZERO; 3]);
        let mut corners = Vec::with_capacity(exact.len());
        for (corner, _) in exact {
            context.check_turn(corners.len())?;
            corners.push(steps(corner, &origin));
        }
        // Under 2^32 terms of three such factors fit six words.
        let short = |it: &Integer| {
            i128::try_from(it).ok().filter(|it| it.unsigned_abs() >> 112 == 0).map(Wide::<6>::from)
        };
        let short: Option<Vec<_>> =
            corners.iter().map(|[x, y, z]| Some([short(x)?, short(y)?, short(z)?])).collect();
        let (doubled_area, moment, length) =
            short.map_or_else(|| sums(&corners, plane.axis), |short| sums(&short, plane.axis));
        Ok(Self { doubled_area, moment, length: length + 6 * corners.len(), corners })
    }

    fn edges(&self) -> impl Iterator<Item = (&Vector, &Vector)> {
        edges(&self.corners)
    }

    /// A bound on the error of the centre, in steps. Rounding moves a border of length L by under 2 steps, and so
    /// changes an area of under 2 L, all within L / 2 of the centre. That moves the centre of an area A by under L² /
    /// A. The bound is eight times as much, which covers the third axis, the diameters and the last division.
    fn center_error(&self) -> Integer {
        self.length.pow(2) * 16 / self.doubled_area.magnitude() + 8
    }

    /// Whether that error is below `2^-bits` of the mean width, A / L. The area's and the length's then are too.
    fn is_good_to(&self, bits: usize) -> bool {
        !self.doubled_area.is_zero()
            && (self.center_error() * &self.length).bit_len() + bits + 2
                < self.doubled_area.magnitude().bit_len()
    }

    /// The square of the least distance from a point to the loop, whose coordinates have `bits`.
    fn squared_distance_from(
        &self,
        center: &Vector,
        near_corners: &[[Approx; 3]],
        bits: usize,
        context: Context,
    ) -> Result<Number> {
        let near_center = near(center, bits);
        let with_square = |offset: [Approx; 3]| (offset, dot(&offset, &offset));
        let approx: Vec<_> = near_corners.iter().map(|it| with_square(sub(it, &near_center))).collect();
        let nearest = approx.iter().map(|it| it.1.upper()).fold(f64::INFINITY, f64::min);
        let exact = |corner: &Vector| sub(corner, center);
        let square_at = |corner: &Vector| dot(&exact(corner), &exact(corner)).exact();
        let mut inner = square_at(&self.corners[0]);

        for (turn, ((from, to), ((near_from, square), (near_to, _)))) in
            self.edges().zip(edges(&approx)).enumerate()
        {
            context.check_turn(turn)?;
            if square.lower() <= nearest {
                inner = inner.min(square_at(from));
            }
            // A foot within the edge is nearer than its start by at most its length, in squares.
            let edge = sub(near_to, near_from);
            if square.minus(&dot(&edge, &edge)).lower() > nearest {
                continue;
            }
            let ([before, after], [square, per]) = foot(near_from, near_to);
            if !(before.certainly_positive()
                || after.certainly_negative()
                || square.over(per).lower() > nearest)
                && let ([before, after], [square, per]) = foot(&exact(from), &exact(to))
                && Exact::signum(&before).is_lt()
                && Exact::signum(&after).is_gt()
            {
                inner = inner.min(Number::quotient(&square, &per));
            }
        }
        Ok(inner)
    }
}

/// A loop's doubled area as seen along an axis, its centre times three times that, and the sizes of its steps on all axes.
fn sums<T: Exact>(corners: &[[T; 3]], axis: usize) -> (Integer, Vector, Integer) {
    let [x, y] = [1, 2].map(|next| (axis + next) % 3);
    let mut doubled_area = T::ZERO;
    let mut moment = [T::ZERO; 3];
    let mut length = T::ZERO;
    for (from, to) in edges(corners) {
        let area = from[x].times(&to[y]).minus(&from[y].times(&to[x]));
        for (sum, middle) in
            moment.iter_mut().zip(add(from, to)).filter(|(_, middle)| middle.signum().is_ne())
        {
            *sum = sum.plus(&middle.times(&area));
        }
        doubled_area = doubled_area.plus(&area);
        length = sub(to, from).iter().fold(length, |sum, step| sum.plus(&step.magnitude()));
    }
    let integer = |sum: &T| sum.exact().fraction().0;
    (integer(&doubled_area), moment.each_ref().map(integer), integer(&length))
}

fn edges<T>(corners: &[T]) -> impl Iterator<Item = (&T, &T)> {
    corners.iter().zip(corners.iter().cycle().skip(1))
}

/// How far along a segment each end lies from the origin's foot, and the square of its line's distance as a fraction.
fn foot<T: Ring>(from: &[T; 3], to: &[T; 3]) -> ([T; 2], [T; 2]) {
    let edge = sub(to, from);
    let area = cross(from, &edge);
    ([dot(from, &edge), dot(to, &edge)], [dot(&area, &area), dot(&edge, &edge)])
}
