//! A bounding volume hierarchy, and the ways to walk it.
//!
//! A search is steered by two numbers. A lower bound says how soon, or how near, anything in a volume can be, or that
//! nothing there counts. Each visit returns the upper bound so far, and volumes that lie past it are skipped.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use super::aabb::Aabb;
use super::oriented_box::OrientedBox;
use super::volume::Volume;
use super::zonotope::Zonotope;
use crate::error::Result;
use crate::geometry::shape::transform::ApproxTransform;
use crate::geometry::vector::dot;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// How a search goes on after a visit: within a new upper bound, or not at all.
pub(crate) type Narrowing = ControlFlow<(), f64>;

pub(crate) const LEAF_SIZE: usize = 6;

#[derive(Debug)]
pub(crate) struct Bvh {
    /// In depth-first order, so a node's first child is the next node.
    pub(super) nodes: Vec<Node>,
    pub(super) items: Vec<u32>,
    pub(super) oriented: Vec<OrientedBox>,
}

/// It fills one cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(super) struct Node {
    pub(super) aabb: Aabb,
    /// How many nodes later its second child stands, or 0 for a leaf.
    pub(super) to_second: u32,
    pub(super) items: Range<u32>,
    /// Its oriented box, if that index exists.
    pub(super) oriented: u32,
}

/// A node and all below it.
#[derive(Clone, Copy)]
pub(crate) struct Subtree<'a> {
    bvh: &'a Bvh,
    node: &'a Node,
    pub(crate) index: usize,
}

impl Bvh {
    /// `None` if there are no items.
    pub(crate) fn root(&self) -> Option<Subtree<'_>> {
        (!self.nodes.is_empty()).then(|| self.subtree(0))
    }

    #[inline(always)]
    fn subtree(&self, index: usize) -> Subtree<'_> {
        Subtree { bvh: self, node: &self.nodes[index], index }
    }

    pub(crate) fn aabb(&self) -> Aabb {
        self.nodes.first().map_or(Aabb::EMPTY, |root| root.aabb)
    }

    /// A value for each node by its index, made from its items if it is a leaf and else from its children's.
    pub(crate) fn summarize<T: Copy + Default + Send>(
        &self,
        context: Context,
        leaf: impl Fn(&[u32]) -> T + Sync,
        join: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut values = vec![T::default(); self.nodes.len()];
        let node = |index| self.subtree(index);
        parallel::fill(context, &mut values, |index, value| {
            if node(index).children().is_none() {
                *value = leaf(node(index).items());
            }
        });
        for index in (0..values.len()).rev() {
            if let Some([first, second]) = node(index).children() {
                values[index] = join(values[first.index], values[second.index]);
            }
        }
        values
    }

    /// Visits each pair of items whose leaves' boxes overlap, once, until `visit` breaks.
    pub(crate) fn visit_item_pairs(
        &self,
        mut visit: impl FnMut([usize; 2]) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let Some(root) = self.root() else { return Ok(Continue(())) };
        Subtree::visit_overlaps(
            [root; 2],
            |[a, b]| a.volume().may_overlap(b.volume()),
            LEAF_SIZE,
            |[a, b]| {
                for (at, &first) in a.items().iter().enumerate() {
                    for &second in if a.index == b.index { &b.items()[..at] } else { b.items() } {
                        if visit([first as usize, second as usize])?.is_break() {
                            return Ok(Break(()));
                        }
                    }
                }
                Ok(Continue(()))
            },
        )
    }

    /// Visits the items of each leaf whose volume `may_hold` something, until `visit` breaks.
    #[inline]
    pub(crate) fn visit_items(
        &self,
        may_hold: impl Fn(Volume) -> bool,
        mut visit: impl FnMut(usize) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let visit = |item, upper_bound| Ok(visit(item)?.map_continue(|()| upper_bound));
        Ok(self.search(f64::INFINITY, |volume| may_hold(volume).then_some(0.0), visit)?.map_continue(drop))
    }

    /// The items of all leaves whose axis-aligned boxes `may_hold` something. It goes level by level, so that the
    /// waits for memory overlap.
    pub(crate) fn items_where(&self, may_hold: impl Fn(&Aabb) -> bool) -> Vec<u32> {
        let mut level = Vec::from_iter(self.root());
        let mut leaves = Vec::new();
        while !level.is_empty() {
            let is_open: Vec<bool> = level.iter().map(|node| may_hold(node.volume().aabb)).collect();
            let mut next = Vec::with_capacity(2 * level.len());
            for (node, _) in level.into_iter().zip(is_open).filter(|&(_, is_open)| is_open) {
                match node.children() {
                    Some(children) => next.extend(children),
                    None => leaves.push(node.items()),
                }
            }
            level = next;
        }
        leaves.concat()
    }

    /// Visits the items of each leaf whose lower bound is within the upper bound, the nearer child first.
    #[inline]
    pub(crate) fn search(
        &self,
        mut upper_bound: f64,
        lower_bound: impl Fn(Volume) -> Option<f64>,
        mut visit: impl FnMut(usize, f64) -> Result<Narrowing>,
    ) -> Result<Narrowing> {
        let mut waiting = Vec::with_capacity(32);
        waiting.extend(self.root().map(|root| (f64::MIN, root)));
        'waiting: while let Some((mut least, mut node)) = waiting.pop() {
            while least <= upper_bound {
                let Some(children @ [first, second]) = node.children() else {
                    for &item in node.items() {
                        match visit(item as usize, upper_bound)? {
                            Continue(narrower) => upper_bound = narrower,
                            Break(()) => return Ok(Break(())),
                        }
                    }
                    continue 'waiting;
                };
                // With one call of it in the source, the bound is inlined.
                let mut bounds = [None; 2];
                for (found, child) in bounds.iter_mut().zip(children) {
                    *found = lower_bound(child.volume());
                }
                (least, node) = match bounds.into() {
                    (Some(a), Some(b)) => {
                        let (nearer, farther) =
                            if a <= b { ((a, first), (b, second)) } else { ((b, second), (a, first)) };
                        waiting.push(farther);
                        nearer
                    }
                    (Some(a), None) => (a, first),
                    (None, Some(b)) => (b, second),
                    (None, None) => continue 'waiting,
                };
            }
        }
        Ok(Continue(upper_bound))
    }
}

