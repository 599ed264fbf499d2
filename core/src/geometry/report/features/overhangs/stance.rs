//! Which faces lie on the bed and which overhang, for one way up. Floats decide where their bounds allow, and rationals
//! elsewhere.

use crate::error::{Error, Result};
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::topology::used_vertices;
use crate::geometry::vector::{Point, approx, dot, length, normal};
use crate::number::{Approx, Number, Ring, Signed};
use crate::runtime::context::Context;
use crate::runtime::parallel;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    OnBed,
    Overhanging,
    Standing,
}

pub(super) struct Stance {
    /// Of each triangle.
    pub(super) roles: Vec<Role>,
    pub(super) squared_height: Number,
}

/// What is the same for every way up.
pub(super) struct Rules<'a> {
    pub(super) mesh: &'a IndexedMesh,
    /// The squares of how near the bed a face on it lies, and of the sine of the greatest lean.
    pub(super) squared_gap: Number,
    pub(super) squared_sine: Number,
    pub(super) context: Context<'a>,
}

impl Rules<'_> {
    pub(super) fn stance(&self, up: &Point) -> Result<Stance> {
        let Self { mesh, context, .. } = *self;
        let near_up = approx(up);
        let square = dot(up, up);
        let heights: Vec<Approx> = (0..mesh.vertices.len() as u32)
            .map(|it| dot(&mesh.vertices.approx_point(it), &near_up))
            .collect();
        let exact_height = |vertex: u32| dot(&mesh.vertices.point(vertex), up);
        let used = used_vertices(&mesh.triangles, heights.len());
        let bound = |start: f64, pick: fn(f64, f64) -> f64, end: fn(Approx) -> f64| {
            used.iter().map(|&it| end(heights[it as usize])).fold(start, pick)
        };
        let [floor, ceiling] = [
            bound(f64::INFINITY, f64::min, Approx::upper),
            bound(f64::NEG_INFINITY, f64::max, Approx::lower),
        ];
        let lowest = used
            .iter()
            .copied()
            .filter(|&it| heights[it as usize].lower() <= floor)
            .map(exact_height)
            .min()
            .unwrap_or_default();
        let highest = used
            .iter()
            .copied()
            .filter(|&it| heights[it as usize].upper() >= ceiling)
            .map(exact_height)
            .max()
            .unwrap_or_default();
        context.check()?;

        let squared_gap = &self.squared_gap * &square;
        let level = Approx::from(&lowest).plus(&Approx::from(&squared_gap).sqrt());
        let is_low = |vertex: u32| match heights[vertex as usize].certain_order(level) {
            Some(order) => order.is_lt(),
            None => Some(exact_height(vertex) - &lowest).is_some_and(|it| &it * &it <= squared_gap),
        };
        let limit = &self.squared_sine * &square;
        let near_limit = Approx::from(&limit);
        let role = |triangle: usize| {
            let overhangs = || {
                leans_over(&mesh.approx_corners(triangle), &near_up, &near_limit)
                    .or_else(|| leans_over(&mesh.corners(triangle), up, &limit))
            };
            Ok::<_, Error>(match mesh.triangles[triangle].into_iter().all(is_low) {
                true => Role::OnBed,
                false if overhangs() == Some(true) => Role::Overhanging,
                false => Role::Standing,
            })
        };
        let height = highest - &lowest;
        Ok(Stance {
            roles: parallel::map(context, mesh.triangles.len(), role)?,
            squared_height: &height * &height / square,
        })
    }

    /// In floats.
    pub(super) fn area(&self, triangles: impl Iterator<Item = usize>) -> f64 {
        triangles
            .map(|it| self.mesh.float_corners(it))
            .map(|[a, b, c]| length(&normal(&a, &b, &c)) / 2.0)
            .sum()
    }
}

impl Stance {
    pub(super) fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&triangle| self.roles[triangle] == role)
    }
}

fn leans_over<T: Signed>([a, b, c]: &[[T; 3]; 3], up: &[T; 3], limit: &T) -> Option<bool> {
    let outward = normal(a, b, c);
    let rise = dot(&outward, up);
    let excess = rise.times(&rise).minus(&limit.times(&dot(&outward, &outward)));
    Some(excess.known_sign()?.is_gt() && rise.known_sign()?.is_lt())
}
