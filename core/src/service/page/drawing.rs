//! The page's own route: meshes as the function reads them, in floats that are only fit to be drawn.

use std::cmp::Ordering;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::Serialize;

use crate::geometry::mesh::boundary::{key_of, sides};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::linkage::Freedom;
use crate::geometry::mesh::topology::Edge;
use crate::service::fields::{ElementFields, MeshList, Placement};
use crate::service::{Call, Entry, Example, Failure, Numeral, Tool, Written};
use crate::{Bounds, Context, Error, Mesh, Number, TetrahedralMesh, arguments};

pub(in crate::service) static DRAWING: Entry = Entry::of::<Drawing>();

/// A triangle is eleven little-endian words: nine `f32` for its corners, its face, and its marks. The marks hold two
/// bits for the [`edge_fault`] of each edge, two for its element's [`Flaw`], and then the index of its mesh.
const TRIANGLE_BYTES: usize = 44;

const MOST_LABELS: usize = 24;
const MOST_NAMES: usize = 200;
/// The page draws no more.
const MOST_TRIANGLES: usize = 2_000_000;

struct Drawing;

arguments!(
    struct Arguments {
        meshes: Option<MeshList>,
        elements: Option<ElementFields>,
        /// Elements to pick out.
        marked: Option<Vec<usize>>,
        quality_below: Option<Number>,
        /// In place of the one mesh: its parts.
        by_part: Option<bool>,
        /// Steps that move the first mesh, or the one at `moved`, in order.
        moves: Option<Vec<Placement>>,
        moved: Option<usize>,
        /// Adds a mesh of the first one's patches that are thinner than this, or with `gaps` narrower.
        thin_below: Option<Number>,
        gaps: Option<bool>,
        /// In place of two meshes: what both have, what only the first has, and what only the second.
        changes: Option<bool>,
        /// How many triangles earlier replies have held.
        first: Option<usize>,
    }
);

#[derive(Serialize, JsonSchema)]
struct Output {
    /// The low and the high corner. A drawn corner is measured from the low one, in longest sides.
    bounds: Written<Option<[[Numeral; 3]; 2]>>,
    unit: Option<&'static str>,
    /// Faces, or elements.
    count: usize,
    /// Of the first mesh.
    part_names: Vec<Option<String>>,
    is_y_up: bool,
    /// Those that can move alone.
    joints: Vec<Joint>,
    /// The file's own numbers for the first elements that the page may label, by their indices.
    element_ids: Vec<(usize, String)>,
    triangle_count: usize,
    /// As many as fit in a reply, in base64.
    triangles: String,
}

#[derive(Serialize, JsonSchema)]
struct Joint {
    name: String,
    is_turn: bool,
    limits: Option<[f64; 2]>,
    value: f64,
}

fn joints_of(mesh: &Mesh) -> Vec<Joint> {
    let all = mesh.linkage.iter().flat_map(|linkage| linkage.joints.iter());
    let described = all.filter_map(|joint| match &joint.freedom {
        Freedom::One(travel) if !joint.is_coupled => Some(Joint {
            name: joint.name.to_string(),
            is_turn: travel.is_turn,
            limits: travel.limits.as_ref().map(|limits| limits.each_ref().map(Number::to_f64)),
            value: joint.value.to_f64(),
        }),
        _ => None,
    });
    described.collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    Inverted,
    Flat,
    Marked,
}

impl Tool for Drawing {
    const NAME: &str = "drawing";
    const TITLE: &str = "";
    const DESCRIPTION: &str = "";
    const EXAMPLES: &[Example] = &[];

    type Arguments = Arguments;
    type Output = Output;

