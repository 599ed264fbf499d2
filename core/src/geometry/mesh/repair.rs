//! Makes any mesh closed and consistently wound, and changes no more than that needs.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::Mesh;
use super::indexed::{IndexedMesh, VertexNumbers};
use super::instance::TriangleId;
use super::topology::{NONE, Topology};
use super::triangulate::split_polygon;
use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::number::Number;

/// What [`Mesh::repair`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repairs {
    /// The tolerance that cracks were welded with, if any were.
    pub weld_tolerance: Option<Number>,
    /// The faces that were dropped from double-sided shells.
    pub removed_faces: usize,
    /// The faces that were turned over.
    pub flipped_faces: usize,
    /// The loops of edges that were closed.
    pub filled_holes: usize,
    /// The new faces alone. Their [area](Mesh::area) says how much of the result is a guess.
    pub fillings: Mesh,
}

/// What becomes of a triangle.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    Flipped,
    Removed,
}

impl Mesh {
    /// A closed, consistently wound mesh. Tiny cracks are welded, a double-sided shell keeps one side, faces turn to
    /// agree with most of those joined to them, and each remaining hole gets new faces, numbered after the others.
    /// So T-junctions and flat holes come out exact, and a curved hole is an estimate.
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, Mesh, MeshFormat, Number};
    ///
    /// // A tetrahedron without its base.
    /// let file = b"v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    /// let (mesh, repairs) = Mesh::read(MeshFormat::Obj, file, Deadline::NEVER)?.repair(Deadline::NEVER)?;
    /// assert_eq!(repairs.filled_holes, 1);
    /// assert_eq!(mesh.measure(&Number::from(1), Deadline::NEVER)?.signed_volume, Number::from(4));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn repair<'c>(&self, context: impl Into<Context<'c>>) -> Result<(Self, Repairs)> {
        let context = context.into();
        let fillings = IndexedMesh::default().into();
        let mut repairs =
            Repairs { weld_tolerance: None, removed_faces: 0, flipped_faces: 0, filled_holes: 0, fillings };
        if self.assembly.closed_winding(context)? == Some(true) && doubled_faces(self, context)?.is_empty() {
            return Ok((self.clone(), repairs));
        }
        let mut mesh = self.assembly.flattened(context)?;
        if let Some((tolerance, welded)) = weld_cracks(&mesh, context)? {
            repairs.weld_tolerance = Some(tolerance);
            mesh = Arc::new(welded);
        }
        let fates = fates(&Self::from(Arc::clone(&mesh)), context)?;
        let faces_that_are = |fate: Fate| {
            let mut faces: Vec<usize> =
                (0..fates.len()).filter(|&at| fates[at] == fate).map(|at| mesh.face_of(at)).collect();
            faces.dedup();
            faces.len()
        };
        repairs.removed_faces = faces_that_are(Fate::Removed);
        repairs.flipped_faces = faces_that_are(Fate::Flipped);

        let mut triangles = Vec::new();
        let mut numbers = Vec::new();
        let mut faces = Vec::new();
        let mut number_of = vec![u32::MAX; mesh.vertices.len()];
        for (at, &corners) in
            mesh.topology(context)?.triangles.iter().enumerate().filter(|(at, _)| fates[*at] != Fate::Removed)
        {
            let turned = |[a, b, c]: [u32; 3]| if fates[at] == Fate::Flipped { [c, b, a] } else { [a, b, c] };
            for (vertex, number) in corners.into_iter().zip(mesh.vertex_numbers(at)) {
                number_of[vertex as usize] = number.min(number_of[vertex as usize]);
            }
            triangles.push(turned(corners));
            numbers.push(turned(mesh.vertex_numbers(at)));
            faces.push(mesh.face_of(at) as u32);
        }

        let mut fillings = Vec::new();
        for hole in
            holes(&Topology::new(Arc::new(triangles.clone()), mesh.vertices.len(), context)?, context)?
        {
            // A concave hole is split as a concave face is, since a plain fan would overlap itself.
            split_polygon(&mesh.vertices, &hole, &mut fillings, context)?;
            repairs.filled_holes += 1;
        }
        let face_count = mesh.labels.face_count + fillings.len();
        triangles.extend(&fillings);
        numbers.extend(fillings.iter().map(|corners| corners.map(|vertex| number_of[vertex as usize])));
        faces.extend(mesh.labels.face_count as u32..face_count as u32);
        repairs.fillings = IndexedMesh::new(Arc::clone(&mesh.vertices), fillings).into();

        let mut repaired = IndexedMesh::new(Arc::clone(&mesh.vertices), triangles);
        repaired.labels = mesh.labels.clone();
        repaired.labels.corners = VertexNumbers::Listed(Arc::new(numbers));
        repaired.has_distinct_vertices = true;
        Ok((self.remade(repaired.with_faces(faces, face_count)), repairs))
    }
}

