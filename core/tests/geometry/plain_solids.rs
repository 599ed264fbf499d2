//! Where triangles meet and what their material measures, by trying everything in plain rationals.

use std::array::from_fn;

use crate::plain::{PlainMesh, Q, Triangle, Vector, cross, dot, q, sub};
use crate::rational::root;

pub type Polygon = Vec<Vector>;

/// A face with an area: its index, its corners and its plane.
pub type Face = (usize, Polygon, Triangle);

pub fn proper_faces(mesh: &PlainMesh) -> Vec<Face> {
    let corners = |face: usize| mesh.triangles[face].map(|at| mesh.points[at as usize].clone()).to_vec();
    mesh.faces()
        .into_iter()
        .enumerate()
        .filter_map(|(index, face)| Some((index, corners(index), face?)))
        .collect()
}

pub fn around(polygon: &[Vector]) -> impl Iterator<Item = (&Vector, &Vector)> {
    polygon.iter().zip(polygon.iter().cycle().skip(1))
}

pub fn is_null(vector: &Vector) -> bool {
    vector.iter().all(Q::is_zero)
}

pub fn middle(points: &[Vector]) -> Vector {
    from_fn(|axis| points.iter().map(|point| &point[axis]).sum::<Q>() / q(points.len() as i64))
}

/// The part on which an affine function is at least 0.
pub fn clip(polygon: &[Vector], value: impl Fn(&Vector) -> Q) -> Polygon {
    let mut kept = Vec::new();
    for (from, to) in around(polygon) {
        let a = value(from);
        let b = value(to);
        kept.extend((!a.is_negative()).then(|| from.clone()));
        kept.extend((&a * &b).is_negative().then(|| from_fn(|i| (&from[i] * &b - &to[i] * &a) / (&b - &a))));
    }
    kept
}

/// Points whose hull is all that a polygon shares with a face.
pub fn common(polygon: &[Vector], face: &Triangle) -> Polygon {
    let in_plane = clip(&clip(polygon, |at| face.height(at)), |at| -face.height(at));
    (0..3).fold(in_plane, |kept, corner| clip(&kept, |at| face.weights(at)[corner].clone()))
}

pub fn intersecting_pairs(mesh: &PlainMesh) -> Vec<[usize; 2]> {
    let faces = proper_faces(mesh);
    let mut pairs = Vec::new();
    for (at, (first, a, _)) in faces.iter().enumerate() {
        let is_beside = |b: &Polygon, axis: usize| {
            let is_before = |a: &Polygon, b: &Polygon| a.iter().all(|p| b.iter().all(|q| p[axis] < q[axis]));
            is_before(a, b) || is_before(b, a)
        };
        for (second, b, plane) in
            faces[at + 1..].iter().filter(|it| !(0..3).any(|axis| is_beside(&it.1, axis)))
        {
            let (shared, points): (Vec<_>, _) =
                (a.iter().filter(|corner| b.contains(corner)).collect(), common(a, plane));
            let meets = match shared[..] {
                [_, _, _] => true,
                [from, to] => points.iter().any(|point| !is_null(&cross(&sub(to, from), &sub(point, from)))),
                _ => points.iter().any(|point| !shared.contains(&point)),
            };
            pairs.extend(meets.then_some([*first, *second]));
        }
    }
    pairs
}

pub fn is_consistently_wound(faces: &[Face]) -> bool {
    let edges: Vec<_> = faces.iter().flat_map(|face| around(&face.1)).collect();
    let uses = |edge: (&Vector, &Vector)| edges.iter().filter(|&&other| other == edge).count();
    edges.iter().all(|&(from, to)| uses((from, to)) == uses((to, from)))
}

/// The winding number just past `point`, along a direction that meets no edge.
fn winding_past(point: &Vector, direction: &Vector, faces: &[Face]) -> Option<i64> {
    let mut winding = 0;
    for (_, _, face) in faces {
        let slope = Some(dot(&face.normal, direction)).filter(|it| !it.is_zero())?;
        let t = -face.height(point) / &slope;
        if t.is_positive() {
            let least = face.weights(&from_fn(|i| &point[i] + &t * &direction[i])).into_iter().min();
            winding += i64::from(least.filter(|it| !it.is_zero())?.is_positive())
                * if slope.is_positive() { 1 } else { -1 };
        }
    }
    Some(winding)
}

