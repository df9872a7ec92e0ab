//! A tool call's way through DSH: policy, approval, body and result.

use super::super::World;
use super::super::coverage::Case;
use crate::api::host::{Answer, Event, Gate, Verdict};
use crate::api::service::ToolCall;
use crate::api::{Millis, SessionId, Ticket};
use crate::session_log::Entry;

/// How far something is with the gate in front of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Wait {
    #[default]
    NotAsked,
    Held(Ticket),
    Given(Verdict),
}

#[derive(Clone)]
pub struct FakeCall {
    pub id: String,
    pub tool: Tool,
    pub at: CallPlace,
    pub wait: Wait,
    /// The load of the plugin that wraps its body, and so can kill it and hears of its end.
    pub wrapped_by: Option<u32>,
    pub has_run: bool,
    pub killed: bool,
    pub timed_out: bool,
    pub deadline: Option<Millis>,
    pub child: Option<SessionId>,
    pub mark: Option<String>,
    /// The job that it reads.
    pub job: Option<String>,
    /// The calls that a program has yet to make, last first.
    pub inner: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Work,
    Question,
    StartJob,
    JobOutput,
    Program,
    Subagent,
    BackgroundSubagent,
    External,
    BackgroundExternal,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CallPlace {
    Admit,
    AwaitingApproval,
    Approved,
    Rejected,
    Start,
    Body,
    /// A person has answered the question that its body asked.
    Answered,
    InnerGate,
    InnerBody,
    End,
    Done {
        own_result: bool,
    },
}

impl Tool {
    pub fn name(self) -> &'static str {
        match self {
            Self::Work => "work",
            Self::Question => "ask_user_question",
            Self::StartJob => "bash",
            Self::JobOutput => "job_output",
            Self::Program => "run_code",
            Self::Subagent | Self::BackgroundSubagent => "subagent",
            Self::External | Self::BackgroundExternal => "subagent_codex",
        }
    }
}

impl FakeCall {
    pub fn new(id: String, tool: Tool) -> Self {
        Self {
            id,
            tool,
            at: CallPlace::Admit,
            wait: Wait::NotAsked,
            wrapped_by: None,
            has_run: false,
            killed: false,
            timed_out: false,
            deadline: None,
            child: None,
            mark: None,
            job: None,
            inner: Vec::new(),
        }
    }

    pub fn tool_call(&self) -> ToolCall {
        let arguments = self.job.as_ref().map_or("{}".into(), |job| format!(r#"{{"job_id":"{job}"}}"#));
        ToolCall { name: self.tool.name().into(), arguments, call_id: self.id.clone() }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.at, CallPlace::Body | CallPlace::InnerGate | CallPlace::InnerBody)
    }
}

impl World {
    /// Calls are admitted and logged in order, and run side by side in between.
    pub fn advance_calls(&mut self, id: &str) {
        while let Some(&FakeCall { at: CallPlace::Done { own_result }, has_run, .. }) = self.agent(id).calls.first() {
            let call_id = self.agent(id).calls.remove(0).id;
            self.log(id, Entry::Result { call_id: call_id.clone(), stands_in: (!own_result).then_some(has_run) });
            self.tell(id, Event::ResultLogged { call_id });
        }
        let calls = &self.agents[id].calls;
        if calls.is_empty() {
            return self.end_step(id, false);
        }
        let is_unadmitted = |call: &FakeCall| {
            matches!(
                call.at,
                CallPlace::Admit | CallPlace::AwaitingApproval | CallPlace::Approved | CallPlace::Rejected
            )
        };
        let last = calls.iter().position(is_unadmitted).unwrap_or(calls.len() - 1);
        if self.winding_up {
            (0..=last).for_each(|at| self.advance_call(id, at));
        } else {
            let at = self.random.usize(..=last);
            self.advance_call(id, at);
        }
    }

    pub fn advance_call(&mut self, id: &str, at: usize) {
        let call = self.agents[id].calls[at].clone();
        let next = match call.at {
            CallPlace::Admit => self.admit(id, at, &call),
            CallPlace::AwaitingApproval => self.decide_approval(),
            CallPlace::Approved | CallPlace::Rejected => self.take_approval(id, at, &call),
            CallPlace::Start => self.start_call(id, at, &call),
            CallPlace::End => self.end_call(id, at, &call),
            CallPlace::Done { .. } => None,
            CallPlace::Body | CallPlace::Answered | CallPlace::InnerGate | CallPlace::InnerBody => {
                self.advance_body(id, at, &call)
            }
        };
        let Some(next) = next else { return };
        self.happenings += 1;
        self.agent(id).calls[at].at = next;
        self.agent(id).calls[at].killed &= call.at != CallPlace::End;
        match (call.at, next) {
            (CallPlace::Start | CallPlace::End, CallPlace::Body) => self.start_body(id, at),
            (
                _,
                CallPlace::Approved | CallPlace::Rejected | CallPlace::Answered | CallPlace::InnerGate | CallPlace::End,
            ) => self.advance_call(id, at),
            _ => {}
        }
    }

