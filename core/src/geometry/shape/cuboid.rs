//! Boxes, axis-aligned or under an affine map.

use std::array::from_fn;

use super::ray::{Interval, Ray};
use super::transform::Transform;
use crate::error::{Error, Result};
use crate::geometry::vector::{AXIS_NAMES, Point, approx};
use crate::number::{Approx, Number};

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
    placement: Option<Box<Transform>>,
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
    /// An axis-aligned box. `box_min` must not be above `box_max` on any axis.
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
        Ok(Self::new(box_min, box_max)?.placed(Transform::new(transform)?))
    }

    /// The box after `transform`. Its faces keep the names that they have in its own frame.
    pub fn placed(self, transform: Transform) -> Self {
        let placement = match &self.placement {
            Some(earlier) => earlier.then(&transform),
            None => transform,
        };
        Self { placement: Some(Box::new(placement)), ..self }
    }

    /// Where `ray` runs through the box, if it touches it at all.
    pub fn intersect(&self, ray: &Ray) -> Option<BoxHit> {
        match &self.placement {
            // A kept inverse would triple the memory of a long list of boxes.
            Some(placement) => self.intersect_in_frame(&placement.inverse().apply_to_ray(ray)),
            None => self.intersect_in_frame(ray),
        }
    }

    fn intersect_in_frame(&self, ray: &Ray) -> Option<BoxHit> {
        let interval = ray.clip((0..3).flat_map(|axis| {
            let origin = &ray.origin[axis];
            let slope = &ray.direction[axis];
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

    /// The corners in its own frame. Bit k of an index says whether that one is at the upper end of axis k.
    pub(crate) fn corners(&self) -> [Point; 8] {
        from_fn(|corner| from_fn(|axis| [&self.min, &self.max][corner >> axis & 1][axis].clone()))
    }

    pub(crate) fn placement(&self) -> Option<&Transform> {
        self.placement.as_deref()
    }

    pub(crate) fn approx_ends(&self) -> [[Approx; 3]; 2] {
        [approx(&self.min), approx(&self.max)]
    }
}
