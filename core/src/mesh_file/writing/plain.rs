//! STL, OBJ and PLY.

use super::Contents;
use crate::error::Result;
use crate::geometry::spatial::unit;
use crate::geometry::vector::normal;

pub(super) fn stl(Contents { mesh, context, .. }: &Contents) -> Result<Vec<u8>> {
    // Many readers take a file that starts with "solid" for text.
    let mut bytes = format!("{:80}", "Binary STL from exact-geometry").into_bytes();
    bytes.reserve(4 + 50 * mesh.triangles.len());
    bytes.extend((mesh.triangles.len() as u32).to_le_bytes());
    for triangle in 0..mesh.triangles.len() {
        context.check_turn(triangle)?;
        let [a, b, c] = mesh.corners(triangle).map(|corner| corner.map(|it| it.to_f64()));
        let vectors = [unit(normal(&a, &b, &c)).unwrap_or_default(), a, b, c];
        bytes.extend(vectors.as_flattened().iter().flat_map(|&it| (it as f32).to_le_bytes()));
        bytes.extend([0; 2]);
    }
    Ok(bytes)
}

pub(super) fn obj(contents: &Contents) -> Result<Vec<u8>> {
    // A last backslash would join the next line to the name, and a hash would start a comment.
    let name = contents.name.as_ref().filter(|_| !contents.mesh.triangles.is_empty());
    let text = [
        "# Written by exact-geometry\n".into(),
        name.map(|name| format!("o {}\n", name.replace(['\\', '#'], "_"))).unwrap_or_default(),
        contents.vertex_lines(|[x, y, z]| format!("v {x} {y} {z}\n"))?,
        contents.triangle_lines(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1))?,
    ];
    Ok(text.concat().into_bytes())
}

pub(super) fn ply(contents: &Contents) -> Result<Vec<u8>> {
    let header = format!(
        "ply\nformat ascii 1.0\ncomment Written by exact-geometry\n\
        element vertex {}\nproperty double x\nproperty double y\nproperty double z\n\
        element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        contents.mesh.vertices.len(),
        contents.mesh.triangles.len()
    );
    let text = [
        header,
        contents.vertex_lines(|[x, y, z]| format!("{x} {y} {z}\n"))?,
        contents.triangle_lines(|[a, b, c]| format!("3 {a} {b} {c}\n"))?,
    ];
    Ok(text.concat().into_bytes())
}
