//! Places: the connected components of the spans, by union-find over a BVH. Two spans stay apart only if GJK proves
//! it.

use super::sites::Sites;
use super::span::{ExactSpan, Origin, Span};
use super::{ThinKind, ThinPlace};
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::query::bounds::Bounds;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::{Bvh, Subtree};
use crate::geometry::spatial::gjk::are_apart;
use crate::geometry::union_find::UnionFind;
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// A place in the local frame.
pub(super) struct Place<'a> {
    pub(super) spans: Vec<&'a Span>,
    pub(super) area: f64,
    pub(super) thinnest: ExactSpan,
    aabb: Aabb,
    /// The span that reaches furthest on each side.
    outermost: [[Origin; 3]; 2],
}

impl Sites<'_> {
    pub(super) fn exact_span(&self, origin: Origin, squared_limit: &Number) -> Result<Option<ExactSpan>> {
        match origin {
            Origin::Patch(triangles) => self.search.exact_patch(triangles, squared_limit),
            Origin::Ridge(ridge) => self.ridges.exact_neck(ridge, squared_limit),
            Origin::Web(edges) => self.exact_web(edges, squared_limit),
            Origin::Neck(sites) => self.exact_neck(sites, squared_limit),
        }
    }
}

impl<'a> Place<'a> {
    pub(super) fn find_all(spans: &'a [Span], sites: &Sites) -> Result<Vec<Self>> {
        let context = sites.search.context;
        let mut sets = meeting_sets(spans, context)?;
        let mut members: Vec<(u32, &Span)> =
            (0..).zip(spans).map(|(at, span)| (sets.lowest(at), span)).collect();
        members.sort_by_key(|&(set, _)| set);
        let places: Vec<_> = members.chunk_by(|a, b| a.0 == b.0).collect();
        parallel::map(context, places.len(), |at| {
            Self::new(places[at].iter().map(|&(_, span)| span).collect(), sites)
        })
    }

    fn new(spans: Vec<&'a Span>, sites: &Sites) -> Result<Self> {
        let mut aabb = Aabb::EMPTY;
        let mut outermost = [[spans[0].origin; 3]; 2];
        for span in &spans {
            let grown = aabb.union(&span.aabb());
            let sides = grown.corners.as_flattened().iter().zip(aabb.corners.as_flattened());
            for (origin, _) in
                outermost.as_flattened_mut().iter_mut().zip(sides).filter(|(_, (new, old))| new != old)
            {
                *origin = span.origin;
            }
            aabb = grown;
        }
        let area = spans.iter().map(|span| span.area).sum::<f64>() / 2.0;

        let upper_bound = spans.iter().map(|span| span.thickness.upper()).fold(f64::INFINITY, f64::min);
        let mut candidates = spans.clone();
        candidates.retain(|span| span.thickness.lower() <= upper_bound);
        candidates.sort_by(|a, b| a.thickness.value().total_cmp(&b.thickness.value()));
        // Parallel faces tie in great numbers. With the least thickness so far as the limit, the exact test rejects a
        // tie at its first step.
        let thinnest_of = |spans: &[&Span]| {
            let mut best = None::<ExactSpan>;
            for span in spans {
                let limit = best.as_ref().map_or(&sites.search.squared_limit, |it| &it.squared_thickness);
                if limit.is_zero() {
                    break;
                }
                if let Some(thinner) = sites.exact_span(span.origin, limit)? {
                    best = Some(ExactSpan {
                        squared_thickness: thinner.squared_thickness.lowest_terms(),
                        ..thinner
                    });
                }
            }
            Result::Ok(best)
        };
        let of_runs = parallel::map_jobs(sites.search.context, candidates.chunks(4096), thinnest_of)?;
        let thinnest =
            of_runs.into_iter().flatten().min_by(|a, b| a.squared_thickness.cmp(&b.squared_thickness));
        Ok(Self { spans, area, thinnest: thinnest.expect("a span is found again"), aabb, outermost })
    }

    /// Neither its mean width nor any neck of it reaches `bound`.
    pub(super) fn is_speck(&self, bound: f64) -> bool {
        let necks = self.spans.iter().filter(|span| !span.is_patch());
        self.thinnest.squared_thickness.is_zero()
            && self.area < bound * self.aabb.diagonal()
            && necks.flat_map(|span| span.segments()).all(|(length, _)| length <= bound)
    }

