//! Whether other programs will find a file sound.

use std::ops::ControlFlow::Break;

use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::surface_mesh::degenerate_faces;
use crate::geometry::mesh::topology::Topology;
use crate::runtime::context::Context;

/// Why a written file is not sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The mesh is open.
    Open,
    /// The mesh is not consistently wound.
    Miswound,
    /// The mesh has a face of no area.
    FlatFace,
    /// The mesh intersects itself.
    SelfIntersection,
    /// The mesh is sound, but float32 cannot hold its corners to within 1e-4 of its size.
    TooCoarse,
    /// The mesh is sound, but no rounding to float32 was found that keeps it so.
    Rounding,
}

/// How a reader tells which faces meet at an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Joining {
    ByIndex,
    ByPosition,
}

impl Flaw {
    /// The flaw that a mesh has before any rounding. Its bodies may share edges.
    pub(super) fn of_source(mesh: &Mesh, context: Context) -> Result<Option<Self>> {
        let assembly = &mesh.assembly;
        let flaw = match assembly.closed_winding(context)? {
            None => Self::Open,
            Some(false) => Self::Miswound,
            // A sound polygon may have a triangle of no area.
            Some(true) if !degenerate_faces(mesh, context)?.is_empty() => Self::FlatFace,
            Some(true) if has_crossing_faces(mesh, context)? => Self::SelfIntersection,
            Some(true) => return Ok(None),
        };
        Ok(Some(flaw))
    }
}

/// For one instance with the corners that a reader will have.
pub(super) fn is_sound(file: &Mesh, joining: Joining, context: Context) -> Result<bool> {
    let mesh = file.indexed();
    let by_position = file.assembly.prepare(context, || mesh.topology(context))?;
    let has_two_faces_at_each_edge = match joining {
        Joining::ByPosition => by_position.irregular.is_empty(),
        Joining::ByIndex => {
            Topology::new(mesh.triangles.clone(), mesh.vertices.len(), context)?.irregular.is_empty()
        }
    };
    Ok(has_two_faces_at_each_edge
        && mesh.degenerate_triangles(context)?.is_empty()
        && !crosses_itself(file, context)?
        && file.assembly.inside_out_triangles(context)?.is_empty())
}

/// The triangles beside one of no area touch each other, though the polygons that they are part of may not.
fn has_crossing_faces(mesh: &Mesh, context: Context) -> Result<bool> {
    let assembly = &mesh.assembly;
    if assembly.degenerate_triangles(context)?.is_empty() {
        return crosses_itself(mesh, context);
    }
    Ok(assembly.intersecting_faces(&assembly.copied_faces(context)?, 0, context)?.count > 0)
}

fn crosses_itself(mesh: &Mesh, context: Context) -> Result<bool> {
    let stop_at_first = |is_found: &mut bool, _| {
        *is_found = true;
        Ok(Break(()))
    };
    Ok(mesh.assembly.fold_intersections(context, stop_at_first)?.contains(&true))
}
