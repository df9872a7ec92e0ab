//! Subagents, inside DSH and outside it.

use super::super::World;
use super::{FakeAgent, Place, Tool};
use crate::api::SessionId;
use crate::api::host::{Event, Origin, Queue};

impl World {
    fn add_child(&mut self, parent: &str, at: usize, is_awaited: bool) -> SessionId {
        let child = self.fresh_id("s");
        self.agent(parent).calls[at].child = is_awaited.then(|| child.clone());
        let agent = FakeAgent { parent: Some(parent.into()), loaded: true, ..FakeAgent::default() };
        self.agents.insert(child.clone(), agent);
        child
    }

    pub fn start_subagent(&mut self, parent: &str, at: usize, is_awaited: bool) {
        let child = self.add_child(parent, at, is_awaited);
        self.report_loaded(&child);
        self.send(&child, Origin::Prompt, Queue::NextTurn, "");
        let call = &self.agents[parent].calls[at];
        let owner = self.still_hears(call.wrapped_by).then(|| call.id.clone());
        self.wake(&child, owner);
    }

    pub fn start_external(&mut self, parent: &str, at: usize, is_awaited: bool) {
        let child = self.add_child(parent, at, is_awaited);
        (self.agent(&child).at, self.agent(&child).watched_by) = (Place::External, self.hooks());
        self.tell(&child, Event::ExternalStarted { parent: parent.into(), label: "codex".into() });
    }

    pub fn end_external(&mut self, id: &str) {
        if self.agent(id).aborted || !self.happens(2) {
            self.end_subagent(id);
        }
    }

    /// A subagent with nothing left to do reports to its parent and goes.
    pub fn end_subagent(&mut self, id: &str) {
        if self.agents.values().any(|agent| agent.parent.as_deref() == Some(id)) {
            return;
        }
        let agent = self.agents.remove(id).expect("a live agent");
        let parent = agent.parent.expect("a subagent");
        self.note_agent_gone(id);
        self.end_commands(|_, process| process.agent == id);
        let is_awaited = self.agents[&parent].calls.iter().any(|call| call.child.as_deref() == Some(id));
        if !is_awaited && !self.agents[&parent].disposed {
            self.notify(&parent, "");
        }
        self.happenings += 1;
        if agent.at != Place::External || self.still_hears(agent.watched_by) {
            self.tell(id, Event::Gone);
        }
    }

    /// DSH closes an agent and all below it, as it does with a subagent whose call is aborted.
    pub fn dispose(&mut self, top: &str) {
        for id in self.below(top) {
            if self.agent(&id).loaded {
                self.agent(&id).disposed = true;
                self.abort(&id, false);
            }
        }
    }

    /// An agent and those below it, parents first.
    pub fn below(&self, top: &str) -> Vec<SessionId> {
        let mut found: Vec<SessionId> = self.agents.contains_key(top).then(|| top.into()).into_iter().collect();
        let children = self.agents.iter().filter(|(_, agent)| agent.parent.as_deref() == Some(top));
        found.extend(children.flat_map(|(id, _)| self.below(id)));
        found
    }

    /// An agent and those above it.
    pub fn lineage<'a>(&'a self, id: &'a str) -> Vec<&'a str> {
        std::iter::successors(Some(id), |id| self.agents.get(*id)?.parent.as_deref()).collect()
    }

    pub fn root_of(&self, id: &str) -> SessionId {
        self.lineage(id).pop().expect("it starts with the agent").into()
    }

    pub fn is_run_by_program(&self, id: &str) -> bool {
        let calls = self.agents.get(id).and_then(|agent| agent.parent.as_ref()).map(|it| &self.agents[it].calls);
        calls.into_iter().flatten().any(|call| call.tool == Tool::Program && call.child.as_deref() == Some(id))
    }
}
