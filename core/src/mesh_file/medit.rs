//! Medit's text format: keywords, each with a count and that many records. Each record ends in a label.

use super::Reading;
use super::binary::Scalar;
use super::cells::{Cell, CellKind, Cells};
use super::encoding::without_byte_order_mark;
use super::stream::Stream;
use super::text::{Text, is};
use crate::error::Result;

/// Each kind of solid, with its number of nodes.
const SOLIDS: [(&str, CellKind, usize); 13] = [
    ("Tetrahedra", CellKind::Tetrahedron, 4),
    ("TetrahedraP2", CellKind::Tetrahedron, 10),
    ("TetrahedraP3", CellKind::Tetrahedron, 20),
    ("TetrahedraP4", CellKind::Tetrahedron, 35),
    ("Pyramids", CellKind::PYRAMID, 5),
    ("PyramidsP2", CellKind::PYRAMID, 14),
    ("Prisms", CellKind::WEDGE, 6),
    ("Pentahedra", CellKind::WEDGE, 6),
    ("PrismsP2", CellKind::WEDGE, 18),
    ("Hexahedra", CellKind::HEXAHEDRON, 8),
    ("HexahedraQ2", CellKind::HEXAHEDRON, 27),
    ("HexahedraQ3", CellKind::HEXAHEDRON, 64),
    ("HexahedraQ4", CellKind::HEXAHEDRON, 125),
];

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<Cells> {
    let file = without_byte_order_mark(file);
    let mut text = Text::new(&file, reading.context);
    let mut cells = Cells::new(reading.limits);
    cells.polygons.first_index = 1;
    let mut nodes = Vec::new();
    let mut is_counted = false;
    text.line_for("its header")?;
    let first = text.word_for("MeshVersionFormatted")?;
    if !is(first, "MeshVersionFormatted") {
        return Err(text.unexpected(first, "MeshVersionFormatted, as a Medit text file starts"));
    }
    while text.has_word() || text.next_line()? {
        let word = text.word_for("a keyword")?;
        // The numbers under any other keyword are passed over.
        if !word[0].is_ascii_alphabetic() {
            if is_counted { return Err(text.position().runs_on()) } else { continue }
        }
        let solid = SOLIDS.into_iter().find(|(name, ..)| is(word, name));
        is_counted = solid.is_some() || is(word, "Vertices");
        if is(word, "End") {
            break;
        } else if is(word, "Dimension") && text.any_count("the dimension")? != 3 {
            return Err(text
                .position()
                .refuse("the mesh is not in three dimensions, so it has no tetrahedra"));
        } else if is(word, "Vertices") {
            let mut stream = Stream::after(&text, None);
            for _ in 0..stream.count(Scalar::Double, "the number of vertices")? {
                stream.point(Scalar::Double, &mut cells.polygons.points, reading.context)?;
                stream.integer(Scalar::Double, "a vertex's label")?;
            }
            stream.hand_back(&mut text);
        } else if let Some((_, kind, node_count)) = solid {
            for id in 1..=text.any_count("the number of elements")? {
                nodes.clear();
                (0..node_count)
                    .try_for_each(|_| text.any_count("a vertex index").map(|node| nodes.push(node - 1)))?;
                cells.push(Cell { kind, id, nodes: &nodes }, text.position())?;
                text.reach_word("an element's label").and_then(|()| text.integer("an element's label"))?;
            }
        }
    }
    Ok(cells)
}
