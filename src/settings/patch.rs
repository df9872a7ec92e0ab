//! Some settings, read from what people type: in any letter case, nested or with dotted keys.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Settings;
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    OneOf(&'static [&'static str]),
    Switch,
    Number(u64, u64),
    /// From 0 to this, with decimals.
    Decimal(f64),
    Text {
        limit: usize,
    },
}

const TEMPLATE: Takes = Takes::Text { limit: 4000 };

const KEYS: [(&str, Takes); 33] = [
    ("defaultMode", Takes::OneOf(&["safe", "freeze", "force"])),
    ("safeReasoning", Takes::OneOf(&["wait", "stop"])),
    ("language", Takes::OneOf(&["auto", "en", "zh"])),
    ("recovery.enabled", Takes::Switch),
    ("recovery.maxAttempts", Takes::Number(0, 100)),
    ("recovery.afterRestart", Takes::OneOf(&["pause", "continue"])),
    ("recovery.continueCutOff", Takes::Switch),
    ("recovery.maxContinuations", Takes::Number(1, 20)),
    ("recovery.pauseOnRepetition", Takes::Switch),
    ("followUps.suggest", Takes::Switch),
    ("followUps.maxTasks", Takes::Number(1, 5)),
    ("followUps.maxTokens", Takes::Number(64, 32_000)),
    ("followUps.temperature", Takes::Decimal(2.0)),
    ("followUps.timeoutMs", Takes::Number(100, 600_000)),
    ("followUps.mode", Takes::OneOf(&["fork", "digest"])),
    ("followUps.maxForkChars", Takes::Number(500, 1_000_000)),
    ("followUps.maxInputChars", Takes::Number(500, 1_000_000)),
    ("followUps.fallback", Takes::Switch),
    ("followUps.skipSubagents", Takes::Switch),
    ("followUps.skipTaskSessions", Takes::Switch),
    ("followUps.worktreeFallback", Takes::Switch),
    ("followUps.worktreePrefix", Takes::Text { limit: 60 }),
    ("followUps.provider", Takes::Text { limit: 200 }),
    ("followUps.model", Takes::Text { limit: 200 }),
    ("board.enabled", Takes::Switch),
    ("templates.taskContext", TEMPLATE),
    ("templates.suggestTasks", TEMPLATE),
    ("templates.resumedAfterRestart", TEMPLATE),
    ("templates.redirectedAfterRestart", TEMPLATE),
    ("templates.skipped", TEMPLATE),
    ("templates.skippedForMessage", TEMPLATE),
    ("templates.jobKilled", TEMPLATE),
    ("templates.cutOff", TEMPLATE),
];

/// Valid values by dotted key. Null stands for the default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch(BTreeMap<&'static str, Value>);

#[derive(Clone, Debug, PartialEq)]
pub enum Mistake {
    WrongValue { key: &'static str, value: String, takes: Takes },
    UnknownKey { key: String, nearest: Option<&'static str> },
}

impl Patch {
    /// Takes every setting that can be understood, and names the rest.
    pub fn read(fields: &Map<String, Value>) -> (Self, Vec<Mistake>) {
        let (mut patch, mut mistakes) = (Self::default(), Vec::new());
        for (typed_key, value) in fields.iter().flat_map(|(key, value)| dotted(key, value)) {
            let Some(&(key, takes)) = KEYS.iter().find(|(key, _)| same_key(key, &typed_key)) else {
                let nearest = words::nearest(&typed_key, KEYS.map(|(key, _)| key));
                mistakes.push(Mistake::UnknownKey { key: words::clip(&typed_key, 60), nearest });
                continue;
            };
            match takes.understand(value) {
                Some(value) => _ = patch.0.insert(key, value),
                None => mistakes.push(Mistake::WrongValue { key, value: words::clip(&value.to_string(), 60), takes }),
            }
        }
        (patch, mistakes)
    }

    pub fn extend(&mut self, later: &Self) {
        self.0.extend(later.0.clone());
    }

    pub fn applied_to(&self, settings: &Settings) -> Settings {
        let mut all = serde_json::to_value(settings).expect("settings are plain data");
        for (key, value) in self.0.iter().filter(|(_, value)| !value.is_null()) {
            *key.split('.').fold(&mut all, |parent, name| &mut parent[name]) = value.clone();
        }
        serde_json::from_value(all).expect("KEYS takes only what the types take")
    }

    /// The keys to which it gives another value than `settings` has.
    pub fn changes_to(&self, settings: &Settings) -> Vec<String> {
        let all = serde_json::to_value(settings).expect("settings are plain data");
        let differs = |key: &str, value| key.split('.').fold(&all, |parent, name| &parent[name]) != value;
        self.0.iter().filter(|(key, value)| !value.is_null() && differs(key, *value)).map(|it| (*it.0).into()).collect()
    }

    /// Writes these settings into a file's fields, and leaves the others as they were typed.
    pub fn write(&self, fields: &mut Map<String, Value>) {
        for (key, value) in &self.0 {
            fields.retain(|typed, _| !same_key(key, typed));
            let (fields, name) = match key.split_once('.') {
                Some((group, name)) => (group_in(fields, group), name),
                None => (&mut *fields, *key),
            };
            fields.retain(|typed, _| !same_key(name, typed));
            fields.extend((!value.is_null()).then(|| (name.into(), value.clone())));
        }
    }
}

impl Takes {
    fn understand(self, value: &Value) -> Option<Value> {
        let word = words::fold(&value.as_str().map_or_else(|| value.to_string(), String::from));
        match self {
            _ if value.is_null() => Some(Value::Null),
            Self::OneOf(allowed) => allowed.contains(&word.as_str()).then(|| word.into()),
            Self::Switch if ["true", "on", "yes", "1"].contains(&word.as_str()) => Some(true.into()),
            Self::Switch => ["false", "off", "no", "0"].contains(&word.as_str()).then(|| false.into()),
            Self::Number(least, most) => word
                .trim_end_matches(".0")
                .parse::<u64>()
                .ok()
                .filter(|it| (least..=most).contains(it))
                .map(Value::from),
            Self::Decimal(most) => {
                word.replace(',', ".").parse::<f64>().ok().filter(|it| (0.0..=most).contains(it)).map(Value::from)
            }
            Self::Text { .. } if word.is_empty() => Some(Value::Null),
            Self::Text { limit } => value.as_str().filter(|text| text.chars().count() <= limit).map(Value::from),
        }
    }
}

fn dotted<'a>(key: &str, value: &'a Value) -> Vec<(String, &'a Value)> {
    let is_group = KEYS.iter().any(|(known, _)| known.split_once('.').is_some_and(|(group, _)| same_key(group, key)));
    match value {
        Value::Object(group) if is_group => {
            group.iter().map(|(name, value)| (format!("{key}.{name}"), value)).collect()
        }
        _ => vec![(key.into(), value)],
    }
}

fn group_in<'a>(fields: &'a mut Map<String, Value>, group: &str) -> &'a mut Map<String, Value> {
    let typed = fields.keys().find(|typed| same_key(group, typed)).cloned().unwrap_or_else(|| group.into());
    let value = fields.entry(typed).or_insert(Value::Null);
    if !value.is_object() {
        *value = Map::new().into();
    }
    value.as_object_mut().expect("it was just made one")
}

