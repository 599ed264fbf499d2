//! A mesh that stays prepared, and its questions on arrays.

use std::path::PathBuf;

use exact_geometry_core::service::{Embedded, Within, from_snapshot, to_snapshot};
use exact_geometry_core::{Location, Mesh, Solid, Unit};
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::{TOOLS, encoding, work};

type Column<'py, T> = Bound<'py, PyArray1<T>>;
type Triples<'py, T> = Bound<'py, PyArray2<T>>;

#[pyclass(frozen, module = "exact_geometry._native")]
pub struct NativeMesh(pub Mesh);

/// Contiguous, with three columns.
#[derive(FromPyObject)]
enum Floats<'py> {
    Single(PyReadonlyArray2<'py, f32>),
    Double(PyReadonlyArray2<'py, f64>),
}

/// Runs the same code on the rows of either kind of array.
macro_rules! with_rows {
    ($floats:expr, |$rows:ident| $body:expr) => {
        match &$floats {
            Floats::Single(array) => {
                let $rows = rows(array)?;
                $body
            }
            Floats::Double(array) => {
                let $rows = rows(array)?;
                $body
            }
        }
    };
}

fn rows<'a, T: Element>(array: &'a PyReadonlyArray2<T>) -> PyResult<&'a [[T; 3]]> {
    Ok(array.as_slice()?.as_chunks().0)
}

fn triples<T: Element>(py: Python, rows: Vec<[T; 3]>) -> PyResult<Triples<T>> {
    let count = rows.len();
    rows.into_flattened().into_pyarray(py).reshape([count, 3])
}

#[pymethods]
impl NativeMesh {
    /// The mesh that these keys describe, and its warnings as JSON.
    #[staticmethod]
    fn build(py: Python, keys: &Bound<PyDict>) -> PyResult<(Self, String)> {
        let message = encoding::encode(keys)?;
        work::run(py, |context| TOOLS.mesh(&message, context)).map(|(mesh, warnings)| (Self(mesh), warnings))
    }

    fn unit(&self) -> Option<&'static str> {
        self.0.unit().map(Unit::name)
    }

    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    fn tolerance(&self) -> f64 {
        self.0.tolerance().to_f64()
    }

    fn parts(&self, py: Python) -> PyResult<Vec<Self>> {
        work::run(py, |context| Ok(self.0.split_into_parts(context)?.into_iter().map(Self).collect()))
    }

    fn to_snapshot(&self, py: Python) -> PyResult<Vec<u8>> {
        work::run(py, |context| to_snapshot(&self.0, context))
    }

    #[staticmethod]
    fn from_snapshot(py: Python, bytes: &[u8]) -> PyResult<Self> {
        work::run(py, |_| from_snapshot(bytes)).map(Self)
    }

    fn counts(&self) -> (usize, usize) {
        (self.0.vertices().len(), self.0.triangles().len())
    }

    fn vertices<'py>(&self, py: Python<'py>) -> PyResult<Triples<'py, f64>> {
        triples(py, py.detach(|| self.0.vertices().map(|point| point.map(|it| it.to_f64())).collect()))
    }

    fn triangles<'py>(&self, py: Python<'py>) -> PyResult<Triples<'py, i64>> {
        triples(py, py.detach(|| self.0.triangles().map(|corners| corners.map(i64::from)).collect()))
    }

    /// Says whether the file is sound.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<bool> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let (saved, is_sound) = work::run(py, |context| {
            let file = self.0.write(extension.parse().within("path")?, context).within("path")?;
            Ok((Embedded::save(&path, &file.bytes, context), file.is_sound))
        })?;
        // With its number, an `OSError` takes the subclass that Python's own functions raise.
        saved.map(|()| is_sound).map_err(|error| match error.raw_os_error() {
            Some(number) => PyOSError::new_err((number, error.kind().to_string(), path.into_os_string())),
            None => error.into(),
        })
    }

    fn cast_rays<'py>(
        &self,
        py: Python<'py>,
        origins: Floats,
        directions: &Bound<PyAny>,
    ) -> PyResult<(Column<'py, i64>, Column<'py, f64>)> {
        let hits = with_rows!(origins, |origins| {
            let directions = directions.extract()?;
            let directions = rows(&directions)?;
            work::run(py, |context| Ok(self.0.cast_rays(origins, directions, context)?))?
        });
        Ok((hits.faces.into_pyarray(py), hits.t.into_pyarray(py)))
    }

    fn locate<'py>(&self, py: Python<'py>, points: Floats) -> PyResult<Column<'py, i8>> {
        let locations = with_rows!(points, |points| {
            work::run(py, |context| {
                Ok(Solid::new(&self.0, context).within("mesh")?.locate_points(points, context)?)
            })?
        });
        let sign = |location| match location {
            Location::Inside => 1,
            Location::Boundary => 0,
            Location::Outside => -1,
        };
        Ok(PyArray1::from_iter(py, locations.into_iter().map(sign)))
    }

    fn closest<'py>(
        &self,
        py: Python<'py>,
        points: Floats,
        solid: bool,
    ) -> PyResult<(Column<'py, i64>, Triples<'py, f64>, Column<'py, f64>)> {
        let nearest = with_rows!(points, |points| {
            work::run(py, |context| {
                Ok(match if solid { Solid::if_closed(&self.0, context)? } else { None } {
                    Some(solid) => solid.closest_points(points, context)?,
                    None => self.0.closest_points(points, context)?,
                })
            })?
        });
        let faces = PyArray1::from_iter(py, nearest.faces.into_iter().map(|face| face as i64));
        Ok((faces, triples(py, nearest.points)?, nearest.distances.into_pyarray(py)))
    }
}
