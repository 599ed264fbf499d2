//! STL. Stored normals are passed over: the order of the corners decides the side.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::binary::{Binary, Scalar, not_finite};
use super::encoding::without_byte_order_mark;
use super::polygons::{Coordinate, Polygons};
use super::position::FilePosition;
use super::text::{Text, is};
use super::{Reading, SurfaceFile};
use crate::error::Result;
use crate::geometry::mesh::indexed::{IndexedMesh, VertexNumbers};
use crate::geometry::{Mesh, Vertices};
use crate::number::Compact;
use crate::runtime::parallel;

const HEADER: usize = 80;
const FACET: usize = 50;

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<SurfaceFile> {
    // A binary header may start with "solid" too. But read as a count, text would promise gigabytes,
    // and any count that a real file has holds a zero byte.
    let count =
        file.get(HEADER..).and_then(|rest| rest.first_chunk()).map(|&bytes| u32::from_le_bytes(bytes));
    let has_binary_size =
        count.is_some_and(|count| (file.len() - HEADER - 4) as u64 == FACET as u64 * u64::from(count));
    let text = without_byte_order_mark(file);
    if has_binary_size || text[..text.len().saturating_sub(1).min(HEADER + 4 + FACET)].contains(&0) {
        read_binary(file, reading).map(SurfaceFile::from)
    } else {
        read_text(Text::new(&text, reading.context))?.into_surface(reading)
    }
}

/// Each facet ends in a count of further bytes. Nearly all writers use it for something else, so it is believed only if
/// that accounts for the whole file.
fn without_attribute_bytes(file: &[u8]) -> Option<Vec<[u8; FACET]>> {
    let (count, mut rest) = file.get(HEADER..)?.split_first_chunk()?;
    let count = Some(u32::from_le_bytes(*count) as usize)
        .filter(|&count| (count as u64 * FACET as u64) < rest.len() as u64)?;
    let mut facets = Vec::new();
    for _ in 0..count {
        let (facet @ [.., low, high], after) = rest.split_first_chunk::<FACET>()?;
        facets.push(*facet);
        rest = after.get(u16::from_le_bytes([*low, *high]).into()..)?;
    }
    rest.is_empty().then_some(facets)
}

/// The whole facets that the file holds.
fn facets(file: &[u8]) -> Result<&[[u8; FACET]]> {
    let mut data = Binary::new(file, 0, false);
    data.take(HEADER)?;
    let count = data.count(Scalar::Unsigned(4), "a count of facets")? as usize;
    let (whole, rest) = file[HEADER + 4..].as_chunks();
    // Exporters that write in one pass leave the count at 0.
    if count == 0 && rest.is_empty() && whole.as_flattened().iter().any(|&byte| byte != 0) {
        return Ok(whole);
    }
    data.take(count.min(whole.len()) * FACET)?;
    if count > whole.len() {
        [12].into_iter().chain([4; 9]).chain([2]).try_for_each(|length| data.take(length).map(drop))?;
    }
    // Less than a facet, such as a closing word, can hide none.
    if count == 0 || count < whole.len() {
        data.finish()?;
    }
    Ok(&whole[..count])
}

/// The bits of a corner's three floats.
type Corner = [u32; 3];

/// Numbers distinct corners in the order that they come.
struct Numbering {
    corners: Vec<Corner>,
    table: HashTable<u32>,
    hasher: RandomState,
}

impl Numbering {
    fn with_capacity(capacity: usize) -> Self {
        Self {
            corners: Vec::with_capacity(capacity),
            table: HashTable::with_capacity(capacity),
            hasher: RandomState::default(),
        }
    }

    #[inline(always)]
    fn number(&mut self, corner: Corner) -> u32 {
        let Self { corners, table, hasher } = self;
        let hash =
            |[x, y, z]: Corner| hasher.hash_one(u128::from(x) << 64 | u128::from(y) << 32 | u128::from(z));
        if let Some(&number) = table.find(hash(corner), |&it| corners[it as usize] == corner) {
            return number;
        }
        corners.push(corner);
        *table.insert_unique(hash(corner), corners.len() as u32 - 1, |&it| hash(corners[it as usize])).get()
    }
}

