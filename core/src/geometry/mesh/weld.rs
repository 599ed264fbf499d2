//! Merging vertices that lie within a tolerance of each other.
//!
//! Space is cut into cubes of the tolerance's size. The points of one cube are all close to each other, and
//! only neighbouring cubes can hold further close pairs. A sweep finds those in n log n, however crowded.

use std::array::from_fn;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};

use super::indexed::Mesh;
use super::union_find::Groups;
use super::vertices::Vertices;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::geometry::vector::{Point, describe, divide};
use crate::number::Number;

impl Mesh {
    /// Moves vertices that differ by at most `weld_tolerance` on every axis, directly or through a chain, to
    /// the least of them (by x, then y, then z). Fails if one would move further than the tolerance on an axis.
    pub fn weld(mut self, weld_tolerance: &Number, deadline: Deadline) -> Result<Self> {
        if weld_tolerance.sign().is_lt() {
            return Err(Error::invalid("weld_tolerance", "the tolerance is negative; give 0 or more"));
        }
        let given = self.unwelded.take().unwrap_or(std::mem::take(&mut self.triangles));
        if weld_tolerance.is_zero() {
            self.triangles = given;
            return Ok(self);
        }
        let moved = self.welded_positions(
            &self.vertices.first_at_each_position(deadline)?,
            weld_tolerance,
            deadline,
        )?;
        self.triangles = given.iter().map(|corners| corners.map(|vertex| moved[vertex as usize])).collect();
        self.unwelded = Some(given);
        Ok(self)
    }

    /// For each vertex, the one it moves to. `position` names the first vertex at each one's position.
    pub(crate) fn welded_positions(
        &self,
        position: &[u32],
        tolerance: &Number,
        deadline: Deadline,
    ) -> Result<Vec<u32>> {
        let distinct: Vec<u32> =
            (0..position.len() as u32).filter(|&at| position[at as usize] == at).collect();
        let moved = weld_targets(&self.vertices, &distinct, tolerance, deadline)?;
        Ok(position.iter().map(|&first| moved[first as usize]).collect())
    }
}

/// For each vertex, the one it moves to if only those `chosen` take part.
pub(crate) fn weld_targets(
    vertices: &Vertices,
    chosen: &[u32],
    tolerance: &Number,
    deadline: Deadline,
) -> Result<Vec<u32>> {
    let mut groups = close_groups(vertices, chosen, tolerance, deadline)?;
    let mut targets: Vec<u32> = (0..vertices.len() as u32).collect();
    let mut members: Vec<(u32, u32)> = chosen.iter().map(|&vertex| (groups.lowest(vertex), vertex)).collect();
    members.sort_unstable();
    for group in members.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1) {
        let mut least = (vertices.point(group[0].1), group[0].1);
        for &(_, vertex) in group {
            deadline.check()?;
            least = least.min((vertices.point(vertex), vertex));
        }
        for &(_, vertex) in group {
            deadline.check()?;
            let point = vertices.point(vertex);
            if point.iter().zip(&least.0).any(|(from, to)| (from - to).abs() > *tolerance) {
                let (from, to) = (describe(&point), describe(&least.0));
                let message = format_args!(
                    "a chain of close vertices would move vertex {vertex} from {from} to {to}, which is further \
                     than the tolerance; use a smaller one"
                );
                return Err(Error::invalid("weld_tolerance", message));
            }
            targets[vertex as usize] = least.1;
        }
    }
    Ok(targets)
}

fn close_groups(
    vertices: &Vertices,
    chosen: &[u32],
    tolerance: &Number,
    deadline: Deadline,
) -> Result<Groups> {
    // Each axis numbers the layers of cubes that are in use, so that a cube's name is three small integers.
    let mut layers: [HashMap<Number, u32>; 3] = from_fn(|_| HashMap::new());
    let mut cubes: HashMap<[u32; 3], Vec<u32>> = HashMap::with_capacity(chosen.len());
    let mut groups = Groups::singletons(vertices.len());
    for (turn, &vertex) in chosen.iter().enumerate() {
        deadline.check_turn(turn)?;
        let in_cubes = divide(&vertices.point(vertex), tolerance);
        let cube = from_fn(|axis| {
            let unused = layers[axis].len() as u32;
            *layers[axis].entry(in_cubes[axis].floor()).or_insert(unused)
        });
        let members = cubes.entry(cube).or_default();
        members.push(vertex);
        groups.join(members[0], vertex);
    }

    let beside = layers.map(|layers| {
        let mut beside = vec![[None; 3]; layers.len()];
        for (layer, &name) in &layers {
            beside[name as usize] = [-1, 0, 1].map(|step| layers.get(&(layer + Number::from(step))).copied());
        }
        beside
    });
    for (turn, (cube, members)) in cubes.iter().enumerate() {
        deadline.check_turn(turn)?;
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
                    deadline,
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
    deadline: Deadline,
) -> Result<bool> {
    // Measured along the step, a pair is close if `here + tolerance` is at least `there` on every axis.
    let along = |vertex: u32, reach: &Number| -> Point {
        let point = vertices.point(vertex);
        from_fn(|axis| &point[axis] * Number::from(step[axis]) + reach)
    };
    let tagged = |point: Point, is_there: bool| {
        let [x, y, z] = point;
        ((Reverse(x), is_there), (is_there, y, z))
    };
    let reaches = here.iter().map(|&vertex| tagged(along(vertex, tolerance), false));
    let sweep = deadline
        .sort_by_key(reaches.chain(there.iter().map(|&vertex| tagged(along(vertex, &Number::ZERO), true))))?;

    // Of the reaches passed so far, those that no other exceeds in both y and z. As y rises, z falls.
    let mut staircase: BTreeMap<Number, Number> = BTreeMap::new();
    for (is_there, y, z) in sweep {
        deadline.check()?;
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
