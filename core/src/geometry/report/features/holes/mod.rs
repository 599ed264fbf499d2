//! The round holes of a part.
//!
//! 1. `bands` finds the steps, each with a fitted `cylinder`. That is all in floats, and an estimate.
//! 2. Steps on one axis that follow each other make a hole, whose ends are rounded to short decimals.
//! 3. For the line through those, `pin` and an exact ray say what passes and whether it goes through.

mod bands;
mod cylinder;
mod pin;

use std::ops::ControlFlow::Continue;

use self::bands::Band;
use self::cylinder::Cylinder;
use super::fitting::{Vector, exactly, to_place};
use crate::error::Result;
use crate::geometry::boolean::operations::union;
use crate::geometry::boolean::solid::Solid;
use crate::geometry::mesh::Mesh;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::shape::ray::{CastOptions, Ray};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::{Point, add, direction_of, dot, longest_axis, scaled, sub};
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// One of [`Mesh::holes`]: the steps on one axis that follow each other. Its axis and its circles are fitted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bore {
    /// A unit vector, whose greatest component is positive.
    pub axis: Point,
    /// The two points of the axis between which its steps lie, in that order.
    pub ends: [Point; 2],
    /// The least of its steps'.
    pub diameter: Number,
    /// The square of the widest pin's diameter that meets no material along the narrowest step, less a thousandth of
    /// that step at each end. It is within a thousandth of its last digit for the line through `ends`.
    pub squared_clear_diameter: Number,
    /// Whether that line is free of material to one diameter past both ends, which is exact.
    pub is_through: bool,
    /// In the order of `axis`.
    pub steps: Vec<BoreStep>,
}

/// A band of faces that goes more than 200° round an axis, in facets of at most 61°.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoreStep {
    /// Of the circle through its corners, as a CAD program drew it.
    pub diameter: Number,
    /// Twice the least distance from the axis to its faces.
    pub across_flats: Number,
    /// How many facets a full turn would have.
    pub sides: usize,
    /// How far round it goes.
    pub arc_degrees: Number,
    /// On the hole's axis.
    pub ends: [Point; 2],
}

/// An outline in a local frame.
struct Part<'a> {
    solid: Solid<'a>,
    mesh: &'a Mesh,
    frame: &'a LocalFrame,
    /// The power of ten that fitted lengths are rounded to. A float32's noise is less.
    last_place: i32,
    digits: u8,
    context: Context<'a>,
}

/// What [`Mesh::holes`] does.
pub(crate) fn holes(given: &Mesh, digits: u8, context: Context) -> Result<Vec<Bore>> {
    let outline = union(given, context)?;
    let Some(exponent) = outline.assembly.size(context)?.decimal_exponent() else { return Ok(Vec::new()) };
    let frame = LocalFrame::around(&[&outline], context)?;
    let mesh = Mesh::from(frame.flatten(&outline, context)?);
    let bands = bands::find(mesh.indexed(), context)?;
    let part = Part {
        solid: Solid::new(&mesh, context)?,
        mesh: &mesh,
        frame: &frame,
        last_place: exponent - 6,
        digits,
        context,
    };
    let groups = part.on_one_axis(&bands)?;
    let holes = parallel::map(context, groups.len(), |at| part.hole(&groups[at]))?;
    let mut holes: Vec<Bore> = holes.into_iter().flatten().collect();
    holes.sort_by_cached_key(|hole| (hole.diameter.rounded(4), hole.ends[0].clone()));
    Ok(holes)
}

impl Band {
    fn ends(&self) -> [Vector; 2] {
        self.heights.map(|height| self.cylinder.at(height))
    }

    /// Its heights on another's axis, ascending.
    fn heights_on(&self, line: &Cylinder) -> [f64; 2] {
        let [a, b] = self.ends().map(|end| line.height(&end));
        [a.min(b), a.max(b)]
    }

    fn length(&self) -> f64 {
        self.heights[1] - self.heights[0]
    }
}

