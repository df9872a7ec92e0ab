//! `settings.json`, which people also edit by hand.

use std::path::PathBuf;
use std::{fs, io};

use serde_json::{Map, Value};

use super::lock::Lock;
use super::versions::Format;
use super::{Store, files};
use crate::api::Millis;
use crate::settings::{Mistake, Patch};

#[derive(Clone, Debug, PartialEq)]
pub enum SettingsProblem {
    Mistake { source: String, mistake: Mistake },
    Unreadable { path: String, error: String },
    NewerFormat { path: String },
    Unwritable { error: String },
    FolderUnreadable { error: String },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SettingsFile {
    pub patch: Patch,
    pub problems: Vec<SettingsProblem>,
    fields: Map<String, Value>,
    modified: Millis,
}

impl SettingsFile {
    pub fn unreadable(path: String, error: String) -> Self {
        Self { problems: vec![SettingsProblem::Unreadable { path, error }], ..Self::default() }
    }

    /// Settings from a file's fields or a plugin row's `config`.
    pub fn from_fields(source: &str, fields: Map<String, Value>) -> Self {
        let (patch, mistakes) = Patch::read(&fields);
        let problems = mistakes.into_iter().map(|mistake| SettingsProblem::Mistake { source: source.into(), mistake });
        Self { patch, problems: problems.collect(), fields, modified: 0 }
    }
}

impl Store {
    pub fn read_settings(&self) -> SettingsFile {
        let path = self.settings_path();
        let Some(file) = files::read(&path) else { return SettingsFile::default() };
        let path = path.display().to_string();
        let mut fields = match file.text.map_err(|error| error.to_string()).and_then(|text| parse(&text)) {
            Ok(fields) => fields,
            Err(error) => return SettingsFile { modified: file.modified, ..SettingsFile::unreadable(path, error) },
        };
        let newer = Format::Settings.is_newer(fields.shift_remove("version").and_then(|version| version.as_u64()));
        let settings = SettingsFile::from_fields(&path, fields);
        if newer {
            SettingsFile { problems: vec![SettingsProblem::NewerFormat { path }], ..settings }
        } else {
            settings
        }
    }

    /// Changes only what `patch` names. A file with a wrong value in it is left for its author to mend.
    pub fn write_settings(&self, patch: &Patch) -> Result<(), SettingsProblem> {
        let path = self.settings_path();
        let unwritable =
            |error: io::Error| SettingsProblem::Unwritable { error: format!("{}: {error}", path.display()) };
        files::create_folder(&self.folder).map_err(unwritable)?;
        let lock = Lock::try_take(self.folder.join("settings.lock")).map_err(unwritable)?;
        let _lock = lock.ok_or_else(|| unwritable(io::ErrorKind::ResourceBusy.into()))?;

        let current = self.read_settings();
        for problem in current.problems {
            match problem {
                SettingsProblem::Mistake { mistake: Mistake::UnknownKey { .. }, .. } => {}
                SettingsProblem::Unreadable { .. } => {
                    files::rename(&path, &files::aside(&path, current.modified)).map_err(unwritable)?
                }
                blocking => return Err(blocking),
            }
        }
        let mut fields = Map::from_iter([("version".into(), Format::Settings.version().into())]);
        fields.extend(current.fields);
        patch.write(&mut fields);
        // The file may be a link into someone's dotfiles.
        let target = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
        files::replace(&target, &format!("{:#}\n", Value::Object(fields))).map_err(unwritable)?;
        files::sync_folder(&self.folder);
        Ok(())
    }

    fn settings_path(&self) -> PathBuf {
        self.folder.join("settings.json")
    }
}

/// JSON5 takes the comments, quotes and trailing commas that people write.
fn parse(text: &str) -> Result<Map<String, Value>, String> {
    const NESTING_LIMIT: usize = 100;
    if text.trim().is_empty() {
        return Ok(Map::new());
    }
    // The parser recurses, and a stack overflow cannot be caught.
    if text.matches(['[', '{']).count() > NESTING_LIMIT {
        return Err(format!("more than {NESTING_LIMIT} lists and objects"));
    }
    json5::from_str(text).map_err(|error| error.to_string())
}
