//! Rays, and stretches of them.

use std::array::from_fn;
use std::cmp::Ordering;

use crate::error::{Error, Result};
use crate::geometry::vector::{Point, dot, is_zero};
use crate::number::Number;

/// The points `origin + t * direction`, for `t` in a closed range.
///
/// `t` is a distance only when the direction has length 1.
#[derive(Clone, Debug)]
pub struct Ray {
    pub(crate) origin: Point,
    pub(crate) direction: Point,
    pub(crate) t_min: Number,
    pub(crate) t_max: Option<Number>,
}

/// A closed range of `t`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The least `t`.
    pub start: Number,
    /// The greatest `t`.
    pub end: Number,
}

/// Which hits a cast should find.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CastOptions {
    /// Find only the first hit.
    pub nearest_only: bool,
    /// Drop a hit that is a single point at either end of the ray, as line of sight between two
    /// surfaces needs.
    pub exclude_ends: bool,
}

impl Ray {
    /// A ray for every `t` from 0 up. The direction must not be zero.
    pub fn new(origin: Point, direction: Point) -> Result<Self> {
        if is_zero(&direction) {
            return Err(Error::invalid(
                "direction",
                "the direction is zero; make at least one component nonzero",
            ));
        }
        Ok(Self { origin, direction, t_min: Number::ZERO, t_max: None })
    }

    /// The same ray for `t` from `t_min`, which is at least 0, to `t_max` if there is one.
    pub fn within(self, t_min: Number, t_max: Option<Number>) -> Result<Self> {
        if t_min.sign().is_lt() {
            return Err(Error::invalid(
                "t_min",
                "t_min must be at least 0; to look behind, move the origin back",
            ));
        }
        if t_max.as_ref().is_some_and(|t_max| *t_max < t_min) {
            return Err(Error::invalid("t_max", "t_max must be at least t_min; raise it, or leave it out"));
        }
        Ok(Self { t_min, t_max, ..self })
    }

    /// The point at `t`.
    pub fn at(&self, t: &Number) -> Point {
        from_fn(|axis| &self.origin[axis] + t * &self.direction[axis])
    }

    /// The Euclidean length of a step of `t`. It is a square root, so it comes as a decimal, rounded as
    /// by [`Number::to_decimal`].
    pub fn length_of(&self, t: &Number, significant_digits: u8) -> String {
        (t * t * dot(&self.direction, &self.direction)).sqrt_to_decimal(significant_digits)
    }

    pub(crate) fn reaches(&self, t: &Number) -> bool {
        *t >= self.t_min && self.t_max.as_ref().is_none_or(|t_max| t <= t_max)
    }

    /// The part of the ray on which every `value + t * slope` is at least 0. The constraints must bound it.
    pub(crate) fn clip(&self, constraints: impl IntoIterator<Item = (Number, Number)>) -> Option<Interval> {
        let mut start = self.t_min.clone();
        let mut end = self.t_max.clone();
        for (value, slope) in constraints {
            match slope.sign() {
                Ordering::Greater => start = start.max(-value / slope),
                Ordering::Less => end = end.into_iter().chain([-value / slope]).min(),
                Ordering::Equal if value.sign().is_lt() => return None,
                Ordering::Equal => {}
            }
        }
        end.filter(|end| start <= *end).map(|end| Interval { start, end })
    }
}

impl CastOptions {
    pub(crate) fn keeps(self, ray: &Ray, Interval { start, end }: &Interval) -> bool {
        !(self.exclude_ends && start == end && (*start == ray.t_min || Some(start) == ray.t_max.as_ref()))
    }
}
