//! Holes, overhangs, alignment and thick changes, on parts whose answers are known by construction.

use exact_geometry_core::{ChangeKind, Cuboid, Deadline, Mesh, Number, OverhangOptions, Transform, Up};

use crate::plain::{Q, Vector, dot, number, point, q};
use crate::plain_solids::proper_faces;
use crate::rational::root;
use crate::scenes::{Scene, for_scenes};

const NEVER: Deadline = Deadline::NEVER;

fn at(xyz: [i64; 3]) -> [Number; 3] {
    xyz.map(Number::from)
}

fn block(min: [i64; 3], max: [i64; 3]) -> Mesh {
    Mesh::from(&Cuboid::new(at(min), at(max)).unwrap())
}

fn drill([x, y]: [i64; 2], heights: [i64; 2], diameter: i64, sides: usize) -> Mesh {
    Mesh::cylinder(&heights.map(|z| at([x, y, z])), &diameter.into(), sides).unwrap()
}

fn less(mesh: Mesh, cutters: &[Mesh]) -> Mesh {
    cutters.iter().fold(mesh, |mesh, cutter| mesh.subtract(cutter, NEVER).unwrap())
}

/// In any pose, as an STL would hold it.
fn exported(scene: &mut Scene, mesh: &Mesh) -> Mesh {
    let axis = at([1, scene.rng.i64(-9..9), scene.rng.i64(-9..9)]);
    let turn = Transform::rotation(&axis, &scene.rng.i64(..).into()).unwrap();
    let moved =
        mesh.placed(&turn.then(&Transform::translation(at([(); 3].map(|()| scene.rng.i64(-99..99))))));
    let points: Vec<[f32; 3]> = moved.vertices().map(|point| point.map(|x| x.to_f64() as f32)).collect();
    Mesh::from_f32(&points, &moved.triangles().collect::<Vec<_>>()).unwrap()
}

#[test]
fn holes_are_found_as_they_were_drilled_and_a_slot_is_none() {
    for_scenes(12, |scene| {
        let sides = scene.rng.usize(8..90);
        let slot =
            Mesh::joined(&[drill([30, 8], [-1, 11], 4, 32), drill([30, 20], [-1, 11], 4, 32)]).unwrap();
        let cutters = [
            drill([8, 8], [-1, 11], 3, sides),
            drill([8, 8], [7, 11], 6, 6),
            drill([18, 20], [4, 11], 5, sides),
            slot.hull(NEVER).unwrap(),
        ];
        let holes = exported(scene, &less(block([0; 3], [40, 30, 10]), &cutters)).holes(9, NEVER).unwrap();
        let figures: Vec<_> = holes
            .iter()
            .map(|it| (it.squared_clear_diameter.sqrt_to_decimal(4), it.is_through, it.steps.len()))
            .collect();
        assert_eq!(figures, [("3".into(), true, 2), ("5".into(), false, 1)], "{sides} sides");
        let step = &holes[1].steps[0];
        let drawn = 5.0 / (std::f64::consts::PI / sides as f64).cos();
        assert!(
            (step.diameter.to_f64() - drawn).abs() < 1e-3
                && step.sides == sides
                && step.arc_degrees == 360.into()
        );
    });
}

#[test]
fn the_pin_that_passes_is_the_same_to_few_digits_as_to_many() {
    for_scenes(6, |scene| {
        let rib = block([0, 9 + scene.rng.i64(0..3), 0], [20, 20, 1]);
        let bored = less(block([0; 3], [20, 20, 10]), &[drill([10, 7], [-1, 11], 10, 40)]);
        let part = exported(scene, &Mesh::joined(&[bored, rib]).unwrap().union(NEVER).unwrap());
        let pins = |digits| {
            part.holes(digits, NEVER)
                .unwrap()
                .iter()
                .map(|it| it.squared_clear_diameter.sqrt_to_decimal(5))
                .collect::<Vec<_>>()
        };
        assert!(
            pins(5) == pins(60) && pins(5).len() == 1 && pins(5)[0].parse::<f64>().unwrap() < 8.01,
            "{:?}",
            pins(5)
        );
    });
}

#[test]
fn overhangs_agree_with_plain_rationals() {
    for_scenes(40, |scene| {
        let mesh = scene.cubes(3).outside();
        let up: Vector = [(); 3].map(|()| q(scene.rng.choice([-1, 0, 0, 1, 2]).unwrap()));
        if mesh.triangles.is_empty() || dot(&up, &up).is_zero() {
            return scene.skip();
        }
        let faces = proper_faces(&mesh);
        let heights = || faces.iter().flat_map(|face| &face.1).map(|corner| dot(corner, &up));
        let lowest = heights().min().unwrap();
        let [mut overhang, mut bed] = [q(0), q(0)];
        for (_, corners, face) in &faces {
            let [square, rise] = [dot(&face.normal, &face.normal), dot(&face.normal, &up)];
            if corners.iter().all(|corner| dot(corner, &up) == lowest) {
                bed += root(&square) / q(2);
            } else if rise.is_negative() && rise.pow(2) * q(2) > &square * dot(&up, &up) {
                overhang += root(&square) / q(2);
            }
        }
        let mut options = OverhangOptions::default();
        options.up = Up::Along(point(&up));
        let got = mesh.ours().overhangs(&options, 0, 9, NEVER).unwrap();
        let digits = |area: &Number| area.to_decimal(6);
        assert_eq!(
            [&got.chosen.overhang_area, &got.chosen.bed_area].map(digits),
            [overhang, bed].map(|it| digits(&number(&it)))
        );
        assert_eq!(Q::from(&got.squared_height), (heights().max().unwrap() - lowest).pow(2) / dot(&up, &up));
    });
}

