//! `--expect`: a condition on a result, like `mass <= 40`.

use std::cmp::Ordering;

use serde_json::Value;

use super::shape::Shape;
use crate::Number;
use crate::error::{excerpt, quoted_excerpts};

#[derive(Clone)]
pub(in crate::service) struct Expectation {
    text: String,
    path: Vec<Step>,
    operator: &'static str,
    value: Value,
}

#[derive(Clone)]
enum Step {
    Key(String),
    Index(usize),
    Every,
}

impl Step {
    /// What lies one step within a value, each with its path. What is not there is null.
    fn take<'a>(&self, path: String, value: &'a Value) -> Vec<(String, &'a Value)> {
        match (self, value.as_array()) {
            (Self::Key(key), _) => {
                vec![(format!("{path}{}{key}", if path.is_empty() { "" } else { "." }), &value[key])]
            }
            (Self::Index(index), _) => vec![(format!("{path}[{index}]"), &value[index])],
            (Self::Every, Some(items)) => {
                items.iter().enumerate().map(|(at, it)| (format!("{path}[{at}]"), it)).collect()
            }
            (Self::Every, None) => vec![(path, value)],
        }
    }
}

fn number_in(value: &Value) -> Option<Number> {
    value.as_str().map_or_else(|| value.as_number()?.to_string().parse().ok(), |text| text.parse().ok())
}

impl Expectation {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let misspelt = || {
            "write PATH OP VALUE, like 'mass <= 40' or 'pairs[*].relation != overlapping'; OP is one of == != < <= > >=".to_owned()
        };
        let (path, rest) = text.split_at(text.find(['=', '!', '<', '>']).ok_or_else(misspelt)?);
        let operator = ["==", "!=", "<=", ">=", "<", ">"]
            .into_iter()
            .find(|it| rest.starts_with(it))
            .ok_or_else(misspelt)?;
        let step = |text: &str| match text.strip_suffix(']') {
            Some("*") => Some(Step::Every),
            Some(index) => index.parse().ok().map(Step::Index),
            None => (!text.is_empty()).then(|| Step::Key(text.into())),
        };
        let path = path.trim().split(['.', '[']).map(step).collect::<Option<_>>().ok_or_else(misspelt)?;
        let word = Some(rest[operator.len()..].trim()).filter(|it| !it.is_empty()).ok_or_else(misspelt)?;
        // A number stays text, so that nothing rounds it.
        let value = serde_json::from_str(word)
            .ok()
            .filter(|it: &Value| it.is_null() || it.is_boolean() || it.is_string());
        Ok(Self { text: text.trim().into(), path, operator, value: value.unwrap_or_else(|| word.into()) })
    }

    fn is_order(&self) -> bool {
        self.operator.starts_with(['<', '>'])
    }

    /// Whether it is about every item of a list that `max_listed` may cut short. It fails if no result of this shape
    /// could be held to it.
    pub(super) fn check(&self, mut shape: Shape) -> Result<bool, String> {
        let refuse = |problem: String| format!("--expect '{}': {problem}", excerpt(&self.text));
        let keys = |shape: Shape| quoted_excerpts(&shape.members().map(|it| it.0).collect::<Vec<_>>());
        let mut takes_every_item = false;
        for step in &self.path {
            shape = match (step, shape.items()) {
                _ if shape.is_single() => {
                    return Err(refuse("the path goes on past a single value; end it there".into()));
                }
                (Step::Key(_), Some(_)) => {
                    return Err(refuse("that is a list; follow it with [*] or an index".into()));
                }
                (Step::Key(key), None) => {
                    let missing = || {
                        refuse(format!("the result has no \"{}\" there; use {}", excerpt(key), keys(shape)))
                    };
                    shape.members().find(|it| it.0 == key).ok_or_else(missing)?.1
                }
                (_, None) => return Err(refuse(format!("that is no list; follow it with {}", keys(shape)))),
                (Step::Index(index), _) if shape.fixed_length().is_some_and(|length| *index >= length) => {
                    return Err(refuse(format!("that list has no item {index}; indices count from 0")));
                }
                (_, Some(item)) => {
                    takes_every_item |= matches!(step, Step::Every) && shape.fixed_length().is_none();
                    item
                }
            };
        }
        let choices = shape.choices();
        Err(refuse(match &self.value {
            Value::Null if !self.is_order() => return Ok(takes_every_item),
            _ if shape.items().is_some() => "that is a list; follow it with [*] or an index".into(),
            _ if !shape.is_single() => format!("that is no single value; follow it with {}", keys(shape)),
            value if shape.is_number() && number_in(value).is_none() => {
                "that is a number; compare it with one".into()
            }
            _ if self.is_order() && !shape.is_number() => "that is no number; use == or !=".into(),
            value if shape.is_boolean() && !value.is_boolean() => "compare that with true or false".into(),
            value if !choices.is_empty() && !choices.iter().any(|it| value == it) => {
                format!("that is one of {}", quoted_excerpts(&choices))
            }
            _ => return Ok(takes_every_item),
        }))
    }

    /// What is wrong, if the result does not meet it.
    pub(super) fn shortfall(&self, result: &Value) -> Option<String> {
        let mut found = vec![(String::new(), result)];
        for step in &self.path {
            found = found.into_iter().flat_map(|(name, value)| step.take(name, value)).collect();
        }
        found.retain(|(name, value)| {
            // Nothing is thinner than the limit, so the thinnest is at least that.
            let is_at_limit =
                value.is_null() && self.is_order() && matches!(&**name, "thinnest" | "thinnest_wall");
            !self.is_met_by(if is_at_limit { &result["below"] } else { value })
        });
        let (name, value) = found.first()?;
        let more = if found.len() > 1 {
            format!(", and {} more fall short", found.len() - 1)
        } else {
            String::new()
        };
        Some(format!(
            "expected {}, but {name} is {}{more}",
            self.text,
            value.as_str().map_or_else(|| value.to_string(), excerpt)
        ))
    }

    fn is_met_by(&self, value: &Value) -> bool {
        let order = number_in(value).zip(number_in(&self.value)).map(|(got, wanted)| got.cmp(&wanted));
        let is_equal = order.map_or(*value == self.value, Ordering::is_eq);
        match self.operator {
            "==" => is_equal,
            "!=" => !is_equal,
            "<" => order.is_some_and(Ordering::is_lt),
            "<=" => order.is_some_and(Ordering::is_le),
            ">" => order.is_some_and(Ordering::is_gt),
            _ => order.is_some_and(Ordering::is_ge),
        }
    }
}
