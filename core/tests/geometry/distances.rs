//! Closest points, clearances and elements, against trying every face in plain rationals.

use std::array::from_fn;

use exact_geometry_core::{Deadline, Mesh, Relation, Surface, TetrahedralMesh, Transform};

use crate::material::{assert_proven, cones};
use crate::placement::in_parts;
use crate::plain::{Q, Vector, bounds, cross, dot, number, point, q, solve, sub, vertices};
use crate::plain_solids::{Face, around, common, outline, proper_faces};
use crate::scenes::for_scenes;

const NEVER: Deadline = Deadline::NEVER;

pub fn apart(a: &Vector, b: &Vector) -> Q {
    dot(&sub(a, b), &sub(a, b))
}

pub fn along(start: &Vector, step: &Vector, t: &Q) -> Vector {
    from_fn(|axis| &start[axis] + &step[axis] * t)
}

pub fn nearest_on((_, corners, plane): &Face, to: &Vector) -> Vector {
    if plane.weights(to).iter().all(|weight| !weight.is_negative()) {
        return along(to, &plane.normal, &(-plane.height(to) / dot(&plane.normal, &plane.normal)));
    }
    let on_edge =
        |(a, b)| along(a, &sub(b, a), &(dot(&sub(to, a), &sub(b, a)) / apart(a, b)).clamp(q(0), q(1)));
    around(corners).map(on_edge).min_by_key(|point| apart(point, to)).unwrap()
}

/// The squared distance between faces that do not meet.
pub fn gap(one: &Face, other: &Face) -> Q {
    near_pairs(one, other).iter().map(|[a, b]| apart(a, b)).min().unwrap()
}

/// A point of each, from each corner and between each two edges. The nearest pair is among them.
pub fn near_pairs(one: &Face, other: &Face) -> Vec<[Vector; 2]> {
    let from_one = one.1.iter().map(|corner| [corner.clone(), nearest_on(other, corner)]);
    let from_other = other.1.iter().map(|corner| [nearest_on(one, corner), corner.clone()]);
    let between_edges = around(&one.1).flat_map(|(a, b)| {
        around(&other.1).filter_map(move |(c, d)| {
            let ab = sub(b, a);
            let dc = sub(c, d);
            let [s, t, _] = solve([&ab, &dc, &cross(&ab, &dc)], &sub(c, a))?;
            [&s, &t]
                .iter()
                .all(|it| (q(0)..=q(1)).contains(it))
                .then(|| [along(a, &ab, &s), along(c, &dc, &-t)])
        })
    });
    from_one.chain(from_other).chain(between_edges).collect()
}

#[test]
fn closest_points_agree_with_plain_rationals() {
    for_scenes(80, |scene| {
        let mesh = scene.soup();
        let faces = proper_faces(&mesh);
        let ours = in_parts(scene, &mesh);
        let surface = Surface::new(&ours, NEVER).unwrap();
        for _ in 0..3 {
            let to = scene.half_lattice();
            let to = scene.place(&to);
            let candidates = faces.iter().map(|face| (nearest_on(face, &to), face.0));
            let want = candidates.map(|(on, face)| (number(&apart(&on, &to)), face, point(&on))).min();
            let got = surface.closest_point(&point(&to), NEVER).ok();
            assert_eq!(got.map(|it| (it.squared_distance, it.face, it.point)), want);
        }
    });
}

