//! The round holes of a closed mesh.

use exact_geometry_core::service::fields::{MeshFields, ObjectListing, RepairReport, UnitField, outline_of};
use exact_geometry_core::service::words::{Measures, counted};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within};
use exact_geometry_core::{Bore, BoreStep, Listed, Number, Point, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct FindHoles;

arguments!(
    pub struct Arguments {
        /// A closed mesh.
        mesh: MeshFields,
        /// The most holes shown; 100 by default.
        max_listed: Option<usize>,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// The holes, grouped as on a drawing.
    summary: String,
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
    /// Narrowest first. Axes and circles are fitted.
    holes: ObjectListing<Hole>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Hole {
    /// The least of its steps'.
    diameter: Numeral,
    /// The widest pin on the axis that passes the narrowest step.
    clear_diameter: Numeral,
    /// Whether the axis is free to one diameter past both ends.
    through: bool,
    /// Between its ends.
    depth: Numeral,
    /// A unit vector.
    axis: [Numeral; 3],
    /// On the axis, in its order.
    ends: [[Numeral; 3]; 2],
    /// In the order of the axis: a bore, a counterbore, a nut trap.
    steps: Vec<Step>,
}

#[derive(Serialize, JsonSchema)]
struct Step {
    /// Of the circle through its corners, as it was drawn.
    diameter: Numeral,
    /// Twice the least distance from the axis to its faces.
    across_flats: Numeral,
    /// The facets of a full turn; 6 for a nut trap.
    sides: usize,
    /// How far round it goes; about 270 for a teardrop.
    arc_degrees: Numeral,
    /// On the axis.
    ends: [[Numeral; 3]; 2],
}

impl Tool for FindHoles {
    const NAME: &str = "find_holes";
    const TITLE: &str = "Find holes";
    const DESCRIPTION: &str = "What holes does a part have, and where? Lists the plain, blind and counterbored holes, \
        teardrops and nut traps of a closed mesh, at any angle, each with its diameter, axis and depth, and the pin that \
        passes. For slots and pockets, use section_mesh.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const COLUMNS: &[&str] = &["/holes/count", "/summary"];
    const ALWAYS_ROUNDS: bool = true;
    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let outline = outline_of(&arguments.mesh.into_mesh(call)?, call).within("mesh")?;
        let mut holes = outline.holes(call.digits_for_roots(), call.context)?;
        let summary = call.qualified(summary(&holes, Measures(call.unit())));
        let points = |ends: &[Point; 2]| ends.each_ref().map(|end| call.numbers(end));
        let step = |step: &BoreStep| Step {
            diameter: call.number(&step.diameter),
            across_flats: call.number(&step.across_flats),
            sides: step.sides,
            arc_degrees: call.number(&step.arc_degrees),
            ends: points(&step.ends),
        };
        let describe = |hole: &Bore| Hole {
            diameter: call.number(&hole.diameter),
            clear_diameter: call.root(&hole.squared_clear_diameter),
            through: hole.is_through,
            depth: call.root(&squared_depth(hole)),
            axis: call.numbers(&hole.axis),
            ends: points(&hole.ends),
            steps: hole.steps.iter().map(step).collect(),
        };
        let count = holes.len();
        holes.truncate(arguments.max_listed.unwrap_or(100));
        Ok(Output {
            summary,
            warnings: call.warnings(),
            unit: UnitField::of(call),
            holes: ObjectListing::new(&Listed { count, first: holes }, call, describe)?,
            repairs: RepairReport::of(call)?,
        })
    }
}

fn squared_depth(Bore { ends: [from, to], .. }: &Bore) -> Number {
    from.iter().zip(to).fold(Number::from(0), |sum, (a, b)| sum + (b - a) * (b - a))
}

fn summary(holes: &[Bore], words: Measures) -> String {
    const MOST_GROUPS: usize = 12;
    if holes.is_empty() {
        return "It has no round hole. Slots and pockets do not count; section_mesh measures those.".into();
    }
    let mut groups: Vec<(String, usize)> = Vec::new();
    let mut rest = 0;
    for callout in holes.iter().map(|hole| callout(hole, words)) {
        match groups.iter().position(|group| group.0 == callout) {
            Some(at) => groups[at].1 += 1,
            None if groups.len() < MOST_GROUPS => groups.push((callout, 1)),
            None => rest += 1,
        }
    }
    let mut groups: Vec<String> =
        groups.into_iter().map(|(callout, count)| format!("{count} × {callout}")).collect();
    groups.extend((rest > 0).then(|| format!("and {rest} more")));
    format!("It has {}: {}.", counted(holes.len(), "hole", "holes"), groups.join(", "))
}

/// What a drawing would write beside a hole.
fn callout(hole: &Bore, words: Measures) -> String {
    let is_hexagon = |step: &BoreStep| step.sides == 6;
    let narrowest = hole.steps.iter().min_by_key(|step| &step.diameter).expect("a hole has a step");
    let size = match is_hexagon(narrowest) {
        true => format!("hexagon {} across flats", words.length(&narrowest.across_flats)),
        false => format!("⌀{}", words.length(&hole.diameter)),
    };
    let reach = if hole.is_through {
        "through".into()
    } else {
        format!("({} deep)", words.root(&squared_depth(hole)))
    };
    let wider = || {
        hole.steps
            .iter()
            .filter(|step| &step.diameter * Number::from(100) > &hole.diameter * Number::from(102))
    };
    let counterbore = wider().filter(|step| !is_hexagon(step)).map(|step| &step.diameter).max();
    let extras = [
        counterbore.map(|diameter| format!("a ⌀{} counterbore", words.length(diameter))),
        wider().any(is_hexagon).then(|| "a nut trap".into()),
    ];
    let extras: Vec<String> = extras.into_iter().flatten().collect();
    format!("{size} {reach}{}{}", if extras.is_empty() { "" } else { " with " }, extras.join(" and "))
}

const EXAMPLES: &[Example] = &[Example {
    title: "A bolt hole and a blind one",
    arguments: r#"{"mesh":{"box_min":[0,0,0],"box_max":[24,12,6],"subtract":[
        {"cylinder":{"from":[6,6,-1],"to":[6,6,7],"diameter":"3.2","sides":32}},
        {"cylinder":{"from":[6,6,4],"to":[6,6,7],"diameter":"5.5","sides":6}},
        {"cylinder":{"from":[17,6,2],"to":[17,6,7],"diameter":5,"sides":32}}]},"significant_digits":4}"#,
}];
