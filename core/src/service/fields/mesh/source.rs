//! Where a mesh comes from, and what is kept of a file between calls.

use std::sync::{Arc, Mutex};

use lru::LruCache;
use schemars::JsonSchema;

use super::Part;
use super::mending::{Mended, Mending, MendingFields};
use crate::mesh_file::{ReadOptions, Reading, SurfaceFile};
use crate::runtime::lazy::lock_by;
use crate::service::failure::path_to;
use crate::service::fields::elements::warn_of;
use crate::service::fields::file::FileFields;
use crate::service::fields::repairs::warn_if_estimated;
use crate::service::{Argument, Attachment, Call, Failure, Fields, Missing, Prepared, Reader, Within};
use crate::{Context, Cuboid, Error, Mesh, MeshFormat, Number, Point, Vertices, arguments};

arguments!(
    pub struct SourceFields {
        /// Points.
        vertices: Option<Vertices>,
        /// Vertex indices, from 0.
        triangles: Option<Vec<[u32; 3]>>,
        /// A box's low corner.
        box_min: Option<BoxCorner>,
        /// Its high corner.
        box_max: Option<BoxCorner>,
        /// A prism whose flats touch a cylinder: a drill or a pin.
        cylinder: Option<CylinderFields>,
        /// Meshes like this, taken as one.
        parts: Option<Vec<Part>>,
        #[schemars(flatten)]
        file: FileFields,
        #[schemars(flatten)]
        held: HeldMesh,
    }
);

arguments!(
    pub struct CylinderFields {
        /// One end of the axis.
        from: Point,
        /// The other.
        to: Point,
        /// Across its flats.
        diameter: Number,
        /// 64 by default.
        sides: Option<usize>,
    }
);

// The key `mesh`, which only a program in this process can give.
#[derive(Default, JsonSchema)]
pub struct HeldMesh {
    #[schemars(skip)]
    mesh: Option<Mesh>,
}

impl Fields for HeldMesh {
    type Slots = Self;

