//! The tiny weld that closes the cracks which an exporter's rounding leaves.

use std::sync::Arc;

use foldhash::HashMap;

use super::Mesh;
use super::indexed::IndexedMesh;
use super::topology::{Topology, used_vertices};
use crate::error::{ErrorKind, Result};
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::Point;
use crate::number::{Approx, Number, Ring};
use crate::runtime::context::Context;

/// The tolerances to try, as powers of ten of the mesh's size: from the noise of doubles to that of short decimals.
const TOLERANCES: [i32; 5] = [-12, -9, -7, -6, -5];

/// A mesh's triangles before or after an earlier weld, with their open edges.
struct Cracks<'a> {
    mesh: &'a IndexedMesh,
    triangles: &'a Arc<Vec<[u32; 3]>>,
    border: Vec<[u32; 2]>,
    /// Ascending.
    on_border: Vec<u32>,
    context: Context<'a>,
}

impl Mesh {
    /// A tiny power of ten that closes the mesh as it was given. A weld comes before a placement.
    pub(crate) fn closing_weld(&self, context: Context) -> Result<Option<Number>> {
        let mesh = self.unplaced().0.assembly.flattened(context)?;
        let triangles = mesh.at_first_positions(mesh.before_welding(), context)?;
        let topology = Topology::new(triangles, mesh.vertices.len(), context)?;
        let cracks = Cracks::new(&mesh, &topology, context);
        for tolerance in cracks.tolerances()? {
            if cracks.left_open_by(&tolerance)? == Some(0)
                && let Some(welded) = cracks.welded(&tolerance)?
                && welded.topology(context)?.is_closed()
            {
                return Ok(Some(tolerance));
            }
        }
        Ok(None)
    }
}

impl IndexedMesh {
    /// Welds at the least of the tiny tolerances that leave the fewest edges open, if that is fewer than now.
    pub(crate) fn weld_cracks(&self, context: Context) -> Result<Option<(Number, Self)>> {
        let cracks = Cracks::new(self, self.topology(context)?, context);
        let mut partial = Vec::new();
        for tolerance in if cracks.border.is_empty() { Vec::new() } else { cracks.tolerances()? } {
            match cracks.left_open_by(&tolerance)? {
                Some(0) => {
                    if let Some(welded) = cracks.welded(&tolerance)? {
                        return Ok(Some((tolerance, welded)));
                    }
                }
                Some(left_open) if left_open < cracks.border.len() => partial.push((left_open, tolerance)),
                _ => {}
            }
        }
        partial.sort_unstable();
        for (_, tolerance) in partial {
            if let Some(welded) = cracks.welded(&tolerance)? {
                return Ok(Some((tolerance, welded)));
            }
        }
        Ok(None)
    }
}

/// `None` if a chain of close vertices would move one too far.
fn unless_refused<T>(weld: Result<T>) -> Result<Option<T>> {
    match weld {
        Err(error) if error.kind() == ErrorKind::Invalid => Ok(None),
        weld => weld.map(Some),
    }
}

impl<'a> Cracks<'a> {
    fn new(mesh: &'a IndexedMesh, topology: &'a Topology, context: Context<'a>) -> Self {
        let border: Vec<[u32; 2]> = topology.open_edges().map(|edge| edge.ends).collect();
        let on_border = used_vertices(&border, mesh.vertices.len());
        Self { mesh, triangles: &topology.triangles, border, on_border, context }
    }

    /// Ascending.
    fn tolerances(&self) -> Result<Vec<Number>> {
        let size = self.size()?.decimal_exponent();
        let exponents = size.into_iter().flat_map(|size| TOLERANCES.map(|relative| size + relative));
        // A number may not be written with an exponent past 400.
        Ok(exponents.filter(|power| power.abs() <= 400).map(|power| Number::scaled(1, 10, power)).collect())
    }

    /// Welding the border alone is quick, and tells a crack from a real hole.
    fn left_open_by(&self, tolerance: &Number) -> Result<Option<usize>> {
        let moved = unless_refused(self.mesh.weld_targets(&self.on_border, tolerance, self.context))?;
        Ok(moved.map(|moved| {
            let mut gaps: Vec<[u32; 2]> =
                self.border.iter().map(|ends| ends.map(|end| moved[end as usize])).collect();
            gaps.retain(|[from, to]| from != to);
            gaps.iter_mut().for_each(|ends| ends.sort_unstable());
            gaps.sort_unstable();
            gaps.chunk_by(|a, b| a == b).filter(|copies| copies.len() % 2 == 1).count()
        }))
    }

    /// `None` if that weld is refused, or flattens a body.
    fn welded(&self, tolerance: &Number) -> Result<Option<IndexedMesh>> {
        match unless_refused(self.mesh.welded(self.triangles, tolerance, self.context))? {
            Some(welded) if !self.flattens_a_body(&welded.triangles)? => Ok(Some(welded)),
            _ => Ok(None),
        }
    }

