//! Wall thickness, sampled by a ray along the normal from the centroid of each triangle.

use crate::context::Context;
use crate::error::{Error, Result};
use crate::geometry::boolean::solid::Solid;
use crate::geometry::listed::Listed;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::predicates::ray_triangle::{Projection, axes_for, certain_facing, certainly_misses};
use crate::geometry::shape::ray::{CastOptions, Ray};
use crate::geometry::vector::{Point, add, approx, dot, longest_axis, normal, scaled, sub};
use crate::number::{Approx, Integer, Number, over_one_denominator};
use crate::parallel;
use crate::sort::sorted_by_key;

/// What [`Solid::thickness`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Thickness {
    /// How many triangles have material on exactly one side, and so gave a sample.
    pub sample_count: usize,
    /// The thinnest sample, at the lowest face in a tie.
    pub thinnest: Option<Wall>,
    /// The square of the samples' median; the lower one, if their number is even.
    pub squared_median: Option<Number>,
    /// The faces that are thinner than was asked, thinnest first and then by index.
    pub thin_faces: Listed<Wall>,
}

/// One way through the material.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wall {
    /// The face that it starts on.
    pub face: usize,
    /// The centroid of that face's thinnest triangle.
    pub point: Point,
    /// Where it leaves the material.
    pub exit_point: Point,
    /// The thickness itself is a square root; see [`Number::sqrt_to_decimal`].
    pub squared_thickness: Number,
}

struct Sample {
    triangle: TriangleId,
    exit: Exit,
    /// Bounds on the squared thickness.
    least: f64,
    most: f64,
}

enum Exit {
    /// Through this triangle.
    Through(TriangleId),
    /// At this multiple of the [normal](Solid::normal_ray).
    At(Box<Number>),
}

/// What floats make of a ray from a triangle.
enum Outlook {
    NoSample,
    MaterialBehind,
    /// The triangle that it leaves through, and where.
    Exit(TriangleId, Approx),
}

