use exact_geometry_core::{Deadline, Mesh, MeshFormat};

use crate::seed::seeded;
use crate::{hits_below, read};

fn polygon(corners: &[(i64, i64)]) -> Result<Mesh, String> {
    let vertices: String = corners.iter().map(|(x, y)| format!("v {x} {y} {}\n", x - y - 99)).collect();
    let face: String = (1..=corners.len()).map(|index| format!(" {index}")).collect();
    read(MeshFormat::Obj, format!("{vertices}f{face}\n")).map_err(|error| error.to_string())
}

#[test]
fn a_skyline_keeps_its_outline_from_any_first_corner() {
    let mut rng = seeded(1);
    for _ in 0..150 {
        // Equal heights leave repeated and collinear corners.
        let heights: Vec<i64> = (0..rng.u8(2..7)).map(|_| rng.i64(1..4)).collect();
        let mut corners = vec![(heights.len() as i64, 0), (0, 0)];
        corners.extend(heights.iter().zip(0..).flat_map(|(&height, x)| [(x, height), (x + 1, height)]));
        let first = rng.usize(..corners.len());
        let is_reversed = rng.bool();
        corners.rotate_left(first);
        if is_reversed {
            corners.reverse();
        }
        let mesh = polygon(&corners).unwrap();
        for (x, y) in (0..heights.len()).flat_map(|x| (0..4).map(move |y| (x, y))) {
            let hits = hits_below(&mesh, &format!("{x}.3"), &format!("{y}.71"));
            let sides: Vec<_> = hits.iter().map(|hit| (hit.front_facing, hit.faces.clone())).collect();
            let want = Vec::from_iter((y < heights[x]).then(|| (Some(is_reversed), vec![0])));
            assert_eq!(sides, want, "{corners:?} at {x}, {y}");
        }
        assert!(mesh.degenerate_faces(Deadline::NEVER).unwrap().is_empty());
    }
}

#[test]
fn a_fan_is_kept_if_it_can_be_and_otherwise_the_lowest_ear_goes_first() {
    let triangle_at =
        |corners: &[(i64, i64)], x, y| hits_below(&polygon(corners).unwrap(), x, y)[0].vertex_indices;
    assert_eq!(triangle_at(&[(1, 1), (0, 4), (0, 0), (4, 0)], "2", "0.1"), [0, 2, 3]);
    assert_eq!(triangle_at(&[(4, 0), (1, 1), (0, 4), (0, 0)], "2", "0.1"), [3, 0, 1]);
}

#[test]
fn a_hole_joined_to_the_outline_stays_a_hole() {
    let frame = [(0, 0), (6, 0), (6, 6), (0, 6), (0, 0), (2, 2), (2, 4), (4, 4), (4, 2), (2, 2)];
    let mesh = polygon(&frame).unwrap();
    let counts = [("3", "3.1"), ("1", "3.1"), ("5", "3.1"), ("3.1", "1"), ("3.1", "5")]
        .map(|(x, y)| hits_below(&mesh, x, y).len());
    assert_eq!(counts, [0, 1, 1, 1, 1]);
}

#[test]
fn an_outline_that_crosses_itself_is_refused_with_its_line() {
    assert!(
        polygon(&[(0, 0), (5, 4), (5, 0), (0, 1)])
            .unwrap_err()
            .starts_with("line 5: this face cannot be split")
    );
}

#[test]
fn a_face_is_degenerate_only_if_all_its_triangles_are() {
    let file = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nv 0 1 0\nf 1 2 3 5\nf 1 2 3 4\nf 1 2 5 5\nf 1 1 1\n";
    assert_eq!(read(MeshFormat::Obj, file).unwrap().degenerate_faces(Deadline::NEVER).unwrap(), [1, 3]);
}

#[test]
fn a_bow_tie_is_refused_whether_or_not_it_is_symmetric() {
    for last in ["1 1", "1 1.001"] {
        let file = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nv {last} 0\nf 1 2 3 4\n");
        assert!(crate::read(exact_geometry_core::MeshFormat::Obj, file).is_err(), "{last}");
    }
}

#[test]
fn a_comb_of_40_000_corners_is_split_along_its_outline() {
    let teeth: String = (0..40_000).rev().map(|x| format!("v {x} {} 0\n", 1 + x % 2)).collect();
    let corners: String = (1..=40_002).map(|corner| format!(" {corner}")).collect();
    let file = format!("v 0 0 0\nv 39999 0 0\n{teeth}f{corners}\n");
    let comb = crate::read(exact_geometry_core::MeshFormat::Obj, file).unwrap();
    assert_eq!(["2001.1", "2002.1"].map(|x| crate::hits_below(&comb, x, "1.5").len()), [1, 0]);
}