/// The distinct corners of some facets, and the facets over those. `first` is where the facets start in the file.
fn merged(facets: &[[u8; FACET]], first: usize) -> Result<(Vec<Corner>, Vec<[u16; 3]>)> {
    let mut numbering = Numbering::with_capacity(facets.len());
    let mut triangles = vec![[0; 3]; facets.len()];
    for (index, (facet, triangle)) in facets.iter().zip(&mut triangles).enumerate() {
        for (number, start) in triangle.iter_mut().zip([12, 24, 36]) {
            // Adding zero turns -0 into 0.
            let bits = |axis: usize| (f32::from_le_bytes(facet[start..].as_chunks().0[axis]) + 0.0).to_bits();
            let corner = [bits(0), bits(1), bits(2)];
            *number = numbering.number(corner) as u16;
            if usize::from(*number) + 1 == numbering.corners.len()
                && let Some(axis) = corner.iter().position(|&bits| !f32::from_bits(bits).is_finite())
            {
                return Err(not_finite(FilePosition::Byte(first + FACET * index + start + 4 * axis)));
            }
        }
    }
    Ok((numbering.corners, triangles))
}

/// A file repeats each vertex about six times. Most repeats come soon, so they are merged within runs first, whose
/// tables stay in the processor's cache. One batch of runs joins the rest while the next is merged.
fn read_binary(file: &[u8], reading: &Reading) -> Result<Mesh> {
    const RUN: usize = 1 << 14;
    const BATCH: usize = 4 * RUN;
    const _: () = assert!(3 * RUN <= u16::MAX as usize);
    let repacked = without_attribute_bytes(file);
    let facets = repacked.as_deref().map_or_else(|| facets(file), Ok)?;
    reading.limits.check_triangles(facets.len())?;
    let context = reading.context;
    let mut numbering = Numbering::with_capacity(facets.len() / 2 + 8);
    let mut numbered = Vec::new();
    let mut number = |runs: Vec<(Vec<Corner>, _)>| {
        for (corners, own) in runs {
            numbered.push((corners.iter().map(|&corner| numbering.number(corner)).collect::<Vec<_>>(), own));
        }
    };
    let mut runs = Vec::new();
    for (first, batch) in (HEADER + 4..).step_by(FACET * BATCH).zip(facets.chunks(BATCH)) {
        let merge_batch = || {
            parallel::map_runs(context, batch.len(), RUN, |run| {
                context.check().and_then(|()| merged(&batch[run.clone()], first + FACET * run.start))
            })
        };
        runs = parallel::join(context, !runs.is_empty(), || number(runs), merge_batch).1?;
    }
    number(runs);
    let corners = std::mem::take(&mut numbering.corners);
    drop(numbering);
    let mut vertices = Vertices::default();
    let mut triangles = Vec::with_capacity(facets.len());
    let exact = |bits| Compact::binary(f32::from_bits(bits).into()).expect("it is finite");
    let store_vertices =
        || corners.into_iter().for_each(|[x, y, z]| vertices.push([exact(x), exact(y), exact(z)]));
    let store_triangles = || {
        for (numbers, own) in numbered {
            let number = |own: u16| numbers[usize::from(own)];
            triangles.extend(own.iter().map(|&[a, b, c]| [number(a), number(b), number(c)]));
        }
    };
    parallel::join(context, facets.len() > parallel::WORTH_A_THREAD, store_vertices, store_triangles);
    vertices.check_indices("triangles", &triangles)?;
    let mut mesh = IndexedMesh::new(vertices, triangles);
    mesh.labels.corners = VertexNumbers::InOrder;
    mesh.labels.vertex_count = 3 * facets.len();
    mesh.has_distinct_vertices = true;
    Ok(mesh.into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Solid,
    Facet,
    Loop,
    Vertex,
    EndLoop,
    EndFacet,
    EndSolid,
    Other,
}

/// Takes a keyword however it is spaced or joined.
fn keyword<'a>(text: &mut Text<'a>, wanted: &str) -> Result<(Keyword, &'a [u8])> {
    let word = text.any_word(wanted)?;
    let starts_with = |start: &str| word.get(..start.len()).is_some_and(|it| is(it, start));
    let mut followed_by = |next: &str| text.take_word(next);
    let keyword = match () {
        () if is(word, "vertex") => Keyword::Vertex,
        () if is(word, "facet") || is(word, "facetnormal") => Keyword::Facet,
        () if is(word, "outer") && followed_by("loop")
            || is(word, "outerloop")
            || is(word, "outer_loop")
            || is(word, "loop") =>
        {
            Keyword::Loop
        }
        () if is(word, "endloop") || is(word, "end_loop") || is(word, "end") && followed_by("loop") => {
            Keyword::EndLoop
        }
        () if is(word, "endfacet") || is(word, "end_facet") || is(word, "end") && followed_by("facet") => {
            Keyword::EndFacet
        }
        () if starts_with("endsolid") || starts_with("end_solid") || is(word, "end") => Keyword::EndSolid,
        () if starts_with("solid") => Keyword::Solid,
        () => Keyword::Other,
    };
    Ok((keyword, word))
}

