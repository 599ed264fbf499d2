//! Sums moments over many tetrahedra, each in the narrowest integers that hold it.
//!
//! Short decimals and single floats fit a grid of 38 bits, and doubles one of 80. A tetrahedron on neither
//! is summed in rationals, so one long number slows only the cells that use it.

use std::array::from_fn;

use bnum::cast::As;
use bnum::types::{I256, I512};
use num_bigint::BigInt;

use super::moments::{Moments, means};
use super::vector::{determinant, dot, sub};
use super::vertices::Vertices;
use crate::deadline::Deadline;
use crate::error::Result;
use crate::number::{Compact, Grid, Number, Ring};

/// Integer sums move into rationals after this many cells, before they can overflow.
const BATCH: usize = 1 << 12;

/// Integer types for coordinates and densities below `2^BITS`.
///
/// A determinant is then below `2^(3 BITS + 6)`, which `Narrow` must hold. A mean is below `2^(2 BITS + 5)`,
/// so a batch of weighted means is below `2^(6 BITS + 23)`, which `Wide` must hold.
trait Width {
    const BITS: u32;
    type Narrow: Ring + Ord + Copy + From<i128>;
    type Wide: Ring;

    fn widen(narrow: Self::Narrow) -> Self::Wide;
    fn narrow_number(narrow: Self::Narrow) -> Number;
    fn wide_number(wide: &Self::Wide) -> Number;
}

struct Single;
struct Double;

impl Width for Single {
    const BITS: u32 = 38;
    type Narrow = i128;
    type Wide = I256;

    #[inline]
    fn widen(narrow: i128) -> I256 {
        narrow.as_()
    }

    fn narrow_number(narrow: i128) -> Number {
        Number::integer(narrow)
    }

    fn wide_number(wide: &I256) -> Number {
        Double::narrow_number(*wide)
    }
}

impl Width for Double {
    const BITS: u32 = 80;
    type Narrow = I256;
    type Wide = I512;

    #[inline]
    fn widen(narrow: I256) -> I512 {
        narrow.as_()
    }

    fn narrow_number(narrow: I256) -> Number {
        Self::wide_number(&narrow.as_())
    }

    fn wide_number(wide: &I512) -> Number {
        let bytes = wide.to_bits().digits().map(u64::to_le_bytes);
        Number::from_integer(BigInt::from_signed_bytes_le(bytes.as_flattened()))
    }
}

/// How the tetrahedra count.
#[derive(Clone, Copy)]
pub(super) enum Weighting<'a> {
    /// By signed volume, as the cones over a solid's faces do.
    Signed,
    /// By absolute volume, times a density for each if there are any.
    Absolute(Option<&'a [Compact]>),
}

/// The measures of one tetrahedron, worked out when asked for.
pub(super) trait Cell {
    /// Six times the signed volume.
    fn determinant(&self) -> Number;
    /// The sum of the six squared edge lengths.
    fn squared_edges(&self) -> Number;
}

fn squared_edges<T: Ring>([a, b, c, d]: &[[T; 3]; 4]) -> T {
    let edges = [sub(a, b), sub(a, c), sub(a, d), sub(b, c), sub(b, d), sub(c, d)];
    edges.iter().fold(T::ZERO, |total, edge| total.plus(&dot(edge, edge)))
}

/// The moments of `cells`, and shows each to `visit`.
pub(super) fn integrate(
    vertices: &Vertices,
    cells: impl Iterator<Item = [u32; 4]>,
    weighting: Weighting,
    deadline: Deadline,
    mut visit: impl FnMut(usize, &dyn Cell),
) -> Result<Moments<Number>> {
    let mut total = Moments::ZERO;
    let mut single = GridSums::<Single>::new(vertices, weighting);
    let mut double: Option<GridSums<Double>> = None;
    for (index, cell) in cells.enumerate() {
        if index.is_multiple_of(BATCH) {
            single.move_into(&mut total);
            double.iter_mut().for_each(|double| double.move_into(&mut total));
        }
        deadline.check_turn(index)?;
        if single.include(index, cell, &mut visit)
            || double
                .get_or_insert_with(|| GridSums::new(vertices, weighting))
                .include(index, cell, &mut visit)
        {
            continue;
        }
        deadline.check()?;
        let corners = cell.map(|vertex| vertices.point(vertex));
        let exact = RationalCell { determinant: determinant(&corners), corners };
        visit(index, &exact);
        let weight = match weighting {
            Weighting::Signed => exact.determinant,
            Weighting::Absolute(None) => exact.determinant.abs(),
            Weighting::Absolute(Some(densities)) => exact.determinant.abs() * densities[index].exact(),
        };
        let means = means(&exact.corners);
        total.include(&weight, |index| means[index].clone());
        // Unrelated denominators make the sums grow with every cell.
        total.means.iter().try_for_each(|sum| deadline.check_room_for(sum))?;
    }
    single.move_into(&mut total);
    double.iter_mut().for_each(|double| double.move_into(&mut total));
    Ok(total)
}

