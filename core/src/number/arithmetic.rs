//! The operators and the order. Each tries machine integers, and turns to long ones on overflow.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;

use super::{Approx, Number, Repr, Short, gcd};

/// Past this size a gcd is too slow to run unchecked, so a sum just multiplies its denominators.
const MOST_BITS_FOR_GCD: u64 = 1 << 16;

impl Short {
    /// Both numerators over the least common denominator, and that denominator.
    #[inline]
    fn aligned(self, other: Self) -> Option<(i128, i128, i128)> {
        let (a, b) = self.parts();
        let (c, d) = other.parts();
        if b == d {
            return Some((a, c, b));
        }
        let common = gcd::of_short(b, d);
        let b_only = b / common;
        let d_only = d / common;
        Some((product(a, d_only)?, product(c, b_only)?, product(b, d_only)?))
    }
}

#[inline]
fn product(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        _ => a.checked_mul(b),
    }
}

fn long_sum(x: &BigRational, y: &BigRational, combine: fn(&BigInt, &BigInt) -> BigInt) -> Number {
    let b = x.denom();
    let d = y.denom();
    if b == d {
        return Number::ratio(combine(x.numer(), y.numer()), b.clone());
    }
    let (b_only, d_only) =
        if b.bits().min(d.bits()) > MOST_BITS_FOR_GCD { (b.clone(), d.clone()) } else { gcd::cancel(b, d) };
    Number::ratio(combine(&(x.numer() * &d_only), &(y.numer() * b_only)), b * d_only)
}

impl Number {
    #[inline]
    fn combine(
        &self,
        other: &Self,
        short: impl FnOnce(Short, Short) -> Option<Short>,
        long: fn(&BigRational, &BigRational) -> Self,
    ) -> Self {
        if let (Repr::Short(x), Repr::Short(y)) = (&self.0, &other.0)
            && let Some(result) = short(*x, *y)
        {
            return Self(Repr::Short(result));
        }
        self.combine_long(other, long)
    }

    #[inline(never)]
    fn combine_long(&self, other: &Self, long: fn(&BigRational, &BigRational) -> Self) -> Self {
        long(&self.long(), &other.long())
    }

    /// The greatest integer that is not above this number.
    pub(crate) fn floor(&self) -> Self {
        match &self.0 {
            Repr::Short(short) => Self::integer(short.numerator.div_euclid(short.denominator.get())),
            Repr::Long(long) => Self::from_integer(long.numer().div_floor(long.denom())),
        }
    }
}

// Vector formulas use these by the dozen, and inlined they would swell each binary.
impl Add for &Number {
    type Output = Number;

    #[inline(never)]
    fn add(self, other: Self) -> Number {
        let short = |x: Short, y| {
            x.aligned(y).and_then(|(a, c, denominator)| Short::new(a.checked_add(c)?, denominator))
        };
        self.combine(other, short, |x, y| long_sum(x, y, |a, c| a + c))
    }
}

impl Sub for &Number {
    type Output = Number;

    #[inline(never)]
    fn sub(self, other: Self) -> Number {
        let short = |x: Short, y| {
            x.aligned(y).and_then(|(a, c, denominator)| Short::new(a.checked_sub(c)?, denominator))
        };
        self.combine(other, short, |x, y| long_sum(x, y, |a, c| a - c))
    }
}

impl Mul for &Number {
    type Output = Number;

    #[inline(never)]
    fn mul(self, other: Self) -> Number {
        let short = |x: Short, y: Short| {
            let (a, b) = x.parts();
            let (c, d) = y.parts();
            Short::new(product(a, c)?, product(b, d)?)
        };
        self.combine(other, short, |x, y| Number::ratio(x.numer() * y.numer(), x.denom() * y.denom()))
    }
}

impl Div for &Number {
    type Output = Number;

    #[inline(never)]
    fn div(self, other: Self) -> Number {
        let short = |x: Short, y| match x.aligned(y)? {
            (a, c, _) if c < 0 => Short::new(a.checked_neg()?, c.checked_neg()?),
            (a, c, _) => Short::new(a, c),
        };
        self.combine(other, short, |x, y| {
            if x.denom() == y.denom() {
                Number::ratio(x.numer().clone(), y.numer().clone())
            } else {
                Number::ratio(x.numer() * y.denom(), x.denom() * y.numer())
            }
        })
    }
}

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        self * Number::integer(-1)
    }
}

impl Neg for Number {
    type Output = Number;

    fn neg(self) -> Number {
        -&self
    }
}

macro_rules! also_by_value {
    ($($operator:ident $method:ident),*) => {$(
        also_by_value!($operator $method: Number, Number);
        also_by_value!($operator $method: Number, &Number);
        also_by_value!($operator $method: &Number, Number);
    )*};
    ($operator:ident $method:ident: $left:ty, $right:ty) => {
        impl $operator<$right> for $left {
            type Output = Number;

            fn $method(self, other: $right) -> Number {
                <&Number as $operator<&Number>>::$method(&self, &other)
            }
        }
    };
}

also_by_value!(Add add, Sub sub, Mul mul, Div div);

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Repr::Short(x), Repr::Short(y)) = (&self.0, &other.0) {
            let (a, b) = x.parts();
            let (c, d) = y.parts();
            if b == d {
                return a.cmp(&c);
            }
            if let Some((left, right)) = product(a, d).zip(product(c, b)) {
                return left.cmp(&right);
            }
        }
        Approx::from(self).certain_order(Approx::from(other)).unwrap_or_else(|| {
            let x = self.long();
            let y = other.long();
            if x.denom() == y.denom() {
                x.numer().cmp(y.numer())
            } else {
                (x.numer() * y.denom()).cmp(&(y.numer() * x.denom()))
            }
        })
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}