fn read_text(mut text: Text) -> Result<Polygons> {
    let mut polygons = Polygons::default();
    let mut is_ended = false;
    text.line_for("\"solid\"")?;
    if let (Keyword::Other, word) = keyword(&mut text.clone(), "\"solid\"")? {
        return Err(text.unexpected(word, "\"solid\""));
    }
    while !is_ended || text.has_word() || text.next_line()? {
        match keyword(&mut text, "\"endsolid\"")? {
            (Keyword::Facet, _) => {
                let position = text.position();
                let first = polygons.points.len() as i64;
                read_facet(&mut text)?.into_iter().for_each(|corner| polygons.points.push(corner));
                polygons.triangle([first, first + 1, first + 2], position)?;
                polygons.points.check_memory(text.context)?;
                is_ended = false;
            }
            (keyword @ (Keyword::Solid | Keyword::EndSolid), _) => {
                is_ended = keyword == Keyword::EndSolid;
                let name = text.passed_by(|text| skip_until(text, &["facet normal", "endsolid"]));
                if !is_ended {
                    polygons.start_part(name);
                }
            }
            // A colour, the rest of a name, or a signature at the end. A damaged facet still shows by its vertices.
            (Keyword::Other, _) => skip_until(&mut text, &["facet normal", "endsolid", "vertex"]),
            (_, word) => return Err(text.unexpected(word, "\"facet\" or \"endsolid\"")),
        }
    }
    Ok(polygons)
}

/// The normal may be missing or NaN, and so may the loop's keywords.
fn read_facet(text: &mut Text) -> Result<Vec<[Coordinate; 3]>> {
    const WHOLE: &str = "its last facet is complete";
    let mut corners = Vec::with_capacity(3);
    loop {
        let before = text.clone();
        match (keyword(text, WHOLE)?, corners.len()) {
            ((Keyword::Vertex, _), 0..3) => corners.push(text.wrapped_point()?),
            ((Keyword::Other, _), _) | ((Keyword::Loop, _), 0) | ((Keyword::EndLoop, _), 3) => {}
            ((Keyword::EndFacet, _), 3) => return Ok(corners),
            ((Keyword::Facet | Keyword::EndSolid, _), 3) => {
                *text = before;
                return Ok(corners);
            }
            ((_, word), count) => {
                return Err(text.unexpected(word, if count < 3 { "\"vertex\"" } else { "\"endloop\"" }));
            }
        }
    }
}

/// Passes the rest of the line or, as a whole file may be one line, the words before one of `stops`.
fn skip_until(text: &mut Text, stops: &[&str]) {
    let is_at = |stop: &str, mut ahead: Text| stop.split(' ').all(|part| ahead.take_word(part));
    while text.has_word() && !stops.iter().any(|stop| is_at(stop, text.clone())) {
        text.word();
    }
}
