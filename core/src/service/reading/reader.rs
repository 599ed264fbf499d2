//! A cursor over JSON text.
//!
//! It walks arrays and objects itself, so that a number is parsed where it stands, in one look at its bytes.
//! Escapes, skipped values and the wording of syntax errors are left to `serde_json`.

use std::borrow::Cow;
use std::fmt::Display;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Argument, Attachment, Floats, syntax};
use crate::Context;
use crate::error::excerpt;
use crate::service::failure::{Code, Failure};

pub struct Reader<'a> {
    text: &'a str,
    at: usize,
    /// The kinds of the items that are open, of those that may hold their own kind.
    nesting: Vec<&'static str>,
    /// How many objects of arguments are open.
    pub(crate) depth: u8,
    /// What JSON floats mean, once that is known.
    pub(in crate::service) floats: Option<Floats>,
    /// Whether a float came before that.
    pub(in crate::service) has_refused_float: bool,
    pub(super) has_wrong_floats: bool,
    /// The memory that long values have taken.
    held: usize,
    pub(in crate::service) attachments: &'a [Attachment],
    /// Numbers like "1e400/3" take long to read.
    context: Context<'a>,
}

/// Reads a whole text. Bad syntax anywhere in it outranks a bad argument.
pub(in crate::service) fn read_document<'a, T>(
    text: &'a str,
    context: Context<'a>,
    read: impl FnOnce(&mut Reader<'a>) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let mut reader = Reader { context, ..Reader::new(text) };
    let value =
        read(&mut reader).and_then(|value| reader.peek().map_or(Ok(value), |_| Err(reader.bad_syntax())));
    value.map_err(|failure| match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) => failure,
        Err(error) => {
            Failure::new(Code::InvalidJson, format_args!("{error}; {}", syntax::advice(text, &error)))
        }
    })
}

pub(in crate::service) fn utf8(bytes: &[u8]) -> Result<&str, Failure> {
    str::from_utf8(bytes).map_err(|error| {
        bad_json_after(
            &bytes[..error.valid_up_to()],
            "invalid text",
            "save it as UTF-8, or send a file as base64",
        )
    })
}

fn bad_json_after(before: &[u8], problem: &str, advice: &str) -> Failure {
    let mut lines = before.rsplit(|&byte| byte == b'\n');
    let column = lines.next().map_or(0, <[u8]>::len) + 1;
    let line = lines.count() + 1;
    Failure::new(Code::InvalidJson, format_args!("{problem} at line {line} column {column}; {advice}"))
}

#[inline(always)]
pub(super) fn after_space(bytes: &[u8], mut at: usize) -> usize {
    // The first comparison alone dismisses nearly every byte.
    while bytes.get(at).is_some_and(|&byte| byte <= b' ' && matches!(byte, b' ' | b'\n' | b'\r' | b'\t')) {
        at += 1;
    }
    at
}

/// The place after `mark`, if that is the next thing but for white space.
#[inline(always)]
pub(super) fn after(mark: u8, bytes: &[u8], at: usize) -> Option<usize> {
    if bytes.get(at) == Some(&mark) {
        return Some(at + 1);
    }
    let at = after_space(bytes, at);
    (bytes.get(at) == Some(&mark)).then_some(at + 1)
}

impl<'a> Reader<'a> {
    pub(in crate::service) fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,

