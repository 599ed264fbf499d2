//! The words and lines of a text file. It need not be UTF-8: comments and names come in any encoding.

use super::FilePosition;
use super::polygons::Coordinate;
use crate::error::{Error, Result, excerpt};
use crate::number::Compact;
use crate::runtime::context::Context;

/// Lines end in LF, CRLF or CR; a backslash at the end joins two. `#` starts a comment.
#[derive(Clone)]
pub(super) struct Text<'a> {
    bytes: &'a [u8],
    at: usize,
    line: usize,
    has_started: bool,
    /// Whether a record may go on in the next line.
    pub(super) may_wrap: bool,
    pub(super) context: Context<'a>,
}

impl<'a> Text<'a> {
    pub(super) fn new(bytes: &'a [u8], context: Context<'a>) -> Self {
        Self { bytes, at: 0, line: 1, has_started: false, may_wrap: true, context }
    }

    pub(super) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Goes on to a later offset, as after binary data.
    pub(super) fn jump_to(&mut self, offset: usize) {
        self.line += self.bytes[self.at..offset].iter().filter(|&&byte| byte == b'\n').count();
        self.at = offset;
        self.has_started = true;
    }

    /// Goes to the start of the next line, empty or not. Returns false at the end of the file.
    pub(super) fn pass_line(&mut self) -> bool {
        self.skip_to_line_end();
        let has_next = self.at < self.bytes.len();
        if has_next {
            self.pass_line_end();
        }
        has_next
    }

    /// Goes past the next `mark`, in any letter case, whatever lies before it.
    pub(super) fn skip_past(&mut self, mark: &[u8]) -> Result<()> {
        let found = self.bytes[self.at..]
            .windows(mark.len())
            .position(|it| it[0] == mark[0] && it.eq_ignore_ascii_case(mark));
        let offset = found.ok_or_else(|| self.position().ends_early("the end of this section"))?;
        self.jump_to(self.at + offset + mark.len());
        Ok(())
    }

    /// Passes the rest of a line that may hold any text, and says whether it ends in a backslash.
    pub(super) fn skip_name(&mut self) -> bool {
        self.skip_to_line_end();
        self.bytes[..self.at].trim_ascii_end().ends_with(b"\\")
    }

