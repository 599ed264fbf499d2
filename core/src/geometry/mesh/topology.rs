//! How a mesh's triangles share their edges.

use std::sync::Arc;

use crate::error::Result;
use crate::geometry::union_find::UnionFind;
use crate::runtime::context::Context;

/// A half-edge is one side of one triangle: number `3 t + k` runs from corner k of triangle t to the next.
#[derive(Debug)]
pub(crate) struct Topology {
    /// Each corner as the one vertex that stands for all at its position.
    pub(crate) triangles: Arc<Vec<[u32; 3]>>,
    /// For each half-edge, the next one along the same edge, in a ring.
    ring: Vec<u32>,
    /// Every edge but those that are used once each way, in the order of their ends.
    pub(crate) irregular: Vec<Edge>,
}

/// In the ring, a half-edge of no length; among shells, a triangle that is a single point.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// The lower index first.
    pub(crate) ends: [u32; 2],
    /// The lowest triangle that uses it.
    pub(crate) triangle: u32,
    pub(crate) uses: u32,
    /// How much more often it is used from its lower end than from its higher.
    pub(crate) excess: i32,
}

impl Edge {
    pub(crate) fn is_open(&self) -> bool {
        self.uses % 2 == 1
    }

    pub(crate) fn is_miswound(&self) -> bool {
        !self.is_open() && self.excess != 0
    }
}

impl Topology {
    pub(crate) fn new(triangles: Arc<Vec<[u32; 3]>>, vertex_count: usize, context: Context) -> Result<Self> {
        context.check()?;
        // A counting sort by the lower end leaves only the few edges at each vertex to compare.
        let mut next = vec![0_u32; vertex_count + 1];
        for_each_half_edge(&triangles, |_, lower, _| next[lower as usize + 1] += 1);
        for vertex in 0..vertex_count {
            next[vertex + 1] += next[vertex];
        }
        // Each has its higher end in the high half, and its number in the low.
        let mut uses = vec![0_u64; next[vertex_count] as usize];
        for_each_half_edge(&triangles, |half_edge, lower, higher| {
            uses[next[lower as usize] as usize] = u64::from(higher) << 32 | u64::from(half_edge);
            next[lower as usize] += 1;
        });
        context.check()?;

        let mut ring = vec![NONE; 3 * triangles.len()];
        let mut irregular = Vec::new();
        let mut start = 0;
        let starts = triangles.as_flattened();
        for (lower, &end) in (0..).zip(&next[..vertex_count]) {
            let at_vertex = &mut uses[std::mem::replace(&mut start, end as usize)..end as usize];
            at_vertex.sort_unstable();
            for along in at_vertex.chunk_by(|a, b| a >> 32 == b >> 32) {
                let mut previous = along[along.len() - 1] as u32;
                let mut excess = 0;
                for half_edge in along.iter().map(|&key| key as u32) {
                    ring[std::mem::replace(&mut previous, half_edge) as usize] = half_edge;
                    excess += if starts[half_edge as usize] == lower { 1 } else { -1 };
                }
                if along.len() != 2 || excess != 0 {
                    let ends = [lower, (along[0] >> 32) as u32];
                    let triangle = along[0] as u32 / 3;
                    irregular.push(Edge { ends, triangle, uses: along.len() as u32, excess });
                }
            }
        }
        Ok(Self { triangles, ring, irregular })
    }

    /// That of several, numbered on from each other, which share no vertex. Each comes with its first vertex.
    pub(crate) fn side_by_side(triangles: Vec<[u32; 3]>, parts: &[(&Self, u32)]) -> Self {
        let mut ring = Vec::with_capacity(3 * triangles.len());
        let mut irregular = Vec::new();
        for &(part, first_vertex) in parts {
            let first = ring.len() as u32;
            ring.extend(part.ring.iter().map(|next| next.saturating_add(first)));
            irregular.extend(part.irregular.iter().map(|edge| Edge {
                ends: edge.ends.map(|end| first_vertex + end),
                triangle: first / 3 + edge.triangle,
                ..*edge
            }));
        }
        Self { triangles: Arc::new(triangles), ring, irregular }
    }

    /// The edges that are used an odd number of times.
    pub(crate) fn open_edges(&self) -> impl Iterator<Item = &Edge> {
        self.irregular.iter().filter(|edge| edge.is_open())
    }

    pub(crate) fn miswound_edges(&self) -> impl Iterator<Item = &Edge> {
        self.irregular.iter().filter(|edge| edge.is_miswound())
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.open_edges().next().is_none()
    }

    /// Whether it is closed and consistently wound.
    pub(crate) fn is_balanced(&self) -> bool {
        self.irregular.iter().all(|edge| edge.excess == 0)
    }

    /// The only other triangle along one side of this one, if there is just one, and whether the two are wound alike.
    #[inline(always)]
    pub(crate) fn across(&self, triangle: usize, side: usize) -> Option<(usize, bool)> {
        let starts = self.triangles.as_flattened();
        let own = 3 * triangle + side;
        let other = self.ring[own] as usize;
        (other != own && self.ring.get(other) == Some(&(own as u32)))
            .then(|| (other / 3, starts[own] != starts[other]))
    }

