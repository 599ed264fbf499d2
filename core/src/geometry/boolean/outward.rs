//! Which shells of a closed, consistently wound mesh must turn for its bodies to face outward.
//!
//! A shell is a cavity if it lies within the material of larger shells that are wound against it, and else a body.
//! Bodies end up with a positive volume and cavities with a negative one, so a body turns together with its cavities.

use std::ops::ControlFlow::Continue;

use foldhash::HashMap;

use super::contacts::Contacts;
use super::fill_rule::FillRule;
use super::material::Material;
use crate::error::{Error, Result};
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::topology::NONE;
use crate::geometry::planar::Plane;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::query::points::winding::{Contact, Start};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::bvh::Bvh;
use crate::geometry::union_find::UnionFind;
use crate::number::{Approx, Number, Ring, over_one_denominator};
use crate::runtime::context::Context;
use crate::runtime::parallel;

struct Shell {
    triangles: Vec<TriangleId>,
    aabb: Aabb,
    /// Six times its volume. The sign is exact, and the size good to a millionth.
    volume: Number,
}

impl Assembly {
    /// The triangles to turn over, in no order.
    pub(crate) fn inside_out_triangles(&self, context: Context) -> Result<Vec<TriangleId>> {
        let lists = self.closed_sets(context)?;
        let mut shells =
            parallel::map_jobs(context, lists.into_iter(), |list| Shell::new(self, list, context))?;
        if shells.iter().all(|shell| shell.volume.sign().is_ge()) {
            return Ok(Vec::new());
        }
        shells.retain(|shell| !shell.volume.is_zero());
        shells.sort_by_cached_key(|shell| -shell.volume.abs());
        let nesting = Nesting::new(self, &shells, context)?;
        let cavities = parallel::map(context, shells.len(), |at| nesting.is_cavity(at))?;
        let turned = shells
            .iter()
            .zip(cavities)
            .filter(|(shell, is_cavity)| shell.volume.sign().is_gt() == *is_cavity);
        Ok(turned.flat_map(|(shell, _)| shell.triangles.iter().copied()).collect())
    }

    /// The sets of triangles that edges join, where an edge joins only those that are not closed without each other.
    /// So two bodies that share an edge are two.
    pub(crate) fn closed_sets(&self, context: Context) -> Result<Vec<Vec<TriangleId>>> {
        let topology = self.topology(context)?;
        let patches = topology.patches(&vec![true; self.triangle_count()]);
        let mut sets = UnionFind::singletons(patches.first_triangles.len());
        for edge in &topology.irregular {
            context.check()?;
            let first = edge.triangle as usize;
            let runs_along = |triangle: usize, [from, to]: [u32; 2]| {
                (0..3).find(|&at| {
                    [0, 1].map(|next| topology.triangles[triangle][(at + next) % 3]) == [from, to]
                })
            };
            let [low, high] = edge.ends;
            let side =
                runs_along(first, [low, high]).or(runs_along(first, [high, low])).expect("it uses the edge");
            let mut excess: HashMap<u32, i32> = HashMap::default();
            for triangle in topology.around(first, side).chain([first]) {
                let uses =
                    [[low, high], [high, low]].map(|ends| i32::from(runs_along(triangle, ends).is_some()));
                *excess.entry(patches.of_triangle[triangle]).or_default() += uses[0] - uses[1];
            }
            excess.retain(|_, excess| *excess != 0);
            excess.keys().zip(excess.keys().skip(1)).for_each(|(&a, &b)| sets.join(a, b));
        }
        let mut lists = vec![Vec::new(); patches.first_triangles.len()];
        self.triangle_ids()
            .zip(patches.of_triangle)
            .for_each(|(id, patch)| lists[sets.lowest(patch) as usize].push(id));
        lists.retain(|list| !list.is_empty());
        Ok(lists)
    }
}

