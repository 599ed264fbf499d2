//! A mesh as a file.

use exact_geometry_core::service::fields::{
    Delivery, DestinationFields, MeshFields, RepairReport, UnitField,
};
use exact_geometry_core::service::words::{Measures, counted};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within};
use exact_geometry_core::{Flaw, MeshFile, Number, arguments};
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
    /// Whether programs that read float32 find it closed and wound outward, with two faces at each edge, no
    /// self-intersection and no face of no area.
    sound: bool,
    /// The mesh and the file lie within this of each other, but for dropped films.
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
        kept sound when its corners are rounded, and sound says whether a slicer will find it so. No \
        file is replaced. To ask about a mended or cut mesh, give those keys to the other tool \
        instead.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const COLUMNS: &[&str] = &["/sound", "/face_count", "/max_shift"];
    const ALWAYS_ROUNDS: bool = true;
    const WRITES_FILES: bool = true;
    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let destination = arguments.destination.checked(call)?;
        let file = arguments.mesh.into_mesh(call)?.write(destination.format, call.context).within("mesh")?;
        file.unit.into_iter().for_each(|unit| call.report_in(unit));
        Ok(Output {
            summary: call.qualified(summary(&file, Measures(call.unit()))),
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
    let film = if file.has_dropped_film { " A film too thin to round was dropped." } else { "" };
    let Some(flaw) = file.flaw else {
        return match file.face_count {
            0 => "The file is empty, as the mesh has no faces.".into(),
            _ if file.max_shift == Number::from(0) => {
                format!("The file is a sound solid of {triangles}, and no point has moved.{film}")
            }
            _ => format!(
                "The file is a sound solid of {triangles}. Rounding has moved its points by up to about {}.{film}",
                words.with_unit(file.max_shift.to_decimal(2), 1)
            ),
        };
    };
    let cause = match flaw {
        Flaw::Open => "the mesh is open. Set mesh.repair and mesh.union",
        Flaw::Miswound => "its faces are not consistently wound. Set mesh.repair and mesh.union",
        Flaw::FlatFace => "the mesh has faces of no area. Set mesh.union",
        Flaw::SelfIntersection => "the mesh has faces that cross or touch. Set mesh.union",
        Flaw::TooCoarse => {
            "float32, which other programs read, is too coarse for it there. Set mesh.translate or mesh.scale"
        }
        _ => {
            "it has features finer than float32, which other programs read, and they could not be parted. Move it nearer to the origin, or set a small mesh.weld_tolerance"
        }
    };
    format!("The file has {triangles}, and is not sound: {cause}.")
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
