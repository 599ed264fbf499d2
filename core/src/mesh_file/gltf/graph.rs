//! From a document's nodes to those of a scene. Only what the scene uses becomes one.

use std::sync::Arc;

use foldhash::HashMap;

use super::accessors::Accessors;
use super::document::Document;
use super::primitives::read_mesh;
use super::skin::Pose;
use super::{document, item, placement, unreadable};
use crate::error::Result;
use crate::geometry::Transform;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::mesh_file::polygons::part_name;
use crate::mesh_file::scene::{Child, Node, check_depth, followed_by};
use crate::mesh_file::{FilePosition, Reading};

struct Graph<'a> {
    document: &'a Document,
    accessors: Accessors<'a>,
    reading: &'a Reading<'a>,
    /// The document's index of each node's parent.
    parents: HashMap<usize, usize>,
    nodes: Vec<Node>,
    node_of: HashMap<usize, usize>,
    /// The nodes that are still empty, each with its index in the document.
    waiting: Vec<(usize, usize)>,
    /// Those without a skin, which nodes can share.
    meshes: HashMap<usize, Arc<IndexedMesh>>,
    triangle_count: usize,
    child_count: usize,
}

/// The first stands for the scene.
pub(super) fn nodes<'a>(
    document: &'a Document,
    accessors: Accessors<'a>,
    reading: &'a Reading<'a>,
) -> Result<Vec<Node>> {
    let with_children = document.nodes.iter().enumerate().flat_map(|(parent, node)| {
        node.iter().flat_map(move |it| it.children.iter().map(move |&child| (child, parent)))
    });
    let mut graph = Graph {
        document,
        accessors,
        reading,
        parents: with_children.collect(),
        nodes: vec![Node::default()],
        node_of: HashMap::default(),
        waiting: Vec::new(),
        meshes: HashMap::default(),
        triangle_count: 0,
        child_count: 0,
    };
    graph.nodes[0].children = graph.children(&graph.roots()?)?;
    while let Some((node, index)) = graph.waiting.pop() {
        graph.nodes[node] = graph.node(index)?;
    }
    // A file that is only a library of meshes.
    for mesh in (0..document.meshes.len()).filter(|_| document.nodes.is_empty()) {
        let node = graph.holder(&document::Node::default(), mesh, None)?;
        graph.nodes.push(node);
        graph.nodes[0].children.push((mesh + 1, None));
    }
    Ok(graph.nodes)
}

/// Exporters hide a node or an instance by scaling it to nothing.
fn is_shown(map: &Option<Transform>) -> bool {
    !map.as_ref().is_some_and(Transform::is_constant)
}

impl<'a> Graph<'a> {
    /// The nodes of the default scene, or else of the first, or else all that have no parent.
    fn roots(&self) -> Result<Vec<usize>> {
        let document = self.document;
        if document.scenes.is_empty() {
            return Ok((0..document.nodes.len()).filter(|node| !self.parents.contains_key(node)).collect());
        }
        Ok(item(&document.scenes, &"scene", document.scene.unwrap_or(0))?.0.nodes.clone())
    }

    fn count_children(&mut self, count: usize) -> Result<()> {
        self.child_count += count;
        self.reading.context.check().and(self.reading.limits.check_unpacked(self.child_count as u64 * 1024))
    }

    fn children(&mut self, indices: &[usize]) -> Result<Vec<Child>> {
        let mut children = Vec::new();
        for &index in indices {
            self.count_children(1)?;
            let (Some(given), place) = item(&self.document.nodes, &"node", index)? else { continue };
            let map = placement::of_node(given, place)?;
            let is_hidden = given.extensions.visibility.as_ref().is_some_and(|it| it.visible == Some(false));
            if is_shown(&map) && !is_hidden {
                let node = *self.node_of.entry(index).or_insert_with(|| {
                    self.waiting.push((self.nodes.len(), index));
                    self.nodes.push(Node::default());
                    self.nodes.len() - 1
                });
                children.push((node, map));
            }
        }
        Ok(children)
    }

