//! All that can be asked of a [`Mesh`]. Its definition has the rest: placing, joining, units and names.

use crate::error::{Error, Result};
use crate::geometry::boolean::operations;
use crate::geometry::mass::solid_measures::SolidMeasures;
use crate::geometry::mass::{area, solid_measures};
use crate::geometry::mesh::surface_mesh::Parts;
use crate::geometry::mesh::{Mesh, parts, round_shapes, surface_mesh, weld};
use crate::geometry::query::points::closest_arrays::ClosestPoints;
use crate::geometry::query::rays::arrays::RayHits;
use crate::geometry::query::rays::scan::{Finding, Scan};
use crate::geometry::repair;
use crate::geometry::repair::Repairs;
use crate::geometry::report::features::alignment::Alignment;
use crate::geometry::report::features::holes::Bore;
use crate::geometry::report::features::overhangs::{OverhangOptions, Overhangs};
use crate::geometry::report::features::{alignment, holes, overhangs};
use crate::geometry::report::fit::changes::Comparison;
use crate::geometry::report::fit::clearance::Clearance;
use crate::geometry::report::fit::motion::{Motion, MotionVerdict};
use crate::geometry::report::fit::pairs::ClearanceOptions;
use crate::geometry::report::fit::relation::Relation;
use crate::geometry::report::fit::{changes, clearance, motion};
use crate::geometry::report::inspection::Inspection;
use crate::geometry::report::section::Section;
use crate::geometry::report::walls::{Medium, ThinWalls};
use crate::geometry::report::{components, hull, inspection, section, walls};
use crate::geometry::shape::plane::CuttingPlane;
use crate::geometry::shape::ray::Ray;
use crate::geometry::vector::Point;
use crate::mesh_file::writing::MeshFile;
use crate::mesh_file::{MeshFormat, Reading, SurfaceFile, writing};
use crate::number::Number;
use crate::runtime::context::Context;

/// # Making one
impl Mesh {
    /// Reads a file of faces, or the boundary of a file of solid cells. Decimals count as
    /// written, and binary floats at their exact value. A slicer's 3MF is what it would print.
    ///
    /// A damaged file is refused with its place, and so is one that unpacks to over 512 MiB or instances over 20
    /// million triangles. A glTF file's buffers must be within it, and a URDF can name no mesh file.
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, Mesh, MeshFormat, Number};
    ///
    /// let file = b"v 0 0 0\nv 0.1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    /// let mesh = Mesh::read(MeshFormat::Obj, file, Deadline::NEVER)?;
    /// let measures = mesh.measure(&Number::from(1), Deadline::NEVER)?;
    /// assert_eq!(measures.signed_volume.to_string(), "1/60");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn read<'c>(format: MeshFormat, file: &[u8], context: impl Into<Context<'c>>) -> Result<Self> {
        let context = context.into();
        let SurfaceFile { mesh, needs_repair, .. } = Reading::alone(format, context).surface(format, file)?;
        needs_repair.map_or(Ok(mesh), |(refusal, _)| Err(refusal))
    }

    /// A mesh of floats at their exact values. `triangles` are indices into `vertices`, counted from 0.
    ///
    /// ```
    /// use exact_geometry_core::Mesh;
    ///
    /// let mesh = Mesh::from_f32(&[[0.0, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// assert_eq!(mesh.vertices().nth(1).unwrap()[0].to_string(), "13421773/134217728");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn from_f32(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::from_floats(vertices, triangles)
    }

    /// [`Self::from_f32`] for doubles. NaN and the infinities are refused, with their place.
    ///
    /// ```
    /// use exact_geometry_core::Mesh;
    ///
    /// let refusal = Mesh::from_f64(&[[0.0; 3], [1.0, f64::NAN, 0.0]], &[]).unwrap_err();
    /// assert_eq!(refusal.field(), "vertices[1][1]");
    /// ```
    pub fn from_f64(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::from_floats(vertices, triangles)
    }

    /// A prism of 3 to 100,000 sides whose flats touch a cylinder, to within 1e-12 of its size. One flat faces the
    /// first of x, y and z that lies least along the axis.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Mesh, Number};
    ///
    /// let ends = [[0, 0, 0], [0, 0, 5]].map(|xyz| xyz.map(Number::from));
    /// let bar = Mesh::cylinder(&ends, &Number::from(2), 4)?;
    /// assert_eq!(bar.measure(&Number::from(1), Context::default())?.signed_volume, Number::from(20));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn cylinder(ends: &[Point; 2], diameter: &Number, sides: usize) -> Result<Self> {
        round_shapes::cylinder(ends, diameter, sides)
    }
}

