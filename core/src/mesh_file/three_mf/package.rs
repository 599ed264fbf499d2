//! The zip of a 3MF file, and the XML models in it.

use std::array::from_fn;
use std::io::{Cursor, Read};
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt, HashSet};
use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::error::{Error, Result, excerpt};
use crate::geometry::{Transform, Unit};
use crate::mesh_file::polygons::Polygons;
use crate::mesh_file::scene::placement;
use crate::mesh_file::text::spelt_coordinate;
use crate::mesh_file::xml::{Tag, Xml, decoded};
use crate::mesh_file::{FilePosition, Reading};
use crate::number::Number;

/// What extensions add to an object that changes its shape.
const SHAPES: [(&str, &str); 5] = [
    ("beamlattice", "a beam lattice"),
    ("booleanshape", "a Boolean shape"),
    ("displacementmesh", "a displacement mesh"),
    ("levelset", "a level set"),
    ("mirrormesh", "a mirror mesh"),
];

/// The extensions that a model may require: those that leave shapes alone, and those of [`SHAPES`], which are refused
/// where they are used.
const KNOWN: [&str; 10] = [
    "/core/",
    "/production/",
    "/material/",
    "/slice/",
    "/trianglesets/",
    "/beamlattice/",
    "/booleanoperations/",
    "/displacement/",
    "/volumetric/",
    "/implicit/",
];

/// A model file's name in small letters, and an object's id in it.
pub(super) type ObjectName = (Arc<str>, i64);

#[derive(Default)]
pub(super) struct Object {
    pub(super) name: Option<String>,
    pub(super) mesh: Polygons,
    pub(super) components: Vec<(ObjectName, Option<Transform>)>,
    /// The places of the build items that are not to be printed.
    pub(super) switched_off: HashSet<usize>,
    /// Why it cannot be used.
    pub(super) refusal: Option<Error>,
    is_unprinted: bool,
}

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Each entry's index, by its name in small letters, until it has been read.
    unread: HashMap<Arc<str>, usize>,
    objects: HashMap<ObjectName, Object>,
    /// The objects that only guide a slicer.
    unprinted: HashSet<ObjectName>,
    /// Whether a model has Cura's marks.
    pub(super) is_from_cura: bool,
    pub(super) unit: Option<Unit>,
    /// The bytes unpacked, the triangles read, and the memory that components take.
    spent: [usize; 3],
    reading: &'a Reading<'a>,
}

fn part_name(path: &str) -> Arc<str> {
    percent_decode_str(path)
        .decode_utf8_lossy()
        .replace('\\', "/")
        .trim_start_matches(['/', '.'])
        .to_lowercase()
        .into()
}

fn damaged(problem: impl ToString) -> Error {
    Error::invalid(
        "",
        format_args!(
            "the 3MF package is damaged or cut short ({}); export it again",
            excerpt(&problem.to_string())
        ),
    )
}

/// What Cura says of an object that is no part of the print.
const CURA_HELPERS: [&str; 4] = ["anti_overhang_mesh", "cutting_mesh", "infill_mesh", "support_mesh"];

impl<'a> Package<'a> {
    pub(super) fn open(file: &'a [u8], reading: &'a Reading<'a>) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
        let name_of = |index| Some((part_name(&archive.name_for_index(index)?.ok()?), index));
        let unread = (0..archive.len()).filter_map(name_of).collect();
        Ok(Self {
            archive,
            unread,
            objects: HashMap::new(),
            unprinted: HashSet::default(),
            is_from_cura: false,
            unit: None,
            spent: [0; 3],
            reading,
        })
    }

    /// `name` is in small letters.
    pub(super) fn unpack_if_there(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        self.unread.contains_key(name).then(|| self.unpack(name)).transpose()
    }

    pub(super) fn is_printed(&mut self, name: &ObjectName) -> Result<bool> {
        if self.unread.contains_key(&name.0) {
            self.read_model(&name.0)?;
        }
        Ok(!self.unprinted.contains(name))
    }

