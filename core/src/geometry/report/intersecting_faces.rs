//! From the triangles that meet to the faces that they belong to.

use std::collections::{BTreeSet, BinaryHeap};
use std::ops::ControlFlow::Continue;
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashMapExt};

use crate::error::{Error, Result};
use crate::geometry::listed::Listed;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::predicates::common_point::common_point;
use crate::geometry::vector::{Point, dot, is_zero, normal, sub};
use crate::runtime::context::Context;
use crate::runtime::lock::lock;

/// Two faces that meet where they should not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SelfIntersection {
    /// The lower first.
    pub faces: [usize; 2],
    /// One point that is on both, and on no corner or edge that they share.
    pub point: Point,
}

/// Two faces, and a triangle of each that meet.
type Pair = ([u32; 2], [TriangleId; 2]);

impl Assembly {
    fn witness(&self, [a, b]: [TriangleId; 2], context: Context) -> Result<Point> {
        common_point(&self.corners(a), &self.corners(b), context)
    }

    /// A polygon with corners in a row has a triangle without area. The next one then runs along an edge of the
    /// polygon's neighbour without sharing its ends, though the faces themselves do.
    fn meet_only_on_shared_edges(&self, pair: [TriangleId; 2], context: Context) -> Result<bool> {
        let faces = pair.map(|it| self.triangles_of_face_at(it));
        let positions = &self.topology(context)?.triangles;
        if !faces.iter().cloned().flatten().try_fold(false, |found, it| {
            Ok::<_, Error>(found || self.is_degenerate(TriangleId::new(it), context)?)
        })? {
            return Ok(false);
        }
        let [own, other] = faces.map(|face| {
            let sides = positions[face]
                .iter()
                .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a], [a, a], [b, b], [c, c]]);
            sides.map(|[from, to]| [from.min(to), from.max(to)]).collect::<BTreeSet<_>>()
        });
        let point = self.witness(pair, context)?;
        Ok(own.intersection(&other).map(|ends| ends.map(|end| self.point(end))).any(|[from, to]| {
            is_zero(&normal(&from, &to, &point)) && dot(&sub(&from, &point), &sub(&to, &point)).sign().is_le()
        }))
    }

    /// Pairs of triangles are counted as they come. Only pairs with a polygon are kept, as each can come many times.
    pub(super) fn intersecting_faces(
        &self,
        copies: &[[TriangleId; 2]],
        most: usize,
        context: Context,
    ) -> Result<Listed<SelfIntersection>> {
        let is_polygon = |triangle: TriangleId| self.triangles_of_face_at(triangle).len() > 1;
        let pair_of =
            |triangles: [TriangleId; 2]| -> Pair { (triangles.map(|it| self.face_of(it) as u32), triangles) };
        let lowest = Mutex::new(BinaryHeap::<Pair>::new());
        let of_polygons = Mutex::new(HashMap::new());
        let counts = self.fold_intersections(context, |count: &mut usize, triangles| {
            let pair @ (faces, own) = pair_of(triangles);
            if !triangles.into_iter().any(is_polygon) {
                *count += 1;
                let mut lowest = lock(&lowest);
                if lowest.len() < most {
                    lowest.push(pair);
                } else if let Some(mut highest) = lowest.peek_mut().filter(|highest| pair < **highest) {
                    *highest = pair;
                }
                context.check_memory(lowest.len() * size_of::<SelfIntersection>())?;
            } else if faces[0] != faces[1] && !self.meet_only_on_shared_edges(triangles, context)? {
                let mut found = lock(&of_polygons);
                found.entry(faces).and_modify(|first| *first = own.min(*first)).or_insert(own);
                context.check_memory(found.len() * 4 * size_of::<Pair>())?;
            }
            Ok(Continue(()))
        })?;
        let mut of_polygons = of_polygons.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Copies of a bent polygon may be split differently, and then meet only along its outline.
        for (faces, own) in
            copies.iter().filter(|pair| pair.iter().any(|&it| is_polygon(it))).map(|&pair| pair_of(pair))
        {
            of_polygons.entry(faces).or_insert([own[0]; 2]);
        }
        let count = counts.iter().sum::<usize>() + of_polygons.len();
        let mut pairs = lowest.into_inner().unwrap_or_else(PoisonError::into_inner).into_vec();
        pairs.extend(of_polygons);
        pairs.sort_unstable();
        let describe = |(faces, triangles): Pair| {
            let point = self.witness(triangles, context)?;
            Ok(SelfIntersection { faces: faces.map(|face| face as usize), point })
        };
        Ok(Listed { count, first: pairs.into_iter().take(most).map(describe).collect::<Result<_>>()? })
    }

    /// Each face with an area that has the corners of an earlier one, after the first such: as a triangle with an area
    /// of each, in the order of the later.
    pub(super) fn copied_faces(&self, context: Context) -> Result<Vec<[TriangleId; 2]>> {
        let topology = self.topology(context)?;
        let positions = &topology.triangles;
        let mut by_ends = Vec::new();
        // A copy of a triangle would lie along all its sides.
        let has_no_copy = |triangle| {
            let neighbours = topology.across(triangle, 0).zip(topology.across(triangle, 1));
            neighbours.is_some_and(|((first, _), (second, _))| first != second)
        };
        for face in self.faces().filter(|face| face.len() > 1 || !has_no_copy(face.start)) {
            let corners = positions[face.clone()].as_flattened();
            let (low, high) =
                corners.iter().fold((u32::MAX, 0), |(low, high), &at| (low.min(at), high.max(at)));
            by_ends.push((u64::from(low) << 32 | u64::from(high), TriangleId::new(face.start)));
        }
        by_ends.sort_unstable();
        let mut copies = Vec::new();
        let mut keyed = Vec::new();
        for (turn, alike) in by_ends.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1).enumerate() {
            context.check_turn(turn)?;
            // Two triangles often share their lowest and highest corners, but then not the third.
            if let [(_, a), (_, b)] = *alike
                && let [a, b] = [a, b].map(|it| positions[self.triangles_of_face_at(it)].as_flattened())
                && !a.iter().take(3).all(|corner| b.contains(corner))
            {
                continue;
            }
            keyed.clear();
            for face in alike.iter().map(|&(_, first)| self.triangles_of_face_at(first)) {
                let corners: BTreeSet<u32> = positions[face.clone()].as_flattened().iter().copied().collect();
                for triangle in face.map(TriangleId::new) {
                    if !self.is_degenerate(triangle, context)? {
                        keyed.push((corners, triangle));
                        break;
                    }
                }
            }
            keyed.sort_unstable();
            for same in keyed.chunk_by(|a, b| a.0 == b.0) {
                copies.extend(same[1..].iter().map(|(_, copy)| [same[0].1, *copy]));
            }
        }
        copies.sort_by_key(|&[_, copy]| copy);
        Ok(copies)
    }
}
