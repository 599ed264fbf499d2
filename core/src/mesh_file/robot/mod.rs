//! A robot that has been read, and its links in any pose.

pub(super) mod pose;

use std::sync::Arc;

use self::pose::Pose;
use crate::error::{Error, Result, excerpt, quoted_excerpts};
use crate::geometry::mesh::linkage::{Freedom, Linkage, PosedJoint};
use crate::geometry::mesh::unit::Lengths;
use crate::geometry::vector::{Point, direction_of, scaled};
use crate::geometry::{Mesh, Unit};
use crate::number::Number;
use crate::runtime::context::Context;

pub(crate) struct Robot {
    links: Vec<Link>,
    joints: Vec<Joint>,
    /// The joints, each after the one that carries it.
    outward: Vec<usize>,
    tolerance: Number,
}

pub(super) struct Link {
    pub(super) name: Arc<str>,
    pub(super) shape: Option<Mesh>,
}

pub(super) struct Joint {
    pub(super) name: Arc<str>,
    pub(super) parent: usize,
    pub(super) child: usize,
    pub(super) origin: Pose,
    pub(super) axis: Point,
    pub(super) freedom: Freedom,
    pub(super) mimic: Option<Mimic>,
}

pub(super) struct Mimic {
    pub(super) leader: usize,
    pub(super) factor: Number,
    pub(super) offset: Number,
}

/// No real joint mimics through a longer chain.
const LONGEST_MIMICRY: usize = 16;

impl Robot {
    /// The joints must join the links into one tree.
    pub(super) fn new(
        links: Vec<Link>,
        joints: Vec<Joint>,
        tolerance: Number,
    ) -> std::result::Result<Self, String> {
        let name = |link: usize| excerpt(&links[link].name);
        let mut carried = vec![Vec::new(); links.len()];
        let mut is_child = vec![false; links.len()];
        for (index, joint) in joints.iter().enumerate() {
            carried[joint.parent].push(index);
            if std::mem::replace(&mut is_child[joint.child], true) {
                return Err(format!(
                    "two joints lead to the link \"{}\", which makes a loop; remove one",
                    name(joint.child)
                ));
            }
            let leaders =
                std::iter::successors(Some(index), |&it| joints[it].mimic.as_ref().map(|it| it.leader));
            if leaders.take(LONGEST_MIMICRY).count() == LONGEST_MIMICRY {
                return Err(format!(
                    "the joint \"{}\" mimics in a loop; remove a mimic",
                    excerpt(&joint.name)
                ));
            }
        }
        let roots: Vec<usize> = (0..links.len()).filter(|&link| !is_child[link]).collect();
        if let [first, second, ..] = roots[..] {
            return Err(format!(
                "no joints join the links \"{}\" and \"{}\"; add a fixed one",
                name(first),
                name(second)
            ));
        }
        let mut outward = roots.first().map_or(Vec::new(), |&root| carried[root].clone());
        let mut done = 0;
        while let Some(&joint) = outward.get(done) {
            outward.extend(&carried[joints[joint].child]);
            done += 1;
        }
        if outward.len() < joints.len() {
            return Err("the joints make a loop; remove one, so that they form a tree".into());
        }
        Ok(Self { links, joints, outward, tolerance })
    }

    /// The whole robot, and each link that has a shape. A joint that is not named is as near to 0 as it can be.
    pub(crate) fn posed(&self, given: &[(String, Number)], context: Context) -> Result<(Mesh, Vec<Mesh>)> {
        let values = self.values(given, context)?;
        let mut poses = vec![Pose::STILL; self.links.len()];
        let mut joints = Vec::new();
        let mut is_leader = vec![false; self.joints.len()];
        self.joints.iter().flat_map(|it| &it.mimic).for_each(|it| is_leader[it.leader] = true);
        for &index in &self.outward {
            context.check()?;
            let Joint { name, parent, child, origin, axis, freedom, mimic } = &self.joints[index];
            let frame = poses[*parent].after(origin);
            let direction = direction_of(axis);
            poses[*child] = match freedom {
                Freedom::One(travel) if travel.is_turn => {
                    frame.after(&Pose::turned(&direction.each_ref().map(Number::to_f64), &values[index]))
                }
                Freedom::One(_) => frame.after(&Pose::shifted(scaled(&direction, &values[index]))),
                _ => frame.clone(),
            };
            joints.push(PosedJoint {
                name: Arc::clone(name),
                links: [*parent, *child],
                freedom: freedom.clone(),
                is_coupled: mimic.is_some() || is_leader[index],
                value: values[index].clone(),
                axis: frame.to_transform().apply_to_vector(&direction),
                point: frame.shift,
            });
        }
        let linkage =
            Arc::new(Linkage::new(self.links.iter().map(|it| Arc::clone(&it.name)).collect(), joints));
        let labelled = |mut mesh: Mesh| {
            (mesh.lengths, mesh.tolerance) = (Lengths::OfFile(Unit::Meter), self.tolerance.clone());
            mesh.linkage = Some(Arc::clone(&linkage));
            mesh
        };
        let mut parts = Vec::new();
        for (Link { name, shape }, pose) in self.links.iter().zip(poses) {
            if let Some(shape) = shape {
                parts.push(labelled(shape.placed_within(&pose.to_transform(), context)?.with_name(name)));
            }
        }
        Ok((labelled(Mesh::joined(&parts)?.into_one_file()), parts))
    }

    fn values(&self, given: &[(String, Number)], context: Context) -> Result<Vec<Number>> {
        let resting = |joint: &Joint| match &joint.freedom {
            Freedom::One(travel) => travel.nearest_to_zero(),
            _ => Number::ZERO,
        };
        let mut values: Vec<Number> = self.joints.iter().map(resting).collect();
        let is_free = |joint: &&Joint| matches!(joint.freedom, Freedom::One(_)) && joint.mimic.is_none();
        for (name, value) in given {
            context.check()?;
            let found =
                self.joints.iter().enumerate().find(|(_, joint)| *joint.name == **name && is_free(joint));
            let Some((index, Joint { freedom: Freedom::One(travel), .. })) = found else {
                let known: Vec<&str> = self.joints.iter().filter(is_free).map(|it| &*it.name).collect();
                let advice = if known.is_empty() {
                    "this robot has none".into()
                } else {
                    format!("use {}", quoted_excerpts(&known))
                };
                return Err(Error::invalid(
                    "joints",
                    format_args!("\"{}\" is no joint that can be set; {advice}", excerpt(name)),
                ));
            };
            travel.check(name, value).map_err(|error| error.about("joints"))?;
            values[index] = value.clone();
        }
        Ok((0..values.len()).map(|index| self.following(index, &values)).collect())
    }

    fn following(&self, index: usize, values: &[Number]) -> Number {
        match &self.joints[index].mimic {
            Some(Mimic { leader, factor, offset }) => self.following(*leader, values) * factor + offset,
            None => values[index].clone(),
        }
    }
}
