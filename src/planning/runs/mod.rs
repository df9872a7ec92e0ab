//! Tasks that were started from a suggestion, a card or the user's own words.

pub mod api;
pub mod git {
    use std::path::{Path, PathBuf};
    pub struct Checkout;
    impl Checkout {
        pub fn main_folder_of(folder: &Path) -> PathBuf {
            folder.canonicalize().unwrap_or_else(|_| folder.into())
        }
    }
}

use self::api::{RunRequest, RunView};
use super::{Context, Result};
use crate::api::SessionId;

pub struct Launch<'a> {
    /// Its folder, preset, model and permissions are the new task's.
    pub parent: &'a str,
    pub title: &'a str,
    pub prompt: &'a str,
    /// Any text. The branch is named after it.
    pub branch: &'a str,
    /// As after `/pause after`, such as `20 steps`.
    pub budget: Option<&'a str>,
    /// An earlier try, whose evidence the new task is given.
    pub previous: Option<&'a str>,
}

/// Starts the task, or nothing. `link` stores the new session's id before the first prompt; if the prompt then
/// fails, it is called again with `None`. Returns what to tell the user.
pub fn start(_: Context, _: &Launch, _link: &mut dyn FnMut(Option<&SessionId>) -> Result<()>) -> Result<String> {
    Err("not built yet".into())
}

/// `None` for a session that was not started by the plugin.
pub fn view(_: Context, _session: &str) -> Result<Option<RunView>> {
    Ok(None)
}

pub fn route(_: Context, _: RunRequest) -> Result<(String, RunView)> {
    Err("not built yet".into())
}

pub fn note_end(_: Context, _: &str) -> Result<bool> {
    Ok(false)
}
