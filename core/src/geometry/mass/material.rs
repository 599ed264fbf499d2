//! What the material of a closed mesh measures, however its bodies cross, touch, nest or repeat.
//!
//! Whole faces are summed exactly. The exact sum over pieces would have thousands of unrelated denominators, so their
//! corners are rounded to a fine grid and the error is counted. If that leaves a digit unproven, the grid is refined.

use std::array::from_fn;
use std::collections::BTreeMap;

use dashu_int::ops::BitTest;

use super::area::squared_area;
use super::moments::{MassProperties, Moments, Weighting, means};
use super::outline::{Material, Outline};
use super::pieces::Piece;
use super::solid_measures::check_density;
use crate::context::Context;
use crate::error::Result;
use crate::geometry::mesh::assembly::Mesh;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::query::solid::Solid;
use crate::geometry::shape::transform::Transform;
use crate::geometry::vector::{Point, cross, dot, mix, sub, sum};
use crate::number::{Approx, Integer, Number, Ring, RootSum, over_one_denominator};
use crate::parallel;

/// What the material of a [`Solid`] measures. Each number is within a thousandth of the last digit that was asked
/// for. A coordinate of the centre or a product of inertia may be 0 if it is under 1e-30 of the size or of the
/// largest moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MaterialMeasures {
    /// The volume, negated if the mesh is consistently wound and its plain sum is negative. It is 0 only if there is
    /// no material.
    pub signed_volume: Number,
    /// The area of the material's outline, so without buried faces.
    pub area: Number,
    /// How many sets of faces are joined by edges.
    pub shell_count: usize,
    /// The same whichever way the normals point.
    pub mass_properties: MassProperties,
}

impl Solid<'_> {
    /// Measures all that [`Self::locate`] calls inside, so overlaps and repeats count once. `density` must be above 0.
    ///
    /// ```
    /// use exact_geometry_core::{Cuboid, Deadline, Mesh, Number, Solid, Transform};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let cube = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([2, 2, 2]))?);
    /// let both = Mesh::joined(&[cube.placed(&Transform::translation(point([1, 1, 1]))), cube])?;
    /// let material = Solid::new(&both, Deadline::NEVER)?.measure(&Number::from(1), 17, Deadline::NEVER)?;
    /// assert_eq!((material.signed_volume.to_decimal(17), material.area.to_decimal(17)), ("15".into(), "42".into()));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn measure<'c>(
        &self,
        density: &Number,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<MaterialMeasures> {
        let context = context.into();
        check_density(density)?;
        let world = self.surface.mesh;
        let (own, placement) = world.in_own_frame();
        let material =
            Material { mesh: &own, second: None, is_consistently_wound: [self.is_consistently_wound; 2] };
        let (topology, map) = (own.topology(context)?, placement.map(|it| &it.to_world));
        let measure = || material.measure(world, map, density, significant_digits, context);
        let the_rest = || {
            let is_negative = self.is_consistently_wound.then(|| own.has_negative_sum(context));
            (topology.shells().first_triangles.len(), is_negative)
        };
        let (measures, (shell_count, is_negative)) =
            parallel::join(context, own.is_large(), measure, the_rest);
        let mut measures = MaterialMeasures { shell_count, ..measures? };
        if is_negative.transpose()? == Some(true) {
            measures.signed_volume = -measures.signed_volume;
        }
        Ok(measures)
    }
}

impl Mesh {
    fn has_negative_sum(&self, context: Context) -> Result<bool> {
        let runs = parallel::map_runs(context, self.triangle_count(), 1 << 16, |run| {
            let (apex, faces) =
                (self.approx_corners(0)[0], run.map(|triangle| self.approx_corners(triangle)));
            context
                .check()
                .map(|()| faces.fold(Approx::ZERO, |sum, [a, b, c]| sum.plus(&orient3d(&apex, &a, &b, &c))))
        })?;
        let approx = runs.iter().fold(Approx::ZERO, |sum, run| sum.plus(run));
        let exact = || self.moments(context).map(|moments| moments.determinant.sign());
        Ok(approx.certain_sign().map_or_else(exact, Ok)?.is_lt())
    }
}

