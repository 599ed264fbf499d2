//! Answers that put several questions together.

pub(crate) mod bodies;
pub(crate) mod components;
pub(crate) mod elements;
pub(crate) mod features;
pub(crate) mod fit;
pub(crate) mod hull;
pub(crate) mod inspection;
pub(crate) mod intersecting_faces;
pub(crate) mod rounding;
pub(crate) mod section;
pub(crate) mod walls;
