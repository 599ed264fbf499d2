//! Walls and necks, against trying every pair of faces in plain rationals.

use std::array::from_fn;

use exact_geometry_core::{Deadline, Mesh, Number, ThinKind, Transform};

use crate::distances::{along, apart, near_pairs, nearest_on};
use crate::placement::in_parts;
use crate::plain::{PlainMesh, Q, Vector, cross, dot, number, q, sub};
use crate::plain_solids::{Face, around, clip, common, is_within, middle, proper_faces};
use crate::rational::root;
use crate::scenes::{Scene, Similarity, box_mesh, for_scenes};

const NEVER: Deadline = Deadline::NEVER;

/// A body around the origin with dents and spikes: a corner on each half axis, and a peak or a pit between each three.
fn star(scene: &mut Scene) -> PlainMesh {
    let tip =
        |at: usize| from_fn(|axis| q(i64::from(axis == at / 2) * [1, -1][at % 2] * scene.rng.i64(1..9)));
    let mut mesh = PlainMesh { points: (0..6).map(tip).collect(), triangles: Vec::new() };
    for octant in 0..8_u32 {
        let mut corners: [u32; 3] = from_fn(|axis| 2 * axis as u32 + (octant >> axis & 1));
        corners[..2 * (octant.count_ones() as usize % 2)].reverse();
        if scene.rng.bool() {
            mesh.triangles.push(corners);
            continue;
        }
        let share = q(scene.rng.choice([1, 1, 2, 9]).unwrap()) / q(4);
        mesh.points.push(middle(&corners.map(|at| mesh.points[at as usize].clone())).map(|x| x * &share));
        mesh.triangles
            .extend((0..3).map(|at| [corners[at], corners[(at + 1) % 3], mesh.points.len() as u32 - 1]));
    }
    mesh
}

/// The least squared thickness and the area of the patch of one face that reaches another.
fn patch((.., near): &Face, (_, shadow, far): &Face, below: &Q) -> Option<(Q, Q)> {
    let square = dot(&near.normal, &near.normal);
    let facing = -dot(&near.normal, &far.normal);
    (facing.is_positive() && facing.pow(2) * q(25) > &square * dot(&far.normal, &far.normal) * q(16))
        .then_some(())?;
    let area = |polygon: &[Vector]| around(polygon).map(|(a, b)| dot(&cross(b, a), &near.normal)).sum::<Q>();
    let under = (0..3).fold(shadow.clone(), |kept, at| clip(&kept, |point| near.weights(point)[at].clone()));
    let behind = clip(&under, |point| -near.height(point));
    let least = behind.iter().map(|point| near.height(point).pow(2) / &square).min()?;
    let is_patch = area(&behind).is_positive()
        && least < below * below
        && behind.iter().any(|it| !near.height(it).is_zero());
    let length = root(&square);

    is_patch
        .then(|| (least, area(&clip(&behind, |point| below * &length + near.height(point))) / length / q(2)))
}

/// The squared length of the shortest neck that is shorter than `limit`.
fn shortest_neck(faces: &[Face], is_material: impl Fn(&Vector) -> bool, limit: &Q) -> Option<Q> {
    let is_held = |end: &Vector, other: &Vector| {
        let way = sub(other, end);
        let leans = |face: &&Face| face.1.iter().any(|corner| dot(&sub(corner, end), &way).is_positive());
        !faces.iter().filter(leans).any(|face| face.2.height(end).is_zero() && nearest_on(face, end) == *end)
            && is_material(&along(end, &way, &q(10).pow(-9)))
    };
    let mut candidates = Vec::new();
    for (one, other) in
        faces.iter().enumerate().flat_map(|(at, one)| faces[..at].iter().map(move |other| (one, other)))
    {
        if common(&one.1, &other.2).is_empty() {
            let mut pairs = near_pairs(one, other);
            let least = pairs.iter().map(|[a, b]| apart(a, b)).min().unwrap();
            pairs.retain(|[a, b]| apart(a, b) == least);
            // Parallel features may be held only between their ends.
            pairs
                .push(from_fn(|end| middle(&pairs.iter().map(|pair| pair[end].clone()).collect::<Vec<_>>())));
            candidates.extend(pairs.into_iter().map(|pair| (least.clone(), pair)));
        }
    }
    candidates.sort();
    candidates.dedup();
    candidates
        .into_iter()
        .find(|(square, [a, b])| square < limit && is_held(a, b) && is_held(b, a))
        .map(|it| it.0)
}

