//! Keeps the engine's tasks in step with the stored records, and holds their locks.

use std::sync::Arc;

use super::App;
use crate::api::Millis;
use crate::api::host::Effect;
use crate::api::outcome::Problem;
use crate::engine::Write;
use crate::engine::record::Stored;
use crate::store::Survey;
use crate::text::status;

/// How often an open page makes us look for hand edits and other hosts' records.
const SURVEY_INTERVAL: Millis = 1500;

impl App {
    pub(super) fn take_up(&mut self, session: &str) {
        if !self.closed {
            self.claim(session);
            self.engine.open_if_cut_short(session);
            self.release_if_unused(session);
        }
    }

    pub(super) fn finish_write(&mut self, write: Write, problem: Option<Problem>) {
        if self.engine.saved(&write, problem.clone())
            && let Some(problem) = &problem
        {
            tracing::warn!("{}", status::problem(self.lang(), problem));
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

    pub(super) fn take_in(&mut self, survey: Survey) {
        self.touched |= std::mem::replace(&mut self.unread, survey.unread) != self.unread;
        for session in survey.vanished {
            Arc::make_mut(&mut self.seen).remove(&session);
            if self.engine.is_unowned(&session) {
                self.adopt(&session, None, false);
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
            stored => self.adopt(session, stored, false),
        }
    }

    /// Takes the lock on a stored task, and the record as it is under that lock.
    pub(super) fn claim(&mut self, session: &str) {
        if !self.engine.is_unowned(session) || self.engine.root_of(session).is_some_and(|root| root != session) {
            return;
        }
        let has_file = self.store.has_file(session);
        let owned = has_file && self.store.lock(session);
        let stored = has_file.then(|| self.store.read(session)).flatten();
        match stored.as_ref().map(|stored| &stored.problem) {
            None => self.store.unlock(session),
            Some(Some(problem)) => tracing::warn!("{}", status::problem(self.lang(), problem)),
            Some(None) => {}
        }
        self.adopt(session, stored, owned);
    }

    fn adopt(&mut self, session: &str, stored: Option<Stored>, owned: bool) {
        self.listing.forget(session);
        self.engine.adopt(session, stored, owned);
    }

    pub(super) fn release_if_unused(&mut self, session: &str) {
        if self.engine.disown_if_unused(session) {
            self.store.unlock(session);
        }
    }
}
