//! Comparisons, against counting cubes and trying many points.

use std::collections::BTreeSet;

use exact_geometry_core::{Bounds, ChangeKind, Deadline, Number};

use crate::fit::{samples, square_to};
use crate::placement::in_parts;
use crate::plain::{Q, bounds, q};
use crate::plain_solids::proper_faces;
use crate::scenes::{Cubes, Similarity, box_mesh, for_scenes};

const NEVER: Deadline = Deadline::NEVER;

/// The sets of cubes that faces join.
fn bodies(mut left: BTreeSet<[i64; 3]>) -> Vec<Cubes> {
    let mut bodies = Vec::new();
    while let Some(first) = left.pop_first() {
        let mut body = BTreeSet::from([first]);
        let are_joined =
            |a: &[i64; 3], b: &[i64; 3]| (0..3).map(|axis| a[axis].abs_diff(b[axis])).sum::<u64>() == 1;
        while let Some(&next) = left.iter().find(|cube| body.iter().any(|known| are_joined(cube, known))) {
            body.extend(left.take(&next));
        }
        bodies.push(Cubes(body));
    }
    bodies
}

#[test]
fn the_changes_between_heaps_are_the_joined_sets_of_cubes_that_differ() {
    for_scenes(48, |scene| {
        let mut heaps = [scene.cubes(20), scene.cubes(20)];
        if scene.rng.u8(..3) == 0 {
            heaps[1].0 = (0..27).map(|at| [at / 9 - 1, at / 3 % 3 - 1, at % 3 - 1]).collect();
            heaps[0].0.retain(|cube| cube.iter().sum::<i64>() % 2 == 0);
            heaps[0].0.insert([0; 3]);
        }
        let map = Similarity::new(scene);
        let [before, after] = heaps.each_ref().map(|heap| in_parts(scene, &map.mesh(&heap.outside())));
        let got = before.compare(&after, 99, 9, NEVER).unwrap().material.unwrap();
        let cubes_in = |volume: &Number| (Q::from(volume) / map.scale.pow(3)).round();
        let mut want: Vec<(ChangeKind, Q, Bounds)> = Vec::new();
        for (kind, own, total) in
            [(ChangeKind::Added, 1, &got.added_volume), (ChangeKind::Removed, 0, &got.removed_volume)]
        {
            let differing = &heaps[own].0 - &heaps[1 - own].0;
            assert_eq!(cubes_in(total), q(differing.len() as i64));
            want.extend(bodies(differing).iter().map(|body| {
                (kind, q(body.0.len() as i64), bounds(&map.mesh(&body.outside()).points).unwrap())
            }));
        }
        let listed: Vec<_> =
            got.changes.first.into_iter().map(|it| (it.kind, cubes_in(&it.volume), it.bounds)).collect();
        assert!(listed.is_sorted_by(|a, b| a.1 >= b.1));
        assert!(
            got.changes.count == want.len() && want.iter().all(|it| listed.contains(it)),
            "{listed:?} for {want:?}"
        );
    });
}

#[test]
fn each_cavity_counts_against_the_innermost_body_around_it() {
    let mut nested = box_mesh([[-4, 4]; 3]);
    for half in 1..4 {
        let mut shell = box_mesh([[-half, half]; 3]);
        shell.triangles.iter_mut().filter(|_| half % 2 == 1).for_each(|corners| corners.reverse());
        nested.append(&shell);
    }
    let got =
        box_mesh([[9, 10]; 3]).ours().compare(&nested.ours(), 2, 9, NEVER).unwrap().material.unwrap().changes;
    assert_eq!(
        (got.count, got.first.iter().map(|it| it.volume.to_decimal(9)).collect()),
        (3, vec!["296".to_owned(), "56".into()])
    );
}

#[test]
fn the_deviation_is_that_of_its_point_and_no_other_point_is_much_further() {
    for_scenes(40, |scene| {
        let mut meshes = [scene.unplaced_triangles(5), scene.unplaced_triangles(5)];
        // The same corners leave the furthest point within a face or an edge.
        if scene.rng.bool() {
            meshes[1].points = meshes[0].points.clone();
            let count = meshes[1].points.len() as u32;
            meshes[1].triangles = (2..count).map(|at| [0, at - 1, at]).collect();
        }
        let faces = meshes.each_ref().map(proper_faces);
        let map = Similarity::new(scene);
        let [before, after] = meshes.each_ref().map(|mesh| in_parts(scene, &map.mesh(mesh)));
        let got = before.compare(&after, 0, 9, NEVER).unwrap().deviation;
        let distance = Q::from(&got.distance) / &map.scale;
        let mut squares = faces.each_ref().map(|faces| square_to(faces, &map.back(&got.point)));
        squares.sort();
        assert!(
            squares[0] == q(0)
                && distance.pow(2) <= squares[1]
                && (&squares[1] - distance.pow(2)).abs() <= &squares[1] / q(10).pow(18)
        );
        let allowed = (&distance / q(99) * q(100)).max(&distance + q(10).pow(-5)).pow(2);
        for own in 0..2 {
            assert!(samples(&faces[own], 6).iter().all(|point| square_to(&faces[1 - own], point) <= allowed));
        }
    });
}
