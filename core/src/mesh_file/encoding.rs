//! From a file's bytes to text.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{Encoding, UTF_8};

/// The bytes without a mark, and in UTF-8 if the mark was for UTF-16. Other bytes stay, as binary data may follow.
pub(crate) fn without_byte_order_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != UTF_8 => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        mark => bytes[mark.map_or(0, |(_, length)| length)..].into(),
    }
}

/// Text in which a byte that is not UTF-8 reads `\xNN`, so that names which differ stay different.
pub(crate) fn legible(bytes: &[u8]) -> Cow<'_, str> {
    legible_with(bytes, "\\")
}

/// The same with another spelling of the backslash, as within JSON.
pub(crate) fn legible_with<'a>(bytes: &'a [u8], backslash: &str) -> Cow<'a, str> {
    str::from_utf8(bytes).map(Cow::from).unwrap_or_else(|_| {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            chunk.invalid().iter().for_each(|byte| _ = write!(text, "{backslash}x{byte:02X}"));
        }
        text.into()
    })
}

#[cfg(feature = "service")]
pub(crate) fn legible_path(path: &std::path::Path) -> Cow<'_, str> {
    legible(path.as_os_str().as_encoded_bytes())
}
