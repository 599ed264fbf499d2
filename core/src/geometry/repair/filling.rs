//! The new faces for holes.

use foldhash::{HashMap, HashMapExt};

use crate::error::{Error, Result};
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::triangulate::split_polygon;
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::planar::{Plane, Triangulation};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::spatial::unit;
use crate::geometry::vector::{Point, add, dot, length, longest_axis, normal, sub};
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// A border is flat if it lies within this share of the mesh's size from a plane.
const FLATNESS: f64 = 1e-5;

/// Holes that are filled together.
struct Group {
    holes: Vec<Vec<u32>>,
    /// The plane that they all lie in exactly, if there is one.
    plane: Option<Plane>,
}

/// The new faces of the flat holes, and of the others. The holes of one plane are filled together, so a loop within
/// another leaves an opening.
pub(super) fn fill(
    vertices: &Vertices,
    holes: Vec<Vec<u32>>,
    size: &Number,
    context: Context,
) -> Result<[Vec<[u32; 3]>; 2]> {
    let mut groups: Vec<Group> = Vec::new();
    let mut group_in = HashMap::new();
    for hole in holes {
        let plane = plane_of(vertices, &hole, context)?;
        let group =
            plane.clone().map_or(groups.len(), |plane| *group_in.entry(plane).or_insert(groups.len()));
        match groups.get_mut(group) {
            Some(group) => group.holes.push(hole),
            None => groups.push(Group { holes: vec![hole], plane }),
        }
    }
    let slabs = parallel::map(context, groups.len(), |at| {
        Ok::<_, Error>(Slab::around(vertices, &groups[at].holes, size))
    })?;
    let nests = nests(vertices, &groups, &slabs, context)?;

    let [mut flat, mut curved] = [Vec::new(), Vec::new()];
    for (slab, nest) in slabs.iter().zip(nests) {
        if let (Some(slab), 2..) = (slab, nest.len()) {
            let holes: Vec<Vec<u32>> = nest.iter().flat_map(|&at| groups[at].holes.clone()).collect();
            let triangles =
                fill_flat(vertices, &Plane::square_to(longest_axis(slab.normal)), &holes, context)?;
            if let Some(triangles) = triangles.filter(|it| closes(it, &holes)) {
                flat.extend(triangles);
                continue;
            }
        }
        for at in nest {
            let Group { holes, plane } = &groups[at];
            let filled = if plane.is_some() || slabs[at].is_some() { &mut flat } else { &mut curved };
            match plane
                .as_ref()
                .map(|plane| fill_flat(vertices, plane, holes, context))
                .transpose()?
                .flatten()
            {
                Some(triangles) => filled.extend(triangles),
                None => holes
                    .iter()
                    .try_for_each(|hole| split_polygon(vertices, hole, filled, context).map(drop))?,
            }
        }
    }
    Ok([flat, curved])
}

/// The points near a plane. Floats serve here, as they only choose how a hole is filled.
struct Slab<'a> {
    origin: Point,
    size: &'a Number,
    normal: [f64; 3],
    /// The height of its middle above the origin, and the area of its largest loop, in units of the size.
    middle: f64,
    area: f64,
}

impl<'a> Slab<'a> {
    /// It is square to the Newell normal of the largest loop, and `None` if that loop is not flat.
    fn around(vertices: &Vertices, holes: &[Vec<u32>], size: &'a Number) -> Option<Self> {
        let origin = vertices.point(holes[0][0]);
        let mut slab = Self { origin, size, normal: [0.0; 3], middle: 0.0, area: 0.0 };
        for hole in holes {
            let offsets: Vec<_> = hole.iter().map(|&vertex| slab.offset(vertices, vertex)).collect();
            let newell =
                offsets.windows(2).fold([0.0; 3], |sum, it| add(&sum, &normal(&offsets[0], &it[0], &it[1])));
            if length(&newell) >= slab.area {
                (slab.area, slab.normal) = (length(&newell), unit(newell).unwrap_or([0.0, 0.0, 1.0]));
                let heights = || offsets.iter().map(|it| dot(it, &slab.normal));
                slab.middle = heights().fold(f64::MAX, f64::min).midpoint(heights().fold(f64::MIN, f64::max));
            }
        }
        slab.holds(vertices, holes).then_some(slab)
    }

    fn offset(&self, vertices: &Vertices, vertex: u32) -> [f64; 3] {
        sub(&vertices.point(vertex), &self.origin).map(|it| (it / self.size).approximate())
    }

    fn holds(&self, vertices: &Vertices, holes: &[Vec<u32>]) -> bool {
        let height = |&vertex: &u32| dot(&self.offset(vertices, vertex), &self.normal);
        holes.iter().flatten().all(|vertex| (height(vertex) - self.middle).abs() <= FLATNESS)
    }
}

/// For each group, itself and the smaller ones that lie within its bounds and its slab; or nothing if it is one of those.
fn nests(
    vertices: &Vertices,
    groups: &[Group],
    slabs: &[Option<Slab>],
    context: Context,
) -> Result<Vec<Vec<usize>>> {
    let bounds =
        |group: &Group| Aabb::around_all(group.holes.iter().flatten().map(|&it| vertices.approx_point(it)));
    let boxes: Vec<Aabb> = groups.iter().map(bounds).collect();
    let tree = Bvh::of_boxes(&boxes, context)?;
    let mut nests: Vec<Vec<usize>> = (0..groups.len()).map(|at| vec![at]).collect();
    let mut flat: Vec<(usize, &Slab)> =
        slabs.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?))).collect();
    flat.sort_by(|a, b| b.1.area.total_cmp(&a.1.area));
    for (outer, slab) in flat {
        context.check()?;
        let around = boxes[outer].grown(2.0 * FLATNESS * slab.size.approximate());
        let candidates =
            if nests[outer].is_empty() { Vec::new() } else { tree.items_where(|it| it.overlaps(&around)) };
        for inner in candidates.into_iter().map(|it| it as usize) {
            let is_within = nests[inner].len() == 1
                && slabs[inner].as_ref().is_some_and(|it| it.area < slab.area)
                && around.union(&boxes[inner]).corners == around.corners
                && slab.holds(vertices, &groups[inner].holes);
            if is_within {
                nests[inner].clear();
                nests[outer].push(inner);
            }
        }
    }
    Ok(nests)
}

/// Whether the border of some triangles is these loops. In a projection, corners can fall on each other or on an edge.
fn closes(triangles: &[[u32; 3]], holes: &[Vec<u32>]) -> bool {
    let mut excess: HashMap<[u32; 2], i32> = HashMap::new();
    let rings = triangles.iter().map(|it| (&it[..], 1)).chain(holes.iter().map(|it| (&it[..], -1)));
    for (ring, weight) in rings {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            *excess.entry([from.min(to), from.max(to)]).or_default() +=
                if from < to { weight } else { -weight };
        }
    }
    excess.values().all(|&it| it == 0)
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
