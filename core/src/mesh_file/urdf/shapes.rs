//! The geometry of a robot's links: boxes, cylinders, spheres and the mesh files that it names.

use std::path::Path;

use foldhash::HashMap;

use super::XACRO_ADVICE;
use crate::error::{Error, ErrorKind, Result, excerpt};
use crate::geometry::mesh::round_shapes::{cylinder, sides_within, sphere, sphere_divisions_within};
use crate::geometry::mesh::unit::Lengths;
use crate::geometry::{Cuboid, Mesh, Point, Transform, Unit};
use crate::mesh_file::element::Element;
use crate::mesh_file::robot::pose::Pose;
use crate::mesh_file::{MeshFormat, Reading, USUAL_OPTIONS};
use crate::number::Number;

/// In metres.
fn usual_tolerance() -> Number {
    Number::scaled(1, 10, -5)
}

/// How many folders above the URDF a package is looked for.
const HIGHEST: usize = 12;

pub(super) struct Shapes<'a> {
    reading: &'a Reading<'a>,
    given_tolerance: Option<Number>,
    has_curves: bool,
    files: HashMap<String, Mesh>,
    spheres: HashMap<Number, Mesh>,
    triangle_count: usize,
    pub(super) needs_repair: Option<(Error, &'static str)>,
}

impl<'a> Shapes<'a> {
    pub(super) fn new(reading: &'a Reading<'a>) -> Result<Self> {
        let given_tolerance = reading.options.tolerance_in(Unit::Meter)?;
        let (files, spheres) = Default::default();
        Ok(Self {
            reading,
            given_tolerance,
            has_curves: false,
            files,
            spheres,
            triangle_count: 0,
            needs_repair: None,
        })
    }

    pub(super) fn tolerance(&self) -> Number {
        self.given_tolerance.clone().unwrap_or(if self.has_curves { usual_tolerance() } else { Number::ZERO })
    }

    pub(super) fn of_link(&mut self, link: &Element) -> Result<Option<Mesh>> {
        let mut shapes = Vec::new();
        for holder in link.all(if self.reading.options.is_visual { "visual" } else { "collision" }) {
            self.reading.context.check()?;
            let Some(element) = holder.required("geometry")?.children.first() else { continue };
            let Some(mut shape) = self.shape(element)? else { continue };
            self.count(shape.assembly.triangle_count(), true)?;
            shape.lengths = Lengths::Bare;
            shapes.push(shape.placed_within(&origin_of(holder)?.to_transform(), self.reading.context)?);
        }
        let shape = if shapes.len() > 1 { Some(Mesh::joined(&shapes)?) } else { shapes.pop() };
        Ok(shape.map(|shape| shape.with_parts(Vec::new())))
    }

    fn count(&mut self, triangles: usize, is_kept: bool) -> Result<()> {
        let total = self.triangle_count.saturating_add(triangles);
        self.triangle_count = if is_kept { total } else { self.triangle_count };
        self.reading.limits.check_triangles(total)
    }

    /// `None` for one of no size, which people write where a link must have a shape.
    fn shape(&mut self, element: &Element) -> Result<Option<Mesh>> {
        let missing = |name: &str| {
            element.refuse(format_args!("this {} needs a {name} of 0 or more; give it one", element.kind()))
        };
        let length = |name: &str| {
            element
                .attribute(name)?
                .map(|[it]: [Number; 1]| it)
                .filter(|it| it.sign().is_ge())
                .ok_or_else(|| missing(name))
        };
        let half = |length: &Number| length * Number::scaled(5, 10, -1);
        Ok(match element.tag.name() {
            b"box" => {
                let size: Option<Point> = element.attribute("size")?;
                let max = size
                    .filter(|it| it.iter().all(|it| it.sign().is_ge()))
                    .ok_or_else(|| missing("size"))?
                    .each_ref()
                    .map(half);
                let has_area = max.iter().filter(|it| it.is_zero()).count() < 2;
                has_area.then_some(Mesh::from(&Cuboid::new(max.each_ref().map(|it| -it), max)?))
            }
            b"cylinder" => {
                let [radius, top] = [length("radius")?, half(&length("length")?)];
                if radius.is_zero() || top.is_zero() {
                    return Ok(None);
                }
                self.has_curves = true;
                let sides = sides_within(&radius, &self.tolerance());
                self.count(sides.saturating_mul(4), false)?;
                let ends = [-&top, top].map(|z| [Number::ZERO, Number::ZERO, z]);
                Some(cylinder(&ends, &(&radius + &radius), sides)?)
            }
            b"sphere" => {
                let radius = length("radius")?;
                if radius.is_zero() {
                    return Ok(None);
                }
                self.has_curves = true;
                let divisions = sphere_divisions_within(&radius, &self.tolerance());
                self.count(divisions.saturating_mul(divisions).saturating_mul(8), false)?;
                if !self.spheres.contains_key(&radius) {
                    self.spheres.insert(radius.clone(), sphere(&radius, divisions, self.reading.context)?);
                }
                Some(self.spheres[&radius].clone())
            }
            b"mesh" => {
                let name = element
                    .tag
                    .text("filename")
                    .ok_or_else(|| element.refuse("this mesh has no filename; add one"))?;
                if !self.files.contains_key(&name) {
                    let mesh = self.file(name.trim()).map_err(|error| match error.kind() {
                        ErrorKind::Invalid => {
                            element.refuse(format_args!("the mesh file \"{}\": {error}", legible_end(&name)))
                        }
                        _ => error,
                    })?;
                    self.files.insert(name.clone(), mesh);
                }
                let even = element
                    .attribute("scale")
                    .map(|it| it.map(|[it]: [Number; 1]| [it.clone(), it.clone(), it]));
                match even.or_else(|_| element.attribute("scale"))? {
                    Some(scale) => Some(
                        self.files[&name]
                            .placed(&Transform::scaling(scale).map_err(|error| element.refuse(error))?),
                    ),
                    None => Some(self.files[&name].clone()),
                }
            }
            _ => {
                return Err(element.refuse(format_args!(
                    "a {} cannot be read; use a box, cylinder, sphere or mesh",
                    element.kind()
                )));
            }
        })
    }

