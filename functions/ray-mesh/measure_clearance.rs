//! Whether parts are apart, touch or overlap.

use exact_geometry_core::service::fields::{MeshList, RepairReport};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Written};
use exact_geometry_core::{Clearance, Mesh, Number, Relation, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct MeasureClearance;

arguments! {
    pub struct Arguments {
        /// Two or more meshes, each a file, arrays, a box or parts.
        #[schemars(length(min = 2))]
        meshes: MeshList,
        /// Leave out the pairs that are apart by more than this. 0 finds the clashes of a large assembly quickly.
        within: Option<Number>,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    warnings: Warnings,
    /// One for each pair, in order.
    pairs: Vec<Written<Pair>>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Pair {
    /// The two indices in meshes.
    meshes: [usize; 2],
    /// overlapping if both are closed and share a volume; else touching if their faces meet; else apart.
    relation: &'static str,
    /// Between their faces, so above 0 for a part that is buried in another.
    squared_distance: Numeral,
    /// Rounded, to significant_digits or else 17.
    distance: String,
    /// A nearest pair of points, one on each.
    points: [[Numeral; 3]; 2],
    /// A face of each that holds its point.
    faces: [usize; 2],
    /// The volume that they share, rounded. Null unless both are closed.
    overlap_volume: Option<Numeral>,
}

impl Tool for MeasureClearance {
    const NAME: &str = "measure_clearance";
    const TITLE: &str = "Measure the clearance between parts";
    const DESCRIPTION: &str = "For each pair of meshes, says with no tolerance whether they are apart, touching or \
        overlapping, and gives their distance, a nearest pair of points and the overlap's volume. Use it for fit and \
        clash. Only closed meshes can overlap. Moving a mesh that is named by path does not read it again.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let meshes = arguments.meshes.into_meshes(call)?;
        if meshes.len() < 2 {
            return Err(Failure::invalid("a clearance needs two meshes or more; add one").within("meshes"));
        }
        let describe = |pair: &Clearance| Pair {
            meshes: pair.meshes,
            relation: match pair.relation {
                Relation::Apart => "apart",
                Relation::Touching => "touching",
                Relation::Overlapping => "overlapping",
            },
            squared_distance: call.number(&pair.squared_distance),
            distance: call.root(&pair.squared_distance),
            points: pair.points.each_ref().map(|point| call.numbers(point)),
            faces: pair.faces,
            overlap_volume: pair.overlap_volume.as_ref().map(|volume| call.rounded(volume)),
        };
        let pairs =
            Mesh::clearances(&meshes, arguments.within.as_ref(), call.digits_for_roots(), call.context)?;
        let pairs = pairs.iter().map(|pair| call.write(&describe(pair))).collect::<Result<_, _>>()?;
        Ok(Output { pairs, repairs: RepairReport::of(call)?, warnings: call.warnings() })
    }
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
        arguments: r#"{"meshes":[{"box_min":[-4,-1,0],"box_max":[4,1,1]},{"box_min":[-1,-4,"0.9"],"box_max":[1,4,2]}]}"#,
    },
    Example {
        title: "Touching, within 0",
        arguments: r#"{"meshes":[{"box_min":[0,0,0],"box_max":["0.3",1,1]},
            {"box_min":["0.1",0,0],"box_max":[1,1,"0.5"],"translate":["0.2",0,0]},{"box_min":[2,0,0],"box_max":[3,1,1]}],
            "within":0}"#,
    },
];
