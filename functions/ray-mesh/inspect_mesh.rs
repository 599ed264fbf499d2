//! A mesh's size, and what is wrong with it.

use exact_geometry_core::service::fields::{
    Extent, FewListed, Listing, MeshFields, ObjectListing, RepairReport, ToleranceField,
};
use exact_geometry_core::service::words::{counted, listed, tally};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings};
use exact_geometry_core::{Bounds, Inspection, Point, Solid, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct InspectMesh;

arguments!(
    pub struct Arguments {
        /// Any mesh: a file, arrays, a box or parts.
        mesh: MeshFields,
        #[schemars(flatten)]
        lists: FewListed,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// What is wrong, and which option deals with it.
    summary: String,
    #[serde(flatten)]
    warnings: Warnings,
    /// The number of faces.
    face_count: usize,
    /// The number of positions that faces use.
    vertex_count: usize,
    /// The least upright box around it. Null if it is empty.
    bounds: Option<Extent>,
    /// The unit of every length here, like millimeter. Null if it has none.
    unit: Option<&'static str>,
    #[serde(flatten)]
    tolerance: ToleranceField,
    /// The area of all faces, rounded.
    area: Numeral,
    /// The material's volume, rounded. This and the next three are null unless it is closed, consistently wound and
    /// free of self-intersections.
    volume: Option<Numeral>,
    /// The shells with material just inside, and none just outside.
    body_count: Option<usize>,
    /// The shells with material just outside, and none just inside.
    cavity_count: Option<usize>,
    /// The bodies whose faces point inward.
    inside_out_count: Option<usize>,
    /// The file's placed meshes, or the given parts, in order.
    parts: ObjectListing<Part>,
    /// Whether it has no open border.
    closed: bool,
    /// Whether it has no miswound edge.
    consistently_wound: bool,
    /// How many sets of faces are joined by edges.
    shell_count: usize,
    /// Those sets, most faces first.
    shells: ObjectListing<Shell>,
    /// The connected sets of edges that are used an odd number of times, most edges first.
    holes: ObjectListing<Hole>,
    /// The edges that are used an even number of times, but more often one way.
    miswound_edges: ObjectListing<Edge>,
    /// The edges that are used more than twice.
    non_manifold_edges: ObjectListing<Edge>,
    /// The corners at which the faces with an area are not all joined by edges.
    non_manifold_vertices: ObjectListing<Vertex>,
    /// The faces of zero area.
    degenerate_faces: Listing,
    /// The faces with an area that have the corners of an earlier one.
    duplicate_faces: Listing,
    /// The pairs of faces that meet anywhere but in the corners and edge that they share, ascending.
    self_intersections: ObjectListing<Crossing>,
    /// The tiny weld_tolerance that would close it, or null.
    weld_tolerance: Option<Numeral>,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct Part {
    /// What mesh.part can call it, beside its index. Null if it has no name.
    name: Option<String>,
    /// The number of its faces.
    face_count: usize,
    /// Where it is. Null if it is empty.
    bounds: Option<Extent>,
}

#[derive(Serialize, JsonSchema)]
struct Vertex {
    /// Where it is.
    point: [Numeral; 3],
}

#[derive(Serialize, JsonSchema)]
struct Shell {
    /// Its lowest face.
    first_face: usize,
    /// The number of its faces.
    face_count: usize,
    /// Whether it has no open border.
    closed: bool,
    /// Where it is.
    bounds: Extent,
}

#[derive(Serialize, JsonSchema)]
struct Hole {
    /// The number of its edges.
    edge_count: usize,
    /// Where it is.
    bounds: Extent,
}

#[derive(Serialize, JsonSchema)]
struct Edge {
    /// Its two points.
    ends: [[Numeral; 3]; 2],
}

#[derive(Serialize, JsonSchema)]
struct Crossing {
    /// The two faces.
    faces: [usize; 2],
    /// One point where they meet.
    point: [Numeral; 3],
}

impl Tool for InspectMesh {
    const NAME: &str = "inspect_mesh";
    const TITLE: &str = "Inspect a mesh";
    const DESCRIPTION: &str = "What is this file, and is it sound? Start here. Gives its size, unit, volume and named \
        parts, and every fault with a place: open borders, miswound and non-manifold edges, duplicate \
        faces and self-intersections. summary says which option deals with them. To see it, use \
        draw_mesh.";
    const EXAMPLES: &[Example] = EXAMPLES;
    const COLUMNS: &[&str] =
        &["/face_count", "/bounds/size", "/closed", "/self_intersections/count", "/volume"];

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mesh = arguments.mesh.into_mesh(call)?;
        let lists = arguments.lists;
        let found = mesh.inspect(lists.most(), call.context)?;
        let extent = |bounds: &Bounds| Extent::new(bounds, call);
        let volume = |_| Solid::new(&mesh, call.context)?.volume(call.digits_for_roots(), call.context);
        let repairs = RepairReport::of(call)?;
        let edge = |ends: &[Point; 2]| Edge { ends: ends.each_ref().map(|end| call.numbers(end)) };
        Ok(Output {
            summary: call.qualified(summary(&found, repairs.has_changes())),
            face_count: found.face_count,
            vertex_count: found.vertex_count,
            bounds: found.bounds.as_ref().map(extent),
            unit: found.unit,
            tolerance: ToleranceField::of(call),
            area: call.rounded(&mesh.area(call.digits_for_roots(), call.context)?),
            volume: found.bodies.map(volume).transpose()?.map(|it| call.rounded(&it)),
            body_count: found.bodies.map(|it| it.body_count),
            cavity_count: found.bodies.map(|it| it.cavity_count),
            inside_out_count: found.bodies.map(|it| it.inside_out_count),
            parts: ObjectListing::new(&found.parts, call, |it| Part {
                name: it.name.clone(),
                face_count: it.face_count,
                bounds: it.bounds.as_ref().map(extent),
            })?,
            non_manifold_vertices: ObjectListing::new(&found.non_manifold_vertices, call, |it| Vertex {
                point: call.numbers(it),
            })?,
            closed: found.holes.count == 0,
            consistently_wound: found.miswound_edges.count == 0,
            shell_count: found.shells.count,
            shells: ObjectListing::new(&found.shells, call, |it| Shell {
                first_face: it.first_face,
                face_count: it.face_count,
                closed: it.is_closed,
                bounds: extent(&it.bounds),
            })?,
            holes: ObjectListing::new(&found.holes, call, |it| Hole {
                edge_count: it.edge_count,
                bounds: extent(&it.bounds),
            })?,
            miswound_edges: ObjectListing::new(&found.miswound_edges, call, edge)?,
            non_manifold_edges: ObjectListing::new(&found.non_manifold_edges, call, edge)?,
            self_intersections: ObjectListing::new(&found.self_intersections, call, |it| Crossing {
                faces: it.faces,
                point: call.numbers(&it.point),
            })?,
            weld_tolerance: found.weld_tolerance.as_ref().map(|it| call.number(it)),
            degenerate_faces: lists.list(found.degenerate_faces),
            duplicate_faces: lists.list(found.duplicate_faces),
            repairs,
            warnings: call.warnings(),
        })
    }
}

fn summary(found: &Inspection, is_repaired: bool) -> String {
    if found.face_count == 0 {
        return "The mesh is empty.".into();
    }
    let inside_out_count = found.bodies.map_or(0, |it| it.inside_out_count);
    let faults = [
        (found.holes.count, "open border", "open borders"),
        (found.miswound_edges.count, "miswound edge", "miswound edges"),
        (
            found.self_intersections.count,
            "pair of faces that cross or touch",
            "pairs of faces that cross or touch",
        ),
        (found.duplicate_faces.len(), "duplicate face", "duplicate faces"),
        (found.non_manifold_edges.count, "non-manifold edge", "non-manifold edges"),
        (found.non_manifold_vertices.count, "non-manifold vertex", "non-manifold vertices"),
        (inside_out_count, "body that is inside out", "bodies that are inside out"),
        (found.degenerate_faces.len(), "face of no area", "faces of no area"),
    ];
    let faults = tally(&faults);
    let mut options = Vec::new();
    match (&found.weld_tolerance, found.holes.count, found.miswound_edges.count) {
        (Some(tolerance), _, 0) => options
            .push(format!("mesh.weld_tolerance \"{}\" to close its tiny gaps", tolerance.to_decimal(1))),
        (_, 0, 0) => {}
        (_, 0, _) => options.push("mesh.repair to turn the faces that disagree".into()),
        _ => options.push("mesh.repair to close it".into()),
    }
    let may_nest = found
        .bodies
        .map_or(found.shells.count > 1, |it| it.body_count + it.cavity_count < found.shells.count);
    if found.self_intersections.count > 0 || may_nest {
        options.push("mesh.union to take out the buried faces before it is exported".into());
    } else if inside_out_count > 0 {
        options.push("mesh.repair to turn them outward".into());
    }
    let shells = counted(found.shells.count, "shell", "shells");
    let unit = found.unit.map(|unit| format!(", measured by the {unit},"));
    let subject = format!("The mesh{} has {shells}", unit.unwrap_or_default());
    match (faults.is_empty(), options.is_empty()) {
        (true, true) if is_repaired => {
            format!("{subject}, and is a sound solid thanks to mesh.repair; as given it is not.")
        }
        (true, true) => format!("{subject}, and is a sound solid."),
        (true, false) => {
            format!("{subject}, and no faults. One lies buried within another, so set {}.", listed(options))
        }
        (false, true) => {
            format!("{subject}, with {}. It is closed, and that changes no measure.", listed(faults))
        }
        (false, false) => format!("{subject}, with {}. Set {}.", listed(faults), listed(options)),
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "An open border and a turned face",
        arguments: r#"{"mesh":{"vertices":[[2,0,0],[0,2,0],[-2,0,0],[0,-2,0],[0,0,2],[0,0,-2]],
            "triangles":[[0,1,4],[1,2,4],[2,3,4],[0,1,5],[2,1,5],[3,2,5],[0,3,5]]},"significant_digits":6}"#,
    },
    Example {
        title: "Bodies that cross",
        arguments: r#"{"mesh":{"parts":[{"box_min":[0,0,0],"box_max":[4,3,1]},{"box_min":[1,1,-1],"box_max":[2,2,3]}]},
            "max_listed":20}"#,
    },
    Example {
        title: "Repaired",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[2,0,0],[0,3,0],[0,0,4]],"triangles":[[0,1,3],[0,3,2],[1,2,3]],
            "repair":true},"significant_digits":6}"#,
    },
];
