//! A mesh as a file.

use exact_geometry_core::service::fields::{
    Delivery, DestinationFields, MeshFields, RepairReport, UnitField,
};
use exact_geometry_core::service::words::{Measures, counted};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within};
use exact_geometry_core::{MeshFile, Number, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct ExportMesh;

arguments!(
    pub struct Arguments {
        /// What to write. Set its repair and union to mend it.
        mesh: MeshFields,
        #[schemars(flatten)]
        destination: DestinationFields,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// What was written, and whether it is sound.
    summary: String,
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
    /// The number of triangles in the file.
    face_count: usize,
    /// Whether the file, read again, is closed and consistently wound, with no self-intersection and no face of no
    /// area.
    sound: bool,
    /// Rounding has moved no point further than this.
    max_shift: Numeral,
    #[serde(flatten)]
    repairs: RepairReport,
    #[serde(flatten)]
    delivery: Delivery,
}

impl Tool for ExportMesh {
    const NAME: &str = "export_mesh";
    const TITLE: &str = "Export a mesh";
    const DESCRIPTION: &str = "Saves a mesh as a file, after any repair, union, subtract or intersect. A sound mesh is \
        kept sound when its corners are rounded, and sound says whether the written file is. No \
        file is replaced. To ask about a mended or cut mesh, give those keys to the other tool \
        instead.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const ALWAYS_ROUNDS: bool = true;
    const WRITES_FILES: bool = true;
    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let destination = arguments.destination.checked(call)?;
        let file = arguments.mesh.into_mesh(call)?.write(destination.format, call.context).within("mesh")?;
        Ok(Output {
            summary: summary(&file, Measures(call.unit())),
            warnings: call.warnings(),
            unit: UnitField::of(call),
            face_count: file.face_count,
            sound: file.is_sound,
            max_shift: call.upper_bound(&file.max_shift),
            repairs: RepairReport::of(call)?,
            delivery: destination.deliver(&file.bytes, call)?,
        })
    }
}

fn summary(file: &MeshFile, words: Measures) -> String {
    let triangles = counted(file.face_count, "triangle", "triangles");
    match (file.face_count, file.is_sound) {
        (0, _) => "The file is empty: the mesh has no faces, or none that outlast rounding.".into(),
        (_, true) if file.max_shift == Number::from(0) => {
            format!("The file is a sound solid of {triangles}, and no point has moved.")
        }
        (_, true) => format!(
            "The file is a sound solid of {triangles}. Rounding has moved its points by up to about {}.",
            words.with_unit(file.max_shift.to_decimal(2), 1)
        ),
        (_, false) => format!(
            "The file has {triangles}, and is not sound. Set mesh.repair and mesh.union; if they are set, use obj or \
            3mf, or move the mesh nearer to the origin."
        ),
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A plate with a slot",
        arguments: r#"{"mesh":{"box_min":[0,0,0],"box_max":[6,4,1],
            "subtract":[{"box_min":[2,1,-1],"box_max":[7,"2.5",2]}]},"format":"obj"}"#,
    },
    Example {
        title: "Mended",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],["0.5",0,0],[0,"0.3",0],[0,0,"0.2"]],
            "triangles":[[0,1,3],[0,3,2],[1,2,3]],"repair":true,"union":true},"format":"stl"}"#,
    },
];