    fn admit(&mut self, id: &str, at: usize, call: &FakeCall) -> Option<CallPlace> {
        if call.wait == Wait::NotAsked {
            if self.agent(id).aborted {
                return Some(CallPlace::Done { own_result: false });
            }
            self.log(id, Entry::Call(call.id.clone()));
            self.note_call_coming(id, &call.id, call.tool);
        }
        let verdict = self.through_gate(id, Some(at), Gate::Admit { call_id: call.id.clone() })?;
        self.refused(id, call, &verdict).or_else(|| {
            if call.tool != Tool::Work || !self.happens(5) {
                return Some(CallPlace::Start);
            }
            self.agent(id).calls[at].wrapped_by = self.hooks();
            self.tell(id, Event::Asking { call_id: call.id.clone() });
            Some(CallPlace::AwaitingApproval)
        })
    }

    fn decide_approval(&mut self) -> Option<CallPlace> {
        (!self.happens(2)).then(|| if self.happens(3) { CallPlace::Rejected } else { CallPlace::Approved })
    }

    fn take_approval(&mut self, id: &str, at: usize, call: &FakeCall) -> Option<CallPlace> {
        let is_denied = call.at == CallPlace::Rejected;
        if is_denied && call.wait == Wait::NotAsked && self.still_hears(call.wrapped_by) && !self.agent(id).aborted {
            self.note_rejected(id, &call.id);
        }
        let answer = Some(if is_denied { Answer::Rejected } else { Answer::Approved });
        self.through_own_gate(id, at, Gate::Answer { call_id: call.id.clone(), answer })?;
        let next = if is_denied { CallPlace::Done { own_result: true } } else { CallPlace::Start };
        self.refused(id, call, &Verdict::Pass).or(Some(next))
    }

    fn start_call(&mut self, id: &str, at: usize, call: &FakeCall) -> Option<CallPlace> {
        if call.wait == Wait::NotAsked {
            self.agent(id).calls[at].wrapped_by = self.hooks();
        }
        match self.through_gate(id, Some(at), Gate::Start { call_id: call.id.clone() })? {
            verdict @ Verdict::Skip { .. } => self.refused(id, call, &verdict),
            _ if self.agent(id).aborted => Some(CallPlace::End),
            _ => Some(CallPlace::Body),
        }
    }

    fn end_call(&mut self, id: &str, at: usize, call: &FakeCall) -> Option<CallPlace> {
        // A command that DSH's timeout has killed still returns a result. A program throws.
        let timed_out = call.timed_out && call.tool == Tool::Work;
        let failed = call.killed || self.agent(id).aborted || (call.timed_out && !timed_out);
        let verdict = self.through_own_gate(id, at, Gate::End { call_id: call.id.clone(), failed, timed_out })?;
        self.refused(id, call, &verdict).or_else(|| {
            assert!(verdict == Verdict::Rerun || !call.killed, "the model was shown {} as aborted", call.id);
            Some(if verdict == Verdict::Rerun { CallPlace::Body } else { CallPlace::Done { own_result: true } })
        })
    }

    /// A gate of the hook that wraps the call, which a later load of the plugin does not have.
    pub fn through_own_gate(&mut self, id: &str, at: usize, gate: Gate) -> Option<Verdict> {
        let call = &self.agents[id].calls[at];
        if call.wait == Wait::NotAsked && !self.still_hears(call.wrapped_by) {
            return Some(Verdict::Pass);
        }
        self.through_gate(id, Some(at), gate)
    }

    fn refused(&mut self, id: &str, call: &FakeCall, verdict: &Verdict) -> Option<CallPlace> {
        if let Verdict::Skip { .. } = verdict {
            self.check_skip(id, &call.id);
            return Some(CallPlace::Done { own_result: true });
        }
        self.agent(id).aborted.then_some(CallPlace::Done { own_result: false })
    }

    pub fn kill_call(&mut self, id: &str, call_id: &str) {
        let hooks = self.hooks();
        let call = self.agent(id).calls.iter_mut().find(|call| call.id == call_id).expect("a call of the step");
        if call.wrapped_by != hooks {
            return;
        }
        assert!(call.tool != Tool::Subagent || call.child.is_none(), "force killed a subagent");
        call.killed = true;
        let child = call.child.clone();
        self.coverage.saw(&Case::KilledCall);
        self.note_call_stopped(call_id, true);
        child.iter().for_each(|child| self.dispose(child));
    }
}
