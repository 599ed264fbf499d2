//! Rays as arguments, alone and in lists.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::error::excerpt;
use crate::geometry::query::rays::first_crossing::FirstHit;
use crate::geometry::vector::sub;
use crate::number::Compact;
use crate::service::{Argument, Call, Failure, Fields, Numeral, Reader, Within};
use crate::{CastOptions, Error, Number, Point, Ray, Surface, arguments};

arguments!(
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
);

fn exact(point: &[Compact; 3]) -> Point {
    point.each_ref().map(Compact::exact)
}

fn ray(
    origin: Point,
    direction: Point,
    t_min: &Option<Compact>,
    t_max: Option<Number>,
) -> Result<Ray, Error> {
    Ray::new(origin, direction)?.within(t_min.as_ref().map_or(Number::ZERO, Compact::exact), t_max)
}

impl RayFields {
    pub fn to_ray(&self) -> Result<Ray, Error> {
        ray(exact(&self.origin), exact(&self.direction), &self.t_min, self.t_max.as_ref().map(Compact::exact))
    }
}

arguments!(
    pub struct ListedRay<More> {
        /// Where the ray starts: [x, y, z].
        origin: [Compact; 3],
        /// Nonzero, of any length. The ray's points are origin + t * direction.
        direction: Option<[Compact; 3]>,
        /// In place of direction: a point to aim at. It lies at t = 1, which is then the default t_max.
        target: Option<[Compact; 3]>,
        /// The least t, included. At least 0, which is the default.
        t_min: Option<Compact>,
        /// The greatest t, included.
        t_max: Option<Compact>,
        /// Drop a hit that is a single point at exactly t_min or t_max, for line of sight between two surfaces. It
        /// does not help a point that was rounded off its surface.
        exclude_ends: Option<bool>,
        #[schemars(flatten)]
        more: More,
    }
);

impl<More> ListedRay<More> {
    fn to_ray(&self) -> Result<Ray, Error> {
        let origin = exact(&self.origin);
        let t_max = self.t_max.as_ref().map(Compact::exact);
        match (&self.direction, &self.target) {
            (Some(direction), None) => ray(origin, exact(direction), &self.t_min, t_max),
            (None, Some(target)) if exact(target) == origin => {
                Err(Error::invalid("target", "the target is the origin; move one of them"))
            }
            (None, Some(target)) => {
                ray(origin.clone(), sub(&exact(target), &origin), &self.t_min, t_max.or(Some(Number::ONE)))
            }
            (None, None) => {
                Err(Error::invalid("direction", "a required key is missing; add it, or a target"))
            }
            _ => Err(Error::invalid("target", "the ray has a direction too; keep one")),
        }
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

/// What a casting tool adds to each ray, and what its hits can hold.
pub trait RayExtras: Fields + JsonSchema + Sync {
    const HIT_KEYS: &[&str];
}

pub struct HitKey<More>(&'static str, PhantomData<More>);

impl<More: RayExtras> Argument for HitKey<More> {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let name = String::read(reader)?;
        let key = More::HIT_KEYS.iter().find(|&&key| key == name).map(|key| Self(key, PhantomData));
        key.ok_or_else(|| {
            Failure::invalid(format_args!(
                "a hit has no \"{}\"; choose from {}",
                excerpt(&name),
                More::HIT_KEYS.join(", ")
            ))
        })
    }
}

impl<More: RayExtras> JsonSchema for HitKey<More> {
    fn schema_name() -> Cow<'static, str> {
        "HitKey".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": More::HIT_KEYS})
    }
}

arguments!(
    #[schemars(bound = "More: RayExtras")]
    pub struct Casting<More: RayExtras> {
        /// Each gets one entry in results.
        rays: Vec<ListedRay<More>>,
        /// nearest (the default) lists each ray's first hit, all lists every hit, and any only says whether there
        /// is one.
        mode: Option<Mode>,
        /// Add Euclidean distances, rounded.
        distances: Option<bool>,
        /// Keep only these keys in each hit, so that a long scan stays small.
        hit_fields: Option<Vec<HitKey<More>>>,
    }
);

/// One ray of a [`Casting`], with what was asked of it.
pub struct RayOfMany<'a, More> {
    pub ray: Ray,
    pub options: CastOptions,
    pub more: &'a More,
    mode: Mode,
    distances: bool,
    keys: Option<&'a [&'static str]>,
}

