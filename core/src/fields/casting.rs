//! Rays as arguments, alone and in lists.

use schemars::JsonSchema;

use crate::error::excerpt;
use crate::number::Compact;
use crate::service::{Argument, Call, Failure, Reader, Within};
use crate::{CastOptions, Error, Number, Ray, arguments};

arguments! {
    pub struct RayFields {
        /// Where the ray starts: [x, y, z].
        origin: [Compact; 3],
        /// Nonzero, of any length. The ray's points are origin + t * direction.
        direction: [Compact; 3],
        /// The least t, included. At least 0, which is the default.
        t_min: Option<Compact>,
        /// The greatest t, included. Leave it out for an endless ray.
        t_max: Option<Compact>,
    }
}

impl RayFields {
    pub fn to_ray(&self) -> Result<Ray, Error> {
        let [origin, direction] =
            [&self.origin, &self.direction].map(|point| point.each_ref().map(Compact::exact));
        let [t_min, t_max] = [&self.t_min, &self.t_max].map(|t| t.as_ref().map(Compact::exact));
        Ray::new(origin, direction)?.within(t_min.unwrap_or(Number::ZERO), t_max)
    }
}

arguments! {
    pub struct ListedRay {
        /// Drop a hit that is a single point at exactly t_min or t_max. For line of sight from A to B, cast from A
        /// along B - A with t_max 1.
        exclude_ends: Option<bool>,
        ..ray: RayFields,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "lowercase")]
pub enum Mode {
    Nearest,
    All,
    Any,
}

impl Argument for Mode {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        match &*String::read(reader)? {
            "nearest" => Ok(Self::Nearest),
            "all" => Ok(Self::All),
            "any" => Ok(Self::Any),
            other => Err(Failure::invalid(format_args!(
                "\"{}\" is no mode; use nearest, all or any",
                excerpt(other)
            ))),
        }
    }
}

arguments! {
    pub struct Casting {
        /// The rays. Each gets one entry in results, in this order.
        rays: Vec<ListedRay>,
        /// nearest (the default) lists each ray's first hit, all lists every hit, and any only says whether there
        /// is one.
        mode: Option<Mode>,
        /// Add Euclidean distances. They are square roots, so they come rounded, to significant_digits or else 17.
        distances: Option<bool>,
    }
}

/// One ray of a [`Casting`], with what was asked of it.
pub struct RayOfMany {
    pub ray: Ray,
    pub options: CastOptions,
    mode: Mode,
    distances: bool,
}

impl Casting {
    /// Checks every ray, and only then casts them.
    pub fn cast<T: Send>(
        &self,
        call: &Call,
        cast: impl Fn(RayOfMany) -> Result<T, Failure> + Sync,
    ) -> Result<Vec<T>, Failure> {
        let (mode, distances) = (self.mode.unwrap_or(Mode::Nearest), self.distances.unwrap_or(false));
        let prepare = |(index, listed): (usize, &ListedRay)| -> Result<_, Failure> {
            call.deadline.check_turn(index)?;
            let options = CastOptions {
                nearest_only: mode != Mode::All,
                exclude_ends: listed.exclude_ends == Some(true),
            };
            Ok(RayOfMany {
                ray: listed.ray.to_ray().within(format_args!("rays[{index}]"))?,
                options,
                mode,
                distances,
            })
        };
        self.rays.iter().enumerate().try_for_each(|ray| prepare(ray).map(drop))?;
        call.each(self.rays.len(), |index| cast(prepare((index, &self.rays[index]))?))
    }
}

impl RayOfMany {
    /// The hits that the mode lists.
    pub fn listed<'a, T>(&self, hits: &'a [T]) -> &'a [T] {
        if self.mode == Mode::Any { &[] } else { hits }
    }

    /// The length of a step of `t`, if distances were asked for.
    pub fn distance(&self, t: &Number, call: &Call) -> Option<String> {
        self.distances.then(|| self.ray.length_of(t, call.digits_for_roots()))
    }
}
