//! Reading JSON-RPC messages. A tool's arguments are parsed where they stand, so MCP costs no extra pass.

use std::borrow::Cow;

use crate::Context;
use crate::service::failure::{Code, Failure};
use crate::service::reading::read_document;
use crate::service::tool::Job;
use crate::service::{Defaults, Entry, Function, Reader};

pub(super) const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
pub(super) const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
pub(super) const LARGEST_BATCH: usize = 100;

pub(super) enum Body<'a> {
    One(Message<'a>),
    /// With at most one message more than a batch may have.
    Batch(Vec<Message<'a>>),
}

/// The JSON text of a member, if the message has it.
#[derive(Clone, Copy, Default)]
pub(super) struct Member<'a>(pub(super) Option<&'a str>);

impl<'a> Member<'a> {
    pub(super) fn string(self) -> Option<Cow<'a, str>> {
        Reader::new(self.0?).string().ok()
    }

    pub(super) fn is_object(self) -> bool {
        self.0.is_some_and(|text| text.starts_with('{'))
    }
}

#[derive(Default)]
pub(super) struct Message<'a> {
    pub(super) jsonrpc: Member<'a>,
    pub(super) id: Member<'a>,
    pub(super) method: Member<'a>,
    /// A `result` or an `error`, which make it a client's response.
    pub(super) outcome: Member<'a>,
    pub(super) name: Member<'a>,
    pub(super) cursor: Member<'a>,
    /// The version that `initialize` asks for.
    pub(super) offered_version: Member<'a>,
    pub(super) meta_version: Member<'a>,
    pub(super) meta_capabilities: Member<'a>,
    /// What makes it malformed, apart from its members' values.
    pub(super) fault: Option<&'static str>,
    has_params: bool,
    arguments: Option<Arguments<'a>>,
}

enum Arguments<'a> {
    Read(Result<Job, Failure>),
    /// They came before the tool's name.
    Text(&'a str),
}

const REPEATED: &str = "a key is given twice; keep one";

/// Fails only on bad syntax.
pub(super) fn read<'a>(
    function: &Function,
    text: &'a str,
    context: Context<'a>,
) -> Result<Body<'a>, Failure> {
    read_document(text, context, |reader| {
        if reader.peek() != Some(b'[') {
            return Message::read(function, reader).map(Body::One);
        }
        let mut messages = Vec::new();
        reader.array(|reader, index| match index {
            ..=LARGEST_BATCH => Message::read(function, reader).map(|message| messages.push(message)),
            _ => reader.skip().map(drop),
        })?;
        Ok(Body::Batch(messages))
    })
}

impl<'a> Message<'a> {
    fn read(function: &Function, reader: &mut Reader<'a>) -> Result<Self, Failure> {
        let mut message = Self::default();
        if reader.peek() != Some(b'{') {
            message.fault = Some("a message must be a JSON object");
            return reader.skip().map(|_| message);
        }
        reader.object(|reader, key| match &*key {
            "jsonrpc" => message.keep(reader, |it| &mut it.jsonrpc),
            "id" => message.keep(reader, |it| &mut it.id),
            "method" => message.keep(reader, |it| &mut it.method),
            "result" | "error" => message.keep(reader, |it| &mut it.outcome),
            "params" => message.read_params(function, reader),
            _ => reader.skip().map(drop),
        })?;
        Ok(message)
    }

    fn keep(
        &mut self,
        reader: &mut Reader<'a>,
        member: for<'m> fn(&'m mut Self) -> &'m mut Member<'a>,
    ) -> Result<(), Failure> {
        if member(self).0.replace(reader.skip()?).is_some() {
            self.fault = Some(REPEATED);
        }
        Ok(())
    }

    fn read_params(&mut self, function: &Function, reader: &mut Reader<'a>) -> Result<(), Failure> {
        if std::mem::replace(&mut self.has_params, true) {
            self.fault = Some(REPEATED);
        }
        if reader.peek() != Some(b'{') {
            if reader.skip()? != "null" {
                self.fault = Some("params must be an object");
            }
            return Ok(());
        }
        reader.object(|reader, key| match &*key {
            "name" => self.keep(reader, |it| &mut it.name),
            "cursor" => self.keep(reader, |it| &mut it.cursor),
            "protocolVersion" => self.keep(reader, |it| &mut it.offered_version),
            "arguments" if reader.take_literal("null") => Ok(()),
            "arguments" => self.read_arguments(function, reader),
            "_meta" if reader.peek() == Some(b'{') => reader.object(|reader, key| match &*key {
                VERSION_KEY => self.keep(reader, |it| &mut it.meta_version),
                CAPABILITIES_KEY => self.keep(reader, |it| &mut it.meta_capabilities),
                _ => reader.skip().map(drop),
            }),
            _ => reader.skip().map(drop),
        })
    }

    fn read_arguments(&mut self, function: &Function, reader: &mut Reader<'a>) -> Result<(), Failure> {
        let start = reader.offset();
        let arguments = match self.name.string().and_then(|name| function.tool(&name).ok()) {
            None => Arguments::Text(reader.skip()?),
            Some(tool) => match (tool.prepare)(reader, function.defaults) {
                Ok(job) => Arguments::Read(Ok(job)),
                Err(failure) if failure.code() == Code::InvalidJson => return Err(failure),
                Err(failure) => {
                    reader.rewind(start);
                    reader.skip().map(|_| Arguments::Read(Err(failure)))?
                }
            },
        };
        if self.arguments.replace(arguments).is_some() {
            self.fault = Some(REPEATED);
        }
        Ok(())
    }

    /// The call of `tool`, which must be the one that the message names.
    pub(super) fn into_job(self, tool: &Entry, context: Context, defaults: Defaults) -> Result<Job, Failure> {
        match self.arguments.unwrap_or(Arguments::Text("{}")) {
            Arguments::Read(job) => job,
            Arguments::Text(text) => tool.job(text, context, defaults),
        }
    }

    /// The id's text, if it is a string or an integer.
    pub(super) fn readable_id(&self) -> Option<&'a str> {
        self.id.0.filter(|id| is_readable_id(id))
    }
}

pub(in crate::service) fn is_readable_id(json: &str) -> bool {
    json.starts_with('"') || json.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
}
