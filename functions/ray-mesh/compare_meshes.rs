//! What a revision of a part changed.

use exact_geometry_core::service::fields::{
    Extent, FewListed, MeshFields, ObjectListing, RepairReport, UnitField, size_of_mesh, warn_if_open,
};
use exact_geometry_core::service::words::{Measures, counted, middle, position};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings};
use exact_geometry_core::{Alignment, Change, ChangeKind, Comparison, Mesh, Number, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct CompareMeshes;

arguments!(
    pub struct Arguments {
        /// The earlier version.
        before: MeshFields,
        /// The later version.
        after: MeshFields,
        /// A change must move the surface further than this; by default the sum of the tolerances.
        thicker_than: Option<Number>,
        /// First move after rigidly onto before, from any pose.
        align: Option<bool>,
        #[schemars(flatten)]
        lists: FewListed,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// What changed, and where.
    summary: String,
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
    /// Whether the materials are one, to within thicker_than. This and the next three are null if either is open.
    same: Option<bool>,
    /// What only after has.
    added_volume: Option<Numeral>,
    /// What only before has.
    removed_volume: Option<Numeral>,
    /// Each connected body that was added or removed, greatest first.
    changes: Option<ObjectListing<Body>>,
    /// The furthest that a point of one surface lies from the other.
    deviation: Deviation,
    /// With align: what was done to after, as a mesh's transform takes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    transform: Option<[[Numeral; 4]; 3]>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Body {
    /// added or removed.
    #[schemars(extend("enum" = ["added", "removed"]))]
    kind: &'static str,
    /// Less any cavities.
    volume: Numeral,
    /// The box around it.
    bounds: Extent,
}

#[derive(Serialize, JsonSchema)]
struct Deviation {
    /// At most the true value, and short of it by no more than 1% or 1e-5 of the greater size.
    distance: Numeral,
    /// Where that is.
    point: [Numeral; 3],
}

impl Tool for CompareMeshes {
    const NAME: &str = "compare_meshes";
    const TITLE: &str = "Compare two versions";
    const DESCRIPTION: &str = "What changed between two versions of a part? Gives the material that was added and \
        removed, where each change is, and the furthest that the surface moved. Other triangles for the same shape are \
        no change. If they are not in one pose, set align.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const ALWAYS_ROUNDS: bool = true;
    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let [before, mut after] =
            MeshFields::into_pair([("before", arguments.before), ("after", arguments.after)], call)?;
        let (most, digits) = (arguments.lists.most().max(1), call.digits_for_roots());
        let alignment =
            (arguments.align == Some(true)).then(|| after.alignment(&before, call.context)).transpose()?;
        let mut thicker_than = arguments.thicker_than;
        if let Some(alignment) = &alignment {
            let rounding = size_of_mesh(&before, call)? / Number::from(100_000);
            thicker_than.get_or_insert((before.tolerance() + after.tolerance()).max(rounding));
            after = after.placed(&alignment.transform);
        }
        let mut found = match &thicker_than {
            Some(limit) => before.compare_beyond(&after, limit, most, digits, call.context)?,
            None => before.compare(&after, most, digits, call.context)?,
        };
        warn_if_open(
            [("before".into(), &before), ("after".into(), &after)],
            "only the faces are compared",
            call,
        )?;
        let summary = summary(&found, Measures(call.unit()));
        let summary = match &alignment {
            Some(alignment) => format!("{} {summary}", of_alignment(alignment, call)),
            None if is_in_another_pose([&before, &after], &found, call)? => {
                format!(
                    "The two look like one part in two poses; set align to compare them in one. {summary}"
                )
            }
            None => summary,
        };
        found
            .material
            .iter_mut()
            .for_each(|material| material.changes.first.truncate(arguments.lists.most()));
        let describe = |change: &Change| Body {
            kind: name(change.kind),
            volume: call.number(&change.volume),
            bounds: Extent::new(&change.bounds, call),
        };
        let material = found.material.as_ref();
        Ok(Output {
            summary: call.qualified(summary),
            warnings: call.warnings(),
            unit: UnitField::of(call),
            same: material.map(|it| it.changes.count == 0),
            added_volume: material.map(|it| call.number(&it.added_volume)),
            removed_volume: material.map(|it| call.number(&it.removed_volume)),
            changes: material.map(|it| ObjectListing::new(&it.changes, call, describe)).transpose()?,
            deviation: Deviation {
                distance: call.lower_bound(&found.deviation.distance),
                point: call.numbers(&found.deviation.point),
            },
            // Every digit is given, as the comparison is proven for just this map.
            transform: alignment
                .map(|it| it.rows.map(|row| row.map(|entry| call.decimal(entry.to_decimal(u8::MAX))))),
            repairs: RepairReport::of(call)?,
        })
    }
}

fn of_alignment(alignment: &Alignment, call: &Call) -> String {
    let percent = (100.0 * alignment.coinciding_share).floor();
    if percent >= 50.0 {
        return format!("Once aligned, about {percent}% of the surface coincides.");
    }
    call.warn("unaligned", "no pose was found in which most of the surface coincides, so the changes may only be those of the pose; check that both are one part in one unit, or place after yourself");
    format!("No good fit was found: at best about {percent}% of the surface coincides.")
}

fn is_in_another_pose([before, after]: [&Mesh; 2], found: &Comparison, call: &Call) -> Result<bool, Failure> {
    if found.shares_faces
        || found.deviation.is_rounding
        || found.material.as_ref().is_some_and(|it| it.changes.count == 0)
    {
        return Ok(false);
    }
    let ratio = (after.area(2, call.context)? / before.area(2, call.context)?).to_f64();
    // It is only advice, so it gives way to the time limit.
    let alignment = (0.8..1.25)
        .contains(&ratio)
        .then(|| after.alignment(before, call.fifth_of_the_time()).ok())
        .flatten();
    Ok(alignment.is_some_and(|it| it.coinciding_share > (it.unmoved_share + 0.1).max(0.7)))
}

fn name(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Added => "added",
        ChangeKind::Removed => "removed",
    }
}

