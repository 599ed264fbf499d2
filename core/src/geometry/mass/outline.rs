//! Which parts of a closed mesh's faces have material on exactly one side.
//!
//! No arrangement of the whole is built. A face that others meet is cut into pieces, and one ray from each piece
//! finds the winding numbers on its two sides. The other faces fall into patches, and one ray serves each patch.

use std::array::from_fn;
use std::cell::OnceCell;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::cuts::{Cuts, facing_axis};
use super::pieces::{Piece, cut_up};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::geometry::mesh::assembly::Mesh;
use crate::geometry::query::winding::{Contact, Start};
use crate::geometry::vector::{Point, mix, sum};
use crate::number::{Approx, Integer, Number, over_one_denominator};
use crate::parallel;

/// Each takes 32 bytes while they are sorted, and far longer than any time limit to cut.
const MOST_PAIRS: usize = 4_000_000;

/// The points that are inside each of one or two closed meshes.
pub(crate) struct Material<'a> {
    /// The meshes, joined.
    pub(crate) mesh: &'a Mesh,
    /// The first triangle of the second, and whether each is consistently wound.
    pub(crate) second: Option<usize>,
    pub(crate) is_consistently_wound: [bool; 2],
}

/// The winding numbers of both meshes, in front of a piece and behind it.
type Windings = [[i64; 2]; 2];

/// For each triangle or piece, a sign is 1 if the material is behind it alone, -1 if in front alone, and else 0.
pub(super) struct Outline<'a> {
    material: &'a Material<'a>,
    /// Each pair of triangles that meet, both ways round, ascending.
    pairs: Vec<[u32; 2]>,
    /// The triangles that meet others, each with where its pairs start.
    met: Vec<(u32, u32)>,
}

impl Material<'_> {
    fn is_second(&self, triangle: usize) -> bool {
        self.second.is_some_and(|first| triangle >= first)
    }

    fn sign(&self, windings: Windings) -> i8 {
        let holds = |which: usize, winding: i64| {
            if self.is_consistently_wound[which] { winding != 0 } else { winding % 2 != 0 }
        };
        let [front, back] =
            windings.map(|[first, second]| holds(0, first) && (self.second.is_none() || holds(1, second)));
        i8::from(back) - i8::from(front)
    }

    /// `None` if a lower triangle covers the piece, and so owns it.
    fn windings(&self, face: &Face, piece: &Piece, context: Context) -> Result<Option<Windings>> {
        let corners = piece.corners();
        let corners = [0, 1, 2].map(|third| corners[third * corners.len() / 3]);
        // Uneven shares make a point that lines up with little. A vertex of another face may still touch just there.
        'points: for shares in (41_i64..).map(|first| [first, 29, 31]) {
            let total = Approx::near(shares.iter().sum::<i64>() as f64);
            let weights = mix(
                &corners.map(|corner| corner.approx_weights()),
                &shares.map(|it| Approx::near(it as f64).over(total)),
            );
            let exact = OnceCell::new();
            let exact_point = || {
                let sums = corners.map(|corner| sum(corner.exact()));
                let shares = from_fn(|at| &sums[(at + 1) % 3] * &sums[(at + 2) % 3] * shares[at]);
                let weights: [Integer; 3] = mix(&corners.map(|corner| corner.exact().clone()), &shares);
                let (points, below) = over_one_denominator(face.corners.each_ref());
                mix(&points, &weights).map(|above| Number::quotient(&above, &(sum(&weights) * &below)))
            };
            let start = Start {
                approx: mix(&self.mesh.approx_corners(face.triangle), &weights),
                exact: &|| exact.get_or_init(exact_point),
                axis: face.axis,
                is_coplanar: &|other| other == face.triangle || face.coplanar.binary_search(&other).is_ok(),
            };
            let (mut ahead, mut behind, mut is_along_normal) = ([0; 2], [0; 2], true);
            for (other, contact) in self.mesh.contacts_from(&start, context)? {
                let which = usize::from(self.is_second(other));
                match contact {
                    Contact::Miss => {}
                    Contact::On => continue 'points,
                    Contact::AtStart(_) if other < face.triangle => return Ok(None),
                    Contact::AtStart(sign) => {
                        behind[which] += sign;
                        is_along_normal &= other != face.triangle || sign > 0;
                    }
                    Contact::Ahead(sign) => {
                        (ahead[which], behind[which]) = (ahead[which] + sign, behind[which] + sign)
                    }
                }
            }
            return Ok(Some(if is_along_normal { [ahead, behind] } else { [behind, ahead] }));
        }
        unreachable!("only finitely many points are touched")
    }

    fn face(&self, triangle: usize) -> Face {
        let corners = self.mesh.corners(triangle);
        Face { triangle, axis: facing_axis(&corners), corners, coplanar: Vec::new() }
    }

    /// The windings beside a triangle that meets no other.
    fn windings_beside(&self, triangle: usize, context: Context) -> Result<Windings> {
        Ok(self.windings(&self.face(triangle), &Piece::whole(), context)?.expect("nothing covers it"))
    }

    pub(super) fn outline(&self, context: Context) -> Result<Outline<'_>> {
        let count = AtomicUsize::new(0);
        let found = self.mesh.fold_intersections(context, |pairs: &mut Vec<[u32; 2]>, [a, b]| {
            pairs.extend([[a as u32, b as u32], [b as u32, a as u32]]);
            Ok(if count.fetch_add(1, Relaxed) < MOST_PAIRS { Continue(()) } else { Break(()) })
        })?;
        if count.into_inner() > MOST_PAIRS {
            return Err(Error::too_large(format_args!(
                "over {MOST_PAIRS} pairs of faces cross, which is too many to cut; simplify the mesh, or measure fewer bodies at once"
            )));
        }
        let mut pairs = found.concat();
        drop(found);
        pairs.sort_unstable();
        let starts = (0..pairs.len()).filter(|&at| at == 0 || pairs[at - 1][0] != pairs[at][0]);
        let met: Vec<(u32, u32)> = starts.map(|at| (pairs[at][0], at as u32)).collect();
        Ok(Outline { material: self, pairs, met })
    }
}

