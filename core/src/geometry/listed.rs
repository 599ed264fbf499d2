//! Lists that may be too long to describe.

/// The start of a list that may be huge.
#[derive(Clone, Debug)]
pub struct Listed<T> {
    /// The length of the whole list.
    pub count: usize,
    /// As many of its items as were asked for.
    pub first: Vec<T>,
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self { count: 0, first: Vec::new() }
    }
}
