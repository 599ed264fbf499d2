//! Whether a part can slide or turn past another.

mod meridian;
mod slide;
mod turn;

use super::relation::{Part, Relation};
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::query::pairs::distance::nearest_points;
use crate::geometry::vector::{Point, is_zero};
use crate::number::Number;
use crate::runtime::context::Context;

/// A motion from where a mesh is placed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Motion {
    /// Along this vector.
    Slide(Point),
    /// About a line, right-handed.
    Turn {
        /// On the line.
        point: Point,
        /// Along the line, and not zero.
        axis: Point,
        /// Up to 360 either way.
        degrees: Number,
    },
}

/// What [`Mesh::check_motion`] proves. `at` is a share of the motion, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MotionVerdict {
    /// The parts never touch or overlap, between any two poses too.
    Clear {
        /// Where they come closest.
        at: Number,
        /// Theirs there. It is the least of a slide, and its root is within 1% of the least of a turn.
        squared_distance: Number,
        /// A nearest pair there, on the moving part and on the fixed one.
        points: [Point; 2],
    },
    /// They are apart before `at`. In a slide they meet there; in a turn they are within 1e-7 of the lesser size.
    Meets {
        /// It is 0 if they touch or overlap at the start.
        at: Number,
        /// Where they meet.
        point: Point,
    },
}

/// What [`Mesh::check_motion`] does.
pub(crate) fn check_motion(
    given: &Mesh,
    fixed: &Mesh,
    motion: &Motion,
    context: Context,
) -> Result<MotionVerdict> {
    if let Motion::Turn { axis, degrees, .. } = motion {
        if is_zero(axis) {
            return Err(Error::invalid("turn.axis", "the axis is zero; make at least one component nonzero"));
        }
        if degrees.abs() > Number::from(360) {
            return Err(Error::invalid(
                "turn.degrees",
                "a full turn covers every pose; give from -360 to 360",
            ));
        }
    }
    let part = |key, mesh| Part::new(mesh, context).map_err(|error| error.about(key));
    let [own, other] = [part("moving", given)?, part("fixed", fixed)?];
    if own.relation(&other, context)? != Relation::Apart {
        let point = match nearest_points([&given.assembly, &fixed.assembly], 0.0, context)? {
            Some(nearest) if nearest.squared_distance.is_zero() => nearest.points[0].clone(),
            _ => own.buried_point(&other, context)?.expect("one is in the other"),
        };
        return Ok(MotionVerdict::Meets { at: Number::ZERO, point });
    }
    // Parts that start apart can only come to overlap by way of their faces meeting.
    let frame = LocalFrame::around(&[given, fixed], context)?;
    match motion {
        Motion::Slide(vector) => slide::check([given, fixed], vector, &frame, context),
        Motion::Turn { degrees, .. } if degrees.is_zero() => {
            slide::check([given, fixed], &[Number::ZERO; 3], &frame, context)
        }
        Motion::Turn { point, axis, degrees } => {
            turn::check([given, fixed], [point, axis], degrees, &frame, context)
        }
    }
}
