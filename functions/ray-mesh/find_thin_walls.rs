//! Every place of a closed mesh that is thinner than a limit.

use exact_geometry_core::service::fields::{
    Extent, FewListed, MeshFields, ObjectListing, RepairReport, UnitField, outline_of,
};
use exact_geometry_core::service::words::{Measures, counted, middle};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within};
use exact_geometry_core::{Mesh, Number, ThinKind, ThinPlace, ThinWalls, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct FindThinWalls;

arguments!(
    pub struct Arguments {
        /// A closed mesh.
        mesh: MeshFields,
        /// The least thickness allowed, in the mesh's unit.
        below: Number,
        /// Look at the air between faces instead: slots and holes.
        gaps: Option<bool>,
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
    /// False proves that no wall or neck is thinner than below, but for specks.
    thin: bool,
    /// The least thickness of any place, or null.
    thinnest: Option<Numeral>,
    /// The thin area of one side, good to 0.1%.
    thin_area: Numeral,
    /// Slivers that rounding folded over. They are not among the places.
    speck_count: usize,
    /// Greatest area first, and then thinnest.
    places: ObjectListing<Place>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    /// edge if it runs out to a thickness of 0; else neck if it has no area; else wall.
    kind: &'static str,
    /// The least that it has.
    thickness: Numeral,
    /// Of one side, good to 0.1%.
    area: Numeral,
    /// The two ends of its least thickness.
    points: [[Numeral; 3]; 2],
    /// The box around it.
    bounds: Extent,
}

impl Tool for FindThinWalls {
    const NAME: &str = "find_thin_walls";
    const TITLE: &str = "Find thin walls";
    const DESCRIPTION: &str = "Is any wall thinner than a limit? Finds every such place of a closed mesh, with no \
        sampling, so thin: false is a proof. Ordinary edges do not count. With gaps it finds narrow slots and holes. \
        Look at a place with section_mesh.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const ALWAYS_ROUNDS: bool = true;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let outline = outline_of(&arguments.mesh.into_mesh(call)?, call).within("mesh")?;
        let is_of_gaps = arguments.gaps == Some(true);
        let find = if is_of_gaps { Mesh::narrow_gaps } else { Mesh::thin_walls };
        let mut found = find(&outline, &arguments.below, arguments.lists.most().max(1), call.context)?;
        let summary = summary(
            &found,
            &arguments.below,
            if is_of_gaps { &OF_AIR } else { &OF_MATERIAL },
            Measures(call.unit()),
        );
        found.places.first.truncate(arguments.lists.most());
        let describe = |place: &ThinPlace| Place {
            kind: match place.kind {
                ThinKind::Wall => "wall",
                ThinKind::Neck => "neck",
                ThinKind::Edge => "edge",
            },
            thickness: call.root(&place.squared_thickness),
            area: call.number(&place.area),
            points: place.points.each_ref().map(|point| call.numbers(point)),
            bounds: Extent::new(&place.bounds, call),
        };
        Ok(Output {
            summary,
            warnings: call.warnings(),
            unit: UnitField::of(call),
            thin: found.places.count > 0,
            thinnest: found.thinnest.map(|place| call.root(&place.squared_thickness)),
            thin_area: call.number(&found.thin_area),
            speck_count: found.speck_count,
            places: ObjectListing::new(&found.places, call, describe)?,
            repairs: RepairReport::of(call)?,
        })
    }
}

struct Words {
    wall: &'static str,
    edge: &'static str,
    thick: &'static str,
    thinner: &'static str,
    thinnest: &'static str,
}

const OF_MATERIAL: Words =
    Words { wall: "wall", edge: "a feather edge", thick: "thick", thinner: "thinner", thinnest: "thinnest" };
const OF_AIR: Words = Words {
    wall: "gap",
    edge: "a closing crevice",
    thick: "wide",
    thinner: "narrower",
    thinnest: "narrowest",
};

fn summary(found: &ThinWalls, below: &Number, words: &Words, measures: Measures) -> String {
    let Words { wall, edge, thick, thinner, thinnest: least } = words;
    let limit = measures.with_unit(below.to_decimal(9), 1);
    let (Some(largest), Some(thinnest)) = (found.places.first.first(), &found.thinnest) else {
        let specks = counted(found.speck_count, "speck", "specks");
        let but = if found.speck_count == 0 {
            String::new()
        } else {
            format!(", but for {specks} that rounding folded over")
        };
        return format!("No {wall} or neck is {thinner} than {limit}{but}. That is proven, not sampled.");
    };
    let places = counted(found.places.count, "place is", "places are");
    let nearly = below * Number::from(999) / Number::from(1000);
    if thinnest.squared_thickness > &nearly * &nearly {
        return format!(
            "{places} {thinner} than {limit}, but by under a thousandth of it, as rounding to float32 leaves a {wall} that \
            was drawn at the limit. The {least} is {}.",
            measures.with_unit(thinnest.squared_thickness.sqrt_to_decimal(9), 1)
        );
    }
    let describe = |place: &ThinPlace| {
        let thickness = measures.root(&place.squared_thickness);
        let area = measures.area(&place.area);
        let at = middle(place.points.each_ref());
        match place.kind {
            ThinKind::Wall => format!("a {wall} of area {area}, down to {thickness} {thick} at {at}"),
            ThinKind::Neck => format!("a neck {thickness} {thick} at {at}"),
            ThinKind::Edge => format!("{edge} of area {area}, which runs out at {at}"),
        }
    };
    match found.places.count {
        1 => format!("{places} {thinner} than {limit}: {}.", describe(largest)),
        _ if largest == thinnest => {
            format!("{places} {thinner} than {limit}. The largest and {least} is {}.", describe(largest))
        }
        _ => format!(
            "{places} {thinner} than {limit}. The largest is {}; the {least} is {}.",
            describe(largest),
            describe(thinnest)
        ),
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A pocket's floor",
        arguments: r#"{"mesh":{"box_min":[0,0,0],"box_max":[12,8,4],
            "subtract":[{"box_min":[2,2,"0.5"],"box_max":[7,6,5]}]},"below":"0.8"}"#,
    },
    Example {
        title: "A web between corners",
        arguments: r#"{"mesh":{"box_min":[-6,-6,0],"box_max":[6,6,3],
            "subtract":[{"box_min":[-4,-4,-1],"box_max":[0,0,4]},{"box_min":["0.3","0.4",-1],"box_max":[4,4,4]}]},"below":1}"#,
    },
    Example {
        title: "A narrow slot",
        arguments: r#"{"mesh":{"box_min":[0,0,0],"box_max":[9,6,3],
            "subtract":[{"box_min":[4,-1,1],"box_max":["4.3",7,4]}]},"below":"0.4","gaps":true}"#,
    },
];
