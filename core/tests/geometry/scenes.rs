//! Random scenes on a small lattice, so that exact ties are common, carried to sizes where floats fail.

use std::array::from_fn;
use std::collections::BTreeSet;

use exact_geometry_core::Point;
use fastrand::Rng;

use crate::plain::{PlainMesh, PlainRay, Q, Vector, dot, plain, q, sub};
use crate::seed::seeded;

/// Runs `check` on that many scenes, and on a quarter as many more whose coordinates are binary floats. It names the
/// seed of one that fails, and fails if most are [skipped](Scene::skip).
pub fn for_scenes(count: u64, mut check: impl FnMut(&mut Scene)) {
    let plain = (0..count).map(|seed| (format!("seed {seed}"), Scene::new(seed)));
    let binary = (0..count / 4).map(|seed| (format!("binary seed {seed}"), Scene::binary(seed)));
    let mut skipped = 0;
    for (name, mut scene) in plain.chain(binary) {
        println!("{name}");
        check(&mut scene);
        skipped += u64::from(scene.is_skipped);
    }
    assert!(2 * skipped <= count + count / 4, "the test skipped {skipped} scenes, which is most of them");
}

/// An affine map that keeps orientation, from lattice space to the world.
pub struct Scene {
    pub rng: Rng,
    is_skipped: bool,
    scale: Vector,
    shift: Vector,
    shear: Q,
    /// What some coordinates are off by, to make near misses.
    pub nudge: Q,
}

