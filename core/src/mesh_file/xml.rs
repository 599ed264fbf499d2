//! XML as a run of tags and texts, each with its line.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::FilePosition;
use super::encoding::legible;
use super::text::integer;
use crate::error::{Result, excerpt};
use crate::runtime::context::Context;

pub(super) struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    bytes: &'a [u8],
    /// How far the lines have been counted, and their number there.
    counted: (usize, usize),
    turn: usize,
    context: Context<'a>,
}

pub(super) enum Item<'a> {
    Open(Tag<'a>),
    Close,
    Text(&'a [u8]),
}

pub(super) struct Tag<'a> {
    start: BytesStart<'a>,
    pub(super) position: FilePosition,
}

/// A document in the encoding that its byte-order mark or its declaration names, as UTF-8.
pub(super) fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    let declared = match Reader::from_reader(bytes).read_event() {
        // A declaration that reads as ASCII is not in UTF-16, whatever it says.
        Ok(Event::Decl(declaration)) => declaration
            .encoding()
            .and_then(|label| Encoding::for_label(label.ok()?.as_bytes()))
            .map(Encoding::output_encoding),
        _ => None,
    };
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((declared.unwrap_or(UTF_8), 0));
    if encoding == UTF_8 { legible(&bytes[mark..]) } else { encoding.decode(bytes).0 }
}

impl<'a> Xml<'a> {
    pub(super) fn new(text: &'a str, context: Context<'a>) -> Self {
        let bytes = text.as_bytes();
        let mut reader = Reader::from_reader(bytes);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, bytes, counted: (0, 1), turn: 0, context }
    }

    pub(super) fn offset(&self) -> usize {
        (self.reader.buffer_position() as usize).min(self.bytes.len())
    }

    pub(super) fn position(&mut self) -> FilePosition {
        let offset = self.offset().max(self.counted.0);
        self.counted = (
            offset,
            self.counted.1 + self.bytes[self.counted.0..offset].iter().filter(|&&byte| byte == b'\n').count(),
        );
        FilePosition::Line(self.counted.1)
    }

    /// The file must not end here.
    pub(super) fn next(&mut self) -> Result<Item<'a>> {
        loop {
            self.turn += 1;
            self.context.check_turn(self.turn)?;
            let start = self.offset();
            return match self.reader.read_event() {
                Ok(Event::Start(start)) => Ok(Item::Open(Tag { start, position: self.position() })),
                Ok(Event::End(_)) => Ok(Item::Close),
                Ok(Event::Text(_)) => Ok(Item::Text(&self.bytes[start..self.offset()])),
                Ok(Event::Eof) => Err(self.position().ends_early("its last tag")),
                Ok(_) => continue,
                Err(error) => {
                    let problem = excerpt(&error.to_string());
                    Err(self
                        .position()
                        .refuse(format_args!("the XML is damaged ({problem}); export the file again")))
                }
            };
        }
    }

    /// The next tag within the open one, or `None` once that closes.
    pub(super) fn child(&mut self) -> Result<Option<Tag<'a>>> {
        loop {
            match self.next()? {
                Item::Open(tag) => return Ok(Some(tag)),
                Item::Close => return Ok(None),
                Item::Text(_) => {}
            }
        }
    }

    /// The text of the open tag, beside any tags of information in it.
    pub(super) fn own_text(&mut self) -> Result<&'a [u8]> {
        let mut found: &[u8] = &[];
        loop {
            match self.next()? {
                Item::Open(_) => self.skip()?,
                Item::Close => return Ok(found),
                Item::Text(text) if found.is_empty() => found = text.trim_ascii(),
                Item::Text(_) => {}
            }
        }
    }

    /// Passes the rest of the open tag.
    pub(super) fn skip(&mut self) -> Result<()> {
        let mut depth = 1_usize;
        while depth > 0 {
            depth = if self.child()?.is_some() { depth + 1 } else { depth - 1 };
        }
        Ok(())
    }
}

impl Tag<'_> {
    /// Without its prefix.
    pub(super) fn name(&self) -> &[u8] {
        self.start.local_name().into_inner().as_ref()
    }

    #[cfg(feature = "robots")]
    pub(super) fn has_prefix(&self, prefix: &str) -> bool {
        self.start.name().prefix().is_some_and(|own| own.into_inner() == prefix)
    }

    /// Each attribute's whole name, and its value.
    pub(super) fn attributes(&self) -> impl Iterator<Item = (&[u8], Cow<'_, str>)> {
        let mut attributes = self.start.attributes();
        attributes.with_checks(false);
        attributes
            .map_while(|attribute| attribute.ok())
            .map(|attribute| (attribute.key.into_inner().as_ref(), attribute.value))
    }

    pub(super) fn get(&self, name: &str) -> Option<Cow<'_, str>> {
        self.attributes().find(|(key, _)| *key == name.as_bytes()).map(|(_, value)| value)
    }

    /// The same without its escapes, for names.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|raw| quick_xml::escape::unescape(&raw).as_deref().unwrap_or(&raw).to_owned())
    }

    pub(super) fn required(&self, name: &str) -> Result<Cow<'_, str>> {
        self.get(name).ok_or_else(|| {
            self.position.refuse(format_args!("this tag has no {name}; export the file again"))
        })
    }

    /// A whole number from 0.
    pub(super) fn count(&self, name: &str) -> Result<i64> {
        let count = integer(self.required(name)?.trim().as_bytes()).filter(|&count| count >= 0);
        count.ok_or_else(|| {
            self.position.refuse(format_args!("{name} is no whole number from 0; export the file again"))
        })
    }
}
