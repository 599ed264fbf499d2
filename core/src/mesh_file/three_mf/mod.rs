//! 3MF: build items place objects that are meshes or lists of other objects. Only what a slicer would print is read.

mod package;
mod settings;

use std::sync::Arc;

use foldhash::HashMap;

use self::package::{Object, ObjectName, Package};
use self::settings::{Role, Settings};
use super::polygons::part_name;
use super::scene::{Node, assemble};
use super::{Reading, SurfaceFile};
use crate::error::{Error, Result};
use crate::geometry::Unit;
use crate::geometry::mesh::indexed::IndexedMesh;

/// Only what the build uses becomes a node.
struct Graph<'a> {
    package: Package<'a>,
    nodes: Vec<Node>,
    node_of: HashMap<ObjectName, usize>,
    /// The objects whose nodes are still empty.
    waiting: Vec<(usize, ObjectName)>,
    unprinted: usize,
    reading: &'a Reading<'a>,
}

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<SurfaceFile> {
    let mut package = Package::open(file, reading)?;
    let root = package.root_name()?;
    let build = package.read_model(&root)?;
    let mut settings = settings::read(&mut package, reading.context)?;
    let unprinted = package.switched_off;
    let mut graph = Graph {
        package,
        nodes: vec![Node::default()],
        node_of: HashMap::default(),
        waiting: Vec::new(),
        unprinted,
        reading,
    };
    graph.nodes[0] = graph.node(build, &Settings::default())?;
    while let Some((node, name)) = graph.waiting.pop() {
        let object = graph.package.take(&name)?;
        let own = (name.0 == root).then(|| settings.remove(&name.1)).flatten();
        graph.nodes[node] = graph.node(object, &own.unwrap_or_default())?;
    }
    let mut surface = assemble(&mut graph.nodes, graph.package.unit.unwrap_or(Unit::Millimeter), reading)?;
    surface.omissions.unprinted = graph.unprinted;
    Ok(surface)
}

impl Graph<'_> {
    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn node(
        &mut self,
        Object { name, mesh, components, refusal, .. }: Object,
        settings: &Settings,
    ) -> Result<Node> {
        let mesh = refusal.map_or_else(|| mesh.into_indexed(self.reading), Err)?.0;
        let mut node = Node {
            name: settings.name.as_deref().or(name.as_deref()).and_then(part_name),
            ..Node::default()
        };
        node.mesh = Some(Arc::new(self.material_of(mesh, settings, &mut node)?));
        let has_several = components.len() > 1;
        for (place, (name, map)) in components.into_iter().enumerate() {
            self.reading.context.check_turn(place)?;
            let part = settings.part(place, name.1);
            let role = match (self.package.is_printed(&name)?, part.map(|part| part.role)) {
                (_, Some(role)) => role,
                (true, None) => Role::Material,
                (false, None) => Role::Helper,
            };
            if role == Role::Helper {
                self.unprinted += 1;
                continue;
            }
            let mut child = *self.node_of.entry(name).or_insert_with_key(|name| {
                self.waiting.push((self.nodes.len(), name.clone()));
                self.nodes.push(Node::default());
                self.nodes.len() - 1
            });
            // A slicer shows the name of a lone part nowhere.
            if let Some(name) =
                part.and_then(|part| part.name.as_deref()).filter(|_| has_several || node.name.is_none())
            {
                child = self.add(Node {
                    name: part_name(name),
                    children: vec![(child, None)],
                    ..Node::default()
                });
            }
            if role == Role::Negative { &mut node.cutters } else { &mut node.children }.push((child, map));
        }
        Ok(node)
    }

    /// A mesh without its other volumes. The negative ones become the node's cutters.
    fn material_of(
        &mut self,
        mesh: IndexedMesh,
        settings: &Settings,
        node: &mut Node,
    ) -> Result<IndexedMesh> {
        let mut triangles: Vec<Option<[u32; 3]>> = Vec::new();
        for (volume, role) in settings.volumes.iter().filter(|(_, role)| *role != Role::Material) {
            self.reading.context.check()?;
            if triangles.is_empty() {
                triangles.extend(mesh.triangles.iter().copied().map(Some));
            }
            let misfit = || {
                Error::invalid(
                    "",
                    "the slicer's settings name triangles that an object lacks; save the project again",
                )
            };
            let own: Vec<_> = triangles
                .get_mut(volume.clone())
                .ok_or_else(misfit)?
                .iter_mut()
                .filter_map(Option::take)
                .collect();
            if *role == Role::Negative {
                let mesh = Some(Arc::new(IndexedMesh::of_used_vertices(&mesh.vertices, &own)));
                node.cutters.push((self.add(Node { mesh, ..Node::default() }), None));
            } else {
                self.unprinted += 1;
            }
        }
        Ok(if triangles.is_empty() {
            mesh
        } else {
            IndexedMesh::new(mesh.vertices, triangles.into_iter().flatten().collect())
        })
    }
}
