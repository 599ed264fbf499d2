//! What every reader of tetrahedra collects.

use super::binary::Scalar;
use super::polygons::Polygons;
use super::stream::Stream;
use super::{FilePosition, Omissions, ReadLimits, Reading, SurfaceFile};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::mesh::blocks::{Block, BlockShape};
use crate::geometry::mesh::tetrahedral::FileData;
use crate::geometry::{Field, TetrahedralMesh};
use crate::runtime::context::Context;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellKind {
    /// Of any order. Its first four nodes are its corners.
    Tetrahedron,
    /// Of any order. Its first nodes are its corners.
    Block(BlockShape),
    OtherSolid,
    /// A triangle or a quadrilateral of any order, by its number of corners.
    Face(u8),
    /// A point or a line.
    Flat,
}

impl CellKind {
    pub(super) const PYRAMID: Self = Self::Block(BlockShape::Pyramid);
    pub(super) const WEDGE: Self = Self::Block(BlockShape::Wedge);
    pub(super) const HEXAHEDRON: Self = Self::Block(BlockShape::Hexahedron);

    /// How many of its nodes are used.
    pub(super) fn corner_count(self) -> usize {
        match self {
            Self::Tetrahedron => 4,
            Self::Block(shape) => shape.corner_count(),
            Self::Face(count) => count.into(),
            Self::OtherSolid | Self::Flat => 0,
        }
    }
}

pub(super) struct Cell<'a> {
    pub(super) kind: CellKind,
    /// The file's own number for it.
    pub(super) id: i64,
    /// They count from 0 among the points so far.
    pub(super) nodes: &'a [i64],
}

pub(super) struct Cells {
    /// The points and the faces. Those count only in a file with no solid cell.
    pub(super) polygons: Polygons,
    tetrahedra: Vec<[u32; 4]>,
    blocks: Vec<Block>,
    higher_order_blocks: usize,
    higher_order_faces: usize,
    /// Where the first solid cell stands whose faces are not known.
    other_solid: Option<FilePosition>,
    data: FileData,
    field_bytes: usize,
    limits: ReadLimits,
}

/// A field's place among those of its file.
#[derive(Clone, Copy)]
pub(super) struct FieldId(usize);

impl Cells {
    pub(super) fn new(limits: ReadLimits) -> Self {
        Self {
            polygons: Polygons::default(),
            tetrahedra: Vec::new(),
            blocks: Vec::new(),
            higher_order_blocks: 0,
            higher_order_faces: 0,
            other_solid: None,
            data: FileData::default(),
            field_bytes: 0,
            limits,
        }
    }

    pub(super) fn push(&mut self, Cell { kind, id, nodes }: Cell, position: FilePosition) -> Result<()> {
        let count = kind.corner_count();
        let too_few = || {
            position.refuse(format_args!("a cell has fewer than its {count} corners; export the file again"))
        };
        let mut corners = [0; 8];
        for (corner, &node) in corners.iter_mut().zip(nodes.get(..count).ok_or_else(too_few)?) {
            *corner = self.polygons.points.check(node, self.polygons.first_index, position)?;
        }
        let is_curved = usize::from(nodes.len() > count);
        match kind {
            CellKind::Tetrahedron => {
                self.tetrahedra.push([corners[0], corners[1], corners[2], corners[3]]);
                self.data.ids.push(id);
                self.data.higher_order_count += is_curved;
            }
            CellKind::Block(shape) => {
                self.blocks.push(Block { shape, corners });
                self.higher_order_blocks += is_curved;
            }
            CellKind::OtherSolid => _ = self.other_solid.get_or_insert(position),
            CellKind::Face(_) => {
                nodes[..count].iter().try_for_each(|&node| self.polygons.corner(node, position))?;
                self.polygons.end_face(position)?;
                self.higher_order_faces += is_curved;
            }
            CellKind::Flat => {}
        }
        self.data.skipped_cells += usize::from(matches!(kind, CellKind::Block(_) | CellKind::OtherSolid));
        self.limits.check_triangles(self.tetrahedra.len() + 3 * self.blocks.len())
    }

    /// Makes a point that an earlier piece has too the same point. Each piece's first point is given.
    #[cfg(feature = "vtu")]
    pub(super) fn join_pieces(&mut self, first_points: &[usize], context: Context) -> Result<()> {
        let firsts = self.polygons.points.vertices.first_at_each_position(context)?;
        let piece_of = |vertex: u32| first_points.partition_point(|&first| first <= vertex as usize);
        for vertex in self.tetrahedra.as_flattened_mut() {
            let first = firsts[*vertex as usize];
            *vertex = if piece_of(first) < piece_of(*vertex) { first } else { *vertex };
        }
        Ok(())
    }

