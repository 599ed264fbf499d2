//! The pairs of an assembly that are not tried.

use std::collections::{HashMap, HashSet};

use exact_geometry_core::service::fields::{Label, Names};
use exact_geometry_core::service::{Call, Failure, Within};

/// Whether a pair of indices is among these, where a name stands for every mesh that has it.
pub fn skipping(
    pairs: &[[Label; 2]],
    names: &[Names],
    call: &Call,
) -> Result<impl Fn([usize; 2]) -> bool + use<>, Failure> {
    // Each set of meshes that some label stands for gets a number, so that no pair of sets is spelt out.
    let mut numbers = HashMap::new();
    let mut sets_of = vec![Vec::new(); names.len()];
    let mut skipped = HashSet::new();
    for (index, pair) in pairs.iter().enumerate() {
        call.check()?;
        let mut number = |end: usize| {
            let found = pair[end].find(names, "mesh").within(format_args!("skip[{index}][{end}]"))?;
            let next = numbers.len();
            Ok::<_, Failure>(*numbers.entry(found).or_insert_with_key(|found| {
                found.iter().for_each(|&mesh| sets_of[mesh].push(next));
                next
            }))
        };
        let [first, second] = [number(0)?, number(1)?];
        skipped.extend([[first, second], [second, first]]);
    }
    Ok(move |[a, b]: [usize; 2]| {
        sets_of[a].iter().any(|&first| sets_of[b].iter().any(|&second| skipped.contains(&[first, second])))
    })
}