/// # What it holds
impl Mesh {
    /// The points that [`Self::triangles`] refers to, where they stand after any placement. Arrays keep their order;
    /// a file's repeated points may have been merged.
    ///
    /// ```
    /// use exact_geometry_core::{Mesh, Number, Transform};
    ///
    /// let mesh = Mesh::from_f64(&[[0.0, 0.0, 0.0], [0.5, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// let moved = mesh.placed(&Transform::translation([2, 0, 0].map(Number::from)));
    /// let points: Vec<[f64; 3]> = moved.vertices().map(|point| point.map(|it| it.to_f64())).collect();
    /// assert_eq!(points[1], [2.5, 0.0, 0.0]);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Point> {
        (0..self.assembly.stored_vertex_count() as u32).map(|vertex| self.assembly.point(vertex))
    }

    /// Each triangle as indices into [`Self::vertices`]. A polygon of a file comes as several.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Mesh, MeshFormat};
    ///
    /// let square = b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
    /// let mesh = Mesh::read(MeshFormat::Obj, square, Context::default())?;
    /// assert_eq!(mesh.triangles().collect::<Vec<_>>(), [[0, 1, 2], [0, 2, 3]]);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.assembly.triangles()
    }

    /// Which of the [joined](Self::joined) parts a face belongs to, if any.
    pub fn part_of(&self, face: usize) -> Option<usize> {
        let Parts::Joined(parts) = &self.parts else { return None };
        Some(parts.partition_point(|part| part.faces.end <= face)).filter(|&index| index < parts.len())
    }

    /// One entry for each part, in order. The parts are the meshes that it was [joined](Self::joined) from, or its
    /// file's: a 3MF's items and components, a glTF's nodes, an OBJ's `o` groups or a text STL's solids. Any other mesh is
    /// one part.
    pub fn part_names(&self) -> Vec<Option<String>> {
        self.parts().iter().map(|part| part.name.as_deref().map(Into::into)).collect()
    }

    /// The parts with these indices, as a mesh whose faces are numbered afresh. The other parts are not copied.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Mesh, MeshFormat};
    ///
    /// let file = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\no floor\nf 1 3 2\no walls\nf 1 2 4\nf 1 4 3\n";
    /// let walls = Mesh::read(MeshFormat::Obj, file, Context::default())?.select_parts(&[1])?;
    /// assert_eq!((walls.name(), walls.triangles().len()), (Some("walls"), 2));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn select_parts(&self, indices: &[usize]) -> Result<Self> {
        parts::select_parts(self, indices)
    }

    /// Each part as a mesh with its name. The faces that a repair added go with the part whose shell they close.
    pub fn split_into_parts<'c>(&self, context: impl Into<Context<'c>>) -> Result<Vec<Self>> {
        parts::split_into_parts(self, context.into())
    }

    /// The faces of zero area, ascending.
    pub fn degenerate_faces<'c>(&self, context: impl Into<Context<'c>>) -> Result<Vec<usize>> {
        surface_mesh::degenerate_faces(self, context.into())
    }

    /// Finds its size and its faults, and describes up to `most_listed` of each kind.
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, Mesh, MeshFormat};
    ///
    /// // A tetrahedron without its base.
    /// let file = b"v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    /// let found = Mesh::read(MeshFormat::Obj, file, Deadline::NEVER)?.inspect(10, Deadline::NEVER)?;
    /// assert_eq!((found.holes.count, found.holes.first[0].edge_count), (1, 3));
    /// assert_eq!(found.self_intersections.count, 0);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn inspect<'c>(&self, most_listed: usize, context: impl Into<Context<'c>>) -> Result<Inspection> {
        inspection::inspect(self, most_listed, context.into())
    }
}

