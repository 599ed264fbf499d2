//! A 3MF package, with each object as a build item.

use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Contents;
use crate::error::{Error, Result};
use crate::geometry::Unit;

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
const CONTENT_TYPES: &str = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>
"#;
const RELATIONSHIPS: &str = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="model" Target="/3D/3dmodel.model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>
"#;

pub(super) fn write(contents: &Contents) -> Result<Vec<u8>> {
    if contents.objects[0].mesh.triangles.is_empty() {
        return Err(Error::invalid(
            "",
            "the mesh is empty, and a 3MF object must have faces; check its booleans, or use another format",
        ));
    }
    let too_large = |_| Error::too_large("the model is too large for a 3MF package; use another format");
    let mut package = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(3));
    for (name, text) in [
        ("[Content_Types].xml", CONTENT_TYPES),
        ("_rels/.rels", RELATIONSHIPS),
        ("3D/3dmodel.model", &model(contents)?),
    ] {
        package.start_file(name, options).map_err(too_large)?;
        for piece in [DECLARATION.as_bytes()].into_iter().chain(text.as_bytes().chunks(1 << 20)) {
            contents.context.check()?;
            package.write_all(piece).map_err(|error| too_large(error.into()))?;
        }
    }
    Ok(package.finish().map_err(too_large)?.into_inner())
}

fn model(contents: &Contents) -> Result<String> {
    let unit = contents.unit.unwrap_or(Unit::Millimeter).name();
    let mut text = format!(
        "<model unit=\"{unit}\" xmlns=\"http://schemas.microsoft.com/3dmanufacturing/core/2015/02\">\n<resources>"
    );
    for (id, object) in (1..).zip(&contents.objects) {
        let name =
            object.name.as_deref().map(|name| format!(" name=\"{}\"", escape(name))).unwrap_or_default();
        text += &format!("<object id=\"{id}\" type=\"model\"{name}><mesh><vertices>\n");
        text += &object.vertex_lines(|[x, y, z]| format!("<vertex x=\"{x}\" y=\"{y}\" z=\"{z}\"/>\n"))?;
        text += "</vertices><triangles>\n";
        text +=
            &object.triangle_lines(|[a, b, c]| format!("<triangle v1=\"{a}\" v2=\"{b}\" v3=\"{c}\"/>\n"))?;
        text += "</triangles></mesh></object>";
    }
    text += "</resources>\n<build>";
    text.extend((1..=contents.objects.len()).map(|id| format!("<item objectid=\"{id}\"/>")));
    Ok(text + "</build>\n</model>\n")
}
