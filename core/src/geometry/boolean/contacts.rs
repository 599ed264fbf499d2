//! Which triangles meet.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::{Error, Result};
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::TriangleId;
use crate::runtime::context::Context;

/// Each takes 32 bytes while they are sorted, and far longer than any time limit to cut.
const MOST_PAIRS: usize = 4_000_000;

/// Each pair of triangles that meet beyond the corners and edge that they share: both ways round, ascending.
#[derive(Default)]
pub(super) struct Contacts(Arc<Vec<[TriangleId; 2]>>);

impl Contacts {
    pub(super) fn find(assembly: &Assembly, context: Context) -> Result<Self> {
        if let Some(kept) = assembly.kept_contacts.get() {
            return Ok(Self(Arc::clone(kept)));
        }
        let count = AtomicUsize::new(0);
        let found = assembly.fold_intersections(context, |pairs: &mut Vec<_>, [a, b]| {
            pairs.extend([[a, b], [b, a]]);
            Ok(if count.fetch_add(1, Relaxed) >= MOST_PAIRS { Break(()) } else { Continue(()) })
        })?;
        if count.into_inner() > MOST_PAIRS {
            return Err(Error::too_large(format_args!(
                "over {MOST_PAIRS} pairs of faces cross, which is too many to cut; simplify the mesh, or measure fewer bodies at once"
            )));
        }
        let mut pairs: Vec<[TriangleId; 2]> = found.concat();
        pairs.sort_unstable();
        Ok(Self(pairs.into()))
    }

    /// For a caller whose mesh is likely to be asked for its outline next.
    pub(super) fn find_and_keep(assembly: &Assembly, context: Context) -> Result<Self> {
        let kept = assembly.kept_contacts.get_or_build(context, || Ok(Self::find(assembly, context)?.0))?;
        Ok(Self(Arc::clone(kept)))
    }

    /// Each pair in both orders, ascending.
    pub(super) fn pairs(&self) -> &[[TriangleId; 2]] {
        &self.0
    }

    pub(super) fn partners(&self, triangle: TriangleId) -> impl Iterator<Item = TriangleId> {
        let first = self.0.partition_point(|pair| pair[0] < triangle);
        self.0[first..].iter().take_while(move |pair| pair[0] == triangle).map(|pair| pair[1])
    }
}
