//! Sums moments over many tetrahedra, each in the narrowest integers that hold it.
//!
//! Short decimals and single floats fit a grid of 38 bits, doubles one of 80, and doubles beside noise like 1e-16
//! one of 126. A tetrahedron on none is summed in long integers, so one long number slows only the cells that use it.

use std::collections::BTreeMap;

use super::moments::{Moments, Weighting, means};
use super::short_sums;
use super::short_sums::ShortSums;
use crate::error::Result;
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::vector::Point;
use crate::number::{Approx, Exact, Grid, Integer, Number, PackedNumbers, Wide, over_one_denominator};
use crate::runtime::context::Context;

/// Integer sums move into rationals after this many cells, before they can overflow.
const BATCH: usize = 1 << 12;
const _: () = assert!(BATCH <= short_sums::MOST_CELLS);

/// Sums over cells whose coordinates and densities are below `2^BITS`.
trait Sums {
    const BITS: u32;
    type Integer: Exact + Copy;

    fn zero() -> Self;
    fn integer(steps: i128) -> Self::Integer;
    fn add(&mut self, weighting: Weighting, cell: &Cell<Self::Integer>, density: Option<Self::Integer>);
    fn moments(self) -> Moments<impl Exact>;
}

impl Sums for ShortSums {
    const BITS: u32 = short_sums::BITS;
    type Integer = i128;

    fn zero() -> Self {
        Self::default()
    }

    #[inline(always)]
    fn integer(steps: i128) -> i128 {
        // Showing the compiler how short it is saves multiplications.
        const SPARE: u32 = 63 - short_sums::BITS;
        ((steps as i64) << SPARE >> SPARE).into()
    }

    #[inline(always)]
    fn add(&mut self, weighting: Weighting, cell: &Cell<i128>, density: Option<i128>) {
        self.include(weighting, cell.corners, *cell.determinant, density);
    }

    fn moments(self) -> Moments<impl Exact> {
        self.total()
    }
}

struct WideSums<const BITS: u32, const WORDS: usize, const SUM_WORDS: usize>(Moments<Wide<SUM_WORDS>>);
type MiddleSums = WideSums<80, 4, 8>;
type WidestSums = WideSums<126, 7, 13>;

impl<const BITS: u32, const WORDS: usize, const SUM_WORDS: usize> Sums for WideSums<BITS, WORDS, SUM_WORDS> {
    /// A determinant is six products of three differences, and a second mean is 20 products of two coordinates.
    const BITS: u32 = {
        let determinant = 3 * (BITS + 1) + 3;
        let mean = 2 * BITS + 5;
        assert!(determinant < 64 * WORDS as u32 && mean < 64 * WORDS as u32);
        assert!(determinant + BITS + mean + BATCH.ilog2() < 64 * SUM_WORDS as u32);
        BITS
    };
    type Integer = Wide<WORDS>;

    fn zero() -> Self {
        Self(Moments::ZERO)
    }

    #[inline]
    fn integer(steps: i128) -> Wide<WORDS> {
        steps.into()
    }

    #[inline]
    fn add(&mut self, weighting: Weighting, cell: &Cell<Wide<WORDS>>, density: Option<Wide<WORDS>>) {
        let means = means(cell.corners);
        let density = density.map(|it| it.widen());
        self.0.include(weighting, &cell.determinant.widen(), density, |index| means[index].widen());
    }

    fn moments(self) -> Moments<impl Exact> {
        self.0
    }
}

/// One tetrahedron, measured in some unit.
pub(crate) struct Cell<'a, T> {
    pub(crate) index: usize,
    pub(crate) corners: &'a [[T; 3]; 4],
    pub(crate) determinant: &'a T,
    /// What a determinant of 1 stands for.
    pub(crate) unit: &'a Unit,
}

type Unit = (Number, Approx);

/// Sees each cell as it is summed.
pub(crate) trait Visitor {
    fn visit<T: Exact>(&mut self, cell: Cell<T>);
}

impl Visitor for () {
    fn visit<T: Exact>(&mut self, _: Cell<T>) {}
}

pub(crate) struct Integrator<'a> {
    vertices: &'a Vertices,
    weighting: Weighting<'a>,
    /// For each width, the grid of coordinates and that of densities.
    grids: [[Grid; 2]; 3],
}

impl<'a> Integrator<'a> {
    pub(crate) fn new(vertices: &'a Vertices, weighting: Weighting<'a>) -> Self {
        let widths = [ShortSums::BITS, MiddleSums::BITS, WidestSums::BITS];
        let [a, b, c] = vertices.grids(widths);
        let [d, e, f] = Grid::fit_each(weighting.densities().unwrap_or(&PackedNumbers::default()), widths);
        Self { vertices, weighting, grids: [[a, d], [b, e], [c, f]] }
    }

