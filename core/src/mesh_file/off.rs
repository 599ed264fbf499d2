//! Geomview OFF, with any of the prefixes ST, C and N.

use super::binary::{Binary, Scalar};
use super::polygons::Polygons;
use super::text::{Text, integer, is};
use crate::deadline::Deadline;
use crate::encoding::without_byte_order_mark;
use crate::error::Result;

const WANTED: &str = "OFF (or COFF, NOFF or STOFF) and the counts of vertices and faces";

pub(super) fn read(file: &[u8], deadline: Deadline) -> Result<Polygons> {
    let file = without_byte_order_mark(file);
    let mut text = Text::new(&file, deadline);
    text.line_for(WANTED)?;
    let word = text.word_for(WANTED)?;
    // The keyword is optional, and some writers leave no space between it and the first count.
    let (keyword, count) = word.split_at(word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let extra_floats = extra_floats(keyword).ok_or_else(|| text.unexpected(word, WANTED))?;

    let vertex_count = if count.is_empty() {
        if text.clone().word().is_some_and(|word| is(word, "binary")) {
            return read_binary(Binary::new(&file, text.offset_after_line(), true), extra_floats, deadline);
        }
        if !text.has_word() {
            text.line_for("its counts")?;
        }
        text.count("the number of vertices")?
    } else {
        integer(count).filter(|&count| count >= 0).ok_or_else(|| text.unexpected(word, WANTED))?
    };
    let face_count = text.count("the number of faces")?;
    read_text(text, vertex_count, face_count)
}

/// How many floats follow each vertex's coordinates, if the keyword is one of three-dimensional OFF.
fn extra_floats(keyword: &[u8]) -> Option<usize> {
    let (keyword, mut floats) = (keyword.to_ascii_uppercase(), 0);
    let mut rest = &keyword[..];
    for (prefix, count) in [("ST", 2), ("C", 4), ("N", 3)] {
        if let Some(after) = rest.strip_prefix(prefix.as_bytes()) {
            (rest, floats) = (after, floats + count);
        }
    }
    (rest == b"OFF" || keyword.is_empty()).then_some(floats)
}

fn read_text(mut text: Text, vertex_count: i64, face_count: i64) -> Result<Polygons> {
    let mut polygons = Polygons::default();
    for _ in 0..vertex_count {
        text.line_for("its last vertex")?;
        polygons.vertices.push(text.point()?);
    }
    for _ in 0..face_count {
        text.line_for("its last face")?;
        let place = text.place();
        for _ in 0..text.count("a face's number of corners")? {
            polygons.corner(text.count("a vertex index")?, place)?;
        }
        polygons.end_face(place)?;
    }
    // A list of edges may follow, but a longer line is a face that was not counted.
    while text.next_line()? {
        if std::iter::from_fn(|| text.word()).count() > 2 {
            return Err(text.place().runs_on());
        }
    }
    Ok(polygons)
}

fn read_binary(mut data: Binary, extra_floats: usize, deadline: Deadline) -> Result<Polygons> {
    const INTEGER: Scalar = Scalar::Signed(4);
    let mut polygons = Polygons::default();
    let vertex_count = data.count(INTEGER, "the number of vertices")?;
    let face_count = data.count(INTEGER, "the number of faces")?;
    data.take(INTEGER.size())?;
    for vertex in 0..vertex_count {
        deadline.check_turn(vertex as usize)?;
        polygons.vertices.push(data.point_of_singles()?);
        data.take(4 * extra_floats)?;
    }
    for _ in 0..face_count {
        let place = data.place();
        for _ in 0..data.count(INTEGER, "a face's number of corners")? {
            polygons.corner(data.count(INTEGER, "a vertex index")?, place)?;
        }
        polygons.end_face(place)?;
        let colour_channels = data.count(INTEGER, "a number of colour channels")?;
        data.take((colour_channels as usize).saturating_mul(4))?;
    }
    data.finish().map(|()| polygons)
}
