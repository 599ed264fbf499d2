//! Bands of facets around an axis, by region growing. A band starts at a hollow crease, and takes in each neighbour that
//! suits the cylinder which has been fitted so far.

use std::f64::consts::TAU;

use foldhash::HashSet;

use super::cylinder::Cylinder;
use crate::error::Result;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::topology::Topology;
use crate::geometry::report::features::facets::{Facet, Facets};
use crate::geometry::report::features::fitting::{Scatter, Vector};
use crate::geometry::vector::{dot, sub};
use crate::runtime::context::Context;

const CREASE_DEGREES: f64 = 0.5;
const LEAST_ARC_DEGREES: f64 = 200.0;
/// The sine of 1°, and the cosines of 61° and of half that.
const GREATEST_LEAN: f64 = 0.017_452_406;
const SHARPEST_CREASE: f64 = 0.484_809_620;
const WIDEST_FACET: f64 = 0.861_629_160;
/// A crease corner lies within this share of the radius from the circle.
const ROUNDNESS: f64 = 0.01;

pub(super) struct Band {
    pub(super) cylinder: Cylinder,
    /// Its least and greatest height on that axis.
    pub(super) heights: [f64; 2],
    pub(super) across_flats: f64,
    pub(super) sides: usize,
    pub(super) arc_degrees: f64,
}

/// An edge between two facets.
#[derive(Clone, Copy)]
struct Crease {
    to: u32,
    ends: [u32; 2],
}

struct Search<'a> {
    mesh: &'a IndexedMesh,
    topology: &'a Topology,
    facets: Facets,
    /// The last attempt that each facet was part of. Those of a finished band are taken for good.
    marks: Vec<u32>,
    attempt: u32,
    context: Context<'a>,
}

const TAKEN: u32 = u32::MAX;

pub(super) fn find(mesh: &IndexedMesh, context: Context) -> Result<Vec<Band>> {
    let facets = Facets::new(mesh, CREASE_DEGREES, context)?;
    let mut search = Search {
        mesh,
        topology: mesh.topology(context)?,
        marks: vec![0; facets.all.len()],
        facets,
        attempt: 0,
        context,
    };
    // A facet of a long arc that came to nothing would only lead to the same again.
    let mut is_spent = vec![false; search.marks.len()];
    let mut bands = Vec::new();
    for seed in 0..search.marks.len() as u32 {
        context.check_turn(seed as usize)?;
        if is_spent[seed as usize] {
            continue;
        }
        let mut creases: Vec<Crease> =
            search.creases(seed).filter(|it| it.to > seed && search.is_hollow(seed, it)).collect();
        creases.dedup_by_key(|it| it.to);
        for crease in creases.into_iter().take(4) {
            if is_spent[seed as usize] || search.marks[crease.to as usize] == TAKEN {
                continue;
            }
            let Some((members, cylinder)) = search.grow(seed, crease)? else { continue };
            let band = search.measure(&members, cylinder);
            if let Some(band) = band {
                members
                    .iter()
                    .for_each(|&it| (search.marks[it as usize], is_spent[it as usize]) = (TAKEN, true));
                bands.push(band);
            } else if members.len() > 8 {
                members.iter().for_each(|&it| is_spent[it as usize] = true);
            }
        }
    }
    Ok(bands)
}

