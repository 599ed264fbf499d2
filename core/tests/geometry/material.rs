use std::array::from_fn;

use exact_geometry_core::{Deadline, MaterialMeasures, Mesh, Number, Solid, Transform};

use crate::measures::plain_mass_properties;
use crate::placement::in_parts;
use crate::plain::{PlainMesh, Q, Vector, cross, dot, q, sub};
use crate::plain_solids::{area, outline};
use crate::scenes::{box_mesh, for_scenes};
use crate::seed::seeded;

const NEVER: Deadline = Deadline::NEVER;

fn material(mesh: &Mesh, digits: u8) -> MaterialMeasures {
    Solid::new(mesh, NEVER).unwrap().measure(&1.into(), digits, NEVER).unwrap()
}

/// `got` is within a thousandth of the last digit, or is 0 for something `negligible`.
#[track_caller]
pub fn assert_proven(got: &Number, want: &Q, digits: u8, negligible: &Q) {
    let got = Q::from(got);
    let allowed = want.abs() / q(10).pow(i32::from(digits) + 3);
    assert!((&got - want).abs() <= allowed || got == q(0) && want.abs() <= *negligible, "{got} for {want}");
}

/// Each face's cone from the first corner, and its signed volume.
pub fn cones(outline: &PlainMesh) -> (Vec<[&Vector; 4]>, Vec<Q>) {
    let cells: Vec<_> = outline
        .triangles
        .iter()
        .map(|&[a, b, c]| [0, a, b, c].map(|at| &outline.points[at as usize]))
        .collect();
    let volume = |[a, b, c, d]: &[&Vector; 4]| dot(&sub(b, a), &cross(&sub(c, a), &sub(d, a))) / q(6);
    let volumes = cells.iter().map(volume).collect();
    (cells, volumes)
}

fn assert_measures(got: &MaterialMeasures, outline: &PlainMesh, digits: u8) {
    let (cells, volumes) = cones(outline);
    let zero = q(0);
    let (mass, spread) = plain_mass_properties(&cells, &volumes);
    assert_proven(&got.signed_volume.abs(), &mass, digits, &zero);
    assert_proven(&got.mass_properties.mass, &mass, digits, &zero);
    assert_proven(&got.area, &area(outline), digits, &zero);
    let Some((center, inertia)) = spread else { return assert!(got.mass_properties.inertia.is_none()) };
    let size = outline.points.iter().flat_map(|point| sub(point, &center)).map(|x| x.abs()).max().unwrap();
    let largest = inertia.as_flattened().iter().max().unwrap();
    let tiny = q(10).pow(-30);
    for i in 0..3 {
        assert_proven(
            &got.mass_properties.center_of_mass.as_ref().unwrap()[i],
            &center[i],
            digits,
            &(&size * &tiny),
        );
        for (got, want) in got.mass_properties.inertia.as_ref().unwrap()[i].iter().zip(&inertia[i]) {
            assert_proven(got, want, digits, &(largest * &tiny));
        }
    }
}

#[test]
fn the_material_of_crossing_bodies_agrees_with_plain_rationals() {
    let mut differing = 0;
    for_scenes(24, |scene| {
        let unplaced = scene.unplaced_bodies(3);
        let digits = scene.rng.choice([17, 17, 3, 40]).unwrap();
        // An affine map keeps the outline, which is far quicker to find on the lattice.
        let plain = scene.place_mesh(&unplaced);
        let want = scene.place_mesh(&outline(&[&unplaced]));
        for mesh in [plain.ours(), in_parts(scene, &plain)] {
            assert_measures(&material(&mesh, digits), &want, digits);
            if let Ok(sums) = mesh.measure(&1.into(), NEVER) {
                let is_right = Q::from(&sums.mass_properties.mass) == cones(&want).1.iter().sum();
                assert!(is_right || mesh.may_overlap(NEVER).unwrap());
                differing += usize::from(!is_right);
            }
        }
    });
    assert!(differing >= 6, "the scenes are too tame: {differing}");
}

#[test]
fn bodies_that_miss_each_other_by_a_hair_agree_with_plain_rationals() {
    for_scenes(6, |scene| {
        // Two boxes would cut each other into more slivers than plain rationals can take quickly.
        let mut mesh =
            std::iter::repeat_with(|| scene.unplaced_bodies(2)).find(|it| it.triangles.len() <= 16).unwrap();
        let hair = q(10).pow(scene.rng.choice([-9, -17, -70]).unwrap());
        mesh.points
            .iter_mut()
            .for_each(|point| point[scene.rng.usize(..3)] += &hair * q(scene.rng.i64(-1..2)));
        // The exact corners have unrelated denominators, whose sum takes minutes. This grid is far below any digit.
        let mut want = outline(&[&mesh]);
        let grid = q(2).pow(400);
        want.points.as_flattened_mut().iter_mut().for_each(|x| *x = (&*x * &grid).round() / &grid);
        assert_measures(&material(&mesh.ours(), 17), &want, 17);
    });
}

