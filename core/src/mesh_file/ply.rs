//! The records of a PLY file, text or binary.

use super::Place;
use super::binary::{Binary, Scalar};
use super::ply_header::{self, Element, Encoding, Kind, Property};
use super::polygons::Polygons;
use super::text::Text;
use crate::deadline::Deadline;
use crate::encoding::without_byte_order_mark;
use crate::error::Result;
use crate::number::Compact;

pub(super) fn read(file: &[u8], deadline: Deadline) -> Result<Polygons> {
    let file = without_byte_order_mark(file);
    let mut text = Text::new(&file, deadline);
    let header = ply_header::read(&mut text)?;
    match header.encoding {
        Encoding::Text => read_records(text, &header.elements, deadline),
        Encoding::Binary { is_big_endian } => read_records(
            Binary::new(&file, text.offset_after_line(), is_big_endian),
            &header.elements,
            deadline,
        ),
    }
}

/// What the two encodings have in common.
trait Records {
    fn start(&mut self) -> Result<Place>;
    fn coordinate(&mut self, scalar: Scalar) -> Result<Compact>;
    fn count(&mut self, scalar: Scalar, wanted: &str) -> Result<i64>;
    fn skip(&mut self, scalar: Scalar, count: i64) -> Result<()>;
    fn finish(self) -> Result<()>;
}

fn read_records(mut records: impl Records, elements: &[Element], deadline: Deadline) -> Result<Polygons> {
    let mut polygons = Polygons::default();
    // Records without properties take no room, however many are counted.
    for element in elements.iter().filter(|element| !element.properties.is_empty()) {
        for record in 0..element.count {
            deadline.check_turn(record as usize)?;
            let (place, mut point) = (records.start()?, [Compact::ZERO; 3]);
            for &property in &element.properties {
                match property {
                    Property::Coordinate { axis, scalar } => point[axis] = records.coordinate(scalar)?,
                    Property::Corners { length, item } => {
                        for _ in 0..records.count(length, "a face's number of corners")? {
                            polygons.corner(records.count(item, "a vertex index")?, place)?;
                        }
                        polygons.end_face(place)?;
                    }
                    Property::OtherScalar(scalar) => records.skip(scalar, 1)?,
                    Property::OtherList { length, item } => {
                        let length = records.count(length, "a list's length")?;
                        records.skip(item, length)?;
                    }
                }
            }
            if element.kind == Kind::Vertex {
                polygons.vertices.push(point);
            }
        }
    }
    records.finish().map(|()| polygons)
}

impl Records for Text<'_> {
    fn start(&mut self) -> Result<Place> {
        self.line_for("its last record").map(|()| self.place())
    }

    fn coordinate(&mut self, _: Scalar) -> Result<Compact> {
        self.coordinate()
    }

    fn count(&mut self, _: Scalar, wanted: &str) -> Result<i64> {
        self.count(wanted)
    }

    fn skip(&mut self, _: Scalar, count: i64) -> Result<()> {
        (0..count).try_for_each(|_| self.word_for("all the properties that the header lists").map(drop))
    }

    fn finish(mut self) -> Result<()> {
        if self.next_line()? { Err(self.place().runs_on()) } else { Ok(()) }
    }
}

impl Records for Binary<'_> {
    fn start(&mut self) -> Result<Place> {
        Ok(self.place())
    }

    fn coordinate(&mut self, scalar: Scalar) -> Result<Compact> {
        self.coordinate(scalar)
    }

    fn count(&mut self, scalar: Scalar, wanted: &str) -> Result<i64> {
        self.count(scalar, wanted)
    }

    fn skip(&mut self, scalar: Scalar, count: i64) -> Result<()> {
        self.take(scalar.size().saturating_mul(count as usize)).map(drop)
    }

    fn finish(self) -> Result<()> {
        self.finish()
    }
}