impl<'a> Subtree<'a> {
    #[inline(always)]
    pub(crate) fn volume(self) -> Volume<'a> {
        Volume { aabb: &self.node.aabb, oriented: self.bvh.oriented.get(self.node.oriented as usize) }
    }

    #[inline(always)]
    pub(crate) fn children(self) -> Option<[Self; 2]> {
        let at = |step: u32| self.bvh.subtree(self.index + step as usize);
        Some(self.node.to_second).filter(|&step| step != 0).map(|step| [at(1), at(step)])
    }

    #[inline(always)]
    pub(crate) fn items(self) -> &'a [u32] {
        let Range { start, end } = self.node.items;
        &self.bvh.items[start as usize..end as usize]
    }

    /// The two pairs that this pair of different subtrees falls into, or `None` for two leaves.
    #[inline(always)]
    pub(crate) fn split_pair(
        [a, b]: [Self; 2],
        is_first_larger: impl FnOnce() -> bool,
    ) -> Option<[[Self; 2]; 2]> {
        match (a.children(), b.children()) {
            (Some([left, right]), of_b) if of_b.is_none() || is_first_larger() => {
                Some([[left, b], [right, b]])
            }
            (_, of_b) => of_b.map(|[left, right]| [[a, left], [a, right]]),
        }
    }

    /// [`Bvh::search`] over the pairs of leaves of two trees, each of which may be moved by a map. A pair of
    /// subtrees that `is_settled` is skipped too.
    pub(crate) fn search_pairs(
        roots: [Self; 2],
        maps: [Option<&ApproxTransform>; 2],
        mut upper_bound: f64,
        lower_bound: impl Fn(&Zonotope, &Zonotope) -> Option<f64>,
        is_settled: impl Fn([Self; 2]) -> Result<bool>,
        mut visit: impl FnMut([Self; 2], f64) -> Result<Narrowing>,
    ) -> Result<Narrowing> {
        let placed = |pair: [Self; 2], which: usize| Zonotope::of(pair[which].volume(), maps[which]);
        let mut waiting = vec![(0.0, roots, [placed(roots, 0), placed(roots, 1)])];
        while let Some((least, pair, volumes)) = waiting.pop() {
            if least > upper_bound || is_settled(pair)? {
                continue;
            }
            let Some(halves) = Self::split_pair(pair, || volumes[0].size() > volumes[1].size()) else {
                let Continue(narrower) = visit(pair, upper_bound)? else { return Ok(Break(())) };
                // While the bound still falls, this may be the wrong place. So the most promising pair goes next.
                if narrower < upper_bound {
                    waiting.retain(|it| it.0 <= narrower);
                    waiting.sort_by(|a, b| b.0.total_cmp(&a.0));
                }
                upper_bound = narrower;
                continue;
            };
            let split = usize::from(halves[0][0].index == pair[0].index);
            let parts = [placed(halves[0], split), placed(halves[1], split)];
            let bound = |part| {
                if split == 0 { lower_bound(part, &volumes[1]) } else { lower_bound(&volumes[0], part) }
            };
            let bounds = [bound(&parts[0]), bound(&parts[1])];
            let farther = usize::from(bounds[0] < bounds[1]);
            for at in [farther, 1 - farther] {
                if let Some(least) = bounds[at].filter(|&least| least <= upper_bound) {
                    waiting.push((least, halves[at], volumes));
                    let last = waiting.len() - 1;
                    waiting[last].2[split] = parts[at];
                }
            }
        }
        Ok(Continue(upper_bound))
    }

    /// Splits the search of one tree against another. Pairs that `may_meet` go to `visit` once neither has over
    /// `most_items`, which is at least [`LEAF_SIZE`]. Within one tree, each comes in one order only, and a subtree also
    /// comes paired with itself.
    pub(crate) fn visit_overlaps(
        pair: [Self; 2],
        may_meet: impl Fn([Self; 2]) -> bool,
        most_items: usize,
        mut visit: impl FnMut([Self; 2]) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let is_small = |tree: Self| tree.node.items.len() <= most_items;
        let size = |tree: Self| {
            let extents = tree.volume().aabb.extents();
            if is_small(tree) { -1.0 } else { dot(&extents, &extents) }
        };
        let mut waiting = vec![pair];
        while let Some(pair @ [a, b]) = waiting.pop() {
            let halves = match a.children() {
                _ if is_small(a) && is_small(b) => None,
                Some([left, right]) if std::ptr::eq(a.node, b.node) => {
                    waiting.extend(Some([right; 2]).filter(|&pair| may_meet(pair)));
                    Some([[left, right], [left; 2]])
                }
                _ => Self::split_pair(pair, || size(a) > size(b)),
            };
            let Some(halves) = halves else {
                if visit(pair)?.is_break() {
                    return Ok(Break(()));
                }
                continue;
            };
            for pair in halves {
                // Taking it back costs less than a branch that is hard to predict.
                let kept = waiting.len() + usize::from(may_meet(pair));
                waiting.push(pair);
                waiting.truncate(kept);
            }
        }
        Ok(Continue(()))
    }
}
