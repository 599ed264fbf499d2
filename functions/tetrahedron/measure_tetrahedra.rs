//! A mesh of tetrahedra.

use exact_geometry_core::service::fields::{ElementFields, Listing, MassFields, MaxListed, SkippedCells};
use exact_geometry_core::service::words::{counted, listed, tally};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Written};
use exact_geometry_core::{
    ElementInspection, Number, PoorElement, TetrahedraMeasures, TetrahedralMesh, arguments,
};
use schemars::JsonSchema;
use serde::Serialize;

pub struct MeasureTetrahedra;

arguments!(
    pub struct Arguments {
        /// One density above 0 for each element. Without them, each is 1.
        densities: Option<Vec<Number>>,
        /// List the elements whose quality is below this, as poor_tetrahedra.
        quality_below: Option<Number>,
        /// Add a summary, the 10 worst elements with the file's own numbers, cracks, repeats and the names of fields.
        inspect: Option<bool>,
        #[schemars(flatten)]
        elements: ElementFields,
        #[schemars(flatten)]
        lists: MaxListed,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// With inspect: what is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<String>,
    #[serde(flatten)]
    warnings: Warnings,
    /// The sum of the signed volumes.
    signed_volume: Numeral,
    /// The sum of the absolute volumes.
    volume: Numeral,
    /// The inverted elements.
    negative_tetrahedra: Listing,
    /// The elements of exactly no volume.
    degenerate_tetrahedra: Listing,
    /// With quality_below: the elements whose quality is below it.
    #[serde(skip_serializing_if = "Option::is_none")]
    poor_tetrahedra: Option<Listing>,
    #[serde(flatten)]
    skipped: SkippedCells,
    /// The element with the least absolute volume. Null if there are none.
    smallest: Option<Smallest>,
    /// The element with the least quality. Null if there are none.
    flattest: Option<Flattest>,
    #[serde(flatten)]
    mass: MassFields,
    #[serde(flatten)]
    inspection: Option<Inspection>,
}

#[derive(Serialize, JsonSchema)]
struct Inspection {
    /// With inspect: the elements of least quality, worst first.
    worst: Vec<Written<Element>>,
    /// How many sets of elements are joined by faces with the same vertex indices.
    component_count: usize,
    /// The elements with the corners of an earlier one.
    duplicate_tetrahedra: Listing,
    /// How many used vertices lie where an earlier one does. They make a crack.
    coincident_vertex_count: usize,
    /// The names of the file's values at vertices, for locate_in_tetrahedra.
    fields: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Element {
    /// Among the tetrahedra, from 0.
    index: usize,
    /// The file's own number for it, or null.
    id: Option<i64>,
    /// Rounded.
    centroid: [Numeral; 3],
    /// The cube root of its quality, rounded.
    shape: Numeral,
    /// The least angle between two of its faces, rounded to at most 12 digits.
    least_dihedral_degrees: Numeral,
}

#[derive(Serialize, JsonSchema)]
struct Smallest {
    /// The lowest, if several tie.
    index: usize,
    /// Its absolute volume.
    volume: Numeral,
}

#[derive(Serialize, JsonSchema)]
struct Flattest {
    /// The lowest, if several tie.
    index: usize,
    /// 15552 V^2 / (sum of squared edges)^3: 1 for a regular element, 0 for a flat one.
    quality: Numeral,
}

impl Tool for MeasureTetrahedra {
    const NAME: &str = "measure_tetrahedra";
    const TITLE: &str = "Measure a mesh of tetrahedra";
    const DESCRIPTION: &str = "Is a volume mesh of tetrahedra fit to run? Lists the inverted elements, where det(B-A, \
        C-A, D-A) is below 0, and the flat ones, and sums the mass properties from absolute \
        volumes. Set inspect for the worst elements and cracks. For a surface mesh, use \
        measure_solid.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const COLUMNS: &[&str] =
        &["/volume", "/negative_tetrahedra/count", "/degenerate_tetrahedra/count", "/flattest/quality"];

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mut mesh = arguments.elements.into_mesh(call)?;
        if let Some(densities) = arguments.densities {
            mesh = mesh.with_densities(densities)?;
        }
        let measures = mesh.measure(call.context)?;
        let poor =
            arguments.quality_below.map(|quality| mesh.poorer_than(&quality, call.context)).transpose()?;
        let found = (arguments.inspect == Some(true))
            .then(|| mesh.inspect(arguments.lists.few(), call.context))
            .transpose()?;
        if let Some(damage) = mesh.unread_fields().filter(|_| found.is_some()) {
            call.warn("damaged", format_args!("fields lacks any that come after this: {damage}"));
        }
        Ok(Output {
            summary: found.as_ref().map(|found| summary(&measures, found)),
            warnings: call.warnings(),
            inspection: found
                .map(|found| Inspection::new(found, &mesh, &arguments.lists, call))
                .transpose()?,
            poor_tetrahedra: poor.map(|poor| arguments.lists.list(poor)),
            skipped: SkippedCells::of(&mesh),
            signed_volume: call.number(&measures.signed_volume),
            volume: call.number(&measures.volume),
            negative_tetrahedra: arguments.lists.list(measures.negative),
            degenerate_tetrahedra: arguments.lists.list(measures.degenerate),
            smallest: measures
                .smallest
                .map(|(index, volume)| Smallest { index, volume: call.number(&volume) }),
            flattest: measures
                .flattest
                .map(|(index, quality)| Flattest { index, quality: call.number(&quality) }),
            mass: MassFields::new(&measures.mass_properties, |it| call.number(it)),
        })
    }
}

impl Inspection {
    fn new(
        found: ElementInspection,
        mesh: &TetrahedralMesh,
        lists: &MaxListed,
        call: &Call,
    ) -> Result<Self, Failure> {
        let describe = |it: &PoorElement| {
            let least_angle = it.tetrahedron.dihedral_degrees().into_iter().flatten().min();
            call.write(&Element {
                index: it.index,
                id: it.id,
                centroid: it.tetrahedron.vertex_mean().map(|it| call.rounded(&it)),
                shape: call.decimal(it.quality.cbrt_to_decimal(call.digits_for_roots())),
                least_dihedral_degrees: call.degrees(&least_angle.unwrap_or(Number::from(0))),
            })
        };
        Ok(Self {
            worst: found.worst.iter().map(describe).collect::<Result<_, _>>()?,
            component_count: found.component_count,
            duplicate_tetrahedra: lists.list(found.duplicates),
            coincident_vertex_count: found.coincident_vertex_count,
            fields: mesh.field_names().into_iter().map(Into::into).collect(),
        })
    }
}

fn summary(measures: &TetrahedraMeasures, found: &ElementInspection) -> String {
    let Some((_, quality)) = &measures.flattest else { return "The mesh is empty.".into() };
    let faults = tally(&[
        (measures.negative.len(), "inverted element", "inverted elements"),
        (measures.degenerate.len(), "flat element", "flat elements"),
        (found.duplicates.len(), "repeated element", "repeated elements"),
        (
            found.coincident_vertex_count,
            "doubled vertex, which makes a crack",
            "doubled vertices, which make a crack",
        ),
    ]);
    format!(
        "The mesh has {} in {}, with {}. Its worst shape is {}, where a regular element's is 1.",
        counted(found.element_count, "element", "elements"),
        counted(found.component_count, "piece", "separate pieces"),
        if faults.is_empty() {
            "no inverted, flat or repeated element and no crack".into()
        } else {
            listed(faults)
        },
        quality.cbrt_to_decimal(3)
    )
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A cube in five",
        arguments: r#"{"vertices":[[0,0,0],[1,0,0],[1,1,0],[0,1,0],[0,0,1],[1,0,1],[1,1,1],[0,1,1]],
            "tetrahedra":[[0,1,3,4],[2,3,1,6],[5,4,6,1],[7,6,4,3],[1,3,4,6]]}"#,
    },
    Example {
        title: "Inverted and flat",
        arguments: r#"{"vertices":[[0,0,0],[2,0,0],[0,2,0],[0,0,2],[2,2,2],[0,-1,0],[2,-1,0]],
            "tetrahedra":[[0,1,2,3],[1,3,2,4],[0,1,6,5]]}"#,
    },
    Example {
        title: "Two materials",
        arguments: r#"{"vertices":[[0,0,0],[2,0,0],[0,2,0],[0,0,2],[0,0,-2]],"tetrahedra":[[0,1,2,3],[0,2,1,4]],
            "densities":["2.7","7.85"],"significant_digits":6}"#,
    },
];
