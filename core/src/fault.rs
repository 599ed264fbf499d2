//! What keeps a mesh from bounding a solid, as data. Each caller words its own advice.

use std::fmt::{self, Display};

#[derive(Clone, Debug)]
pub(crate) enum Fault {
    /// Edges that are used an odd number of times, and the power of ten of a tiny weld that would close them.
    Open { edges: BadEdges, closing_weld: Option<i32> },
    /// Edges that are used more often in one direction.
    Miswound(BadEdges),
    /// A shell that is wound like a cavity, but lies in no other.
    FlippedBody { first_face: usize },
}

/// How many there are, and one of them.
#[derive(Clone, Debug)]
pub(crate) struct BadEdges {
    pub(crate) count: usize,
    pub(crate) face: usize,
    /// Each vertex, and its position in rounded decimals.
    pub(crate) ends: [(u32, [String; 3]); 2],
}

impl BadEdges {
    fn describe(&self, how: &str) -> String {
        let Self { count, face, ends } = self;
        let subject = if *count == 1 { "edge is" } else { "edges are" };
        let [from, to] = ends.each_ref().map(|(vertex, at)| format!("vertex {vertex} ({})", at.join(", ")));
        format!("{count} {subject} used {how}, such as the edge of face {face} between {from} and {to}")
    }
}

/// What was found, without advice.
impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open { edges, .. } => {
                write!(f, "the mesh is open: {}", edges.describe("an odd number of times"))
            }
            Self::Miswound(edges) => {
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
