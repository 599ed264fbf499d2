//! Gmsh, VTK and Medit. Each file has a tetrahedron of volume 4 and a triangle; some add a pyramid.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use exact_geometry_core::MeshFormat::{self, Medit, Msh, Vtk, Vtu};
use exact_geometry_core::{Deadline, Error, TetrahedralMesh};
use flate2::Compression;
use flate2::write::ZlibEncoder;

use crate::damage::assert_mutations_are_safe;

const POINTS: [f64; 15] = [0., 0., 0., 2., 0., 0., 0., 3., 0., 0., 0., 4., 1., 1., 1.];
const LINES: &str = "0 0 0\n2 0 0\n0 3 0\n0 0 4\n1 1 1\n";

const MSH_2: &str = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n5\n10 0 0 0\n20 2 0 0\n30 0 3 0\n40 0 0 4\n5 1 1 1\n\
    $EndNodes\n$Elements\n3\n1 2 0 10 20 30\n2 4 2 0 1 10 20 30 40\n3 7 0 5 5 5 5 5\n$EndElements\n";

const MEDIT: &str = "MeshVersionFormatted 2\nDimension 3\n# corners\nVertices\n5\n0 0 0 1\n2 0 0 1\n0 3 0 1\n0 0 4 1\n\
    1 1 1 1\nTriangles 1\n1 2 3 0\nTetrahedra\n1\n1 2 3 4 0\nPyramids 1\n5 5 5 5 5 0\nEnd\n";

fn msh_4() -> String {
    format!(
        "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 5 1 5\n3 1 0 5\n1\n2\n3\n4\n5\n{LINES}$EndNodes\n\
         $Elements\n2 2 1 2\n2 1 2 1\n1 1 2 3\n3 1 11 1\n2 1 2 3 4 5 5 5 5 5 5\n$EndElements\n"
    )
}

fn binary_msh_4() -> Vec<u8> {
    let sizes = |values: &[u64]| values.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let ints = |values: [i32; 3]| values.map(i32::to_le_bytes).concat();
    [
        b"$MeshFormat\n4.1 1 8\n\x01\0\0\0\n$EndMeshFormat\n$Nodes\n".to_vec(),
        [sizes(&[1, 5, 1, 5]), ints([3, 1, 0]), sizes(&[5, 1, 2, 3, 4, 5])].concat(),
        POINTS.map(f64::to_le_bytes).concat(),
        b"\n$EndNodes\n$Elements\n".to_vec(),
        [sizes(&[1, 1, 1, 1]), ints([3, 1, 4]), sizes(&[1, 1, 1, 2, 3, 4])].concat(),
        b"\n$EndElements\n".to_vec(),
    ]
    .concat()
}

fn vtk(version: &str, cells: &str) -> String {
    format!(
        "# vtk DataFile Version {version}\nA title\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 5 double\n{LINES}{cells}\n\
         CELL_TYPES 3\n5 10 14\n"
    )
}

fn binary_vtk() -> Vec<u8> {
    [
        b"# vtk DataFile Version 3.0\n\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS 5 float\n".to_vec(),
        POINTS.map(|it| (it as f32).to_be_bytes()).concat(),
        b"\nCELLS 1 5\n".to_vec(),
        [4, 0, 1, 2, 3].map(i32::to_be_bytes).concat(),
        b"\nCELL_TYPES 1\n\0\0\0\x0a\n".to_vec(),
    ]
    .concat()
}

/// `points` is the rest of the points' array: its format and its content.
fn vtu(attributes: &str, points: &str, appended: &str) -> String {
    format!(
        r#"<VTKFile type="UnstructuredGrid" byte_order="LittleEndian" {attributes}><UnstructuredGrid>
<Piece NumberOfPoints="5" NumberOfCells="2"><Points>
<DataArray type="Float64" NumberOfComponents="3" {points}</DataArray></Points><Cells>
<DataArray type="Int32" Name="connectivity" format="ascii">0 1 2 0 1 2 3</DataArray>
<DataArray type="Int32" Name="offsets" format="ascii">3 7</DataArray>
<DataArray type="UInt8" Name="types" format="ascii">5 10</DataArray>
</Cells></Piece></UnstructuredGrid>{appended}</VTKFile>"#
    )
}

