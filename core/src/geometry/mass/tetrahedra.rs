//! A mesh of tetrahedra: its totals, and its worst elements.

use std::cmp::Ordering;

use super::integrator::{Cell, Integrator, Visitor};
use super::moments::{MassProperties, Weighting};
use crate::error::Result;
use crate::geometry::mesh::tetrahedral::TetrahedralMesh;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::predicates::{filtered, integral};
use crate::geometry::vector::{dot, sub};
use crate::number::{Approx, Exact, Number, Ring, Signed};
use crate::runtime::context::Context;

/// What a volume mesh measures. Ties go to the lowest index.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TetrahedraMeasures {
    /// The sum of the signed volumes.
    pub signed_volume: Number,
    /// The sum of the absolute volumes.
    pub volume: Number,
    /// The inverted elements, ascending.
    pub negative: Vec<usize>,
    /// The flat elements, ascending.
    pub degenerate: Vec<usize>,
    /// The element with the least absolute volume, and that volume.
    pub smallest: Option<(usize, Number)>,
    /// The element with the least quality, and that quality: `15552 V² / (Σ edge²)³`, which is 1 for a regular
    /// element and 0 for a flat one.
    pub flattest: Option<(usize, Number)>,
    /// From the absolute volumes.
    pub mass_properties: MassProperties,
}

impl TetrahedralMesh {
    /// The elements whose [quality](TetrahedraMeasures::flattest) is below that, ascending.
    pub fn poorer_than<'c>(&self, quality: &Number, context: impl Into<Context<'c>>) -> Result<Vec<usize>> {
        let context = context.into();
        let limit = quality / Number::from(432);
        let mut found = Vec::new();
        let approx_limit = [Approx::from(&limit), Approx::near(1.0)];
        let exact_limit = <[_; 2]>::from(limit.fraction());
        for (index, cell) in self.tetrahedra.iter().enumerate().filter(|_| limit.sign().is_gt()) {
            context.check_turn(index)?;
            let approx = (cell.map(|vertex| self.vertices.approx_point(vertex)), &approx_limit);
            let exact =
                || (integral(cell.map(|vertex| self.vertices.point(vertex)).each_ref()), &exact_limit);
            if filtered!(context, approx, exact(), |it| is_poorer(&it.0, it.1))? {
                found.push(index);
            }
        }
        Ok(found)
    }

    /// Measures every element.
    pub fn measure<'c>(&self, context: impl Into<Context<'c>>) -> Result<TetrahedraMeasures> {
        let context = context.into();
        let mut survey = Survey::default();
        let integrator = Integrator::new(&self.vertices, Weighting::Absolute(self.densities.as_ref()));
        let moments = integrator.sum(self.tetrahedra.iter().copied().enumerate(), context, &mut survey)?;
        let volume = |determinant: &Number| determinant / Number::from(6);
        let quality = |[numerator, denominator]: [Number; 2]| numerator * Number::from(432) / denominator;
        Ok(TetrahedraMeasures {
            signed_volume: volume(&moments.determinant),
            volume: volume(&moments.absolute_determinant),
            negative: survey.negative,
            degenerate: survey.degenerate,
            smallest: survey.smallest.map(|least| (least.index, volume(&least.exact))),
            flattest: survey.flattest.map(|least| (least.index, quality(ratio(&least.exact)))),
            mass_properties: moments.mass_properties(&Number::ONE, context)?,
        })
    }
}

/// What stands out among the elements seen so far.
#[derive(Default)]
struct Survey {
    negative: Vec<usize>,
    degenerate: Vec<usize>,
    /// By absolute determinant.
    smallest: Option<Least<Number, Approx>>,
    /// The exact [`shape`], and its approximate [`ratio`].
    flattest: Option<Least<[Number; 2], [Approx; 2]>>,
}

struct Least<E, R> {
    index: usize,
    exact: E,
    approx: R,
}

/// What quality depends on, in any unit: the absolute determinant, and the sum of the squared edges.
fn shape<T: Exact>(cell: &Cell<T>) -> [T; 2] {
    [cell.determinant.magnitude(), squared_edges(cell.corners)]
}

fn squared_edges<T: Ring>([a, b, c, d]: &[[T; 3]; 4]) -> T {
    let edges = [sub(a, b), sub(a, c), sub(a, d), sub(b, c), sub(b, d), sub(c, d)];
    edges.iter().fold(T::ZERO, |total, edge| total.plus(&dot(edge, edge)))
}

/// `limit` is a quality over 432, as a numerator and a denominator, and is above 0.
fn is_poorer<T: Signed>(corners @ [a, b, c, d]: &[[T; 3]; 4], limit: &[T; 2]) -> Option<bool> {
    let edges = squared_edges(corners);
    // A flat element has quality 0 even if it is a single point.
    Some(
        edges.known_sign()?.is_eq()
            || excess(&ratio(&[orient3d(a, b, c, d), edges]), limit).known_sign()?.is_lt(),
    )
}

/// An element's [`ratio`].
pub(crate) fn quality<T: Ring>(corners @ [a, b, c, d]: &[[T; 3]; 4]) -> [T; 2] {
    ratio(&[orient3d(a, b, c, d), squared_edges(corners)])
}

/// The quality over 432, as a numerator and a denominator.
fn ratio<T: Ring>([size, squared_edges]: &[T; 2]) -> [T; 2] {
    [size.times(size), squared_edges.times(squared_edges).times(squared_edges)]
}

/// Negative if the first ratio is the smaller.
fn excess<T: Ring>([a, b]: &[T; 2], [c, d]: &[T; 2]) -> T {
    a.times(d).minus(&c.times(b))
}

impl Visitor for Survey {
    #[inline]
    fn visit<T: Exact>(&mut self, cell: Cell<T>) {
        let index = cell.index;
        let sign = cell.determinant.signum();
        let has_flat_one = !self.degenerate.is_empty();
        match sign {
            Ordering::Greater => {}
            Ordering::Less => self.negative.push(index),
            Ordering::Equal => self.degenerate.push(index),
        }
        if has_flat_one {
            return;
        }
        let [size, edges] = shape(&cell);
        let approx_size = size.approx();

        let approx = approx_size.times(&cell.unit.1);
        if self.smallest.as_ref().is_none_or(|least| !approx.minus(&least.approx).certainly_positive()) {
            let exact = size.exact() * &cell.unit.0;
            if self.smallest.as_ref().is_none_or(|least| exact < least.exact) {
                self.smallest = Some(Least { index, exact, approx });
            }
        }

        let approx = ratio(&[approx_size, edges.approx()]);
        if self.flattest.as_ref().is_none_or(|least| !excess(&approx, &least.approx).certainly_positive()) {
            // A flat element has quality 0 even if it is a single point.
            let exact = [size.exact(), if sign.is_eq() { Number::ONE } else { edges.exact() }];
            // A regular mesh repeats one shape.
            let is_flatter =
                |least: &[Number; 2]| exact != *least && excess(&ratio(&exact), &ratio(least)).sign().is_lt();
            if self.flattest.as_ref().is_none_or(|least| is_flatter(&least.exact)) {
                self.flattest = Some(Least { index, exact, approx });
            }
        }
    }
}
