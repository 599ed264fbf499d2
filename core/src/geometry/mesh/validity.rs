//! Refusals for meshes that bound no solid, with the weld that would mend one.

use super::indexed::Mesh;
use super::topology::{EdgeUse, Edges};
use super::weld::weld_targets;
use crate::deadline::Deadline;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::vector::describe;
use crate::number::Number;

/// The tolerances to try, as powers of ten of the mesh's size: from the noise of doubles to that of short decimals.
const TOLERANCES: [i32; 5] = [-12, -9, -7, -6, -5];

impl Mesh {
    /// The edges, if each is used an even number of times.
    pub(crate) fn closed_edges(&self, deadline: Deadline) -> Result<Edges> {
        let position = self.vertices.first_at_each_position(deadline)?;
        let edges = Edges::new(&self.triangles, &position);
        let Some(example) = edges.open().next() else { return Ok(edges) };
        // Running out of time for the advice is no reason to withhold the verdict.
        let advice = match self.closing_tolerance(&position, deadline).ok().flatten() {
            Some(exponent) => format!(
                "The gaps are tiny, like an exporter's rounding: add \"weld_tolerance\": \"1e{exponent}\" to the \
                 mesh to close them"
            ),
            None => "Fill the holes, so that every edge has a face on both sides".into(),
        };
        let found = self.describe_edges(edges.open().count(), "an odd number of times", example);
        Err(Error::new(ErrorKind::Open, "", format_args!("the mesh is open: {found}. {advice}")))
    }

    pub(crate) fn check_winding(&self, edges: &Edges) -> Result<()> {
        let Some(example) = edges.unbalanced().next() else { return Ok(()) };
        let found = self.describe_edges(edges.unbalanced().count(), "more often in one direction", example);
        let advice = "Order the corners of every face the same way round, as seen from outside";
        Err(Error::new(
            ErrorKind::Wound,
            "",
            format_args!("the mesh is not consistently wound: {found}. {advice}"),
        ))
    }

    fn describe_edges(&self, count: usize, fault: &str, example: EdgeUse) -> String {
        let subject = if count == 1 { "edge is" } else { "edges are" };
        let [from, to] =
            example.ends.map(|end| format!("vertex {end} {}", describe(&self.vertices.point(end))));
        let face = self.face_of(example.triangle());
        format!("{count} {subject} used {fault}, such as the edge of face {face} between {from} and {to}")
    }

    /// The exponent of a tiny power of ten that closes the mesh as it was given.
    fn closing_tolerance(&self, position: &[u32], deadline: Deadline) -> Result<Option<i32>> {
        let triangles = self.given_triangles();
        let border: Vec<[u32; 2]> = Edges::new(triangles, position).open().map(|edge| edge.ends).collect();
        let Some(size) = self.size(deadline)?.decimal_exponent() else { return Ok(None) };
        let mut on_border = border.as_flattened().to_vec();
        on_border.sort_unstable();
        on_border.dedup();

        // A number may not be written with an exponent past 400.
        for exponent in
            TOLERANCES.map(|relative| size + relative).into_iter().filter(|power| power.abs() <= 400)
        {
            let tolerance = Number::scaled(1, 10, exponent);
            // Welding the border alone is quick, and rules out a real hole.
            let moved = match weld_targets(&self.vertices, &on_border, &tolerance, deadline) {
                Err(error) if error.kind() == ErrorKind::Invalid => continue,
                moved => moved?,
            };
            let mut gaps: Vec<[u32; 2]> =
                border.iter().map(|ends| ends.map(|end| moved[end as usize])).collect();
            gaps.retain(|[from, to]| from != to);
            gaps.iter_mut().for_each(|ends| ends.sort_unstable());
            gaps.sort_unstable();
            if gaps.chunk_by(|a, b| a == b).all(|copies| copies.len() % 2 == 0)
                && let Ok(moved) = self.welded_positions(position, &tolerance, deadline)
                && Edges::new(triangles, &moved).open().next().is_none()
            {
                return Ok(Some(exponent));
            }
        }
        Ok(None)
    }

    /// How far the faces reach from their first corner, on any axis.
    fn size(&self, deadline: Deadline) -> Result<Number> {
        let mut is_used = vec![false; self.vertices.len()];
        let corners = self.triangles.as_flattened();
        corners.iter().for_each(|&vertex| is_used[vertex as usize] = true);
        let (first, mut size) = (self.vertices.point(corners[0]), Number::ZERO);
        for (turn, point) in self.vertices.iter().enumerate() {
            deadline.check_turn(turn)?;
            if is_used[turn] {
                size = point.iter().zip(&first).map(|(a, b)| (a - b).abs()).fold(size, Number::max);
            }
        }
        Ok(size)
    }
}