/// The points as one zlib block, which claims to unpack to `size` bytes.
fn zlib_vtu(size: u32) -> String {
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(&POINTS.map(f64::to_le_bytes).concat()).unwrap();
    let packed = packed.finish().unwrap();
    let header = [1, size, size, packed.len() as u32].map(u32::to_le_bytes).concat();
    let text = BASE64_STANDARD.encode(header) + &BASE64_STANDARD.encode(packed);
    vtu(r#"compressor="vtkZLibDataCompressor""#, &format!(r#"format="binary">{text}"#), "")
}

/// With the count of skipped cells.
fn files() -> Vec<(MeshFormat, Vec<u8>, usize)> {
    let block =
        BASE64_STANDARD.encode([&120_u32.to_le_bytes()[..], &POINTS.map(f64::to_le_bytes).concat()].concat());
    let appended = format!(r#"<AppendedData encoding="base64">_{block}</AppendedData>"#);
    let offsets =
        "CELLS 4 12\nOFFSETS vtktypeint64\n0 3 7 12\nCONNECTIVITY vtktypeint64\n0 1 2 0 1 2 3 4 4 4 4 4";
    vec![
        (Msh, MSH_2.into(), 1),
        (Msh, MSH_2.replace('\n', "\r\n").into(), 1),
        (Msh, MSH_2.replace("$Elements\n3\n", "$Elements\n4\n9 4 2 7 1 10 20 30 40\n").into(), 1),
        (Msh, msh_4().into(), 0),
        (Msh, binary_msh_4(), 0),
        (Medit, MEDIT.into(), 1),
        (Vtk, vtk("2.0", "CELLS 3 15\n3 0 1 2\n4 0 1 2 3\n5 4 4 4 4 4").into(), 1),
        (Vtk, vtk("5.1", offsets).into(), 1),
        (Vtk, binary_vtk(), 0),
        (Vtu, vtu("", &format!(r#"format="ascii">{LINES}"#), "").into(), 0),
        (Vtu, vtu("", &format!(r#"format="binary">{block}"#), "").into(), 0),
        (Vtu, vtu("", r#"format="appended" offset="0">"#, &appended).into(), 0),
        (Vtu, zlib_vtu(120).into(), 0),
    ]
}

fn read(format: MeshFormat, file: impl AsRef<[u8]>) -> Result<TetrahedralMesh, Error> {
    TetrahedralMesh::read(format, file.as_ref(), Deadline::NEVER)
}

#[test]
fn every_encoding_gives_the_same_element() {
    for (format, file, skipped) in files() {
        let mesh =
            read(format, &file).unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(&file)));
        let volume = mesh.measure(Deadline::NEVER).unwrap().signed_volume;
        assert_eq!((volume, mesh.skipped_cells()), (4.into(), skipped), "{format:?}");
    }
}

/// The element twice, once as a ghost, with a vector at each vertex, and metadata with a blank name.
fn annotated_vtk() -> String {
    format!(
        "# vtk DataFile Version 4.2\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 5 double\n{LINES}\
         METADATA\nCOMPONENT_NAMES\n\n\nup\n\nCELLS 2 10\n4 0 1 2 3\n4 0 1 2 3\nCELL_TYPES 2\n10 10\n\
         CELL_DATA 2\nFIELD FieldData 1\nvtkGhostType 1 2 unsigned_char\n1 0\nPOINT_DATA 5\nVECTORS flow double\n{LINES}"
    )
}

fn annotated_msh() -> String {
    format!("{MSH_2}$NodeData\n1\n\"flow\"\n1\n0\n3\n0\n3\n2\n30 0 3 0\n10 1 1 1\n$EndNodeData\n")
}

#[test]
fn a_files_own_fields_and_numbers_are_kept() {
    for (format, file, id) in [(Vtk, annotated_vtk(), 1), (Msh, annotated_msh(), 2)] {
        let mesh = read(format, &file).unwrap();
        assert_eq!(mesh.measure(Deadline::NEVER).unwrap().signed_volume, 4.into());
        assert_eq!(mesh.field_names(), ["flow"]);
        assert_eq!(mesh.field("flow").unwrap().at(2), Some(vec![0.into(), 3.into(), 0.into()]));
        assert_eq!(mesh.inspect(1, Deadline::NEVER).unwrap().worst[0].id, Some(id));
        assert_mutations_are_safe(file.as_bytes(), |file| read(format, file).err());
    }
}

#[test]
fn elements_and_polydata_serve_as_a_surface() {
    let polydata = format!(
        "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nPOINTS 5 float\n{LINES}\
         POLYGONS 1 4\n3 1 2 3\nTRIANGLE_STRIPS 2 9\n4 2 1 0 3\n3 0 3 2\n"
    );
    for (format, file, _) in files().into_iter().chain([(Vtk, polydata.clone().into(), 0)]) {
        assert_eq!(crate::volume(format, &file), "4", "{}", String::from_utf8_lossy(&file));
    }
    assert_mutations_are_safe(polydata.as_bytes(), |file| crate::read(Vtk, file).err());
}

#[test]
fn a_file_with_no_tetrahedra_or_false_sizes_is_refused() {
    for (format, file, words) in [
        (Medit, MEDIT.replace("Tetrahedra\n1\n1 2 3 4 0\n", ""), "no tetrahedra"),
        (Medit, MEDIT.replace("1 2 3 4 0", "1 2 3 6 0"), "6"),
        (Msh, MSH_2.replace("1 10 20 30 40", "1 10 20 30 41"), "41"),
        (Msh, MSH_2.replace("$Nodes\n5", "$Nodes\n4000000000"), "line "),
        (Vtu, zlib_vtu(u32::MAX), "limit"),
    ] {
        let message = read(format, file).map(drop).unwrap_err().to_string();
        assert!(message.contains(words), "no {words:?} in {message:?}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_or_has_the_whole_element() {
    for (format, file, _) in files() {
        for mesh in (0..file.len()).filter_map(|length| read(format, &file[..length]).ok()) {
            assert_eq!(mesh.measure(Deadline::NEVER).unwrap().signed_volume, 4.into(), "{format:?}");
        }
    }
}

#[test]
fn mutated_cell_files_are_read_or_refused() {
    for (format, file, _) in files() {
        assert_mutations_are_safe(&file, |file| read(format, file).err());
    }
}
