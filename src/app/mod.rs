//! Joins the state machine, the store and the settings. Every way in ends in `App::respond`.

mod answers;
mod background;
mod features;
#[cfg(test)]
mod fuzz;
mod listing;
mod preferences;
mod records;
mod requests;
mod signals;
mod waiters;

use std::collections::HashSet;
use std::mem;
use std::sync::Arc;

pub use self::background::{Work, WorkResult};
use self::listing::Listing;
use self::preferences::Preferences;
pub use self::requests::ServiceCall;
use self::signals::Signaller;
use self::waiters::Waiter;
use crate::api::host::{Effect, Event, Gate, Startup};
use crate::api::intent::{Choice, Intent, Target};
use crate::api::view::{Phase, TaskView};
use crate::api::{Millis, SessionId};
use crate::engine::{Engine, Outcome, Passage};
use crate::store::{self, Store};
use crate::text::Lang;

pub struct App {
    engine: Engine,
    store: Arc<Store>,
    signaller: Arc<Signaller>,
    home: String,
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

/// What a command did to one task, and the revision of the record that holds it.
struct Done {
    session: SessionId,
    outcome: Outcome,
    revision: u64,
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
            signaller: Arc::new(Signaller::new(&store, now)),
            store,
            home,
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

    pub fn event(&mut self, agent: &str, event: Event) {
        match event {
            Event::Loaded { parent: None, .. } | Event::Deleted if !self.closed => self.claim(agent),
            // Parking ended the round, and the goal must go on after a resume.
            Event::GoalPaused if self.closed => return,
            // The host that had the task may have let go of it since.
            Event::Inserted { .. } if !self.closed && self.engine.root_of(agent).is_some() => self.claim(agent),
            _ => {}
        }
        let leaves_no_agent = matches!(event, Event::LoadFailed { .. } | Event::Deleted | Event::Gone);
        if let Some(root) = self.engine.root_of(agent) {
            self.listing.forget(root);
        }
        self.engine.event(agent, event);
        if leaves_no_agent {
            self.release_if_unused(agent);
        }
    }

    pub fn gate(&mut self, agent: &str, gate: Gate) -> Passage {
        self.engine.gate(agent, gate)
    }

    pub fn tick(&mut self) {
        self.engine.tick();
    }

    /// Parks every paused task, and returns the agents whose turns end for that.
    pub fn close(&mut self, host_stops: bool) -> Vec<SessionId> {
        if mem::replace(&mut self.closed, true) { Vec::new() } else { self.engine.close(host_stops) }
    }

    /// After the last write: answers whoever still waits, and lets other hosts have the tasks.
    pub fn release(&mut self) {
        self.answer_waiters(|_| true);
        self.store.unlock_all();
    }

    /// Ends a transition. The effects may call back into the app.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.signaller.remember(&mem::take(&mut self.engine.io.doomed));
        let sessions = self.engine.take_changed();
        if mem::take(&mut self.touched) || !sessions.is_empty() {
            self.changes += 1;
            self.answer_waiters(|_| false);
        }
        if !sessions.is_empty() {
            self.effect(Effect::Changed { sessions });
        }
        mem::take(&mut self.engine.io.effects)
    }

    fn execute(&mut self, target: &Target, intent: &Intent) -> Vec<Done> {
        let sessions = match target {
            Target::Session(session) => vec![session.clone()],
            Target::All => self.all_tasks(intent),
        };
        let execute = |session: SessionId| {
            match intent {
                Intent::Status | Intent::Jobs(_) => self.look_up(&session),
                _ => self.claim(&session),
            }
            let outcome = match (target, intent) {
                (Target::All, Intent::Resume(options)) => {
                    self.engine.resume_paced(&session, options.choice == Some(Choice::Skip))
                }
                _ => self.engine.command(&session, intent),
            };
            self.release_if_unused(&session);
            Done { revision: self.engine.revision(&session), session, outcome }
        };
        sessions.into_iter().map(execute).collect()
    }

    /// Oldest first.
    fn all_tasks(&mut self, intent: &Intent) -> Vec<SessionId> {
        // A stored task is paused already.
        let reaches_stored = matches!(intent, Intent::Resume(_) | Intent::Cancel(_) | Intent::ClearLimits);
        if reaches_stored {
            self.survey_now();
        }
        let is_reached = |root: &&TaskView| match &root.pause {
            Some(pause) if pause.restarted => reaches_stored || pause.resumes_at.is_some(),
            _ => root.phase != Phase::Idle || root.can.cancel || *intent == Intent::ClearLimits,
        };
        let roots = self.engine.listed().into_iter().rev().filter_map(<[_]>::first);
        roots.filter(is_reached).map(|root| root.session_id.clone()).collect()
    }

    /// Puts changed settings in force.
    fn apply_preferences(&mut self, lang_before: Lang) {
        self.engine.io.settings = self.preferences.settings();
        self.effect(Effect::SettingsChanged);
        self.announce_language(lang_before);
    }

    fn effect(&mut self, effect: Effect) {
        self.engine.io.effects.push(effect);
    }

    fn now(&self) -> Millis {
        self.engine.io.now
    }
}
