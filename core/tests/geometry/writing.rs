//! A written file is what its report says.

use exact_geometry_core::{Deadline, Mesh, MeshFile, MeshFormat, Number, Surface, Transform};

use crate::plain::{Q, q};
use crate::scenes::{box_mesh, for_scenes};
use crate::seed::seeded;

const NEVER: Deadline = Deadline::NEVER;
const FORMATS: &[MeshFormat] = &[
    MeshFormat::Stl,
    MeshFormat::Obj,
    MeshFormat::Ply,
    #[cfg(feature = "3mf")]
    MeshFormat::ThreeMf,
];

/// By index.
fn shared_edge_count(mesh: &Mesh) -> usize {
    let mut edges: Vec<_> = mesh.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    edges.sort_unstable();
    edges.windows(2).filter(|pair| pair[0] == pair[1]).count()
}

/// Reads the file again, and checks all that was said of it.
#[track_caller]
fn assert_truthful(mesh: &Mesh, format: MeshFormat, file: &MeshFile) -> Mesh {
    let read = Mesh::read(format, &file.bytes, NEVER).unwrap();
    assert_eq!(file.face_count, read.triangles().len(), "{format:?}");
    let singles: Vec<[f32; 3]> = read.vertices().map(|point| point.map(|it| it.to_f64() as f32)).collect();
    let is_sound = Mesh::from_f32(&singles, &read.triangles().collect::<Vec<_>>()).is_ok_and(|as_read| {
        let found = as_read.inspect(0, NEVER).unwrap();
        let shared_edges =
            if format == MeshFormat::Stl { found.non_manifold_edges.count } else { shared_edge_count(&read) };
        shared_edges == 0
            && found.degenerate_faces.is_empty()
            && found.bodies.is_some_and(|it| it.inside_out_count == 0)
    });
    assert_eq!(file.is_sound, is_sound, "{format:?}: {:?}", file.flaw);
    if !file.has_dropped_film && read.degenerate_faces(NEVER).unwrap().is_empty() && file.face_count > 0 {
        let surface = Surface::new(&read, NEVER).unwrap();
        let points: Vec<_> = mesh.vertices().collect();
        for corners in
            mesh.triangles().filter(|_| mesh.degenerate_faces(NEVER).unwrap().is_empty()).step_by(7)
        {
            let nearest = surface.closest_point(&points[corners[0] as usize], NEVER).unwrap();
            assert!(nearest.squared_distance <= &file.max_shift * &file.max_shift);
        }
    }
    if mesh.degenerate_faces(NEVER).unwrap().is_empty() {
        let surface = Surface::new(mesh, NEVER).unwrap();
        for point in read.vertices() {
            assert!(
                surface.closest_point(&point, NEVER).unwrap().squared_distance
                    <= &file.max_shift * &file.max_shift
            );
        }
    }
    read
}

#[test]
fn the_report_on_any_mesh_is_true_of_its_file() {
    let mut verdicts = [0; 2];
    for_scenes(40, |scene| {
        let bodies = scene.unplaced_bodies(3);
        let mesh = match scene.rng.u8(..3) {
            0 => scene.soup().ours(),
            1 => scene.place_mesh(&bodies).ours().union(NEVER).unwrap(),
            _ => bodies.ours().union(NEVER).unwrap(),
        };
        let format = *scene.rng.choice(FORMATS).unwrap();
        match mesh.write(format, NEVER) {
            Ok(file) => {
                assert_truthful(&mesh, format, &file);
                verdicts[usize::from(file.is_sound)] += 1;
            }
            Err(refusal) => {
                assert!(
                    ["too large", "empty", "translate"].iter().any(|it| refusal.to_string().contains(it)),
                    "{refusal}"
                )
            }
        }
    });
    assert!(verdicts.iter().all(|&count| count >= 5), "the scenes are too tame: {verdicts:?}");
}

#[test]
fn an_outline_whose_slivers_rounding_would_fold_is_written_sound() {
    let mut moved = 0;
    for seed in 0..8 {
        let mut rng = seeded(seed);
        let cube = box_mesh([[-9, 9]; 3]).ours();
        let copies = [(); 4].map(|()| {
            let axis = [(); 3].map(|()| Number::from(rng.i64(1..9)));
            cube.placed(
                &Transform::rotation(&axis, &format!("{}e-6", rng.u8(1..99)).parse().unwrap()).unwrap(),
            )
        });
        let outline = Mesh::joined(&copies).unwrap().union(NEVER).unwrap();
        for &format in FORMATS {
            let file = outline.write(format, NEVER).unwrap();
            let volume =
                assert_truthful(&outline, format, &file).measure(&1.into(), NEVER).unwrap().signed_volume;
            assert!(
                file.is_sound && Q::from(&file.max_shift) < q(31) / q(100_000),
                "seed {seed}, {format:?}"
            );
            assert_eq!(volume.to_decimal(4), "5832");
            moved += usize::from(file.max_shift.to_f64() > 1e-6);
        }
    }
    assert!(moved >= 3, "the scenes are too tame: {moved}");
}

#[test]
fn coordinates_that_a_format_holds_stay_as_they_are() {
    let tetrahedron = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    let mesh = Mesh::from_f32(
        &[[1e-30, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 3e20, 0.0], [0.0, 0.0, 7.0]],
        &tetrahedron,
    )
    .unwrap();
    for &format in FORMATS {
        let file = mesh.write(format, NEVER).unwrap();
        let mut points: Vec<_> = assert_truthful(&mesh, format, &file).vertices().collect();
        points.sort_by_key(|point| mesh.vertices().position(|it| it == *point));
        assert!(points.into_iter().eq(mesh.vertices()) && file.max_shift == 0.into());
    }
}

#[test]
fn a_sound_polygon_with_corners_in_line_is_written_without_a_flat_triangle() {
    let prism = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 2 3 5\nf 4 3 2 1\nf 1 5 4\nf 3 4 5\n";
    let mesh = Mesh::read(MeshFormat::Obj, prism.as_bytes(), NEVER).unwrap();
    let file = mesh.write(MeshFormat::Stl, NEVER).unwrap();
    assert_truthful(&mesh, MeshFormat::Stl, &file);
    assert!(file.is_sound && file.max_shift == 0.into());
}

#[test]
fn a_name_stays_text() {
    let mesh = box_mesh([[0, 2]; 3]).ours().with_name("a\"/><b>&\0\nf 1 2 3\rv 9 9 9 \\");
    for &format in FORMATS {
        let file = mesh.write(format, NEVER).unwrap();
        assert_eq!((assert_truthful(&mesh, format, &file).vertices().len(), file.face_count), (8, 12));
    }
}

#[test]
fn cubes_that_share_edges_are_parted_in_every_format() {
    let mut parted = 0;
    for_scenes(24, |scene| {
        let mut heap = scene.cubes(7).outside();
        let is_inside_out = scene.rng.bool();
        heap.triangles.iter_mut().filter(|_| is_inside_out).for_each(|corners| corners.reverse());
        let mesh = heap.ours();
        if mesh.triangles().len() == 0 {
            return scene.skip();
        }
        parted += usize::from(shared_edge_count(&mesh.union(NEVER).unwrap()) > 0);
        for &format in FORMATS {
            let file = mesh.write(format, NEVER).unwrap();
            assert_truthful(&mesh, format, &file);
            assert!(file.is_sound && file.max_shift.to_f64() < 1e-5, "{format:?}: {:?}", file.flaw);
        }
    });
    assert!(parted >= 6, "the scenes are too tame: {parted}");
}
