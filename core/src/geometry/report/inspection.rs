//! A mesh's size, and everything that keeps it from being a sound solid.

use std::cmp::Reverse;

use super::bodies::Bodies;
use super::intersecting_faces::SelfIntersection;
use crate::error::Result;
use crate::geometry::listed::Listed;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::surface_mesh::{Part, degenerate_faces};
use crate::geometry::mesh::topology::{Edge, NONE, Shells, Topology, used_vertices};
use crate::geometry::query::bounds::Bounds;
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::Point;
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// What [`Mesh::inspect`] finds. Vertices at one position are one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inspection {
    /// How many faces it has.
    pub face_count: usize,
    /// How many positions the faces use.
    pub vertex_count: usize,
    /// `None` if it is empty.
    pub bounds: Option<Bounds>,
    /// The unit that its file names, like `"millimeter"`, unless it has been scaled since.
    pub unit: Option<&'static str>,
    /// Its [parts](Mesh::part_names), in order.
    pub parts: Listed<PartExtent>,
    /// The sets of faces that edges join, most faces first.
    pub shells: Listed<Shell>,
    /// The connected sets of edges that are used an odd number of times, most edges first. A closed mesh has none.
    pub holes: Listed<Hole>,
    /// The ends of each edge that is used an even number of times, but more often one way.
    pub miswound_edges: Listed<[Point; 2]>,
    /// The ends of each edge that is used more than twice.
    pub non_manifold_edges: Listed<[Point; 2]>,
    /// The corners at which the faces with an area are not all joined by edges.
    pub non_manifold_vertices: Listed<Point>,
    /// The faces of no area, ascending.
    pub degenerate_faces: Vec<usize>,
    /// The faces with an area that have the corners of an earlier one, ascending.
    pub duplicate_faces: Vec<usize>,
    /// The pairs of faces with an area that meet anywhere but in the corners and edge that they share, ascending.
    pub self_intersections: Listed<SelfIntersection>,
    /// A tiny tolerance for [`Mesh::weld`] that would close it.
    pub weld_tolerance: Option<Number>,
    /// `None` unless it is closed, consistently wound and free of self-intersections.
    pub bodies: Option<Bodies>,
}

/// One of a mesh's parts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PartExtent {
    /// What its file or its caller calls it.
    pub name: Option<String>,
    /// How many faces it has, without those that a repair added.
    pub face_count: usize,
    /// `None` if it is empty.
    pub bounds: Option<Bounds>,
}

/// A set of faces that edges join.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shell {
    /// The lowest of them.
    pub first_face: usize,
    /// How many they are.
    pub face_count: usize,
    /// Whether it has no hole.
    pub is_closed: bool,
    /// Where it is.
    pub bounds: Bounds,
}

/// A connected set of edges that are used an odd number of times.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hole {
    /// How many they are.
    pub edge_count: usize,
    /// Where it is.
    pub bounds: Bounds,
}

/// What [`Mesh::inspect`] does.
pub(crate) fn inspect(mesh: &Mesh, most_listed: usize, context: Context) -> Result<Inspection> {
    let topology = mesh.assembly.prepare(context, || mesh.assembly.topology(context))?;
    let used = used_vertices(&topology.triangles, mesh.assembly.stored_vertex_count());
    let copies = mesh.assembly.copied_faces(context)?;
    let edges = |is_listed: fn(&&Edge) -> bool| {
        let edges = topology.irregular.iter().filter(is_listed);
        let ends = |(turn, edge): (usize, &Edge)| {
            context.check_turn(turn).and(context.check_memory(turn * size_of::<[Point; 2]>()))?;
            Ok(edge.ends.map(|end| mesh.assembly.point(end)))
        };
        let first = edges.clone().take(most_listed).enumerate().map(ends).collect::<Result<_>>();
        first.map(|first| Listed { count: edges.count(), first })
    };
    let closing_weld = if topology.is_closed() { None } else { mesh.closing_weld(context)? };
    let degenerate_faces = degenerate_faces(mesh, context)?;
    let shells = topology.shells();
    let (self_intersections, pinches) = parallel::join(
        context,
        mesh.assembly.is_large(),
        || mesh.assembly.intersecting_faces(&copies, most_listed, context),
        || mesh.assembly.list_pinches(topology, &degenerate_faces, most_listed),
    );
    let self_intersections = self_intersections?;
    let bounds = mesh.assembly.bounds_of(&used, context)?;
    let bounds_bodies = topology.is_balanced() && self_intersections.count == 0;
    Ok(Inspection {
        bodies: bounds_bodies.then(|| mesh.count_bodies(&shells, context)).transpose()?,
        non_manifold_vertices: pinches,
        face_count: mesh.assembly.faces().count(),
        vertex_count: used.len(),
        unit: mesh.unit().map(|unit| unit.name()),
        parts: mesh.list_parts(&bounds, most_listed, context)?,
        bounds,
        shells: mesh.assembly.list_shells(topology, &shells, most_listed, context)?,
        holes: mesh.assembly.list_holes(topology, most_listed, context)?,
        miswound_edges: edges(|edge| edge.is_miswound())?,
        non_manifold_edges: edges(|edge| edge.uses > 2)?,
        degenerate_faces,
        duplicate_faces: copies.iter().map(|&[_, copy]| mesh.assembly.face_of(copy)).collect(),
        self_intersections,
        weld_tolerance: closing_weld,
    })
}

