//! The thinnest wall of a closed mesh.

use exact_geometry_core::service::fields::{FewListed, MeshFields, ObjectListing, RepairReport};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within};
use exact_geometry_core::{Number, Solid, Wall, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct MeasureThickness;

arguments! {
    pub struct Arguments {
        /// A closed mesh: a file, arrays, a box or parts.
        mesh: MeshFields,
        /// List the faces that are thinner than this, as thin_faces.
        below: Option<Number>,
        ..lists: FewListed,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    warnings: Warnings,
    /// How many triangles have material on exactly one side, and so gave a sample.
    sample_count: usize,
    /// The thinnest sample, at the lowest face in a tie. Null if there is none.
    thinnest: Option<Sample>,
    /// The samples' median thickness, rounded; the lower one of two.
    median: Option<Numeral>,
    /// With below: the faces that are thinner than it, thinnest first and then by index.
    #[serde(skip_serializing_if = "Option::is_none")]
    thin_faces: Option<ObjectListing<Sample>>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Sample {
    /// The face that the ray starts on.
    face_index: usize,
    /// Where it starts: the centroid of the face's thinnest triangle.
    point: [Numeral; 3],
    /// Where it leaves the material.
    exit_point: [Numeral; 3],
    /// The square of the thickness, which is exact.
    squared_thickness: Numeral,
    /// Rounded, to significant_digits or else 17.
    thickness: Numeral,
}

impl Tool for MeasureThickness {
    const NAME: &str = "measure_thickness";
    const TITLE: &str = "Measure wall thickness";
    const DESCRIPTION: &str = "How thick are the walls, typically? Samples a closed mesh with one ray from each \
        triangle, and gives the least and the median. It can miss a thin wall, and a sharp edge \
        reads as thin. To check a least thickness, use find_thin_walls, which proves its answer.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mesh = arguments.mesh.into_mesh(call)?;
        let below = arguments.below.as_ref();
        let found = Solid::new(&mesh, call.context).within("mesh")?.thickness(
            below,
            arguments.lists.most(),
            call.context,
        )?;
        call.warn("sampled", "one ray for each triangle can miss a thin wall, and reads a sharp edge as thin; use find_thin_walls for a proof");
        let describe = |wall: &Wall| Sample {
            face_index: wall.face,
            point: call.numbers(&wall.point),
            exit_point: call.numbers(&wall.exit_point),
            squared_thickness: call.number(&wall.squared_thickness),
            thickness: call.root(&wall.squared_thickness),
        };
        Ok(Output {
            sample_count: found.sample_count,
            thinnest: found.thinnest.as_ref().map(describe),
            median: found.squared_median.map(|square| call.root(&square)),
            thin_faces: below.map(|_| ObjectListing::new(&found.thin_faces, call, describe)).transpose()?,
            repairs: RepairReport::of(call)?,
            warnings: call.warnings(),
        })
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A bracket",
        arguments: r#"{"mesh":{"parts":[{"box_min":[0,0,0],"box_max":[6,4,1]},{"box_min":[0,0,0],"box_max":["0.4",4,5]}]},
            "below":"0.5"}"#,
    },
    Example {
        title: "Around a cavity",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[9,0,0],[0,9,0],[0,0,9],[1,1,1],[6,1,1],[1,6,1],[1,1,6]],
            "triangles":[[0,2,1],[0,1,3],[0,3,2],[1,2,3],[4,5,6],[4,7,5],[4,6,7],[5,7,6]]},"significant_digits":6}"#,
    },
];