/// The least squared length among some of the necks that end on an edge, from five points along each.
fn shortest_sampled_neck(faces: &[Face], is_material: impl Fn(&Vector) -> bool) -> Option<Q> {
    // Each edge with the outward normals of its two faces.
    let sides: Vec<_> =
        faces.iter().flat_map(|face| around(&face.1).map(|(a, b)| (a, b, &face.2.normal))).collect();
    let mut edges = Vec::new();
    for &(a, b, left) in &sides {
        if let [(.., right)] = sides.iter().filter(|it| (it.0, it.1) == (b, a)).collect::<Vec<_>>()[..] {
            edges.push((a, sub(b, a), [left, *right]));
        }
    }
    let squared_cosine = |a: &Vector, b: &Vector| dot(a, b).pow(2) / (dot(a, a) * dot(b, b));
    let is_between = |way: &Vector, edge: &Vector, [left, right]: [&Vector; 2]| {
        let turn = dot(&cross(left, right), edge);
        [cross(left, way), cross(way, right)].iter().all(|it| (dot(it, edge) * &turn).is_positive())
    };
    let is_hollow = |edge: &Vector, [left, right]: [&Vector; 2]| dot(&cross(left, right), edge).is_negative();
    let mut necks = Vec::new();
    for (start, edge, normals) in &edges {
        for end in (1..6).map(|step| along(start, edge, &(q(step) / q(6) + q(1) / q(1009)))) {
            for (.., face) in faces.iter().filter(|face| squared_cosine(edge, &face.2.normal) * q(25) < q(9))
            {
                let foot = along(&end, &face.normal, &(-face.height(&end) / dot(&face.normal, &face.normal)));
                if face.height(&end).is_negative()
                    && face.weights(&foot).iter().all(Q::is_positive)
                    && is_between(&sub(&end, &foot), edge, *normals)
                {
                    necks.push([foot, end.clone()]);
                }
            }
            for (base, other, others) in edges.iter().filter(|it| squared_cosine(edge, &it.1) * q(25) > q(16))
            {
                let share = dot(&sub(&end, base), other) / dot(other, other);
                let foot = along(base, other, &share);
                if is_hollow(edge, *normals)
                    && is_hollow(other, *others)
                    && share.is_positive()
                    && share < q(1)
                    && is_between(&sub(&end, &foot), edge, *normals)
                    && is_between(&sub(&foot, &end), other, *others)
                {
                    necks.push([foot, end.clone()]);
                }
            }
        }
    }
    necks.sort_by_cached_key(|[a, b]| apart(a, b));
    let is_free = |[a, b]: &[Vector; 2]| {
        let crosses = |(.., face): &Face| {
            let [from, to] = [a, b].map(|end| face.height(end));
            (&from * &to).is_negative()
                && !face.weights(&along(a, &sub(b, a), &(&from / (&from - to)))).iter().any(Q::is_negative)
        };
        !faces.iter().any(crosses) && is_material(&middle(&[a.clone(), b.clone()]))
    };
    necks.into_iter().find(is_free).map(|[a, b]| apart(&a, &b))
}

