//! Cuts a triangle into convex pieces along segments.
//!
//! Everything is in the triangle's own barycentric coordinates, as triples of integers. A line is what some affine
//! function gives at the three corners, and a corner of a piece is the meeting of two such lines. So numbers do not
//! grow from cut to cut, as in EMBER by Trettner, Nehring-Wirxel and Kobbelt.

use std::array::from_fn;
use std::cmp::Ordering;
use std::rc::Rc;

use dashu_int::ops::BitTest;

use crate::context::Context;
use crate::error::Result;
use crate::geometry::predicates::filtered;
use crate::geometry::vector::{cross, dot, sum};
use crate::number::{Approx, Integer, Signed, approx_after_shift};

/// A line, or a point whose weights have a positive sum. A positive factor changes neither.
#[derive(Clone)]
pub(super) struct Triple(Rc<([Integer; 3], [Approx; 3])>);

impl Triple {
    pub(super) fn new(exact: [Integer; 3]) -> Self {
        let longest = exact.iter().map(BitTest::bit_len).max().unwrap_or(0);
        let approx = exact.each_ref().map(|entry| approx_after_shift(entry, longest));
        Self(Rc::new((exact, approx)))
    }

    pub(super) fn exact(&self) -> &[Integer; 3] {
        &self.0.0
    }

    /// A point's weights, with a sum of 1.
    pub(super) fn approx_weights(&self) -> [Approx; 3] {
        self.0.1.map(|weight| weight.over(sum(&self.0.1)))
    }

    fn unit(at: usize) -> Self {
        Self::new(from_fn(|other| Integer::from(u8::from(other == at))))
    }

    fn side_of(&self, point: &Self, context: Context) -> Result<Ordering> {
        filtered!(context, [&self.0.1, &point.0.1], [self.exact(), point.exact()], |[line, point]| dot(
            line, point
        )
        .known_sign())
    }

    /// The point on both lines, which must not be parallel.
    fn meet(&self, other: &Self) -> Self {
        let point = cross(self.exact(), other.exact());
        let sign = sum(&point).sign();
        Self::new(point.map(|weight| weight * sign))
    }

    fn bytes(&self) -> usize {
        200 + self.exact().iter().map(|entry| entry.bit_len() / 8).sum::<usize>()
    }
}

/// A segment, which may reach outside the triangle.
#[derive(Clone)]
pub(super) struct Cut {
    pub(super) line: Triple,
    pub(super) ends: [Triple; 2],
}

/// A convex polygon that turns as the triangle does: each corner, with the line of the edge that leaves it.
#[derive(Clone)]
pub(super) struct Piece(Vec<[Triple; 2]>);

impl Piece {
    pub(super) fn whole() -> Self {
        Self((0..3).map(|corner| [Triple::unit(corner), Triple::unit((corner + 2) % 3)]).collect())
    }

    pub(super) fn corners(&self) -> Vec<&Triple> {
        self.0.iter().map(|[corner, _]| corner).collect()
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|[corner, _]| corner.bytes()).sum::<usize>() / 2
    }

    /// The parts below and above the line, unless one would have no area.
    fn split(&self, line: &Triple, context: Context) -> Result<Option<[Self; 2]>> {
        let sides: Vec<Ordering> =
            self.0.iter().map(|[corner, _]| line.side_of(corner, context)).collect::<Result<_>>()?;
        if !(sides.contains(&Ordering::Less) && sides.contains(&Ordering::Greater)) {
            return Ok(None);
        }
        let mut parts = [Vec::new(), Vec::new()];
        for (at, [corner, edge]) in self.0.iter().enumerate() {
            let (here, next) = (sides[at], sides[(at + 1) % sides.len()]);
            let crossing = (here.is_ne() && next == here.reverse()).then(|| edge.meet(line));
            for (part, side) in parts.iter_mut().zip([Ordering::Less, Ordering::Greater]) {
                if here != side.reverse() {
                    let leaves = here.is_eq() && next == side.reverse();
                    part.push([corner.clone(), if leaves { line } else { edge }.clone()]);
                }
                part.extend(
                    crossing
                        .iter()
                        .map(|point| [point.clone(), if here == side { line } else { edge }.clone()]),
                );
            }
        }
        Ok(Some(parts.map(Self)))
    }
}