/// # Mending and cutting
impl Mesh {
    /// Moves vertices that differ by at most `weld_tolerance` on every axis, directly or through a chain, to
    /// the least of them (by x, then y, then z). Fails if one would move further than the tolerance on an axis.
    /// Vertices that no face uses take no part.
    pub fn weld<'c>(self, weld_tolerance: &Number, context: impl Into<Context<'c>>) -> Result<Self> {
        weld::weld(self, weld_tolerance, context.into())
    }

    /// A closed, consistently wound mesh. Tiny cracks are welded, a double-sided shell keeps one side, a repeated face
    /// that leaves edges open is dropped, faces turn to agree with most of those joined to them, and each remaining
    /// hole gets new faces, numbered after the others. Last, bodies that are inside out are turned with their cavities.
    /// So T-junctions and flat holes come out exact, and a curved hole is an estimate.
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, Mesh, MeshFormat, Number};
    ///
    /// // A tetrahedron without its base.
    /// let file = b"v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    /// let (mesh, repairs) = Mesh::read(MeshFormat::Obj, file, Deadline::NEVER)?.repair(Deadline::NEVER)?;
    /// assert_eq!(repairs.filled_holes, 1);
    /// assert_eq!(mesh.measure(&Number::from(1), Deadline::NEVER)?.signed_volume, Number::from(4));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn repair<'c>(&self, context: impl Into<Context<'c>>) -> Result<(Self, Repairs)> {
        repair::repair(self, context.into())
    }

    /// The outline of the material: every part of a face that has material on exactly one side. The mesh must be
    /// closed.
    ///
    /// The result is closed and wound outward, with exact corners, no face of no area and no self-intersection. Its
    /// bodies may still share an edge or a corner, and it may be empty. Its faces are numbered afresh, the same on
    /// every run.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number};
    ///
    /// let block = |min: [i64; 3], max: [i64; 3]| Cuboid::new(min.map(Number::from), max.map(Number::from));
    /// let halves = Mesh::joined(&[Mesh::from(&block([0, 0, 0], [3, 2, 2])?), Mesh::from(&block([1, 0, 0], [4, 2, 2])?)])?;
    /// let bar = halves.union(Context::default())?;
    /// assert_eq!(bar.triangles().len(), 12);
    /// assert_eq!(bar.measure(&Number::from(1), Context::default())?.signed_volume, Number::from(16));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn union<'c>(&self, context: impl Into<Context<'c>>) -> Result<Self> {
        operations::union(self, context.into())
    }

    /// The [outline](Self::union) of this mesh's material, less that of `other`. Both must be closed.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number};
    ///
    /// let block = |min: [i64; 3], max: [i64; 3]| Cuboid::new(min.map(Number::from), max.map(Number::from));
    /// let plate = Mesh::from(&block([0, 0, 0], [5, 5, 1])?);
    /// let frame = plate.subtract(&Mesh::from(&block([1, 1, 0], [4, 4, 1])?), Context::default())?;
    /// assert_eq!(frame.measure(&Number::from(1), Context::default())?.signed_volume, Number::from(16));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn subtract<'c>(&self, other: &Self, context: impl Into<Context<'c>>) -> Result<Self> {
        Ok(self.carved(std::slice::from_ref(other), &[], context.into())?.mesh)
    }

    /// The [outline](Self::union) of the material that both meshes have. Both must be closed.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number};
    ///
    /// let block = |min: [i64; 3], max: [i64; 3]| Cuboid::new(min.map(Number::from), max.map(Number::from));
    /// let cube = Mesh::from(&block([0, 0, 0], [2, 2, 2])?);
    /// let touching = Mesh::from(&block([2, 0, 0], [4, 2, 2])?);
    /// assert_eq!(cube.intersect(&touching, Context::default())?.triangles().len(), 0);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn intersect<'c>(&self, other: &Self, context: impl Into<Context<'c>>) -> Result<Self> {
        Ok(self.carved(&[], std::slice::from_ref(other), context.into())?.mesh)
    }

    /// The [outline](Self::union), with each connected body and its cavities as a part: the greatest volume first, and
    /// named `body 1` and so on. Bodies that share only an edge or a corner are two.
    pub fn bodies<'c>(&self, context: impl Into<Context<'c>>) -> Result<Self> {
        components::bodies(self, context.into())
    }

    /// The convex hull, with no vertex that is not a corner. The mesh need not be closed, but a flat one is refused.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number};
    ///
    /// let cube = |x: i64| Cuboid::new([x, 0, 0].map(Number::from), [x + 1, 1, 1].map(Number::from));
    /// let pair = Mesh::joined(&[Mesh::from(&cube(0)?), Mesh::from(&cube(2)?)])?;
    /// assert_eq!(pair.hull(Context::default())?.vertices().len(), 8);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn hull<'c>(&self, context: impl Into<Context<'c>>) -> Result<Self> {
        hull::hull(self, context.into())
    }
}

