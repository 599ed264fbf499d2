//! JSON Schemas in the small dialect that every MCP host loads: no references and no type lists.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

/// A type's `JsonSchema::json_schema`.
pub(crate) type Describe = fn(&mut SchemaGenerator) -> Schema;

pub(crate) fn of_input(describe: Describe) -> Value {
    let mut schema = generate(describe, SchemaSettings::draft2020_12().for_deserialize(), drop_null);
    // Options read better after the arguments that they modify.
    if let Some(properties) = schema["properties"].as_object_mut() {
        for key in ["significant_digits", "exact", "floats"] {
            if let Some(option) = properties.shift_remove(key) {
                properties.insert(key.into(), option);
            }
        }
    }
    schema
}

fn is_mesh(schema: &Value) -> bool {
    schema["properties"].get("weld_tolerance").is_some()
}

/// Whether a tool takes a `mesh`, and is short enough for hosts with every key of that described.
pub(crate) fn can_describe_mesh(input: &Value) -> bool {
    const LONGEST: usize = 6000;
    is_mesh(&input["properties"]["mesh"]) && input.to_string().len() <= LONGEST
}

/// Leaves each mesh of a tool's arguments only the types of its keys, and names the tool that describes them.
pub(crate) fn shorten_meshes(input: &mut Value, described_in: &str) {
    let arguments = input["properties"].as_object_mut().into_iter().flat_map(Map::values_mut);
    for argument in arguments.filter(|it| is_mesh(it) || it.get("items").is_some_and(is_mesh)) {
        let description =
            format!("{} Keys as in {described_in}.", argument["description"].as_str().unwrap_or_default());
        let mesh = if is_mesh(argument) { &mut *argument } else { &mut argument["items"] };
        *mesh = types_of(mesh);
        // With the long form of a number, a list that spelt out all of these would be too long for an agent.
        if let Some(keys) =
            mesh["properties"].as_object_mut().filter(|it| it["tolerance"]["anyOf"].is_array())
        {
            keys.retain(|key, _| {
                !["vertices", "triangles", "box_min", "box_max", "transform"].contains(&&**key)
            });
            keys.extend(["rotate", "cylinder"].map(|key| (key.into(), json!({"type": "object"}))));
        }
        argument["description"] = description.into();
    }
}

/// Keeps one form of each choice, since some hosts refuse `anyOf` beside a description. That is the string if there is
/// one, which can hold any number, name or index.
pub(crate) fn keep_commonest_forms(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(keep_commonest_forms),
        Value::Object(keywords) => {
            if let Some(Value::Array(mut choices)) = keywords.shift_remove("anyOf") {
                let commonest = choices.iter().position(|choice| choice["type"] == "string").unwrap_or(0);
                keywords.extend(choices[commonest].as_object_mut().map(std::mem::take).unwrap_or_default());
            }
            keywords.values_mut().for_each(keep_commonest_forms);
        }
        _ => {}
    }
}

fn types_of(schema: &Value) -> Value {
    let kept = schema.as_object().into_iter().flatten().filter_map(|(keyword, value)| {
        let value = match (&**keyword, value) {
            ("type", _) => value.clone(),
            ("items", _) => types_of(value),
            ("anyOf", Value::Array(choices)) => choices.iter().map(types_of).collect(),
            ("properties", Value::Object(keys)) => keys.iter().map(|(key, it)| (key, types_of(it))).collect(),
            _ => return None,
        };
        Some((keyword, value))
    });
    kept.collect()
}

pub(crate) fn of_output(describe: Describe) -> Value {
    generate(describe, SchemaSettings::draft2020_12().for_serialize(), split_type_list)
}

fn generate(describe: Describe, settings: SchemaSettings, rewrite: fn(&mut Map<String, Value>)) -> Value {
    let tidy = move |schema: &mut Schema| {
        let Some(schema) = schema.as_object_mut() else { return };
        rewrite(schema);
        for noise in ["format", "title"] {
            schema.shift_remove(noise);
        }
        if let Some(Value::String(description)) = schema.get_mut("description") {
            *description = description.replace('\n', " ");
        }
    };
    let settings =
        settings.with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut generator = settings.with_transform(RecursiveTransform(tidy)).into_generator();
    let mut schema = describe(&mut generator);
    generator.transforms_mut().for_each(|transform| transform.transform(&mut schema));
    schema.to_value()
}

/// A null is accepted for an optional argument, but leaving it out is the one way that needs telling.
fn drop_null(schema: &mut Map<String, Value>) {
    for keyword in ["type", "enum", "anyOf"] {
        if let Some(Value::Array(choices)) = schema.get_mut(keyword) {
            choices.retain(|choice| !choice.is_null() && choice != "null" && choice["type"] != "null");
        }
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf")
        && let [Value::Object(only)] = &mut choices[..]
    {
        let only = std::mem::take(only);
        schema.shift_remove("anyOf");
        schema.extend(only);
    }
    if let Some(types) = schema.get_mut("type").filter(|types| types.is_array()) {
        *types = types[0].take();
    }
}

/// Rewrites `type: [T, "null"]` as `anyOf`.
fn split_type_list(schema: &mut Map<String, Value>) {
    if schema.get("type").is_some_and(Value::is_array) {
        let description = schema.shift_remove_entry("description");
        let mut present = std::mem::take(schema);
        drop_null(&mut present);
        schema.extend(description);
        schema.insert("anyOf".into(), json!([present, {"type": "null"}]));
    }
}
