//! The signs that every decision comes down to.
//!
//! A predicate is written once, for any `Signed` numbers, and gives `None` where it needs a sign that they leave
//! open. [`filtered!`] runs it in floats with an error bound, and then if it must in integers.

pub(crate) mod clipping;
pub(crate) mod common_point;
pub(crate) mod intrusion;
pub(crate) mod nearest;
pub(crate) mod neighbour_filter;
pub(crate) mod orientation;
pub(crate) mod ray_triangle;
pub(crate) mod resting;
pub(crate) mod sliding;
pub(crate) mod triangle_triangle;

use super::vector::Point;
use crate::number::{Integer, over_one_denominator};

/// The value of `formula` on the `approx` input if that is certain, and else on the `exact` one, which is only made
/// then. It fails if the deadline has passed before that slow step.
macro_rules! filtered {
    ($context:expr, $approx:expr, $exact:expr, |$input:pat_param| $formula:expr) => {{
        let verdict = {
            let $input = $approx;
            $formula
        };
        match verdict {
            Some(certain) => Ok(certain),
            None => $context.check().map(|()| {
                let $input = $exact;
                $formula.expect("exact signs are never open")
            }),
        }
    }};
}
pub(crate) use filtered;

/// [`filtered!`] for a question about two triangles, by signs of determinants. Ties are common, so a
/// [small lattice](crate::number::on_small_lattice) and then tagged floats come before long integers. `lattice` and
/// `exact` give the six corners, the latter by reference.
macro_rules! filtered_on_triangles {
    ($context:expr, $approx:expr, $lattice:expr, $exact:expr, |$input:ident| $formula:expr) => {{
        let $input = $approx;
        if let Some(certain) = $formula {
            Ok(certain)
        } else if let Some([a, b, c, d, e, f]) = $lattice {
            let $input = [[a, b, c], [d, e, f]];
            Ok($formula.expect("exact signs are never open"))
        } else {
            let exact = $exact;
            let [[a, b, c], [d, e, f]] = $input;
            let tagged = $crate::number::Tagged::of_points([a, b, c, d, e, f], exact);
            let integers = || $crate::geometry::predicates::integral(exact);
            $crate::geometry::predicates::filtered!($context, tagged, integers(), |[a, b, c, d, e, f]| {
                let $input = [[a, b, c], [d, e, f]];
                $formula
            })
        }
    }};
}
pub(crate) use filtered_on_triangles;

/// The points times one positive factor, which changes the sign of no predicate.
pub(crate) fn integral<const N: usize>(points: [&Point; N]) -> [[Integer; 3]; N] {
    over_one_denominator(points).0
}

/// Two triangles as integers over one denominator, and that.
pub(crate) fn in_integers([[a, b, c], [d, e, f]]: &[[Point; 3]; 2]) -> ([[[Integer; 3]; 3]; 2], Integer) {
    let ([a, b, c, d, e, f], denominator) = over_one_denominator([a, b, c, d, e, f]);
    ([[a, b, c], [d, e, f]], denominator)
}
