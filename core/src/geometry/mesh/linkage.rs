//! How a robot's links are joined, in the pose that it was placed in.

use std::sync::Arc;

use crate::error::{Error, Result, excerpt};
use crate::geometry::shape::transform::Transform;
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::Point;
use crate::number::Number;

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "robots"), allow(dead_code, reason = "only a URDF has joints"))]
pub(crate) enum Freedom {
    Fixed,
    One(Travel),
    /// It stays at its origin.
    Several,
}

/// In radians or metres.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "robots"), allow(dead_code, reason = "only a URDF has joints"))]
pub(crate) struct Travel {
    pub(crate) is_turn: bool,
    pub(crate) limits: Option<[Number; 2]>,
}

#[cfg_attr(not(feature = "robots"), allow(dead_code, reason = "only a URDF has joints"))]
impl Travel {
    pub(crate) fn nearest_to_zero(&self) -> Number {
        self.limits.clone().map_or(Number::ZERO, |[lower, upper]| Number::ZERO.clamp(lower, upper))
    }

    pub(crate) fn check(&self, joint: &str, value: &Number) -> Result<()> {
        // Limits are compared as floats, so that a limit which a program has read as one is still within them.
        let Some([lower, upper]) =
            self.limits.as_ref().filter(|[a, b]| !(a.to_f64()..=b.to_f64()).contains(&value.to_f64()))
        else {
            return Ok(());
        };
        Err(Error::invalid(
            "",
            format_args!(
                "{} is past the limits of \"{}\"; give from {} to {} {}",
                value.to_decimal(9),
                excerpt(joint),
                lower.to_decimal(17),
                upper.to_decimal(17),
                if self.is_turn { "radians" } else { "metres" }
            ),
        ))
    }
}

#[derive(Debug)]
#[cfg_attr(not(feature = "service"), allow(dead_code, reason = "only a call moves a joint"))]
pub(crate) struct PosedJoint {
    pub(crate) name: Arc<str>,
    /// Its parent and its child.
    pub(crate) links: [usize; 2],
    pub(crate) freedom: Freedom,
    /// Whether it mimics another, or another mimics it.
    pub(crate) is_coupled: bool,
    pub(crate) value: Number,
    /// A point of its axis, and a unit step along that, as the file has them.
    pub(crate) point: Point,
    pub(crate) axis: Point,
}

#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "service"), allow(dead_code, reason = "only a call moves a joint"))]
pub(crate) struct Linkage {
    pub(crate) link_names: Arc<[Arc<str>]>,
    /// Each comes after the one that carries it.
    pub(crate) joints: Arc<[PosedJoint]>,
    /// For each link, the lowest of those that fixed joints join it to.
    pub(crate) rigid_groups: Arc<[u32]>,
    /// From the file's frame, if the robot has been placed since.
    pub(crate) map: Option<Transform>,
}

impl Linkage {
    #[cfg_attr(not(feature = "robots"), allow(dead_code, reason = "only a URDF has one"))]
    pub(crate) fn new(link_names: Vec<Arc<str>>, joints: Vec<PosedJoint>) -> Self {
        let mut sets = UnionFind::singletons(link_names.len());
        let fixed = joints.iter().filter(|joint| matches!(joint.freedom, Freedom::Fixed));
        fixed.for_each(|joint| sets.join(joint.links[0] as u32, joint.links[1] as u32));
        let rigid_groups = (0..link_names.len() as u32).map(|link| sets.lowest(link)).collect();
        Self { link_names: link_names.into(), joints: joints.into(), rigid_groups, map: None }
    }

    pub(super) fn placed(&self, next: &Transform) -> Self {
        Self {
            map: Some(self.map.as_ref().map_or_else(|| next.clone(), |map| map.then(next))),
            ..self.clone()
        }
    }
}
