//! When the store is read and written. Writes and surveys are chores for another thread.

use std::collections::HashSet;
use std::sync::Arc;

use super::App;
use super::signals::Signaller;
use crate::api::host::Effect;
use crate::api::{Millis, SessionId};
use crate::engine::record::Stored;
use crate::engine::{Order, Problem, Signalled, Write};
use crate::settings::Patch;
use crate::store::{SettingsFile, SettingsProblem, Store, Survey};
use crate::text::status;

/// How often an open page makes us look for hand edits and other hosts' records.
const SURVEY_INTERVAL: Millis = 1500;

/// A page makes us keep this many stored records in memory. It only counts older ones.
const PAGE_RECORDS: usize = 1000;

pub enum Chore {
    /// Finds this home's tasks that are due. Without `home`, thaws what dead hosts left suspended.
    Boot {
        store: Arc<Store>,
        home: Option<String>,
        now: Millis,
    },
    Signal {
        signaller: Arc<Signaller>,
        orders: Vec<(SessionId, Order)>,
    },
    Save {
        store: Arc<Store>,
        writes: Vec<Write>,
        settings: Option<Patch>,
        now: Millis,
    },
    Survey {
        store: Arc<Store>,
        seen: Arc<HashSet<SessionId>>,
        settings_saved: u64,
    },
}

pub enum ChoreResult {
    Booted { due: Vec<SessionId> },
    Signalled(Vec<(SessionId, String, Signalled)>),
    Saved { tasks: Vec<(Write, Option<Problem>)>, settings: Option<(Option<SettingsProblem>, SettingsFile)> },
    Surveyed { survey: Survey, settings: SettingsFile, settings_saved: u64 },
}

impl Chore {
    pub fn run(self) -> ChoreResult {
        match self {
            Self::Boot { store, home: None, .. } => {
                Signaller::thaw_abandoned(&store);
                ChoreResult::Booted { due: Vec::new() }
            }
            Self::Boot { store, home, now } => {
                ChoreResult::Booted { due: store.find(|record| record.home == home && record.is_due_at_boot(now)) }
            }
            Self::Signal { signaller, orders } => ChoreResult::Signalled(signaller.send(orders)),
            Self::Save { store, writes, settings, now } => {
                let problems = store.write(&writes, now);
                let settings = settings.map(|patch| (store.write_settings(&patch).err(), store.read_settings()));
                ChoreResult::Saved { tasks: writes.into_iter().zip(problems).collect(), settings }
            }
            Self::Survey { store, seen, settings_saved } => ChoreResult::Surveyed {
                survey: store.survey(&seen, PAGE_RECORDS.saturating_sub(seen.len())),
                settings: store.read_settings(),
                settings_saved,
            },
        }
    }
}

impl App {
    /// The writes that are due, with the agents whose logs belong to them.
    pub fn start_save(&mut self) -> Option<(Chore, Vec<SessionId>)> {
        let (writes, settings) = (self.engine.take_writes(), self.preferences.start_write());
        let agents = writes.iter().flat_map(|write| write.agents.clone()).collect();
        Arc::make_mut(&mut self.seen).extend(writes.iter().map(|write| write.session.clone()));
        (!writes.is_empty() || settings.is_some())
            .then(|| (Chore::Save { store: self.store.clone(), writes, settings, now: self.now() }, agents))
    }

    pub fn start_boot(&self, can_open_sessions: bool) -> Chore {
        Chore::Boot { store: self.store.clone(), home: can_open_sessions.then(|| self.home.clone()), now: self.now() }
    }

    pub fn start_signals(&mut self) -> Option<Chore> {
        let orders = Some(self.engine.take_orders()).filter(|orders| !orders.is_empty())?;
        Some(Chore::Signal { signaller: self.signaller.clone(), orders })
    }

    pub fn start_survey(&self) -> Chore {
        Chore::Survey { store: self.store.clone(), seen: self.seen.clone(), settings_saved: self.preferences.saved }
    }

