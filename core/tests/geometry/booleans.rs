//! Outlines as meshes, and what is buried.

use std::array::from_fn;

use exact_geometry_core::{
    CastOptions, Deadline, ErrorKind, Interval, Location, Mesh, Number, Solid, Transform,
};

use crate::distances::{apart, nearest_on};
use crate::material::cones;
use crate::placement::in_parts;
use crate::plain::{PlainMesh, PlainRay, Q, number, point, q};
use crate::plain_solids::{outline_where, proper_faces};
use crate::scenes::{Cubes, Scene, box_mesh, for_scenes};
use crate::seed::seeded;

const NEVER: Deadline = Deadline::NEVER;

/// Checks all that an outline promises, on a copy that knows nothing of how it was made, and returns its volume.
#[track_caller]
pub fn volume_of_sound(outline: &Mesh) -> Q {
    let copy = Mesh::new(outline.vertices().collect(), outline.triangles().collect()).unwrap();
    let found = copy.inspect(1, NEVER).unwrap();
    assert_eq!([found.holes.count, found.miswound_edges.count, found.degenerate_faces.len()], [0; 3]);
    assert_eq!(found.self_intersections.count, 0, "{:?}", found.self_intersections);
    assert!(!copy.may_overlap(NEVER).unwrap());
    Q::from(&copy.measure(&1.into(), NEVER).unwrap().signed_volume)
}

#[test]
fn booleans_of_crossing_bodies_agree_with_plain_rationals() {
    for_scenes(20, |scene| {
        let unplaced = [scene.unplaced_bodies(2), scene.unplaced_bodies(1)];
        let [a, b] = unplaced.each_ref().map(|mesh| {
            let placed = scene.place_mesh(mesh);
            in_parts(scene, &placed)
        });
        let (got, counts): (_, fn(&[bool]) -> bool) = match scene.rng.u8(..3) {
            0 => (a.union(NEVER), |inside| inside[0]),
            1 => (a.subtract(&b, NEVER), |inside| inside[0] && !inside[1]),
            _ => (a.intersect(&b, NEVER), |inside| inside[0] && inside[1]),
        };
        let want = scene.place_mesh(&outline_where(&unplaced.each_ref(), counts));
        assert_eq!(volume_of_sound(&got.unwrap()), cones(&want).1.iter().sum());
    });
}

#[test]
fn what_is_subtracted_and_what_is_shared_make_up_the_whole_in_sound_meshes() {
    for_scenes(32, |scene| {
        let [a, b] = [4, 3].map(|most| {
            let unplaced = scene.unplaced_bodies(most);
            let placed = scene.place_mesh(&unplaced);
            in_parts(scene, &placed)
        });
        let rest = a.subtract(&b, NEVER).unwrap();
        let shared = a.intersect(&b, NEVER).unwrap();
        let whole = volume_of_sound(&a.union(NEVER).unwrap());
        assert_eq!(volume_of_sound(&rest) + volume_of_sound(&shared), whole);
        assert_eq!(volume_of_sound(&Mesh::joined(&[rest, shared]).unwrap().union(NEVER).unwrap()), whole);
    });
}

#[test]
fn the_outline_of_any_repaired_soup_is_sound_and_the_same_on_every_run() {
    for_scenes(48, |scene| {
        let soup = scene.soup();
        let [first, second] = [(); 2].map(|()| soup.ours().repair(NEVER).unwrap().0.union(NEVER).unwrap());
        assert!(first.vertices().eq(second.vertices()) && first.triangles().eq(second.triangles()));
        assert_eq!(volume_of_sound(&first) == q(0), first.triangles().len() == 0);
    });
}

/// Boxes that overlap and touch, and the unit cubes that they fill.
fn blocks(scene: &mut Scene) -> (Cubes, PlainMesh) {
    let mut cubes = Cubes(Default::default());
    let mut mesh = PlainMesh::default();
    for _ in 0..scene.rng.u8(2..9) {
        let ends: [[i64; 2]; 3] = from_fn(|_| {
            let low = scene.rng.i64(-1..2);
            [low, scene.rng.i64(low + 1..3)]
        });
        let cells = (0..27).map(|at| [at / 9 - 1, at / 3 % 3 - 1, at % 3 - 1]);
        cubes.0.extend(
            cells.filter(|cell| (0..3).all(|axis| (ends[axis][0]..ends[axis][1]).contains(&cell[axis]))),
        );
        mesh.append(&box_mesh(ends));
    }
    (cubes, scene.place_mesh(&mesh))
}

