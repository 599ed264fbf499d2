//! The volume and mass properties of a closed mesh.

use super::integrator::{Cell, Visitor, Weighting, integrate};
use super::moments::MassProperties;
use crate::deadline::Deadline;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::mesh::indexed::Mesh;
use crate::geometry::mesh::topology::Shells;
use crate::geometry::query::ray_cast::Surface;
use crate::geometry::query::winding::winding_number;
use crate::number::{Exact, Number};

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

impl Mesh {
    /// Measures the solid within a closed, consistently wound mesh. `density` must be above 0.
    ///
    /// A shell that is wound against the largest is a cavity. If its first corner lies outside all the other
    /// shells it is a flipped body instead, and the error is [`ErrorKind::Wound`].
    pub fn measure(&self, density: &Number, deadline: Deadline) -> Result<SolidMeasures> {
        if density.sign().is_le() {
            return Err(Error::invalid("density", "the density must be above 0"));
        }
        let edges = self.closed_edges(deadline)?;
        self.check_winding(&edges)?;
        let shells = edges.shells();
        drop(edges);

        // The signed cones from any one point to all faces add up to the solid.
        let apex = self.vertices.plainest();
        let cones = self.triangles.iter().map(|&[a, b, c]| [apex, a, b, c]);
        let shell_count = shells.first_triangles.len();
        let mut volumes = ShellVolumes { shells: &shells, determinants: vec![Number::ZERO; shell_count] };
        let moments = integrate(&self.vertices, cones, Weighting::Signed, deadline, &mut volumes)?;
        self.check_cavities(&shells, &volumes.determinants, deadline)?;

        let signed_volume = &moments.determinant / Number::from(6);
        let mass_properties =
            moments.mass_properties(&(density * Number::from(signed_volume.sign() as i64)), deadline)?;
        Ok(SolidMeasures { signed_volume, shell_count, mass_properties })
    }

    fn check_cavities(&self, shells: &Shells, volumes: &[Number], deadline: Deadline) -> Result<()> {
        let mut largest = &Number::ZERO;
        for volume in volumes {
            deadline.check()?;
            largest = if volume.abs() > largest.abs() { volume } else { largest };
        }
        let is_opposed =
            |&shell: &usize| !volumes[shell].is_zero() && volumes[shell].sign() != largest.sign();
        let opposed: Vec<usize> = (0..volumes.len()).filter(is_opposed).collect();
        if opposed.is_empty() {
            return Ok(());
        }
        let surface = Surface::new(self, deadline)?;
        let shell_of = |&(triangle, _): &(usize, _)| shells.of_triangle[triangle];
        for shell in opposed {
            let first = shells.first_triangles[shell];
            let mut contacts = surface.probe(&self.vertices.point(self.triangles[first][0]), deadline)?;
            contacts.retain(|contact| shell_of(contact) != Some(shell as u32));
            contacts.sort_unstable_by_key(shell_of);
            if contacts
                .chunk_by(|a, b| shell_of(a) == shell_of(b))
                .all(|other| winding_number(other) == Some(0))
            {
                let message = format_args!(
                    "the shell that starts at face {} is wound against the largest one, but lies outside all the \
                     others, so it is a flipped body and no cavity; reverse the corner order of its faces",
                    self.face_of(first)
                );
                return Err(Error::new(ErrorKind::Wound, "", message));
            }
        }
        Ok(())
    }
}

/// Six times each shell's signed volume, if there are several to compare.
struct ShellVolumes<'a> {
    shells: &'a Shells,
    determinants: Vec<Number>,
}

impl Visitor for ShellVolumes<'_> {
    #[inline]
    fn visit<T: Exact>(&mut self, cone: Cell<T>) {
        if let Some(shell) = self.shells.of_triangle[cone.index].filter(|_| self.determinants.len() > 1) {
            let total = &mut self.determinants[shell as usize];
            *total = &*total + cone.determinant.exact() * &cone.unit.0;
        }
    }
}
