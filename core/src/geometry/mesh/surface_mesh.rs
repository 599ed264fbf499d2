//! The public mesh: an assembly, and what its caller knows it by.

use std::ops::Range;
use std::sync::Arc;

use super::assembly::Assembly;
use super::indexed::IndexedMesh;
use super::instance::{Instance, Offsets};
use super::linkage::Linkage;
use super::unit::{Lengths, Unit};
use super::vertices::Vertices;
use crate::error::{Error, Result};
use crate::geometry::shape::cuboid::Cuboid;
use crate::geometry::shape::transform::Transform;
use crate::number::Number;
use crate::runtime::context::Context;

/// A surface of triangles. It need not be closed, and may be empty.
///
/// A face is a triangle, or a polygon of a mesh file, which is held as several triangles.
///
/// A mesh builds its search tree, its topology and its outline on first use, and keeps them. Clones and
/// [placed](Self::placed) copies share them, across threads too.
#[derive(Clone, Debug)]
pub struct Mesh {
    pub(crate) assembly: Arc<Assembly>,
    pub(crate) parts: Parts,
    pub(crate) name: Option<Arc<str>>,
    /// The name of the slicer's object that it is a volume of.
    pub(crate) object_name: Option<Arc<str>>,
    pub(crate) lengths: Lengths,
    pub(crate) tolerance: Number,
    /// Whether its file has y up, and not z.
    pub(crate) is_y_up: bool,
    /// The robot that it is, or is a link of.
    pub(crate) linkage: Option<Arc<Linkage>>,
    /// What it was before it was [placed](Self::placed), if it was, and the map from there.
    unplaced: Option<Arc<(Self, Transform)>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) name: Option<Arc<str>>,
    /// The name of the slicer's object that it is a volume of.
    pub(crate) object_name: Option<Arc<str>>,
    pub(crate) faces: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Parts {
    /// The mesh is its one part.
    #[default]
    Whole,
    OfFile(Arc<[Part]>),
    Joined(Arc<[Part]>),
}

impl From<IndexedMesh> for Mesh {
    fn from(mesh: IndexedMesh) -> Self {
        Arc::new(mesh).into()
    }
}

impl From<Arc<IndexedMesh>> for Mesh {
    fn from(mesh: Arc<IndexedMesh>) -> Self {
        Instance { mesh, placement: None, first: Offsets::default() }.into()
    }
}

impl From<Arc<Assembly>> for Mesh {
    fn from(assembly: Arc<Assembly>) -> Self {
        Self {
            assembly,
            parts: Parts::Whole,
            name: None,
            object_name: None,
            lengths: Lengths::Bare,
            tolerance: Number::ZERO,
            is_y_up: false,
            linkage: None,
            unplaced: None,
        }
    }
}

impl From<Instance> for Mesh {
    fn from(instance: Instance) -> Self {
        Self::of(vec![Instance { first: Offsets::default(), ..instance }], Parts::Whole)
    }
}

/// Twelve outward triangles, two to a face in the order of [`Face`](crate::Face).
impl From<&Cuboid> for Mesh {
    fn from(cuboid: &Cuboid) -> Self {
        const SIDES: [[[u32; 3]; 2]; 6] = [
            [[0, 4, 2], [2, 4, 6]],
            [[1, 3, 5], [3, 7, 5]],
            [[0, 1, 4], [1, 5, 4]],
            [[2, 6, 3], [3, 6, 7]],
            [[0, 2, 1], [1, 2, 3]],
            [[4, 5, 6], [5, 7, 6]],
        ];
        let axis_aligned =
            Self::from(IndexedMesh::new(Vertices::from_iter(cuboid.corners()), SIDES.concat()));
        cuboid.placement().map_or_else(|| axis_aligned.clone(), |placement| axis_aligned.placed(placement))
    }
}