#[test]
fn a_buried_face_is_no_boundary_to_points_or_rays() {
    let mut buried = 0;
    for_scenes(60, |scene| {
        let (cubes, plain) = blocks(scene);
        let mesh = in_parts(scene, &plain);
        let solid = Solid::new(&mesh, NEVER).unwrap();
        for _ in 0..20 {
            let spot = scene.half_lattice();
            let want = match cubes.octants_at(&spot) {
                0 => Location::Outside,
                8 => Location::Inside,
                _ => Location::Boundary,
            };
            assert_eq!(solid.locate(&point(&scene.place(&spot)), NEVER).unwrap(), want);
        }
        for axis in 0..3 {
            let mut origin = scene.half_lattice();
            origin[axis] = q(-2);
            let ray = PlainRay {
                origin,
                direction: from_fn(|at| q((at == axis).into())),
                t_min: q(0),
                t_max: None,
            };
            let mut want: Vec<Interval> = Vec::new();
            for t in (0..5).filter(|&t| cubes.octants_at(&ray.at(&(q(t) + q(1) / q(2)))) == 8) {
                match want.last_mut().filter(|last| last.end == t.into()) {
                    Some(last) => last.end = (t + 1).into(),
                    None => want.push(Interval { start: t.into(), end: (t + 1).into() }),
                }
            }
            let (hits, inside) =
                solid.cast(&scene.place_ray(ray).ours(), CastOptions::default(), NEVER).unwrap();
            assert_eq!(inside, want);
            let is_within =
                |slide: &Interval| want.iter().any(|it| it.start < slide.end && slide.start < it.end);
            buried += hits
                .iter()
                .filter(|hit| hit.interval.start < hit.interval.end && is_within(&hit.interval))
                .count();
        }
    });
    assert!(buried >= 5, "the scenes are too tame: {buried}");
}

#[test]
fn the_closest_point_of_a_solid_is_on_its_outline() {
    for_scenes(12, |scene| {
        let (cubes, plain) = blocks(scene);
        let outline = proper_faces(&scene.outside_of(&cubes));
        let faces = proper_faces(&plain);
        let mesh = in_parts(scene, &plain);
        let solid = Solid::new(&mesh, NEVER).unwrap();
        for _ in 0..3 {
            let to = scene.half_lattice();
            let to = scene.place(&to);
            let got = solid.closest_point(&point(&to), NEVER).unwrap();
            let found = got.point.each_ref().map(Q::from);
            let least = outline.iter().map(|face| apart(&nearest_on(face, &to), &to)).min().unwrap();
            assert_eq!([&got.squared_distance, &number(&apart(&found, &to))], [&number(&least); 2]);
            assert!(outline.iter().any(|face| nearest_on(face, &found) == found));
            assert_eq!(faces.iter().position(|face| nearest_on(face, &found) == found), Some(got.face));
        }
    });
}

#[test]
fn many_bars_in_one_plane_leave_only_the_corners_of_their_outline() {
    let mut rng = seeded(1);
    let mut grid = PlainMesh::default();
    for at in 0..12 {
        grid.append(&box_mesh([[0, 23], [2 * at, 2 * at + 1], [0, 1]]));
        grid.append(&box_mesh([[2 * at, 2 * at + 1], [0, 23], [0, 1]]));
    }
    rng.shuffle(&mut grid.triangles);
    let turn = Transform::rotation(&[1, 2, 3].map(Number::from), &rng.i64(1..360).into()).unwrap();
    let outline = Mesh::joined(&[grid.ours().placed(&turn)]).unwrap().union(NEVER).unwrap();
    assert_eq!(volume_of_sound(&outline), q(23 * 23 - 11 * 11));
    assert_eq!(outline.vertices().len(), 8 + 8 * 11 * 11);
}

#[test]
fn a_triangle_of_no_area_is_no_overlap() {
    let mut mesh = box_mesh([[0, 2]; 3]);
    mesh.points.push([1, 0, 2].map(q));
    let lid = mesh.triangles.iter().position(|corners| *corners == [4, 5, 7]).unwrap();
    mesh.triangles.splice(lid..=lid, [[4, 8, 7], [8, 5, 7], [4, 5, 8]]);
    assert!(!mesh.ours().may_overlap(NEVER).unwrap());
    mesh.append(&box_mesh([[1, 3]; 3]));
    assert!(mesh.ours().may_overlap(NEVER).unwrap());
}

