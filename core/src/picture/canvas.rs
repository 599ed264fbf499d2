//! Pixels, and the plain things that are drawn in them.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

pub(super) type Color = [u8; 3];

pub(super) const PAPER: Color = [255; 3];
pub(super) const INK: Color = [25, 28, 34];
pub(super) const TEXT_HEIGHT: i64 = 16;
pub(super) const CHARACTER_WIDTH: i64 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as i64;

pub(super) struct Canvas {
    pub(super) size: [usize; 2],
    pixels: Vec<Color>,
}

pub(super) fn text_width(text: &str) -> i64 {
    CHARACTER_WIDTH * text.chars().count() as i64
}

impl Canvas {
    pub(super) fn new(size: [usize; 2]) -> Self {
        Self { size, pixels: vec![PAPER; size[0] * size[1]] }
    }

    /// Lays a colour over a pixel, with an opacity from 0 to 1. One off the canvas is passed over.
    #[inline]
    pub(super) fn blend(&mut self, [x, y]: [i64; 2], color: Color, opacity: f32) {
        if (0..self.size[0] as i64).contains(&x) && (0..self.size[1] as i64).contains(&y) {
            let pixel = &mut self.pixels[y as usize * self.size[0] + x as usize];
            *pixel = [0, 1, 2].map(|at| {
                (f32::from(pixel[at]) * (1.0 - opacity) + f32::from(color[at]) * opacity + 0.5) as u8
            });
        }
    }

    pub(super) fn rectangle(&mut self, [left, top]: [i64; 2], [width, height]: [i64; 2], color: Color) {
        for y in top..top + height {
            (left..left + width).for_each(|x| self.blend([x, y], color, 1.0));
        }
    }

    /// A character that the font lacks is drawn as a question mark.
    pub(super) fn text(&mut self, [left, top]: [i64; 2], text: &str, color: Color) {
        let glyph = |character| get_raster(character, FontWeight::Regular, RasterHeight::Size16);
        for (place, character) in (0..).zip(text.chars()) {
            let rows = glyph(character).or_else(|| glyph('?')).into_iter().flat_map(|glyph| glyph.rows());
            for (y, row) in (top..).zip(rows) {
                for (x, &cover) in (left + place * CHARACTER_WIDTH..).zip(row) {
                    self.blend([x, y], color, (f32::from(cover) / 200.0).min(1.0));
                }
            }
        }
    }

    pub(super) fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        let written =
            encoder.write_header().and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()));
        written.expect("memory takes any picture");
        file
    }
}
