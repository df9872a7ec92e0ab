//! What the core offers to features that it does not know.

use std::path::Path;

use super::App;
use crate::api::service::{Activity, Status};
use crate::api::view::Phase;
use crate::settings::Settings;

/// A page that shows an older topic only fetches it once more.
const TOPIC_LIMIT: usize = 100;

impl App {
    pub fn folder(&self) -> &Path {
        self.store.folder()
    }

    pub fn activity(&mut self, session: &str) -> Activity {
        self.look_up(session);
        let state = self.state_of(session);
        // A task that another host runs shows as idle here.
        let runs_elsewhere = || state.status == Status::Offline && self.store.runs_elsewhere(session);
        Activity {
            is_busy: state.view.phase != Phase::Idle || runs_elsewhere(),
            is_held: state.view.pause.is_some(),
            has_jobs: !state.view.jobs.is_empty(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.engine.io.settings
    }

    /// Ends the waiting polls, whose snapshots then show that this topic has changed.
    pub fn announce(&mut self, topic: String) {
        self.news.retain(|(known, _)| *known != topic);
        self.news.push((topic, self.changes + 1));
        self.news.drain(..self.news.len().saturating_sub(TOPIC_LIMIT));
        self.touched = true;
    }
}
