//! A mesh of tetrahedra.

use exact_geometry_core::service::fields::{ElementFields, Listing, MassFields, MaxListed, SkippedCells};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool};
use exact_geometry_core::{Number, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct MeasureTetrahedra;

arguments! {
    pub struct Arguments {
        /// One density above 0 for each element. Without them, each is 1.
        densities: Option<Vec<Number>>,
        /// List the elements whose quality is below this, as poor_tetrahedra.
        quality_below: Option<Number>,
        ..elements: ElementFields,
        ..lists: MaxListed,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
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
    const DESCRIPTION: &str = "Checks a mesh of tetrahedra, given as arrays or as a file. \
        Lists the inverted elements, where det(B-A, C-A, D-A) is \
        below 0, and the exactly flat ones; finds the smallest and the flattest; and sums volume, mass, centre of mass \
        and inertia. The mass properties use absolute volumes.";
    const EXAMPLES: &[Example] = EXAMPLES;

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
        Ok(Output {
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
