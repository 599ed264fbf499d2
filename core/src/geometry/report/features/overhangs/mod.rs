//! What overhangs when a part stands on a printer's bed, and the best way up.

mod bed;
mod stance;

use self::stance::{Role, Rules, Stance};
use super::facets::Facets;
use super::fitting::{exactly, to_place};
use crate::error::{Error, Result};
use crate::geometry::boolean::operations::union;
use crate::geometry::listed::Listed;
use crate::geometry::mass::area::area;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::query::bounds::Bounds;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::report::hull::hull;
use crate::geometry::union_find::UnionFind;
use crate::geometry::vector::{Point, cross, direction_of, dot, is_zero, length, normal};
use crate::number::Number;
use crate::runtime::context::Context;

/// Which way a part stands.
#[derive(Clone, Debug, Default)]
pub enum Up {
    /// +z, or +y for a glTF.
    #[default]
    Usual,
    /// Along a vector that is not zero.
    Along(Point),
    /// The best of the six axes and the 32 largest faces of its hull.
    Best,
}

/// What [`Mesh::overhangs`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OverhangOptions {
    /// The usual way by default.
    pub up: Up,
    /// A face overhangs if it leans from the vertical by more than this and a tenth. It is 45 by default.
    pub degrees: Number,
    /// The box that it must fit in.
    pub bed: Option<Point>,
}

impl Default for OverhangOptions {
    fn default() -> Self {
        Self { up: Up::Usual, degrees: 45.into(), bed: None }
    }
}

/// What [`Mesh::overhangs`] finds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overhangs {
    /// The way up, whose areas are within a thousandth of their last digit.
    pub chosen: Orienting,
    /// The square of the part's extent along it.
    pub squared_height: Number,
    /// The overhanging faces that edges join, greatest first.
    pub places: Listed<Overhang>,
    /// All the overhanging faces.
    pub faces: Mesh,
    /// For [`Up::Best`], every way that was tried, best first. Their areas are estimates.
    pub tried: Vec<Orienting>,
}

/// One way to stand a part.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Orienting {
    /// A unit vector.
    pub up: Point,
    /// Of the faces that overhang.
    pub overhang_area: Number,
    /// Of the faces that lie wholly within 1e-5 of the size from its lowest point.
    pub bed_area: Number,
    /// With a bed: whether some turn about `up` puts the part within it.
    pub fits: Option<bool>,
    /// Such a turn, after the least turn that takes `up` to +z.
    pub turn_degrees: Option<Number>,
}

/// A connected set of overhanging faces.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Overhang {
    /// Within a thousandth of its last digit.
    pub area: Number,
    /// Exact.
    pub bounds: Bounds,
    /// The greatest lean from the vertical, to a millionth of a degree.
    pub steepest_degrees: Number,
}

/// What [`Mesh::overhangs`] does.
pub(crate) fn overhangs(
    given: &Mesh,
    options: &OverhangOptions,
    max_listed: usize,
    digits: u8,
    context: Context,
) -> Result<Overhangs> {
    options.check()?;
    let outline = union(given, context)?;
    let empty =
        || Error::invalid("mesh", "it has no material, so nothing stands on the bed; check its booleans");
    let bounds = outline.assembly.bounds(context)?.ok_or_else(empty)?;
    let frame = LocalFrame::around(&[&outline], context)?;
    let mesh = frame.flatten(&outline, context)?;
    let sine = to_place(&exactly(libm::sin((options.degrees.to_f64() + 0.1).min(90.0).to_radians())), -15);
    let squared_gap = bounds.squared_size() * &frame.scale * &frame.scale * Number::scaled(1, 10, -10);
    let rules = Rules { mesh: &mesh, squared_gap, squared_sine: &sine * &sine, context };
    let orienting = |up: &Point, stance: &Stance, shape: &Mesh| {
        let turn = options.bed.as_ref().map(|bed| bed::fitting_turn(shape, up, bed, context)).transpose()?;
        let [overhang_area, bed_area] = [Role::Overhanging, Role::OnBed]
            .map(|role| frame.square_in_world(&exactly(rules.area(stance.with_role(role)))));
        Result::Ok(Orienting {
            up: direction_of(up),
            overhang_area,
            bed_area,
            fits: turn.as_ref().map(Option::is_some),
            turn_degrees: turn.flatten(),
        })
    };
    let mut tried = Vec::new();
    let up = match &options.up {
        Up::Usual => [0, i64::from(given.is_y_up), i64::from(!given.is_y_up)].map(Number::from),
        Up::Along(up) => up.clone(),
        Up::Best => {
            let hull = hull(&outline, context)?;
            for up in ways_up(&*frame.flatten(&hull, context)?, given.is_y_up, context)? {
                tried.push(Orienting { up: up.clone(), ..orienting(&up, &rules.stance(&up)?, &hull)? });
            }
            rank(&mut tried);
            tried[0].up.clone()
        }
    };
    let stance = rules.stance(&up)?;
    let in_world = |triangles: &mut dyn Iterator<Item = usize>| {
        let corners: Vec<[u32; 3]> = triangles.map(|it| mesh.triangles[it]).collect();
        frame.unplace(&IndexedMesh::of_used_vertices(&mesh.vertices, &corners).into())
    };
    let faces = in_world(&mut stance.with_role(Role::Overhanging));
    let chosen = Orienting {
        overhang_area: area(&faces, digits, context)?,
        bed_area: area(&in_world(&mut stance.with_role(Role::OnBed)), digits, context)?,
        ..orienting(&up, &stance, &outline)?
    };
    let down = chosen.up.each_ref().map(|it| -it.to_f64());
    let lean = |&triangle: &usize| {
        let [a, b, c] = &mesh.float_corners(triangle);
        libm::atan2(dot(&normal(a, b, c), &down), length(&cross(&normal(a, b, c), &down))).to_degrees()
    };
    let describe = |triangles: &Vec<usize>| {
        let place = in_world(&mut triangles.iter().copied());
        Ok(Overhang {
            area: area(&place, digits, context)?,
            bounds: place.assembly.bounds(context)?.expect("a place has a face"),
            steepest_degrees: to_place(&exactly(triangles.iter().map(lean).fold(0.0, f64::max)), -6),
        })
    };
    let places = joined_by_edges(&rules, &stance)?;
    let first = places.iter().take(max_listed).map(describe).collect::<Result<_>>()?;
    let squared_height = frame.square_in_world(&stance.squared_height);
    Ok(Overhangs { chosen, squared_height, places: Listed { count: places.len(), first }, faces, tried })
}