    /// Passes the rest of a line that may hold any text.
    pub(super) fn rest_of_line(&mut self) -> &'a [u8] {
        self.passed_by(Self::skip_to_line_end)
    }

    /// The text that `pass` goes over.
    pub(super) fn passed_by(&mut self, pass: impl FnOnce(&mut Self)) -> &'a [u8] {
        let start = self.at;
        pass(self);
        &self.bytes[start..self.at]
    }

    pub(super) fn position(&self) -> FilePosition {
        FilePosition::Line(self.line)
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
            self.context.check_turn(self.line)?;
        }
        Ok(true)
    }

    /// As [`Self::next_line`], for a line that must be there.
    pub(super) fn line_for(&mut self, wanted: &str) -> Result<()> {
        if self.next_line()? { Ok(()) } else { Err(self.position().ends_early(wanted)) }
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
                [b'\\', ..] if self.is_continuation(self.at) => _ = self.pass_line(),
                // Files that were joined have marks in the middle, and some writers end on NUL or Ctrl-Z.
                [0xef, 0xbb, 0xbf, ..] => self.at += 3,
                [0 | 0x1a, ..] if self.is_padding(self.at) => self.at = self.bytes.len(),
                _ => return true,
            }
        }
    }

    /// Whether only blanks follow the backslash at `at` on its line.
    #[cold]
    fn is_continuation(&self, at: usize) -> bool {
        matches!(
            self.bytes[at + 1..].iter().take(80).find(|byte| !matches!(byte, b' ' | b'\t')),
            Some(b'\r' | b'\n')
        )
    }

    /// Whether `at` starts the run of NUL and Ctrl-Z that ends the file.
    #[cold]
    fn is_padding(&self, at: usize) -> bool {
        let is_first = at == 0 || !matches!(self.bytes[at - 1], 0 | 0x1a);
        is_first && self.bytes[at..].iter().all(|byte| matches!(byte, 0 | 0x1a))
    }

    fn is_word_end(&self, at: usize) -> bool {
        match self.bytes[at..] {
            [] | [b' ' | b'\t'..=b'\r', ..] | [0xc2, 0xa0, ..] => true,
            [b'\\', ..] => self.is_continuation(at),
            [0 | 0x1a, ..] => self.is_padding(at),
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

    /// The next word of this line, in which `#` is a letter like any other.
    fn name(&mut self) -> Option<&'a [u8]> {
        let rest = &self.bytes[self.at..];
        let start = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t'))?;
        let name = rest[start..].split(u8::is_ascii_whitespace).next().filter(|name| !name.is_empty())?;
        self.at += start + name.len();
        Some(name)
    }

    /// The same, from a later line if this one has no more.
    pub(super) fn any_name(&mut self, wanted: &str) -> Result<&'a [u8]> {
        loop {
            if let Some(name) = self.name() {
                return Ok(name);
            }
            if !self.pass_line() {
                return Err(self.position().ends_early(wanted));
            }
        }
    }

    pub(super) fn word_for(&mut self, wanted: &str) -> Result<&'a [u8]> {
        self.word()
            .ok_or_else(|| self.position().refuse(format_args!("the line ends before {wanted}; complete it")))
    }

    pub(super) fn unexpected(&self, word: &[u8], wanted: &str) -> Error {
        let shown = excerpt(&String::from_utf8_lossy(&word[..word.len().min(256)]));
        self.position()
            .refuse(format_args!("expected {wanted} but found \"{shown}\"; check the line and the format"))
    }

    /// Takes the next word of this line if it is that keyword.
    pub(super) fn take_word(&mut self, keyword: &str) -> bool {
        let mut ahead = self.clone();
        let is_next = ahead.word().is_some_and(|word| is(word, keyword));
        if is_next {
            *self = ahead;
        }
        is_next
    }

    /// Goes to the next word, which is on this line unless records [may wrap](Self::may_wrap).
    pub(super) fn reach_word(&mut self, wanted: &str) -> Result<()> {
        if self.has_word() || !self.may_wrap { Ok(()) } else { self.line_for(wanted) }
    }

    pub(super) fn any_word(&mut self, wanted: &str) -> Result<&'a [u8]> {
        self.reach_word(wanted).and_then(|()| self.word_for(wanted))
    }

    pub(super) fn any_count(&mut self, wanted: &str) -> Result<i64> {
        self.reach_word(wanted).and_then(|()| self.count(wanted))
    }

    pub(super) fn coordinate(&mut self) -> Result<Coordinate> {
        if self.has_word()
            && let Some((number, end)) = Compact::scan_decimal(self.bytes, self.at)
            && self.is_word_end(end)
        {
            self.at = end;
            return Ok(Ok(number));
        }
        let word = self.word_for("all three coordinates")?;
        self.context.check()?;
        spelt_coordinate(&String::from_utf8_lossy(word), self.position())
    }

    pub(super) fn point(&mut self) -> Result<[Coordinate; 3]> {
        Ok([self.coordinate()?, self.coordinate()?, self.coordinate()?])
    }

    pub(super) fn wrapped_point(&mut self) -> Result<[Coordinate; 3]> {
        let mut next = || self.reach_word("all three coordinates").and_then(|()| self.coordinate());
        Ok([next()?, next()?, next()?])
    }

    pub(super) fn integer(&mut self, wanted: &str) -> Result<i64> {
        let word = self.word_for(wanted)?;
        integer(word).ok_or_else(|| self.unexpected(word, wanted))
    }

    /// A whole number from 0.
    pub(super) fn count(&mut self, wanted: &str) -> Result<i64> {
        let word = self.word_for(wanted)?;
        integer(word).filter(|&count| count >= 0).ok_or_else(|| self.unexpected(word, wanted))
    }

    /// Refuses any further word.
    pub(super) fn finish(mut self) -> Result<()> {
        if self.has_word() || self.next_line()? { Err(self.position().runs_on()) } else { Ok(()) }
    }
}

/// Also takes a comma after the number, and Fortran's D for its exponent.
pub(super) fn spelt_coordinate(word: &str, position: FilePosition) -> Result<Coordinate> {
    Compact::parse(word).map(Ok).or_else(|error| {
        let plain = word.strip_suffix(',').unwrap_or(word).to_ascii_lowercase();
        let size = plain.trim_start_matches(['+', '-']);
        if ["nan", "inf", "1.#"].iter().any(|start| size.starts_with(start)) {
            return Ok(Err(position.refuse(error)));
        }
        Compact::parse(&plain.replace('d', "e")).map(Ok).map_err(|_| position.refuse(error))
    })
}

/// Programs that hold everything in one matrix write an index as `3.0` or `3.000e+00`.
pub(super) fn integer(word: &[u8]) -> Option<i64> {
    let word = str::from_utf8(word.strip_suffix(b",").unwrap_or(word)).ok()?;
    word.parse().ok().or_else(|| match Compact::scan_decimal(word.as_bytes(), 0)? {
        (number, end) if end == word.len() => number.exact().to_string().parse().ok(),
        _ => word.parse::<crate::Number>().ok().filter(|_| word.contains('.'))?.to_string().parse().ok(),
    })
}

pub(super) fn is(word: &[u8], keyword: &str) -> bool {
    word.eq_ignore_ascii_case(keyword.as_bytes())
}
