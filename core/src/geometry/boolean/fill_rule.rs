//! From a winding number to "material".

use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::runtime::context::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FillRule {
    /// Overlapping bodies act as their union.
    NonZero,
    /// For a mesh that is not consistently wound, whose winding number is only known up to its parity.
    EvenOdd,
    /// For an outline whose corners have moved. What they turned inside out is no material.
    Positive,
    /// For one outline less another: what only the other has.
    Negative,
}

impl FillRule {
    /// The rule for a closed mesh. An open one is refused.
    pub(crate) fn of(mesh: &Mesh, context: Context) -> Result<Self> {
        let is_consistently_wound = mesh.assembly.prepare(context, || mesh.require_closed(context))?;
        Ok(if is_consistently_wound { Self::NonZero } else { Self::EvenOdd })
    }

    pub(crate) fn is_material(self, winding: i64) -> bool {
        match self {
            Self::NonZero => winding != 0,
            Self::EvenOdd => winding % 2 != 0,
            Self::Positive => winding > 0,
            Self::Negative => winding < 0,
        }
    }
}
