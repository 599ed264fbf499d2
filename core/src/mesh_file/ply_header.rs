//! The header of a PLY file: which records follow, and what each field is for.

use super::binary::Scalar;
use super::text::{Text, is};
use crate::error::Result;

pub(super) struct Header {
    /// `None` for text.
    pub(super) is_big_endian: Option<bool>,
    pub(super) elements: Vec<Element>,
}

pub(super) struct Element {
    pub(super) kind: Kind,
    pub(super) count: i64,
    pub(super) properties: Vec<Property>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Vertex,
    Face,
    Strips,
    Other,
}

#[derive(Clone, Copy)]
pub(super) enum Property {
    Coordinate { axis: usize, scalar: Scalar },
    Corners { length: Scalar, item: Scalar },
    OtherScalar(Scalar),
    OtherList { length: Scalar, item: Scalar },
}

const CORNER_LISTS: [&str; 6] =
    ["vertex_indices", "vertex_index", "vertex_indexes", "vertex_list", "indices", "vertices"];
const WANTED: &str = "format, element, property, comment or end_header";

/// Leaves `text` on the line of `end_header`.
pub(super) fn read(text: &mut Text) -> Result<Header> {
    text.line_for("\"ply\"")?;
    let magic = text.word_for("\"ply\"")?;
    if !is(magic, "ply") {
        return Err(text.unexpected(magic, "\"ply\""));
    }
    let mut encoding = None;
    let mut elements = Vec::new();
    loop {
        text.line_for("\"end_header\"")?;
        match (text.word_for(WANTED)?, elements.last_mut()) {
            (word, _) if is(word, "end_header") => break,
            (word, _) if is(word, "format") => encoding = Some(read_encoding(text)?),
            (word, Some(Element { kind, properties, .. })) if is(word, "property") => {
                properties.push(read_property(text, *kind)?);
            }
            (word, _) if is(word, "element") => elements.push(read_element(text)?),
            // Data, or a property of nothing.
            (word, _) if is(word, "property") || word[0].is_ascii_digit() => {
                return Err(text.unexpected(word, WANTED));
            }
            // A comment, with or without its keyword.
            _ => text.skip_to_line_end(),
        }
    }
    elements.iter().try_for_each(|element| element.check(text))?;
    let missing =
        || text.position().refuse("the header has no format; add a line such as \"format ascii 1.0\"");
    Ok(Header { is_big_endian: encoding.ok_or_else(missing)?, elements })
}

fn read_encoding(text: &mut Text) -> Result<Option<bool>> {
    const WANTED: &str = "ascii, binary_little_endian or binary_big_endian";
    match text.word_for(WANTED)? {
        word if is(word, "ascii") => Ok(None),
        word if is(word, "binary_little_endian") => Ok(Some(false)),
        word if is(word, "binary_big_endian") => Ok(Some(true)),
        word => Err(text.unexpected(word, WANTED)),
    }
}

fn read_element(text: &mut Text) -> Result<Element> {
    let name = text.word_for("the element's name")?;
    let count = text.count("the element's count")?;
    let kinds = [
        ("vertex", Kind::Vertex),
        ("face", Kind::Face),
        ("vertices", Kind::Vertex),
        ("faces", Kind::Face),
        ("tristrips", Kind::Strips),
    ];
    let kind = kinds.into_iter().find(|(known, _)| is(name, known)).map_or(Kind::Other, |(_, kind)| kind);
    Ok(Element { kind, count, properties: Vec::new() })
}

fn read_property(text: &mut Text, kind: Kind) -> Result<Property> {
    let length = text.take_word("list").then(|| read_scalar(text)).transpose()?;
    let item = read_scalar(text)?;
    let name = text.word_for("the property's name")?;
    let axis = ["x", "y", "z"].into_iter().position(|axis| is(name, axis)).filter(|_| kind == Kind::Vertex);
    let is_corners =
        matches!(kind, Kind::Face | Kind::Strips) && CORNER_LISTS.iter().any(|known| is(name, known));
    Ok(match (length, axis) {
        (Some(length), _) if is_corners => Property::Corners { length, item },
        (Some(length), _) => Property::OtherList { length, item },
        (None, Some(axis)) => Property::Coordinate { axis, scalar: item },
        (None, None) => Property::OtherScalar(item),
    })
}

fn read_scalar(text: &mut Text) -> Result<Scalar> {
    const WANTED: &str = "a type such as float, double, int or uchar";
    let word = text.word_for(WANTED)?;
    Ok(match &word.to_ascii_lowercase()[..] {
        b"char" | b"int8" => Scalar::Signed(1),
        b"uchar" | b"uint8" => Scalar::Unsigned(1),
        b"short" | b"int16" => Scalar::Signed(2),
        b"ushort" | b"uint16" => Scalar::Unsigned(2),
        b"int" | b"int32" => Scalar::Signed(4),
        b"uint" | b"uint32" => Scalar::Unsigned(4),
        b"int64" => Scalar::Signed(8),
        b"uint64" => Scalar::Unsigned(8),
        b"float" | b"float32" => Scalar::Single,
        b"double" | b"float64" => Scalar::Double,
        _ => return Err(text.unexpected(word, WANTED)),
    })
}

impl Element {
    fn check(&self, text: &Text) -> Result<()> {
        let has_one =
            |is_it: &dyn Fn(&Property) -> bool| self.properties.iter().filter(|&it| is_it(it)).count() == 1;
        let has_axis =
            |wanted| has_one(&|it| matches!(*it, Property::Coordinate { axis, .. } if axis == wanted));
        match self.kind {
            _ if self.count == 0 => Ok(()),
            Kind::Vertex if !(0..3).all(has_axis) => Err(text
                .position()
                .refuse("the header must give vertices the properties x, y and z, once each")),
            Kind::Face | Kind::Strips if !has_one(&|it| matches!(it, Property::Corners { .. })) => Err(text
                .position()
                .refuse("the header must give faces one list property called vertex_indices")),
            _ => Ok(()),
        }
    }
}
