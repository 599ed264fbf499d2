//! A mesh in floats, about the centre of what is shown and in units of its longest side.

use std::sync::Arc;

use super::canvas::Color;
use crate::error::Result;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::surface_mesh;
use crate::geometry::vector::{add, divide, dot, sub};
use crate::geometry::{Bounds, CuttingPlane, Mesh, Point, Transform};
use crate::number::{Approx, Exact, Number};
use crate::runtime::context::Context;

pub(super) type Vector = [f64; 3];

/// A face in the cut's plane stays, whatever rounding does to its heights.
pub(super) const CUT_ALLOWANCE: f64 = 1e-9;

pub(super) struct Model {
    pub(super) center: Point,
    pub(super) size: Number,
    /// Half of each side of what is shown.
    pub(super) half_sides: Vector,
    pub(super) points: Vec<Vector>,
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) parts: Vec<Part>,
    /// The normal of the plane, and its offset.
    pub(super) cut: Option<(Vector, f64)>,
    /// For each triangle, whether it bounds a material.
    pub(super) is_solid: Vec<bool>,
    pub(super) is_closed: bool,
    pub(super) is_miswound: bool,
    pub(super) is_y_up: bool,
}

pub(super) struct Part {
    pub(super) name: Option<Arc<str>>,
    pub(super) color: Color,
    first_triangle: usize,
}

impl Model {
    pub(super) fn new(
        mesh: &Mesh,
        shown: &Bounds,
        cut: Option<&CuttingPlane>,
        context: Context,
    ) -> Result<Self> {
        let center = divide(&add(&shown.min, &shown.max), &Number::from(2)).map(|it| it.lowest_terms());
        let sides = sub(&shown.max, &shown.min);
        let size = sides.iter().max().filter(|it| !it.is_zero()).map_or(Number::ONE, Number::lowest_terms);
        let scaling = Transform::scaling([(); 3].map(|()| Number::ONE / &size))?;
        let placed = mesh
            .placed_within(&Transform::translation(center.each_ref().map(|x| -x)).then(&scaling), context)?
            .assembly;
        let mut points = Vec::with_capacity(placed.stored_vertex_count());
        for vertex in 0..placed.stored_vertex_count() as u32 {
            let near = placed.approx_point(vertex);
            let point = match near.iter().all(|it| it.error_bound() < 1e-10) {
                true => near.map(Approx::value),
                false => context.check().map(|()| placed.point(vertex).map(|it| it.approximate()))?,
            };
            points.push(point.map(|it| it.clamp(-1e30, 1e30)));
        }
        let assembly = &mesh.assembly;
        let winding = assembly.closed_winding(context)?;
        let mut is_solid = Vec::with_capacity(assembly.triangle_count());
        for instance in assembly.instances() {
            let is_closed = winding.is_some() || instance.mesh.topology(context)?.is_balanced();
            is_solid.resize(is_solid.len() + instance.mesh.triangles.len(), is_closed);
        }
        let part = |(index, part): (usize, &surface_mesh::Part)| Part {
            name: part.name.clone(),
            color: color(index),
            first_triangle: assembly.triangles_of_faces(&part.faces).start,
        };
        let in_frame = |plane: &CuttingPlane| {
            let normal = plane.approx_normal().map(Approx::value);
            let center = Homogeneous::from(&center);
            let per_unit =
                &plane.point.denominator * &center.denominator * plane.normal[plane.axis].magnitude();
            (normal, (Number::quotient(&plane.height(&center), &per_unit) / &size).approximate())
        };
        Ok(Self {
            is_y_up: mesh.is_y_up,
            half_sides: sides.map(|side| (side / &size).approximate() / 2.0),
            points,
            triangles: assembly.triangle_ids().map(|triangle| assembly.find(triangle).vertices()).collect(),
            parts: mesh.parts().iter().enumerate().map(part).collect(),
            cut: cut.map(in_frame),
            is_solid,
            is_closed: winding.is_some(),
            is_miswound: winding == Some(false),
            center,
            size,
        })
    }

    pub(super) fn locate(&self, point: &Point) -> Vector {
        divide(&sub(point, &self.center), &self.size).map(|it| it.approximate().clamp(-1e30, 1e30))
    }

    #[inline]
    pub(super) fn corners(&self, triangle: usize) -> [Vector; 3] {
        self.triangles[triangle].map(|vertex| self.points[vertex as usize])
    }

    pub(super) fn part_of(&self, triangle: usize) -> usize {
        self.parts.partition_point(|part| part.first_triangle <= triangle).saturating_sub(1)
    }

    /// Above 0 for what the cut takes away.
    #[inline]
    pub(super) fn height_over_cut(&self, point: &Vector) -> f64 {
        self.cut.map_or(-1.0, |(normal, offset)| dot(&normal, point) + offset - CUT_ALLOWANCE)
    }
}

/// Steps of the golden ratio keep near numbers apart. Red and magenta are left to the faults.
fn color(index: usize) -> Color {
    let hue = 22.0 + (0.72 + 0.618_034 * index as f64).fract() * 258.0;
    let chroma = [0.42, 0.56, 0.3][index / 5 % 3];
    [5.0, 3.0, 1.0].map(|phase: f64| {
        let sector = (phase + hue / 60.0) % 6.0;
        (242.0 * (1.0 - chroma * sector.min(4.0 - sector).clamp(0.0, 1.0))) as u8
    })
}