/// What [`Mesh::degenerate_faces`] does.
pub(crate) fn degenerate_faces(given: &Mesh, context: Context) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for Instance { mesh, first, .. } in given.assembly.instances() {
        let face_of = |triangle: u32| mesh.face_of(triangle as usize);
        for run in
            mesh.degenerate_triangles(context)?.chunk_by(|&a, &b| a + 1 == b && face_of(a) == face_of(b))
        {
            let face = face_of(run[0]);
            let before = run[0].checked_sub(1);
            let after = run[run.len() - 1] + 1;
            let beside = [before, Some(after).filter(|&after| (after as usize) < mesh.triangles.len())];
            found.extend(
                beside.into_iter().flatten().all(|other| face_of(other) != face).then_some(first.face + face),
            );
        }
    }
    Ok(found)
}

impl Mesh {
    /// A mesh whose triangles are indices into `vertices`, counted from 0.
    pub fn new(vertices: Vertices, triangles: Vec<[u32; 3]>) -> Result<Self> {
        vertices.check_indices("triangles", &triangles)?;
        Ok(IndexedMesh::new(vertices, triangles).into())
    }

    fn of(instances: Vec<Instance>, parts: Parts) -> Self {
        Self { parts, ..Arc::new(Assembly::new(instances)).into() }
    }

    /// The mesh after `transform`, which takes no time however large it is. A mirror reverses the corners of each
    /// face, so that outside stays outside.
    pub fn placed(&self, transform: &Transform) -> Self {
        self.placed_within(transform, Context::UNLIMITED).expect("there is no limit to reach")
    }

    /// Very long numbers take a while for each instance.
    pub(crate) fn placed_within(&self, transform: &Transform, context: Context) -> Result<Self> {
        let moved = |instance: &Instance| context.check().map(|()| instance.placed(transform));
        let instances = self.assembly.instances().iter().map(moved).collect::<Result<_>>()?;
        let (unplaced, earlier) = self.unplaced();
        let whole_map = earlier.map_or_else(|| transform.clone(), |earlier| earlier.then(transform));
        let is_rigid = transform.squared_scale() == Some(1.into());
        Ok(Self {
            lengths: if is_rigid || self.unit().is_none() { self.lengths } else { Lengths::Bare },
            linkage: self.linkage.as_ref().map(|it| it.placed(transform).into()),
            tolerance: transform.longest_image_of(&self.tolerance),
            unplaced: Some(Arc::new((unplaced.clone(), whole_map))),
            ..Self::of(instances, self.parts.clone()).labelled_as(self)
        })
    }

