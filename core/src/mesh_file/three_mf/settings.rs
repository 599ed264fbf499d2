//! What a slicer says of its objects, in a file of its own beside the model.
//!
//! PrusaSlicer divides an object's triangles into volumes. Bambu Studio and OrcaSlicer describe its components as parts.

use std::ops::Range;

use foldhash::HashMap;

use super::package::Package;
use crate::context::Context;
use crate::encoding::without_byte_order_mark;
use crate::error::Result;
use crate::mesh_file::xml::{Tag, Xml};

const FILES: [&str; 2] = ["metadata/slic3r_pe_model.config", "metadata/model_settings.config"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Material,
    Negative,
    /// A modifier, or a support blocker or enforcer.
    Helper,
}

#[derive(Default)]
pub(super) struct Settings {
    pub(super) name: Option<String>,
    pub(super) volumes: Vec<(Range<usize>, Role)>,
    parts: Vec<Part>,
}

pub(super) struct Part {
    object: i64,
    pub(super) name: Option<String>,
    pub(super) role: Role,
}

impl Settings {
    /// For the component at `place`, which is `object`. Components may repeat an object in several roles.
    pub(super) fn part(&self, place: usize, object: i64) -> Option<&Part> {
        self.parts.get(place).into_iter().chain(&self.parts).find(|part| part.object == object)
    }
}

/// By the id of each object of the main model.
pub(super) fn read(package: &mut Package, context: Context) -> Result<HashMap<i64, Settings>> {
    let mut objects = HashMap::default();
    for name in FILES {
        let Some(bytes) = package.unpack_if_there(name)?.filter(|bytes| !bytes.trim_ascii().is_empty())
        else {
            continue;
        };
        read_file(&mut Xml::new(&without_byte_order_mark(&bytes), context), &mut objects, context)
            .map_err(|error| error.after(format_args!("{name}, ")))?;
    }
    Ok(objects)
}

fn read_file(xml: &mut Xml, objects: &mut HashMap<i64, Settings>, context: Context) -> Result<()> {
    xml.child()?;
    while let Some(tag) = xml.child()? {
        match tag.count("id").ok().filter(|_| tag.name() == b"object") {
            Some(id) => read_object(xml, objects.entry(id).or_default())?,
            None => xml.skip()?,
        }
        context.check_memory(2 * objects.len() * size_of::<Settings>())?;
    }
    Ok(())
}

fn read_object(xml: &mut Xml, settings: &mut Settings) -> Result<()> {
    while let Some(tag) = xml.child()? {
        if !matches!(tag.name(), b"volume" | b"part") {
            settings.name = value_of(&tag, "name").or(settings.name.take());
            xml.skip()?;
            continue;
        }
        let mut name = None;
        let mut kind = tag.text("subtype");
        while let Some(entry) = xml.child()? {
            name = value_of(&entry, "name").or(name);
            kind = value_of(&entry, "volume_type")
                .or(value_of(&entry, "part_type"))
                .or(kind)
                .or(value_of(&entry, "modifier"));
            xml.skip()?;
        }
        let role = match kind.as_deref().unwrap_or_default() {
            "NegativeVolume" | "negative_part" => Role::Negative,
            "1" | "ParameterModifier" | "modifier_part" => Role::Helper,
            "SupportBlocker" | "support_blocker" | "SupportEnforcer" | "support_enforcer" => Role::Helper,
            // The slicers, too, print what they do not know.
            _ => Role::Material,
        };
        if let (Ok(first), Ok(last)) = (tag.count("firstid"), tag.count("lastid")) {
            settings.volumes.push((first as usize..last as usize + 1, role));
        } else if let Ok(object) = tag.count("id") {
            settings.parts.push(Part { object, name, role });
        }
    }
    Ok(())
}

fn value_of(entry: &Tag, key: &str) -> Option<String> {
    entry.text("value").filter(|_| entry.get("key").as_deref() == Some(key))
}
