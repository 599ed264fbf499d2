//! Slides and turns, against sweeping every pair of faces in plain rationals.

use std::array::from_fn;
use std::f64::consts::{PI, TAU};

use exact_geometry_core::{Deadline, Mesh, Motion, MotionVerdict, Number, Transform};

use crate::distances::{along, apart, gap, nearest_on};
use crate::fit::square_to;
use crate::placement::in_parts;
use crate::plain::{PlainMesh, PlainRay, Q, Vector, number, point, q, sub};
use crate::plain_solids::{around, common, is_null, proper_faces};
use crate::scenes::{Scene, Similarity, for_scenes};

const NEVER: Deadline = Deadline::NEVER;

fn moved(mesh: &PlainMesh, map: impl Fn(&Vector) -> Vector) -> PlainMesh {
    PlainMesh { points: mesh.points.iter().map(map).collect(), triangles: mesh.triangles.clone() }
}

fn squared_gap(one: &PlainMesh, other: &PlainMesh) -> Q {
    let [own, others] = [one, other].map(proper_faces);
    let pairs = own.iter().flat_map(|a| others.iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| if common(&a.1, &b.2).is_empty() { gap(a, b) } else { q(0) }).min().unwrap()
}

fn holds(mesh: &PlainMesh, point: &Vector) -> bool {
    proper_faces(mesh).iter().any(|face| nearest_on(face, point) == *point)
}

fn add_parallelogram(mesh: &mut PlainMesh, corner: &Vector, [u, v]: [&Vector; 2]) {
    let points =
        [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(s, t)| along(&along(corner, u, &q(s)), v, &q(t))).into();
    mesh.append(&PlainMesh { points, triangles: vec![[0, 1, 2], [0, 2, 3]] });
}

/// Two open sheets, which are now and then in one plane.
fn sheets(scene: &mut Scene, most: u32, offset: &Vector) -> [PlainMesh; 2] {
    let height = q((scene.rng.u8(..4) > 0).into());
    let flat = |at: &Vector| [at[0].clone(), at[1].clone(), &at[2] * &height];
    let pair = [
        moved(&scene.unplaced_triangles(most), |at| flat(&sub(at, offset))),
        moved(&scene.unplaced_triangles(most), flat),
    ];
    if pair.iter().all(|mesh| mesh.faces().iter().all(Option::is_some)) {
        pair
    } else {
        sheets(scene, most, offset)
    }
}

#[test]
fn a_slide_agrees_with_a_ray_at_the_minkowski_difference() {
    let mut counts = [0; 2];
    for_scenes(100, |scene| {
        let offset = [scene.rng.i64(2..7), scene.rng.i64(-1..2), 0].map(q);
        let [moving, fixed] = sheets(scene, 3, &offset);
        let slide = [scene.rng.i64(0..9), scene.rng.i64(-2..3), scene.rng.i64(-3..4) / 2].map(q);
        let mut difference = PlainMesh::default();
        let mut swept = moved(&moving, |at| along(at, &slide, &q(1)));
        swept.append(&moving);
        moving.points.iter().for_each(|corner| difference.append(&moved(&fixed, |at| sub(at, corner))));
        fixed.points.iter().for_each(|corner| difference.append(&moved(&moving, |at| sub(corner, at))));
        for (a, b) in proper_faces(&moving).iter().flat_map(|face| around(&face.1)) {
            add_parallelogram(&mut swept, a, [&sub(b, a), &slide]);
            for (c, d) in proper_faces(&fixed).iter().flat_map(|face| around(&face.1)) {
                add_parallelogram(&mut difference, &sub(c, a), [&sub(d, c), &sub(a, b)]);
            }
        }
        let ray =
            PlainRay { origin: from_fn(|_| q(0)), direction: slide.clone(), t_min: q(0), t_max: Some(q(1)) };
        let touches = proper_faces(&difference)
            .into_iter()
            .filter(|_| !is_null(&slide))
            .filter_map(|face| Some(face.2.touch(&ray)?.0));
        let contact = touches.chain((squared_gap(&moving, &fixed) == q(0)).then(|| q(0))).min();

        let map = Similarity::new(scene);
        let [own, other] = [&moving, &fixed].map(|mesh| in_parts(scene, &map.mesh(mesh)));
        let at_share = |at: &Number| moved(&moving, |corner| along(corner, &slide, &Q::from(at)));
        match own.check_motion(&other, &Motion::Slide(point(&map.vector(&slide))), NEVER).unwrap() {
            MotionVerdict::Meets { at, point } => {
                assert_eq!(Some(Q::from(&at)), contact);
                assert!(holds(&at_share(&at), &map.back(&point)) && holds(&fixed, &map.back(&point)));
                counts[0] += usize::from(at > 0.into());
            }
            MotionVerdict::Clear { at, squared_distance, points } => {
                let [from, to] = points.each_ref().map(|point| map.back(point));
                let least = squared_gap(&swept, &fixed);
                assert_eq!(
                    (contact, Q::from(&squared_distance) / map.scale.pow(2), apart(&from, &to)),
                    (None, least.clone(), least)
                );
                assert!(holds(&at_share(&at), &from) && holds(&fixed, &to));
                counts[1] += 1;
            }
        }
    });
    assert!(counts.iter().all(|&count| count >= 15), "{counts:?}");
}