impl Part<'_> {
    fn on_one_axis<'b>(&self, bands: &'b [Band]) -> Result<Vec<Vec<&'b Band>>> {
        let boxes: Vec<Aabb> =
            bands.iter().map(|it| Aabb::spanning(&it.ends()).grown(4.0 * it.cylinder.radius)).collect();
        let mut sets = UnionFind::singletons(bands.len());
        let mut turn = 0;
        _ = Bvh::of_boxes(&boxes, self.context)?.visit_item_pairs(|[a, b]| {
            turn += 1;
            if sets.lowest(a as u32) != sets.lowest(b as u32)
                && self.follow_each_other([&bands[a], &bands[b]])?
            {
                sets.join(a as u32, b as u32);
            }
            self.context.check_turn(turn).map(Continue)
        })?;
        let mut groups = vec![Vec::new(); bands.len()];
        (0..).zip(bands).for_each(|(at, band)| groups[sets.lowest(at) as usize].push(band));
        groups.retain(|group| !group.is_empty());
        Ok(groups)
    }

    fn follow_each_other(&self, [a, b]: [&Band; 2]) -> Result<bool> {
        let [long, short] = if a.length() < b.length() { [b, a] } else { [a, b] };
        let line = &long.cylinder;
        let radii = [line.radius, short.cylinder.radius];
        let [low, high] = short.heights_on(line);
        let gap = [high.min(long.heights[1]), low.max(long.heights[0])];
        let is_in_line = dot(&line.axis, &short.cylinder.axis).abs() > 0.9998
            && line.distance(&short.cylinder.origin) <= 0.02 * radii[0].min(radii[1])
            && gap[1] - gap[0] <= 4.0 * radii[0].max(radii[1]);
        Ok(is_in_line
            && (gap[1] <= gap[0] || !self.probe(&gap.map(|height| line.at(height).map(exactly)))?[0]))
    }

    /// Whether a segment in the frame runs through material, and whether it meets a face.
    fn probe(&self, [from, to]: &[Point; 2]) -> Result<[bool; 2]> {
        let Ok(ray) = Ray::new(from.clone(), sub(to, from)) else { return Ok([false; 2]) };
        let (hits, inside) = self.solid.cast(
            &ray.within(Number::ZERO, Some(Number::ONE))?,
            CastOptions::default(),
            self.context,
        )?;
        Ok([!inside.is_empty(), !hits.is_empty()])
    }

    /// `None` if it is too small to tell from rounding.
    fn hole(&self, bands: &[&Band]) -> Result<Option<Bore>> {
        let narrowest = *bands
            .iter()
            .min_by(|a, b| a.cylinder.radius.total_cmp(&b.cylinder.radius))
            .expect("it has a band");
        let mut axis =
            bands.iter().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(&narrowest).cylinder.axis;
        axis = scaled(&axis, &axis[longest_axis(axis)].signum());
        let line = Cylinder { axis, ..narrowest.cylinder };
        let mut bands: Vec<([f64; 2], &Band)> = bands.iter().map(|&it| (it.heights_on(&line), it)).collect();
        bands.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        let [low, high] = [bands[0].0[0], bands.iter().map(|it| it.0[1]).fold(f64::MIN, f64::max)];

        let point = |height: f64| {
            self.frame.point_in_world(&line.at(height).map(exactly)).map(|it| to_place(&it, self.last_place))
        };
        let length = |length: f64| to_place(&(exactly(length) / &self.frame.scale), self.last_place);
        let ends = [low, high].map(point);
        let diameter = length(2.0 * line.radius);
        if ends[0] == ends[1] || diameter.is_zero() {
            return Ok(None);
        }
        let [start, end] = ends.each_ref().map(|it| self.frame.point_in_frame(it));
        let on_axis = |height: f64| {
            add(&start, &scaled(&sub(&end, &start), &to_place(&exactly((height - low) / (high - low)), -9)))
        };
        let [from, to] = narrowest.heights_on(&line);
        let stretch = [from + (to - from) / 1000.0, to - (to - from) / 1000.0].map(on_axis);
        let squared_radius = match self.probe(&stretch)? {
            [false, false] => pin::squared_radius(
                self.mesh.indexed(),
                &stretch,
                1.1 * line.radius,
                self.digits,
                self.context,
            )?,
            _ => Number::ZERO,
        };
        let step = |&(heights, band): &([f64; 2], &Band)| BoreStep {
            diameter: length(2.0 * band.cylinder.radius),
            across_flats: length(band.across_flats),
            sides: band.sides,
            arc_degrees: to_place(&exactly(band.arc_degrees), -2),
            ends: heights.map(point),
        };
        Ok(Some(Bore {
            axis: direction_of(&sub(&ends[1], &ends[0])),
            squared_clear_diameter: self.frame.square_in_world(&(squared_radius * Number::from(4))),
            is_through: !self.probe(&[low - 2.0 * line.radius, high + 2.0 * line.radius].map(on_axis))?[0],
            steps: bands.iter().map(step).collect(),
            diameter,
            ends,
        }))
    }
}
