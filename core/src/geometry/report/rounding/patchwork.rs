//! A mesh of float32 corners that can be edited in place, and the faults of its triangles.

use std::array::from_fn;
use std::ops::ControlFlow::Continue;
use std::rc::Rc;

use foldhash::HashMap;

use super::flaw::Joining;
use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::{IndexedMesh, renumbered};
use crate::geometry::mesh::topology::used_vertices;
use crate::geometry::predicates::filtered_on_triangles;
use crate::geometry::predicates::triangle_triangle::{meet_beyond_shared, shared_first};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::spatial::gjk::gap;
use crate::geometry::spatial::hull::Hull;
use crate::geometry::spatial::volume::Volume;
use crate::geometry::spatial::zonotope::Zonotope;
use crate::geometry::vector::{Point, is_zero, length, normal, sub};
use crate::number::{Approx, Compact, Number, on_small_lattice};
use crate::runtime::context::Context;

/// In place of a triangle that was removed.
pub(super) const GONE: [u32; 3] = [u32::MAX; 3];

pub(super) type Vector = [f64; 3];

/// Every coordinate is a float32, held as a double.
pub(super) struct Singles {
    pub(super) points: Vec<Vector>,
    pub(super) triangles: Vec<[u32; 3]>,
    /// The vertex of the plain rounding that each point still is, if it is one.
    pub(super) sources: Vec<Option<u32>>,
    /// How far each point was from the plain rounding's surface when it was added.
    pub(super) drifts: Vec<f64>,
}

pub(super) fn to_single(point: Vector) -> Vector {
    // Adding 0 turns -0 into 0.
    point.map(|it| f64::from(it as f32) + 0.0)
}

impl Singles {
    pub(super) fn of(mesh: &IndexedMesh) -> Self {
        let vertices = 0..mesh.vertices.len() as u32;
        Self {
            points: vertices.clone().map(|vertex| to_single(mesh.vertices.float_point(vertex))).collect(),
            triangles: mesh.triangles.to_vec(),
            drifts: vec![0.0; vertices.len()],
            sources: vertices.map(Some).collect(),
        }
    }

    pub(super) fn live(&self) -> impl Iterator<Item = u32> {
        (0..self.triangles.len() as u32).filter(|&triangle| self.triangles[triangle as usize] != GONE)
    }

    pub(super) fn corners(&self, triangle: u32) -> [Vector; 3] {
        self.triangles[triangle as usize].map(|vertex| self.points[vertex as usize])
    }

    pub(super) fn copy_of(&mut self, vertex: u32) -> u32 {
        self.add(self.points[vertex as usize], self.sources[vertex as usize], 0.0)
    }

    pub(super) fn add_middle(&mut self, ends: [u32; 2]) -> u32 {
        let [from, to] = ends.map(|end| self.points[end as usize]);
        let middle = from_fn(|axis| from[axis].midpoint(to[axis]));
        self.add(
            to_single(middle),
            None,
            length(&sub(&to_single(middle), &middle)) + f64::EPSILON * length(&middle),
        )
    }

    fn add(&mut self, point: Vector, source: Option<u32>, drift: f64) -> u32 {
        self.points.push(point);
        self.sources.push(source);
        self.drifts.push(drift);
        self.points.len() as u32 - 1
    }

    /// Without what is gone or unused, and with the source of each vertex.
    pub(super) fn into_mesh(mut self) -> Result<(Mesh, Vec<Option<u32>>)> {
        self.triangles.retain(|&triangle| triangle != GONE);
        let used = used_vertices(&self.triangles, self.points.len());
        let mut new_index = vec![0; self.points.len()];
        (0..).zip(&used).for_each(|(new, &old)| new_index[old as usize] = new);
        let (points, sources): (Vec<_>, _) =
            used.iter().map(|&it| (self.points[it as usize], self.sources[it as usize])).unzip();
        Ok((Mesh::from_floats(&points, &renumbered(&self.triangles, &new_index))?, sources))
    }
}

/// Two triangles that clash, the lower first, or one of no area twice.
pub(super) type Fault = [u32; 2];

/// Finds the faults of a mesh while it is edited. Each triangle stays near one of the first mesh, its host, so the
/// first mesh's tree still finds its neighbours.
pub(super) struct Patchwork<'a> {
    pub(super) mesh: &'a mut Singles,
    first: &'a IndexedMesh,
    tree: &'a Bvh,
    /// Two triangles can only meet if their hosts are this near.
    margin: f64,
    hosts: HashMap<u32, u32>,
    guests: HashMap<u32, Vec<u32>>,
    near_hosts: HashMap<u32, Rc<[u32]>>,
    joining: Joining,
    /// How many pairs have been looked at.
    pub(super) work: usize,
    pub(super) context: Context<'a>,
}

impl<'a> Patchwork<'a> {
    /// `first` is a copy of `mesh`, and no point will stray further than `reach` from its surface.
    pub(super) fn new(
        mesh: &'a mut Singles,
        first: &'a IndexedMesh,
        reach: f64,
        joining: Joining,
        context: Context<'a>,
    ) -> Result<Self> {
        let (hosts, guests, near_hosts) = Default::default();
        let tree = first.bvh(context)?;
        Ok(Self {
            mesh,
            first,
            tree,
            margin: 2.0 * reach,
            hosts,
            guests,
            near_hosts,
            joining,
            work: 0,
            context,
        })
    }

