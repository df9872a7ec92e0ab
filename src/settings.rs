//! The settings, and how they are read from what people type.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::api::intent::{Mode, PauseOptions, Reasoning, Strength};
use crate::words;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub default_mode: Mode,
    pub safe_reasoning: Reasoning,
    /// The language of command replies. The page follows DSH's own.
    pub language: Language,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SettingsPatch {
    pub default_mode: Option<Mode>,
    pub safe_reasoning: Option<Reasoning>,
    pub language: Option<Language>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Language {
    /// The open page's language, or with no page the system's.
    #[default]
    Auto,
    En,
    Zh,
}

/// Each key with the values that it takes.
const KEYS: [(&str, &[&str]); 3] =
    [("defaultMode", &["safe", "force"]), ("safeReasoning", &["wait", "stop"]), ("language", &["auto", "en", "zh"])];

#[derive(Clone, Debug, PartialEq)]
pub enum Mistake {
    WrongValue { key: &'static str, value: String, allowed: &'static [&'static str] },
    UnknownKey { key: String, nearest: Option<&'static str> },
}

impl Settings {
    pub fn with(self, patch: SettingsPatch) -> Self {
        Self {
            default_mode: patch.default_mode.unwrap_or(self.default_mode),
            safe_reasoning: patch.safe_reasoning.unwrap_or(self.safe_reasoning),
            language: patch.language.unwrap_or(self.language),
        }
    }

    pub fn strength(self, options: PauseOptions) -> Strength {
        // Naming a rule for reasoning asks for a safe pause: `/pause wait` must never kill a call.
        let mode = options.mode.or(options.reason.map(|_| Mode::Safe)).unwrap_or(self.default_mode);
        match (mode, options.reason.unwrap_or(self.safe_reasoning)) {
            (Mode::Force, _) => Strength::Force,
            (Mode::Safe, Reasoning::Stop) => Strength::SafeStop,
            (Mode::Safe, Reasoning::Wait) => Strength::SafeWait,
        }
    }
}

impl SettingsPatch {
    pub fn then(self, later: Self) -> Self {
        Self {
            default_mode: later.default_mode.or(self.default_mode),
            safe_reasoning: later.safe_reasoning.or(self.safe_reasoning),
            language: later.language.or(self.language),
        }
    }

    /// Takes every setting that can be understood, in any letter case, and names the rest.
    pub fn read(fields: &Map<String, Value>) -> (Self, Vec<Mistake>) {
        let mut understood = Map::new();
        let mut mistakes = Vec::new();
        for (typed_key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            let Some(&(key, allowed)) = KEYS.iter().find(|(key, _)| same_key(key, typed_key)) else {
                let nearest = words::nearest(typed_key, KEYS.map(|(key, _)| key));
                mistakes.push(Mistake::UnknownKey { key: words::clip(typed_key, 60), nearest });
                continue;
            };
            match value.as_str().map(words::fold).filter(|word| allowed.contains(&word.as_str())) {
                Some(word) => drop(understood.insert(key.into(), word.into())),
                None => mistakes.push(Mistake::WrongValue { key, value: words::clip(&value.to_string(), 60), allowed }),
            }
        }
        (serde_json::from_value(understood.into()).expect("KEYS lists only values that the types take"), mistakes)
    }

    /// Writes the changed settings into a file's fields, and leaves the others as they were typed.
    pub fn write(self, fields: &mut Map<String, Value>) {
        let Ok(Value::Object(changes)) = serde_json::to_value(self) else { return };
        for (key, value) in changes.into_iter().filter(|(_, value)| !value.is_null()) {
            fields.retain(|typed_key, _| !same_key(&key, typed_key));
            fields.insert(key, value);
        }
    }
}

fn same_key(key: &str, typed: &str) -> bool {
    words::fold(typed).replace(['_', '-'], "") == key.to_lowercase()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(value: &Value) -> (SettingsPatch, Vec<Mistake>) {
        SettingsPatch::read(value.as_object().unwrap())
    }

    #[test]
    fn every_listed_value_is_read() {
        for (key, allowed) in KEYS {
            for value in allowed {
                let settings = Settings::default().with(read(&json!({ key: value })).0);
                assert_eq!(serde_json::to_value(settings).unwrap()[key], *value);
            }
        }
    }

    #[test]
    fn keys_and_values_are_read_as_people_type_them() {
        let (patch, mistakes) = read(&json!({ "DEFAULT_MODE": " Force ", "safereasoning": "ＳＴＯＰ" }));
        assert_eq!((patch.default_mode, patch.safe_reasoning), (Some(Mode::Force), Some(Reasoning::Stop)));
        assert_eq!(mistakes, []);
    }

    #[test]
    fn a_mistake_is_named_and_the_rest_is_kept() {
        let (patch, mistakes) = read(&json!({ "defaultMode": "frce", "langauge": "zh", "safeReasoning": "stop" }));
        assert_eq!(patch, SettingsPatch { safe_reasoning: Some(Reasoning::Stop), ..Default::default() });
        assert_eq!(
            mistakes,
            [
                Mistake::WrongValue { key: "defaultMode", value: "\"frce\"".into(), allowed: &["safe", "force"] },
                Mistake::UnknownKey { key: "langauge".into(), nearest: Some("language") },
            ]
        );
    }

    #[test]
    fn naming_a_reasoning_rule_is_a_safe_pause_whatever_the_default() {
        let settings = Settings { default_mode: Mode::Force, ..Default::default() };
        assert_eq!(settings.strength(PauseOptions::default()), Strength::Force);
        assert_eq!(settings.strength(PauseOptions { mode: None, reason: Some(Reasoning::Wait) }), Strength::SafeWait);
    }
}