    /// Each cell comes with its index, for its density and for the visitor.
    pub(crate) fn sum(
        &self,
        cells: impl Iterator<Item = (usize, [u32; 4])>,
        context: Context,
        visitor: &mut impl Visitor,
    ) -> Result<Moments<Number>> {
        let mut long = LongSums::new(self.weighting, context);
        let mut narrow = GridSums::<ShortSums>::new(self, &self.grids[0]);
        let mut wide = GridSums::<MiddleSums>::new(self, &self.grids[1]);
        let mut widest = GridSums::<WidestSums>::new(self, &self.grids[2]);
        for (turn, (index, cell)) in cells.enumerate() {
            if turn % 1024 == 0 {
                context.check()?;
            }
            if narrow.include(index, cell, visitor, &mut long.total).is_none()
                && wide.include(index, cell, visitor, &mut long.total).is_none()
                && widest.include(index, cell, visitor, &mut long.total).is_none()
            {
                long.include(index, cell.map(|vertex| self.vertices.point(vertex)).each_ref(), visitor)?;
            }
        }
        narrow.move_into(&mut long.total);
        wide.move_into(&mut long.total);
        widest.move_into(&mut long.total);
        long.finish()
    }
}

/// Sums for cells on no grid. Each is counted over its own denominators, and those that share them add as integers.
pub(crate) struct LongSums<'a> {
    weighting: Weighting<'a>,
    context: Context<'a>,
    /// By the denominators of the coordinates and of the density, with the unit of volume.
    by_denominators: BTreeMap<[Integer; 2], (Moments<Integer>, Unit)>,
    total: Moments<Number>,
}

impl<'a> LongSums<'a> {
    pub(crate) fn new(weighting: Weighting<'a>, context: Context<'a>) -> Self {
        Self { weighting, context, by_denominators: BTreeMap::new(), total: Moments::ZERO }
    }

    pub(crate) fn include(
        &mut self,
        index: usize,
        corners: [&Point; 4],
        visitor: &mut impl Visitor,
    ) -> Result<()> {
        const MOST_DENOMINATORS: usize = 128;
        self.context.check()?;
        let (corners, length) = over_one_denominator(corners);
        let (density, per) = self.weighting.densities().map(|it| it.exact(index).fraction()).unzip();
        let entry = self.by_denominators.entry([length, per.unwrap_or(Integer::ONE)]);
        let (sums, unit) = entry.or_insert_with_key(|[length, _]| {
            let cube = Number::quotient(&Integer::ONE, &length.pow(3));
            (Moments::ZERO, (cube.clone(), Approx::from(&cube)))
        });
        let [a, b, c, d] = &corners;
        let means = means(&corners);
        let determinant = orient3d(a, b, c, d);
        visitor.visit(Cell { index, corners: &corners, determinant: &determinant, unit });
        sums.include(self.weighting, &determinant, density, |index| means[index].clone());
        if self.by_denominators.len() > MOST_DENOMINATORS { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        for (denominators, (sums, _)) in std::mem::take(&mut self.by_denominators) {
            let [length, density] =
                denominators.map(|denominator| Number::quotient(&Integer::ONE, &denominator));
            self.total.include_sums(&sums, &length, &density);
            // Unrelated denominators make the sums grow with every cell.
            self.total.means.iter().try_for_each(|sum| self.context.check_room_for(sum))?;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Moments<Number>> {
        self.flush().map(|()| self.total)
    }
}

struct GridSums<'a, S> {
    integrator: &'a Integrator<'a>,
    grids: &'a [Grid; 2],
    volume_unit: Unit,
    sums: S,
    cells_in_sums: usize,
}

impl<'a, S: Sums> GridSums<'a, S> {
    fn new(integrator: &'a Integrator<'a>, grids: &'a [Grid; 2]) -> Self {
        let cube = grids[0].unit() * grids[0].unit() * grids[0].unit();
        let volume_unit = (cube.clone(), Approx::from(&cube));
        Self { integrator, grids, volume_unit, sums: S::zero(), cells_in_sums: 0 }
    }

    /// Does nothing, and returns `None`, unless the cell and its density are on the grid.
    #[inline]
    fn include(
        &mut self,
        index: usize,
        [a, b, c, d]: [u32; 4],
        visitor: &mut impl Visitor,
        total: &mut Moments<Number>,
    ) -> Option<()> {
        let Integrator { vertices, weighting, .. } = self.integrator;
        let [grid, density_grid] = self.grids;
        let steps = [
            vertices.steps(a, grid)?,
            vertices.steps(b, grid)?,
            vertices.steps(c, grid)?,
            vertices.steps(d, grid)?,
        ];
        let corner =
            |at: usize| [S::integer(steps[at][0]), S::integer(steps[at][1]), S::integer(steps[at][2])];
        let density = match weighting.densities() {
            Some(densities) => Some(S::integer(density_grid.steps_at(densities, index)?)),
            None => None,
        };
        let corners @ [a, b, c, d] = &[corner(0), corner(1), corner(2), corner(3)];
        let cell = Cell { index, corners, determinant: &orient3d(a, b, c, d), unit: &self.volume_unit };
        self.sums.add(*weighting, &cell, density);
        visitor.visit(cell);
        self.cells_in_sums += 1;
        if self.cells_in_sums == BATCH {
            self.move_into(total);
        }
        Some(())
    }

    fn move_into(&mut self, total: &mut Moments<Number>) {
        if std::mem::take(&mut self.cells_in_sums) > 0 {
            let sums = std::mem::replace(&mut self.sums, S::zero()).moments();
            total.include_sums(&sums, &self.grids[0].unit(), &self.grids[1].unit());
        }
    }
}
