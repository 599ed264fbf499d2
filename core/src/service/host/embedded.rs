//! The tools within a program's own process, as the Python package calls them. Its caller is its operator, so any file
//! may be named, and nothing limits a call but the machine's memory.

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::service::fields::MeshFields;
use crate::service::reading::{Attachment, read_document};
use crate::service::source::{Store, Target, memory};
use crate::service::tool::call::{Call, Limits, Rounding};
use crate::service::tool::read_arguments;
use crate::service::{Defaults, Entry, Failure};
use crate::{Context, Mesh, arguments};

pub struct Embedded {
    store: Store,
}

/// Arguments as JSON, and the values that it refers to.
#[derive(Default)]
pub struct Message {
    pub json: String,
    pub attachments: Vec<Attachment>,
}

arguments!(
    struct MeshRequest {
        #[schemars(flatten)]
        mesh: MeshFields,
    }
);

impl Default for Embedded {
    fn default() -> Self {
        Self { store: Store::without_roots(memory::available()) }
    }
}

impl Embedded {
    /// The tool's result as JSON, with [typed](super::Numeral) numbers.
    pub fn call(&self, tool: &Entry, message: &Message, context: Context) -> Result<String, Failure> {
        let job = read_document(&message.json, context, |reader| {
            reader.attachments = &message.attachments;
            (tool.prepare)(reader, Defaults::EMBEDDED)
        });
        job?(self.limits(context))
    }

    /// What a `mesh` argument stands for, and its warnings as JSON.
    pub fn mesh(&self, message: &Message, context: Context) -> Result<(Mesh, String), Failure> {
        let MeshRequest { mesh } = read_document(&message.json, context, |reader| {
            reader.attachments = &message.attachments;
            read_arguments(reader, Defaults::EMBEDDED)
        })?;
        let call = Call::new(self.limits(context), Rounding::Never);
        let mesh = context.cpus.while_busy(|| mesh.into_mesh_at("", &call))?;
        Ok((mesh, serde_json::json!(call.warnings()).to_string()))
    }

    /// Writes a file whole or not at all, over any of that name. Once the call is cancelled, the old one stays.
    pub fn save(path: &Path, bytes: &[u8], context: Context) -> io::Result<()> {
        let staged = Target::replacing(path)?.stage(bytes)?;
        context.check().map_err(io::Error::other)?;
        staged.publish()
    }

    fn limits<'a>(&'a self, context: Context<'a>) -> Limits<'a> {
        Limits {
            context: context.with_memory(self.store.limits.bytes),
            time_limit: Duration::MAX,
            room: usize::MAX,
            store: &self.store,
            is_for_agent: false,
            defaults: Defaults::EMBEDDED,
        }
    }
}
