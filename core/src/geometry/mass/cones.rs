//! The signed cones from any one point to all faces of a closed mesh add up to the solid.

use super::integrator::{Integrator, LongSums};
use super::moments::{Moments, Weighting};
use crate::context::Context;
use crate::error::Result;
use crate::geometry::mesh::assembly::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::instance::Instance;
use crate::geometry::vector::Point;
use crate::number::Number;
use crate::parallel;

const RUN: usize = 1 << 15;

impl IndexedMesh {
    fn cones(
        &self,
        apex: u32,
        sign: impl Fn(usize) -> i8 + Sync,
        context: Context,
    ) -> Result<Moments<Number>> {
        let integrator = Integrator::new(&self.vertices, Weighting::Signed);
        let cone = |triangle: usize| match (sign(triangle), self.triangles[triangle]) {
            (0, _) => None,
            (1.., [a, b, c]) => Some((triangle, [apex, a, b, c])),
            (_, [a, b, c]) => Some((triangle, [apex, a, c, b])),
        };
        let sums = parallel::map_runs(context, self.triangles.len(), RUN, |run| {
            integrator.sum(run.filter_map(cone), context, &mut ())
        })?;
        Moments::total(sums, context)
    }

    /// What the cones from one apex have more than those from another: a tetrahedron between the two and each side of
    /// each triangle. All but those along a border cancel, so few need the first apex, whose numbers may be long.
    fn wedges(
        &self,
        [to, from]: [&Point; 2],
        sign: impl Fn(usize) -> i8 + Sync,
        context: Context,
    ) -> Result<Moments<Number>> {
        let topology = self.topology(context)?;
        let runs = parallel::map_runs(context, self.triangles.len(), RUN, |run| {
            let mut sums = LongSums::new(Weighting::Signed, context);
            for triangle in run.filter(|&triangle| sign(triangle) != 0) {
                let cancels = |(other, agrees): (usize, bool)| {
                    sign(other) == if agrees { sign(triangle) } else { -sign(triangle) }
                };
                for side in (0..3).filter(|&side| !topology.across(triangle, side).is_some_and(cancels)) {
                    let [a, b] = &[side, (side + 1) % 3]
                        .map(|corner| self.vertices.point(self.triangles[triangle][corner]));
                    sums.include(
                        triangle,
                        if sign(triangle) > 0 { [to, from, a, b] } else { [to, from, b, a] },
                        &mut (),
                    )?;
                }
            }
            sums.finish()
        });
        Moments::total(runs?, context)
    }
}

impl Mesh {
    /// The moments of a closed, consistently wound mesh.
    pub(super) fn moments(&self, context: Context) -> Result<Moments<Number>> {
        if !self.has_balanced_instances(context)? {
            return self.cones(|_| 1, context);
        }
        // Each is summed in its own frame, where its numbers are short.
        let moments = |Instance { mesh, placement, .. }: &Instance| {
            let own = mesh.cones(mesh.vertices.plainest(), |_| 1, context)?;
            Ok(if let Some(placement) = placement { own.placed(&placement.to_world) } else { own })
        };
        Moments::total(self.instances().iter().map(moments).collect::<Result<_>>()?, context)
    }

    /// The first instance with faces, and a vertex of it with short coordinates.
    fn plainest(&self) -> Option<(&Instance, u32)> {
        let first = self.instances().iter().find(|instance| !instance.mesh.triangles.is_empty())?;
        Some((first, first.mesh.vertices.plainest()))
    }

    pub(super) fn apex(&self) -> Point {
        self.plainest().map_or([Number::ZERO; 3], |(instance, vertex)| instance.point(vertex))
    }

    /// The sum of the cones from the [apex](Self::apex) to each triangle, counted 1, 0 or -1 times.
    pub(super) fn cones(
        &self,
        sign: impl Fn(usize) -> i8 + Sync,
        context: Context,
    ) -> Result<Moments<Number>> {
        let Some((first, apex_vertex)) = self.plainest() else { return Ok(Moments::ZERO) };
        let (apex, mut sums) = (first.point(apex_vertex), Vec::new());
        for instance in self.instances().iter().filter(|it| !it.mesh.triangles.is_empty()) {
            let sign = |triangle: usize| sign(instance.first.triangle + triangle);
            let is_first = std::ptr::eq(instance, first);
            let own_apex = if is_first { apex_vertex } else { instance.mesh.vertices.plainest() };
            let mut own = instance.mesh.cones(own_apex, sign, context)?;
            if !is_first {
                let apex =
                    instance.placement.as_ref().map_or_else(|| apex.clone(), |it| it.to_frame.apply(&apex));
                let wedges =
                    instance.mesh.wedges([&apex, &instance.mesh.vertices.point(own_apex)], sign, context)?;
                own = Moments::total(vec![own, wedges], context)?;
            }
            sums.push(if let Some(placement) = &instance.placement {
                own.placed(&placement.to_world)
            } else {
                own
            });
        }
        Moments::total(sums, context)
    }
}