    /// The field of that name. One that is there already gets further values, unless it is `renewed`.
    pub(super) fn field(&mut self, name: &str, width: i64, is_renewed: bool) -> Result<FieldId> {
        const MOST_FIELDS: usize = 4096;
        let fields = &mut self.data.fields;
        let new = Field::new(name.into(), width.max(1) as usize);
        let index = fields.iter().position(|field| field.name == name).unwrap_or(fields.len());
        match fields.get_mut(index) {
            Some(old) if is_renewed || old.width() != new.width() => {
                self.field_bytes -= std::mem::replace(old, new).bytes().min(self.field_bytes)
            }
            Some(_) => {}
            None if index < MOST_FIELDS => fields.push(new),
            None => {
                return Err(Error::too_large(format_args!(
                    "the file has over {MOST_FIELDS} fields; save fewer"
                )));
            }
        }
        Ok(FieldId(index))
    }

    /// Reads a field's value at one of the points so far.
    pub(super) fn read_value(
        &mut self,
        FieldId(field): FieldId,
        point: usize,
        stream: &mut Stream,
        scalar: Scalar,
        context: Context,
    ) -> Result<()> {
        let field = &mut self.data.fields[field];
        let mut value = Vec::new();
        for _ in 0..field.width() {
            value.push(stream.coordinate(scalar)?.ok());
            context
                .check_turn(point + value.len())
                .and(self.limits.check_unpacked(size_of_val(&value[..]) as u64))?;
        }
        let before = field.bytes();
        if point < self.polygons.points.len() {
            field.set(point, value.into_iter().collect());
        }
        self.field_bytes += field.bytes() - before;
        self.limits.check_unpacked(self.field_bytes as u64)
    }

    /// A field that cannot be read spoils only the calls that ask for it.
    pub(super) fn defer(&mut self, FieldId(field): FieldId, outcome: Result<()>) -> Result<()> {
        unless_damaged(outcome.inspect_err(|error| self.data.fields[field].refusal = Some(error.clone())))
    }

    /// Damage that hides the names of further fields spoils only the calls that ask about fields.
    pub(super) fn defer_the_rest(&mut self, outcome: Result<()>) -> Result<()> {
        unless_damaged(outcome.inspect_err(|error| self.data.unread_fields = Some(error.clone())))
    }

    pub(super) fn into_mesh(self) -> Result<TetrahedralMesh> {
        if self.tetrahedra.is_empty() {
            let message = format_args!(
                "the file has no tetrahedra, only {} vertices and {} other solid cells; mesh the volume with tetrahedra",
                self.polygons.points.len(),
                self.data.skipped_cells
            );
            return Err(Error::invalid("", message));
        }
        let mut mesh = TetrahedralMesh::new(self.polygons.points.vertices, self.tetrahedra)?;
        mesh.from_file = self.data.into();
        Ok(mesh)
    }

    pub(super) fn into_surface(self, reading: &Reading) -> Result<SurfaceFile> {
        if self.polygons.triangle_count() > 0 && self.tetrahedra.len() + self.data.skipped_cells == 0 {
            let omissions = Omissions { higher_order_count: self.higher_order_faces, ..Omissions::default() };
            return Ok(SurfaceFile { omissions, ..self.polygons.into_surface(reading)? });
        }
        if let Some(position) = self.other_solid {
            return Err(position.refuse(
                "a solid cell is no tetrahedron, hexahedron, wedge or pyramid, so the boundary is not known; export the \
                 surface, or split the cells into tetrahedra",
            ));
        }
        if self.tetrahedra.is_empty() && self.blocks.is_empty() {
            return Err(self.into_mesh().expect_err("it has no tetrahedra"));
        }
        let higher_order_count = self.data.higher_order_count + self.higher_order_blocks;
        let elements = TetrahedralMesh::new(self.polygons.points.vertices, self.tetrahedra)?;
        Ok(SurfaceFile {
            omissions: Omissions { higher_order_count, ..Omissions::default() },
            ..elements.boundary_with(&self.blocks, reading.context)?.into()
        })
    }
}

/// For data that the geometry does not depend on.
fn unless_damaged(outcome: Result<()>) -> Result<()> {
    outcome.or_else(|error| {
        if matches!(error.kind(), ErrorKind::Invalid | ErrorKind::TooLarge) { Ok(()) } else { Err(error) }
    })
}
