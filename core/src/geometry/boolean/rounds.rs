//! The order in which a list of cutters is taken away.
//!
//! Cut at once, every two cutters that cross are also cut along each other, mostly where no material will be left. So a
//! crowd is taken in rounds, by a greedy colouring of the cutters whose boxes overlap.

use std::ops::ControlFlow::Continue;

use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::spatial::bvh::Bvh;
use crate::runtime::context::Context;

/// So few can all cross in one round, at less cost than another pass over the mesh.
const COLOURS_IN_A_ROUND: usize = 3;
const MOST_COLOURS_AT_ONCE: usize = 8;
/// About how many of the mesh's triangles one round can pass over, in the time that a crowd takes for one pair.
const TRIANGLES_FOR_A_PAIR: usize = 32;

/// The indices of each round's cutters. There is at least one round.
pub(super) fn rounds_of(
    cutters: &[Mesh],
    triangle_count: usize,
    context: Context,
) -> Result<Vec<Vec<usize>>> {
    let at_once = vec![Vec::from_iter(0..cutters.len())];
    if cutters.len() <= MOST_COLOURS_AT_ONCE {
        return Ok(at_once);
    }
    let boxes = cutters
        .iter()
        .map(|it| Ok(it.assembly.instance_tree(context)?.aabb()))
        .collect::<Result<Vec<_>>>()?;
    let tree = Bvh::of_boxes(&boxes, context)?;
    let mut colours: Vec<usize> = Vec::new();
    let mut last_barred_for = vec![usize::MAX; cutters.len()];
    let mut pair_count = 0;
    for (index, own) in boxes.iter().enumerate() {
        context.check()?;
        let bar = |other: usize| {
            if other < index && boxes[other].overlaps(own) {
                last_barred_for[colours[other]] = index;
                pair_count += 1;
            }
            Ok(Continue(()))
        };
        _ = tree.visit_items(|volume| volume.aabb.overlaps(own), bar)?;
        colours.push(last_barred_for.iter().take_while(|&&it| it == index).count());
    }
    let colour_count = colours.iter().max().map_or(0, |last| last + 1);
    if colour_count <= MOST_COLOURS_AT_ONCE || TRIANGLES_FOR_A_PAIR * pair_count < triangle_count {
        return Ok(at_once);
    }
    let mut rounds = vec![Vec::new(); colour_count.div_ceil(COLOURS_IN_A_ROUND)];
    colours.iter().enumerate().for_each(|(index, colour)| rounds[colour / COLOURS_IN_A_ROUND].push(index));
    Ok(rounds)
}
