use exact_geometry_core::{CastOptions, Deadline, ErrorKind, Interval, Location, Solid};

use crate::plain::{PlainMesh, Q, number, point, q};
use crate::scenes::for_scenes;

const NEVER: Deadline = Deadline::NEVER;

/// Leaves the mesh as it is, turns it inside out, or turns only some of its faces.
fn rewind(mesh: &mut PlainMesh, rng: &mut fastrand::Rng) {
    let share = rng.u8(..3);
    mesh.triangles.iter_mut().filter(|_| rng.u8(..2) < share).for_each(|corners| corners.swap(0, 1));
}

#[test]
fn points_are_located_as_the_cubes_say() {
    let mut seen = [0; 3];
    for_scenes(120, |scene| {
        let (cubes, mut mesh) = scene.heap();
        rewind(&mut mesh, &mut scene.rng);
        let mesh = mesh.ours();
        let solid = Solid::new(&mesh, NEVER).unwrap();
        for _ in 0..25 {
            let off_by = q(scene.rng.choice([0, 0, 1, -1]).unwrap()) / q(10).pow(16);
            let spot = scene.half_lattice().map(|x| x + &off_by);
            let want = match cubes.octants_at(&spot) {
                0 => Location::Outside,
                8 => Location::Inside,
                _ => Location::Boundary,
            };
            assert_eq!(solid.locate(&point(&scene.place(&spot)), NEVER).unwrap(), want);
            seen[want as usize] += 1;
        }
    });
    assert!(seen.iter().all(|&count| count >= 100), "the scenes are too tame: {seen:?}");
}

#[test]
fn inside_stretches_agree_with_the_cubes_and_with_locating_points() {
    for_scenes(150, |scene| {
        let (cubes, mut mesh) = scene.heap();
        rewind(&mut mesh, &mut scene.rng);
        let mesh = mesh.ours();
        let solid = Solid::new(&mesh, NEVER).unwrap();
        for turn in 0..4 {
            let mut ray = scene.unplaced_ray();
            // Every other ray is moved off the edges, so that it pierces plain faces.
            ray.origin[0] += q(turn % 2) / q(7);
            ray.origin[1] += q(turn % 2) / q(11);
            let placed = scene.place_ray(ray.clone());

            // The answer can only change where the ray meets a plane of the lattice.
            let planes = (0..3)
                .filter(|&axis| ray.direction[axis] != q(0))
                .flat_map(|axis| (-1..=2).map(move |at| (axis, at)));
            let mut cuts: Vec<Q> =
                planes.map(|(axis, at)| (q(at) - &ray.origin[axis]) / &ray.direction[axis]).collect();
            cuts.extend(ray.t_max.iter().chain([&ray.t_min]).cloned());
            cuts.retain(|t| ray.reaches(t));
            cuts.sort();
            cuts.dedup();
            let mut want: Vec<Interval> = Vec::new();
            for pair in cuts.windows(2) {
                let middle = (&pair[0] + &pair[1]) / q(2);
                let is_inside = cubes.octants_at(&ray.at(&middle)) == 8;
                assert_eq!(
                    solid.locate(&point(&placed.at(&middle)), NEVER).unwrap() == Location::Inside,
                    is_inside
                );
                let start = number(&pair[0]);
                let end = number(&pair[1]);
                match want.last_mut() {
                    _ if !is_inside => {}
                    Some(last) if last.end == start => last.end = end,
                    _ => want.push(Interval { start, end }),
                }
            }
            assert_eq!(solid.cast(&placed.ours(), CastOptions::default(), NEVER).unwrap().1, want);
        }
    });
}

/// Right-angled tetrahedra, each as the x, y and z of its least corner, its size, and whether it is wound outwards.
pub fn bodies(bodies: &[(i64, i64, bool)]) -> PlainMesh {
    let mut mesh = PlainMesh::default();
    for &(corner, size, is_outward) in bodies {
        let first = mesh.points.len() as u32;
        let offsets = [[0, 0, 0], [size, 0, 0], [0, size, 0], [0, 0, size]];
        mesh.points.extend(offsets.map(|offset| offset.map(|x| q(corner + x))));
        let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
        mesh.triangles
            .extend(faces.map(|[a, b, c]| if is_outward { [a, b, c] } else { [a, c, b] }.map(|i| first + i)));
    }
    mesh
}

#[test]
fn overlapping_bodies_are_a_union_only_when_consistently_wound() {
    let mut mesh = bodies(&[(0, 12, true), (1, 12, true)]);
    let locate = |mesh: &PlainMesh| {
        Solid::new(&mesh.ours(), NEVER).unwrap().locate(&[2; 3].map(Into::into), NEVER).unwrap()
    };
    assert_eq!(locate(&mesh), Location::Inside);
    mesh.triangles[0].swap(0, 1);
    assert_eq!(locate(&mesh), Location::Outside);
}

#[test]
fn cavities_subtract_and_flipped_bodies_are_refused() {
    let measure = |list: &[(i64, i64, bool)]| {
        let measures = bodies(list).ours().measure(&1.into(), NEVER).map_err(|error| error.kind());
        measures.map(|it| (it.signed_volume.to_string(), it.shell_count))
    };
    assert_eq!(measure(&[(1, 6, false), (0, 12, true)]), Ok(("252".into(), 2)));
    assert_eq!(measure(&[(0, 12, false), (1, 6, true)]), Ok(("-252".into(), 2)));
    assert_eq!(measure(&[(0, 12, true), (0, 6, false)]), Ok(("252".into(), 2)));
    assert_eq!(measure(&[(0, 12, true), (20, 6, true)]), Ok(("324".into(), 2)));
    assert_eq!(measure(&[(0, 12, true), (20, 6, false)]), Err(ErrorKind::Wound));
    assert_eq!(measure(&[]), Ok(("0".into(), 0)));
}

#[test]
fn unsound_meshes_are_refused_with_a_count_and_an_edge() {
    let refusal = |mesh: &PlainMesh| mesh.ours().measure(&1.into(), NEVER).unwrap_err();
    let mut mesh = bodies(&[(0, 1, true)]);
    mesh.triangles[3].swap(0, 1);
    let wound = refusal(&mesh);
    mesh.triangles.pop();
    let open = refusal(&mesh);
    assert_eq!((wound.kind(), open.kind()), (ErrorKind::Wound, ErrorKind::Open));
    for message in [wound.to_string(), open.to_string()] {
        assert!(
            message.contains("3 edges") && message.contains("vertex 1 (1, 0, 0) and vertex 2 (0, 1, 0)"),
            "{message}"
        );
        assert!(!message.contains("weld_tolerance"), "{message}");
    }
}
