//! Floats in, and floats out.

use exact_geometry_core::{Deadline, Mesh, Number, Solid, Surface};
use fastrand::Rng;

use crate::distances::{apart, nearest_on};
use crate::placement::in_parts;
use crate::plain::{PlainMesh, PlainRay, Q, Vector, number, point, q};
use crate::plain_solids::proper_faces;
use crate::rays::options;
use crate::scenes::{Scene, for_scenes};
use crate::seed::seeded;

#[test]
fn floats_come_back_as_they_went_in() {
    let mut rng = seeded(1);
    let mut finite =
        std::iter::repeat_with(|| f64::from_bits(rng.u64(..) >> rng.choice([0, 0, 12]).unwrap()))
            .filter(|float| float.is_finite());
    let points: Vec<[f64; 3]> = (0..300).map(|_| [(); 3].map(|()| finite.next().unwrap())).collect();
    let mesh = Mesh::from_f64(&points, &[[2, 0, 299]]).unwrap();
    assert_eq!(mesh.vertices().map(|point| point.map(|it| it.to_f64())).collect::<Vec<_>>(), points);
    assert_eq!(mesh.triangles().collect::<Vec<_>>(), [[2, 0, 299]]);
}

#[test]
fn a_number_rounds_to_the_nearest_float_and_a_tie_to_the_even_one() {
    let mut rng = seeded(2);
    for _ in 0..2000 {
        let choices = [rng.u64(..f64::MAX.to_bits()), rng.u64(..9), 1_f64.to_bits()];
        let bits = rng.choice(choices).unwrap();
        let [low, high] = [bits, bits + 1].map(f64::from_bits);
        let [from, to] = [low, high].map(|float| Q::from_float(float).unwrap());
        let lean = rng.i64(-1..=1);
        let value = (&from + &to) / q(2) + (to - from) * q(lean) / q(3).pow(rng.i32(1..60));
        let want = if lean > 0 || lean == 0 && bits % 2 == 1 { high } else { low };
        assert_eq!([number(&value).to_f64(), number(&-value).to_f64()], [want, -want]);
    }
    assert_eq!("1e400".parse::<Number>().unwrap().to_f64(), f64::INFINITY);
    assert_eq!("-2/3".parse::<Number>().unwrap().to_f64(), -2.0 / 3.0);
}

const NEVER: Deadline = Deadline::NEVER;

fn exact(floats: &[f64; 3]) -> Vector {
    floats.map(|float| Q::from_float(float).unwrap())
}

fn exact_ray(origin: &[f64; 3], direction: &[f64; 3]) -> PlainRay {
    PlainRay { origin: exact(origin), direction: exact(direction), t_min: q(0), t_max: None }
}

fn is_close(got: f64, want: f64) -> bool {
    got == want || (got - want).abs() <= 1e-9 * want
}

/// From the lattice to floats. Ties survive it, or become near misses.
fn float_map(rng: &mut Rng) -> impl Fn(&Vector) -> [f64; 3] + use<> {
    let scale = rng.choice([1.0, 1.0, 0.1, 1e-12, 3e20, 1e-120]).unwrap();
    let shift = rng.choice([0.0, 0.0, 1000.3, 4e6, 1e12]).unwrap();
    let shear = rng.choice([0.0, 0.0, 0.37, 900.0]).unwrap();
    move |point| {
        let [x, y, z] = point.each_ref().map(|it| it.to_f64().unwrap());
        [x + shear * z + shift, y - shear * z, z].map(|it| it * scale)
    }
}

fn in_floats(mesh: PlainMesh, map: impl Fn(&Vector) -> [f64; 3]) -> PlainMesh {
    PlainMesh { points: mesh.points.iter().map(|it| exact(&map(it))).collect(), ..mesh }
}

