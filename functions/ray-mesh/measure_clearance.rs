//! Whether parts are apart, touch or overlap.

use exact_geometry_core::service::fields::{
    Extent, Label, Links, MeshFields, MeshList, Names, RepairReport, UnitField, warn_if_open,
};
use exact_geometry_core::service::words::mesh_label;
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Written};
use exact_geometry_core::{Clearance, ClearanceOptions, Mesh, Number, Relation, arguments};
use schemars::JsonSchema;
use serde::Serialize;

use super::skipping::skipping;

pub struct MeasureClearance;

arguments!(
    pub struct Arguments {
        /// Two or more meshes, each a file, arrays, a box or parts.
        #[schemars(length(min = 2))]
        meshes: Option<MeshList>,
        /// In place of meshes: one mesh, whose parts are the list. A URDF's joined links are skipped.
        assembly: Option<MeshFields>,
        /// Leave out the pairs that are apart by more than this. 0 finds the clashes of a large assembly quickly.
        within: Option<Number>,
        /// Pairs of indices or names that are not to be tried.
        skip: Option<Vec<[Label; 2]>>,
        /// relation is much the quickest; volume is the default; depth adds how deep each overlap is.
        #[schemars(extend("enum" = ["relation", "volume", "depth"]))]
        detail: Option<String>,
        /// List only the overlaps that may be deeper than this, with their depth. It hides an exporter's noise.
        deeper_than: Option<Number>,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
    /// One for each pair, in order.
    pairs: Vec<Written<Pair>>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Pair {
    /// The two indices in the list.
    meshes: [usize; 2],
    /// Each one's name, or null.
    names: [Option<String>; 2],
    /// overlapping if they share a volume, or an open one reaches inside the other; else touching if their faces meet; else apart. Within their tolerances, it is touching.
    #[schemars(extend("enum" = ["apart", "touching", "overlapping"]))]
    relation: &'static str,
    #[serde(flatten)]
    measures: Option<Measures>,
    #[serde(flatten)]
    depth: Option<DepthFields>,
}

#[derive(Serialize, JsonSchema)]
struct Measures {
    /// Between their faces, so above 0 for a part that is buried in another.
    squared_distance: Numeral,
    /// Rounded, to significant_digits or else 17.
    distance: Numeral,
    /// A nearest pair of points, one on each.
    points: [[Numeral; 3]; 2],
    /// A face of each that holds its point.
    faces: [usize; 2],
    /// The volume that they share, rounded. Null unless both are closed.
    overlap_volume: Option<Numeral>,
    /// The box around that volume, or null.
    overlap_bounds: Option<Extent>,
}

#[derive(Serialize, JsonSchema)]
struct DepthFields {
    /// How far one reaches into the other: at most the true value, and within 1% of it. Null unless they share a volume.
    depth: Option<Numeral>,
    /// Where that is, in the overlap.
    deepest_point: Option<[Numeral; 3]>,
}

impl Tool for MeasureClearance {
    const NAME: &str = "measure_clearance";
    const TITLE: &str = "Measure the clearance between parts";
    const DESCRIPTION: &str = "Do parts fit or clash? For each pair of meshes, or of an assembly's parts, says \
        whether they are apart, touching or overlapping, with their distance and the overlap's volume, bounds \
        and depth. Moving a mesh that is named by path does not read it again. For a part that moves, use check_motion.";
    const EXAMPLES: &[Example] = EXAMPLES;
    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mut options = ClearanceOptions::default();
        let is_brief = arguments.detail.as_deref() == Some("relation");
        options.depth = match arguments.detail.as_deref().unwrap_or_default() {
            "relation" if arguments.deeper_than.is_some() => {
                return Err(Failure::invalid("deeper_than needs each overlap's depth; leave detail out")
                    .within("detail"));
            }
            "" | "relation" | "volume" => arguments.deeper_than.is_some(),
            "depth" => true,
            _ => return Err(Failure::invalid("give relation, volume or depth").within("detail")),
        };
        let is_assembly = arguments.meshes.as_ref().is_none_or(MeshList::is_empty);
        let meshes = list_of(arguments.meshes, arguments.assembly, call)?;
        let names: Vec<Names> = meshes.iter().map(|mesh| [mesh.name(), mesh.object_name()]).collect();
        let is_listed = skipping(&arguments.skip.unwrap_or_default(), &names, call)?;
        let links = Links::of(&meshes).filter(|_| is_assembly);
        let is_skipped =
            |pair| is_listed(pair) || links.as_ref().is_some_and(|links| links.are_neighbours(pair));
        options.skip = Some(&is_skipped);
        options.within = arguments.within;
        options.deeper_than = arguments.deeper_than;
        let pair = |meshes: [usize; 2], relation| Pair {
            meshes,
            names: meshes.map(|at| names[at][0].map(Into::into)),
            relation: match relation {
                Relation::Apart => "apart",
                Relation::Touching => "touching",
                Relation::Overlapping => "overlapping",
            },
            measures: None,
            depth: None,
        };
        let measured = |found: &Clearance| Pair {
            measures: Some(Measures {
                squared_distance: call.number(&found.squared_distance),
                distance: call.root(&found.squared_distance),
                points: found.points.each_ref().map(|point| call.numbers(point)),
                faces: found.faces,
                overlap_volume: found.overlap_volume.as_ref().map(|volume| call.rounded(volume)),
                overlap_bounds: found.overlap_bounds.as_ref().map(|bounds| Extent::new(bounds, call)),
            }),
            depth: options.depth.then(|| DepthFields {
                depth: found.depth.as_ref().map(|depth| call.lower_bound(&depth.distance)),
                deepest_point: found.depth.as_ref().map(|depth| call.numbers(&depth.point)),
            }),
            ..pair(found.meshes, found.relation)
        };
        let pairs = if is_brief {
            let relations = Mesh::relations(&meshes, &options, call.context)?;
            relations
                .into_iter()
                .map(|(meshes, relation)| call.write(&pair(meshes, relation)))
                .collect::<Result<_, _>>()?
        } else {
            let clearances = Mesh::clearances_with(&meshes, &options, call.digits_for_roots(), call.context)?;
            clearances.iter().map(|found| call.write(&measured(found))).collect::<Result<_, _>>()?
        };
        let labelled = meshes.iter().enumerate().map(|(at, mesh)| (mesh_label(at, mesh), mesh));
        warn_if_open(
            labelled,
            "a part that is buried there goes unnoticed, and no overlap with it is weighed",
            call,
        )?;
        Ok(Output {
            pairs,
            repairs: RepairReport::of(call)?,
            warnings: call.warnings(),
            unit: UnitField::of(call),
        })
    }
}

fn list_of(
    meshes: Option<MeshList>,
    assembly: Option<MeshFields>,
    call: &Call,
) -> Result<Vec<Mesh>, Failure> {
    let (meshes, key, too_few) = match (meshes, assembly) {
        (Some(meshes), assembly) if assembly.as_ref().is_none_or(MeshFields::is_blank) => {
            (meshes.into_meshes(call)?, "meshes", "a clearance needs two meshes or more; add one")
        }
        (meshes, Some(assembly)) if meshes.as_ref().is_none_or(MeshList::is_empty) => (
            assembly.into_parts_at("assembly", call)?,
            "assembly",
            "a clearance needs two parts or more; list several files in meshes instead",
        ),
        (None, None) => return Err(Failure::missing("add it, or an assembly").within("meshes")),
        _ => {
            return Err(
                Failure::invalid("meshes gives the list already; leave one of them out").within("assembly")
            );
        }
    };
    if meshes.len() < 2 { Err(Failure::invalid(too_few).within(key)) } else { Ok(meshes) }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A gap",
        arguments: r#"{"meshes":[{"box_min":[0,0,0],"box_max":[4,3,1]},
            {"box_min":[-1,-1,-1],"box_max":[1,1,1],"rotate":{"axis":[1,1,0],"degrees":40},"translate":[2,1,"3.5"]}],
            "significant_digits":6}"#,
    },
    Example {
        title: "Crossed bars",
        arguments: r#"{"meshes":[{"box_min":[-4,-1,0],"box_max":[4,1,1]},{"box_min":[-1,-4,"0.9"],"box_max":[1,4,2]}],
            "detail":"depth"}"#,
    },
    Example {
        title: "Touching, within 0",
        arguments: r#"{"meshes":[{"box_min":[0,0,0],"box_max":["0.3",1,1]},
            {"box_min":["0.1",0,0],"box_max":[1,1,"0.5"],"translate":["0.2",0,0]},{"box_min":[2,0,0],"box_max":[3,1,1]}],
            "within":0}"#,
    },
];
