//! The plain rationals of these tests. They are always in lowest terms, and several times as quick as `BigRational`.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, Neg, Sub};

use dashu_int::ops::{Abs, SquareRoot};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use exact_geometry_core::Number;
use num_bigint::BigInt;
use num_rational::BigRational;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Q(RBig);

pub fn q(integer: i64) -> Q {
    Q(integer.into())
}

pub fn number(Q(value): &Q) -> Number {
    let big = |integer: &IBig| BigInt::from_signed_bytes_le(&integer.to_le_bytes());
    BigRational::new_raw(big(value.numerator()), big(&value.denominator().clone().into())).into()
}

impl From<&Number> for Q {
    fn from(number: &Number) -> Self {
        let (numerator, denominator) = BigRational::from(number).into_raw();
        let [numerator, denominator] =
            [numerator, denominator].map(|it| IBig::from_le_bytes(&it.to_signed_bytes_le()));
        Self(RBig::from_parts_signed(numerator, denominator))
    }
}

/// The square root, to 60 digits.
pub fn root(Q(square): &Q) -> Q {
    let scale = UBig::from(10_u8).pow(60);
    let scaled = square.numerator() * square.denominator() * &scale * &scale;
    Q(RBig::from_parts(scaled.sqrt().into(), square.denominator() * scale))
}

impl Q {
    pub fn from_float(float: f64) -> Option<Self> {
        RBig::try_from(float).ok().map(Self)
    }

    /// The nearest, if that is finite.
    pub fn to_f64(&self) -> Option<f64> {
        Some(self.0.to_f64().value()).filter(|float| float.is_finite())
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_positive(&self) -> bool {
        *self.0.numerator() > IBig::ZERO
    }

    pub fn is_negative(&self) -> bool {
        *self.0.numerator() < IBig::ZERO
    }

    pub fn signum(&self) -> Self {
        Self(self.0.signum())
    }

    pub fn abs(&self) -> Self {
        Self(self.0.clone().abs())
    }

    pub fn floor(&self) -> Self {
        Self(self.0.floor().into())
    }

    pub fn ceil(&self) -> Self {
        Self(self.0.ceil().into())
    }

    pub fn round(&self) -> Self {
        Self(self.0.round().into())
    }

    pub fn pow(&self, exponent: i32) -> Self {
        let power = Self(self.0.pow(exponent.unsigned_abs() as _));
        if exponent < 0 { q(1) / power } else { power }
    }
}

macro_rules! operator {
    ($trait:ident $method:ident) => {
        operator!($trait $method: Q, Q);
        operator!($trait $method: Q, &Q);
        operator!($trait $method: &Q, Q);
        operator!($trait $method: &Q, &Q);
    };
    ($trait:ident $method:ident: $left:ty, $right:ty) => {
        impl $trait<$right> for $left {
            type Output = Q;

            fn $method(self, other: $right) -> Q {
                Q($trait::$method(&self.0, &other.0))
            }
        }
    };
}

operator!(Add add);
operator!(Sub sub);
operator!(Mul mul);
operator!(Div div);

impl Neg for Q {
    type Output = Q;

    fn neg(self) -> Q {
        Q(-self.0)
    }
}

impl Neg for &Q {
    type Output = Q;

    fn neg(self) -> Q {
        Q(-&self.0)
    }
}

impl AddAssign for Q {
    fn add_assign(&mut self, other: Q) {
        self.0 += other.0;
    }
}

impl DivAssign for Q {
    fn div_assign(&mut self, other: Q) {
        self.0 /= other.0;
    }
}

impl fmt::Display for Q {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl<T> Sum<T> for Q
where
    Q: Add<T, Output = Q>,
{
    fn sum<I: Iterator<Item = T>>(terms: I) -> Q {
        terms.fold(Q::default(), Add::add)
    }
}
