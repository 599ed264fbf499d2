//! Every place at which an outline is thinner than a limit.
//!
//! 1. `facing` walks the outline's tree against itself, for triangles that could face each other across the material.
//! 2. `patches` projects one opposite face on another, and keeps what is near enough.
//! 3. `ridges` finds the necks between an edge and a face.
//! 4. `sites` picks the hollow edges and their corners, and `necks` and `webs` try them against each other. `cones`
//!    and `fences` rule most pairs out first.
//! 5. Each patch or neck sweeps a convex `span` of the material, and `places` joins the spans that meet.
//! 6. `minima` tells a true wall from the slope of a feather edge.

mod cones;
mod facing;
mod fences;
mod minima;
mod necks;
#[cfg(feature = "service")]
mod paint;
mod patches;
mod places;
mod ridges;
mod sheet;
mod sites;
mod span;
mod stars;
mod webs;

use std::sync::Arc;

use self::facing::Search;
use self::places::Place;
use self::sites::Sites;
use self::stars::Stars;
use crate::error::{Error, Result};
use crate::geometry::boolean::operations::union;
use crate::geometry::listed::Listed;
use crate::geometry::mesh::Mesh;
use crate::geometry::mesh::flat_fans::without_flat_fans;
use crate::geometry::mesh::indexed::IndexedMesh;
use crate::geometry::query::bounds::Bounds;
use crate::geometry::query::local_frame::LocalFrame;
use crate::geometry::vector::Point;
use crate::number::Number;
use crate::runtime::context::Context;
use crate::runtime::sort::sorted_by_key;

/// What [`Mesh::thin_walls`] or [`Mesh::narrow_gaps`] finds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ThinWalls {
    /// Greatest area first, and then thinnest. A count of 0 proves that there is no wall or neck, but for specks.
    pub places: Listed<ThinPlace>,
    /// The place of least thickness, whether it is listed or not.
    pub thinnest: Option<ThinPlace>,
    /// The least thickness above 0 that is a local minimum along a wall or a neck. A feather edge has none.
    pub thinnest_wall: Option<ThinnestWall>,
    /// How many places are walls, necks and edges, in that order.
    pub kind_counts: [usize; 3],
    /// Half the area of all patches, so that of one side, with the specks. It is good to 0.1%.
    pub thin_area: Number,
    /// The slivers that rounding folded over, which are not among the places. A speck has thickness 0, and neither its
    /// area over the diagonal of its bounds nor any neck of it is over a bound. That is a thousandth of the limit, or
    /// of a tenth of the mesh's size if that is less.
    pub speck_count: usize,
}

/// See [`ThinWalls::thinnest_wall`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThinnestWall {
    /// The square of its thickness, which is exact.
    pub squared_thickness: Number,
    /// The two ends of that.
    pub points: [Point; 2],
}

/// Walls and necks that run into each other. Two that come within 1e-7 of the mesh's size may count as one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThinPlace {
    /// What it looks like.
    pub kind: ThinKind,
    /// The square of its least thickness, which is exact.
    pub squared_thickness: Number,
    /// The two ends of that.
    pub points: [Point; 2],
    /// Half the area of its patches, good to 0.1%.
    pub area: Number,
    /// Good to 1e-7 of the mesh's size.
    pub bounds: Bounds,
}

/// The kinds of [`ThinPlace`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThinKind {
    /// It has an area, and its thickness stays above 0.
    Wall,
    /// It has no area, like the floor of a groove or the web between two corners.
    Neck,
    /// It runs out to a thickness of 0, like a blade.
    Edge,
}

/// What is thin.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    Material,
    Air,
}

pub(crate) fn thin_places(
    given: &Mesh,
    below: &Number,
    max_listed: usize,
    medium: Medium,
    context: Context,
) -> Result<ThinWalls> {
    if below.sign().is_le() {
        return Err(Error::invalid("below", "give the least thickness that is allowed, above 0"));
    }
    let outline = union(given, context)?;
    if outline.assembly.triangle_count() == 0 {
        return Ok(ThinWalls::default());
    }
    let frame = LocalFrame::around(&[&outline], context)?;
    let mesh = medium.outline_of(without_flat_fans(frame.flatten(&outline, context)?, context)?);
    let search = Search::new(&mesh, below * &frame.scale, context)?;
    let stars = Stars::new(&mesh);
    let sites = Sites::new(&search, &stars)?;
    let mut spans = search.patches_and_ridges(&sites.ridges)?;
    spans.append(&mut sites.necks()?);

    let all = Place::find_all(&spans, &sites)?;
    let thin_area = places::rounded_area(all.iter().map(|place| place.area).sum(), &frame);
    let speck_bound = search.below.approximate().min(search.tree.aabb().diagonal() / 10.0) / 1000.0;
    let (specks, places): (Vec<_>, Vec<_>) = all.into_iter().partition(|place| place.is_speck(speck_bound));
    let keyed = places
        .iter()
        .map(|it| ((-places::rounded_area(it.area, &frame), &it.thinnest.squared_thickness), it));
    let places = sorted_by_key(context, keyed.collect::<Vec<_>>())?;
    let describe = |place: &&Place| place.describe(&sites, &frame);
    Ok(ThinWalls {
        thinnest: places
            .iter()
            .min_by_key(|place| &place.thinnest.squared_thickness)
            .map(describe)
            .transpose()?,
        thinnest_wall: sites.thinnest_minimum(&places)?.map(|span| ThinnestWall {
            squared_thickness: frame.square_in_world(&span.squared_thickness),
            points: span.segments[0].each_ref().map(|end| frame.point_in_world(&end.to_point())),
        }),
        kind_counts: [ThinKind::Wall, ThinKind::Neck, ThinKind::Edge]
            .map(|kind| places.iter().filter(|place| place.kind() == kind).count()),
        places: Listed {
            count: places.len(),
            first: places.iter().take(max_listed).map(describe).collect::<Result<_>>()?,
        },
        thin_area,
        speck_count: specks.len(),
    })
}

impl Medium {
    /// From the material's outline. That of the air is the same, inside out.
    fn outline_of(self, outline: Arc<IndexedMesh>) -> Arc<IndexedMesh> {
        if self == Self::Material {
            return outline;
        }
        let triangles = outline.triangles.iter().map(|&[a, b, c]| [c, b, a]).collect();
        IndexedMesh::new(Arc::clone(&outline.vertices), triangles).into()
    }
}
