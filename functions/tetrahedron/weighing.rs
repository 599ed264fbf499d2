//! From a density or a known mass, in the caller's units, to metres and kilograms.

use exact_geometry_core::service::fields::MassFields;
use exact_geometry_core::service::{Call, Failure, Numeral};
use exact_geometry_core::{MassProperties, Number, Unit};
use schemars::JsonSchema;
use serde::Serialize;

pub struct Weighing {
    density: Option<Number>,
    mass: Option<Number>,
    /// The kilograms in the caller's unit of mass, and the side of its unit of volume.
    units: Option<(Number, Unit)>,
}

/// What a length and a mass are multiplied by.
pub struct SiScale {
    length: Number,
    mass: Number,
}

#[derive(Serialize, JsonSchema)]
pub struct SiMeasures {
    /// In cubic metres.
    volume: Numeral,
    #[serde(flatten)]
    mass: MassFields,
}

fn cubed(length: &Number) -> Number {
    length * length * length
}

fn rescaled(mut properties: MassProperties, mass: &Number, length: &Number) -> MassProperties {
    properties.mass = &properties.mass * mass;
    properties.center_of_mass.iter_mut().flatten().for_each(|it| *it = &*it * length);
    properties.inertia.iter_mut().flatten().flatten().for_each(|it| *it = &*it * mass * length * length);
    properties
}

impl Weighing {
    pub fn new(
        density: Option<Number>,
        mass: Option<Number>,
        density_unit: Option<String>,
    ) -> Result<Self, Failure> {
        if mass.is_some() && density.is_some() {
            return Err(Failure::invalid("a density is given too; keep one").within("mass"));
        }
        if mass.as_ref().is_some_and(|mass| *mass <= Number::from(0)) {
            return Err(Failure::invalid("the mass must be above 0").within("mass"));
        }
        let units = match density_unit.unwrap_or_default().replace('³', "3").replace('^', "").as_str() {
            "" => None,
            "g/cm3" => Some((Number::from(1) / Number::from(1000), Unit::Centimeter)),
            "kg/m3" => Some((Number::from(1), Unit::Meter)),
            _ => {
                return Err(
                    Failure::invalid("this is no unit of density; use g/cm3 or kg/m3").within("density_unit")
                );
            }
        };
        Ok(Self { density, mass, units })
    }

    pub fn density(&self) -> Number {
        self.density.clone().unwrap_or(Number::from(1))
    }

    /// Dividing by a mass adds its error, and a change of unit moves the last digit, so each needs a digit to spare.
    pub fn digits(&self, call: &Call) -> u8 {
        call.digits_for_roots() + u8::from(self.mass.is_some()) + u8::from(self.units.is_some())
    }

    pub fn with_known_mass(&self, properties: MassProperties) -> MassProperties {
        match self.mass.as_ref().filter(|_| properties.inertia.is_some()) {
            Some(mass) => rescaled(properties.clone(), &(mass / properties.mass), &Number::from(1)),
            None => properties,
        }
    }

    pub fn si_scale(&self, unit: Option<Unit>) -> Result<Option<SiScale>, Failure> {
        let Some((kilograms, side)) = &self.units else { return Ok(None) };
        let no_unit = || {
            Failure::invalid(
                "density_unit needs the mesh's unit, and it names none; add one, like \"unit\": \"mm\"",
            )
            .within("mesh.unit")
        };
        let length = unit.ok_or_else(no_unit)?.in_meters();
        let mass = if self.mass.is_some() {
            kilograms.clone()
        } else {
            kilograms * cubed(&(&length / side.in_meters()))
        };
        Ok(Some(SiScale { length, mass }))
    }
}

impl SiScale {
    pub fn apply(&self, volume: &Number, properties: &MassProperties, call: &Call) -> SiMeasures {
        SiMeasures {
            volume: call.rounded(&(volume * cubed(&self.length))),
            mass: MassFields::new(&rescaled(properties.clone(), &self.mass, &self.length), |it| {
                call.rounded(it)
            }),
        }
    }
}