    pub fn finish(&mut self, result: ChoreResult) {
        let (lang, settings_before) = (self.lang(), self.preferences.file.clone());
        match result {
            ChoreResult::Booted { due } => {
                for session in due.iter().filter(|_| !self.closed).collect::<Vec<_>>() {
                    self.claim(session);
                    self.engine.open_if_cut_short(session);
                    self.release_if_unused(session);
                }
            }
            ChoreResult::Signalled(results) => {
                for (session, mark, result) in results {
                    self.engine.signalled(&session, &mark, result);
                }
            }
            ChoreResult::Saved { tasks, settings } => {
                for (write, problem) in tasks {
                    self.finish_write(write, problem);
                }
                if let Some((problem, file)) = settings {
                    self.preferences.finish_write(problem, file);
                    self.touched = true;
                }
            }
            ChoreResult::Surveyed { survey, settings, settings_saved } => {
                self.take_in(survey);
                // A write that ended meanwhile has read the file later than this survey may have.
                if settings_saved == self.preferences.saved {
                    self.preferences.file = settings;
                }
            }
        }
        if self.preferences.file != settings_before {
            self.touched = true;
            self.apply_preferences(lang);
        }
    }

    fn finish_write(&mut self, write: Write, problem: Option<Problem>) {
        if self.engine.saved(&write, problem.clone())
            && let Some(problem) = &problem
        {
            self.effect(Effect::Warn { text: status::problem(self.lang(), problem) });
        }
        // With no record on disk, a long-lived host has no reason to remember the session.
        if write.record.is_none() && self.surveyed_at.is_none() {
            Arc::make_mut(&mut self.seen).remove(&write.session);
        }
        self.release_if_unused(&write.session);
    }

    pub(super) fn survey_soon(&mut self) {
        let now = self.now();
        if self.surveyed_at.is_none_or(|at| now.abs_diff(at) >= SURVEY_INTERVAL) {
            self.surveyed_at = Some(now);
            self.effect(Effect::Survey);
        }
    }

    /// For the callers that need every stored task and cannot wait.
    pub(super) fn survey_now(&mut self) {
        self.take_in(self.store.survey(&self.seen, usize::MAX));
    }

    fn take_in(&mut self, survey: Survey) {
        self.touched |= std::mem::replace(&mut self.unread, survey.unread) != self.unread;
        for session in survey.vanished {
            Arc::make_mut(&mut self.seen).remove(&session);
            if self.engine.is_unowned(&session) {
                self.engine.adopt(&session, None, false);
            }
        }
        let mut ours = Vec::new();
        for stored in survey.found {
            let session = stored.record.session_id.clone();
            if stored.record.home.as_ref() == Some(&self.home) {
                ours.push(session.clone());
            }
            // A command may have dealt with the task since the survey read its file.
            if !self.seen.contains(&session) && self.engine.root_of(&session).is_none() {
                self.show(&session, Some(stored));
            }
            Arc::make_mut(&mut self.seen).insert(session);
        }
        if !ours.is_empty() {
            self.effect(Effect::CheckExistence { sessions: ours });
        }
    }

    /// Reads the record of a session that memory knows nothing of, to show it.
    pub(super) fn look_up(&mut self, session: &str) {
        if self.engine.root_of(session).is_none() {
            self.show(session, self.store.read(session));
        }
    }

    fn show(&mut self, session: &str, stored: Option<Stored>) {
        match stored {
            Some(Stored { problem: Some(Problem::Unreadable { .. }), .. }) => self.claim(session),
            stored => self.engine.adopt(session, stored, false),
        }
    }

    /// Takes the lock on a stored task, and the record as it is under that lock.
    pub(super) fn claim(&mut self, session: &str) {
        if !self.engine.is_unowned(session) || self.engine.root_of(session).is_some_and(|root| root != session) {
            return;
        }
        let owned = self.store.read(session).is_some() && self.store.lock(session);
        let stored = self.store.read(session);
        match stored.as_ref().map(|stored| &stored.problem) {
            None => self.store.unlock(session),
            Some(Some(problem)) => self.effect(Effect::Warn { text: status::problem(self.lang(), problem) }),
            Some(None) => {}
        }
        self.engine.adopt(session, stored, owned);
    }

    pub(super) fn release_if_unused(&mut self, session: &str) {
        if self.engine.disown_if_unused(session) {
            self.store.unlock(session);
        }
    }
}
