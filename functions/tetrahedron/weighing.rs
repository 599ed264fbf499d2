//! From a density or a known mass to grams or kilograms.

use exact_geometry_core::service::fields::MassFields;
use exact_geometry_core::service::{Call, Failure, Numeral};
use exact_geometry_core::{MassProperties, Number, Unit};
use schemars::JsonSchema;
use serde::Serialize;

pub struct Weighing {
    density: Option<Number>,
    mass: Option<Number>,
    density_unit: Option<DensityUnit>,
}

struct DensityUnit {
    mass_unit: &'static str,
    /// How many of that make a kilogram.
    per_kilogram: i64,
    /// The side of its unit of volume.
    side: Unit,
}

/// How a density's unit meets a mesh's.
pub struct Scales {
    pub mass_unit: &'static str,
    /// The mass of a unit cube of the mesh, at a density of 1.
    of_unit_cube: Number,
    kilograms: Number,
    meters: Number,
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
        let density_unit =
            match density_unit.unwrap_or_default().replace('³', "3").replace('^', "").as_str() {
                "" => None,
                "g/cm3" => Some(DensityUnit { mass_unit: "g", per_kilogram: 1000, side: Unit::Centimeter }),
                "kg/m3" => Some(DensityUnit { mass_unit: "kg", per_kilogram: 1, side: Unit::Meter }),
                _ => {
                    return Err(Failure::invalid("this is no unit of density; use g/cm3 or kg/m3")
                        .within("density_unit"));
                }
            };
        Ok(Self { density, mass, density_unit })
    }

    pub fn density(&self) -> Number {
        self.density.clone().unwrap_or(Number::from(1))
    }

    /// Dividing by a mass adds its error, and a change of unit moves the last digit, so each needs a digit to spare.
    pub fn digits(&self, call: &Call) -> u8 {
        call.digits_for_roots() + u8::from(self.mass.is_some()) + u8::from(self.density_unit.is_some())
    }

    /// From the figures at [`Self::density`] to those in the unit of mass.
    pub fn weighed(&self, properties: MassProperties, scales: Option<&Scales>) -> MassProperties {
        let factor = match (self.mass.as_ref().filter(|_| properties.inertia.is_some()), scales) {
            (Some(mass), _) => mass / &properties.mass,
            (None, Some(scales)) => scales.of_unit_cube.clone(),
            (None, None) => return properties,
        };
        rescaled(properties, &factor, &Number::from(1))
    }

    pub fn scales(&self, unit: Option<Unit>) -> Result<Option<Scales>, Failure> {
        let Some(DensityUnit { mass_unit, per_kilogram, side }) = self.density_unit else { return Ok(None) };
        let no_unit = || {
            Failure::invalid(
                "density_unit needs the mesh's unit, and it names none; add one, like \"unit\": \"mm\"",
            )
            .within("mesh.unit")
        };
        let meters = unit.ok_or_else(no_unit)?.in_meters();
        Ok(Some(Scales {
            mass_unit,
            of_unit_cube: cubed(&(&meters / side.in_meters())),
            kilograms: Number::from(1) / Number::from(per_kilogram),
            meters,
        }))
    }
}

impl Scales {
    pub fn in_si(&self, volume: &Number, weighed: &MassProperties, call: &Call) -> SiMeasures {
        let properties = rescaled(weighed.clone(), &self.kilograms, &self.meters);
        SiMeasures {
            volume: call.rounded(&(volume * cubed(&self.meters))),
            mass: MassFields::new(&properties, |it| call.rounded(it)),
        }
    }
}
