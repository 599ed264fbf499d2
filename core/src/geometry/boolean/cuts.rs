//! Which triangles must be cut, and which of those lie in one plane.
//!
//! A triangle or a flat pair that only rests on others, with corners or whole edges, stays whole. All that touches such an
//! edge runs along the whole of it, so the outline has no corner within it.

use std::array::from_fn;
use std::cell::LazyCell;

use foldhash::HashSet;

use super::contacts::Contacts;
use crate::error::Result;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::{InstanceTriangle, TriangleId};
use crate::geometry::predicates::filtered_on_triangles;
use crate::geometry::predicates::resting::{Touch, is_coplanar, touch};
use crate::geometry::union_find::UnionFind;
use crate::runtime::context::Context;

pub(super) struct Cuts {
    /// The triangles to cut, in the sets that contact or an edge joins within one plane. All are ascending.
    pub(super) groups: Vec<Vec<TriangleId>>,
    /// The edges that rest on another triangle, as vertices of the topology with the lower first.
    resting_edges: HashSet<[u32; 2]>,
}

/// Asks about two triangles of an assembly.
macro_rules! ask {
    ($predicate:ident, $assembly:expr, $pair:expr, $context:expr) => {{
        let pair = [$assembly.find($pair[0]), $assembly.find($pair[1])];
        let approx = [pair[0].approx_corners(), pair[1].approx_corners()];
        let lattice = || InstanceTriangle::on_small_lattice(pair, [[0, 1, 2]; 2]);
        let exact = LazyCell::new(|| pair.map(InstanceTriangle::corners));
        filtered_on_triangles!($context, approx, lattice(), from_fn(|at| &exact[at / 3][at % 3]), |it| {
            $predicate(&it)
        })
    }};
}

pub(super) fn are_coplanar(assembly: &Assembly, pair: [TriangleId; 2], context: Context) -> Result<bool> {
    ask!(is_coplanar, assembly, pair, context)
}

impl Cuts {
    pub(super) fn new(assembly: &Assembly, contacts: &Contacts, context: Context) -> Result<Self> {
        let mut sets = UnionFind::singletons(assembly.triangle_count());
        let mut is_cut = vec![false; assembly.triangle_count()];
        let mut resting_edges = HashSet::default();
        for (turn, &pair @ [a, b]) in contacts.pairs().iter().filter(|[a, b]| a < b).enumerate() {
            context.check_turn(turn)?;
            let found = if !(is_cut[a.index()] && is_cut[b.index()]) {
                ask!(touch, assembly, pair, context)?
            } else if sets.lowest(a.0) != sets.lowest(b.0) && are_coplanar(assembly, pair, context)? {
                Touch::Coplanar
            } else {
                continue;
            };
            let mut cut = &pair[..];
            match found {
                Touch::Coplanar => sets.join(a.0, b.0),
                Touch::Resting(which, is_on) => {
                    let vertices = assembly.positions(pair[which], context)?;
                    let mut ends = (0..3).filter(|&at| is_on[at]).map(|at| vertices[at]);
                    resting_edges
                        .extend(ends.next().zip(ends.next()).map(|(from, to)| [from.min(to), from.max(to)]));
                    cut = &pair[1 - which..][..1];
                }
                Touch::Cutting => {}
            }
            cut.iter().for_each(|triangle| is_cut[triangle.index()] = true);
        }

        // With its flat neighbours in its group, the edges between them cut nothing.
        let topology = assembly.topology(context)?;
        let mut is_met = vec![false; is_cut.len()];
        contacts.pairs().iter().for_each(|[own, _]| is_met[own.index()] = true);
        let met = Vec::from_iter(assembly.triangle_ids().filter(|triangle| is_met[triangle.index()]));
        for (turn, &own) in met.iter().enumerate() {
            context.check_turn(turn)?;
            for (other, _) in
                topology.neighbours(own.index()).filter(|&(it, _)| it > own.index() && is_met[it])
            {
                let other = TriangleId::new(other);
                if sets.lowest(own.0) != sets.lowest(other.0)
                    && are_coplanar(assembly, [own, other], context)?
                {
                    sets.join(own.0, other.0);
                }
            }
        }
        let mut members = Vec::from_iter(met.into_iter().map(|triangle| (sets.lowest(triangle.0), triangle)));
        members.sort_unstable();
        // A larger group is redrawn though it only rests, or each cut in a chain would leave vertices behind in it.
        let groups = members
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|group| group.len() > 2 || group.iter().any(|it| is_cut[it.1.index()]))
            .map(|group| group.iter().map(|it| it.1).collect());
        Ok(Self { groups: groups.collect(), resting_edges })
    }

    /// Whether the winding numbers may change across an edge, by its vertices in the topology.
    pub(super) fn is_resting(&self, [from, to]: [u32; 2]) -> bool {
        self.resting_edges.contains(&[from.min(to), from.max(to)])
    }
}
