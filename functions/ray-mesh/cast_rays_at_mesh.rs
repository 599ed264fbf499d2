//! Many rays against a mesh, with one hit for each crossing.

use exact_geometry_core::service::fields::{
    Casting, FirstHit, Listing, MaxListed, MeshFields, PlainHit, RayExtras, RayOfMany, RepairReport, Stretch,
    UnitField,
};
use exact_geometry_core::service::{Call, Example, Failure, Numeral, Tool, Warnings, Within, Written};
use exact_geometry_core::{Interval, Mesh, Solid, Surface, SurfaceHit, arguments};
use schemars::JsonSchema;
use serde::Serialize;

pub struct CastRaysAtMesh;

arguments!(
    pub struct Arguments {
        /// The surface: a file, arrays, a box or parts.
        mesh: MeshFields,
        /// Treat the mesh, which must then be closed, as a solid, and give each ray its inside stretches. One's length
        /// is a wall's thickness only if the ray starts outside and meets the wall squarely.
        solid: Option<bool>,
        #[schemars(flatten)]
        casting: Casting<Exclusions>,
        #[schemars(flatten)]
        lists: MaxListed,
    }
);

arguments!(
    pub struct Exclusions {
        /// Faces to pass as if they were not there, like the one that the ray starts on. Not with solid.
        exclude_faces: Option<Vec<usize>>,
    }
);

impl RayExtras for Exclusions {
    const HIT_KEYS: &[&str] = &[
        "face_index",
        "part_index",
        "t",
        "point",
        "vertex_indices",
        "barycentric",
        "front_facing",
        "faces",
        "overlap_end",
        "distance",
        "normal",
    ];
}

type MeshRay<'a> = RayOfMany<'a, Exclusions>;

#[derive(Serialize, JsonSchema)]
pub struct Output {
    #[serde(flatten)]
    warnings: Warnings,
    #[serde(flatten)]
    unit: UnitField,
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

#[derive(Default, Serialize, JsonSchema)]
struct Hit {
    /// The lowest face at the hit's start.
    #[serde(skip_serializing_if = "Option::is_none")]
    face_index: Option<usize>,
    /// With parts: which of them that face is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    part_index: Option<usize>,
    /// Where on the ray it starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    t: Option<Numeral>,
    /// origin + t * direction.
    #[serde(skip_serializing_if = "Option::is_none")]
    point: Option<[Numeral; 3]>,
    /// The corners of that face's triangle, numbered as given.
    #[serde(skip_serializing_if = "Option::is_none")]
    vertex_indices: Option<[u32; 3]>,
    /// The weights of those corners at the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    barycentric: Option<[Numeral; 3]>,
    /// Whether the direction opposes the normals at the start. Null if they disagree, as on a graze, or if a face
    /// there holds the ray in its plane.
    #[serde(skip_serializing_if = "Option::is_none")]
    front_facing: Option<Option<bool>>,
    /// Every face that the hit touches, ascending.
    #[serde(skip_serializing_if = "Option::is_none")]
    faces: Option<Vec<usize>>,
    /// Where a slide along the surface ends. Null for a single point.
    #[serde(skip_serializing_if = "Option::is_none")]
    overlap_end: Option<Option<HitPoint>>,
    /// With distances: from the ray's origin to the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<Numeral>,
    /// If hit_fields names it: the triangle's unit normal, rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    normal: Option<[Numeral; 3]>,
}

#[derive(Serialize, JsonSchema)]
struct HitPoint {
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
    length: Option<Numeral>,
}

impl Tool for CastRaysAtMesh {
    const NAME: &str = "cast_rays_at_mesh";
    const TITLE: &str = "Cast rays at a mesh";
    const DESCRIPTION: &str = "What does each ray hit? For picking, scans and line of sight. Each connected piece of \
        contact is one hit: a shared edge or corner counts once, and so does a slide along \
        faces. t is a distance only if direction has length 1; set distances for real ones. For \
        wall thickness, use find_thin_walls.";
    const EXAMPLES: &[Example] = EXAMPLES;

    type Arguments = Arguments;
    type Output = Output;

