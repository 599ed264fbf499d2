//! Many rays against many boxes, which may be turned.

use exact_geometry_core::service::fields::{Casting, PlacedBox, RayExtras, RayOfMany, Stretch};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Written};
use exact_geometry_core::{BoxHit, BoxSet, arguments};
use schemars::JsonSchema;
use serde::Serialize;

use super::passage::{FaceName, Passage};

pub struct CastRaysAtBoxes;

arguments!(
    pub struct Arguments {
        /// The boxes. A hit names one by its index here, from 0.
        boxes: Vec<PlacedBox>,
        #[schemars(flatten)]
        casting: Casting<NoExtras>,
    }
);

arguments!(
    pub struct NoExtras {}
);

impl RayExtras for NoExtras {
    const HIT_KEYS: &[&str] = &[
        "box_index",
        "interval",
        "entry_point",
        "exit_point",
        "single_point",
        "entry_faces",
        "exit_faces",
        "distance",
    ];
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
    #[serde(skip_serializing_if = "Option::is_none")]
    box_index: Option<usize>,
    /// The range of t on which the ray is in the box.
    #[serde(skip_serializing_if = "Option::is_none")]
    interval: Option<Stretch>,
    /// The first point in the box.
    #[serde(skip_serializing_if = "Option::is_none")]
    entry_point: Option<[Numeral; 3]>,
    /// The last point in the box.
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_point: Option<[Numeral; 3]>,
    /// Whether the ray touches the box at just one point.
    #[serde(skip_serializing_if = "Option::is_none")]
    single_point: Option<bool>,
    /// Every face that the entry point lies on; none if it is inside.
    #[serde(skip_serializing_if = "Option::is_none")]
    entry_faces: Option<Vec<FaceName>>,
    /// Every face that the exit point lies on; none if it is inside.
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_faces: Option<Vec<FaceName>>,
    /// With distances: from the ray's origin to the entry point.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<Numeral>,
}

impl Tool for CastRaysAtBoxes {
    const NAME: &str = "cast_rays_at_boxes";
    const TITLE: &str = "Cast rays at boxes";
    const DESCRIPTION: &str = "Which boxes does each ray hit? A box may be scaled, turned, moved or sheared, and \
        touching is a hit. Points are in the world, and face names in the box's own frame. t is \
        a distance only if direction has length 1; set distances for real ones. For other \
        shapes, use cast_rays_at_mesh.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let boxes = BoxSet::new(arguments.boxes.into_iter().map(|listed| listed.0).collect(), call.context)?;
        let results = arguments.casting.cast(call, |ray| {
            if !ray.lists_hits() {
                return Ok(RayResult {
                    hit: boxes.is_hit(&ray.ray, ray.options, call.context)?,
                    hits: Vec::new(),
                });
            }
            let found = boxes.cast(&ray.ray, ray.options, call.context)?;
            let hits = found.iter().map(|hit| call.write(&Hit::new(hit, &ray, call)));
            Ok(RayResult { hit: !found.is_empty(), hits: hits.collect::<Result<_, _>>()? })
        })?;
        Ok(Output { results })
    }
}

impl Hit {
    fn new((box_index, hit): &(usize, BoxHit), ray: &RayOfMany<NoExtras>, call: &Call) -> Self {
        let passage = Passage::new(hit, &ray.ray, call);
        Self {
            box_index: ray.keeps("box_index").then_some(*box_index),
            interval: passage.interval.filter(|_| ray.keeps("interval")),
            entry_point: passage.entry_point.filter(|_| ray.keeps("entry_point")),
            exit_point: passage.exit_point.filter(|_| ray.keeps("exit_point")),
            single_point: ray.keeps("single_point").then_some(passage.single_point),
            entry_faces: ray.keeps("entry_faces").then_some(passage.entry_faces),
            exit_faces: ray.keeps("exit_faces").then_some(passage.exit_faces),
            distance: ray.keeps("distance").then(|| ray.distance(&hit.interval.start, call)).flatten(),
        }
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