    fn file(&mut self, name: &str) -> Result<Mesh> {
        if name.contains("$(") {
            return Err(Error::invalid("", format_args!("its name has a macro; {XACRO_ADVICE}")));
        }
        let format: MeshFormat = Path::new(name).extension().unwrap_or_default().to_string_lossy().parse()?;
        let no_folder = || Error::invalid("", "it can only be found if the URDF is given by path");
        let beside = self.reading.beside.ok_or_else(no_folder)?;
        if format == MeshFormat::Urdf {
            return Err(Error::invalid("", "a link cannot be a robot; name a mesh"));
        }
        let (place, bytes) = match name.strip_prefix("package://").or(name.strip_prefix("model://")) {
            Some(package) => in_package(package, beside)?,
            None => {
                let place = name.strip_prefix("file://").unwrap_or(name);
                let advice = "it is not there, seen from the URDF's folder, or is outside the mesh roots; correct the name, or add its folder with --mesh-root or MESH_ROOTS";
                let missing = |error: Error| {
                    if error.kind() == ErrorKind::Invalid { Error::invalid("", advice) } else { error }
                };
                (place.into(), beside(place).map_err(missing)?)
            }
        };
        let folder = place.rfind('/').map_or("", |end| &place[..=end]);
        let beside_mesh = |name: &str| beside(&format!("{folder}{name}"));
        let reading = Reading { beside: Some(&beside_mesh), options: &USUAL_OPTIONS, ..*self.reading };
        let surface = reading.surface(format, &bytes)?;
        self.needs_repair = self.needs_repair.take().or(surface.needs_repair);
        Ok(surface.mesh)
    }
}

/// The nearest folder above the URDF that has the file, with or without the package's own name.
fn in_package(path: &str, beside: &dyn Fn(&str) -> Result<Vec<u8>>) -> Result<(String, Vec<u8>)> {
    let rest = path.split_once('/').map_or(path, |(_, rest)| rest).trim_start_matches('/');
    for place in (0..=HIGHEST).flat_map(|height| [rest, path].map(|tail| "../".repeat(height) + tail)) {
        match beside(&place) {
            Err(error) if error.kind() == ErrorKind::Invalid => {}
            outcome => return outcome.map(|bytes| (place, bytes)),
        }
    }
    Err(Error::invalid(
        "",
        format_args!(
            "\"{}\" is not in the URDF's folder or one above it within the mesh roots, with or without the package's name before it; add the package's folder with --mesh-root or MESH_ROOTS",
            legible_end(rest)
        ),
    ))
}

/// The end of a path says most about it.
fn legible_end(path: &str) -> String {
    path.split('/')
        .rev()
        .take(8)
        .map(excerpt)
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
        .collect::<Vec<_>>()
        .join("/")
}

pub(super) fn origin_of(parent: &Element) -> Result<Pose> {
    let Some(origin) = parent.first("origin") else { return Ok(Pose::STILL) };
    Ok(Pose::new(origin.attribute("xyz")?.unwrap_or_default(), &origin.attribute("rpy")?.unwrap_or_default()))
}
