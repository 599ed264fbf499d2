//! One tetrahedron.

use std::cmp::Ordering;

use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::vector::{Point, add, divide};
use crate::number::Number;

/// Four corners A, B, C and D.
///
/// ```
/// use exact_geometry_core::{Number, Orientation, Tetrahedron};
///
/// let corners = [[0, 0, 0], [2, 0, 0], [0, 3, 0], [0, 0, 4]].map(|xyz| xyz.map(Number::from));
/// let tetrahedron = Tetrahedron::new(corners);
/// assert_eq!(tetrahedron.signed_volume(), Number::from(4));
/// assert_eq!(Orientation::of(&tetrahedron.signed_volume()), Orientation::Positive);
/// ```
#[derive(Clone, Debug)]
pub struct Tetrahedron([Point; 4]);

/// The sign of a volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    /// A right-handed tetrahedron, or a mesh whose normals point out.
    Positive,
    /// A mirrored tetrahedron, or a mesh whose normals point in.
    Negative,
    /// Exactly no volume.
    Degenerate,
}

impl Orientation {
    /// The orientation of something with that signed volume.
    pub fn of(signed_volume: &Number) -> Self {
        match signed_volume.sign() {
            Ordering::Greater => Self::Positive,
            Ordering::Less => Self::Negative,
            Ordering::Equal => Self::Degenerate,
        }
    }
}

impl Tetrahedron {
    /// Any four points will do, even if they lie in one plane.
    pub fn new(corners: [Point; 4]) -> Self {
        Self(corners)
    }

    /// `det(B - A, C - A, D - A)`.
    pub fn determinant(&self) -> Number {
        let [a, b, c, d] = &self.0;
        orient3d(a, b, c, d)
    }

    /// A sixth of the determinant.
    pub fn signed_volume(&self) -> Number {
        self.determinant() / Number::from(6)
    }

    /// The mean of the corners, which is the centroid of the solid unless that has no volume.
    pub fn vertex_mean(&self) -> Point {
        let [a, b, c, d] = &self.0;
        divide(&add(&add(a, b), &add(c, d)), &Number::from(4))
    }
}
