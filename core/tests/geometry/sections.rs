//! Sections of heaps of cubes, against cutting each cube by itself.

use std::array::from_fn;
use std::collections::BTreeSet;
use std::f64::consts::SQRT_2;

use exact_geometry_core::{CuttingPlane, Deadline, Mesh, MeshFormat, Number, Transform};

use crate::distances::{along, apart};
use crate::material::assert_proven;
use crate::placement::in_parts;
use crate::plain::{Q, Vector, bounds, cross, dot, plain, point, q, sub};
use crate::plain_solids::{Polygon, around, clip, is_null};
use crate::rational::root;
use crate::scenes::for_scenes;

/// Twice the area, times the length of the normal.
fn area_about(polygon: &[Vector], normal: &Vector) -> Q {
    around(polygon).map(|(a, b)| dot(&cross(a, b), normal)).sum()
}

/// By Helly's theorem, the narrowest circle around some points is the widest of those around any three.
fn squared_outer_diameter(corners: &[Vector]) -> Q {
    let around_three = |[a, b, c]: [&Vector; 3]| {
        let mut sides = [apart(a, b), apart(b, c), apart(c, a)];
        sides.sort();
        let normal = cross(&sub(b, a), &sub(c, a));
        let is_acute = &sides[0] + &sides[1] > sides[2];
        if is_acute { &sides[0] * &sides[1] * &sides[2] / dot(&normal, &normal) } else { sides[2].clone() }
    };
    let count = corners.len();
    let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    triples.map(|triple| around_three(triple.map(|at| &corners[at]))).max().unwrap()
}

fn nearest_between(from: &Vector, to: &Vector, target: &Vector) -> Vector {
    let step = sub(to, from);
    along(from, &step, &(dot(&sub(target, from), &step) / dot(&step, &step)).clamp(q(0), q(1)))
}

/// The inner diameter of a polygon, from a prism over it that is turned and moved at random.
fn inner_diameter(corners: &[[f64; 2]], rng: &mut fastrand::Rng) -> f64 {
    let count = corners.len();
    let mut file: String = (0..2 * count)
        .map(|at| format!("v {} {} {}\n", corners[at % count][0], corners[at % count][1], at / count))
        .collect();
    let face = |nodes: Vec<usize>| {
        format!("f{}\n", nodes.iter().map(|node| format!(" {}", node + 1)).collect::<String>())
    };
    file += &(face((0..count).rev().collect()) + &face((count..2 * count).collect()));
    file.extend((0..count).map(|at| face(vec![at, (at + 1) % count, (at + 1) % count + count, at + count])));
    let axis = [1, 2, 3].map(|_| Number::from(rng.i64(1..9)));
    let turn = Transform::rotation(&axis, &Number::from(rng.i64(0..360))).unwrap();
    let prism = Mesh::read(MeshFormat::Obj, file.as_bytes(), Deadline::NEVER).unwrap().placed(&turn);
    let up = turn.apply(&[0, 0, 1].map(Number::from));
    let plane = CuttingPlane::new(up.clone(), up).unwrap();
    prism.section(&plane, 1, 9, Deadline::NEVER).unwrap().loops.first[0].inner_diameter.to_f64()
}

#[test]
fn the_inner_diameter_is_that_of_the_widest_circle_however_thin_the_loop() {
    let arc = |radius: f64, from: f64, sides: u8| {
        (0..=sides)
            .map(move |at| (from + 7.5 * f64::from(at)).to_radians().sin_cos())
            .map(move |(y, x)| [radius * x, radius * y])
    };
    let flats = 3.75_f64.to_radians().cos();
    let teardrop: Vec<_> = arc(2.5, 135.0, 36).chain([[0.0, 2.5 * SQRT_2]]).collect();
    let horseshoe: Vec<_> = arc(10.0, 0.0, 40).chain(arc(9.0, 0.0, 40).rev()).collect();
    // A circle at a joint of the horseshoe touches two outer flats and the inner corner.
    let fork = vec![
        [0.0, 0.0],
        [1e15, 0.0],
        [1e15, 1.0],
        [1.0, 1.0],
        [1.0, 2.0],
        [1e15, 2.0],
        [1e15, 3.0],
        [0.0, 3.0],
    ];
    let shapes = [
        (teardrop, 5.0 * flats),
        (horseshoe, 2.0 * flats / (1.0 + flats)),
        (vec![[0.0, 0.0], [4.0, 0.0], [0.0, 3.0]], 2.0),
        (vec![[0.0, 0.0], [9.0, 0.0], [9.0, 1.0], [1.0, 1.0], [1.0, 9.0], [0.0, 9.0]], 4.0 - 2.0 * SQRT_2),
        (vec![[0.0, 0.0], [1e4, 0.0], [1e4, 1.001], [0.0, 1.0]], 1.001),
        (vec![[0.0, 0.0], [1e4, 0.0], [9e3, 1.0], [0.0, 1.0]], 1.0),
        (vec![[0.0, 0.0], [1.0, 0.0], [0.9, 1e-20]], 1e-20),
        (fork, 4.0 - 2.0 * SQRT_2),
    ];
    for_scenes(6, |scene| {
        for (corners, want) in &shapes {
            let shortfall = 1.0 - inner_diameter(corners, &mut scene.rng) / want;
            assert!((-1e-9..1e-5).contains(&shortfall), "{shortfall} short of {want}");
        }
    });
}

