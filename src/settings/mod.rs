//! The settings and their defaults.

mod patch;
mod planning;

use serde::{Deserialize, Serialize};

pub use self::patch::{Mistake, Patch, Takes};
pub use self::planning::{BoardSettings, FollowUpSettings, SuggestionMode};
use crate::api::intent::{Mode, PauseOptions, Reasoning, Strength};
use crate::model_text::Templates;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub default_mode: Mode,
    pub safe_reasoning: Reasoning,
    /// The language of command replies. The page follows DSH's own.
    pub language: Language,
    pub recovery: RecoverySettings,
    pub follow_ups: FollowUpSettings,
    pub board: BoardSettings,
    pub templates: Templates,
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

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RecoverySettings {
    /// Off also turns off everything below.
    pub enabled: bool,
    /// 0 to 100.
    pub max_attempts: u32,
    pub after_restart: AfterRestart,
    pub continue_cut_off: bool,
    /// 1 to 20, for each prompt.
    pub max_continuations: u32,
    pub pause_on_repetition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum AfterRestart {
    Pause,
    Continue,
}

impl Default for RecoverySettings {
    fn default() -> Self {
        Self {
            enabled: true,
            max_attempts: 6,
            after_restart: AfterRestart::Pause,
            continue_cut_off: false,
            max_continuations: 3,
            pause_on_repetition: false,
        }
    }
}

impl Settings {
    pub fn strength(&self, options: PauseOptions) -> Strength {
        // Naming a rule for reasoning asks for a safe pause: `/pause wait` must never kill a call.
        let mode = options.mode.or(options.reason.map(|_| Mode::Safe)).unwrap_or(self.default_mode);
        Strength::of(mode, options.reason.unwrap_or(self.safe_reasoning))
    }
}

impl Strength {
    pub fn of(mode: Mode, reasoning: Reasoning) -> Self {
        match (mode, reasoning) {
            (Mode::Force, _) => Self::Force,
            (Mode::Freeze, _) => Self::Freeze,
            (Mode::Safe, Reasoning::Stop) => Self::SafeStop,
            (Mode::Safe, Reasoning::Wait) => Self::SafeWait,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn naming_a_reasoning_rule_is_a_safe_pause_whatever_the_default() {
        let settings = Settings { default_mode: Mode::Force, ..Settings::default() };
        assert_eq!(settings.strength(PauseOptions::default()), Strength::Force);
        assert_eq!(
            settings.strength(PauseOptions { reason: Some(Reasoning::Wait), ..PauseOptions::default() }),
            Strength::SafeWait
        );
    }
}
