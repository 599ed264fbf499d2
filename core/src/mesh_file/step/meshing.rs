//! The work of the meshing thread, and what bounds it.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use stepmesh::internals::{Model, Surface, decode_brep, decode_model};
use stepmesh::p21::{Exchange, parse};
use stepmesh::{Options, StepMesh, read_step};

use super::exchange::{has_entity, written};
use crate::error::{Error, Result, excerpt};
use crate::geometry::spatial::aabb::Aabb;

pub(super) struct Job {
    pub(super) file: Vec<u8>,
    pub(super) deflection: f64,
    pub(super) most_triangles: usize,
    pub(super) is_awaited: Arc<AtomicBool>,
}

impl Job {
    /// The solids, and how many surface bodies the file has beside them.
    pub(super) fn run(mut self) -> Result<(StepMesh, usize)> {
        let mut exchange = parse(&self.file).map_err(refusal)?;
        let count = exchange.entities.len();
        let model = self.model_without_empty_components(&mut exchange)?;
        if exchange.entities.len() < count {
            self.file = written(&exchange).into_bytes();
        }
        let is_sheet = |name: &str| name.ends_with("_BASED_SURFACE_MODEL");
        let sheets =
            exchange.entities.values().filter(|it| it.records.iter().any(|it| is_sheet(&it.name))).count();
        let size = greatest_size(&exchange, &model)?;
        drop(exchange);
        self.refuse_if_too_fine(size)?;
        Ok((self.mesh(self.deflection).map_err(refusal)?, sheets))
    }

    fn model_without_empty_components(&self, exchange: &mut Exchange) -> Result<Model> {
        loop {
            self.check()?;
            match decode_model(exchange) {
                Err(stepmesh::Error::Unsupported { entity, id }) if entity.contains("without a shape") => {
                    if has_entity(exchange, "DOCUMENT_FILE") {
                        return Err(unmeshable(format_args!(
                            "the shape of component #{id} is in another file"
                        )));
                    }
                    exchange.entities.remove(&id).ok_or_else(|| unmeshable(entity))?;
                }
                outcome => return outcome.map_err(refusal),
            }
        }
    }

    /// Where the deflection is small for the size, coarser meshes come first. Their growth foretells the next.
    fn refuse_if_too_fine(&self, size: f64) -> Result<()> {
        if self.deflection < 1e-8 * size {
            return Err(too_fine());
        }
        let mut counts = Vec::new();
        let mut deflection = size / 1e3;
        while deflection > 50.0 * self.deflection {
            self.check()?;
            match self.mesh(deflection) {
                Ok(mesh) => {
                    counts.push(mesh.solids.iter().map(|it| it.triangles.len()).sum::<usize>() as f64)
                }
                Err(error @ stepmesh::Error::TriangleLimit { .. }) => return Err(refusal(error)),
                Err(_) => counts.clear(),
            }
            if let [.., before, last] = counts[..]
                && last * (last / before).powf((deflection / self.deflection).log(8.0))
                    > self.most_triangles as f64
            {
                return Err(too_fine());
            }
            deflection /= 8.0;
        }
        self.check()
    }

    fn mesh(&self, linear_deflection: f64) -> std::result::Result<StepMesh, stepmesh::Error> {
        read_step(
            &self.file,
            &Options { linear_deflection, max_triangles: Some(self.most_triangles), ..Options::default() },
        )
    }

    fn check(&self) -> Result<()> {
        if self.is_awaited.load(Relaxed) { Ok(()) } else { Err(unmeshable("the call has ended")) }
    }
}

/// About the size of the largest solid, from its vertices and its surfaces that may have none.
fn greatest_size(exchange: &Exchange, model: &Model) -> Result<f64> {
    let mut greatest = 0.0_f64;
    for &(id, units) in model.parts.iter().flat_map(|part| &part.breps) {
        let solid = decode_brep(exchange, id, units).map_err(refusal)?;
        let ends: Vec<_> = solid.edges.values().flat_map(|edge| [edge.start, edge.end]).collect();
        if !ends.is_empty() {
            greatest = greatest.max(Aabb::spanning(&ends).diagonal());
        }
        for face in solid.shells.iter().flat_map(|shell| &shell.faces).filter(|_| solid.edges.len() < 4) {
            if let Surface::Sphere { r: radius, .. } | Surface::Torus { major: radius, .. } = face.surface {
                greatest = greatest.max(2.0 * radius);
            }
        }
    }
    Ok(greatest)
}

fn too_fine() -> Error {
    Error::too_large("at this tolerance the mesh would have too many triangles; give a greater tolerance")
}

pub(super) fn unmeshable(cause: impl Display) -> Error {
    Error::invalid(
        "",
        format_args!(
            "this STEP file cannot be meshed faithfully: {cause}. Export it as 3MF or STL from a CAD program such as FreeCAD"
        ),
    )
}

fn refusal(error: stepmesh::Error) -> Error {
    use stepmesh::Error::{NoGeometry, NotStep, OpenShell, Syntax, TriangleLimit};
    match error {
        TriangleLimit { .. } => too_fine(),
        NotStep => Error::invalid("", "line 1: a STEP file starts with ISO-10303-21; export the file again"),
        Syntax { line, msg } => Error::invalid(
            "",
            format_args!(
                "line {line}: the file is damaged or cut short ({}); export it again",
                excerpt(&msg)
            ),
        ),
        NoGeometry => Error::invalid(
            "",
            "the file has no solid; export the design as one file, with its bodies as solids",
        ),
        OpenShell { id } => unmeshable(format_args!("#{id} is a surface, and no closed solid")),
        other => {
            unmeshable(other.to_string().chars().filter(|it| !it.is_control()).take(200).collect::<String>())
        }
    }
}
