//! What a tool's result can hold, from its schema.

use serde_json::Value;

/// The schema of a value that may be null, as if it could not.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a>(&'a Value);

impl<'a> Shape<'a> {
    pub(super) fn new(schema: &'a Value) -> Self {
        let present =
            schema["anyOf"].as_array().and_then(|choices| choices.iter().find(|it| it["type"] != "null"));
        present.map_or(Self(schema), Self::new)
    }

    pub(super) fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.0["properties"].as_object().into_iter().flatten().map(|(key, it)| (key.as_str(), Self::new(it)))
    }

    pub(super) fn items(self) -> Option<Self> {
        self.0.get("items").map(Self::new)
    }

    pub(super) fn fixed_length(self) -> Option<usize> {
        self.0["maxItems"].as_u64().filter(|&most| self.0["minItems"] == most).map(|it| it as usize)
    }

    pub(super) fn is_number(self) -> bool {
        self.0["type"] == "integer" || self.0.get("pattern").is_some()
    }

    pub(super) fn is_boolean(self) -> bool {
        self.0["type"] == "boolean"
    }

    pub(super) fn is_single(self) -> bool {
        self.0["type"] != "object" && self.0["type"] != "array"
    }

    /// The words that it can be, if they are few.
    pub(super) fn choices(self) -> Vec<&'a str> {
        self.0["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    }

    /// The name and the JSON pointer of each value that lies in no list, or only in lists of a fixed length.
    pub(super) fn fixed_values(self, name: &str, pointer: &str) -> Vec<(String, String)> {
        let dot = if name.is_empty() { "" } else { "." };
        let of_members = self
            .members()
            .flat_map(|(key, it)| it.fixed_values(&format!("{name}{dot}{key}"), &format!("{pointer}/{key}")));
        let items = self
            .items()
            .into_iter()
            .flat_map(|it| (0..self.fixed_length().unwrap_or(0)).map(move |at| (at, it)));
        let of_items =
            items.flat_map(|(at, it)| it.fixed_values(&format!("{name}[{at}]"), &format!("{pointer}/{at}")));
        self.is_single()
            .then(|| (name.into(), pointer.into()))
            .into_iter()
            .chain(of_members)
            .chain(of_items)
            .collect()
    }
}
