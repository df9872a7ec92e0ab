//! A model of DSH and of host/hooks/, as far as the engine can see them.

mod calls;
mod gates;
mod goals;
mod inbox;
mod jobs;
mod log;
mod sessions;
mod subagents;
mod tools;
mod turns;

use std::mem;

pub use self::calls::{CallPlace, FakeCall, Tool, Wait};
use self::goals::Goal;
use self::jobs::FakeJob;
use self::log::Log;
use super::World;
use crate::api::SessionId;
use crate::api::host::Mail;

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    V01,
    V02,
}

#[derive(Default)]
pub struct FakeAgent {
    pub parent: Option<SessionId>,
    pub loaded: bool,
    pub at: Place,
    pub wait: Wait,
    pub aborted: bool,
    pub disposed: bool,
    /// The load of the plugin that hears when this turn is aborted, or this external subagent ends.
    pub watched_by: Option<u32>,
    /// The load of the plugin that can cut the request.
    pub connected_by: Option<u32>,
    pub cut: bool,
    pub wake_latched: bool,
    pub inbox: Vec<Mail>,
    /// Taken from the inbox for a step, and not yet logged.
    pub claimed: Vec<Mail>,
    pub calls: Vec<FakeCall>,
    pub jobs: Vec<FakeJob>,
    pub goal: Goal,
    pub log: Log,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Place {
    #[default]
    Idle,
    Woken,
    FirstStep,
    Step,
    Request,
    Reasoning,
    Calling,
    /// A subagent that runs outside DSH.
    External,
}

impl FakeAgent {
    /// Keeps what DSH has on disk.
    pub fn leave_memory(&mut self) {
        let Self { inbox, mut log, goal, .. } = mem::take(self);
        log.repair();
        *self = Self { inbox, log, goal: goal.stored(), ..Self::default() };
    }
}

impl World {
    pub fn agent(&mut self, id: &str) -> &mut FakeAgent {
        self.agents.get_mut(id).expect("a live agent")
    }

    /// The load of the plugin whose hooks DSH calls now.
    pub fn hooks(&self) -> Option<u32> {
        self.plugin.as_ref().map(|_| self.generation)
    }

    pub fn still_hears(&self, hooks: Option<u32>) -> bool {
        hooks.is_some() && hooks == self.hooks()
    }
}