#[test]
fn a_part_fits_a_bed_if_any_of_many_turns_does_and_the_turn_that_is_given_does() {
    let mut verdicts = [0; 2];
    for_scenes(60, |scene| {
        let points: Vec<[f64; 3]> =
            (0..9).map(|_| [30, 9, 5].map(|most| scene.rng.i32(0..most).into())).collect();
        let Ok(part) = Mesh::from_f64(&points, &[[0, 1, 2], [3, 4, 5], [6, 7, 8]]).unwrap().hull(NEVER)
        else {
            return scene.skip();
        };
        let bed = [scene.rng.i64(12..24), scene.rng.i64(12..24), 5];
        let fits_at = |degrees: f64| {
            let (sine, cosine) = degrees.to_radians().sin_cos();
            [[cosine, -sine], [sine, cosine]].into_iter().zip(bed).all(|([a, b], room)| {
                let places = || points.iter().map(|point| a * point[0] + b * point[1]);
                places().fold(f64::MIN, f64::max) - places().fold(f64::MAX, f64::min) <= room as f64 + 1e-9
            })
        };
        let mut options = OverhangOptions::default();
        options.bed = Some(at(bed));
        let turn = part.overhangs(&options, 0, 9, NEVER).unwrap().chosen.turn_degrees;
        verdicts[usize::from(turn.is_some())] += 1;
        assert!(turn.map_or_else(
            || !(0..1800).any(|tenths| fits_at(f64::from(tenths) / 10.0)),
            |it| fits_at(it.to_f64())
        ));
    });
    assert!(verdicts.iter().all(|&count| count >= 5), "the scenes are too tame: {verdicts:?}");
}

#[test]
fn a_revision_of_a_nearly_symmetric_part_is_aligned_and_only_its_changes_are_found() {
    let plate = less(block([-20, -20, 0], [20, 20, 8]), &[drill([12, 5], [5, 9], 3, 24)]);
    let disc = less(drill([0, 0], [0, 8], 50, 60), &[block([22, -1, 5], [30, 1, 9])]);
    for_scenes(6, |scene| {
        let before = if scene.rng.bool() { &plate } else { &disc };
        let boss = block([-15, -12, 8], [scene.rng.i64(-9..4), 12, 11]);
        let boss_volume = boss.measure(&1.into(), NEVER).unwrap().signed_volume;
        let revised = less(Mesh::joined(&[before.clone(), boss]).unwrap(), &[block([5, -9, -1], [6, -8, 1])]);
        let after = exported(scene, &revised);
        let aligned = after.placed(&after.alignment(before, NEVER).unwrap().transform);
        let found = before
            .compare_beyond(&aligned, &"0.001".parse().unwrap(), 9, 9, NEVER)
            .unwrap()
            .material
            .unwrap();
        let changes: Vec<_> =
            found.changes.first.iter().map(|it| (it.kind, it.volume.to_decimal(3))).collect();
        assert_eq!(
            changes,
            [(ChangeKind::Added, boss_volume.to_decimal(3)), (ChangeKind::Removed, "1".into())]
        );
    });
}

#[test]
fn a_point_has_moved_if_the_deviation_is_over_the_limit() {
    for_scenes(30, |scene| {
        let [before, after] = [(); 2].map(|()| scene.cubes(3).outside().ours());
        if before.triangles().len().min(after.triangles().len()) == 0 {
            return scene.skip();
        }
        let exact = before.compare(&after, 0, 9, NEVER).unwrap();
        let deviation = exact.deviation.distance.to_f64();
        let beyond = |share: f64| {
            before
                .compare_beyond(&after, &(deviation * share).try_into().unwrap(), 0, 9, NEVER)
                .unwrap()
                .material
                .unwrap()
        };
        assert_eq!(
            [beyond(0.98).changes.count > 0, beyond(1.03).changes.count > 0],
            [deviation > 0.0, false]
        );
        let volumes = |it: exact_geometry_core::MaterialChanges| {
            [it.added_volume, it.removed_volume].map(|it| it.to_decimal(6))
        };
        assert_eq!(volumes(beyond(0.01)), volumes(exact.material.unwrap()));
    });
}

#[test]
fn facets_of_just_over_61_degrees_make_no_hole() {
    let hole_count = |facet_degrees: f64| {
        let corner = |at: u8, z| {
            let (sine, cosine) = (f64::from(at) * facet_degrees).to_radians().sin_cos();
            [10.0 + 4.0 * cosine, 10.0 + 4.0 * sine, z]
        };
        let points: Vec<_> = (0..6).flat_map(|at| [corner(at, -1.0), corner(at, 11.0)]).collect();
        let cloud = Mesh::from_f64(&points, &[[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]).unwrap();
        less(block([0; 3], [20, 20, 10]), &[cloud.hull(NEVER).unwrap()]).holes(9, NEVER).unwrap().len()
    };
    assert_eq!([60.5, 61.8].map(hole_count), [1, 0]);
}
