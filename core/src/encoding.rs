//! Byte-order marks, which Windows tools put before text.

use std::borrow::Cow;

/// The bytes without a mark, and in UTF-8 if the mark was for UTF-16. Damaged UTF-16 becomes damaged UTF-8.
pub(crate) fn without_byte_order_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    const NEVER_IN_UTF8: u8 = 0xff;
    let (rest, unit): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => return Cow::Borrowed(rest),
    };
    let (pairs, odd_byte) = rest.as_chunks();
    let mut utf8 = Vec::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => utf8.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            Err(_) => utf8.push(NEVER_IN_UTF8),
        }
    }
    utf8.extend(odd_byte.iter().map(|_| NEVER_IN_UTF8));
    Cow::Owned(utf8)
}
