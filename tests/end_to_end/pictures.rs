//! What a picture shows at the pixels that its result names.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::*;

struct Picture {
    result: Value,
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    fn of(arguments: Value) -> Self {
        let result = Server::start("ray-mesh").call("draw_mesh", with(json!({"width": 400}), arguments)).ok();
        let file = BASE64_STANDARD.decode(result["png_base64"].as_str().unwrap()).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { result, width, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// In its first view.
    fn at(&self, point: [f64; 3]) -> [u8; 3] {
        let view = &self.result["views"][0];
        let float = |value: &Value| value.as_str().unwrap().parse::<f64>().unwrap();
        let [x, y] = [(0, "right"), (1, "down")].map(|(at, key)| {
            (float(&view["origin"][at])
                + (0..3).map(|axis| float(&view[key][axis]) * point[axis]).sum::<f64>())
            .round() as usize
        });
        self.pixels[y * self.width + x]
    }
}

fn is_dark(pixel: [u8; 3]) -> bool {
    pixel.iter().all(|&channel| channel < 150)
}

#[test]
fn holes_steps_and_cuts_show_where_they_are() {
    let cutters = [
        block([105, 5, -1], [115, 15, 11]),
        block([122, 5, 3], [136, 25, 7]),
        block([103, 20, 9], [109, 26, 11]),
    ];
    let mesh = with(block([100, 0, 0], [140, 30, 10]), json!({"subtract": cutters}));
    let points = [[108.0, 8.0, 0.0], [118.0, 22.0, 0.0], [128.0, 13.0, 0.0]];
    let whole = Picture::of(json!({"mesh": mesh, "views": ["top"]}));
    let [hole, wall, lid] = points.map(|point| whole.at(point));
    assert!(hole == [255; 3] && wall != hole && wall == lid && !is_dark(wall));
    assert!(is_dark(whole.at([109.0, 23.0, 0.0])) && is_dark(whole.at([115.0, 8.0, 0.0])));
    let cut = Picture::of(json!({"mesh": mesh, "views": ["top"], "cut": {"z": 5}}));
    let [hole, filled, floor] = points.map(|point| cut.at(point));
    assert!(hole == [255; 3] && ![hole, floor, wall].contains(&filled) && floor != hole);
    let zoomed = Picture::of(
        json!({"mesh": mesh, "views": ["bottom"], "bounds": {"min": [104, 4, 0], "max": [106, 6, 1]}}),
    );
    assert_eq!([105.13, 104.87].map(|x| zoomed.at([x, 5.37, 0.0]) == [255; 3]), [true, false]);
}

#[test]
fn each_view_shows_the_nearer_part_in_its_own_colour() {
    let sides = [
        ("right", [9, 0, 0]),
        ("left", [-9, 0, 0]),
        ("back", [0, 9, 0]),
        ("front", [0, -9, 0]),
        ("top", [0, 0, 9]),
        ("bottom", [0, 0, -9]),
        ("iso", [12, -16, 15]),
    ];
    for (view, towards_eye) in sides {
        let near = with(block([-1; 3], [1; 3]), json!({"translate": towards_eye}));
        let picture =
            Picture::of(json!({"mesh": {"parts": [block([-3; 3], [3; 3]), near]}, "views": [view]}));
        let [red, _, blue] = picture.at([-0.4, -0.3, -0.6]);
        assert!(red > blue, "the first part is blue, and is in front from the {view}");
    }
}

#[test]
fn open_edges_crossings_and_hidden_marks_are_drawn() {
    let open = with(tetrahedron_mesh(), json!({"triangles": [[0, 2, 1]]}));
    assert_eq!(Picture::of(json!({"mesh": open, "views": ["top"]})).at([1.0, 0.0, 0.0]), [235, 20, 20]);
    let crossed = json!({"parts": [block([0; 3], [9, 8, 4]), block([2, 1, 1], [5, 6, 7])]});
    let picture = Picture::of(
        json!({"mesh": crossed, "views": ["front"], "marks": [{"point": [7, 4, 2], "label": "\u{1b}<é>名"}]}),
    );
    assert_eq!([picture.at([3.0, 1.0, 4.0]), picture.at([7.0, 4.0, 2.0])], [[225, 0, 215], [200, 70, 0]]);
}

#[test]
fn a_part_of_any_size_and_place_is_drawn_and_bad_options_are_refused_by_name() {
    let far = Picture::of(
        json!({"mesh": with(block([0; 3], [1; 3]), json!({"translate": ["1.23456789123e15", 0, 0]}))}),
    );
    assert_eq!(far.result["warnings"][0]["code"], "rounded");
    for (scale, width) in [("1e-300", 400), ("1e300", 400), ("1", 16)] {
        let picture = Picture::of(
            json!({"mesh": with(block([0; 3], [2; 3]), json!({"scale": scale})), "views": ["top"], "width": width}),
        );
        assert_ne!(picture.at([scale.parse().unwrap(); 3]), [255; 3]);
    }
    let server = Server::start("ray-mesh");
    let draw = |options: Value| server.call("draw_mesh", with(json!({"mesh": tetrahedron_mesh()}), options));
    draw(json!({"views": ["side"]})).invalid("views[0]", "front");
    draw(json!({"views": vec!["top"; 5]})).invalid("views", "four");
    draw(json!({"width": 2001})).invalid("width", "2000");
    draw(json!({"cut": {"point": [0, 0, 0]}})).invalid("cut.normal", "missing");
    draw(json!({"bounds": {"min": [0, 1, 0], "max": [1, 0, 1]}})).invalid("bounds", "on y");
    draw(json!({"mesh": {"vertices": [], "triangles": []}})).invalid("mesh", "no faces");
}
