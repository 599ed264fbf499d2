use std::time::Duration;

use exact_geometry_core::{
    CastOptions, Deadline, ErrorKind, Finding, Interval, Mesh, Ray, Surface, SurfaceHit,
};

use crate::plain::{PlainMesh, PlainRay, Q, Triangle, number, point, q, sub};
use crate::scenes::for_scenes;

pub fn options(nearest_only: bool, exclude_ends: bool) -> CastOptions {
    let mut options = CastOptions::default();
    options.nearest_only = nearest_only;
    options.exclude_ends = exclude_ends;
    options
}

fn scan(mesh: &Mesh, ray: &Ray) -> Vec<(usize, Finding)> {
    mesh.scan(ray, Deadline::NEVER).map(Result::unwrap).collect()
}

fn cast(mesh: &Mesh, ray: &Ray, options: CastOptions) -> Vec<SurfaceHit> {
    Surface::new(mesh, Deadline::NEVER).unwrap().cast(ray, options, Deadline::NEVER).unwrap()
}

fn plain_finding(face: &Option<Triangle>, ray: &PlainRay) -> Option<Finding> {
    let Some(face) = face else { return Some(Finding::Degenerate) };
    let Some(front_facing) = face.faces(ray) else {
        return face.height(&ray.origin).is_zero().then_some(Finding::Coplanar);
    };
    let (t, _) = face.touch(ray)?;
    Some(Finding::Hit { t: number(&t), barycentric: point(&face.weights(&ray.at(&t))), front_facing })
}

fn plain_scan(mesh: &PlainMesh, ray: &PlainRay) -> Vec<(usize, Finding)> {
    mesh.faces()
        .iter()
        .enumerate()
        .filter_map(|(index, face)| Some((index, plain_finding(face, ray)?)))
        .collect()
}

#[test]
fn the_scan_agrees_with_plain_rationals() {
    let mut seen = [0; 3];
    for_scenes(400, |scene| {
        let mesh = if scene.rng.u8(..4) == 0 { scene.heap().1 } else { scene.soup() };
        let ray = scene.ray();
        let want = plain_scan(&mesh, &ray);
        assert_eq!(scan(&mesh.ours(), &ray.ours()), want);
        let degenerate =
            want.iter().filter(|(_, finding)| *finding == Finding::Degenerate).map(|(face, _)| *face);
        assert!(degenerate.eq(mesh.ours().degenerate_faces(Deadline::NEVER).unwrap()));
        for (_, finding) in want {
            seen[[Finding::Degenerate, Finding::Coplanar]
                .iter()
                .position(|it| *it == finding)
                .unwrap_or(2)] += 1;
        }
    });
    assert!(seen.iter().all(|&count| count >= 50), "the scenes are too tame: {seen:?}");
}

/// Each connected piece of contact, with the touches that it is made of, sorted by start and then face.
fn plain_pieces(faces: &[Option<Triangle>], ray: &PlainRay) -> Vec<Vec<(Q, usize, Q)>> {
    let touch = |face: usize| faces[face].as_ref()?.touch(ray).map(|(start, end)| (start, face, end));
    let mut touches: Vec<_> = (0..faces.len()).filter_map(touch).collect();
    touches.sort();
    let mut pieces: Vec<Vec<(Q, usize, Q)>> = Vec::new();
    for touch in touches {
        match pieces.last_mut().filter(|piece| piece.iter().any(|(.., end)| *end >= touch.0)) {
            Some(piece) => piece.push(touch),
            None => pieces.push(vec![touch]),
        }
    }
    pieces
}

fn assert_casts_agree(mesh: &PlainMesh, ray: &PlainRay) {
    let faces = mesh.faces();
    let ours = mesh.ours();
    let pieces = plain_pieces(&faces, ray);
    let hits = cast(&ours, &ray.ours(), CastOptions::default());
    assert_eq!(hits.len(), pieces.len());
    let mut between_ends = Vec::new();
    for (hit, piece) in hits.iter().zip(&pieces) {
        let (start, lowest, _) = &piece[0];
        let end = piece.iter().map(|(.., end)| end).max().unwrap();
        let face = |index: usize| faces[index].as_ref().unwrap();
        let mut touched: Vec<usize> = piece.iter().map(|touch| touch.1).collect();
        touched.sort_unstable();
        let facing = face(*lowest).faces(ray);
        let all_agree =
            piece.iter().filter(|touch| touch.0 == *start).all(|touch| face(touch.1).faces(ray) == facing);

        assert_eq!(hit.interval, Interval { start: number(start), end: number(end) });
        assert_eq!((hit.face, &hit.faces, hit.vertex_indices), (*lowest, &touched, mesh.triangles[*lowest]));
        assert_eq!(hit.barycentric, point(&face(*lowest).weights(&ray.at(start))));
        assert_eq!(hit.front_facing, facing.filter(|_| all_agree));
        between_ends.extend((start != end || !ray.is_end(start)).then(|| hit.clone()));
    }
    let is_hit = |options| {
        Surface::new(&ours, Deadline::NEVER).unwrap().is_hit(&ray.ours(), options, Deadline::NEVER).unwrap()
    };
    assert_eq!(
        [is_hit(options(true, false)), is_hit(options(true, true))],
        [!hits.is_empty(), !between_ends.is_empty()]
    );
    assert_eq!(cast(&ours, &ray.ours(), options(false, true)), between_ends);
    assert_eq!(cast(&ours, &ray.ours(), options(true, false)), hits[..hits.len().min(1)]);
    assert_eq!(cast(&ours, &ray.ours(), options(true, true)), between_ends[..between_ends.len().min(1)]);
}

