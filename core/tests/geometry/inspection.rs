use std::array::from_fn;

use exact_geometry_core::{Bounds, Deadline, Inspection, Mesh, MeshFormat, Number};

use crate::placement::in_parts;
use crate::plain::{PlainMesh, Q, point, q};
use crate::plain_solids::{common, intersecting_pairs, middle, proper_faces};
use crate::scenes::{box_mesh, for_scenes};

const NEVER: Deadline = Deadline::NEVER;

fn inspect(mesh: &Mesh) -> Inspection {
    mesh.inspect(usize::MAX, NEVER).unwrap()
}

fn pairs(found: &Inspection) -> Vec<[usize; 2]> {
    assert_eq!(found.self_intersections.count, found.self_intersections.first.len());
    found.self_intersections.first.iter().map(|it| it.faces).collect()
}

#[test]
fn intersections_and_bounds_agree_with_plain_rationals() {
    let mut seen = 0;
    for_scenes(150, |scene| {
        let points = (0..9).map(|_| scene.point()).collect();
        let plain = PlainMesh {
            points,
            triangles: (0..scene.rng.u8(..12)).map(|_| from_fn(|_| scene.rng.u32(..9))).collect(),
        };
        let want = intersecting_pairs(&plain);
        let faces = plain.faces();
        let used = || plain.triangles.as_flattened().iter().map(|&at| &plain.points[at as usize]);
        let side = |pick: fn(Q, Q) -> Q| {
            point(&from_fn(|axis| used().map(|it| it[axis].clone()).reduce(pick).unwrap()))
        };
        for mesh in [plain.ours(), in_parts(scene, &plain)] {
            let found = inspect(&mesh);
            assert_eq!(pairs(&found), want);
            assert_eq!(found.bounds, used().next().map(|_| Bounds { min: side(Q::min), max: side(Q::max) }));
            for pair in &found.self_intersections.first {
                let [own, other] = pair.faces;
                let corners = plain.triangles[own].map(|at| plain.points[at as usize].clone());
                let mut shared = common(&corners, faces[other].as_ref().unwrap());
                shared.sort();
                shared.dedup();
                assert_eq!(pair.point.each_ref().map(Q::from), middle(&shared));
            }
        }
        seen += want.len();
    });
    assert!(seen >= 150, "the scenes are too tame: {seen}");
}

#[test]
fn flat_neighbours_and_crowded_fans_agree_with_plain_rationals() {
    for_scenes(6, |scene| {
        // A fan around a square, mostly in one plane, with some faces at random.
        let rim = (0..56).map(|at: i64| {
            [[at % 14 - 7, -7], [7, at % 14 - 7], [7 - at % 14, 7], [-7, 7 - at % 14]][at as usize / 14]
        });
        let mut mesh = PlainMesh {
            points: rim.map(|[x, y]| [x, y, scene.rng.i64(0..12) / 11].map(q)).collect(),
            triangles: Vec::new(),
        };
        mesh.points.push([0, 0, 0].map(q));
        mesh.triangles.extend((0..56).map(|at| [56, at, (at + 1) % 56]));
        mesh.triangles.extend((0..5).map(|turn| {
            [if turn < 3 { 56 } else { scene.rng.u32(..56) }, scene.rng.u32(..56), scene.rng.u32(..56)]
        }));
        assert_eq!(pairs(&inspect(&scene.place_mesh(&mesh).ours())), intersecting_pairs(&mesh));
    });
}

#[test]
fn each_fault_is_counted_and_placed() {
    let mut mesh = box_mesh([[0, 2]; 3]);
    mesh.triangles.truncate(10);
    mesh.append(&box_mesh([[5, 6]; 3]));
    mesh.triangles[10].reverse();
    mesh.append(&box_mesh([[6, 7], [6, 7], [5, 6]]));
    mesh.triangles.extend([[0, 0, 1], [3, 3, 3]]);
    let found = inspect(&mesh.ours());
    assert_eq!((found.face_count, found.vertex_count, found.degenerate_faces), (36, 22, vec![34, 35]));
    let shells: Vec<_> =
        found.shells.first.iter().map(|it| (it.first_face, it.face_count, it.is_closed)).collect();
    assert_eq!(shells, [(10, 24, true), (0, 11, false)]);
    let lid = Bounds { min: [0, 0, 2].map(Number::from), max: [2, 2, 2].map(Number::from) };
    assert_eq!(
        found.holes.first.iter().map(|it| (it.edge_count, &it.bounds)).collect::<Vec<_>>(),
        [(4, &lid)]
    );
    assert_eq!(
        (found.miswound_edges.count, found.non_manifold_edges.count, found.weld_tolerance),
        (3, 2, None)
    );
    assert_eq!(found.non_manifold_edges.first[1], [[6, 6, 5], [6, 6, 6]].map(|end| end.map(Number::from)));
}

#[test]
fn polygons_count_as_whole_faces() {
    let read = |faces: &str| {
        let corners = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 1\nv 1 -1 0\nv 1 1 -5\nv 1 1 5\nv 0 1 5\n";
        inspect(&Mesh::read(MeshFormat::Obj, [corners, faces].concat().as_bytes(), NEVER).unwrap())
    };
    assert!(pairs(&read("f 1 2 3 4 5\nf 2 1 6\nf 3 2 6\n")).is_empty());
    assert_eq!(pairs(&read("f 1 3 4 5\nf 7 8 9\n")), [[0, 1]]);
    let copied = read("f 1 3 4 5\nf 3 4 5 1\nf 5 4 3 1\n");
    assert_eq!((&pairs(&copied)[..2], copied.duplicate_faces), (&[[0, 1], [0, 2]][..], vec![1, 2]));
}

