//! Makes any mesh closed and consistently wound, and changes no more than that needs.
//!
//! The steps run on vertices that are numbered in the order of their positions. So a choice that goes by number is a
//! choice by geometry, and the order of the faces does not matter.

mod borders;
mod copies;
mod filling;
mod orientation;
mod seams;

use std::sync::Arc;

use self::copies::Copies;
use self::seams::Seams;
use super::mesh::Mesh;
use super::mesh::indexed::{IndexedMesh, VertexNumbers, renumbered};
use super::mesh::topology::{Topology, used_vertices};
use super::mesh::vertices::Vertices;
use crate::error::Result;
use crate::number::Number;
use crate::runtime::context::Context;

/// What [`Mesh::repair`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repairs {
    /// The tolerance that cracks were welded with, if any were.
    pub weld_tolerance: Option<Number>,
    /// The faces that were dropped as repeats, or from double-sided shells.
    pub removed_faces: usize,
    /// The faces that were turned over.
    pub flipped_faces: usize,
    /// The loops of edges that were closed.
    pub filled_holes: usize,
    /// The new faces alone.
    pub fillings: Mesh,
    /// Those of them that close a border which is not flat, to 1e-5 of the size. They are an estimate.
    pub estimates: Mesh,
}

/// What becomes of a triangle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    Flipped,
    Removed,
}

/// What [`Mesh::repair`] does.
pub(crate) fn repair(given: &Mesh, context: Context) -> Result<(Mesh, Repairs)> {
    let [fillings, estimates] = [(); 2].map(|()| IndexedMesh::default().into());
    let mut repairs = Repairs {
        weld_tolerance: None,
        removed_faces: 0,
        flipped_faces: 0,
        filled_holes: 0,
        fillings,
        estimates,
    };
    if given.assembly.closed_winding(context)? == Some(true)
        && copies::doubled_faces(&given.assembly, context)?.is_empty()
    {
        let (outward, flipped_faces) = given.turned_outward(context)?;
        return Ok((outward, Repairs { flipped_faces, ..repairs }));
    }

    let mut mesh = given.assembly.flattened(context)?;
    if let Some((tolerance, welded)) = mesh.weld_cracks(context)? {
        repairs.weld_tolerance = Some(tolerance);
        mesh = Arc::new(welded);
    }
    let positions = &mesh.topology(context)?.triangles;
    let (mut draft, vertex_at) = Draft::in_order_of_position(&mesh.vertices, positions, context)?;
    let copies = Copies::take_out_of(&mut draft, &Mesh::from(Arc::clone(&mesh)).assembly, context)?;
    let mut seams = Seams::default();
    seams.add_to(&mut draft, |edge| edge.uses == 1, context)?;
    let mut fates = orientation::turn_to_agree(&mut draft, &copies, &mesh, context)?;
    seams.add_to(&mut draft, |edge| edge.excess != 0, context)?;

    let holes = borders::holes(&draft, &seams, context)?;
    repairs.filled_holes = holes.len() + seams.count_apart_from_holes(&draft, context)?;
    let mut fillings = draft.triangles()[fates.len()..].to_vec();
    let size = given.assembly.size(context)?;
    let [flat, curved] = filling::fill(&draft.vertices, holes, &size, context)?;
    fillings.extend(flat.iter().chain(&curved));
    let mut fillings = renumbered(&fillings, &vertex_at);

    let mut repaired = Mesh::from(mended(&mesh, positions, &fates, &fillings));
    let inside_out = repaired.assembly.inside_out_triangles(context)?;
    if !inside_out.is_empty() {
        let own: Vec<usize> = (0..fates.len()).filter(|&at| fates[at] != Fate::Removed).collect();
        for triangle in inside_out.into_iter().map(|it| it.index()) {
            match own.get(triangle) {
                Some(&at) => fates[at] = if fates[at] == Fate::Kept { Fate::Flipped } else { Fate::Kept },
                None => fillings[triangle - own.len()].reverse(),
            }
        }
        orientation::swap_flipped_twins(&mut fates, &copies);
        repaired = mended(&mesh, positions, &fates, &fillings).into();
    }

    repairs.removed_faces = count_faces(&mesh, &fates, Fate::Removed);
    repairs.flipped_faces = count_faces(&mesh, &fates, Fate::Flipped);
    let alone =
        |triangles: &[[u32; 3]]| IndexedMesh::new(Arc::clone(&mesh.vertices), triangles.to_vec()).into();
    repairs.estimates = alone(&fillings[fillings.len() - curved.len()..]);
    repairs.fillings = alone(&fillings);
    Ok((given.remade(repaired), repairs))
}

