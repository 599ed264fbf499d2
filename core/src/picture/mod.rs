//! A mesh as a PNG, for a reader who takes measures from it.
//!
//! `model` turns the mesh into floats, `view` says where each point falls, `depth_buffer` finds the face at each sample,
//! `shading` colours those, and `labels` adds the scales and the words. Nothing here decides an answer.

#![allow(missing_docs, reason = "only the service uses it")]

mod canvas;
mod depth_buffer;
mod faults;
mod labels;
mod model;
mod shading;
mod view;

use self::canvas::Canvas;
use self::depth_buffer::DepthBuffer;
use self::faults::Faults;
use self::model::Model;
pub use self::view::{Projection, ViewName};
use self::view::{Tile, View};
use crate::error::{Error, Result};
use crate::geometry::{Bounds, CuttingPlane, Mesh, Point};
use crate::runtime::context::Context;
use crate::runtime::parallel;

pub struct Scene {
    pub views: Vec<ViewName>,
    /// What lies in front of it is taken away.
    pub cut: Option<CuttingPlane>,
    pub marks: Vec<(Point, String)>,
    pub zoom: Option<Bounds>,
    pub width: usize,
}

pub struct Picture {
    pub png: Vec<u8>,
    pub size: [usize; 2],
    pub projections: Vec<Projection>,
    pub part_count: usize,
    pub open_edge_count: usize,
    /// `None` if the time for the search ran out.
    pub has_crossings: Option<bool>,
    /// Whether all of a cut could be filled.
    pub is_closed: bool,
}

impl Scene {
    /// The search for crossings keeps to `for_crossings`.
    pub fn draw(&self, mesh: &Mesh, for_crossings: Context, context: Context) -> Result<Picture> {
        let whole = mesh
            .assembly
            .bounds(context)?
            .ok_or_else(|| Error::invalid("mesh", "the mesh has no faces, so there is nothing to draw"))?;
        let marked = self.marks.iter().map(|(point, _)| point).chain([&whole.min, &whole.max]);
        let shown = self.zoom.clone().or_else(|| Bounds::around(marked)).unwrap_or(whole);
        let model = Model::new(mesh, &shown, self.cut.as_ref(), context)?;
        let columns = self.views.len().min(2);
        let tile_size = [self.width / columns, self.width / columns * 4 / 5];
        let header = labels::header_height(&model, self.width);
        let size = [self.width, header + tile_size[1] * self.views.len().div_ceil(columns)];
        let view = |(at, &name): (usize, &ViewName)| {
            View::new(
                name,
                Tile {
                    corner: [at % columns * tile_size[0], header + at / columns * tile_size[1]],
                    size: tile_size,
                },
                &model,
            )
        };
        let views: Vec<View> = self.views.iter().enumerate().map(view).collect();
        let (faults, buffers) = parallel::join(
            context,
            mesh.assembly.is_large(),
            || Faults::find(mesh, &model, for_crossings, context),
            || parallel::map_jobs(context, views.iter(), |view| DepthBuffer::of(&model, view, context)),
        );
        let faults = faults?;
        let mut canvas = Canvas::new(size);
        for (view, buffer) in views.iter().zip(buffers?) {
            labels::scales(&mut canvas, view, &model);
            shading::paint(&mut canvas, view, &model, &buffer, context)?;
            faults.paint(&mut canvas, view, &buffer, context)?;
            labels::marks(&mut canvas, view, &model, &self.marks, context)?;
        }
        labels::header(&mut canvas, &model, &faults, mesh.unit());
        Ok(Picture {
            png: canvas.to_png(),
            size,
            projections: views.into_iter().map(|view| view.projection).collect(),
            part_count: model.parts.len(),
            open_edge_count: faults.open_edge_count,
            has_crossings: faults.has_crossings,
            is_closed: model.is_closed,
        })
    }
}
