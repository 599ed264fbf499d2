//! COLLADA: the scene's nodes, and what they place.

mod geometry;

use std::array::from_fn;
use std::sync::Arc;

use foldhash::HashMap;

use super::element::Element;
use super::polygons::part_name;
use super::scene::{Node, followed_by, place_all, placement};
use super::xml::decoded;
use super::{Reading, SurfaceFile};
use crate::error::{Error, Result, excerpt};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::{Transform, Unit};
use crate::number::Number;

struct Graph<'a> {
    by_id: HashMap<(&'a [u8], String), &'a Element<'a>>,
    nodes: Vec<Node>,
    /// The node that each element has become, by the element's address.
    node_of: HashMap<*const Element<'a>, usize>,
    waiting: Vec<(usize, &'a Element<'a>)>,
    triangle_count: usize,
    unsplit: Option<Error>,
    reading: &'a Reading<'a>,
}

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<SurfaceFile> {
    let text = decoded(file);
    let root = Element::root(&text, "COLLADA", reading)?;
    let mut by_id = HashMap::default();
    for element in root.descendants() {
        element
            .tag
            .text("id")
            .into_iter()
            .for_each(|id| _ = by_id.entry((element.tag.name(), id)).or_insert(element));
    }
    let (node_of, waiting) = Default::default();
    let mut graph = Graph {
        by_id,
        nodes: vec![Node::default()],
        node_of,
        waiting,
        triangle_count: 0,
        unsplit: None,
        reading,
    };
    let scene = match root.first("scene").and_then(|it| it.first("instance_visual_scene")) {
        Some(instance) => graph.target(instance, "visual_scene")?,
        None => root.required("library_visual_scenes")?.required("visual_scene")?,
    };
    let unit = root.first("asset").and_then(|asset| asset.first("unit"));
    let [meters] = unit.map(|it| it.attribute("meter")).transpose()?.flatten().unwrap_or([Number::ONE]);
    if meters.sign().is_le() {
        return Err(unit.unwrap_or(&root).refuse("the unit is not above 0 metres; export the file again"));
    }
    let to_meters =
        placement(from_fn(|row| from_fn(|column| if row == column { meters.clone() } else { Number::ZERO })));
    let scene = graph.index_of(scene);
    graph.nodes[0].children.push((scene, to_meters));
    while let Some((index, element)) = graph.waiting.pop() {
        reading.context.check()?;
        graph.nodes[index] = graph.node(element)?;
    }
    let surface = place_all(graph.nodes, reading)?.into_surface(Unit::Meter, reading)?;
    Ok(SurfaceFile { needs_repair: graph.unsplit.map(|refusal| (refusal, "fan it")), ..surface })
}

impl<'a> Graph<'a> {
    fn target(&self, instance: &Element, kind: &'static str) -> Result<&'a Element<'a>> {
        let url = instance.tag.text("url").unwrap_or_default();
        let id = url.strip_prefix('#').unwrap_or(&url);
        let spellings =
            [id.into(), percent_encoding::percent_decode_str(id).decode_utf8_lossy().into_owned()];
        spellings.into_iter().find_map(|id| self.by_id.get(&(kind.as_bytes(), id)).copied()).ok_or_else(
            || {
                instance.refuse(format_args!(
                    "this file has no {kind} \"{}\"; export the scene as one file",
                    excerpt(&url)
                ))
            },
        )
    }

    fn index_of(&mut self, element: &'a Element<'a>) -> usize {
        *self.node_of.entry(element).or_insert_with(|| {
            self.waiting.push((self.nodes.len(), element));
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        })
    }

    fn node(&mut self, element: &'a Element<'a>) -> Result<Node> {
        if element.is("geometry") {
            let (mesh, unsplit): (IndexedMesh, _) = geometry::faces(element, self.reading)?;
            self.triangle_count += mesh.triangles.len();
            self.reading.limits.check_triangles(self.triangle_count)?;
            self.unsplit = self.unsplit.take().or(unsplit);
            return Ok(Node { mesh: Some(Arc::new(mesh)), ..Node::default() });
        }
        let name = element.tag.text("name").or(element.tag.text("id")).filter(|_| element.is("node"));
        let mut node = Node { name: name.as_deref().and_then(part_name), ..Node::default() };
        for child in &element.children {
            let target = match child.tag.name() {
                b"node" => child,
                b"instance_node" => self.target(child, "node")?,
                b"instance_geometry" => self.target(child, "geometry")?,
                b"instance_controller" => {
                    return Err(child.refuse(
                        "a skinned or morphed mesh cannot be read; apply its modifiers, or export it as GLB",
                    ));
                }
                _ => continue,
            };
            let map = if target.is("node") { self.map_of(target)? } else { None };
            node.children.push((self.index_of(target), map));
        }
        Ok(node)
    }

    /// A node's steps apply from the last to the first.
    fn map_of(&self, node: &Element) -> Result<Option<Transform>> {
        let mut map = None;
        for step in &node.children {
            let own = match step.tag.name() {
                b"matrix" => {
                    let entries: [Number; 16] = step.numbers()?;
                    if entries[12..] != [0, 0, 0, 1].map(Number::from) {
                        return Err(step.refuse(
                            "this matrix does not end in 0 0 0 1; apply the transforms, and export again",
                        ));
                    }
                    placement(from_fn(|row| from_fn(|column| entries[4 * row + column].clone())))
                }
                b"translate" => Some(Transform::translation(step.numbers()?)),
                b"scale" => {
                    let factors: [Number; 3] = step.numbers()?;
                    placement(from_fn(|row| {
                        from_fn(|column| if row == column { factors[row].clone() } else { Number::ZERO })
                    }))
                }
                b"rotate" => match step.numbers::<4>()? {
                    [.., degrees] if degrees.is_zero() => None,
                    [x, y, z, degrees] => {
                        Some(Transform::rotation(&[x, y, z], &degrees).map_err(|error| step.refuse(error))?)
                    }
                },
                b"lookat" | b"skew"
                    if node.descendants().any(|it| it.is("instance_geometry") || it.is("instance_node")) =>
                {
                    return Err(
                        step.refuse(format_args!("{} cannot be read; export with matrices", step.kind()))
                    );
                }
                _ => None,
            };
            map = followed_by(own, map.as_ref());
            self.reading.context.check()?;
            self.reading.limits.check_unpacked(map.as_ref().map_or(0, Transform::bytes) as u64 * 4096)?;
        }
        Ok(map)
    }
}
