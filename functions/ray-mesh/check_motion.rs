//! Whether a part can slide or turn past another.

use exact_geometry_core::service::fields::{
    JointMotion, Label, Links, MeshFields, Names, RepairReport, UnitField, warn_if_open,
};
use exact_geometry_core::service::words::{Measures, counted, figure, mesh_label, middle, position, quoted};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings};
use exact_geometry_core::{Motion, MotionVerdict, Number, Point, arguments};
use schemars::JsonSchema;
use serde::Serialize;

use super::skipping::skipping;

pub struct CheckMotion;

arguments!(
    pub struct Arguments {
        /// The part that moves, placed where it starts.
        moving: Option<MeshFields>,
        /// What is in its way.
        fixed: Option<MeshFields>,
        /// The vector to move it by. Give slide or turn.
        slide: Option<Point>,
        /// A right-handed turn about a line.
        turn: Option<Turn>,
        /// In place of those four: a URDF, posed where the motion starts.
        assembly: Option<MeshFields>,
        /// Its joint that moves.
        joint: Option<String>,
        /// That joint's last value, in radians or metres.
        to: Option<Number>,
        /// Pairs of links that are not to be tried, beside joined ones.
        skip: Option<Vec<[Label; 2]>>,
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
    /// Null unless clear, or if no pair is tried.
    closest: Option<Closest>,
    /// For a joint: the names of all pairs that meet at the start, as skip takes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    meeting: Option<Vec<[String; 2]>>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct FirstContact {
    /// The share of the motion, from 0 to 1. They are apart before it.
    at: Numeral,
    /// Where they meet, or in a turn come within 1e-7 of the lesser size.
    point: [Numeral; 3],
    #[serde(flatten)]
    joint: Option<AtJoint>,
}

#[derive(Serialize, JsonSchema)]
struct Closest {
    /// The share of the motion, from 0 to 1.
    at: Numeral,
    /// Theirs there: the least of a slide, and within 1% of the least of a turn.
    distance: Numeral,
    /// A nearest pair there, on moving and on fixed.
    points: [[Numeral; 3]; 2],
    #[serde(flatten)]
    joint: Option<AtJoint>,
}

#[derive(Serialize, JsonSchema)]
struct AtJoint {
    /// The joint's value there.
    value: Numeral,
    /// The two links, the moving one first.
    names: [String; 2],
}

impl Tool for CheckMotion {
    const NAME: &str = "check_motion";
    const TITLE: &str = "Check a motion";
    const DESCRIPTION: &str = "Can a part slide or turn, or a robot's joint move, without meeting another? Covers every pose of the motion, so \
        clear: true is a proof. Gives the first contact, or else the closest approach. For parts at rest, use \
        measure_clearance.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const ALWAYS_ROUNDS: bool = true;
    type Arguments = Arguments;
    type Output = Output;

    fn run(mut arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        // Some hosts fill every optional key with an empty value.
        for mesh in [&mut arguments.assembly, &mut arguments.moving, &mut arguments.fixed] {
            mesh.take_if(|it| it.is_blank());
        }
        arguments.joint.take_if(|it| it.is_empty());
        arguments.skip.take_if(|it| it.is_empty());
        let for_parts = [
            ("moving", arguments.moving.is_some()),
            ("fixed", arguments.fixed.is_some()),
            ("slide", arguments.slide.is_some()),
            ("turn", arguments.turn.is_some()),
        ];
        let for_joints = [
            ("joint", arguments.joint.is_some()),
            ("to", arguments.to.is_some()),
            ("skip", arguments.skip.is_some()),
        ];
        let others = if arguments.assembly.is_some() { &for_parts[..] } else { &for_joints };
        if let Some((key, _)) = others.iter().find(|(_, is_given)| *is_given) {
            let message = "give either moving, fixed and a slide or turn, or assembly, joint and to";
            return Err(Failure::invalid(message).within(key));
        }
        match arguments.assembly.take() {
            Some(assembly) => of_joint(assembly, arguments, call),
            None => of_parts(arguments, call),
        }
    }
}

fn of_parts(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
    let given = |key, mesh: Option<_>| {
        Ok::<_, Failure>((key, mesh.ok_or_else(|| Failure::missing("add it, or an assembly").within(key))?))
    };
    let pair = [given("moving", arguments.moving)?, given("fixed", arguments.fixed)?];
    let motion = match (arguments.slide, arguments.turn) {
        (Some(vector), None) => Motion::Slide(vector),
        (None, Some(Turn { point, axis, degrees })) => Motion::Turn { point, axis, degrees },
        (None, None) => return Err(Failure::missing("give a slide or a turn").within("slide")),
        _ => {
            return Err(Failure::invalid("slide gives the motion already; check one motion in each call")
                .within("turn"));
        }
    };
    let [moving, fixed] = MeshFields::into_pair(pair, call)?;
    let verdict = moving.check_motion(&fixed, &motion, call.context)?;
    let labelled = [("moving".into(), &moving), ("fixed".into(), &fixed)];
    warn_if_open(labelled, "a part that starts buried there goes unnoticed", call)?;
    let summary = summary(&verdict, &motion, Measures(call.unit()));
    output(Some(&verdict), matches!(motion, Motion::Slide(_)), None, summary, call)
}

fn of_joint(assembly: MeshFields, arguments: Arguments, call: &Call) -> Result<Output, Failure> {
    let joint =
        arguments.joint.ok_or_else(|| Failure::missing("name the joint that moves").within("joint"))?;
    let to = arguments.to.ok_or_else(|| Failure::missing("give the joint's last value").within("to"))?;
    let parts = assembly.into_parts_at("assembly", call)?;
    let no_robot = || {
        Failure::invalid("only a URDF has joints; give other parts as moving and fixed").within("assembly")
    };
    let links = Links::of(&parts).ok_or_else(no_robot)?;
    let JointMotion { motion, carries, start, step, whole_step } = links.motion(&joint, &to)?;
    let names: Vec<Names> = parts.iter().map(|part| [part.name(), None]).collect();
    let is_listed = skipping(&arguments.skip.unwrap_or_default(), &names, call)?;
    let side = |moves: bool| (0..parts.len()).filter(|&part| carries[part] == moves).collect::<Vec<_>>();
    let [moving, fixed] = [true, false].map(side);
    let mut pairs = Vec::new();
    for own in moving {
        call.check()?;
        pairs.extend(
            fixed.iter().map(|&other| [own, other]).filter(|&it| !links.are_neighbours(it) && !is_listed(it)),
        );
    }
    let verdicts = call.each_slowly(&pairs, |&[own, other]| {
        Ok(parts[own].check_motion(&parts[other], &motion, call.context)?)
    })?;
    let labelled = parts.iter().enumerate().map(|(at, part)| (mesh_label(at, part), part));
    warn_if_open(labelled, "a link that starts buried there goes unnoticed", call)?;

    let zero = Number::from(0);
    let names_of = |pair: [usize; 2]| pair.map(|part| names[part][0].unwrap_or_default().to_owned());
    let meets_at_start = |(verdict, _): &(&MotionVerdict, _)| matches!(verdict, MotionVerdict::Meets { at, .. } if *at == zero);
    let meeting: Vec<_> =
        verdicts.iter().zip(&pairs).filter(meets_at_start).map(|(_, &pair)| names_of(pair)).collect();
    let first = verdicts.into_iter().zip(pairs).min_by_key(|(verdict, _)| match verdict {
        MotionVerdict::Meets { at, .. } => (false, at.clone()),
        MotionVerdict::Clear { squared_distance, .. } => (true, squared_distance.clone()),
    });
    let is_slide = matches!(motion, Motion::Slide(_));
    let Some((mut verdict, pair)) = first else {
        let summary = "The motion is clear, as no pair of links is left to try.".into();
        return Ok(Output { meeting: Some(meeting), ..output(None, is_slide, None, summary, call)? });
    };
    let (MotionVerdict::Meets { at, .. } | MotionVerdict::Clear { at, .. }) = &mut verdict;
    let value = start + &*at * &step;
    if whole_step != zero {
        *at = &*at * step / whole_step;
    }
    let names = names_of(pair);
    let [own, other] = names.each_ref().map(|name| quoted(name));
    let when =
        format!("with {} at {}{}", quoted(&joint), figure(&value), if is_slide { " m" } else { " rad" });
    let summary = match &verdict {
        MotionVerdict::Meets { point, .. } if !meeting.is_empty() => format!(
            "{own} and {other} already meet at the start, at {}. If the {} in meeting may touch, give that list as skip.",
            position(point),
            counted(meeting.len(), "pair", "pairs")
        ),
        MotionVerdict::Meets { point, .. } => {
            format!("The motion is blocked: {own} first meets {other} {when}, at {}.", position(point))
        }
        MotionVerdict::Clear { squared_distance, .. } => format!(
            "The motion is clear in every pose. {own} comes within {} of {other}, {when}.",
            Measures(call.unit()).root(squared_distance)
        ),
    };
    let joint = AtJoint { value: call.number(&value), names };
    Ok(Output { meeting: Some(meeting), ..output(Some(&verdict), is_slide, Some(joint), summary, call)? })
}

fn output(
    verdict: Option<&MotionVerdict>,
    is_slide: bool,
    joint: Option<AtJoint>,
    summary: String,
    call: &Call,
) -> Result<Output, Failure> {
    let (first_contact, closest) = match verdict {
        Some(MotionVerdict::Meets { at, point }) => {
            // The share of a turn is a bound, and that of a slide is exact.
            let at = if is_slide { call.number(at) } else { call.lower_bound(at) };
            (Some(FirstContact { at, point: call.numbers(point), joint }), None)
        }
        Some(MotionVerdict::Clear { at, squared_distance, points }) => {
            let points = points.each_ref().map(|point| call.numbers(point));
            (
                None,
                Some(Closest { at: call.number(at), distance: call.root(squared_distance), points, joint }),
            )
        }
        None => (None, None),
    };
    Ok(Output {
        summary: call.qualified(summary),
        warnings: call.warnings(),
        unit: UnitField::of(call),
        clear: first_contact.is_none(),
        first_contact,
        closest,
        meeting: None,
        repairs: RepairReport::of(call)?,
    })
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
