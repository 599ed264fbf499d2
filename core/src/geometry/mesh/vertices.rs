//! The vertex list that meshes of triangles and of tetrahedra share.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::error::{Error, Result};
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::predicates::{filtered, integral};
use crate::geometry::vector::{Point, normal};
use crate::number::{Approx, Compact, Exact, Grid, Number, PackedNumbers, Signed, on_small_lattice};
use crate::runtime::context::Context;

/// A list of points, held compactly. Collect it from an iterator of [`Point`]s.
#[derive(Clone, Debug, Default)]
pub struct Vertices(PackedNumbers);

impl Vertices {
    #[inline(always)]
    pub(crate) fn push(&mut self, [x, y, z]: [Compact; 3]) {
        self.0.push(x);
        self.0.push(y);
        self.0.push(z);
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len() / 3
    }

    /// Every point, in order.
    pub fn iter(&self) -> impl Iterator<Item = Point> {
        (0..self.len() as u32).map(|index| self.point(index))
    }

    #[inline(always)]
    fn each<T>(index: u32, coordinate: impl Fn(usize) -> T) -> [T; 3] {
        let first = 3 * index as usize;
        [coordinate(first), coordinate(first + 1), coordinate(first + 2)]
    }

    pub(crate) fn point(&self, index: u32) -> Point {
        Self::each(index, |at| self.0.exact(at))
    }

    pub(crate) fn homogeneous(&self, index: u32) -> Homogeneous {
        match self.0.over_one_denominator(Self::each(index, |at| at)) {
            Some(([x, y, z], denominator)) => {
                Homogeneous { numerators: [x.into(), y.into(), z.into()], denominator: denominator.into() }
            }
            None => (&self.point(index)).into(),
        }
    }

    /// Some points [on a small lattice](on_small_lattice), each from a list of its own.
    pub(crate) fn on_small_lattice<const N: usize>(points: [(&Self, u32); N]) -> Option<[[i128; 3]; N]> {
        on_small_lattice(
            #[inline(always)]
            |at, axis| points[at].0.coordinate(points[at].1, axis),
        )
    }

    #[inline(always)]
    pub(crate) fn float_coordinate(&self, index: u32, axis: usize) -> f64 {
        self.0.approximate(3 * index as usize + axis)
    }

    #[inline(always)]
    pub(crate) fn float_point(&self, index: u32) -> [f64; 3] {
        self.0.approximate_triple(index as usize)
    }

    #[inline(always)]
    pub(crate) fn float_corners(&self, [a, b, c]: [u32; 3]) -> [[f64; 3]; 3] {
        [self.float_point(a), self.float_point(b), self.float_point(c)]
    }

    #[inline(always)]
    pub(crate) fn approx_point(&self, index: u32) -> [Approx; 3] {
        let [x, y, z] = self.float_point(index);
        [Approx::near(x), Approx::near(y), Approx::near(z)]
    }

    #[inline(always)]
    pub(crate) fn approx_corners(&self, [a, b, c]: [u32; 3]) -> [[Approx; 3]; 3] {
        [self.approx_point(a), self.approx_point(b), self.approx_point(c)]
    }

    #[inline(always)]
    pub(crate) fn coordinate(&self, index: u32, axis: usize) -> Compact {
        self.0.get(3 * index as usize + axis)
    }

    /// The order of two positions: by x, then y, then z.
    pub(crate) fn compare(&self, a: u32, b: u32) -> Ordering {
        let on_axis = |axis: usize| {
            let [a, b] = [a, b].map(|vertex| 3 * vertex as usize + axis);
            let [near_a, near_b] = [a, b].map(|at| Approx::near(self.0.approximate(at)));
            near_a.certain_order(near_b).unwrap_or_else(|| self.0.exact(a).cmp(&self.0.exact(b)))
        };
        on_axis(0).then_with(|| on_axis(1)).then_with(|| on_axis(2))
    }

    /// The sign of [`orient3d`].
    #[inline]
    pub(crate) fn orientation(&self, corners @ [a, b, c, d]: [u32; 4], context: Context) -> Result<Ordering> {
        let [a, b, c] = &self.approx_corners([a, b, c]);
        if let Some(sign) = orient3d(a, b, c, &self.approx_point(d)).certain_sign() {
            return Ok(sign);
        }
        if let Some([a, b, c, d]) = Self::on_small_lattice(corners.map(|vertex| (self, vertex))) {
            return Ok(orient3d(&a, &b, &c, &d).cmp(&0));
        }
        context.check()?;
        let [a, b, c, d] = &integral(corners.map(|vertex| self.point(vertex)).each_ref());
        Ok(Exact::signum(&orient3d(a, b, c, d)))
    }

