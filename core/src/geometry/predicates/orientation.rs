//! Which side of a line or a plane a point lies on.

use crate::geometry::vector::{dot, normal, sub};
use crate::number::Ring;

/// Twice the signed area of the triangle `a b c` as seen from the positive end of `axis`: positive if it turns
/// anticlockwise.
#[inline(always)]
pub(crate) fn orient2d<T: Ring>(a: &[T; 3], b: &[T; 3], c: &[T; 3], axis: usize) -> T {
    let x = (axis + 1) % 3;
    let y = (axis + 2) % 3;
    b[x].minus(&a[x]).times(&c[y].minus(&a[y])).minus(&b[y].minus(&a[y]).times(&c[x].minus(&a[x])))
}

/// `det(b - a, c - a, d - a)`, six times a tetrahedron's signed volume: positive if `d` lies on the side that the
/// normal of `a b c` points to.
#[inline(always)]
pub(crate) fn orient3d<T: Ring>(a: &[T; 3], b: &[T; 3], c: &[T; 3], d: &[T; 3]) -> T {
    dot(&normal(a, b, c), &sub(d, a))
}

/// The barycentric weights of `point` as seen along `axis`, times the triangle's [`orient2d`].
#[inline]
pub(crate) fn weights_along<T: Ring>([a, b, c]: &[[T; 3]; 3], point: &[T; 3], axis: usize) -> [T; 3] {
    [orient2d(b, c, point, axis), orient2d(c, a, point, axis), orient2d(a, b, point, axis)]
}
