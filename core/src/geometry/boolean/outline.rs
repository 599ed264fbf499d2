//! Finds the outline of a material.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::contacts::Contacts;
use super::cuts::Cuts;
use super::material::{Material, spanning};
use super::regions::Region;
use super::stitching::{Stitched, stitch};
use super::uncut::Uncut;
use crate::error::Result;
use crate::geometry::mesh::instance::TriangleId;
use crate::geometry::mesh::outline::{Facing, Outline, PieceCorner};
use crate::runtime::context::Context;
use crate::runtime::parallel;

impl Material<'_> {
    pub(crate) fn outline(&self, context: Context) -> Result<Outline> {
        let contacts = Contacts::find(&self.assembly, context)?;
        self.outline_from(&contacts, context)
    }

    pub(super) fn outline_from(&self, contacts: &Contacts, context: Context) -> Result<Outline> {
        let assembly = &*self.assembly;
        let cuts = Cuts::new(assembly, contacts, context)?;
        let uncut = Uncut::new(self, &cuts, context)?;
        let regions = self.regions(&cuts.groups, contacts, &uncut, context)?;
        let mut whole = uncut.facings();
        let windings = regions.iter().map(|region| region.windings.clone()).fold(uncut.range(), spanning);
        drop(uncut);
        let kept =
            assembly.topology(context)?.triangles.iter().zip(&whole).filter(|(_, facing)| facing.is_some());
        let Stitched { corners, pieces: of_groups } =
            stitch(regions, kept.map(|(&vertices, _)| vertices), context)?;
        let mut pieces = Vec::new();
        for (group, of_group) in cuts.groups.iter().zip(of_groups) {
            // A triangle that others only touch at its corners, or along its edges, comes back as it was.
            if let [piece] = of_group[..]
                && let vertices = piece.map(|corner| corners[corner as usize].vertex)
                && let Some(facing) = same_triangle(assembly.positions(group[0], context)?, vertices)
            {
                whole[group[0].index()] = Some(facing);
            } else {
                pieces.extend(of_group);
            }
        }
        let corners = without_unused(corners, &mut pieces);
        Ok(Outline { whole, corners, pieces, windings, is_whole_assembly: false })
    }

    fn regions(
        &self,
        groups: &[Vec<TriangleId>],
        contacts: &Contacts,
        uncut: &Uncut,
        context: Context,
    ) -> Result<Vec<Region>> {
        let bytes = AtomicUsize::new(0);
        let region = |group: &Vec<TriangleId>| {
            let region = Region::of(self, group, contacts, uncut, context)?;
            let own: usize = region.corners.iter().map(|corner| corner.point.bytes()).sum();
            context.check_memory(bytes.fetch_add(own, Relaxed) + own).map(|()| region)
        };
        let runs = parallel::map_runs(context, groups.len(), (groups.len() / 256).max(16), |run| {
            groups[run].iter().map(region).collect::<Result<Vec<_>>>()
        })?;
        Ok(runs.into_iter().flatten().collect())
    }
}

/// How a triangle faces, if an outward piece has its three vertices.
fn same_triangle(vertices: [u32; 3], piece: [Option<u32>; 3]) -> Option<Facing> {
    [Facing::Outward, Facing::Inward].into_iter().find(|facing| {
        let [a, b, c] = facing.turned_outward(vertices).map(Some);
        [[a, b, c], [b, c, a], [c, a, b]].contains(&piece)
    })
}

fn without_unused(corners: Vec<PieceCorner>, pieces: &mut [[u32; 3]]) -> Vec<PieceCorner> {
    let mut corners: Vec<Option<PieceCorner>> = corners.into_iter().map(Some).collect();
    let mut new_index = vec![0; corners.len()];
    let mut used = Vec::new();
    for index in pieces.as_flattened_mut() {
        if let Some(corner) = corners[*index as usize].take() {
            new_index[*index as usize] = used.len() as u32;
            used.push(corner);
        }
        *index = new_index[*index as usize];
    }
    used
}
