//! Merging vertices that lie within a tolerance of each other.
//!
//! Space is cut into cubes of the tolerance's size. The points of one cube are all close to each other, and
//! only neighbouring cubes can hold further close pairs. A sweep finds those in n log n, however crowded.

use std::array::from_fn;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::Mesh;
use super::indexed::{IndexedMesh, renumbered};
use super::topology::used_vertices;
use super::vertices::Vertices;
use crate::error::{Error, Result};
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::{Point, decimals, divide};
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::sort::sorted_by_key;

/// What [`Mesh::weld`] does.
pub(crate) fn weld(given: Mesh, weld_tolerance: &Number, context: Context) -> Result<Mesh> {
    if weld_tolerance.sign().is_lt() {
        return Err(Error::invalid("weld_tolerance", "the tolerance is negative; give 0 or more"));
    }
    let mesh = given.assembly.flattened(context)?;
    Ok(given.remade(mesh.welded(mesh.before_welding(), weld_tolerance, context)?))
}

impl IndexedMesh {
    /// This mesh with `triangles`, which are its own before or after an earlier weld, welded.
    pub(super) fn welded(
        &self,
        triangles: &Arc<Vec<[u32; 3]>>,
        tolerance: &Number,
        context: Context,
    ) -> Result<Self> {
        let mut welded = Self::new(Arc::clone(&self.vertices), Vec::new());
        welded.triangles = Arc::clone(triangles);
        if !tolerance.is_zero() {
            let at_firsts = self.at_first_positions(triangles, context)?;
            let moved =
                self.weld_targets(&used_vertices(&at_firsts, self.vertices.len()), tolerance, context)?;
            welded.triangles = Arc::new(renumbered(&at_firsts, &moved));
            welded.has_distinct_vertices = self.has_distinct_vertices;
        }
        welded.labels = self.labels.clone();
        welded.unwelded = Some(Arc::clone(self.before_welding()));
        Ok(welded)
    }

    /// For each vertex, the one it moves to if only those `chosen` take part.
    pub(super) fn weld_targets(
        &self,
        chosen: &[u32],
        tolerance: &Number,
        context: Context,
    ) -> Result<Vec<u32>> {
        let vertices = &*self.vertices;
        let mut groups = close_groups(vertices, chosen, tolerance, context)?;
        let mut targets: Vec<u32> = (0..vertices.len() as u32).collect();
        let mut members: Vec<(u32, u32)> =
            chosen.iter().map(|&vertex| (groups.lowest(vertex), vertex)).collect();
        members.sort_unstable();
        for group in members.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
            let mut least = (vertices.point(group[0].1), group[0].1);
            for &(_, vertex) in group {
                context.check()?;
                least = least.min((vertices.point(vertex), vertex));
            }
            for &(_, vertex) in group {
                context.check()?;
                let point = vertices.point(vertex);
                if point.iter().zip(&least.0).any(|(from, to)| (from - to).abs() > *tolerance) {
                    let number = self.number_of(vertex);
                    let [from, to] = [&point, &least.0].map(|it| decimals(it).join(", "));
                    let message = format_args!(
                        "a chain of close vertices would move vertex {number} from ({from}) to ({to}), which is \
                         further than the tolerance; use a smaller one"
                    );
                    return Err(Error::invalid("weld_tolerance", message));
                }
                targets[vertex as usize] = least.1;
            }
        }
        Ok(targets)
    }
}

fn close_groups(
    vertices: &Vertices,
    chosen: &[u32],
    tolerance: &Number,
    context: Context,
) -> Result<UnionFind> {
    // Each axis numbers the layers of cubes that are in use, so that a cube's name is three small integers.
    let mut layers: [HashMap<Number, u32>; 3] = from_fn(|_| HashMap::new());
    let mut cubes: HashMap<[u32; 3], Vec<u32>> = HashMap::with_capacity(chosen.len());
    let mut groups = UnionFind::singletons(vertices.len());
    let mut bytes = 0;
    for (turn, &vertex) in chosen.iter().enumerate() {
        context.check_turn(turn).and(context.check_memory(bytes))?;
        let in_cubes = divide(&vertices.point(vertex), tolerance);
        let cube = from_fn(|axis| {
            let unused = layers[axis].len() as u32;
            *layers[axis].entry(in_cubes[axis].floor()).or_insert_with_key(|layer| {
                bytes += layer.bytes();
                unused
            })
        });
        let members = cubes.entry(cube).or_default();
        members.push(vertex);
        groups.join(members[0], vertex);
    }

    let mut beside = layers.each_ref().map(|layers| vec![[None; 3]; layers.len()]);
    for (layers, beside) in layers.into_iter().zip(&mut beside) {
        for (turn, (layer, &name)) in layers.iter().enumerate() {
            context.check_turn(turn)?;
            beside[name as usize] = [-1, 0, 1].map(|step| layers.get(&(layer + Number::from(step))).copied());
        }
    }
    for (turn, (cube, members)) in cubes.iter().enumerate() {
        context.check_turn(turn)?;
        // Counting in base 3, the neighbours after the cube itself: each pair of cubes comes up once.
        for sides in (14..27).map(|way: usize| [way / 9, way / 3 % 3, way % 3]) {
            let layer = |axis: usize| beside[axis][cube[axis] as usize][sides[axis]];
            let (Some(x), Some(y), Some(z)) = (layer(0), layer(1), layer(2)) else { continue };
            if let Some(others) = cubes.get(&[x, y, z])
                && groups.lowest(members[0]) != groups.lowest(others[0])
                && any_close(
                    vertices,
                    [members, others],
                    sides.map(|side| side as i64 - 1),
                    tolerance,
                    context,
                )?
            {
                groups.join(members[0], others[0]);
            }
        }
    }
    Ok(groups)
}

/// Whether a point of one cube is close to a point of the cube that lies `step` from it.
fn any_close(
    vertices: &Vertices,
    [here, there]: [&[u32]; 2],
    step: [i64; 3],
    tolerance: &Number,
    context: Context,
) -> Result<bool> {
    context.check_memory(6 * here.len() * tolerance.bytes())?;
    // Measured along the step, a pair is close if `here + tolerance` is at least `there` on every axis.
    let along = |vertex: u32, offset: &Number| -> Point {
        let point = vertices.point(vertex);
        from_fn(|axis| &point[axis] * Number::from(step[axis]) + offset)
    };
    let tagged = |point: Point, is_there: bool| {
        let [x, y, z] = point;
        ((Reverse(x), is_there), (is_there, y, z))
    };
    let raised = here.iter().map(|&vertex| tagged(along(vertex, tolerance), false));
    let sweep = sorted_by_key(
        context,
        raised.chain(there.iter().map(|&vertex| tagged(along(vertex, &Number::ZERO), true))),
    )?;

    // Of the reaches passed so far, those that no other exceeds in both y and z. As y rises, z falls.
    let mut staircase: BTreeMap<Number, Number> = BTreeMap::new();
    for (is_there, y, z) in sweep {
        context.check()?;
        let is_covered = staircase.range(&y..).next().is_some_and(|(_, highest)| *highest >= z);
        if is_there && is_covered {
            return Ok(true);
        }
        if !is_there && !is_covered {
            while let Some((lower, _)) =
                staircase.range(..=&y).next_back().filter(|(_, height)| **height <= z)
            {
                staircase.remove(&lower.clone());
            }
            staircase.insert(y, z);
        }
    }
    Ok(false)
}