fn same_key(key: &str, typed: &str) -> bool {
    words::fold(typed).replace(['_', '-'], "") == key.to_lowercase()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::api::intent::{Mode, Reasoning};

    fn read(value: &Value) -> (Settings, Vec<Mistake>) {
        let (patch, mistakes) = Patch::read(value.as_object().unwrap());
        (patch.applied_to(&Settings::default()), mistakes)
    }

    #[test]
    fn every_key_takes_its_values() {
        for (key, takes) in KEYS {
            let values = match takes {
                Takes::OneOf(allowed) => allowed.iter().map(|word| json!(word)).collect(),
                Takes::Switch => vec![json!(true), json!(false)],
                Takes::Number(least, most) => vec![json!(least), json!(most)],
                Takes::Decimal(most) => vec![json!(0.25), json!(most)],
                Takes::Text { .. } => vec![json!("Kept As Typed ")],
            };
            for value in values {
                let settings = serde_json::to_value(read(&json!({ key: value })).0).unwrap();
                assert_eq!(settings.pointer(&format!("/{}", key.replace('.', "/"))), Some(&value));
            }
        }
    }

    #[test]
    fn every_setting_has_a_key() {
        assert_eq!(
            Patch::read(serde_json::to_value(Settings::default()).unwrap().as_object().unwrap()).0.0.len(),
            KEYS.len()
        );
    }

    #[test]
    fn keys_and_values_are_read_as_people_type_them() {
        let typed = json!({ "DEFAULT_MODE": " Force ", "safereasoning": "ＳＴＯＰ", "Recovery": { "enabled": "No", "max-attempts": "2", "maxContinuations": 4.0 } });
        let (settings, mistakes) = read(&typed);
        assert_eq!((settings.default_mode, settings.safe_reasoning), (Mode::Force, Reasoning::Stop));
        assert_eq!((settings.recovery.enabled, settings.recovery.max_attempts, mistakes), (false, 2, Vec::new()));
    }

    #[test]
    fn a_mistake_is_named_and_the_rest_is_kept() {
        let (settings, mistakes) =
            read(&json!({ "recovery.maxAttempts": -1, "langauge": "zh", "safeReasoning": "stop" }));
        assert_eq!(settings, Settings { safe_reasoning: Reasoning::Stop, ..Settings::default() });
        let wrong =
            Mistake::WrongValue { key: "recovery.maxAttempts", value: "-1".into(), takes: Takes::Number(0, 100) };
        assert_eq!(mistakes, [wrong, Mistake::UnknownKey { key: "langauge".into(), nearest: Some("language") }]);
    }

    #[test]
    fn writing_replaces_a_key_however_it_was_typed() {
        let mut file = json!({ "recovery.Enabled": true, "RECOVERY": { "maxattempts": 1, "afterRestart": "pause" } });
        let changes = json!({ "recovery.enabled": false, "recovery.maxAttempts": null });
        Patch::read(changes.as_object().unwrap()).0.write(file.as_object_mut().unwrap());
        assert_eq!(file, json!({ "RECOVERY": { "afterRestart": "pause", "enabled": false } }));
    }
}
