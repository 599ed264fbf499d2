//! Self-intersections: the pairs of triangles with an area that meet anywhere but in the corners and the edge that
//! they share.
//!
//! The BVH is traversed against itself. Boxes, sheets, fans and the static filter only drop pairs that they prove
//! apart, and an exact predicate decides the rest.

use std::array::from_fn;
use std::cell::OnceCell;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Level;

use super::fans::{fans, visit_pairs_in_fans};
use super::groups::Groups;
use super::leaf_lanes::{LanePairs, LeafLanes, RecentLeaves};
use super::sheets::sheets;
use crate::error::Result;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::instance::{Instance, InstanceTriangle, TriangleId};
use crate::geometry::mesh::vertices::Vertices;
use crate::geometry::predicates::filtered_on_triangles;
use crate::geometry::predicates::neighbour_filter::LANES;
use crate::geometry::predicates::triangle_triangle::{meet_beyond_shared, shared_first};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::{LEAF_SIZE, Subtree};
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::vector::Point;
use crate::number::Approx;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// Gets each pair, with the lower triangle first.
type Visit<'a> = &'a mut dyn FnMut([TriangleId; 2]) -> Result<ControlFlow<()>>;

impl Assembly {
    /// Folds the pairs into several `T`s, in no order. No pair is kept here, however many there are.
    pub(crate) fn fold_intersections<T: Default + Send>(
        &self,
        context: Context,
        visit: impl Fn(&mut T, [TriangleId; 2]) -> Result<ControlFlow<()>> + Sync,
    ) -> Result<Vec<T>> {
        let is_stopped = AtomicBool::new(false);
        let fold = |search: &dyn Fn(Visit) -> Result<ControlFlow<()>>| -> Result<T> {
            let mut folded = T::default();
            if !is_stopped.load(Relaxed) && search(&mut |pair| visit(&mut folded, pair))?.is_break() {
                is_stopped.store(true, Relaxed);
            }
            Ok(folded)
        };
        let mut folds = Vec::new();
        for Instance { mesh, first, .. } in self.instances() {
            let search = OwnSearch::new(mesh, first.triangle, context)?;
            let jobs = search.jobs()?;
            folds.extend(parallel::map_jobs(context, jobs.into_iter(), |job| {
                fold(&|visit| search.in_subtrees(job, visit))
            })?);
            folds.push(fold(&|visit| search.in_fans(visit))?);
        }
        let pairs = self.instance_pairs(context)?;
        if !pairs.is_empty() {
            let positions = &self.topology(context)?.triangles;
            let between =
                |pair| fold(&|visit| meetings(pair, |triangle| positions[triangle.index()], context, visit));
            folds.extend(parallel::map_jobs(context, pairs.into_iter(), between)?);
        }
        Ok(folds)
    }

    /// The pairs of instances whose boxes overlap, the earlier first.
    fn instance_pairs(&self, context: Context) -> Result<Vec<[&Instance; 2]>> {
        let boxes: Vec<Aabb> = self.instances().iter().map(|it| it.aabb(context)).collect::<Result<_>>()?;
        let mut pairs = Vec::new();
        _ = self.instance_tree(context)?.visit_item_pairs(|[a, b]| {
            if boxes[a].overlaps(&boxes[b]) {
                pairs.push([&self.instances()[a.min(b)], &self.instances()[a.max(b)]]);
            }
            context
                .check_turn(pairs.len())
                .and(context.check_memory(8 * size_of_val(&pairs[..])))
                .map(|()| Continue(()))
        })?;
        Ok(pairs)
    }
}

/// `lattice` gets the orders that put the shared corners first.
fn meet<'a>(
    approx: [&[[Approx; 3]; 3]; 2],
    lattice: impl FnOnce([[usize; 3]; 2]) -> Option<[[i128; 3]; 6]>,
    exact: impl FnOnce() -> [&'a [Point; 3]; 2],
    [a, b]: [[u32; 3]; 2],
    context: Context,
) -> Result<bool> {
    let (orders, shared) = shared_first(a, b);
    let points = || {
        let exact = exact();
        from_fn(|at| &exact[at / 3][orders[at / 3][at % 3]])
    };
    let reordered = |corners: &[[Approx; 3]; 3], [i, j, k]: [usize; 3]| [corners[i], corners[j], corners[k]];
    let approx = [reordered(approx[0], orders[0]), reordered(approx[1], orders[1])];
    filtered_on_triangles!(context, approx, lattice(orders), points(), |pair| meet_beyond_shared(
        &pair, shared
    ))
}

