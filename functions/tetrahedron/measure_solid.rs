//! The solid within a closed mesh.

use exact_geometry_core::fields::{MassFields, MeshFields, OrientationName};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool};
use exact_geometry_core::{ErrorKind, Number, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct MeasureSolid;

arguments! {
    pub struct Arguments {
        /// A closed, consistently wound surface: vertices and triangles, or a file.
        mesh: MeshFields,
        /// Mass for each unit of volume. Above 0; 1 by default.
        density: Option<Number>,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// Positive if the normals point out.
    signed_volume: Numeral,
    /// The signed volume without its sign.
    volume: Numeral,
    /// The sign of the signed volume.
    orientation: OrientationName,
    /// How many sets of faces are joined by edges: bodies and cavities.
    shell_count: usize,
    #[serde(flatten)]
    mass: MassFields,
}

impl Tool for MeasureSolid {
    const NAME: &str = "measure_solid";
    const TITLE: &str = "Measure a solid";
    const DESCRIPTION: &str = "Gives the volume, mass, centre of mass and inertia of a closed, consistently wound \
        mesh, given as arrays or as an OBJ, STL, OFF or PLY file. A shell wound against the largest is a cavity and \
        subtracts. Where shells overlap, the volume counts twice. An open mesh or a flipped body is refused, with the \
        fix.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mesh = arguments.mesh.into_mesh(call.deadline)?;
        let density = arguments.density.unwrap_or(Number::from(1));
        let measures = mesh.measure(&density, call.deadline).map_err(|error| match error.kind() {
            ErrorKind::Open | ErrorKind::Wound => Failure::from(error).within("mesh"),
            _ => error.into(),
        })?;
        Ok(Output {
            signed_volume: call.number(&measures.signed_volume),
            volume: call.number(&measures.signed_volume.abs()),
            orientation: OrientationName::of(&measures.signed_volume),
            shell_count: measures.shell_count,
            mass: MassFields::new(&measures.mass_properties, call),
        })
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "Pyramid",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[4,0,0],[4,4,0],[0,4,0],[2,2,3]],
            "triangles":[[0,2,1],[0,3,2],[0,1,4],[1,2,4],[2,3,4],[3,0,4]]}}"#,
    },
    Example {
        title: "With a cavity",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[9,0,0],[0,9,0],[0,0,9],[1,1,1],[6,1,1],[1,6,1],[1,1,6]],
            "triangles":[[0,2,1],[0,1,3],[0,3,2],[1,2,3],[4,5,6],[4,7,5],[4,6,7],[5,7,6]]},
            "density":"7.85","significant_digits":6}"#,
    },
    Example {
        title: "Welded CAD noise",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[1,0,0],[0,1,0],[0,0,1],["4e-19",0,1]],
            "triangles":[[0,2,1],[0,1,3],[0,3,2],[1,2,4]],"weld_tolerance":"1e-12"}}"#,
    },
];
