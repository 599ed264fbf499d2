//! STEP, URDF and COLLADA, and the surfaces in files of cells.

use exact_geometry_core::MeshFormat::{Dae, Msh, Step, Urdf, Vtk, Vtu};
use exact_geometry_core::{Deadline, TetrahedralMesh, Unit};

use crate::damage::{assert_mutations_are_safe, assert_some_mutations_are_safe};
use crate::{read, volume};

const PLATE: &str = include_str!("../../../examples/pinned_plate.step");
const ARM: &str = include_str!("../../../examples/arm.urdf");

/// A tetrahedron of 4 cm³, placed once as it is and once twice as large.
const DAE: &str = r##"<?xml version="1.0"?>
<COLLADA><asset><unit meter="0.01"/><up_axis>Y_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="s"><float_array>0 0 0  2 0 0  0 3 0  0 0 4</float_array>
<technique_common><accessor count="4" stride="3"/></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#s"/></vertices>
<triangles count="1"><input semantic="NORMAL" offset="0"/><input semantic="VERTEX" offset="1"/><p>9 0 9 2 9 1</p></triangles>
<polylist count="1"><input semantic="VERTEX" offset="0"/><vcount>3</vcount><p>1 2 3</p></polylist>
<trifans count="1"><input semantic="VERTEX" offset="0"/><p>0 1 3 2</p></trifans>
</mesh></geometry></library_geometries>
<library_nodes><node id="n"><instance_geometry url="#g"/></node></library_nodes>
<library_visual_scenes><visual_scene id="w">
<node name="small"><instance_geometry url="#g"/></node>
<node name="large"><translate>10 0 0</translate><rotate>0 0 1 90</rotate><scale>2 2 2</scale><instance_node url="#n"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#w"/></scene></COLLADA>"##;

