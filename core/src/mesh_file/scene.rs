//! Meshes that a file places by a graph of nodes, perhaps many times each.

use std::sync::Arc;

use super::{Reading, SurfaceFile};
use crate::error::{Error, ErrorKind, Result, excerpt};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::unit::Lengths;
use crate::geometry::repair::repair;
use crate::geometry::{Mesh, Transform, Unit};
use crate::number::Number;

/// What one placed copy of a mesh takes.
pub(super) const INSTANCE_BYTES: u64 = 2048;
const DEEPEST: usize = 256;

#[derive(Default)]
pub(super) struct Node {
    /// A mesh is named by the nearest node over it that has a name.
    pub(super) name: Option<Arc<str>>,
    /// Whether its children are the volumes of a slicer's object, which answer to its name too.
    pub(super) has_volumes: bool,
    pub(super) mesh: Option<Arc<IndexedMesh>>,
    /// Whether the maps over it do not apply to its mesh.
    pub(super) is_in_world: bool,
    pub(super) children: Vec<Child>,
    /// Each with how many of its children, from the first, it is subtracted from.
    pub(super) cutters: Vec<(usize, Child)>,
}

/// A node, with its map into its parent's frame.
pub(super) type Child = (usize, Option<Transform>);

/// A map from three rows, or `None` if it moves nothing. It may flatten.
pub(super) fn placement(rows: [[Number; 4]; 3]) -> Option<Transform> {
    let is_identity = (0..12).all(|at| rows[at / 4][at % 4] == Number::from(i64::from(at % 5 == 0)));
    (!is_identity).then(|| Transform::of_any_rank(&rows))
}

/// A file's meshes, in order, each where it is placed.
pub(super) struct Placed {
    pub(super) parts: Vec<Mesh>,
    /// Why a cut needed a repair.
    open_cutter: Option<Error>,
}

/// The meshes under node 0. They are counted before any is placed.
pub(super) fn place_all(nodes: Vec<Node>, reading: &Reading) -> Result<Placed> {
    let mut scene = Scene {
        sizes: vec![None; nodes.len()],
        nodes,
        reading,
        with_cutters: Vec::new(),
        bytes: 0,
        open_cutter: None,
    };
    let [triangles, instances] = scene.size(0, 0)?;
    reading.limits.check_triangles(triangles)?;
    reading.limits.check_unpacked((instances as u64).saturating_mul(INSTANCE_BYTES))?;
    std::mem::take(&mut scene.with_cutters).into_iter().try_for_each(|node| scene.carve(node))?;
    Ok(Placed { parts: scene.place((0, None))?, open_cutter: scene.open_cutter })
}

impl From<Vec<Mesh>> for Placed {
    fn from(parts: Vec<Mesh>) -> Self {
        Self { parts, open_cutter: None }
    }
}

impl Placed {
    pub(super) fn into_surface(self, unit: Unit, reading: &Reading) -> Result<SurfaceFile> {
        let mut mesh = Mesh::joined(&self.parts)?.into_one_file();
        if mesh.assembly.triangle_count() == 0 {
            return Err(Error::invalid(
                "",
                "the file places no faces, only points, lines or nothing to print; export a surface mesh",
            ));
        }
        reading.limits.check_triangles(mesh.assembly.triangle_count())?;
        mesh.lengths = Lengths::OfFile(unit);
        Ok(SurfaceFile {
            needs_repair: self.open_cutter.map(|refusal| (refusal, "close it first")),
            ..mesh.into()
        })
    }
}

struct Scene<'a> {
    nodes: Vec<Node>,
    reading: &'a Reading<'a>,
    /// The triangles and the instances under each node.
    sizes: Vec<Option<[usize; 2]>>,
    /// Each comes after those under it.
    with_cutters: Vec<usize>,
    bytes: u64,
    open_cutter: Option<Error>,
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth <= DEEPEST {
        return Ok(());
    }
    Err(Error::invalid(
        "",
        format_args!("an object holds itself, or objects nest over {DEEPEST} deep; export a flat mesh"),
    ))
}

