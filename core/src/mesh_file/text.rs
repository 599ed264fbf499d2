//! The words and lines of a text file. It need not be UTF-8: comments and names come in any encoding.

use super::Place;
use crate::deadline::Deadline;
use crate::error::{Error, Result, excerpt};
use crate::number::Compact;

/// Lines end in LF, CRLF or CR; a backslash at the end joins two. `#` starts a comment.
#[derive(Clone)]
pub(super) struct Text<'a> {
    bytes: &'a [u8],
    at: usize,
    line: usize,
    has_started: bool,
    deadline: Deadline,
}

impl<'a> Text<'a> {
    pub(super) fn new(bytes: &'a [u8], deadline: Deadline) -> Self {
        Self { bytes, at: 0, line: 1, has_started: false, deadline }
    }

    pub(super) fn place(&self) -> Place {
        Place::Line(self.line)
    }

    /// Drops the rest of this line, and goes to the next that has a word. Returns false at the end of the file.
    pub(super) fn next_line(&mut self) -> Result<bool> {
        if std::mem::replace(&mut self.has_started, true) {
            while self.word().is_some() {}
        }
        while !self.has_word() {
            if self.at == self.bytes.len() {
                return Ok(false);
            }
            self.pass_line_end();
            self.deadline.check_turn(self.line)?;
        }
        Ok(true)
    }

    /// As [`Self::next_line`], for a line that must be there.
    pub(super) fn line_for(&mut self, wanted: &str) -> Result<()> {
        if self.next_line()? { Ok(()) } else { Err(self.place().ends_early(wanted)) }
    }

    /// The offset after this line, where binary data may start.
    pub(super) fn offset_after_line(mut self) -> usize {
        self.skip_to_line_end();
        // If lines end in CR alone, an LF here is data.
        let first_end = self.bytes.iter().position(|byte| matches!(byte, b'\r' | b'\n')).unwrap_or(self.at);
        let ends_in_cr = matches!(self.bytes[first_end..], [b'\r', next, ..] if next != b'\n');
        let is_crlf = !ends_in_cr && self.bytes[self.at..].starts_with(b"\r\n");
        self.bytes.len().min(self.at + 1 + usize::from(is_crlf))
    }

    fn pass_line_end(&mut self) {
        self.at += 1 + usize::from(self.bytes[self.at..].starts_with(b"\r\n"));
        self.line += 1;
    }

    pub(super) fn skip_to_line_end(&mut self) {
        let rest = &self.bytes[self.at..];
        self.at += rest.iter().position(|byte| matches!(byte, b'\r' | b'\n')).unwrap_or(rest.len());
    }

    /// Whether this line has another word.
    pub(super) fn has_word(&mut self) -> bool {
        loop {
            match self.bytes[self.at..] {
                [] | [b'\r' | b'\n', ..] => return false,
                [b' ' | b'\t' | b'\x0b' | b'\x0c', ..] => self.at += 1,
                // A no-break space, as in text copied from a web page.
                [0xc2, 0xa0, ..] => self.at += 2,
                [b'#', ..] => self.skip_to_line_end(),
                [b'\\', b'\r' | b'\n', ..] => {
                    self.at += 1;
                    self.pass_line_end();
                }
                // Files that were joined have marks in the middle, and some writers end on NUL or Ctrl-Z.
                [0xef, 0xbb, 0xbf, ..] => self.at += 3,
                [0 | 0x1a] => self.at += 1,
                _ => return true,
            }
        }
    }

    fn is_word_end(&self, at: usize) -> bool {
        match self.bytes[at..] {
            [] | [b' ' | b'\t'..=b'\r', ..] | [0xc2, 0xa0, ..] | [b'\\', b'\r' | b'\n', ..] => true,
            [0 | 0x1a] => true,
            // Windows prints infinity as 1.#INF, which is not a 1 and a comment.
            [b'#', ..] => self.bytes[at - 1] != b'.',
            _ => false,
        }
    }

    /// The next word of this line.
    pub(super) fn word(&mut self) -> Option<&'a [u8]> {
        let start = self.has_word().then_some(self.at)?;
        self.at += 1;
        while !self.is_word_end(self.at) {
            self.at += 1;
        }
        Some(&self.bytes[start..self.at])
    }

    pub(super) fn word_for(&mut self, wanted: &str) -> Result<&'a [u8]> {
        self.word()
            .ok_or_else(|| self.place().refuse(format_args!("the line ends before {wanted}; complete it")))
    }

    pub(super) fn unexpected(&self, word: &[u8], wanted: &str) -> Error {
        let shown = excerpt(&String::from_utf8_lossy(&word[..word.len().min(256)]));
        self.place()
            .refuse(format_args!("expected {wanted} but found \"{shown}\"; check the line and the format"))
    }

    pub(super) fn coordinate(&mut self) -> Result<Compact> {
        if self.has_word()
            && let Some((number, end)) = Compact::scan_decimal(self.bytes, self.at)
            && self.is_word_end(end)
        {
            self.at = end;
            return Ok(number);
        }
        let word = self.word_for("all three coordinates")?;
        Compact::parse(&String::from_utf8_lossy(word)).map_err(|error| self.place().refuse(error))
    }

    pub(super) fn point(&mut self) -> Result<[Compact; 3]> {
        Ok([self.coordinate()?, self.coordinate()?, self.coordinate()?])
    }

    /// A whole number from 0.
    pub(super) fn count(&mut self, wanted: &str) -> Result<i64> {
        let word = self.word_for(wanted)?;
        integer(word).filter(|&count| count >= 0).ok_or_else(|| self.unexpected(word, wanted))
    }
}

pub(super) fn integer(word: &[u8]) -> Option<i64> {
    str::from_utf8(word).ok()?.parse().ok()
}

pub(super) fn is(word: &[u8], keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword.as_bytes())
}
