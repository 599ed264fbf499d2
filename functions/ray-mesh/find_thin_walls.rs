//! Every place of a closed mesh that is thinner than a limit.

use exact_geometry_core::service::fields::{
    Extent, FewListed, MeshFields, ObjectListing, RepairReport, UnitField, outline_of, size_of_mesh,
};
use exact_geometry_core::service::words::{Measures, counted, listed, middle, tally};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within};
use exact_geometry_core::{Mesh, Number, ThinKind, ThinPlace, ThinWalls, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct FindThinWalls;

arguments!(
    pub struct Arguments {
        /// A closed mesh.
        mesh: MeshFields,
        /// The least thickness allowed. Without it, the thinnest wall is found.
        below: Option<Number>,
        /// Taken off below, for rounding; by default a thousandth of it plus twice the tolerance.
        slack: Option<Number>,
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
    /// As given, or as far as the search went.
    below: Numeral,
    /// False proves that no wall or neck is thinner than below less slack, but for specks.
    thin: bool,
    /// The least thickness of any place, or null.
    thinnest: Option<Numeral>,
    /// The same without the slopes of feather edges, or null.
    thinnest_wall: Option<Numeral>,
    kinds: Kinds,
    /// The thin area of one side, good to 0.1%.
    thin_area: Numeral,
    /// Slivers that rounding folded over. They are not among the places.
    speck_count: usize,
    /// Greatest area first, and then thinnest.
    places: ObjectListing<Place>,
    #[serde(flatten)]
    repairs: RepairReport,
}

/// How many places there are of each kind.
#[derive(Serialize, JsonSchema)]
struct Kinds {
    /// With an area.
    wall: usize,
    /// With none.
    neck: usize,
    /// That run out.
    edge: usize,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    /// edge if it runs out to a thickness of 0; else neck if it has no area; else wall.
    #[schemars(extend("enum" = ["wall", "neck", "edge"]))]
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
    const DESCRIPTION: &str = "How thin is the thinnest wall, or is any under a limit? Finds every such place of a closed mesh, with no \
        sampling, so thin: false is a proof. Ordinary edges do not count. With gaps it finds narrow slots and holes. \
        Look at a place with section_mesh.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const COLUMNS: &[&str] = &["/thin", "/thinnest_wall", "/places/count", "/thin_area"];
    const ALWAYS_ROUNDS: bool = true;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let outline = outline_of(&arguments.mesh.into_mesh(call)?, call).within("mesh")?;
        let is_of_gaps = arguments.gaps == Some(true);
        let find = if is_of_gaps { Mesh::narrow_gaps } else { Mesh::thin_walls };
        if arguments.slack.as_ref().is_some_and(|slack| *slack < Number::from(0)) {
            return Err(Failure::invalid("give 0 or more").within("slack"));
        }
        let limit_for = |below: &Number| {
            let usual = || below / Number::from(1000) + Number::from(2) * outline.tolerance();
            below - arguments.slack.clone().unwrap_or_else(usual)
        };
        let search = |limit: &Number| find(&outline, limit, arguments.lists.most().max(1), call.context);
        let zero = Number::from(0);
        let (below, mut found) = match &arguments.below {
            Some(below) if *below > zero && limit_for(below) <= zero => {
                let message =
                    "it leaves nothing of below; give less, a greater below, or a finer mesh.tolerance";
                return Err(Failure::invalid(message).within("slack"));
            }
            Some(below) => (below.clone(), search(&limit_for(below).min(below.clone()))?),
            None => {
                let size = size_of_mesh(&outline, call)?;
                let mut below = &size / Number::from(1024);
                loop {
                    let limit = limit_for(&below);
                    let found = if limit > zero { search(&limit)? } else { ThinWalls::default() };
                    if found.thinnest_wall.is_some() || below > size || size == zero {
                        break (below, found);
                    }
                    below = below * Number::from(2);
                }
            }
        };
        let words = if is_of_gaps { &OF_AIR } else { &OF_MATERIAL };
        let limit = arguments.below.as_ref().map(|below| (below, limit_for(below)));
        let summary = summary(&found, limit, words, Measures(call.unit()));
        let [wall, neck, edge] = found.kind_counts;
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
            summary: call.qualified(summary),
            warnings: call.warnings(),
            unit: UnitField::of(call),
            below: call.number(&below),
            thin: found.places.count > 0,
            thinnest_wall: found.thinnest_wall.map(|wall| call.root(&wall.squared_thickness)),
            kinds: Kinds { wall, neck, edge },
            thinnest: found.thinnest.map(|place| call.root(&place.squared_thickness)),
            thin_area: call.number(&found.thin_area),
            speck_count: found.speck_count,
            places: ObjectListing::new(&found.places, call, describe)?,
            repairs: RepairReport::of(call)?,
        })
    }
}