fn summary(Comparison { material, deviation, thicker_than, .. }: &Comparison, words: Measures) -> String {
    let moved =
        format!("moved by up to {}, at {}", words.length(&deviation.distance), position(&deviation.point));
    match material.as_ref().map(|material| (material, material.changes.first.first())) {
        Some((_, None)) if *thicker_than > Number::from(0) => {
            format!(
                "The two are the same part: no point of the surface moved by over {}.",
                words.length(thicker_than)
            )
        }
        Some((_, None)) => "The two are exactly the same material, whatever their triangles.".into(),
        _ if deviation.is_rounding && *thicker_than == Number::from(0) => {
            "The two differ by no more than rounding: no point of the surface moved by 1e-5 of the size."
                .into()
        }
        None => format!("The faces {moved}. No volume is compared, since a mesh is open."),
        Some((material, Some(largest))) => format!(
            "A volume of {} was added and {} removed, in {}; the largest was {} around {}. The surface {moved}.",
            words.volume(&material.added_volume),
            words.volume(&material.removed_volume),
            counted(material.changes.count, "place", "places"),
            name(largest.kind),
            middle([&largest.bounds.min, &largest.bounds.max])
        ),
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A hole moves",
        arguments: r#"{"before":{"box_min":[0,0,0],"box_max":[12,8,2],"subtract":[{"box_min":[2,2,0],"box_max":[5,5,2]}]},
            "after":{"box_min":[0,0,0],"box_max":[12,8,2],"subtract":[{"box_min":[3,2,0],"box_max":[7,5,2]}]}}"#,
    },
    Example {
        title: "Other faces, one shape",
        arguments: r#"{"before":{"box_min":[0,0,0],"box_max":[6,3,2]},
            "after":{"parts":[{"box_min":[0,0,0],"box_max":[4,3,2]},{"box_min":[2,0,0],"box_max":[6,3,2]}]}}"#,
    },
];
