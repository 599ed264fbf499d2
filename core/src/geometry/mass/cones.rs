//! The signed cones from any one point to all faces of a closed mesh add up to the solid.

use super::integrator::{Integrator, LongSums};
use super::moments::{Moments, Weighting};
use crate::deadline::Deadline;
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
        deadline: Deadline,
    ) -> Result<Moments<Number>> {
        let integrator = Integrator::new(&self.vertices, Weighting::Signed);
        let cone = |triangle: usize| match (sign(triangle), self.triangles[triangle]) {
            (0, _) => None,
            (1.., [a, b, c]) => Some((triangle, [apex, a, b, c])),
            (_, [a, b, c]) => Some((triangle, [apex, a, c, b])),
        };
        let sums = parallel::map_runs(self.triangles.len(), RUN, |run| {
            integrator.sum(run.filter_map(cone), deadline, &mut ())
        })?;
        Moments::total(sums, deadline)
    }
}

impl Mesh {
    /// The moments of a closed, consistently wound mesh.
    pub(super) fn moments(&self, deadline: Deadline) -> Result<Moments<Number>> {
        if !self.has_balanced_instances(deadline)? {
            return self.cones(|_| 1, deadline);
        }
        // Each is summed in its own frame, where its numbers are short.
        let moments = |Instance { mesh, placement, .. }: &Instance| {
            let own = mesh.cones(mesh.vertices.plainest(), |_| 1, deadline)?;
            Ok(if let Some(placement) = placement { own.placed(&placement.to_world) } else { own })
        };
        Moments::total(self.instances().iter().map(moments).collect::<Result<_>>()?, deadline)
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
        deadline: Deadline,
    ) -> Result<Moments<Number>> {
        let Some((first, apex_vertex)) = self.plainest() else { return Ok(Moments::ZERO) };
        let (apex, mut sums) = (first.point(apex_vertex), Vec::new());
        for instance in self.instances() {
            let sign = |triangle: usize| sign(instance.first.triangle + triangle);
            let own = if std::ptr::eq(instance, first) {
                instance.mesh.cones(apex_vertex, sign, deadline)?
            } else {
                let apex =
                    instance.placement.as_ref().map_or_else(|| apex.clone(), |it| it.to_frame.apply(&apex));
                let runs = parallel::map_runs(instance.mesh.triangles.len(), RUN, |run| {
                    let mut sums = LongSums::new(Weighting::Signed, deadline);
                    for triangle in run.filter(|&triangle| sign(triangle) != 0) {
                        let [a, b, c] = &instance.mesh.corners(triangle);
                        sums.include(
                            triangle,
                            if sign(triangle) > 0 { [&apex, a, b, c] } else { [&apex, a, c, b] },
                            &mut (),
                        )?;
                    }
                    sums.finish()
                });
                Moments::total(runs?, deadline)?
            };
            sums.push(if let Some(placement) = &instance.placement {
                own.placed(&placement.to_world)
            } else {
                own
            });
        }
        Moments::total(sums, deadline)
    }
}