#[test]
fn walls_necks_and_gaps_agree_with_plain_rationals() {
    let mut kinds = Vec::new();
    let mut along_edges = 0;
    // A triangular rod has no wall, so one scene always has its thinnest place along an edge.
    let rod = loft(&[[0.0, 0.0], [6.0, 0.0], [3.0, 5.0]], &[[0.0, 0.0], [6.0, 0.0], [3.0, 5.0]], [0.0, 20.0]);
    let points = rod.vertices().map(|it| it.each_ref().map(Q::from)).collect();
    let mut rod = Some((PlainMesh { points, triangles: rod.triangles().collect() }, q(6), false));
    for_scenes(72, |scene| {
        let (mut mesh, below, is_of_gaps) = rod.take().unwrap_or_else(|| {
            let mut mesh = if scene.rng.u8(..4) == 0 { scene.cubes(3).outside() } else { star(scene) };
            let stretch: [i64; 3] = from_fn(|_| scene.rng.choice([1, 1, 2, 5]).unwrap());
            mesh.points.iter_mut().for_each(|point| *point = from_fn(|axis| &point[axis] * q(stretch[axis])));
            (mesh, q(scene.rng.i64(1..7)), scene.rng.u8(..4) == 0)
        });
        let map = Similarity::new(scene);
        let ours = in_parts(scene, &map.mesh(&mesh));
        let solid = proper_faces(&mesh);

        let find = if is_of_gaps { Mesh::narrow_gaps } else { Mesh::thin_walls };
        let got = find(&ours, &number(&(&below * &map.scale)), 99, NEVER).unwrap();
        mesh.triangles.iter_mut().filter(|_| is_of_gaps).for_each(|corners| corners.reverse());
        let faces = proper_faces(&mesh);
        let patches: Vec<(Q, Q)> =
            faces.iter().flat_map(|near| faces.iter().filter_map(|far| patch(near, far, &below))).collect();
        let wall = patches.iter().map(|it| it.0.clone()).min();
        let is_material = |point: &Vector| is_within(point, &[1, 0, 0].map(q), &solid) != is_of_gaps;
        let sampled = shortest_sampled_neck(&faces, is_material).filter(|it| *it < below.pow(2));
        let least = shortest_neck(&faces, is_material, wall.as_ref().unwrap_or(&below.pow(2))).or(wall);
        let square = map.scale.pow(2);
        let thinnest = got.thinnest.as_ref().map(|it| Q::from(&it.squared_thickness) / &square);
        for found in sampled.iter().chain(&least) {
            assert!(thinnest.as_ref().is_some_and(|it| it <= found), "{thinnest:?} for {found}");
        }
        // Only a neck along an edge can be thinner than every wall and local minimum.
        let is_on_edge = |point: Vector| {
            faces.iter().any(|it| it.2.height(&point).is_zero() && it.2.weights(&point).contains(&q(0)))
        };
        assert!(
            thinnest == least || got.thinnest.as_ref().is_some_and(|it| is_on_edge(map.back(&it.points[1])))
        );
        along_edges += usize::from(sampled.is_some() && thinnest != least);
        let area = patches.iter().map(|it| &it.1).sum::<Q>() / q(2);
        assert!(
            (Q::from(&got.thin_area) / &square - &area).abs() <= &area / q(1000),
            "{} for {area}",
            got.thin_area
        );
        for place in got.places.first {
            let [from, to] = place.points.each_ref().map(|point| map.back(point));
            assert_eq!(apart(&from, &to) * &square, Q::from(&place.squared_thickness));
            assert!([from, to].iter().all(|end| faces.iter().any(|face| nearest_on(face, end) == *end)));
            kinds.push(place.kind);
        }
    });
    assert!(
        along_edges > 0
            && [ThinKind::Wall, ThinKind::Neck, ThinKind::Edge].iter().all(|kind| kinds.contains(kind)),
        "{kinds:?}"
    );
}

#[test]
fn a_block_that_was_turned_and_rounded_is_not_thin_and_a_wall_at_the_limit_is_not_either() {
    for_scenes(16, |scene| {
        let axis = [1, scene.rng.i64(-9..9), scene.rng.i64(-9..9)].map(Number::from);
        let turn = Transform::rotation(&axis, &scene.rng.i64(..).into()).unwrap();
        let mut halves = box_mesh([[0, 6], [0, 9], [0, 3]]);
        halves.append(&box_mesh([[4, 9], [0, 9], [0, 3]]));
        let turned = halves.ours().placed(&turn);
        let count = |mesh: &Mesh, below: &str| {
            mesh.thin_walls(&below.parse().unwrap(), 0, NEVER).unwrap().places.count
        };
        assert_eq!([count(&turned, "3"), count(&turned, "3.00000000000000000001")], [0, 1]);
        let rounded: Vec<[f32; 3]> =
            turned.vertices().map(|point| point.map(|x| x.to_f64() as f32)).collect();
        assert_eq!(count(&Mesh::from_f32(&rounded, &halves.triangles).unwrap(), "1"), 0);
    });
}

