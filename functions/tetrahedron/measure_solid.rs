//! The solid within a closed mesh.

use exact_geometry_core::service::fields::{
    MassFields, MeshFields, OrientationName, RepairReport, ToleranceField, warn_if_inverted,
};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings};
use exact_geometry_core::{
    Error, ErrorKind, MassProperties, MaterialMeasures, Mesh, Number, Solid, SolidMeasures, Unit, arguments,
};
use schemars::JsonSchema;
use serde::Serialize;

use super::weighing::{SiMeasures, Weighing};

pub struct MeasureSolid;

arguments!(
    pub struct Arguments {
        /// A closed mesh: a file, arrays, a box or parts.
        mesh: MeshFields,
        /// Mass for each unit of volume. Above 0; 1 by default.
        density: Option<Number>,
        /// In place of density: the known mass, to find the inertia from.
        mass: Option<Number>,
        /// g/cm3 or kg/m3; every mass is then in g or kg. The mesh needs a unit.
        density_unit: Option<String>,
        /// False sums over the faces, exactly, so overlaps count twice. True always rounds.
        union: Option<bool>,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    warnings: Warnings,
    /// With density_unit: the figures in metres and kilograms, rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    si: Option<SiMeasures>,
    /// The unit of the lengths below, like millimeter. Null if the mesh has none.
    unit: Option<&'static str>,
    #[serde(flatten)]
    tolerance: ToleranceField,
    /// Positive if the normals point out.
    signed_volume: Numeral,
    /// The signed volume without its sign.
    volume: Numeral,
    /// Of the material's outline, so without buried faces; rounded. Not with union false.
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<Numeral>,
    /// The sign of the signed volume.
    orientation: OrientationName,
    /// How many sets of faces are joined by edges: bodies and cavities.
    shell_count: usize,
    /// With density_unit: g or kg. The inertia is in that times the unit squared.
    #[serde(skip_serializing_if = "Option::is_none")]
    mass_unit: Option<&'static str>,
    #[serde(flatten)]
    mass: MassFields,
    #[serde(flatten)]
    repairs: RepairReport,
}

impl Tool for MeasureSolid {
    const NAME: &str = "measure_solid";
    const TITLE: &str = "Measure a solid";
    const DESCRIPTION: &str = "What does a part weigh? Gives the volume, area, mass, centre of mass and inertia of a \
        closed mesh's material, however its bodies overlap. For grams or kilograms, give density and density_unit, and \
        mesh.unit if the file names none. If the mesh is open, set mesh.repair.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const COLUMNS: &[&str] = &["/volume", "/area", "/mass", "/center_of_mass"];

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let weighing = Weighing::new(arguments.density, arguments.mass, arguments.density_unit)?;
        let mesh = arguments.mesh.into_mesh(call)?;
        let scales = weighing.scales(mesh.unit())?;
        let figures =
            Figures::of(&mesh, arguments.union, &weighing, call).map_err(|error| match error.kind() {
                ErrorKind::Open | ErrorKind::Wound => Failure::from(error).within("mesh"),
                _ => error.into(),
            })?;
        let Figures { signed_volume, area, shell_count, mass, is_exact } = figures;
        if signed_volume == Number::from(0) {
            call.warn("empty", "the volume is zero: the mesh is flat, or its faces cancel; if it is double-sided, set mesh.repair");
        }
        let mass = weighing.weighed(mass, scales.as_ref());
        let numeral = |number: &Number| if is_exact { call.number(number) } else { call.rounded(number) };
        Ok(Output {
            warnings: call.warnings(),
            si: scales.as_ref().map(|scales| scales.in_si(&signed_volume.abs(), &mass, call)),
            unit: mesh.unit().map(Unit::name),
            tolerance: ToleranceField::of(call),
            signed_volume: numeral(&signed_volume),
            volume: numeral(&signed_volume.abs()),
            area: area.map(|area| call.rounded(&area)),
            orientation: OrientationName::of(&signed_volume),
            shell_count,
            mass_unit: scales.map(|scales| scales.mass_unit),
            mass: MassFields::new(&mass, numeral),
            repairs: RepairReport::of(call)?,
        })
    }
}

struct Figures {
    signed_volume: Number,
    area: Option<Number>,
    shell_count: usize,
    mass: MassProperties,
    /// Whether all but the area are.
    is_exact: bool,
}

impl Figures {
    fn of(mesh: &Mesh, union: Option<bool>, weighing: &Weighing, call: &Call) -> Result<Self, Error> {
        let (density, digits, context) = (weighing.density(), weighing.digits(call), call.context);
        let plain_sums = |area| {
            let SolidMeasures { signed_volume, shell_count, mass_properties, .. } =
                mesh.measure(&density, context)?;
            Ok(Self { signed_volume, area, shell_count, mass: mass_properties, is_exact: true })
        };
        if union == Some(false) {
            return plain_sums(None);
        }
        let solid = Solid::new(mesh, context)?;
        if !solid.is_consistently_wound() {
            // Its overlaps would cancel, so it gets the refusal of the plain sums, which advises repair.
            if union.is_none() && mesh.repair(context)?.0.may_overlap(context)? {
                return plain_sums(None);
            }
            call.warn(
                "wound",
                "the mesh is not consistently wound, so its material is what lies behind an odd number of faces; \
                mesh.repair turns the faces that disagree",
            );
        } else if union.is_none() && call.defaults.prefers_fractions() && !mesh.may_overlap(context)? {
            return plain_sums(Some(solid.area(digits, context)?));
        }
        let MaterialMeasures { signed_volume, area, shell_count, mass_properties, .. } =
            solid.measure(&density, digits, context)?;
        warn_if_inverted(mesh, call)?;
        Ok(Self { signed_volume, area: Some(area), shell_count, mass: mass_properties, is_exact: false })
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "Pyramid",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[4,0,0],[4,4,0],[0,4,0],[2,2,3]],
            "triangles":[[0,2,1],[0,3,2],[0,1,4],[1,2,4],[2,3,4],[3,0,4]]}}"#,
    },
    Example {
        title: "Bodies that overlap",
        arguments: r#"{"mesh":{"parts":[{"box_min":[-3,-2,0],"box_max":[3,2,1]},
            {"box_min":[-1,-1,0],"box_max":[1,1,4],"rotate":{"axis":[0,0,1],"degrees":30}}]},
            "significant_digits":6}"#,
    },
    Example {
        title: "With a cavity",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[9,0,0],[0,9,0],[0,0,9],[1,1,1],[6,1,1],[1,6,1],[1,1,6]],
            "triangles":[[0,2,1],[0,1,3],[0,3,2],[1,2,3],[4,5,6],[4,7,5],[4,6,7],[5,7,6]]},
            "density":"7.85","significant_digits":6}"#,
    },
    Example {
        title: "Welded CAD noise",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[1,0,0],[0,1,0],[0,0,1],["4e-19",0,1]],
            "triangles":[[0,2,1],[0,1,3],[0,3,2],[1,2,4]],"weld_tolerance":"1e-12"}}"#,
    },
];
