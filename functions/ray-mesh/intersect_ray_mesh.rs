//! One ray against a mesh, face by face.

use exact_geometry_core::service::fields::RayFields;
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Written};
use exact_geometry_core::{Finding, Mesh, Vertices, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct IntersectRayMesh;

arguments!(
    pub struct Arguments {
        /// The points [x, y, z].
        vertices: Vertices,
        /// Three indices into vertices for each face, counted from 0.
        triangles: Vec<[u32; 3]>,
        #[schemars(flatten)]
        ray: RayFields,
    }
);

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// The number of faces hit, which at shared edges and corners is more than the number of crossings.
    hit_count: usize,
    /// One record for each face hit, sorted by t and then by face_index.
    hits: Vec<Written<Hit>>,
    /// The first of hits, or null.
    nearest_hit: Option<Written<Hit>>,
    /// The faces of zero area. They give no hit.
    degenerate_faces: Vec<usize>,
    /// The faces whose plane holds the ray's line, touched or not. They give no hit.
    coplanar_faces: Vec<usize>,
    /// False if there is a coplanar face, as the ray may slide along it.
    isolated_hits_complete: bool,
}

#[derive(Serialize, JsonSchema)]
struct Hit {
    /// The face's index in triangles.
    face_index: usize,
    /// Where on the ray.
    t: Numeral,
    /// origin + t * direction.
    point: [Numeral; 3],
    /// The weights of the face's three vertices, in its order.
    barycentric: [Numeral; 3],
    /// Whether the direction opposes the normal (B-A)x(C-A).
    front_facing: bool,
}

impl Tool for IntersectRayMesh {
    const NAME: &str = "intersect_ray_mesh";
    const TITLE: &str = "Intersect a ray with a triangle mesh";
    const DESCRIPTION: &str = "Which triangles does one ray hit? Both sides, edges and corners count, so a shared edge \
        gives a hit for each face. A face whose plane holds the ray's line is listed as coplanar \
        and gives no hit. t is a distance only if direction has length 1. For a file, many rays \
        or merged hits, use cast_rays_at_mesh.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(arguments: Arguments, call: &Call) -> Result<Output, Failure> {
        let ray = arguments.ray.to_ray()?;
        let mesh = Mesh::new(arguments.vertices, arguments.triangles)?;
        let mut hits = Vec::new();
        let mut degenerate_faces = Vec::new();
        let mut coplanar_faces = Vec::new();
        for finding in mesh.scan(&ray, call.context) {
            match finding? {
                (face, Finding::Degenerate) => degenerate_faces.push(face),
                (face, Finding::Coplanar) => coplanar_faces.push(face),
                (face_index, Finding::Hit { t, barycentric, front_facing }) => {
                    let point = call.numbers(&ray.at(&t));
                    let barycentric = call.numbers(&barycentric);
                    let hit = call.write(&Hit {
                        face_index,
                        t: call.number(&t),
                        point,
                        barycentric,
                        front_facing,
                    })?;
                    hits.push((t, hit));
                }
            }
        }
        let hits = call.sort_by_key(hits)?;
        Ok(Output {
            hit_count: hits.len(),
            nearest_hit: hits.first().cloned(),
            hits,
            degenerate_faces,
            isolated_hits_complete: coplanar_faces.is_empty(),
            coplanar_faces,
        })
    }
}

const EXAMPLES: &[Example] = &[
    Example {
        title: "Octahedron",
        arguments: r#"{"vertices":[[2,0,0],[0,2,0],[-2,0,0],[0,-2,0],[0,0,2],[0,0,-2]],
            "triangles":[[0,1,4],[1,2,4],[2,3,4],[3,0,4],[1,0,5],[2,1,5],[3,2,5],[0,3,5]],
            "origin":[-3,"1/2","1/2"],"direction":[5,-2,0]}"#,
    },
    Example {
        title: "Shared edge",
        arguments: r#"{"vertices":[[0,0,0],["0.3",0,"0.1"],["0.3","0.3",0],[0,"0.3","0.1"]],
            "triangles":[[0,1,2],[0,2,3]],"origin":["0.1","0.1","0.3"],"direction":[0,0,"-0.7"]}"#,
    },
    Example {
        title: "Coplanar ray",
        arguments: r#"{"vertices":[[0,0,0],[4,0,0],[0,4,0]],"triangles":[[0,1,2]],
            "origin":[-2,1,0],"direction":[1,0,0]}"#,
    },
    Example {
        title: "Sliver",
        arguments: r#"{"vertices":[[0,0,0],[3,0,0],[1,"1e-40",0]],"triangles":[[0,1,2]],
            "origin":[1,"5e-41",1],"direction":[0,0,-1]}"#,
    },
    Example {
        title: "Far origin",
        arguments: r#"{"vertices":[[0,0,0],[1,0,0],[0,1,0]],"triangles":[[0,1,2]],
            "origin":["2e20","1e20","5e20"],
            "direction":["-199999999999999999999.75","-99999999999999999999.5","-5e20"]}"#,
    },
];
