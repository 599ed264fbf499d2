//! A wall's patch: the part of one triangle from which the inward normal reaches an opposite triangle within the
//! limit. It is found by Sutherland and Hodgman's clipping, in floats if every sign is certain and else in integers.
//!
//! All of it happens in the barycentric weights of the far triangle. An affine function there is its three values at
//! the corners, a convex polygon is a ring of such functions, and a corner is the cross product of two. So no corner
//! is computed from another.

use std::array::from_fn;
use std::cmp::Ordering;

use super::facing::{NORMAL_MARGIN, OPPOSITE_COSINE, Search};
use super::ridges::Ridges;
use super::span::{ExactSpan, Origin, Span};
use crate::error::Result;
use crate::geometry::homogeneous::{Homogeneous, approx_quotients};
use crate::geometry::spatial::bvh::Subtree;
use crate::geometry::vector::{add, cross, dot, mix, normal, scaled, sub, sum};
use crate::number::{Approx, Exact, Integer, Number, Ring, Signed, over_one_denominator};

type Triangle<T> = [[T; 3]; 3];

impl Search<'_> {
    /// A ridge's neck also follows a face's inward normal, so one walk finds both.
    pub(super) fn patches_and_ridges(&self, ridges: &Ridges) -> Result<Vec<Span>> {
        // For unit vectors, |u + v|² = 2 + 2 u·v.
        let longest_sum = |&triangle: &u32| (2.0 + 2.0 * ridges.greatest_cosines[triangle as usize]).sqrt();
        let of_leaf =
            |triangles: &[u32]| triangles.iter().map(longest_sum).fold(0.0, f64::max) + NORMAL_MARGIN;
        let longest_sums = self.tree.summarize(self.context, of_leaf, f64::max);
        let may_face = |[a, b]: [Subtree; 2]| {
            let of_a = &self.inward_of_node[a.index];
            let of_b = &self.inward_of_node[b.index];
            let shortest_sum = of_a.gap(&of_b.negated());
            shortest_sum < longest_sums[b.index] && self.may_reach([a, b], of_a)
                || shortest_sum < longest_sums[a.index] && self.may_reach([b, a], of_b)
        };
        let limit = Approx::from(&self.below);
        let greatest_slack = self.tree.aabb().magnitude() / f64::from(1 << 30);
        self.walk(may_face, |pair @ [a, b], spans| {
            let cosine = self.cosine(pair);
            if pair.iter().all(|&it| cosine > ridges.greatest_cosines[it as usize]) {
                return Ok(());
            }
            for pair in [[a, b], [b, a]] {
                let fences @ [p, q, r] = self.fences_of_face(pair);
                if p & q & r != 0 {
                    continue;
                }
                ridges.find(pair, fences, spans)?;
                if cosine > OPPOSITE_COSINE + 2.0 * NORMAL_MARGIN {
                    continue;
                }
                match self.approx_patch(pair, limit) {
                    Estimate::Empty => {}
                    Estimate::Found(span) if span.hull().slack < greatest_slack => spans.push(span),
                    _ => spans.extend(
                        self.exact_patch(pair, &self.squared_limit)?
                            .map(|it| Span::of_exact(Origin::Patch(pair), &it)),
                    ),
                }
            }
            Ok(())
        })
    }

    fn approx_patch(&self, pair: [u32; 2], limit: Approx) -> Estimate {
        let near = self.mesh.approx_corners(pair[0] as usize);
        let far = self.mesh.approx_corners(pair[1] as usize);
        let Some(mut shadow) = Shadow::new(&near, &far, &[limit.times(&limit), Approx::ONE]) else {
            return Estimate::Open;
        };
        let length = shadow.square.sqrt();
        let depth_at =
            |shadow: &Shadow<Approx>, corner: &[Approx; 3]| dot(&shadow.depths, corner).over(sum(corner));
        if shadow.polygon.corners().all(|corner| depth_at(&shadow, &corner).certainly_negative()) {
            return Estimate::Empty;
        }
        let deepest = limit.times(&length);
        let is_settled =
            shadow.polygon.corners().all(|corner| depth_at(&shadow, &corner).certainly_positive())
                && shadow.polygon.clip(shadow.depths.map(|depth| deepest.minus(&depth))).is_some();
        if !is_settled {
            return Estimate::Open;
        }
        let mut corners = Vec::with_capacity(16);
        let mut depths = Vec::with_capacity(8);
        // Points are built from one corner, so that the error of a weight is multiplied by the triangle's size and
        // not by its coordinates.
        let offsets = far.map(|corner| sub(&corner, &far[0]));
        for corner in shadow.polygon.corners() {
            let depth = depth_at(&shadow, &corner);
            let behind = add(&far[0], &mix(&offsets, &corner.map(|weight| weight.over(sum(&corner)))));
            corners.extend([add(&behind, &scaled(&shadow.up, &depth.over(shadow.square))), behind]);
            depths.push(depth.over(length));
        }
        let Some(thickness) = depths.into_iter().reduce(Approx::min) else { return Estimate::Empty };
        let area = shadow.polygon.share(Approx::over).times(&shadow.facing.over(length));
        if area.error_bound() < 1e-5 * area.value() {
            Estimate::Found(Span::new(Origin::Patch(pair), &corners, thickness, area.value() / 2.0))
        } else {
            Estimate::Open
        }
    }

    pub(super) fn exact_patch(&self, pair: [u32; 2], squared_limit: &Number) -> Result<Option<ExactSpan>> {
        self.context.check()?;
        let [[a, b, c], [d, e, f]] = &pair.map(|triangle| self.mesh.corners(triangle as usize));
        let ([a, b, c, d, e, f], unit) = over_one_denominator([a, b, c, d, e, f]);
        let far = [d, e, f];
        let (numerator, denominator) = squared_limit.fraction();
        let limit = [numerator * &unit * &unit, denominator];
        let mut shadow = Shadow::new(&[a, b, c], &far, &limit).expect("exact signs are never open");

        // Faces of an outline do not cross, so the depth has one sign all over the shadow.
        let corners: Vec<_> =
            shadow.polygon.corners().map(|it| [dot(&shadow.depths, &it), sum(&it)]).collect();
        let compare = |[a, per_a]: &&[Integer; 2], [b, per_b]: &&[Integer; 2]| (a * per_b).cmp(&(b * per_a));
        let is_behind = corners.iter().any(|[depth, _]| Exact::signum(depth).is_gt());
        let Some(least @ [depth, per]) = corners.iter().min_by(compare).filter(|_| is_behind) else {
            return Ok(None);
        };
        if !shadow.is_within(least, &limit).expect("exact signs are never open") {
            return Ok(None);
        }
        let squared_thickness = Number::quotient(&(depth * depth), &((per * &unit).pow(2) * &shadow.square));

        if corners.iter().any(|corner| shadow.is_within(corner, &limit) == Some(false)) {
            // The greatest depth L is a square root. With the least depth h, L - h = (L² - h²) / (L + h), which keeps
            // its first 20 digits however small it is. The area, which grows at most as its square, keeps its own.
            let least = Number::quotient(depth, per);
            let square = Number::quotient(&(&limit[0] * &shadow.square), &limit[1]);
            let room = (&square - &least * &least) / (square.root_below(20) + &least);
            let (deepest, per) = (least + (&room * &room).root_below(20)).fraction();
            shadow.polygon.clip(from_fn(|at| &deepest - &shadow.depths[at] * &per));
        }
        let mut corners: Vec<_> =
            shadow.polygon.corners().map(|it| ([dot(&shadow.depths, &it), sum(&it)], it)).collect();
        corners.sort_by(|a, b| compare(&&a.0, &&b.0));
        let segment = |([depth, per], weights): &([Integer; 2], [Integer; 3])| {
            let behind = Homogeneous { numerators: mix(&far, weights), denominator: per * &unit };
            let numerators = add(&scaled(&behind.numerators, &shadow.square), &scaled(&shadow.up, depth));
            [Homogeneous { numerators, denominator: &behind.denominator * &shadow.square }, behind]
        };
        let ratio =
            |numerator: Integer, denominator: Integer| approx_quotients([&numerator], &denominator)[0];
        let whole = ratio(&shadow.facing * &shadow.facing, &shadow.square * unit.pow(4)).sqrt();
        let area = shadow.polygon.share(ratio).times(&whole).value() / 2.0;
        Ok(Some(ExactSpan { squared_thickness, segments: corners.iter().map(segment).collect(), area }))
    }
}

