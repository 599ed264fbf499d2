//! Float volumes that certainly hold their contents, and the tree of them.

pub(crate) mod aabb;
mod box_fitting;
pub(crate) mod bvh;
pub(crate) mod gjk;
pub(crate) mod hull;
pub(crate) mod morton;
pub(crate) mod oriented_box;
pub(crate) mod ray_tree;
pub(crate) mod slab_ray;
#[cfg(test)]
mod tests;
pub(crate) mod turning;
pub(crate) mod volume;
pub(crate) mod wide_tree;
pub(crate) mod zonotope;

/// Plain float code in this room adds this share of the sizes involved to every bound. It is 512 roundings, and no
/// formula here takes more than 64, those of its inputs included.
pub(crate) const SLACK: f64 = 256.0 * f64::EPSILON;

/// Added as well: more than any underflow loses.
pub(crate) const TINY: f64 = 1e-140;

/// The sum of the components' sizes, which is at least the length.
#[inline(always)]
pub(crate) fn l1_norm([x, y, z]: &[f64; 3]) -> f64 {
    x.abs() + y.abs() + z.abs()
}

/// A vector within a few roundings of length 1, unless floats cannot find one well.
#[inline(always)]
pub(crate) fn unit(vector: [f64; 3]) -> Option<[f64; 3]> {
    let square = super::vector::dot(&vector, &vector);
    (1e-280..1e280).contains(&square).then(|| super::vector::scaled(&vector, &(1.0 / square.sqrt())))
}
