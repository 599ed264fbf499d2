//! Answers that put several questions together.

pub(crate) mod inspection;
mod intersecting_faces;