    pub(super) fn kind(&self) -> ThinKind {
        match (self.thinnest.squared_thickness.is_zero(), self.spans.iter().any(|span| span.is_patch())) {
            (true, _) => ThinKind::Edge,
            (false, true) => ThinKind::Wall,
            (false, false) => ThinKind::Neck,
        }
    }

    pub(super) fn describe(&self, sites: &Sites, frame: &LocalFrame) -> Result<ThinPlace> {
        let in_world = |point: &Homogeneous| frame.point_in_world(&point.to_point());
        let mut corners = Vec::new();
        for &origin in self.outermost.as_flattened() {
            let span = sites.exact_span(origin, &sites.search.squared_limit)?;
            corners.extend(span.iter().flat_map(|it| it.segments.as_flattened()).map(in_world));
        }
        Ok(ThinPlace {
            kind: self.kind(),
            squared_thickness: frame.square_in_world(&self.thinnest.squared_thickness),
            points: self.thinnest.segments[0].each_ref().map(in_world),
            area: rounded_area(self.area, frame),
            bounds: Bounds::around(&corners).expect("a span is found again"),
        })
    }
}

/// In the world, and without the digits that would depend on how the outline is divided.
pub(super) fn rounded_area(area: f64, frame: &LocalFrame) -> Number {
    frame.square_in_world(&Number::try_from(area).unwrap_or_default()).rounded(5)
}

/// Spans are in one set if a chain of them leads from one to the other, in which floats cannot part two neighbours.
fn meeting_sets(spans: &[Span], context: Context) -> Result<UnionFind> {
    let boxes: Vec<Aabb> = spans.iter().map(Span::aabb).collect();
    let tree = Bvh::of_boxes(&boxes, context)?;
    let is_one_set = tree.summarize(context, |_| false, |_, _| false);
    let mut joining = Joining { spans, boxes, sets: UnionFind::singletons(spans.len()), is_one_set, context };
    tree.root().map_or(Ok(()), |root| joining.join([root; 2]))?;
    Ok(joining.sets)
}

struct Joining<'a> {
    spans: &'a [Span],
    boxes: Vec<Aabb>,
    sets: UnionFind,
    /// For each node of the tree, whether all its spans are known to be in one set. Most pairs of nodes end at that.
    is_one_set: Vec<bool>,
    context: Context<'a>,
}

impl Joining<'_> {
    fn join(&mut self, pair @ [a, b]: [Subtree; 2]) -> Result<()> {
        let is_joined = self.set_of(a).is_some_and(|set| Some(set) == self.set_of(b));
        if is_joined || !a.volume().aabb.overlaps(b.volume().aabb) {
            return Ok(());
        }
        if let Some([left, right]) = a.children().filter(|_| a.index == b.index) {
            [[left; 2], [right; 2], [left, right]].into_iter().try_for_each(|pair| self.join(pair))?;
        } else if let Some(halves) = Subtree::split_pair(pair, || a.items().len() > b.items().len()) {
            halves.into_iter().try_for_each(|pair| self.join(pair))?;
        } else {
            self.context.check()?;
            for (&first, &second) in
                a.items().iter().flat_map(|it| b.items().iter().map(move |other| (it, other)))
            {
                if self.boxes[first as usize].overlaps(&self.boxes[second as usize])
                    && self.sets.lowest(first) != self.sets.lowest(second)
                    && !are_apart(&self.spans[first as usize].hull(), &self.spans[second as usize].hull())
                {
                    self.sets.join(first, second);
                }
            }
        }
        for node in pair {
            self.is_one_set[node.index] = self.is_one_set[node.index] || self.has_become_one_set(node);
        }
        Ok(())
    }

    fn set_of(&mut self, node: Subtree) -> Option<u32> {
        self.is_one_set[node.index].then(|| self.sets.lowest(node.items()[0]))
    }

    fn has_become_one_set(&mut self, node: Subtree) -> bool {
        let set = self.sets.lowest(node.items()[0]);
        match node.children() {
            Some(children) => children.into_iter().all(|child| self.set_of(child) == Some(set)),
            None => node.items().iter().all(|&span| self.sets.lowest(span) == set),
        }
    }
}
