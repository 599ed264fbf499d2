//! Which triangles meet, and which of those lie in one plane.

use std::array::from_fn;
use std::cell::LazyCell;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Error, Result};
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::predicates::filtered_on_triangles;
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::{dot, normal, sub};
use crate::number::Signed;
use crate::runtime::context::Context;

/// Each takes 32 bytes while they are sorted, and far longer than any time limit to cut.
const MOST_PAIRS: usize = 4_000_000;

/// Each pair of triangles that meet beyond the corners and edge that they share: both ways round, ascending.
#[derive(Default)]
pub(super) struct Contacts(Vec<[TriangleId; 2]>);

impl Contacts {
    pub(super) fn find(assembly: &Assembly, context: Context) -> Result<Self> {
        let count = AtomicUsize::new(0);
        let found = assembly.fold_intersections(context, |pairs: &mut Vec<_>, [a, b]| {
            pairs.extend([[a, b], [b, a]]);
            Ok(if count.fetch_add(1, Relaxed) >= MOST_PAIRS { Break(()) } else { Continue(()) })
        })?;
        if count.into_inner() > MOST_PAIRS {
            return Err(Error::too_large(format_args!(
                "over {MOST_PAIRS} pairs of faces cross, which is too many to cut; simplify the mesh, or measure fewer bodies at once"
            )));
        }
        let mut pairs: Vec<[TriangleId; 2]> = found.concat();
        pairs.sort_unstable();
        Ok(Self(pairs))
    }

    /// The triangles that meet others, ascending.
    pub(super) fn met(&self) -> impl Iterator<Item = TriangleId> {
        self.0.chunk_by(|a, b| a[0] == b[0]).map(|pairs| pairs[0][0])
    }

    pub(super) fn partners(&self, triangle: TriangleId) -> impl Iterator<Item = TriangleId> {
        let first = self.0.partition_point(|pair| pair[0] < triangle);
        self.0[first..].iter().take_while(move |pair| pair[0] == triangle).map(|pair| pair[1])
    }

    /// The triangles that meet others, in the sets that contact or an edge joins within one plane. All are ascending.
    pub(super) fn coplanar_groups(
        &self,
        assembly: &Assembly,
        context: Context,
    ) -> Result<Vec<Vec<TriangleId>>> {
        let mut sets = UnionFind::singletons(assembly.triangle_count());
        let topology = assembly.topology(context)?;
        // With its flat neighbours in its group, the edges between them cut nothing.
        let neighbours = self.met().flat_map(|own| {
            topology.neighbours(own.index()).map(move |(other, _)| [own, TriangleId::new(other)])
        });
        let met_neighbours = neighbours.filter(|&[_, other]| self.partners(other).next().is_some());
        for (turn, [a, b]) in self.0.iter().copied().chain(met_neighbours).filter(|[a, b]| a < b).enumerate()
        {
            context.check_turn(turn)?;
            if sets.lowest(a.0) != sets.lowest(b.0) && are_coplanar(assembly, [a, b], context)? {
                sets.join(a.0, b.0);
            }
        }
        let mut members: Vec<_> = self.met().map(|triangle| (sets.lowest(triangle.0), triangle)).collect();
        members.sort_unstable();
        Ok(members
            .chunk_by(|a, b| a.0 == b.0)
            .map(|group| group.iter().map(|member| member.1).collect())
            .collect())
    }
}

pub(super) fn are_coplanar(assembly: &Assembly, pair: [TriangleId; 2], context: Context) -> Result<bool> {
    fn is_level<T: Signed>([[a, b, c], others]: &[[[T; 3]; 3]; 2]) -> Option<bool> {
        let up = normal(a, b, c);
        let sides = others.each_ref().map(|corner| dot(&up, &sub(corner, a)).known_sign());
        let is_off = sides.iter().flatten().any(|side| side.is_ne());
        (is_off || !sides.contains(&None)).then_some(!is_off)
    }
    let corners = LazyCell::new(|| pair.map(|triangle| assembly.corners(triangle)));
    let approx = pair.map(|triangle| assembly.approx_corners(triangle));
    filtered_on_triangles!(context, approx, from_fn(|at| &corners[at / 3][at % 3]), |it| is_level(&it))
}
