//! The tables of keys as JSON Schema, for editors.

use serde_json::{Map, Value as Json, json};

use super::shape::{Key, Shape};

pub fn schema(title: &str, keys: &'static [Key]) -> Json {
    let mut root = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": title });
    if let (Some(root), Json::Object(table)) = (root.as_object_mut(), of(Shape::Table(keys))) {
        root.extend(table);
    }
    // A card's TOML may hold any hook's body, under the hook's name.
    if keys.iter().any(|key| key.name == "on_play") {
        root["patternProperties"] =
            json!({ "^(on|before|after|modify|base|can|ability)_": { "type": "string" } });
    }
    root
}

fn of(shape: Shape) -> Json {
    match shape {
        Shape::Flag => json!({ "type": "boolean" }),
        Shape::Int => json!({ "type": "integer" }),
        Shape::Count(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
        Shape::Text => json!({ "type": "string" }),
        Shape::OneOf(choices) => json!({ "type": "string", "enum": choices }),
        Shape::Matching(pattern) => json!({ "type": "string", "pattern": pattern }),
        Shape::List(item) => json!({ "type": "array", "items": of(*item) }),
        Shape::Table(keys) => table(keys, json!(false), of),
        Shape::Map(entry) => json!({ "type": "object", "additionalProperties": of(*entry) }),
        Shape::Open(keys, others) => {
            table(keys, of(*others), |own| json!({ "anyOf": [of(own), of(*others)] }))
        }
        Shape::Either(shapes) => json!({ "anyOf": Vec::from_iter(shapes.iter().copied().map(of)) }),
        Shape::Layer => of(Shape::Table(super::card::LAYER)),
        Shape::Any => json!({}),
    }
}

fn table(keys: &[Key], others: Json, of: impl Fn(Shape) -> Json) -> Json {
    let property = |key: &Key| {
        let mut property = of(key.shape);
        property["description"] = key.about.into();
        (key.name.to_owned(), property)
    };
    json!({ "type": "object", "properties": Map::from_iter(keys.iter().map(property)), "additionalProperties": others })
}