#[test]
fn a_heap_of_boxes_measures_its_cells_in_any_order_and_pose() {
    const SIDE: i64 = 7;
    let mut rng = seeded(1);
    for _ in 0..12 {
        let mut span = || (rng.i64(0..SIDE), rng.i64(1..4)).into();
        let boxes: Vec<[[i64; 2]; 3]> =
            (0..25).map(|_| from_fn(|_| span()).map(|[low, size]: [i64; 2]| [low, low + size])).collect();
        let is_filled = |cell: [i64; 3]| {
            boxes.iter().any(|it| (0..3).all(|axis| (it[axis][0]..it[axis][1]).contains(&cell[axis])))
        };
        let cells: Vec<[i64; 3]> =
            (0..1000).map(|at| [at / 100, at / 10 % 10, at % 10]).filter(|&cell| is_filled(cell)).collect();
        let beside = |cell: &[i64; 3], way: usize| {
            from_fn(|axis| cell[axis] + i64::from(axis == way / 2) * [-1, 1][way % 2])
        };
        let walls: usize =
            cells.iter().map(|cell| (0..6).filter(|&way| !is_filled(beside(cell, way))).count()).sum();

        let mut mesh = PlainMesh::default();
        boxes.iter().chain(&boxes[..3]).for_each(|ends| mesh.append(&box_mesh(*ends)));
        rng.shuffle(&mut mesh.triangles);
        let turn = Transform::rotation(&[1, 2, 3].map(Number::from), &rng.i64(1..360).into()).unwrap();
        let turned = mesh.points.iter().map(|it| turn.apply(&crate::plain::point(it))).collect();
        for mesh in
            [mesh.ours(), mesh.ours().placed(&turn), Mesh::new(turned, mesh.triangles.clone()).unwrap()]
        {
            let got = material(&mesh, 17);
            assert_eq!(
                [got.signed_volume, got.area].map(|it| it.to_decimal(17)),
                [cells.len(), walls].map(|it| it.to_string())
            );
        }
    }
}

#[test]
fn a_pin_of_many_sides_through_a_plate_counts_once() {
    // The corners lie on a parabola, so the pin is convex and each side cuts the plate.
    let sides = 200_u32;
    let mut pin = PlainMesh::default();
    for z in [-1, 3] {
        pin.points.extend((0..i64::from(sides)).map(|x| [q(x), q(x * x) / q(200), q(z)]));
    }
    for (at, next) in (0..sides).map(|at| (at, (at + 1) % sides)) {
        pin.triangles.extend([[at, next, sides + next], [at, sides + next, sides + at]]);
        pin.triangles.extend(
            [[0, next, at], [sides, sides + at, sides + next]].into_iter().filter(|_| at > 0 && next > 0),
        );
    }
    let alone = Q::from(&pin.ours().measure(&1.into(), NEVER).unwrap().signed_volume);
    assert!(!pin.ours().may_overlap(NEVER).unwrap());
    pin.append(&box_mesh([[-10, 990], [-10, 490], [0, 1]]));
    assert_proven(&material(&pin.ours(), 30).signed_volume, &(q(500_000) + alone * q(3) / q(4)), 30, &q(0));
}

#[test]
fn only_sound_nesting_passes_the_check() {
    let may_overlap =
        |bodies: &[(i64, i64, bool)]| crate::solids::bodies(bodies).ours().may_overlap(NEVER).unwrap();
    assert!(!may_overlap(&[(0, 40, true), (1, 30, false), (2, 9, true), (50, 1, true)]));
    assert!(!may_overlap(&[(0, 40, false), (1, 30, true)]));
    assert!(may_overlap(&[(0, 40, true), (1, 30, true)]));
    assert!(may_overlap(&[(0, 40, true), (1, 30, false), (2, 9, false)]));
}

#[test]
fn areas_agree_with_plain_rationals() {
    for_scenes(120, |scene| {
        let mesh = scene.soup();
        let digits = scene.rng.choice([1, 17, 20, 21, 50]).unwrap();
        assert_proven(&in_parts(scene, &mesh).area(digits, NEVER).unwrap(), &area(&mesh), digits, &q(0));
    });
    let mut rng = seeded(1);
    for _ in 0..400 {
        let points =
            (0..3).map(|_| from_fn(|_| q(rng.i64(..) >> rng.choice([4, 5, 30, 60]).unwrap()))).collect();
        let mesh = PlainMesh { points, triangles: vec![[0, 1, 2]] };
        assert_proven(&mesh.ours().area(20, NEVER).unwrap(), &area(&mesh), 20, &q(0));
    }
}
