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

#[test]
fn walls_necks_and_gaps_agree_with_plain_rationals() {
    let mut kinds = Vec::new();
    for_scenes(72, |scene| {
        let mut mesh = if scene.rng.u8(..4) == 0 { scene.cubes(3).outside() } else { star(scene) };
        let stretch: [i64; 3] = from_fn(|_| scene.rng.choice([1, 1, 2, 5]).unwrap());
        mesh.points.iter_mut().for_each(|point| *point = from_fn(|axis| &point[axis] * q(stretch[axis])));
        let below = q(scene.rng.i64(1..7));
        let map = Similarity::new(scene);
        let ours = in_parts(scene, &map.mesh(&mesh));
        let solid = proper_faces(&mesh);
        let is_of_gaps = scene.rng.u8(..4) == 0;
        let find = if is_of_gaps { Mesh::narrow_gaps } else { Mesh::thin_walls };
        let got = find(&ours, &number(&(&below * &map.scale)), 99, NEVER).unwrap();
        mesh.triangles.iter_mut().filter(|_| is_of_gaps).for_each(|corners| corners.reverse());
        let faces = proper_faces(&mesh);
        let patches: Vec<(Q, Q)> =
            faces.iter().flat_map(|near| faces.iter().filter_map(|far| patch(near, far, &below))).collect();
        let wall = patches.iter().map(|it| it.0.clone()).min();
        let is_material = |point: &Vector| is_within(point, &[1, 0, 0].map(q), &solid) != is_of_gaps;
        let least = shortest_neck(&faces, is_material, wall.as_ref().unwrap_or(&below.pow(2))).or(wall);
        let square = map.scale.pow(2);
        assert_eq!(got.thinnest.as_ref().map(|it| Q::from(&it.squared_thickness) / &square), least);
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
        [ThinKind::Wall, ThinKind::Neck, ThinKind::Edge].iter().all(|kind| kinds.contains(kind)),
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
