//! A plane in space, and coordinates within it.

use dashu_int::ops::UnsignedAbs;

use super::point::PlanePoint;
use crate::geometry::homogeneous::{Homogeneous, cancel_common_factor};
use crate::geometry::vector::{cross, dot, scaled};
use crate::number::Integer;

/// The points p with `normal · p + offset = 0`, in the shortest integers.
///
/// It is seen from the positive end of the axis on which its normal is longest. That side is its front, and the other
/// two axes are its coordinates.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Plane {
    normal: [Integer; 3],
    offset: Integer,
    pub(crate) axis: usize,
}

impl Plane {
    /// The plane of three points, and whether they turn anticlockwise as seen from its front. `None` if they are in
    /// line.
    pub(crate) fn through([a, b, c]: [&Homogeneous; 3]) -> Option<(Self, bool)> {
        let mut normal = cross(&b.scaled_offset_from(a), &c.scaled_offset_from(a));
        cancel_common_factor(normal.each_mut());
        let axis = (0..3)
            .filter(|&axis| !normal[axis].is_zero())
            .max_by_key(|&axis| (&normal[axis]).unsigned_abs())?;
        let is_anticlockwise = normal[axis] > Integer::ZERO;
        let normal = scaled(&normal, &normal[axis].signum());
        let mut offset = -dot(&normal, &a.numerators);
        let mut factor = a.denominator.clone();
        cancel_common_factor([&mut factor, &mut offset]);
        Some((Self { normal: scaled(&normal, &factor), offset, axis }, is_anticlockwise))
    }

    /// The one through the origin that is square to an axis.
    pub(crate) fn square_to(axis: usize) -> Self {
        Self { normal: [0, 1, 2].map(|it| i64::from(it == axis).into()), offset: Integer::ZERO, axis }
    }

    /// Positive in front. It is an affine function of the point, times the point's denominator.
    pub(crate) fn height(&self, point: &Homogeneous) -> Integer {
        dot(&self.normal, &point.numerators) + &self.offset * &point.denominator
    }

    pub(crate) fn project(&self, point: &Homogeneous) -> PlanePoint {
        let [x, y] = [1, 2].map(|step| point.numerators[(self.axis + step) % 3].clone());
        PlanePoint::new([x, y, point.denominator.clone()])
    }

    /// The point of the plane that has these coordinates.
    pub(crate) fn lift(&self, point: &PlanePoint) -> Homogeneous {
        let [x, y, denominator] = &point.exact;
        let [along, first, second] = [0, 1, 2].map(|step| &self.normal[(self.axis + step) % 3]);
        let mut numerators = [-(first * x + second * y + &self.offset * denominator), x * along, y * along];
        numerators.rotate_right(self.axis);
        Homogeneous { numerators, denominator: denominator * along }
    }
}