impl OverhangOptions {
    fn check(&self) -> Result<()> {
        if matches!(&self.up, Up::Along(up) if is_zero(up)) {
            return Err(Error::invalid("up", "it is zero; give a direction, like [0, 0, 1]"));
        }
        if self.degrees.sign().is_lt() || self.degrees > Number::from(90) {
            return Err(Error::invalid("degrees", "give a lean from the vertical, from 0 to 90"));
        }
        if self.bed.iter().flatten().any(|side| side.sign().is_le()) {
            return Err(Error::invalid("bed", "give its width, depth and height, each above 0"));
        }
        Ok(())
    }
}

/// The axes, the usual one first, and then the inward normals of a hull's largest faces, as short decimals.
fn ways_up(hull: &IndexedMesh, is_y_up: bool, context: Context) -> Result<Vec<Point>> {
    let mut facets = Facets::new(hull, 0.01, context)?.all;
    facets.sort_by(|a, b| b.area.total_cmp(&a.area));
    let axes = if is_y_up { [1, 2, 0] } else { [2, 1, 0] };
    let mut ways: Vec<[f64; 3]> = axes
        .iter()
        .flat_map(|&axis| [1.0, -1.0].map(|sign| [0, 1, 2].map(|it| sign * f64::from(it == axis))))
        .collect();
    for way in facets.iter().take(32).map(|facet| facet.normal.map(|it| -it)) {
        if ways.iter().all(|known| dot(known, &way) < 1.0 - 1e-12) {
            ways.push(way);
        }
    }
    Ok(ways.into_iter().map(|way| way.map(|it| to_place(&exactly(it), -9))).collect())
}

/// Those that fit come first, and of them those that stand on a quarter of the greatest area or more.
fn rank(ways: &mut [Orienting]) {
    let best_fit = ways.iter().map(|it| it.fits).max().flatten();
    let widest = ways
        .iter()
        .filter(|it| it.fits == best_fit)
        .map(|it| it.bed_area.rounded(6))
        .max()
        .unwrap_or_default();
    ways.sort_by_cached_key(|it| {
        let bed_area = it.bed_area.rounded(6);
        (it.fits != best_fit, &bed_area * Number::from(4) < widest, it.overhang_area.rounded(6), -bed_area)
    });
}

/// The sets of overhanging triangles, greatest first.
fn joined_by_edges(rules: &Rules, stance: &Stance) -> Result<Vec<Vec<usize>>> {
    let topology = rules.mesh.topology(rules.context)?;
    let mut sets = UnionFind::singletons(stance.roles.len());
    for triangle in stance.with_role(Role::Overhanging) {
        let others = (0..3)
            .flat_map(|side| topology.around(triangle, side))
            .filter(|&it| stance.roles[it] == Role::Overhanging);
        others.for_each(|other| sets.join(triangle as u32, other as u32));
    }
    let mut members: Vec<(u32, usize)> =
        stance.with_role(Role::Overhanging).map(|it| (sets.lowest(it as u32), it)).collect();
    members.sort_unstable();
    let mut places: Vec<Vec<usize>> =
        members.chunk_by(|a, b| a.0 == b.0).map(|set| set.iter().map(|it| it.1).collect()).collect();
    places.sort_by_cached_key(|place| std::cmp::Reverse(rules.area(place.iter().copied()).to_bits()));
    Ok(places)
}
