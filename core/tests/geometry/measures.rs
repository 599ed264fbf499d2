use std::array::from_fn;

use exact_geometry_core::{
    Deadline, MassProperties, Number, TetrahedraMeasures, TetrahedralMesh, Tetrahedron,
};
use fastrand::Rng;

use crate::plain::{Q, Vector, cross, dot, number, point, q, sub, vertices};
use crate::scenes::for_scenes;
use crate::seed::seeded;

fn measure(points: &[Vector], cells: &[[u32; 4]], densities: &[Q]) -> TetrahedraMeasures {
    let mesh = TetrahedralMesh::new(vertices(points), cells.to_vec()).unwrap();
    mesh.with_densities(densities.iter().map(number).collect()).unwrap().measure(Deadline::NEVER).unwrap()
}

fn signed_volume([a, b, c, d]: &[&Vector; 4]) -> Q {
    dot(&sub(b, a), &cross(&sub(c, a), &sub(d, a))) / q(6)
}

/// By the quadrature that is exact for quadratics: -1/20 at each corner and 1/5 at the middle of each edge.
/// It gives the mass and, unless that is zero, the centre and the inertia.
pub fn plain_mass_properties(cells: &[[&Vector; 4]], masses: &[Q]) -> (Q, Option<(Vector, [Vector; 3])>) {
    let mut samples: Vec<(Q, Vector)> = Vec::new();
    for (cell, mass) in cells.iter().zip(masses) {
        for (i, j) in (0..4).flat_map(|i| (i..4).map(move |j| (i, j))) {
            samples.push((
                mass / q(if i == j { -20 } else { 5 }),
                from_fn(|k| (&cell[i][k] + &cell[j][k]) / q(2)),
            ));
        }
    }
    let integral = |of: &dyn Fn(&Vector) -> Q| samples.iter().map(|(weight, at)| weight * of(at)).sum::<Q>();
    let mass = integral(&|_| q(1));
    if mass == q(0) {
        return (mass, None);
    }
    let center: Vector = from_fn(|i| integral(&|at| at[i].clone()) / &mass);
    let second: [Vector; 3] =
        from_fn(|i| from_fn(|j| integral(&|at| &at[i] * &at[j]) - &mass * &center[i] * &center[j]));
    let trace: Q = (0..3).map(|i| &second[i][i]).sum();
    (mass, Some((center, from_fn(|i| from_fn(|j| &trace * q((i == j).into()) - &second[i][j])))))
}

fn assert_mass_properties(ours: &MassProperties, cells: &[[&Vector; 4]], masses: &[Q]) {
    let (mass, spread) = plain_mass_properties(cells, masses);
    let (center, inertia) =
        spread.map(|(center, inertia)| (point(&center), inertia.each_ref().map(point))).unzip();
    assert_eq!(ours.mass, number(&mass));
    assert_eq!((&ours.center_of_mass, &ours.inertia), (&center, &inertia));
}

fn assert_measures_agree(points: &[Vector], indices: &[[u32; 4]], densities: &[Q]) {
    let ours = measure(points, indices, densities);
    let cells: Vec<[&Vector; 4]> =
        indices.iter().map(|cell| cell.map(|index| &points[index as usize])).collect();
    let volumes: Vec<Q> = cells.iter().map(signed_volume).collect();
    let quality = |at: usize| {
        let twice: Q = cells[at].iter().flat_map(|a| cells[at].map(|b| dot(&sub(a, b), &sub(a, b)))).sum();
        if twice == q(0) { q(0) } else { q(15552) * volumes[at].pow(2) / (twice / q(2)).pow(3) }
    };
    let least = |of: &dyn Fn(usize) -> Q| {
        (0..cells.len()).map(|at| (of(at), at)).min().map(|(x, at)| (at, number(&x)))
    };
    let those = |keep: fn(&Q) -> bool| (0..cells.len()).filter(|&at| keep(&volumes[at])).collect::<Vec<_>>();

    assert_eq!(ours.signed_volume, number(&volumes.iter().sum()));
    assert_eq!(ours.volume, number(&volumes.iter().map(Q::abs).sum()));
    assert_eq!((ours.negative, ours.degenerate), (those(Q::is_negative), those(|volume| *volume == q(0))));
    assert_eq!((ours.smallest, ours.flattest), (least(&|at| volumes[at].abs()), least(&quality)));
    let masses: Vec<Q> =
        volumes.iter().zip(densities).map(|(volume, density)| volume.abs() * density).collect();
    assert_mass_properties(&ours.mass_properties, &cells, &masses);
}

