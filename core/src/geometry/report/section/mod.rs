//! What a plane shares with the material: `border` finds its loops, and `figures` measures them.

mod border;
mod enclosing_circle;
mod figures;
mod heights;
mod inscribed_circle;

use std::sync::Arc;

use self::border::Corner;
use self::figures::Measured;
use crate::error::{Error, Result};
use crate::geometry::listed::Listed;
use crate::geometry::mesh::Mesh;
use crate::geometry::query::bounds::Bounds;
use crate::geometry::shape::plane::CuttingPlane;
use crate::geometry::vector::Point;
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;
use crate::runtime::sort::sorted_by_key;

/// What [`Mesh::section`] finds. Each measure is within a thousandth of its last digit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Section {
    /// Of the material, so less the holes.
    pub area: Number,
    /// Of all loops.
    pub perimeter: Number,
    /// Greatest area first.
    pub loops: Listed<SectionLoop>,
    /// How many of them are holes.
    pub hole_count: usize,
}

/// A simple closed curve of a section's border.
#[derive(Clone, Debug)]
pub struct SectionLoop {
    /// Whether the material is outside it.
    pub is_hole: bool,
    /// What it encloses, whatever other loops lie in that.
    pub area: Number,
    /// Its length.
    pub perimeter: Number,
    /// Exact.
    pub bounds: Bounds,
    /// Of the area that it encloses. This and the diameters count their digits from the loop's mean width.
    pub center: Point,
    /// Of the widest circle within it. It is short of that by at most 1e-5 of itself.
    pub inner_diameter: Number,
    /// The centre of that circle.
    pub inner_center: Point,
    /// Of the narrowest circle around it.
    pub outer_diameter: Number,
    corners: Arc<Vec<Corner>>,
    /// Which of them is the least.
    first: usize,
}

impl SectionLoop {
    /// Its exact corners, from the least, and none in line with its neighbours. They run anticlockwise about the
    /// plane's normal, unless it is a hole.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Point> {
        let count = self.corners.len();
        (self.first..self.first + count).map(move |at| self.corners[at % count].0.to_point())
    }
}

/// What [`Mesh::section`] does.
pub(crate) fn section(
    mesh: &Mesh,
    plane: &CuttingPlane,
    max_listed: usize,
    significant_digits: u8,
    context: Context,
) -> Result<Section> {
    let loops = mesh.section_border(plane, context)?;
    let measure_all = |spare: u8| {
        let measure = |at: usize| figures::measure(&loops[at], plane, significant_digits, spare, context);
        let runs = parallel::map_runs(context, loops.len(), loops.len().div_ceil(16).max(8), |run| {
            run.map(measure).collect::<Result<Vec<_>>>()
        })?;
        Ok::<Vec<_>, Error>(runs.into_iter().flatten().collect())
    };
    let total = |loops: &[Measured], term: fn(&Measured) -> Number| {
        loops.iter().fold(Number::ZERO, |sum, it| (sum + term(it)).lowest_terms())
    };
    // Holes cancel digits of the area, so a thin ring is measured again with more.
    let mut spare = 4;
    let (measured, area) = loop {
        let measured = measure_all(spare)?;
        let area = total(&measured, |it| if it.is_hole { -&it.area } else { it.area.clone() });
        if &area * Number::scaled(1, 10, spare.into()) >= total(&measured, |it| it.area.clone()) {
            break (measured, area);
        }
        let too_thin =
            || Error::invalid("", "the section is a ring under 1e-128 of its own size wide; thicken it");
        spare = spare.checked_mul(2).ok_or_else(too_thin)?;
    };
    let perimeter = total(&measured, |it| it.perimeter.clone());
    let hole_count = measured.iter().filter(|it| it.is_hole).count();
    let count = measured.len();
    let keyed =
        measured.into_iter().map(|it| ((-it.area.rounded(significant_digits), it.least_corner.clone()), it));
    let mut first = sorted_by_key(context, keyed.collect::<Vec<_>>())?;
    first.truncate(max_listed);
    let first = parallel::map(context, first.len(), |at| first[at].with_circles(plane, context))?;
    Ok(Section { area, perimeter, loops: Listed { count, first }, hole_count })
}
