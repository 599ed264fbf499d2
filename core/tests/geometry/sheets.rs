//! Meshes whose triangles all face one way, which the search for intersections tries to clear by their border alone.

use exact_geometry_core::Deadline;

use crate::plain::{PlainMesh, q};
use crate::plain_solids::intersecting_pairs;
use crate::scenes::{Scene, for_scenes};

/// Whether any faces meet, after checking which. Each is first cut in three, to make sheets that are worth proving.
fn check(scene: &mut Scene, corners: &[[[i64; 3]; 3]]) -> bool {
    let thirds = |&[a, b, c]: &[[i64; 3]; 3]| {
        let middle = [0, 1, 2].map(|axis| a[axis] + b[axis] + c[axis]);
        let [a, b, c] = [a, b, c].map(|corner| corner.map(|it| 3 * it));
        [[a, b, middle], [b, c, middle], [c, a, middle]]
    };
    let corners: Vec<_> = corners.iter().flat_map(thirds).collect();
    let mut mesh = PlainMesh {
        points: corners.as_flattened().iter().map(|point| point.map(q)).collect(),
        triangles: (0..corners.len() as u32).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect(),
    };
    let axis = scene.rng.usize(..3);
    let is_flipped = scene.rng.bool();
    mesh.points.iter_mut().for_each(|point| point.rotate_right(axis));
    mesh.triangles.iter_mut().filter(|_| is_flipped).for_each(|triangle| triangle.reverse());
    scene.rng.shuffle(&mut mesh.triangles);
    let found =
        scene.place_mesh(&mesh).ours().inspect(usize::MAX, Deadline::NEVER).unwrap().self_intersections;
    assert_eq!(found.first.iter().map(|it| it.faces).collect::<Vec<_>>(), intersecting_pairs(&mesh));
    found.count > 0
}

fn halves([a, b, c, d]: [[i64; 3]; 4]) -> [[[i64; 3]; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

#[test]
fn a_grid_with_holes_and_stray_corners_agrees_with_plain_rationals() {
    let mut sound = 0;
    for_scenes(32, |scene| {
        let cell =
            |at: i64| [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[x, y]| [2 * (at % 4 + x), 2 * (at / 4 + y), 0]);
        let mut corners: Vec<_> =
            (0..12).flat_map(|at| halves(cell(at))).filter(|_| scene.rng.u8(..6) > 0).collect();
        for _ in 0..scene.rng.u8(..3) {
            let stray = &mut corners.as_flattened_mut()[scene.rng.usize(..30)];
            stray[scene.rng.usize(..2)] += scene.rng.i64(-2..=2);
        }
        sound += usize::from(!check(scene, &corners));
    });
    assert!((8..=32).contains(&sound), "the scenes are one-sided: {sound}");
}

#[test]
fn a_strip_that_comes_round_to_its_start_agrees_with_plain_rationals() {
    const AROUND: [[i64; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
    let mut sound = 0;
    for_scenes(48, |scene| {
        // It stops short, touches or overlaps, flat or on a ramp. With no hole it is a fan.
        let steps = scene.rng.usize(7..11);
        let hole = scene.rng.choice([0, 8, 8]).unwrap();
        let drift = scene.rng.choice([0, 1, 8]).unwrap();
        let rise = scene.rng.i64(0..2);
        let rim = |step: usize, radius: i64| {
            let radius = if step < 8 || radius == 0 { radius } else { radius + drift };
            let [x, y] = AROUND[step % 8].map(|it| it * radius);
            [x, y, rise * [0, 0, 0, 0, 0, 0, 1, 1, 1, -1, -1][step] * radius.signum()]
        };
        let piece = |at| halves([rim(at, hole), rim(at, 16), rim(at + 1, 16), rim(at + 1, hole)]);
        sound += usize::from(!check(scene, &(0..steps).flat_map(piece).collect::<Vec<_>>()));
    });
    assert!((12..=48).contains(&sound), "the scenes are one-sided: {sound}");
}

#[test]
fn two_layers_that_change_places_along_a_slit_meet_though_their_borders_do_not() {
    for_scenes(8, |scene| {
        let mut corners = Vec::new();
        for (size, height) in [(16, 1), (24, -1)] {
            for side in [1, -1] {
                let [start, end, middle] = [[-8 * side, 0, 0], [8 * side, 0, 0], [0, 0, side * height]];
                let [a, b, c, d] = [[1, 0], [1, 1], [-1, 1], [-1, 0]]
                    .map(|[x, y]| [x * side * size, y * side * size, height]);
                corners.extend([
                    [end, a, b],
                    [middle, end, b],
                    [middle, b, c],
                    [start, middle, c],
                    [start, c, d],
                ]);
            }
        }
        assert!(check(scene, &corners));
    });
}
