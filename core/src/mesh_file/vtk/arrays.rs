//! The arrays of an XML VTK file: as text, in base64 or appended, with or without zlib.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use flate2::read::ZlibDecoder;

use super::scalar_named;
use crate::error::{Result, excerpt};
use crate::mesh_file::binary::{Binary, Scalar};
use crate::mesh_file::stream::Stream;
use crate::mesh_file::text::Text;
use crate::mesh_file::xml::Tag;
use crate::mesh_file::{FilePosition, Reading};

/// An array's tag, and its text.
pub(super) type Array<'a> = (Tag<'a>, &'a [u8]);

/// How the file's binary arrays are written.
pub(super) struct Decoder<'a> {
    is_big_endian: bool,
    header: Scalar,
    compressor: Option<String>,
    /// The appended data, and whether it is in base64.
    pub(super) appended: (&'a [u8], bool),
    /// Where each appended array starts, ascending.
    pub(super) offsets: Vec<usize>,
    unpacked: u64,
    pub(super) reading: &'a Reading<'a>,
}

/// A header and its data may be encoded apart, so padding can stand in the middle.
fn from_base64(text: &[u8], position: FilePosition) -> Result<Vec<u8>> {
    let mut text = text.to_vec();
    let mut bytes = Vec::new();
    text.retain(|byte| !byte.is_ascii_whitespace());
    let decoded = text
        .split(|&byte| byte == b'=')
        .try_for_each(|run| BASE64_STANDARD_NO_PAD.decode_vec(run, &mut bytes));
    decoded.map(|()| bytes).map_err(|_| position.refuse("this array is not base64; export the file again"))
}

impl<'a> Decoder<'a> {
    pub(super) fn new(root: &Tag, reading: &'a Reading<'a>) -> Self {
        Self {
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
        }
    }

    /// Calls `read` for each of the `count` items of an array. `name` is for messages.
    pub(super) fn each(
        &mut self,
        (tag, text): &Array,
        name: &str,
        count: i64,
        mut read: impl FnMut(&mut Stream, Scalar) -> Result<()>,
    ) -> Result<()> {
        let scalar = scalar_named(tag.required("type")?.as_bytes())
            .filter(|_| name != "points" || tag.count("NumberOfComponents").is_ok_and(|it| it == 3));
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
