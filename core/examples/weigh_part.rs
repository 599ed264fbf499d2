//! Reads a mesh file, lists its faults, repairs it and weighs it.
//!
//! `cargo run -p exact-geometry-core --example weigh_part -- examples/bracket.obj 0.00785`

use std::error::Error;
use std::path::Path;

use exact_geometry_core::{Context, Fault, Mesh, MeshFormat, Number, Solid};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("give a mesh file, and then perhaps its density")?;
    let density: Number = arguments.next().as_deref().unwrap_or("1").parse()?;
    let format: MeshFormat = Path::new(&path).extension().unwrap_or_default().to_string_lossy().parse()?;
    let context = Context::default();

    let mesh = Mesh::read(format, &std::fs::read(&path)?, context)?;
    let found = mesh.inspect(0, context)?;
    println!("faces: {}", found.face_count);
    println!("holes: {}", found.holes.count);
    println!("miswound edges: {}", found.miswound_edges.count);
    println!("pairs of faces that cross: {}", found.self_intersections.count);

    if let Err(error) = Solid::new(&mesh, context) {
        match error.fault() {
            Some(Fault::Open { closing_weld: Some(tolerance), .. }) => {
                println!("its gaps are under {}", tolerance.to_decimal(1));
            }
            Some(Fault::Open { edges, .. }) => println!("it is open beside face {}", edges.face),
            _ => return Err(error.into()),
        }
    }

    let (mesh, repairs) = mesh.repair(context)?;
    println!("repair turned {} faces and filled {} holes", repairs.flipped_faces, repairs.filled_holes);

    let material = Solid::new(&mesh, context)?.measure(&density, 9, context)?;
    println!("volume: {}", material.signed_volume.abs().to_decimal(9));
    println!("mass: {}", material.mass_properties.mass.to_decimal(9));
    Ok(())
}
