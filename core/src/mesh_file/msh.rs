//! Gmsh's MSH, versions 2.2 and 4.1. Nodes are named by tags, which may have gaps and come in any order.

use foldhash::HashMap;

use super::binary::Scalar;
use super::cells::{Cell, CellKind, Cells};
use super::encoding::{legible, without_byte_order_mark};
use super::stream::Stream;
use super::text::{Text, is};
use super::{FilePosition, Reading};
use crate::error::Result;
use crate::runtime::context::Context;

const INT: Scalar = Scalar::Signed(4);

/// Each type of element with its number of nodes, by shape: complete orders first, then incomplete ones.
#[rustfmt::skip]
const TYPES: [(CellKind, &[(i64, i64)]); 7] = [
    (CellKind::Tetrahedron, &[(4, 4), (11, 10), (29, 20), (30, 35), (31, 56), (71, 84), (72, 120), (73, 165), (74, 220), (75, 286),
        (137, 16), (32, 22), (33, 28), (79, 34), (80, 40), (81, 46), (82, 52), (83, 58)]),
    (CellKind::Face(3), &[(2, 3), (9, 6), (21, 10), (23, 15), (25, 21), (42, 28), (43, 36), (44, 45), (45, 55), (46, 66),
        (20, 9), (22, 12), (24, 15), (52, 18), (53, 21), (54, 24), (55, 27), (56, 30)]),
    (CellKind::Flat, &[(15, 1), (1, 2), (8, 3), (26, 4), (27, 5), (28, 6), (62, 7), (63, 8), (64, 9), (65, 10), (66, 11)]),
    (CellKind::Face(4), &[(3, 4), (10, 9), (36, 16), (37, 25), (38, 36), (47, 49), (48, 64), (49, 81), (50, 100), (51, 121),
        (16, 8), (39, 12), (40, 16), (41, 20), (57, 24), (58, 28), (59, 32), (60, 36), (61, 40)]),
    (CellKind::HEXAHEDRON, &[(5, 8), (12, 27), (92, 64), (93, 125), (94, 216), (95, 343), (96, 512), (97, 729), (98, 1000),
        (17, 20), (99, 32), (100, 44), (101, 56)]),
    (CellKind::WEDGE, &[(6, 6), (13, 18), (90, 40), (91, 75), (106, 126), (107, 196), (108, 288), (109, 405), (110, 550),
        (18, 15), (111, 24), (112, 33), (113, 42)]),
    (CellKind::PYRAMID, &[(7, 5), (14, 14), (118, 30), (119, 55), (120, 91), (121, 140), (122, 204), (123, 285), (124, 385),
        (19, 13), (125, 21), (126, 29), (127, 37)]),
];

fn element_type(code: i64, position: FilePosition) -> Result<(CellKind, i64)> {
    let found =
        TYPES.iter().find_map(|(kind, types)| types.iter().find(|it| it.0 == code).map(|it| (*kind, it.1)));
    found.ok_or_else(|| {
        position
            .refuse(format_args!("Gmsh's element type {code} cannot be read; save the mesh in first order"))
    })
}

struct Msh<'a> {
    is_version_4: bool,
    is_big_endian: Option<bool>,
    /// The type of counts and tags.
    size: Scalar,
    cells: Cells,
    index_of_tag: HashMap<i64, i64>,
    /// In version 2.2, the first physical group of each solid, by its first four nodes in ascending order.
    first_groups: HashMap<[i64; 8], i64>,
    /// The time step that each field was last read for.
    steps: HashMap<String, i64>,
    context: Context<'a>,
}

