//! What a call asks of a robot: its pose, the pairs of links that need no check, and the motion of one joint.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::error::{excerpt, quoted_excerpts};
use crate::geometry::mesh::linkage::{Freedom, Linkage, PosedJoint};
use crate::geometry::vector::scaled;
use crate::service::{Argument, Failure, Reader, Within};
use crate::{Mesh, Motion, Number};

#[derive(Default)]
pub struct JointValues(pub(super) Vec<(String, Number)>);

impl Argument for JointValues {
    const IS_CONTAINER: bool = true;

    fn read(reader: &mut Reader) -> Result<Self, Failure> {
        let mut values = Vec::new();
        let mut names = HashSet::default();
        reader.object(|reader, name| {
            reader.hold(128 + 2 * name.len())?;
            if !names.insert(name.to_string()) {
                return Err(Failure::invalid("this joint is given twice; keep one").within(excerpt(&name)));
            }
            values.push((name.to_string(), Number::read(reader).within(excerpt(&name))?));
            Ok(())
        })?;
        Ok(Self(values))
    }
}

impl JsonSchema for JointValues {
    fn schema_name() -> Cow<'static, str> {
        "JointValues".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "object"})
    }
}

/// The parts of an assembly, if they are a robot's links.
pub struct Links<'a> {
    linkage: &'a Linkage,
    /// The link that each part is.
    of_part: Vec<usize>,
    /// The pairs of rigid groups that a joint joins.
    joined: HashSet<[u32; 2]>,
}

/// One joint's way from its present value to another.
pub struct JointMotion {
    /// A turn goes round at most once.
    pub motion: Motion,
    /// Whether each part moves.
    pub carries: Vec<bool>,
    pub start: Number,
    /// What the motion adds to the value, and what the whole way does.
    pub step: Number,
    pub whole_step: Number,
}

impl<'a> Links<'a> {
    pub fn of(parts: &'a [Mesh]) -> Option<Self> {
        let linkage = parts.first()?.linkage.as_deref()?;
        let index_of: HashMap<&str, usize> = linkage.link_names.iter().map(|it| &**it).zip(0..).collect();
        let groups = linkage.joints.iter().map(|joint| joint.links.map(|link| linkage.rigid_groups[link]));
        Some(Self {
            of_part: parts.iter().map(|part| index_of.get(part.name()?).copied()).collect::<Option<_>>()?,
            joined: groups.flat_map(|[a, b]| [[a, b], [b, a]]).collect(),
            linkage,
        })
    }

    /// Whether at most one joint that moves lies between two parts.
    pub fn are_neighbours(&self, parts: [usize; 2]) -> bool {
        let groups @ [a, b] = parts.map(|part| self.linkage.rigid_groups[self.of_part[part]]);
        a == b || self.joined.contains(&groups)
    }

    pub fn motion(&self, name: &str, to: &Number) -> Result<JointMotion, Failure> {
        let Linkage { joints, map, link_names, .. } = self.linkage;
        let moves = |joint: &&PosedJoint| matches!(joint.freedom, Freedom::One(_));
        let Some(joint @ PosedJoint { freedom: Freedom::One(travel), .. }) =
            joints.iter().find(|it| *it.name == *name)
        else {
            let known: Vec<&str> =
                joints.iter().filter(moves).filter(|it| !it.is_coupled).map(|it| &*it.name).collect();
            let advice = if known.is_empty() {
                "this robot has none".into()
            } else {
                format!("use {}", quoted_excerpts(&known))
            };
            return Err(Failure::invalid(format_args!(
                "\"{}\" is no joint that turns or slides; {advice}",
                excerpt(name)
            ))
            .within("joint"));
        };
        if joint.is_coupled {
            let message = "a mimic couples it to another joint, so no one slide or turn is its motion; check poses with measure_clearance";
            return Err(Failure::invalid(message).within("joint"));
        }
        travel.check(name, to).within("to")?;
        let mut is_carried = vec![false; link_names.len()];
        is_carried[joint.links[1]] = true;
        joints
            .iter()
            .for_each(|&PosedJoint { links: [parent, child], .. }| is_carried[child] |= is_carried[parent]);

        let whole_step = to - &joint.value;
        let axis = map.as_ref().map_or_else(|| joint.axis.clone(), |map| map.apply_to_vector(&joint.axis));
        let (motion, step) = if travel.is_turn {
            if map.as_ref().is_some_and(|map| map.squared_scale().is_none()) {
                return Err(Failure::invalid("an uneven scale leaves no turn rigid; scale the robot evenly")
                    .within("assembly"));
            }
            let full_turn = Number::scaled(6_283_185_307_179_586_477, 10, -18);
            let step = whole_step.clone().clamp(-&full_turn, full_turn.clone());
            let way = map.as_ref().map_or(1, |map| map.determinant().sign() as i64);
            let point = map.as_ref().map_or_else(|| joint.point.clone(), |map| map.apply(&joint.point));
            (Motion::Turn { point, axis, degrees: &step * Number::from(360 * way) / full_turn }, step)
        } else {
            (Motion::Slide(scaled(&axis, &whole_step)), whole_step.clone())
        };
        let carries = self.of_part.iter().map(|&link| is_carried[link]).collect();
        Ok(JointMotion { motion, carries, start: joint.value.clone(), step, whole_step })
    }
}