    fn host_of(&self, triangle: u32) -> u32 {
        self.hosts.get(&triangle).copied().unwrap_or(triangle)
    }

    /// Says that one triangle now lies where another does, and returns its old host.
    pub(super) fn lodge_with(&mut self, triangle: u32, other: u32) -> u32 {
        self.set_host(triangle, self.host_of(other))
    }

    pub(super) fn set_host(&mut self, triangle: u32, host: u32) -> u32 {
        let old = self.host_of(triangle);
        self.guests.entry(old).or_insert_with(|| vec![old]).retain(|&it| it != triangle);
        self.guests.entry(host).or_insert_with(|| vec![host]).push(triangle);
        self.hosts.insert(triangle, host);
        old
    }

    fn hosts_near(&mut self, host: u32) -> Result<Rc<[u32]>> {
        if let Some(known) = self.near_hosts.get(&host) {
            return Ok(Rc::clone(known));
        }
        let hull = |triangle: usize| Hull::of(&self.first.approx_corners(triangle));
        let (own, margin) = (hull(host as usize), self.margin);
        let around = Aabb::spanning(&own.corners).widened().grown(margin);
        let may_hold = |volume: Volume| {
            volume.aabb.overlaps(&around)
                && (volume.oriented.is_none() && volume.aabb.diagonal() > around.diagonal()
                    || gap(&own, &Zonotope::of(volume, None), margin..margin) <= margin)
        };
        let mut near = Vec::new();
        _ = self.tree.visit_items(may_hold, |other| {
            self.work += 4;
            let is_near = Aabb::spanning(&self.first.float_corners(other)).widened().overlaps(&around)
                && gap(&own, &hull(other), margin..margin) <= margin;
            near.extend(is_near.then_some(other as u32));
            Ok(Continue(()))
        })?;
        Ok(Rc::clone(self.near_hosts.entry(host).or_insert(near.into())))
    }

    /// Visits each fault that one of these triangles has, once, for as long as `visit` says true.
    pub(super) fn visit_faults(
        &mut self,
        triangles: &[u32],
        mut visit: impl FnMut(Fault) -> bool,
    ) -> Result<()> {
        self.context.check()?;
        for (at, &own) in triangles.iter().enumerate() {
            if self.mesh.triangles[own as usize] == GONE {
                continue;
            }
            let corners = self.mesh.corners(own);
            if is_flat(&corners) {
                if visit([own; 2]) {
                    continue;
                }
                return Ok(());
            }
            let aabb = Aabb::spanning(&corners);
            let near = self.hosts_near(self.host_of(own))?;
            self.work += near.len();
            for host in near.iter() {
                for &other in self.guests.get(host).map_or(std::slice::from_ref(host), Vec::as_slice) {
                    let is_fault = self.mesh.triangles[other as usize] != GONE
                        && Aabb::spanning(&self.mesh.corners(other)).overlaps(&aabb)
                        && !triangles[..=at].contains(&other)
                        && self.clash([own, other])?;
                    if is_fault && !visit([own.min(other), own.max(other)]) {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn has(&self, fault @ [a, b]: Fault) -> Result<bool> {
        if fault.iter().any(|&it| self.mesh.triangles[it as usize] == GONE) {
            return Ok(false);
        }
        let is_flat = is_flat(&self.mesh.corners(a));
        Ok(if a == b { is_flat } else { !is_flat && self.clash(fault)? })
    }

    /// The first must have an area.
    fn clash(&self, pair: [u32; 2]) -> Result<bool> {
        let corners @ [own, other] = pair.map(|it| self.mesh.corners(it));
        let named = |at: usize| own.iter().position(|it| *it == other[at]).unwrap_or(3 + at) as u32;
        let (orders, shared) = shared_first([0, 1, 2], [named(0), named(1), named(2)]);
        let [own_vertices, other_vertices] = pair.map(|it| self.mesh.triangles[it as usize]);
        let is_false_edge = shared == 2
            && self.joining == Joining::ByPosition
            && (0..2).any(|at| own_vertices[orders[0][at]] != other_vertices[orders[1][at]]);
        if is_flat(&other) {
            return Ok(false);
        }
        if is_false_edge {
            return Ok(true);
        }
        let ordered = [0, 1].map(|which| orders[which].map(|at| corners[which][at]));
        let exact = std::cell::LazyCell::new(|| ordered.map(|triangle| triangle.map(exact_point)));
        let approx = ordered.map(|triangle| triangle.map(|corner| corner.map(Approx::near)));
        let lattice = || {
            on_small_lattice(|at, axis| Compact::binary(ordered[at / 3][at % 3][axis]).expect("it is finite"))
        };
        filtered_on_triangles!(self.context, approx, lattice(), from_fn(|at| &exact[at / 3][at % 3]), |it| {
            meet_beyond_shared(&it, shared)
        })
    }
}

fn exact_point(point: Vector) -> Point {
    point.map(|it| Number::try_from(it).expect("it is finite"))
}

pub(super) fn is_flat(corners: &[Vector; 3]) -> bool {
    let [a, b, c] = &corners.map(|corner| corner.map(Approx::near));
    !normal(a, b, c).into_iter().any(Approx::certainly_nonzero) && {
        let [a, b, c] = &corners.map(exact_point);
        is_zero(&normal(a, b, c))
    }
}
