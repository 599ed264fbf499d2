//! The volume and mass properties of a closed mesh.

use std::cmp::Ordering;

use super::moments::MassProperties;
use crate::error::{Error, Result};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::fault::Fault;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::topology::{NONE, Shells};
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::query::points::winding::winding_number;
use crate::number::{Approx, Number, Ring, over_one_denominator};
use crate::runtime::context::Context;

/// What a closed mesh measures.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolidMeasures {
    /// Positive if the normals point out. Cavities subtract, and where shells overlap the volume counts twice.
    pub signed_volume: Number,
    /// How many sets of faces are joined by edges.
    pub shell_count: usize,
    /// The same whichever way the normals point.
    pub mass_properties: MassProperties,
}

/// What [`Mesh::measure`] does.
pub(crate) fn plain_sums(mesh: &Mesh, density: &Number, context: Context) -> Result<SolidMeasures> {
    check_density(density)?;
    mesh.require_consistently_wound(context)?;
    let shells = mesh.assembly.topology(context)?.shells();
    mesh.in_own_frame().assembly.check_cavities(&shells, context)?;

    let moments = mesh.assembly.moments(context)?;
    let signed_volume = &moments.determinant / Number::from(6);
    let mass_properties =
        moments.mass_properties(&(density * Number::from(signed_volume.sign() as i64)), context)?;
    Ok(SolidMeasures { signed_volume, shell_count: shells.first_triangles.len(), mass_properties })
}

impl Mesh {
    /// Whether a closed mesh has a whole shell that is wound against the largest, and is no cavity. A sliver that
    /// rounding has folded over is only a piece of its shell.
    #[cfg(feature = "service")]
    pub(crate) fn has_inverted_shell(&self, context: Context) -> Result<bool> {
        use crate::geometry::mesh::outline::Facing;
        let outline = self.kept_outline(context)?;
        if *outline.windings.start() >= 0 || *outline.windings.end() <= 0 || !self.require_closed(context)? {
            return Ok(false);
        }
        let assembly = self.unplaced().0.in_own_frame().assembly;
        let shells = assembly.topology(context)?.shells();
        let (opposed, largest) = assembly.opposed_shells(&shells, context)?;
        // The faces of a cavity border the material as those of the largest shell do.
        let usual = if largest.is_lt() { Facing::Inward } else { Facing::Outward };
        let mut seen = vec![[false; 2]; shells.first_triangles.len()];
        for (&shell, facing) in shells.of_triangle.iter().zip(&outline.whole) {
            if let Some((seen, facing)) = seen.get_mut(shell as usize).zip(*facing) {
                seen[usize::from(facing == usual)] = true;
            }
        }
        Ok(opposed.into_iter().any(|shell| seen[shell] != [false, true]))
    }
}

impl Assembly {
    fn check_cavities(&self, shells: &Shells, context: Context) -> Result<()> {
        let shell_of = |&(triangle, _): &(TriangleId, _)| shells.of_triangle[triangle.index()];
        for shell in self.opposed_shells(shells, context)?.0 {
            let first = TriangleId::new(shells.first_triangles[shell]);
            let mut contacts = self.contacts(&self.corners(first)[0], context)?;
            contacts.retain(|contact| shell_of(contact) != shell as u32);
            contacts.sort_by_key(shell_of);
            if contacts
                .chunk_by(|a, b| shell_of(a) == shell_of(b))
                .all(|other| winding_number(other) == Some(0))
            {
                return Err(Fault::FlippedBody { first_face: self.face_of(first) }.into());
            }
        }
        Ok(())
    }

    /// The shells that are wound against the largest, and if there are several, the sign of that one's volume.
    fn opposed_shells(&self, shells: &Shells, context: Context) -> Result<(Vec<usize>, Ordering)> {
        let count = shells.first_triangles.len();
        if count < 2 {
            return Ok((Vec::new(), Ordering::Equal));
        }
        let in_shells = || self.triangle_ids().zip(&shells.of_triangle).filter(|&(_, &shell)| shell != NONE);
        let apexes: Vec<_> = shells
            .first_triangles
            .iter()
            .map(|&first| self.approx_corners(TriangleId::new(first))[0])
            .collect();
        let mut approx = vec![Approx::ZERO; count];
        for (triangle, &shell) in in_shells() {
            let [a, b, c] = &self.approx_corners(triangle);
            approx[shell as usize] = approx[shell as usize].plus(&orient3d(&apexes[shell as usize], a, b, c));
        }

        // Exact volumes are needed where the sign is open, and among candidates for the largest that differ in sign.
        let floor = approx.iter().map(|volume| volume.lower().max(-volume.upper())).fold(0.0, f64::max);
        let candidates: Vec<usize> =
            (0..count).filter(|&shell| approx[shell].upper().max(-approx[shell].lower()) >= floor).collect();
        let mut exact: Vec<_> =
            approx.iter().map(|volume| (!volume.certainly_nonzero()).then_some(Number::ZERO)).collect();
        if candidates
            .iter()
            .any(|&shell| approx[shell].certain_sign() != approx[candidates[0]].certain_sign())
        {
            candidates.iter().for_each(|&shell| exact[shell] = Some(Number::ZERO));
        }
        for (triangle, &shell) in in_shells() {
            if let Some(total) = &mut exact[shell as usize] {
                context.check().and(context.check_room_for(total))?;
                let [apex, ..] = &self.corners(TriangleId::new(shells.first_triangles[shell as usize]));
                let [a, b, c] = &self.corners(triangle);
                let ([apex, a, b, c], denominator) = over_one_denominator([apex, a, b, c]);
                *total = &*total + Number::quotient(&orient3d(&apex, &a, &b, &c), &denominator.pow(3));
            }
        }
        let sign = |shell: usize| exact[shell].as_ref().map(Number::sign).or(approx[shell].certain_sign());
        let size = |&shell: &usize| exact[shell].as_ref().map(Number::abs);
        let largest = candidates.iter().rev().copied().max_by_key(size).and_then(sign);
        let is_opposed = |&shell: &usize| sign(shell) != Some(Ordering::Equal) && sign(shell) != largest;
        Ok(((0..count).filter(is_opposed).collect(), largest.unwrap_or(Ordering::Equal)))
    }
}

pub(super) fn check_density(density: &Number) -> Result<()> {
    if density.sign().is_gt() {
        Ok(())
    } else {
        Err(Error::invalid("density", "the density must be above 0"))
    }
}
