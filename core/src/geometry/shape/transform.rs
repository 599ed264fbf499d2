//! Invertible affine maps.

use std::array::from_fn;

use dashu_int::ops::Gcd;

use super::ray::Ray;
use crate::error::{Error, Result};
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::vector::{Point, cross, dot};
use crate::number::{Approx, Exact, Integer, Number, over_one_denominator};

/// An invertible affine map, to place a [`Mesh`](crate::Mesh) or a [`Cuboid`](crate::Cuboid).
///
/// ```
/// use exact_geometry_core::{Number, Transform};
///
/// let point = |xyz: [i64; 3]| xyz.map(Number::from);
/// let turn = Transform::rotation(&point([0, 0, 1]), &Number::from(90))?;
/// let moved = turn.then(&Transform::translation(point([10, 0, 0])));
/// assert_eq!(moved.apply(&point([1, 2, 3])), point([8, 1, 3]));
/// # Ok::<(), exact_geometry_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Transform {
    /// The map is `(linear * p + shift) / denominator`, with `linear` as a list of rows and a positive denominator.
    linear: [[Integer; 3]; 3],
    shift: [Integer; 3],
    denominator: Integer,
}

impl Transform {
    /// From three rows, each with its translation last.
    pub fn new(transform: [[Number; 4]; 3]) -> Result<Self> {
        let map = Self::of_any_rank(&transform);
        if map.scaled_determinant().is_zero() {
            let message =
                "the transform is not invertible; for a flat box, make box_min equal box_max on an axis";
            return Err(Error::invalid("transform", message));
        }
        Ok(map)
    }

    /// Such a map may be applied and composed, but it may have no inverse.
    pub(crate) fn of_any_rank(rows: &[[Number; 4]; 3]) -> Self {
        let (rows, denominator) = over_one_denominator(rows.each_ref());
        let linear = rows.each_ref().map(|row| from_fn(|column| row[column].clone()));
        Self { linear, shift: rows.map(|[.., shift]| shift), denominator }
    }

    /// Stretches each axis by its factor, which must not be zero. A negative one mirrors.
    pub fn scaling(scale: Point) -> Result<Self> {
        if scale.iter().any(Number::is_zero) {
            return Err(Error::invalid(
                "scale",
                "a scale of 0 would flatten it; give a nonzero number, or three",
            ));
        }
        let ([factors], denominator) = over_one_denominator([&scale]);
        Ok(Self::linear(diagonal(factors), denominator))
    }

    /// Moves every point by `offset`.
    pub fn translation(offset: Point) -> Self {
        let ([shift], denominator) = over_one_denominator([&offset]);
        Self { linear: diagonal(from_fn(|_| denominator.clone())), shift, denominator }
    }

    pub(super) fn linear(linear: [[Integer; 3]; 3], denominator: Integer) -> Self {
        Self { linear, shift: [Integer::ZERO; 3], denominator }.reduced()
    }

