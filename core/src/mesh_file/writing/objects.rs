//! The objects of a file: a mesh's parts, or the whole of it.

use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::runtime::context::Context;

/// Each has distinct vertices, and a name that fits on a line. Bodies face outward if the mesh has any.
pub(super) fn of(
    given: &Mesh,
    is_outline: bool,
    keeps_parts: bool,
    context: Context,
) -> Result<Vec<(Option<String>, IndexedMesh)>> {
    let is_solid = is_outline || given.assembly.closed_winding(context)? == Some(true);
    let mesh = if is_solid && !is_outline { given.turned_outward(context)?.0 } else { given.clone() };
    let flat = mesh.assembly.flattened(context)?;
    let positions = flat.at_first_positions(&flat.triangles, context)?;
    let object = |triangles: &mut dyn Iterator<Item = usize>| {
        let has_three_corners =
            |&at: &usize| (0..3).all(|side| positions[at][side] != positions[at][(side + 1) % 3]);
        let (corners, mut faces): (Vec<_>, Vec<_>) =
            triangles.filter(has_three_corners).map(|at| (positions[at], flat.face_of(at) as u32)).unzip();
        let first = faces.first().copied().unwrap_or(0);
        faces.iter_mut().for_each(|face| *face -= first);
        let mut object =
            IndexedMesh::of_used_vertices(&flat.vertices, &corners).with_faces(faces, flat.labels.face_count);
        object.has_distinct_vertices = true;
        object
    };
    let parts = mesh.parts();
    if keeps_parts && parts.len() > 1 {
        let mut objects = Vec::new();
        for (index, triangles) in mesh.triangles_of_parts(context)?.into_iter().enumerate() {
            let name =
                one_line(parts[index].name.as_deref()).unwrap_or_else(|| format!("part {}", index + 1));
            objects.push((Some(name), object(&mut triangles.into_iter())));
        }
        objects.retain(|(_, object)| !object.triangles.is_empty());
        let mut stand_alone = objects.iter().map(|(_, object)| stands_alone(object, context));
        if !objects.is_empty()
            && (!is_solid || stand_alone.try_fold(true, |all, it| it.map(|it| all && it))?)
        {
            return Ok(objects);
        }
    }
    let name = if let [only] = &parts[..] { only.name.as_deref() } else { None };
    Ok(vec![(one_line(mesh.name().or(name)), object(&mut (0..positions.len())))])
}

/// Whether a part is a solid without the others: it is closed, and no cavity of theirs.
fn stands_alone(part: &IndexedMesh, context: Context) -> Result<bool> {
    let alone = Mesh::from(IndexedMesh::new(part.vertices.clone(), part.triangles.to_vec())).assembly;
    Ok(alone.closed_winding(context)? == Some(true) && alone.inside_out_triangles(context)?.is_empty())
}

fn one_line(name: Option<&str>) -> Option<String> {
    let is_unfit =
        |it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    name.map(|name| name.replace(is_unfit, " ").trim().to_owned()).filter(|name| !name.is_empty())
}