#[test]
fn an_open_operand_is_refused_by_name() {
    let mut open = box_mesh([[0, 2]; 3]);
    let closed = open.ours();
    open.triangles.pop();
    let refusal = closed.subtract(&open.ours(), NEVER).unwrap_err();
    assert_eq!((refusal.kind(), refusal.field()), (ErrorKind::Open, "subtract[0]"));
}

#[test]
fn three_planes_of_an_outline_may_pass_through_one_line() {
    // A side of each body lies along x = 1, z = 1. One face is turned, so parity decides, and material and air alternate.
    let mut bodies = box_mesh([[0, 2], [-1, 2], [0, 1]]);
    bodies.triangles[0] = [4, 0, 6];
    bodies.append(&box_mesh([[0, 1], [-2, 2], [-1, 2]]));
    let points = [[2, 0, 2], [-1, -2, -1], [-2, 2, -2], [-2, -2, -1]].map(|corner| corner.map(q)).into();
    bodies.append(&PlainMesh { points, triangles: vec![[1, 2, 0], [3, 1, 0], [2, 3, 0], [3, 2, 1]] });
    let outline = outline_where(&[&bodies], |inside| inside[0]);
    for_scenes(24, |scene| {
        let placed = scene.place_mesh(&bodies);
        let want: Q = cones(&scene.place_mesh(&outline)).1.iter().sum();
        assert_eq!(volume_of_sound(&in_parts(scene, &placed).union(NEVER).unwrap()), want);
    });
}

#[test]
fn faces_that_only_rest_on_another_stay_whole_and_part_what_lies_on_either_side() {
    let mut whole = 0;
    for_scenes(40, |scene| {
        // An octahedron whose equator lies in the top of a block, within it or over its border.
        let [x, y] = [(); 2].map(|()| scene.rng.i64(-3..=3));
        let tips = [[2, 0, 0], [0, 2, 0], [-2, 0, 0], [0, -2, 0], [0, 0, 1], [0, 0, -1]];
        let rise = scene.rng.choice([0, 0, 0, 1]).unwrap();
        let points = tips.iter().map(|[a, b, c]| [x + a, y + b, rise + c].map(q)).collect();
        let triangles = (0..4).flat_map(|at| [[at, (at + 1) % 4, 4], [(at + 1) % 4, at, 5]]).collect();
        let unplaced = [box_mesh([[-4, 9], [-4, 3], [-2, 0]]), PlainMesh { points, triangles }];
        let [block, octahedron] = unplaced.each_ref().map(|mesh| scene.place_mesh(mesh).ours());
        let (got, counts): (_, fn(&[bool]) -> bool) = match scene.rng.u8(..3) {
            0 => (Mesh::joined(&[block, octahedron.clone()]).unwrap().union(NEVER), |inside| {
                inside[0] || inside[1]
            }),
            1 => (block.subtract(&octahedron, NEVER), |inside| inside[0] && !inside[1]),
            _ => (block.intersect(&octahedron, NEVER), |inside| inside[0] && inside[1]),
        };
        let got = got.unwrap();
        let want = scene.place_mesh(&outline_where(&unplaced.each_ref(), counts));
        assert_eq!(volume_of_sound(&got), cones(&want).1.iter().sum());
        let corners: Vec<_> = got.vertices().collect();
        whole += usize::from(octahedron.vertices().filter(|tip| corners.contains(tip)).count() == 5);
    });
    assert!(whole >= 5, "the scenes are too tame: {whole}");
}

#[test]
fn a_chain_of_flush_cuts_leaves_no_vertex_behind_in_the_floor() {
    let groove = box_mesh([[-60, 60], [-1, 1], [2, 9]]).ours();
    let mut block = box_mesh([[-5, 5], [-5, 5], [0, 5]]).ours();
    for step in 0..18 {
        let turn = Transform::rotation(&[0, 0, 1].map(Number::from), &Number::from(10 * step)).unwrap();
        block = block.subtract(&groove.placed(&turn), NEVER).unwrap();
    }
    assert_eq!((block.vertices().len(), volume_of_sound(&block)), (8, q(200)));
}
