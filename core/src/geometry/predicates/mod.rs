//! The signs that every decision comes down to.

pub(crate) mod ray_triangle;