/// On the half lattice, or anywhere near it.
fn spot(scene: &mut Scene) -> Vector {
    let reach = scene.rng.choice([0, 0, 1, 500, 500, 1 << 35]).unwrap();
    scene.half_lattice().map(|it| it + q(scene.rng.i64(-reach..=reach)) / q(1000))
}

#[test]
fn rays_from_arrays_agree_with_plain_rationals() {
    let mut hit_count = 0;
    for_scenes(60, |scene| {
        let map = float_map(&mut scene.rng);
        let mesh = if scene.rng.bool() { scene.unplaced_triangles(20) } else { scene.unplaced_bodies(2) };
        let mesh = in_floats(mesh, &map);
        let ray = |_| {
            let [from, to] = [spot(scene), spot(scene)].map(|it| map(&it));
            (from, [0, 1, 2].map(|axis| to[axis] - from[axis]))
        };
        let (origins, directions): (Vec<_>, Vec<_>) = (0..6).map(ray).filter(|it| it.1 != [0.0; 3]).unzip();
        let hits = in_parts(scene, &mesh).cast_rays(&origins, &directions, NEVER).unwrap();
        let faces = mesh.faces();
        for (row, (origin, direction)) in origins.iter().zip(&directions).enumerate() {
            let ray = exact_ray(origin, direction);
            let touches =
                (0..).zip(&faces).filter_map(|(index, face)| Some((face.as_ref()?.touch(&ray)?.0, index)));
            let (t, face) =
                touches.min().map_or((f64::INFINITY, -1), |(t, face)| (t.to_f64().unwrap(), face));
            assert_eq!(hits.faces[row], face);
            assert!(is_close(hits.t[row], t), "{} for {t}", hits.t[row]);
            hit_count += usize::from(face >= 0);
        }
    });
    assert!(hit_count > 60, "{hit_count}");
}

/// The other tree is checked against plain rationals, which would be too slow for meshes that need cutting.
#[test]
fn the_tree_for_many_rays_loses_no_graze_of_a_sliver() {
    let mut rng = seeded(3);
    for _ in 0..12 {
        let reach = rng.choice([1.0, 50.0, 1e6]).unwrap();
        let mut near = |to: [f64; 3], reach: f64| to.map(|it| it + reach * (rng.f64() - 0.5));
        let mut points = Vec::new();
        for _ in 0..400 {
            let start = near([0.0; 3], 1.0);
            points.extend([start, near(start, 1e-3), near(start, 1.0)]);
        }
        let triangles: Vec<[u32; 3]> = (0..400).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();
        let origins: Vec<_> = (0..60).map(|_| near([0.0; 3], reach)).collect();
        let aim = |from: &[f64; 3]| {
            let first = 3 * rng.usize(..400);
            let share = rng.choice([0.0, 0.25, 0.5, 1.0]).unwrap();
            let [a, b, c] = [0, 1, 2].map(|corner| points[first + corner]);
            [0, 1, 2].map(|axis| (a[axis] + b[axis]) / 2.0 * (1.0 - share) + c[axis] * share - from[axis])
        };
        let directions: Vec<_> = origins.iter().map(aim).collect();
        let [prepared, fresh] = [(); 2].map(|()| Mesh::from_f64(&points, &triangles).unwrap());
        let hits = prepared.cast_rays(&origins, &directions, NEVER).unwrap();
        for (row, (origin, direction)) in origins.iter().zip(&directions).enumerate() {
            let ray = exact_ray(origin, direction);
            let cast = |mesh| {
                Surface::new(mesh, NEVER).unwrap().cast(&ray.ours(), options(false, false), NEVER).unwrap()
            };
            let all = cast(&fresh);
            assert_eq!(cast(&prepared), all);
            assert_eq!(hits.faces[row], all.first().map_or(-1, |hit| hit.face as i64));
        }
    }
}