enum Estimate {
    Empty,
    Found(Span),
    Open,
}

/// The part of a far triangle that lies under a near one.
struct Shadow<T> {
    /// The near one's normal, and the square of its length.
    up: [T; 3],
    square: T,
    /// How far each corner of the far one lies behind it, times that length.
    depths: [T; 3],
    /// The product of the two normals, negated.
    facing: T,
    polygon: Polygon<T>,
}

impl<T: Signed> Shadow<T> {
    /// Its polygon is empty if there can be no patch. `limit` is the square of the greatest depth, as a fraction.
    #[inline]
    fn new(near @ [a, b, c]: &Triangle<T>, far: &Triangle<T>, limit: &[T; 2]) -> Option<Self> {
        let up = normal(a, b, c);
        let depths = [dot(&up, &sub(a, &far[0])), dot(&up, &sub(a, &far[1])), dot(&up, &sub(a, &far[2]))];
        let mut shadow =
            Self { square: dot(&up, &up), up, depths, facing: T::ZERO, polygon: Polygon(Vec::new()) };
        let is_nowhere_positive =
            |values: &[T; 3]| values.iter().all(|it| it.known_sign().is_some_and(Ordering::is_le));
        let is_too_deep = |depth: &T| shadow.is_within(&[depth.clone(), T::ONE], limit) == Some(false);
        if is_nowhere_positive(&shadow.depths) || shadow.depths.iter().all(is_too_deep) {
            return Some(shadow);
        }
        let mut sides = [[T::ZERO; 3], [T::ZERO; 3], [T::ZERO; 3]];
        for (at, side) in sides.iter_mut().enumerate() {
            let inward = cross(&shadow.up, &sub(&near[(at + 1) % 3], &near[at]));
            let within = |corner: &[T; 3]| dot(&inward, &sub(corner, &near[at]));
            *side = [within(&far[0]), within(&far[1]), within(&far[2])];
            if is_nowhere_positive(side) {
                return Some(shadow);
            }
        }
        let down = normal(&far[0], &far[2], &far[1]);
        shadow.facing = dot(&shadow.up, &down);
        // cos² > 16/25, as 5² facing² > 4² |up|² |down|².
        let two = T::ONE.plus(&T::ONE);
        let four = two.plus(&two);
        let five_times = shadow.facing.times(&four.plus(&T::ONE));
        let excess = five_times
            .times(&five_times)
            .minus(&shadow.square.times(&dot(&down, &down)).times(&four.times(&four)));
        if shadow.facing.known_sign()?.is_gt() && excess.known_sign()?.is_gt() {
            shadow.polygon = Polygon::whole();
            sides.into_iter().try_for_each(|side| shadow.polygon.clip(side))?;
        }
        Some(shadow)
    }

