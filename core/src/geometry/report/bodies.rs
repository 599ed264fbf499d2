//! Which shells are bodies, and which are cavities.

use crate::error::{Error, Result};
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::topology::{NONE, Shells};
use crate::geometry::planar::Plane;
use crate::geometry::query::points::winding::{Contact, Start};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// What the shells of a mesh are. One with material on both sides is neither a body nor a cavity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bodies {
    /// The shells with material just inside, and none just outside.
    pub body_count: usize,
    /// The shells with material just outside, and none just inside.
    pub cavity_count: usize,
    /// The bodies whose faces point inward.
    pub inside_out_count: usize,
}

impl Mesh {
    /// It must be consistently wound, with no self-intersection.
    pub(super) fn count_bodies(&self, shells: &Shells, context: Context) -> Result<Bodies> {
        let assembly = &*self.assembly;
        let degenerate = assembly.degenerate_triangles(context)?;
        if degenerate.is_empty() {
            self.keep_outline_without_contacts(context)?;
        }
        let mut samples = vec![None; shells.first_triangles.len()];
        for (triangle, &shell) in
            assembly.triangle_ids().zip(&shells.of_triangle).filter(|&(_, &shell)| shell != NONE)
        {
            if samples[shell as usize].is_none() && degenerate.binary_search(&triangle).is_err() {
                samples[shell as usize] = Some(triangle);
            }
        }
        let samples: Vec<TriangleId> = samples.into_iter().flatten().collect();

        // Beside a triangle of each shell: that shell's own winding number within it, and the other shells'.
        let windings = parallel::map(context, samples.len(), |at| {
            let shell_of = |triangle: TriangleId| shells.of_triangle[triangle.index()];
            let corners = assembly.corners(samples[at]).each_ref().map(Homogeneous::from);
            let (plane, _) = Plane::through(corners.each_ref()).expect("it has an area");
            let inner = Homogeneous::inner_point(&corners);
            let exact = inner.to_point();
            let start = Start {
                approx: inner.approx(),
                exact: &|| &exact,
                axis: plane.axis,
                is_coplanar: &|it| it == samples[at],
            };
            let mut own = 0;
            let mut others = 0;
            for (triangle, contact) in assembly.contacts_from(&start, context)? {
                match contact {
                    // The sum of its numbers on the two sides, of which one is zero.
                    Contact::Ahead(sign) if shell_of(triangle) == shell_of(samples[at]) => own += 2 * sign,
                    Contact::AtStart(sign) => own += sign,
                    Contact::Ahead(sign) => others += sign,
                    Contact::On | Contact::Miss => {}
                }
            }
            Ok::<_, Error>((own, others))
        })?;
        let count = |is_counted: fn(i64, i64) -> bool| {
            windings.iter().filter(|&&(own, others)| is_counted(own, others)).count()
        };
        Ok(Bodies {
            body_count: count(|_, others| others == 0),
            cavity_count: count(|own, others| own + others == 0),
            inside_out_count: count(|own, others| own < 0 && others == 0),
        })
    }
}
