//! Opening, closing and deleting a session.

use std::mem;

use super::super::World;
use super::{FakeAgent, Place};
use crate::api::host::Event;

impl World {
    pub fn load(&mut self, root: &str) {
        if !mem::replace(&mut self.agent(root).loaded, true) {
            self.report_loaded(root);
            // The log may show that the task had ended before it was paused.
            self.check_that_no_pause_lapsed();
        }
    }

    pub fn report_loaded(&mut self, id: &str) {
        let FakeAgent { parent, inbox, .. } = &self.agents[id];
        self.tell(id, Event::Loaded { parent: parent.clone(), inbox: inbox.clone() });
    }

    /// Opens the sessions that the engine asked for, or fails to.
    pub fn finish_loads(&mut self) {
        for root in mem::take(&mut self.loading) {
            if self.agents.get(&root).map(|agent| agent.loaded).is_none_or(|loaded| !loaded && self.happens(5)) {
                self.tell(&root, Event::LoadFailed { error: "no such preset".into() });
            } else {
                self.load(&root);
            }
        }
    }

    /// DSH empties the inbox and aborts the turn, waits for that to end, and only then says that the agent is gone.
    pub fn close_session(&mut self, root: &str) {
        self.dispose(root);
        for _ in 0..1000 {
            let agents = self.below(root);
            if agents.len() == 1 && self.agents[root].at == Place::Idle {
                self.agent(root).leave_memory();
                self.end_commands(|_, process| process.root == root);
                return self.tell(root, Event::Gone);
            }
            agents.iter().for_each(|id| self.advance(id));
            self.turn_signals();
        }
        panic!("{root} cannot be closed");
    }

    /// A new session takes its place.
    pub fn delete_session(&mut self, root: &str) {
        let successor = self.fresh_id("r");
        self.agents.remove(root);
        self.agents.insert(successor.clone(), FakeAgent::default());
        *self.roots.iter_mut().find(|id| *id == root).expect("a root") = successor;
        self.tell(root, Event::Deleted);
    }
}