/// The sums over some of the faces that others meet.
struct PieceSums {
    /// Those that are kept whole, with their signs.
    whole: Vec<(usize, i8)>,
    /// The moments about the apex and the number of cones, by the power of two that bounds their coordinates.
    by_reach: BTreeMap<i32, (Moments<Integer>, i64)>,
    area: RootSum,
}

impl PieceSums {
    /// `world` has the same faces as the outline's mesh, where their areas count.
    fn include(
        &mut self,
        [own, world]: [&Mesh; 2],
        (triangle, pieces): (usize, Vec<(Piece, i8)>),
        apex: &Point,
        bits: i32,
    ) {
        let Some(&(_, first_sign)) = pieces.first() else { return };
        if pieces.iter().all(|&(_, sign)| sign == first_sign) {
            return self.whole.push((triangle, first_sign));
        }
        let [a, b, c] = &own.corners(triangle);
        let ([a, b, c, apex], below) = over_one_denominator([a, b, c, apex]);
        let offsets = [a, b, c].map(|corner| sub(&corner, &apex));
        let longest = offsets.as_flattened().iter().map(BitTest::bit_len).max().unwrap_or(0);
        let reach = longest as i32 + 2 - below.bit_len() as i32;
        let (sums, count) = self.by_reach.entry(reach).or_insert((Moments::ZERO, 0));
        let [raised, lowered] = [bits - reach, reach - bits].map(|shift| shift.max(0) as usize);
        let [area_above, area_below] = squared_area(&world.corners(triangle));

        for (piece, sign) in pieces.iter().filter(|(_, sign)| *sign != 0) {
            let corner = |weights: &[Integer; 3]| {
                let total = sum(weights);
                let divisor = (&total * &below) << lowered;
                (mix(&offsets, weights).map(|above| (above << raised) / &divisor), total)
            };
            let weights: Vec<&[Integer; 3]> =
                piece.corners().into_iter().map(|corner| corner.exact()).collect();
            let corners: Vec<_> = weights.iter().map(|weights| corner(weights)).collect();
            for fan @ [i, j, k] in (2..corners.len()).map(|last| [0, last - 1, last]) {
                let [a, b, c] = fan.map(|at| corners[at].0.clone());
                let determinant = dot(&a, &cross(&b, &c)) * sign;
                let means = means(&[[Integer::ZERO; 3], a, b, c]);
                sums.include(Weighting::Signed, &determinant, None, |index| means[index].clone());
                *count += 1;
                let share = [
                    dot(weights[i], &cross(weights[j], weights[k])),
                    &corners[i].1 * &corners[j].1 * &corners[k].1,
                ];
                self.area.add_root(&(share[0].sqr() * &area_above), &(share[1].sqr() * &area_below));
            }
        }
    }
}

/// Bounds on the errors of the weight, and of each first and second sum about the apex.
type Errors = [Number; 3];

impl Material<'_> {
    /// The material of `self.mesh` after `map`, which takes it to `world`. It leaves out the sign and the shells.
    pub(crate) fn measure(
        &self,
        world: &Mesh,
        map: Option<&Transform>,
        density: &Number,
        digits: u8,
        context: Context,
    ) -> Result<MaterialMeasures> {
        let (outline, apex) = (self.outline(context)?, self.mesh.apex());
        let mut bits = 128 + 4 * i32::from(digits);
        let (signs, runs) = parallel::join(
            context,
            self.mesh.is_large(),
            || outline.signs_of_unmet(context),
            || self.sum_pieces(&outline, world, &apex, bits, digits, context),
        );
        let (mut signs, mut runs) = (signs?, runs?);
        runs.iter().flat_map(|run| &run.whole).for_each(|&(triangle, sign)| signs[triangle] = sign);
        let whole = self.mesh.cones(|triangle| signs[triangle], context)?;
        let area =
            runs.iter().fold(world.area_of(|triangle| signs[triangle] != 0, digits, context)?, |sum, run| {
                sum + run.area.total()
            });
        loop {
            let (pieces, mut errors) = total(&runs, bits);
            let mut moments = pieces.placed(&Transform::translation(apex.clone()));
            moments.include_sums(&whole, &Number::ONE, &Number::ONE);
            if let Some(map) = map {
                moments = moments.placed(map);
                errors = errors_after(errors, map);
            }
            let world_apex = map.map_or_else(|| apex.clone(), |map| map.apply(&apex));
            if let Some(mass_properties) = proven(&moments, &errors, &world_apex, density, digits, context)? {
                let signed_volume = moments.determinant / Number::from(6);
                return Ok(MaterialMeasures { signed_volume, area, shell_count: 0, mass_properties });
            }
            bits *= 3;
            runs = self.sum_pieces(&outline, world, &apex, bits, digits, context)?;
        }
    }

    fn sum_pieces(
        &self,
        outline: &Outline,
        world: &Mesh,
        apex: &Point,
        bits: i32,
        digits: u8,
        context: Context,
    ) -> Result<Vec<PieceSums>> {
        let count = outline.met_count();
        parallel::map_runs(context, count, (count / 64).max(64), |run| {
            let mut sums =
                PieceSums { whole: Vec::new(), by_reach: BTreeMap::new(), area: RootSum::new(digits) };
            for index in run {
                sums.include([self.mesh, world], outline.pieces(index, context)?, apex, bits);
            }
            Ok(sums)
        })
    }
}