impl Scene {
    fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        let power = |rng: &mut Rng, choices: &[(i64, i32)]| {
            let (base, exponent) = choices[rng.usize(..choices.len())];
            q(base).pow(exponent)
        };
        let ordinary =
            [(1, 0), (10, -1), (3, -1), (10, -6), (10, -17), (2, 31), (2, 37), (2, 52), (2, 62), (2, 126)];
        let extreme =
            [(10, 77), (10, 103), (10, 150), (10, 308), (10, -40), (10, -108), (10, -150), (10, -324)];
        let scales = if rng.u8(..6) == 0 { &extreme[..] } else { &ordinary[..] };
        let common = power(&mut rng, scales);
        let scale: Vector =
            from_fn(|_| if rng.u8(..5) == 0 { power(&mut rng, scales) } else { common.clone() });
        let shifts = [(0, 1), (0, 1), (0, 1), (7, -1), (10, 9), (-2, 53), (10, 15)];
        let shift = from_fn(|axis| power(&mut rng, &shifts) * &scale[axis]);
        let shear = if rng.bool() { q(0) } else { q(rng.i64(-9..=9)) / q(rng.choice([1, 7, 10]).unwrap()) };
        let nudge = power(&mut rng, &[(0, 1), (0, 1), (10, -15), (10, -17), (2, -70)]);
        Self { rng, is_skipped: false, scale, shift, shear, nudge }
    }

    /// Its points have up to 53 bits, as in a binary file, and mostly no short decimal.
    fn binary(seed: u64) -> Self {
        let mut rng = seeded(seed);
        let mantissa = q(rng.choice([1, 13_421_773, 5_592_405]).unwrap());
        let common =
            mantissa * q(2).pow(rng.choice([-27, -27, -24, -70, -190, -260, -1000, 40, 600]).unwrap());
        let scale: Vector = from_fn(|_| &common * q(2).pow(rng.choice([0, 0, 0, -45]).unwrap()));
        let shift = from_fn(|axis| &scale[axis] * q(rng.choice([0, 0, 3, 1 << 20]).unwrap()));
        let shear = q(rng.i64(-3..=3) * rng.i64(0..2)) / q(4);
        let nudge = q(rng.i64(0..2)) * q(2).pow(rng.choice([-22, -48]).unwrap());
        Self { rng, is_skipped: false, scale, shift, shear, nudge }
    }

    /// For a test that returns before it has asserted anything.
    pub fn skip(&mut self) {
        self.is_skipped = true;
    }

    pub fn lattice(&mut self) -> Vector {
        from_fn(|_| q(self.rng.i64(-2..=2)))
    }

    pub fn half_lattice(&mut self) -> Vector {
        from_fn(|_| q(self.rng.i64(-3..=5)) / q(2))
    }

    pub fn place_vector(&mut self, vector: &Vector) -> Vector {
        let [x, y, z] =
            from_fn(|axis| &vector[axis] + &self.nudge * q(self.rng.choice([0, 0, 0, 1, -1]).unwrap()));
        let sheared = [x + &self.shear * &y, y + &self.shear * &z, z];
        from_fn(|axis| &sheared[axis] * &self.scale[axis])
    }

    pub fn place(&mut self, point: &Vector) -> Vector {
        let placed = self.place_vector(point);
        from_fn(|axis| &placed[axis] + &self.shift[axis])
    }

    pub fn point(&mut self) -> Vector {
        let point = self.lattice();
        self.place(&point)
    }

    /// A ray in lattice space.
    pub fn unplaced_ray(&mut self) -> PlainRay {
        let origin = self.half_lattice();
        let direction = if self.rng.bool() { self.lattice() } else { sub(&self.half_lattice(), &origin) };
        if direction == from_fn(|_| q(0)) {
            return self.unplaced_ray();
        }
        let t_min = q(self.rng.choice([0, 0, 0, 1]).unwrap()) / q(2);
        let t_max = (self.rng.u8(..3) == 0).then(|| q(self.rng.i64(1..=6)) / q(2));
        PlainRay { origin, direction, t_min, t_max }
    }

    pub fn place_ray(&mut self, ray: PlainRay) -> PlainRay {
        PlainRay { origin: self.place(&ray.origin), direction: self.place_vector(&ray.direction), ..ray }
    }

    pub fn ray(&mut self) -> PlainRay {
        let ray = self.unplaced_ray();
        self.place_ray(ray)
    }

    pub fn cells<const N: usize>(&mut self, most: usize) -> (Vec<Vector>, Vec<[u32; N]>) {
        let count = self.rng.u32(4..12);
        let points = (0..count).map(|_| self.point()).collect();
        (points, (0..self.rng.usize(..=most)).map(|_| from_fn(|_| self.rng.u32(..count))).collect())
    }

    pub fn soup(&mut self) -> PlainMesh {
        let (points, triangles) = self.cells(20);
        PlainMesh { points, triangles }
    }

    /// Boxes and tetrahedra in lattice space that cross, touch, nest and repeat. Some are inside out, and now and
    /// then one face is turned.
    pub fn unplaced_bodies(&mut self, most: u8) -> PlainMesh {
        let mut mesh = PlainMesh::default();
        let mut body = PlainMesh::default();
        for _ in 0..self.rng.u8(most.min(2)..=most) {
            if body.points.is_empty() || self.rng.u8(..6) > 0 {
                body = box_mesh(from_fn(|_| [self.rng.i64(-2..1), self.rng.i64(1..3)]));
                while body.points.len() == 8 && self.rng.u8(..3) > 0
                    || body.faces().iter().any(Option::is_none)
                {
                    body = PlainMesh {
                        points: (0..4).map(|_| self.lattice()).collect(),
                        triangles: vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]],
                    };
                }
            }
            if self.rng.u8(..4) == 0 {
                body.triangles.iter_mut().for_each(|corners| corners.reverse());
            }
            mesh.append(&body);
        }
        mesh.triangles[0][..if self.rng.u8(..7) == 0 { 2 } else { 0 }].reverse();
        mesh
    }

    pub fn place_mesh(&mut self, mesh: &PlainMesh) -> PlainMesh {
        self.nudge = q(0);
        PlainMesh {
            points: mesh.points.iter().map(|point| self.place(point)).collect(),
            triangles: mesh.triangles.clone(),
        }
    }

    /// Some unit cubes, and their outside, wound outwards, in which no two triangles share a vertex index.
    pub fn heap(&mut self) -> (Cubes, PlainMesh) {
        self.nudge = q(0);
        let cubes = self.cubes(13);
        let mesh = self.outside_of(&cubes);
        (cubes, mesh)
    }

    pub fn cubes(&mut self, most: u8) -> Cubes {
        Cubes((0..self.rng.u8(1..most + 1)).map(|_| from_fn(|_| self.rng.i64(-1..=1))).collect())
    }

    pub fn outside_of(&mut self, cubes: &Cubes) -> PlainMesh {
        let mut mesh = cubes.outside();
        mesh.points.iter_mut().for_each(|point| *point = self.place(point));
        mesh
    }

    /// A few triangles with an area, in lattice space.
    pub fn unplaced_triangles(&mut self, most: u32) -> PlainMesh {
        let count = self.rng.u32(1..=most);
        let mesh = PlainMesh {
            points: (0..count + 2).map(|_| self.lattice()).collect(),
            triangles: (0..count).map(|at| [at, at + 1, at + 2]).collect(),
        };
        if mesh.faces().iter().all(Option::is_some) { mesh } else { self.unplaced_triangles(most) }
    }
}

