//! Just enough HTTP/1.1 for a client and for the stand-in Runtime API.

use std::collections::HashMap;
use std::io::BufRead;

use serde_json::{Value, json};

use super::{assert_has, parse, text};

pub struct Message {
    /// The second word of the first line: a request's path, or a response's status.
    pub subject: String,
    /// With names in lower case.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

/// `None` if the connection ends first.
pub fn read_message(stream: &mut impl BufRead) -> Option<Message> {
    let mut lines = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let subject = lines.next()?.split(' ').nth(1)?.to_owned();
    let header =
        |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
    let headers: HashMap<_, _> = lines.filter_map(header).collect();
    let mut body = Vec::new();
    let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
    std::io::Read::read_to_end(&mut std::io::Read::take(stream, length), &mut body).ok()?;
    Some(Message { subject, headers, body })
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl From<Message> for Reply {
    fn from(message: Message) -> Self {
        Self {
            status: message.subject.parse().unwrap(),
            headers: message.headers,
            body: text(&message.body).into(),
        }
    }
}

impl Reply {
    pub fn json(&self) -> Value {
        parse(self.body.as_bytes())
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.json()
    }

    /// Returns the message.
    #[track_caller]
    pub fn refused(&self, status: u16, code: impl Into<Value>) -> String {
        assert_eq!(self.status, status, "{:.300}", self.body);
        assert!(self.body.len() < 2000, "{}", self.body);
        assert_has(&self.json(), json!({"error": {"code": code.into()}}));
        self.json()["error"]["message"].as_str().unwrap().into()
    }

    /// Asserts `invalid_argument` at `path`, with `words` in its message.
    #[track_caller]
    pub fn invalid(&self, path: &str, words: &str) {
        let message = self.refused(400, "invalid_argument");
        assert_eq!(self.json()["error"]["path"].as_str().unwrap_or_default(), path, "{message}");
        assert!(message.contains(words), "no {words:?} in {message:?}");
    }
}
