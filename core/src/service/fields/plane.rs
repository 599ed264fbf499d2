//! A plane as an argument.

use crate::service::{Failure, Within};
use crate::{CuttingPlane, Number, Point, arguments};

arguments! {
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
}

arguments! {
    pub struct PointAndNormal {
        /// On the plane.
        point: Point,
        /// Nonzero.
        normal: Point,
    }
}

impl PlaneFields {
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
