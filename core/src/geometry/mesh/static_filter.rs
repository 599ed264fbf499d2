//! Static filters for a pass over a whole mesh: plain floats, against one margin that is found beforehand.
//!
//! A margin holds for vertices within the mesh's usual reach. A stray one beyond it costs only its own faces a closer
//! look.

use super::vertices::Vertices;
use crate::geometry::predicates::ray_triangle::{Projection, edge_areas, has_both_signs_beyond};
use crate::geometry::shape::ray::Ray;
use crate::geometry::vector::{normal, sum};
use crate::number::{Number, Worst};

#[inline(always)]
fn is_within([x, y, z]: &[f64; 3], reach: f64) -> bool {
    (x.abs() <= reach) & (y.abs() <= reach) & (z.abs() <= reach)
}

/// Finds the triangles that certainly have an area.
pub(crate) struct AreaFilter<'a> {
    vertices: &'a Vertices,
    reach: f64,
    margin: f64,
}

impl<'a> AreaFilter<'a> {
    pub(crate) fn new(vertices: &'a Vertices) -> Self {
        let reach = vertices.usual_reach();
        let worst = [Worst::up_to(reach); 3];
        Self { vertices, reach, margin: normal(&worst, &worst, &worst)[0].margin() }
    }

    #[inline(always)]
    pub(crate) fn has_area(&self, [a, b, c]: [u32; 3]) -> bool {
        let [a, b, c] =
            [self.vertices.approximate(a), self.vertices.approximate(b), self.vertices.approximate(c)];
        is_within(&a, self.reach)
            & is_within(&b, self.reach)
            & is_within(&c, self.reach)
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
    /// Each vertex as seen along the ray. One out of reach is NaN, which fails every comparison.
    images: Vec<[f64; 2]>,
    weight_margin: f64,
    sum_margin: f64,
}

impl<'a> RayFilter<'a> {
    pub(crate) fn new(vertices: &'a Vertices, axes: [usize; 3], ray: &Ray) -> Self {
        let [origin, direction] =
            [&ray.origin, &ray.direction].map(|vector| vector.each_ref().map(Number::approximate));
        let (areas, plain, mut size) =
            (AreaFilter::new(vertices), Projection::new(axes, &origin, &direction), 0.0);
        let project = |vertex| {
            let point = vertices.approximate(vertex);
            let image = if is_within(&point, areas.reach) { plain.image(&point) } else { [f64::NAN; 2] };
            for coordinate in image {
                size = if coordinate.abs() > size { coordinate.abs() } else { size };
            }
            image
        };
        let images = (0..vertices.len() as u32).map(project).collect();

        let worst = Projection::new(axes, &origin.map(Worst::up_to), &direction.map(Worst::up_to))
            .image(&[Worst::up_to(areas.reach); 3]);
        let image = [Worst::of_both(worst, size); 2];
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