    pub(crate) fn are_in_line(&self, corners @ [a, b, c]: [u32; 3], context: Context) -> Result<bool> {
        fn is_flat<T: Signed>([a, b, c]: &[[T; 3]; 3]) -> Option<bool> {
            let signs = normal(a, b, c).map(|component| component.known_sign());
            if signs.iter().flatten().any(|sign| sign.is_ne()) { Some(false) } else { signs[0].map(|_| true) }
        }
        if a == b || b == c || c == a {
            return Ok(true);
        }
        let exact = || integral(corners.map(|vertex| self.point(vertex)).each_ref());
        filtered!(context, self.approx_corners(corners), exact(), |it| is_flat(&it))
    }

    /// False if every coordinate is a short decimal or a float.
    pub(crate) fn has_fractions(&self) -> bool {
        self.0.has_unpacked()
    }

    pub(crate) fn is_fraction(&self, index: u32) -> bool {
        (0..3).any(|axis| matches!(self.coordinate(index, axis), Compact::Other(_)))
    }

    pub(crate) fn typical_magnitude(&self) -> f64 {
        self.0.typical_magnitude()
    }

    pub(crate) fn grids<const N: usize>(&self, widths: [u32; N]) -> [Grid; N] {
        Grid::fit_each(&self.0, widths)
    }

    /// The point in the units of one of its [grids](Self::grids), if it lies on that.
    #[inline(always)]
    pub(crate) fn steps(&self, index: u32, grid: &Grid) -> Option<[i128; 3]> {
        let first = 3 * index as usize;
        Some([
            grid.steps_at(&self.0, first)?,
            grid.steps_at(&self.0, first + 1)?,
            grid.steps_at(&self.0, first + 2)?,
        ])
    }

    /// A computed number in the form that this list packs best, if it has that form.
    pub(crate) fn in_own_base(&self, number: Number) -> Compact {
        self.0.is_decimal().then(|| Compact::decimal(&number)).flatten().unwrap_or_else(|| number.into())
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// A vertex with short coordinates, which is cheap to compute with.
    pub(crate) fn plainest(&self) -> u32 {
        let bits = |&index: &u32| self.point(index).iter().map(Number::bits).max();
        (0..self.len() as u32).step_by(self.len() / 256 + 1).min_by_key(bits).unwrap_or(0)
    }

    /// For each vertex, the first vertex at the same position.
    pub(crate) fn first_at_each_position(&self, context: Context) -> Result<Vec<u32>> {
        if self.0.is_decimal() || self.has_fractions() {
            return self.first_with_each(|index| Self::each(index, |at| self.0.get(at).identity()), context);
        }
        // Each is a float, and so is its own approximation.
        self.first_with_each(|index| self.float_point(index).map(f64::to_bits), context)
    }

    fn first_with_each<T: Hash + Eq>(
        &self,
        identity: impl Fn(u32) -> T,
        context: Context,
    ) -> Result<Vec<u32>> {
        // A table of indices alone stays in the cache.
        let mut table = HashTable::with_capacity(self.len());
        let hasher = RandomState::default();
        let mut firsts = Vec::with_capacity(self.len());
        for index in 0..self.len() as u32 {
            context.check_turn(index as usize)?;
            let own = identity(index);
            let hash_of = |&other: &u32| hasher.hash_one(identity(other));
            let entry = table.entry(hasher.hash_one(&own), |&other| identity(other) == own, hash_of);
            firsts.push(*entry.or_insert(index).get());
        }
        Ok(firsts)
    }

    /// Checks that the cells of the list called `name` use only vertices that exist.
    pub(crate) fn check_indices<const N: usize>(&self, name: &str, cells: &[[u32; N]]) -> Result<()> {
        let indices = cells.as_flattened();
        let count = self.len();
        if count.max(indices.len()) >= u32::MAX as usize {
            return Err(Error::invalid(name, "the mesh has over 2^32 corners; split it"));
        }
        // Finding the maximum is quicker than a search that may stop early.
        if indices.iter().fold(0, |most, &index| most.max(index)) < count as u32 {
            return Ok(());
        }
        let Some(at) = indices.iter().position(|&index| index as usize >= count) else { return Ok(()) };
        Err(Error::invalid(
            format_args!("{name}[{}][{}]", at / N, at % N),
            format_args!("there is no vertex {} among the {count} given; indices count from 0", indices[at]),
        ))
    }
}

impl FromIterator<Point> for Vertices {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut vertices = Self::default();
        for point in points {
            vertices.push(point.map(Compact::from));
        }
        vertices
    }
}
