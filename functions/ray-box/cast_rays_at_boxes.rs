//! Many rays against many boxes, which may be turned.

use exact_geometry_core::fields::{Casting, PlacedBox, RayOfMany};
use exact_geometry_core::service::{Call, Example, Failure, Tool, Written};
use exact_geometry_core::{BoxHit, BoxSet, arguments};
use schemars::JsonSchema;
use serde::Serialize;

use crate::passage::Passage;

pub struct CastRaysAtBoxes;

arguments! {
    pub struct Arguments {
        /// The boxes. A hit names one by its index here, from 0.
        boxes: Vec<PlacedBox>,
        ..casting: Casting,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// One entry for each ray, in order.
    results: Vec<RayResult>,
}

#[derive(Serialize, JsonSchema)]
struct RayResult {
    /// Whether the ray touches any box.
    hit: bool,
    /// The hits that the mode asks for, sorted by their start and then by box_index.
    hits: Vec<Written<Hit>>,
}

#[derive(Serialize, JsonSchema)]
struct Hit {
    /// The box's index in boxes.
    box_index: usize,
    #[serde(flatten)]
    passage: Passage,
    /// With distances: from the ray's origin to the entry point.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<String>,
}

impl Tool for CastRaysAtBoxes {
    const NAME: &str = "cast_rays_at_boxes";
    const TITLE: &str = "Cast rays at boxes";
    const DESCRIPTION: &str = "Casts many rays at many boxes, each of which may be moved, turned or sheared by a \
        transform. Touching counts as a hit. Points are in the world, and face names in the box's own frame. t is a \
        distance only if direction has length 1; set distances for real ones.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let boxes = BoxSet::new(arguments.boxes.into_iter().map(|listed| listed.0).collect(), call.deadline)?;
        let results = arguments.casting.cast(call, |ray| {
            let found = boxes.cast(&ray.ray, ray.options, call.deadline)?;
            let hits = ray.listed(&found).iter().map(|hit| call.write(&Hit::new(hit, &ray, call)));
            Ok(RayResult { hit: !found.is_empty(), hits: hits.collect::<Result<_, _>>()? })
        })?;
        Ok(Output { results })
    }
}

impl Hit {
    fn new((box_index, hit): &(usize, BoxHit), ray: &RayOfMany, call: &Call) -> Self {
        let (passage, distance) =
            (Passage::new(hit, &ray.ray, call), ray.distance(&hit.interval.start, call));
        Self { box_index: *box_index, passage, distance }
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "Upright and turned",
        arguments: r#"{"boxes":[{"box_min":[0,0,0],"box_max":[1,2,2]},
            {"box_min":[-1,-1,0],"box_max":[1,1,1],"transform":[["3/5","-4/5",0,4],["4/5","3/5",0,1],[0,0,1,0]]}],
            "rays":[{"origin":[-1,1,"1/2"],"direction":[1,0,0]},{"origin":[-1,1,1],"direction":[2,0,1]}],
            "mode":"all"}"#,
    },
    Example {
        title: "Nearest with distance",
        arguments: r#"{"boxes":[{"box_min":[4,3,0],"box_max":[6,6,2]},{"box_min":[1,1,0],"box_max":[2,3,2]}],
            "rays":[{"origin":[0,0,1],"direction":[1,1,0]}],"distances":true,"significant_digits":6}"#,
    },
    Example {
        title: "Line of sight",
        arguments: r#"{"boxes":[{"box_min":[0,0,0],"box_max":[1,1,1]},{"box_min":[3,0,0],"box_max":[4,1,1]}],
            "rays":[{"origin":[1,"1/2","1/2"],"direction":[2,0,0],"t_max":1,"exclude_ends":true}],"mode":"any"}"#,
    },
];