/// The hull of two polygons, the second further along y.
fn loft(near: &[[f64; 2]], far: &[[f64; 2]], [front, back]: [f64; 2]) -> Mesh {
    let count = near.len() as u32;
    let points: Vec<[f64; 3]> = [(near, front), (far, back)]
        .iter()
        .flat_map(|&(ring, y)| ring.iter().map(move |&[x, z]| [x, y, z]))
        .collect();
    let mut triangles = Vec::new();
    for (at, next) in (0..count).map(|at| (at, (at + 1) % count)) {
        triangles.extend([[next, at, count + at], [next, count + at, count + next]]);
        triangles.extend(
            (at > 0 && next > 0)
                .then_some([[0, at, next], [count, count + next, count + at]])
                .into_iter()
                .flatten(),
        );
    }
    Mesh::from_f64(&points, &triangles).unwrap()
}

#[test]
fn a_place_that_is_thin_by_construction_is_found_in_any_pose_after_rounding() {
    let prism = |ring: &[[f64; 2]]| loft(ring, ring, [0.0, 20.0]);
    let block = prism(&[[0.0, 0.0], [20.0, 0.0], [20.0, 5.0], [0.0, 5.0]]);
    let vee = |x: f64, z: f64, rise: f64| {
        let mut ring = [[x, z], [x + 8.0, z + rise], [x - 8.0, z + rise]];
        ring[..2 * usize::from(rise < 0.0)].reverse();
        ring
    };
    let cut = |mesh: &Mesh, near: &[[f64; 2]], far: &[[f64; 2]]| {
        mesh.subtract(&loft(near, far, [0.0, 20.0]), NEVER).unwrap()
    };
    let groove = |near: f64, far: f64| cut(&block, &vee(10.0, near, 8.0), &vee(10.0, far, 8.0));
    let cases = [
        ("a level groove", groove(0.05, 0.05), Some(0.05)),
        ("a sloping groove", groove(0.3, 0.049), Some(0.049)),
        ("a groove through its floor", groove(0.5, -0.1), None),
        ("two grooves", cut(&groove(2.7, 2.6), &vee(10.0, 2.4, -8.0), &vee(10.0, 2.4, -8.0)), Some(0.2)),
        ("a triangular rod", prism(&[[0.0, 0.0], [0.4, 0.0], [0.2, 0.3]]), Some(0.3)),
        ("a plate with a bevel", prism(&[[0.0, 0.0], [20.0, 0.0], [20.0, 0.7], [2.0, 0.7]]), Some(0.7)),
        (
            "a feather edge",
            loft(
                &[[0.0, 0.0], [20.0, 0.0], [20.0, 5.0]],
                &[[0.0, 0.0], [20.0, 0.0], [20.0, 5.0]],
                [0.0, 5.0],
            ),
            None,
        ),
    ];
    for_scenes(12, |scene| {
        let axis = [1, scene.rng.i64(-9..9), scene.rng.i64(-9..9)].map(Number::from);
        let turn = Transform::rotation(&axis, &scene.rng.i64(..).into()).unwrap();
        for (name, mesh, thinnest) in &cases {
            let turned = mesh.placed(&turn);
            let points: Vec<[f32; 3]> =
                turned.vertices().map(|point| point.map(|x| x.to_f64() as f32)).collect();
            let rounded = Mesh::from_f32(&points, &turned.triangles().collect::<Vec<_>>()).unwrap();
            let got = rounded.thin_walls(&1.into(), 9, NEVER).unwrap();
            let wall = got.thinnest_wall.map(|it| it.squared_thickness.to_f64().sqrt());
            assert_eq!(got.places.count, 1, "{name}");
            assert_eq!(
                wall.map(|it| (it * 1e3).round()),
                thinnest.map(|it: f64| (it * 1e3).round()),
                "{name}"
            );
        }
    });
}
