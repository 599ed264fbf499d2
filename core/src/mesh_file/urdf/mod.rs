//! URDF: a robot's links, and the tree of joints between them.

mod shapes;

use std::sync::Arc;

use foldhash::HashMap;

use self::shapes::{Shapes, origin_of};
use super::element::Element;
use super::polygons::part_name;
use super::robot::{Joint, Link, Mimic, Robot};
use super::xml::decoded;
use super::{Reading, SurfaceFile};
use crate::error::{Result, excerpt};
use crate::geometry::mesh::linkage::{Freedom, Travel};
use crate::geometry::vector::is_zero;
use crate::number::Number;

pub(super) const XACRO_ADVICE: &str = "expand it first, with: xacro robot.urdf.xacro -o robot.urdf";

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<SurfaceFile> {
    let text = decoded(file);
    let root = Element::root(&text, "robot", reading)?;
    let is_macro = |it: &&Element| {
        it.tag.has_prefix("xacro") || it.tag.attributes().any(|(_, value)| value.contains("${"))
    };
    if let Some(element) = root.descendants().find(is_macro) {
        return Err(element.refuse(format_args!("this is a xacro file; {XACRO_ADVICE}")));
    }
    let [links, joints]: [Vec<&Element>; 2] = ["link", "joint"].map(|kind| root.all(kind).collect());
    let [link_named, joint_named] = [indices_by_name(&links)?, indices_by_name(&joints)?];
    let joint = |element: &&Element| joint(element, &link_named, &joint_named);
    let joints: Vec<Joint> = joints.iter().map(joint).collect::<Result<_>>()?;
    let mut shapes = Shapes::new(reading)?;
    let link = |element: &&Element| {
        Ok(Link { name: part_name(&name_of(element)?).unwrap_or_default(), shape: shapes.of_link(element)? })
    };
    let links: Vec<Link> = links.iter().map(link).collect::<Result<_>>()?;
    if links.iter().all(|link| link.shape.is_none()) {
        let [own, other] =
            if reading.options.is_visual { ["visual", "collision"] } else { ["collision", "visual"] };
        return Err(
            root.refuse(format_args!("no link has {own} geometry; set geometry to {other}, if it has that"))
        );
    }
    let robot = Robot::new(links, joints, shapes.tolerance()).map_err(|problem| root.refuse(problem))?;
    let (mesh, _) = robot.posed(&[], reading.context)?;
    Ok(SurfaceFile { needs_repair: shapes.needs_repair, robot: Some(Arc::new(robot)), ..mesh.into() })
}

fn name_of(element: &Element) -> Result<String> {
    element
        .tag
        .text("name")
        .ok_or_else(|| element.refuse(format_args!("this {} has no name; add one", element.kind())))
}

fn indices_by_name(elements: &[&Element]) -> Result<HashMap<String, usize>> {
    let mut indices = HashMap::default();
    for (index, element) in elements.iter().enumerate() {
        if indices.insert(name_of(element)?, index).is_some() {
            let name = excerpt(&name_of(element)?);
            return Err(
                element.refuse(format_args!("a second {} is named \"{name}\"; rename it", element.kind()))
            );
        }
    }
    Ok(indices)
}

fn joint(
    element: &Element,
    links: &HashMap<String, usize>,
    joints: &HashMap<String, usize>,
) -> Result<Joint> {
    let named = |element: &Element, key: &str, known: &HashMap<String, usize>| {
        let name = element.tag.text(key).unwrap_or_default();
        let unknown =
            || element.refuse(format_args!("there is no {key} \"{}\"; correct the name", excerpt(&name)));
        known.get(&name).copied().ok_or_else(unknown)
    };
    let number = |element: &Element, key: &str, usual: i64| {
        Result::Ok(element.attribute(key)?.map_or(usual.into(), |[it]: [Number; 1]| it))
    };
    let limits = element
        .first("limit")
        .map(|it| Result::Ok([number(it, "lower", 0)?, number(it, "upper", 0)?]))
        .transpose()?;
    // Some simulators take limits in the wrong order to mean none.
    let limits = limits.filter(|[lower, upper]| lower <= upper);
    let freedom = match &*element.tag.required("type")? {
        "fixed" => Freedom::Fixed,
        "revolute" => Freedom::One(Travel { is_turn: true, limits }),
        "continuous" => Freedom::One(Travel { is_turn: true, limits: None }),
        "prismatic" => Freedom::One(Travel { is_turn: false, limits }),
        "floating" | "planar" | "spherical" => Freedom::Several,
        other => {
            return Err(
                element.refuse(format_args!("\"{}\" is no type of joint; correct it", excerpt(other)))
            );
        }
    };
    let axis = element.first("axis").map(|it| it.attribute("xyz")).transpose()?.flatten();
    let axis = axis.unwrap_or([1, 0, 0].map(Number::from));
    let has_axis = matches!(freedom, Freedom::One(_));
    if has_axis && is_zero(&axis) {
        return Err(element.refuse("this joint's axis is zero; give it a direction"));
    }
    let mimic = |it: &Element| {
        Result::Ok(Mimic {
            leader: named(it, "joint", joints)?,
            factor: number(it, "multiplier", 1)?,
            offset: number(it, "offset", 0)?,
        })
    };
    Ok(Joint {
        name: name_of(element)?.into(),
        parent: named(element.required("parent")?, "link", links)?,
        child: named(element.required("child")?, "link", links)?,
        origin: origin_of(element)?,
        mimic: element.first("mimic").filter(|_| has_axis).map(mimic).transpose()?,
        freedom,
        axis,
    })
}
