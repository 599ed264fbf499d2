//! Runs of decimal digits. Reading them is most of what a large request costs.

/// Appends the digits at `bytes[at..]` to `value`, and returns where they end. It wraps on overflow, so callers
/// count the digits.
#[inline(always)]
pub(crate) fn append_digits(mut value: i64, bytes: &[u8], mut at: usize) -> (i64, usize) {
    while let Some(digit @ 0..=9) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')) {
        value = value.wrapping_mul(10).wrapping_add(digit.into());
        at += 1;
    }
    (value, at)
}

/// The same, eight bytes at a time: quicker from about four digits.
#[inline(always)]
pub(super) fn append_many_digits(mut value: i64, bytes: &[u8], mut at: usize) -> (i64, usize) {
    const POWERS: [i64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
    while let Some((digits, count)) = leading_digits(bytes, at) {
        value = value.wrapping_mul(POWERS[count]).wrapping_add(digits.into());
        at += count;
        if count < 8 {
            return (value, at);
        }
    }
    append_digits(value, bytes, at)
}

/// The value and the number of the digits that the eight bytes from `at` start with, if there are any.
#[inline(always)]
pub(crate) fn leading_digits(bytes: &[u8], at: usize) -> Option<(u32, usize)> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let word = u64::from_le_bytes(*bytes.get(at..at + 8)?.first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    // A byte above 9 gets its top bit set. A carry can only spoil the bytes after the first such one.
    let count =
        ((word.wrapping_add(EACH_BYTE * (0x7f - 9)) | word) & (EACH_BYTE * 0x80)).trailing_zeros() / 8;
    // Drop what follows the digits, and then join neighbours into pairs, fours and eights.
    let ones = word.checked_shl(64 - 8 * count)?;
    let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, count as usize))
}