    /// Whether a depth, given as a fraction, is less than the limit.
    #[inline]
    fn is_within(&self, [depth, per]: &[T; 2], [limit, limit_per]: &[T; 2]) -> Option<bool> {
        let room =
            limit.times(&self.square).times(&per.times(per)).minus(&depth.times(depth).times(limit_per));
        Some(room.known_sign()?.is_gt() || depth.known_sign()?.is_lt())
    }
}

/// The functions that are zero on its sides and positive within, anticlockwise. It has an area, or else no sides.
struct Polygon<T>(Vec<[T; 3]>);

impl<T: Signed> Polygon<T> {
    fn whole() -> Self {
        let mut sides = Vec::with_capacity(8);
        sides.extend((0..3).map(|side| from_fn(|at| if at == side { T::ONE } else { T::ZERO })));
        Self(sides)
    }

    /// The corner at the end of each side.
    fn corners(&self) -> impl Iterator<Item = [T; 3]> {
        (0..self.0.len()).map(|at| cross(&self.0[at], &self.0[(at + 1) % self.0.len()]))
    }

    /// Keeps where `function` is positive. It gives `None` if a sign is open.
    fn clip(&mut self, function: [T; 3]) -> Option<()> {
        let count = self.0.len();
        let mut signs = [Ordering::Equal; 8];
        for (sign, corner) in signs.iter_mut().zip(self.corners()) {
            *sign = dot(&function, &corner).known_sign()?;
        }
        let is_kept = |corner: usize| signs[corner % count].is_gt();
        if !signs.contains(&Ordering::Greater) {
            self.0.clear();
        } else if signs.contains(&Ordering::Less) {
            // The side that ends at the first corner of the kept run comes first, and the one that leaves it last.
            let first = (0..count).find(|&at| is_kept(at) && !is_kept(at + count - 1))?;
            self.0.rotate_left(first);
            self.0.truncate((first..).take_while(|&at| is_kept(at)).count() + 1);
            self.0.push(function);
        }
        Some(())
    }

    /// Its share of the whole triangle's area. No term is negative, so none cancels another.
    fn share(&self, ratio: impl Fn(T, T) -> Approx) -> Approx {
        let corners: Vec<_> = self.corners().collect();
        let Some((apex, rest)) = corners.split_first() else { return Approx::ZERO };
        rest.windows(2).fold(Approx::ZERO, |total, edge| {
            total.plus(&ratio(
                dot(apex, &cross(&edge[0], &edge[1])),
                sum(apex).times(&sum(&edge[0])).times(&sum(&edge[1])),
            ))
        })
    }
}