impl Search<'_> {
    fn point(&self, vertex: u32) -> Vector {
        self.mesh.vertices.float_point(vertex)
    }

    fn corners(&self, facet: u32) -> impl Iterator<Item = Vector> {
        self.facets.triangles(facet).flat_map(|triangle| self.mesh.float_corners(triangle))
    }

    /// Those that are no sharper than a band's.
    fn creases(&self, facet: u32) -> impl Iterator<Item = Crease> {
        let own = &self.facets.all[facet as usize];
        let sides =
            self.facets.triangles(facet).flat_map(|triangle| (0..3).map(move |side| (triangle, side)));
        sides.filter_map(move |(triangle, side)| {
            let to = self.facets.of_triangle[self.topology.across(triangle, side)?.0];
            let ends = [side, (side + 1) % 3].map(|at| self.mesh.triangles[triangle][at]);
            (to != facet && dot(&own.normal, &self.facets.all[to as usize].normal) >= SHARPEST_CREASE)
                .then_some(Crease { to, ends })
        })
    }

    fn is_hollow(&self, facet: u32, crease: &Crease) -> bool {
        let [own, other] = [facet, crease.to].map(|it| &self.facets.all[it as usize]);
        dot(&own.normal, &sub(&other.centroid, &self.point(crease.ends[0]))) > 0.0
    }

    fn suits(&self, facet: u32, cylinder: &Cylinder) -> bool {
        let Facet { normal, centroid, .. } = &self.facets.all[facet as usize];
        dot(normal, &cylinder.axis).abs() <= GREATEST_LEAN
            && -dot(normal, &cylinder.spoke(centroid)) >= (1.0 - ROUNDNESS) * WIDEST_FACET * cylinder.radius
            && self
                .corners(facet)
                .all(|corner| cylinder.distance(&corner) <= (1.0 + ROUNDNESS) * cylinder.radius)
    }

    fn grow(&mut self, seed: u32, first: Crease) -> Result<Option<(Vec<u32>, Cylinder)>> {
        self.attempt += 1;
        let mut members = vec![seed, first.to];
        let mut normals = Scatter::default();
        for &member in &members {
            self.marks[member as usize] = self.attempt;
            normals.add(&self.facets.all[member as usize].normal, self.facets.all[member as usize].area);
        }
        let mut corners: Vec<Vector> = first.ends.map(|end| self.point(end)).into();
        // Until there are creases enough for a circle, the far sides of the first two facets stand in.
        let Some(axis) = normals.narrowest() else { return Ok(None) };
        let line = Cylinder { origin: corners[0], axis, radius: 0.0 };
        let far =
            |facet: u32| self.corners(facet).max_by(|a, b| line.distance(a).total_cmp(&line.distance(b)));
        let stand_ins: Vec<Vector> = members.iter().filter_map(|&it| far(it)).collect();
        let Some(mut cylinder) = Cylinder::about(axis, &[&corners[..], &stand_ins].concat()) else {
            return Ok(None);
        };

        let mut waiting: Vec<Crease> = members.iter().flat_map(|&it| self.creases(it)).collect();
        let mut refused = Vec::new();
        let mut fitted = members.len();
        loop {
            for crease in std::mem::take(&mut waiting) {
                let mark = self.marks[crease.to as usize];
                if mark == self.attempt || mark == TAKEN {
                    continue;
                }
                if !crease.ends.iter().all(|&end| is_on(&cylinder, &self.point(end)))
                    || !self.suits(crease.to, &cylinder)
                {
                    refused.push(crease);
                    continue;
                }
                self.context.check_turn(members.len())?;
                self.marks[crease.to as usize] = self.attempt;
                members.push(crease.to);
                corners.extend(crease.ends.map(|end| self.point(end)));
                normals.add(
                    &self.facets.all[crease.to as usize].normal,
                    self.facets.all[crease.to as usize].area,
                );
                waiting.extend(self.creases(crease.to));
            }
            if members.len() == fitted {
                break;
            }
            if waiting.is_empty() || 4 * members.len() > 5 * fitted {
                fitted = members.len();
                let points = [&corners[..], if fitted < 6 { &stand_ins } else { &[] }].concat();
                cylinder =
                    normals.narrowest().and_then(|axis| Cylinder::about(axis, &points)).unwrap_or(cylinder);
                waiting.append(&mut refused);
            }
        }
        // The first two were taken on trust.
        for at in [1, 0] {
            if !self.suits(members[at], &cylinder) {
                self.marks[members.swap_remove(at) as usize] = 0;
            }
        }
        Ok(Some((members, cylinder)))
    }

    /// `None` unless the facets make a step.
    fn measure(&self, members: &[u32], rough: Cylinder) -> Option<Band> {
        if members.len() < 4 {
            return None;
        }
        let inner = members
            .iter()
            .flat_map(|&it| self.creases(it))
            .filter(|it| self.marks[it.to as usize] == self.attempt);
        let mut seen = HashSet::default();
        let corners: Vec<Vector> =
            inner.flat_map(|it| it.ends).filter(|&it| seen.insert(it)).map(|it| self.point(it)).collect();
        let cylinder = rough.refined(&corners)?;
        let strays = corners.iter().filter(|it| !is_on(&cylinder, it));
        // A cut across the band can leave a crease with an end on a flat.
        if 10 * strays.count() > corners.len() {
            return None;
        }
        let mut heights = [f64::INFINITY, f64::NEG_INFINITY];
        let mut nearest = f64::INFINITY;
        let mut arcs = Vec::new();
        let place = cylinder.placing();
        for &facet in members {
            let Facet { normal, centroid, .. } = &self.facets.all[facet as usize];
            // A band grows with some slack, since its circle is then still rough.
            if -dot(normal, &cylinder.spoke(centroid)) < WIDEST_FACET * cylinder.radius {
                continue;
            }
            let [x, y, _] = place(centroid);
            let mut arc = [0.0_f64; 2];
            for triangle in self.facets.triangles(facet) {
                let corners = self.mesh.float_corners(triangle).map(|it| place(&it));
                for (at, &[u, v, height]) in corners.iter().enumerate() {
                    let angle = libm::atan2(x * v - y * u, x * u + y * v);
                    arc = [arc[0].min(angle), arc[1].max(angle)];
                    heights = [heights[0].min(height), heights[1].max(height)];
                    nearest =
                        nearest.min(super::pin::distance_from_axis(&corners[at], &corners[(at + 1) % 3]));
                }
            }
            arcs.push(((libm::atan2(y, x) + arc[0]).rem_euclid(TAU), arc[1] - arc[0]));
        }
        let arc_degrees = covered(&mut arcs).to_degrees();
        arcs.sort_by(|a, b| a.1.total_cmp(&b.1));
        let sides = (TAU / arcs.get(arcs.len() / 2)?.1).round() as usize;
        (arc_degrees > LEAST_ARC_DEGREES).then_some(Band {
            cylinder,
            heights,
            across_flats: 2.0 * nearest,
            sides,
            arc_degrees,
        })
    }
}

fn is_on(cylinder: &Cylinder, point: &Vector) -> bool {
    (cylinder.distance(point) - cylinder.radius).abs() <= ROUNDNESS * cylinder.radius
}

/// How much of a turn some arcs cover. Each is its start and its length.
fn covered(arcs: &mut [(f64, f64)]) -> f64 {
    arcs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut reached = arcs.iter().map(|(start, length)| start + length - TAU).fold(f64::MIN, f64::max);
    let mut gaps = 0.0;
    for &(start, length) in arcs.iter() {
        gaps += (start - reached).max(0.0);
        reached = reached.max(start + length);
    }
    TAU - gaps
}
