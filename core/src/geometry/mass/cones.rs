//! The signed cones from any one point to all faces of a closed mesh add up to the solid.

use super::integrator::{Integrator, LongSums};
use super::moments::{Moments, Weighting};
use crate::error::Result;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::instance::{Instance, TriangleId};
use crate::geometry::mesh::outline::Facing;
use crate::geometry::vector::Point;
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;

const RUN: usize = 1 << 15;

impl IndexedMesh {
    fn cones(
        &self,
        apex: u32,
        facing: impl Fn(usize) -> Option<Facing> + Sync,
        context: Context,
    ) -> Result<Moments<Number>> {
        let integrator = Integrator::new(&self.vertices, Weighting::Signed);
        let cone = |triangle: usize| {
            let [a, b, c] = facing(triangle)?.turned_outward(self.triangles[triangle]);
            Some((triangle, [apex, a, b, c]))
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
        facing: impl Fn(usize) -> Option<Facing> + Sync,
        context: Context,
    ) -> Result<Moments<Number>> {
        let topology = self.topology(context)?;
        let runs = parallel::map_runs(context, self.triangles.len(), RUN, |run| {
            let mut sums = LongSums::new(Weighting::Signed, context);
            for (triangle, own) in run.filter_map(|triangle| Some((triangle, facing(triangle)?))) {
                let cancels =
                    |(other, agrees): (usize, bool)| facing(other) == Some(if agrees { own } else { !own });
                for side in (0..3).filter(|&side| !topology.across(triangle, side).is_some_and(cancels)) {
                    let [a, b] = &own
                        .turned_outward([side, (side + 1) % 3])
                        .map(|corner| self.vertices.point(self.triangles[triangle][corner]));
                    sums.include(triangle, [to, from, a, b], &mut ())?;
                }
            }
            sums.finish()
        });
        Moments::total(runs?, context)
    }
}

impl Assembly {
    /// The moments of a closed, consistently wound mesh.
    pub(super) fn moments(&self, context: Context) -> Result<Moments<Number>> {
        if !self.has_balanced_instances(context)? {
            return self.cones(|_| Some(Facing::Outward), context);
        }
        // Each is summed in its own frame, where its numbers are short.
        let moments = |Instance { mesh, placement, .. }: &Instance| {
            let own = mesh.cones(mesh.vertices.plainest(), |_| Some(Facing::Outward), context)?;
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

    /// The sum of the cones from the [apex](Self::apex) to each triangle that has a facing, turned outward.
    pub(super) fn cones(
        &self,
        facing: impl Fn(TriangleId) -> Option<Facing> + Sync,
        context: Context,
    ) -> Result<Moments<Number>> {
        let Some((first, apex_vertex)) = self.plainest() else { return Ok(Moments::ZERO) };
        let apex = first.point(apex_vertex);
        let mut sums = Vec::new();
        for instance in self.instances().iter().filter(|it| !it.mesh.triangles.is_empty()) {
            let facing = |triangle: usize| facing(instance.id(triangle));
            let is_first = std::ptr::eq(instance, first);
            let own_apex = if is_first { apex_vertex } else { instance.mesh.vertices.plainest() };
            let mut own = instance.mesh.cones(own_apex, facing, context)?;
            if !is_first {
                let apex =
                    instance.placement.as_ref().map_or_else(|| apex.clone(), |it| it.to_frame.apply(&apex));
                let wedges = instance.mesh.wedges(
                    [&apex, &instance.mesh.vertices.point(own_apex)],
                    facing,
                    context,
                )?;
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
