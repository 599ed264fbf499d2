//! One tetrahedron.

use exact_geometry_core::service::fields::OrientationName;
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool};
use exact_geometry_core::{Orientation, Point, Tetrahedron, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct MeasureTetrahedron;

arguments!(
    pub struct Arguments {
        /// The four corners A, B, C and D, each [x, y, z].
        vertices: [Point; 4],
        /// Add its edges, angles, faces and spheres.
        details: Option<bool>,
    }
);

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
    #[serde(flatten)]
    details: Option<Details>,
}

#[derive(Serialize, JsonSchema)]
struct Details {
    /// With details: of AB, AC, AD, BC, BD and CD, rounded.
    edge_lengths: [Numeral; 6],
    /// The angles between the faces along those, to at most 12 digits. Null if it is degenerate, like the last three.
    dihedral_degrees: Option<[Numeral; 6]>,
    /// Opposite A, B, C and D, rounded.
    face_areas: [Numeral; 4],
    /// Of the sphere that touches each face, rounded.
    inradius: Option<Numeral>,
    /// Of the sphere through the corners, rounded.
    circumradius: Option<Numeral>,
    /// The centre of that sphere.
    circumcenter: Option<[Numeral; 3]>,
}

impl Details {
    fn new(tetrahedron: &Tetrahedron, call: &Call) -> Self {
        let (center, squared_radius) = tetrahedron.circumsphere().unzip();
        Self {
            edge_lengths: tetrahedron.squared_edge_lengths().map(|square| call.root(&square)),
            dihedral_degrees: tetrahedron
                .dihedral_degrees()
                .map(|angles| angles.map(|angle| call.degrees(&angle))),
            face_areas: tetrahedron.squared_face_areas().map(|square| call.root(&square)),
            inradius: tetrahedron.inradius(call.digits_for_roots()).map(|radius| call.rounded(&radius)),
            circumradius: squared_radius.map(|square| call.root(&square)),
            circumcenter: center.map(|point| call.numbers(&point)),
        }
    }
}

impl Tool for MeasureTetrahedron {
    const NAME: &str = "measure_tetrahedron";
    const TITLE: &str = "Measure a tetrahedron";
    const DESCRIPTION: &str = "What does one tetrahedron A, B, C, D measure? Gives its volume, orientation and \
        centroid, and with details its angles and radii. It is degenerate only if the four \
        points are exactly coplanar. For many, use measure_tetrahedra.";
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
            details: (arguments.details == Some(true)).then(|| Details::new(&tetrahedron, call)),
        })
    }
}

const EXAMPLES: &[Example] = &[
    Example { title: "Corner of a box", arguments: r#"{"vertices":[[0,0,0],[2,0,0],[0,3,0],[0,0,4]]}"# },
    Example {
        title: "Angles and radii",
        arguments: r#"{"vertices":[[0,0,0],[3,0,0],[0,4,0],[0,0,12]],"details":true,"significant_digits":6}"#,
    },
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
