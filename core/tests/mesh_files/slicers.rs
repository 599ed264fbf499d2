//! A slicer's project is read as it would be printed.

use exact_geometry_core::MeshFormat::ThreeMf;
use exact_geometry_core::{Context, Mesh, Solid};
use zip::CompressionMethod;

use crate::read;
use crate::scenes::{model, package_with};

/// A square prism about the z axis: half its width, and its two heights.
type Block = (i32, f64, f64);

const BODY: Block = (5, 0.0, 10.0);
const PIT: Block = (3, 5.0, 12.0);
const PLUG: Block = (1, 5.0, 10.0);

/// Each block has twelve triangles, and its top comes last.
fn object(id: usize, attributes: &str, blocks: &[Block], triangle_count: usize) -> String {
    const SIDES: [[usize; 4]; 6] =
        [[0, 2, 3, 1], [0, 1, 5, 4], [1, 3, 7, 5], [3, 2, 6, 7], [2, 0, 4, 6], [4, 5, 7, 6]];
    let (mut vertices, mut triangles) = (String::new(), Vec::new());
    for (at, &(half, low, high)) in blocks.iter().enumerate() {
        for corner in 0..8 {
            let [x, y] = [1, 2].map(|bit| if corner & bit == 0 { -half } else { half });
            vertices += &format!(r#"<vertex x="{x}" y="{y}" z="{}"/>"#, if corner < 4 { low } else { high });
        }
        for [a, b, c, d] in SIDES.map(|side| side.map(|corner| 8 * at + corner)) {
            triangles
                .extend([(b, c), (c, d)].map(|(u, v)| format!(r#"<triangle v1="{a}" v2="{u}" v3="{v}"/>"#)));
        }
    }
    triangles.truncate(triangle_count);
    format!(
        r#"<object id="{id}" {attributes}><mesh><vertices>{vertices}</vertices><triangles>{}</triangles></mesh></object>"#,
        triangles.concat()
    )
}

fn project(resources: &str, build: &str, marks: Option<(&str, &str)>) -> Mesh {
    let marks = marks.map(|(name, text)| (format!("Metadata/{name}"), text));
    read(ThreeMf, package_with(CompressionMethod::Stored, &[model(resources, build)], marks)).unwrap()
}

fn prusa_2(volumes: &[(&str, Block)], missing: usize) -> Mesh {
    let count = 12 * volumes.len() - missing;
    let mark = |(at, (kind, _)): (usize, &(&str, Block))| {
        format!(
            r#"<volume firstid="{}" lastid="{}"><metadata key="name" value="volume {at}"/><metadata key="volume_type" value="{kind}"/></volume>"#,
            12 * at,
            (12 * at + 11).min(count - 1)
        )
    };
    let marks: String = volumes.iter().enumerate().map(mark).collect();
    let config =
        format!(r#"<config><object id="1"><metadata key="name" value="whole"/>{marks}</object></config>"#);
    let blocks: Vec<Block> = volumes.iter().map(|it| it.1).collect();
    project(
        &object(1, "", &blocks, count),
        r#"<item objectid="1"/>"#,
        Some(("Slic3r_PE_model.config", &config)),
    )
}

fn material(mesh: &Mesh) -> String {
    Solid::new(mesh, Context::default()).unwrap().volume(9, Context::default()).unwrap().to_decimal(9)
}

#[test]
fn a_negative_volume_cuts_only_those_before_it_and_each_is_a_named_part() {
    let mesh = prusa_2(&[("ModelPart", BODY), ("NegativeVolume", PIT), ("ModelPart", PLUG)], 0);
    assert_eq!(material(&mesh), "840");
    assert_eq!(mesh.part_names(), ["volume 0", "volume 2"].map(|name| Some(name.into())));
    let plug = mesh.select_parts(&[1]).unwrap();
    assert_eq!((material(&plug).as_str(), plug.object_name()), ("20", Some("whole")));
    assert_eq!(material(&prusa_2(&[("NegativeVolume", PIT), ("ModelPart", BODY)], 0)), "1000");
}

#[test]
fn prusa_slicer_3_marks_volumes_and_copies() {
    let whole = r#"<object id="3"><components><component objectid="1"/><component objectid="2"/></components></object>"#;
    let resources = [object(1, "", &[BODY], 12), object(2, "", &[PIT], 12), whole.into()].concat();
    let build = r#"<item objectid="3"/><item objectid="3" transform="1 0 0 0 1 0 0 0 1 50 0 0"/>"#;
    for (kind, is_second_printed, volume) in [
        ("NegativeVolume", true, "1640"),
        ("NegativeVolume", false, "820"),
        ("SupportBlocker", false, "1000"),
    ] {
        let json = format!(
            r#"{{"objects": [{{"id": 3, "volumes": [{{"id": 1, "type": "ModelPart"}}, {{"id": 2, "type": "{kind}"}}],
            "instances": [{{"ord": 1, "printable": {is_second_printed}}}]}}]}}"#
        );
        assert_eq!(material(&project(&resources, build, Some(("PrusaSlicer3_project.json", &json)))), volume);
    }
}

#[test]
fn only_a_slicers_project_loses_what_lies_below_the_bed() {
    let sunken = (5, -4.0, 6.0);
    assert_eq!(material(&prusa_2(&[("ModelPart", sunken), ("ModelPart", (1, -9.0, -8.0))], 0)), "600");
    assert_eq!(material(&prusa_2(&[("ModelPart", (5, -0.0001, 10.0))], 0)), "1000.01");
    assert_eq!(material(&project(&object(1, "", &[sunken], 12), r#"<item objectid="1"/>"#, None)), "1000");
    let without_top = prusa_2(&[("ModelPart", sunken)], 2);
    assert_eq!(without_top.area(9, Context::default()).unwrap().to_decimal(9), "240");
}

#[test]
fn supports_and_surfaces_are_left_out() {
    for kind in ["support", "solidsupport", "surface", "other"] {
        let resources = object(1, "", &[BODY], 12) + &object(2, &format!(r#"type="{kind}""#), &[PIT], 12);
        assert_eq!(
            material(&project(&resources, r#"<item objectid="1"/><item objectid="2"/>"#, None)),
            "1000"
        );
    }
}
