use super::{awkward, number};
use crate::number::Number;
use crate::seed::seeded;

#[test]
fn decimals_round_to_even_and_switch_notation() {
    let cases = [
        ("1/8", 2, "0.12"),
        ("3/8", 2, "0.38"),
        ("-5/2", 1, "-2"),
        ("999.5", 3, "1000"),
        ("1234", 2, "1200"),
        ("1/3", 5, "0.33333"),
        ("0", 9, "0"),
        ("1.5e-7", 9, "0.00000015"),
        ("1.5e-8", 9, "1.5e-8"),
        ("1e20", 3, "100000000000000000000"),
        ("9.996e20", 3, "1e+21"),
    ];
    for (text, digits, want) in cases {
        assert_eq!(number(text).to_decimal(digits), want);
    }
    for (text, digits, want) in
        [("2", 17, "1.414213562373095"), ("6.25", 1, "2"), ("12.25", 1, "4"), ("1e-21", 3, "3.16e-11")]
    {
        assert_eq!(number(text).sqrt_to_decimal(digits), want);
    }
}

#[test]
fn rounding_moves_a_number_by_at_most_half_a_place() {
    let mut rng = seeded(5);
    for _ in 0..500 {
        let value = awkward(&mut rng).0.abs();
        let digits = rng.u8(1..=40);
        let Some(exponent) = value.decimal_exponent() else { continue };
        let half_place = Number::scaled(5, 10, exponent - i32::from(digits));
        assert!((number(&value.to_decimal(digits)) - &value).abs() <= half_place, "{value} to {digits}");
        assert_eq!((&value * &value).sqrt_to_decimal(digits), value.to_decimal(digits));
    }
}