impl Solid<'_> {
    /// From the centroid of each triangle that has material on exactly one side, follows the normal through that
    /// material. This only samples the part: a wall may be thinner between the centroids. Up to `most_listed` of the
    /// faces that are thinner than `below` are described.
    ///
    /// ```
    /// use exact_geometry_core::{Cuboid, Deadline, Mesh, Number, Solid};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let plate = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([30, 20, 2]))?);
    /// let walls = Solid::new(&plate, Deadline::NEVER)?.thickness(Some(&Number::from(3)), 10, Deadline::NEVER)?;
    /// assert_eq!(walls.thinnest.unwrap().squared_thickness.sqrt_to_decimal(17), "2");
    /// assert_eq!((walls.sample_count, walls.thin_faces.count), (12, 4));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn thickness<'c>(
        &self,
        below: Option<&Number>,
        most_listed: usize,
        context: impl Into<Context<'c>>,
    ) -> Result<Thickness> {
        let context = context.into();
        if below.is_some_and(|below| below.sign().is_lt()) {
            return Err(Error::invalid("below", "a thickness is never negative; give 0 or more"));
        }
        let samples = parallel::map(context, self.surface.mesh.assembly.triangle_count(), |triangle| {
            self.sample(TriangleId::new(triangle), context)
        })?;
        let samples: Vec<&Sample> = samples.iter().flatten().collect();
        let mut thin = Vec::new();
        if let Some(limit) = below.map(|below| below * below) {
            let near = Approx::from(&limit);
            for &sample in samples.iter().filter(|sample| sample.least < near.upper()) {
                if sample.most < near.lower()
                    || context.check().map(|()| self.wall(sample).squared_thickness < limit)?
                {
                    thin.push(sample);
                }
            }
        }
        Ok(Thickness {
            sample_count: samples.len(),
            thinnest: self.thinnest_faces(&samples, 1, context)?.first.pop(),
            squared_median: self.squared_median(&samples, context)?,
            thin_faces: self.thinnest_faces(&thin, most_listed, context)?,
        })
    }

    /// The exact squares of some samples, each with its place among them.
    fn squares(&self, samples: &[&Sample], context: Context) -> Result<Vec<(Number, usize)>> {
        parallel::map(context, samples.len(), |at| {
            let square = self.wall(samples[at]).squared_thickness.lowest_terms();
            context.check().and(context.check_memory(samples.len() * square.bytes())).map(|()| (square, at))
        })
    }

    fn thinnest_faces(&self, samples: &[&Sample], most: usize, context: Context) -> Result<Listed<Wall>> {
        let face = |sample: &Sample| self.surface.mesh.assembly.face_of(sample.triangle);
        let of_faces = samples.chunk_by(|a, b| face(a) == face(b));
        let mut ceilings: Vec<f64> = of_faces
            .map(|of_face| of_face.iter().fold(f64::INFINITY, |least, it| it.most.min(least)))
            .collect();
        let Some(last) = most.min(ceilings.len()).checked_sub(1) else {
            return Ok(Listed { count: ceilings.len(), first: Vec::new() });
        };
        let ceiling = *ceilings.select_nth_unstable_by(last, f64::total_cmp).1;
        let candidates: Vec<&Sample> =
            samples.iter().copied().filter(|sample| sample.least <= ceiling).collect();
        let mut first = Vec::new();
        let mut seen = foldhash::HashSet::default();
        for at in sorted_by_key(context, self.squares(&candidates, context)?)?
            .into_iter()
            .filter(|&at| seen.insert(face(candidates[at])))
            .take(most)
        {
            context.check().and(context.check_memory(first.len() * 4 * size_of::<Wall>()))?;
            first.push(self.wall(candidates[at]));
        }
        Ok(Listed { count: ceilings.len(), first })
    }

    fn squared_median(&self, samples: &[&Sample], context: Context) -> Result<Option<Number>> {
        let Some(rank) = samples.len().checked_sub(1).map(|last| last / 2) else { return Ok(None) };
        let middle = |bound: fn(&&Sample) -> f64| {
            *samples.iter().map(bound).collect::<Vec<_>>().select_nth_unstable_by(rank, f64::total_cmp).1
        };
        let floor = middle(|sample| sample.least);
        let ceiling = middle(|sample| sample.most);
        let candidates: Vec<&Sample> =
            samples.iter().copied().filter(|it| it.most >= floor && it.least <= ceiling).collect();
        let rank = rank - samples.iter().filter(|sample| sample.most < floor).count();
        Ok(Some(
            self.wall(candidates[sorted_by_key(context, self.squares(&candidates, context)?)?[rank]])
                .squared_thickness,
        ))
    }

    /// From a triangle's centroid along its normal, unless it has none.
    fn normal_ray(&self, triangle: TriangleId) -> Option<Ray> {
        let ([a, b, c], denominator) =
            over_one_denominator(self.surface.mesh.assembly.corners(triangle).each_ref());
        let thirds = &denominator * 3;
        let square = denominator.pow(2);
        let origin = add(&add(&a, &b), &c).map(|numerator| Number::quotient(&numerator, &thirds));
        Ray::new(origin, normal(&a, &b, &c).map(|numerator| Number::quotient(&numerator, &square))).ok()
    }

    fn wall(&self, Sample { triangle, exit, .. }: &Sample) -> Wall {
        let mesh = self.surface.mesh;
        let ray = self.normal_ray(*triangle).expect("a sample has an area");
        let ([direction], direction_scale) = over_one_denominator([&ray.direction]);
        let ([origin], origin_scale) = over_one_denominator([&ray.origin]);
        // The way through, as a multiple of `direction`.
        let (numerator, denominator) = match exit {
            Exit::At(t) => (t.fraction().0, t.fraction().1 * direction_scale),
            Exit::Through(other) => {
                let [a, b, c] = &mesh.assembly.corners(*other);
                let ([a, b, c, start], scale) = over_one_denominator([a, b, c, &ray.origin]);
                (-orient3d(&a, &b, &c, &start), dot(&normal(&a, &b, &c), &direction) * scale)
            }
        };
        let exit: [Integer; 3] =
            add(&scaled(&origin, &denominator), &scaled(&direction, &(&numerator * &origin_scale)));
        Wall {
            face: mesh.assembly.face_of(*triangle),
            exit_point: exit.map(|coordinate| Number::quotient(&coordinate, &(&denominator * &origin_scale))),
            squared_thickness: Number::quotient(
                &(dot(&direction, &direction) * numerator.pow(2)),
                &denominator.pow(2),
            ),
            point: ray.origin,
        }
    }

    fn sample(&self, triangle: TriangleId, context: Context) -> Result<Option<Sample>> {
        context.check()?;
        let Some(outward) = self.normal_ray(triangle) else { return Ok(None) };
        let inward = Ray { direction: sub(&[Number::ZERO; 3], &outward.direction), ..outward.clone() };
        let sample = |exit: Exit, t: Approx| {
            let step = scaled(&approx(&outward.direction), &t);
            Some(Sample { triangle, exit, least: dot(&step, &step).lower(), most: dot(&step, &step).upper() })
        };
        for (ray, sign) in [(&inward, -1), (&outward, 1)] {
            match self.outlook(triangle, ray, sign, context)? {
                Some(Outlook::NoSample) => return Ok(None),
                Some(Outlook::Exit(other, t)) => return Ok(sample(Exit::Through(other), t)),
                Some(Outlook::MaterialBehind) => {}
                None => break,
            }
        }
        let first_stretch = |ray: &Ray| {
            let (_, inside) = self.cast(ray, CastOptions::default(), context)?;
            Ok::<_, Error>(
                inside
                    .into_iter()
                    .next()
                    .filter(|stretch| stretch.start.is_zero())
                    .map(|stretch| stretch.end),
            )
        };
        let t = first_stretch(&inward)?.map(|t| -t).xor(first_stretch(&outward)?);
        t.map_or(Ok(None), |t| {
            context.check_memory(self.surface.mesh.assembly.triangle_count() * t.bytes() / 2)?;
            Ok(sample(Exit::At(Box::new(t.clone())), Approx::from(&t)))
        })
    }

    /// `sign` is 1 if the ray runs along the triangle's normal. `None` unless floats are certain that it crosses only
    /// the interiors of other triangles, and in what order.
    fn outlook(
        &self,
        triangle: TriangleId,
        ray: &Ray,
        sign: i64,
        context: Context,
    ) -> Result<Option<Outlook>> {
        let mesh = self.surface.mesh;
        let origin = approx(&ray.origin);
        let direction = approx(&ray.direction);
        let depth = longest_axis(direction.map(Approx::value));
        let Some(rise) = direction[depth].certain_sign() else { return Ok(None) };
        let projection = Projection::new(axes_for(depth, rise.is_gt()), &origin, &direction);
        let mut crossings = Vec::new();
        for candidate in
            mesh.assembly.candidates(origin, &ray.direction, usize::MAX, context)?.unwrap_or_default()
        {
            let other = candidate.id();
            let corners = candidate.approx_corners();
            let weights = projection.weights(&corners);
            if other == triangle
                || certainly_misses(weights)
                || mesh.assembly.is_degenerate(other, context)?
            {
                continue;
            }
            let t = projection.approx_t(&corners, &weights);
            match certain_facing(weights) {
                _ if t.certainly_negative() => {}
                Some(facing) if t.certainly_positive() => crossings.push((t, facing as i64, other)),
                _ => return Ok(None),
            }
        }
        let mut winding = crossings.iter().map(|crossing| crossing.1).sum();
        match [winding, winding + sign].map(|winding| self.fill_rule.is_material(winding)) {
            [true, false] => {}
            [false, true] => return Ok(Some(Outlook::MaterialBehind)),
            _ => return Ok(Some(Outlook::NoSample)),
        }
        crossings.sort_unstable_by(|a, b| a.0.lower().total_cmp(&b.0.lower()));
        for (at, &(t, facing, other)) in crossings.iter().enumerate() {
            winding -= facing;
            if crossings.get(at + 1).is_some_and(|next| next.0.lower() <= t.upper()) {
                break;
            } else if !self.fill_rule.is_material(winding) {
                return Ok(Some(Outlook::Exit(other, t)));
            }
        }
        Ok(None)
    }
}
