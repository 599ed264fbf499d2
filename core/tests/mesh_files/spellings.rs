//! Ordinary files that are spelt in less usual ways, or named for what they are not.

use exact_geometry_core::MeshFormat::{Gltf, Medit, Msh, Obj, Ply, Stl, Vtk, Vtu};
use exact_geometry_core::{Context, TetrahedralMesh};

use crate::{read, volume};

fn grid(points: &str, cells: &[(u8, &str)], rest: &str) -> String {
    let counts = cells.iter().map(|(_, nodes)| nodes.split(' ').count());
    let lists: String =
        cells.iter().zip(counts.clone()).map(|((_, nodes), count)| format!("{count} {nodes}\n")).collect();
    let types: String = cells.iter().map(|(code, _)| format!("{code}\n")).collect();
    format!(
        "# vtk DataFile Version 3.0\nx\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS {} double\n{points}\nCELLS {count} {}\n{lists}CELL_TYPES {count}\n{types}{rest}",
        points.split(' ').count() / 3,
        counts.sum::<usize>() + cells.len(),
        count = cells.len()
    )
}

#[test]
fn the_boundary_is_that_of_every_solid_cell() {
    const POINTS: &str = "0 0 0 1 0 0 1 1 0 0 1 0 0 0 1 1 0 1 1 1 1 0 1 1 0.5 0.5 2 2 0 0 2 1 0 0 0 -1";
    let others = [(14, "4 5 6 7 8"), (13, "1 9 5 2 10 6"), (10, "0 3 1 11")];
    for cube in [(12, "0 1 2 3 4 5 6 7"), (12, "4 5 6 7 0 1 2 3"), (11, "0 1 3 2 4 5 7 6")] {
        let file = grid(POINTS, &[&[cube], &others[..]].concat(), "");
        assert_eq!(volume(Vtk, &file), "2");
        let found = read(Vtk, &file).unwrap().inspect(0, Context::default()).unwrap();
        assert_eq!((found.face_count, found.self_intersections.count), (20, 0));
    }
    let prism = grid(POINTS, &[others[2], (15, "0 1 2 3 4 5 6 7 8 9")], "");
    assert!(volume(Vtk, prism).contains("no tetrahedron, hexahedron, wedge or pyramid"));

    let corners = ["0 0 0", "2 0 0", "0 3 0", "0 0 4", "2 0 4", "0 3 4"];
    let medit = format!(
        "MeshVersionFormatted 2 Dimension 3 Vertices 6 {} 1 Prisms 1 1 2 3 4 5 6 1 End",
        corners.join(" 1 ")
    );
    let nodes: String = corners.iter().zip(1..).map(|(at, tag)| format!("{tag} {at}\n")).collect();
    let gmsh = format!(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n6\n{nodes}$EndNodes\n$Elements\n1\n1 6 0 1 2 3 4 5 6\n$EndElements\n"
    );
    assert_eq!([volume(Medit, medit), volume(Msh, gmsh)], ["12"; 2]);
}

#[test]
fn a_hash_in_a_name_hides_no_field_and_damage_is_named() {
    let with = |data: &str| {
        let file = grid("0 0 0 1 0 0 0 1 0 0 0 1", &[(10, "0 1 2 3")], &format!("POINT_DATA 4\n{data}"));
        TetrahedralMesh::read(Vtk, file.as_bytes(), Context::default()).unwrap()
    };
    let mesh = with(
        "SCALARS mode#1 double 1\nLOOKUP_TABLE #t\n1 2 3 4\n# A comment\nSCALARS #2 int\n1 2 3 4\nFIELD f 2\n#3 1 4 int\n5 6 7 8\na#%E9 1 4 int\n1 2 3 4\n",
    );
    assert_eq!(mesh.field_names(), ["mode#1", "#2", "#3", r"a#\xE9"]);
    assert_eq!(mesh.field("#3").unwrap().at(3), Some(vec![8.into()]));
    let damaged = with("SCALARS a quad 1\n1 2 3 4\nSCALARS b int 1\n1 2 3 4\n");
    assert!(damaged.field("b").unwrap_err().to_string().contains("\"quad\""));
}

#[test]
fn names_in_other_encodings_stay_different() {
    let file = b"v 0 0 0\nv 1 0 0\nv 0 1 0\no \xea\xf0\nf 1 2 3\no \xea\xee\nf 1 3 2\n";
    assert_eq!(read(Obj, file).unwrap().part_names(), [r"\xEA\xF0", r"\xEA\xEE"].map(|it| Some(it.into())));

    let grid = |declaration: &str| {
        let array = |name: &str, values| {
            format!(r#"<DataArray type="Int32" {name} format="ascii">{values}</DataArray>"#)
        };
        let text = format!(
            r#"{declaration}<VTKFile type="UnstructuredGrid"><UnstructuredGrid><Piece NumberOfPoints="4" NumberOfCells="1">
            <Points>{}</Points><Cells>{}{}{}</Cells><PointData>{}</PointData></Piece></UnstructuredGrid></VTKFile>"#,
            array(r#"NumberOfComponents="3""#, "0 0 0 1 0 0 0 1 0 0 0 1"),
            array(r#"Name="connectivity""#, "0 1 2 3"),
            array(r#"Name="offsets""#, "4"),
            array(r#"Name="types""#, "10"),
            array(r#"Name="°C""#, "1 2 3 4"),
        );
        let latin: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
        TetrahedralMesh::read(Vtu, &latin, Context::default()).unwrap().field_names().concat()
    };
    assert_eq!([grid(r#"<?xml version="1.0" encoding="ISO-8859-1"?>"#), grid("")], ["°C", r"\xB0C"]);
}

#[test]
fn counts_may_be_floats_and_comments_may_stand_among_rows() {
    let gltf = r#"{"scene": 0.0, "scenes": [{"nodes": [0.0]}], "nodes": [{"mesh": 0e0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0.0}, "mode": 4.0}]}],
        "accessors": [{"bufferView": 0.0, "componentType": 5121.0, "count": 3.0, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0.0, "byteLength": 9.0}], "buffers": [{"byteLength": 9.0, "uri": "data:;base64,AAAAAgAAAAMA"}]}"#;
    assert_eq!(read(Gltf, gltf).unwrap().area(9, Context::default()).unwrap().to_decimal(9), "3");
    assert!(read(Gltf, gltf.replace("3.0", "3.5")).is_err());

    let ply = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 4\n\
        property list uchar int vertex_indices\nend_header\ncomment corners\n0 0 0\n2 0 0 9\ncomment 1 2 3\ncomment\n0 3 0\n0 0 4\n\
        obj_info faces\n3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\ncomment the end\n";
    assert_eq!(volume(Ply, ply), "4");
}

#[test]
fn a_file_of_another_kind_is_named_for_what_it_is() {
    for (start, words) in [
        (&b"\x1f\x8b\x08\0"[..], "gz archive"),
        (b"PK\x03\x04", "zip archive"),
        (b"glTF\x02\0\0\0", "GLB"),
        (b"<!DOCTYPE html>", "web page"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    ] {
        for format in [Stl, Obj] {
            let message = volume(format, [start, &[7; 200]].concat());
            assert!(message.contains(words), "{message}");
        }
    }
}
