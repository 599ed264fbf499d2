//! Vector algebra, for every kind of number.

use std::array::from_fn;

use crate::number::{Approx, Number, Ring};

/// A position or a direction: x, y and z.
pub type Point = [Number; 3];

pub(crate) const AXIS_NAMES: [char; 3] = ['x', 'y', 'z'];

#[inline(always)]
pub(crate) fn sub<T: Ring>(a: &[T; 3], b: &[T; 3]) -> [T; 3] {
    [a[0].minus(&b[0]), a[1].minus(&b[1]), a[2].minus(&b[2])]
}

#[inline(always)]
pub(crate) fn add<T: Ring>(a: &[T; 3], b: &[T; 3]) -> [T; 3] {
    [a[0].plus(&b[0]), a[1].plus(&b[1]), a[2].plus(&b[2])]
}

#[inline(always)]
pub(crate) fn sum<T: Ring>([a, b, c]: &[T; 3]) -> T {
    a.plus(b).plus(c)
}

#[inline(always)]
pub(crate) fn dot<T: Ring>(a: &[T; 3], b: &[T; 3]) -> T {
    sum(&[a[0].times(&b[0]), a[1].times(&b[1]), a[2].times(&b[2])])
}

#[inline(always)]
pub(crate) fn cross<T: Ring>(a: &[T; 3], b: &[T; 3]) -> [T; 3] {
    let minor = |i: usize, j: usize| a[i].times(&b[j]).minus(&a[j].times(&b[i]));
    [minor(1, 2), minor(2, 0), minor(0, 1)]
}

#[inline(always)]
pub(crate) fn scaled<T: Ring>([x, y, z]: &[T; 3], factor: &T) -> [T; 3] {
    [x.times(factor), y.times(factor), z.times(factor)]
}

/// The sum of three vectors, each times its share.
#[inline]
pub(crate) fn mix<T: Ring>([a, b, c]: &[[T; 3]; 3], [u, v, w]: &[T; 3]) -> [T; 3] {
    add(&add(&scaled(a, u), &scaled(b, v)), &scaled(c, w))
}

/// The axis on which a vector is longest.
#[inline(always)]
pub(crate) fn longest_axis([x, y, z]: [f64; 3]) -> usize {
    // A branch here could not be predicted.
    usize::from(!((x.abs() >= y.abs()) & (x.abs() >= z.abs()))) << usize::from(z.abs() > y.abs())
}

/// `(B - A) × (C - A)`.
#[inline(always)]
pub(crate) fn normal<T: Ring>(a: &[T; 3], b: &[T; 3], c: &[T; 3]) -> [T; 3] {
    cross(&sub(b, a), &sub(c, a))
}

pub(crate) fn divide(vector: &Point, divisor: &Number) -> Point {
    from_fn(|axis| &vector[axis] / divisor)
}

pub(crate) fn is_zero(vector: &Point) -> bool {
    vector.iter().all(Number::is_zero)
}

pub(crate) fn approx(point: &Point) -> [Approx; 3] {
    point.each_ref().map(Approx::from)
}

/// A short form for messages.
pub(crate) fn decimals(point: &Point) -> [String; 3] {
    point.each_ref().map(|coordinate| coordinate.to_decimal(17))
}

/// For guesses and estimates.
#[inline]
pub(crate) fn length(vector: &[f64; 3]) -> f64 {
    dot(vector, vector).sqrt()
}

/// A vector that is not zero, at a length within 1e-15 of 1. Along an axis it is exactly 1.
pub(crate) fn direction_of(vector: &Point) -> Point {
    let longest = vector.iter().map(Number::abs).fold(Number::ZERO, Number::max);
    if longest.is_zero() {
        return vector.clone();
    }
    let vector = divide(vector, &longest);
    let length = dot(&vector, &vector).root_rounded_down(17);
    vector.map(|it| (&it / &length).rounded(16) * Number::from(it.sign() as i64))
}
