//! Pieces of results.

use schemars::JsonSchema;
use serde::Serialize;

use crate::geometry::vector::sub;
use crate::service::{Call, Failure, Numeral, Written};
use crate::{Bounds, Interval, Listed, MassProperties, Number, Orientation, Point, Unit, arguments};

arguments!(
    pub struct MaxListed {
        /// The most shown in each list; 100 by default.
        max_listed: Option<usize>,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Listing {
    /// How many there are.
    count: usize,
    /// The lowest max_listed of them.
    indices: Vec<usize>,
}

impl Listing {
    fn new(mut ascending: Vec<usize>, most: usize) -> Self {
        let count = ascending.len();
        ascending.truncate(most);
        Self { count, indices: ascending }
    }
}

impl MaxListed {
    /// For a list of objects.
    pub fn few(&self) -> usize {
        self.max_listed.unwrap_or(10)
    }

    pub fn list(&self, ascending: Vec<usize>) -> Listing {
        Listing::new(ascending, self.max_listed.unwrap_or(100))
    }
}

arguments!(
    pub struct FewListed {
        /// The most shown in each list; 10 by default.
        max_listed: Option<usize>,
    }
);

impl FewListed {
    pub fn most(&self) -> usize {
        self.most_or(10)
    }

    pub fn most_or(&self, default: usize) -> usize {
        self.max_listed.unwrap_or(default)
    }

    pub fn list(&self, ascending: Vec<usize>) -> Listing {
        Listing::new(ascending, self.most())
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "T: JsonSchema")]
pub struct ObjectListing<T> {
    /// How many there are.
    count: usize,
    /// The first max_listed of them.
    listed: Vec<Written<T>>,
}

impl<T: Serialize> ObjectListing<T> {
    pub fn new<I>(items: &Listed<I>, call: &Call, describe: impl Fn(&I) -> T) -> Result<Self, Failure> {
        let listed = items.first.iter().map(|item| call.write(&describe(item))).collect::<Result<_, _>>()?;
        Ok(Self { count: items.count, listed })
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
    pub fn new(properties: &MassProperties, numeral: impl Fn(&Number) -> Numeral) -> Self {
        let numerals = |point: &Point| point.each_ref().map(&numeral);
        Self {
            mass: numeral(&properties.mass),
            center_of_mass: properties.center_of_mass.as_ref().map(numerals),
            inertia: properties.inertia.as_ref().map(|rows| rows.each_ref().map(numerals)),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Extent {
    /// The least x, y and z.
    min: [Numeral; 3],
    /// The greatest x, y and z.
    max: [Numeral; 3],
    /// max - min.
    size: [Numeral; 3],
}

impl Extent {
    pub fn new(Bounds { min, max }: &Bounds, call: &Call) -> Self {
        Self { min: call.numbers(min), max: call.numbers(max), size: call.numbers(&sub(max, min)) }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct UnitField {
    /// Of every length here and in the arguments, if the meshes have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'static str>,
    #[serde(flatten)]
    tolerance: ToleranceField,
}

#[derive(Serialize, JsonSchema)]
pub struct ToleranceField {
    /// How far the meshes may lie from their designs, if above 0. The figures are the meshes'.
    #[serde(skip_serializing_if = "Option::is_none")]
    tolerance: Option<Numeral>,
}

impl ToleranceField {
    pub fn of(call: &Call) -> Self {
        Self { tolerance: call.tolerance().map(|it| call.upper_bound(&it)) }
    }
}

impl UnitField {
    pub fn of(call: &Call) -> Self {
        Self { unit: call.unit().map(Unit::name), tolerance: ToleranceField::of(call) }
    }
}
