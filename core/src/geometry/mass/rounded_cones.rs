//! The cones over an outline's pieces, summed with a proven error.
//!
//! The exact sum would have thousands of unrelated denominators, so the corners are first rounded to a grid.

use dashu_int::ops::BitTest;

use super::moments::{MassProperties, Moments, Weighting, means};
use crate::error::{Error, Result};
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::shape::transform::Transform;
use crate::geometry::vector::{Point, cross, dot, sub};
use crate::number::{Integer, Number};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// Bounds on how far the sums about the apex are from the exact ones.
struct Errors {
    weight: Number,
    first: Number,
    second: Number,
}

/// The sums that are not wanted mean nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Volume,
    All,
}

pub(super) struct RoundedCones<'a> {
    /// About the origin. Exact moments may be added to them.
    pub(super) moments: Moments<Number>,
    apex: &'a Point,
    errors: Errors,
}

impl<'a> RoundedCones<'a> {
    /// The bounds on the errors follow in three steps.
    ///
    /// 1. Measured from the apex, each coordinate is below `R = 2^radius_bits` in size. It is cut towards zero to a
    ///    multiple of `R / 2^bits`, so it stays below R and moves by less than that step.
    /// 2. Replace the k factors of a product by their cut values, one at a time. Each replacement changes the product
    ///    by less than `R^(k - 1) R / 2^bits`, so all of them do by less than `k R^k / 2^bits`.
    /// 3. A cone's weight is a determinant: 6 products of 3 coordinates. A first sum is that times a sum of 3
    ///    coordinates: 18 products of 4. A second sum is that times 12 products of 2: 72 products of 5. So each cone
    ///    is off by less than `18 R³`, `72 R⁴` and `360 R⁵`, over `2^bits`.
    pub(super) fn new(
        apex: &'a Point,
        corners: &[Homogeneous],
        pieces: &[[u32; 3]],
        bits: i32,
        wanted: Wanted,
        context: Context,
    ) -> Result<Self> {
        let origin = Homogeneous::from(apex);
        let offsets = parallel::map(context, corners.len(), |at| {
            let denominator = &corners[at].denominator * &origin.denominator;
            context
                .check_turn(at)
                .map(|()| Homogeneous { numerators: corners[at].scaled_offset_from(&origin), denominator })
        })?;
        let length = |offset: &Homogeneous| {
            let longest = offset.numerators.iter().filter(|it| !it.is_zero()).map(BitTest::bit_len).max();
            longest.map(|longest| longest as i32 + 2 - offset.denominator.bit_len() as i32)
        };
        let radius_bits = offsets.iter().filter_map(length).max().unwrap_or(0);

        context.check_memory(corners.len() * bits as usize / 2)?;
        let [raised, lowered] = [bits - radius_bits, radius_bits - bits].map(|shift| shift.max(0) as usize);
        let on_grid = parallel::map(context, offsets.len(), |at| {
            let divisor = &offsets[at].denominator << lowered;
            context
                .check_turn(at)
                .map(|()| offsets[at].numerators.each_ref().map(|it| (it << raised) / &divisor))
        })?;
        let runs = parallel::map_runs(context, pieces.len(), 1024, |run| {
            let mut sums = Moments::<Integer>::ZERO;
            for at in run {
                context.check_turn(at)?;
                let [a, b, c] = pieces[at].map(|corner| on_grid[corner as usize].clone());
                let determinant = dot(&a, &cross(&b, &c));
                if wanted == Wanted::Volume {
                    sums.determinant += determinant;
                    continue;
                }
                let means = means(&[[Integer::ZERO; 3], a, b, c]);
                sums.include(Weighting::Signed, &determinant, None, |index| means[index].clone());
            }
            Ok::<_, Error>(sums)
        })?;
        let mut about_apex = Moments::ZERO;
        for sums in &runs {
            about_apex.include_sums(sums, &Number::scaled(1, 2, radius_bits - bits), &Number::ONE);
        }

        let error = |factor: i128, degree: i32| {
            Number::scaled(factor * pieces.len() as i128, 2, degree * radius_bits - bits)
        };
        Ok(Self {
            moments: about_apex.placed(&Transform::translation(apex.clone())),
            apex,
            errors: Errors { weight: error(18, 3), first: error(72, 4), second: error(360, 5) },
        })
    }

    pub(super) fn has_proven_volume(&self, digits: u8) -> bool {
        self.errors.weight <= self.moments.determinant.abs() * allowed_share(digits)
    }

    /// The mass properties, if the errors leave every digit of them proven.
    ///
    /// Let W, F and S be the exact weight, first and second sums about the apex, let W', F' and S' be ours, and let
    /// eW, eF and eS bound the differences.
    ///
    /// 1. eW must be a tiny share of W'. That proves the mass, and makes `W ≥ W' / 2`.
    /// 2. From the apex the centre is `c = F / 4W`. So `c' - c = ((F' - F) - 4 c' (W' - W)) / 4W`, whose size is at
    ///    most `ec = (eF + 4 |c'| eW) / 2W'`.
    /// 3. A central moment is `S - 5 F c`, and `F' c' - F c = (F' - F) c' + F (c' - c)`. With
    ///    `|F| ≤ 4 W' |c'| + eF`, the moment is off by at most `eS + 5 (eF |c'| + |F| ec)`.
    /// 4. An entry of the inertia is one or two central moments, times the density over 120.
    pub(super) fn proven_properties(
        &self,
        density: &Number,
        digits: u8,
        context: Context,
    ) -> Result<Option<MassProperties>> {
        let Self { moments, apex, errors } = self;
        let weight = &moments.determinant;
        let allowed = allowed_share(digits);
        if !self.has_proven_volume(digits) {
            return Ok(None);
        }
        let mut properties = moments.mass_properties(density, context)?;
        let (Some(center), Some(inertia)) = (&mut properties.center_of_mass, &mut properties.inertia) else {
            return Ok(Some(properties));
        };
        let offset = sub(center, apex).iter().map(Number::abs).fold(Number::ZERO, Number::max);
        let center_error =
            (&errors.first + &offset * &errors.weight * Number::from(4)) / (weight * Number::from(2));
        let first = &offset * weight * Number::from(4) + &errors.first;
        let inertia_error =
            (&errors.second + (&errors.first * offset + first * &center_error) * Number::from(5)) * density
                / Number::from(60);

        let largest = (0..3).map(|axis| inertia[axis][axis].clone()).fold(Number::ZERO, Number::max);
        let negligible = Number::scaled(1, 10, -31);
        // A moment over the mass is below the square of the size.
        let squared_size = &largest / &properties.mass;
        let settle = |value: &mut Number, error: &Number, is_negligible: &dyn Fn(Number) -> bool| {
            let is_proven = *error <= value.abs() * &allowed;
            let is_zero = !is_proven && is_negligible(value.abs() + error);
            if is_zero {
                *value = Number::ZERO;
            }
            is_proven || is_zero
        };
        let is_center_proven = center.iter_mut().all(|it| {
            settle(it, &center_error, &|most| &most * &most < &squared_size * &negligible * &negligible)
        });
        let is_inertia_proven = (0..9).all(|at| {
            settle(&mut inertia[at / 3][at % 3], &inertia_error, &|most| {
                at % 4 != 0 && most < &largest * &negligible
            })
        });
        Ok((is_center_proven && is_inertia_proven).then_some(properties))
    }
}

/// The relative error that keeps a number within a thousandth of its last digit.
fn allowed_share(digits: u8) -> Number {
    Number::scaled(2, 10, -4 - i32::from(digits))
}
