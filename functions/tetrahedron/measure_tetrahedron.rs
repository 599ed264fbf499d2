//! One tetrahedron.

use exact_geometry_core::service::fields::OrientationName;
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool};
use exact_geometry_core::{Orientation, Point, Tetrahedron, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct MeasureTetrahedron;

arguments! {
    pub struct Arguments {
        /// The four corners A, B, C and D, each [x, y, z].
        vertices: [Point; 4],
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// det(B-A, C-A, D-A).
    determinant: Numeral,
    /// A sixth of the determinant.
    signed_volume: Numeral,
    /// The signed volume without its sign.
    volume: Numeral,
    /// The sign of the determinant.
    orientation: OrientationName,
    /// Whether the four corners lie exactly in one plane.
    degenerate: bool,
    /// The centre of mass of the solid. Null if it is degenerate.
    solid_centroid: Option<[Numeral; 3]>,
    /// The mean of the four corners.
    vertex_mean: [Numeral; 3],
}

impl Tool for MeasureTetrahedron {
    const NAME: &str = "measure_tetrahedron";
    const TITLE: &str = "Measure a tetrahedron";
    const DESCRIPTION: &str = "Gives the volume, orientation and centroid of the tetrahedron A, B, C, D. It is \
        positive if det(B-A, C-A, D-A) is above 0, and degenerate only if the four points are exactly coplanar.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let tetrahedron = Tetrahedron::new(arguments.vertices);
        let signed_volume = tetrahedron.signed_volume();
        let degenerate = Orientation::of(&signed_volume) == Orientation::Degenerate;
        let vertex_mean = call.numbers(&tetrahedron.vertex_mean());
        Ok(Output {
            determinant: call.number(&tetrahedron.determinant()),
            signed_volume: call.number(&signed_volume),
            volume: call.number(&signed_volume.abs()),
            orientation: OrientationName::of(&signed_volume),
            degenerate,
            solid_centroid: (!degenerate).then(|| vertex_mean.clone()),
            vertex_mean,
        })
    }
}

const EXAMPLES: &[Example] = &[
    Example { title: "Corner of a box", arguments: r#"{"vertices":[[0,0,0],[2,0,0],[0,3,0],[0,0,4]]}"# },
    Example { title: "Inverted", arguments: r#"{"vertices":[[0,0,0],[0,3,0],[2,0,0],[0,0,4]]}"# },
    Example {
        title: "Sliver",
        arguments: r#"{"vertices":[[0,0,0],[1,0,"1/3"],[0,1,"1/3"],[1,1,"0.66666666666666666667"]]}"#,
    },
    Example {
        title: "Exactly flat",
        arguments: r#"{"vertices":[[0,0,0],[1,0,"0.1"],[0,1,"0.2"],[1,1,"0.3"]]}"#,
    },
];