/// # Measures
impl Mesh {
    /// The area of all faces. That is a sum of square roots, so this is only within a thousandth of the last of
    /// `significant_digits`.
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, Mesh, MeshFormat};
    ///
    /// let mesh = Mesh::read(MeshFormat::Obj, b"v 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 2 3\n", Deadline::NEVER)?;
    /// assert_eq!(mesh.area(20, Deadline::NEVER)?.to_decimal(20), "3.4641016151377545871");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn area<'c>(&self, significant_digits: u8, context: impl Into<Context<'c>>) -> Result<Number> {
        area::area(self, significant_digits, context.into())
    }

    /// Measures the solid within a closed, consistently wound mesh. `density` must be above 0.
    ///
    /// A shell that is wound against the largest is a cavity. If its first corner lies outside all the other
    /// shells it is a flipped body instead, and the error is [`ErrorKind::Wound`](crate::ErrorKind::Wound).
    pub fn measure<'c>(&self, density: &Number, context: impl Into<Context<'c>>) -> Result<SolidMeasures> {
        solid_measures::plain_sums(self, density, context.into())
    }

    /// Whether the sums of [`Mesh::measure`] differ from the [material](crate::Solid::measure)'s. They do if bodies
    /// overlap, or if some are inside out and others are not. The mesh must be closed and consistently wound.
    pub fn may_overlap<'c>(&self, context: impl Into<Context<'c>>) -> Result<bool> {
        let context = context.into();
        let windings = &self.kept_outline(context)?.windings;
        self.require_consistently_wound(context)?;
        Ok(windings.end() - windings.start() > 1)
    }

    /// What a plane shares with the material and its outline, less any part of no area. So a plane in a face gives that
    /// face. The mesh must be closed.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, CuttingPlane, Mesh, Number};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let cube = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([2, 2, 2]))?);
    /// let plane = CuttingPlane::new(point([1, 1, 1]), point([1, 1, 1]))?;
    /// let hexagon = &cube.section(&plane, 10, 9, Context::default())?.loops.first[0];
    /// assert_eq!((hexagon.points().len(), hexagon.area.to_decimal(9).as_str()), (6, "5.19615242"));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn section<'c>(
        &self,
        plane: &CuttingPlane,
        max_listed: usize,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<Section> {
        section::section(self, plane, max_listed, significant_digits, context.into())
    }

    /// Finds every place of the [outline](Self::union) that is thinner than `below`, with no sampling. The mesh must
    /// be closed.
    ///
    /// - A wall is a patch of one face from which the inward normal reaches the back of an opposite face in less than
    ///   `below`. Faces are opposite if the cosine between their normals is under -4/5.
    /// - A neck is a segment through the material, shorter than `below`, between two points of the outline. Either no
    ///   small move of one end along the outline shortens it; or it follows a face's normal to an edge that points at
    ///   it or away from it, or crosses between two hollow edges. The two must then be within 36.87° of parallel.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number};
    ///
    /// let plate = Mesh::from(&Cuboid::new([0; 3].map(Number::from), [9, 5, 1].map(Number::from))?);
    /// assert_eq!(plate.thin_walls(&Number::from(1), 10, Context::default())?.places.count, 0);
    /// assert_eq!(plate.thin_walls(&"1.001".parse()?, 10, Context::default())?.thin_area, Number::from(45));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn thin_walls<'c>(
        &self,
        below: &Number,
        max_listed: usize,
        context: impl Into<Context<'c>>,
    ) -> Result<ThinWalls> {
        walls::thin_places(self, below, max_listed, Medium::Material, context.into())
    }

    /// The same as [`Self::thin_walls`], for the air between faces.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number};
    ///
    /// let block = |x: i64| Cuboid::new([x, 0, 0].map(Number::from), [x + 9, 5, 5].map(Number::from));
    /// let pair = Mesh::joined(&[Mesh::from(&block(0)?), Mesh::from(&block(10)?)])?;
    /// let gaps = pair.narrow_gaps(&Number::from(2), 10, Context::default())?;
    /// assert_eq!(gaps.places.first[0].squared_thickness, Number::from(1));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn narrow_gaps<'c>(
        &self,
        below: &Number,
        max_listed: usize,
        context: impl Into<Context<'c>>,
    ) -> Result<ThinWalls> {
        walls::thin_places(self, below, max_listed, Medium::Air, context.into())
    }
}