/// Welds at the least of the tiny tolerances that leave the fewest edges open, if that is fewer than now.
fn weld_cracks(mesh: &IndexedMesh, context: Context) -> Result<Option<(Number, IndexedMesh)>> {
    let topology = mesh.topology(context)?;
    let open = topology.open_edges().count();
    let mut welds = if open > 0 { mesh.tiny_welds(topology, context)? } else { Vec::new() };
    welds.retain(|&(_, left_open)| left_open < open);
    welds.sort_by_key(|&(_, left_open)| left_open);
    for (exponent, _) in welds {
        let tolerance = Number::scaled(1, 10, exponent);
        match mesh.welded(&mesh.triangles, &tolerance, context) {
            Err(error) if error.kind() == ErrorKind::Invalid => {}
            welded => return Ok(Some((tolerance, welded?))),
        }
    }
    Ok(None)
}

type Triangles = std::ops::Range<usize>;

/// The pairs of faces, each as its triangles, in the shells whose every face is doubled back to back.
fn doubled_faces(mesh: &Mesh, context: Context) -> Result<Vec<[Triangles; 2]>> {
    let topology = mesh.assembly.topology(context)?;
    let shells = topology.shells();
    let mut faces_of: Vec<Vec<Triangles>> = vec![Vec::new(); shells.first_triangles.len()];
    // Such a shell has just two faces, or else edges that are used four times.
    let mut is_suspect = vec![false; faces_of.len()];
    topology
        .irregular
        .iter()
        .for_each(|edge| is_suspect[shells.of_triangle[edge.triangle as usize] as usize] |= edge.uses >= 4);
    for face in mesh.assembly.faces() {
        if let Some(&shell) = shells.of_triangle[face.clone()].iter().find(|&&shell| shell != NONE)
            && (is_suspect[shell as usize] || faces_of[shell as usize].len() <= 2)
        {
            faces_of[shell as usize].push(face);
        }
    }

    let mut pairs = Vec::new();
    for (faces, _) in
        faces_of.into_iter().zip(is_suspect).filter(|(faces, is_suspect)| *is_suspect || faces.len() == 2)
    {
        let mut single = HashMap::<_, Vec<Triangles>>::new();
        let mut found = Vec::new();
        for (turn, face) in faces.into_iter().enumerate() {
            context.check_turn(turn)?;
            let own = outline(&topology.triangles[face.clone()]);
            let reversed: Vec<_> = own.iter().map(|&(ends, excess)| (ends, -excess)).collect();
            match single.get_mut(&reversed).and_then(Vec::pop) {
                Some(twin) => found.push([twin, face]),
                None if own.is_empty() => {}
                None => single.entry(own).or_default().push(face),
            }
        }
        if single.values().all(Vec::is_empty) {
            pairs.extend(found);
        }
    }
    Ok(pairs)
}

