//! The version of each stored format, and what a file's version means for its reader.

use std::io;

use serde::Deserialize;

#[derive(Clone, Copy)]
pub enum Format {
    Task,
    /// The JavaScript plugin's record, which is only read.
    LegacyTask,
    Settings,
    /// Of release 0.1.0, and only read.
    FreezeJournal,
    /// A session's follow-ups, or a started task.
    Planning,
    Board,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    /// The file must be left as it is.
    #[error("it is of a newer format")]
    Newer,
    /// The file may be set aside.
    #[error("{0}")]
    Unreadable(String),
}

impl Format {
    /// The version that is written. Raising one needs a migration and a frozen fixture.
    pub const fn version(self) -> u64 {
        match self {
            Self::Task => 2,
            Self::LegacyTask => 1,
            Self::Settings => 1,
            Self::FreezeJournal => 1,
            Self::Planning => 1,
            Self::Board => 2,
        }
    }

    pub fn is_newer(self, version: Option<u64>) -> bool {
        version > Some(self.version())
    }

    /// Reads JSON text with `read`, which also gives the text's version. A newer format need not be one that
    /// `read` can make sense of.
    pub fn decode<T>(self, text: &str, read: impl FnOnce() -> serde_json::Result<(u64, T)>) -> Result<T, Flaw> {
        match read() {
            Ok((version, _)) if self.is_newer(Some(version)) => Err(Flaw::Newer),
            Ok((_, content)) => Ok(content),
            Err(error) => self.refuse_newer(text).and(Err(error.into())),
        }
    }

    pub fn refuse_newer(self, text: &str) -> Result<(), Flaw> {
        #[derive(Deserialize)]
        struct Head {
            version: Option<u64>,
        }
        if self.is_newer(serde_json::from_str::<Head>(text)?.version) { Err(Flaw::Newer) } else { Ok(()) }
    }
}

impl From<serde_json::Error> for Flaw {
    fn from(error: serde_json::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<io::Error> for Flaw {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(text: &str) -> Result<bool, Flaw> {
        #[derive(Deserialize)]
        struct File {
            version: u64,
            on: bool,
        }
        Format::Settings.decode(text, || serde_json::from_str(text).map(|File { version, on }| (version, on)))
    }

    #[test]
    fn a_newer_file_is_told_from_a_damaged_one_whatever_its_shape() {
        assert_eq!(decode(r#"{ "version": 1, "on": true }"#), Ok(true));
        assert_eq!(decode(r#"{ "version": 2, "on": true }"#), Err(Flaw::Newer));
        assert_eq!(decode(r#"{ "version": 2, "on": [] }"#), Err(Flaw::Newer));
        assert!(matches!(decode(r#"{ "version": 1, "on": [] }"#), Err(Flaw::Unreadable(_))));
        assert!(matches!(decode(r#"{ "version": 2, "#), Err(Flaw::Unreadable(_))));
    }
}