    /// Each can be taken once, after [`Self::is_printed`] has been asked of it.
    pub(super) fn take(&mut self, name: &ObjectName) -> Result<Object> {
        self.objects.remove(name).ok_or_else(|| {
            Error::invalid(
                "",
                format_args!("{} has no object {}; export the file again", excerpt(&name.0), name.1),
            )
        })
    }

    fn unpack(&mut self, name: &str) -> Result<Vec<u8>> {
        const PIECE: u64 = 4 << 20;
        let index = self.unread.remove(name).ok_or_else(|| damaged(format_args!("it has no {name}")))?;
        let mut entry = self.archive.by_index(index).map_err(damaged)?;
        let mut bytes = Vec::new();
        // The size that it claims saves the work, and what comes is counted all the same.
        self.reading.limits.check_unpacked(entry.size().saturating_add(self.spent[0] as u64))?;
        while entry.by_ref().take(PIECE).read_to_end(&mut bytes).map_err(damaged)? > 0 {
            self.reading
                .context
                .check()
                .and(self.reading.limits.check_unpacked((self.spent[0] + bytes.len()) as u64))?;
        }
        self.spent[0] += bytes.len();
        Ok(bytes)
    }

    pub(super) fn root_name(&mut self) -> Result<Arc<str>> {
        if let Some(bytes) = self.unpack_if_there("_rels/.rels")? {
            let text = decoded(&bytes);
            let mut xml = Xml::new(&text, self.reading.context);
            xml.child()?;
            while let Some(tag) = xml.child()? {
                if tag.get("Type").is_some_and(|kind| kind.ends_with("/3dmodel")) {
                    return Ok(part_name(&tag.required("Target")?));
                }
                xml.skip()?;
            }
        }
        Ok("3d/3dmodel.model".into())
    }

    /// Keeps its objects, and returns its build as one.
    pub(super) fn read_model(&mut self, name: &Arc<str>) -> Result<Object> {
        let bytes = self.unpack(name)?;
        let text = decoded(&bytes);
        let mut xml = Xml::new(&text, self.reading.context);
        let mut build = Object::default();
        let mut read =
            || {
                let model = xml.child()?.filter(|tag| tag.name() == b"model");
                self.check_model(&model.ok_or_else(|| {
                    FilePosition::Line(1).refuse("this is no 3MF model; it may be encrypted")
                })?)?;
                while let Some(tag) = xml.child()? {
                    match tag.name() {
                        b"resources" => self.read_resources(&mut xml, name)?,
                        b"build" => self.read_object(&mut xml, name, &mut build)?,
                        _ => xml.skip()?,
                    }
                }
                Ok(())
            };
        read().map_err(|error: Error| error.after(format_args!("{}, ", excerpt(name)))).map(|()| build)
    }

    fn check_model(&mut self, model: &Tag) -> Result<()> {
        for prefix in model.get("requiredextensions").unwrap_or_default().split_whitespace() {
            let namespace = model.get(&format!("xmlns:{prefix}")).unwrap_or(prefix.into());
            if !KNOWN.iter().any(|known| namespace.contains(known)) {
                let name = excerpt(namespace.split("3dmanufacturing/").last().unwrap_or_default());
                return Err(model.position.refuse(format_args!(
                    "the required extension {name} cannot be read; export a plain mesh"
                )));
            }
        }
        self.is_from_cura |= model.get("xmlns:cura").is_some();
        let named = model.get("unit").map(|name| name.parse().ok());
        let unit = *self.unit.get_or_insert(named.flatten().unwrap_or(Unit::Millimeter));
        if named.is_some_and(|named| named != Some(unit)) {
            return Err(model
                .position
                .refuse("its unit is unknown, or is not that of the main model; export the file again"));
        }
        Ok(())
    }

