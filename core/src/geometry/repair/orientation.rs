//! Turns faces to agree with most of those that are joined to them.

use super::copies::Copies;
use super::{Draft, Fate};
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::runtime::context::Context;

/// Returns what becomes of each of the mesh's own triangles.
pub(super) fn turn_to_agree(
    draft: &mut Draft,
    copies: &Copies,
    mesh: &IndexedMesh,
    context: Context,
) -> Result<Vec<Fate>> {
    let own_count = mesh.triangles.len();
    let mut has_twin = vec![false; own_count];
    copies.twins.iter().for_each(|[first, _]| has_twin[first.clone()].fill(true));
    let mut is_flipped = vec![None; draft.triangles().len()];
    // On a one-sided surface some edges must disagree, and where the search starts decides which.
    let mut seeds: Vec<usize> = (0..is_flipped.len()).collect();
    seeds.sort_by_cached_key(|&triangle| sorted(draft.triangles()[triangle]));
    for seed in seeds {
        if is_flipped[seed].is_some() {
            continue;
        }
        let patch = spread(draft, seed, &mut is_flipped, context)?;
        let voters = patch.iter().filter(|&&at| at < own_count);
        let mut votes: Vec<_> =
            voters.map(|&at| (mesh.face_of(at), has_twin[at], is_flipped[at] == Some(true))).collect();
        votes.sort_unstable();
        votes.dedup();
        let majority = |of_twins: bool| {
            votes
                .iter()
                .filter(|vote| vote.1 == of_twins)
                .map(|vote| if vote.2 { 1 } else { -1 })
                .sum::<i64>()
        };
        // A twin can face either way, so it counts only in a tie. After that, the lowest face stays as it is.
        let lowest = votes.first().map_or(0, |vote| i64::from(vote.2));
        if [majority(false), majority(true), lowest] > [0; 3] {
            patch.iter().for_each(|&at| is_flipped[at] = is_flipped[at].map(|it| !it));
        }
    }
    let is_flipped: Vec<bool> = is_flipped.into_iter().flatten().collect();
    draft.edit(context, |triangles| {
        triangles.iter_mut().zip(&is_flipped).filter(|it| *it.1).for_each(|(corners, _)| corners.reverse())
    })?;

    let mut fates: Vec<Fate> =
        is_flipped[..own_count].iter().map(|&it| if it { Fate::Flipped } else { Fate::Kept }).collect();
    copies.twins.iter().for_each(|[_, second]| fates[second.clone()].fill(Fate::Removed));
    swap_flipped_twins(&mut fates, copies);
    copies.repeats.iter().for_each(|face| fates[face.clone()].fill(Fate::Removed));
    Ok(fates)
}

/// Keeping the other side of a double-sided face is as good as turning this one.
pub(super) fn swap_flipped_twins(fates: &mut [Fate], copies: &Copies) {
    for [first, second] in &copies.twins {
        if let Some([flipped, other]) = [[first, second], [second, first]]
            .into_iter()
            .find(|[it, _]| fates[(*it).clone()].contains(&Fate::Flipped))
        {
            fates[flipped.clone()].fill(Fate::Removed);
            fates[other.clone()].fill(Fate::Kept);
        }
    }
}

/// Marks the triangles that are joined to `seed` as they must be to agree with it, and returns them.
fn spread(
    draft: &Draft,
    seed: usize,
    is_flipped: &mut [Option<bool>],
    context: Context,
) -> Result<Vec<usize>> {
    is_flipped[seed] = Some(false);
    let mut patch = vec![seed];
    let mut done = 0;
    while let Some(&triangle) = patch.get(done) {
        context.check_turn(done + seed)?;
        done += 1;
        let mut sides = [0, 1, 2];
        sides.sort_by_key(|side| draft.triangles()[triangle][(side + 2) % 3]);
        for (other, agrees) in sides.into_iter().filter_map(|side| draft.topology.across(triangle, side)) {
            if is_flipped[other].is_none() {
                is_flipped[other] = is_flipped[triangle].map(|own| own == agrees);
                patch.push(other);
            }
        }
    }
    Ok(patch)
}

fn sorted(mut corners: [u32; 3]) -> [u32; 3] {
    corners.sort_unstable();
    corners
}
