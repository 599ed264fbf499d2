//! What keeps a mesh from bounding a solid, as data. Each caller words its own advice.

use std::fmt::{self, Display};

use crate::error::{Error, ErrorKind, Evidence};
use crate::number::Number;

/// Why a mesh is no solid. [`Error::fault`](crate::Error::fault) gives it.
///
/// ```
/// use exact_geometry_core::{Context, Fault, Mesh, Solid};
///
/// // A tetrahedron whose tip is given twice, a hair apart.
/// let vertices = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1e-15, 0.0, 1.0]];
/// let mesh = Mesh::from_f64(&vertices, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 4]])?;
/// let error = Solid::new(&mesh, Context::default()).unwrap_err();
/// let Some(Fault::Open { edges, closing_weld: Some(tolerance), .. }) = error.fault() else { panic!("{error}") };
/// assert_eq!(edges.count, 4);
/// assert!(Solid::new(&mesh.weld(tolerance, Context::default())?, Context::default()).is_ok());
/// # Ok::<(), exact_geometry_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fault {
    /// The mesh has a border.
    #[non_exhaustive]
    Open {
        /// The edges that are used an odd number of times.
        edges: BadEdges,
        /// A tiny tolerance for [`Mesh::weld`](crate::Mesh::weld) that would close them.
        closing_weld: Option<Number>,
    },
    /// Neighbouring faces disagree on which side is outside.
    #[non_exhaustive]
    Miswound {
        /// The edges that are used more often in one direction.
        edges: BadEdges,
    },
    /// A shell is wound like a cavity, but lies in no other.
    #[non_exhaustive]
    FlippedBody {
        /// The lowest face of that shell.
        first_face: usize,
    },
}

/// How many edges are at fault, and one of them. [`Mesh::inspect`](crate::Mesh::inspect) lists more.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BadEdges {
    /// How many there are.
    pub count: usize,
    /// A face along the example.
    pub face: usize,
    /// The example's two vertices, numbered as they were given.
    pub vertex_indices: [u32; 2],
    /// Where those two are.
    pub ends: [[Number; 3]; 2],
}

impl BadEdges {
    fn describe(&self, how: &str) -> String {
        let Self { count, face, vertex_indices, ends } = self;
        let subject = if *count == 1 { "edge is" } else { "edges are" };
        let [from, to] = [0, 1].map(|end| {
            let position = ends[end].each_ref().map(|coordinate| coordinate.to_decimal(17));
            format!("vertex {} ({})", vertex_indices[end], position.join(", "))
        });
        format!("{count} {subject} used {how}, such as the edge of face {face} between {from} and {to}")
    }
}

/// A power of ten as advice spells it, like `1e-6`.
pub(crate) fn spelt_power(tolerance: &Number) -> String {
    format!("1e{}", tolerance.decimal_exponent().unwrap_or(0))
}

/// What was found, without advice.
impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open { edges, .. } => {
                write!(f, "the mesh is open: {}", edges.describe("an odd number of times"))
            }
            Self::Miswound { edges } => {
                write!(
                    f,
                    "the mesh is not consistently wound: {}",
                    edges.describe("more often in one direction")
                )
            }
            Self::FlippedBody { first_face } => write!(
                f,
                "the shell that starts at face {first_face} is wound against the largest one, but lies outside all \
                 the others, so it is a flipped body and no cavity"
            ),
        }
    }
}

impl Evidence for Fault {}

impl Error {
    /// Why a mesh is no solid, if that is what was refused.
    pub fn fault(&self) -> Option<&Fault> {
        self.evidence()
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let (kind, advice) = match &fault {
            Fault::Open { closing_weld: Some(tolerance), .. } => (
                ErrorKind::Open,
                format!(
                    ". The gaps are tiny, like an exporter's rounding: add \"weld_tolerance\": \"{}\" to the \
                     mesh to close them",
                    spelt_power(tolerance)
                ),
            ),
            Fault::Open { .. } => {
                (ErrorKind::Open, ". Fill the holes, so that every edge has a face on both sides".into())
            }
            Fault::Miswound { .. } => (
                ErrorKind::Wound,
                ". Order the corners of every face the same way round, as seen from outside".into(),
            ),
            Fault::FlippedBody { .. } => (ErrorKind::Wound, "; reverse the corner order of its faces".into()),
        };
        Self::new(kind, "", format_args!("{fault}{advice}")).with_evidence(fault)
    }
}
