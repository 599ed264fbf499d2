//! How two meshes stand to each other: at rest, in motion, and as two versions of one part.

pub(crate) mod change;
pub(crate) mod changes;
pub(crate) mod clearance;

pub(crate) mod depth;
pub(crate) mod motion;
pub(crate) mod pairs;
pub(crate) mod relation;
mod thick_changes;
