//! The convex hull, by the Quickhull of Barber, Dobkin and Huhdanpaa. Floats only choose which point comes next, and
//! every side is decided exactly.

use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::topology::used_vertices;
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::vector::{length, normal, sub};
use crate::runtime::context::Context;

/// What [`Mesh::hull`] does.
pub(crate) fn hull(given: &Mesh, context: Context) -> Result<Mesh> {
    let (unplaced, map) = given.unplaced();
    let flat = unplaced.assembly.flattened(context)?;
    let points = Points { vertices: &flat.vertices, context };
    let mut candidates = used_vertices(&flat.triangles, flat.vertices.len());
    // A point that was a corner when it was added can end up within an edge or a face.
    let triangles = loop {
        let faces = points.hull_of(&candidates)?;
        let mut creases = vec![0_u32; flat.vertices.len()];
        for face in faces.iter().filter(|face| face.is_live) {
            for (side, &other) in face.neighbours.iter().enumerate() {
                let apex = faces[other]
                    .corners
                    .into_iter()
                    .find(|it| !face.corners.contains(it))
                    .expect("faces differ");
                creases[face.corners[side] as usize] += u32::from(points.side(face.corners, apex)?.is_ne());
            }
        }
        let triangles: Vec<[u32; 3]> =
            faces.iter().filter(|face| face.is_live).map(|face| face.corners).collect();
        if triangles.as_flattened().iter().all(|&it| creases[it as usize] > 2) {
            break triangles;
        }
        candidates.retain(|&it| creases[it as usize] > 2);
    };
    let hull = Mesh::of_outline(IndexedMesh::of_used_vertices(&flat.vertices, &triangles), context)?;
    Ok(map.map_or_else(|| hull.clone(), |map| hull.placed(map)).labelled_as(given))
}

struct Face {
    corners: [u32; 3],
    /// Across the side from each corner to the next.
    neighbours: [usize; 3],
    /// The points that it has taken on, all strictly in front of it.
    outside: Vec<u32>,
    is_live: bool,
}

struct Points<'a> {
    vertices: &'a Vertices,
    context: Context<'a>,
}

impl Points<'_> {
    fn side(&self, [a, b, c]: [u32; 3], point: u32) -> Result<std::cmp::Ordering> {
        self.vertices.orientation([a, b, c, point], self.context)
    }

    fn height(&self, corners: [u32; 3], point: u32) -> f64 {
        let [a, b, c] = &self.vertices.float_corners(corners);
        orient3d(a, b, c, &self.vertices.float_point(point))
    }

    /// The candidate that floats score highest if it is fit, and else any that is.
    fn best(
        &self,
        candidates: &[u32],
        score: impl Fn(u32) -> f64,
        is_fit: impl Fn(u32) -> Result<bool>,
    ) -> Result<u32> {
        let likely =
            candidates.iter().map(|&it| (score(it), it)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1);
        for candidate in likely.into_iter().chain(candidates.iter().copied()) {
            if is_fit(candidate)? {
                return Ok(candidate);
            }
        }
        Err(Error::invalid("hull", "the mesh is flat or empty, so its hull has no volume; leave hull out"))
    }

    fn first_tetrahedron(&self, all: &[u32]) -> Result<Vec<Face>> {
        let point = |vertex: u32| self.vertices.float_point(vertex);
        let a = self.best(all, |it| point(it)[0], |_| Ok(true))?;
        let b = self.best(
            all,
            |it| length(&sub(&point(it), &point(a))),
            |it| Ok(self.vertices.compare(it, a).is_ne()),
        )?;
        let area = |it: u32| length(&normal(&point(a), &point(b), &point(it)));
        let c = self.best(all, area, |it| Ok(!self.vertices.are_in_line([a, b, it], self.context)?))?;
        let d = self.best(
            all,
            |it| self.height([a, b, c], it).abs(),
            |it| Ok(self.side([a, b, c], it)?.is_ne()),
        )?;
        let [b, c] = if self.side([a, b, c], d)?.is_gt() { [b, c] } else { [c, b] };
        let faces =
            [([a, c, b], [2, 3, 1]), ([a, b, d], [0, 3, 2]), ([a, d, c], [1, 3, 0]), ([b, c, d], [0, 2, 1])];
        Ok(faces
            .map(|(corners, neighbours)| Face { corners, neighbours, outside: Vec::new(), is_live: true })
            .into())
    }

    fn share_out(&self, points: &[u32], faces: &mut [Face]) -> Result<()> {
        // Points come in runs that lie near each other, so the search starts at the face that took the last one.
        let mut start = 0;
        for (turn, &point) in points.iter().enumerate() {
            self.context.check_turn(turn)?;
            for at in (start..faces.len()).chain(0..start) {
                if !faces[at].corners.contains(&point) && self.side(faces[at].corners, point)?.is_gt() {
                    faces[at].outside.push(point);
                    start = at;
                    break;
                }
            }
        }
        Ok(())
    }

    fn hull_of(&self, candidates: &[u32]) -> Result<Vec<Face>> {
        let mut faces = self.first_tetrahedron(candidates)?;
        self.share_out(candidates, &mut faces)?;
        let mut next = 0;
        while let Some(face) = faces.get(next) {
            let heights = face.outside.iter().map(|&it| (self.height(face.corners, it), it));
            if let Some((_, apex)) = heights.max_by(|a, b| a.0.total_cmp(&b.0)) {
                self.context.check().and(self.context.check_memory(size_of_val(&faces[..])))?;
                self.add(apex, next, &mut faces)?;
            }
            next += 1;
        }
        Ok(faces)
    }

    /// Replaces the faces that a point is in front of by a cone from it to their horizon.
    fn add(&self, apex: u32, first_seen: usize, faces: &mut Vec<Face>) -> Result<()> {
        let first_new = faces.len();
        let mut orphans = Vec::new();
        let mut starting_at = HashMap::default();
        faces[first_seen].is_live = false;
        let mut seen = vec![first_seen];
        while let Some(at) = seen.pop() {
            orphans.extend(std::mem::take(&mut faces[at].outside).into_iter().filter(|&it| it != apex));
            for side in 0..3 {
                let other = faces[at].neighbours[side];
                if faces[other].is_live && self.side(faces[other].corners, apex)?.is_gt() {
                    faces[other].is_live = false;
                    seen.push(other);
                } else if faces[other].is_live {
                    let [from, to] = [side, (side + 1) % 3].map(|it| faces[at].corners[it]);
                    let back =
                        faces[other].corners.iter().position(|&it| it == to).expect("they share the edge");
                    faces[other].neighbours[back] = faces.len();
                    starting_at.insert(from, faces.len());
                    faces.push(Face {
                        corners: [from, to, apex],
                        neighbours: [other; 3],
                        outside: Vec::new(),
                        is_live: true,
                    });
                }
            }
        }
        for at in first_new..faces.len() {
            let following = starting_at[&faces[at].corners[1]];
            faces[at].neighbours[1] = following;
            faces[following].neighbours[2] = at;
        }
        self.share_out(&orphans, &mut faces[first_new..])
    }
}
