//! Whether two parts are apart, touch or overlap, with nothing cut or weighed.
//!
//! Two materials share a volume only if their outlines share an area and face alike there, or if some area of one
//! outline lies inside the other material. Such an area is bordered by a segment that both outlines have, or else it
//! is a whole patch. An open mesh is tried as an outline is.

use crate::error::Result;
use crate::geometry::boolean::solid::{Location, Solid};
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::instance::InstanceTriangle;
use crate::geometry::predicates::common_point::{common_point, guess_crossing};
use crate::geometry::predicates::intrusion::{Intrusion, enters_wedge, intrusion};
use crate::geometry::predicates::triangle_triangle::meet_beyond_shared;
use crate::geometry::predicates::{filtered, in_integers, integral};
use crate::geometry::query::pairs::leaf_pairs::any_near_pair;
use crate::geometry::shape::ray::{CastOptions, Ray};
use crate::geometry::spatial::aabb::Aabb;
use crate::geometry::spatial::unit;
use crate::geometry::vector::{Point, add, dot, normal, scaled, sub};
use crate::number::{Approx, Number};
use crate::runtime::context::Context;
use crate::runtime::lazy::Lazy;

/// How two meshes stand to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Their faces do not meet, and neither is buried in the other.
    Apart,
    /// Their faces meet, but they do not overlap.
    Touching,
    /// Their materials share a volume, however small; or one is open, and some area of it lies inside the other.
    Overlapping,
}

impl Relation {
    pub(super) fn new(is_meeting: bool, is_overlapping: bool) -> Self {
        match (is_overlapping, is_meeting) {
            (true, _) => Self::Overlapping,
            (_, true) => Self::Touching,
            _ => Self::Apart,
        }
    }
}

pub(super) struct Part<'a> {
    pub(super) mesh: &'a Mesh,
    pub(super) aabb: Aabb,
    /// Unless it is open.
    pub(super) solid: Option<Solid<'a>>,
    outline: Lazy<Mesh>,
}

impl<'a> Part<'a> {
    pub(super) fn new(mesh: &'a Mesh, context: Context) -> Result<Self> {
        mesh.require_area(context)?;
        let solid = mesh.is_closed(context)?.then(|| Solid::new(mesh, context)).transpose()?;
        Ok(Self { mesh, aabb: mesh.assembly.instance_tree(context)?.aabb(), solid, outline: Lazy::default() })
    }

    /// As one instance; or its faces, if it is open.
    pub(super) fn outline(&self, context: Context) -> Result<&Mesh> {
        if self.solid.is_none() {
            return Ok(self.mesh);
        }
        self.outline.get_or_build(context, || self.mesh.outline_or_itself(context))
    }

    pub(super) fn relation(&self, other: &Self, context: Context) -> Result<Relation> {
        if !self.aabb.overlaps(&other.aabb) {
            return Ok(Relation::Apart);
        }
        let mut guess = None;
        let meet = |pair: [InstanceTriangle; 2], approx| {
            let exact = || in_integers(&pair.map(InstanceTriangle::corners)).0;
            let meets = filtered!(context, approx, exact(), |pair| meet_beyond_shared(&pair, 0))?;
            guess = meets.then(|| guess_behind_both(approx)).flatten();
            Ok(meets)
        };
        let is_meeting = any_near_pair([&self.mesh.assembly, &other.mesh.assembly], meet, context)?;
        // One point inside both is a proof, and needs no outline.
        if let Some(point) = guess
            && self.holds(&point, context)?
            && other.holds(&point, context)?
        {
            return Ok(Relation::Overlapping);
        }
        Ok(Relation::new(is_meeting, self.overlaps(other, is_meeting, context)?))
    }

    /// `is_meeting` says whether their faces meet.
    pub(super) fn overlaps(&self, other: &Self, is_meeting: bool, context: Context) -> Result<bool> {
        Ok((is_meeting || self.buried_point(other, context)?.is_some())
            && (self.enters(other, context)? || other.enters(self, context)?))
    }

