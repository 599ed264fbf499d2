//! Relations and depths, against counting cubes and trying many points.

use std::array::from_fn;

use exact_geometry_core::{ClearanceOptions, Deadline, Mesh, Relation};

use crate::distances::{apart, nearest_on};
use crate::placement::in_parts;
use crate::plain::{PlainMesh, Q, Vector, cross, number, q, sub};
use crate::plain_solids::{Face, around, clip, common, is_null, middle, proper_faces};
use crate::scenes::{Cubes, Similarity, box_mesh, for_scenes};

const NEVER: Deadline = Deadline::NEVER;

fn relation(meshes: &[Mesh]) -> Relation {
    let brief = Mesh::relations(meshes, &ClearanceOptions::default(), NEVER).unwrap()[0].1;
    assert_eq!(Mesh::clearances(meshes, None, 3, NEVER).unwrap()[0].relation, brief);
    brief
}

pub fn square_to(faces: &[Face], point: &Vector) -> Q {
    faces.iter().map(|face| apart(&nearest_on(face, point), point)).min().unwrap()
}

/// Points of each face, on a grid of that many steps along an edge.
pub fn samples(faces: &[Face], steps: i64) -> std::collections::BTreeSet<Vector> {
    let weights = || (0..=steps).flat_map(|u| (0..=steps - u).map(move |v| [u, v, steps - u - v]));
    let at = |corners: &[Vector], weights: [i64; 3]| {
        from_fn(|axis| (0..3).map(|at| &corners[at][axis] * q(weights[at])).sum::<Q>() / q(steps))
    };
    faces.iter().flat_map(|face| weights().map(|weights| at(&face.1, weights))).collect()
}

#[test]
fn heaps_overlap_if_they_share_a_cube_and_else_touch_if_they_share_a_corner() {
    let mut seen = Vec::new();
    for_scenes(100, |scene| {
        let (one, own) = scene.heap();
        let mut other = scene.cubes(9);
        let spared = if scene.rng.bool() { None } else { other.0.first().copied() };
        other.0.retain(|cube| !one.0.contains(cube) || Some(*cube) == spared);
        other.0.insert([3, 0, 0]);
        let outside = scene.outside_of(&other);
        let steps = one.0.iter().flat_map(|a| {
            other.0.iter().map(move |b| (0..3).map(|axis| a[axis].abs_diff(b[axis])).max().unwrap())
        });
        let want = [Relation::Overlapping, Relation::Touching, Relation::Apart]
            [steps.min().unwrap().min(2) as usize];
        assert_eq!(relation(&[in_parts(scene, &own), in_parts(scene, &outside)]), want);
        seen.push(want);
    });
    assert!([Relation::Overlapping, Relation::Touching, Relation::Apart].iter().all(|it| seen.contains(it)));
}

#[test]
fn an_open_mesh_overlaps_a_closed_one_if_some_area_of_it_is_inside() {
    let mut seen = Vec::new();
    for_scenes(200, |scene| {
        let cubes = scene.cubes(12);
        let sheet = scene.unplaced_triangles(2);
        let faces = proper_faces(&sheet);
        let is_inside = |(face, cube): (&Face, &[i64; 3])| {
            let within = |kept: Vec<Vector>, axis: usize| {
                clip(&clip(&kept, |at| &at[axis] - q(cube[axis])), |at| q(cube[axis] + 1) - &at[axis])
            };
            let piece = (0..3).fold(face.1.clone(), within);
            around(&piece).any(|(a, b)| !is_null(&cross(&sub(a, &piece[0]), &sub(b, &piece[0]))))
                && cubes.octants_at(&middle(&piece)) == 8
        };
        let meets = proper_faces(&cubes.outside())
            .iter()
            .any(|other| faces.iter().any(|face| !common(&face.1, &other.2).is_empty()));
        let want =
            match faces.iter().flat_map(|face| cubes.0.iter().map(move |cube| (face, cube))).any(is_inside) {
                true => Relation::Overlapping,
                false if meets => Relation::Touching,
                false => Relation::Apart,
            };
        let meshes = [sheet, cubes.outside()].map(|mesh| {
            let placed = scene.place_mesh(&mesh);
            in_parts(scene, &placed)
        });
        // Two triangles that cancel are closed, and have no material.
        if meshes[0].inspect(0, NEVER).unwrap().holes.count > 0 {
            assert_eq!(relation(&meshes), want);
            seen.push(want);
        }
    });
    assert!([Relation::Overlapping, Relation::Touching, Relation::Apart].iter().all(|it| seen.contains(it)));
}

#[test]
fn no_point_of_either_outline_is_much_deeper_in_the_other_than_the_depth() {
    for_scenes(24, |scene| {
        let ends: [[[i64; 2]; 3]; 2] = from_fn(|_| from_fn(|_| [scene.rng.i64(-6..0), scene.rng.i64(1..7)]));
        let map = Similarity::new(scene);
        let meshes = ends.map(|ends| in_parts(scene, &map.mesh(&box_mesh(ends))));
        let shared: [[i64; 2]; 3] =
            from_fn(|axis| [ends[0][axis][0].max(ends[1][axis][0]), ends[0][axis][1].min(ends[1][axis][1])]);
        // Within a box, the distance to its outline is that to the nearest plane. The deepest point of a side of the
        // overlap is the nearest one to the box's centre.
        let depth_in = |outer: &[[i64; 2]; 3], side: usize| {
            let room = |axis: usize| {
                let [low, high] = shared[axis].map(|end| 2 * end);
                let at = if axis == side / 2 {
                    [low, high][side % 2]
                } else {
                    (outer[axis][0] + outer[axis][1]).clamp(low, high)
                };
                (at - 2 * outer[axis][0]).min(2 * outer[axis][1] - at)
            };
            q((0..3).map(room).min().unwrap()) / q(2)
        };
        let [x, y, z] = shared.map(|[low, high]| high - low);
        let mean = q(x * y * z) / q(x * y + y * z + z * x);
        let want = (0..12).map(|at| depth_in(&ends[at / 6], at % 6)).fold(mean, Q::max);
        let depth = |limit: Option<Q>| {
            let mut options = ClearanceOptions::default();
            options.depth = true;
            options.deeper_than = limit.map(|limit| number(&(limit * &map.scale)));
            Mesh::clearances_with(&meshes, &options, 9, NEVER).unwrap().pop().map(|pair| pair.depth.unwrap())
        };
        let got = depth(None).unwrap();
        assert!(
            (&want * q(99) / q(100)..=want.clone()).contains(&(Q::from(&got.distance) / &map.scale)),
            "{got:?} for {want}"
        );
        assert!(
            map.back(&got.point).iter().zip(shared).all(|(at, [low, high])| (q(low)..=q(high)).contains(at))
        );
        assert!(
            depth(Some(&want * q(9999) / q(10_000))).is_some()
                && depth(Some(&want * q(102) / q(100))).is_none()
        );
    });
}

#[test]
fn the_depth_is_measured_to_the_outline_and_not_to_a_buried_face() {
    let mut halves = box_mesh([[0, 6], [0, 10], [0, 10]]);
    halves.append(&box_mesh([[4, 10], [0, 10], [0, 10]]));
    let speck: PlainMesh = Cubes([[4, 4, 4]].into()).outside();
    let mut options = ClearanceOptions::default();
    options.depth = true;
    let pair = Mesh::clearances_with(&[halves.ours(), speck.ours()], &options, 9, NEVER).unwrap().remove(0);
    assert_eq!(pair.depth.unwrap().distance, 5.into());
}
