use std::array::from_fn;

use exact_geometry_core::{CastOptions, Deadline, Mesh, Number, Solid, Surface, Transform};

use crate::plain::{PlainMesh, Q, Vector, cross, dot, number, point, q};
use crate::scenes::{Scene, for_scenes};
use crate::seed::seeded;

const NEVER: Deadline = Deadline::NEVER;

/// The same mesh in the world, but perhaps held in some other frame and placed.
pub fn held_elsewhere(scene: &mut Scene, mesh: &PlainMesh) -> Mesh {
    let rows: [Vector; 3] = match scene.rng.u8(..3) {
        0 => return mesh.ours(),
        1 => [[3, -4, 0], [4, 3, 0], [0, 0, 5]].map(|row| row.map(|x| q(x) / q(7))),
        _ => from_fn(|_| scene.lattice()),
    };
    let determinant = dot(&rows[0], &cross(&rows[1], &rows[2]));
    if determinant == q(0) {
        return held_elsewhere(scene, mesh);
    }
    let (shift, columns): (_, [Vector; 3]) = (scene.point(), from_fn(|i| from_fn(|j| rows[j][i].clone())));
    let in_frame =
        |at: &Vector| crate::plain::solve(columns.each_ref(), &crate::plain::sub(at, &shift)).unwrap();
    let mut own =
        PlainMesh { points: mesh.points.iter().map(in_frame).collect(), triangles: mesh.triangles.clone() };
    own.triangles.iter_mut().filter(|_| determinant.is_negative()).for_each(|corners| corners.reverse());
    let matrix = from_fn(|row| from_fn(|at| number(rows[row].get(at).unwrap_or(&shift[row]))));
    own.ours().placed(&Transform::new(matrix).unwrap())
}

/// The same faces in up to three parts, which need not be closed, each in a frame of its own.
pub fn in_parts(scene: &mut Scene, mesh: &PlainMesh) -> Mesh {
    let size = mesh.triangles.len().div_ceil(scene.rng.usize(1..4)).max(1);
    let part = |triangles: &[[u32; 3]]| {
        held_elsewhere(scene, &PlainMesh { triangles: triangles.into(), ..mesh.clone() })
    };
    Mesh::joined(&mesh.triangles.chunks(size).map(part).collect::<Vec<_>>()).unwrap()
}

#[test]
fn placed_parts_answer_as_the_plain_mesh_does() {
    for_scenes(40, |scene| {
        let plain = scene.heap().1;
        let flat = plain.ours();
        let parts = in_parts(scene, &plain);
        assert_eq!(parts.measure(&3.into(), NEVER).unwrap(), flat.measure(&3.into(), NEVER).unwrap());
        let solids = [&flat, &parts].map(|mesh| Solid::new(mesh, NEVER).unwrap());
        for _ in 0..4 {
            let ray = scene.ray().ours();
            let spot = scene.half_lattice();
            let spot = point(&scene.place(&spot));
            let [want, got] = solids.each_ref().map(|solid| {
                let (mut hits, inside) = solid.cast(&ray, CastOptions::default(), NEVER).unwrap();
                // Each part here has all the vertices.
                hits.iter_mut().for_each(|hit| {
                    hit.vertex_indices = hit.vertex_indices.map(|at| at % plain.points.len() as u32)
                });
                (hits, inside, solid.locate(&spot, NEVER).unwrap())
            });
            assert_eq!(got, want);
            let [want, got] =
                [&flat, &parts].map(|mesh| mesh.scan(&ray, NEVER).map(Result::unwrap).collect::<Vec<_>>());
            assert_eq!(got, want);
        }
    });
}

#[test]
fn clones_answer_alike_on_several_threads() {
    for_scenes(4, |scene| {
        let mesh = scene.heap().1.ours();
        let ray = scene.ray().ours();
        let cast = |mesh: Mesh| {
            Surface::new(&mesh, NEVER).unwrap().cast(&ray, CastOptions::default(), NEVER).unwrap()
        };
        let found = std::thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(|| cast(mesh.clone()))).map(|it| it.join().unwrap())
        });
        assert!(found.iter().all(|hits| *hits == found[0]));
    });
}

#[test]
fn a_rotation_is_rigid_keeps_its_axis_and_is_near_the_true_one() {
    let mut rng = seeded(1);
    for _ in 0..300 {
        let axis: [i64; 3] = [rng.i64(1..9), rng.i64(-9..9), rng.i64(-9..9) * rng.i64(0..2)];
        let hundredths = rng.choice([18_000, 9000, 0, -12_000, rng.clone().i64(-40_000..40_000)]).unwrap();
        let size = q(10).pow(rng.choice([0, 350, -350]).unwrap());
        let degrees = q(hundredths) / q(100) + q(360) * q(10).pow(rng.i32(0..30));
        let turn = Transform::rotation(&point(&axis.map(|x| q(x) * &size)), &number(&degrees)).unwrap();
        let image = |vector: [i64; 3]| turn.apply(&vector.map(Number::from)).each_ref().map(Q::from);
        let columns: [Vector; 3] = from_fn(|i| image(from_fn(|j| i64::from(i == j))));
        assert_eq!((image(axis), cross(&columns[0], &columns[1])), (axis.map(q), columns[2].clone()));
        assert_eq!(
            [dot(&columns[0], &columns[0]), dot(&columns[1], &columns[1]), dot(&columns[0], &columns[1])],
            [1, 1, 0].map(q)
        );

        let length = (axis.iter().map(|x| x * x).sum::<i64>() as f64).sqrt();
        let u = axis.map(|x| x as f64 / length);
        let (sin, cos) = (hundredths as f64 / 100.0).to_radians().sin_cos();
        for (row, column) in (0..9).map(|at| (at / 3, at % 3)) {
            let skew = [[0.0, -u[2], u[1]], [u[2], 0.0, -u[0]], [-u[1], u[0], 0.0]][row][column];
            let want = cos * f64::from(row == column) + sin * skew + (1.0 - cos) * u[row] * u[column];
            assert!((columns[column][row].to_f64().unwrap() - want).abs() < 5e-13, "{axis:?} by {degrees}");
        }
    }
    for (degrees, want) in [(90, [1, -3, 2]), (180, [1, -2, -3]), (-90, [1, 3, -2]), (720, [1, 2, 3])] {
        let turn = Transform::rotation(&[7, 0, 0].map(Number::from), &degrees.into()).unwrap();
        assert_eq!(turn.apply(&[1, 2, 3].map(Number::from)), want.map(Number::from));
    }
}
