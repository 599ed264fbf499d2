//! Stateless MCP with JSON replies, for HTTP and for stdio.

mod era;
mod error;
mod message;
mod results;

use lambda_http::http::{HeaderMap, StatusCode};
use serde_json::json;

use self::era::Era;
use self::error::{
    INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND, PARSE_ERROR, RpcError, reply,
};
pub(in crate::service) use self::message::is_readable_id;
use self::message::{Body, LARGEST_BATCH, Message};
use super::log::Record;
use crate::error::excerpt;
use crate::mesh_file::encoding::without_byte_order_mark;
use crate::service::Function;
use crate::service::failure::{Code, Failure};
use crate::service::reading::utf8;
use crate::service::tool::call::Limits;
use crate::service::tool::size;

const MOST_READABLE_CHARACTERS: usize = 50_000;

/// The status and the body of the reply, which is empty if there is nothing to say.
pub(crate) fn answer(
    function: &Function,
    body: &[u8],
    headers: Option<&HeaderMap>,
    limits: Limits,
    record: &mut Record,
) -> (StatusCode, String) {
    let body = without_byte_order_mark(body);
    let mut server = Server { function, headers, limits, record };
    let answer = match utf8(&body).and_then(|text| message::read(function, text, limits.context)) {
        Ok(Body::One(message)) => Ok(server.answer(message)),
        Ok(Body::Batch(messages)) => server.answer_batch(messages),
        Err(failure) => Err(RpcError::new(PARSE_ERROR, failure)),
    };
    match answer {
        Ok(reply) => reply.unwrap_or((StatusCode::ACCEPTED, String::new())),
        Err(error) => (error.status, error.to_reply(None)),
    }
}

/// The body for a request that was refused before its messages were answered.
pub(crate) fn refusal(failure: &Failure, id: Option<&str>) -> String {
    let code = if failure.code().status().is_server_error() { INTERNAL_ERROR } else { INVALID_REQUEST };
    RpcError::new(code, failure).with_data(json!({"code": failure.code().name()})).to_reply(id)
}

/// Calls keep to the room themselves, but ids are echoed whatever their length. A lowered result limit does not apply
/// to them or to lists of tools.
pub(crate) fn within_room(
    answer: (StatusCode, String),
    limits: Limits,
) -> Result<(StatusCode, String), Failure> {
    let room = limits.room.max(size::LAMBDA_PAYLOAD - 4 * size::ENVELOPE);
    if answer.1.len() <= room / 2 || size::escaped(&answer.1) <= room {
        return Ok(answer);
    }
    Err(Failure::new(
        Code::RequestTooLarge,
        "the replies would be over the size limit; send shorter ids, or a smaller batch",
    ))
}

struct Server<'a> {
    function: &'a Function,
    headers: Option<&'a HeaderMap>,
    limits: Limits<'a>,
    record: &'a mut Record,
}

type Reply = Option<(StatusCode, String)>;