#[test]
fn casts_at_loose_triangles_agree_with_plain_rationals() {
    for_scenes(250, |scene| assert_casts_agree(&scene.soup(), &scene.ray()));
}

#[test]
fn casts_along_faces_and_edges_agree_with_plain_rationals() {
    for_scenes(80, |scene| assert_casts_agree(&scene.heap().1, &scene.ray()));
}

#[test]
fn the_hierarchy_drops_no_hit_that_the_scan_finds() {
    for_scenes(60, |scene| {
        let mut mesh = scene.heap().1;
        // One far vertex squeezes the rest into a single cell of the curve.
        mesh.points.push([q(10).pow(scene.rng.i32(..400).max(0)), q(0), q(1)]);
        mesh.triangles.push([0, 1, mesh.points.len() as u32 - 1]);
        let mesh = mesh.ours();
        for _ in 0..10 {
            let ray = scene.ray().ours();
            let hits = cast(&mesh, &ray, CastOptions::default());
            for (face, finding) in scan(&mesh, &ray) {
                let Finding::Hit { t, .. } = finding else { continue };
                let covers = |hit: &SurfaceHit| hit.interval.start <= t && t <= hit.interval.end;
                assert!(hits.iter().any(|hit| covers(hit) && hit.faces.contains(&face)));
            }
        }
    });
}

#[test]
fn a_stray_far_vertex_changes_no_finding_of_the_scan() {
    for_scenes(40, |scene| {
        let mut mesh = scene.soup();
        let ray = scene.ray();
        let stray = mesh.points.len() as u32;
        mesh.points
            .push(sub(&ray.at(&q(10).pow(scene.rng.i32(1..60))), &scene.place_vector(&[0, 1, 0].map(q))));
        mesh.triangles.extend((1..stray).map(|other| [other - 1, other, stray]));
        // Unused copies make the stray one of few.
        mesh.points.extend(vec![mesh.points[0].clone(); 300]);
        assert_eq!(scan(&mesh.ours(), &ray.ours()), plain_scan(&mesh, &ray));
    });
}

#[test]
fn no_ray_leaks_from_a_closed_mesh() {
    for_scenes(80, |scene| {
        let (cubes, mesh) = scene.heap();
        let origin = scene.place(&cubes.0.first().unwrap().map(|x| q(x) + q(1) / q(3)));
        let ours = mesh.ours();
        for _ in 0..8 {
            let corner = &mesh.points[scene.rng.usize(..mesh.points.len())];
            let ray = Ray::new(point(&origin), point(&sub(corner, &origin))).unwrap();
            let is_at_corner =
                |(_, it): &(usize, Finding)| matches!(it, Finding::Hit { t, .. } if *t == 1.into());
            assert!(scan(&ours, &ray).iter().any(is_at_corner));
        }
    });
}

#[test]
fn scaling_the_direction_scales_t() {
    for_scenes(100, |scene| {
        let mesh = scene.soup().ours();
        let ray = PlainRay { t_min: q(0), t_max: None, ..scene.ray() };
        let factor = q(3).pow(scene.rng.i32(-700..700));
        let longer = PlainRay { direction: ray.direction.each_ref().map(|x| x * &factor), ..ray.clone() };
        let starts = |ray: &PlainRay, factor: &Q| -> Vec<_> {
            let hits = cast(&mesh, &ray.ours(), CastOptions::default());
            hits.into_iter().map(|hit| (hit.interval.start * number(factor), hit.faces)).collect()
        };
        assert_eq!(starts(&longer, &factor), starts(&ray, &q(1)));
    });
}

#[test]
fn a_passed_deadline_stops_every_kind_of_work() {
    for_scenes(1, |scene| {
        let plain = scene.heap().1;
        let late = Deadline::after(Duration::ZERO);
        let ray = Ray::new(point(&plain.points[0]), [1, 2, 3].map(Into::into)).unwrap();
        let mesh = plain.ours();
        let errors = [
            mesh.scan(&ray, late).find_map(Result::err),
            Surface::new(&mesh, Deadline::NEVER).unwrap().cast(&ray, CastOptions::default(), late).err(),
            Surface::new(&mesh, late).err(),
            mesh.measure(&1.into(), late).err(),
            mesh.clone().weld(&1.into(), late).err(),
        ];
        assert_eq!(errors.map(|error| error.map(|error| error.kind())), [Some(ErrorKind::TimeLimit); 5]);
    });
}
