//! Reads an attachment where the JSON refers to one.

use super::attachment::{Attachment, Cells, Row};
use super::reader::InBrackets;
use super::{Argument, Floats, Reader};
use crate::service::Failure;

impl<'a> Reader<'a> {
    /// Takes the next value if it stands for an attachment.
    #[inline]
    pub(in crate::service) fn attachment(&mut self) -> Option<&'a Attachment> {
        if self.attachments.is_empty() || !self.take_literal("{\"$\":") {
            return None;
        }
        let index = usize::read(self).ok().filter(|_| self.take_literal("}"))?;
        self.attachments.get(index)
    }

    /// Hands each item of a table to `keep`.
    #[inline(never)]
    pub(super) fn table<T: Argument>(
        &mut self,
        table: &Attachment,
        keep: &mut dyn FnMut(T),
    ) -> Result<(), Failure> {
        let &Attachment::Table { ref cells, width } = table else {
            return Err(Failure::invalid(format_args!("expected an array, but found {}", table.kind())));
        };
        let count = match cells {
            Cells::Floats(floats) => floats.len(),
            Cells::Integers(integers) => integers.len(),
        };
        for (index, start) in (0..count).step_by(width.unwrap_or(1).max(1)).enumerate() {
            let row = Row { cells, start, width };
            // An odd row is read as text, and so taken or refused as in any other request.
            let as_text = || {
                let json = row.to_json();
                let mut reader = Reader::new(&json);
                reader.floats = Some(Floats::Float64);
                T::read(&mut reader).map_err(|failure| failure.within(InBrackets(index)))
            };
            keep(T::from_row(row).map_or_else(as_text, Ok)?);
        }
        Ok(())
    }
}
