//! A session with every subagent below it, and the questions that need the whole tree.

use indexmap::IndexMap;

use super::agent::{Activity, Agent};
use super::call::{Call, CallState};
use super::disk::Disk;
use super::hold::{Hold, Stage};
use super::parked::{Opening, Parked};
use super::processes::Processes;
use super::record::StoredLimits;
use super::unplaced::Unplaced;
use crate::api::view::{Limits, TaskView};
use crate::api::{Millis, SessionId};

pub const ROOT: usize = 0;

pub struct Task {
    /// The session first, and every parent before its children.
    pub agents: IndexMap<SessionId, Agent>,
    pub began: Millis,
    /// Set while the task is paused with no turn.
    pub parked: Option<Parked>,
    /// Recorded messages that DSH's inbox may have lost.
    pub unplaced: Option<Unplaced>,
    /// The inbox is recorded from the first pause until it is empty.
    pub keeps_mail: bool,
    pub limits: Limits,
    /// The limits as recorded, which is not after every step.
    pub stored_limits: Option<StoredLimits>,
    /// The next call or request that starts pauses the task again.
    pub stepping: bool,
    pub recovered_at: Option<Millis>,
    /// When the task carried on by itself after a restart.
    pub continued_at: Option<Millis>,
    pub processes: Processes,
    pub disk: Disk,
    /// When the timer that is under way fires.
    pub timer: Option<Millis>,
    /// The views last published, one for each agent.
    pub shown: Vec<TaskView>,
}

impl Task {
    pub fn new(root: &str) -> Self {
        Self {
            agents: IndexMap::from([(root.into(), Agent::default())]),
            began: 0,
            parked: None,
            unplaced: None,
            keeps_mail: false,
            limits: Limits::default(),
            stored_limits: None,
            stepping: false,
            recovered_at: None,
            continued_at: None,
            processes: Processes::default(),
            disk: Disk::without_file(),
            timer: None,
            shown: Vec::new(),
        }
    }

    pub fn id(&self, index: usize) -> &SessionId {
        self.agents.get_index(index).expect("indices come from this task").0
    }

    pub fn entry(&mut self, index: usize) -> (&SessionId, &mut Agent) {
        let (id, agent, _) = self.entry_with_processes(index);
        (id, agent)
    }

    pub fn entry_with_processes(&mut self, index: usize) -> (&SessionId, &mut Agent, &mut Processes) {
        let (id, agent) = self.agents.get_index_mut(index).expect("indices come from this task");
        (id, agent, &mut self.processes)
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.agents.get_index_of(self.agents[index].parent.as_ref()?)
    }

    /// The agent, then its parent, and so on up.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.parent(index))
    }

    /// The agent and all below it, parents first.
    pub fn subtree(&self, top: usize) -> Vec<usize> {
        (top..self.agents.len()).filter(|&index| top == ROOT || self.lineage(index).any(|above| above == top)).collect()
    }

    /// The part of a subtree that resumes with its top: all but subagents that are paused on their own.
    pub fn resumed_with(&self, top: usize) -> Vec<usize> {
        let paused_alone =
            |index| self.lineage(index).take_while(|&i| i != top).any(|i| self.agents[i].pause().is_some());
        self.subtree(top).into_iter().filter(|&index| !paused_alone(index)).collect()
    }

    /// The parent's call that waits for this agent, while it runs.
    pub fn owning_call(&self, index: usize) -> Option<&Call> {
        let owner = self.agents[index].owner.as_ref()?;
        self.agents[self.parent(index)?].calls.iter().find(|call| &call.tool.call_id == owner && call.is_in_flight())
    }

    /// The agents whose holds reach this one. None reaches into a program, which has a deadline.
    pub fn reach(&self, index: usize) -> impl Iterator<Item = usize> {
        let above =
            |&index: &usize| self.parent(index).filter(|_| !self.owning_call(index).is_some_and(Call::is_program));
        std::iter::successors(Some(index), above)
    }

    pub fn pauses_over(&self, index: usize) -> impl Iterator<Item = (usize, &Hold)> {
        self.reach(index).filter_map(|index| Some((index, self.agents[index].pause()?)))
    }

    pub fn is_paused(&self, index: usize) -> bool {
        self.pauses_over(index).next().is_some()
    }

    pub fn gates_closed(&self, index: usize) -> bool {
        self.is_under_landed_hold(index)
            || self
                .reach(index)
                .any(|i| self.agents[i].hold.is_some() || (i != index && self.agents[i].redirect.is_some()))
    }

    /// A hold that no longer waits for a program must keep that still too.
    pub fn is_under_landed_hold(&self, index: usize) -> bool {
        self.lineage(index).any(|i| self.agents[i].hold.as_ref().is_some_and(|hold| hold.stage != Stage::Pausing))
    }

    pub fn is_active(&self, top: usize) -> bool {
        self.agents[top].is_active() || self.subtree(top).into_iter().any(|index| self.agents[index].is_active())
    }

    /// It works, or a job's notice will make it. A cancelled task's jobs do not count.
    pub fn carries_on(&self) -> bool {
        self.agents.values().any(|agent| agent.is_active() || agent.awaits_job())
    }

    /// An idle task can be held too while a job runs: its notice would start a turn, and a freeze stops the job.
    pub fn can_be_held(&self, top: usize) -> bool {
        let wakes = |index: usize| self.agents[index].jobs.any_running() || (index != top && self.will_report(index));
        self.is_active(top) || self.subtree(top).into_iter().any(wakes)
    }

    /// A subagent that was stopped still reports, which wakes a parent that has not been cancelled.
    pub fn will_report(&self, index: usize) -> bool {
        self.agents[index].activity == Activity::Stopping
            && self.parent(index).is_some_and(|parent| self.agents[parent].quiet.is_none())
    }

    pub fn has_hold(&self) -> bool {
        self.agents.values().any(|agent| agent.hold.is_some())
    }

    /// Nothing is held, recorded or on show, so a routine step changes nothing that anyone sees.
    pub fn is_plain(&self) -> bool {
        let plain = |agent: &Agent| {
            agent.hold.is_none()
                && agent.redirect.is_none()
                && !agent.jobs.any_running()
                && !agent.calls.iter().any(|call| call.ticket.is_some() || call.state == CallState::Killing)
        };
        !self.keeps_mail && self.processes.is_empty() && self.agents.values().all(plain) && !self.has_agent_at_gate()
    }

    /// A parked task that was told to resume, and has not yet.
    pub fn is_waking(&self) -> bool {
        self.parked.is_some() && self.agents[ROOT].hold.as_ref().is_some_and(|hold| hold.stage == Stage::Resuming)
    }

    /// Nothing is left to remember.
    pub fn is_spent(&self) -> bool {
        self.agents.len() == 1
            && !self.agents[ROOT].loaded
            && self.disk.record.is_none()
            && self.disk.is_clean()
            && self.processes.is_empty()
            && self.disk.retry_at.is_none()
    }

    pub fn disown_if_unused(&mut self) -> bool {
        let loading = self.unplaced.as_ref().is_some_and(|unplaced| unplaced.is_cleared)
            || self.parked.as_ref().is_some_and(|parked| parked.opening == Opening::Asked);
        let timed = self.agents[ROOT].pause().is_some_and(|hold| hold.resume_at.is_some());
        let unused = !self.agents[ROOT].loaded && self.disk.is_clean() && !self.is_waking() && !loading && !timed;
        // A record that could not be written exists only here.
        self.disk.owned &= !(unused && self.disk.write_problem.is_none());
        !self.disk.owned
    }
}
