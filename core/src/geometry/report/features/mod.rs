//! What a drawing asks of a part: its holes, its overhangs, and its pose beside another version.

pub(crate) mod alignment;
mod facets;
mod fitting;
pub(crate) mod holes;
pub(crate) mod overhangs;
