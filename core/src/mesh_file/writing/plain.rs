//! STL, OBJ and PLY.

use super::Contents;
use crate::error::Result;
use crate::geometry::spatial::unit;
use crate::geometry::vector::normal;

pub(super) fn stl(Contents { objects, context, .. }: &Contents) -> Result<Vec<u8>> {
    let mesh = &objects[0].mesh;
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
    let mut text = String::from("# Written by exact-geometry\n");
    let mut first = 1;
    for object in contents.objects.iter().filter(|object| !object.mesh.triangles.is_empty()) {
        // A last backslash would join the next line to the name, and a hash would start a comment.
        text.extend(object.name.as_ref().map(|name| format!("o {}\n", name.replace(['\\', '#'], "_"))));
        text += &object.vertex_lines(|[x, y, z]| format!("v {x} {y} {z}\n"))?;
        text +=
            &object.triangle_lines(|[a, b, c]| format!("f {} {} {}\n", a + first, b + first, c + first))?;
        first += object.mesh.vertices.len() as u32;
    }
    Ok(text.into_bytes())
}

pub(super) fn ply(contents: &Contents) -> Result<Vec<u8>> {
    let object = &contents.objects[0];
    let header = format!(
        "ply\nformat ascii 1.0\ncomment Written by exact-geometry\n\
        element vertex {}\nproperty double x\nproperty double y\nproperty double z\n\
        element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        object.mesh.vertices.len(),
        object.mesh.triangles.len()
    );
    let text = [
        header,
        object.vertex_lines(|[x, y, z]| format!("{x} {y} {z}\n"))?,
        object.triangle_lines(|[a, b, c]| format!("3 {a} {b} {c}\n"))?,
    ];
    Ok(text.concat().into_bytes())
}