#[test]
fn a_step_file_gives_its_solids_by_name_and_passes_over_an_empty_component() {
    let empty = "#9001=PRODUCT('it''s empty','','',(#8));#9002=PRODUCT_DEFINITION_FORMATION('','',#9001);\
        #9003=PRODUCT_DEFINITION('','',#9002,#9);#9004=NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',#5,#9003,$);";
    let with = |more: &str| PLATE.replacen("DATA;", &format!("DATA;{more}"), 1);
    for file in [PLATE.into(), with(empty)] {
        let mesh = read(Step, file).unwrap();
        assert_eq!(mesh.part_names(), ["plate", "pin", "oversize pin"].map(|it| Some(it.into())));
        assert_eq!((mesh.unit(), mesh.tolerance().to_string()), (Some(Unit::Millimeter), "1/100".into()));
        let pin = mesh.select_parts(&[1]).unwrap().measure(&1.into(), Deadline::NEVER).unwrap();
        let shortfall = std::f64::consts::PI * 9.0 * 12.0 - pin.signed_volume.to_f64();
        assert!((0.0..0.01 * 6.0 * 3.2 * 12.0).contains(&shortfall), "{shortfall}");
    }
    let elsewhere = with(&format!("{empty}#9005=DOCUMENT_FILE('other.stp','',$,#9,'','');"));
    for (file, words) in [
        (elsewhere, "#9004 is in another file"),
        (PLATE[..PLATE.len() / 2].into(), "cut short"),
        (PLATE.replacen("CYLINDRICAL_SURFACE", "WOBBLY_SURFACE", 1), "WOBBLY_SURFACE (#"),
    ] {
        let message = volume(Step, file);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_dae_file_is_its_placed_faces_in_metres() {
    assert_eq!(volume(Dae, DAE), "9/250000");
    let mesh = read(Dae, DAE).unwrap();
    assert_eq!(
        (mesh.unit(), mesh.part_names()),
        (Some(Unit::Meter), vec![Some("small".into()), Some("n".into())])
    );
    assert_eq!(mesh.vertices().nth(5).unwrap().map(|it| it.to_decimal(9)), ["0.1", "0.04", "0"]);
    for (from, to, words) in [
        ("<node id=\"n\">", "<node id=\"n\"><instance_node url=\"#n\"/>", "holds itself"),
        ("url=\"#n\"", "url=\"other.dae#n\"", "one file"),
        ("<p>1 2 3", "<p>1 2", "do not fit"),
        ("0 0 4<", "0 0<", "ends"),
    ] {
        let message = volume(Dae, DAE.replace(from, to));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_urdf_is_refused_unless_it_is_one_tree_with_nothing_left_to_expand() {
    assert_eq!(read(Urdf, ARM).unwrap().part_names().len(), 3);
    let back =
        "<joint name=\"j\" type=\"fixed\"><parent link=\"forearm\"/><child link=\"post\"/></joint></robot>";
    for (from, to, words) in [
        ("</robot>", back, "loop"),
        ("</robot>", "<link name=\"stray\"/></robot>", "\"stray\""),
        ("</robot>", "<xacro:wheel/></robot>", "xacro robot"),
        ("0.52", "${height}", "xacro robot"),
        ("<limit", "<mimic joint=\"elbow\"/><limit", "mimics in a loop"),
        ("<box size=\"0.3 0.04 0.04\"/>", "<mesh filename=\"arm.stl\"/>", "by path"),
    ] {
        let message = volume(Urdf, ARM.replace(from, to));
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_sphere_lies_within_the_tolerance() {
    let ball = r#"<robot><link name="a"><collision><geometry><sphere radius="0.002"/></geometry></collision></link></robot>"#;
    let mesh = read(Urdf, ball).unwrap();
    let nearest = mesh.closest_points(&[[0.0; 3]], Deadline::NEVER).unwrap().distances[0];
    assert!((0.00199..0.002).contains(&nearest) && !volume(Urdf, ball).starts_with('-'), "{nearest}");
}

#[test]
fn a_file_of_cells_with_no_solid_one_is_a_surface() {
    let points = "0 0 0\n3 0 0\n3 1 0\n0 1 0\n0 0 2\n";
    let cells = "CELLS 5 21\n4 3 2 1 0\n3 0 1 4\n3 1 2 4\n3 2 3 4\n3 3 0 4\nCELL_TYPES 5\n9 5 5 5 5\n";
    let vtk = format!(
        "# vtk DataFile Version 3.0\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 5 float\n{points}{cells}"
    );
    let nodes: String = (1..).zip(points.lines()).map(|(tag, point)| format!("{tag} {point}\n")).collect();
    let elements = "1 3 0 4 3 2 1\n2 2 0 1 2 5\n3 2 0 2 3 5\n4 2 0 3 4 5\n5 2 0 4 1 5\n";
    let msh = format!(
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n{nodes}$EndNodes\n$Elements\n5\n{elements}$EndElements\n"
    );
    assert_eq!([volume(Vtk, vtk), volume(Msh, msh)], ["2", "2"]);
}

#[test]
fn the_pieces_of_a_grid_are_joined_by_position() {
    let piece = |apex: &str| {
        let array = |name: &str, text: &str| {
            format!("<DataArray type=\"Int32\" Name=\"{name}\" format=\"ascii\">{text}</DataArray>")
        };
        let points = array("p\" NumberOfComponents=\"3", &format!("0 0 0 1 0 0 0 1 0 0 0 {apex}"));
        let cells = [array("connectivity", "0 1 2 3"), array("offsets", "4"), array("types", "10")].concat();
        format!(
            "<Piece NumberOfPoints=\"4\" NumberOfCells=\"1\"><Points>{points}</Points><Cells>{cells}</Cells></Piece>"
        )
    };
    let file = format!(
        "<VTKFile type=\"UnstructuredGrid\"><UnstructuredGrid>{}{}</UnstructuredGrid></VTKFile>",
        piece("1"),
        piece("-1")
    );
    let found = TetrahedralMesh::read(Vtu, file.as_bytes(), Deadline::NEVER)
        .unwrap()
        .inspect(0, Deadline::NEVER)
        .unwrap();
    assert_eq!((found.component_count, found.coincident_vertex_count), (1, 0));
}

#[test]
fn mutated_designs_are_read_or_refused() {
    assert_mutations_are_safe(DAE.as_bytes(), |file| read(Dae, file).err());
    assert_some_mutations_are_safe(1000, ARM.as_bytes(), |file| read(Urdf, file).err());
    assert_some_mutations_are_safe(300, PLATE.as_bytes(), |file| read(Step, file).err());
}
