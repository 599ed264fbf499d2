//! Whether a part can slide or turn past another.

use exact_geometry_core::service::fields::{MeshFields, RepairReport, UnitField, warn_if_open};
use exact_geometry_core::service::words::{Measures, figure, middle, position};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings};
use exact_geometry_core::{Motion, MotionVerdict, Number, Point, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct CheckMotion;

arguments!(
    pub struct Arguments {
        /// The part that moves, placed where it starts.
        moving: MeshFields,
        /// What is in its way.
        fixed: MeshFields,
        /// The vector to move it by. Give slide or turn.
        slide: Option<Point>,
        /// A right-handed turn about a line.
        turn: Option<Turn>,
    }
);

arguments!(
    pub struct Turn {
        /// On the line.
        point: Point,
        /// Along it; nonzero.
        axis: Point,
        /// From -360 to 360.
        degrees: Number,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// The verdict, and where to look.
    summary: String,
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
    /// True proves that they never touch or overlap, between any two poses too.
    clear: bool,
    /// Null if clear.
    first_contact: Option<FirstContact>,
    /// Null unless clear.
    closest: Option<Closest>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct FirstContact {
    /// The share of the motion, from 0 to 1. They are apart before it.
    at: Numeral,
    /// Where they meet, or in a turn come within 1e-7 of the lesser size.
    point: [Numeral; 3],
}

#[derive(Serialize, JsonSchema)]
struct Closest {
    /// The share of the motion, from 0 to 1.
    at: Numeral,
    /// Theirs there: the least of a slide, and within 1% of the least of a turn.
    distance: Numeral,
    /// A nearest pair there, on moving and on fixed.
    points: [[Numeral; 3]; 2],
}

impl Tool for CheckMotion {
    const NAME: &str = "check_motion";
    const TITLE: &str = "Check a motion";
    const DESCRIPTION: &str = "Can a part slide or turn without meeting another? Covers every pose of the motion, so \
        clear: true is a proof. Gives the first contact, or else the closest approach. For parts at rest, use \
        measure_clearance.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const ALWAYS_ROUNDS: bool = true;
    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let motion = match (arguments.slide, arguments.turn) {
            (Some(vector), None) => Motion::Slide(vector),
            (None, Some(Turn { point, axis, degrees })) => Motion::Turn { point, axis, degrees },
            (None, None) => return Err(Failure::missing("give a slide or a turn").within("slide")),
            _ => {
                return Err(Failure::invalid(
                    "slide gives the motion already; check one motion in each call",
                )
                .within("turn"));
            }
        };
        let [moving, fixed] =
            MeshFields::into_pair([("moving", arguments.moving), ("fixed", arguments.fixed)], call)?;
        let verdict = moving.check_motion(&fixed, &motion, call.context)?;
        let labelled = [("moving".into(), &moving), ("fixed".into(), &fixed)];
        warn_if_open(labelled, "a part that starts buried there goes unnoticed", call)?;
        let (first_contact, closest) = match &verdict {
            MotionVerdict::Meets { at, point } => {
                // The share of a turn is a bound, and that of a slide is exact.
                let at =
                    if matches!(motion, Motion::Slide(_)) { call.number(at) } else { call.lower_bound(at) };
                (Some(FirstContact { at, point: call.numbers(point) }), None)
            }
            MotionVerdict::Clear { at, squared_distance, points } => {
                let points = points.each_ref().map(|point| call.numbers(point));
                (None, Some(Closest { at: call.number(at), distance: call.root(squared_distance), points }))
            }
        };
        Ok(Output {
            summary: summary(&verdict, &motion, Measures(call.unit())),
            warnings: call.warnings(),
            unit: UnitField::of(call),
            clear: closest.is_some(),
            first_contact,
            closest,
            repairs: RepairReport::of(call)?,
        })
    }
}

fn summary(verdict: &MotionVerdict, motion: &Motion, words: Measures) -> String {
    let when = |at: &Number| match motion {
        _ if *at == Number::from(0) => "at the start".into(),
        _ if *at == Number::from(1) => "at the end".into(),
        Motion::Turn { degrees, .. } => format!("after {}° of the turn", figure(&(at * degrees).abs())),
        _ => format!("after {}% of the slide", figure(&(at * Number::from(100)))),
    };
    match verdict {
        MotionVerdict::Meets { at, point } if *at == Number::from(0) => format!(
            "The parts already meet at the start, at {}. If they are meant to touch there, part them by a hair with \
             translate or scale, and ask again.",
            position(point)
        ),
        MotionVerdict::Meets { at, point } => {
            format!("The motion is blocked: the parts first meet {}, at {}.", when(at), position(point))
        }
        MotionVerdict::Clear { at, squared_distance, points } => format!(
            "The motion is clear in every pose. The parts come within {} of each other {}, at {}.",
            words.root(squared_distance),
            when(at),
            middle(points.each_ref())
        ),
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A lid meets a post",
        arguments: r#"{"moving":{"box_min":[0,0,0],"box_max":[8,5,"0.5"]},"fixed":{"box_min":[-1,2,6],"box_max":[4,3,7]},
            "turn":{"point":[0,0,0],"axis":[0,-1,0],"degrees":110}}"#,
    },
    Example {
        title: "A drawer slides clear",
        arguments: r#"{"moving":{"box_min":[-6,"1.2","1.1"],"box_max":[-1,"4.8","2.7"]},
            "fixed":{"box_min":[0,0,0],"box_max":[7,6,4],"subtract":[{"box_min":[-1,1,1],"box_max":[6,5,3]}]},"slide":["6.5",0,0]}"#,
    },
];
