//! Geomview OFF, with any of the prefixes ST, C, N and n.

use super::binary::{Binary, Scalar};
use super::encoding::without_byte_order_mark;
use super::polygons::Polygons;
use super::text::{Text, integer};
use crate::error::Result;
use crate::runtime::context::Context;

const WANTED: &str = "OFF (or COFF, NOFF or STOFF) and the counts of vertices and faces";
const INTEGER: Scalar = Scalar::Signed(4);

pub(super) fn read(file: &[u8], context: Context) -> Result<Polygons> {
    let file = without_byte_order_mark(file);
    let mut text = Text::new(&file, context);
    text.line_for(WANTED)?;
    let word = text.word_for(WANTED)?;
    // The keyword is optional, and some writers leave no space between it and the first count.
    let (keyword, count) = word.split_at(word.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    // A small n says that the dimension comes first. In a keyword that is all small, it is an N.
    let has_dimension =
        keyword.ends_with(b"nOFF") && count.is_empty() && starts_with_dimension(text.clone())?;
    let prefixes = &keyword[..keyword.len().saturating_sub(if has_dimension { 4 } else { 3 })];
    let extra_floats = extra_floats(prefixes)
        .filter(|_| keyword.is_empty() || keyword.to_ascii_uppercase().ends_with(b"OFF"));
    let extra_floats = extra_floats.ok_or_else(|| text.unexpected(word, WANTED))?;
    if has_dimension && text.any_count("the dimension")? != 3 {
        return Err(text
            .position()
            .refuse("the vertices do not have three dimensions; export a mesh in space"));
    }
    if count.is_empty() && text.take_word("binary") {
        return read_binary(Binary::new(&file, text.offset_after_line(), true), extra_floats, context);
    }
    let vertex_count = match count {
        [] => text.any_count("the number of vertices")?,
        glued => integer(glued).filter(|&count| count >= 0).ok_or_else(|| text.unexpected(word, WANTED))?,
    };
    let counts = [vertex_count, text.any_count("the number of faces")?];
    read_lines(text.clone(), counts)
        .or_else(|refusal| read_words(text, counts, extra_floats).map_err(|_| refusal))
}

/// The counts are two or three numbers on a line, and a dimension is a fourth or stands alone.
fn starts_with_dimension(mut text: Text) -> Result<bool> {
    text.any_word("its counts")?;
    Ok(matches!(std::iter::from_fn(|| text.word()).count(), 0 | 3..))
}

/// How many floats follow each vertex's coordinates, if these are prefixes of three-dimensional OFF.
fn extra_floats(prefixes: &[u8]) -> Option<usize> {
    let mut rest = String::from_utf8_lossy(prefixes).to_ascii_uppercase();
    let mut floats = 0;
    for (prefix, count) in [("ST", 2), ("C", 4), ("N", 3)] {
        if let Some(at) = rest.find(prefix) {
            rest.replace_range(at..at + prefix.len(), "");
            floats += count;
        }
    }
    rest.is_empty().then_some(floats)
}

fn read_face(text: &mut Text, polygons: &mut Polygons) -> Result<()> {
    let count = text.any_count("a face's number of corners")?;
    let position = text.position();
    // A count that no face could have is damage, and no reason to read on into the next lines.
    let may_wrap = count as usize <= polygons.points.len();
    for _ in 0..count {
        polygons.corner(
            if may_wrap { text.any_count("a vertex index") } else { text.count("a vertex index") }?,
            position,
        )?;
    }
    polygons.end_face_or_line(position)
}

/// Each vertex and face starts a line, and may be followed by colours or anything else.
fn read_lines(mut text: Text, [vertex_count, face_count]: [i64; 2]) -> Result<Polygons> {
    let mut polygons = Polygons::default();
    for _ in 0..vertex_count {
        text.line_for("its last vertex")?;
        polygons.points.push(text.point()?);
        polygons.points.check_memory(text.context)?;
    }
    for _ in 0..face_count {
        text.line_for("its last face")?;
        read_face(&mut text, &mut polygons)?;
    }
    // A list of edges may follow, but a longer line is a face that was not counted.
    while text.next_line()? {
        if std::iter::from_fn(|| text.word()).count() > 2 {
            return Err(text.position().runs_on());
        }
    }
    Ok(polygons)
}

/// Lines may also break anywhere. Then every word must be accounted for.
fn read_words(mut text: Text, [vertex_count, face_count]: [i64; 2], extra_floats: usize) -> Result<Polygons> {
    let mut polygons = Polygons::default();
    text.any_count("the number of edges")?;
    for _ in 0..vertex_count {
        polygons.points.push(text.wrapped_point()?);
        polygons.points.check_memory(text.context)?;
        (0..extra_floats).try_for_each(|_| text.any_word("its last vertex").map(drop))?;
    }
    (0..face_count).try_for_each(|_| read_face(&mut text, &mut polygons))?;
    text.finish().map(|()| polygons)
}

fn read_binary(mut data: Binary, extra_floats: usize, context: Context) -> Result<Polygons> {
    let mut polygons = Polygons::default();
    let vertex_count = data.count(INTEGER, "the number of vertices")?;
    let face_count = data.count(INTEGER, "the number of faces")?;
    data.take(INTEGER.size())?;
    for vertex in 0..vertex_count {
        context.check_turn(vertex as usize)?;
        polygons.points.push(data.point(Scalar::Single)?);
        data.take(4 * extra_floats)?;
    }
    for _ in 0..face_count {
        let position = data.position();
        for _ in 0..data.count(INTEGER, "a face's number of corners")? {
            polygons.corner(data.count(INTEGER, "a vertex index")?, position)?;
        }
        polygons.end_face_or_line(position)?;
        let colour_channels = data.count(INTEGER, "a number of colour channels")?;
        data.take((colour_channels as usize).saturating_mul(4))?;
    }
    data.finish().map(|()| polygons)
}
