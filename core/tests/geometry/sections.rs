//! Sections of heaps of cubes, against cutting each cube by itself.

use std::array::from_fn;
use std::collections::BTreeSet;

use exact_geometry_core::{CuttingPlane, Deadline};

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
        let Ok(plane) = CuttingPlane::new(point(&origin), point(&normal)) else { return };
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
            assert_proven(&ring.outer_diameter, &root(&(furthest * q(4))), 11, &q(0));
            enclosed += area_about(&corners, &normal);
        }
        assert_eq!(enclosed, area);
        holes += got.hole_count;
    });
    assert!(holes >= 2, "the scenes are too tame: {holes}");
}
