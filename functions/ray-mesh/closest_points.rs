//! The nearest point of a mesh to each of many.

use exact_geometry_core::service::fields::{MeshFields, RepairReport, UnitField};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within, Written};
use exact_geometry_core::{Number, Solid, Surface, Vertices, arguments};
use schemars::JsonSchema;
use serde::Serialize;

use super::locate_points::LocationName;

pub struct ClosestPoints;

arguments!(
    pub struct Arguments {
        /// The surface: a file, arrays, a box or parts.
        mesh: MeshFields,
        /// The points [x, y, z] to measure from.
        points: Vertices,
        /// True also says whether each point is inside. False measures to a closed mesh's buried faces too.
        solid: Option<bool>,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
    /// One for each point, in order.
    results: Vec<Written<Nearest>>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Nearest {
    /// The nearest face; the lowest in a tie.
    face_index: usize,
    /// With parts: which of them that face is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    part_index: Option<usize>,
    /// The nearest point on it.
    point: [Numeral; 3],
    /// The square of the distance, which is exact.
    squared_distance: Numeral,
    /// Rounded, to significant_digits or else 17.
    distance: Numeral,
    /// With solid: where the given point is.
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<LocationName>,
}

impl Tool for ClosestPoints {
    const NAME: &str = "closest_points";
    const TITLE: &str = "Find the closest points on a mesh";
    const DESCRIPTION: &str = "How far is each point from a mesh? Gives the nearest point and the distance, never to a face that is buried in a closed mesh. Use this, \
        and not a spray of rays. For the distance between two meshes, use measure_clearance.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mesh = arguments.mesh.into_mesh(call)?;
        let solid = match arguments.solid {
            None => Solid::if_closed(&mesh, call.context)?,
            Some(true) => Some(Solid::new(&mesh, call.context).within("mesh")?),
            Some(false) => None,
        };
        let surface = Surface::new(&mesh, call.context)?;
        if arguments.points.iter().next().is_none() {
            // A mesh without an area is refused all the same.
            surface.closest_point(&[0; 3].map(Number::from), call.context).within("mesh")?;
        }
        let results = call.each_point(&arguments.points, |point| {
            let nearest = match &solid {
                Some(solid) => solid.closest_point(&point, call.context),
                None => surface.closest_point(&point, call.context),
            }
            .within("mesh")?;
            call.write(&Nearest {
                face_index: nearest.face,
                part_index: mesh.part_of(nearest.face),
                point: call.numbers(&nearest.point),
                squared_distance: call.number(&nearest.squared_distance),
                distance: call.root(&nearest.squared_distance),
                location: solid
                    .as_ref()
                    .filter(|_| arguments.solid == Some(true))
                    .map(|solid| solid.locate(&point, call.context))
                    .transpose()?
                    .map(Into::into),
            })
        })?;
        Ok(Output {
            results,
            repairs: RepairReport::of(call)?,
            warnings: call.warnings(),
            unit: UnitField::of(call),
        })
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "Face, edge and corner",
        arguments: r#"{"mesh":{"vertices":[[2,0,0],[0,2,0],[-2,0,0],[0,-2,0],[0,0,2],[0,0,-2]],
            "triangles":[[0,1,4],[1,2,4],[2,3,4],[3,0,4],[1,0,5],[2,1,5],[3,2,5],[0,3,5]]},
            "points":[[2,-1,2],[-2,-2,0],[0,"1/2",3]]}"#,
    },
    Example {
        title: "Inside and outside",
        arguments: r#"{"mesh":{"box_min":[0,0,0],"box_max":[4,3,2],"rotate":{"axis":[0,0,1],"degrees":30}},
            "points":[[1,2,"1.5"],[4,0,1]],"solid":true,"significant_digits":6}"#,
    },
];
