//! The narrow phase of the search for self-intersections, in SIMD: one triangle against all of a leaf at once.
//!
//! A pair is dropped only if its boxes are apart, or if the static filter proves that it meets in no more than its
//! shared corners. Any subtree that fits the lanes counts as a leaf here.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, mask32x8, u32x8};

use super::groups::Groups;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::topology::NONE;
use crate::geometry::predicates::neighbour_filter::{LANES, NeighbourFilter, TriangleLanes};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::{LEAF_SIZE, Subtree};
use crate::geometry::spatial::{SLACK, TINY};

/// Up to [`LANES`] triangles, ready for the static filter.
#[derive(Clone, Default)]
pub(crate) struct LeafLanes {
    triangles: TriangleLanes,
    /// For each side and axis, that bound of each triangle, as a rounded offset from one vertex. Rounding keeps
    /// order, so boxes that meet still do.
    sides: [[[f32; LANES]; 3]; 2],
    /// Each triangle's sheet, and its fan.
    groups: [[u32; LANES]; 2],
    /// Around the floats of all corners.
    aabb: Aabb,

    count: usize,
}

/// A row of bits for each triangle of one leaf, with a bit for each of the other.
#[derive(Clone, Copy)]
pub(crate) struct LanePairs(u64);

impl LanePairs {
    pub(crate) const ALL: Self = Self(u64::MAX);
    /// For a leaf against itself.
    pub(crate) const BELOW_DIAGONAL: Self = Self(0x7f3f_1f0f_0703_0100);

    #[inline(always)]
    fn transposed(self) -> Self {
        let swaps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
        Self(swaps.into_iter().fold(self.0, |bits, (distance, mask)| {
            let differing = (bits ^ bits >> distance) & mask;
            bits ^ differing ^ differing << distance
        }))
    }
}

impl Iterator for LanePairs {
    type Item = [usize; 2];

    #[inline(always)]
    fn next(&mut self) -> Option<[usize; 2]> {
        let bit = self.0.trailing_zeros() as usize;
        self.0 &= self.0.checked_sub(1)?;
        Some([bit / LANES, bit % LANES])
    }
}

impl LeafLanes {
    /// Two triangles in one of the `groups` will be no pair.
    pub(crate) fn load(
        &mut self,
        triangles: &[u32],
        mesh: &IndexedMesh,
        positions: &[[u32; 3]],
        groups: [&Groups; 2],
    ) {
        let origin = mesh.vertices.float_point(mesh.triangles[0][0]);
        self.count = triangles.len();
        self.aabb = Aabb::EMPTY;
        for (lane, &triangle) in (0..LANES).zip(triangles) {
            let triangle = triangle as usize;
            let corners = mesh.float_corners(triangle);
            let aabb = Aabb::spanning(&corners);
            self.triangles.set(lane, &corners, positions[triangle]);
            self.aabb = self.aabb.union(&aabb);
            let [low, high] = aabb.corners;
            for axis in 0..3 {
                self.sides[0][axis][lane] =
                    (low[axis] - (SLACK * low[axis].abs() + TINY) - origin[axis]) as f32;
                self.sides[1][axis][lane] =
                    (high[axis] + (SLACK * high[axis].abs() + TINY) - origin[axis]) as f32;
            }
            for (lanes, groups) in self.groups.iter_mut().zip(groups) {
                lanes[lane] = groups.of_triangle.get(triangle).copied().unwrap_or(NONE);
            }
        }
    }

    /// Those of the `wanted` pairs that may meet in more than what they share.
    pub(crate) fn open_pairs(&self, other: &Self, wanted: LanePairs, level: Level) -> LanePairs {
        dispatch!(level, simd => self.open_pairs_in(simd, other, wanted))
    }

    #[inline(always)]
    fn open_pairs_in<S: Simd>(&self, simd: S, other: &Self, wanted: LanePairs) -> LanePairs {
        let mut open = LanePairs(0);
        for lane in 0..self.count.min(LANES) {
            open.0 |= self.near(simd, lane, other) << (lane * LANES);
        }
        open.0 &= wanted.0;
        if open.0 == 0 {
            return open;
        }
        let filter = NeighbourFilter::within(&self.aabb.union(&other.aabb).corners);
        for [rows, columns] in [[self, other], [other, self]] {
            let mut waiting = open;
            while let Some([row, _]) = waiting.next() {
                waiting.0 &= !(0xff << (row * LANES));
                let wanted = (open.0 >> (row * LANES)) as u8;
                let parted = filter.parted(simd, (&rows.triangles, row % LANES), &columns.triangles, wanted);
                open.0 &= !(u64::from(parted) << (row * LANES));
            }
            open = open.transposed();
        }
        for [row, column] in open {
            let is_parted = filter.part_at_corner([(&self.triangles, row), (&other.triangles, column)]);
            open.0 ^= u64::from(is_parted) << (row * LANES + column);
        }
        open
    }

    /// A bit for each triangle of `other` whose box meets that of this one, and that is in no group with it.
    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, lane: usize, other: &Self) -> u64 {
        let [low, high] = &self.sides;
        let [other_low, other_high] = &other.sides;
        let mut is_apart = mask32x8::splat(simd, false);
        for axis in 0..3 {
            is_apart |= f32x8::from_slice(simd, &other_low[axis]).simd_gt(high[axis][lane])
                | f32x8::from_slice(simd, &other_high[axis]).simd_lt(low[axis][lane]);
        }
        // `NONE - 1` matches no group, as a mesh has fewer corners than that. So two triangles that are both in none
        // still pair up.
        let own = |kind: usize| self.groups[kind][lane].min(NONE - 1);
        let [sheets, fans] = &other.groups;
        let is_together =
            u32x8::from_slice(simd, sheets).simd_eq(own(0)) | u32x8::from_slice(simd, fans).simd_eq(own(1));
        !(is_apart | is_together).to_bitmask() & ((1 << other.count) - 1)
    }
}

/// The leaves that were loaded last. Each is beside several others, and they come up soon after one another.
pub(crate) struct RecentLeaves {
    /// Each with its node's index.
    loaded: Vec<(usize, LeafLanes)>,
    /// By the low bits of a node's index, where it may be.
    places: Vec<u8>,
    oldest: u8,
}

impl RecentLeaves {
    const MOST: usize = 1 << u8::BITS;
    const PLACES: usize = 4096;

    pub(crate) fn new(triangle_count: usize) -> Self {
        const { assert!(LEAF_SIZE <= LANES) };
        Self {
            loaded: Vec::with_capacity(triangle_count.min(Self::MOST)),
            places: vec![0; Self::PLACES],
            oldest: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn get(
        &mut self,
        leaves: [Subtree; 2],
        load: impl Fn(&mut LeafLanes, &[u32]),
    ) -> [&LeafLanes; 2] {
        let mut found = [usize::MAX; 2];
        for (which, leaf) in leaves.into_iter().enumerate() {
            let place = &mut self.places[leaf.index % Self::PLACES];
            if self.loaded.get(usize::from(*place)).is_none_or(|(index, _)| *index != leaf.index) {
                // Loading the second leaf must not evict the first.
                *place = self.oldest.wrapping_add(u8::from(usize::from(self.oldest) == found[0]));
                self.oldest = place.wrapping_add(1);
                if self.loaded.len() < Self::MOST {
                    self.loaded.push(Default::default());
                }
                let (index, lanes) = &mut self.loaded[usize::from(*place)];
                *index = leaf.index;
                load(lanes, leaf.items());
            }
            found[which] = usize::from(*place);
        }
        [&self.loaded[found[0]].1, &self.loaded[found[1]].1]
    }
}