    /// This map, followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        let columns = transposed(&self.linear);
        let linear = next.linear.each_ref().map(|row| columns.each_ref().map(|column| dot(row, column)));
        let shift = from_fn(|row| dot(&next.linear[row], &self.shift) + &next.shift[row] * &self.denominator);
        Self { linear, shift, denominator: &self.denominator * &next.denominator }.reduced()
    }

    pub(crate) fn inverse(&self) -> Self {
        let [a, b, c] = transposed(&self.linear);
        let determinant = self.scaled_determinant();
        let sign = determinant.sign();
        let adjugate = [cross(&b, &c), cross(&c, &a), cross(&a, &b)].map(|row| row.map(|entry| entry * sign));
        let shift = adjugate.each_ref().map(|row| -dot(row, &self.shift));
        let linear = adjugate.map(|row| row.map(|entry| entry * &self.denominator));
        Self { linear, shift, denominator: determinant * sign }
    }

    /// The same map in the shortest integers.
    pub(crate) fn reduced(mut self) -> Self {
        let entries = self.linear.as_flattened().iter().chain(&self.shift);
        let factor = entries.fold(self.denominator.clone(), |factor, entry| (&factor).gcd(entry).into());
        let entries = self.linear.as_flattened_mut().iter_mut().chain(&mut self.shift);
        entries.chain([&mut self.denominator]).for_each(|entry| *entry /= &factor);
        self
    }

    /// Where the map takes `point`.
    pub fn apply(&self, point: &Point) -> Point {
        self.apply_homogeneous(&point.into()).to_point()
    }

    pub(crate) fn apply_homogeneous(&self, point: &Homogeneous) -> Homogeneous {
        let Homogeneous { numerators, denominator } = point;
        Homogeneous {
            numerators: from_fn(|row| dot(&self.linear[row], numerators) + &self.shift[row] * denominator),
            denominator: denominator * &self.denominator,
        }
    }

    /// The image of a difference of points.
    pub(crate) fn apply_to_vector(&self, vector: &Point) -> Point {
        let ([vector], own_denominator) = over_one_denominator([vector]);
        let denominator = own_denominator * &self.denominator;
        self.linear.each_ref().map(|row| Number::quotient(&dot(row, &vector), &denominator))
    }

    /// An affine map keeps t, so a ray can be moved to a shape in place of the shape to the ray.
    pub(crate) fn apply_to_ray(&self, ray: &Ray) -> Ray {
        let direction = self.apply_to_vector(&ray.direction);

        Ray { origin: self.apply(&ray.origin), direction, t_min: ray.t_min.clone(), t_max: ray.t_max.clone() }
    }

    /// Whether it takes every point to the same one.
    #[cfg(feature = "gltf")]
    pub(crate) fn is_constant(&self) -> bool {
        self.linear.as_flattened().iter().all(Integer::is_zero)
    }

    /// Each with its translation last.
    #[cfg(feature = "gltf")]
    pub(crate) fn rows(&self) -> [[Number; 4]; 3] {
        from_fn(|row| {
            from_fn(|column| {
                Number::quotient(self.linear[row].get(column).unwrap_or(&self.shift[row]), &self.denominator)
            })
        })
    }

    fn scaled_determinant(&self) -> Integer {
        let [a, b, c] = &self.linear;
        dot(a, &cross(b, c))
    }

    /// What volumes are multiplied by. It is negative for a mirror.
    pub(crate) fn determinant(&self) -> Number {
        Number::quotient(&self.scaled_determinant(), &self.denominator.pow(3))
    }

    /// What squared lengths are multiplied by, if that is the same in every direction.
    pub(crate) fn squared_scale(&self) -> Option<Number> {
        let [a, b, c] = &self.linear;
        let square = dot(a, a);
        let is_similarity = [dot(b, b), dot(c, c)].iter().all(|other| *other == square)
            && [dot(a, b), dot(b, c), dot(c, a)].iter().all(Integer::is_zero);
        is_similarity.then(|| Number::quotient(&square, &self.denominator.pow(2)))
    }

    /// Whether it multiplies every length by `factor`, give or take that `share` of it.
    #[cfg(feature = "service")]
    pub(crate) fn scales_by(&self, factor: &Number, share: &Number) -> bool {
        let square = factor * factor * Number::quotient(&self.denominator.pow(2), &Integer::ONE);
        // The rows of a similarity are square to each other and equally long. Squares are off by twice the share.
        (0..9).map(|at| (at / 3, at % 3)).all(|(row, other)| {
            let product = Number::quotient(&dot(&self.linear[row], &self.linear[other]), &Integer::ONE);
            (product / &square - Number::from(i64::from(row == other))).abs()
                <= share * (share + Number::from(2))
        })
    }

    /// At least the length of the image of any vector this long. It is exact to 12 digits if the axes stay square.
    pub(crate) fn longest_image_of(&self, length: &Number) -> Number {
        if length.is_zero() {
            return Number::ZERO;
        }
        // By Gershgorin, no eigenvalue of a Gram matrix is over its greatest sum of a row.
        let bound = |vectors: &[[Integer; 3]; 3]| {
            let row =
                |own| vectors.iter().fold(Integer::ZERO, |sum, other| sum + dot(own, other).magnitude());
            vectors.iter().map(row).max().unwrap_or_default()
        };
        let stretch = bound(&self.linear).min(bound(&transposed(&self.linear)));
        let square = Number::quotient(&stretch, &(&self.denominator * &self.denominator)) * length * length;
        let root = square.root_rounded_down(12);
        if &root * &root == square {
            root
        } else {
            (root * Number::scaled(1_000_000_000_001, 10, -12)).rounded_up(12)
        }
    }

    pub(crate) fn approx(&self) -> ApproxTransform {
        let approx = |entry: &Integer| Approx::from(&Number::quotient(entry, &self.denominator));
        ApproxTransform {
            linear: self.linear.each_ref().map(|row| row.each_ref().map(approx)),
            shift: self.shift.each_ref().map(approx),
        }
    }

    /// The memory that its numbers take.
    #[cfg(any(feature = "service", feature = "3mf", feature = "gltf"))]
    pub(crate) fn bytes(&self) -> usize {
        let entries = self.linear.as_flattened().iter().chain(&self.shift).chain([&self.denominator]);
        entries.map(|entry| size_of_val(entry.as_sign_words().1)).sum()
    }
}

fn diagonal(entries: [Integer; 3]) -> [[Integer; 3]; 3] {
    from_fn(|row| from_fn(|column| if row == column { entries[row].clone() } else { Integer::ZERO }))
}

fn transposed(rows: &[[Integer; 3]; 3]) -> [[Integer; 3]; 3] {
    from_fn(|column| from_fn(|row| rows[row][column].clone()))
}

/// A [`Transform`] in floats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ApproxTransform {
    pub(crate) linear: [[Approx; 3]; 3],
    pub(crate) shift: [Approx; 3],
}

impl ApproxTransform {
    #[inline(always)]
    pub(crate) fn apply(&self, point: &[Approx; 3]) -> [Approx; 3] {
        let coordinate = |row: usize| Approx::affine(&self.linear[row], point, self.shift[row]);
        [coordinate(0), coordinate(1), coordinate(2)]
    }
}
