//! Joins the state machine, the store and the settings. Every way in ends in `App::respond`.
//!
//! This file has the state. Of the files that work on it, each calls only those after it: `events`, `background`,
//! `requests`, `checks`, `features`, `execution`, `records`, `waiters`, `answers`.

mod answers;
mod background;
mod checks;
mod events;
mod execution;
mod features;
#[cfg(test)]
mod fuzz;
mod listing;
mod preferences;
mod records;
mod requests;
mod signals;
mod wait;
mod waiters;

use std::collections::HashSet;
use std::sync::Arc;

pub use self::background::{Work, WorkResult};
use self::listing::Listing;
use self::preferences::Preferences;
pub use self::requests::ServiceCall;
use self::signals::Signaller;
use self::wait::Waiter;
use crate::api::host::{Effect, Startup, Versions};
use crate::api::{Millis, SessionId};
use crate::engine::Engine;
use crate::store::{self, Store};
use crate::text::Lang;

pub struct App {
    engine: Engine,
    store: Arc<Store>,
    signaller: Arc<Signaller>,
    home: String,
    versions: Versions,
    preferences: Preferences,
    /// The sessions whose records have been read or written.
    seen: Arc<HashSet<SessionId>>,
    /// How many records the last survey left on disk.
    unread: usize,
    surveyed_at: Option<Millis>,
    listing: Listing,
    waiters: Vec<Waiter>,
    /// With `changes`, names one state of everything that the browser shows.
    instance: Millis,
    changes: u64,
    /// Something changed that is no task's: a setting, or a finished write of one.
    touched: bool,
    /// The topics that changed last, oldest first, each with the value that `changes` then took.
    news: Vec<(String, u64)>,
    closed: bool,
}

impl App {
    pub fn new(startup: Startup, now: Millis) -> Self {
        let default_home = || store::home_folder().join(".dsh");
        let home = store::path_from_variable(startup.home.as_deref()).unwrap_or_else(default_home);
        let folder =
            store::path_from_variable(startup.state_dir.as_deref()).unwrap_or_else(|| home.join("task-control"));
        let store = Arc::new(Store::new(folder));
        let home = home.display().to_string();
        let mut app = Self {
            engine: Engine::new(home.clone()),
            preferences: Preferences::new(startup.config, store.read_settings(), store.trouble()),
            signaller: Arc::new(Signaller::new(&store)),
            store,
            home,
            versions: startup.versions.unwrap_or_default(),
            seen: Arc::default(),
            unread: 0,
            surveyed_at: None,
            listing: Listing::default(),
            waiters: Vec::new(),
            instance: now,
            changes: 0,
            touched: false,
            news: Vec::new(),
            closed: false,
        };
        app.engine.io.settings = app.preferences.settings();
        app.preferences.problems_in(app.lang()).iter().for_each(|problem| tracing::warn!("{problem}"));
        app
    }

    pub fn set_time(&mut self, now: Millis) {
        self.engine.io.now = now;
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn lang(&self) -> Lang {
        self.preferences.lang(&self.engine.io.settings)
    }

    /// Puts changed settings in force.
    fn apply_preferences(&mut self, lang_before: Lang) {
        self.engine.io.settings = self.preferences.settings();
        self.effect(Effect::SettingsChanged);
        self.announce_language(lang_before);
    }

    fn announce_language(&mut self, before: Lang) {
        if self.lang() != before {
            self.effect(Effect::LanguageChanged);
        }
    }

    fn effect(&mut self, effect: Effect) {
        self.engine.io.effects.push(effect);
    }

    fn now(&self) -> Millis {
        self.engine.io.now
    }
}