struct RationalCell {
    corners: [[Number; 3]; 4],
    determinant: Number,
}

impl Cell for RationalCell {
    fn determinant(&self) -> Number {
        self.determinant.clone()
    }

    fn squared_edges(&self) -> Number {
        squared_edges(&self.corners)
    }
}

struct GridSums<'a, W: Width> {
    /// Each vertex in grid steps, if it is on the grid.
    points: Vec<Option<[i128; 3]>>,
    densities: Option<(&'a [Compact], Grid)>,
    is_signed: bool,
    /// The grid's unit of length, area and volume.
    units: [Number; 3],
    sums: Moments<W::Wide>,
}

impl<'a, W: Width> GridSums<'a, W> {
    fn new(vertices: &Vertices, weighting: Weighting<'a>) -> Self {
        let grid = Grid::fit(vertices.compact().as_flattened(), W::BITS);
        let on_grid = |[x, y, z]: &[Compact; 3]| Some([grid.steps(x)?, grid.steps(y)?, grid.steps(z)?]);
        let densities = match weighting {
            Weighting::Absolute(Some(densities)) => Some((densities, Grid::fit(densities, W::BITS))),
            _ => None,
        };
        let unit = grid.unit();
        Self {
            points: vertices.compact().iter().map(on_grid).collect(),
            densities,
            is_signed: matches!(weighting, Weighting::Signed),
            units: [unit.clone(), &unit * &unit, &unit * &unit * &unit],
            sums: Moments::ZERO,
        }
    }

    /// Returns false, and does nothing, unless the cell and its density are on the grid.
    #[inline]
    fn include(&mut self, index: usize, cell: [u32; 4], visit: &mut impl FnMut(usize, &dyn Cell)) -> bool {
        let corner =
            |at: usize| self.points[cell[at] as usize].map(|[x, y, z]| [x.into(), y.into(), z.into()]);
        let (Some(a), Some(b), Some(c), Some(d)) = (corner(0), corner(1), corner(2), corner(3)) else {
            return false;
        };
        let density = match &self.densities {
            Some((densities, grid)) => match grid.steps(&densities[index]) {
                None => return false,
                steps => steps,
            },
            None => None,
        };
        let corners = [a, b, c, d];
        let (signed, zero) = (determinant(&corners), W::Narrow::ZERO);
        visit(index, &GridCell::<W> { corners: &corners, determinant: signed, units: &self.units });

        let volume = W::widen(if self.is_signed || signed >= zero { signed } else { zero.minus(&signed) });
        let weight = density.map_or(volume.clone(), |density| volume.times(&W::widen(density.into())));
        let means = means(&corners);
        self.sums.include(&weight, |index| W::widen(means[index]));
        true
    }

    fn move_into(&mut self, total: &mut Moments<Number>) {
        let sums = std::mem::replace(&mut self.sums, Moments::ZERO);
        let sums = Moments {
            weight: W::wide_number(&sums.weight),
            means: from_fn(|i| W::wide_number(&sums.means[i])),
        };
        let density_unit = self.densities.as_ref().map_or(Number::ONE, |(_, grid)| grid.unit());
        total.include_scaled(&sums, &(&self.units[2] * density_unit), &self.units[0]);
    }
}

struct GridCell<'a, W: Width> {
    corners: &'a [[W::Narrow; 3]; 4],
    determinant: W::Narrow,
    units: &'a [Number; 3],
}

impl<W: Width> Cell for GridCell<'_, W> {
    fn determinant(&self) -> Number {
        W::narrow_number(self.determinant) * &self.units[2]
    }

    fn squared_edges(&self) -> Number {
        W::narrow_number(squared_edges(self.corners)) * &self.units[1]
    }
}
