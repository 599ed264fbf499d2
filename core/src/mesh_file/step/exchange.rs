//! The entities of a STEP file as text again, since the mesher takes only a whole file.

use stepmesh::p21::{Exchange, Record, Value};

pub(super) fn has_entity(exchange: &Exchange, name: &str) -> bool {
    exchange.entities.values().flat_map(|entity| &entity.records).any(|record| record.name == name)
}

pub(super) fn written(exchange: &Exchange) -> String {
    let mut text = String::from("ISO-10303-21;\nDATA;\n");
    for (id, entity) in &exchange.entities {
        let records: String =
            entity.records.iter().map(|Record { name, params }| name.clone() + &list(params)).collect();
        text += &if entity.records.len() == 1 {
            format!("#{id}={records};\n")
        } else {
            format!("#{id}=({records});\n")
        };
    }
    text + "ENDSEC;\nEND-ISO-10303-21;\n"
}

fn list(values: &[Value]) -> String {
    format!("({})", values.iter().map(value).collect::<Vec<_>>().join(","))
}

fn value(given: &Value) -> String {
    match given {
        Value::Int(integer) => integer.to_string(),
        Value::Real(real) => format!("{real:.17E}"),
        Value::Str(text) => format!("'{}'", text.replace('\\', "\\\\").replace('\'', "''")),
        Value::Enum(name) => format!(".{name}."),
        Value::Ref(id) => format!("#{id}"),
        Value::List(values) => list(values),
        Value::Typed(name, inner) => format!("{name}({})", value(inner)),
        Value::Unset => "$".into(),
        Value::Derived => "*".into(),
        Value::Binary(digits) => format!("\"{digits}\""),
    }
}
