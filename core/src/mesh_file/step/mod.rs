//! STEP solids, meshed by the `stepmesh` crate. Nothing outside this folder knows of it.
//!
//! The crate cannot be interrupted, so it runs on a thread of its own, which a call that is out of time leaves behind.
//! A panic there ends only that thread.

mod exchange;
mod meshing;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use stepmesh::{SolidMesh, StepMesh};

use super::encoding::without_byte_order_mark;
use super::polygons::part_name;
use super::scene::Placed;
use super::{Omissions, Reading, SurfaceFile};
use crate::error::{Error, Result};
use crate::geometry::{Mesh, Unit, Vertices};
use crate::number::{Compact, Number};
use crate::runtime::context::Context;
use crate::runtime::parallel;

/// In millimetres.
fn usual_tolerance() -> Number {
    Number::scaled(1, 10, -2)
}

/// Tells the thread that nobody waits for it any more.
struct Waiting(Arc<AtomicBool>);

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<SurfaceFile> {
    let tolerance = reading.options.tolerance_in(Unit::Millimeter)?.unwrap_or_else(usual_tolerance);
    // Its entities take about this much once they are parsed.
    reading.limits.check_unpacked(file.len() as u64 * 6)?;
    let job = meshing::Job {
        file: without_byte_order_mark(file).into_owned(),
        // The rest is left for rounding the corners to decimals.
        deflection: tolerance.to_f64() * 0.999,
        most_triangles: reading.limits.triangles.min(reading.limits.bytes / 256),
        is_awaited: Arc::new(true.into()),
    };
    let _waiting = Waiting(Arc::clone(&job.is_awaited));
    let thread = std::thread::Builder::new().stack_size(64 << 20).spawn(move || job.run());
    let thread =
        thread.map_err(|_| Error::too_large("there is no memory left to mesh the file; try again"))?;
    reading.context.wait_for(|| thread.is_finished().then_some(()))?;
    let (StepMesh { solids }, sheets) =
        thread.join().map_err(|_| meshing::unmeshable("the mesher failed on it"))??;

    let largest =
        solids.iter().flat_map(|it| it.positions.as_flattened()).fold(0.0, |most, it| it.abs().max(most));
    let places = 11 - libm::log10(largest).floor() as i32;
    if !(-200..200).contains(&places) || tolerance < Number::scaled(1, 10, 3 - places) {
        return Err(Error::invalid(
            "",
            "the tolerance is under 1e-8 of the largest coordinate; give a greater one",
        ));
    }
    let context = reading.context;
    let parts = parallel::map(context, solids.len(), |at| part(&solids[at], places, context))?;
    let mut surface = Placed::from(parts).into_surface(Unit::Millimeter, reading)?;
    surface.mesh.tolerance = tolerance;
    Ok(SurfaceFile { omissions: Omissions { sheets, ..Omissions::default() }, ..surface })
}

/// Its corners are rounded to decimal places, so a face that was drawn at 3.2 lies there, and not a float's noise away.
fn part(solid: &SolidMesh, places: i32, context: Context) -> Result<Mesh> {
    let factor = libm::pow(10.0, places.into());
    let decimal = |float: f64| {
        let number = Number::scaled((float * factor).round() as i128, 10, -places);
        Compact::decimal(&number).unwrap_or_else(|| number.into())
    };
    let mut vertices = Vertices::default();
    solid.positions.iter().for_each(|point| vertices.push(point.map(decimal)));
    let mut mesh = Mesh::new(vertices, solid.triangles.clone())?;
    if mesh.assembly.closed_winding(context)? != Some(true) {
        return Err(meshing::unmeshable("the mesh of a solid is not closed"));
    }
    mesh.name = solid.name.as_deref().and_then(part_name);
    Ok(mesh)
}