    /// A vertex of one that is inside the other, for parts whose faces do not meet. Each patch of the one is then
    /// wholly in or out.
    pub(super) fn buried_point(&self, other: &Self, context: Context) -> Result<Option<Point>> {
        for (inner, outer) in [(self, other), (other, self)] {
            for instance in inner.mesh.assembly.instances() {
                for &triangle in instance.mesh.patch_starts(context)? {
                    let vertex = instance.mesh.triangles[triangle][0];
                    if outer.aabb.overlaps(&Aabb::around(instance.approx_point(vertex)))
                        && outer.holds(&instance.point(vertex), context)?
                    {
                        return Ok(Some(instance.point(vertex)));
                    }
                }
            }
        }
        Ok(None)
    }

    fn holds(&self, point: &Point, context: Context) -> Result<bool> {
        self.solid.as_ref().map_or(Ok(false), |solid| Ok(solid.locate(point, context)? == Location::Inside))
    }

    /// Whether its outline reaches into the other's material, or lies flush with that one's outline.
    fn enters(&self, other: &Self, context: Context) -> Result<bool> {
        let Some(solid) = &other.solid else { return Ok(false) };
        let runs_inside = |from: &Point, to: &Point| {
            let Ok(ray) = Ray::new(from.clone(), sub(to, from)) else { return Ok(false) };
            let (_, inside) =
                solid.cast(&ray.within(Number::ZERO, Some(Number::ONE))?, CastOptions::default(), context)?;
            Result::Ok(!inside.is_empty())
        };
        let intrudes = |pair @ [own, face]: [InstanceTriangle; 2], approx| {
            let exact = || in_integers(&pair.map(InstanceTriangle::corners)).0;
            let apex = match filtered!(context, approx, exact(), |pair| intrusion(&pair))? {
                Intrusion::None => return Ok(false),
                Intrusion::Flush => return Ok(self.solid.is_some()),
                Intrusion::Through => return Ok(true),
                Intrusion::PastEdge(apex) => face.instance.ordered([0, 1, 2])[apex],
            };
            let corners = own.corners();
            if let Some((index, _)) = face.instance.mesh.topology(context)?.across(face.index, (apex + 1) % 3)
            {
                let [[a, b, c], [d, e, f], [g, h, i]] =
                    &[corners, face.corners(), face.instance.corners(index)];
                let [a, b, c, d, e, f, g, h, i] = integral([a, b, c, d, e, f, g, h, i]);
                return Ok(enters_wedge(&[[a, b, c], [d, e, f], [g, h, i]]) == Some(true));
            }
            // Several bodies share this edge.
            let middle = common_point(&corners, &face.corners(), context)?;
            corners.iter().try_fold(false, |is_found, corner| Ok(is_found || runs_inside(&middle, corner)?))
        };
        let outline = &self.outline(context)?.assembly;
        if any_near_pair([outline, &other.outline(context)?.assembly], intrudes, context)? {
            return Ok(true);
        }
        // An edge that does not run inside is outside somewhere, or else it is a shared segment and has been tried.
        for instance in outline.instances() {
            for &triangle in instance.mesh.patch_starts(context)? {
                let [from, to, _] = &instance.corners(triangle);
                if runs_inside(from, to)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// A point that is likely to lie just behind two triangles that cross.
fn guess_behind_both(pair: [[[Approx; 3]; 3]; 2]) -> Option<Point> {
    let pair = pair.map(|corners| corners.map(|corner| corner.map(Approx::value)));
    let [first, second] = pair.each_ref().map(|[a, b, c]| unit(normal(a, b, c)));

    let [start, end] = guess_crossing(&pair)?;
    let segment = sub(&end, &start);
    let step = scaled(&unit(add(&first?, &second?))?, &(dot(&segment, &segment).sqrt() / 1024.0));
    let [x, y, z] = sub(&add(&start, &scaled(&segment, &0.5)), &step).map(|it| Number::try_from(it).ok());
    Some([x?, y?, z?])
}