    /// The other triangles along one side of this one.
    pub(crate) fn around(&self, triangle: usize, side: usize) -> impl Iterator<Item = usize> {
        let own = (3 * triangle + side) as u32;
        let next =
            move |&half_edge: &u32| Some(self.ring[half_edge as usize]).filter(|&it| it != own && it != NONE);
        std::iter::successors(next(&own), next).map(|half_edge| half_edge as usize / 3)
    }

    /// What lies [across](Self::across) its three sides.
    #[inline]
    pub(crate) fn neighbours(&self, triangle: usize) -> impl Iterator<Item = (usize, bool)> {
        (0..3).filter_map(move |side| self.across(triangle, side))
    }

    /// The vertices at which the triangles that are in are not all joined by edges, ascending.
    pub(crate) fn pinched_vertices(&self, is_in: &[bool], vertex_count: usize) -> Vec<u32> {
        // A corner has the number of the half-edge that starts at it.
        let starts = self.triangles.as_flattened();
        let next_corner = |corner: u32| corner - corner % 3 + (corner + 1) % 3;
        let corners = || (0..starts.len() as u32).filter(|&corner| is_in[corner as usize / 3]);
        let mut fans = UnionFind::singletons(starts.len());
        for own in corners() {
            let mut other = self.ring[own as usize];
            while other != NONE && !is_in[other as usize / 3] {
                other = self.ring[other as usize];
            }
            if other == NONE {
                fans.join(own, next_corner(own));
            } else if own < other {
                let is_alike = starts[own as usize] == starts[other as usize];
                fans.join(own, if is_alike { other } else { next_corner(other) });
                fans.join(next_corner(own), if is_alike { next_corner(other) } else { other });
            }
        }
        let mut fan_counts = vec![0_u32; vertex_count];
        corners()
            .filter(|&corner| fans.lowest(corner) == corner)
            .for_each(|corner| fan_counts[starts[corner as usize] as usize] += 1);
        (0..).zip(fan_counts).filter_map(|(vertex, count)| (count > 1).then_some(vertex)).collect()
    }

    /// The sets of triangles that edges join.
    pub(crate) fn shells(&self) -> Shells {
        let mut sets = UnionFind::singletons(self.triangles.len());
        for (half_edge, &next) in (0_u32..).zip(&self.ring).filter(|&(half_edge, &next)| next < half_edge) {
            // The highest of a ring leads back to the lowest. The others follow that one.
            let mut other = next;
            while other != half_edge {
                sets.join(half_edge / 3, other / 3);
                other = self.ring[other as usize];
            }
        }
        Shells::of(sets, self.triangles.iter().map(|&[a, b, c]| a != b || b != c))
    }

    /// The sets of the triangles that are in, joined by edges that only they use, once each way.
    pub(crate) fn patches(&self, is_in: &[bool]) -> Shells {
        self.patches_within(is_in, |_| false)
    }

    /// The same, but no edge joins whose ends say that it `is_border`.
    pub(crate) fn patches_within(&self, is_in: &[bool], is_border: impl Fn([u32; 2]) -> bool) -> Shells {
        let mut sets = UnionFind::singletons(self.triangles.len());
        for (triangle, &[a, b, c]) in self.triangles.iter().enumerate().filter(|&(at, _)| is_in[at]) {
            for (side, ends) in [[a, b], [b, c], [c, a]].into_iter().enumerate() {
                if let Some((other, true)) = self.across(triangle, side)
                    && other < triangle
                    && is_in[other]
                    && !is_border(ends)
                {
                    sets.join(triangle as u32, other as u32);
                }
            }
        }
        Shells::of(sets, is_in.iter().copied())
    }
}

/// Visits each half-edge of nonzero length, with its lower and its higher end.
#[inline(always)]
fn for_each_half_edge(triangles: &[[u32; 3]], mut visit: impl FnMut(u32, u32, u32)) {
    for (first, &[a, b, c]) in (0..).step_by(3).zip(triangles) {
        for (half_edge, from, to) in [(first, a, b), (first + 1, b, c), (first + 2, c, a)] {
            if from != to {
                visit(half_edge, from.min(to), from.max(to));
            }
        }
    }
}

/// The vertices that some cell uses, ascending.
pub(crate) fn used_vertices<const N: usize>(cells: &[[u32; N]], vertex_count: usize) -> Vec<u32> {
    let mut is_used = vec![false; vertex_count];
    cells.as_flattened().iter().for_each(|&vertex| is_used[vertex as usize] = true);
    (0..).zip(is_used).filter_map(|(vertex, is_used)| is_used.then_some(vertex)).collect()
}

pub(crate) struct Shells {
    /// Each triangle's shell, or [`NONE`].
    pub(crate) of_triangle: Vec<u32>,
    pub(crate) first_triangles: Vec<usize>,
}

impl Shells {
    fn of(mut sets: UnionFind, is_in: impl ExactSizeIterator<Item = bool>) -> Self {
        let mut of_triangle = vec![NONE; is_in.len()];
        let mut first_triangles = Vec::new();
        for (triangle, _) in is_in.enumerate().filter(|&(_, is_in)| is_in) {
            let first = sets.lowest(triangle as u32) as usize;
            if first == triangle {
                of_triangle[first] = first_triangles.len() as u32;
                first_triangles.push(first);
            }
            of_triangle[triangle] = of_triangle[first];
        }
        Self { of_triangle, first_triangles }
    }
}