    fn run(given: Arguments, call: &Call) -> Result<Output, Failure> {
        let context = call.context;
        let mut element_ids = Vec::new();
        let (mut meshes, flaws) = match (given.meshes, given.elements) {
            (Some(meshes), None) => (meshes.into_meshes(call)?, None),
            (None, Some(elements)) => {
                let elements = elements.into_mesh(call)?;
                let poor = given.quality_below.map(|it| elements.poorer_than(&it, context)).transpose()?;
                let flaws = flaws(&elements, given.marked.into_iter().chain(poor).flatten(), context)?;
                let ids = elements.from_file.ids.iter().enumerate();
                let labelled = ids.filter(|&(at, _)| flaws.len() <= MOST_LABELS || flaws[at] != Flaw::None);
                element_ids.extend(labelled.take(MOST_LABELS).map(|(at, id)| (at, id.to_string())));
                (vec![visible_faces(&elements, &flaws, context)?], Some(flaws))
            }
            _ => return Err(Failure::invalid("give either meshes or elements")),
        };
        let mut part_names = meshes.first().map(Mesh::part_names).unwrap_or_default();
        part_names.truncate(MOST_NAMES);
        let is_y_up = meshes.first().is_some_and(|mesh| mesh.is_y_up);
        let joints = meshes.first().map(joints_of).unwrap_or_default();
        if let ([mesh], Some(true)) = (&meshes[..], given.by_part) {
            meshes = mesh.split_into_parts(context)?;
        }
        for step in given.moves.into_iter().flatten() {
            if let Some((mesh, transform)) =
                meshes.get_mut(given.moved.unwrap_or(0)).zip(step.into_transform()?)
            {
                *mesh = mesh.placed(&transform);
            }
        }
        let whole = Mesh::joined(&meshes)?;
        let count = flaws.as_ref().map_or_else(|| whole.assembly.faces().count(), Vec::len);
        // Cut meshes have edges that bodies share, and patches are all border. Neither is a fault.
        let mut layers_with_faults = if flaws.is_some() { 0 } else { meshes.len() };
        match (&meshes[..], &given.thin_below) {
            ([before, after], _) if given.changes == Some(true) => {
                meshes = vec![
                    before.intersect(after, context)?,
                    before.subtract(after, context)?,
                    after.subtract(before, context)?,
                ];
                layers_with_faults = 0;
            }
            ([mesh], Some(below)) => {
                meshes.push(mesh.thin_patches(below, given.gaps == Some(true), context)?)
            }
            _ => {}
        }
        let bounds = whole.assembly.bounds(context)?;
        let corners = bounds.as_ref().map(|Bounds { min, max }| [call.numbers(min), call.numbers(max)]);
        let corners = call.write(&corners)?;

        let first = given.first.unwrap_or(0);
        let names = part_names
            .iter()
            .map(|it| it.as_ref().map_or(0, String::len))
            .chain(joints.iter().map(|it| it.name.len()));
        let rest = 4096 + names.map(|length| 160 + 8 * length).sum::<usize>();
        let most = (call.room_left().saturating_sub(rest) / 4 * 3 / TRIANGLE_BYTES).min(MOST_TRIANGLES);
        let mut bytes = Vec::new();
        let mut skipped = 0;
        for (index, mesh) in meshes.iter().enumerate() {
            let count = mesh.assembly.triangle_count();
            let wanted =
                first.saturating_sub(skipped)..first.saturating_add(most).saturating_sub(skipped).min(count);
            if let Some(bounds) = bounds.as_ref().filter(|_| !wanted.is_empty()) {
                Layer {
                    mesh,
                    index,
                    flaws: flaws.as_deref(),
                    bounds,
                    shows_faults: index < layers_with_faults,
                }
                .write(wanted, &mut bytes, context)?;
            }
            skipped += count;
        }
        Ok(Output {
            bounds: corners,
            unit: whole.unit().map(|unit| unit.name()),
            count,
            part_names,
            is_y_up,
            joints,
            element_ids,
            triangle_count: skipped,
            triangles: BASE64_STANDARD.encode(bytes),
        })
    }
}