#[test]
fn closest_points_from_arrays_agree_with_plain_rationals() {
    for_scenes(30, |scene| {
        let map = float_map(&mut scene.rng);
        let mesh = in_floats(scene.unplaced_bodies(2), &map);
        let faces = proper_faces(&mesh);
        let points: Vec<_> = (0..3).map(|_| map(&spot(scene))).collect();
        let got = in_parts(scene, &mesh).closest_points(&points, NEVER).unwrap();
        for (row, to) in points.iter().map(exact).enumerate() {
            let feet = faces.iter().map(|face| (nearest_on(face, &to), face.0));
            let (square, face, on) = feet.map(|(on, face)| (apart(&on, &to), face, on)).min().unwrap();
            assert_eq!(got.faces[row], face);
            assert!(is_close(got.distances[row], square.to_f64().unwrap().sqrt()));
            assert!((0..3).all(|axis| (got.points[row][axis] - on[axis].to_f64().unwrap()).abs() <= 1e-9));
        }
    });
}

#[test]
fn points_from_arrays_are_located_as_exact_ones_are() {
    for_scenes(60, |scene| {
        let map = float_map(&mut scene.rng);
        let mesh = in_floats(scene.unplaced_bodies(3), &map);
        let mesh = in_parts(scene, &mesh);
        let solid = Solid::new(&mesh, NEVER).unwrap();
        let points: Vec<_> = (0..40).map(|_| map(&spot(scene))).collect();
        let want: Vec<_> = points.iter().map(|it| solid.locate(&point(&exact(it)), NEVER).unwrap()).collect();
        assert_eq!(solid.locate_points(&points, NEVER).unwrap(), want);
    });
}

#[test]
fn rays_at_the_corners_of_faces_finer_than_a_leaf_tells_apart_are_not_lost() {
    const SIDE: u32 = 150;
    let mut rng = seeded(4);
    for step in [1.0 / 150.0, 1e-4, 1e-5] {
        // A crumpled grid, and a far face that sets the size of the mesh.
        let mut points: Vec<[f64; 3]> = (0..SIDE * SIDE)
            .map(|at| [at % SIDE, at / SIDE, 0].map(|it| (f64::from(it) + 0.4 * rng.f64()) * step))
            .collect();
        let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
        let mut triangles: Vec<_> =
            cells.flat_map(|at| [[at, at + 1, at + SIDE], [at + 1, at + SIDE + 1, at + SIDE]]).collect();
        points.extend([[1.0, 1.0, -1.0], [0.9, 1.0, -1.0], [1.0, 0.9, -1.0]]);
        triangles.push([0, 1, 2].map(|corner| SIDE * SIDE + corner));
        let ray = |_| {
            let [a, b, c] = triangles[rng.usize(..triangles.len())].map(|it| points[it as usize]);
            let inward = rng.choice([0.0, 1e-9, 1e-3, 0.3]).unwrap();
            let target = [0, 1, 2].map(|axis| a[axis] + inward * (b[axis] + c[axis] - 2.0 * a[axis]));
            let origin = [(); 3].map(|()| 4.0 * rng.f64() - 2.0);
            (origin, [0, 1, 2].map(|axis| target[axis] - origin[axis]))
        };
        let (origins, directions): (Vec<_>, Vec<_>) = (0..300).map(ray).unzip();
        let mesh = Mesh::from_f64(&points, &triangles).unwrap();
        let hits = mesh.cast_rays(&origins, &directions, NEVER).unwrap();
        let surface = Surface::new(&mesh, NEVER).unwrap();
        for (row, (origin, direction)) in origins.iter().zip(&directions).enumerate() {
            let all =
                surface.cast(&exact_ray(origin, direction).ours(), options(false, false), NEVER).unwrap();
            let (face, t) =
                all.first().map_or((-1, f64::INFINITY), |it| (it.face as i64, it.interval.start.to_f64()));
            assert!(hits.faces[row] == face && is_close(hits.t[row], t), "row {row} for a step of {step}");
        }
    }
}