pub(super) fn read(file: &[u8], reading: &Reading) -> Result<Cells> {
    let file = without_byte_order_mark(file);
    let mut text = Text::new(&file, reading.context);
    let mut msh = None::<Msh>;
    while text.next_line()? {
        let word = text.word_for("a section")?;
        let section = match (word.strip_prefix(b"$"), &msh) {
            (Some(section), _) if msh.is_some() || is(section, "MeshFormat") || is(section, "Comments") => {
                section
            }
            // Gmsh itself passes over what stands between sections.
            (None, Some(_)) => continue,
            _ => {
                return Err(text.unexpected(word, "$MeshFormat, as a Gmsh file of version 2.2 or 4.1 starts"));
            }
        };
        let end = [b"$End", section].concat();
        let read: fn(&mut _, &mut Text, bool) -> Result<()> = match &section.to_ascii_lowercase()[..] {
            b"meshformat" if msh.is_none() => {
                msh = Some(Msh::new(&mut text, reading)?);
                |_, _, _| Ok(())
            }
            b"nodes" | b"parametricnodes" => Msh::read_nodes,
            b"elements" => Msh::read_elements,
            name => {
                if let Some(msh) = msh.as_mut().filter(|_| name == b"nodedata") {
                    let outcome = msh.read_field(text.clone());
                    msh.cells.defer_the_rest(outcome)?;
                }
                text.skip_past(&end)?;
                continue;
            }
        };
        msh.as_mut().map_or(Ok(()), |msh| read(msh, &mut text, is(section, "ParametricNodes")))?;
        if !text.any_word("the end of its last section")?.eq_ignore_ascii_case(&end) {
            return Err(text.position().runs_on());
        }
    }
    msh.map(|msh| msh.cells).ok_or_else(|| text.position().ends_early("$MeshFormat"))
}

impl<'a> Msh<'a> {
    fn new(text: &mut Text, reading: &Reading<'a>) -> Result<Self> {
        let version = text.any_word("its version")?;
        if !(version.starts_with(b"2") || version == b"4.1") {
            return Err(text.unexpected(version, "version 2.2 or 4.1 (save the mesh again with Gmsh)"));
        }
        let is_version_4 = version == b"4.1";
        let is_binary = text.any_count("its encoding")? != 0;
        let width = text.any_count("its data size")?;
        let size = match (is_version_4, width) {
            (true, 4 | 8) => Scalar::Unsigned(width as usize),
            _ if width == 8 || !is_binary => INT,
            _ => {
                return Err(text
                    .position()
                    .refuse("this data size cannot be read; save the mesh again with Gmsh"));
            }
        };
        let mut is_big_endian = None;
        if is_binary {
            // The number 1 shows the byte order.
            let mut stream = Stream::after(text, Some(true));
            is_big_endian = Some(stream.integer(INT, "the number 1")? == 1);
            stream.hand_back(text);
        }
        Ok(Self {
            is_version_4,
            is_big_endian,
            size,
            cells: Cells::new(reading.limits),
            index_of_tag: HashMap::default(),
            first_groups: HashMap::default(),
            steps: HashMap::default(),
            context: reading.context,
        })
    }

    fn name_node(&mut self, stream: &mut Stream) -> Result<()> {
        let tag = stream.count(self.size, "a node's tag")?;
        let index = self.index_of_tag.len() as i64;
        match self.index_of_tag.insert(tag, index) {
            None => self.context.check_turn(index as usize),
            Some(_) => {
                Err(stream.position().refuse(format_args!("two nodes have the tag {tag}; renumber them")))
            }
        }
    }

    /// The number of blocks in a section of version 4.1.
    fn block_count(&self, stream: &mut Stream) -> Result<i64> {
        let count = stream.count(self.size, "the number of blocks")?;
        stream.skip(self.size, 3).map(|()| count)
    }

    fn read_nodes(&mut self, text: &mut Text, is_parametric: bool) -> Result<()> {
        let count = if self.is_version_4 { 0 } else { text.any_count("the number of nodes")? };
        let mut stream = Stream::after(text, self.is_big_endian);
        for _ in 0..count {
            self.name_node(&mut stream)?;
            stream.point(Scalar::Double, &mut self.cells.polygons.points, self.context)?;
            if is_parametric {
                let dimension = stream.count(INT, "a dimension")?;
                stream.skip(INT, 1).and_then(|()| stream.skip(Scalar::Double, dimension % 3))?;
            }
        }
        for _ in 0..if self.is_version_4 { self.block_count(&mut stream)? } else { 0 } {
            let dimension = stream.count(INT, "a dimension")?;
            stream.skip(INT, 1)?;
            let parameters =
                if stream.count(INT, "whether nodes have parameters")? == 0 { 0 } else { dimension };
            let count = stream.count(self.size, "the number of nodes")?;
            (0..count).try_for_each(|_| self.name_node(&mut stream))?;
            for _ in 0..count {
                stream.point(Scalar::Double, &mut self.cells.polygons.points, self.context)?;
                stream.skip(Scalar::Double, parameters)?;
            }
        }
        stream.hand_back(text);
        Ok(())
    }