/// The pairs between two instances.
fn meetings(
    pair @ [a, b]: [&Instance; 2],
    positions: impl Fn(TriangleId) -> [u32; 3],
    context: Context,
    visit: Visit,
) -> Result<ControlFlow<()>> {
    let Some(roots) = a.mesh.bvh(context)?.root().zip(b.mesh.bvh(context)?.root()) else {
        return Ok(Continue(()));
    };

    let mut visit_leaves = |leaves: [Subtree; 2]| {
        context.check()?;
        let of_a = a.proper_triangles(leaves[0], context)?;
        let of_b = b.proper_triangles(leaves[1], context)?;
        // Placing a corner exactly is slow, so it is done once.
        let exact: [[OnceCell<[Point; 3]>; LEAF_SIZE]; 2] = Default::default();
        for ((i, first, own), of_first) in of_a.iter().zip(&exact[0]) {
            for ((j, second, other), of_second) in of_b.iter().zip(&exact[1]) {
                let triangles = [a.id(*i), b.id(*j)];
                let corners =
                    || [of_first.get_or_init(|| a.corners(*i)), of_second.get_or_init(|| b.corners(*j))];
                let pair = [
                    InstanceTriangle { instance: a, index: *i },
                    InstanceTriangle { instance: b, index: *j },
                ];
                let lattice = |orders| InstanceTriangle::on_small_lattice(pair, orders);
                if own.overlaps(other)
                    && meet([first, second], lattice, corners, triangles.map(&positions), context)?
                    && visit(triangles)?.is_break()
                {
                    return Ok(Break(()));
                }
            }
        }
        Ok(Continue(()))
    };
    let maps = pair.map(Instance::approx_map);
    // Two trees in one frame need no boxes placed. One tree that stands twice would give each pair in only one order.
    if maps.iter().all(Option::is_none) && !std::ptr::eq(a.mesh.bvh(context)?, b.mesh.bvh(context)?) {
        let may_meet = |[a, b]: [Subtree; 2]| a.volume().may_overlap(b.volume());
        return Subtree::visit_overlaps(roots.into(), may_meet, LEAF_SIZE, visit_leaves);
    }
    let bound =
        |a: &Zonotope, b: &Zonotope| (a.aabb().overlaps(&b.aabb()) && !a.is_apart_from(b)).then_some(0.0);
    let visit = |leaves, upper_bound| Ok(visit_leaves(leaves)?.map_continue(|()| upper_bound));
    Ok(Subtree::search_pairs(roots.into(), maps, f64::INFINITY, bound, |_| Ok(false), visit)?
        .map_continue(drop))
}

/// The search within one indexed mesh, in its own frame.
struct OwnSearch<'a> {
    mesh: &'a IndexedMesh,
    first_triangle: usize,
    positions: &'a [[u32; 3]],
    degenerate: &'a [u32],
    root: Option<Subtree<'a>>,
    /// Their pairs are searched apart.
    fans: Groups,
    /// Their pairs need no search.
    sheets: Groups,
    context: Context<'a>,
}

impl<'a> OwnSearch<'a> {
    fn new(mesh: &'a IndexedMesh, first_triangle: usize, context: Context<'a>) -> Result<Self> {
        let topology = mesh.topology(context)?;
        let bvh = mesh.bvh(context)?;
        let positions = &topology.triangles;
        let (sheets, (degenerate, fans)) = parallel::join(
            context,
            positions.len() > parallel::WORTH_A_THREAD,
            || sheets(mesh, topology, context),
            || (mesh.degenerate_triangles(context), fans(positions, mesh.vertices.len(), bvh, context)),
        );
        Ok(Self {
            mesh,
            first_triangle,
            positions,
            degenerate: degenerate?,
            root: bvh.root(),
            fans,
            sheets: Groups::new(sheets?, bvh, context),
            context,
        })
    }

