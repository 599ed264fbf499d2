//! XML VTK: the pieces of an unstructured grid, or of polygonal data.

use super::arrays::{Array, Decoder};
use super::{CellLists, ghost_bits};
use crate::error::Result;
use crate::mesh_file::cells::Cells;
use crate::mesh_file::xml::{Tag, Xml, decoded};
use crate::mesh_file::{FilePosition, Reading};

const POLYGONAL_LISTS: [&str; 4] = ["Verts", "Lines", "Polys", "Strips"];
/// The tags within a piece that hold arrays.
const SECTIONS: [&str; 8] = ["Points", "Cells", "PointData", "CellData", "Verts", "Lines", "Polys", "Strips"];

struct Piece<'a> {
    tag: Tag<'a>,
    /// Each with the section that it is in.
    arrays: Vec<(&'static str, Array<'a>)>,
}

pub(in crate::mesh_file) fn read(file: &[u8], reading: &Reading) -> Result<Cells> {
    let (markup, raw) = split_off_raw_data(file);
    let markup = decoded(markup);
    let mut xml = Xml::new(&markup, reading.context);
    let is_known = |root: &Tag| matches!(root.get("type").as_deref(), Some("UnstructuredGrid" | "PolyData"));
    let root = xml.child()?.filter(|root| root.name() == b"VTKFile" && is_known(root)).ok_or_else(|| {
        xml.position()
            .refuse("this is no VTKFile of type UnstructuredGrid or PolyData; export the mesh as one")
    })?;
    let is_polygonal = root.get("type").as_deref() == Some("PolyData");
    let mut decoder = Decoder::new(&root, reading);
    let pieces = pieces(&mut xml, markup.as_bytes(), raw, &mut decoder)?;
    decoder.offsets.sort_unstable();

    let mut cells = Cells::new(reading.limits);
    let mut first_points = Vec::new();
    let mut first_id = 0;
    for (piece, index) in pieces.iter().zip(0..) {
        let first = cells.polygons.points.len();
        let point_count = piece.tag.count("NumberOfPoints")?;
        if point_count > 0 {
            decoder.each(piece.array("Points", "points")?, "points", point_count, |stream, scalar| {
                stream.point(scalar, &mut cells.polygons.points, reading.context)
            })?;
        }
        let lists = piece.cell_lists(is_polygonal, &mut decoder)?;
        lists.add_to(&mut cells, first, first_id, FilePosition::Item(&"piece", index))?;
        reading.limits.check_unpacked(cells.polygons.points.vertices.bytes() as u64)?;
        first_points.push(first);
        first_id += lists.ends.len() as i64;
    }
    if pieces.len() > 1 {
        cells.join_pieces(&first_points, reading.context)?;
    }
    // They come last, so that they take no room from the geometry.
    for (piece, first) in pieces.iter().zip(first_points).filter(|_| !is_polygonal) {
        let outcome = piece.read_fields(first, &mut cells, &mut decoder);
        cells.defer_the_rest(outcome)?;
    }
    Ok(cells)
}

