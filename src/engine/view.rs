//! How a task looks from outside.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::agent::Agent;
use super::hold::Stage;
use super::outcome::Problem;
use super::parked::Parked;
use super::task::{ROOT, Task};
use crate::api::host::Effect;
use crate::api::intent::Strength;
use crate::api::service::{Status, TaskState, ToolCall};
use crate::api::view::{Abilities, FrozenCall, Limits, PauseView, PendingCall, Phase, TaskView};

impl Task {
    pub fn views(&self) -> Vec<TaskView> {
        (0..self.agents.len()).map(|index| self.view(index)).collect()
    }

    /// Not for a task that went away with its session, or to another host.
    pub fn end_shown_by(&self, now: &TaskView) -> Option<Effect> {
        let has_ended = now.phase == Phase::Idle && self.shown.first()?.phase != Phase::Idle;
        let cancelled = now.cancelled.is_some();
        (has_ended && self.disk.owned && (cancelled || self.agents[ROOT].loaded))
            .then(|| Effect::Ended { agent: now.session_id.clone(), cancelled })
    }

    fn view(&self, index: usize) -> TaskView {
        let agent = &self.agents[index];
        let subtree = self.subtree(index);
        let agents = || subtree.iter().map(|&index| &self.agents[index]);
        let parked = self.parked.is_some();
        let active =
            parked || agents().any(Agent::is_active) || (agent.cancelled.is_some() && self.processes.is_killing());
        let over = self.pauses_over(index).next().filter(|_| active || self.can_be_held(index));
        let stoppable = active || over.is_some() || agents().any(Agent::awaits_job);
        let phase = match over {
            Some(_) if self.pauses_over(index).any(|(_, hold)| hold.stage == Stage::Paused) => Phase::Paused,
            Some(_) => Phase::Pausing,
            None if active => Phase::Running,
            None => Phase::Idle,
        };
        let own = agent.pause();
        let (jobs, finished_jobs) = self.job_views(&subtree);
        let frozen = |&index: &usize| {
            let calls =
                self.agents[index].calls.iter().filter(|call| call.is_working() && self.processes.has_frozen(call));
            calls.map(move |call| FrozenCall { call: call.view(self.id(index)), expires_at: call.expires_at })
        };
        let frozen_calls: Vec<_> = subtree.iter().flat_map(frozen).collect();
        let in_program = agents()
            .flat_map(|agent| &agent.calls)
            .any(|call| call.is_program() && call.is_in_flight() && !call.was_killed());
        let retry = agents().find_map(|agent| agent.recovery.retry.clone());
        let stored = self.disk.is_clean() && self.disk.write_problem.is_none();
        let pending = |(index, at): (usize, usize)| {
            let call = &self.agents[index].calls[at];
            PendingCall {
                call: call.view(self.id(index)),
                interrupted: call.was_killed(),
                at_breakpoint: call.tripped && !call.was_killed(),
            }
        };
        let mut view = TaskView {
            session_id: self.id(index).clone(),
            parent_id: agent.parent.clone(),
            title: agent.title.clone(),
            phase,
            can: Abilities {
                pause: stoppable
                    && !parked
                    && own.is_none_or(|hold| {
                        hold.strength < Strength::Force && (phase == Phase::Pausing || !frozen_calls.is_empty())
                    }),
                resume: own.is_some() || (over.is_none() && retry.as_ref().is_some_and(|retry| retry.at.is_some())),
                cancel: stoppable && (!parked || index == ROOT),
            },
            pause: over.map(|(owner, hold)| PauseView {
                cause: hold.cause,
                strength: hold.strength,
                since: hold.since,
                detail: hold.detail.clone(),
                resumes_at: hold.resume_at,
                owner: self.id(owner).clone(),
                restarted: parked,
                redirecting: !hold.redirects.is_empty(),
                safe_to_close: phase == Phase::Paused
                    && owner == ROOT
                    && stored
                    && !in_program
                    && jobs.iter().all(|job| job.frozen),
            }),
            jobs,
            finished_jobs,
            frozen_calls,
            retry,
            limits: (index == ROOT && self.limits != Limits::default()).then(|| self.limits.clone()),
            recovered_at: self.recovered_at.filter(|_| index == ROOT),
            cancelled: agent.cancelled.clone(),
            failure: agent.failure.clone(),
            ..TaskView::default()
        };
        if phase == Phase::Pausing {
            view.waiting_for = self.awaited(index);
        }
        if over.is_some() {
            view.awaits_user = agents().flat_map(|agent| &agent.calls).any(|call| call.asking && call.ticket.is_none());
            view.waiting_messages = subtree.iter().map(|&index| self.waiting_messages(index)).sum();
        }
        if let Some(hold) = own {
            view.calls = self.undecided(index, hold.stage == Stage::Paused).into_iter().map(pending).collect();
        }
        view
    }

