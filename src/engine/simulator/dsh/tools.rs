//! What the model calls, and what each tool does while it runs.

use super::super::World;
use super::super::coverage::Case;
use super::Tool::*;
use super::{CallPlace, FakeCall, Tool, Version, Wait};
use crate::api::Millis;
use crate::api::host::{Answer, Event, Gate, Verdict};

const PLAIN_TOOLS: [Tool; 7] = [Work, Work, Work, Work, Question, StartJob, JobOutput];
const DELEGATING_TOOLS: [Tool; 7] =
    [Program, Program, Subagent, Subagent, BackgroundSubagent, External, BackgroundExternal];
const MOST_AGENTS: usize = 7;
const COMMAND_TIMEOUT: Millis = 900;

impl World {
    pub fn plan_calls(&mut self, id: &str) -> Vec<FakeCall> {
        let count = if self.winding_up { 0 } else { self.random.usize(..4) };
        let plan = |_| {
            let delegates = self.agents.len() < MOST_AGENTS && self.random.u8(..5) < 2;
            let tool = self.pick(if delegates { &DELEGATING_TOOLS } else { &PLAIN_TOOLS });
            let job = self.agents[id].jobs.last().filter(|_| tool == JobOutput).map(|job| job.info.id.clone());
            FakeCall { job, ..FakeCall::new(self.fresh_id("c"), tool) }
        };
        (0..count).map(plan).collect()
    }

    pub fn start_body(&mut self, id: &str, at: usize) {
        let call = &mut self.agent(id).calls[at];
        (call.has_run, call.timed_out, call.mark, call.deadline, call.child) = (true, false, None, None, None);
        let (tool, call_id) = (call.tool, call.id.clone());
        self.check_call_start(&call_id);
        self.check_that_first_run_is_over(&call_id);
        match tool {
            Work if self.random.u8(..3) > 0 => {
                // DSH 0.2 makes a job of a command that takes too long, and so names no timeout.
                let timeout = (self.version == Version::V01).then_some(COMMAND_TIMEOUT);
                self.agent(id).calls[at].deadline = Some(self.now + COMMAND_TIMEOUT);
                self.agent(id).calls[at].mark = Some(self.spawn_command(id, &call_id, timeout));
            }
            Work | JobOutput => {}
            Question if self.version == Version::V02 => self.tell(id, Event::Asking { call_id }),
            Question => {}
            StartJob => {
                let mark = self.spawn_command(id, &call_id, None);
                self.start_job(id, at, mark);
                self.advance_call(id, at);
            }
            Program => {
                self.agent(id).calls[at].inner = (0..self.random.u8(..3)).map(|_| self.fresh_id("inner")).collect();
                if self.random.u8(..3) > 0 {
                    self.start_subagent(id, at, true);
                }
            }
            Subagent => self.start_subagent(id, at, true),
            External => self.start_external(id, at, true),
            BackgroundSubagent => {
                self.start_subagent(id, at, false);
                self.advance_call(id, at);
            }
            BackgroundExternal => {
                self.start_external(id, at, false);
                self.advance_call(id, at);
            }
        }
    }

    /// Returns where the call is next, if it has moved.
    pub fn advance_body(&mut self, id: &str, at: usize, call: &FakeCall) -> Option<CallPlace> {
        let is_stopped = call.killed || call.timed_out || self.agent(id).aborted;
        // The plugin cannot thaw for an abort that it does not hear of, and DSH's KILL ends the command.
        let is_killed_by_dsh = self.agents[id].aborted && !self.still_hears(self.agents[id].watched_by);
        let is_frozen = self.is_frozen(call.mark.as_ref()) && !is_killed_by_dsh;
        let mut may_repeat = false;
        match call.tool {
            Work if !is_stopped && call.deadline.is_some_and(|deadline| deadline <= self.now) => {
                if self.version == Version::V02 {
                    self.start_job(id, at, call.mark.clone()?);
                } else {
                    self.agent(id).calls[at].timed_out = true;
                    may_repeat = is_frozen;
                }
                is_frozen.then(|| self.coverage.saw(&Case::FrozenTimeout));
            }
            Program if !is_stopped && !matches!(call.wait, Wait::Given(_)) && self.happens(30) => {
                self.coverage.saw(&Case::ProgramTimeout);
                self.agent(id).calls[at].timed_out = true;
                call.child.iter().for_each(|child| self.dispose(child));
                return None;
            }
            _ if is_frozen || call.child.as_ref().is_some_and(|child| self.agents.contains_key(child)) => return None,
            Question if call.at == CallPlace::Answered => {
                self.through_own_gate(
                    id,
                    at,
                    Gate::Answer { call_id: call.id.clone(), answer: Some(Answer::Text("yes".into())) },
                )?;
            }
            Question if !is_stopped && self.happens(2) => return None,
            Question if self.version == Version::V02 => return Some(CallPlace::Answered),
            JobOutput if !is_stopped && call.job.as_ref().is_some_and(|job| self.job_runs(id, job)) => return None,
            Program if !is_stopped && !call.inner.is_empty() => return self.advance_program(id, at, call),
            _ => {}
        }
        self.agent(id).calls[at].wait = Wait::NotAsked;
        self.note_call_ended(&call.id, may_repeat || self.agents[id].calls[at].killed);
        if is_stopped || self.agents[id].calls[at].timed_out {
            self.note_call_stopped(&call.id, false);
        }
        self.end_commands_of(id, &call.id);
        Some(CallPlace::End)
    }

    /// A command that has become a job runs on.
    fn end_commands_of(&mut self, id: &str, call_id: &str) {
        let jobs: Vec<_> = self.agents[id].jobs.iter().map(|job| job.mark.clone()).collect();
        self.end_commands(|mark, process| process.call_id == call_id && jobs.iter().all(|job| job != mark));
    }

    fn advance_program(&mut self, id: &str, at: usize, call: &FakeCall) -> Option<CallPlace> {
        let inner = call.inner.last()?;
        if call.at == CallPlace::Body {
            self.note_call_coming(id, inner, Work);
            return Some(CallPlace::InnerGate);
        }
        if call.at == CallPlace::InnerGate {
            let gate = Gate::Inner { call: FakeCall::new(inner.clone(), Work).tool_call(), program: call.id.clone() };
            if let Verdict::Skip { .. } = self.through_gate(id, Some(at), gate)? {
                self.check_skip(id, inner);
            } else if !self.agent(id).aborted {
                self.check_call_start(inner);
                self.spawn_command(id, &call.id, None);
                return Some(CallPlace::InnerBody);
            }
        }
        self.end_commands_of(id, &call.id);
        self.agent(id).calls[at].inner.pop();
        Some(CallPlace::Body)
    }
}
