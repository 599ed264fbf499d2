//! Puts the unit after each figure of a result, for a person to read.

use serde_json::{Map, Value};

use crate::Unit;

const LENGTHS: &[&str] = &[
    "across_flats",
    "below",
    "center",
    "center_of_mass",
    "clear_diameter",
    "deepest_point",
    "depth",
    "diameter",
    "distance",
    "ends",
    "height",
    "inner_center",
    "inner_diameter",
    "length",
    "max",
    "max_shift",
    "min",
    "outer_diameter",
    "perimeter",
    "point",
    "points",
    "size",
    "thickness",
    "thinnest",
    "thinnest_wall",
    "tolerance",
    "weld_tolerance",
];

pub(super) fn add_units(result: &mut Map<String, Value>) {
    let Some(unit) = result.get("unit").and_then(|name| name.as_str()?.parse::<Unit>().ok()) else { return };
    let mass_unit = result.shift_remove("mass_unit");
    within(result, unit.symbol(), mass_unit.as_ref().and_then(Value::as_str));
}

fn within(object: &mut Map<String, Value>, length: &str, mass: Option<&str>) {
    for (key, value) in object {
        let unit = match (key.as_str(), mass) {
            ("si", _) => {
                value.as_object_mut().into_iter().for_each(|si| within(si, "m", Some("kg")));
                continue;
            }
            ("mass", Some(mass)) => Some(mass.into()),
            ("mass", None) => Some("(set density_unit to weigh it in grams or kilograms)".into()),
            ("inertia", Some(mass)) => Some(format!("{mass}·{length}²")),
            (key, _) if key.ends_with("area") => Some(format!("{length}²")),
            (key, _) if key.ends_with("volume") => Some(format!("{length}³")),
            (key, _) => LENGTHS.contains(&key).then(|| length.into()),
        };
        after(value, unit.as_deref(), length, mass);
    }
}

/// A point has its unit once, after all three coordinates.
fn after(value: &mut Value, unit: Option<&str>, length: &str, mass: Option<&str>) {
    match (&mut *value, unit) {
        (Value::Object(object), _) => within(object, length, mass),
        (Value::String(figure), Some(unit)) => *figure += &format!(" {unit}"),
        (Value::Array(items), Some(unit)) if items.first().is_some_and(Value::is_string) => {
            let figures: Vec<&str> = items.iter().filter_map(Value::as_str).collect();
            *value = format!("({}) {unit}", figures.join(", ")).into();
        }
        (Value::Array(items), _) => items.iter_mut().for_each(|item| after(item, unit, length, mass)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn each_figure_gains_its_unit() {
        let mut result = json!({"unit": "inch", "mass_unit": "g", "mass": "2", "inertia": [["1", "2"]], "count": 3,
            "si": {"volume": "1"}, "pairs": [{"overlap_volume": "4", "bounds": {"min": ["0", "1"]}, "relation": "apart"}]});
        super::add_units(result.as_object_mut().unwrap());
        let want = json!({"unit": "inch", "mass": "2 g", "inertia": ["(1, 2) g·in²"], "count": 3, "si": {"volume": "1 m³"},
            "pairs": [{"overlap_volume": "4 in³", "bounds": {"min": "(0, 1) in"}, "relation": "apart"}]});
        assert_eq!(result, want);
    }
}
