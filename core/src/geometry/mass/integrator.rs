//! Sums moments over many tetrahedra, each in the narrowest integers that hold it.
//!
//! Short decimals and single floats fit a grid of 38 bits, doubles one of 80, and doubles beside noise like 1e-16
//! one of 126. A tetrahedron on none is summed in rationals, so one long number slows only the cells that use it.

use super::moments::{Moments, means};
use crate::deadline::Deadline;
use crate::error::Result;
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::vector::determinant;
use crate::number::{Exact, Grid, Number, PackedNumbers, Rough, Wide};

/// Integer sums move into rationals after this many cells, before they can overflow.
const BATCH: usize = 1 << 12;

/// An integer type for coordinates and densities below `2^BITS`.
///
/// A determinant is then below `2^(3 BITS + 6)`, which the type must hold. A mean is below `2^(2 BITS + 5)`,
/// so a batch of weighted means is below `2^(6 BITS + 23)`, which `Sum` must hold.
trait GridInteger: Exact + Copy {
    const BITS: u32;
    type Sum: Exact;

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

/// How the tetrahedra count.
#[derive(Clone, Copy)]
pub(crate) enum Weighting<'a> {
    /// By signed volume, as the cones over a solid's faces do.
    Signed,
    /// By absolute volume, times a density for each if there are any.
    Absolute(Option<&'a PackedNumbers>),
}

/// One tetrahedron, measured in some unit.
pub(crate) struct Cell<'a, T> {
    pub(crate) index: usize,
    pub(crate) corners: &'a [[T; 3]; 4],
    pub(crate) determinant: &'a T,
    /// What a determinant of 1 stands for.
    pub(crate) unit: &'a (Number, Rough),
}

/// Sees each cell as it is summed.
pub(crate) trait Visitor {
    fn visit<T: Exact>(&mut self, cell: Cell<T>);
}

pub(crate) fn integrate(
    vertices: &Vertices,
    cells: impl Iterator<Item = [u32; 4]>,
    weighting: Weighting,
    deadline: Deadline,
    visitor: &mut impl Visitor,
) -> Result<Moments<Number>> {
    let (mut total, unit) = (Moments::ZERO, (Number::ONE, Rough::near(1.0)));
    let mut narrow = GridSums::<i128>::new(vertices, weighting);
    let mut wide = GridSums::<Wide<4>>::new(vertices, weighting);
    let mut widest = GridSums::<Wide<7>>::new(vertices, weighting);
    for (index, cell) in cells.enumerate() {
        deadline.check_turn(index)?;
        if narrow.include(index, cell, visitor, &mut total).is_some()
            || wide.include(index, cell, visitor, &mut total).is_some()
            || widest.include(index, cell, visitor, &mut total).is_some()
        {
            continue;
        }
        let corners = cell.map(|vertex| vertices.point(vertex));
        let determinant = determinant(&corners);
        visitor.visit(Cell { index, corners: &corners, determinant: &determinant, unit: &unit });
        let density = weighting.densities().map(|densities| densities.exact(index));
        let means = means(&corners);
        total.include(weighting, &determinant, density, |index| means[index].clone());
        // Unrelated denominators make the sums grow with every cell.
        total.means.iter().try_for_each(|sum| deadline.check_room_for(sum))?;
    }
    narrow.move_into(&mut total);
    wide.move_into(&mut total);
    widest.move_into(&mut total);
    Ok(total)
}

impl<'a> Weighting<'a> {
    fn densities(self) -> Option<&'a PackedNumbers> {
        if let Self::Absolute(densities) = self { densities } else { None }
    }
}

struct GridSums<'a, T: GridInteger> {
    vertices: &'a Vertices,
    grid: Grid,
    volume_unit: (Number, Rough),
    weighting: Weighting<'a>,
    density_grid: Grid,
    sums: Moments<T::Sum>,
    cells_in_sums: usize,
}

impl<'a, T: GridInteger> GridSums<'a, T> {
    fn new(vertices: &'a Vertices, weighting: Weighting<'a>) -> Self {
        let grid = vertices.grid(T::BITS);
        let cube = grid.unit() * grid.unit() * grid.unit();
        let density_grid = Grid::fit(weighting.densities().unwrap_or(&PackedNumbers::default()), T::BITS);
        Self {
            vertices,
            grid,
            volume_unit: (cube.clone(), Rough::from(&cube)),
            weighting,
            density_grid,
            sums: Moments::ZERO,
            cells_in_sums: 0,
        }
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
        let mut corners = [[T::ZERO; 3]; 4];
        for (corner, vertex) in corners.iter_mut().zip(cell) {
            for (axis, steps) in corner.iter_mut().enumerate() {
                *steps = T::from_steps(self.grid.steps(&self.vertices.coordinate(vertex, axis))?);
            }
        }
        let density = match self.weighting.densities() {
            Some(densities) => Some(T::from_steps(self.density_grid.steps(&densities.get(index))?).widen()),
            None => None,
        };
        let determinant = determinant(&corners);
        visitor.visit(Cell { index, corners: &corners, determinant: &determinant, unit: &self.volume_unit });
        let means = means(&corners);
        self.sums.include(self.weighting, &determinant.widen(), density, |index| means[index].widen());
        self.cells_in_sums += 1;
        if self.cells_in_sums == BATCH {
            self.move_into(total);
        }
        Some(())
    }

    fn move_into(&mut self, total: &mut Moments<Number>) {
        if std::mem::take(&mut self.cells_in_sums) > 0 {
            let sums = std::mem::replace(&mut self.sums, Moments::ZERO);
            total.include_sums(&sums, &self.grid.unit(), &self.density_grid.unit());
        }
    }
}
