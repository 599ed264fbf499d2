//! Sums moments over many tetrahedra, each in the narrowest integers that hold it.
//!
//! Short decimals and single floats fit a grid of 38 bits, doubles one of 80, and doubles beside noise like 1e-16
//! one of 126. A tetrahedron on none is summed in long integers, so one long number slows only the cells that use it.

use std::collections::BTreeMap;

use super::moments::{Moments, Weighting, means};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::vector::Point;
use crate::number::{Exact, Grid, Integer, Number, PackedNumbers, Rough, Wide, over_one_denominator};

/// Integer sums move into rationals after this many cells, before they can overflow.
const BATCH: usize = 1 << 12;

/// An integer type for coordinates and densities below `2^BITS`.
trait GridInteger: Exact + Copy {
    const BITS: u32;
    type Sum: Exact;

    /// A determinant is six products of three differences, and a second mean is 20 products of two coordinates.
    const FITS: () = {
        let (determinant, mean) = (3 * (Self::BITS + 1) + 3, 2 * Self::BITS + 5);
        assert!(determinant < 8 * size_of::<Self>() as u32 && mean < 8 * size_of::<Self>() as u32);
        assert!(determinant + Self::BITS + mean + BATCH.ilog2() < 8 * size_of::<Self::Sum>() as u32);
    };

    fn from_steps(steps: i128) -> Self;
    fn widen(&self) -> Self::Sum;
}

impl GridInteger for i128 {
    const BITS: u32 = 38;
    type Sum = Wide<4>;

    #[inline]
    fn from_steps(steps: i128) -> Self {
        // Showing the compiler that it is short saves multiplications.
        (steps as i64).into()
    }

    #[inline]
    fn widen(&self) -> Wide<4> {
        (*self).into()
    }
}

macro_rules! wide_grid_integer {
    ($bits:literal bits in $words:literal words, with sums in $sum_words:literal) => {
        impl GridInteger for Wide<$words> {
            const BITS: u32 = $bits;
            type Sum = Wide<$sum_words>;

            #[inline]
            fn from_steps(steps: i128) -> Self {
                steps.into()
            }

            #[inline]
            fn widen(&self) -> Self::Sum {
                Wide::widen(self)
            }
        }
    };
}

wide_grid_integer!(80 bits in 4 words, with sums in 8);
wide_grid_integer!(126 bits in 7 words, with sums in 13);

const _: [(); 3] = [i128::FITS, Wide::<4>::FITS, Wide::<7>::FITS];

/// One tetrahedron, measured in some unit.
pub(crate) struct Cell<'a, T> {
    pub(crate) index: usize,
    pub(crate) corners: &'a [[T; 3]; 4],
    pub(crate) determinant: &'a T,
    /// What a determinant of 1 stands for.
    pub(crate) unit: &'a Unit,
}