/// # What a drawing asks
impl Mesh {
    /// The round holes of the [outline](Self::union), narrowest first. The mesh must be closed.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let drill = Mesh::cylinder(&[point([4, 4, -1]), point([4, 4, 3])], &Number::from(3), 64)?;
    /// let plate = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([9, 9, 2]))?).subtract(&drill, Context::default())?;
    /// let hole = &plate.holes(9, Context::default())?[0];
    /// assert!(hole.is_through && hole.squared_clear_diameter.sqrt_to_decimal(9) == "3");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn holes<'c>(&self, significant_digits: u8, context: impl Into<Context<'c>>) -> Result<Vec<Bore>> {
        holes::holes(self, significant_digits, context.into())
    }

    /// The faces of the [outline](Self::union) that overhang when it stands on a bed. Bridges count too. The mesh must
    /// be closed.
    pub fn overhangs<'c>(
        &self,
        options: &OverhangOptions,
        max_listed: usize,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<Overhangs> {
        overhangs::overhangs(self, options, max_listed, significant_digits, context.into())
    }

    /// An estimate of the rigid map that takes this mesh onto another version of it, from any pose.
    pub fn alignment<'c>(&self, onto: &Self, context: impl Into<Context<'c>>) -> Result<Alignment> {
        alignment::alignment(self, onto, context.into())
    }
}

/// # Rays and points
impl Mesh {
    /// Each triangle that `ray` does not simply miss, in order, with the index of its face.
    ///
    /// For many rays, or one hit for each crossing, use a [`Surface`](crate::Surface).
    ///
    /// ```
    /// use exact_geometry_core::{Deadline, Finding, Mesh, Number, Ray};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let vertices = [[0, 0, 0], [3, 0, 0], [0, 3, 0]].into_iter().map(point).collect();
    /// let mesh = Mesh::new(vertices, vec![[0, 1, 2]])?;
    /// let ray = Ray::new(point([1, 1, 1]), point([0, 0, -3]))?;
    ///
    /// let findings = mesh.scan(&ray, Deadline::NEVER).collect::<Result<Vec<_>, _>>()?;
    /// assert!(matches!(&findings[..], [(0, Finding::Hit { t, .. })] if t.to_string() == "1/3"));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn scan<'a>(
        &'a self,
        ray: &'a Ray,
        context: impl Into<Context<'a>>,
    ) -> impl Iterator<Item = Result<(usize, Finding)>> {
        let context = context.into();
        self.assembly.instances().iter().flat_map(move |instance| Scan::new(instance, ray, context))
    }

    /// The nearest hit of the ray `origin + t * direction`, with t from 0, for each row. Floats count at their exact
    /// values. It uses every idle CPU.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Mesh};
    ///
    /// let mesh = Mesh::from_f32(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// let origins = [[0.5, 0.5, 3.0], [2.0, 2.0, 3.0]];
    /// let hits = mesh.cast_rays(&origins, &[[0.0, 0.0, -2.0]; 2], Context::default())?;
    /// assert_eq!((hits.faces, hits.t), (vec![0, -1], vec![1.5, f64::INFINITY]));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn cast_rays<'c, F: Copy + Into<f64> + Sync>(
        &self,
        origins: &[[F; 3]],
        directions: &[[F; 3]],
        context: impl Into<Context<'c>>,
    ) -> Result<RayHits> {
        if origins.len() != directions.len() {
            let counts = format_args!("there are {} for {} origins", directions.len(), origins.len());
            return Err(Error::invalid("directions", format_args!("{counts}; give one for each")));
        }
        let ray = |row: usize| [origins[row].map(Into::into), directions[row].map(Into::into)];
        self.cast_rows(origins.len(), &ray, context.into())
    }

    /// The nearest point on a face with an area, for each row at its exact value. It uses every idle CPU.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Mesh};
    ///
    /// let mesh = Mesh::from_f32(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// let nearest = mesh.closest_points(&[[4.0, 0.0, 4.0]], Context::default())?;
    /// assert_eq!((nearest.points[0], nearest.distances[0]), ([1.0, 0.0, 0.0], 5.0));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn closest_points<'c, F: Copy + Into<f64> + Sync>(
        &self,
        points: &[[F; 3]],
        context: impl Into<Context<'c>>,
    ) -> Result<ClosestPoints> {
        self.closest_rows(points.len(), &|row| points[row].map(Into::into), None, context.into())
    }
}

