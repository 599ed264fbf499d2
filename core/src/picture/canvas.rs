//! Pixels, and the plain things that are drawn in them.

use unifont::{Glyph, get_glyph};

pub(super) type Color = [u8; 3];

pub(super) const PAPER: Color = [255; 3];
pub(super) const INK: Color = [25, 28, 34];
pub(super) const TEXT_HEIGHT: i64 = 16;
pub(super) const CHARACTER_WIDTH: i64 = 8;

pub(super) struct Canvas {
    pub(super) size: [usize; 2],
    pixels: Vec<Color>,
}

/// A character that the font lacks becomes a question mark.
fn glyphs(text: &str) -> impl Iterator<Item = &'static Glyph> {
    text.chars().filter_map(|character| get_glyph(character).or_else(|| get_glyph('?')))
}

pub(super) fn can_draw(text: &str) -> bool {
    text.chars().all(|character| get_glyph(character).is_some())
}

pub(super) fn text_width(text: &str) -> i64 {
    glyphs(text).map(|glyph| glyph.get_width() as i64).sum()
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

    pub(super) fn text(&mut self, [mut left, top]: [i64; 2], text: &str, color: Color) {
        for glyph in glyphs(text) {
            for y in 0..TEXT_HEIGHT {
                for x in (0..glyph.get_width()).filter(|&x| glyph.get_pixel(x, y as usize)) {
                    self.blend([left + x as i64, top + y], color, 1.0);
                }
            }
            left += glyph.get_width() as i64;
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