#[test]
fn clearances_agree_with_plain_rationals() {
    for_scenes(40, |scene| {
        let [one, mut other] = [0, 1].map(|_| scene.unplaced_bodies(1));
        let shift: Vector = from_fn(|_| q(scene.rng.i64(0..4) * scene.rng.i64(0..2)));
        other.points.iter_mut().for_each(|corner| *corner = sub(corner, &shift));
        // An affine map keeps the outline, which is far quicker to find on the lattice.
        let overlap = scene.place_mesh(&outline(&[&one, &other]));
        let shared: Q = cones(&overlap).1.iter().sum();
        let [one, other] = [one, other].map(|mesh| scene.place_mesh(&mesh));
        let faces = [&one, &other].map(proper_faces);
        let pairs = || faces[0].iter().flat_map(|a| faces[1].iter().map(move |b| (a, b)));
        let meet = pairs().any(|(a, b)| !common(&a.1, &b.2).is_empty());
        let least = if meet { q(0) } else { pairs().map(|(a, b)| gap(a, b)).min().unwrap() };
        let meshes = [in_parts(scene, &one), in_parts(scene, &other)];
        let got = Mesh::clearances(&meshes, None, 17, NEVER).unwrap().remove(0);
        let relation = match (shared.is_zero(), least.is_zero()) {
            (false, _) => Relation::Overlapping,
            (true, true) => Relation::Touching,
            (true, false) => Relation::Apart,
        };
        assert_eq!((got.relation, &got.squared_distance), (relation, &number(&least)));
        assert_proven(got.overlap_volume.as_ref().unwrap(), &shared, 17, &q(0));
        assert_eq!(got.overlap_bounds, bounds(&overlap.points));
        assert_eq!(Mesh::relations(&meshes, &Default::default(), NEVER).unwrap(), [([0, 1], relation)]);
        let ends = got.points.each_ref().map(|end| end.each_ref().map(Q::from));
        assert_eq!(apart(&ends[0], &ends[1]), least);
        for side in 0..2 {
            assert_eq!(nearest_on(&faces[side][got.faces[side]], &ends[side]), ends[side]);
        }
        let in_contact = Mesh::clearances(&meshes, Some(&0.into()), 17, NEVER).unwrap();
        assert_eq!(in_contact.is_empty(), relation == Relation::Apart);
    });
}

#[test]
fn a_pair_exactly_as_far_apart_as_the_limit_is_listed() {
    let cube = crate::scenes::box_mesh([[0, 1]; 3]).ours();
    let row: Vec<_> = (0..300)
        .map(|at| cube.placed(&Transform::translation(point(&[q(at * 11) / q(10), q(0), q(0)]))))
        .collect();
    let count =
        |within: &str| Mesh::clearances(&row, Some(&within.parse().unwrap()), 17, NEVER).unwrap().len();
    assert_eq!([count("0.1"), count("0.09999999999999999999999")], [299, 0]);
}

#[test]
fn elements_are_located_and_judged_as_by_plain_rationals() {
    for_scenes(150, |scene| {
        let (points, cells) = scene.cells::<4>(12);
        let mesh = TetrahedralMesh::new(vertices(&points), cells.clone()).unwrap();
        let corners = |cell: &[u32; 4]| cell.map(|at| &points[at as usize]);
        for _ in 0..6 {
            let to = if scene.rng.bool() { scene.half_lattice() } else { scene.lattice() };
            let to = scene.place(&to);
            let want = cells.iter().map(corners).enumerate().find_map(|(index, [a, b, c, d])| {
                let [u, v, w] = solve([&sub(b, a), &sub(c, a), &sub(d, a)], &sub(&to, a))?;
                let weights = [q(1) - &u - &v - &w, u, v, w];
                weights.iter().all(|it| !it.is_negative()).then(|| (index, weights.each_ref().map(number)))
            });
            assert_eq!(mesh.locate(&point(&to), NEVER).unwrap().map(|it| (it.index, it.barycentric)), want);
        }
        let quality = |[a, b, c, d]: [&Vector; 4]| {
            let edges = [(a, b), (a, c), (a, d), (b, c), (b, d), (c, d)].map(|(from, to)| apart(from, to));
            let six_volumes = dot(&sub(b, a), &cross(&sub(c, a), &sub(d, a)));
            if six_volumes.is_zero() {
                q(0)
            } else {
                six_volumes.pow(2) * q(432) / edges.iter().sum::<Q>().pow(3)
            }
        };
        let qualities: Vec<Q> = cells.iter().map(corners).map(quality).collect();
        for limit in qualities.iter().take(2) {
            let want: Vec<usize> = (0..cells.len()).filter(|&at| qualities[at] < *limit).collect();
            assert_eq!(mesh.poorer_than(&number(limit), NEVER).unwrap(), want);
        }
    });
}