impl Mesh {
    /// A closed, consistently wound mesh with its bodies facing outward, and how many faces that turned.
    pub(crate) fn turned_outward(&self, context: Context) -> Result<(Self, usize)> {
        let inside_out = self.assembly.inside_out_triangles(context)?;
        if inside_out.is_empty() {
            return Ok((self.clone(), 0));
        }
        let mesh = self.assembly.flattened(context)?;
        let mut fates = vec![Fate::Kept; mesh.triangles.len()];
        inside_out.iter().for_each(|triangle| fates[triangle.index()] = Fate::Flipped);
        let mut turned = mended(&mesh, &mesh.topology(context)?.triangles, &fates, &[]);
        turned.share_bvh_of(&mesh);
        let turned = self.remade(turned);
        if let Some(pairs) = self.assembly.kept_contacts.get() {
            turned.assembly.kept_contacts.get_or_build(context, || Ok(Arc::clone(pairs)))?;
        }
        Ok((turned, count_faces(&mesh, &fates, Fate::Flipped)))
    }
}

fn count_faces(mesh: &IndexedMesh, fates: &[Fate], fate: Fate) -> usize {
    let mut faces: Vec<usize> =
        (0..fates.len()).filter(|&at| fates[at] == fate).map(|at| mesh.face_of(at)).collect();
    faces.dedup();
    faces.len()
}

/// The mesh while it is mended. Its first triangles are the mesh's own, and one that is taken out becomes a point.
struct Draft {
    vertices: Vertices,
    topology: Topology,
}

impl Draft {
    /// Also returns the stored vertex that each of its own stands for.
    fn in_order_of_position(
        stored: &Vertices,
        triangles: &[[u32; 3]],
        context: Context,
    ) -> Result<(Self, Vec<u32>)> {
        let mut vertex_at = used_vertices(triangles, stored.len());
        vertex_at.sort_unstable_by(|&a, &b| stored.compare(a, b));
        let mut rank_of = vec![0; stored.len()];
        let mut vertices = Vertices::default();
        for (rank, &vertex) in (0..).zip(&vertex_at) {
            rank_of[vertex as usize] = rank;
            vertices.push([0, 1, 2].map(|axis| stored.coordinate(vertex, axis)));
        }
        let topology = Topology::new(Arc::new(renumbered(triangles, &rank_of)), vertices.len(), context)?;
        Ok((Self { vertices, topology }, vertex_at))
    }

    fn triangles(&self) -> &[[u32; 3]] {
        &self.topology.triangles
    }

    fn edit(&mut self, context: Context, change: impl FnOnce(&mut Vec<[u32; 3]>)) -> Result<()> {
        let mut triangles = self.triangles().to_vec();
        change(&mut triangles);
        if triangles != self.triangles() {
            self.topology = Topology::new(Arc::new(triangles), self.vertices.len(), context)?;
        }
        Ok(())
    }
}

/// The mesh with its faces and vertices numbered as before, and the fillings after them.
fn mended(mesh: &IndexedMesh, positions: &[[u32; 3]], fates: &[Fate], fillings: &[[u32; 3]]) -> IndexedMesh {
    let mut triangles = Vec::new();
    let mut numbers = Vec::new();
    let mut faces = Vec::new();
    let mut number_of = vec![u32::MAX; mesh.vertices.len()];
    for (at, &corners) in positions.iter().enumerate().filter(|(at, _)| fates[*at] != Fate::Removed) {
        let turned = |[a, b, c]: [u32; 3]| if fates[at] == Fate::Flipped { [c, b, a] } else { [a, b, c] };
        for (vertex, number) in corners.into_iter().zip(mesh.vertex_numbers(at)) {
            number_of[vertex as usize] = number.min(number_of[vertex as usize]);
        }
        triangles.push(turned(corners));
        numbers.push(turned(mesh.vertex_numbers(at)));
        faces.push(mesh.face_of(at) as u32);
    }
    let face_count = mesh.labels.face_count + fillings.len();
    triangles.extend(fillings);
    numbers.extend(renumbered(fillings, &number_of));
    faces.extend(mesh.labels.face_count as u32..face_count as u32);

    let mut mended = IndexedMesh::new(Arc::clone(&mesh.vertices), triangles);
    mended.labels = mesh.labels.clone();
    mended.labels.corners = VertexNumbers::Listed(Arc::new(numbers));
    mended.has_distinct_vertices = true;
    mended.with_faces(faces, face_count)
}
