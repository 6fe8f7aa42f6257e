//! YAML that means the same to every reader.
//!
//! The judges' tools read YAML 1.1, in which a bare `no`, `1_000` or `12:30` is not text and `1e-6` is not a number.
//! A writer of 1.2 leaves those bare, so here every text is quoted and no number has an exponent.

use serde_json::{Map, Value};

pub type Keys = Map<String, Value>;

/// The keys of `json!({ … })`, without those that are null.
pub fn keys(object: Value) -> Keys {
    let Value::Object(mut keys) = object else { return Keys::new() };
    keys.retain(|_, value| !value.is_null());
    keys
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        '\0'..' ' | '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(letter))
        }
        _ => letter.into(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

fn key(name: &str) -> String {
    // A language's code may be `no`.
    let is_plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        && !["", "y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&name);
    if is_plain { name.into() } else { quoted(name) }
}

fn on_one_line(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(on_one_line)).join(", ")),
        Value::Object(keys) => {
            let pairs = keys.iter().map(|(name, value)| format!("{}: {}", key(name), on_one_line(value)));
            format!("{{{}}}", Vec::from_iter(pairs).join(", "))
        }
        _ => value.to_string(),
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

pub fn text(keys: &Keys) -> String {
    if keys.is_empty() {
        return "{}\n".into();
    }
    let entry = |(name, value): (&String, &Value)| match value {
        Value::Object(inner) if !inner.is_empty() => format!("{}:\n{}", key(name), indented(&text(inner))),
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_object) => {
            let maps = items.iter().filter_map(Value::as_object);
            let maps = String::from_iter(maps.map(|inner| format!("- {}", indented(&text(inner)).trim_start())));
            format!("{}:\n{}", key(name), indented(&maps))
        }
        _ => format!("{}: {}\n", key(name), on_one_line(value)),
    };
    keys.iter().map(entry).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn nothing_is_left_for_an_older_reader_to_guess() {
        assert_eq!(
            text(&keys(json!({"name": {"no": "12:30"}, "small": 1e-7, "unset": null}))),
            "name:\n  \"no\": \"12:30\"\nsmall: 0.0000001\n"
        );
    }

    proptest! {
        #![proptest_config(judge_primitives::seeded!(256))]

        #[test]
        fn any_text_is_read_back_as_it_was(name in "(?s).{0,12}", word in "(?s).{0,20}") {
            let written = keys(json!({&name: word, "list": [{"a": [word], "b": {&name: 1}}, {}]}));
            prop_assert_eq!(yaml_serde::from_str::<Keys>(&text(&written)).unwrap(), written);
        }
    }
}
