//! The records of a PLY file, text or binary.

use super::encoding::without_byte_order_mark;
use super::ply_header;
use super::ply_header::{Element, Kind, Property};
use super::polygons::{Polygons, in_strip};
use super::stream::Stream;
use super::text::Text;
use crate::error::Result;
use crate::number::Compact;
use crate::runtime::context::Context;

pub(super) fn read(file: &[u8], context: Context) -> Result<Polygons> {
    let file = without_byte_order_mark(file);
    let mut text = Text::new(&file, context);
    let header = ply_header::read(&mut text)?;
    let read = |is_by_line| {
        read_records(Stream::after(&text, header.is_big_endian), &header.elements, is_by_line, context)
    };
    // A record of text is a line, which may have extra columns. If that fails, the lines may break anywhere.
    read(true).or_else(|refusal| {
        if header.is_big_endian.is_none() { read(false).map_err(|_| refusal) } else { Err(refusal) }
    })
}

fn read_records(
    mut stream: Stream,
    elements: &[Element],
    is_by_line: bool,
    context: Context,
) -> Result<Polygons> {
    let mut polygons = Polygons::default();
    // Records without properties take no room, however many are counted.
    for element in elements.iter().filter(|element| !element.properties.is_empty()) {
        for record in 0..element.count {
            context.check_turn(record as usize).and(polygons.points.check_memory(context))?;
            if is_by_line {
                skip_comments(&mut stream)?;
            }
            match &mut stream {
                // A strip holds a whole mesh, so it is often wrapped.
                Stream::Text(text) if is_by_line && element.kind != Kind::Strips => {
                    text.line_for("its last record")?;
                    text.may_wrap = false;
                }
                Stream::Text(text) => {
                    text.may_wrap = true;
                    if is_by_line {
                        text.line_for("its last record")
                    } else {
                        text.reach_word("its last record")
                    }?;
                }
                Stream::Binary(_) => {}
            }
            read_record(&mut stream, element, &mut polygons)?;
        }
    }
    if let Stream::Text(text) = &mut stream
        && is_by_line
    {
        text.skip_to_line_end();
        skip_comments(&mut stream)?;
    }
    stream.finish().map(|()| polygons)
}

/// Some programs write the header's comments among the records too. It stops at the end of the last.
fn skip_comments(stream: &mut Stream) -> Result<()> {
    let Stream::Text(text) = stream else { return Ok(()) };
    loop {
        let mut ahead = text.clone();
        if !ahead.next_line()? || !(ahead.take_word("comment") || ahead.take_word("obj_info")) {
            return Ok(());
        }
        ahead.skip_to_line_end();
        *text = ahead;
    }
}

fn read_record(stream: &mut Stream, element: &Element, polygons: &mut Polygons) -> Result<()> {
    let position = stream.position();
    let mut point = [const { Ok(Compact::ZERO) }; 3];
    for &property in &element.properties {
        match property {
            Property::Coordinate { axis, scalar } => point[axis] = stream.coordinate(scalar)?,
            Property::Corners { length, item } if element.kind == Kind::Strips => {
                let mut strip = Vec::new();
                for _ in 0..stream.count(length, "a strip's length")? {
                    match stream.integer(item, "a vertex index")? {
                        -1 => strip.clear(),
                        index => strip.push(index),
                    }
                    // A repeated index only stitches two strips together.
                    let triangle = (strip.len() >= 3).then(|| in_strip(&strip, strip.len() - 1));
                    if let Some(corners) = triangle.filter(|[a, b, c]| a != b && b != c && c != a) {
                        polygons.triangle(corners, position)?;
                    }
                }
            }
            Property::Corners { length, item } => {
                for _ in 0..stream.count(length, "a face's number of corners")? {
                    polygons.corner(stream.count(item, "a vertex index")?, position)?;
                }
                polygons.end_face_or_line(position)?;
            }
            Property::OtherScalar(scalar) => stream.skip(scalar, 1)?,
            Property::OtherList { length, item } => {
                let length = stream.count(length, "a list's length")?;
                stream.skip(item, length)?;
            }
        }
    }
    if element.kind == Kind::Vertex {
        polygons.points.push(point);
    }
    Ok(())
}
