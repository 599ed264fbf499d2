//! The pairs of a list of meshes that are worth trying.

use std::ops::ControlFlow::Continue;

use super::relation::Part;
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::spatial::bvh::Bvh;
use crate::number::{Approx, Number};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// Which pairs [`Mesh::clearances_with`] and [`Mesh::relations`] try. The default is all of them, with no depth.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ClearanceOptions<'a> {
    /// Leave out the pairs that are apart by more than this, mostly without trying them.
    pub within: Option<Number>,
    /// Whether a pair of indices, the lower first, is not to be tried.
    pub skip: Option<&'a (dyn Fn([usize; 2]) -> bool + Sync)>,
    /// Measure the [`Depth`](crate::Depth) of each overlap.
    pub depth: bool,
    /// Implies `depth`, and leaves out every pair that is proven to overlap by no more than this.
    pub deeper_than: Option<Number>,
}

pub(super) struct Pairs<'a> {
    parts: Vec<Part<'a>>,
    /// Ascending.
    pub(super) indices: Vec<[usize; 2]>,
    /// The greatest distance at which a pair is wanted, and at least that in floats.
    pub(super) within: Option<Number>,
    pub(super) upper_bound: f64,
}

impl<'a> Pairs<'a> {
    /// Each pair is taken to need `bytes` for its result.
    pub(super) fn new(
        meshes: &'a [Mesh],
        options: &ClearanceOptions,
        bytes: usize,
        context: Context,
    ) -> Result<Self> {
        for (key, distance) in [("within", &options.within), ("deeper_than", &options.deeper_than)] {
            if distance.as_ref().is_some_and(|distance| distance.sign().is_lt()) {
                return Err(Error::invalid(key, "a distance is never negative; give 0 or more"));
            }
        }
        let part = |(index, mesh)| {
            Part::new(mesh, context).map_err(|error| error.about(format_args!("meshes[{index}]")))
        };
        let parts: Vec<Part> = meshes.iter().enumerate().map(part).collect::<Result<_>>()?;
        let within =
            options.deeper_than.as_ref().map_or_else(|| options.within.clone(), |_| Some(Number::ZERO));
        let widest = meshes.iter().map(|mesh| &mesh.tolerance + &mesh.tolerance).max().unwrap_or_default();
        let upper_bound =
            within.clone().map_or(f64::INFINITY, |within| Approx::from(&within.max(widest)).upper());
        let tree = Bvh::of_boxes(&parts.iter().map(|part| part.aabb).collect::<Vec<_>>(), context)?;
        let mut indices = Vec::new();
        for (first, Part { aabb, .. }) in parts.iter().enumerate() {
            context.check().and(context.check_memory(indices.len() * bytes))?;
            let visit = |second: usize, _| {
                let is_wanted = first < second
                    && aabb.gap(&parts[second].aabb) <= upper_bound
                    && !options.skip.is_some_and(|is_skipped| is_skipped([first, second]));
                indices.extend(is_wanted.then_some([first, second]));
                Ok(Continue(upper_bound))
            };
            _ = tree.search(upper_bound, |volume| Some(volume.gap(aabb)), visit)?;
        }
        indices.sort_unstable();
        Ok(Self { parts, indices, within, upper_bound })
    }

    pub(super) fn is_within(&self, squared_distance: &Number) -> bool {
        self.within.as_ref().is_none_or(|within| *squared_distance <= within * within)
    }

    /// What `measure` gives for each pair, in order.
    pub(super) fn filter_map<T: Send>(
        &self,
        measure: impl Fn([usize; 2], [&Part; 2]) -> Result<Option<T>> + Sync,
        context: Context,
    ) -> Result<Vec<T>> {
        let runs =
            parallel::map_runs(context, self.indices.len(), (self.indices.len() / 256).max(2), |run| {
                let measure = |&pair: &[usize; 2]| {
                    context.check().and_then(|()| measure(pair, pair.map(|at| &self.parts[at])))
                };
                self.indices[run].iter().map(measure).collect::<Result<Vec<_>>>()
            })?;
        Ok(runs.into_iter().flatten().flatten().collect())
    }
}
