//! One ray against one upright box.

use exact_geometry_core::service::fields::RayFields;
use exact_geometry_core::service::{Call, Example, Failure, Tool};
use exact_geometry_core::{Cuboid, Point, arguments};
use schemars::JsonSchema;
use serde::Serialize;

use super::passage::Passage;

pub struct IntersectRayBox;

arguments!(
    pub struct Arguments {
        /// The corner with the least x, y and z.
        box_min: Point,
        /// The corner with the greatest x, y and z. It may equal box_min on any axis.
        box_max: Point,
        #[schemars(flatten)]
        ray: RayFields,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// Whether the ray touches the box at all.
    hit: bool,
    #[serde(flatten)]
    passage: Passage,
}

impl Tool for IntersectRayBox {
    const NAME: &str = "intersect_ray_box";
    const TITLE: &str = "Intersect a ray with a box";
    const DESCRIPTION: &str = "Where does one ray enter and leave an axis-aligned box? Touching a face, edge or corner \
        is a hit, and a ray that starts inside enters at its start. t is a distance only if \
        direction has length 1. For turned boxes or many rays, use cast_rays_at_boxes.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let ray = arguments.ray.to_ray()?;
        let hit = Cuboid::new(arguments.box_min, arguments.box_max)?.intersect(&ray);
        Ok(Output {
            hit: hit.is_some(),
            passage: hit.map(|hit| Passage::new(&hit, &ray, call)).unwrap_or_default(),
        })
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "Straight through",
        arguments: r#"{"origin":[-2,1,1],"direction":[2,0,0],"box_min":[0,0,0],"box_max":[3,2,2]}"#,
    },
    Example {
        title: "Graze an edge",
        arguments: r#"{"origin":["-0.2","0.2","0.1"],"direction":["0.2","0.1",0],
            "box_min":[0,0,0],"box_max":["0.4","0.3","0.2"]}"#,
    },
    Example {
        title: "Miss by a hair",
        arguments: r#"{"origin":["-0.2","0.200000000000000000000000000001","0.1"],"direction":["0.2","0.1",0],
            "box_min":[0,0,0],"box_max":["0.4","0.3","0.2"]}"#,
    },
    Example {
        title: "Start inside",
        arguments: r#"{"origin":[1,"1/2",1],"direction":[7,3,2],"box_min":[0,0,0],"box_max":[3,2,2]}"#,
    },
    Example {
        title: "Along a face",
        arguments: r#"{"origin":[-1,"1/2",2],"direction":[3,"1/2",0],"box_min":[0,0,0],"box_max":[3,2,2]}"#,
    },
];
