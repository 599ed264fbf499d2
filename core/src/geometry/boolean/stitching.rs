//! Splits regions into triangles that agree with each other, and with the whole triangles, along every edge.
//!
//! Cutting leaves many vertices at which the outline is flat or straight, and each region has its own. Only the
//! essential ones stay: those at which border edges or seams meet that are not all in line, the ends of seams, and the
//! corners of whole triangles.
//! A region has every essential vertex that lies on it. Where it has no vertex, all that touches it there runs straight
//! through along one line, and then no other region has a corner there either.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use hashbrown::HashTable;

use super::regions::{BorderEdge, Region};
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::outline::{Facing, PieceCorner};
use crate::geometry::planar::{Plane, Triangulation};
use crate::geometry::vector::{cross, normal};
use crate::number::Integer;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// A region whose corners are numbered among those of all regions.
struct Patch {
    plane: Plane,
    corners: Vec<u32>,
    border: Vec<BorderEdge>,
    /// Ascending.
    seams: Vec<[u32; 2]>,
}

pub(super) struct Stitched {
    /// Some may be unused.
    pub(super) corners: Vec<PieceCorner>,
    /// For each region, its triangles, wound outward.
    pub(super) pieces: Vec<Vec<[u32; 3]>>,
}

/// `whole` has the triangles that are kept whole, as vertices of the topology.
pub(super) fn stitch(
    regions: Vec<Region>,
    whole: impl Iterator<Item = [u32; 3]>,
    context: Context,
) -> Result<Stitched> {
    let (corners, mut patches) = merge_corners(regions, context)?;
    let mut is_essential = bends(&corners, &patches, context)?;

    // The outline's sharp edges. One may lie within a region, where another body touches that along an edge.
    let mut creases = Vec::new();
    let last_vertex = corners.iter().filter_map(|corner| corner.vertex).max();
    let mut corner_at = vec![None; last_vertex.map_or(0, |last| last as usize + 1)];
    for (vertex, index) in (0..).zip(&corners).filter_map(|(index, corner)| Some((corner.vertex?, index))) {
        corner_at[vertex as usize] = Some(index);
    }
    for triangle in whole.take_while(|_| !corner_at.is_empty()) {
        let [a, b, c] = triangle.map(|vertex| *corner_at.get(vertex as usize)?);
        if a.or(b).or(c).is_none() {
            continue;
        }
        [a, b, c].iter().flatten().for_each(|&corner| is_essential[corner as usize] = true);
        creases.extend([(a, b), (b, c), (c, a)].into_iter().filter_map(|(from, to)| Some([from?, to?])));
    }
    for leaving in patches.iter().flat_map(|patch| patch.seams.chunk_by(|a, b| a[0] == b[0])) {
        is_essential[leaving[0][0] as usize] |= leaving.len() == 1;
    }
    for patch in &mut patches {
        context.check()?;
        patch.straighten(&is_essential);
        creases.extend(patch.border.iter().map(|edge| edge.ends));
        creases.extend(patch.straight_seams(&is_essential));
    }
    creases.iter_mut().for_each(|ends| ends.sort_unstable());
    creases.sort_unstable();
    creases.dedup();

    let pieces =
        parallel::map(context, patches.len(), |at| patches[at].triangulate(&corners, &creases, context))?;
    Ok(Stitched { corners, pieces })
}

fn merge_corners(regions: Vec<Region>, context: Context) -> Result<(Vec<PieceCorner>, Vec<Patch>)> {
    let hasher = RandomState::default();
    let mut table = HashTable::with_capacity(regions.iter().map(|region| region.corners.len()).sum());
    let mut merged: Vec<PieceCorner> = Vec::new();
    let mut patches = Vec::with_capacity(regions.len());
    for Region { plane, corners, mut border, mut seams, .. } in regions {
        context.check()?;
        let number = |corner: PieceCorner| {
            let entry = table.entry(
                hasher.hash_one(&corner.point),
                |&other: &u32| merged[other as usize].point == corner.point,
                |&other| hasher.hash_one(&merged[other as usize].point),
            );
            let index = *entry.or_insert(merged.len() as u32).get();
            match merged.get_mut(index as usize) {
                Some(known) => known.vertex = known.vertex.or(corner.vertex),
                None => merged.push(corner),
            }
            index
        };
        let corners: Vec<u32> = corners.into_iter().map(number).collect();
        border.iter_mut().for_each(|edge| edge.ends = edge.ends.map(|end| corners[end as usize]));
        seams.as_flattened_mut().iter_mut().for_each(|end| *end = corners[*end as usize]);
        seams.sort_unstable();
        patches.push(Patch { plane, corners, border, seams });
    }
    Ok((merged, patches))
}