type Unit = (Number, Rough);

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
        let widths = [<i128 as GridInteger>::BITS, Wide::<4>::BITS, Wide::<7>::BITS];
        let [a, b, c] = vertices.grids(widths);
        let [d, e, f] = Grid::fit_each(weighting.densities().unwrap_or(&PackedNumbers::default()), widths);
        Self { vertices, weighting, grids: [[a, d], [b, e], [c, f]] }
    }

    /// Each cell comes with its index, for its density and for the visitor.
    pub(crate) fn sum(
        &self,
        cells: impl Iterator<Item = (usize, [u32; 4])>,
        deadline: Deadline,
        visitor: &mut impl Visitor,
    ) -> Result<Moments<Number>> {
        let mut long = LongSums::new(self.weighting, deadline);
        let mut narrow = GridSums::<i128>::new(self, &self.grids[0]);
        let mut wide = GridSums::<Wide<4>>::new(self, &self.grids[1]);
        let mut widest = GridSums::<Wide<7>>::new(self, &self.grids[2]);
        for (turn, (index, cell)) in cells.enumerate() {
            if turn % 1024 == 0 {
                deadline.check()?;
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
    deadline: Deadline,
    /// By the denominators of the coordinates and of the density, with the unit of volume.
    by_denominators: BTreeMap<[Integer; 2], (Moments<Integer>, Unit)>,
    total: Moments<Number>,
}

impl<'a> LongSums<'a> {
    pub(crate) fn new(weighting: Weighting<'a>, deadline: Deadline) -> Self {
        Self { weighting, deadline, by_denominators: BTreeMap::new(), total: Moments::ZERO }
    }

    pub(crate) fn include(
        &mut self,
        index: usize,
        corners: [&Point; 4],
        visitor: &mut impl Visitor,
    ) -> Result<()> {
        const MOST_DENOMINATORS: usize = 128;
        self.deadline.check()?;
        let (corners, length) = over_one_denominator(corners);
        let (density, per) = self.weighting.densities().map(|it| it.exact(index).fraction()).unzip();
        let entry = self.by_denominators.entry([length, per.unwrap_or(Integer::ONE)]);
        let (sums, unit) = entry.or_insert_with_key(|[length, _]| {
            let cube = Number::quotient(&Integer::ONE, &length.pow(3));
            (Moments::ZERO, (cube.clone(), Rough::from(&cube)))
        });
        let ([a, b, c, d], means) = (&corners, means(&corners));
        let determinant = orient3d(a, b, c, d);
        visitor.visit(Cell { index, corners: &corners, determinant: &determinant, unit });
        sums.include(self.weighting, &determinant, density, |index| means[index].clone());
        if self.by_denominators.len() > MOST_DENOMINATORS { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        for (denominators, (sums, _)) in std::mem::take(&mut self.by_denominators) {
            let [length, density] = denominators.map(|below| Number::quotient(&Integer::ONE, &below));
            self.total.include_sums(&sums, &length, &density);
            // Unrelated denominators make the sums grow with every cell.
            self.total.means.iter().try_for_each(|sum| self.deadline.check_room_for(sum))?;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Moments<Number>> {
        self.flush().map(|()| self.total)
    }
}

struct GridSums<'a, T: GridInteger> {
    integrator: &'a Integrator<'a>,
    grids: &'a [Grid; 2],
    volume_unit: Unit,
    sums: Moments<T::Sum>,
    cells_in_sums: usize,
}

impl<'a, T: GridInteger> GridSums<'a, T> {
    fn new(integrator: &'a Integrator<'a>, grids: &'a [Grid; 2]) -> Self {
        let cube = grids[0].unit() * grids[0].unit() * grids[0].unit();
        let volume_unit = (cube.clone(), Rough::from(&cube));
        Self { integrator, grids, volume_unit, sums: Moments::ZERO, cells_in_sums: 0 }
    }

    /// Does nothing, and returns `None`, unless the cell and its density are on the grid.
    #[inline]
    fn include(
        &mut self,
        index: usize,
        cell: [u32; 4],
        visitor: &mut impl Visitor,
        total: &mut Moments<Number>,
    ) -> Option<()> {
        let (Integrator { vertices, weighting, .. }, [grid, density_grid]) = (self.integrator, self.grids);
        let mut corners = [[T::ZERO; 3]; 4];
        for (corner, vertex) in corners.iter_mut().zip(cell) {
            let [x, y, z] = vertices.steps(vertex, grid)?;
            *corner = [T::from_steps(x), T::from_steps(y), T::from_steps(z)];
        }
        let density = match weighting.densities() {
            Some(densities) => Some(T::from_steps(density_grid.steps_at(densities, index)?).widen()),
            None => None,
        };
        let ([a, b, c, d], means) = (&corners, means(&corners));
        let determinant = orient3d(a, b, c, d);
        visitor.visit(Cell { index, corners: &corners, determinant: &determinant, unit: &self.volume_unit });
        self.sums.include(*weighting, &determinant.widen(), density, |index| means[index].widen());
        self.cells_in_sums += 1;
        if self.cells_in_sums == BATCH {
            self.move_into(total);
        }
        Some(())
    }

    fn move_into(&mut self, total: &mut Moments<Number>) {
        if std::mem::take(&mut self.cells_in_sums) > 0 {
            let sums = std::mem::replace(&mut self.sums, Moments::ZERO);
            total.include_sums(&sums, &self.grids[0].unit(), &self.grids[1].unit());
        }
    }
}
