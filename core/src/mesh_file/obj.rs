//! Wavefront OBJ. Only `v`, `f` and `o` matter; normals, textures, other groups and lines are passed over.

use super::encoding::without_byte_order_mark;
use super::polygons::Polygons;
use super::text::{Text, integer, is};
use crate::error::Result;
use crate::runtime::context::Context;

const WANTED: &str = "an OBJ statement such as v or f";

pub(super) fn read(file: &[u8], context: Context) -> Result<Polygons> {
    let file = without_byte_order_mark(file);
    let mut text = Text::new(&file, context);
    let mut polygons = Polygons::default();
    polygons.first_index = 1;
    let mut first_other = None;
    while text.next_line()? {
        let keyword = text.word_for(WANTED)?;
        if is(keyword, "v") {
            polygons.points.push(text.point()?);
            polygons.points.check_memory(context)?;
        } else if is(keyword, "f") || is(keyword, "fo") {
            read_face(&mut text, &mut polygons)?;
        } else if is(keyword, "surf") {
            return Err(text.position().refuse("this is a free-form surface; export the model as polygons"));
        } else if is_keyword(keyword) {
            first_other.get_or_insert_with(|| text.unexpected(keyword, "OBJ vertices (v x y z)"));
            if is(keyword, "o") {
                polygons.start_part(text.clone().rest_of_line());
            }
            if ["mtllib", "usemtl", "o", "g"].iter().any(|naming| is(keyword, naming)) {
                skip_names(&mut text);
            }
        } else {
            return Err(text.unexpected(keyword, WANTED));
        }
    }
    // Text of some other kind must not pass for an empty mesh.
    first_other.filter(|_| polygons.points.len() == 0).map_or(Ok(polygons), Err)
}

/// A backslash at the end joins the next line, unless that is geometry. Then it only ended a Windows path.
fn skip_names(text: &mut Text) {
    while text.skip_name() {
        let mut next = text.clone();
        if !next.pass_line()
            || next.clone().word().is_some_and(|word| ["v", "f", "fo", "surf"].iter().any(|it| is(word, it)))
        {
            return;
        }
        *text = next;
    }
}

/// Exporters add statements of their own, but `v1.5` or `3` is damage.
fn is_keyword(word: &[u8]) -> bool {
    let is_glued = matches!(word, [b'v' | b'V' | b'f' | b'F', b'0'..=b'9' | b'+' | b'-' | b'.', ..]);
    !is_glued
        && word[0].is_ascii_alphabetic()
        && word.iter().all(|&byte| byte.is_ascii_alphanumeric() || b"_-.:".contains(&byte))
}

fn read_face(text: &mut Text, polygons: &mut Polygons) -> Result<()> {
    let position = text.position();
    while let Some(word) = text.word() {
        let vertex = word.split(|&byte| byte == b'/').next().and_then(integer);
        let index = match vertex.ok_or_else(|| text.unexpected(word, "a vertex index"))? {
            index @ 0.. => index - 1,
            back => {
                Some(polygons.points.len() as i64 + back).filter(|&index| index >= 0).ok_or_else(|| {
                    position
                        .refuse(format_args!("index {back} reaches back past the first vertex; correct it"))
                })?
            }
        };
        polygons.corner(index, position)?;
    }
    polygons.end_face_or_line(position)
}
