//! When a sliding triangle first meets a fixed one, or else comes closest to it. Both must have an area, and they must
//! start apart.

use std::array::from_fn;

use crate::geometry::vector::{Point, add, cross, dot, scaled, sub};
use crate::number::{Exact, Integer, Number, over_one_denominator};

type Vector = [Integer; 3];

/// All in multiples of `1 / denominator`.
pub(crate) struct Sliding {
    moving: [Vector; 3],
    fixed: [Vector; 3],
    slide: Vector,
    denominator: Integer,
}

pub(crate) struct Approach {
    /// A share of the slide.
    pub(crate) at: Number,
    /// On the moving triangle as it stands then, and on the fixed one.
    pub(crate) points: [Point; 2],
    pub(crate) squared_distance: Number,
}

impl Sliding {
    pub(crate) fn new([[a, b, c], [d, e, f]]: &[[Point; 3]; 2], slide: &Point) -> Self {
        let ([a, b, c, d, e, f, slide], denominator) = over_one_denominator([a, b, c, d, e, f, slide]);
        Self { moving: [a, b, c], fixed: [d, e, f], slide, denominator }
    }

    /// The share of the slide, and the normal of a plane that parts them until then, towards the fixed one.
    ///
    /// They meet while their shadows do on every normal of their Minkowski difference. Those are their own normals and
    /// the products of their edges; or, if they are parallel and it is flat, the directions in it square to an edge.
    pub(crate) fn first_contact(&self) -> Option<(Number, Point)> {
        let [own, other] =
            [&self.moving, &self.fixed].map(|it| from_fn::<_, 3, _>(|at| sub(&it[(at + 1) % 3], &it[at])));
        let normals = [&own, &other].map(|edges| cross(&edges[0], &edges[1]));
        let products = (0..9).map(|at| cross(&own[at / 3], &other[at % 3]));
        let in_plane = own.iter().chain(&other).map(|edge| cross(&normals[0], edge));
        let mut first = None::<(Number, Vector)>;
        let mut last = Number::ONE;
        for mut axis in normals.iter().cloned().chain(products).chain(in_plane) {
            if Exact::signum(&dot(&axis, &self.slide)).is_lt() {
                axis = axis.map(|component| -component);
            }
            let speed = dot(&axis, &self.slide);
            let [[own_low, _, own_high], [other_low, _, other_high]] =
                [&self.moving, &self.fixed].map(|corners| {
                    let mut shadow = corners.each_ref().map(|corner| dot(corner, &axis));
                    shadow.sort_unstable();
                    shadow
                });
            if own_low > other_high || &own_high + &speed < other_low {
                return None;
            }
            if !speed.is_zero() {
                last = last.min(Number::quotient(&(other_high - own_low), &speed));
                let entry = Number::quotient(&(other_low - own_high), &speed);
                if first.as_ref().is_none_or(|(known, _)| entry > *known) {
                    first = Some((entry, axis));
                }
            }
        }
        first.filter(|(at, _)| *at <= last).map(|(at, axis)| (at, axis.each_ref().map(Exact::exact)))
    }

    /// For triangles that never meet. The ways from the swept one to the fixed one are the hull of 18, and the shortest
    /// is found by the search of Gilbert, Johnson and Keerthi.
    pub(crate) fn closest(&self) -> Approach {
        let starts: [Vector; 6] =
            from_fn(
                |at| if at < 3 { self.moving[at].clone() } else { add(&self.moving[at - 3], &self.slide) },
            );
        let ways: [Vector; 18] = from_fn(|at| sub(&self.fixed[at % 3], &starts[at / 3]));
        let mut best = Mixture::nearest(&[0], &ways).expect("one way is its own nearest");
        // Each round comes strictly nearer, so no set of ways comes twice.
        while let Some(new) = (0..18).min_by_key(|&at| dot(&ways[at], &best.way))
            && dot(&ways[new], &best.way) * &best.total < dot(&best.way, &best.way)
        {
            let subsets = (0..7).filter(|mask| mask >> best.parts.len() == 0).map(|mask: usize| {
                let kept = best.parts.iter().enumerate().filter(|(at, _)| mask >> at & 1 == 1);
                kept.map(|(_, (way, _))| *way).chain([new]).collect::<Vec<_>>()
            });
            let nearest =
                subsets.filter_map(|subset| Mixture::nearest(&subset, &ways)).min_by_key(Mixture::square);
            best = nearest.expect("one way is its own nearest");
        }
        let point = |end: &dyn Fn(usize) -> Vector| {
            let total = best
                .parts
                .iter()
                .fold([Integer::ZERO; 3], |sum, (way, weight)| add(&sum, &scaled(&end(*way), weight)));
            total.each_ref().map(|it| Number::quotient(it, &(&best.total * &self.denominator)).lowest_terms())
        };
        let moved: Integer = best.parts.iter().filter(|(way, _)| *way >= 9).map(|(_, weight)| weight).sum();
        Approach {
            at: Number::quotient(&moved, &best.total).lowest_terms(),
            points: [point(&|way| starts[way / 3].clone()), point(&|way| self.fixed[way % 3].clone())],
            squared_distance: best.square() / self.denominator.pow(2).exact(),
        }
    }
}

/// Up to three ways, each with a positive weight.
struct Mixture {
    parts: Vec<(usize, Integer)>,
    /// The sum of the weights, and of the weighted ways.
    total: Integer,
    way: Vector,
}

impl Mixture {
    /// The foot of the origin on their line or plane, if it lies strictly between them.
    fn nearest(chosen: &[usize], ways: &[Vector]) -> Option<Self> {
        let weights = match chosen.iter().map(|&at| &ways[at]).collect::<Vec<_>>()[..] {
            [a, b] => vec![dot(b, &sub(b, a)), dot(a, &sub(a, b))],
            [a, b, c] => {
                let up = cross(&sub(b, a), &sub(c, a));
                [(b, c), (c, a), (a, b)].map(|(from, to)| dot(&up, &cross(from, to))).into()
            }
            _ => vec![Integer::ONE],
        };
        weights.iter().all(|weight| Exact::signum(weight).is_gt()).then(|| Self {
            total: weights.iter().sum(),
            way: chosen
                .iter()
                .zip(&weights)
                .fold([Integer::ZERO; 3], |sum, (&at, weight)| add(&sum, &scaled(&ways[at], weight))),
            parts: chosen.iter().copied().zip(weights).collect(),
        })
    }

    fn square(&self) -> Number {
        Number::quotient(&dot(&self.way, &self.way), &self.total.pow(2))
    }
}
