//! The new faces for holes.

use foldhash::{HashMap, HashMapExt};

use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::triangulate::split_polygon;
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::planar::{Plane, Triangulation};
use crate::runtime::context::Context;

/// The holes of one plane are filled together, so a loop within another leaves an opening.
pub(super) fn fill(vertices: &Vertices, holes: Vec<Vec<u32>>, context: Context) -> Result<Vec<[u32; 3]>> {
    let mut groups: Vec<(Option<Plane>, Vec<Vec<u32>>)> = Vec::new();
    let mut group_in = HashMap::new();
    for hole in holes {
        let plane = plane_of(vertices, &hole, context)?;
        let group =
            plane.clone().map_or(groups.len(), |plane| *group_in.entry(plane).or_insert(groups.len()));
        match groups.get_mut(group) {
            Some((_, holes)) => holes.push(hole),
            None => groups.push((plane, vec![hole])),
        }
    }
    let mut triangles = Vec::new();
    for (plane, holes) in groups {
        match plane.map(|plane| fill_flat(vertices, &plane, &holes, context)).transpose()?.flatten() {
            Some(flat) => triangles.extend(flat),
            None => holes
                .iter()
                .try_for_each(|hole| split_polygon(vertices, hole, &mut triangles, context).map(drop))?,
        }
    }
    Ok(triangles)
}

fn plane_of(vertices: &Vertices, hole: &[u32], context: Context) -> Result<Option<Plane>> {
    let point = |vertex: u32| Homogeneous::from(&vertices.point(vertex));
    let [first, second] = [hole[0], hole[1]].map(point);
    let mut plane: Option<Plane> = None;
    for &vertex in &hole[2..] {
        context.check()?;
        match &plane {
            None => plane = Plane::through([&first, &second, &point(vertex)]).map(|(plane, _)| plane),
            Some(plane) if plane.height(&point(vertex)).is_zero() => {}
            Some(_) => return Ok(None),
        }
    }
    Ok(plane)
}

/// `None` if the loops cross.
fn fill_flat(
    vertices: &Vertices,
    plane: &Plane,
    holes: &[Vec<u32>],
    context: Context,
) -> Result<Option<Vec<[u32; 3]>>> {
    let corners = holes.concat();
    let points: Vec<_> =
        corners.iter().map(|&vertex| plane.project(&(&vertices.point(vertex)).into())).collect();
    let mut segments = Vec::with_capacity(corners.len());
    for count in holes.iter().map(|hole| hole.len() as u32) {
        let first = segments.len() as u32;
        segments.extend((0..count).map(|at| [first + at, first + (at + 1) % count]));
    }
    let triangles = Triangulation::new(&points, &segments, context)?.enclosed_triangles(|_| 1);
    Ok(triangles.map(|triangles| triangles.into_iter().map(|it| it.map(|at| corners[at as usize])).collect()))
}