impl Mesh {
    fn list_parts(
        &self,
        of_all: &Option<Bounds>,
        most: usize,
        context: Context,
    ) -> Result<Listed<PartExtent>> {
        let assembly = &*self.assembly;
        let describe = |part: &Part| {
            context.check()?;
            let triangles = || assembly.triangles_of_faces(&part.faces).map(TriangleId::new);
            let mut last_face = None;
            let faces = triangles().map(|triangle| assembly.face_of(triangle));
            let face_count = faces.filter(|&face| last_face.replace(face) != Some(face)).count();
            let bounds = if triangles().len() == assembly.triangle_count() {
                of_all.clone()
            } else {
                assembly.bounds_of(
                    &triangles().flat_map(|it| assembly.find(it).vertices()).collect::<Vec<_>>(),
                    context,
                )?
            };
            Ok(PartExtent { name: part.name.as_deref().map(Into::into), face_count, bounds })
        };
        let parts = self.parts();
        Ok(Listed {
            count: parts.len(),
            first: parts.iter().take(most).map(describe).collect::<Result<_>>()?,
        })
    }
}

impl Assembly {
    /// The `most` largest sets, each with its bounds. `members` has each vertex of a set, with that set.
    fn largest(
        &self,
        sizes: &[usize],
        members: impl Iterator<Item = (u32, u32)>,
        most: usize,
        context: Context,
    ) -> Result<Vec<(usize, Bounds)>> {
        let mut sets: Vec<usize> = (0..sizes.len()).collect();
        sets.sort_by_key(|&set| Reverse(sizes[set]));
        sets.truncate(most);
        context.check_memory(sets.len() * 2 * size_of::<Bounds>())?;
        let mut rank = vec![usize::MAX; sizes.len()];
        let mut vertices = vec![Vec::new(); sets.len()];
        sets.iter().enumerate().for_each(|(place, &set)| rank[set] = place);
        let mut last_set = vec![NONE; self.stored_vertex_count()];
        for (vertex, set) in
            members.filter(|&(vertex, set)| std::mem::replace(&mut last_set[vertex as usize], set) != set)
        {
            vertices.get_mut(rank[set as usize]).into_iter().for_each(|list| list.push(vertex));
        }
        let bounded = |(set, vertices): (usize, Vec<u32>)| {
            Ok((set, self.bounds_of(&vertices, context)?.expect("no set is empty")))
        };
        sets.into_iter().zip(vertices).map(bounded).collect()
    }

    fn list_pinches(&self, topology: &Topology, degenerate_faces: &[usize], most: usize) -> Listed<Point> {
        let mut has_area = vec![true; self.triangle_count()];
        degenerate_faces
            .iter()
            .for_each(|&face| has_area[self.triangles_of_faces(&(face..face + 1))].fill(false));
        let pinches = topology.pinched_vertices(&has_area, self.stored_vertex_count());
        Listed {
            count: pinches.len(),
            first: pinches.into_iter().take(most).map(|vertex| self.point(vertex)).collect(),
        }
    }

    fn list_shells(
        &self,
        topology: &Topology,
        shells: &Shells,
        most: usize,
        context: Context,
    ) -> Result<Listed<Shell>> {
        let count = shells.first_triangles.len();
        let mut sizes = vec![0; count];
        let mut last_face = vec![usize::MAX; count];
        let mut is_closed = vec![true; count];
        let in_shells = || {
            self.triangle_ids().zip(shells.of_triangle.iter().copied()).filter(|&(_, shell)| shell != NONE)
        };
        for (face, shell) in in_shells().map(|(triangle, shell)| (self.face_of(triangle), shell as usize)) {
            sizes[shell] += usize::from(std::mem::replace(&mut last_face[shell], face) != face);
        }
        topology
            .open_edges()
            .for_each(|edge| is_closed[shells.of_triangle[edge.triangle as usize] as usize] = false);
        let members = in_shells()
            .flat_map(|(triangle, shell)| topology.triangles[triangle.index()].map(|vertex| (vertex, shell)));
        let describe = |(shell, bounds): (usize, Bounds)| Shell {
            first_face: self.face_of(TriangleId::new(shells.first_triangles[shell])),
            face_count: sizes[shell],
            is_closed: is_closed[shell],
            bounds,
        };
        Ok(Listed {
            count,
            first: self.largest(&sizes, members, most, context)?.into_iter().map(describe).collect(),
        })
    }

    fn list_holes(&self, topology: &Topology, most: usize, context: Context) -> Result<Listed<Hole>> {
        let mut sets = UnionFind::singletons(self.stored_vertex_count());
        topology.open_edges().for_each(|edge| sets.join(edge.ends[0], edge.ends[1]));
        let mut hole_at = vec![NONE; self.stored_vertex_count()];
        let mut sizes = Vec::new();
        let mut members = Vec::new();
        for edge in topology.open_edges() {
            let hole = &mut hole_at[sets.lowest(edge.ends[0]) as usize];
            if *hole == NONE {
                *hole = sizes.len() as u32;
                sizes.push(0);
            }
            sizes[*hole as usize] += 1;
            members.extend(edge.ends.map(|end| (end, *hole)));
        }
        let holes = self.largest(&sizes, members.into_iter(), most, context)?.into_iter();
        Ok(Listed {
            count: sizes.len(),
            first: holes.map(|(hole, bounds)| Hole { edge_count: sizes[hole], bounds }).collect(),
        })
    }
}
