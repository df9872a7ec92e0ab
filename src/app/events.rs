//! What the host reports, and the effects that it gets back.

use std::collections::HashSet;
use std::mem;

use super::App;
use super::listing::Listing;
use crate::api::SessionId;
use crate::api::host::{Effect, Event, Gate, Spawning};
use crate::engine::Passage;

impl App {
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

    pub fn spawn(&mut self, agent: &str, spawning: &Spawning) -> Option<String> {
        self.engine.spawn(agent, spawning)
    }

    /// The host has started the first process of the mark's command.
    pub fn launched(&self, mark: String, pid: i32) {
        self.signaller.memory.launches().begin(mark, pid, self.now());
    }

    pub fn launch_ended(&self, pid: i32) {
        self.signaller.memory.launches().end(pid, self.now());
    }

    pub fn set_archived(&mut self, sessions: HashSet<SessionId>) {
        self.listing = Listing::default();
        self.engine.set_archived(sessions);
    }

    pub fn fault(&mut self, agent: &str, detail: &str) {
        self.engine.fault(agent, detail);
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
}
