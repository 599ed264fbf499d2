//! Breaks up the fans of slivers that CAD programs give flat faces.
//!
//! All the triangles of a fan touch at its hub, so a search pairs each with every one of a fan that faces it. Flipping
//! every other spoke, again and again, leaves a hierarchy like Dobkin and Kirkpatrick's, in which a line meets only a few.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::indexed::IndexedMesh;
use crate::error::Result;
use crate::geometry::predicates::integral;
use crate::geometry::vector::{dot, normal, sub};
use crate::number::Exact;
use crate::runtime::context::Context;

/// A vertex with more triangles than this is a hub.
const MOST_SPOKES: usize = 32;

/// The same surface, for an outline whose vertices are distinct.
pub(crate) fn without_flat_fans(outline: Arc<IndexedMesh>, context: Context) -> Result<Arc<IndexedMesh>> {
    let mut valences = vec![0_u32; outline.vertices.len()];
    outline.triangles.iter().flatten().for_each(|&vertex| valences[vertex as usize] += 1);
    let hubs: Vec<u32> =
        (0..).zip(valences).filter(|it| it.1 as usize > MOST_SPOKES).map(|it| it.0).collect();
    if hubs.is_empty() {
        return Ok(outline);
    }
    let mut fans = Fans {
        outline: &outline,
        triangles: outline.triangles.to_vec(),
        around: hubs.iter().map(|&hub| (hub, Vec::new())).collect(),
    };
    (0..fans.triangles.len()).for_each(|at| fans.enter(at, fans.triangles[at]));
    for hub in hubs {
        while fans.thin_out(hub, context)? {}
    }
    if fans.triangles == *outline.triangles {
        return Ok(outline);
    }
    let mut mesh = IndexedMesh::new(Arc::clone(&outline.vertices), fans.triangles);
    mesh.has_distinct_vertices = true;
    Ok(mesh.into())
}

struct Fans<'a> {
    outline: &'a IndexedMesh,
    triangles: Vec<[u32; 3]>,
    /// The triangles that have, or once had, each hub as a corner.
    around: HashMap<u32, Vec<usize>>,
}

impl Fans<'_> {
    fn enter(&mut self, triangle: usize, corners: impl IntoIterator<Item = u32>) {
        for corner in corners {
            self.around.entry(corner).and_modify(|fan| fan.push(triangle));
        }
    }

    /// Flips the spokes that it can, no two of them neighbours. Returns whether that was enough to try again.
    fn thin_out(&mut self, hub: u32, context: Context) -> Result<bool> {
        let rim = |corners: [u32; 3]| {
            corners.iter().position(|&it| it == hub).map(|at| [1, 2].map(|step| corners[(at + step) % 3]))
        };
        let mut fan: Vec<_> =
            self.around[&hub].iter().filter_map(|&at| Some((at, rim(self.triangles[at])?))).collect();
        fan.sort_unstable();
        fan.dedup();
        self.around.insert(hub, fan.iter().map(|it| it.0).collect());
        // A spoke that two bodies share starts two triangles, and stays.
        let mut after_spoke: HashMap<u32, Option<(usize, u32)>> = HashMap::default();
        for &(at, [start, end]) in &fan {
            after_spoke.entry(start).and_modify(|it| *it = None).or_insert(Some((at, end)));
        }
        let mut flipped = HashSet::default();
        for &(first, [a, b]) in &fan {
            context.check()?;
            if let Some(&Some((second, c))) = after_spoke.get(&b)
                && !flipped.contains(&first)
                && !flipped.contains(&second)
                && self.can_flip([hub, a, b, c])
            {
                self.triangles[first] = [a, b, c];
                self.triangles[second] = [hub, a, c];
                self.enter(first, [c]);
                self.enter(second, [a]);
                flipped.extend([first, second]);
            }
        }
        Ok(8 * flipped.len() > fan.len())
    }

    /// Whether these corners make a flat, strictly convex quadrilateral.
    fn can_flip(&self, corners: [u32; 4]) -> bool {
        let points = corners.map(|it| self.outline.vertices.point(it));
        let [hub, a, b, c] = &integral(points.each_ref());
        let up = normal(hub, a, b);
        Exact::signum(&dot(&up, &sub(c, hub))).is_eq()
            && [normal(hub, b, c), normal(a, b, c), normal(hub, a, c)]
                .iter()
                .all(|it| Exact::signum(&dot(&up, it)).is_gt())
    }
}
