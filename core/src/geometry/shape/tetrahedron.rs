//! One tetrahedron.

use std::cmp::Ordering;

use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::vector::{Point, add, cross, divide, dot, mix, normal, sub};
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

    /// The angles between its faces along AB, AC, AD, BC, BD and CD, unless it is degenerate. Each is good to 14 digits.
    pub fn dihedral_degrees(&self) -> Option<[Number; 6]> {
        let determinant = self.determinant();
        let at_edge = |[from, to, p, q]: [usize; 4]| {
            let [from, to, p, q] = [from, to, p, q].map(|corner| &self.0[corner]);
            let edge = sub(to, from);
            degrees(
                &(&determinant * &determinant * dot(&edge, &edge)),
                &dot(&normal(from, to, p), &normal(from, to, q)),
            )
        };
        (!determinant.is_zero()).then(|| EDGES.map(at_edge))
    }

    /// For AB, AC, AD, BC, BD and CD.
    pub fn squared_edge_lengths(&self) -> [Number; 6] {
        EDGES.map(|[from, to, ..]| sub(&self.0[to], &self.0[from])).map(|edge| dot(&edge, &edge))
    }

    /// For the faces opposite A, B, C and D.
    pub fn squared_face_areas(&self) -> [Number; 4] {
        let corner = |at: usize| &self.0[at % 4];
        [0, 1, 2, 3]
            .map(|at| normal(corner(at + 1), corner(at + 2), corner(at + 3)))
            .map(|up| dot(&up, &up) / Number::from(4))
    }

    /// The radius of the sphere that touches each face, within a thousandth of that digit, unless it is degenerate.
    pub fn inradius(&self, significant_digits: u8) -> Option<Number> {
        let determinant = Some(self.determinant().abs()).filter(|it| !it.is_zero())?;
        let areas =
            self.squared_face_areas().map(|square| square.root_below(significant_digits.saturating_add(1)));
        Some(determinant / (areas.into_iter().fold(Number::ZERO, |sum, area| sum + area) * Number::from(2)))
    }

    /// The centre of the sphere through its corners and the square of its radius, unless it is degenerate.
    ///
    /// ```
    /// use exact_geometry_core::{Number, Tetrahedron};
    ///
    /// let corners = [[0, 0, 0], [2, 0, 0], [0, 4, 0], [0, 0, 4]].map(|xyz| xyz.map(Number::from));
    /// assert_eq!(Tetrahedron::new(corners).circumsphere(), Some(([1, 2, 2].map(Number::from), Number::from(9))));
    /// ```
    pub fn circumsphere(&self) -> Option<(Point, Number)> {
        let determinant = Some(self.determinant()).filter(|it| !it.is_zero())?;
        let edges @ [u, v, w] = &[1, 2, 3].map(|corner| sub(&self.0[corner], &self.0[0]));
        let sum =
            mix(&[cross(v, w), cross(w, u), cross(u, v)], &edges.each_ref().map(|edge| dot(edge, edge)));
        let offset = divide(&sum, &(determinant * Number::from(2)));
        Some((add(&self.0[0], &offset), dot(&offset, &offset)))
    }

    /// The mean of the corners, which is the centroid of the solid unless that has no volume.
    pub fn vertex_mean(&self) -> Point {
        let [a, b, c, d] = &self.0;
        divide(&add(&add(a, b), &add(c, d)), &Number::from(4))
    }
}

/// Each edge's ends, and then the other two corners.
const EDGES: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [0, 2, 1, 3], [0, 3, 1, 2], [1, 2, 0, 3], [1, 3, 0, 2], [2, 3, 0, 1]];

/// The angle whose sine and cosine are in that proportion. Its tangent is exact until it is rounded to a double, and the
/// three steps after that lose under five roundings.
fn degrees(squared_sine: &Number, cosine: &Number) -> Number {
    let exact = |float: f64| Number::try_from(float).expect("an angle is finite");
    if cosine.is_zero() {
        return Number::from(90);
    }
    let squared_tangent = squared_sine / (cosine * cosine);
    // A tiny angle is its own tangent, and may be too small for a double.
    let shift = (squared_tangent.binary_exponent() + 200).min(0) / 2;
    let angle = libm::atan((squared_tangent * Number::scaled(1, 2, -2 * shift)).to_f64().sqrt()).to_degrees();
    let acute = exact(angle) * Number::scaled(1, 2, shift);
    if cosine.sign().is_gt() { acute } else { Number::from(180) - acute }
}