#[test]
fn any_soup_is_closed_and_consistently_wound_after_repair() {
    for_scenes(200, |scene| {
        let soup = scene.soup();
        let (repaired, _) = in_parts(scene, &soup).repair(NEVER).unwrap();
        let found = repaired.inspect(0, NEVER).unwrap();
        assert_eq!((found.holes.count, found.miswound_edges.count), (0, 0));
    });
}

#[test]
fn repair_restores_a_damaged_box_exactly() {
    for_scenes(40, |scene| {
        let sound = scene.place_mesh(&box_mesh([[0, 2], [0, 3], [-1, 1]]));
        let mut damaged = sound.clone();
        let want = sound.ours().measure(&1.into(), NEVER).unwrap();
        scene.rng.shuffle(&mut damaged.triangles);
        let is_holed = scene.rng.bool();
        let turned = scene.rng.usize(0..4);
        let is_doubled = scene.rng.bool();
        damaged.triangles.truncate(12 - usize::from(is_holed));
        damaged.triangles[..turned].iter_mut().for_each(|corners| corners.reverse());
        let backs: Vec<_> =
            damaged.triangles.iter().map(|&[a, b, c]| [b, a, c]).filter(|_| is_doubled).collect();
        damaged.triangles.extend(&backs);

        let (mesh, repairs) = damaged.ours().repair(NEVER).unwrap();
        assert_eq!(mesh.measure(&1.into(), NEVER).unwrap(), want);
        let counts = (repairs.filled_holes, repairs.removed_faces, repairs.flipped_faces);
        assert_eq!(counts, (usize::from(is_holed), backs.len(), if is_doubled { 0 } else { turned }));
        assert_eq!(proper_faces(&sound).len(), inspect(&mesh).face_count);
    });
}

#[test]
fn repair_welds_the_cracks_of_a_mesh_that_also_has_a_hole() {
    let file = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nv 1e-13 0 4\nf 1 2 4\nf 1 5 3\nf 2 3 4\n";
    let (mesh, repairs) = Mesh::read(MeshFormat::Obj, file.as_bytes(), NEVER).unwrap().repair(NEVER).unwrap();
    assert_eq!((repairs.weld_tolerance, repairs.filled_holes), (Some("1e-12".parse().unwrap()), 1));
    assert_eq!(repairs.fillings.area(17, NEVER).unwrap().to_decimal(17), "3");
    assert_eq!(mesh.measure(&1.into(), NEVER).unwrap().signed_volume, 4.into());
}

#[test]
fn stars_that_wind_once_twice_or_fold_agree_with_plain_rationals() {
    let mut sound = 0;
    for_scenes(40, |scene| {
        // Two cones over one ring. Taking every second corner of the ring winds it twice, and a swap folds it.
        let ring = [(3, 0), (2, 2), (0, 3), (-2, 2), (-3, -1), (0, -3), (2, -2)];
        let stride = scene.rng.choice([1, 1, 2]).unwrap();
        let mut order: Vec<u32> = (0..7).map(|at| at * stride % 7).collect();
        order.swap(0, scene.rng.choice([0, 0, 1]).unwrap());
        let mut points: Vec<_> = ring.iter().map(|&(x, y)| [x, y, scene.rng.i64(0..2)].map(q)).collect();
        points.extend([scene.rng.i64(0..4), -3].map(|z| [scene.rng.i64(-1..2), 0, z].map(q)));
        let sides = (0..7).map(|at| (order[at], order[(at + 1) % 7]));
        let triangles = sides.flat_map(|(from, to)| [[from, to, 7], [to, from, 8]]).collect();
        let plain = PlainMesh { points, triangles };
        let want = intersecting_pairs(&plain);
        for mesh in [scene.place_mesh(&plain), plain] {
            assert_eq!(pairs(&inspect(&mesh.ours())), want);
        }
        sound += usize::from(want.is_empty());
    });
    assert!((10..40).contains(&sound), "the scenes are too alike: {sound}");
}

#[test]
fn a_crowd_of_thousands_agrees_with_plain_rationals() {
    let mut rng = crate::seed::seeded(7);
    let mut triangle = |_| {
        let base: [i64; 3] = from_fn(|_| rng.i64(0..30));
        from_fn(|_| base.map(|least| least + rng.i64(0..4)))
    };
    let crowd: Vec<[[i64; 3]; 3]> = (0..3000).map(&mut triangle).collect();
    let mesh_of = |triangles: &[[[i64; 3]; 3]]| PlainMesh {
        points: triangles.as_flattened().iter().map(|corner| corner.map(q)).collect(),
        triangles: (0..triangles.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect(),
    };
    let mut want = Vec::new();
    for (at, first) in crowd.iter().enumerate() {
        for (other, second) in crowd.iter().enumerate().skip(at + 1) {
            let is_near = (0..3).all(|axis| (first[0][axis] - second[0][axis]).abs() <= 6);
            if is_near && !intersecting_pairs(&mesh_of(&[*first, *second])).is_empty() {
                want.push([at, other]);
            }
        }
    }
    assert!(want.len() > 500);
    assert_eq!(pairs(&inspect(&mesh_of(&crowd).ours())), want);
}
