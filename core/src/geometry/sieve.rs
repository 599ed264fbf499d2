//! The first filter of a scan: plain floats, and one margin for the whole mesh.

use super::sight::{Projection, edge_areas};
use super::vector::sum;
use super::vertices::Vertices;
use crate::number::{Number, Worst};

pub(super) struct Sieve {
    /// Each vertex as seen along the ray. One beyond the mesh's usual reach is NaN, which fails every comparison, so
    /// it costs only its own faces a closer look.
    images: Vec<[f64; 2]>,
    weight_margin: f64,
    area_margin: f64,
}

/// What the sieve can tell of a triangle that is certainly missed.
pub(super) struct Missed {
    /// Whether its image, and so the triangle too, certainly has an area.
    pub(super) has_area: bool,
}

impl Sieve {
    pub(super) fn new(vertices: &Vertices, exact: &Projection<Number>) -> Self {
        let (plain, reach, mut size) = (exact.convert(Number::approximate), vertices.usual_reach(), 0.0);
        let project = |vertex| match vertices.approximate(vertex) {
            point @ [x, y, z] if (x.abs() <= reach) & (y.abs() <= reach) & (z.abs() <= reach) => {
                let image = plain.image(&point);
                for coordinate in image {
                    size = if coordinate.abs() > size { coordinate.abs() } else { size };
                }
                image
            }
            _ => [f64::NAN; 2],
        };
        let images = (0..vertices.len() as u32).map(project).collect();

        let worst =
            exact.convert(|number| Worst::up_to(number.approximate())).image(&[Worst::up_to(reach); 3]);
        let image = [Worst::of_both(worst, size); 2];
        let weights = edge_areas(&image, &image, &image);
        Self { images, weight_margin: weights[0].margin(), area_margin: sum(&weights).margin() }
    }

    #[inline(always)]
    pub(super) fn sift(&self, [a, b, c]: [u32; 3]) -> Option<Missed> {
        let weights @ [u, v, w] =
            edge_areas(&self.images[a as usize], &self.images[b as usize], &self.images[c as usize]);
        let margin = self.weight_margin;
        let has_both_signs =
            ((u > margin) | (v > margin) | (w > margin)) & ((u < -margin) | (v < -margin) | (w < -margin));
        has_both_signs.then(|| Missed { has_area: sum(&weights).abs() > self.area_margin })
    }
}
