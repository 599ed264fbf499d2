//! Vector algebra, for every kind of number.

use std::array::from_fn;

use crate::number::{Number, Ring, Rough};

/// A position or a direction: x, y and z.
pub type Point = [Number; 3];

pub(crate) const AXIS_NAMES: [char; 3] = ['x', 'y', 'z'];

#[inline]
pub(crate) fn sub<T: Ring>(a: &[T; 3], b: &[T; 3]) -> [T; 3] {
    [a[0].minus(&b[0]), a[1].minus(&b[1]), a[2].minus(&b[2])]
}

#[inline]
pub(crate) fn add<T: Ring>(a: &[T; 3], b: &[T; 3]) -> [T; 3] {
    [a[0].plus(&b[0]), a[1].plus(&b[1]), a[2].plus(&b[2])]
}

#[inline]
pub(crate) fn sum<T: Ring>([a, b, c]: &[T; 3]) -> T {
    a.plus(b).plus(c)
}

#[inline]
pub(crate) fn dot<T: Ring>(a: &[T; 3], b: &[T; 3]) -> T {
    sum(&[a[0].times(&b[0]), a[1].times(&b[1]), a[2].times(&b[2])])
}

#[inline]
pub(crate) fn cross<T: Ring>(a: &[T; 3], b: &[T; 3]) -> [T; 3] {
    let minor = |i: usize, j: usize| a[i].times(&b[j]).minus(&a[j].times(&b[i]));
    [minor(1, 2), minor(2, 0), minor(0, 1)]
}

/// `(B - A) × (C - A)`.
#[inline]
pub(crate) fn normal<T: Ring>(a: &[T; 3], b: &[T; 3], c: &[T; 3]) -> [T; 3] {
    cross(&sub(b, a), &sub(c, a))
}

/// `det(B - A, C - A, D - A)`: six times a tetrahedron's signed volume.
#[inline]
pub(crate) fn determinant<T: Ring>([a, b, c, d]: &[[T; 3]; 4]) -> T {
    dot(&normal(a, b, c), &sub(d, a))
}

pub(crate) fn divide(vector: &Point, divisor: &Number) -> Point {
    from_fn(|axis| &vector[axis] / divisor)
}

pub(crate) fn is_zero(vector: &Point) -> bool {
    vector.iter().all(Number::is_zero)
}

pub(crate) fn rough(point: &Point) -> [Rough; 3] {
    point.each_ref().map(Rough::from)
}

/// A short form for messages.
pub(crate) fn describe(point: &Point) -> String {
    format!("({})", point.each_ref().map(|coordinate| coordinate.to_decimal(17)).join(", "))
}
