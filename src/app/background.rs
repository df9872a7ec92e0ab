//! Work for another thread: what each kind takes along, does there, and brings back.

use std::collections::HashSet;
use std::sync::Arc;

use super::App;
use super::signals::Signaller;
use crate::api::outcome::Problem;
use crate::api::{Millis, SessionId};
use crate::engine::{Order, Signalled, Write};
use crate::settings::Patch;
use crate::store::{SettingsFile, SettingsProblem, Store, Survey};

/// A page makes us keep this many stored records in memory. It only counts older ones.
const PAGE_RECORDS: usize = 1000;

pub enum Work {
    /// Thaws what dead hosts left suspended.
    ThawAbandoned {
        store: Arc<Store>,
    },
    /// Finds this home's tasks that a starting host has to take up.
    FindDue {
        store: Arc<Store>,
        home: String,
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

pub enum WorkResult {
    Thawed,
    Due(Vec<SessionId>),
    Signalled(Vec<(SessionId, String, Signalled)>),
    Saved { tasks: Vec<(Write, Option<Problem>)>, settings: Option<(Option<SettingsProblem>, SettingsFile)> },
    Surveyed { survey: Survey, settings: SettingsFile, settings_saved: u64 },
}

impl Work {
    pub fn run(self) -> WorkResult {
        match self {
            Self::ThawAbandoned { store } => {
                Signaller::thaw_abandoned(&store);
                WorkResult::Thawed
            }
            Self::FindDue { store, home, now } => {
                WorkResult::Due(store.find(|record| record.home.as_ref() == Some(&home) && record.is_due_at_boot(now)))
            }
            Self::Signal { signaller, orders } => WorkResult::Signalled(signaller.send(orders)),
            Self::Save { store, writes, settings, now } => {
                let problems = store.write(&writes, now);
                let settings = settings.map(|patch| (store.write_settings(&patch).err(), store.read_settings()));
                WorkResult::Saved { tasks: writes.into_iter().zip(problems).collect(), settings }
            }
            Self::Survey { store, seen, settings_saved } => WorkResult::Surveyed {
                survey: store.survey(&seen, PAGE_RECORDS.saturating_sub(seen.len())),
                settings: store.read_settings(),
                settings_saved,
            },
        }
    }
}

impl App {
    /// The writes that are due, with the agents whose logs belong to them.
    pub fn start_save(&mut self) -> Option<(Work, Vec<SessionId>)> {
        let (writes, settings) = (self.engine.take_writes(), self.preferences.start_write());
        let agents = writes.iter().flat_map(|write| write.agents.clone()).collect();
        Arc::make_mut(&mut self.seen).extend(writes.iter().map(|write| write.session.clone()));
        (!writes.is_empty() || settings.is_some())
            .then(|| (Work::Save { store: self.store.clone(), writes, settings, now: self.now() }, agents))
    }

    pub fn start_thawing(&self) -> Work {
        Work::ThawAbandoned { store: self.store.clone() }
    }

    pub fn start_finding_due(&self) -> Work {
        Work::FindDue { store: self.store.clone(), home: self.home.clone(), now: self.now() }
    }

    pub fn start_signals(&mut self) -> Option<Work> {
        let orders = Some(self.engine.take_orders()).filter(|orders| !orders.is_empty())?;
        Some(Work::Signal { signaller: self.signaller.clone(), orders })
    }

    pub fn start_survey(&self) -> Work {
        Work::Survey { store: self.store.clone(), seen: self.seen.clone(), settings_saved: self.preferences.saved }
    }

    pub fn finish(&mut self, result: WorkResult) {
        let (lang, settings_before) = (self.lang(), self.preferences.file.clone());
        match result {
            WorkResult::Thawed => {}
            WorkResult::Due(sessions) => sessions.iter().for_each(|session| self.take_up(session)),
            WorkResult::Signalled(results) => {
                for (session, mark, result) in results {
                    self.listing.forget(&session);
                    self.engine.signalled(&session, &mark, result);
                    self.release_if_unused(&session);
                }
            }
            WorkResult::Saved { tasks, settings } => {
                for (write, problem) in tasks {
                    self.finish_write(write, problem);
                }
                if let Some((problem, file)) = settings {
                    self.preferences.finish_write(problem, file);
                    self.touched = true;
                }
            }
            WorkResult::Surveyed { survey, settings, settings_saved } => {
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
}
