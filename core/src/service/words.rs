//! Pieces of summaries.

use crate::{Number, Point};

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn listed(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Each count that is not zero, with its noun for one and for many.
pub fn tally(counts: &[(usize, &str, &str)]) -> Vec<String> {
    counts.iter().filter(|it| it.0 > 0).map(|&(count, one, many)| counted(count, one, many)).collect()
}

/// A length, an area or a volume, as a person would say it.
pub fn figure(number: &Number) -> String {
    number.to_decimal(4)
}

/// A position, to five digits of its largest coordinate.
pub fn position(point: &Point) -> String {
    let last_place = point.iter().filter_map(Number::decimal_exponent).max().unwrap_or(0) - 4;
    let written = point.each_ref().map(|coordinate| match coordinate.decimal_exponent() {
        Some(exponent) if exponent >= last_place => coordinate.to_decimal((exponent - last_place + 1) as u8),
        _ => "0".into(),
    });
    format!("({})", written.join(", "))
}

/// The position between two points.
pub fn middle([a, b]: [&Point; 2]) -> String {
    position(&std::array::from_fn(|axis| (&a[axis] + &b[axis]) / Number::from(2)))
}
