//! Booleans: an outline as a mesh of its own.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::contacts::Contacts;
use super::fill_rule::FillRule;
use super::material::{Material, Operand};
use super::rounds::rounds_of;
use crate::error::Result;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::mesh::instance::Instance;
use crate::geometry::mesh::outline::{Facing, Outline};
use crate::geometry::mesh::vertices::Vertices;
use crate::runtime::context::Context;
use crate::runtime::parallel;

pub(crate) struct Carved {
    pub(crate) mesh: Mesh,
    /// The indices of the subtracted meshes that share a volume with the first.
    pub(crate) cuts: Vec<usize>,
}

/// What [`Mesh::union`] does.
pub(crate) fn union(given: &Mesh, context: Context) -> Result<Mesh> {
    let (unplaced, map) = given.unplaced();
    let outline = given.kept_outline(context)?;
    let build = || Ok(outline.to_mesh(&unplaced.assembly, context)?.assembly);
    let mesh = if outline.is_whole_assembly {
        unplaced.clone()
    } else {
        Arc::clone(unplaced.assembly.outline_assembly.get_or_build(context, build)?).into()
    };
    Ok(map.map_or_else(|| Ok(mesh.clone()), |map| mesh.placed_within(map, context))?.labelled_as(given))
}

impl Mesh {
    /// The outline of this mesh's material, less that of `subtract`, and within each of `intersect`.
    pub(crate) fn carved<'a>(
        &self,
        subtract: &'a [Self],
        intersect: &'a [Self],
        context: Context,
    ) -> Result<Carved> {
        let operands = |key: &str, list: &'a [Self]| {
            let operand = |(index, mesh)| {
                FillRule::of(mesh, context)
                    .map(|rule| (mesh, rule))
                    .map_err(|error| error.about(format_args!("{key}[{index}]")))
            };
            list.iter().enumerate().map(operand).collect::<Result<Vec<_>>>()
        };
        let (cutters, limits) = (operands("subtract", subtract)?, operands("intersect", intersect)?);
        let rounds = rounds_of(subtract, self.assembly.triangle_count(), context)?;
        let cutters = |round: &[usize]| Vec::from_iter(round.iter().map(|&at| cutters[at]));
        let mut carved = Carved { mesh: self.clone(), cuts: Vec::new() };
        for (turn, round) in rounds.iter().enumerate() {
            let limits = if turn + 1 == rounds.len() { &limits[..] } else { &[] };
            let Carved { mesh, mut cuts } = carved.mesh.carved_at_once(&cutters(round), limits, context)?;
            // Earlier rounds may have taken all that a cutter shares with the mesh.
            if turn > 0 && cuts.len() < round.len() {
                cuts = self.carved_at_once(&cutters(round), &[], context)?.cuts;
            }
            carved.cuts.extend(cuts.into_iter().map(|at| round[at]));
            carved.mesh = mesh;
        }
        Ok(carved)
    }

    /// The same in one step, so that no corner is computed from another.
    fn carved_at_once(
        &self,
        subtract: &[Operand],
        intersect: &[Operand],
        context: Context,
    ) -> Result<Carved> {
        let operands = [&[(self, FillRule::of(self, context)?)], subtract, intersect].concat();
        // The expression is asked about both sides of every piece of every face, and so about every cell.
        let has_cut: Vec<AtomicBool> = subtract.iter().map(|_| false.into()).collect();
        let expression = |inside: &[bool]| {
            let (subtracted, intersected) = inside[1..].split_at(subtract.len());
            for (_, has_cut) in subtracted.iter().zip(&has_cut).filter(|(is_in, _)| inside[0] && **is_in) {
                has_cut.store(true, Relaxed);
            }
            inside[0] && !subtracted.contains(&true) && !intersected.contains(&false)
        };
        let mut mesh = Material::new(&operands, &expression)?.to_mesh(context)?.labelled_as(self);
        mesh.tolerance = operands.iter().map(|(mesh, _)| mesh.tolerance.clone()).max().unwrap_or_default();
        Ok(Carved { mesh, cuts: (0..subtract.len()).filter(|&at| has_cut[at].load(Relaxed)).collect() })
    }

    /// The [outline](Self::union), or the mesh as it is if that is the same, which keeps its trees.
    pub(crate) fn outline_or_itself(&self, context: Context) -> Result<Self> {
        let outline = self.kept_outline(context)?;
        let is_own =
            self.assembly.only().is_some() && outline.whole.iter().all(|it| *it == Some(Facing::Outward));
        if is_own { Ok(self.clone()) } else { union(self, context) }
    }

    /// The outlines of where the winding number of a closed, consistently wound mesh is above zero, and below it.
    pub(crate) fn split_by_sign(&self, context: Context) -> Result<[Self; 2]> {
        let contacts = Contacts::find(&self.assembly, context)?;
        let outline = |rule| {
            Material::of_one(self, rule).outline_from(&contacts, context)?.to_mesh(&self.assembly, context)
        };
        let (above, below) = parallel::join(
            context,
            self.assembly.is_large(),
            || outline(FillRule::Positive),
            || outline(FillRule::Negative),
        );
        Ok([above?, below?])
    }

    /// Saves the search for contacts, for a caller that has found that no two triangles meet.
    pub(crate) fn keep_outline_without_contacts(&self, context: Context) -> Result<()> {
        let (unplaced, _) = self.unplaced();
        let find = || {
            Material::of_one(unplaced, FillRule::of(self, context)?)
                .outline_from(&Contacts::default(), context)
        };
        unplaced.assembly.outline.get_or_build(context, find).map(drop)
    }

    /// The outline of its material before it was [placed](Self::unplaced). It is found once, and kept.
    pub(crate) fn kept_outline(&self, context: Context) -> Result<&Outline> {
        let (unplaced, _) = self.unplaced();
        let find = || Material::of_one(unplaced, FillRule::of(self, context)?).outline(context);
        unplaced.assembly.outline.get_or_build(context, find)
    }
}

