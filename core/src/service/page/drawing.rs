//! The page's own route: meshes as the function reads them, in floats that are only fit to be drawn.

use std::cmp::Ordering;
use std::sync::Arc;

use foldhash::HashSet;

use super::layers::{Flaw, Layers, Output};
use crate::geometry::mesh::boundary::{key_of, sides};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::service::fields::{ElementFields, MeshList, PlacedBox, Placement};
use crate::service::{Call, Entry, Example, Failure, Tool};
use crate::{Context, Error, Mesh, Number, TetrahedralMesh, arguments};

pub static DRAWING_OF_MESHES: Entry = Entry::of::<Drawing>();
/// For a function that takes no mesh, and so links no reader.
pub static DRAWING_OF_BOXES: Entry = Entry::of::<BoxDrawing>();

const MOST_LABELS: usize = 24;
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
        let subject = meshes.first().cloned();
        if let ([mesh], Some(true)) = (&meshes[..], given.by_part) {
            meshes = mesh.split_into_parts(context)?;
        }
        for step in given.moves.into_iter().flatten() {
            if let Some((mesh, transform)) =
                meshes.get_mut(given.moved.unwrap_or(0)).zip(step.into_transform()?)
            {
                *mesh = mesh.placed_within(&transform, context)?;
            }
        }
        let whole = Mesh::joined(&meshes)?;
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
        Layers { meshes, whole, subject, flaws, layers_with_faults, element_ids }
            .into_output(given.first, call)
    }
}

struct BoxDrawing;

arguments!(
    struct BoxArguments {
        meshes: Vec<PlacedBox>,
        first: Option<usize>,
    }
);

impl Tool for BoxDrawing {
    const NAME: &str = "drawing";
    const TITLE: &str = "";
    const DESCRIPTION: &str = "";
    const EXAMPLES: &[Example] = &[];

    type Arguments = BoxArguments;
    type Output = Output;

    fn run(given: BoxArguments, call: &Call) -> Result<Output, Failure> {
        call.hold(2048 * given.meshes.len())?;
        let meshes: Vec<Mesh> = given.meshes.iter().map(|PlacedBox(cuboid)| cuboid.into()).collect();
        let whole = Mesh::joined(&meshes)?;
        let layers = Layers {
            meshes,
            whole,
            subject: None,
            flaws: None,
            layers_with_faults: 0,
            element_ids: Vec::new(),
        };
        layers.into_output(given.first, call)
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
