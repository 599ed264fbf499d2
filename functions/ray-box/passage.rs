//! A ray's way through one box, as both tools report it.

use exact_geometry_core::service::fields::Stretch;
use exact_geometry_core::service::{Call, Numeral};
use exact_geometry_core::{BoxHit, Face, Ray};
use schemars::JsonSchema;
use serde::Serialize;

/// The default is a miss.
#[derive(Default, Serialize, JsonSchema)]
pub struct Passage {
    /// The range of t on which the ray is in the box. Null on a miss.
    pub interval: Option<Stretch>,
    /// The first point in the box. Null on a miss.
    pub entry_point: Option<[Numeral; 3]>,
    /// The last point in the box. Null on a miss.
    pub exit_point: Option<[Numeral; 3]>,
    /// Whether the ray touches the box at just one point.
    pub single_point: bool,
    /// Every face that the entry point lies on; none if it is inside.
    pub entry_faces: Vec<FaceName>,
    /// Every face that the exit point lies on; none if it is inside.
    pub exit_faces: Vec<FaceName>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaceName {
    XMin,
    XMax,
    YMin,
    YMax,
    ZMin,
    ZMax,
}

impl Passage {
    pub fn new(hit: &BoxHit, ray: &Ray, call: &Call) -> Self {
        let interval = &hit.interval;
        Self {
            interval: Some(Stretch::new(interval, call)),
            entry_point: Some(call.numbers(&ray.at(&interval.start))),
            exit_point: Some(call.numbers(&ray.at(&interval.end))),
            single_point: interval.start == interval.end,
            entry_faces: hit.entry_faces.iter().map(name).collect(),
            exit_faces: hit.exit_faces.iter().map(name).collect(),
        }
    }
}

fn name(face: &Face) -> FaceName {
    match face {
        Face::XMin => FaceName::XMin,
        Face::XMax => FaceName::XMax,
        Face::YMin => FaceName::YMin,
        Face::YMax => FaceName::YMax,
        Face::ZMin => FaceName::ZMin,
        Face::ZMax => FaceName::ZMax,
    }
}
