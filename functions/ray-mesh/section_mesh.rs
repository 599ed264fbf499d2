//! What a plane shares with a closed mesh.

use exact_geometry_core::service::fields::{
    Extent, FewListed, MeshFields, ObjectListing, PlaneFields, RepairReport, UnitField, outline_of,
};
use exact_geometry_core::service::words::{Measures, listed, tally};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within};
use exact_geometry_core::{Section, SectionLoop, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct SectionMesh;

arguments!(
    pub struct Arguments {
        /// A closed mesh.
        mesh: MeshFields,
        /// Give each loop's corners too, and list every loop unless max_listed is given.
        points: Option<bool>,
        #[schemars(flatten)]
        plane: PlaneFields,
        #[schemars(flatten)]
        lists: FewListed,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// What the plane cuts.
    summary: String,
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
    /// Of the material, so less the holes.
    area: Numeral,
    /// Of all loops.
    perimeter: Numeral,
    /// Greatest area first.
    loops: ObjectListing<Loop>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Loop {
    /// Whether the material is outside it.
    hole: bool,
    /// What it encloses.
    area: Numeral,
    /// Its length.
    perimeter: Numeral,
    /// The box around it.
    bounds: Extent,
    /// Of the area that it encloses.
    center: [Numeral; 3],
    /// Of the widest circle within it, to 1e-5: the pin that passes, or across the flats.
    inner_diameter: Numeral,
    /// That circle's centre.
    inner_center: [Numeral; 3],
    /// Of the narrowest circle around it: across the corners.
    outer_diameter: Numeral,
    /// With points: its corners, anticlockwise about the normal unless it is a hole.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Vec<[Numeral; 3]>>,
}

impl Tool for SectionMesh {
    const NAME: &str = "section_mesh";
    const TITLE: &str = "Cut a section";
    const DESCRIPTION: &str = "What does a plane cut from a closed mesh? Gives the area, and each loop's centre, bounds \
        and diameters. Use it to measure a bore, a nut trap's flats, or the area that carries a \
        load. A plane in a face gives that face. To see the cut, use draw_mesh.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const COLUMNS: &[&str] = &["/area", "/perimeter", "/loops/count"];
    const ALWAYS_ROUNDS: bool = true;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let plane = arguments.plane.into_plane()?;
        let outline = outline_of(&arguments.mesh.into_mesh(call)?, call).within("mesh")?;
        let has_points = arguments.points == Some(true);
        let most = if has_points { arguments.lists.most_or(usize::MAX) } else { arguments.lists.most() };
        let section = outline.section(&plane, most, call.digits_for_roots(), call.context).within("mesh")?;
        let describe = |it: &SectionLoop| Loop {
            hole: it.is_hole,
            area: call.number(&it.area),
            perimeter: call.number(&it.perimeter),
            bounds: Extent::new(&it.bounds, call),
            center: call.numbers(&it.center),
            inner_diameter: call.number(&it.inner_diameter),
            inner_center: call.numbers(&it.inner_center),
            outer_diameter: call.number(&it.outer_diameter),
            points: has_points.then(|| it.points().map(|point| call.numbers(&point)).collect()),
        };
        Ok(Output {
            summary: call.qualified(summary(&section, Measures(call.unit()))),
            warnings: call.warnings(),
            unit: UnitField::of(call),
            area: call.number(&section.area),
            perimeter: call.number(&section.perimeter),
            loops: ObjectListing::new(&section.loops, call, describe)?,
            repairs: RepairReport::of(call)?,
        })
    }
}

fn summary(section: &Section, words: Measures) -> String {
    if section.loops.count == 0 {
        return "The plane cuts no area of the material. inspect_mesh gives the bounds to aim within.".into();
    }
    let regions = section.loops.count - section.hole_count;
    let loops = listed(tally(&[(regions, "region", "regions"), (section.hole_count, "hole", "holes")]));
    format!("The section has an area of {}, with {loops}.", words.area(&section.area))
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A plate with a pocket",
        arguments: r#"{"mesh":{"box_min":[0,0,0],"box_max":[12,8,4],
            "subtract":[{"box_min":[2,2,1],"box_max":[6,6,5]}]},"z":2,"points":true}"#,
    },
    Example {
        title: "A cube's hexagon",
        arguments: r#"{"mesh":{"box_min":[0,0,0],"box_max":[2,2,2]},"plane":{"point":[1,1,1],"normal":[1,1,1]},"points":true}"#,
    },
];