impl Shell {
    fn new(assembly: &Assembly, triangles: Vec<TriangleId>, context: Context) -> Result<Self> {
        context.check()?;
        let [apex, ..] = assembly.approx_corners(triangles[0]);
        let mut aabb = Aabb::EMPTY;
        let mut approx = Approx::ZERO;
        for corners @ [a, b, c] in triangles.iter().map(|&it| assembly.approx_corners(it)) {
            aabb = aabb.union(&Aabb::around_all(corners));
            approx = approx.plus(&orient3d(&apex, &a, &b, &c));
        }
        if approx.error_bound() < 1e-6 * approx.value().abs() {
            return Ok(Self { triangles, aabb, volume: approx.value().try_into()? });
        }
        let [apex, ..] = &assembly.corners(triangles[0]);
        let mut volume = Number::ZERO;
        for &triangle in &triangles {
            context.check().and(context.check_room_for(&volume))?;
            let [a, b, c] = &assembly.corners(triangle);
            let ([apex, a, b, c], denominator) = over_one_denominator([apex, a, b, c]);
            volume = volume + Number::quotient(&orient3d(&apex, &a, &b, &c), &denominator.pow(3));
        }
        Ok(Self { triangles, aabb, volume })
    }
}

struct Nesting<'a> {
    assembly: &'a Assembly,
    /// Largest first.
    shells: &'a [Shell],
    shell_of: Vec<u32>,
    tree: Bvh,
    /// Whether each shell meets a larger one.
    is_met: Vec<bool>,
    context: Context<'a>,
}

impl<'a> Nesting<'a> {
    fn new(assembly: &'a Assembly, shells: &'a [Shell], context: Context<'a>) -> Result<Self> {
        let mut shell_of = vec![NONE; assembly.triangle_count()];
        for (index, shell) in (0..).zip(shells) {
            shell.triangles.iter().for_each(|it| shell_of[it.index()] = index);
        }
        let tree = Bvh::of_boxes(&shells.iter().map(|it| it.aabb).collect::<Vec<_>>(), context)?;
        let mut nesting =
            Self { assembly, shells, shell_of, tree, is_met: vec![false; shells.len()], context };
        if shells.iter().any(|shell| shell.volume.sign().is_gt()) {
            for pair in Contacts::find_and_keep(assembly, context)?.pairs() {
                let [own, other] = pair.map(|it| nesting.shell_of[it.index()]);
                if own != NONE && other < own {
                    nesting.is_met[own as usize] = true;
                }
            }
        }
        Ok(nesting)
    }

    fn is_cavity(&self, index: usize) -> Result<bool> {
        let Self { assembly, shells, context, .. } = *self;
        let shell = &shells[index];
        let against = shell.volume.sign().reverse();
        let mut around = Vec::new();
        _ = self.tree.visit_items(
            |volume| volume.aabb.overlaps(&shell.aabb),
            |other| {
                around.extend(
                    (other < index && shells[other].aabb.overlaps(&shell.aabb)).then_some(&shells[other]),
                );
                Ok::<_, Error>(Continue(()))
            },
        )?;
        if around.iter().all(|other| other.volume.sign() != against) {
            return Ok(false);
        }
        if self.is_met[index] {
            let rule = if against.is_gt() { FillRule::Positive } else { FillRule::Negative };
            let [own, others] = [self.mesh_of(&[shell])?, self.mesh_of(&around)?];
            let outside = Material::new(&[(&own, FillRule::NonZero), (&others, rule)], &|inside| {
                inside[0] && !inside[1]
            })?;
            return Ok(outside.to_mesh(context)?.assembly.triangle_count() == 0);
        }
        let with_plane = |&triangle: &TriangleId| {
            let corners = assembly.corners(triangle).each_ref().map(Homogeneous::from);
            Plane::through(corners.each_ref())
                .map(|(plane, _)| (Homogeneous::inner_point(&corners), plane.axis))
        };
        let (inner, axis) = shell.triangles.iter().find_map(with_plane).expect("it has a volume");
        let exact = inner.to_point();
        let start = Start { approx: inner.approx(), exact: &|| &exact, axis, is_coplanar: &|_| false };
        let of_larger = |(triangle, contact): (TriangleId, Contact)| match contact {
            Contact::Ahead(sign) if (self.shell_of[triangle.index()] as usize) < index => sign,
            _ => 0,
        };
        let winding: i64 = assembly.contacts_from(&start, context)?.into_iter().map(of_larger).sum();
        Ok(winding.cmp(&0) == against)
    }

    fn mesh_of(&self, shells: &[&Shell]) -> Result<Mesh> {
        let flat = self.assembly.flat(self.context)?;
        let triangles: Vec<_> =
            shells.iter().flat_map(|it| &it.triangles).map(|it| flat.triangles[it.index()]).collect();
        Ok(IndexedMesh::of_used_vertices(&flat.vertices, &triangles).into())
    }
}
