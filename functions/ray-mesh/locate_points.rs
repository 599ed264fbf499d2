//! Inside, outside or on a closed mesh.

use exact_geometry_core::service::fields::{MeshFields, RepairReport, UnitField};
use exact_geometry_core::service::{Call, Example, Failure, Tool, Warnings, Within};
use exact_geometry_core::{Location, Solid, Vertices, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct LocatePoints;

arguments!(
    pub struct Arguments {
        /// A closed mesh: a file, arrays, a box or parts.
        mesh: MeshFields,
        /// The points [x, y, z] to locate.
        points: Vertices,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
    /// One for each point, in order.
    locations: Vec<LocationName>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LocationName {
    Inside,
    Boundary,
    Outside,
}

impl From<Location> for LocationName {
    fn from(location: Location) -> Self {
        match location {
            Location::Inside => Self::Inside,
            Location::Boundary => Self::Boundary,
            Location::Outside => Self::Outside,
        }
    }
}

impl Tool for LocatePoints {
    const NAME: &str = "locate_points";
    const TITLE: &str = "Locate points in a solid";
    const DESCRIPTION: &str = "Is each point inside a closed mesh, outside it, or on its boundary? Overlapping bodies \
        act as their union, unless the mesh is miswound. For the distance too, use \
        closest_points with solid.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mesh = arguments.mesh.into_mesh(call)?;
        let solid = Solid::new(&mesh, call.context).within("mesh")?;
        let locate = |point| Ok(solid.locate(&point, call.context)?.into());
        Ok(Output {
            locations: call.each_point(&arguments.points, locate)?,
            repairs: RepairReport::of(call)?,
            warnings: call.warnings(),
            unit: UnitField::of(call),
        })
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "In, on and out",
        arguments: r#"{"mesh":{"vertices":[[2,0,0],[0,2,0],[-2,0,0],[0,-2,0],[0,0,2],[0,0,-2]],
            "triangles":[[0,1,4],[1,2,4],[2,3,4],[3,0,4],[1,0,5],[2,1,5],[3,2,5],[0,3,5]]},
            "points":[[0,0,0],["2/3","-2/3","2/3"],[-2,0,1]]}"#,
    },
    Example {
        title: "A hair from a face",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[1,0,0],[0,1,0],[0,0,1]],
            "triangles":[[0,2,1],[0,1,3],[0,3,2],[1,2,3]]},
            "points":[["0.1","0.2","0.7"],["0.7","0.1","0.199999999999999999999"],["0.2","0.7","0.100000000000000000001"]]}"#,
    },
    Example {
        title: "In a cavity",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[9,0,0],[0,9,0],[0,0,9],[1,1,1],[6,1,1],[1,6,1],[1,1,6]],
            "triangles":[[0,2,1],[0,1,3],[0,3,2],[1,2,3],[4,5,6],[4,7,5],[4,6,7],[5,7,6]]},
            "points":[[2,2,2],["1/2","1/2",7]]}"#,
    },
];