    fn run(Arguments { mesh, solid, casting, lists }: Arguments, call: &Call) -> Result<Output, Failure> {
        let excluding =
            casting.position(|more| more.exclude_faces.as_ref().is_some_and(|faces| !faces.is_empty()));
        if let Some(index) = excluding.filter(|_| solid == Some(true)) {
            let message = "a solid without some faces has no inside; leave out exclude_faces, or solid";
            return Err(Failure::invalid(message).within(format_args!("rays[{index}].exclude_faces")));
        }
        let mesh = mesh.into_mesh(call)?;
        let solid =
            (solid == Some(true)).then(|| Solid::new(&mesh, call.context)).transpose().within("mesh")?;
        let whole = Surface::new(&mesh, call.context)?;
        let results = casting.cast(call, |ray| {
            let surface = whole.without_faces(ray.more.exclude_faces.as_deref().unwrap_or_default());
            let listed = |found: Vec<SurfaceHit>, inside| {
                let hits = found
                    .iter()
                    .filter(|_| ray.lists_hits())
                    .map(|hit| call.write(&Hit::new(hit, &mesh, &surface, &ray, call)));
                Ok(RayResult { hit: !found.is_empty(), hits: hits.collect::<Result<_, Failure>>()?, inside })
            };
            if let Some(solid) = &solid {
                let (found, inside) = solid.cast(&ray.ray, ray.options, call.context)?;
                let inside = inside.iter().map(|interval| call.write(&Inside::new(interval, &ray, call)));
                listed(found, Some(inside.collect::<Result<_, _>>()?))
            } else if !ray.lists_hits() {
                Ok(RayResult {
                    hit: surface.is_hit(&ray.ray, ray.options, call.context)?,
                    hits: Vec::new(),
                    inside: None,
                })
            } else {
                let hit = match ray.plain_hit(&surface, call)? {
                    FirstHit::Hit(hit) => Some(call.write(&Hit::plain(hit, &mesh, &ray))?),
                    FirstHit::Miss => None,
                    FirstHit::Undecided => {
                        return listed(surface.cast(&ray.ray, ray.options, call.context)?, None);
                    }
                };
                Ok(RayResult { hit: hit.is_some(), hits: Vec::from_iter(hit), inside: None })
            }
        })?;
        Ok(Output {
            results,
            degenerate_faces: lists.list(mesh.degenerate_faces(call.context)?),
            repairs: RepairReport::of(call)?,
            warnings: call.warnings(),
            unit: UnitField::of(call),
        })
    }
}

impl Hit {
    fn on_face(face: usize, front_facing: Option<bool>, mesh: &Mesh, ray: &MeshRay) -> Self {
        Self {
            face_index: ray.keeps("face_index").then_some(face),
            part_index: mesh.part_of(face).filter(|_| ray.keeps("part_index")),
            front_facing: ray.keeps("front_facing").then_some(front_facing),
            ..Self::default()
        }
    }

    fn plain(hit: PlainHit, mesh: &Mesh, ray: &MeshRay) -> Self {
        Self { distance: hit.distance, ..Self::on_face(hit.face, Some(hit.front_facing), mesh, ray) }
    }

    fn new(hit: &SurfaceHit, mesh: &Mesh, surface: &Surface, ray: &MeshRay, call: &Call) -> Self {
        let Interval { start, end } = &hit.interval;
        let point = |t| call.numbers(&ray.ray.at(t));
        Self {
            t: ray.keeps("t").then(|| call.number(start)),
            point: ray.keeps("point").then(|| point(start)),
            vertex_indices: ray.keeps("vertex_indices").then_some(hit.vertex_indices),
            barycentric: ray.keeps("barycentric").then(|| call.numbers(&hit.barycentric)),
            faces: ray.keeps("faces").then(|| hit.faces.clone()),
            overlap_end: ray
                .keeps("overlap_end")
                .then(|| (start != end).then(|| HitPoint { t: call.number(end), point: point(end) })),
            distance: ray.keeps("distance").then(|| ray.distance(start, call)).flatten(),
            normal: ray
                .names("normal")
                .then(|| surface.unit_normal(hit, call.digits_for_roots()).map(|it| call.decimal(it))),
            ..Self::on_face(hit.face, hit.front_facing, mesh, ray)
        }
    }
}

impl Inside {
    fn new(interval: &Interval, ray: &MeshRay, call: &Call) -> Self {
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
        title: "Through a solid",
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
