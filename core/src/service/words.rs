//! Pieces of summaries.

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
