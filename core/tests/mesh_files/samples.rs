//! One pyramid, of volume 1/2, in every format.

use exact_geometry_core::MeshFormat;

const POINTS: [[f32; 3]; 5] = [[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.], [0.5, 0.5, 1.5]];
const FACES: [&[u8]; 5] = [&[0, 3, 2, 1], &[0, 1, 4], &[1, 2, 4], &[2, 3, 4], &[3, 0, 4]];

pub const OBJ: &str = "# A pyramid
mtllib stone.mtl
o pyramid
v 0 0 0
v 1.0 0 0 1
v 1 1 0 0.5 0.5 0.5
v 0 1 0
vt 0 0
vn 0 0 -1
f 1/1/1 4/1/1 3/1/1 2/1/1
f 1 2 5
v 5E-1 .5 +1.5 # the tip
s off
f -4//1 -3//1 -1//1
f 3/1 4/1 \\
  5/1
l 1 2
f 4 1 5
";

pub const OFF: &str = "COFF
# A pyramid

5 5 8
0 0 0 255 0 0 255
1 0 0 255 0 0 255
1 1 0 255 0 0 255
0 1 0 255 0 0 255
0.5 0.5 1.5 0 0 0 255 # the tip
4 0 3 2 1 0.1 0.2 0.3
3 0 1 4
3 1 2 4
3 2 3 4
3 3 0 4
";

const PLY_HEADER: &str = "comment A pyramid
element vertex 5
property uchar red
property float z
property float y
property double x
element face 5
property list uchar short texture
property list uchar int vertex_indices
element edge 1
property int weight
end_header
";

fn triangles() -> impl Iterator<Item = [[f32; 3]; 3]> {
    FACES.iter().flat_map(|face| {
        face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]].map(|at| POINTS[at as usize]))
    })
}

pub fn text_stl() -> String {
    let facet = |corners: [[f32; 3]; 3]| {
        let vertices = corners.map(|[x, y, z]| format!("   vertex {x:e} {y:E} {z}\n")).concat();
        format!(" facet normal nan -1.#IND 0\n  outer loop\n{vertices}  endloop\n endfacet\n")
    };
    let facets: Vec<String> = triangles().map(facet).collect();
    format!(
        "solid first part\n{}endsolid first part\nsolid\n{}endsolid\n",
        facets[..2].concat(),
        facets[2..].concat()
    )
}

pub fn binary_stl() -> Vec<u8> {
    let mut file = format!("{:80}", "solid, though binary").into_bytes();
    file.extend(6_u32.to_le_bytes());
    for corners in triangles() {
        file.extend([f32::NAN; 3].iter().chain(corners.as_flattened()).flat_map(|x| x.to_le_bytes()));
        file.extend([1, 2]);
    }
    file
}

pub fn binary_off() -> Vec<u8> {
    let mut file = b"OFF BINARY\n".to_vec();
    file.extend([5, 5, 0].map(i32::to_be_bytes).as_flattened());
    file.extend(POINTS.as_flattened().iter().flat_map(|x| x.to_be_bytes()));
    for face in FACES {
        file.extend(
            [&[face.len() as u8], face, &[1, 7]].concat().iter().flat_map(|&it| i32::from(it).to_be_bytes()),
        );
    }
    file
}

pub fn text_ply() -> String {
    let points = POINTS.map(|[x, y, z]| format!("9 {z} {y} {x}\n")).concat();
    let indices = |face: &[u8]| face.iter().map(|index| format!(" {index}")).collect::<String>();
    let faces = FACES.map(|face| format!("1 -7 {}{}\n", face.len(), indices(face))).concat();
    format!("ply\nformat ascii 1.0\n{PLY_HEADER}{points}{faces}3\n")
}

pub fn binary_ply(order: &str) -> Vec<u8> {
    let mut file = format!("ply\nformat binary_{order}_endian 1.0\n{PLY_HEADER}").into_bytes();
    let mut put =
        |little: &[u8]| if order == "big" { file.extend(little.iter().rev()) } else { file.extend(little) };
    for [x, y, z] in POINTS {
        // The first byte of data is a line feed.
        [&b"\n"[..], &z.to_le_bytes(), &y.to_le_bytes(), &f64::from(x).to_le_bytes()]
            .into_iter()
            .for_each(&mut put);
    }
    for face in FACES {
        [&[1][..], &(-7_i16).to_le_bytes(), &[face.len() as u8]].into_iter().for_each(&mut put);
        face.iter().for_each(|&index| put(&i32::from(index).to_le_bytes()));
    }
    put(&3_i32.to_le_bytes());
    file
}

pub fn texts() -> [(MeshFormat, String); 4] {
    [
        (MeshFormat::Obj, OBJ.into()),
        (MeshFormat::Off, OFF.into()),
        (MeshFormat::Stl, text_stl()),
        (MeshFormat::Ply, text_ply()),
    ]
}

pub fn binaries() -> [(MeshFormat, Vec<u8>); 4] {
    [
        (MeshFormat::Stl, binary_stl()),
        (MeshFormat::Off, binary_off()),
        (MeshFormat::Ply, binary_ply("little")),
        (MeshFormat::Ply, binary_ply("big")),
    ]
}