    fn read_resources(&mut self, xml: &mut Xml, model: &Arc<str>) -> Result<()> {
        while let Some(tag) = xml.child()? {
            if tag.name() != b"object" {
                xml.skip()?;
                continue;
            }
            let is_unprinted =
                matches!(tag.get("type").as_deref(), Some("other" | "support" | "solidsupport" | "surface"));
            let mut object = Object { name: tag.text("name"), is_unprinted, ..Object::default() };
            self.hold(2 * size_of::<Object>())?;
            self.read_object(xml, model, &mut object)?;
            let name = (Arc::clone(model), tag.count("id")?);
            self.unprinted.extend(object.is_unprinted.then(|| name.clone()));
            if self.objects.insert(name, object).is_some() {
                return Err(tag.position.refuse("two objects have this id; export the file again"));
            }
        }
        Ok(())
    }

    fn hold(&mut self, bytes: usize) -> Result<()> {
        self.spent[2] += bytes;
        self.reading.limits.check_unpacked(self.spent[2] as u64)
    }

    /// Reads the rest of an object, or of the build.
    fn read_object(&mut self, xml: &mut Xml, model: &Arc<str>, object: &mut Object) -> Result<()> {
        let mut depth = 1;
        while depth > 0 {
            let Some(tag) = xml.child()? else {
                depth -= 1;
                continue;
            };
            match tag.name() {
                b"mesh" | b"vertices" | b"triangles" | b"components" | b"metadatagroup" => {
                    depth += 1;
                    continue;
                }
                b"metadata"
                    if tag.get("name").is_some_and(|name| {
                        name.strip_prefix("cura:").is_some_and(|key| CURA_HELPERS.contains(&key))
                    }) =>
                {
                    self.is_from_cura = true;
                    object.is_unprinted |= xml.own_text()?.eq_ignore_ascii_case(b"true");
                    continue;
                }
                b"vertex" => {
                    let [x, y, z] = ["x", "y", "z"]
                        .map(|axis| spelt_coordinate(tag.required(axis)?.trim(), tag.position));
                    object.mesh.points.push([x?, y?, z?]);
                    object.mesh.points.check_memory(self.reading.context)?;
                }
                b"triangle" => {
                    object
                        .mesh
                        .triangle([tag.count("v1")?, tag.count("v2")?, tag.count("v3")?], tag.position)?;
                    self.spent[1] += 1;
                    self.reading.limits.check_triangles(self.spent[1])?;
                }
                b"component" | b"item" => {
                    let path = tag
                        .attributes()
                        .find(|(key, _)| key.ends_with(b":path"))
                        .map(|(_, path)| part_name(&path));
                    if matches!(tag.get("printable").as_deref(), Some("0" | "false")) {
                        object.switched_off.insert(object.components.len());
                    }
                    let map = transform(&tag)?;
                    self.hold(size_of::<Transform>() + map.as_ref().map_or(0, Transform::bytes))?;
                    object
                        .components
                        .push(((path.unwrap_or_else(|| Arc::clone(model)), tag.count("objectid")?), map));
                }
                other => {
                    let shape = SHAPES.iter().find(|(name, _)| other == name.as_bytes());
                    let refuse = |(_, shape): &(_, &str)| {
                        tag.position.refuse(format_args!("{shape} cannot be read; export a plain mesh"))
                    };
                    object.refusal = object.refusal.take().or(shape.map(refuse));
                }
            }
            xml.skip()?;
        }
        Ok(())
    }
}

/// Twelve numbers: the images of the three axes, and then the translation.
fn transform(tag: &Tag) -> Result<Option<Transform>> {
    let Some(text) = tag.get("transform").filter(|text| !text.trim().is_empty()) else { return Ok(None) };
    let entries: Vec<Number> = text
        .split_whitespace()
        .take(13)
        .map(str::parse)
        .collect::<Result<_>>()
        .map_err(|error| tag.position.refuse(error))?;
    if entries.len() != 12 {
        return Err(tag.position.refuse("a transform needs 12 numbers; export the file again"));
    }
    Ok(placement(from_fn(|row| from_fn(|column| entries[3 * column + row].clone()))))
}