/// # Fit
impl Mesh {
    /// Measures each pair, in order. With `within`, pairs that are apart by more than that are left out, mostly
    /// without being tried. Each mesh needs a face with an area.
    ///
    /// ```
    /// use exact_geometry_core::{Cuboid, Deadline, Mesh, Number, Relation, Transform};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let cube = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([2, 2, 2]))?);
    /// let row = [0, 2, 3].map(|x| cube.placed(&Transform::translation(point([x, 0, 0]))));
    /// let pairs = Mesh::clearances(&row, None, 17, Deadline::NEVER)?;
    /// let relations: Vec<_> = pairs.iter().map(|pair| pair.relation).collect();
    /// assert_eq!(relations, [Relation::Touching, Relation::Apart, Relation::Overlapping]);
    /// assert_eq!(pairs[2].overlap_volume.as_ref().unwrap().to_decimal(17), "4");
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn clearances<'c>(
        meshes: &[Self],
        within: Option<&Number>,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<Vec<Clearance>> {
        let options = ClearanceOptions { within: within.cloned(), ..ClearanceOptions::default() };
        Self::clearances_with(meshes, &options, significant_digits, context)
    }

    /// [`Self::clearances`], with a choice of pairs and of detail.
    ///
    /// ```
    /// use exact_geometry_core::{ClearanceOptions, Context, Cuboid, Mesh, Number};
    ///
    /// let block = |min: [i64; 3], max: [i64; 3]| Cuboid::new(min.map(Number::from), max.map(Number::from));
    /// let parts = [Mesh::from(&block([0, 0, 0], [9, 9, 9])?), Mesh::from(&block([7, 3, 3], [12, 6, 6])?)];
    /// let mut options = ClearanceOptions::default();
    /// options.depth = true;
    /// let clash = Mesh::clearances_with(&parts, &options, 9, Context::default())?.remove(0);
    /// assert_eq!(clash.depth.unwrap().distance, Number::from(2));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn clearances_with<'c>(
        meshes: &[Self],
        options: &ClearanceOptions,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<Vec<Clearance>> {
        clearance::clearances(meshes, options, significant_digits, context.into())
    }

