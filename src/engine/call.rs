//! One tool call of an agent's current step.

use std::cell::OnceCell;
use std::sync::Arc;

use serde_json::Value;

use super::Io;
use crate::api::host::Verdict;
use crate::api::service::ToolCall;
use crate::api::view::CallView;
use crate::api::{Millis, Ticket};
use crate::text::model;
use crate::words;

const DETAIL_LIMIT: usize = 2000;
const PURPOSE_LIMIT: usize = 200;
/// The arguments that say best what a call does, best first.
const DETAIL_ARGUMENTS: [&str; 7] = ["command", "code", "pattern", "file_path", "path", "url", "prompt"];
const PROGRAM_TOOL: &str = "run_code";
const DELEGATING_TOOLS: [&str; 3] = ["subagent", "subagent_fork", "workflow"];
/// These only wait for a person, which DSH 0.1 announces through no hook.
const QUESTION_TOOLS: [&str; 2] = ["ask_user_question", "exit_plan_mode"];

#[derive(Debug)]
pub struct Call {
    pub tool: Arc<ToolCall>,
    pub state: CallState,
    /// Set while the call stands at a closed gate.
    pub ticket: Option<Ticket>,
    pub since: Millis,
    pub fate: Option<Fate>,
    /// It waits for a person, or holds their answer.
    pub asking: bool,
    /// It has started a subagent, so force stops that one's calls instead.
    pub delegated: bool,
    /// It started before the plugin, so any subagent with no known owner may be its own.
    pub waits_for_any_child: bool,
    /// The marks of the commands that it has started.
    pub marks: Vec<String>,
    /// When DSH's timeout kills its command.
    pub expires_at: Option<Millis>,
    /// It has met a breakpoint, and goes on only by the user's choice.
    pub tripped: bool,
    /// For a program's inner call, which is tracked only while a breakpoint holds it: the program's call.
    pub program: Option<String>,
    description: OnceCell<(String, String, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CallState {
    Planned,
    /// Past the first gate, and before its body.
    Admitted,
    Running,
    /// Told to stop, and not yet stopped.
    Killing,
    Interrupted,
    /// DSH logs results in order, so one can wait here behind an interrupted call.
    Finished {
        output: String,
    },
}

/// What the user decided for a held or interrupted call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Run,
    Skip,
    Redirected,
}

impl Call {
    pub fn new(tool: Arc<ToolCall>, state: CallState, now: Millis) -> Self {
        let description = OnceCell::new();
        Self {
            tool,
            state,
            ticket: None,
            since: now,
            fate: None,
            asking: false,
            delegated: false,
            waits_for_any_child: false,
            marks: Vec::new(),
            expires_at: None,
            tripped: false,
            program: None,
            description,
        }
    }

    pub fn is_program(&self) -> bool {
        self.tool.name == PROGRAM_TOOL
    }

    pub fn may_delegate(&self) -> bool {
        self.is_program() || DELEGATING_TOOLS.contains(&self.tool.name.as_str())
    }

    pub fn is_unstarted(&self) -> bool {
        matches!(self.state, CallState::Planned | CallState::Admitted)
    }

    pub fn is_in_flight(&self) -> bool {
        matches!(self.state, CallState::Running | CallState::Killing)
    }

    pub fn was_killed(&self) -> bool {
        matches!(self.state, CallState::Killing | CallState::Interrupted)
    }

    /// Whether it does something itself, rather than wait for a person or a subagent.
    pub fn is_working(&self) -> bool {
        self.state == CallState::Running && !self.asking && !self.delegated
    }

    /// Whether nothing but the user's own choice may let it run.
    pub fn needs_consent(&self) -> bool {
        self.was_killed() || (self.tripped && self.is_unstarted())
    }

    pub fn start(&mut self, now: Millis) {
        self.marks.clear();
        self.expires_at = None;
        self.state = CallState::Running;
        self.since = now;
        self.fate = None;
        self.asking = QUESTION_TOOLS.contains(&self.tool.name.as_str());
    }

    /// Takes the call through the gate that it stands at, unless that is `closed`.
    pub fn pass(&mut self, closed: bool, io: &Io) -> Option<Verdict> {
        if let Some(fate @ (Fate::Skip | Fate::Redirected)) = self.fate.filter(|_| !self.asking) {
            let reason = model::skipped(&io.settings.templates, fate == Fate::Redirected, self.was_killed());
            self.state = CallState::Finished { output: reason.clone() };
            return Some(Verdict::Skip { reason });
        }
        if closed || (self.needs_consent() && self.fate.is_none()) {
            return None;
        }
        let rerun = self.state == CallState::Interrupted;
        match self.state {
            _ if self.asking => self.asking = false,
            CallState::Planned => self.state = CallState::Admitted,
            _ => self.start(io.now),
        }
        Some(if rerun { Verdict::Rerun } else { Verdict::Pass })
    }

    pub fn key(&self, session: &str) -> String {
        format!("{session}:{}", self.tool.call_id)
    }

    pub fn view(&self, session: &str) -> CallView {
        let (purpose, detail, detail_omitted) = self.description.get_or_init(|| describe(&self.tool.arguments)).clone();
        CallView {
            key: self.key(session),
            call_id: self.tool.call_id.clone(),
            session_id: session.into(),
            name: self.tool.name.clone(),
            purpose,
            detail,
            detail_omitted,
        }
    }
}

fn describe(arguments: &str) -> (String, String, usize) {
    let parsed: Value = serde_json::from_str(arguments).unwrap_or_default();
    let text = |name: &str| parsed.get(name).and_then(Value::as_str);
    let purpose = words::clip(text("description").unwrap_or_default(), PURPOSE_LIMIT);
    let (detail, omitted) = words::cut(DETAIL_ARGUMENTS.into_iter().find_map(text).unwrap_or(arguments), DETAIL_LIMIT);
    (purpose, detail.into(), omitted)
}
