//! Boxes, upright or under an affine map.

use std::array::from_fn;

use super::ray::{Interval, Ray};
use crate::error::{Error, Result};
use crate::geometry::spatial::aabb::Bounds;
use crate::geometry::vector::{AXIS_NAMES, Point, cross, divide, dot, rough, sub};
use crate::number::{Number, Ring, Rough};

/// A closed box. It may be flat, a line or a point.
///
/// ```
/// use exact_geometry_core::{Cuboid, Face, Number, Ray};
///
/// let point = |xyz: [i64; 3]| xyz.map(Number::from);
/// let cuboid = Cuboid::new(point([0, 0, 0]), point([3, 2, 2]))?;
/// let hit = cuboid.intersect(&Ray::new(point([-2, 1, 1]), point([2, 0, 0]))?).unwrap();
/// assert_eq!(hit.interval.end.to_string(), "5/2");
/// assert_eq!(hit.exit_faces, [Face::XMax]);
/// # Ok::<(), exact_geometry_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cuboid {
    min: Point,
    max: Point,
    placement: Option<Box<Placement>>,
}

/// The map `linear * p + shift` from a box's frame to the world. The matrices are lists of rows.
#[derive(Clone, Debug)]
struct Placement {
    linear: [[Rough; 3]; 3],
    inverse: [Point; 3],
    shift: Point,
}

/// A side of a box, in the box's own frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Face {
    XMin,
    XMax,
    YMin,
    YMax,
    ZMin,
    ZMax,
}

const FACES: [[Face; 2]; 3] = [[Face::XMin, Face::XMax], [Face::YMin, Face::YMax], [Face::ZMin, Face::ZMax]];

/// Where a ray runs through a box.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoxHit {
    /// The stretch of the ray that is in the box. A ray that starts inside enters at its start.
    pub interval: Interval,
    /// Every face that the first point lies on.
    pub entry_faces: Vec<Face>,
    /// Every face that the last point lies on.
    pub exit_faces: Vec<Face>,
}

impl Cuboid {
    /// An upright box. `box_min` must not be above `box_max` on any axis.
    pub fn new(box_min: Point, box_max: Point) -> Result<Self> {
        if let Some(axis) = (0..3).find(|&axis| box_min[axis] > box_max[axis]) {
            let message =
                format_args!("box_min is above box_max on {}; swap those two values", AXIS_NAMES[axis]);
            return Err(Error::invalid(format_args!("box_min[{axis}]"), message));
        }
        Ok(Self { min: box_min, max: box_max, placement: None })
    }

    /// A box under an invertible affine map from its own frame to the world, given as three rows.
    pub fn transformed(box_min: Point, box_max: Point, transform: [[Number; 4]; 3]) -> Result<Self> {
        let upright = Self::new(box_min, box_max)?;
        let [a, b, c, shift]: [Point; 4] = from_fn(|column| from_fn(|row| transform[row][column].clone()));
        let adjugate = [cross(&b, &c), cross(&c, &a), cross(&a, &b)];
        let determinant = dot(&a, &adjugate[0]);
        if determinant.is_zero() {
            let message =
                "the transform is not invertible; for a flat box, make box_min equal box_max on an axis";
            return Err(Error::invalid("transform", message));
        }
        let linear = transform.each_ref().map(|row| from_fn(|column| Rough::from(&row[column])));
        let inverse = adjugate.map(|row| divide(&row, &determinant));
        Ok(Self { placement: Some(Box::new(Placement { linear, inverse, shift })), ..upright })
    }

    /// Where `ray` runs through the box, if it touches it at all.
    pub fn intersect(&self, ray: &Ray) -> Option<BoxHit> {
        let Some(placement) = &self.placement else { return self.intersect_in_frame(ray) };
        // An affine map keeps t, so the ray can be moved to the box.
        let to_frame = |vector: &Point| placement.inverse.each_ref().map(|row| dot(row, vector));
        let origin = to_frame(&sub(&ray.origin, &placement.shift));
        self.intersect_in_frame(&Ray { origin, direction: to_frame(&ray.direction), ..ray.clone() })
    }

    fn intersect_in_frame(&self, ray: &Ray) -> Option<BoxHit> {
        let interval = ray.clip((0..3).flat_map(|axis| {
            let (origin, slope) = (&ray.origin[axis], &ray.direction[axis]);
            [(origin - &self.min[axis], slope.clone()), (&self.max[axis] - origin, -slope)]
        }))?;
        let entry_faces = self.faces_through(&ray.at(&interval.start));
        let exit_faces = self.faces_through(&ray.at(&interval.end));
        Some(BoxHit { interval, entry_faces, exit_faces })
    }

    fn faces_through(&self, point: &Point) -> Vec<Face> {
        let sides = (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]);
        let touched = sides.filter(|&(axis, side)| point[axis] == [&self.min, &self.max][side][axis]);
        touched.map(|(axis, side)| FACES[axis][side]).collect()
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let ends = [rough(&self.min), rough(&self.max)];
        let Some(placement) = &self.placement else {
            return Bounds::around(ends[0]).union(&Bounds::around(ends[1]));
        };
        let shift = rough(&placement.shift);
        (0..8).fold(Bounds::EMPTY, |bounds, corner: usize| {
            let local = from_fn(|axis| ends[corner >> axis & 1][axis]);
            bounds.union(&Bounds::around(from_fn(|axis| {
                dot(&placement.linear[axis], &local).plus(&shift[axis])
            })))
        })
    }
}