/// Whether the material lies all round a point of a line. Every face that holds the point must hold the line there.
pub fn is_within(point: &Vector, along: &Vector, faces: &[Face]) -> bool {
    let is_wound = is_consistently_wound(faces);
    let is_material = |[a, b, c]: [&Vector; 3]| {
        let mut ways =
            (2..40).map(|n| from_fn(|i| &a[i] * q(n) + &b[i] * q(n * n + 5) + &c[i] * q(n * n * n + 11)));
        let winding = ways.find_map(|way| winding_past(point, &way, faces)).unwrap();
        if is_wound { winding != 0 } else { winding % 2 != 0 }
    };
    // The planes of those faces part the space around the line into wedges, and each wedge lies between two spokes.
    let mut spokes: Vec<Vector> = Vec::new();
    for (.., face) in faces.iter().filter(|face| !common(std::slice::from_ref(point), &face.2).is_empty()) {
        for spoke in [cross(&face.normal, along), face.normal.clone()] {
            if !spokes.iter().any(|known| is_null(&cross(known, &spoke))) {
                spokes.extend([spoke.each_ref().map(|x| -x), spoke]);
            }
        }
    }
    if spokes.is_empty() {
        return is_material([[1, 0, 0], [0, 1, 0], [0, 0, 1]].map(|axis| axis.map(q)).each_ref());
    }
    let pairs = spokes.iter().enumerate().flat_map(|(at, a)| spokes[..at].iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| !is_null(&cross(a, b))).all(|(a, b)| is_material([along, a, b]))
}

/// Outward triangles around the points that are inside each of the closed meshes.
pub fn outline(meshes: &[&PlainMesh]) -> PlainMesh {
    outline_where(meshes, |inside| !inside.contains(&false))
}

/// The same for the points that `counts` admits, given which of the meshes they are inside.
pub fn outline_where(meshes: &[&PlainMesh], counts: fn(&[bool]) -> bool) -> PlainMesh {
    let solids: Vec<Vec<Face>> = meshes.iter().map(|mesh| proper_faces(mesh)).collect();
    let is_wound: Vec<bool> = solids.iter().map(|solid| is_consistently_wound(solid)).collect();
    let is_counted = |point: &Vector, way: &Vector| {
        let inside = solids.iter().zip(&is_wound).map(|(solid, &is_wound)| {
            winding_past(point, way, solid)
                .map(|winding| if is_wound { winding != 0 } else { winding % 2 != 0 })
        });
        inside.collect::<Option<Vec<_>>>().map(|inside| counts(&inside))
    };
    let (faces, mut found): (Vec<&Face>, _) = (solids.iter().flatten().collect(), PlainMesh::default());
    for (at, (_, corners, plane)) in faces.iter().enumerate() {
        let is_parallel = |other: &Triangle| is_null(&cross(&plane.normal, &other.normal));
        let mut pieces = vec![corners.clone()];
        for (.., other) in faces.iter().filter(|other| !common(corners, &other.2).is_empty()) {
            for fence in if is_parallel(other) { vec![Some(0), Some(1), Some(2)] } else { vec![None] } {
                let value = |at: &Vector| {
                    fence.map_or_else(|| other.height(at), |corner| other.weights(at)[corner].clone())
                };
                pieces = pieces
                    .iter()
                    .flat_map(|piece| [clip(piece, value), clip(piece, |at| -value(at))])
                    .collect();
                pieces.retain(|piece| {
                    around(piece).any(|(a, b)| !is_null(&cross(&sub(a, &piece[0]), &sub(b, &piece[0]))))
                });
            }
        }
        for piece in pieces {
            let center = middle(&piece);
            if faces[..at].iter().any(|other| {
                is_parallel(&other.2) && !common(std::slice::from_ref(&center), &other.2).is_empty()
            }) {
                continue;
            }
            let is_material = |side: i64| {
                let directions = (2_i64..).map(|n| [1, n * n + 5, n * n * n + 11].map(q));
                let mut outward = directions.filter_map(|way| {
                    let slope = dot(&way, &plane.normal).signum() * q(side);
                    (!slope.is_zero()).then(|| way.map(|x| x * &slope))
                });
                outward.find_map(|way| is_counted(&center, &way)).unwrap()
            };
            let is_behind = is_material(-1);
            let first = found.points.len() as u32;
            if is_behind != is_material(1) {
                let fan = (first + 2..first + piece.len() as u32)
                    .map(|last| if is_behind { [first, last - 1, last] } else { [first, last, last - 1] });
                found.triangles.extend(fan);
                found.points.extend(piece);
            }
        }
    }
    found
}

pub fn area(mesh: &PlainMesh) -> Q {
    // Rounding each to one denominator keeps the sum short.
    let areas: Vec<Q> =
        proper_faces(mesh).iter().map(|face| root(&dot(&face.2.normal, &face.2.normal)) / q(2)).collect();
    let unit = areas.iter().max().map_or(q(1), |largest| largest / q(10).pow(60));
    areas.iter().map(|area| (area / &unit).round()).sum::<Q>() * unit
}
