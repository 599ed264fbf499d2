//! A picture of a mesh.

use exact_geometry_core::arguments;
use exact_geometry_core::service::fields::{
    MeshFields, Picture, PictureFields, RepairReport, SceneFields, UnitField,
};
use exact_geometry_core::service::words::{counted, listed};
use exact_geometry_core::service::{Call, Example, Failure, Tool, Warnings};
use schemars::JsonSchema;
use serde::Serialize;

pub struct DrawMesh;

arguments!(
    pub struct Arguments {
        /// What to draw. Join several with parts.
        mesh: MeshFields,
        #[schemars(flatten)]
        scene: SceneFields,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// What the picture shows.
    summary: String,
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
    #[serde(flatten)]
    repairs: RepairReport,
    #[serde(flatten)]
    picture: PictureFields,
}

impl Tool for DrawMesh {
    const NAME: &str = "draw_mesh";
    const TITLE: &str = "Draw a mesh";
    const DESCRIPTION: &str = "What does it look like? Gives a picture of shaded views, with scales to read \
        coordinates from, each part named, and open edges and crossings marked. Cut it to see inside, and mark the \
        places that other tools give. For exact sizes, use section_mesh.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const ALWAYS_ROUNDS: bool = true;
    const DRAWS: bool = true;
    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let scene = arguments.scene.checked()?;
        let picture = scene.draw_for(&arguments.mesh.into_mesh(call)?, call)?;
        Ok(Output {
            summary: call.qualified(summary(&picture)),
            warnings: call.warnings(),
            unit: UnitField::of(call),
            repairs: RepairReport::of(call)?,
            picture: PictureFields::new(&picture, call),
        })
    }
}

fn summary(picture: &Picture) -> String {
    let [width, height] = picture.size;
    let views = listed(picture.projections.iter().map(|view| view.name.name().into()).collect());
    let faults = [
        (picture.open_edge_count > 0)
            .then(|| format!("{} in red", counted(picture.open_edge_count, "open edge", "open edges"))),
        (picture.has_crossings == Some(true)).then(|| "where faces cross or touch in magenta".into()),
    ];
    let faults: Vec<String> = faults.into_iter().flatten().collect();
    let marked = if faults.is_empty() {
        String::new()
    } else {
        format!(" It marks {}, paler if hidden.", listed(faults))
    };
    format!(
        "The picture is {width} by {height} pixels, and shows {} from {views}.{marked}",
        counted(picture.part_count, "part", "parts")
    )
}

const EXAMPLES: &[Example] = &[Example {
    title: "A plate, cut through its pocket",
    arguments: r#"{"mesh":{"box_min":[0,0,0],"box_max":[12,8,4],"subtract":[{"box_min":[2,2,1],"box_max":[6,6,5]}]},
        "cut":{"point":[0,4,0],"normal":[0,-1,0]},"marks":[{"point":[4,4,1],"label":"floor"}],"views":["iso","front"],"width":640}"#,
}];