fn flaws(
    elements: &TetrahedralMesh,
    marked: impl Iterator<Item = usize>,
    context: Context,
) -> Result<Vec<Flaw>, Error> {
    let mut flaws = vec![Flaw::None; elements.tetrahedra.len()];
    marked.for_each(|element| flaws.get_mut(element).into_iter().for_each(|it| *it = Flaw::Marked));
    for (element, flaw) in flaws.iter_mut().enumerate() {
        context.check_turn(element)?;
        *flaw = match elements.sign_of(element, context)? {
            Ordering::Less => Flaw::Inverted,
            Ordering::Equal => Flaw::Flat,
            Ordering::Greater => *flaw,
        };
    }
    Ok(flaws)
}

/// The outer faces, those of every flawed element, and all of a small mesh. Each is numbered as its element.
fn visible_faces(elements: &TetrahedralMesh, flaws: &[Flaw], context: Context) -> Result<Mesh, Error> {
    const SMALL: usize = 50;

    let mut unshared = HashSet::default();
    for (turn, side) in elements.tetrahedra.iter().copied().flat_map(sides).enumerate() {
        context.check_turn(turn)?;
        if !unshared.insert(key_of(side)) {
            unshared.remove(&key_of(side));
        }
    }
    let is_visible = |&(side, element): &([u32; 3], u32)| {
        flaws.len() <= SMALL || flaws[element as usize] != Flaw::None || unshared.contains(&key_of(side))
    };
    let all = elements.tetrahedra.iter().zip(0..).flat_map(|(&cell, at)| sides(cell).map(|side| (side, at)));
    let (triangles, faces) = all.filter(is_visible).unzip();
    Ok(IndexedMesh::new(Arc::clone(&elements.vertices), triangles).with_faces(faces, flaws.len()).into())
}

/// 1 if it is open, 2 if miswound, and otherwise 3: used more than twice.
fn edge_fault(edge: &Edge) -> u32 {
    match (edge.is_open(), edge.is_miswound()) {
        (true, _) => 1,
        (_, true) => 2,
        _ => 3,
    }
}

/// One mesh of a drawing.
struct Layer<'a> {
    mesh: &'a Mesh,
    index: usize,
    flaws: Option<&'a [Flaw]>,
    bounds: &'a Bounds,
    shows_faults: bool,
}

impl Layer<'_> {
    fn write(
        &self,
        wanted: std::ops::Range<usize>,
        bytes: &mut Vec<u8>,
        context: Context,
    ) -> Result<(), Error> {
        let mesh = self.mesh;
        let Bounds { min, max } = self.bounds;
        let longest = (0..3).map(|axis| &max[axis] - &min[axis]).max().filter(|it| !it.is_zero());
        let longest = longest.unwrap_or(Number::ONE);
        let topology = mesh.assembly.topology(context)?;
        let edges = topology.irregular.iter().filter(|_| self.shows_faults);
        let faults: HashMap<_, _> = edges.map(|edge| (edge.ends, edge_fault(edge))).collect();
        let mut places = HashMap::default();
        for triangle in wanted.map(TriangleId::new) {
            context.check()?;
            let corners = mesh.assembly.positions(triangle, context)?;
            let face = mesh.assembly.face_of(triangle);
            let mut marks = (self.index as u32) << 8 | self.flaws.map_or(0, |flaws| flaws[face] as u32) << 6;
            for (side, &vertex) in corners.iter().enumerate() {
                let place = places.entry(vertex).or_insert_with(|| {
                    let point = mesh.assembly.point(vertex);
                    [0, 1, 2].map(|axis| ((&point[axis] - &min[axis]) / &longest).approximate() as f32)
                });
                bytes.extend(place.iter().flat_map(|coordinate| coordinate.to_le_bytes()));
                let next = corners[(side + 1) % 3];
                marks |= faults.get(&[vertex.min(next), vertex.max(next)]).unwrap_or(&0) << (2 * side);
            }
            bytes.extend([face as u32, marks].iter().flat_map(|word| word.to_le_bytes()));
        }
        Ok(())
    }
}
