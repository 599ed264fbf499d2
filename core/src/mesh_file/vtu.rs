//! XML VTK unstructured grids: arrays as text, in base64 or appended, with or without zlib.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::ZlibDecoder;

use super::binary::{Binary, Scalar};
use super::cells::Cells;
use super::stream::Stream;
use super::text::Text;
use super::vtk::{CellLists, scalar_named};
use super::xml::{Item, Tag, Xml};
use super::{FilePosition, Reading};
use crate::encoding::without_byte_order_mark;
use crate::error::{Result, excerpt};

const ARRAYS: [&str; 4] = ["points", "connectivity", "offsets", "types"];

struct Piece<'a> {
    tag: Tag<'a>,
    /// In the order of [`ARRAYS`], each with its text.
    arrays: [Option<(Tag<'a>, &'a [u8])>; 4],
}

/// How the file's binary arrays are written.
struct Decoder<'a> {
    is_big_endian: bool,
    header: Scalar,
    compressor: Option<String>,
    /// The appended data, and whether it is in base64.
    appended: (&'a [u8], bool),
    /// Where each appended array starts, ascending.
    offsets: Vec<usize>,
    unpacked: u64,
    reading: &'a Reading<'a>,
}

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<Cells> {
    let file = without_byte_order_mark(file);
    let mut xml = Xml::new(&file, reading.context);
    let root = xml
        .child()?
        .filter(|root| root.name() == b"VTKFile" && root.get("type").as_deref() == Some("UnstructuredGrid"));
    let root = root.ok_or_else(|| {
        xml.position().refuse("this is no VTKFile of type UnstructuredGrid; export the mesh as one")
    })?;
    let mut decoder = Decoder {
        is_big_endian: root.get("byte_order").as_deref() == Some("BigEndian"),
        header: root
            .get("header_type")
            .and_then(|name| scalar_named(name.as_bytes()))
            .unwrap_or(Scalar::Unsigned(4)),
        compressor: root.get("compressor").map(Cow::into_owned).filter(|name| !name.is_empty()),
        appended: (&[], false),
        offsets: Vec::new(),
        unpacked: 0,
        reading,
    };
    let pieces = outline(&mut xml, &file, &mut decoder)?;
    decoder.offsets.sort_unstable();

    let mut cells = Cells::new(reading.limits);
    for (piece, index) in pieces.iter().zip(0..) {
        let position = FilePosition::Item(&"piece", index);
        let first = cells.points.len();
        let point_count = piece.tag.count("NumberOfPoints")?;
        let cell_count = piece.tag.count("NumberOfCells")?;
        decoder.with_array(piece, 0, point_count, |stream, scalar| {
            stream.point(scalar, &mut cells.points, reading.context)
        })?;
        let mut counts = |array: usize, count: i64| -> Result<Vec<i64>> {
            let mut list = Vec::new();
            decoder.with_array(piece, array, count, |stream, scalar| {
                list.push(stream.count(scalar, "a whole number from 0")?);
                reading.limits.check_unpacked(size_of_val(&list[..]) as u64)
            })?;
            Ok(list)
        };
        let ends = counts(2, cell_count)?;
        let types = counts(3, cell_count)?;
        let nodes = counts(1, ends.last().copied().unwrap_or(0))?;
        CellLists { nodes, ends, types }.add_to(&mut cells, first, position)?;
        reading.limits.check_unpacked(cells.points.vertices.bytes() as u64)?;
    }
    Ok(cells)
}

/// Finds the arrays. Appended data need not be XML, so nothing after its start is parsed.
fn outline<'a>(xml: &mut Xml<'a>, file: &'a [u8], decoder: &mut Decoder<'a>) -> Result<Vec<Piece<'a>>> {
    let mut pieces = Vec::<Piece>::new();
    let mut open = vec![None];
    while let Some(&parent) = open.last() {
        let Some(tag) = xml.child()? else {
            open.pop();
            continue;
        };
        match tag.name() {
            b"AppendedData" => {
                let data = file[xml.offset()..].splitn(2, |&byte| byte == b'_').nth(1).unwrap_or_default();
                let is_base64 = tag.get("encoding").as_deref() != Some("raw");
                decoder.appended = (
                    if is_base64 { data.split(|&byte| byte == b'<').next().unwrap_or(data) } else { data },
                    is_base64,
                );
                break;
            }
            b"DataArray" => {
                decoder.offsets.extend(tag.count("offset").ok().map(|offset| offset as usize));
                let slot = match parent {
                    Some(Part::Points) => Some(0),
                    Some(Part::Cells) => ARRAYS
                        .iter()
                        .rposition(|name| tag.get("Name").is_some_and(|it| it.eq_ignore_ascii_case(name))),
                    None => None,
                };
                let text = own_text(xml)?;
                if let Some((piece, slot)) = pieces.last_mut().zip(slot) {
                    piece.arrays[slot] = Some((tag, text));
                }
            }
            b"Points" => open.push(Some(Part::Points)),
            b"Cells" => open.push(Some(Part::Cells)),
            name => {
                open.push(None);
                if name == b"Piece" {
                    pieces.push(Piece { tag, arrays: Default::default() });
                    decoder.reading.limits.check_unpacked(size_of_val(&pieces[..]) as u64)?;
                }
            }
        }
    }
    Ok(pieces)
}

