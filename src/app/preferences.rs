//! The settings in force: the defaults, under the plugin row's `config`, the file, and unsaved changes.

use serde_json::Value;

use crate::settings::{Language, Patch, Settings};
use crate::store::{SettingsFile, SettingsProblem};
use crate::text::{Lang, mistakes};

const ROW_CONFIG: &str = "task-control config";

pub struct Preferences {
    config: SettingsFile,
    pub file: SettingsFile,
    /// Changes that are not in the file, yet or at all.
    unsaved: Patch,
    pub revision: u64,
    /// The revision that the last write was started for, and the one that it ended for.
    writing: u64,
    pub saved: u64,
    pub write_problem: Option<SettingsProblem>,
    /// The last page's language, or the system's.
    pub ambient_lang: Lang,
}

impl Preferences {
    pub fn new(config: Value, file: SettingsFile, folder_trouble: Option<String>) -> Self {
        let mut config = match serde_json::from_value::<Option<_>>(config) {
            Ok(fields) => SettingsFile::from_fields(ROW_CONFIG, fields.unwrap_or_default()),
            Err(error) => SettingsFile::unreadable(ROW_CONFIG.into(), error.to_string()),
        };
        config.problems.extend(folder_trouble.map(|error| SettingsProblem::FolderUnreadable { error }));
        let (unsaved, ambient_lang) = (Patch::default(), Lang::of_system());
        Self { config, file, unsaved, revision: 0, writing: 0, saved: 0, write_problem: None, ambient_lang }
    }

    pub fn settings(&self) -> Settings {
        self.own().applied_to(&self.defaults())
    }

    pub fn changed_keys(&self) -> Vec<String> {
        self.own().changes_to(&self.defaults())
    }

    fn own(&self) -> Patch {
        let mut own = self.file.patch.clone();
        own.extend(&self.unsaved);
        own
    }

    fn defaults(&self) -> Settings {
        self.config.patch.applied_to(&Settings::default())
    }

    pub fn lang(&self, settings: &Settings) -> Lang {
        match settings.language {
            Language::Auto => self.ambient_lang,
            Language::En => Lang::En,
            Language::Zh => Lang::Zh,
        }
    }

    pub fn problems_in(&self, lang: Lang) -> Vec<String> {
        self.config
            .problems
            .iter()
            .chain(&self.file.problems)
            .map(|problem| mistakes::settings(lang, problem))
            .collect()
    }

    pub fn change(&mut self, patch: &Patch) {
        self.unsaved.extend(patch);
        self.revision += 1;
    }

    pub fn start_write(&mut self) -> Option<Patch> {
        (std::mem::replace(&mut self.writing, self.revision) < self.revision).then(|| self.unsaved.clone())
    }

    pub fn finish_write(&mut self, problem: Option<SettingsProblem>, file: SettingsFile) {
        self.saved = self.writing;
        if problem.is_none() && self.saved == self.revision {
            self.unsaved = Patch::default();
        }
        (self.write_problem, self.file) = (problem, file);
    }
}
