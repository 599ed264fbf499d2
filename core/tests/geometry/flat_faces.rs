//! Flat faces of many slivers, whose ties are ended by slabs and whose fans are broken up.

use exact_geometry_core::{Deadline, Mesh, Motion, MotionVerdict, Number};

use crate::plain::{PlainMesh, point};
use crate::rational::{Q, q};
use crate::scenes::{Similarity, for_scenes};

const NEVER: Deadline = Deadline::NEVER;

/// A prism from z = 0 to 1, over a parabola and its chord. Its caps are fans from `hub`, or else strips.
fn plate(sides: u32, hub: Option<u32>) -> PlainMesh {
    let corner = |at: i64, z| [q(at), q(at * at) / q(i64::from(sides)), q(z)];
    let points = [0, 1].into_iter().flat_map(|z| (0..sides.into()).map(move |at| corner(at, z))).collect();
    let cap = (1..sides - 1).map(|at| match hub {
        Some(hub) => [0, at, at + 1].map(|step| (hub + step) % sides),
        None if at % 2 == 1 => [at / 2, at / 2 + 1, sides - 1 - at / 2],
        None => [at / 2, sides - 1 - at / 2, sides - at / 2],
    });
    let caps = cap.flat_map(|[a, b, c]| [[a, c, b], [a, b, c].map(|it| it + sides)]);
    let edges = (0..sides).map(|at| [at, (at + 1) % sides]);
    let walls = edges.flat_map(|[a, b]| [[a, b, b + sides], [a, b + sides, a + sides]]);
    PlainMesh { points, triangles: caps.chain(walls).collect() }
}

#[test]
fn a_corner_that_is_nearer_by_a_hair_is_found_among_the_ties() {
    for_scenes(12, |scene| {
        let sides = scene.rng.u32(60..120);
        let [fixed, mut moving] = [(); 2].map(|()| plate(sides, Some(scene.rng.u32(0..sides))));
        moving.points.iter_mut().for_each(|point| point[2] += q(2));
        let hair = q(scene.rng.i64(0..3)) / q(10).pow(25);
        moving.points[scene.rng.usize(0..sides as usize)][2] += -&hair;
        let map = Similarity::new(scene);
        let least = (q(1) - hair).pow(2) * map.scale.pow(2);
        let meshes = [&moving, &fixed].map(|it| map.mesh(it).ours());
        assert_eq!(Q::from(&Mesh::clearances(&meshes, None, 9, NEVER).unwrap()[0].squared_distance), least);
        let slide = Motion::Slide(point(&map.vector(&[9, 2, 0].map(q))));
        let verdict = meshes[0].check_motion(&meshes[1], &slide, NEVER).unwrap();
        assert!(
            matches!(verdict, MotionVerdict::Clear { squared_distance, .. } if Q::from(&squared_distance) == least)
        );
    });
}

#[test]
fn fans_give_the_walls_that_strips_do() {
    for_scenes(8, |scene| {
        let sides = scene.rng.u32(40..70);
        let hub = scene.rng.u32(0..sides);
        // The top slopes, so the limit cuts across it.
        let slope = q(scene.rng.i64(0..3)) / q(50);
        let map = Similarity::new(scene);
        let below = &point(&[map.scale.abs() * q(3) / q(2), q(0), q(0)])[0];
        let [fans, strips] = [Some(hub), None].map(|hub| {
            let mut mesh = plate(sides, hub);
            mesh.points[sides as usize..].iter_mut().for_each(|point| point[2] += &point[0] * &slope);
            map.mesh(&mesh).ours().thin_walls(below, 1, NEVER).unwrap()
        });
        let thinnest = [&fans, &strips].map(|it| &it.thinnest.as_ref().unwrap().squared_thickness);
        assert_eq!((fans.kind_counts, thinnest[0]), (strips.kind_counts, thinnest[1]));
        assert!((&fans.thin_area - &strips.thin_area).abs() * Number::from(500) <= strips.thin_area);
    });
}

#[test]
fn fans_from_a_corner_to_a_hollow_rim_keep_the_area_and_the_thickness() {
    for_scenes(6, |scene| {
        // The hub lies below a parabola, and sees all of it from outside.
        let sides = scene.rng.u32(90..400);
        let rim = (0..i64::from(sides)).map(|at| [q(at), q(at * at) / q(sides.into())]);
        let hub = [q(i64::from(sides) / 2), q(-scene.rng.i64(1..4) * i64::from(sides))];
        let ring: Vec<[Q; 2]> = [hub].into_iter().chain(rim.rev()).collect();
        let count = ring.len() as u32;
        let points =
            [0, 1].into_iter().flat_map(|z| ring.iter().map(move |[x, y]| [x.clone(), y.clone(), q(z)]));
        let caps = (1..count - 1).flat_map(|at| [[0, at + 1, at], [count, count + at, count + at + 1]]);
        let edges = (0..count).map(|at| [at, (at + 1) % count]);
        let walls = edges.flat_map(|[a, b]| [[a, b, b + count], [a, b + count, a + count]]);
        let mesh = PlainMesh { points: points.collect(), triangles: caps.chain(walls).collect() };
        let shoelace = ring.iter().zip(ring.iter().cycle().skip(1)).map(|([a, b], [c, d])| a * d - b * c);
        let map = Similarity::new(scene);
        let area = shoelace.sum::<Q>() / q(2) * map.scale.pow(2);

        let below = &point(&[map.scale.abs() * q(101) / q(100), q(0), q(0)])[0];
        let got = map.mesh(&mesh).ours().thin_walls(below, 1, NEVER).unwrap();
        assert_eq!(got.places.count, 1);
        assert_eq!(Q::from(&got.thinnest_wall.unwrap().squared_thickness), map.scale.pow(2));
        // The sharp corners add a little.
        let excess = Q::from(&got.thin_area) / area - q(1);
        assert!(-q(1) / q(10_000) < excess && excess < q(1) / q(1000), "{excess}");
    });
}
