//! Closest points, clearances, walls and elements, against trying every face in plain rationals.

use std::array::from_fn;
use std::collections::BTreeSet;

use exact_geometry_core::{Deadline, Mesh, Number, Relation, Solid, Surface, TetrahedralMesh, Transform};

use crate::material::{assert_proven, cones};
use crate::placement::in_parts;
use crate::plain::{PlainRay, Q, Vector, bounds, cross, dot, number, point, q, solve, sub, vertices};
use crate::plain_solids::{Face, around, common, is_within, middle, outline, proper_faces};
use crate::scenes::{Scene, for_scenes};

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

/// The squared length of the material behind a triangle's centroid. An affine map keeps t, so the ray is followed on
/// the lattice, where numbers are short. `normal` is the triangle's in the world.
fn wall(scene: &Scene, corners: &[Vector], normal: &Vector, faces: &[Face]) -> Option<Q> {
    let stretch = |sign: i64| {
        let direction = scene.unplace_vector(normal).map(|x| x * q(sign));
        let ray = PlainRay { origin: middle(corners), direction, t_min: q(0), t_max: None };
        let touches = faces.iter().filter_map(|face| face.2.touch(&ray));
        let stops = Vec::from_iter(touches.flat_map(<[Q; 2]>::from).collect::<BTreeSet<Q>>());
        let is_inside = |gap: &&[Q]| is_within(&ray.at(&((&gap[0] + &gap[1]) / q(2))), &ray.direction, faces);
        stops.windows(2).take_while(is_inside).last().map(|gap| gap[1].clone())
    };
    stretch(1).xor(stretch(-1)).map(|t| &t * &t * dot(normal, normal))
}

#[test]
fn walls_are_the_first_inside_stretch_of_each_normal() {
    for_scenes(80, |scene| {
        let unplaced = scene.unplaced_bodies(3);
        let mesh = scene.place_mesh(&unplaced);
        let ours = in_parts(scene, &mesh);
        let solid = Solid::new(&ours, NEVER).unwrap();
        let faces = proper_faces(&unplaced);
        let sample = |((index, corners, _), (.., placed)): (&Face, Face)| {
            Some((number(&wall(scene, corners, &placed.normal, &faces)?), *index))
        };
        let mut want: Vec<(Number, usize)> =
            faces.iter().zip(proper_faces(&mesh)).filter_map(sample).collect();
        want.sort();
        // The size of a lattice step, which many walls have exactly.
        let below = sub(&scene.place(&from_fn(|_| q(2))), &scene.place(&[q(0), q(2), q(2)]))[0].abs();
        let got = solid.thickness(Some(&number(&below)), 5, NEVER).unwrap();
        assert_eq!(got.sample_count, want.len());
        assert_eq!(got.thinnest.map(|it| (it.squared_thickness, it.face)).as_ref(), want.first());
        assert_eq!(got.squared_median.as_ref(), want.get(want.len().saturating_sub(1) / 2).map(|it| &it.0));
        want.retain(|(square, _)| *square < number(&(&below * &below)));
        assert_eq!(got.thin_faces.count, want.len());
        let listed: Vec<_> =
            got.thin_faces.first.into_iter().map(|it| (it.squared_thickness, it.face)).collect();
        assert_eq!(listed, want[..want.len().min(5)]);
    });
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
