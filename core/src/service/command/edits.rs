//! Arguments from `--set` and `--mesh`, worked into those that came as JSON. What they do not touch stays as text.

use crate::Context;
use crate::error::excerpt;
use crate::service::reading::read_document;
use crate::service::{Failure, Reader};

/// One step of a path like `meshes[1].scale`.
#[derive(Clone)]
enum Step {
    Key(String),
    Index(usize),
}

#[derive(Clone)]
pub(in crate::service) struct Edit {
    path: Vec<Step>,
    /// As JSON.
    value: String,
    /// Whether it takes the place of an earlier value. If not, the tool refuses the two.
    replaces: bool,
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The same JSON with its floats in quotes, as nothing has rounded what was typed. `are_names` quotes integers too.
fn with_numbers_quoted(json: &str, are_names: bool) -> String {
    let mut written = String::new();
    let mut rest = json;
    while let Some(start) = rest.find(|first: char| matches!(first, '"' | '-' | '0'..='9')) {
        let value = Reader::new(&rest[start..]).skip().unwrap_or(&rest[start..]);
        let needs_quotes = !value.starts_with('"') && (are_names || value.contains(['.', 'e', 'E']));
        written += &[&rest[..start], &if needs_quotes { quoted(value) } else { value.into() }].concat();
        rest = &rest[start + value.len()..];
    }
    written + rest
}

impl Edit {
    /// From `KEY=VALUE`. A value that is not JSON is a string.
    pub(super) fn parse(setting: &str) -> Result<Self, String> {
        const DEEPEST: usize = 8;
        let misspelt =
            || "write KEY=VALUE, like density=7.85, mesh.translate=[0,0,5] or meshes[1].scale=2".to_owned();
        let (path, value) = setting.split_once('=').ok_or_else(misspelt)?;
        let step = |text: &str| match text.strip_suffix(']') {
            Some(index) => index.parse().ok().map(Step::Index),
            None => (!text.is_empty()).then(|| Step::Key(text.into())),
        };
        let path: Option<Vec<Step>> = path.trim().split(['.', '[']).map(step).collect();
        let is_json = serde_json::from_str::<serde::de::IgnoredAny>(value).is_ok();
        // A quoted `part` is the one of that name if there is one, and else an index.
        let are_names = path
            .iter()
            .flatten()
            .any(|step| matches!(step, Step::Key(key) if key == "part" || key == "name"));
        let value = if is_json { with_numbers_quoted(value, are_names) } else { quoted(value) };
        Ok(Self {
            path: path.filter(|path| path.len() <= DEEPEST).ok_or_else(misspelt)?,
            value,
            replaces: true,
        })
    }

    /// Names the file of a mesh, or of one in a list.
    pub(super) fn mesh_path(key: &str, index: Option<usize>, path: &str) -> Self {
        let steps = [Some(Step::Key(key.into())), index.map(Step::Index), Some(Step::Key("path".into()))];
        Self { path: steps.into_iter().flatten().collect(), value: quoted(path), replaces: false }
    }

    /// Names the file to write.
    pub(super) fn path(path: &str) -> Self {
        Self { path: vec![Step::Key("path".into())], value: quoted(path), replaces: false }
    }

    pub(super) fn is_within(&self, key: &str) -> bool {
        matches!(self.path.first(), Some(Step::Key(first)) if first == key)
    }

    pub(super) fn apply(&self, json: &str) -> Result<String, Failure> {
        self.apply_within(Some(json), &self.path)
    }

    fn apply_within(&self, json: Option<&str>, path: &[Step]) -> Result<String, Failure> {
        let Some((step, rest)) = path.split_first() else { return Ok(self.value.clone()) };
        let json = json.filter(|&json| json != "null");
        // Each member with its key, which is empty in an array.
        let mut members: Vec<(String, String)> = Vec::new();
        read_document(
            json.unwrap_or(if matches!(step, Step::Key(_)) { "{}" } else { "[]" }),
            Context::UNLIMITED,
            |reader| {
                let mut keep = |reader: &mut Reader, key: String| {
                    reader.skip().map(|value| members.push((key, value.into())))
                };
                match step {
                    Step::Key(_) => reader.object(|reader, key| keep(reader, quoted(&key) + ":")),
                    Step::Index(_) => reader.array(|reader, _| keep(reader, String::new())).map(drop),
                }
            },
        )?;
        let (key, name, [open, close], place) = match step {
            Step::Key(name) => {
                let key = quoted(name) + ":";
                let place = members
                    .iter()
                    .position(|member| member.0 == key)
                    .filter(|_| self.replaces || !rest.is_empty());
                (key, excerpt(name), ["{", "}"], place.unwrap_or(members.len()))
            }
            Step::Index(index) if *index > members.len() => {
                return Err(Failure::invalid(format_args!(
                    "--set skips item {}; set the items in order",
                    members.len()
                )));
            }
            Step::Index(index) => (String::new(), format!("[{index}]"), ["[", "]"], *index),
        };
        let value = self
            .apply_within(members.get(place).map(|member| &*member.1), rest)
            .map_err(|it| it.within(name))?;
        members.splice(place..members.len().min(place + 1), [(key, value)]);
        Ok([open, &members.into_iter().map(|(key, value)| key + &value).collect::<Vec<_>>().join(","), close]
            .concat())
    }
}
