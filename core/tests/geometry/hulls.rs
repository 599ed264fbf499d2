//! Convex hulls, against every plane through three points.

use std::collections::BTreeSet;

use exact_geometry_core::Deadline;

use crate::plain::{PlainMesh, Vector, cross, dot, plain, sub};
use crate::plain_solids::is_null;
use crate::scenes::for_scenes;

#[test]
fn a_hull_holds_every_point_and_has_only_corners() {
    for_scenes(80, |scene| {
        let lattice: Vec<Vector> = (0..3 * scene.rng.usize(1..9)).map(|_| scene.lattice()).collect();
        let triangles = (0..lattice.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
        let mesh = scene.place_mesh(&PlainMesh { points: lattice, triangles });
        let points = &mesh.points;
        let offsets = || points.iter().map(|point| sub(point, &points[0]));
        let is_flat =
            offsets().all(|a| offsets().all(|b| offsets().all(|c| dot(&cross(&a, &b), &c).is_zero())));
        let hull = mesh.ours().hull(Deadline::NEVER);
        assert_eq!(hull.is_err(), is_flat);
        let Ok(hull) = hull else { return scene.skip() };

        let corners: Vec<Vector> = hull.vertices().map(|point| plain(&point)).collect();
        let mut normals_at = vec![Vec::new(); corners.len()];
        for triangle in hull.triangles() {
            let [a, b, c] = triangle.map(|at| &corners[at as usize]);
            let up = cross(&sub(b, a), &sub(c, a));
            assert!(!is_null(&up) && points.iter().all(|point| !dot(&up, &sub(point, a)).is_positive()));
            triangle.iter().for_each(|&at| normals_at[at as usize].push(up.clone()));
        }
        for normals in normals_at {
            let all = || normals.iter();
            assert!(all().any(|a| all().any(|b| all().any(|c| !dot(&cross(a, b), c).is_zero()))));
        }
        assert!(BTreeSet::from_iter(&corners).is_subset(&points.iter().collect()));
        assert_eq!(hull.inspect(0, Deadline::NEVER).unwrap().bodies.unwrap().body_count, 1);
    });
}
