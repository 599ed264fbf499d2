//! The report of what `repair` did to a call's meshes.

use schemars::JsonSchema;
use serde::Serialize;

use crate::error::excerpt;
use crate::service::{Call, Failure, Numeral};
use crate::{Error, Mesh, Number, Repairs};

#[derive(Serialize, JsonSchema)]
pub struct RepairReport {
    /// With repair: what it did, over all meshes.
    #[serde(skip_serializing_if = "Option::is_none")]
    repairs: Option<Totals>,
}

#[derive(Serialize, JsonSchema)]
struct Totals {
    /// The largest tolerance that cracks were welded with, or null.
    weld_tolerance: Option<Numeral>,
    /// The faces dropped as repeats, or from double-sided shells.
    removed_faces: usize,
    /// The faces turned over.
    flipped_faces: usize,
    /// The holes closed, T-junctions included.
    filled_holes: usize,
    /// The area of the new faces, rounded. Where a hole was curved, the result is an estimate.
    filled_area: Numeral,
}

impl RepairReport {
    pub fn has_changes(&self) -> bool {
        self.repairs.as_ref().is_some_and(|it| {
            it.weld_tolerance.is_some() || it.removed_faces + it.flipped_faces + it.filled_holes > 0
        })
    }

    pub fn of(call: &Call) -> Result<Self, Failure> {
        let all = call.repairs();
        let mut area = Number::ZERO;
        for repairs in all.iter() {
            area = area + repairs.fillings.area(call.digits_for_roots(), call.context)?;
        }
        let total = |count: fn(&Repairs) -> usize| all.iter().map(count).sum();
        let totals = Totals {
            weld_tolerance: all
                .iter()
                .filter_map(|it| it.weld_tolerance.as_ref())
                .max()
                .map(|it| call.number(it)),
            removed_faces: total(|it| it.removed_faces),
            flipped_faces: total(|it| it.flipped_faces),
            filled_holes: total(|it| it.filled_holes),
            filled_area: call.rounded(&area),
        };
        Ok(Self { repairs: (!all.is_empty()).then_some(totals) })
    }
}

pub(super) fn warn_if_estimated(mended: &Mesh, repairs: &Repairs, call: &Call) -> Result<(), Error> {
    let estimated = repairs.estimates.area(3, call.context)?;
    if !estimated.is_zero() {
        let percent = (estimated * Number::from(100) / mended.area(3, call.context)?).to_decimal(2);
        let name = mended.name().map_or("the mesh".into(), |name| format!("\"{}\"", excerpt(name)));
        call.warn(
            "estimated",
            format_args!(
                "repair has filled a hole in {name} whose border is not flat, so {percent}% of its area is a guess; look at it with draw_mesh, or export a closed mesh from its design"
            ),
        );
    }
    Ok(())
}
