//! The connected bodies of an outline. Two that share only an edge or a corner are two.

use std::cmp::Ordering;

use foldhash::HashMap;

use crate::error::Result;
use crate::geometry::boolean::operations::union;
use crate::geometry::homogeneous::Homogeneous;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::planar::Plane;
use crate::geometry::predicates::orientation::orient3d;
use crate::geometry::query::points::winding::{Contact, Start};
use crate::geometry::union_find::UnionFind;
use crate::number::{Approx, Number, Ring};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// Some shells of an outline.
pub(crate) struct Component<'a> {
    outline: &'a IndexedMesh,
    triangles: Vec<u32>,
    /// In the outline's own frame.
    pub(crate) volume: Approx,
}

impl<'a> Component<'a> {
    /// Each body with its cavities. The outline must be unplaced.
    pub(crate) fn all(outline: &'a Mesh, context: Context) -> Result<Vec<Self>> {
        let mesh = outline.indexed();
        let mut sets = joined_across_material(mesh, context)?;
        let shell_of: Vec<u32> =
            (0..mesh.triangles.len() as u32).map(|triangle| sets.lowest(triangle)).collect();
        let mut order: Vec<u32> = (0..shell_of.len() as u32).collect();
        order.sort_by_key(|&triangle| shell_of[triangle as usize]);
        let lists: Vec<&[u32]> =
            order.chunk_by(|&a, &b| shell_of[a as usize] == shell_of[b as usize]).collect();
        let shells = parallel::map(context, lists.len(), |at| Self::of_shell(mesh, lists[at], context))?;
        let (mut bodies, cavities): (Vec<_>, Vec<_>) =
            shells.into_iter().partition(|shell| shell.volume.value() > 0.0);
        for mut cavity in cavities {
            // Of the shells that enclose it, the innermost is its own body's.
            let mut windings = HashMap::default();
            for (triangle, sign) in crossings_from(outline, TriangleId(cavity.triangles[0]), context)? {
                if let Ok(body) =
                    bodies.binary_search_by_key(&shell_of[triangle.index()], |it| it.triangles[0])
                {
                    *windings.entry(body).or_insert(0) += sign;
                }
            }
            let around: Vec<usize> =
                windings.into_iter().filter_map(|(body, winding)| (winding != 0).then_some(body)).collect();
            let depth = |body: usize| {
                let crossings = crossings_from(outline, TriangleId(bodies[body].triangles[0]), context)?;
                let is_of_other = |it: &&(TriangleId, i64)| {
                    around
                        .iter()
                        .any(|&other| other != body && bodies[other].triangles[0] == shell_of[it.0.index()])
                };
                Result::Ok((crossings.iter().filter(is_of_other).map(|it| it.1).sum::<i64>(), body))
            };
            let depths =
                around.iter().map(|&body| if around.len() == 1 { Ok((0, body)) } else { depth(body) });
            let (_, body) =
                depths.collect::<Result<Vec<_>>>()?.into_iter().max().expect("a cavity lies in a body");
            bodies[body].triangles.append(&mut cavity.triangles);
            bodies[body].volume = bodies[body].volume.plus(&cavity.volume);
        }
        Ok(bodies)
    }

    /// The value of its volume has the true sign, even if it underflows.
    fn of_shell(outline: &'a IndexedMesh, triangles: &[u32], context: Context) -> Result<Self> {
        context.check()?;
        let [apex, ..] = outline.approx_corners(triangles[0] as usize);
        let cones = triangles.iter().map(|&triangle| outline.approx_corners(triangle as usize));
        let total = cones.fold(Approx::ZERO, |total, [a, b, c]| total.plus(&orient3d(&apex, &a, &b, &c)));
        let mut shell =
            Self { outline, triangles: triangles.to_vec(), volume: total.over(Approx::near(6.0)) };
        if !shell.volume.certainly_nonzero() {
            let volume = shell.to_mesh(context)?.placed_outline(context)?.volume(3, context)?;
            let size = volume.approximate().abs().max(f64::MIN_POSITIVE);
            shell.volume = Approx::near(size * f64::from(volume.sign() as i8)).with_share_of_error(1e-5);
        }
        Ok(shell)
    }

