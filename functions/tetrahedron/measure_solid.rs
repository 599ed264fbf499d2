//! The solid within a closed mesh.

use exact_geometry_core::service::fields::{
    MassFields, MeshFields, OrientationName, RepairReport, warn_if_inverted,
};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings};
use exact_geometry_core::{Error, ErrorKind, Mesh, Number, Solid, Unit, arguments};
use schemars::JsonSchema;
use serde::Serialize;

use super::weighing::{SiMeasures, Weighing};

pub struct MeasureSolid;

arguments! {
    pub struct Arguments {
        /// A closed mesh: a file, arrays, a box or parts.
        mesh: MeshFields,
        /// Mass for each unit of volume. Above 0; 1 by default.
        density: Option<Number>,
/// In place of density: the known mass, to find the inertia from.
mass: Option<Number>,
/// g/cm3 or kg/m3; a mass is then in g or kg. The mesh needs a unit, and the result gains si.
density_unit: Option<String>,
        /// True measures the material itself, in rounded decimals. False sums over the faces, exactly and with no check,
        /// so overlaps count twice.
        union: Option<bool>,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    warnings: Warnings,
    /// With density_unit: the figures in metres and kilograms, rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    si: Option<SiMeasures>,
    /// The unit of the lengths below, like millimeter. Null if the mesh has none.
    unit: Option<&'static str>,
    /// Positive if the normals point out.
    signed_volume: Numeral,
    /// The signed volume without its sign.
    volume: Numeral,
    /// With union: the area of the material's outline, without buried faces.
    #[serde(skip_serializing_if = "Option::is_none")]
    area: Option<Numeral>,
    /// The sign of the signed volume.
    orientation: OrientationName,
    /// How many sets of faces are joined by edges: bodies and cavities.
    shell_count: usize,
    #[serde(flatten)]
    mass: MassFields,
    #[serde(flatten)]
    repairs: RepairReport,
}

struct Warning {
    code: &'static str,
    message: &'static str,
}

const OVERLAP: Warning = Warning {
    code: "overlap",
    message: "faces cross or touch, or shells nest unsoundly, so these sums may count material twice or subtract it; \
        set union to true for the true values",
};
const EMPTY: Warning = Warning {
    code: "empty",
    message: "the volume is zero: the mesh is flat, or its faces cancel; if it is double-sided, set mesh.repair",
};
const UNCHECKED: Warning = Warning {
    code: "unchecked",
    message: "the check for overlap ran out of time, so these sums may count material twice; set union to true for \
        the true values, or to false to skip the check",
};
const WOUND: Warning = Warning {
    code: "wound",
    message: "the mesh is not consistently wound, so its material is what lies behind an odd number of faces, and \
        overlaps cancel; you may want mesh.repair",
};

impl Tool for MeasureSolid {
    const NAME: &str = "measure_solid";
    const TITLE: &str = "Measure a solid";
    const DESCRIPTION: &str = "Gives the volume, mass, centre of mass and inertia of a closed mesh. For a real file \
        set union: true, which measures the material however its bodies overlap, and adds its area; if the mesh is \
        open, also set mesh.repair. Without union the sums are exact fractions, but where shells overlap the volume \
        counts twice, and warnings says so.";
    const READABLE_DESCRIPTION: &str = "What does a part weigh? Gives the volume, area, mass, centre of mass and inertia \
        of a closed mesh's material, however its bodies overlap. For kilograms, give mesh.unit, density and \
        density_unit. If the mesh is open, set mesh.repair. For its size and faults, use inspect_mesh.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let weighing = Weighing::new(arguments.density, arguments.mass, arguments.density_unit)?;
        let mesh = arguments.mesh.into_mesh(call)?;
        let si_scale = weighing.si_scale(mesh.unit())?;
        let density = weighing.density();
        let about_mesh = |error: Error| match error.kind() {
            ErrorKind::Open | ErrorKind::Wound => Failure::from(error).within("mesh"),
            _ => error.into(),
        };
        let (signed_volume, area, shell_count, mass, doubt) =
            if arguments.union.unwrap_or(call.defaults.has_union()) {
                let solid = Solid::new(&mesh, call.context).map_err(about_mesh)?;
                let it = solid.measure(&density, weighing.digits(call), call.context)?;
                warn_if_inverted(&mesh, call)?;
                (
                    it.signed_volume,
                    Some(it.area),
                    it.shell_count,
                    it.mass_properties,
                    (!solid.is_consistently_wound()).then_some(WOUND),
                )
            } else {
                let it = mesh.measure(&density, call.context).map_err(about_mesh)?;
                let doubt = if arguments.union.is_none() { check(&mesh, call) } else { None };
                (it.signed_volume, None, it.shell_count, it.mass_properties, doubt)
            };
        let mass = weighing.with_known_mass(mass);
        let numeral =
            |number: &Number| if area.is_some() { call.rounded(number) } else { call.number(number) };
        for Warning { code, message } in
            (signed_volume == Number::from(0)).then_some(EMPTY).into_iter().chain(doubt)
        {
            call.warn(code, message);
        }
        Ok(Output {
            warnings: call.warnings(),
            si: si_scale.map(|scale| scale.apply(&signed_volume.abs(), &mass, call)),
            unit: mesh.unit().map(Unit::name),
            signed_volume: numeral(&signed_volume),
            volume: numeral(&signed_volume.abs()),
            area: area.as_ref().map(numeral),
            orientation: OrientationName::of(&signed_volume),
            shell_count,
            mass: MassFields::new(&mass, numeral),
            repairs: RepairReport::of(call)?,
        })
    }
}

fn check(mesh: &Mesh, call: &Call) -> Option<Warning> {
    mesh.may_overlap(call.fifth_of_the_time())
        .map_or(Some(UNCHECKED), |may_overlap| may_overlap.then_some(OVERLAP))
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
            "union":true,"significant_digits":6}"#,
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
