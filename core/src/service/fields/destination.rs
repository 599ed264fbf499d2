//! Where a written mesh goes: into a file, or into the result.

use base64::prelude::{BASE64_STANDARD, Engine};
use schemars::JsonSchema;
use serde::Serialize;

use crate::error::excerpt;
use crate::runtime::lock::lock;
use crate::service::failure::{Code, MISSING_KEY};
use crate::service::source::{Target, unwritable};
use crate::service::{Call, Failure, Within};
use crate::{MeshFormat, arguments};

arguments!(
    pub struct DestinationFields {
        /// stl (binary), 3mf, obj or ply. With path, its extension by default.
        format: Option<String>,
        /// A new file, under the server's output root.
        path: Option<String>,
    }
);

/// It is checked before any work is done.
pub struct Destination {
    pub format: MeshFormat,
    file: Option<(String, Target)>,
}

#[derive(Serialize, JsonSchema)]
pub struct Delivery {
    /// With path: the file that was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    /// Without path: the file's contents.
    #[serde(skip_serializing_if = "Option::is_none")]
    base64: Option<String>,
}

impl DestinationFields {
    pub fn checked(self, call: &Call) -> Result<Destination, Failure> {
        const FORMATS: &str = "stl, 3mf, obj or ply";
        if self.path.is_none() && call.is_for_agent {
            let advice = "over MCP a file is written under the output root; name it";
            return Err(Failure::invalid(format_args!("{MISSING_KEY}; {advice}")).within("path"));
        }
        let file = self
            .path
            .map(|path| call.store.output.target(&path).map(|target| (path, target)))
            .transpose()
            .within("path")?;
        let (key, name) = match (&self.format, &file) {
            (Some(format), _) => ("format", &**format),
            (None, Some((path, _))) => ("path", path.rsplit_once('.').map_or("", |(_, extension)| extension)),
            (None, None) => {
                return Err(Failure::invalid(format_args!("{MISSING_KEY}; give {FORMATS}")).within("format"));
            }
        };
        let format =
            name.parse().ok().filter(|format: &MeshFormat| format.is_writable()).ok_or_else(|| {
                let advice = if key == "path" { "set format, or end the name with" } else { "use" };
                Failure::invalid(format_args!(
                    "\"{}\" is no format that can be written; {advice} {FORMATS}",
                    excerpt(name)
                ))
                .within(key)
            })?;
        // Every reader, ours too, goes by the extension.
        if let Some((_, extension)) = file.as_ref().and_then(|(path, _)| path.rsplit_once('.'))
            && extension.parse().is_ok_and(|named: MeshFormat| named != format)
        {
            return Err(Failure::invalid(format_args!(
                "a file named .{extension} would be read as that, not as {name}; end its name with .{name}, or leave out format"
            ))
            .within("format"));
        }
        Ok(Destination { format, file })
    }
}

impl Destination {
    pub fn deliver(self, bytes: &[u8], call: &Call) -> Result<Delivery, Failure> {
        match self.file {
            Some((path, target)) => {
                *lock(&call.staged) = Some(target.stage(bytes).map_err(unwritable).within("path")?);
                Ok(Delivery { path: Some(path), base64: None })
            }
            None if bytes.len() / 3 * 4 > call.room_left() => Err(Failure::new(
                Code::ResultTooLarge,
                "the file is over the size limit of a result (the setting is MAX_RESULT_BYTES); write it to a path, \
                or use 3mf, which is the smallest format",
            )),
            None => Ok(Delivery { path: None, base64: Some(BASE64_STANDARD.encode(bytes)) }),
        }
    }
}