    pub(crate) fn to_mesh(&self, context: Context) -> Result<Mesh> {
        let triangles: Vec<[u32; 3]> =
            self.triangles.iter().map(|&it| self.outline.triangles[it as usize]).collect();
        Mesh::of_outline(IndexedMesh::of_used_vertices(&self.outline.vertices, &triangles), context)
    }
}

fn joined_across_material(mesh: &IndexedMesh, context: Context) -> Result<UnionFind> {
    let mut sets = UnionFind::singletons(mesh.triangles.len());
    for triangle in 0..mesh.triangles.len() {
        context.check_turn(triangle)?;
        for side in 0..3 {
            sets.join(triangle as u32, partner_across_material(mesh, triangle, side, context)?);
        }
    }
    Ok(sets)
}

/// The triangle that this one meets first on turning about one of its sides through the material. The mesh must be
/// closed and wound outward, with distinct vertices.
pub(crate) fn partner_across_material(
    mesh: &IndexedMesh,
    triangle: usize,
    side: usize,
    context: Context,
) -> Result<u32> {
    let [from, to, apex] = [0, 1, 2].map(|next| mesh.triangles[triangle][(side + next) % 3]);
    let apex_of =
        |other: usize| mesh.triangles[other].into_iter().find(|&it| it != from && it != to).unwrap_or(apex);
    let side_of = |face: u32, point: u32| mesh.vertices.orientation([from, to, face, point], context);
    // Faces alternate around an edge, so the first is one that runs along it the other way.
    let runs_back = |&other: &usize| {
        (0..3).any(|at| [0, 1].map(|next| mesh.triangles[other][(at + next) % 3]) == [to, from])
    };
    let mut others = mesh.topology(context)?.around(triangle, side).filter(runs_back);
    let mut first = others.next().expect("the mesh is closed");
    for other in others {
        let order: Ordering = side_of(apex, apex_of(other))?.cmp(&side_of(apex, apex_of(first))?);
        if order.then(side_of(apex_of(other), apex_of(first))?).is_lt() {
            first = other;
        }
    }
    Ok(first as u32)
}

/// The other triangles that a ray from within this one crosses, each with what it adds to the winding number.
fn crossings_from(outline: &Mesh, triangle: TriangleId, context: Context) -> Result<Vec<(TriangleId, i64)>> {
    let corners = outline.assembly.corners(triangle).each_ref().map(Homogeneous::from);
    let (plane, _) = Plane::through(corners.each_ref()).expect("it has an area");
    let inner = Homogeneous::inner_point(&corners);
    let exact: [Number; 3] = inner.to_point();
    let start = Start {
        approx: inner.approx(),
        exact: &|| &exact,
        axis: plane.axis,
        is_coplanar: &|it| it == triangle,
    };
    let ahead =
        |(other, contact)| if let Contact::Ahead(sign) = contact { Some((other, sign)) } else { None };
    Ok(outline.assembly.contacts_from(&start, context)?.into_iter().filter_map(ahead).collect())
}

/// What [`Mesh::bodies`] does.
pub(crate) fn bodies(given: &Mesh, context: Context) -> Result<Mesh> {
    let outline = union(given, context)?;
    let (unplaced, map) = outline.unplaced();
    let mut components = Component::all(unplaced, context)?;
    components.sort_by(|a, b| b.volume.value().total_cmp(&a.volume.value()));
    let body =
        |at: usize| Result::Ok(components[at].to_mesh(context)?.with_name(&format!("body {}", at + 1)));
    let mut bodies = Mesh::joined(&parallel::map(context, components.len(), body)?)?.into_one_file();
    if let Some(map) = map {
        bodies = bodies.placed_within(map, context)?;
    }
    bodies = bodies.labelled_as(given);
    bodies.linkage = None;
    Ok(bodies)
}
