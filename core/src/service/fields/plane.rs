//! A plane as an argument.

use crate::service::{Failure, Within};
use crate::{CuttingPlane, Number, Point, arguments};

arguments!(
    pub struct PlaneFields {
        /// The plane at this x. Give one of x, y, z and plane.
        x: Option<Number>,
        /// The plane at this y.
        y: Option<Number>,
        /// The plane at this z.
        z: Option<Number>,
        /// Any other plane.
        plane: Option<PointAndNormal>,
    }
);

arguments!(
    pub struct PointAndNormal {
        /// On the plane.
        point: Point,
        /// Nonzero.
        normal: Point,
    }
);

impl PlaneFields {
    /// The same, for an object that may have a point and a normal of its own.
    pub(super) fn or_through(
        self,
        point: Option<Point>,
        normal: Option<Point>,
    ) -> Result<CuttingPlane, Failure> {
        let has_other = self.x.is_some() || self.y.is_some() || self.z.is_some() || self.plane.is_some();
        match (point, normal) {
            (None, None) => self.into_plane(),
            _ if has_other => Err(Failure::invalid("the plane is given in two ways; keep one")),
            (Some(point), Some(normal)) => Ok(CuttingPlane::new(point, normal)?),
            (point, _) => {
                Err(Failure::missing("add it").within(if point.is_some() { "normal" } else { "point" }))
            }
        }
    }

    pub fn into_plane(self) -> Result<CuttingPlane, Failure> {
        let square_to = |axis: usize, at: Number| {
            let on_axis = |value: Number| {
                std::array::from_fn(|other| if other == axis { value.clone() } else { Number::ZERO })
            };
            PointAndNormal { point: on_axis(at), normal: on_axis(Number::ONE) }
        };
        let given = [
            ("x", self.x.map(|at| square_to(0, at))),
            ("y", self.y.map(|at| square_to(1, at))),
            ("z", self.z.map(|at| square_to(2, at))),
            ("plane", self.plane),
        ];
        let mut given = given.into_iter().filter_map(|(key, plane)| Some((key, plane?)));
        match (given.next(), given.next()) {
            (Some((key, plane)), None) => CuttingPlane::new(plane.point, plane.normal).within(key),
            (Some((first, _)), Some((second, _))) => {
                Err(Failure::invalid(format_args!("{first} gives the plane already; leave one of them out"))
                    .within(second))
            }
            (None, _) => {
                Err(Failure::invalid("say where to cut: give x, y or z, or plane with a point and a normal")
                    .within("plane"))
            }
        }
    }
}