    /// Whether some connected body loses over half its volume. Only one in which more than cracks close can.
    fn flattens_a_body(&self, welded: &[[u32; 3]]) -> Result<bool> {
        let vertices = &self.mesh.vertices;
        let mut is_on_border = vec![false; vertices.len()];
        self.on_border.iter().for_each(|&vertex| is_on_border[vertex as usize] = true);
        let mut bodies = UnionFind::singletons(vertices.len());
        let mut squeezed = Vec::new();
        for (before, after) in self.triangles.iter().zip(welded) {
            for (own, next) in [(0, 1), (1, 2), (2, 0)] {
                bodies.join(before[own], before[next]);
                let is_crack = is_on_border[before[own] as usize] && is_on_border[after[own] as usize];
                if is_crack {
                    bodies.join(before[own], after[own]);
                }
                if !is_crack && before[own] != after[own]
                    || before[own] != before[next] && after[own] == after[next]
                {
                    squeezed.push(before[own]);
                }
            }
        }
        let mut suspects: HashMap<u32, Vec<usize>> =
            squeezed.into_iter().map(|vertex| (bodies.lowest(vertex), Vec::new())).collect();
        for (triangle, corners) in self.triangles.iter().enumerate() {
            suspects.entry(bodies.lowest(corners[0])).and_modify(|body| body.push(triangle));
        }
        for body in suspects.into_values() {
            // An open body's volume depends on the apex, so that goes by position.
            let corners = body.iter().flat_map(|&triangle| self.triangles[triangle]);
            let Some(apex) = corners.min_by(|&a, &b| vertices.compare(a, b)) else { continue };
            let both = [&self.triangles[..], welded];
            let loss = match loss_of_volume(apex, &body, both, |it| vertices.approx_point(it), self.context)?
                .certain_sign()
            {
                Some(sign) => sign,
                None => loss_of_volume(apex, &body, both, |it| vertices.point(it), self.context)?.sign(),
            };
            if loss.is_gt() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The longest side of its bounds, but at most 1,000 times the size of its median face or its thickness. So
    /// neither a stray far vertex nor a wide thin sheet can make a tolerance that collapses the part look tiny.
    fn size(&self) -> Result<Number> {
        let vertices = &self.mesh.vertices;
        let extents = self.extents(&used_vertices(self.triangles, vertices.len()))?;
        // The floats only choose a face. Their sum settles a tie, so that the order of the faces does not.
        let with_size = |&corners: &[u32; 3]| {
            let around = Aabb::spanning(&corners.map(|vertex| vertices.float_point(vertex)));
            (around.extents().into_iter().fold(0.0, f64::max), around.center().iter().sum::<f64>(), corners)
        };
        let mut faces: Vec<_> =
            self.triangles.iter().filter(|[a, b, c]| a != b || b != c).map(with_size).collect();
        let Some(last) = faces.len().checked_sub(1) else { return Ok(Number::ZERO) };
        let (.., median) =
            *faces.select_nth_unstable_by(last / 2, |a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))).1;
        let longest = |extents: &Point| extents.iter().cloned().fold(Number::ZERO, Number::max);
        let small = extents
            .iter()
            .filter(|size| !size.is_zero())
            .cloned()
            .fold(longest(&self.extents(&median)?), Number::min);
        Ok(longest(&extents).min(small * Number::from(1000)))
    }

    fn extents(&self, chosen: &[u32]) -> Result<Point> {
        let vertices = &self.mesh.vertices;
        let mut extents = [Number::ZERO; 3];
        for (axis, extent) in extents.iter_mut().enumerate() {
            self.context.check()?;
            let near = |&vertex: &u32| vertices.approx_point(vertex)[axis];
            let exact = |&vertex: &u32| vertices.coordinate(vertex, axis).exact();
            let order = |a: &&u32, b: &&u32| {
                Approx::certain_order(near(a), near(b)).unwrap_or_else(|| exact(a).cmp(&exact(b)))
            };
            if let Some((low, high)) = chosen.iter().min_by(order).zip(chosen.iter().max_by(order)) {
                *extent = exact(high) - exact(low);
            }
        }
        Ok(extents)
    }
}

/// Positive if the body's volume with the second corners is under half that with the first.
fn loss_of_volume<T: Ring>(
    apex: u32,
    body: &[usize],
    corners: [&[[u32; 3]]; 2],
    point: impl Fn(u32) -> [T; 3],
    context: Context,
) -> Result<T> {
    let apex = point(apex);
    let mut volumes = [T::ZERO; 2];
    for (turn, &triangle) in body.iter().enumerate() {
        context.check_turn(turn)?;
        for (volume, corners) in volumes.iter_mut().zip(corners) {
            let [a, b, c] = corners[triangle].map(&point);
            *volume = volume.plus(&orient3d(&apex, &a, &b, &c));
        }
    }
    let [before, after] = volumes;
    let doubled = after.plus(&after);
    Ok(before.times(&before).minus(&doubled.times(&doubled)))
}
