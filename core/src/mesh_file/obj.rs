//! Wavefront OBJ. Only `v` and `f` matter; normals, textures, groups and lines are passed over.

use super::polygons::Polygons;
use super::text::{Text, integer, is};
use crate::deadline::Deadline;
use crate::encoding::without_byte_order_mark;
use crate::error::Result;

const WANTED: &str = "an OBJ statement such as v or f";

pub(super) fn read(file: &[u8], deadline: Deadline) -> Result<Polygons> {
    let file = without_byte_order_mark(file);
    let mut text = Text::new(&file, deadline);
    let mut polygons = Polygons::default();
    polygons.first_index = 1;
    let mut first_other = None;
    while text.next_line()? {
        let keyword = text.word_for(WANTED)?;
        if is(keyword, "v") {
            polygons.vertices.push(text.point()?);
        } else if is(keyword, "f") || is(keyword, "fo") {
            read_face(&mut text, &mut polygons)?;
        } else if is(keyword, "surf") {
            return Err(text.place().refuse("this is a free-form surface; export the model as polygons"));
        } else if is_keyword(keyword) {
            first_other.get_or_insert_with(|| text.unexpected(keyword, "OBJ vertices (v x y z)"));
            // A name may end in a backslash without joining the next line.
            if ["mtllib", "usemtl", "o", "g"].iter().any(|naming| is(keyword, naming)) {
                text.skip_to_line_end();
            }
        } else {
            return Err(text.unexpected(keyword, WANTED));
        }
    }
    // Text of some other kind must not pass for an empty mesh.
    first_other.filter(|_| polygons.vertices.len() == 0).map_or(Ok(polygons), Err)
}

/// Exporters add statements of their own, but `v1.5` or `3` is damage.
fn is_keyword(word: &[u8]) -> bool {
    is(word, "curv2") || word.iter().all(|&byte| byte.is_ascii_alphabetic() || byte == b'_')
}

fn read_face(text: &mut Text, polygons: &mut Polygons) -> Result<()> {
    let place = text.place();
    while let Some(word) = text.word() {
        let vertex = word.split(|&byte| byte == b'/').next().and_then(integer);
        let index = match vertex.ok_or_else(|| text.unexpected(word, "a vertex index"))? {
            index @ 0.. => index - 1,
            back => {
                Some(polygons.vertices.len() as i64 + back).filter(|&index| index >= 0).ok_or_else(|| {
                    place.refuse(format_args!("index {back} reaches back past the first vertex; correct it"))
                })?
            }
        };
        polygons.corner(index, place)?;
    }
    polygons.end_face(place)
}
