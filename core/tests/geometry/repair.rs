//! Repair is exact where it can be, whatever the order of the faces.

use std::array::from_fn;
use std::collections::BTreeSet;

use exact_geometry_core::{Deadline, Fault, Mesh, Number, Repairs, Solid};

use crate::booleans::volume_of_sound;
use crate::material::cones;
use crate::plain::{PlainMesh, Q, Vector, cross, dot, q, sub};
use crate::plain_solids::{Face, proper_faces};
use crate::scenes::{Scene, box_mesh, for_scenes};

const NEVER: Deadline = Deadline::NEVER;

/// Each triangle from its least corner on, ascending.
fn shape(mesh: &Mesh) -> Vec<[[Number; 3]; 3]> {
    let points: Vec<_> = mesh.vertices().collect();
    let from_least = |[a, b, c]: [u32; 3]| {
        [[a, b, c], [b, c, a], [c, a, b]].map(|it| it.map(|at| points[at as usize].clone())).into_iter().min()
    };
    let mut triangles: Vec<_> = mesh.triangles().filter_map(from_least).collect();
    triangles.sort();
    triangles
}

/// The same faces in another order, each with vertices of its own, as in an STL file.
fn shuffled(scene: &mut Scene, mesh: &PlainMesh) -> Mesh {
    let mut triangles = mesh.triangles.clone();
    scene.rng.shuffle(&mut triangles);
    triangles.iter_mut().for_each(|corners| corners.rotate_left(scene.rng.usize(..3)));
    let points = triangles.as_flattened().iter().map(|&at| mesh.points[at as usize].clone()).collect();
    PlainMesh {
        points,
        triangles: (0..triangles.len() as u32).map(|at| [0, 1, 2].map(|k| 3 * at + k)).collect(),
    }
    .ours()
}

/// Asserts that `damaged` is mended into the material of `sound`, and in one way.
#[track_caller]
fn assert_restores(scene: &mut Scene, damaged: &PlainMesh, sound: &PlainMesh) -> Repairs {
    let [damaged, sound] = [damaged, sound].map(|mesh| scene.place_mesh(mesh));
    let [(first, repairs), (second, _)] = [(); 2].map(|()| shuffled(scene, &damaged).repair(NEVER).unwrap());
    assert_eq!(shape(&first), shape(&second));
    assert_eq!(
        Q::from(&first.measure(&1.into(), NEVER).unwrap().signed_volume),
        cones(&sound).1.iter().sum()
    );
    for [a, b] in [[&first, &sound.ours()], [&sound.ours(), &first]] {
        assert_eq!(a.subtract(b, NEVER).unwrap().triangles().len(), 0);
    }
    repairs
}

/// A cube of side 6, whose sides are meshed each on its own grid.
fn gridded_cube(mut step: impl FnMut() -> usize) -> PlainMesh {
    let mut mesh = PlainMesh::default();
    for (axis, end) in (0..6).map(|side| (side / 2, 6 * (side as i64 % 2))) {
        let step = step();
        for (u, v) in (0..6).step_by(step).flat_map(|u| (0..6).step_by(step).map(move |v| (u, v))) {
            let corner = |(i, j): (i64, i64)| {
                from_fn(|k| q([end, u + i * step as i64, v + j * step as i64][(k + 3 - axis) % 3]))
            };
            let triangles = if end > 0 { vec![[0, 1, 2], [0, 2, 3]] } else { vec![[2, 1, 0], [3, 2, 0]] };
            mesh.append(&PlainMesh {
                points: [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner).into(),
                triangles,
            });
        }
    }
    mesh
}

#[test]
fn t_junctions_close_exactly_even_beside_a_turned_face() {
    for_scenes(24, |scene| {
        let mut mesh = gridded_cube(|| scene.rng.choice([6, 3, 2]).unwrap());
        scene.rng.choice(&mut mesh.triangles).unwrap().reverse();
        let repairs = assert_restores(scene, &mesh, &box_mesh([[0, 6]; 3]));
        assert_eq!((repairs.flipped_faces, repairs.fillings.area(9, NEVER).unwrap()), (1, 0.into()));
    });
}

/// Takes faces out at random, but never two that share an edge and no plane.
fn with_flat_holes(scene: &mut Scene, sound: &PlainMesh) -> PlainMesh {
    let corners = |face: &[u32; 3]| face.map(|at| &sound.points[at as usize]);
    let is_bent = |[a, b, c]: [&Vector; 3], other: [&Vector; 3]| {
        other.iter().filter(|it| [a, b, c].contains(it)).count() == 2
            && other.iter().any(|it| dot(&cross(&sub(b, a), &sub(c, a)), &sub(it, a)) != q(0))
    };
    let mut mesh = sound.clone();
    let mut gone: Vec<[u32; 3]> = Vec::new();
    scene.rng.shuffle(&mut mesh.triangles);
    mesh.triangles.retain(|face| {
        let goes = scene.rng.u8(..5) < 2 && !gone.iter().any(|other| is_bent(corners(face), corners(other)));
        gone.extend(goes.then_some(*face));
        !goes
    });
    mesh
}

