//! What overhangs when a part is printed, and the best way up.

use exact_geometry_core::service::fields::{
    Extent, FewListed, MeshFields, ObjectListing, RepairReport, UnitField, WayUp, outline_of,
};
use exact_geometry_core::service::words::{Measures, counted, figure, middle, position};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within};
use exact_geometry_core::{Number, Orienting, Overhang, OverhangOptions, Overhangs, Point, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct FindOverhangs;

arguments!(
    pub struct Arguments {
        /// A closed mesh.
        mesh: MeshFields,
        /// A vector like [0,0,1], which is the default, or "best" to search.
        up: Option<WayUp>,
        /// The greatest lean from the vertical that needs no support; 45 by default.
        degrees: Option<Number>,
        /// The printer's width, depth and height.
        bed: Option<Point>,
        #[schemars(flatten)]
        lists: FewListed,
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
    #[serde(flatten)]
    chosen: Way,
    /// If it fits: a turn about up that does it, after the least turn that takes up to +z. Else null.
    turn_degrees: Option<Numeral>,
    /// The part's extent along up.
    height: Numeral,
    /// The overhanging faces that edges join, greatest first.
    places: ObjectListing<Place>,
    /// With up "best": every way that was tried, best first.
    #[serde(skip_serializing_if = "Option::is_none")]
    tried: Option<Vec<Way>>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Way {
    /// A unit vector.
    up: [Numeral; 3],
    /// Of the faces that overhang, bridges included.
    overhang_area: Numeral,
    /// Of the faces on the bed.
    bed_area: Numeral,
    /// Whether some turn about up puts it within bed. Null without one.
    fits: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    /// Of its faces.
    area: Numeral,
    /// The box around it.
    bounds: Extent,
    /// Its greatest lean from the vertical; 90 is a ceiling.
    steepest_degrees: Numeral,
}

impl Tool for FindOverhangs {
    const NAME: &str = "find_overhangs";
    const TITLE: &str = "Find overhangs";
    const DESCRIPTION: &str = "Does a part print without supports, and fit the printer? Gives the faces of a closed \
        mesh that overhang, its area on the bed, and with up \"best\" the best way up. It knows nothing of bridges, so \
        they count as overhangs.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const COLUMNS: &[&str] = &["/overhang_area", "/bed_area", "/height", "/fits", "/up"];
    const ALWAYS_ROUNDS: bool = true;
    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mut options = OverhangOptions::default();
        options.up = arguments.up.map(|up| up.0).unwrap_or_default();
        options.degrees = arguments.degrees.unwrap_or(options.degrees);
        options.bed = arguments.bed;
        let outline = outline_of(&arguments.mesh.into_mesh(call)?, call).within("mesh")?;
        let mut found = outline.overhangs(
            &options,
            arguments.lists.most().max(1),
            call.digits_for_roots(),
            call.context,
        )?;
        let summary = call.qualified(summary(&found, &options.degrees, Measures(call.unit())));
        found.places.first.truncate(arguments.lists.most());
        let way = |it: &Orienting| Way {
            up: call.numbers(&it.up),
            overhang_area: call.number(&it.overhang_area),
            bed_area: call.number(&it.bed_area),
            fits: it.fits,
        };
        let place = |it: &Overhang| Place {
            area: call.number(&it.area),
            bounds: Extent::new(&it.bounds, call),
            steepest_degrees: call.number(&it.steepest_degrees),
        };
        Ok(Output {
            summary,
            warnings: call.warnings(),
            unit: UnitField::of(call),
            chosen: way(&found.chosen),
            turn_degrees: found.chosen.turn_degrees.as_ref().map(|it| call.number(it)),
            height: call.root(&found.squared_height),
            places: ObjectListing::new(&found.places, call, place)?,
            tried: (!found.tried.is_empty()).then(|| found.tried.iter().map(way).collect()),
            repairs: RepairReport::of(call)?,
        })
    }
}

fn summary(Overhangs { chosen, places, tried, .. }: &Overhangs, degrees: &Number, words: Measures) -> String {
    let up = position(&chosen.up);
    let stance =
        if tried.is_empty() { format!("With {up} up") } else { format!("The best way up is {up}. That way") };
    let verdict = match places.first.first() {
        None => format!("nothing overhangs by more than {}°.", figure(degrees)),
        Some(Overhang { bounds, .. }) => format!(
            "an area of {} overhangs by more than {}°, in {}; the largest is around {}. Bridges count too, though they may print unsupported.",
            words.area(&chosen.overhang_area),
            figure(degrees),
            counted(places.count, "place", "places"),
            middle([&bounds.min, &bounds.max])
        ),
    };
    let base = match chosen.bed_area == Number::from(0) {
        true => "No face lies on the bed".into(),
        false => format!("It stands on an area of {}", words.area(&chosen.bed_area)),
    };
    let fit = match (chosen.fits, &chosen.turn_degrees) {
        (None, _) => String::new(),
        (_, None) => ", and it does not fit the printer in any turn".into(),
        (_, Some(turn)) if *turn == Number::from(0) => ", and it fits the printer".into(),
        (_, Some(turn)) => format!(", and it fits the printer if it is turned by {}°", figure(turn)),
    };
    format!("{stance}, {verdict} {base}{fit}.")
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A table",
        arguments: r#"{"mesh":{"parts":[{"box_min":[0,0,0],"box_max":[4,6,8]},{"box_min":[-4,0,8],"box_max":[9,6,10]}]}}"#,
    },
    Example {
        title: "Its best way up",
        arguments: r#"{"mesh":{"parts":[{"box_min":[0,0,0],"box_max":[4,6,8]},{"box_min":[-4,0,8],"box_max":[9,6,10]}]},
            "up":"best","bed":[12,12,12]}"#,
    },
];
