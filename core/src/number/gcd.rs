//! Common factors. `dashu-int` finds them with Lehmer's method, many times faster than `num-bigint`.

use dashu_int::ops::Gcd;
use num_bigint::BigInt;
use num_traits::One;

use super::integer::{from_big, to_big};

/// The greatest common divisor of `any` and `positive`.
pub(super) fn of_short(any: i128, positive: i128) -> i128 {
    let a = any.unsigned_abs();
    let b = positive.unsigned_abs();
    let small = a.min(b);
    let large = a.max(b);
    // Of two decimal denominators, one divides the other.
    let factor = match large.checked_rem(small) {
        None => large,
        Some(0) => small,
        Some(rest) => rest.gcd(small),
    };
    factor as i128
}

/// Both numbers divided by their greatest common divisor. One of them must be nonzero.
pub(super) fn cancel(a: &BigInt, b: &BigInt) -> (BigInt, BigInt) {
    if a.is_one() || b.is_one() {
        return (a.clone(), b.clone());
    }
    let numerator = from_big(a);
    let denominator = from_big(b);
    let factor = (&numerator).gcd(&denominator);
    if factor.is_one() {
        return (a.clone(), b.clone());
    }
    (to_big(&(numerator / &factor)), to_big(&(denominator / &factor)))
}