/// The parts of the cuts below and above the line. Those along it are used up.
fn split_cuts(cuts: &[Cut], line: &Triple, context: Context) -> Result<[Vec<Cut>; 2]> {
    let mut parts = [Vec::new(), Vec::new()];
    for cut in cuts {
        let sides = [line.side_of(&cut.ends[0], context)?, line.side_of(&cut.ends[1], context)?];
        if sides[0].is_ne() && sides[1] == sides[0].reverse() {
            let middle = cut.line.meet(line);
            for (end, side) in cut.ends.iter().zip(sides) {
                parts[usize::from(side.is_gt())]
                    .push(Cut { line: cut.line.clone(), ends: [end.clone(), middle.clone()] });
            }
        } else if let side @ (Ordering::Less | Ordering::Greater) = sides[0].then(sides[1]) {
            parts[usize::from(side.is_gt())].push(cut.clone());
        }
    }
    Ok(parts)
}

/// A line of constant weight that about halves the cuts, if there is one. A cut's own line does not when they form a
/// convex outline, as around a pin in a plate, and that would take quadratic time.
fn median_line(cuts: &[Cut]) -> Option<Triple> {
    const STEPS: i64 = 1 << 40;
    let sample: Vec<_> = cuts
        .iter()
        .step_by(cuts.len() / 32 + 1)
        .map(|cut| cut.ends.each_ref().map(|end| end.approx_weights().map(Approx::value)))
        .collect();
    let halving = |corner: usize| {
        let mut middles: Vec<f64> =
            sample.iter().map(|[from, to]| (from[corner] + to[corner]) / 2.0).collect();
        let level = *middles.select_nth_unstable_by(sample.len() / 2, f64::total_cmp).1;
        let below = sample.iter().filter(|[from, to]| from[corner].max(to[corner]) < level).count();
        let above = sample.iter().filter(|[from, to]| from[corner].min(to[corner]) > level).count();
        (below.min(above), corner, (level.clamp(0.0, 1.0) * STEPS as f64) as i64)
    };
    let (_, corner, level) = (0..3).map(halving).max().filter(|&(clear, ..)| 3 * clear > sample.len())?;
    Some(Triple::new(from_fn(|at| Integer::from(i64::from(at == corner) * STEPS - level))))
}

/// Pieces that tile the triangle, and that no cut enters.
pub(super) fn cut_up(mut cuts: Vec<Cut>, context: Context) -> Result<Vec<Piece>> {
    const FEW_CUTS: usize = 24;
    let whole = Piece::whole();
    for [_, edge] in &whole.0 {
        [_, cuts] = split_cuts(&cuts, edge, context)?;
    }
    let (mut waiting, mut pieces, mut bytes) = (vec![(whole, cuts)], Vec::new(), 0);
    while let Some((piece, cuts)) = waiting.pop() {
        context.check().and(context.check_memory(bytes))?;
        if cuts.is_empty() {
            bytes += piece.bytes();
            pieces.push(piece);
            continue;
        }
        let mut division = None;
        if let Some(line) = (cuts.len() > FEW_CUTS).then(|| median_line(&cuts)).flatten() {
            let parts = split_cuts(&cuts, &line, context)?;
            if parts.iter().all(|part| part.len() < cuts.len()) {
                division = piece.split(&line, context)?.map(|halves| (halves, parts));
            }
        }
        let (halves, parts) = match division {
            Some(division) => division,
            None => {
                let line = &cuts[cuts.len() / 2].line;
                let halves =
                    piece.split(line, context)?.expect("a cut lies in its piece, and on none of its edges");
                (halves, split_cuts(&cuts, line, context)?)
            }
        };
        waiting.extend(halves.into_iter().zip(parts));
    }
    Ok(pieces)
}