/// A face's edges, and how much more often it uses each upwards. The diagonals of a polygon cancel, so it does not
/// matter how it was split.
fn outline(triangles: &[[u32; 3]]) -> Vec<([u32; 2], i32)> {
    let mut edges = BTreeMap::new();
    for (from, to) in triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *edges.entry([from.min(to), from.max(to)]).or_insert(0) += to.cmp(&from) as i32;
    }
    edges.into_iter().filter(|&(_, excess)| excess != 0).collect()
}

fn fates(mesh: &Mesh, context: Context) -> Result<Vec<Fate>> {
    let doubled = doubled_faces(mesh, context)?;
    let whole = mesh.assembly.topology(context)?;
    let mut triangles = whole.triangles.to_vec();
    // A triangle that is a single point has no edges, and so takes no part below.
    doubled.iter().for_each(|[_, second]| triangles[second.clone()].fill([0; 3]));
    let topology = Topology::new(Arc::new(triangles), mesh.assembly.stored_vertex_count(), context)?;

    let mut fates: Vec<Option<Fate>> = vec![None; topology.triangles.len()];
    for first in 0..fates.len() {
        if fates[first].is_some() {
            continue;
        }
        fates[first] = Some(Fate::Kept);
        let mut patch = vec![first];
        let mut done = 0;
        while let Some(&triangle) = patch.get(done) {
            context.check_turn(done + first)?;
            done += 1;
            for (other, agrees) in topology.neighbours(triangle) {
                if fates[other].is_none() {
                    fates[other] = Some(if agrees == (fates[triangle] == Some(Fate::Kept)) {
                        Fate::Kept
                    } else {
                        Fate::Flipped
                    });
                    patch.push(other);
                }
            }
        }
        let mut votes: Vec<_> = patch
            .iter()
            .map(|&at| (mesh.assembly.face_of(TriangleId::new(at)), fates[at] == Some(Fate::Flipped)))
            .collect();
        votes.sort_unstable();
        votes.dedup();
        if 2 * votes.iter().filter(|(_, is_flipped)| *is_flipped).count() > votes.len() {
            patch.iter().for_each(|&at| {
                fates[at] = Some(if fates[at] == Some(Fate::Kept) { Fate::Flipped } else { Fate::Kept })
            });
        }
    }

    let mut fates: Vec<Fate> = fates.into_iter().flatten().collect();
    for [first, second] in doubled {
        // Keeping the other side is as good as turning this one.
        let [kept, removed] =
            if fates[first.clone()].contains(&Fate::Flipped) { [second, first] } else { [first, second] };
        fates[kept].fill(Fate::Kept);
        fates[removed].fill(Fate::Removed);
    }
    Ok(fates)
}

/// Loops without a repeated vertex that, as faces, would balance every edge.
fn holes(topology: &Topology, context: Context) -> Result<Vec<Vec<u32>>> {
    // A mesh's border has as many edges into each vertex as out of it, so a walk along it can only end in a loop.
    let mut onward: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for edge in topology.irregular.iter().filter(|edge| edge.excess != 0) {
        let [from, to] = if edge.excess < 0 { edge.ends } else { [edge.ends[1], edge.ends[0]] };
        onward.entry(from).or_default().extend(std::iter::repeat_n(to, edge.excess.unsigned_abs() as usize));
    }
    let mut holes = Vec::new();
    let mut place_in_walk = HashMap::new();
    for start in onward.keys().copied().collect::<Vec<_>>() {
        let mut walk = vec![start];
        place_in_walk.insert(start, 0);
        while let Some(next) = walk.last().and_then(|last| onward.get_mut(last)?.pop()) {
            context.check()?;
            if let Some(&place) = place_in_walk.get(&next) {
                let hole = walk.split_off(place);
                hole.iter().for_each(|vertex| _ = place_in_walk.remove(vertex));
                holes.push(hole);
            }
            place_in_walk.insert(next, walk.len());
            walk.push(next);
        }
        place_in_walk.remove(&start);
    }
    Ok(holes)
}