#[derive(Clone, Copy)]
enum Part {
    Points,
    Cells,
}

/// The text of the open tag, beside any tags of information in it.
fn own_text<'a>(xml: &mut Xml<'a>) -> Result<&'a [u8]> {
    let mut found: &[u8] = &[];
    loop {
        match xml.next()? {
            Item::Open(_) => xml.skip()?,
            Item::Close => return Ok(found),
            Item::Text(text) if found.is_empty() => found = text.trim_ascii(),
            Item::Text(_) => {}
        }
    }
}

/// A header and its data may be encoded apart, so padding can stand in the middle.
fn from_base64(text: &[u8], position: FilePosition) -> Result<Vec<u8>> {
    const ENGINE: GeneralPurpose = GeneralPurpose::new(
        &STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let mut text = text.to_vec();
    let mut bytes = Vec::new();
    text.retain(|byte| !byte.is_ascii_whitespace());
    let decoded = text.split(|&byte| byte == b'=').try_for_each(|run| ENGINE.decode_vec(run, &mut bytes));
    decoded.map(|()| bytes).map_err(|_| position.refuse("this array is not base64; export the file again"))
}

impl Decoder<'_> {
    /// Calls `read` for each of the `count` items of an array.
    fn with_array(
        &mut self,
        piece: &Piece,
        slot: usize,
        count: i64,
        mut read: impl FnMut(&mut Stream, Scalar) -> Result<()>,
    ) -> Result<()> {
        let name = ARRAYS[slot];
        let (tag, text) = match &piece.arrays[slot] {
            _ if count == 0 => return Ok(()),
            Some(array) => array,
            None => {
                return Err(piece
                    .tag
                    .position
                    .refuse(format_args!("this piece has no {name}; export the file again")));
            }
        };
        let scalar = scalar_named(tag.required("type")?.as_bytes())
            .filter(|_| slot != 0 || tag.count("NumberOfComponents").is_ok_and(|it| it == 3));
        let scalar = scalar.ok_or_else(|| {
            tag.position.refuse(format_args!("the {name} have a type or a width that cannot be read"))
        })?;
        let bytes = match &*tag.required("format")? {
            "ascii" => None,
            "appended" => Some(self.appended_array(tag)?),
            _ => Some(self.unpack(&from_base64(text, tag.position)?, tag.position)?),
        };
        let mut stream = match &bytes {
            Some(bytes) => Stream::Binary(Binary::new(bytes, 0, self.is_big_endian)),
            None => Stream::Text(Text::new(text, self.reading.context)),
        };
        let all = (0..count).try_for_each(|_| read(&mut stream, scalar)).and_then(|()| stream.finish());
        all.map_err(|error| error.after(format_args!("{}: in the {name}, ", tag.position)))
    }

    fn appended_array(&mut self, tag: &Tag) -> Result<Vec<u8>> {
        let (data, is_base64) = self.appended;
        let start = tag.count("offset")? as usize;
        let end = self
            .offsets
            .get(self.offsets.partition_point(|&offset| offset <= start))
            .map_or(data.len(), |&end| end.min(data.len()));
        let array = data.get(start..end).ok_or_else(|| tag.position.ends_early("this array's data"))?;
        self.unpack(
            &if is_base64 { Cow::Owned(from_base64(array, tag.position)?) } else { Cow::Borrowed(array) },
            tag.position,
        )
    }

    /// The data after its header: its length or, if it is compressed, the sizes of its blocks.
    fn unpack(&mut self, array: &[u8], position: FilePosition) -> Result<Vec<u8>> {
        let mut data = Binary::new(array, 0, self.is_big_endian);
        let mut bytes = Vec::new();
        let cut_short = |_| position.ends_early("this array's data");
        let header = self.header;
        let size =
            |data: &mut Binary| data.count(header, "a size").map(|size| size as usize).map_err(cut_short);
        let first = size(&mut data)?;
        match self.compressor.as_deref() {
            None => bytes.extend(data.take(first).map_err(cut_short)?),
            Some("vtkZLibDataCompressor") => {
                let usual = size(&mut data)?;
                let last = size(&mut data)?;
                let packed_sizes: Vec<usize> = (0..first).map(|_| size(&mut data)).collect::<Result<_>>()?;
                for (block, packed_size) in packed_sizes.into_iter().enumerate() {
                    let length = if block + 1 == first && last > 0 { last } else { usual };
                    self.reading.context.check().and(
                        self.reading.limits.check_unpacked(self.unpacked + (bytes.len() + length) as u64),
                    )?;
                    let mut zlib =
                        ZlibDecoder::new(data.take(packed_size).map_err(cut_short)?).take(length as u64 + 1);
                    if zlib.read_to_end(&mut bytes).ok() != Some(length) {
                        return Err(
                            position.refuse("this array's compressed data is damaged; export the file again")
                        );
                    }
                }
            }
            Some(other) => {
                return Err(position.refuse(format_args!(
                    "{} cannot be read; save with zlib, or uncompressed",
                    excerpt(other)
                )));
            }
        }
        self.unpacked += bytes.len() as u64;
        self.reading.limits.check_unpacked(self.unpacked).map(|()| bytes)
    }
}