#[test]
fn no_pose_of_a_turn_meets_before_the_contact_or_comes_much_closer_than_the_closest() {
    let mut counts = [0; 2];
    for_scenes(40, |scene| {
        let offset = [scene.rng.i64(3..6), 0, 0].map(q);
        let [moving, fixed] = sheets(scene, 2, &offset);
        let pivot = [scene.rng.i64(-5..0), scene.rng.i64(-1..2), 0].map(q);
        let degrees = scene.rng.choice([360, -360, 200, -90, 30]).unwrap();
        let map = Similarity::new(scene);
        let [own, other] = [&moving, &fixed].map(|mesh| in_parts(scene, &map.mesh(mesh)));
        let turn = Motion::Turn {
            point: point(&map.point(&pivot)),
            axis: point(&map.vector(&[0, 0, 3].map(q))),
            degrees: degrees.into(),
        };
        let gap_after = |[cosine, sine]: [Q; 2]| {
            let turned = |at: &Vector| {
                let [x, y, z] = sub(at, &pivot);
                [&x * &cosine - &y * &sine + &pivot[0], x * &sine + y * &cosine + &pivot[1], z]
            };
            squared_gap(&moved(&moving, turned), &fixed)
        };
        let gap_at = |at: &Number| {
            let radians = (at.to_f64() * degrees as f64).to_radians();
            gap_after([radians.cos(), radians.sin()].map(|it| Q::from_float(it).unwrap()))
        };
        // Pythagorean angles keep the numbers short.
        let poses = [
            (1, 0),
            (6, 1),
            (3, 1),
            (2, 1),
            (1, 1),
            (1, 2),
            (1, 4),
            (0, 1),
            (-1, 4),
            (-1, 2),
            (-1, 1),
            (-2, 1),
            (-4, 1),
        ]
        .map(|(m, n): (i64, i64)| {
            let share = 2.0 * (n as f64).atan2(m as f64).to_degrees() / degrees.abs() as f64;
            (share, [m * m - n * n, 2 * m * n * degrees.signum()].map(|it| q(it) / q(m * m + n * n)))
        });
        let least_before =
            |end: f64| poses.iter().filter(|pose| pose.0 < end).map(|pose| gap_after(pose.1.clone())).min();
        match own.check_motion(&other, &turn, NEVER).unwrap() {
            MotionVerdict::Meets { at, point } => {
                let tolerance = (q(7) / q(10).pow(7)).pow(2);
                assert!(
                    least_before(at.to_f64()).is_none_or(|least| least > q(0)) && gap_at(&at) <= tolerance
                );
                assert!(square_to(&proper_faces(&fixed), &map.back(&point)) <= tolerance);
                counts[0] += usize::from(at > 0.into());
            }
            MotionVerdict::Clear { at, squared_distance, .. } => {
                let square = Q::from(&squared_distance) / map.scale.pow(2);
                assert!(square > q(0) && (number(&(gap_at(&at) / &square)).to_f64() - 1.0).abs() < 1e-8);
                assert!(
                    square * q(10_000) <= least_before(1.0).unwrap().min(gap_at(&1.into())) * q(101 * 101)
                );
                counts[1] += 1;
            }
        }
    });
    assert!(counts.iter().all(|&count| count >= 4), "{counts:?}");
}

/// An open tube about z, from a radius at a height of 0 to another at 4.
fn tube(sides: u32, radii: [f64; 2]) -> Mesh {
    let corner = |at: u32| {
        let (sine, cosine) = (TAU * f64::from(at / 2) / f64::from(sides)).sin_cos();
        [radii[at as usize % 2] * cosine, radii[at as usize % 2] * sine, f64::from(at % 2 * 4)]
    };
    let triangles: Vec<[u32; 3]> =
        (0..2 * sides).map(|at| [at, at + 1, at + 2].map(|it| it % (2 * sides))).collect();
    Mesh::from_f64(&(0..2 * sides).map(corner).collect::<Vec<_>>(), &triangles).unwrap()
}

#[test]
fn a_pin_comes_closest_to_its_bore_where_a_corner_passes_a_flat() {
    for_scenes(8, |scene| {
        let sides = scene.rng.choice([12, 48, 600]).unwrap();
        let taper = scene.rng.choice([0.0, 3.0]).unwrap();
        let flat = (PI / f64::from(sides)).cos();
        let play = scene.rng.choice([0.2, 0.01, -1e-5]).unwrap();
        let pin = tube(sides, [5.0 * flat - play, (5.0 + taper) * flat - play]);
        let bore = tube(sides, [5.0, 5.0 + taper]);
        let tilt = Transform::rotation(&[1, 2, 3].map(Number::from), &scene.rng.i64(0..360).into()).unwrap();
        let [pin, bore] = [pin, bore].map(|mesh| mesh.placed(&tilt));
        let axis = tilt.apply(&[0, 0, 1].map(Number::from));
        let turn = Motion::Turn { point: [0; 3].map(Number::from), axis, degrees: 360.into() };
        match pin.check_motion(&bore, &turn, NEVER).unwrap() {
            MotionVerdict::Meets { at, .. } => {
                assert!(play < 0.0 && (0.0..0.5).contains(&(at.to_f64() * f64::from(sides))))
            }
            MotionVerdict::Clear { squared_distance, .. } => {
                let least = play * 4.0 / (taper * flat).hypot(4.0);
                assert!(
                    (0.999_999..1.01).contains(&(squared_distance.to_f64().sqrt() / least)),
                    "{squared_distance} for {least}"
                );
            }
        }
    });
}