#[test]
fn flat_holes_that_meet_at_corners_close_exactly() {
    let octahedron = PlainMesh {
        points: [[2, 0, 0], [0, 2, 0], [-2, 0, 0], [0, -2, 0], [0, 0, 2], [0, 0, -2]]
            .map(|it| it.map(q))
            .into(),
        triangles: (0..4).flat_map(|at| [[at, (at + 1) % 4, 4], [(at + 1) % 4, at, 5]]).collect(),
    };
    for_scenes(40, |scene| {
        let step = scene.rng.choice([6, 6, 3]).unwrap();
        for sound in [&gridded_cube(|| step), &octahedron] {
            let damaged = with_flat_holes(scene, sound);
            assert_restores(scene, &damaged, sound);
        }
    });
}

#[test]
fn a_tube_with_open_ends_keeps_its_bore() {
    for_scenes(8, |scene| {
        let mut tube = box_mesh([[0, 9], [0, 9], [0, 5]]);
        let mut bore = box_mesh([[2, 4], [3, 7], [0, 5]]);
        tube.triangles.truncate(8);
        bore.triangles.truncate(8);
        bore.triangles.iter_mut().for_each(|corners| corners.reverse());
        tube.append(&bore);
        let placed = scene.place_mesh(&tube);
        let whole: Q = cones(&scene.place_mesh(&box_mesh([[0, 9], [0, 9], [0, 5]]))).1.iter().sum();
        assert_eq!(
            volume_of_sound(&shuffled(scene, &placed).repair(NEVER).unwrap().0),
            whole * q(73) / q(81)
        );
    });
}

#[test]
fn repeated_faces_are_dropped_and_a_shared_wall_is_not() {
    for_scenes(30, |scene| {
        let mut sound = gridded_cube(|| 6);
        let mut beside = sound.clone();
        beside.points.iter_mut().for_each(|point| point[0] += q(6));
        let has_wall = scene.rng.bool();
        if has_wall {
            sound.append(&beside);
        }
        let mut damaged = sound.clone();
        let count = scene.rng.usize(1..4);
        for mut copy in scene.rng.choose_multiple(sound.triangles.iter().copied(), count) {
            if !has_wall && scene.rng.bool() {
                copy.reverse();
            }
            damaged.triangles.push(copy);
        }
        // Copies of both sides of one face of the wall cancel, and do no harm.
        let copies =
            PlainMesh { triangles: damaged.triangles[sound.triangles.len()..].into(), ..sound.clone() };
        let corners = |face: Face| BTreeSet::from_iter(face.1);
        if BTreeSet::from_iter(proper_faces(&copies).into_iter().map(corners)).len() < count {
            return scene.skip();
        }
        let repairs = assert_restores(scene, &damaged, &sound);
        assert_eq!([repairs.removed_faces, repairs.filled_holes, repairs.flipped_faces], [count, 0, 0]);
    });
}

#[test]
fn the_order_of_any_soup_decides_only_which_way_faces_are_turned() {
    for_scenes(120, |scene| {
        let soup = scene.soup();
        let [(first, repairs), (second, other)] =
            [(); 2].map(|()| shuffled(scene, &soup).repair(NEVER).unwrap());
        // A tie can leave a body inside out in one order alone, which is then turned. So the flips may differ.
        let counts = |it: &Repairs| (it.weld_tolerance.clone(), it.removed_faces);
        assert_eq!(counts(&repairs), counts(&other));
        if repairs.flipped_faces + repairs.removed_faces == 0 {
            assert_eq!(other.flipped_faces, 0);
            assert_eq!(shape(&first), shape(&second));
        }
    });
}

#[test]
fn no_weld_flattens_a_foil_beside_a_large_part() {
    for_scenes(8, |scene| {
        let mut sound = box_mesh([[0, 200_000], [0, 200], [0, 200]]);
        sound.append(&box_mesh([[0, 20_000], [0, 20_000], [2000, 2001]]));
        sound.points.as_flattened_mut().iter_mut().for_each(|it| *it /= q(200));
        let mut damaged = sound.clone();
        let side = 12 + 2 * scene.rng.usize(..4);
        damaged.triangles.drain(side..side + 2);
        let damaged = shuffled(scene, &damaged);
        let refusal = Solid::new(&damaged, NEVER).unwrap_err();
        assert!(matches!(refusal.fault(), Some(Fault::Open { closing_weld: None, .. })), "{refusal}");
        assert_eq!(volume_of_sound(&damaged.repair(NEVER).unwrap().0), q(1050));
    });
}