#[test]
fn tetrahedra_agree_with_plain_rationals() {
    for_scenes(100, |scene| {
        let (points, cells) = scene.cells(6);
        let densities: Vec<Q> =
            cells.iter().map(|_| q(scene.rng.i64(1..99)) / q(scene.rng.i64(9..12))).collect();
        assert_measures_agree(&points, &cells, &densities);
    });
}

/// A decimal of up to that many digits that stays one, since it does not reduce.
fn decimal(rng: &mut Rng, digits: u32, places: i32) -> Q {
    let most = 10_i64.pow(digits - 1);
    q(rng.i64(-most..most) * 10 + 3) / q(10).pow(places)
}

#[test]
fn cells_of_every_width_mix_in_one_mesh() {
    let mut rng = seeded(1);
    for _ in 0..40 {
        let usual = rng.choice([(7, 6), (11, 9), (12, 3), (17, 16), (18, 22)]).unwrap();
        let coordinate = |rng: &mut Rng| {
            let (digits, places) = if rng.u8(..12) == 0 { (rng.u32(1..19), rng.i32(0..38)) } else { usual };
            decimal(rng, digits, places)
        };
        let points: Vec<Vector> = (0..9).map(|_| from_fn(|_| coordinate(&mut rng))).collect();
        let cells: Vec<[u32; 4]> = (0..6).map(|first| [0, 1, 2, 3].map(|step| first + step)).collect();
        let densities: Vec<Q> = cells.iter().map(|_| coordinate(&mut rng).abs()).collect();
        assert_measures_agree(&points, &cells, &densities);
    }
}

#[test]
fn the_largest_values_on_a_grid_do_not_overflow_its_sums() {
    const COPIES: usize = 4200;
    // The finest value fixes the unit, and the others lie on both sides of 38, 80 and 126 bits in it.
    let narrow = [37, 38, 39, 41].map(|bits| (q(1), q((1 << bits) - 1)));
    let wide = [-6, -7, -8, -19, -20, -21].map(|exponent| (q(10).pow(exponent), q(6 * 10_i64.pow(17) + 1)));
    for (unit, size) in narrow.into_iter().chain(wide) {
        let signs = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [1, 1, -1]];
        let mut points: Vec<Vector> = signs.iter().map(|signs| signs.map(|sign| &size * q(sign))).collect();
        points.push(from_fn(|_| unit.clone()));
        let mut densities = vec![size.clone(); COPIES];
        densities[0] = unit;
        let total: Q = densities.iter().sum();
        let many = measure(&points, &[[0, 1, 2, 3]; COPIES], &densities);
        let cell = from_fn(|corner| &points[corner]);
        assert_mass_properties(&many.mass_properties, &[cell], &[signed_volume(&cell).abs() * total]);
    }
}

#[test]
fn a_solid_measures_what_its_tetrahedra_do() {
    for_scenes(60, |scene| {
        let (cubes, mut mesh) = scene.heap();
        let mut points = Vec::new();
        let mut cells = Vec::new();
        for cube in &cubes.0 {
            let first = points.len() as u32;
            points.extend(
                (0..8).map(|corner: i64| scene.place(&from_fn(|axis| q(cube[axis] + (corner >> axis & 1))))),
            );
            let paths = [[1, 3], [1, 5], [2, 3], [2, 6], [4, 5], [4, 6]];
            cells.extend(paths.map(|[b, c]| [0, b, c, 7].map(|corner| first + corner)));
        }
        let is_inward = scene.rng.bool();
        mesh.triangles.iter_mut().filter(|_| is_inward).for_each(|corners| corners.swap(1, 2));

        let density = q(157) / q(20);
        let parts = measure(&points, &cells, &vec![density.clone(); cells.len()]);
        let whole = mesh.ours().measure(&number(&density), Deadline::NEVER).unwrap();
        assert_eq!(whole.signed_volume, if is_inward { -parts.volume } else { parts.volume });
        assert_eq!(whole.mass_properties, parts.mass_properties);
    });
}

#[test]
fn swapping_two_corners_flips_the_sign() {
    for_scenes(200, |scene| {
        let corners: [Vector; 4] = from_fn(|_| scene.point());
        let mut swapped = corners.clone();
        let first = scene.rng.usize(..4);
        swapped.swap(first, (first + scene.rng.usize(1..4)) % 4);
        let volume = |corners: &[Vector; 4]| Tetrahedron::new(corners.each_ref().map(point)).signed_volume();
        assert_eq!(volume(&corners), number(&signed_volume(&corners.each_ref())));
        assert_eq!(volume(&corners) + volume(&swapped), Number::from(0));
    });
}
