//! Meshes from plain arrays, and back.

use super::Mesh;
use super::vertices::Vertices;
use crate::error::Result;
use crate::geometry::vector::Point;
use crate::number::Compact;

impl Mesh {
    /// A mesh of floats at their exact values. `triangles` are indices into `vertices`, counted from 0.
    ///
    /// ```
    /// use exact_geometry_core::Mesh;
    ///
    /// let mesh = Mesh::from_f32(&[[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// assert_eq!(mesh.vertices().nth(1).unwrap()[0].to_string(), "13421773/134217728");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn from_f32(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::from_floats(vertices, triangles)
    }

    /// [`Self::from_f32`] for doubles. NaN and the infinities are refused, with their place.
    ///
    /// ```
    /// use exact_geometry_core::Mesh;
    ///
    /// let refusal = Mesh::from_f64(&[[0.0; 3], [1.0, f64::NAN, 0.0]], &[]).unwrap_err();
    /// assert_eq!(refusal.field(), "vertices[1][1]");
    /// ```
    pub fn from_f64(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::from_floats(vertices, triangles)
    }

    fn from_floats<F: Copy + Into<f64>>(points: &[[F; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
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

    /// The points that [`Self::triangles`] refers to, where they stand after any placement. Arrays keep their order;
    /// a file's repeated points may have been merged.
    ///
    /// ```
    /// use exact_geometry_core::{Mesh, Number, Transform};
    ///
    /// let mesh = Mesh::from_f64(&[[0.0, 0.0, 0.0], [0.5, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// let moved = mesh.placed(&Transform::translation([2, 0, 0].map(Number::from)));
    /// let points: Vec<[f64; 3]> = moved.vertices().map(|point| point.map(|it| it.to_f64())).collect();
    /// assert_eq!(points[1], [2.5, 0.0, 0.0]);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Point> {
        (0..self.assembly.stored_vertex_count() as u32).map(|vertex| self.assembly.point(vertex))
    }

    /// Each triangle as indices into [`Self::vertices`]. A polygon of a file comes as several.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Mesh, MeshFormat};
    ///
    /// let square = b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
    /// let mesh = Mesh::read(MeshFormat::Obj, square, Context::default())?;
    /// assert_eq!(mesh.triangles().collect::<Vec<_>>(), [[0, 1, 2], [0, 2, 3]]);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.assembly.triangle_ids().map(|triangle| self.assembly.find(triangle).vertices())
    }
}
