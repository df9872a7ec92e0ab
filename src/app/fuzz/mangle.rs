//! Damage as disks, editors and people do it.

use fastrand::Rng;
use serde_json::{Value, json};

pub fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())].clone()
}

/// Either its bytes are damaged, or some of its values.
pub fn file(random: &mut Rng, text: &str) -> Vec<u8> {
    if random.u8(..3) == 0 {
        return bytes(random, text.into());
    }
    let mut whole: Value = serde_json::from_str(text).expect("it starts as JSON");
    for _ in 0..random.usize(1..4) {
        let other = any_part(random, &mut whole).clone();
        let part = any_part(random, &mut whole);
        match (random.u8(..6), part) {
            (0, part) => *part = other,
            (1, part) => *part = odd_value(random),
            (_, Value::Object(fields)) => fields.retain(|_, _| random.u8(..6) > 0),
            (_, Value::Array(items)) => items.extend(items.clone()),
            (_, Value::Bool(flag)) => *flag = !*flag,
            (_, Value::String(text)) => *text = odd_text(random),
            (_, number) => *number = pick(random, &[0, 1, 2, super::NOW, 1 << 53, i64::MAX as u64, u64::MAX]).into(),
        }
    }
    whole.to_string().into_bytes()
}

pub fn bytes(random: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    let pieces = ["\"", "'", "\\", "\\u", "\\ud800", "\\x", "{", "[", "]", "}", ",", ":", "/*", "//", "\0", "\r\n"];
    let numbers = ["-", "+", ".", "0x", "e999", "NaN", "Infinity", "99999999999999999999999999999999999999999"];
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..8));
        let put = match random.u8(..7) {
            0 => vec![random.u8(..)],
            1 => bytes[start..end].repeat(random.usize(..150)),
            2 => random.char(..).to_string().into(),
            3 => pick(random, &numbers).into(),
            4 => pick(random, &pieces).into(),
            5 => b" ".iter().chain(&bytes[start..end]).copied().collect(),
            _ => return bytes[..start].into(),
        };
        bytes.splice(start..end, put);
    }
    bytes
}

fn any_part<'a>(random: &mut Rng, value: &'a mut Value) -> &'a mut Value {
    let count = value.as_object().map(|fields| fields.len()).or(value.as_array().map(Vec::len)).unwrap_or(0);
    if count == 0 || random.u8(..10) == 0 {
        return value;
    }
    let at = random.usize(..count);
    let inner = match value {
        Value::Object(fields) => fields.values_mut().nth(at).expect("it was counted"),
        items => &mut items[at],
    };
    any_part(random, inner)
}

fn odd_value(random: &mut Rng) -> Value {
    pick(random, &[json!(null), json!(-1), json!(0.5), json!(true), json!([]), json!({}), json!([[]]), json!("")])
}

fn odd_text(random: &mut Rng) -> String {
    let names = ["session-format-1", "subagent-1", "call-held", "queued", "restart", "started", "freeze", "next-step"];
    match random.u8(..4) {
        0 => pick(random, &["", "{", "null", "../x", "\0", "{\"content\":1}", "ＯＦＦ"]).into(),
        1 => random.char(..).to_string().repeat(random.usize(..5000)),
        _ => pick(random, &names).into(),
    }
}
