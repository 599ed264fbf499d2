//! What every reader of tetrahedra collects.

use super::binary::Scalar;
use super::polygons::Polygons;
use super::stream::Stream;
use super::{FilePosition, Omissions, ReadLimits, Reading, SurfaceFile};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::mesh::tetrahedral::FileData;
use crate::geometry::{Field, TetrahedralMesh};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellKind {
    /// Of any order. Its first four nodes are its corners.
    Tetrahedron,
    OtherSolid,
    /// A point, a line or a face.
    Flat,
}

pub(super) struct Cell<'a> {
    pub(super) kind: CellKind,
    /// The file's own number for it.
    pub(super) id: i64,
    /// They count from 0 among the points so far.
    pub(super) nodes: &'a [i64],
}

pub(super) struct Cells {
    /// The points, and the faces of a file that is a surface.
    pub(super) polygons: Polygons,
    tetrahedra: Vec<[u32; 4]>,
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
            data: FileData::default(),
            field_bytes: 0,
            limits,
        }
    }

    pub(super) fn push(&mut self, Cell { kind, id, nodes }: Cell, position: FilePosition) -> Result<()> {
        self.data.skipped_cells += usize::from(kind == CellKind::OtherSolid);
        if kind == CellKind::Tetrahedron {
            let corners = nodes.first_chunk::<4>().ok_or_else(|| {
                position.refuse("a tetrahedron has fewer than 4 nodes; export the file again")
            })?;
            let [a, b, c, d] =
                corners.map(|node| self.polygons.points.check(node, self.polygons.first_index, position));
            self.tetrahedra.push([a?, b?, c?, d?]);
            self.data.ids.push(id);
            self.data.higher_order_count += usize::from(nodes.len() > 4);
        }
        self.limits.check_triangles(self.tetrahedra.len())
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
        if self.polygons.triangle_count() > 0 {
            return self.polygons.into_surface(reading);
        }
        let elements = self.into_mesh()?;
        Ok(SurfaceFile {
            omissions: Omissions::from(&elements),
            ..elements.boundary(reading.context)?.clone().into()
        })
    }
}

/// For data that the geometry does not depend on.
pub(super) fn unless_damaged(outcome: Result<()>) -> Result<()> {
    outcome.or_else(|error| {
        if matches!(error.kind(), ErrorKind::Invalid | ErrorKind::TooLarge) { Ok(()) } else { Err(error) }
    })
}
