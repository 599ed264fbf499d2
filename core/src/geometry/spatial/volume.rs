//! The bounding volume of a node of a tree.

use super::aabb::Aabb;
use super::oriented_box::OrientedBox;

/// What is known of where some items lie: in both of these boxes.
#[derive(Clone, Copy)]
pub(crate) struct Volume<'a> {
    pub(crate) aabb: &'a Aabb,
    pub(crate) oriented: Option<&'a OrientedBox>,
}

impl<'a> Volume<'a> {
    pub(crate) fn axis_aligned(aabb: &'a Aabb) -> Self {
        Self { aabb, oriented: None }
    }

    /// At most the distance to anything in `other`, which should be small if this has an oriented box.
    #[inline(always)]
    pub(crate) fn gap(self, other: &Aabb) -> f64 {
        match self.oriented {
            None => self.aabb.gap(other),
            Some(oriented) => oriented.gap(other),
        }
    }
}
