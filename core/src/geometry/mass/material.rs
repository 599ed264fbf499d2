//! What the material of a closed mesh measures, however its bodies cross, touch, nest or repeat.
//!
//! The whole triangles of its outline are summed exactly, and its pieces with a counted error. If that leaves a digit
//! unproven, the pieces are summed again on a finer grid.

use super::area::area_of_pieces;
use super::moments::{MassProperties, Moments};
use super::rounded_cones::{RoundedCones, Wanted};
use super::solid_measures::check_density;
use crate::error::Result;
use crate::geometry::boolean::solid::Solid;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::outline::{Facing, Outline};
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::shape::transform::Transform;
use crate::number::{Approx, Number, Ring};
use crate::runtime::context::Context;
use crate::runtime::parallel;
use foldhash::HashMap;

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

        let mesh = self.surface.mesh;
        let measure = || {
            let outline = mesh.placed_outline(context)?;
            let (moments, mass_properties) = outline.mass(density, significant_digits, context)?;
            Ok((
                moments.determinant / Number::from(6),
                outline.area(significant_digits, context)?,
                mass_properties,
            ))
        };
        let the_rest = || {
            let own = mesh.unplaced().0.in_own_frame().assembly;
            let is_negative = self.is_consistently_wound() && own.has_negative_sum(context)?;
            Ok((own.topology(context)?.shells().first_triangles.len(), is_negative))
        };
        let (measures, the_rest): (Result<_>, Result<_>) =
            parallel::join(context, mesh.assembly.is_large(), measure, the_rest);
        let (volume, area, mass_properties) = measures?;
        let (shell_count, is_negative) = the_rest?;
        Ok(MaterialMeasures {
            signed_volume: if is_negative { -volume } else { volume },
            area,
            shell_count,
            mass_properties,
        })
    }

    /// The area of the material's outline alone, within a thousandth of its last digit.
    pub fn area<'c>(&self, significant_digits: u8, context: impl Into<Context<'c>>) -> Result<Number> {
        let context = context.into();
        self.surface.mesh.placed_outline(context)?.area(significant_digits, context)
    }

    /// The material's volume alone, within a thousandth of its last digit.
    pub fn volume<'c>(&self, significant_digits: u8, context: impl Into<Context<'c>>) -> Result<Number> {
        let context = context.into();
        self.surface.mesh.placed_outline(context)?.volume(significant_digits, context)
    }
}

impl Mesh {
    pub(crate) fn placed_outline(&self, context: Context) -> Result<PlacedOutline<'_>> {
        PlacedOutline::new(self.kept_outline(context)?, &self.assembly, self.unplaced().1, context)
    }
}

impl Assembly {
    fn has_negative_sum(&self, context: Context) -> Result<bool> {
        let runs = parallel::map_runs(context, self.triangle_count(), 1 << 16, |run| {
            let apex = self.approx_corners(TriangleId(0))[0];
            let faces = run.map(|triangle| self.approx_corners(TriangleId::new(triangle)));
            context
                .check()
                .map(|()| faces.fold(Approx::ZERO, |sum, [a, b, c]| sum.plus(&orient3d(&apex, &a, &b, &c))))
        })?;
        let approx = runs.iter().fold(Approx::ZERO, |sum, run| sum.plus(run));
        let exact = || self.moments(context).map(|moments| moments.determinant.sign());
        Ok(approx.certain_sign().map_or_else(exact, Ok)?.is_lt())
    }
}

/// An outline where it stands in the world.
pub(crate) struct PlacedOutline<'a> {
    /// The facing of each triangle that is summed exactly.
    whole: Vec<Option<Facing>>,
    world: &'a Assembly,
    corners: Vec<Homogeneous>,
    /// Wound outward, also after a mirror.
    pieces: Vec<[u32; 3]>,
}

impl<'a> PlacedOutline<'a> {
    /// `map` takes the assembly that the outline was found for to `world`.
    pub(crate) fn new(
        outline: &Outline,
        world: &'a Assembly,
        map: Option<&Transform>,
        context: Context,
    ) -> Result<Self> {
        let mut corners = parallel::map(context, outline.corners.len(), |at| {
            let point = &outline.corners[at].point;
            context
                .check_turn(at)
                .map(|()| map.map_or_else(|| point.clone(), |map| map.apply_homogeneous(point)))
        })?;
        let mut pieces = outline.pieces.clone();
        if map.is_some_and(|map| map.determinant().sign().is_lt()) {
            pieces.iter_mut().for_each(|piece| piece.reverse());
        }
        // The corners that a boolean leaves have unrelated denominators, so their triangles are summed as pieces are.
        let mut whole = outline.whole.clone();
        let mut corner_at = HashMap::default();
        for instance in world.instances().iter().filter(|it| it.mesh.vertices.has_fractions()) {
            for (triangle, own) in instance.mesh.triangles.iter().enumerate() {
                if own.iter().any(|&vertex| instance.mesh.vertices.is_fraction(vertex))
                    && let Some(facing) = whole[instance.id(triangle).index()].take()
                {
                    context.check_turn(pieces.len())?;
                    pieces.push(facing.turned_outward(instance.ordered(*own)).map(|vertex| {
                        *corner_at.entry(instance.first.vertex + vertex).or_insert_with(|| {
                            corners.push(instance.homogeneous(vertex));
                            corners.len() as u32 - 1
                        })
                    }));
                }
            }
        }
        Ok(Self { whole, world, corners, pieces })
    }

    pub(crate) fn area(&self, digits: u8, context: Context) -> Result<Number> {
        let whole = self.world.area_of(|triangle| self.whole[triangle.index()].is_some(), digits, context)?;
        Ok(whole + area_of_pieces(&self.corners, &self.pieces, digits, context)?)
    }

    /// Within a thousandth of its last digit.
    pub(crate) fn volume(&self, digits: u8, context: Context) -> Result<Number> {
        self.refined(digits, Wanted::Volume, context, |cones| {
            Ok(cones.has_proven_volume(digits).then(|| &cones.moments.determinant / Number::from(6)))
        })
    }

    fn mass(
        &self,
        density: &Number,
        digits: u8,
        context: Context,
    ) -> Result<(Moments<Number>, MassProperties)> {
        self.refined(digits, Wanted::All, context, |cones| {
            Ok(cones
                .proven_properties(density, digits, context)?
                .map(|properties| (cones.moments, properties)))
        })
    }

    /// Sums on ever finer grids, until `proven` takes the sums.
    fn refined<T>(
        &self,
        digits: u8,
        wanted: Wanted,
        context: Context,
        proven: impl Fn(RoundedCones) -> Result<Option<T>>,
    ) -> Result<T> {
        let apex = self.world.apex();
        let whole = self.world.cones(|triangle| self.whole[triangle.index()], context)?;
        let mut bits = 128 + 4 * i32::from(digits);
        loop {
            let mut cones = RoundedCones::new(&apex, &self.corners, &self.pieces, bits, wanted, context)?;
            cones.moments.include_sums(&whole, &Number::ONE, &Number::ONE);
            if let Some(result) = proven(cones)? {
                return Ok(result);
            }
            bits *= 3;
        }
    }
}
