//! Static filters for a pass over a whole mesh: plain floats, against one margin that is found beforehand.
//!
//! A margin holds for vertices within the mesh's typical magnitude. A stray one beyond it costs only its own faces a closer
//! look.

use super::vertices::Vertices;
use crate::geometry::predicates::ray_triangle::{Projection, edge_areas, has_both_signs_beyond};
use crate::geometry::shape::ray::Ray;
use crate::geometry::vector::{normal, sum};
use crate::number::{Number, StaticBound};

#[inline(always)]
fn is_within([x, y, z]: &[f64; 3], magnitude: f64) -> bool {
    (x.abs() <= magnitude) & (y.abs() <= magnitude) & (z.abs() <= magnitude)
}

/// Finds the triangles that certainly have an area.
pub(crate) struct AreaFilter<'a> {
    vertices: &'a Vertices,
    magnitude: f64,
    margin: f64,
}

impl<'a> AreaFilter<'a> {
    pub(crate) fn new(vertices: &'a Vertices) -> Self {
        let magnitude = vertices.typical_magnitude();
        let bound = [StaticBound::up_to(magnitude); 3];
        Self { vertices, magnitude, margin: normal(&bound, &bound, &bound)[0].margin() }
    }

    #[inline(always)]
    pub(crate) fn has_area(&self, [a, b, c]: [u32; 3]) -> bool {
        let [a, b, c] =
            [self.vertices.float_point(a), self.vertices.float_point(b), self.vertices.float_point(c)];
        is_within(&a, self.magnitude)
            & is_within(&b, self.magnitude)
            & is_within(&c, self.magnitude)
            & self.is_large(normal(&a, &b, &c))
    }

    #[inline(always)]
    fn is_large(&self, [x, y, z]: [f64; 3]) -> bool {
        (x.abs() > self.margin) | (y.abs() > self.margin) | (z.abs() > self.margin)
    }
}

/// Finds the triangles that certainly have an area and that a ray certainly misses.
pub(crate) struct RayFilter<'a> {
    areas: AreaFilter<'a>,
    /// Each vertex as seen along the ray. One beyond the typical magnitude is NaN, which fails every comparison.
    images: Vec<[f64; 2]>,
    weight_margin: f64,
    sum_margin: f64,
}

impl<'a> RayFilter<'a> {
    pub(crate) fn new(vertices: &'a Vertices, axes: [usize; 3], ray: &Ray) -> Self {
        let [origin, direction] =
            [&ray.origin, &ray.direction].map(|vector| vector.each_ref().map(Number::approximate));
        let areas = AreaFilter::new(vertices);
        let plain = Projection::new(axes, &origin, &direction);
        let mut size = 0.0;
        let project = |vertex| {
            let point = vertices.float_point(vertex);
            let image = if is_within(&point, areas.magnitude) { plain.image(&point) } else { [f64::NAN; 2] };
            for coordinate in image {
                size = if coordinate.abs() > size { coordinate.abs() } else { size };
            }
            image
        };
        let images = (0..vertices.len() as u32).map(project).collect();

        let bound =
            Projection::new(axes, &origin.map(StaticBound::up_to), &direction.map(StaticBound::up_to))
                .image(&[StaticBound::up_to(areas.magnitude); 3]);
        let image = [StaticBound::of_both(bound, size); 2];
        let weights = edge_areas(&image, &image, &image);
        Self { areas, images, weight_margin: weights[0].margin(), sum_margin: sum(&weights).margin() }
    }

    #[inline(always)]
    pub(crate) fn is_plain_miss(&self, corners @ [a, b, c]: [u32; 3]) -> bool {
        let weights =
            edge_areas(&self.images[a as usize], &self.images[b as usize], &self.images[c as usize]);
        // A triangle whose image has an area has one itself.
        has_both_signs_beyond(weights, self.weight_margin)
            && (sum(&weights).abs() > self.sum_margin || self.areas.has_area(corners))
    }
}