    fn keys() -> Vec<&'static str> {
        Vec::new()
    }

    fn fill(held: &mut Self, key: &str, reader: &mut Reader) -> Result<bool, Failure> {
        match (key == "mesh").then(|| reader.attachment()).flatten() {
            Some(Attachment::Mesh(mesh)) => held.mesh = Some(mesh.clone()),
            Some(other) => {
                return Err(
                    Failure::invalid(format_args!("expected a Mesh, but found {}", other.kind())).within(key)
                );
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    fn finish(held: Self) -> Result<Self, Missing> {
        Ok(held)
    }
}

// A point, or an empty list.
#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct BoxCorner(#[schemars(with = "Point")] Option<Point>);

impl Argument for BoxCorner {
    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        if reader.take_empty_array() {
            Ok(Self(None))
        } else {
            Point::read(reader).map(|point| Self(Some(point)))
        }
    }
}

const EITHER: &str = "give either vertices and triangles, or a file as path or as format with text or base64, or box_min and box_max, or cylinder, or parts";

/// A mesh's faces, or its `parts` before they are joined.
pub(super) enum Given<M> {
    Whole(Source),
    Parts(Vec<M>),
}

pub(super) struct Source {
    pub(super) mesh: Mesh,
    file: Option<Arc<PreparedFile>>,
    /// What it was joined from. Each still shares the outline that its file keeps.
    members: Vec<Mesh>,
    is_robot: bool,
}

impl From<Mesh> for Source {
    fn from(mesh: Mesh) -> Self {
        Self { mesh, file: None, members: Vec::new(), is_robot: false }
    }
}

impl SourceFields {
    /// Whether each source has more than empty strings and lists: arrays, a box, parts and a file.
    fn filled(&self) -> [bool; 4] {
        [
            self.vertices.as_ref().is_some_and(|it| it.len() > 0)
                || self.triangles.as_ref().is_some_and(|it| !it.is_empty()),
            [&self.box_min, &self.box_max].into_iter().flatten().any(|corner| corner.0.is_some()),
            self.parts.as_ref().is_some_and(|it| !it.is_empty()),
            self.file.has_contents(),
        ]
    }

    pub(super) fn is_blank(&self) -> bool {
        !self.filled().contains(&true) && self.held.mesh.is_none() && self.cylinder.is_none()
    }

    /// Some hosts fill every optional key. So beside a source that is given, an empty one counts as absent.
    pub(super) fn without_blanks(self) -> Self {
        if self.is_blank() {
            return self;
        }
        let [has_arrays, has_box, has_parts, _] = self.filled();
        Self {
            vertices: self.vertices.filter(|_| has_arrays),
            triangles: self.triangles.filter(|_| has_arrays),
            box_min: self.box_min.filter(|_| has_box),
            box_max: self.box_max.filter(|_| has_box),
            parts: self.parts.filter(|_| has_parts),
            file: self.file.without_blanks(),
            held: self.held,
            cylinder: self.cylinder,
        }
    }

    pub(super) fn missing(&self) -> Option<Missing> {
        let pair = |is_given: [bool; 2], keys: [&'static str; 2]| match is_given {
            [true, true] => None,
            [true, false] => Some(keys[1]),
            [false, true] => Some(keys[0]),
            [false, false] => Some(""),
        };
        let missing = [
            pair([self.vertices.is_some(), self.triangles.is_some()], ["vertices", "triangles"]),
            self.file.missing_key(),
            pair([self.box_min.is_some(), self.box_max.is_some()], ["box_min", "box_max"]),
            (self.parts.is_none() && self.held.mesh.is_none() && self.cylinder.is_none()).then_some(""),
        ];
        let key = missing.into_iter().flatten().find(|key| !key.is_empty()).unwrap_or("");
        (!missing.contains(&None)).then_some(Missing { key, advice: EITHER })
    }

    /// `load_part` gets each of its `parts`, with the path to that.
    pub(super) fn load<M>(
        mut self,
        mending: &MendingFields,
        path: &str,
        load_part: impl Fn(Part, String) -> Result<M, Failure>,
        call: &Call,
    ) -> Result<Given<M>, Failure> {
        let has_only_parts = self.vertices.is_none()
            && self.triangles.is_none()
            && self.box_min.is_none()
            && self.box_max.is_none()
            && self.file.ways() == 0
            && self.cylinder.is_none()
            && self.held.mesh.is_none();
        let options = mending.read_options().within(path)?;
        let refuse_robot_keys = || {
            let refusal = |key| Failure::invalid("only a URDF file takes this; leave it out").within(key);
            mending.key_for_robots().map(refusal).map_or(Ok(()), Err).within(path)
        };
        if let Some(parts) = self.parts.take_if(|_| has_only_parts) {
            refuse_robot_keys()?;
            let load = |(index, part)| load_part(part, path_to(path, &format!("parts[{index}]")));
            return parts.into_iter().enumerate().map(load).collect::<Result<_, _>>().map(Given::Parts);
        }
        let source = self.load_whole(mending, &options, call).within(path)?;
        if !source.is_robot {
            refuse_robot_keys()?;
        }
        let (assembly, parts) = (&source.mesh.assembly, source.mesh.parts());
        let chosen = match mending.for_bodies().within(path)? {
            Some(_) => Vec::new(),
            None => mending.resolved(&source.mesh, call.context).within(path)?.parts,
        };
        let counts = chosen.iter().map(|&part| assembly.triangles_of_faces(&parts[part].faces).len());
        call.count_triangles(counts.reduce(|a, b| a + b).unwrap_or(assembly.triangle_count()))?;
        Ok(Given::Whole(source))
    }

    fn load_whole(
        self,
        mending: &MendingFields,
        options: &ReadOptions,
        call: &Call,
    ) -> Result<Source, Failure> {
        let Self { vertices, triangles, box_min, box_max, cylinder, parts, file, held } = self;
        let inline = Source::from;
        let twice = || Failure::invalid(format_args!("the mesh is given in two ways; {EITHER}"));
        let sources = (vertices, triangles, box_min, box_max, parts, file.ways());
        let prism = |it: CylinderFields| {
            Mesh::cylinder(&[it.from, it.to], &it.diameter, it.sides.unwrap_or(64)).within("cylinder")
        };
        match (held.mesh, cylinder, matches!(sources, (None, None, None, None, None, 0))) {
            (None, None, _) => {}
            (Some(mesh), None, true) => return Ok(inline(mesh)),
            (None, Some(cylinder), true) => return prism(cylinder).map(inline),
            _ => return Err(twice()),
        }
        Ok(match sources {
            (Some(vertices), Some(triangles), None, None, None, 0) => inline(Mesh::new(vertices, triangles)?),
            (None, None, Some(min), Some(max), None, 0) => {
                let point = |key, BoxCorner(corner)| {
                    corner.ok_or_else(|| {
                        Failure::invalid("expected an array of exactly 3 items, but it has 0").within(key)
                    })
                };
                inline(Mesh::from(&Cuboid::new(point("box_min", min)?, point("box_max", max)?)?))
            }
            (None, None, None, None, None, 1) => {
                let key = file.key();
                let name = file.name();
                let prepared: Arc<PreparedFile> = file.load(options, call)?;
                if let Some((refusal, mending)) =
                    prepared.file.needs_repair.as_ref().filter(|_| !mending.repairs())
                {
                    return Err(
                        Failure::invalid(format_args!("{refusal}; or set repair to {mending}")).within(key)
                    );
                }
                warn_of(prepared.file.omissions, call);
                let mut source = match &prepared.file.robot {
                    Some(robot) => {
                        let (mesh, members) = robot.posed(mending.joints(), call.context)?;
                        Source { members, is_robot: true, ..inline(mesh) }
                    }
                    None => {
                        Source { file: Some(Arc::clone(&prepared)), ..inline(prepared.file.mesh.clone()) }
                    }
                };
                source.mesh.name = name;
                source
            }
            _ => return Err(twice()),
        })
    }
}

impl Source {
    pub(super) fn joined(members: Vec<Mesh>) -> Result<Self, Error> {
        let whole = Self::from(Mesh::joined(&members)?);
        Ok(Self { members, ..whole })
    }

    /// The mended mesh, or just that `part` of it.
    pub(super) fn mended(
        &self,
        part: Option<usize>,
        mending: &Mending,
        call: &Call,
    ) -> Result<Mesh, Failure> {
        let member = part.and_then(|index| self.members.get(index));
        let of_part = part.map(|index| mending.of_parts(member.map_or(vec![index], |_| Vec::new())));
        let (whole, mending) = (member.unwrap_or(&self.mesh), of_part.as_ref().unwrap_or(mending));
        let (mut mesh, repairs) = match &self.file {
            Some(file) => file.mended(mending, call.context)?,
            None => mending.apply(whole, call.context)?,
        };
        mesh.name = mesh.name.or_else(|| whole.name.clone());
        if let Some(repairs) = repairs {
            warn_if_estimated(&mesh, &repairs, call)?;
            call.repairs().push(repairs);
        }
        Ok(mesh)
    }
}

struct PreparedFile {
    file: SurfaceFile,
    /// The latest meshes that were made from it. Together they have at most about as many triangles as it does.
    mended: Mutex<LruCache<Mending, Mended>>,
}

impl Prepared for PreparedFile {
    fn read(format: MeshFormat, file: &[u8], reading: &Reading) -> Result<Self, Error> {
        Ok(Self { file: reading.surface(format, file)?, mended: LruCache::unbounded().into() })
    }

    fn bytes(&self) -> usize {
        let own = self.file.mesh.assembly.prepared_bytes();
        let of_mended = self
            .mended
            .try_lock()
            .map(|all| all.iter().map(|(_, (mesh, _))| mesh.assembly.prepared_bytes()).sum());
        own + of_mended.unwrap_or(own)
    }
}

impl PreparedFile {
    fn mended(&self, mending: &Mending, context: Context) -> Result<Mended, Error> {
        if *mending == Mending::default() {
            return Ok((self.file.mesh.clone(), None));
        }
        let mut kept = lock_by(&self.mended, context)?;
        if let Some(mended) = kept.get(mending) {
            return Ok(mended.clone());
        }
        let size = |(mesh, _): &Mended| mesh.assembly.triangle_count();
        let mended = mending.apply(&self.file.mesh, context)?;
        let mut total = size(&mended) + kept.iter().map(|(_, other)| size(other)).sum::<usize>();
        while total > self.file.mesh.assembly.triangle_count() * 5 / 4 + 1000
            && let Some((_, oldest)) = kept.pop_lru()
        {
            total -= size(&oldest);
        }
        kept.put(mending.clone(), mended.clone());
        Ok(mended)
    }
}
