use std::array::from_fn;

use exact_geometry_core::{CastOptions, Deadline, ErrorKind, Mesh, Number, Ray, Surface};

use crate::plain::{PlainMesh, Q, Vector, number, point, q, sub};
use crate::scenes::for_scenes;
use crate::seed::seeded;
use crate::solids::bodies;

const NEVER: Deadline = Deadline::NEVER;

/// By comparing every pair until nothing changes. `None` if a point would move too far.
fn plain_weld(points: &[Vector], tolerance: &Q) -> Option<Vec<Vector>> {
    let is_close = |a: &Vector, b: &Vector| sub(a, b).iter().all(|gap| gap.abs() <= *tolerance);
    let all_pairs = (0..points.len()).flat_map(|i| (0..points.len()).map(move |j| (i, j)));
    let pairs: Vec<(usize, usize)> = all_pairs.filter(|&(i, j)| is_close(&points[i], &points[j])).collect();
    let mut moved = points.to_vec();
    while let Some(&(i, j)) = pairs.iter().find(|&&(i, j)| moved[j] < moved[i]) {
        moved[i] = moved[j].clone();
    }
    points.iter().zip(&moved).all(|(from, to)| is_close(from, to)).then_some(moved)
}

/// Whether the first corner of `face` is at `spot`.
fn has_corner_at(mesh: &Mesh, face: usize, spot: &Vector) -> bool {
    let ray = Ray::new(point(spot), [0, 0, 1].map(Into::into)).unwrap();
    let first = [1, 0, 0].map(Number::from);
    mesh.scan(&ray, NEVER).any(|finding| {
        matches!(finding.unwrap(), (at, exact_geometry_core::Finding::Hit { t, barycentric, .. })
            if at == face && t == 0.into() && barycentric == first)
    })
}

#[test]
fn welding_agrees_with_comparing_every_pair() {
    let mut rng = seeded(1);
    let mut outcomes = [0; 2];
    for _ in 0..400 {
        let tolerance = q(rng.i64(1..4)) / q(3);
        // A few tight clusters, about one tolerance apart.
        let centers: Vec<[i64; 3]> = (0..rng.u8(2..5)).map(|_| from_fn(|_| rng.i64(-11..=11))).collect();
        let near =
            |_| centers[rng.usize(..centers.len())].map(|x| q(x + rng.i64(-2..=2)) * &tolerance / q(8));
        let points: Vec<Vector> = (0..12).map(near).collect();
        let mut mesh =
            PlainMesh { triangles: (0..12).map(|at| [at, 12, 13]).collect(), points: points.clone() };
        mesh.points.extend([[100, 0, 0].map(q), [0, 100, 0].map(q)]);

        let ours = mesh.ours().weld(&number(&tolerance), NEVER);
        let want = plain_weld(&points, &tolerance);
        outcomes[usize::from(want.is_some())] += 1;
        match want {
            Some(want) => {
                assert!((0..12).all(|face| has_corner_at(ours.as_ref().unwrap(), face, &want[face])))
            }
            None => assert_eq!(ours.unwrap_err().field(), "weld_tolerance"),
        }
    }
    assert!(outcomes.iter().all(|&count| count >= 50), "the scenes are too tame: {outcomes:?}");
}

#[test]
fn the_suggested_tolerance_closes_a_noisy_mesh() {
    for_scenes(12, |scene| {
        let size = q(10).pow(scene.rng.i32(-20..20));
        let noise = &size * q(10).pow(scene.rng.i32(-30..-6));
        let sound = bodies(&[(0, 1, true)]);
        let corners = sound.triangles.as_flattened().iter().zip(0..);
        let points = corners
            .map(|(&at, copy)| sound.points[at as usize].each_ref().map(|x| x * &size + &noise * q(copy)));
        let mesh = PlainMesh {
            points: points.collect(),
            triangles: (0..4).map(|f| [0, 1, 2].map(|k| 3 * f + k)).collect(),
        };

        let error = mesh.ours().measure(&1.into(), NEVER).unwrap_err();
        let message = error.to_string();
        let tolerance =
            message.split("\"weld_tolerance\": \"").nth(1).and_then(|rest| rest.split('"').next());
        let welded = mesh.ours().weld(&tolerance.expect(&message).parse().unwrap(), NEVER).unwrap();
        assert_eq!(error.kind(), ErrorKind::Open);
        assert_eq!(welded.measure(&1.into(), NEVER).unwrap().shell_count, 1);
    });
}

#[test]
fn hits_name_the_vertices_as_they_were_before_welding() {
    let points = [[0, 0, 0], [90, 0, 0], [0, 90, 0], [1, 1, 0]].map(|xyz| xyz.map(q)).into();
    let mesh =
        PlainMesh { points, triangles: vec![[3, 1, 2], [0, 0, 0]] }.ours().weld(&1.into(), NEVER).unwrap();
    let ray = Ray::new([0, 0, 1].map(Into::into), [0, 0, -1].map(Into::into)).unwrap();
    let hits = Surface::new(&mesh, NEVER).unwrap().cast(&ray, CastOptions::default(), NEVER).unwrap();
    assert_eq!((hits[0].vertex_indices, &hits[0].barycentric), ([3, 1, 2], &[1, 0, 0].map(Number::from)));
}
