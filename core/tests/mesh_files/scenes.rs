//! 3MF and glTF: formats that place shared meshes. The tetrahedron in each has volume 4.

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use exact_geometry_core::Deadline;
use exact_geometry_core::MeshFormat::{Gltf, ThreeMf};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::damage::assert_mutations_are_safe;
use crate::{read, volume};

const OBJECT: &str = r#"<object id="1"><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="2" y="0" z="0"/><vertex x="0" y="3" z="0"/><vertex z="4.0" y="0" x="0"/>
</vertices><triangles><triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/>
<triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/></triangles></mesh></object>"#;

pub fn model(resources: &str, build: &str) -> String {
    format!(
        r#"<model unit="inch" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06"
xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02">
<resources>{resources}</resources><build>{build}</build></model>"#
    )
}

/// The first model is the root.
fn package(method: CompressionMethod, models: &[String]) -> Vec<u8> {
    package_with(method, models, None)
}

pub fn package_with(method: CompressionMethod, models: &[String], other: Option<(String, &str)>) -> Vec<u8> {
    let relationships = r#"<Relationships><Relationship Target="/3D/0.model" Id="r"
Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    let named = models.iter().enumerate().map(|(at, model)| (format!("3D/{at}.model"), &**model));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in named.chain([("_rels/.rels".into(), relationships)]).chain(other) {
        archive.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn volume_3mf(models: &[String]) -> String {
    volume(ThreeMf, package(CompressionMethod::Deflated, models))
}

#[test]
fn a_3mf_is_its_build_items_with_their_transforms() {
    let mirrored = r#"<item objectid="1"/><item objectid="1" transform="-0.1 0 0 0 1 0 0 0 1 9 0 0"/>"#;
    assert_eq!(volume_3mf(&[model(OBJECT, mirrored)]), "22/5");
    let assembly = r#"<object id="2"><components>
<component p:path="/3D/1.model" objectid="1" transform="2 0 0 0 1 0 0 0 1 0 0 0"/></components></object>"#;
    let files =
        [model(assembly, r#"<item objectid="2" transform="1 0 0 0 3 0 0 0 1 0 0 0"/>"#), model(OBJECT, "")];
    assert_eq!(volume_3mf(&files), "24");
    let mesh = read(ThreeMf, package(CompressionMethod::Stored, &files)).unwrap();
    assert_eq!(mesh.inspect(0, Deadline::NEVER).unwrap().unit, Some("inch"));
}

#[test]
fn a_3mf_that_cannot_be_read_whole_is_refused() {
    let holding = |id: usize, other: usize| {
        let component = format!(r#"<component objectid="{other}"/>"#).repeat(10);
        format!(r#"<object id="{id}"><components>{component}</components></object>"#)
    };
    let endless: String = (2..30).map(|id| holding(id, id - 1)).collect();
    for (resources, id, words) in [
        (OBJECT.replace("</mesh>", "<b:beamlattice/></mesh>"), 1, "lattice"),
        (OBJECT.replace(r#"v3="1""#, r#"v3="4""#), 1, "vertex"),
        (OBJECT.into(), 7, "7"),
        (holding(2, 2), 2, "itself"),
        (format!("{OBJECT}{endless}"), 29, "over 20000000 triangles"),
    ] {
        let message = volume_3mf(&[model(&resources, &format!(r#"<item objectid="{id}"/>"#))]);
        assert!(message.contains(words), "no {words:?} in {message:?}");
    }
}

/// A slicer's project: the tetrahedron, and a copy of half its size in its corner, in the role `kind`.
fn bambu_project(kind: &str) -> [String; 3] {
    let half = r#"transform="0.5 0 0 0 0.5 0 0 0 0.5 0 0 0""#;
    let assembly = format!(
        r#"{OBJECT}<object id="2"><components><component objectid="1"/><component objectid="1" {half}/></components></object>"#
    );
    let settings = format!(
        r#"<config><object id="2"><metadata key="name" value="A &amp; B"/><part id="1" subtype="normal_part"/><part id="1" subtype="{kind}"/></object></config>"#
    );
    [model(&assembly, r#"<item objectid="2"/>"#), "Metadata/model_settings.config".into(), settings]
}

/// The same as PrusaSlicer writes it, in one mesh.
fn prusa_project(kind: &str) -> [String; 3] {
    let corners =
        r#"<vertex x="1" y="0" z="0"/><vertex x="0" y="1.5" z="0"/><vertex x="0" y="0" z="2"/></vertices>"#;
    let faces = r#"<triangle v1="0" v2="5" v3="4"/><triangle v1="0" v2="4" v3="6"/><triangle v1="0" v2="6" v3="5"/>
        <triangle v1="4" v2="5" v3="6"/></triangles>"#;
    let object = OBJECT.replace("</vertices>", corners).replace("</triangles>", faces);
    let settings = format!(
        r#"<config><object id="1"><volume firstid="0" lastid="3"/><volume firstid="4" lastid="7">
        <metadata type="volume" key="volume_type" value="{kind}"/></volume></object></config>"#
    );
    [model(&object, r#"<item objectid="1"/>"#), "Metadata/Slic3r_PE_model.config".into(), settings]
}

fn packed([model, name, settings]: &[String; 3]) -> Vec<u8> {
    package_with(CompressionMethod::Stored, std::slice::from_ref(model), Some((name.clone(), settings)))
}

#[test]
fn a_slicers_project_is_what_would_be_printed() {
    for (bambu, prusa, want) in [
        ("normal_part", "ModelPart", "9/2"),
        ("negative_part", "NegativeVolume", "7/2"),
        ("modifier_part", "ParameterModifier", "4"),
        ("support_blocker", "SupportBlocker", "4"),
        ("support_enforcer", "SupportEnforcer", "4"),
    ] {
        let volumes = [bambu_project(bambu), prusa_project(prusa)].map(|it| volume(ThreeMf, packed(&it)));
        assert_eq!(volumes, [want; 2], "{bambu}");
    }
    let carved = read(ThreeMf, packed(&bambu_project("negative_part"))).unwrap();
    assert_eq!(carved.part_names(), [Some("A & B".into())]);

    let support = OBJECT.replace(r#"id="1""#, r#"id="2" type="support""#);
    let items = r#"<item objectid="1"/><item objectid="1" printable="0"/><item objectid="2"/>"#;
    assert_eq!(volume_3mf(&[model(&format!("{OBJECT}{support}"), items)]), "4");
}

/// Four corners, then a strip that wraps them, then a list of triangles.
fn buffer() -> Vec<u8> {
    let corners = [0_f32, 0., 0., 2., 0., 0., 0., 3., 0., 0., 0., 4.].map(f32::to_le_bytes).concat();
    [&corners[..], &[0, 2, 1, 3, 0, 2, 0, 0], &[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]].concat()
}

fn document(uri: &str) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],
"nodes":[{{"scale":[2,1,1],"children":[1,2]}},{{"mesh":0}},{{"mesh":1,"translation":[9,0,0],"scale":[1,-0.5,1]}},{{"mesh":0}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1,"mode":5}}]}},
{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":2}}]}}],
"accessors":[{{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"}},
{{"bufferView":0,"byteOffset":48,"componentType":5121,"count":6,"type":"SCALAR"}},
{{"bufferView":0,"byteOffset":56,"componentType":5121,"count":12,"type":"SCALAR"}}],
"bufferViews":[{{"buffer":0,"byteLength":68}}],"buffers":[{{{uri}"byteLength":68}}]}}"#
    )
}

fn gltf() -> String {
    document(&format!(
        r#""uri":"data:application/octet-stream;base64,{}","#,
        BASE64_STANDARD.encode(buffer())
    ))
}

fn glb() -> Vec<u8> {
    let json = document("");
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let word = |value: usize| (value as u32).to_le_bytes();
    let chunks = [&word(json.len()), b"JSON", json.as_bytes(), &word(68), b"BIN\0", &buffer()].concat();
    [b"glTF", &word(2), &word(12 + chunks.len()), &chunks[..]].concat()
}

#[test]
fn a_gltf_is_its_default_scene() {
    assert_eq!([volume(Gltf, gltf()), volume(Gltf, glb())], ["12", "12"]);
}

/// The tetrahedron under `nodes`. Accessors 2 and 3 bind each corner to joint 0, and 4 holds the corners again.
fn rigged(nodes: &str) -> String {
    let weights = [1_f32, 0., 0., 0.].map(f32::to_le_bytes).concat().repeat(4);
    let data = BASE64_STANDARD.encode([buffer(), vec![0; 16], weights].concat());
    format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0,1]}}],"nodes":[{nodes}],"skins":[{{"joints":[1]}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3}},"indices":1}}]}}],
"accessors":[{{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"}},
  {{"bufferView":0,"byteOffset":56,"componentType":5121,"count":12,"type":"SCALAR"}},
  {{"bufferView":0,"byteOffset":68,"componentType":5121,"count":4,"type":"VEC4"}},
  {{"bufferView":0,"byteOffset":84,"componentType":5126,"count":4,"type":"VEC4"}},
  {{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"}}],
"bufferViews":[{{"buffer":0,"byteLength":148}}],
"buffers":[{{"uri":"data:application/octet-stream;base64,{data}","byteLength":148}}]}}"#
    )
}

const SKINNED: &str = r#"{"mesh":0,"skin":0,"scale":[5,5,5]},{"scale":[3,1,1]}"#;
const INSTANCED: &str =
    r#"{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":4}}}},null"#;

#[test]
fn a_gltf_is_posed_as_a_viewer_shows_it() {
    let hidden = r#"{"mesh":0},{"mesh":0,"scale":[0,0,0],"translation":[99,0,0]}"#;
    assert_eq!([SKINNED, INSTANCED, hidden].map(|nodes| volume(Gltf, rigged(nodes))), ["12", "16", "4"]);
    assert_eq!(read(Gltf, rigged(hidden)).unwrap().triangles().len(), 4);
}

#[test]
fn mutated_projects_and_rigs_are_read_or_refused() {
    for [model, name, settings] in [bambu_project("negative_part"), prusa_project("NegativeVolume")] {
        assert_mutations_are_safe(settings.as_bytes(), |text| {
            read(ThreeMf, packed(&[model.clone(), name.clone(), String::from_utf8_lossy(text).into()])).err()
        });
    }
    for nodes in [SKINNED, INSTANCED] {
        assert_mutations_are_safe(rigged(nodes).as_bytes(), |file| read(Gltf, file).err());
    }
}

#[test]
fn a_gltf_that_cannot_be_read_whole_is_refused() {
    let draco = r#""extensionsRequired":["KHR_draco_mesh_compression"],"scene":0"#;
    for (file, words) in [
        (gltf().replace(r#""scene":0"#, draco), "KHR_draco_mesh_compression"),
        (gltf().replace("[1,2]", "[1,0]"), "holds itself"),
        (gltf().replace(r#""count":12"#, r#""count":4000000002"#), "over the limit"),
        (gltf().replace(r#""count":12"#, r#""count":15"#), "accessor"),
        (document(r#""uri":"beside.bin","#), "beside.bin"),
    ] {
        let message = volume(Gltf, file);
        assert!(message.contains(words), "no {words:?} in {message:?}");
    }
}

#[test]
fn mutated_scenes_are_read_or_refused() {
    let sound = model(OBJECT, r#"<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 0"/>"#);
    let repacked = |text: &[u8]| package(CompressionMethod::Stored, &[String::from_utf8_lossy(text).into()]);
    assert_mutations_are_safe(sound.as_bytes(), |text| read(ThreeMf, repacked(text)).err());
    for (format, file) in [(ThreeMf, repacked(sound.as_bytes())), (Gltf, gltf().into()), (Gltf, glb())] {
        assert_mutations_are_safe(&file, |file| read(format, file).err());
    }
}
