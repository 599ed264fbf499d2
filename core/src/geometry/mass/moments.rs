//! The integrals of 1, x and x·y over tetrahedra, and the mass properties that follow from them.

use std::array::from_fn;

use crate::error::Result;
use crate::geometry::shape::transform::Transform;
use crate::geometry::vector::{Point, add, divide, scaled};
use crate::number::{Exact, Number, PackedNumbers, Ring};
use crate::runtime::context::Context;

/// The mass of a body, and how it is spread.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MassProperties {
    /// Volume times density.
    pub mass: Number,
    /// `None` at zero mass.
    pub center_of_mass: Option<Point>,
    /// The tensor about the centre of mass, with the products of inertia negated; `None` at zero mass.
    pub inertia: Option<[[Number; 3]; 3]>,
}

/// How tetrahedra count.
#[derive(Clone, Copy)]
pub(crate) enum Weighting<'a> {
    /// By signed volume, as the cones over a solid's faces do.
    Signed,
    /// By absolute volume, times a density for each if there are any.
    Absolute(Option<&'a PackedNumbers>),
}

impl<'a> Weighting<'a> {
    pub(super) fn densities(self) -> Option<&'a PackedNumbers> {
        if let Self::Absolute(densities) = self { densities } else { None }
    }
}

/// The axes of the six second moments.
const PAIRS: [(usize, usize); 6] = [(0, 0), (1, 1), (2, 2), (1, 2), (0, 2), (0, 1)];

/// A tetrahedron's means of x (times 4) on each axis, then of x·y (times 20) on each pair of axes.
#[inline(always)]
pub(crate) fn means<T: Ring>([a, b, c, d]: &[[T; 3]; 4]) -> [T; 9] {
    let total = add(&add(a, b), &add(c, d));
    let second = |pair: usize| {
        let (i, j) = PAIRS[pair];
        let product = |point: &[T; 3]| point[i].times(&point[j]);
        product(a).plus(&product(b)).plus(&product(c)).plus(&product(d)).plus(&product(&total))
    };
    let [x, y, z] = total.clone();
    [x, y, z, second(0), second(1), second(2), second(3), second(4), second(5)]
}

/// Sums over tetrahedra. A determinant is six times a volume, and a weight six times a mass.
pub(crate) struct Moments<T> {
    pub(crate) determinant: T,
    pub(crate) absolute_determinant: T,
    pub(super) weight: T,
    /// The weighted sums of [`means`].
    pub(crate) means: [T; 9],
}

impl<T: Exact> Moments<T> {
    pub(crate) const ZERO: Self =
        Self { determinant: T::ZERO, absolute_determinant: T::ZERO, weight: T::ZERO, means: [T::ZERO; 9] };

    #[inline]
    pub(crate) fn include(
        &mut self,
        weighting: Weighting,
        determinant: &T,
        density: Option<T>,
        mean: impl Fn(usize) -> T,
    ) {
        let size = determinant.magnitude();
        self.determinant = self.determinant.plus(determinant);
        self.absolute_determinant = self.absolute_determinant.plus(&size);
        let weight = match (weighting, density) {
            (Weighting::Signed, _) => determinant.clone(),
            (Weighting::Absolute(_), None) => size,
            (Weighting::Absolute(_), Some(density)) => size.times(&density),
        };
        self.weight = self.weight.plus(&weight);
        for (index, total) in self.means.iter_mut().enumerate() {
            *total = total.plus(&weight.times(&mean(index)));
        }
    }
}

impl Moments<Number> {
    pub(super) fn total(sums: Vec<Self>, context: Context) -> Result<Self> {
        let mut sums = sums.into_iter();
        let mut total = sums.next().unwrap_or(Self::ZERO);
        for sum in sums {
            total.means.iter().try_for_each(|mean| context.check_room_for(mean))?;
            total.include_sums(&sum, &Number::ONE, &Number::ONE);
        }
        Ok(total)
    }

    /// The moments of the same body after `map`. A mirror keeps its sign, as it reverses the faces too.
    pub(super) fn placed(&self, map: &Transform) -> Self {
        let growth = map.determinant().abs();
        let shift = map.apply(&[Number::ZERO; 3]);
        let first = map.apply_to_vector(&from_fn(|axis| self.means[axis].clone()));
        let entry = |i: usize, j: usize| self.means[if i == j { 3 + i } else { 9 - i - j }].clone();
        let half_mapped: [Point; 3] = from_fn(|i| map.apply_to_vector(&from_fn(|j| entry(i, j))));
        let second: [Point; 3] = from_fn(|i| map.apply_to_vector(&from_fn(|j| half_mapped[j][i].clone())));
        let moved_first = add(&first, &scaled(&shift, &(&self.weight * Number::from(4))));
        let mean = |index: usize| match index.checked_sub(3).map(|pair| PAIRS[pair]) {
            None => moved_first[index].clone(),
            Some((i, j)) => {
                &second[i][j] + (&first[i] * &shift[j] + &shift[i] * &moved_first[j]) * Number::from(5)
            }
        };
        Self {
            determinant: &self.determinant * &growth,
            absolute_determinant: &self.absolute_determinant * &growth,
            weight: &self.weight * &growth,
            means: from_fn(|index| mean(index) * &growth),
        }
    }

    /// Adds sums that were counted in other units of length and density.
    pub(crate) fn include_sums<T: Exact>(&mut self, other: &Moments<T>, length: &Number, density: &Number) {
        let add = |total: &mut Number, sum: &T, unit: &Number| *total = &*total + sum.exact() * unit;
        let volume = length * length * length;
        let mass = &volume * density;
        let first = &mass * length;
        let second = &mass * length * length;
        add(&mut self.determinant, &other.determinant, &volume);
        add(&mut self.absolute_determinant, &other.absolute_determinant, &volume);
        add(&mut self.weight, &other.weight, &mass);
        for (index, total) in self.means.iter_mut().enumerate() {
            add(total, &other.means[index], if index < 3 { &first } else { &second });
        }
    }

    /// The properties of the body if every weight is multiplied by `density`.
    pub(crate) fn mass_properties(&self, density: &Number, context: Context) -> Result<MassProperties> {
        let mass = &self.weight * density / Number::from(6);
        if mass.is_zero() {
            return Ok(MassProperties { mass, center_of_mass: None, inertia: None });
        }
        let first: Point = from_fn(|axis| self.means[axis].clone());
        let center = divide(&first, &(&self.weight * Number::from(4)));
        // Moving to the centre takes mass · x · y from each second moment.
        let mut second = [Number::ZERO; 6];
        for (pair, (i, j)) in PAIRS.into_iter().enumerate() {
            context.check_room_for(&center[j])?;
            let about_center = &self.means[3 + pair] - &first[i] * &center[j] * Number::from(5);
            second[pair] = about_center * density / Number::from(120);
        }
        let mut inertia = from_fn(|_| [Number::ZERO; 3]);
        for axis in 0..3 {
            let (i, j) = PAIRS[3 + axis];
            context.check_room_for(&second[i])?;
            inertia[axis][axis] = &second[i] + &second[j];
            inertia[i][j] = -&second[3 + axis];
            inertia[j][i] = inertia[i][j].clone();
        }
        Ok(MassProperties { mass, center_of_mass: Some(center), inertia: Some(inertia) })
    }
}