/// For each corner, whether the border edges and seams at it are not all in line.
fn bends(corners: &[PieceCorner], patches: &[Patch], context: Context) -> Result<Vec<bool>> {
    let edges = patches.iter().flat_map(|patch| &patch.border);
    let mut spokes: Vec<[u32; 2]> =
        edges.flat_map(|&BorderEdge { ends: [a, b], .. }| [[a, b], [b, a]]).collect();
    spokes.extend(patches.iter().flat_map(|patch| &patch.seams));
    spokes.sort_unstable();
    spokes.dedup();
    parallel::map(context, corners.len(), |hub| {
        context.check_turn(hub)?;
        let first = spokes.partition_point(|spoke| (spoke[0] as usize) < hub);
        let own = spokes[first..].iter().take_while(|spoke| spoke[0] as usize == hub);
        let mut tips = own.map(|spoke| &corners[spoke[1] as usize].point);
        Ok(tips.next().is_some_and(|first| tips.any(|tip| !are_in_line([&corners[hub].point, first, tip]))))
    })
}

fn are_in_line([a, b, c]: [&Homogeneous; 3]) -> bool {
    !normal(&a.approx(), &b.approx(), &c.approx()).iter().any(|component| component.certainly_nonzero())
        && cross(&b.scaled_offset_from(a), &c.scaled_offset_from(a)).iter().all(Integer::is_zero)
}

impl Patch {
    /// Drops the corners that are not essential. The border runs straight through each, so one edge leaves it.
    fn straighten(&mut self, is_essential: &[bool]) {
        self.corners.retain(|&corner| is_essential[corner as usize]);
        self.border.sort_unstable();
        let onward = |facing: Facing, from: u32| {
            self.border[self.border.partition_point(|edge| *edge < BorderEdge { facing, ends: [from, 0] })]
                .ends[1]
        };
        let extended = |&BorderEdge { facing, ends: [from, mut to] }: &BorderEdge| {
            while !is_essential[to as usize] {
                to = onward(facing, to);
            }
            BorderEdge { facing, ends: [from, to] }
        };
        self.border =
            self.border.iter().filter(|edge| is_essential[edge.ends[0] as usize]).map(extended).collect();
    }

    /// Its seams, from one essential corner to the next. Just two of them leave any other corner.
    fn straight_seams(&self, is_essential: &[bool]) -> impl Iterator<Item = [u32; 2]> {
        self.seams.iter().filter(|[from, _]| is_essential[*from as usize]).map(|&[from, mut to]| {
            let mut last = from;
            while !is_essential[to as usize] {
                let first = self.seams.partition_point(|seam| seam[0] < to);
                let [_, next] = self.seams[first + usize::from(self.seams[first][1] == last)];
                last = std::mem::replace(&mut to, next);
            }
            [from, to]
        })
    }

    /// `creases` are ascending, each with its lower end first.
    fn triangulate(
        &self,
        corners: &[PieceCorner],
        creases: &[[u32; 2]],
        context: Context,
    ) -> Result<Vec<[u32; 3]>> {
        match (&self.corners[..], &self.border[..]) {
            ([], _) => return Ok(Vec::new()),
            (&[_, _, _], &[BorderEdge { facing, ends: [a, b] }, _, _]) => {
                let third = self.corners.iter().filter(|&&corner| corner != a && corner != b);
                return Ok(third.map(|&c| facing.turned_outward([a, b, c])).collect());
            }
            _ => {}
        }
        let own_index: HashMap<u32, u32> = self.corners.iter().copied().zip(0..).collect();
        let mut segments: Vec<[u32; 2]> = self
            .border
            .iter()
            .map(|edge| edge.facing.turned_outward(edge.ends).map(|end| own_index[&end]))
            .collect();
        let on_border: HashSet<[u32; 2]> = segments.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
        for (a, &corner) in (0..).zip(&self.corners) {
            let first = creases.partition_point(|crease| crease[0] < corner);
            let tips = creases[first..].iter().take_while(|crease| crease[0] == corner);
            let within = tips.filter_map(|crease| own_index.get(&crease[1])).map(|&b| [b.min(a), b.max(a)]);
            segments.extend(within.filter(|ends| !on_border.contains(ends)));
        }
        let points: Vec<_> =
            self.corners.iter().map(|&at| self.plane.project(&corners[at as usize].point)).collect();
        let triangles = Triangulation::new(&points, &segments, context)?
            .enclosed_triangles(|segment| i64::from(segment < self.border.len()))
            .expect("creases cross only at essential vertices");
        Ok(triangles.into_iter().map(|triangle| triangle.map(|at| self.corners[at as usize])).collect())
    }
}
