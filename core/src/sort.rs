//! Sorts that the standard library lacks: one that can be interrupted, and one that takes little code.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use crate::context::Context;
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

/// A stable sort for lists that take little of a call's time. The standard one adds about 8 kB to a binary for each
/// place that uses it, and all of these share one.
pub(crate) fn sort_by<T>(list: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (place, from) in
        sorting_swaps(list.len(), &|a, b| compare(&list[a], &list[b])).into_iter().enumerate()
    {
        list.swap(place, from);
    }
}

/// [`sort_by`] for a key.
pub(crate) fn sort_by_key<T, K: Ord>(list: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(list, |a, b| key(a).cmp(&key(b)));
}

/// For each place in turn, the one to swap it with.
#[inline(never)]
fn sorting_swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&a, &b| compare(a, b));
    let mut place_of: Vec<usize> = (0..count).collect();
    let mut item_at = place_of.clone();
    for (place, wanted) in order.iter_mut().enumerate() {
        *wanted = place_of[*wanted];
        item_at[*wanted] = item_at[place];
        place_of[item_at[place]] = *wanted;
    }
    order
}

#[cfg(test)]
mod tests {
    use super::sort_by_key;

    #[test]
    fn the_shared_sort_gives_the_order_of_the_standard_one() {
        let mut rng = crate::seed::seeded(1);
        for count in 0..200 {
            let mut ours: Vec<(u8, usize)> = (0..count).map(|at| (rng.u8(..20), at)).collect();
            let mut want = ours.clone();
            want.sort_by_key(|item| item.0);
            sort_by_key(&mut ours, |item| item.0);
            assert_eq!(ours, want);
        }
    }
}