    #[inline(always)]
    fn may_meet(&self, pair @ [a, b]: [Subtree; 2]) -> bool {
        // These tests are cheap and hard to predict, so they are joined by `&` and not by branches.
        let is_open = a.volume().aabb.overlaps(b.volume().aabb)
            & !self.sheets.has_subtrees(pair)
            & !self.fans.has_subtrees(pair);
        let is_oriented = a.volume().oriented.is_some() | b.volume().oriented.is_some();
        if is_open & is_oriented { a.volume().may_overlap(b.volume()) } else { is_open }
    }

    /// Pairs of subtrees that can be searched apart from each other.
    fn jobs(&self) -> Result<Vec<[Subtree<'a>; 2]>> {
        let (mut jobs, Some(root)) = (Vec::new(), self.root) else { return Ok(Vec::new()) };
        let most = (root.items().len() / 64).max(8192);

        _ = Subtree::visit_overlaps(
            [root; 2],
            |pair| self.may_meet(pair),
            most,
            |pair| {
                jobs.push(pair);
                self.context.check_turn(jobs.len()).map(|()| Continue(()))
            },
        )?;
        Ok(jobs)
    }

    fn in_subtrees(&self, job: [Subtree; 2], visit: Visit) -> Result<ControlFlow<()>> {
        let level = Level::new();
        let mut recent = RecentLeaves::new(job[0].items().len() + job[1].items().len());
        let mut turn = 0;
        let visit_leaves = |[a, b]: [Subtree; 2]| {
            turn += 1;
            self.context.check_turn(turn)?;
            let [own, other] = recent.get([a, b], |lanes, triangles| {
                lanes.load(triangles, self.mesh, self.positions, [&self.sheets, &self.fans])
            });
            let wanted = if a.index == b.index { LanePairs::BELOW_DIAGONAL } else { LanePairs::ALL };
            for [i, j] in own.open_pairs(other, wanted, level) {
                if self.report([a.items()[i] as usize, b.items()[j] as usize], visit)?.is_break() {
                    return Ok(Break(()));
                }
            }
            Ok(Continue(()))
        };
        Subtree::visit_overlaps(
            job,
            #[inline(always)]
            |pair| self.may_meet(pair),
            LANES,
            visit_leaves,
        )
    }

    fn in_fans(&self, visit: Visit) -> Result<ControlFlow<()>> {
        let level = Level::new();
        let mut lanes: [LeafLanes; 2] = Default::default();
        visit_pairs_in_fans([&self.fans, &self.sheets], self.mesh, self.positions, self.context, |pair| {
            for (lanes, triangle) in lanes.iter_mut().zip(pair) {
                lanes.load(&[triangle as u32], self.mesh, self.positions, [&self.sheets; 2]);
            }
            let is_open = lanes[0].open_pairs(&lanes[1], LanePairs::ALL, level).next().is_some();
            if is_open { self.report(pair, visit) } else { Ok(Continue(())) }
        })
    }

    /// Most pairs that come this far are ties, so short integers go before floats.
    fn meet(&self, pair: [usize; 2]) -> Result<bool> {
        let mesh = self.mesh;
        let positions @ [first, second] = pair.map(|it| self.positions[it]);
        let ([own, other], shared) = shared_first(first, second);
        let corners =
            from_fn(|at| (&*mesh.vertices, if at < 3 { first[own[at]] } else { second[other[at - 3]] }));
        if let Some([a, b, c, d, e, f]) = Vertices::on_small_lattice(corners) {
            return Ok(
                meet_beyond_shared(&[[a, b, c], [d, e, f]], shared).expect("exact signs are never open")
            );
        }
        let exact = OnceCell::new();
        let exact = || exact.get_or_init(|| pair.map(|it| mesh.corners(it))).each_ref();
        meet(
            [&mesh.approx_corners(pair[0]), &mesh.approx_corners(pair[1])],
            |_| None,
            exact,
            positions,
            self.context,
        )
    }

    #[inline(never)]
    fn report(&self, pair @ [a, b]: [usize; 2], visit: Visit) -> Result<ControlFlow<()>> {
        let has_area = |&triangle: &usize| self.degenerate.binary_search(&(triangle as u32)).is_err();
        if pair.iter().all(has_area) && self.meet(pair)? {
            visit([a.min(b), a.max(b)].map(|triangle| TriangleId::new(self.first_triangle + triangle)))
        } else {
            Ok(Continue(()))
        }
    }
}