/// A map that keeps shapes, from lattice space to the world. Distances can then be worked out in short numbers.
pub struct Similarity {
    pub scale: Q,
    rows: [Vector; 3],
    shift: Vector,
}

impl Similarity {
    pub fn new(scene: &mut Scene) -> Self {
        let [w, x, y, z]: [i64; 4] =
            if scene.rng.bool() { [1, 0, 0, 0] } else { from_fn(|_| scene.rng.i64(1..5)) };
        let rows = [
            [w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)],
            [2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)],
            [2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z],
        ];
        let scale = scene.scale[0].clone();
        let rows = rows.map(|row| row.map(|entry| q(entry) * &scale / q(w * w + x * x + y * y + z * z)));
        Self { shift: from_fn(|axis| &scene.shift[axis] / &scene.scale[axis] * &scale), scale, rows }
    }

    pub fn vector(&self, vector: &Vector) -> Vector {
        self.rows.each_ref().map(|row| dot(row, vector))
    }

    pub fn point(&self, point: &Vector) -> Vector {
        let turned = self.vector(point);
        from_fn(|axis| &turned[axis] + &self.shift[axis])
    }

    pub fn mesh(&self, mesh: &PlainMesh) -> PlainMesh {
        PlainMesh {
            points: mesh.points.iter().map(|point| self.point(point)).collect(),
            triangles: mesh.triangles.clone(),
        }
    }

    pub fn back(&self, point: &Point) -> Vector {
        let offset = sub(&plain(point), &self.shift);
        from_fn(|axis| dot(&self.rows.each_ref().map(|row| row[axis].clone()), &offset) / self.scale.pow(2))
    }
}

/// Wound outwards, from the two ends on each axis. Its lid comes last.
pub fn box_mesh(ends: [[i64; 2]; 3]) -> PlainMesh {
    let points = (0..8).map(|corner: usize| from_fn(|axis| q(ends[axis][corner >> axis & 1]))).collect();
    let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    PlainMesh { points, triangles: quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect() }
}

/// The least corners of unit cubes in lattice space.
pub struct Cubes(pub BTreeSet<[i64; 3]>);

impl Cubes {
    /// In lattice space.
    pub fn outside(&self) -> PlainMesh {
        let mut mesh = PlainMesh::default();
        for (cube, axis, side) in
            self.0.iter().flat_map(|cube| (0..6).map(move |i| (cube, i / 2, i as i64 % 2)))
        {
            if self.0.contains(&from_fn(|i| cube[i] + (2 * side - 1) * i64::from(i == axis))) {
                continue;
            }
            for half in [[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]] {
                let first = mesh.points.len() as u32;
                for (u, v) in half {
                    let offset = if side == 1 { [side, u, v] } else { [side, v, u] };
                    mesh.points.push(from_fn(|i| q(cube[i] + offset[(i + 3 - axis) % 3])));
                }
                mesh.triangles.push([first, first + 1, first + 2]);
            }
        }
        mesh
    }

    /// How many of the eight octants around `point` are filled: all inside, none outside.
    pub fn octants_at(&self, point: &Vector) -> usize {
        let cell = |x: &Q, is_above: bool| if is_above { x.floor() } else { x.ceil() - q(1) };
        let is_filled = |octant: &usize| {
            let corner: Vector = from_fn(|axis| cell(&point[axis], octant >> axis & 1 == 1));
            self.0.iter().any(|cube| cube.map(q) == corner)
        };
        (0..8).filter(is_filled).count()
    }
}