    /// Only the indices and the relation of each pair, which is much quicker: it stops at the first proof. No depth is
    /// measured, so `deeper_than` counts as `within` 0.
    ///
    /// ```
    /// use exact_geometry_core::{ClearanceOptions, Context, Cuboid, Mesh, Number, Relation};
    ///
    /// let block = |min: [i64; 3], max: [i64; 3]| Cuboid::new(min.map(Number::from), max.map(Number::from));
    /// let parts = [Mesh::from(&block([0, 0, 0], [9, 9, 1])?), Mesh::from(&block([3, 3, 1], [6, 6, 6])?)];
    /// assert_eq!(Mesh::relations(&parts, &ClearanceOptions::default(), Context::default())?, [([0, 1], Relation::Touching)]);
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn relations<'c>(
        meshes: &[Self],
        options: &ClearanceOptions,
        context: impl Into<Context<'c>>,
    ) -> Result<Vec<([usize; 2], Relation)>> {
        clearance::relations(meshes, options, context.into())
    }

    /// Whether this mesh can make a motion without meeting `fixed`. Each needs a face with an area.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Motion, MotionVerdict, Number};
    ///
    /// let point = |xyz: [i64; 3]| xyz.map(Number::from);
    /// let drawer = Mesh::from(&Cuboid::new(point([0, 0, 0]), point([2, 2, 2]))?);
    /// let stop = Mesh::from(&Cuboid::new(point([5, 1, 1]), point([6, 3, 3]))?);
    /// let verdict = drawer.check_motion(&stop, &Motion::Slide(point([9, 0, 0])), Context::default())?;
    /// assert!(matches!(verdict, MotionVerdict::Meets { at, .. } if at.to_string() == "1/3"));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn check_motion<'c>(
        &self,
        fixed: &Self,
        motion: &Motion,
        context: impl Into<Context<'c>>,
    ) -> Result<MotionVerdict> {
        motion::check_motion(self, fixed, motion, context.into())
    }

    /// What was added and removed on the way from this mesh to `after`, and how far the surface moved.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, Number};
    ///
    /// let block = |height: i64| Cuboid::new([0; 3].map(Number::from), [4, 4, height].map(Number::from));
    /// let found = Mesh::from(&block(2)?).compare(&Mesh::from(&block(3)?), 10, 9, Context::default())?;
    /// assert_eq!(found.material.unwrap().added_volume.to_decimal(9), "16");
    /// assert_eq!(found.deviation.distance, Number::from(1));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn compare<'c>(
        &self,
        after: &Self,
        max_listed: usize,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<Comparison> {
        changes::compare(self, after, None, max_listed, significant_digits, context.into())
    }

    /// [`Self::compare`], where only a point that lies further than `thicker_than` from the other outline has moved,
    /// judged to 1%. A change is then a connected region of such points. Its bounds are grown by twice `thicker_than`,
    /// changes of one kind whose bounds meet are one, and its volume is what changed within them.
    ///
    /// [`Self::compare`] takes the sum of the two [tolerances](Self::tolerance) for it.
    pub fn compare_beyond<'c>(
        &self,
        after: &Self,
        thicker_than: &Number,
        max_listed: usize,
        significant_digits: u8,
        context: impl Into<Context<'c>>,
    ) -> Result<Comparison> {
        changes::compare(self, after, Some(thicker_than), max_listed, significant_digits, context.into())
    }
}

/// # Saving
impl Mesh {
    /// Writes its triangles as binary STL, 3MF, OBJ or text PLY. STL rounds each coordinate to an `f32`. The others
    /// keep a decimal that ends within 255 digits, and round any other number to 17.
    ///
    /// Bodies are written outward. If reading a sound mesh as `f32` would spoil it, the corners at fault are moved by a
    /// few units in the last place. 3MF and OBJ keep its parts. The formats with no unit get millimetres if the mesh's
    /// unit is its file's. It fails if the format would move a corner by over 1e-4 of the mesh's size.
    ///
    /// ```
    /// use exact_geometry_core::{Context, Cuboid, Mesh, MeshFormat, Number};
    ///
    /// let block = Mesh::from(&Cuboid::new([0; 3].map(Number::from), ["0.1".parse()?, 2.into(), 2.into()])?);
    /// let stl = block.write(MeshFormat::Stl, Context::default())?;
    /// assert!(stl.is_sound && stl.max_shift.to_f64() < 1e-8);
    /// assert_eq!(block.write(MeshFormat::Obj, Context::default())?.max_shift, Number::from(0));
    /// # Ok::<(), exact_geometry_core::Error>(())
    /// ```
    pub fn write<'c>(&self, format: MeshFormat, context: impl Into<Context<'c>>) -> Result<MeshFile> {
        writing::write(self, format, context.into())
    }
}