    fn node(&mut self, index: usize) -> Result<Node> {
        let (Some(given), place) = item(&self.document.nodes, &"node", index)? else {
            return Ok(Node::default());
        };
        if let Some(name) = given.extensions.others.keys().find(|name| name.contains("instancing")) {
            return Err(unreadable(name));
        }
        let mut node = Node { name: given.name.as_str().and_then(part_name), ..Node::default() };
        if let Some(mesh) = given.mesh {
            let pose = given.skin.map(|skin| self.pose(skin, index)).transpose()?;
            let maps = match &given.extensions.instancing {
                Some(instancing) => {
                    placement::of_instances(instancing, place, &mut self.accessors, self.reading)?
                }
                None => vec![None],
            };
            self.count_children(maps.len() - maps.len().min(1))?;
            let holder = self.holder(given, mesh, pose)?;
            node.children.extend(maps.into_iter().filter(is_shown).map(|map| (self.nodes.len(), map)));
            self.nodes.push(holder);
        }
        node.children.extend(self.children(&given.children)?);
        Ok(node)
    }

    /// A node of its own for the mesh of `given`.
    fn holder(&mut self, given: &document::Node, index: usize, pose: Option<Pose>) -> Result<Node> {
        let (mesh, place) = item(&self.document.meshes, &"mesh", index)?;
        if given.weights.as_ref().unwrap_or(&mesh.weights).iter().any(|&weight| weight != 0.0) {
            return Err(place.refuse(
                "morph targets with a weight cannot be read; apply them, and export the model again",
            ));
        }
        let triangles = match self.meshes.get(&index).filter(|_| pose.is_none()) {
            Some(shared) => Arc::clone(shared),
            None => self.read(index, pose.as_ref(), place)?,
        };
        let name = [&given.name, &mesh.name].into_iter().find_map(|name| part_name(name.as_str()?));
        Ok(Node { name, mesh: Some(triangles), is_in_world: pose.is_some(), ..Node::default() })
    }

    fn read(&mut self, index: usize, pose: Option<&Pose>, place: FilePosition) -> Result<Arc<IndexedMesh>> {
        let mesh = Arc::new(read_mesh(
            &self.document.meshes[index],
            pose,
            place,
            &mut self.accessors,
            self.reading,
        )?);
        self.triangle_count += mesh.triangles.len();
        self.meshes.extend(pose.is_none().then(|| (index, Arc::clone(&mesh))));
        self.reading.limits.check_triangles(self.triangle_count).map(|()| mesh)
    }

    fn pose(&mut self, skin: usize, node: usize) -> Result<Pose> {
        let (skin, place) = item(&self.document.skins, &"skin", skin)?;
        self.count_children(skin.joints.len())?;
        let unbindings =
            skin.inverse_bind_matrices.map(|it| self.accessors.numbers(it, "MAT4")).transpose()?;
        let joint = |(at, &joint): (usize, &usize)| {
            let too_few = || place.refuse("it has fewer matrices than joints; export the file again");
            let unbinding = unbindings.as_ref().map(|list| list.get(at).ok_or_else(too_few)).transpose()?;
            Ok(followed_by(unbinding.and_then(placement::of_columns), self.to_world(joint)?.as_ref()))
        };
        let joints: Vec<_> = skin.joints.iter().enumerate().map(joint).collect::<Result<_>>()?;
        Ok(Pose::new(&joints, &self.to_world(node)?))
    }

    fn to_world(&self, node: usize) -> Result<Option<Transform>> {
        let mut map = None;
        for (depth, index) in
            std::iter::successors(Some(node), |node| self.parents.get(node).copied()).enumerate()
        {
            self.reading.context.check().and(check_depth(depth))?;
            if let (Some(given), place) = item(&self.document.nodes, &"node", index)? {
                map = followed_by(map, placement::of_node(given, place)?.as_ref());
            }
        }
        Ok(map)
    }
}