impl<'a> Piece<'a> {
    fn section(&self, wanted: &str) -> impl DoubleEndedIterator<Item = &Array<'a>> {
        self.arrays.iter().filter(move |(section, _)| *section == wanted).map(|(_, array)| array)
    }

    fn array(&self, section: &str, name: &str) -> Result<&Array<'a>> {
        let is_meant = |(tag, _): &&Array| {
            section == "Points" || tag.get("Name").is_some_and(|it| it.eq_ignore_ascii_case(name))
        };
        let found = self.section(section).rfind(is_meant);
        found.ok_or_else(|| {
            self.tag.position.refuse(format_args!("this piece has no {name}; export the file again"))
        })
    }

    fn counts(&self, section: &str, name: &str, count: i64, decoder: &mut Decoder) -> Result<Vec<i64>> {
        let limits = decoder.reading.limits;
        let mut list = Vec::new();
        if count > 0 {
            decoder.each(self.array(section, name)?, name, count, |stream, scalar| {
                list.push(stream.count(scalar, "a whole number from 0")?);
                limits.check_unpacked(size_of_val(&list[..]) as u64)
            })?;
        }
        Ok(list)
    }

    fn cell_lists(&self, is_polygonal: bool, decoder: &mut Decoder) -> Result<CellLists> {
        let mut read = |section: &str| {
            let key = format!("NumberOf{section}");
            let count =
                if is_polygonal && self.tag.get(&key).is_none() { 0 } else { self.tag.count(&key)? };
            let ends = self.counts(section, "offsets", count, decoder)?;
            let types = self.counts(section, "types", if is_polygonal { 0 } else { count }, decoder)?;
            let nodes = self.counts(section, "connectivity", ends.last().copied().unwrap_or(0), decoder)?;
            Ok(CellLists { nodes, ends, types, ..CellLists::default() })
        };
        let mut lists = if is_polygonal {
            let [points, lines, polygons, strips]: [Result<_>; 4] = POLYGONAL_LISTS.map(read);
            CellLists::polygonal([points?, lines?, polygons?, strips?])
        } else {
            read("Cells")?
        };
        for name in self.section("CellData").filter_map(|(tag, _)| tag.get("Name")) {
            if let Some(bits) = ghost_bits(&name) {
                lists.is_ghost = self
                    .counts("CellData", &name, lists.ends.len() as i64, decoder)?
                    .iter()
                    .map(|mark| mark & bits != 0)
                    .collect();
            }
        }
        Ok(lists)
    }

    fn read_fields(&self, first_point: usize, cells: &mut Cells, decoder: &mut Decoder) -> Result<()> {
        let context = decoder.reading.context;
        for array @ (tag, _) in self.section("PointData") {
            let Some(name) = tag.text("Name").filter(|name| ghost_bits(name).is_none()) else { continue };
            let field = cells.field(&name, tag.count("NumberOfComponents").unwrap_or(1), false)?;
            let mut point = first_point;
            let outcome =
                decoder.each(array, "values", self.tag.count("NumberOfPoints")?, |stream, scalar| {
                    point += 1;
                    cells.read_value(field, point - 1, stream, scalar, context)
                });
            cells.defer(field, outcome)?;
        }
        Ok(())
    }
}

/// Appended data need not be text, so it is not decoded. It comes second, from the end of its opening tag.
fn split_off_raw_data(file: &[u8]) -> (&[u8], Option<&[u8]>) {
    let tag = memchr::memmem::find(file, b"<AppendedData");
    match tag.and_then(|start| Some(start + memchr::memchr(b'>', &file[start..])? + 1)) {
        Some(end) => (&file[..end], Some(&file[end..])),
        None => (file, None),
    }
}

/// Finds the arrays. Nothing after the start of appended data is parsed.
fn pieces<'a>(
    xml: &mut Xml<'a>,
    markup: &'a [u8],
    raw: Option<&'a [u8]>,
    decoder: &mut Decoder<'a>,
) -> Result<Vec<Piece<'a>>> {
    let mut pieces = Vec::<Piece>::new();
    let mut open = vec![None];
    let mut tags = 0;
    while let Some(&parent) = open.last() {
        let Some(tag) = xml.child()? else {
            open.pop();
            continue;
        };
        tags += 1;
        decoder.reading.limits.check_unpacked(tags * 2 * size_of::<Piece>() as u64)?;
        match tag.name() {
            b"AppendedData" => {
                let data = raw
                    .unwrap_or(&markup[xml.offset()..])
                    .splitn(2, |&byte| byte == b'_')
                    .nth(1)
                    .unwrap_or_default();
                let is_base64 = tag.get("encoding").as_deref() != Some("raw");
                decoder.appended = (
                    if is_base64 { data.split(|&byte| byte == b'<').next().unwrap_or(data) } else { data },
                    is_base64,
                );
                break;
            }
            b"DataArray" | b"Array" => {
                decoder.offsets.extend(tag.count("offset").ok().map(|offset| offset as usize));
                let text = xml.own_text()?;
                if let Some((piece, section)) =
                    pieces.last_mut().zip(parent).filter(|_| tag.name() == b"DataArray")
                {
                    piece.arrays.push((section, (tag, text)));
                }
            }
            name => {
                open.push(SECTIONS.into_iter().find(|section| section.as_bytes() == name));
                if name == b"Piece" {
                    pieces.push(Piece { tag, arrays: Vec::new() });
                }
            }
        }
    }
    Ok(pieces)
}