    fn read_elements(&mut self, text: &mut Text, _: bool) -> Result<()> {
        let mut left = if self.is_version_4 { 0 } else { text.any_count("the number of elements")? };
        let mut stream = Stream::after(text, self.is_big_endian);
        while left > 0 {
            // In text each element has its own type and number of labels. In binary a run of them shares these.
            let is_text = self.is_big_endian.is_none();
            let id = is_text.then(|| stream.integer(INT, "an element's number")).transpose()?;
            let code = stream.count(INT, "an element's type")?;
            let count = if is_text { 1 } else { stream.count(INT, "the number of elements")? };
            let labels = stream.count(INT, "the number of an element's tags")?;
            self.read_run(&mut stream, code, count, id, labels)?;
            left -= count;
        }
        for _ in 0..if self.is_version_4 { self.block_count(&mut stream)? } else { 0 } {
            stream.skip(INT, 2)?;
            let code = stream.count(INT, "an element's type")?;
            let count = stream.count(self.size, "the number of elements")?;
            self.read_run(&mut stream, code, count, None, 0)?;
        }
        stream.hand_back(text);
        Ok(())
    }

    /// Elements of one type, each with its number unless that has been read, its labels, and its nodes.
    fn read_run(
        &mut self,
        stream: &mut Stream,
        code: i64,
        count: i64,
        id: Option<i64>,
        labels: i64,
    ) -> Result<()> {
        let (kind, node_count) = element_type(code, stream.position())?;
        let mut nodes = vec![0; node_count as usize];
        for turn in 0..count {
            self.context.check_turn(turn as usize + 1)?;
            let id = id.map_or_else(|| stream.integer(self.size, "an element's number"), Ok)?;
            let group = (labels > 0).then(|| stream.integer(INT, "a physical group")).transpose()?;
            stream.skip(INT, labels - 1)?;
            let mut tags = [0; 8];
            for (tag, node) in tags.iter_mut().zip(&mut nodes).take(kind.corner_count()) {
                *tag = stream.count(self.size, "a node's tag")?;
                let missing = || {
                    stream.position().refuse(format_args!("no node has the tag {tag}; export the file again"))
                };
                *node = *self.index_of_tag.get(tag).ok_or_else(missing)?;
            }
            tags.sort_unstable();
            // Gmsh writes an element again for each further group that it is in.
            if kind != CellKind::Flat
                && group.is_none_or(|group| *self.first_groups.entry(tags).or_insert(group) == group)
            {
                self.cells.push(Cell { kind, id, nodes: &nodes }, stream.position())?;
            }
            stream.skip(self.size, node_count - kind.corner_count() as i64)?;
        }
        Ok(())
    }

    /// A later time step takes the place of an earlier one.
    fn read_field(&mut self, mut text: Text) -> Result<()> {
        let mut name = None;
        for _ in 0..text.any_count("the number of names")? {
            text.line_for("a field's name")?;
            name.get_or_insert(legible(text.rest_of_line().trim_ascii()).trim_matches('"').to_owned());
        }
        let name = name.unwrap_or_default();
        (0..text.any_count("the number of times")?).try_for_each(|_| text.any_word("a time").map(drop))?;
        let further = text.any_count("the number of counts")? - 3;
        let [step, width, count] = [(); 3].map(|()| text.any_count("a field's step, width and length"));
        (0..further).try_for_each(|_| text.any_word("a partition").map(drop))?;
        let step = step?;
        let field = self.cells.field(&name, width?, self.steps.insert(name.clone(), step) != Some(step))?;
        let mut stream = Stream::after(&text, self.is_big_endian);
        let outcome = (0..count?).try_for_each(|_| {
            let point = self
                .index_of_tag
                .get(&stream.count(INT, "a node's tag")?)
                .map_or(self.index_of_tag.len(), |&it| it as usize);
            self.cells.read_value(field, point, &mut stream, Scalar::Double, self.context)
        });
        self.cells.defer(field, outcome)
    }
}
