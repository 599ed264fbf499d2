//! The element that holds each of many points.

use exact_geometry_core::service::fields::{ElementFields, SkippedCells};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Written};
use exact_geometry_core::{ElementLocation, Number, Vertices, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct LocateInTetrahedra;

arguments!(
    pub struct Arguments {
        /// The points [x, y, z] to locate.
        points: Vertices,
        /// One number for each vertex, to interpolate at the points.
        values: Option<Vec<Number>>,
        /// In place of values: the name of one of the file's fields.
        field: Option<String>,
        /// A point that is outside, but no further than this, takes the nearest point of the elements.
        within: Option<Number>,
        #[schemars(flatten)]
        elements: ElementFields,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    warnings: Warnings,
    /// One for each point, in order: its element, or null if it is in none.
    results: Vec<Option<Written<Element>>>,
    #[serde(flatten)]
    skipped: SkippedCells,
}

#[derive(Serialize, JsonSchema)]
struct Element {
    /// The lowest element with a volume that holds the point, faces included.
    index: usize,
    /// The file's own number for it, or null.
    id: Option<i64>,
    /// Its corners.
    vertex_indices: [u32; 4],
    /// Their weights at the point.
    barycentric: [Numeral; 4],
    /// With values or field: theirs, so weighted. A list for a vector, and null where the file has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    /// With within, for a point that is outside: how far, rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<Numeral>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Value {
    Scalar(Numeral),
    Vector(Vec<Numeral>),
    Missing,
}

impl Value {
    fn new(numbers: Option<Vec<Number>>, call: &Call) -> Self {
        match numbers.as_deref() {
            Some([scalar]) => Self::Scalar(call.number(scalar)),
            Some(vector) => Self::Vector(vector.iter().map(|it| call.number(it)).collect()),
            None => Self::Missing,
        }
    }
}

impl Tool for LocateInTetrahedra {
    const NAME: &str = "locate_in_tetrahedra";
    const TITLE: &str = "Locate points in a mesh of tetrahedra";
    const DESCRIPTION: &str = "Which element of a volume mesh holds each point? Gives its barycentric weights, and \
        interpolates a field there. For a surface mesh, use locate_points.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mesh = arguments.elements.into_mesh(call)?;
        let values = arguments.values;
        if let Some((given, wanted)) = values
            .as_ref()
            .map(|it| (it.len(), mesh.vertex_count()))
            .filter(|(given, wanted)| given != wanted)
        {
            return Err(Failure::invalid(format_args!(
                "there are {given} values for {wanted} vertices; give one for each"
            ))
            .within("values"));
        }
        let field = arguments.field.filter(|name| !name.is_empty());
        if field.is_some() && values.is_some() {
            return Err(Failure::invalid("values are given too; keep one").within("field"));
        }
        let field = field.map(|name| mesh.field(&name)).transpose()?;
        if arguments.within.as_ref().is_some_and(|within| *within < Number::from(0)) {
            return Err(Failure::invalid("a distance is never negative; give 0 or more").within("within"));
        }
        let describe = |found: ElementLocation, distance: Option<Numeral>| {
            let given = values.as_ref().map(|values| Value::Scalar(call.number(&found.interpolate(values))));
            call.write(&Element {
                index: found.index,
                id: mesh.id_of(found.index),
                vertex_indices: found.vertex_indices,
                barycentric: call.numbers(&found.barycentric),
                value: given.or_else(|| field.map(|field| Value::new(found.sample(field), call))),
                distance,
            })
        };
        let results = call.each_point(&arguments.points, |point| {
            match (mesh.locate(&point, call.context)?, &arguments.within) {
                (None, Some(within)) => mesh
                    .locate_nearest(&point, within, call.context)?
                    .map(|(found, square)| describe(found, Some(call.root(&square)))),
                (found, _) => found.map(|found| describe(found, None)),
            }
            .transpose()
        })?;
        Ok(Output { warnings: call.warnings(), results, skipped: SkippedCells::of(&mesh) })
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "A field in a cube",
        arguments: r#"{"vertices":[[0,0,0],[1,0,0],[1,1,0],[0,1,0],[0,0,1],[1,0,1],[1,1,1],[0,1,1]],
            "tetrahedra":[[0,1,3,4],[2,3,1,6],[5,4,6,1],[7,6,4,3],[1,3,4,6]],"values":[20,20,20,20,80,80,100,80],
            "points":[["0.9","0.1","0.8"],["1.2","0.5","0.5"]]}"#,
    },
    Example {
        title: "On a shared face",
        arguments: r#"{"vertices":[[0,0,0],[2,0,0],[0,2,0],[0,0,2],[0,0,-2]],"tetrahedra":[[0,1,2,3],[0,2,1,4]],
            "points":[["1/3","2/3",0],["1/3","1/3","-1e-30"]]}"#,
    },
];
