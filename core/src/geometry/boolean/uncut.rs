//! The triangles with an area that are not cut, in patches. One ray finds the winding numbers beside a whole patch.

use std::ops::RangeInclusive;

use super::cuts::Cuts;
use super::material::{Material, Windings, spanning};
use crate::error::{Error, Result};
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::outline::Facing;
use crate::geometry::mesh::topology::Topology;
use crate::geometry::planar::Plane;
use crate::runtime::context::Context;
use crate::runtime::parallel;

pub(super) struct Uncut<'a> {
    cuts: &'a Cuts,
    topology: &'a Topology,
    /// For each triangle. It is out of range for one that is cut.
    patch_of: Vec<u32>,
    patches: Vec<Patch>,
}

struct Patch {
    facing: Option<Facing>,
    /// Of the first operand's winding numbers.
    range: RangeInclusive<i64>,
    /// With its normals to the front, unless those of all patches would take more memory than the mesh.
    windings: Option<Windings>,
}

impl<'a> Uncut<'a> {
    pub(super) fn new(material: &'a Material, cuts: &'a Cuts, context: Context) -> Result<Self> {
        let assembly = &*material.assembly;
        let topology = assembly.topology(context)?;
        let mut is_in = vec![true; assembly.triangle_count()];
        let degenerate = assembly.degenerate_triangles(context)?;
        cuts.groups.iter().flatten().chain(&degenerate).for_each(|triangle| is_in[triangle.index()] = false);
        let sets = topology.patches_within(&is_in, |ends| cuts.is_resting(ends));
        let has_room = sets.first_triangles.len() * material.operand_count() <= is_in.len();
        let patches = parallel::map(context, sets.first_triangles.len(), |patch| {
            let triangle = TriangleId::new(sets.first_triangles[patch]);
            let corners = assembly.find(triangle).vertices().map(|vertex| assembly.homogeneous(vertex));
            let (plane, faces_front) = Plane::through(corners.each_ref()).expect("a patch has an area");
            let windings = material
                .windings_beside(&Homogeneous::inner_point(&corners), plane.axis, &[triangle], context)?
                .turned_unless(faces_front);
            let (facing, range) = (material.facing(&windings), windings.range());
            Ok::<_, Error>(Patch { facing, range, windings: has_room.then_some(windings) })
        })?;
        Ok(Self { cuts, topology, patch_of: sets.of_triangle, patches })
    }

    /// For each triangle, how it faces if it is uncut and on the outline.
    pub(super) fn facings(&self) -> Vec<Option<Facing>> {
        self.patch_of.iter().map(|&patch| self.patches.get(patch as usize)?.facing).collect()
    }

    /// Of the first operand's winding numbers beside them.
    pub(super) fn range(&self) -> RangeInclusive<i64> {
        self.patches.iter().map(|patch| patch.range.clone()).fold(0..=0, spanning)
    }

    /// The winding numbers along an edge of a cut triangle, if a patch runs on into it there. They come with the vertex
    /// opposite that edge, and have the triangle's normal to the front.
    pub(super) fn windings_at(&self, triangle: TriangleId) -> Option<(u32, &Windings)> {
        let vertices = self.topology.triangles[triangle.index()];
        (0..3).find_map(|side| {
            let (other, agrees) = self.topology.across(triangle.index(), side)?;
            let windings = self.patches.get(self.patch_of[other] as usize)?.windings.as_ref()?;
            let is_plain = agrees && !self.cuts.is_resting([vertices[side], vertices[(side + 1) % 3]]);
            is_plain.then_some((vertices[(side + 2) % 3], windings))
        })
    }
}
