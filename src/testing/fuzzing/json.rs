//! Rebuilding from JSON that somebody has edited.

use serde_json::Value;

use super::Named;
use crate::MemoryFiles;
use crate::testing::{check, example, lossless, normalized};

const EXAMPLES: &[&str] = &["makechar/saltmere", "pcgen", "eqvar", "cgu", "pokegame", "dice"];

/// Both documents for each example file, and for each project as a whole.
pub fn documents() -> Vec<Named> {
    let mut documents = Vec::new();
    for folder in EXAMPLES {
        let project = example(folder);
        let whole: MemoryFiles = project.iter().cloned().collect();
        let lone = project.iter().filter(|(name, _)| !name.ends_with(".bmp") && !name.contains("fenland"));
        for files in lone.map(|file| MemoryFiles::from_iter([file.clone()])).chain([whole]) {
            let both = [normalized(&files, "."), lossless(&files, ".")];
            documents.extend(both.map(|json| (folder.to_string(), json.to_string().into_bytes())));
        }
    }
    documents
}

/// Whatever is written can be checked.
pub fn rebuild(json: &str) {
    _ = crate::driver::Baseline::parse(json);
    let Ok(files) = crate::rebuild(json) else { return };
    if !files.is_empty() {
        check(&files.iter().map(|file| (file.path(), file.bytes())).collect(), ".");
    }
}

/// The byte 0xFF parts the `edits`. Each is two bytes that pick a value, one that picks a change, and a text.
pub fn edited(document: &[u8], edits: &[u8]) -> String {
    let mut json: Value = serde_json::from_slice(document).unwrap();
    for edit in edits.split(|&byte| byte == 0xFF).take(6) {
        let [high, low, change, text @ ..] = edit else { continue };
        let mut index = usize::from(u16::from_be_bytes([*high, *low])) % count(&json);
        let (value, text) = (nth(&mut json, &mut index).unwrap(), String::from_utf8_lossy(text));
        match (change % 4, value) {
            (1, Value::String(old)) => old.push_str(&text),
            (1, Value::Array(items)) => items.extend(items.first().cloned()),
            (1 | 2, Value::Object(members)) => {
                let mut keys = 0..;
                members.retain(|_, _| keys.next() != Some(text.len()));
            }
            (2, Value::Array(items)) => items.truncate(text.len()),
            (_, Value::String(old)) => *old = text.into_owned(),
            (_, value) => {
                *value = serde_json::from_str(&text).unwrap_or(Value::from(-1_i64 << (text.len() % 64)))
            }
        }
    }
    json.to_string()
}

fn count(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(count).sum(),
        Value::Object(members) => members.values().map(count).sum(),
        _ => 0,
    }
}

fn nth<'v>(value: &'v mut Value, index: &mut usize) -> Option<&'v mut Value> {
    let Some(rest) = index.checked_sub(1) else { return Some(value) };
    *index = rest;
    match value {
        Value::Array(items) => items.iter_mut().find_map(|item| nth(item, index)),
        Value::Object(members) => members.values_mut().find_map(|member| nth(member, index)),
        _ => None,
    }
}