            nesting: Vec::new(),
            depth: 0,
            floats: None,
            has_refused_float: false,
            has_wrong_floats: false,
            held: 0,
            attachments: &[],
            context: Context::UNLIMITED,
        }
    }

    pub(in crate::service) fn offset(&self) -> usize {
        self.at
    }

    /// Goes back to an [offset](Self::offset), and forgets the arguments read since.
    pub(in crate::service) fn rewind(&mut self, offset: usize) {
        *self = Self {
            at: offset,
            context: self.context,
            held: self.held,
            attachments: self.attachments,
            ..Self::new(self.text)
        };
    }

    /// Goes back to where a value starts, and passes it.
    pub(super) fn skip_from(&mut self, offset: usize) -> Result<(), Failure> {
        self.at = offset;
        self.context.check()?;
        self.skip().map(drop)
    }

    /// Counts memory that an argument takes far beyond its text.
    pub(crate) fn hold(&mut self, bytes: usize) -> Result<(), Failure> {
        self.held += bytes;
        Ok(self.context.check_memory(self.held)?)
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// Reads the next value if it has the [usual spelling](Argument::scan).
    pub(super) fn scan<T: Argument>(&mut self) -> Option<T> {
        self.peek();
        let (value, end) = T::scan(self.text.as_bytes(), self.at)?;
        self.at = end;
        Some(value)
    }

    /// Passes white space, and shows the byte after it.
    #[inline(always)]
    pub(crate) fn peek(&mut self) -> Option<u8> {
        self.at = after_space(self.text.as_bytes(), self.at);
        self.rest().first().copied()
    }

    #[inline(always)]
    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    pub(in crate::service) fn take_literal(&mut self, literal: &str) -> bool {
        let is_next = self.peek().is_some() && self.rest().starts_with(literal.as_bytes());
        self.at += if is_next { literal.len() } else { 0 };
        is_next
    }

    pub(crate) fn take_empty_array(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let end = after(b'[', bytes, self.at).and_then(|within| after(b']', bytes, within));
        end.inspect(|&end| self.at = end).is_some()
    }

    #[cold]
    fn bad_syntax(&self) -> Failure {
        bad_json_after(&self.text.as_bytes()[..self.at], "invalid JSON", "correct the value or its escapes")
    }

    fn delegate<T: Deserialize<'a>>(&mut self) -> Result<T, Failure> {
        let mut values = serde_json::Deserializer::from_str(&self.text[self.at..]).into_iter();
        let value = values.next().and_then(Result::ok).ok_or_else(|| self.bad_syntax())?;
        self.at += values.byte_offset();
        Ok(value)
    }

    /// Passes any value, and returns its text.
    pub(in crate::service) fn skip(&mut self) -> Result<&'a str, Failure> {
        self.peek();
        let start = self.at;
        self.delegate::<IgnoredAny>().map(|_| &self.text[start..self.at])
    }

    /// Refuses the next value for not being what is `wanted`.
    #[cold]
    pub(super) fn mismatch(&mut self, wanted: impl Display) -> Failure {
        let found = match self.peek() {
            Some(b'[') => "an array".into(),
            Some(b'{') => self.attachment().map_or("an object", Attachment::kind).into(),
            _ => match self.skip() {
                Ok(text @ ("true" | "false")) => format!("the boolean {text}"),
                Ok(text) => excerpt(text),
                Err(failure) => return failure,
            },
        };
        Failure::invalid(format_args!("expected {wanted}, but found {found}"))
    }

    /// The same for a value that has been read since that offset.
    pub(super) fn mismatch_at(&mut self, offset: usize, wanted: impl Display) -> Failure {
        self.at = offset;
        self.mismatch(wanted)
    }

    pub(in crate::service) fn string(&mut self) -> Result<Cow<'a, str>, Failure> {
        if self.peek() != Some(b'"') {
            return Err(self.mismatch("a string"));
        }
        // Keys are short and plain.
        let start = self.at + 1;
        let length = self.rest()[1..].iter().take(64).position(|&byte| matches!(byte, b'"' | b'\\' | ..b' '));
        match length.filter(|length| self.text.as_bytes()[start + length] == b'"') {
            Some(length) => {
                self.at = start + length + 1;
                Ok(Cow::Borrowed(&self.text[start..start + length]))
            }
            None => self.delegate().map(Cow::Owned),
        }
    }

    /// Reads an array of any length, and hands each item to `keep`.
    #[inline]
    pub(crate) fn list<T: Argument>(&mut self, mut keep: impl FnMut(T)) -> Result<(), Failure> {
        const LONGEST_RUN: usize = 2048;
        if let Some(table) = self.attachment() {
            return self.table(table, &mut keep);
        }
        let bytes = self.text.as_bytes();
        let mut index = 0;
        self.sequence(|reader| {
            reader.context.check()?;
            // A run of plain items needs no bookkeeping. The last of them is left for below.
            let mut at = reader.at;
            let last = index + LONGEST_RUN;
            while index < last
                && let Some((item, end)) = T::scan(bytes, after_space(bytes, at))
                && let Some(next) = after(b',', bytes, end)
            {
                keep(item);
                at = next;
                index += 1;
            }
            reader.at = at;
            keep(reader.under(InBrackets(index), T::read)?);
            index += 1;
            Ok(())
        })
    }

    /// Calls `item` to read each item, and returns their number.
    pub(crate) fn array(
        &mut self,
        mut item: impl FnMut(&mut Self, usize) -> Result<(), Failure>,
    ) -> Result<usize, Failure> {
        let mut count = 0;
        self.sequence(|reader| {
            reader.under(InBrackets(count), |reader| item(reader, count)).map(|()| count += 1)
        })?;
        Ok(count)
    }

    #[inline]
    fn sequence(&mut self, mut items: impl FnMut(&mut Self) -> Result<(), Failure>) -> Result<(), Failure> {
        if !self.take(b'[') {
            return Err(self.mismatch("an array"));
        }
        if self.take(b']') {
            return Ok(());
        }
        loop {
            items(self)?;
            if !self.take(b',') {
                return if self.take(b']') { Ok(()) } else { Err(self.bad_syntax()) };
            }
        }
    }

    /// Calls `entry` with each key, to read its value.
    pub(in crate::service) fn object(
        &mut self,
        mut entry: impl FnMut(&mut Self, Cow<'a, str>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if !self.take(b'{') {
            return Err(self.mismatch("a JSON object"));
        }
        if self.take(b'}') {
            return Ok(());
        }
        loop {
            let key = self.string()?;
            if !self.take(b':') {
                return Err(self.bad_syntax());
            }
            entry(self, key)?;
            if !self.take(b',') {
                return if self.take(b'}') { Ok(()) } else { Err(self.bad_syntax()) };
            }
        }
    }

    /// Reads a part of a value. Paths are only built on the way out, and only if something needs one.
    #[inline(always)]
    pub(super) fn under<T>(
        &mut self,
        step: impl Display + Copy,
        read: impl FnOnce(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        read(self).map_err(|failure| failure.within(step))
    }

    /// Reads an item of a kind that can nest. `admit` sees the kinds of those around it, the outermost first.
    pub(in crate::service) fn nested<T>(
        &mut self,
        kind: &'static str,
        admit: fn(&[&str]) -> Result<(), Failure>,
        read: fn(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        admit(&self.nesting)?;
        self.nesting.push(kind);
        let item = read(self);
        self.nesting.pop();
        item
    }

    /// Reads the next value with `read` if it is a list, or a string that holds one, as some agent hosts send it.
    pub(in crate::service) fn if_list<T>(
        &mut self,
        read: fn(&mut Reader) -> Result<T, Failure>,
    ) -> Option<Result<T, Failure>> {
        let start = self.offset();
        match self.peek()? {
            b'[' => Some(read(self)),
            b'"' => {
                let is_list =
                    |text: Cow<str>| serde_json::from_str::<Vec<serde::de::IgnoredAny>>(&text).is_ok();
                let holds_list = self.string().is_ok_and(is_list);
                self.at = start;
                holds_list.then(|| self.decoded(read))
            }
            _ => None,
        }
    }

    /// Reads the JSON that the next value, a string, holds.
    pub(super) fn decoded<T>(&mut self, read: fn(&mut Reader) -> Result<T, Failure>) -> Result<T, Failure> {
        let mut value = None;
        self.within_string(&mut |inner| read(inner).map(|it| value = Some(it)))?;
        Ok(value.expect("it has been read"))
    }

    #[cold]
    fn within_string(
        &mut self,
        read: &mut dyn FnMut(&mut Reader) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let text = self.string()?;
        let context = self.context;
        let as_part_of_this = |inner: &mut Reader| {
            inner.depth = self.depth;
            inner.floats = self.floats;
            inner.held = self.held;
            let value = read(inner);
            self.has_refused_float = self.has_refused_float || inner.has_refused_float;
            self.held = inner.held;

            value
        };
        read_document(&text, context, as_part_of_this).map_err(|failure| match failure.code() {
            Code::InvalidJson => Failure::invalid(format_args!(
                "expected an array or an object, but found the string \"{}\", which is not JSON",
                excerpt(&text)
            )),
            _ => failure,
        })
    }
}

#[derive(Clone, Copy)]
pub(super) struct InBrackets(pub(super) usize);

impl Display for InBrackets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}]", self.0)
    }
}