    pub fn waiting_messages(&self, index: usize) -> usize {
        match self.unplaced.as_ref().filter(|_| index == ROOT) {
            Some(unplaced) if unplaced.is_cleared => 0,
            // Only the log can tell whether the prompt was delivered, and the prompt is no news anyway.
            Some(unplaced) => {
                let prompt = self.agents[ROOT].prompt.as_ref().map(|prompt| &prompt.id);
                unplaced.messages.iter().filter(|mail| Some(&mail.id) != prompt).count()
            }
            None => self.agents[index].mailbox.waiting().count(),
        }
    }

    pub fn state(&self, view: &TaskView) -> TaskState {
        let agent = &self.agents[&view.session_id];
        let tool = |pending: &PendingCall| {
            let calls = &self.agents.get(&pending.call.session_id)?.calls;
            calls.iter().find(|call| call.tool.call_id == pending.call.call_id).map(|call| ToolCall::clone(&call.tool))
        };
        let held: Vec<_> = view.calls.iter().filter(|call| !call.interrupted).filter_map(tool).collect();
        TaskState {
            status: match view.phase {
                _ if !agent.loaded => Status::Offline,
                Phase::Running | Phase::Pausing => Status::Running,
                Phase::Idle | Phase::Paused => Status::Idle,
            },
            paused: view.phase == Phase::Paused,
            forced: view.pause.as_ref().is_some_and(|pause| pause.strength == Strength::Force),
            interrupted_tool: view.calls.iter().rfind(|call| call.interrupted).and_then(tool),
            deferred_tools: Some(held).filter(|held| !held.is_empty()),
            resume_content: view.pause.as_ref().and(agent.prompt.as_ref()).and_then(|prompt| content(&prompt.json)),
            view: view.clone(),
        }
    }

    pub fn problems(&self) -> Vec<Problem> {
        let elsewhere = (!self.disk.owned && self.agents[ROOT].loaded).then_some(Problem::HeldElsewhere);
        let parked = self.parked.as_ref().and_then(Parked::latest_problem);
        let write = self.disk.write_problem.clone().filter(|problem| {
            (self.has_hold() || self.stored_limits.is_some() || self.disk.says_paused)
                && Some(problem) != parked.as_ref()
        });
        [elsewhere, parked, write].into_iter().flatten().collect()
    }

    pub fn is_listed(&self, home: &str) -> bool {
        let other_home =
            self.disk.record.as_ref().and_then(|record| record.home.as_ref()).is_some_and(|its| its != home);
        let notable = |view: &TaskView| {
            view.phase != Phase::Idle
                || view.cancelled.is_some()
                || view.failure.is_some()
                || !view.jobs.is_empty()
                || view.limits.is_some()
                || view.recovered_at.is_some()
        };
        (self.agents[ROOT].loaded || !other_home) && self.shown.first().is_some_and(notable)
    }
}

fn content(message: &str) -> Option<Box<RawValue>> {
    #[derive(Deserialize)]
    struct Message {
        content: Box<RawValue>,
    }
    serde_json::from_str::<Message>(message).ok().map(|message| message.content)
}
