//! Many rays against a mesh, with one hit for each crossing.

use exact_geometry_core::fields::{
    Casting, Listing, MaxListed, MeshFields, RayOfMany, RepairReport, Stretch,
};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Within, Written};
use exact_geometry_core::{Interval, Mesh, Solid, Surface, SurfaceHit, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct CastRaysAtMesh;

arguments! {
    pub struct Arguments {
        /// The surface: vertices and triangles, or a file.
        mesh: MeshFields,
        /// Treat the mesh, which must then be closed, as a solid, and give each ray its inside stretches. With
        /// distances, their lengths are wall thicknesses.
        solid: Option<bool>,
        ..casting: Casting,
        ..lists: MaxListed,
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// One entry for each ray, in order.
    results: Vec<RayResult>,
    /// The faces of zero area. They give no hit.
    degenerate_faces: Listing,
    #[serde(flatten)]
    repairs: RepairReport,
}

#[derive(Serialize, JsonSchema)]
struct RayResult {
    /// Whether the ray touches the surface.
    hit: bool,
    /// The hits that the mode asks for, sorted by t.
    hits: Vec<Written<Hit>>,
    /// With solid: every stretch that runs through the material, whatever the mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    inside: Option<Vec<Written<Inside>>>,
}

#[derive(Serialize, JsonSchema)]
struct Hit {
    /// The lowest face at the hit's start.
    face_index: usize,
    /// With parts: which of them that face is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    part_index: Option<usize>,
    #[serde(flatten)]
    start: Place,
    /// The corners of that face's triangle, numbered as given.
    vertex_indices: [u32; 3],
    /// The weights of those corners at the start.
    barycentric: [Numeral; 3],
    /// Whether the direction opposes the normals at the start. Null if they disagree, as on a graze, or if a face
    /// there holds the ray in its plane.
    front_facing: Option<bool>,
    /// Every face that the hit touches, ascending.
    faces: Vec<usize>,
    /// Where a slide along the surface ends. Null for a single point.
    overlap_end: Option<Place>,
    /// With distances: from the ray's origin to the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    /// Where on the ray.
    t: Numeral,
    /// origin + t * direction.
    point: [Numeral; 3],
}

#[derive(Serialize, JsonSchema)]
struct Inside {
    #[serde(flatten)]
    stretch: Stretch,
    /// With distances: its Euclidean length.
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<String>,
}

impl Tool for CastRaysAtMesh {
    const NAME: &str = "cast_rays_at_mesh";
    const TITLE: &str = "Cast rays at a mesh";
    const DESCRIPTION: &str = "Casts many rays at a mesh, given as arrays or as an OBJ, STL, OFF or PLY file. Each \
        connected piece of contact is one hit: a shared edge or corner counts once, and so does a slide along faces. \
        Use solid for wall thickness, and exclude_ends for line of sight. t is a distance only if direction has length \
        1; set distances for real ones.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let mesh = arguments.mesh.into_mesh(call)?;
        let results = if arguments.solid == Some(true) {
            let solid = Solid::new(&mesh, call.deadline).within("mesh")?;
            arguments.casting.cast(call, |ray| {
                let (hits, inside) = solid.cast(&ray.ray, ray.options, call.deadline)?;
                let inside = inside.iter().map(|interval| call.write(&Inside::new(interval, &ray, call)));
                Ok(RayResult {
                    inside: Some(inside.collect::<Result<_, _>>()?),
                    ..RayResult::new(hits, &mesh, &ray, call)?
                })
            })?
        } else {
            let surface = Surface::new(&mesh, call.deadline)?;
            arguments.casting.cast(call, |ray| {
                RayResult::new(surface.cast(&ray.ray, ray.options, call.deadline)?, &mesh, &ray, call)
            })?
        };
        Ok(Output {
            results,
            degenerate_faces: arguments.lists.list(mesh.degenerate_faces(call.deadline)?),
            repairs: RepairReport::of(call)?,
        })
    }
}

impl RayResult {
    fn new(found: Vec<SurfaceHit>, mesh: &Mesh, ray: &RayOfMany, call: &Call) -> Result<Self, Failure> {
        let hits = ray.listed(&found).iter().map(|hit| call.write(&Hit::new(hit, mesh, ray, call)));
        Ok(Self { hit: !found.is_empty(), hits: hits.collect::<Result<_, _>>()?, inside: None })
    }
}

impl Hit {
    fn new(hit: &SurfaceHit, mesh: &Mesh, ray: &RayOfMany, call: &Call) -> Self {
        let place = |t| Place { t: call.number(t), point: call.numbers(&ray.ray.at(t)) };
        let Interval { start, end } = &hit.interval;
        Self {
            face_index: hit.face,
            part_index: mesh.part_of(hit.face),
            start: place(start),
            vertex_indices: hit.vertex_indices,
            barycentric: call.numbers(&hit.barycentric),
            front_facing: hit.front_facing,
            faces: hit.faces.clone(),
            overlap_end: (start != end).then(|| place(end)),
            distance: ray.distance(start, call),
        }
    }
}

impl Inside {
    fn new(interval: &Interval, ray: &RayOfMany, call: &Call) -> Self {
        Self {
            stretch: Stretch::new(interval, call),
            length: ray.distance(&(&interval.end - &interval.start), call),
        }
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "Corner, edge and graze",
        arguments: r#"{"mesh":{"vertices":[[2,0,0],[0,2,0],[-2,0,0],[0,-2,0],[0,0,2],[0,0,-2]],
            "triangles":[[0,1,4],[1,2,4],[2,3,4],[3,0,4],[1,0,5],[2,1,5],[3,2,5],[0,3,5]]},
            "rays":[{"origin":[0,0,3],"direction":[0,0,-1]},{"origin":[-1,0,3],"direction":[0,0,-1]},
            {"origin":[1,-1,3],"direction":[0,0,-1]}]}"#,
    },
    Example {
        title: "Wall thickness",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[9,0,0],[0,9,0],[0,0,9],[1,1,1],[6,1,1],[1,6,1],[1,1,6]],
            "triangles":[[0,2,1],[0,1,3],[0,3,2],[1,2,3],[4,5,6],[4,7,5],[4,6,7],[5,7,6]]},
            "rays":[{"origin":[-2,1,1],"direction":[4,1,1]}],
            "solid":true,"mode":"any","distances":true,"significant_digits":6}"#,
    },
    Example {
        title: "Slide along faces",
        arguments: r#"{"mesh":{"vertices":[[0,0,0],[3,0,0],[3,3,0],[0,3,0]],"triangles":[[0,1,2],[0,2,3]]},
            "rays":[{"origin":[-1,2,0],"direction":[3,-1,0]}]}"#,
    },
    Example {
        title: "Concave face in a file",
        arguments: r#"{"mesh":{"format":"obj",
            "text":"v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n"},
            "rays":[{"origin":["1.2","1.2",1],"direction":[0,0,-1]},{"origin":["0.5","1.5",1],"direction":[0,0,-1]}]}"#,
    },
];