/// A triangle, ready for rays to start from it.
struct Face {
    triangle: usize,
    corners: [Point; 3],
    axis: usize,
    coplanar: Vec<usize>,
}

impl Outline<'_> {
    /// The sign of each triangle that meets no other, and 0 for the rest.
    pub(super) fn signs_of_unmet(&self, context: Context) -> Result<Vec<i8>> {
        let (material, met) = (self.material, self.met.iter().map(|&(triangle, _)| triangle as usize));
        let patches = material.mesh.patches(met, context)?;
        let of_patch = parallel::map(context, patches.first_triangles.len(), |patch| {
            material
                .windings_beside(patches.first_triangles[patch], context)
                .map(|windings| material.sign(windings))
        })?;
        Ok(patches
            .of_triangle
            .iter()
            .map(|&patch| of_patch.get(patch as usize).copied().unwrap_or(0))
            .collect())
    }

    /// How many triangles meet others.
    pub(super) fn met_count(&self) -> usize {
        self.met.len()
    }

    /// One of those triangles, and its pieces with their signs.
    pub(super) fn pieces(&self, index: usize, context: Context) -> Result<(usize, Vec<(Piece, i8)>)> {
        let (material, (triangle, start)) = (self.material, self.met[index]);
        let partners = self.pairs[start as usize..]
            .iter()
            .take_while(|pair| pair[0] == triangle)
            .map(|pair| pair[1] as usize);
        let (triangle, positions) = (triangle as usize, &material.mesh.topology(context)?.triangles);
        let is_copy =
            |other: usize| positions[other].iter().all(|corner| positions[triangle].contains(corner));
        if partners.clone().any(|other| other < triangle && is_copy(other)) {
            return Ok((triangle, Vec::new()));
        }
        let mut face = material.face(triangle);
        let class = |other: usize| [other < triangle, material.is_second(other)];
        let cuts = Cuts::find(material.mesh, (&face.corners, face.axis), partners, class, context)?;
        face.coplanar = cuts.coplanar;
        let signed = |piece: Piece| {
            let windings = material.windings(&face, &piece, context)?;
            Ok((piece, windings.map_or(0, |windings| material.sign(windings))))
        };
        Ok((triangle, cut_up(cuts.segments, context)?.into_iter().map(signed).collect::<Result<_>>()?))
    }
}

impl Mesh {
    /// Whether what [`Mesh::measure`] sums may differ from the [material](crate::Solid::measure). That is so if faces
    /// cross or touch, or if shells nest in some way other than a cavity in a body and a body in a cavity.
    ///
    /// The mesh must be closed and consistently wound.
    pub fn may_overlap<'c>(&self, context: impl Into<Context<'c>>) -> Result<bool> {
        let context = context.into();
        let (mesh, _) = self.in_own_frame();
        mesh.prepare(context, || mesh.require_consistently_wound(context))?;
        let note = |is_found: &mut bool, _| {
            *is_found = true;
            Ok(Break(()))
        };
        if mesh.fold_intersections(context, note)?.contains(&true) {
            return Ok(true);
        }
        let material = Material { mesh: &mesh, second: None, is_consistently_wound: [true; 2] };
        let patches = mesh.patches(std::iter::empty(), context)?.first_triangles;
        // The winding number is one more behind a face. Sound shells have only 0 and 1, or only -1 and 0.
        let fronts = parallel::map(context, patches.len(), |patch| {
            material.windings_beside(patches[patch], context).map(|[[front, _], _]| front)
        })?;
        Ok(![0, -1].iter().any(|sound| fronts.iter().all(|front| front == sound)))
    }
}
