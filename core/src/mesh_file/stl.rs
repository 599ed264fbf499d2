//! STL. Stored normals are passed over: the order of the corners decides the side.

use super::Place;
use super::binary::{Binary, Scalar};
use super::polygons::Polygons;
use super::text::{Text, is};
use crate::deadline::Deadline;
use crate::encoding::without_byte_order_mark;
use crate::error::Result;
use crate::number::Compact;

const HEADER: usize = 80;
const FACET: u64 = 50;

pub(super) fn read(file: &[u8], deadline: Deadline) -> Result<Polygons> {
    // A binary header may start with "solid" too. But read as a count, text would promise gigabytes,
    // and any count that a real file has holds a zero byte.
    let count =
        file.get(HEADER..).and_then(|rest| rest.first_chunk()).map(|&bytes| u32::from_le_bytes(bytes));
    let has_binary_size =
        count.is_some_and(|count| (file.len() - HEADER - 4) as u64 == FACET * u64::from(count));
    let text = without_byte_order_mark(file);
    let has_zero_byte = text[..text.len().saturating_sub(1).min(HEADER + 4 + FACET as usize)].contains(&0);
    if has_binary_size || has_zero_byte {
        read_binary(file, deadline)
    } else {
        read_text(Text::new(&text, deadline))
    }
}

fn add_facet(polygons: &mut Polygons, corners: [[Compact; 3]; 3], place: Place) -> Result<()> {
    for corner in corners {
        polygons.corner(polygons.vertices.len() as i64, place)?;
        polygons.vertices.push(corner);
    }
    polygons.end_face(place)
}

fn read_binary(file: &[u8], deadline: Deadline) -> Result<Polygons> {
    let (mut data, mut polygons) = (Binary::new(file, 0, false), Polygons::default());
    data.take(HEADER)?;
    for facet in 0..data.count(Scalar::Unsigned(4), "a count of facets")? {
        deadline.check_turn(facet as usize)?;
        let place = data.place();
        data.take(12)?;
        add_facet(
            &mut polygons,
            [data.point_of_singles()?, data.point_of_singles()?, data.point_of_singles()?],
            place,
        )?;
        data.take(2)?;
    }
    data.finish().map(|()| polygons)
}

fn read_text(mut text: Text) -> Result<Polygons> {
    let mut polygons = Polygons::default();
    text.line_for("\"solid\"")?;
    loop {
        expect(&mut text, "solid")?;
        skip_until(&mut text, &["facet normal", "endsolid"]);
        loop {
            let word = next_word(&mut text, "\"endsolid\"")?;
            if is(word, "endsolid") || is(word, "end") {
                break;
            } else if !is(word, "facet") {
                return Err(text.unexpected(word, "\"facet\" or \"endsolid\""));
            }
            let place = text.place();
            add_facet(&mut polygons, read_facet(&mut text)?, place)?;
        }
        skip_until(&mut text, &["facet normal"]);
        if text.has_word() {
            return Err(text
                .place()
                .refuse("a facet follows \"endsolid\"; start each solid on a line of its own"));
        }
        if !text.next_line()? {
            return Ok(polygons);
        }
    }
}

fn read_facet(text: &mut Text) -> Result<[[Compact; 3]; 3]> {
    // Up to four words for the normal, which may be missing or NaN.
    for skipped in 0.. {
        match next_word(text, "\"outer loop\"")? {
            word if is(word, "outer") => break,
            word if skipped == 4 => return Err(text.unexpected(word, "\"outer loop\"")),
            _ => {}
        }
    }
    expect(text, "loop")?;
    let corners = [read_vertex(text)?, read_vertex(text)?, read_vertex(text)?];
    expect(text, "endloop")?;
    expect(text, "endfacet").map(|()| corners)
}

fn read_vertex(text: &mut Text) -> Result<[Compact; 3]> {
    expect(text, "vertex")?;
    let point = text.point()?;
    // Extra columns, such as colours.
    skip_until(text, &["vertex", "endloop"]);
    Ok(point)
}

/// Passes the rest of the line or, as a whole file may be one line, the words before one of `stops`.
fn skip_until(text: &mut Text, stops: &[&str]) {
    let is_at = |stop: &str, mut ahead: Text| {
        stop.split(' ').all(|part| ahead.word().is_some_and(|word| is(word, part)))
    };
    while text.has_word() && !stops.iter().any(|stop| is_at(stop, text.clone())) {
        text.word();
    }
}

fn next_word<'a>(text: &mut Text<'a>, wanted: &str) -> Result<&'a [u8]> {
    if !text.has_word() {
        text.line_for(wanted)?;
    }
    text.word_for(wanted)
}

fn expect(text: &mut Text, keyword: &str) -> Result<()> {
    let word = next_word(text, "its last facet is complete")?;
    if is(word, keyword) { Ok(()) } else { Err(text.unexpected(word, &format!("\"{keyword}\""))) }
}
