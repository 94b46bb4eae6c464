//! As much of OpenAPI 3.0 as PayPal's files use. A field that they do not name is a misfit.

use regex::Regex;
use serde_json::Value;

pub struct Api(pub Value);

impl Api {
    pub fn resolved<'a>(&'a self, node: &'a Value) -> &'a Value {
        match node["$ref"].as_str() {
            Some(pointer) => self.resolved(self.0.pointer(&pointer[1..]).unwrap()),
            None => node,
        }
    }

    /// Each begins with the place of the value.
    pub fn misfits(&self, schema: &Value, value: &Value, place: &str) -> Vec<String> {
        let parts = self.parts(schema);
        let broken = parts.iter().filter_map(|part| broken_rule(part, value));
        let mut found: Vec<_> =
            broken.map(|rule| format!("{place}: {value} breaks {rule}")).collect();
        for (name, field) in value.as_object().into_iter().flatten() {
            let place = format!("{place}.{name}");
            match parts.iter().find_map(|part| part["properties"].get(name)) {
                Some(schema) => found.extend(self.misfits(schema, field, &place)),
                None => found.push(format!("{place}: is not described")),
            }
        }
        for item in value.as_array().into_iter().flatten() {
            let schemas = parts.iter().filter_map(|part| part.get("items"));
            found.extend(schemas.flat_map(|schema| self.misfits(schema, item, place)));
        }
        found
    }

    fn parts<'a>(&'a self, schema: &'a Value) -> Vec<&'a Value> {
        let schema = self.resolved(schema);
        let inner = schema["allOf"].as_array().into_iter().flatten();
        inner.flat_map(|part| self.parts(part)).chain([schema]).collect()
    }
}

fn broken_rule<'a>(schema: &'a Value, value: &Value) -> Option<&'a str> {
    let size = value.as_str().map(|text| text.chars().count()).or(value.as_array().map(Vec::len));
    let size = size.map(|size| size as i64).or(value.as_i64());
    let holds = |rule: &str, limit: &Value| match rule {
        "type" => match limit.as_str().unwrap() {
            "string" => value.is_string(),
            "integer" => value.is_i64(),
            "boolean" => value.is_boolean(),
            "array" => value.is_array(),
            _ => value.is_object(),
        },
        "enum" => limit.as_array().unwrap().contains(value),
        "required" => {
            limit.as_array().unwrap().iter().all(|it| value.get(it.as_str().unwrap()).is_some())
        }
        "minLength" | "minItems" | "minimum" => size >= limit.as_i64(),
        "maxLength" | "maxItems" | "maximum" => size <= limit.as_i64(),
        // One for addresses is not in a dialect that Rust reads.
        "pattern" => Regex::new(limit.as_str().unwrap())
            .map_or(true, |pattern| value.as_str().is_some_and(|text| pattern.is_match(text))),
        _ => true,
    };
    let mut rules = schema.as_object()?.iter();
    rules.find(|(rule, limit)| !holds(rule, limit)).map(|(rule, _)| rule.as_str())
}