#[test]
fn a_section_is_what_the_plane_shares_with_each_cube() {
    let mut holes = 0;
    for_scenes(120, |scene| {
        let (mut cubes, _) = scene.heap();
        if scene.rng.bool() {
            cubes.0 = (0..27)
                .map(|at| [at / 9 - 1, at / 3 % 3 - 1, at % 3 - 1])
                .filter(|it| !cubes.0.contains(it) && *it != [0; 3])
                .collect();
        }
        let base =
            if scene.rng.bool() { scene.lattice() } else { from_fn(|_| q(scene.rng.i64(0..3)) / q(2)) };
        let across: Vector = from_fn(|_| q(scene.rng.choice([0, 0, 0, 1, -1, 2]).unwrap()));
        let u = cross(&across, &[3, 5, 7].map(q));
        let v = cross(&across, &u);
        let [origin, first, second] =
            [base.clone(), along(&base, &u, &q(1)), along(&base, &v, &q(1))].map(|it| scene.place(&it));
        let normal = cross(&sub(&first, &origin), &sub(&second, &origin));
        let Ok(plane) = CuttingPlane::new(point(&origin), point(&normal)) else { return scene.skip() };
        let square =
            [(9, 9), (-9, 9), (-9, -9), (9, -9)].map(|(s, t)| along(&along(&base, &u, &q(s)), &v, &q(t)));
        let mut pieces = BTreeSet::<Polygon>::new();
        for cube in &cubes.0 {
            let within = |kept: Polygon, axis: usize| {
                clip(&clip(&kept, |at| &at[axis] - q(cube[axis])), |at| q(cube[axis] + 1) - &at[axis])
            };
            let mut piece = (0..3).fold(square.to_vec(), within);
            if area_about(&piece, &across).is_positive() {
                let least = (0..piece.len()).min_by_key(|&at| &piece[at]).unwrap();
                piece.rotate_left(least);
                pieces.insert(piece.iter().map(|corner| scene.place(corner)).collect());
            }
        }
        let edges: BTreeSet<_> = pieces.iter().flat_map(|piece| around(piece)).collect();
        let border = edges.iter().filter(|(from, to)| !edges.contains(&(to, from)));
        let area: Q = pieces.iter().map(|piece| area_about(piece, &normal)).sum();

        let outside = scene.outside_of(&cubes);
        let got = in_parts(scene, &outside).section(&plane, 99, 12, Deadline::NEVER).unwrap();
        let in_units = |area: &Q| root(&(area * area / dot(&normal, &normal) / q(4)));
        assert_proven(&got.area, &in_units(&area), 12, &q(0));
        assert_proven(&got.perimeter, &border.map(|(from, to)| root(&apart(from, to))).sum(), 12, &q(0));
        let mut enclosed = q(0);
        for ring in &got.loops.first {
            let corners: Polygon = ring.points().map(|point| plain(&point)).collect();
            let sides: Polygon = around(&corners).map(|(from, to)| sub(to, from)).collect();
            assert!(around(&sides).all(|(a, b)| !is_null(&cross(a, b))));
            assert_eq!(BTreeSet::from_iter(&corners).len(), corners.len());
            assert_eq!(
                (area_about(&corners, &normal).is_negative(), Some(&ring.bounds)),
                (ring.is_hole, bounds(&corners).as_ref())
            );
            assert_proven(&ring.area, &in_units(&area_about(&corners, &normal)), 12, &q(0));
            let weight =
                |a: &Vector, b: &Vector| dot(&cross(&sub(a, &corners[0]), &sub(b, &corners[0])), &normal);
            let center: Vector = from_fn(|axis| {
                around(&corners)
                    .map(|(a, b)| weight(a, b) * (&a[axis] + &b[axis] + &corners[0][axis]))
                    .sum::<Q>()
                    / q(3)
                    / area_about(&corners, &normal)
            });
            let furthest = corners.iter().map(|corner| apart(corner, &center)).max().unwrap();
            assert!(apart(&center, &plain(&ring.center)) <= &furthest / q(10).pow(24));
            if corners.len() <= 8 {
                assert_proven(&ring.outer_diameter, &root(&squared_outer_diameter(&corners)), 11, &q(0));
            }
            let reach = |at: &Vector| {
                around(&corners).map(|(a, b)| apart(at, &nearest_between(a, b, at))).min().unwrap()
            };
            assert_proven(&ring.inner_diameter, &root(&(reach(&plain(&ring.inner_center)) * q(4))), 9, &q(0));
            enclosed += area_about(&corners, &normal);
        }
        assert_eq!(enclosed, area);
        holes += got.hole_count;
    });
    assert!(holes >= 2, "the scenes are too tame: {holes}");
}