struct Words {
    wall: [&'static str; 2],
    edge: [&'static str; 2],
    thick: &'static str,
    thinner: &'static str,
    thinnest: &'static str,
}

const OF_MATERIAL: Words = Words {
    wall: ["wall", "walls"],
    edge: ["feather edge", "feather edges"],
    thick: "thick",
    thinner: "thinner",
    thinnest: "thinnest",
};
const OF_AIR: Words = Words {
    wall: ["gap", "gaps"],
    edge: ["closing crevice", "closing crevices"],
    thick: "wide",
    thinner: "narrower",
    thinnest: "narrowest",
};

/// `limit` is `below`, if that was given, and what the slack leaves of it.
fn summary(found: &ThinWalls, limit: Option<(&Number, Number)>, words: &Words, measures: Measures) -> String {
    let Words { wall: [wall, walls], edge: [edge, edges], thick, thinner, thinnest } = *words;
    let length = |length: &Number| measures.with_unit(length.to_decimal(9), 1);
    let lead = found.thinnest_wall.as_ref().map(|it| {
        // Four digits could round it up to the limit that it falls short of.
        let is_at_limit = limit
            .as_ref()
            .is_some_and(|(below, _)| it.squared_thickness.sqrt_to_decimal(4) == below.to_decimal(4));
        let thickness =
            measures.with_unit(it.squared_thickness.sqrt_to_decimal(if is_at_limit { 9 } else { 4 }), 1);
        format!("The {thinnest} {wall} is {thickness} {thick}, at {}.", middle(it.points.each_ref()))
    });
    let [wall_count, neck_count, edge_count] = found.kind_counts;
    let largest_edge =
        found.places.first.iter().find(|place| place.kind == ThinKind::Edge).or(found.thinnest.as_ref());
    let runs_out = largest_edge.filter(|_| edge_count > 0).map_or(String::new(), |place| {
        let which = if edge_count == 1 { "A".into() } else { format!("Of {edge_count} {edges}, one") };
        let noun = if edge_count == 1 { format!(" {edge}") } else { String::new() };
        format!(" {which}{noun} runs out to nothing at {}.", middle(place.points.each_ref()))
    });
    let Some((below, limit)) = limit else {
        return lead.unwrap_or_else(|| format!("It has no {wall} or neck, however {thick}.")) + &runs_out;
    };
    if found.places.count == 0 {
        let slack = if limit == *below {
            String::new()
        } else {
            format!(", less a slack of {}", measures.length(&(below - limit)))
        };
        let but = match found.speck_count {
            0 => String::new(),
            count => format!(", but for {} that rounding folded over", counted(count, "speck", "specks")),
        };
        return format!(
            "No {wall} or neck is {thinner} than {}{slack}{but}. That is proven, not sampled.",
            length(below)
        );
    }
    format!(
        "{} {} {thinner} than {}: {}.{runs_out}",
        lead.unwrap_or_else(|| format!("No true {wall} falls short, but")),
        counted(found.places.count, "place is", "places are"),
        length(below),
        listed(tally(&[(wall_count, wall, walls), (neck_count, "neck", "necks"), (edge_count, edge, edges)])),
    )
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
