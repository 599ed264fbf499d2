//! Meshes that a file places by a graph of nodes, perhaps many times each.

use std::sync::Arc;

use super::Reading;
use crate::error::{Error, Result};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::{Mesh, Transform};
use crate::number::Number;

/// What one placed copy of a mesh takes.
const INSTANCE_BYTES: u64 = 2048;
const DEEPEST: usize = 256;

#[derive(Default)]
pub(super) struct Node {
    pub(super) mesh: Option<Arc<IndexedMesh>>,
    /// Each with its map into this node's frame.
    pub(super) children: Vec<(usize, Option<Transform>)>,
}

/// A map from three rows, or `None` if it moves nothing. It may flatten.
pub(super) fn placement(rows: [[Number; 4]; 3]) -> Option<Transform> {
    let is_identity = (0..12).all(|at| rows[at / 4][at % 4] == Number::from(i64::from(at % 5 == 0)));
    (!is_identity).then(|| Transform::of_any_rank(&rows))
}

/// The meshes under node 0, in order, each where it is placed. They are counted before any is.
pub(super) fn assemble(nodes: &[Node], unit: &'static str, reading: &Reading) -> Result<Mesh> {
    let mut scene = Scene { nodes, reading, sizes: vec![None; nodes.len()], placed: Vec::new(), bytes: 0 };
    let [triangles, instances] = scene.size(0, 0)?;
    if triangles == 0 {
        return Err(Error::invalid(
            "",
            "the file places no faces, only points, lines or nothing; export a surface mesh",
        ));
    }
    reading.limits.check_triangles(triangles)?;
    reading.limits.check_unpacked((instances as u64).saturating_mul(INSTANCE_BYTES))?;
    scene.place(0, None)?;
    Ok(Mesh::joined(&scene.placed)?.into_one_file(unit))
}

struct Scene<'a> {
    nodes: &'a [Node],
    reading: &'a Reading<'a>,
    /// The triangles and the instances under each node.
    sizes: Vec<Option<[usize; 2]>>,
    placed: Vec<Mesh>,
    bytes: u64,
}

fn check_depth(depth: usize) -> Result<()> {
    if depth <= DEEPEST {
        return Ok(());
    }
    Err(Error::invalid(
        "",
        format_args!("an object holds itself, or objects nest over {DEEPEST} deep; export a flat mesh"),
    ))
}

impl Scene<'_> {
    fn size(&mut self, node: usize, depth: usize) -> Result<[usize; 2]> {
        if let Some(size) = self.sizes[node] {
            return Ok(size);
        }
        check_depth(depth)?;
        let own = self.nodes[node].mesh.as_ref().map_or(0, |mesh| mesh.triangles.len());
        let mut size = [own, own.min(1)];
        for &(child, _) in &self.nodes[node].children {
            let below = self.size(child, depth + 1)?;
            size = [size[0].saturating_add(below[0]), size[1].saturating_add(below[1])];
        }
        Ok(*self.sizes[node].insert(size))
    }

    fn place(&mut self, root: usize, to_world: Option<Transform>) -> Result<()> {
        let Reading { limits, context, .. } = self.reading;
        let mut waiting = vec![(root, to_world, 0)];
        while let Some((node, to_world, depth)) = waiting.pop() {
            context.check().and(check_depth(depth))?;
            if let Some(mesh) = self.nodes[node].mesh.as_ref().filter(|mesh| !mesh.triangles.is_empty()) {
                self.placed.push(match &to_world {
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
                });
                // Every vertex of every copy takes some room in the topology of the whole.
                self.bytes +=
                    4 * (to_world.as_ref().map_or(0, Transform::bytes) + mesh.vertices.len()) as u64;
                limits.check_unpacked(self.bytes)?;
            }
            for (child, own) in
                self.nodes[node].children.iter().rev().filter(|(child, _)| self.sizes[*child] != Some([0, 0]))
            {
                let placed = match (own, &to_world) {
                    (Some(own), Some(outer)) => Some(own.then(outer)),
                    _ => own.clone().or_else(|| to_world.clone()),
                };
                context
                    .check()
                    .and(context.check_memory(waiting.len() * placed.as_ref().map_or(0, Transform::bytes)))?;
                waiting.push((*child, placed, depth + 1));
            }
        }
        Ok(())
    }
}
