//! Whether the plain sums over a mesh's faces are those of its material.

use foldhash::HashSet;

use super::contacts::Contacts;
use super::fill_rule::FillRule;
use super::material::Material;
use crate::context::Context;
use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::TriangleId;

impl Mesh {
    /// Whether what [`Mesh::measure`] sums may differ from the [material](crate::Solid::measure). That is so if faces
    /// cross or touch, or if shells nest in some way other than a cavity in a body and a body in a cavity.
    ///
    /// The mesh must be closed and consistently wound.
    pub fn may_overlap<'c>(&self, context: impl Into<Context<'c>>) -> Result<bool> {
        let context = context.into();
        let mesh = self.in_own_frame();
        let assembly = &*mesh.assembly;
        assembly.prepare(context, || mesh.require_consistently_wound(context))?;

        // The neighbours of a triangle of no area touch along it, and do no harm by that.
        let positions = &assembly.topology(context)?.triangles;
        let on_seams: HashSet<u32> = assembly
            .degenerate_triangles(context)?
            .iter()
            .flat_map(|triangle| positions[triangle.index()])
            .collect();
        let is_at_seam =
            |triangle: TriangleId| positions[triangle.index()].iter().any(|it| on_seams.contains(it));
        let Some(contacts) = Contacts::find(assembly, |pair| pair.into_iter().all(is_at_seam), context)?
        else {
            return Ok(true);
        };
        // Sound shells have only the winding numbers 0 and 1, or only -1 and 0.
        let windings = Material::of_one(&mesh, FillRule::NonZero).outline_from(&contacts, context)?.windings;
        Ok(windings.end() - windings.start() > 1)
    }
}
