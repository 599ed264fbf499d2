//! Breaks up the fans of slivers that CAD programs give flat faces.
//!
//! All the triangles of a fan touch at its hub, so a search pairs each with every one of a fan that faces it. Flipping
//! every other spoke, again and again, leaves a hierarchy like Dobkin and Kirkpatrick's, in which a line meets only a
//! few. No spoke to the rim of a hole can be flipped, so there each bundle gets a new hub, close to the rim.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::indexed::IndexedMesh;
use super::vertices::Vertices;
use crate::error::Result;
use crate::geometry::predicates::integral;
use crate::geometry::vector::{Point, add, dot, normal, scaled, sub};
use crate::number::{Exact, Number};
use crate::runtime::context::Context;

/// A vertex with more triangles than this is a hub.
const MOST_SPOKES: usize = 32;
/// How many triangles get one new hub.
const BUNDLE: usize = 8;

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
        vertices: Arc::clone(&outline.vertices),
        triangles: outline.triangles.to_vec(),
        around: hubs.iter().map(|&hub| (hub, Vec::new())).collect(),
        context,
    };
    (0..fans.triangles.len()).for_each(|at| fans.enter(at, fans.triangles[at]));
    for hub in hubs {
        while fans.flip_spokes(hub)? {}
        while fans.bundle_spokes(hub)? {}
    }
    if fans.triangles == *outline.triangles {
        return Ok(outline);
    }
    let mut mesh = IndexedMesh::new(fans.vertices, fans.triangles);
    mesh.has_distinct_vertices = true;
    Ok(mesh.into())
}

struct Fans<'a> {
    vertices: Arc<Vertices>,
    triangles: Vec<[u32; 3]>,
    /// The triangles that have, or once had, each hub as a corner.
    around: HashMap<u32, Vec<usize>>,
    context: Context<'a>,
}

/// The triangles at a hub.
struct Fan {
    /// Each with the ends of its two spokes.
    blades: Vec<(usize, [u32; 2])>,
    /// The triangle that starts at each spoke, and its other end. A spoke that two bodies share has none, and stays.
    after_spoke: HashMap<u32, Option<(usize, u32)>>,
}

impl Fans<'_> {
    fn enter(&mut self, triangle: usize, corners: impl IntoIterator<Item = u32>) {
        for corner in corners {
            self.around.entry(corner).and_modify(|fan| fan.push(triangle));
        }
    }

    fn fan_at(&mut self, hub: u32) -> Fan {
        let rim = |corners: [u32; 3]| {
            corners.iter().position(|&it| it == hub).map(|at| [1, 2].map(|step| corners[(at + step) % 3]))
        };
        let mut blades: Vec<_> =
            self.around[&hub].iter().filter_map(|&at| Some((at, rim(self.triangles[at])?))).collect();
        blades.sort_unstable();
        blades.dedup();
        self.around.insert(hub, blades.iter().map(|it| it.0).collect());
        let mut after_spoke = HashMap::default();
        for &(at, [start, end]) in &blades {
            after_spoke.entry(start).and_modify(|it| *it = None).or_insert(Some((at, end)));
        }
        Fan { blades, after_spoke }
    }

    /// Flips the spokes that it can, no two of them neighbours. Returns whether that was enough to try again.
    fn flip_spokes(&mut self, hub: u32) -> Result<bool> {
        let Fan { blades, after_spoke } = self.fan_at(hub);
        let mut flipped = HashSet::default();
        for &(first, [a, b]) in &blades {
            self.context.check()?;
            if let Some(&Some((second, c))) = after_spoke.get(&b)
                && !flipped.contains(&first)
                && !flipped.contains(&second)
                && let [middle, p, q, r] = &[hub, a, b, c].map(|it| self.vertices.point(it))
                && face_alike([middle, p, q], &[[middle, q, r], [p, q, r], [middle, p, r]])
            {
                self.triangles[first] = [a, b, c];
                self.triangles[second] = [hub, a, c];
                self.enter(first, [c]);
                self.enter(second, [a]);
                flipped.extend([first, second]);
            }
        }
        Ok(8 * flipped.len() > blades.len())
    }

    /// Gives new hubs to the runs of triangles that are flat. Returns whether that was enough to try again.
    fn bundle_spokes(&mut self, hub: u32) -> Result<bool> {
        let Fan { blades, after_spoke } = self.fan_at(hub);
        if blades.len() <= MOST_SPOKES {
            return Ok(false);
        }
        let mut is_seen = HashSet::default();
        let mut bundled = 0;
        for &(first, [start, end]) in &blades {
            let mut run = Vec::new();
            let mut rim = vec![start];
            let mut next = Some((first, end));
            while let Some((triangle, end)) = next.filter(|it| is_seen.insert(it.0)) {
                self.context.check()?;
                run.push(triangle);
                rim.push(end);
                if run.len() == BUNDLE {
                    bundled += usize::from(self.bundle(hub, &run, &rim));
                    (run, rim) = (Vec::new(), vec![end]);
                }
                next = after_spoke.get(&end).copied().flatten();
            }
        }
        Ok(4 * BUNDLE * bundled > blades.len())
    }

    /// The new hub is on the middle spoke, as near the rim as lets it see every edge of that.
    fn bundle(&mut self, hub: u32, run: &[usize], rim: &[u32]) -> bool {
        let old = &self.vertices.point(hub);
        let points = Vec::from_iter(rim.iter().map(|&it| self.vertices.point(it)));
        let (first, middle, last) = (&points[0], &points[BUNDLE / 2], &points[BUNDLE]);
        let model = [old, first, &points[1]];
        if !face_alike(model, &Vec::from_iter(points.windows(2).map(|edge| [old, &edge[0], &edge[1]]))) {
            return false;
        }
        let on_spoke =
            |halvings: i32| add(middle, &scaled(&sub(old, middle), &Number::scaled(1, 2, -halvings)));
        let serves = |new: &Point| {
            let blades = points.windows(2).map(|edge| [new, &edge[0], &edge[1]]);
            face_alike(model, &Vec::from_iter(blades.chain([[old, first, new], [old, new, last]])))
        };
        let Some(new) = [12, 9, 6, 4, 2, 1].into_iter().map(on_spoke).find(serves) else { return false };

        let vertex = self.vertices.len() as u32;
        let packed = new.map(|it| self.vertices.in_own_base(it.lowest_terms()));
        Arc::make_mut(&mut self.vertices).push(packed);
        for (&triangle, edge) in run.iter().zip(rim.windows(2)) {
            self.triangles[triangle] = [vertex, edge[0], edge[1]];
        }
        for corners in [[hub, rim[0], vertex], [hub, vertex, rim[BUNDLE]]] {
            self.enter(self.triangles.len(), corners);
            self.triangles.push(corners);
        }
        true
    }
}

/// Whether each triangle has an area, lies in the model's plane and faces as that does.
fn face_alike([a, b, c]: [&Point; 3], triangles: &[[&Point; 3]]) -> bool {
    triangles.iter().all(|&[p, q, r]| {
        let [a, b, c, p, q, r] = &integral([a, b, c, p, q, r]);
        let (up, own) = (normal(a, b, c), normal(p, q, r));
        Exact::signum(&dot(&up, &own)).is_gt() && [p, q, r].iter().all(|it| dot(&up, &sub(it, a)).is_zero())
    })
}