impl Scene<'_> {
    fn size(&mut self, index: usize, depth: usize) -> Result<[usize; 2]> {
        if let Some(size) = self.sizes[index] {
            return Ok(size);
        }
        check_depth(depth)?;
        let node = &self.nodes[index];
        let own = node.mesh.as_ref().map_or(0, |mesh| mesh.triangles.len());
        let mut size = [own, own.min(1)];
        for child in node
            .children
            .iter()
            .chain(node.cutters.iter().map(|(_, cutter)| cutter))
            .map(|(child, _)| *child)
            .collect::<Vec<_>>()
        {
            let below = self.size(child, depth + 1)?;
            size = [size[0].saturating_add(below[0]), size[1].saturating_add(below[1])];
        }
        self.with_cutters.extend((!self.nodes[index].cutters.is_empty()).then_some(index));
        Ok(*self.sizes[index].insert(size))
    }

    /// Puts what is left of each child in its place.
    fn carve(&mut self, node: usize) -> Result<()> {
        let context = self.reading.context;
        let (reaches, cutters): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.nodes[node].cutters).into_iter().unzip();
        let cutters: Vec<Mesh> =
            cutters.into_iter().map(|it| self.closed(it, node)).collect::<Result<_>>()?;
        for place in 0..reaches.last().copied().unwrap_or(0) {
            let volume = self.closed(self.nodes[node].children[place].clone(), node)?;
            let later = &cutters[reaches.partition_point(|&reach| reach <= place)..];
            let rest = volume.carved(later, &[], context)?.mesh.assembly.flattened(context)?;
            self.nodes[node].children[place] = (self.nodes.len(), None);
            self.nodes.push(Node { name: volume.name, mesh: Some(rest), ..Node::default() });
            self.sizes.push(None);
        }
        Ok(())
    }

    /// All under a child of `node`, as one closed mesh.
    fn closed(&mut self, child: Child, node: usize) -> Result<Mesh> {
        let context = self.reading.context;
        let parts = self.place(child)?;
        let mut mesh = Mesh::joined(&parts)?;
        mesh.name = parts.first().and_then(|part| part.name.clone());
        if mesh.assembly.closed_winding(context)?.is_some() {
            return Ok(mesh);
        }
        let name = self.nodes[node]
            .name
            .as_deref()
            .map(|name| format!(" \"{}\"", excerpt(name)))
            .unwrap_or_default();
        let message = format_args!(
            "the object{name} or its negative volume is open, so one cannot be subtracted from the other; mend it in the slicer"
        );
        self.open_cutter.get_or_insert(Error::new(ErrorKind::Open, "", message));
        Ok(repair(&mesh, context)?.0)
    }

    fn place(&mut self, (root, to_world): Child) -> Result<Vec<Mesh>> {
        let Reading { limits, context, .. } = self.reading;
        let mut placed = Vec::new();
        let mut waiting = vec![(root, to_world, None, None, 0)];
        while let Some((node, to_world, outer_name, object_name, depth)) = waiting.pop() {
            context.check().and(check_depth(depth))?;
            let node = &self.nodes[node];
            let name = node.name.clone().or(outer_name);
            let object_name: Option<Arc<str>> = if node.has_volumes { name.clone() } else { object_name };
            if let Some(mesh) = node.mesh.as_ref().filter(|mesh| !mesh.triangles.is_empty()) {
                let mut part: Mesh = match to_world.as_ref().filter(|_| !node.is_in_world) {
                    None => Arc::clone(mesh).into(),
                    Some(map) if !map.determinant().is_zero() => Mesh::from(Arc::clone(mesh)).placed(map),
                    // A map that flattens has no inverse to keep, so it is applied now.
                    Some(map) => {
                        self.bytes += 600 * mesh.vertices.len() as u64;
                        limits.check_unpacked(self.bytes)?;
                        Mesh::new(
                            mesh.vertices.iter().map(|point| map.apply(&point)).collect(),
                            mesh.triangles.to_vec(),
                        )?
                    }
                };
                (part.name, part.object_name) = (name.clone(), object_name.clone());
                placed.push(part);
                // Every vertex of every copy takes some room in the topology of the whole.
                self.bytes +=
                    4 * (to_world.as_ref().map_or(0, Transform::bytes) + mesh.vertices.len()) as u64;
                limits.check_unpacked(self.bytes)?;
            }
            for (child, own) in
                node.children.iter().rev().filter(|(child, _)| self.sizes[*child] != Some([0, 0]))
            {
                let map = followed_by(own.clone(), to_world.as_ref());
                context
                    .check()
                    .and(context.check_memory(waiting.len() * map.as_ref().map_or(0, Transform::bytes)))?;
                waiting.push((*child, map, name.clone(), object_name.clone(), depth + 1));
            }
        }
        Ok(placed)
    }
}

/// `None` stands for a map that moves nothing.
pub(super) fn followed_by(first: Option<Transform>, next: Option<&Transform>) -> Option<Transform> {
    match (first, next) {
        (Some(first), Some(next)) => Some(first.then(next)),
        (first, next) => first.or_else(|| next.cloned()),
    }
}
