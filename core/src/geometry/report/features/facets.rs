//! The flat regions of a mesh, in floats: the sets of triangles that edges join and that face nearly one way.

use super::fitting::Vector;
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::topology::NONE;
use crate::geometry::spatial::unit;
use crate::geometry::vector::{add, dot, length, normal, scaled, sub};
use crate::runtime::context::Context;

pub(super) struct Facets {
    pub(super) all: Vec<Facet>,
    pub(super) of_triangle: Vec<u32>,
    members: Vec<u32>,
}

pub(super) struct Facet {
    pub(super) normal: Vector,
    pub(super) area: f64,
    pub(super) centroid: Vector,
    members: std::ops::Range<usize>,
}

impl Facets {
    /// A triangle joins a facet if its normal is within `degrees` of the first one's. So does a sliver that is no wider
    /// than float32's rounding, whose normal says nothing.
    pub(super) fn new(mesh: &IndexedMesh, degrees: f64, context: Context) -> Result<Self> {
        let topology = mesh.topology(context)?;
        let count = mesh.triangles.len();
        let least_cosine = libm::cos(degrees.to_radians());
        let shape = |triangle: usize| {
            let [a, b, c] = &mesh.float_corners(triangle);
            let up = normal(a, b, c);
            let longest = [sub(b, a), sub(c, b), sub(a, c)].iter().map(|it| dot(it, it)).fold(0.0, f64::max);
            (up, dot(&up, &up) <= 1e-12 * longest * dot(a, a))
        };
        let shapes: Vec<(Vector, bool)> = (0..count).map(shape).collect();
        let mut facets =
            Self { all: Vec::new(), of_triangle: vec![NONE; count], members: Vec::with_capacity(count) };
        for seed in (0..count).filter(|&it| !shapes[it].1).chain(0..count) {
            if facets.of_triangle[seed] != NONE {
                continue;
            }
            context.check_turn(facets.all.len())?;
            let first = facets.members.len();
            let way = unit(shapes[seed].0).unwrap_or([0.0, 0.0, 1.0]);
            facets.take(seed);
            let (mut sum, mut moment, mut doubled_area) = ([0.0; 3], [0.0; 3], 0.0);
            let mut done = first;
            while let Some(&triangle) = facets.members.get(done) {
                done += 1;
                let up = &shapes[triangle as usize].0;
                let [a, b, c] = &mesh.float_corners(triangle as usize);
                (sum, doubled_area) = (add(&sum, up), doubled_area + length(up));
                moment = add(&moment, &scaled(&add(&add(a, b), c), &length(up)));
                for (other, _) in topology.neighbours(triangle as usize) {
                    let (up, is_sliver) = &shapes[other];
                    if facets.of_triangle[other] == NONE
                        && (*is_sliver || dot(up, &way) >= least_cosine * length(up))
                    {
                        facets.take(other);
                    }
                }
            }
            let centroid = if doubled_area > 0.0 {
                moment.map(|it| it / (3.0 * doubled_area))
            } else {
                mesh.float_corners(seed)[0]
            };
            facets.all.push(Facet {
                normal: unit(sum).unwrap_or(way),
                area: doubled_area / 2.0,
                centroid,
                members: first..done,
            });
        }
        Ok(facets)
    }

    fn take(&mut self, triangle: usize) {
        self.of_triangle[triangle] = self.all.len() as u32;
        self.members.push(triangle as u32);
    }

    pub(super) fn triangles(&self, facet: u32) -> impl Iterator<Item = usize> + Clone {
        self.members[self.all[facet as usize].members.clone()].iter().map(|&it| it as usize)
    }
}
