//! The vertex list that meshes of triangles and of tetrahedra share.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::vector::Point;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::number::{Compact, Number, Rough};

/// A list of points, held compactly. Collect it from an iterator of [`Point`]s.
#[derive(Clone, Debug, Default)]
pub struct Vertices {
    exact: Vec<[Compact; 3]>,
    near: Vec<[f64; 3]>,
}

impl Vertices {
    #[inline(always)]
    pub(crate) fn push(&mut self, point: [Compact; 3]) {
        self.near.push([point[0].approximate(), point[1].approximate(), point[2].approximate()]);
        self.exact.push(point);
    }

    pub(crate) fn len(&self) -> usize {
        self.exact.len()
    }

    /// Every point, in order.
    pub fn iter(&self) -> impl Iterator<Item = Point> {
        self.exact.iter().map(|point| point.each_ref().map(Compact::exact))
    }

    pub(super) fn point(&self, index: u32) -> Point {
        self.exact[index as usize].each_ref().map(Compact::exact)
    }

    #[inline(always)]
    pub(super) fn rough(&self, index: u32) -> [Rough; 3] {
        let [x, y, z] = self.near[index as usize];
        [Rough::near(x), Rough::near(y), Rough::near(z)]
    }

    pub(super) fn approximations(&self) -> &[[f64; 3]] {
        &self.near
    }

    pub(super) fn compact(&self) -> &[[Compact; 3]] {
        &self.exact
    }

    /// A vertex with short coordinates, which is cheap to compute with.
    pub(super) fn plainest(&self) -> u32 {
        let bits = |&index: &u32| self.point(index).iter().map(Number::bits).max();
        (0..self.len() as u32).step_by(self.len() / 256 + 1).min_by_key(bits).unwrap_or(0)
    }

    /// For each vertex, the first vertex at the same position.
    pub(super) fn first_at_each_position(&self, deadline: Deadline) -> Result<Vec<u32>> {
        let identity = |index: u32| {
            let [x, y, z] = &self.exact[index as usize];
            (x.identity(), y.identity(), z.identity())
        };
        // A table of indices alone stays in the cache.
        let (mut table, hasher) = (HashTable::with_capacity(self.len()), RandomState::default());
        let mut firsts = Vec::with_capacity(self.len());
        for index in 0..self.len() as u32 {
            deadline.check_turn(index as usize)?;
            let own = identity(index);
            let hash_of = |&other: &u32| hasher.hash_one(identity(other));
            let entry = table.entry(hasher.hash_one(&own), |&other| identity(other) == own, hash_of);
            firsts.push(*entry.or_insert(index).get());
        }
        Ok(firsts)
    }

    /// Checks that the cells of the list called `name` use only vertices that exist.
    pub(super) fn check_indices<const N: usize>(&self, name: &str, cells: &[[u32; N]]) -> Result<()> {
        let (indices, count) = (cells.as_flattened(), self.len());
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
