//! A mesh of tetrahedra: its totals, and its worst elements.

use std::cmp::Ordering;

use super::integrator::{Cell, Weighting, integrate};
use super::moments::MassProperties;
use super::vertices::Vertices;
use crate::deadline::Deadline;
use crate::error::{Error, Result};
use crate::number::{Compact, Number, Ring, Rough};

/// A volume mesh.
#[derive(Clone, Debug)]
pub struct TetrahedralMesh {
    vertices: Vertices,
    tetrahedra: Vec<[u32; 4]>,
    densities: Option<Vec<Compact>>,
}

/// What a volume mesh measures. Ties go to the lowest index.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TetrahedraMeasures {
    /// The sum of the signed volumes.
    pub signed_volume: Number,
    /// The sum of the absolute volumes.
    pub volume: Number,
    /// The inverted elements, ascending.
    pub negative: Vec<usize>,
    /// The flat elements, ascending.
    pub degenerate: Vec<usize>,
    /// The element with the least absolute volume, and that volume.
    pub smallest: Option<(usize, Number)>,
    /// The element with the least quality, and that quality: `15552 V² / (Σ edge²)³`, which is 1 for a regular
    /// element and 0 for a flat one.
    pub flattest: Option<(usize, Number)>,
    /// From the absolute volumes.
    pub mass_properties: MassProperties,
}

impl TetrahedralMesh {
    /// A mesh of density 1 whose tetrahedra are indices into `vertices`, counted from 0.
    pub fn new(vertices: Vertices, tetrahedra: Vec<[u32; 4]>) -> Result<Self> {
        vertices.check_indices("tetrahedra", &tetrahedra)?;
        Ok(Self { vertices, tetrahedra, densities: None })
    }

    /// The same mesh with one density for each tetrahedron, all above 0.
    pub fn with_densities(self, densities: Vec<Number>) -> Result<Self> {
        let (given, wanted) = (densities.len(), self.tetrahedra.len());
        if given != wanted {
            let message =
                format_args!("there are {given} densities for {wanted} tetrahedra; give one for each");
            return Err(Error::invalid("densities", message));
        }
        if let Some(index) = densities.iter().position(|density| density.sign().is_le()) {
            return Err(Error::invalid(format_args!("densities[{index}]"), "a density must be above 0"));
        }
        Ok(Self { densities: Some(densities.into_iter().map(Compact::from).collect()), ..self })
    }

    /// Measures every element.
    pub fn measure(&self, deadline: Deadline) -> Result<TetrahedraMeasures> {
        let mut survey = Survey::new();
        let (cells, weighting) =
            (self.tetrahedra.iter().copied(), Weighting::Absolute(self.densities.as_deref()));
        let moments =
            integrate(&self.vertices, cells, weighting, deadline, |index, cell| survey.include(index, cell))?;
        let volume = |determinant: Number| determinant / Number::from(6);
        Ok(TetrahedraMeasures {
            signed_volume: volume(&survey.positive_sum - &survey.negative_sum),
            volume: volume(survey.positive_sum + survey.negative_sum),
            negative: survey.negative,
            degenerate: survey.degenerate,
            smallest: survey.smallest.map(|(index, determinant)| (index, volume(determinant))),
            flattest: survey.flattest.map(|(index, shape)| (index, shape.quality())),
            mass_properties: moments.mass_properties(&Number::ONE, deadline)?,
        })
    }
}

/// What the elements seen so far amount to. Sizes are absolute determinants.
struct Survey {
    positive_sum: Number,
    negative_sum: Number,
    negative: Vec<usize>,
    degenerate: Vec<usize>,
    smallest: Option<(usize, Number)>,
    flattest: Option<(usize, Shape)>,
}

impl Survey {
    fn new() -> Self {
        let (negative, degenerate, smallest, flattest) = Default::default();
        Self {
            positive_sum: Number::ZERO,
            negative_sum: Number::ZERO,
            negative,
            degenerate,
            smallest,
            flattest,
        }
    }

    fn include(&mut self, index: usize, cell: &dyn Cell) {
        let determinant = cell.determinant();
        let size = determinant.abs();
        match determinant.sign() {
            Ordering::Greater => self.positive_sum = &self.positive_sum + &size,
            Ordering::Equal => self.degenerate.push(index),
            Ordering::Less => {
                self.negative_sum = &self.negative_sum + &size;
                self.negative.push(index);
            }
        }
        if self.smallest.as_ref().is_none_or(|(_, least)| size < *least) {
            self.smallest = Some((index, size.clone()));
        }
        let shape = Shape::new(size, cell.squared_edges());
        if self.flattest.as_ref().is_none_or(|(_, flattest)| shape.is_flatter_than(flattest)) {
            self.flattest = Some((index, shape));
        }
    }
}

/// What an element's quality depends on.
struct Shape {
    exact: [Number; 2],
    rough_ratio: [Rough; 2],
}

/// The quality over 432, as a numerator and a denominator.
fn ratio<T: Ring>([size, squared_edges]: &[T; 2]) -> [T; 2] {
    [size.times(size), squared_edges.times(squared_edges).times(squared_edges)]
}

/// Negative if the first ratio is the smaller.
fn excess<T: Ring>([a, b]: &[T; 2], [c, d]: &[T; 2]) -> T {
    a.times(d).minus(&c.times(b))
}

impl Shape {
    fn new(size: Number, squared_edges: Number) -> Self {
        // A flat element has quality 0 even if it is a single point.
        let exact = if size.is_zero() { [size, Number::ONE] } else { [size, squared_edges] };
        Self { rough_ratio: ratio(&exact.each_ref().map(Rough::from)), exact }
    }

    fn is_flatter_than(&self, other: &Self) -> bool {
        match excess(&self.rough_ratio, &other.rough_ratio).certain_sign() {
            Some(sign) => sign.is_lt(),
            // A regular mesh repeats one shape.
            None => {
                self.exact != other.exact && excess(&ratio(&self.exact), &ratio(&other.exact)).sign().is_lt()
            }
        }
    }

    fn quality(&self) -> Number {
        let [above, below] = ratio(&self.exact);
        above * Number::from(432) / below
    }
}
