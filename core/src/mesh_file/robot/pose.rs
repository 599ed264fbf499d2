//! A link's place. Exact products along a chain would have thousands of digits, so turns are joined as float
//! quaternions, and each pose is then made exactly rigid.

use crate::geometry::Transform;
use crate::geometry::vector::{Point, add, cross, dot, scaled};
use crate::number::Number;

#[derive(Clone)]
pub(in crate::mesh_file) struct Pose {
    /// A unit quaternion: its real part, and the rest.
    turn: (f64, [f64; 3]),
    pub(in crate::mesh_file) shift: Point,
}

impl Pose {
    pub(in crate::mesh_file) const STILL: Self = Self { turn: (1.0, [0.0; 3]), shift: [Number::ZERO; 3] };

    /// It turns about the fixed x, y and z in that order.
    pub(in crate::mesh_file) fn new(shift: Point, angles: &Point) -> Self {
        let about = |axis: usize| Self::turned(&[0, 1, 2].map(|it| f64::from(it == axis)), &angles[axis]);
        Self { shift, ..about(2).after(&about(1)).after(&about(0)) }
    }

    pub(in crate::mesh_file) fn turned(unit_axis: &[f64; 3], radians: &Number) -> Self {
        let half = radians.to_f64().clamp(-f64::MAX, f64::MAX) / 2.0;
        Self { turn: (libm::cos(half), scaled(unit_axis, &libm::sin(half))), ..Self::STILL }
    }

    pub(in crate::mesh_file) fn shifted(shift: Point) -> Self {
        Self { shift, ..Self::STILL }
    }

    /// `inner`, and then this. A shift keeps 15 decimal places.
    pub(in crate::mesh_file) fn after(&self, inner: &Self) -> Self {
        let [(a, u), (b, v)] = [self.turn, inner.turn];
        let place = Number::scaled(1, 10, -15);
        let rounded = |it: Number| ((it / &place + Number::scaled(1, 2, -1)).floor() * &place).lowest_terms();
        Self {
            turn: (a * b - dot(&u, &v), add(&add(&scaled(&v, &a), &scaled(&u, &b)), &cross(&u, &v))),
            shift: self.to_transform().apply(&inner.shift).map(rounded),
        }
    }

    pub(in crate::mesh_file) fn to_transform(&self) -> Transform {
        Transform::of_quaternion(self.turn.0, self.turn.1).then(&Transform::translation(self.shift.clone()))
    }
}
