//! What a revision of a part changed.

use exact_geometry_core::service::fields::{
    Extent, FewListed, MeshFields, ObjectListing, RepairReport, UnitField, warn_if_open,
};
use exact_geometry_core::service::words::{Measures, counted, middle, position};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings};
use exact_geometry_core::{Change, ChangeKind, Comparison, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct CompareMeshes;

arguments!(
    pub struct Arguments {
        /// The earlier version.
        before: MeshFields,
        /// The later version, in the same place.
        after: MeshFields,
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
    /// Whether the materials are one, however they are divided into faces. This and the next three are null if either is open.
    same: Option<bool>,
    /// What only after has.
    added_volume: Option<Numeral>,
    /// What only before has.
    removed_volume: Option<Numeral>,
    /// Each connected body that was added or removed, greatest first.
    changes: Option<ObjectListing<Body>>,
    /// The furthest that a point of one surface lies from the other.
    deviation: Deviation,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Body {
    /// added or removed.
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
        no change. It does not align the two.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const ALWAYS_ROUNDS: bool = true;
    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let [before, after] =
            MeshFields::into_pair([("before", arguments.before), ("after", arguments.after)], call)?;
        let mut found =
            before.compare(&after, arguments.lists.most().max(1), call.digits_for_roots(), call.context)?;
        warn_if_open(
            [("before".into(), &before), ("after".into(), &after)],
            "only the faces are compared",
            call,
        )?;
        let summary = summary(&found, Measures(call.unit()));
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
            summary,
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
            repairs: RepairReport::of(call)?,
        })
    }
}

fn name(kind: ChangeKind) -> &'static str {
    match kind {
        ChangeKind::Added => "added",
        ChangeKind::Removed => "removed",
    }
}

fn summary(Comparison { material, deviation, .. }: &Comparison, words: Measures) -> String {
    let moved =
        format!("moved by up to {}, at {}", words.length(&deviation.distance), position(&deviation.point));
    match material.as_ref().map(|material| (material, material.changes.first.first())) {
        Some((_, None)) => "The two are exactly the same material, whatever their triangles.".into(),
        _ if deviation.is_rounding => {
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
