//! Poses that may take one version of a part onto another.

use super::pose::{Frame, Pose, frame};
use crate::geometry::report::features::facets::Facet;
use crate::geometry::report::features::fitting::{Scatter, Vector, square_to};
use crate::geometry::vector::{cross, dot, length, sub};

/// The 24 ways to lay one set of principal axes on another. They are rough, and miss a part that has no such axes.
pub(super) fn by_principal_axes([own, other]: [&Frame; 2]) -> Vec<Pose> {
    let ways: Vec<Vector> = own.1.iter().flat_map(|axis| [*axis, axis.map(|it| -it)]).collect();
    let pairs = (0..36).map(|at| [at / 6, at % 6]).filter(|[a, b]| a / 2 != b / 2);
    pairs.filter_map(|[a, b]| frame(own.0, ways[a], &ways[b])).map(|it| Pose::between(&it, other)).collect()
}

pub(super) fn principal_frame(points: &[Vector]) -> Option<Frame> {
    let middle = [0, 1, 2].map(|axis| points.iter().map(|it| it[axis]).sum::<f64>() / points.len() as f64);
    let mut scatter = Scatter::default();
    points.iter().for_each(|point| scatter.add(&sub(point, &middle), 1.0));
    let widest = scatter.widest()?;
    scatter.narrowest().and_then(|it| frame(middle, widest, &it)).or(frame(
        middle,
        widest,
        &square_to(&widest)[0],
    ))
}

/// Poses that lay two flat regions on two of the same areas, which stand alike to each other. Regions with few matches
/// come first, as they are what tells the poses of a nearly symmetric part apart.
pub(super) fn by_flat_regions([mut own, mut other]: [Vec<Facet>; 2], size: f64) -> Vec<Pose> {
    const MOST_REGIONS: usize = 2000;
    const MOST_ANCHORS: usize = 40;
    const MOST_FOR_A_PAIR: usize = 48;
    for regions in [&mut own, &mut other] {
        regions.retain(|region| region.area > 0.0);
        regions.sort_by(|a, b| b.area.total_cmp(&a.area));
        regions.truncate(MOST_REGIONS);
    }
    let matches = |region: &Facet| {
        let first = other.partition_point(|it| it.area > region.area * 1.001);
        &other[first..other.partition_point(|it| it.area >= region.area * 0.999)]
    };
    let mut anchors: Vec<(&Facet, &[Facet])> =
        own.iter().map(|it| (it, matches(it))).filter(|it| !it.1.is_empty()).collect();
    anchors.sort_by_key(|it| it.1.len().ilog2());
    anchors.truncate(MOST_ANCHORS);

    let figures = |a: &Facet, b: &Facet| {
        let way = sub(&b.centroid, &a.centroid).map(|it| it / size);
        [dot(&a.normal, &b.normal), length(&way), dot(&a.normal, &way), dot(&b.normal, &way)]
    };
    // The second axis comes from whichever of the two gives it more firmly.
    let leads = |a: &Facet, b: &Facet| [b.normal, sub(&b.centroid, &a.centroid).map(|it| 2.0 * it / size)];
    let mut poses = Vec::new();
    for (at, &(a, like_a)) in anchors.iter().enumerate() {
        let firm = |b: &Facet| leads(a, b).map(|lead| length(&cross(&a.normal, &lead)));
        let partners = anchors
            .iter()
            .cycle()
            .skip(at + 1)
            .take(anchors.len() - 1)
            .filter(|it| firm(it.0).iter().any(|&it| it > 0.05));
        for &(b, like_b) in partners.take(3) {
            let lead = usize::from(firm(b)[1] > firm(b)[0]);
            let Some(from) = frame(a.centroid, a.normal, &leads(a, b)[lead]) else { continue };
            let wanted = figures(a, b);
            let pairs = like_a.iter().take(MOST_FOR_A_PAIR).flat_map(|c| like_b.iter().map(move |d| (c, d)));
            let alike = pairs.filter(|(c, d)| {
                figures(c, d).iter().zip(wanted).all(|(got, want)| (got - want).abs() < 1e-3)
            });
            let frames = alike.filter_map(|(c, d)| frame(c.centroid, c.normal, &leads(c, d)[lead]));
            poses.extend(frames.take(MOST_FOR_A_PAIR).map(|to| Pose::between(&from, &to)));
        }
    }
    poses
}