impl Server<'_> {
    fn answer_batch(&mut self, messages: Vec<Message>) -> Result<Reply, RpcError> {
        /// Room for a refusal, which is what a call gets once the room has run out.
        const KEPT_FOR_EACH: usize = 2048;
        let refuse = |message: &str| Err(RpcError::new(INVALID_REQUEST, message));
        if !era::allows_batches(self.headers)?
            || messages.iter().any(|message| message.meta_version.0.is_some())
        {
            return refuse("only revision 2025-03-26 has batches; send one message at a time");
        }
        if !(1..=LARGEST_BATCH).contains(&messages.len()) {
            return refuse("a batch must have from 1 to 100 messages");
        }
        // The calls go last, and share the room that the other replies leave.
        let mut queue: Vec<_> = messages.into_iter().enumerate().collect();
        queue.sort_by_key(|(_, message)| message.method.string().as_deref() == Some("tools/call"));
        let kept = |message: &Message| KEPT_FOR_EACH + message.id.0.map_or(0, size::escaped);
        let mut kept_for_later: usize = queue.iter().map(|(_, message)| kept(message)).sum();
        let mut room = self.limits.room;
        let mut replies = Vec::new();
        for (place, message) in queue {
            kept_for_later -= kept(&message);
            self.limits.room = room.saturating_sub(kept_for_later + "[],".len());
            if let Some((_, reply)) = self.answer(message) {
                room = room.saturating_sub(size::escaped(&reply) + 1);
                replies.push((place, reply));
            }
        }
        replies.sort_unstable();
        let replies: Vec<String> = replies.into_iter().map(|(_, reply)| reply).collect();
        Ok((!replies.is_empty()).then(|| (StatusCode::OK, format!("[{}]", replies.join(",")))))
    }

    fn answer(&mut self, message: Message) -> Reply {
        let id = message.readable_id();
        Some(match self.dispatch(message) {
            Ok(result) => (StatusCode::OK, reply(id, "result", &result?)),
            Err(error) => (error.status, error.to_reply(id)),
        })
    }

    /// The result, or `None` for a message that needs no reply.
    fn dispatch(&mut self, message: Message) -> Result<Option<String>, RpcError> {
        let malformed = |fault: &str| Err(RpcError::new(INVALID_REQUEST, fault));
        if let Some(fault) = message.fault {
            return malformed(fault);
        }
        if message.jsonrpc.string().as_deref() != Some("2.0") {
            return malformed("a message must have \"jsonrpc\": \"2.0\"; bare arguments go to /call");
        }
        let method = match message.method.string() {
            None if message.method.0.is_none() && message.outcome.0.is_some() => return Ok(None),
            None => return malformed("a request must have a method, as a string"),
            Some(_) if message.id.0.is_none() => return Ok(None),
            Some(_) if message.readable_id().is_none() => {
                return malformed("an id must be a string or an integer");
            }
            Some(method) => method,
        };
        let era = Era::of(&message, &method, self.headers)?;
        Ok(Some(match (era, &*method) {
            (Era::Handshake, "initialize") => results::initialize(
                self.function,
                &self.instructions(),
                era::negotiate(&message.offered_version.string().unwrap_or_default()),
            ),
            (Era::Handshake, "ping") => "{}".into(),
            (Era::Stateless, "server/discover") => {
                let names_roots = self.headers.is_none() && !self.limits.store.root_names().is_empty();
                results::discover(
                    self.function,
                    &self.instructions(),
                    if names_roots { "private" } else { "public" },
                )
            }
            (_, "tools/list") if message.cursor.0.is_some_and(|cursor| cursor != "null") => {
                let error = RpcError::new(
                    INVALID_PARAMS,
                    "this server gave no such cursor; leave it out, as the list has one page",
                );
                return Err(if era == Era::Handshake { error.with_status(StatusCode::OK) } else { error });
            }
            (_, "tools/list") => results::tool_list(self.function, era, self.limits.store.output.has_root()),
            (_, "tools/call") => self.call(message, era)?,
            _ => {
                let message =
                    format_args!("there is no method \"{}\"; use tools/list or tools/call", excerpt(&method));
                let status = if era == Era::Stateless { StatusCode::NOT_FOUND } else { StatusCode::OK };
                return Err(RpcError::new(METHOD_NOT_FOUND, message).with_status(status));
            }
        }))
    }

    /// Only the user who started a stdio server is told where its files are.
    fn instructions(&self) -> String {
        let roots = self.limits.store.root_names();
        let files = match (&roots[..], self.headers) {
            _ if !self.function.tools.iter().any(|tool| tool.has_key("mesh")) => String::new(),
            ([], _) => {
                " This server has no mesh roots, so mesh.path is off; its operator can add --mesh-root."
                    .into()
            }
            (_, Some(_)) => " Name a file as mesh.path, relative to the server's first mesh root.".into(),
            (_, None) => format!(
                " Name a file as mesh.path, under these roots or relative to the first: {}",
                roots.join(", ")
            ),
        };
        format!("{} {}{files}", self.function.summary, self.function.guide)
    }

    fn call(&mut self, message: Message, era: Era) -> Result<String, RpcError> {
        let name = message.name.string().ok_or_else(|| "params.name must be the name of a tool".to_owned());
        let tool = name.and_then(|name| self.function.tool(&name));
        let tool =
            tool.map_err(|problem| RpcError::new(INVALID_PARAMS, problem).with_status(StatusCode::OK))?;
        self.record.tool = Some(tool.name);

        let room =
            self.limits.room.saturating_sub(size::escaped(&reply(message.readable_id(), "result", "")));
        // All but a picture is sent twice, so half the room is already more than it can have.
        let own_room = if tool.draws { room } else { room / 2 };
        let outcome = message
            .into_job(tool, self.limits.context, self.function.defaults)
            .and_then(|job| job(Limits { room: own_room, is_for_agent: true, ..self.limits }));
        let is_read_by_model = self.function.defaults.is_readable && !tool.draws;
        let outcome = outcome.and_then(|result| match result.chars().count() {
            length if is_read_by_model && length > MOST_READABLE_CHARACTERS => {
                Err(Failure::too_long_to_read(MOST_READABLE_CHARACTERS))
            }
            _ => Ok(result),
        });
        let wrap = if tool.draws { results::picture } else { results::tool_success };
        let outcome = outcome.and_then(|result| match wrap(self.function, era, &result) {
            wrapped if size::escaped(&wrapped) > room => Err(Failure::result_too_large()),
            wrapped => Ok(wrapped),
        });
        Ok(outcome.unwrap_or_else(|failure| {
            self.record.error = Some(failure.code());
            results::tool_failure(self.function, era, &failure)
        }))
    }
}
