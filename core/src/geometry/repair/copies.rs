//! Faces that repeat others, and that the mesh is better without.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet};

use super::Draft;
use crate::error::Result;
use crate::geometry::mesh::assembly::Assembly;
use crate::geometry::mesh::topology::NONE;
use crate::geometry::union_find::UnionFind;
use crate::runtime::context::Context;

/// A face, as its triangles.
type Triangles = Range<usize>;
/// A face's edges, and how much more often it uses each upwards.
type Border = Vec<([u32; 2], i32)>;

pub(super) struct Copies {
    /// Faces that lie back to back. The first stands for both until it is known which way it should face.
    pub(super) twins: Vec<[Triangles; 2]>,
    pub(super) repeats: Vec<Triangles>,
}

/// Whether a face repeats another that has its corners in the opposite order.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    SameWay,
    EitherWay,
}

impl Copies {
    pub(super) fn take_out_of(draft: &mut Draft, assembly: &Assembly, context: Context) -> Result<Self> {
        let mut copies = Self { twins: doubled_faces(assembly, context)?, repeats: Vec::new() };
        copies.blank(draft, context)?;
        // A wall that two bodies share is there once each way, so repeats in one direction are judged first.
        for likeness in [Likeness::SameWay, Likeness::EitherWay] {
            let with_twin: HashSet<usize> = copies.twins.iter().map(|[first, _]| first.start).collect();
            for mut alike in harmful_repeats(draft, assembly, likeness, context)? {
                let first = alike.remove(0);
                let own = border(&draft.triangles()[first.clone()]);
                let back = alike.iter().position(|face| border(&draft.triangles()[face.clone()]) != own);
                copies.twins.extend(
                    back.filter(|_| !with_twin.contains(&first.start)).map(|at| [first, alike.remove(at)]),
                );
                copies.repeats.extend(alike);
            }
            copies.blank(draft, context)?;
        }
        Ok(copies)
    }

    fn blank(&self, draft: &mut Draft, context: Context) -> Result<()> {
        let faces = self.twins.iter().map(|[_, second]| second).chain(&self.repeats);
        draft.edit(context, |triangles| faces.for_each(|face| triangles[face.clone()].fill([0; 3])))
    }
}

/// The sets of faces that are alike, in each joined patch of such sets that has fewer bad edges with one of each.
fn harmful_repeats(
    draft: &Draft,
    assembly: &Assembly,
    likeness: Likeness,
    context: Context,
) -> Result<Vec<Vec<Triangles>>> {
    let topology = &draft.topology;
    let is_plain = |triangle: usize| topology.neighbours(triangle).filter(|&(_, agrees)| agrees).count() == 3;
    let mut by_border: BTreeMap<Border, Vec<Triangles>> = BTreeMap::new();
    for (turn, face) in assembly.faces().filter(|face| !face.clone().all(is_plain)).enumerate() {
        context.check_turn(turn)?;
        let own = border(&draft.triangles()[face.clone()]);
        let key = if likeness == Likeness::EitherWay { reversed(&own).min(own) } else { own };
        by_border.entry(key).or_default().push(face);
    }
    let sets: Vec<_> =
        by_border.into_iter().filter(|(border, faces)| !border.is_empty() && faces.len() > 1).collect();

    let mut patches = UnionFind::singletons(sets.len());
    let mut sets_along: HashMap<[u32; 2], Vec<u32>> = HashMap::new();
    for (set, (border, _)) in (0..).zip(&sets) {
        for (ends, _) in border {
            let along = sets_along.entry(*ends).or_default();
            along.push(set);
            patches.join(along[0], set);
        }
    }
    let mut mended_edges = vec![0; sets.len()];
    for (ends, along) in sets_along {
        let edge =
            topology.irregular.binary_search_by_key(&ends, |edge| edge.ends).map(|at| topology.irregular[at]);
        let (uses, excess) = edge.map_or((2, 0), |edge| (edge.uses as usize, edge.excess));
        let spare: usize = along.iter().map(|&set| sets[set as usize].1.len() - 1).sum();
        let left = uses.saturating_sub(spare);
        // An edge that only copies of one face use is a border already.
        let is_bad = uses % 2 == 1 || excess != 0 || left == 1;
        mended_edges[patches.lowest(along[0]) as usize] += i64::from(is_bad) - i64::from(left % 2 == 1);
    }
    let harmful = (0..).zip(sets).filter(|&(set, _)| mended_edges[patches.lowest(set) as usize] > 0);
    Ok(harmful.map(|(_, (_, faces))| faces).collect())
}

/// The pairs of faces in the shells whose every face is doubled back to back.
pub(super) fn doubled_faces(assembly: &Assembly, context: Context) -> Result<Vec<[Triangles; 2]>> {
    let topology = assembly.topology(context)?;
    let shells = topology.shells();
    let mut faces_of: Vec<Vec<Triangles>> = vec![Vec::new(); shells.first_triangles.len()];
    // Such a shell has just two faces, or else edges that are used four times.
    let mut is_suspect = vec![false; faces_of.len()];
    topology
        .irregular
        .iter()
        .for_each(|edge| is_suspect[shells.of_triangle[edge.triangle as usize] as usize] |= edge.uses >= 4);
    for face in assembly.faces() {
        if let Some(&shell) = shells.of_triangle[face.clone()].iter().find(|&&shell| shell != NONE)
            && (is_suspect[shell as usize] || faces_of[shell as usize].len() <= 2)
        {
            faces_of[shell as usize].push(face);
        }
    }

    let mut pairs = Vec::new();
    for (faces, _) in
        faces_of.into_iter().zip(is_suspect).filter(|(faces, is_suspect)| *is_suspect || faces.len() == 2)
    {
        let mut single = HashMap::<_, Vec<Triangles>>::new();
        let mut found = Vec::new();
        for (turn, face) in faces.into_iter().enumerate() {
            context.check_turn(turn)?;
            let own = border(&topology.triangles[face.clone()]);
            match single.get_mut(&reversed(&own)).and_then(Vec::pop) {
                Some(twin) => found.push([twin, face]),
                None if own.is_empty() => {}
                None => single.entry(own).or_default().push(face),
            }
        }
        if single.values().all(Vec::is_empty) {
            pairs.extend(found);
        }
    }
    Ok(pairs)
}

/// The diagonals of a polygon cancel, so it does not matter how it was split.
fn border(triangles: &[[u32; 3]]) -> Border {
    let mut edges = BTreeMap::new();
    for (from, to) in triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        *edges.entry([from.min(to), from.max(to)]).or_insert(0) += to.cmp(&from) as i32;
    }
    edges.into_iter().filter(|&(_, excess)| excess != 0).collect()
}

fn reversed(border: &Border) -> Border {
    border.iter().map(|&(ends, excess)| (ends, -excess)).collect()
}