/// A cone's second sum is 72 products of five coordinates. Each coordinate is below R and off by under `R / 2^bits`,
/// so the sum is off by under `2^12 R^5 / 2^bits`. The other sums have fewer products, and shorter ones.
fn total(runs: &[PieceSums], bits: i32) -> (Moments<Number>, Errors) {
    let (mut moments, mut errors) = (Moments::ZERO, [Number::ZERO; 3]);
    for (reach, (sums, count)) in runs.iter().flat_map(|run| &run.by_reach) {
        moments.include_sums(sums, &Number::scaled(1, 2, reach - bits), &Number::ONE);
        for (error, degree) in errors.iter_mut().zip(3..) {
            *error = &*error + Number::scaled((*count).into(), 2, 12 + degree * reach - bits);
        }
    }
    (moments, errors)
}

fn errors_after([weight, first, second]: Errors, map: &Transform) -> Errors {
    let columns =
        (0..3).flat_map(|axis| map.apply_to_vector(&from_fn(|at| Number::from(i64::from(at == axis)))));
    let (stretch, growth) =
        (columns.fold(Number::ZERO, |sum, entry| sum + entry.abs()), map.determinant().abs());
    [weight * &growth, first * &growth * &stretch, second * growth * &stretch * stretch]
}

/// The mass properties, if the errors leave every digit of them proven.
fn proven(
    moments: &Moments<Number>,
    [of_weight, of_first, of_second]: &Errors,
    apex: &Point,
    density: &Number,
    digits: u8,
    context: Context,
) -> Result<Option<MassProperties>> {
    let (weight, allowed) = (&moments.determinant, Number::scaled(2, 10, -4 - i32::from(digits)));
    if *of_weight > weight * &allowed {
        return Ok(None);
    }
    let mut properties = moments.mass_properties(density, context)?;
    let (Some(center), Some(inertia)) = (&mut properties.center_of_mass, &mut properties.inertia) else {
        return Ok(Some(properties));
    };
    // From the apex, the centre is first / (4 weight), and a central moment is second - 5 first centre.
    let offset = sub(center, apex).iter().map(Number::abs).fold(Number::ZERO, Number::max);
    let of_center = (of_first + &offset * of_weight * Number::from(4)) / (weight * Number::from(2));
    let first = &offset * weight * Number::from(4) + of_first;
    let of_inertia =
        (of_second + (of_first * offset + first * &of_center) * Number::from(5)) * density / Number::from(60);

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
    let is_center_proven = center
        .iter_mut()
        .all(|it| settle(it, &of_center, &|most| &most * &most < &squared_size * &negligible * &negligible));
    let is_inertia_proven = (0..9).all(|at| {
        settle(&mut inertia[at / 3][at % 3], &of_inertia, &|most| {
            at % 4 != 0 && most < &largest * &negligible
        })
    });
    Ok((is_center_proven && is_inertia_proven).then_some(properties))
}
