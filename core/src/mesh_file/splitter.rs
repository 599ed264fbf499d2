//! Splits a file's polygons, and those with the same corners in the same way. Two bodies that share a warped face then
//! still meet along it.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::error::Result;
use crate::geometry::{Vertices, split_polygon};
use crate::runtime::context::Context;

pub(super) struct Splitter<'a> {
    vertices: &'a Vertices,
    /// The first vertex at each position, once a polygon has needed it.
    positions: Vec<u32>,
    earlier: HashTable<Split<'a>>,
    hasher: RandomState,
}

struct Split<'a> {
    hash: u64,
    corners: &'a [u32],
    triangles: Range<usize>,
}

/// The positions around a polygon, from the least one on: forwards, and backwards.
fn circuits(corners: &[u32], positions: &[u32]) -> [Vec<u32>; 2] {
    let mut forwards: Vec<u32> = corners.iter().map(|&corner| positions[corner as usize]).collect();
    let least = (0..forwards.len()).min_by_key(|&at| forwards[at]).unwrap_or(0);
    forwards.rotate_left(least);
    let mut backwards = forwards.clone();
    backwards[1..].reverse();
    [forwards, backwards]
}

impl<'a> Splitter<'a> {
    pub(super) fn new(vertices: &'a Vertices) -> Self {
        Self { vertices, positions: Vec::new(), earlier: HashTable::new(), hasher: RandomState::default() }
    }

    /// As [`split_polygon`].
    pub(super) fn split(
        &mut self,
        corners: &'a [u32],
        triangles: &mut Vec<[u32; 3]>,
        context: Context,
    ) -> Result<bool> {
        if corners.len() == 3 {
            return split_polygon(self.vertices, corners, triangles, context);
        }
        if self.positions.is_empty() {
            self.positions = self.vertices.first_at_each_position(context)?;
        }
        let positions = &self.positions;
        let own = circuits(corners, positions);
        let hash = self.hasher.hash_one(own.iter().min());
        let circuit_of = |other: &Split| circuits(other.corners, positions).into_iter().next();
        let Some(first) =
            self.earlier.find(hash, |other| circuit_of(other).is_some_and(|it| own.contains(&it)))
        else {
            let start = triangles.len();
            let is_sound = split_polygon(self.vertices, corners, triangles, context)?;
            self.earlier.insert_unique(
                hash,
                Split { hash, corners, triangles: start..triangles.len() },
                |it| it.hash,
            );
            return Ok(is_sound);
        };
        let is_reversed = circuit_of(first).as_ref() != Some(&own[0]);
        let corner_at: HashMap<u32, u32> =
            corners.iter().map(|&corner| (positions[corner as usize], corner)).collect();
        for triangle in first.triangles.clone() {
            let [a, b, c] = triangles[triangle].map(|vertex| corner_at[&positions[vertex as usize]]);
            triangles.push(if is_reversed { [a, c, b] } else { [a, b, c] });
        }
        Ok(true)
    }
}
