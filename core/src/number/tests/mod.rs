//! Helpers for the tests of numbers.

mod arithmetic;
mod filters;
mod parsing;
mod rounding;
mod storage;

use fastrand::Rng;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Zero;

use super::{Approx, Compact, Number, PackedNumbers};

fn number(text: &str) -> Number {
    text.parse().unwrap()
}

/// Crowded where `i64`, `i128` and floats run out.
fn awkward_integer(rng: &mut Rng) -> BigInt {
    let size = match rng.u8(..4) {
        0 => BigInt::from(10).pow(rng.choice([0, 1, 6, 18, 19, 38, 39, 155, 310]).unwrap()),
        1 => BigInt::from(rng.u64(..)) << rng.u8(..80),
        _ => {
            BigInt::from(1)
                << rng.choice([0, 1, 31, 53, 63, 64, 126, 127, 128, 500, 900, 1030, 1100]).unwrap()
        }
    };
    (size + rng.choice([0, 0, 1, -1]).unwrap()) * if rng.bool() { 1 } else { -1 }
}

fn awkward(rng: &mut Rng) -> (Number, BigRational) {
    let numerator = awkward_integer(rng);
    let denominator = awkward_integer(rng);
    let denominator = if denominator.is_zero() || rng.u8(..4) == 0 { 1.into() } else { denominator };
    (Number::ratio(numerator.clone(), denominator.clone()), BigRational::new(numerator, denominator))
}

fn assert_encloses(approx: Approx, exact: &BigRational) {
    let bound = |float: f64| BigRational::from_float(float);
    assert!(bound(approx.lower()).is_none_or(|lower| lower <= *exact), "{approx:?} is above {exact}");
    assert!(bound(approx.upper()).is_none_or(|upper| upper >= *exact), "{approx:?} is below {exact}");
    assert!(
        approx.certain_sign().is_none_or(|sign| sign == exact.cmp(&Zero::zero())),
        "{approx:?} for {exact}"
    );
}

fn assert_packs(numbers: &[Compact]) {
    let packed: PackedNumbers = numbers.iter().cloned().collect();
    for (index, number) in numbers.iter().enumerate() {
        assert!(
            packed.exact(index) == number.exact() && packed.get(index).identity() == number.identity(),
            "{number:?}"
        );
        assert_encloses(Approx::near(packed.approximate(index)), &(&number.exact()).into());
    }
    for (first, three) in numbers.windows(3).enumerate() {
        if let Some((numerators, denominator)) = packed.over_one_denominator([first, first + 1, first + 2]) {
            let quotients = numerators.map(|it| Number::ratio(it.into(), denominator.into()));
            assert!(denominator > 0 && three.iter().map(Compact::exact).eq(quotients), "{three:?}");
        }
    }
}