impl<More: RayExtras> Casting<More> {
    /// The first ray whose extras are like that.
    pub fn position(&self, is_like: impl Fn(&More) -> bool) -> Option<usize> {
        self.rays.iter().position(|ray| is_like(&ray.more))
    }

    /// A bad ray is the refusal, whatever else goes wrong before its turn.
    pub fn cast<T: Send>(
        &self,
        call: &Call,
        cast: impl Fn(RayOfMany<More>) -> Result<T, Failure> + Sync,
    ) -> Result<Vec<T>, Failure> {
        let is_named = |key: &&str| self.hit_fields.iter().flatten().any(|named| named.0 == *key);
        let keys: Option<Vec<&str>> =
            self.hit_fields.as_ref().map(|_| More::HIT_KEYS.iter().copied().filter(is_named).collect());
        let mode = self.mode.unwrap_or(Mode::Nearest);
        let distances = self.distances == Some(true) || is_named(&"distance");
        let ray_at = |index: usize| self.rays[index].to_ray().within(format_args!("rays[{index}]"));
        let results = call.each(self.rays.len(), |index| {
            let ListedRay { exclude_ends, more, .. } = &self.rays[index];
            let options =
                CastOptions { nearest_only: mode != Mode::All, exclude_ends: *exclude_ends == Some(true) };
            cast(RayOfMany { ray: ray_at(index)?, options, more, mode, distances, keys: keys.as_deref() })
        });
        results
            .map_err(|failure| (0..self.rays.len()).find_map(|index| ray_at(index).err()).unwrap_or(failure))
    }
}

/// As much of a ray's first hit as floats can prove.
pub struct PlainHit {
    pub face: usize,
    pub front_facing: bool,
    pub distance: Option<Numeral>,
}

impl<More> RayOfMany<'_, More> {
    /// Whether the mode lists hits, and does not just ask if there is one.
    pub fn lists_hits(&self) -> bool {
        self.mode != Mode::Any
    }

    /// Whether `hit_fields` names this key.
    pub fn names(&self, key: &str) -> bool {
        self.keys.is_some_and(|keys| keys.contains(&key))
    }

    /// Whether it names this key, or was not given.
    pub fn keeps(&self, key: &str) -> bool {
        self.keys.is_none() || self.names(key)
    }

    /// The length of a step of `t`, if distances were asked for.
    pub fn distance(&self, t: &Number, call: &Call) -> Option<Numeral> {
        self.distances.then(|| call.decimal(self.ray.length_of(t, call.digits_for_roots())))
    }

    /// The first hit or a miss, with no exact arithmetic. It is undecided if more was asked for than floats can prove.
    pub fn plain_hit(&self, surface: &Surface, call: &Call) -> Result<FirstHit<PlainHit>, Failure> {
        const PLAIN_KEYS: [&str; 4] = ["face_index", "part_index", "front_facing", "distance"];
        const MOST_PROVABLE_DIGITS: u8 = 12;
        let digits = call.digits_for_roots();
        let has_distance = self.names("distance");
        let is_plain = self.keys.is_some_and(|keys| keys.iter().all(|key| PLAIN_KEYS.contains(key)));
        if self.mode != Mode::Nearest || !is_plain || has_distance && digits > MOST_PROVABLE_DIGITS {
            return Ok(FirstHit::Undecided);
        }
        let crossing = match surface.first_crossing(&self.ray, call.context)? {
            FirstHit::Hit(crossing) => crossing,
            FirstHit::Miss => return Ok(FirstHit::Miss),
            FirstHit::Undecided => return Ok(FirstHit::Undecided),
        };
        let distance = has_distance.then(|| crossing.distance(&self.ray).certain_decimal(digits)).flatten();
        if has_distance && distance.is_none() {
            return Ok(FirstHit::Undecided);
        }
        let face = surface.mesh.assembly.face_of(crossing.triangle);
        Ok(FirstHit::Hit(PlainHit {
            face,
            front_facing: crossing.front_facing,
            distance: distance.map(|it| call.decimal(it)),
        }))
    }
}
