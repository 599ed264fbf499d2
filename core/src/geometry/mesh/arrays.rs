//! Meshes from plain arrays, and back.

use super::Mesh;
use super::vertices::Vertices;
use crate::error::Result;
use crate::number::Compact;

impl Mesh {
    pub(crate) fn from_floats<F: Copy + Into<f64>>(
        points: &[[F; 3]],
        triangles: &[[u32; 3]],
    ) -> Result<Self> {
        let mut vertices = Vertices::default();
        for (row, point) in points.iter().enumerate() {
            let coordinate = |axis: usize| {
                Compact::finite(point[axis].into())
                    .map_err(|error| error.about(format_args!("vertices[{row}][{axis}]")))
            };
            vertices.push([coordinate(0)?, coordinate(1)?, coordinate(2)?]);
        }
        Self::new(vertices, triangles.to_vec())
    }
}
