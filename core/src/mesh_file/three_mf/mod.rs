//! 3MF: build items place objects that are meshes or lists of other objects. Only what a slicer would print is read.

mod bed;
mod package;
mod settings;

use std::sync::Arc;

use foldhash::HashMap;

use self::package::{Object, ObjectName, Package};
use self::settings::{Role, Settings, Volume};
use super::polygons::part_name;
use super::scene::{Child, Node, place_all};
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
    let mut build = package.read_model(&root)?;
    let mut settings = settings::read(&mut package, reading.context)?;
    let has_settings = !settings.is_empty();
    build.switched_off.extend(settings.values().flat_map(|it| &it.switched_off));
    let mut graph = Graph {
        package,
        nodes: vec![Node::default()],
        node_of: HashMap::default(),
        waiting: Vec::new(),
        unprinted: 0,
        reading,
    };
    graph.nodes[0] = graph.node(build, &Settings::default())?;
    while let Some((node, name)) = graph.waiting.pop() {
        let object = graph.package.take(&name)?;
        let own = (name.0 == root).then(|| settings.remove(&name.1)).flatten();
        graph.nodes[node] = graph.node(object, &own.unwrap_or_default())?;
    }
    let mut placed = place_all(graph.nodes, reading)?;
    let is_on_bed = has_settings || graph.package.is_from_cura;
    let sunken = if is_on_bed { bed::cut_off_below(&mut placed.parts, reading.context)? } else { 0 };
    let mut surface = placed.into_surface(graph.package.unit.unwrap_or(Unit::Millimeter), reading)?;
    (surface.omissions.unprinted, surface.omissions.sunken) = (graph.unprinted, sunken);
    Ok(surface)
}

impl Graph<'_> {
    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn node(
        &mut self,
        Object { name, mesh, components, refusal, switched_off, .. }: Object,
        settings: &Settings,
    ) -> Result<Node> {
        let mesh = refusal.map_or_else(|| mesh.into_indexed(self.reading), Err)?.0;
        let mut node = Node {
            name: settings.name.as_deref().or(name.as_deref()).and_then(part_name),
            has_volumes: settings.has_volumes(),
            ..Node::default()
        };
        self.add_volumes(mesh, &settings.volumes, &mut node)?;
        for (place, (name, map)) in components.into_iter().enumerate() {
            self.reading.context.check_turn(place)?;
            let part = settings.part(place, name.1);
            let role = match (self.package.is_printed(&name)?, part.map(|part| part.role)) {
                (_, Some(role)) => role,
                (true, None) => Role::Material,
                (false, None) => Role::Helper,
            };
            if role == Role::Helper || switched_off.contains(&place) {
                self.unprinted += 1;
                continue;
            }
            let mut child = *self.node_of.entry(name).or_insert_with_key(|name| {
                self.waiting.push((self.nodes.len(), name.clone()));
                self.nodes.push(Node::default());
                self.nodes.len() - 1
            });
            if let Some(name) = part.and_then(|part| part.name.as_deref()) {
                child = self.add(Node {
                    name: part_name(name),
                    children: vec![(child, None)],
                    ..Node::default()
                });
            }
            attach(&mut node, (child, map), role);
        }
        Ok(node)
    }

    /// Makes a child of each volume of an object's own mesh.
    fn add_volumes(&mut self, mesh: IndexedMesh, volumes: &[Volume], node: &mut Node) -> Result<()> {
        if volumes.is_empty() {
            node.mesh = Some(Arc::new(mesh));
            return Ok(());
        }
        let misfit = || {
            Error::invalid(
                "",
                "the slicer's settings name triangles that an object lacks; save the project again",
            )
        };
        let mut unclaimed: Vec<Option<[u32; 3]>> = mesh.triangles.iter().copied().map(Some).collect();
        let of_triangles = |triangles: Vec<[u32; 3]>| {
            Some(Arc::new(if triangles.len() == mesh.triangles.len() {
                IndexedMesh::new(Arc::clone(&mesh.vertices), triangles)
            } else {
                IndexedMesh::of_used_vertices(&mesh.vertices, &triangles)
            }))
        };
        for Volume { triangles, name, role } in volumes {
            self.reading.context.check()?;
            let own = unclaimed.get_mut(triangles.clone()).ok_or_else(misfit)?;
            let own = own.iter_mut().filter_map(Option::take).collect();
            if *role == Role::Helper {
                self.unprinted += 1;
                continue;
            }
            let name = name.as_deref().and_then(part_name);
            attach(node, (self.add(Node { name, mesh: of_triangles(own), ..Node::default() }), None), *role);
        }
        node.mesh = of_triangles(unclaimed.into_iter().flatten().collect());
        Ok(())
    }
}

/// A negative volume cuts those before it.
fn attach(node: &mut Node, child: Child, role: Role) {
    if role == Role::Negative {
        node.cutters.push((node.children.len(), child));
    } else {
        node.children.push(child);
    }
}
