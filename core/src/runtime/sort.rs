//! A sort that can be interrupted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::context::Context;
use crate::error::Result;

/// A stable sort. It uses a heap, which unlike the standard sort can stop between comparisons.
pub(crate) fn sorted_by_key<K: Ord, T>(
    context: Context,
    items: impl IntoIterator<Item = (K, T)>,
) -> Result<Vec<T>> {
    let mut heap = BinaryHeap::new();
    let mut values = Vec::new();
    for (key, value) in items {
        heap.push(Reverse((key, values.len())));
        values.push(Some(value));
        context.check_turn(values.len())?;
    }
    let mut sorted = Vec::with_capacity(values.len());
    while let Some(Reverse((_, index))) = heap.pop() {
        sorted.extend(values[index].take());
        context.check_turn(sorted.len())?;
    }
    Ok(sorted)
}