    /// Several meshes as one. Faces and vertices are numbered on through the list, and each part keeps its tree.
    ///
    /// ```
    /// use exact_geometry_core::{Cuboid, Deadline, Mesh, Number, Transform};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let cube = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([2, 2, 2]))?);
    /// let pair = Mesh::joined(&[cube.placed(&Transform::translation(point([5, 0, 0]))), cube])?;
    /// assert_eq!(pair.measure(&Number::from(1), Deadline::NEVER)?.signed_volume, Number::from(16));
    /// assert_eq!(pair.part_of(12), Some(1));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn joined(parts: &[Self]) -> Result<Self> {
        let common = |a: Lengths, b: Lengths| if a.unit() == b.unit() { a } else { Lengths::Bare };
        let mut next_face = 0;
        let describe = |part: &Self| {
            let first = next_face;
            next_face += part.assembly.instances().iter().map(|it| it.mesh.labels.face_count).sum::<usize>();
            Part { name: part.name.clone(), object_name: part.object_name.clone(), faces: first..next_face }
        };
        Ok(Self {
            parts: Parts::Joined(parts.iter().map(describe).collect()),
            is_y_up: parts.first().is_some_and(|part| part.is_y_up),
            tolerance: parts.iter().map(|part| part.tolerance.clone()).max().unwrap_or_default(),
            lengths: parts.iter().map(|part| part.lengths).reduce(common).unwrap_or_default(),
            ..Self::of_instances(parts.iter().flat_map(|part| part.assembly.instances()).cloned())?
        })
    }

    /// Numbers them on from each other.
    pub(super) fn of_instances(given: impl Iterator<Item = Instance>) -> Result<Self> {
        let mut instances = Vec::new();
        let mut next = Offsets::default();
        let too_many = || Error::invalid("parts", "the parts have over 2^32 corners; split them");
        let after = |first: u32, count: usize| u32::try_from(first as usize + count).map_err(|_| too_many());
        for instance in given {
            let first = next;
            let IndexedMesh { vertices, triangles, labels, .. } = &*instance.mesh;
            next = Offsets {
                triangle: next.triangle + triangles.len(),
                vertex: after(next.vertex, vertices.len())?,
                face: next.face + labels.face_count,
                vertex_number: after(next.vertex_number, labels.vertex_count)?,
            };
            after(1, 3 * next.triangle)?;
            instances.push(Instance { first, ..instance });
        }
        Ok(Self::of(instances, Parts::Whole))
    }

    /// The unit that its file names, or that it was [given](Self::in_unit). A map that changes lengths takes it away.
    pub fn unit(&self) -> Option<Unit> {
        self.lengths.unit()
    }

    /// The mesh converted to `unit`, exactly. One that has no unit is taken to be in that.
    ///
    /// ```
    /// use exact_geometry_core::{Cuboid, Mesh, Number, Unit};
    ///
    /// let cube = Mesh::from(&Cuboid::new([0; 3].map(Number::from), [1; 3].map(Number::from))?);
    /// let converted = cube.in_unit(Unit::Inch).in_unit(Unit::Millimeter);
    /// assert_eq!(converted.vertices().last().unwrap()[0].to_decimal(9), "25.4");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn in_unit(self, unit: Unit) -> Self {
        self.in_unit_within(unit, Context::UNLIMITED).expect("there is no limit to reach")
    }

    pub(crate) fn in_unit_within(self, unit: Unit, context: Context) -> Result<Self> {
        let lengths = Lengths::Stated(unit);
        let Some(own) = self.unit().filter(|&own| own != unit) else { return Ok(Self { lengths, ..self }) };
        // A weld comes after this, so its tolerance is in the new unit.
        Ok(Self { lengths, unplaced: None, ..self.placed_within(&own.conversion_to(unit), context)? })
    }

    /// How far its faces may lie from the design that they stand for. It follows every placement, and a boolean takes
    /// the greatest of its meshes'.
    pub fn tolerance(&self) -> &Number {
        &self.tolerance
    }

    /// The same mesh under a name, which a [written](Self::write) file keeps.
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Its name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// For a volume of a slicer's project, the name of its object.
    pub fn object_name(&self) -> Option<&str> {
        self.object_name.as_deref()
    }

    /// What it was before it was [placed](Self::placed), and the map from there.
    pub(crate) fn unplaced(&self) -> (&Self, Option<&Transform>) {
        self.unplaced.as_deref().map_or((self, None), |(mesh, map)| (mesh, Some(map)))
    }

    /// For work that an affine map does not change: a lone instance in its own frame, or else the mesh as it is.
    pub(crate) fn in_own_frame(&self) -> Self {
        match self.assembly.only() {
            Some(only) if only.placement.is_some() => Arc::clone(&only.mesh).into(),
            _ => self.clone(),
        }
    }

    /// The same faces with the name of `other`, and all else that it knows of its source.
    pub(crate) fn labelled_as(self, other: &Self) -> Self {
        Self {
            name: other.name.clone(),
            object_name: other.object_name.clone(),
            lengths: other.lengths,
            tolerance: other.tolerance.clone(),
            is_y_up: other.is_y_up,
            linkage: other.linkage.clone(),
            ..self
        }
    }

    /// The triangles of a mesh that was made from one list of them.
    pub(crate) fn indexed(&self) -> &IndexedMesh {
        &self.assembly.instances()[0].mesh
    }

    /// A new mesh that has the same parts.
    pub(crate) fn remade(&self, mesh: impl Into<Self>) -> Self {
        Self { parts: self.parts.clone(), ..mesh.into() }.labelled_as(self)
    }
}
