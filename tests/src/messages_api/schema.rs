//! The part of JSON Schema that strict tools and the answer's format may use.

use serde_json::Value;

use super::{items, text};

const KEYWORDS: &str = "type properties required additionalProperties items enum const anyOf allOf \
                        $ref $defs definitions default minItems format pattern description title";
const FORMATS: &str = "date-time time date duration email hostname uri ipv4 ipv6 uuid";

/// The limits apply to the sum over all of a request's schemas.
#[derive(Default)]
struct Tally {
    optional: usize,
    unions: usize,
}

pub(super) fn check(body: &Value) -> Result<(), String> {
    let mut tally = Tally::default();
    let tools = items(&body["tools"]).iter().enumerate();
    let strict: Vec<_> = tools.filter(|(_, tool)| tool["strict"] == true).collect();
    for (index, tool) in &strict {
        let checked = match text(&tool["input_schema"]["type"]) {
            "object" => tally.walk(&tool["input_schema"]),
            _ => Err("Input should be 'object'".into()),
        };
        checked.map_err(|why| format!("tools.{index}.custom.input_schema: {why}"))?;
    }
    let format = &body["output_config"]["format"];
    if !format.is_null() {
        if format["type"] != "json_schema" {
            return Err("output_config.format.type: Input should be 'json_schema'".into());
        }
        tally
            .walk(&format["schema"])
            .map_err(|why| format!("output_config.format.schema: {why}"))?;
    }
    let counts = [
        ("strict tools", strict.len(), 20),
        ("optional parameters", tally.optional, 24),
        ("parameters with union types", tally.unions, 16),
    ];
    match counts.iter().find(|(_, count, limit)| count > limit) {
        Some((what, count, limit)) => {
            Err(format!("Schemas contains too many {what} ({count}) (limit: {limit})."))
        }
        None => Ok(()),
    }
}

impl Tally {
    fn walk(&mut self, schema: &Value) -> Result<(), String> {
        let fields = schema.as_object().ok_or("A schema must be an object")?;
        let has = |keyword| fields.contains_key(keyword);
        let among = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        for (keyword, value) in fields {
            let supported = match keyword.as_str() {
                "minItems" => value == 0 || value == 1,
                "format" => among(FORMATS, text(value)),
                "$ref" => text(value).starts_with("#/"),
                "anyOf" => !has("type") && !has("properties"),
                other => among(KEYWORDS, other),
            };
            if !supported {
                return Err(format!("property '{keyword}' is not supported"));
            }
        }
        if schema["type"] == "object" && schema["additionalProperties"] != false {
            return Err("'additionalProperties' must be explicitly set to false".into());
        }
        self.unions += usize::from(has("anyOf") || schema["type"].is_array());
        let named = |keyword: &str| schema[keyword].as_object().into_iter().flatten();
        let required = |name: &str| items(&schema["required"]).iter().any(|it| it == name);
        self.optional += named("properties").filter(|(name, _)| !required(name)).count();

        let children = ["properties", "$defs", "definitions"].into_iter().flat_map(named);
        (children.map(|(_, child)| child))
            .chain(items(&schema["anyOf"]))
            .chain(items(&schema["allOf"]))
            .chain(fields.get("items"))
            .try_for_each(|child| self.walk(child))
    }
}
