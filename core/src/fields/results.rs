//! Pieces of results.

use schemars::JsonSchema;
use serde::Serialize;

use crate::service::{Call, Numeral};
use crate::{Interval, MassProperties, Number, Orientation, arguments};

arguments! {
    pub struct MaxListed {
        /// How many indices each list of faces or elements shows; 100 by default. Its count is always whole.
        max_listed: Option<usize>,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    /// How many there are.
    count: usize,
    /// The lowest max_listed of them.
    indices: Vec<usize>,
}

impl MaxListed {
    pub fn list(&self, mut ascending: Vec<usize>) -> Listing {
        let count = ascending.len();
        ascending.truncate(self.max_listed.unwrap_or(100));
        Listing { count, indices: ascending }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Stretch {
    /// The least t.
    start: Numeral,
    /// The greatest t.
    end: Numeral,
}

impl Stretch {
    pub fn new(interval: &Interval, call: &Call) -> Self {
        Self { start: call.number(&interval.start), end: call.number(&interval.end) }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OrientationName {
    Positive,
    Negative,
    Degenerate,
}

impl OrientationName {
    pub fn of(signed_volume: &Number) -> Self {
        match Orientation::of(signed_volume) {
            Orientation::Positive => Self::Positive,
            Orientation::Negative => Self::Negative,
            Orientation::Degenerate => Self::Degenerate,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct MassFields {
    /// Absolute volume times density.
    mass: Numeral,
    /// Null at zero mass.
    center_of_mass: Option<[Numeral; 3]>,
    /// The tensor about the centre of mass, with the products of inertia negated. Null at zero mass.
    inertia: Option<[[Numeral; 3]; 3]>,
}

impl MassFields {
    pub fn new(properties: &MassProperties, call: &Call) -> Self {
        Self {
            mass: call.number(&properties.mass),
            center_of_mass: properties.center_of_mass.as_ref().map(|center| call.numbers(center)),
            inertia: properties.inertia.as_ref().map(|rows| rows.each_ref().map(|row| call.numbers(row))),
        }
    }
}
