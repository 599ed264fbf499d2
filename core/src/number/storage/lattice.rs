//! A few points as machine integers, for the signs that no affine map changes.

use super::Compact;

/// The points after a shift and a positive factor on each axis, if that makes them short integers. A determinant of
/// their differences then fits an `i128`: its six terms have one factor from each axis, and so are under 2^124.
#[inline(always)]
pub(crate) fn on_small_lattice<const N: usize>(
    coordinate: impl Fn(usize, usize) -> Compact,
) -> Option<[[i128; 3]; N]> {
    let mut lattice = [[0; 3]; N];
    let mut bits = 0;
    for axis in 0..3 {
        let mut parts = [(0, 0, 0); N];
        let (mut least_twos, mut least_fives) = (i32::MAX, i32::MAX);
        for (point, part) in parts.iter_mut().enumerate() {
            *part = match coordinate(point, axis) {
                Compact::Decimal { digits, exponent } => (digits, exponent.into(), exponent.into()),
                Compact::Binary { odd, exponent } => (odd, exponent.into(), 0),
                Compact::Other(_) => return None,
            };
            if part.0 != 0 {
                (least_twos, least_fives) = (least_twos.min(part.1), least_fives.min(part.2));
            }
        }
        let mut column = [0; N];
        for (value, (factor, twos, fives)) in column.iter_mut().zip(parts).filter(|(_, part)| part.0 != 0) {
            let power = 5_i64.checked_pow((fives - least_fives) as u32)?;
            let shift = Some((twos - least_twos) as u32).filter(|&it| it < power.leading_zeros())?;
            *value = i128::from(factor) * i128::from(power << shift);
        }
        let all = column.iter().fold(0, |all, value| all | (value - column[0]).unsigned_abs());
        let twos = all.trailing_zeros().min(127);
        bits += u128::BITS - (all >> twos).leading_zeros();
        if bits > 121 {
            return None;
        }
        lattice.iter_mut().zip(column).for_each(|(point, value)| point[axis] = (value - column[0]) >> twos);
    }
    Some(lattice)
}