impl Material<'_> {
    pub(crate) fn to_mesh(&self, context: Context) -> Result<Mesh> {
        self.outline(context)?.to_mesh(&self.assembly, context)
    }
}

impl Outline {
    /// `assembly` is the one that it was found for.
    pub(crate) fn to_mesh(&self, assembly: &Assembly, context: Context) -> Result<Mesh> {
        let mut vertices = Vertices::default();
        let mut new_index = vec![None; assembly.stored_vertex_count()];
        let mut copy = |vertex: u32, vertices: &mut Vertices| {
            *new_index[vertex as usize].get_or_insert_with(|| {
                vertices.push(assembly.compact_point(vertex));
                vertices.len() as u32 - 1
            })
        };
        let mut triangles = Vec::with_capacity(self.whole.len() + self.pieces.len());
        for (triangle, facing) in assembly.triangle_ids().zip(&self.whole) {
            context.check_turn(triangle.index()).and(context.check_memory(vertices.bytes()))?;
            if let Some(facing) = facing {
                let [a, b, c] = facing.turned_outward(assembly.positions(triangle, context)?);
                triangles.push([copy(a, &mut vertices), copy(b, &mut vertices), copy(c, &mut vertices)]);
            }
        }
        let mut of_corner = Vec::with_capacity(self.corners.len());
        for corner in &self.corners {
            context.check_turn(of_corner.len()).and(context.check_memory(vertices.bytes()))?;
            of_corner.push(match corner.vertex {
                Some(vertex) => copy(vertex, &mut vertices),
                None => {
                    vertices.push(corner.point.to_point().map(|it| vertices.in_own_base(it.lowest_terms())));
                    vertices.len() as u32 - 1
                }
            });
        }
        triangles.extend(self.pieces.iter().map(|piece| piece.map(|corner| of_corner[corner as usize])));

        let mut mesh = IndexedMesh::new(vertices, triangles);
        if let Some(Instance { mesh: source, placement: None, .. }) = assembly.only()
            && !self.whole.contains(&None)
            && self.pieces.is_empty()
        {
            mesh.share_bvh_of(source);
        }
        Mesh::of_outline(mesh, context)
    }
}

impl Mesh {
    /// Whether it is the result of a boolean.
    pub(crate) fn is_known_outline(&self) -> bool {
        self.unplaced().0.assembly.outline.get().is_some_and(|outline| outline.is_whole_assembly)
    }

    /// An outline is its own, which saves the search when it is weighed or measured to.
    pub(crate) fn of_outline(mut mesh: IndexedMesh, context: Context) -> Result<Self> {
        let own = Outline {
            whole: vec![Some(Facing::Outward); mesh.triangles.len()],
            corners: Vec::new(),
            pieces: Vec::new(),
            windings: 0..=i64::from(!mesh.triangles.is_empty()),
            is_whole_assembly: true,
        };
        mesh.has_distinct_vertices = true;
        let mesh = Self::from(mesh);
        mesh.assembly.outline.get_or_build(context, || Ok(own))?;
        Ok(mesh)
    }
}
