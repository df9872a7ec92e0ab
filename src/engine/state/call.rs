//! One tool call of an agent's current step: how far it is, and what the user said about it.

use std::cell::OnceCell;
use std::mem;
use std::sync::Arc;

use serde_json::Value;

use crate::api::host::{Answer, Verdict};
use crate::api::intent::Choice;
use crate::api::service::ToolCall;
use crate::api::view::CallView;
use crate::api::{Millis, Ticket};
use crate::engine::io::Io;
use crate::engine::record::{StoredCall, StoredState};
use crate::model_text::{self, Standing};
use crate::words;

const DETAIL_LIMIT: usize = 2000;
const PURPOSE_LIMIT: usize = 200;
/// The arguments that say best what a call does, best first.
const DETAIL_ARGUMENTS: [&str; 7] = ["command", "code", "pattern", "file_path", "path", "url", "prompt"];
const PROGRAM_TOOL: &str = "run_code";
const WAITING_TOOL: &str = "wait_agent";
const DELEGATING_TOOLS: [&str; 3] = ["subagent", "subagent_fork", "workflow"];
/// These only wait for a person, which DSH 0.1 announces through no hook.
const QUESTION_TOOLS: [&str; 2] = ["ask_user_question", "exit_plan_mode"];

#[derive(Debug)]
pub struct Call {
    tool: Arc<ToolCall>,
    stage: Stage,
    since: Millis,
    /// Set while the call stands at a closed gate.
    ticket: Option<Ticket>,
    question: Option<Question>,
    decision: Option<Decision>,
    /// It goes on only by the user's choice.
    at_breakpoint: bool,
    /// For a program's inner call, which is tracked only while a breakpoint holds it: the program's call.
    program: Option<String>,
    description: OnceCell<(String, String, usize)>,
}

#[derive(Debug, PartialEq)]
enum Stage {
    Planned,
    /// Past the first gate, and before its body.
    Admitted,
    /// The user refused its approval, and DSH has yet to log that.
    Rejected,
    Running(Run),
    /// Told to stop, and not yet stopped.
    Killing(Run),
    Interrupted,
    /// Interrupted by the end of its host, which its processes may have outlived.
    Orphaned,
    /// DSH logs results in order, so one can wait here behind an interrupted call.
    Finished(String),
}

#[derive(Debug, Default, PartialEq)]
struct Run {
    /// Of the commands that it has started.
    marks: Vec<String>,
    /// When DSH's timeout kills its command.
    expires_at: Option<Millis>,
    subagents: Subagents,
    /// No hook of ours is around its body, so we can neither stop it nor hold its result.
    predates_plugin: bool,
}

/// Force leaves a call that waits for a subagent alone, and stops that one's calls instead.
#[derive(Debug, Default, PartialEq)]
enum Subagents {
    #[default]
    None,
    /// They name it as their owner.
    Known,
    /// It started before the plugin, so any subagent with no known owner may be its own.
    Any,
    /// It waits for news of any of them, up to a timeout of its own.
    All,
    /// The same, and a pause has used up some of that time.
    AllHeldUp,
}

#[derive(Debug)]
enum Question {
    Open,
    /// `None` when it ended with no answer of the user's.
    Closed(Option<Answer>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// The user named this call. Only naming it again replaces that.
    Named(Choice),
    /// A resume's choice for all undecided calls.
    Covered(Choice),
    /// A person's message came instead.
    Redirected,
}

/// What becomes of a call whose body has ended.
#[derive(Debug, PartialEq)]
pub enum Ended {
    Finished,
    /// It stays at this gate for the user's choice.
    Interrupted,
    /// A pause made it time out. It stays at this gate, and then waits anew.
    HeldUp,
    /// Its body only asked for an approval, which we withheld.
    Skipped(Verdict),
}

impl Subagents {
    fn of(tool: &ToolCall) -> Self {
        if tool.name == WAITING_TOOL { Self::All } else { Self::None }
    }
}

impl Call {
    pub fn planned(tool: Arc<ToolCall>, now: Millis) -> Self {
        Self {
            tool,
            stage: Stage::Planned,
            since: now,
            ticket: None,
            question: None,
            decision: None,
            at_breakpoint: false,
            program: None,
            description: OnceCell::new(),
        }
    }

    pub fn inside(program: String, tool: Arc<ToolCall>, now: Millis) -> Self {
        Self { program: Some(program), ..Self::planned(tool, now) }
    }

    pub fn already_running(tool: Arc<ToolCall>, now: Millis) -> Self {
        let mut call = Self::planned(tool, now);
        call.start(now);
        // Nothing says which call started a subagent, so every call that could have waits for it.
        let could_delegate = call.is_program() || DELEGATING_TOOLS.contains(&call.tool.name.as_str());
        let subagents = if could_delegate { Subagents::Any } else { Subagents::of(&call.tool) };
        call.stage = Stage::Running(Run { subagents, predates_plugin: true, ..Run::default() });
        call
    }

    pub fn from_stored(StoredCall { call, state, at_breakpoint, choice, answer }: StoredCall, since: Millis) -> Self {
        let stage = match state {
            StoredState::Held => Stage::Planned,
            StoredState::Started => Stage::Killing(Run::default()),
            StoredState::Interrupted => Stage::Orphaned,
            StoredState::Finished(output) => Stage::Finished(output),
        };
        let (question, decision) = (answer.map(|it| Question::Closed(Some(it))), choice.map(Decision::Named));
        Self { stage, question, decision, at_breakpoint, ..Self::planned(call, since) }
    }

    /// Unless it `is_held`, a call may start before the record says so.
    pub fn stored(&self, is_held: bool) -> StoredCall {
        let state = match &self.stage {
            Stage::Finished(output) => StoredState::Finished(output.clone()),
            Stage::Interrupted | Stage::Orphaned => StoredState::Interrupted,
            Stage::Rejected => StoredState::Held,
            _ if is_held && (self.is_unstarted() || self.question.is_some() || self.waits_for_news()) => {
                StoredState::Held
            }
            _ => StoredState::Started,
        };
        let choice = match self.decision {
            Some(Decision::Named(choice)) => Some(choice),
            _ => self.is_skipped().then_some(Choice::Skip),
        };
        let (call, answer) = (self.tool.clone(), self.answer().cloned());
        StoredCall { call, state, at_breakpoint: self.at_breakpoint, choice, answer }
    }
}

/// How far it is.
impl Call {
    pub fn tool(&self) -> &Arc<ToolCall> {
        &self.tool
    }

    pub fn id(&self) -> &String {
        &self.tool.call_id
    }

    pub fn since(&self) -> Millis {
        self.since
    }

    pub fn is_program(&self) -> bool {
        self.tool.name == PROGRAM_TOOL
    }

    pub fn program(&self) -> Option<&String> {
        self.program.as_ref()
    }

    pub fn is_planned(&self) -> bool {
        self.stage == Stage::Planned
    }

    pub fn is_admitted(&self) -> bool {
        self.stage == Stage::Admitted
    }

    pub fn is_unstarted(&self) -> bool {
        matches!(self.stage, Stage::Planned | Stage::Admitted)
    }

    pub fn is_running(&self) -> bool {
        matches!(self.stage, Stage::Running(_))
    }

    pub fn is_being_killed(&self) -> bool {
        matches!(self.stage, Stage::Killing(_))
    }

    pub fn is_in_flight(&self) -> bool {
        self.run().is_some()
    }

    pub fn was_killed(&self) -> bool {
        matches!(self.stage, Stage::Killing(_) | Stage::Interrupted | Stage::Orphaned)
    }

    /// Whether it does something itself, rather than wait for a person or a subagent.
    pub fn is_working(&self) -> bool {
        self.is_running() && self.question.is_none() && !self.waits_for_subagent()
    }

    pub fn can_be_killed(&self) -> bool {
        self.is_working() && self.run().is_some_and(|run| !run.predates_plugin)
    }

    pub fn waits_for_subagent(&self) -> bool {
        matches!(&self.stage, Stage::Running(run) if run.subagents != Subagents::None) && !self.is_program()
    }

    pub fn waits_for_news(&self) -> bool {
        self.waits_for_subagent() && self.waits_for_all_subagents()
    }

    pub fn waits_for_all_subagents(&self) -> bool {
        self.run().is_some_and(|run| matches!(run.subagents, Subagents::All | Subagents::AllHeldUp))
    }

    /// Whether a subagent with this owner is its own.
    pub fn has_started(&self, owner: Option<&String>) -> bool {
        let is_any_its_own = self.run().is_some_and(|run| run.subagents == Subagents::Any);
        self.waits_for_all_subagents() || owner.map_or(is_any_its_own, |id| id == self.id())
    }

    pub fn is_at_gate(&self) -> bool {
        self.ticket.is_some()
    }

    /// It waits for a person, or holds their answer.
    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub fn awaits_answer(&self) -> bool {
        matches!(self.question, Some(Question::Open))
    }

    pub fn answer(&self) -> Option<&Answer> {
        match (&self.question, &self.stage) {
            (Some(Question::Closed(answer)), _) => answer.as_ref(),
            (_, Stage::Rejected) => Some(&Answer::Rejected),
            _ => None,
        }
    }

    pub fn output(&self) -> Option<&str> {
        if let Stage::Finished(output) = &self.stage { Some(output) } else { None }
    }

    pub fn marks(&self) -> &[String] {
        self.run().map_or(&[], |run| &run.marks)
    }

    pub fn expires_at(&self) -> Option<Millis> {
        self.run()?.expires_at
    }

    fn run(&self) -> Option<&Run> {
        if let Stage::Running(run) | Stage::Killing(run) = &self.stage { Some(run) } else { None }
    }

    fn run_mut(&mut self) -> Option<&mut Run> {
        if let Stage::Running(run) | Stage::Killing(run) = &mut self.stage { Some(run) } else { None }
    }
}

/// What the user decides.
impl Call {
    /// It has not run, and would on resume.
    pub fn is_held(&self) -> bool {
        match &self.question {
            None => self.is_unstarted(),
            Some(_) => self.answer() == Some(&Answer::Approved) && !self.was_killed(),
        }
    }

    pub fn is_at_breakpoint(&self) -> bool {
        self.at_breakpoint && self.is_unstarted()
    }

    /// Whether nothing but the user's own choice may let it run.
    pub fn needs_consent(&self) -> bool {
        self.was_killed() || self.is_at_breakpoint()
    }

    pub fn choice(&self) -> Option<Choice> {
        match self.decision {
            Some(Decision::Named(choice) | Decision::Covered(choice)) => Some(choice),
            Some(Decision::Redirected) => Some(Choice::Skip),
            None => (self.answer() == Some(&Answer::Approved) && !self.needs_consent()).then_some(Choice::Rerun),
        }
    }

    pub fn is_skipped(&self) -> bool {
        self.choice() == Some(Choice::Skip)
    }

    /// The user has said that it must not run, or has answered it.
    pub fn has_users_word(&self) -> bool {
        self.is_skipped() || self.answer().is_some_and(|answer| *answer != Answer::Approved)
    }

    pub fn decide(&mut self, decision: Decision) {
        match decision {
            Decision::Covered(_) if self.choice().is_some() => {}
            // The refusal outlasts a message that is taken back.
            Decision::Redirected if self.decision == Some(Decision::Named(Choice::Skip)) => {}
            // A held call that the next pause catches needs its choice again.
            Decision::Covered(Choice::Rerun) if !self.needs_consent() => {}
            _ => self.decision = Some(decision),
        }
    }

    /// The resume that made the decision is taken back.
    pub fn keep_only_named_decision(&mut self) {
        self.decision.take_if(|decision| !matches!(decision, Decision::Named(_)));
    }

    /// Says whether that stops it anew. A choice to run it from before did not know of the breakpoint.
    pub fn meet_breakpoint(&mut self) -> bool {
        let stops = self.is_unstarted() && !self.at_breakpoint && !self.has_users_word();
        if stops {
            (self.at_breakpoint, self.decision) = (true, None);
        }
        stops
    }
}

/// What happens to it.
impl Call {
    /// Takes the call through the open gate that it stands at, unless it needs a choice first.
    pub fn pass(&mut self, io: &Io) -> Option<Verdict> {
        if self.question.is_some() {
            return Some(self.deliver_answer(io));
        }
        if self.is_skipped() {
            return Some(self.skip(io));
        }
        if self.needs_consent() && self.decision.is_none() {
            return None;
        }
        let verdict = if self.was_killed() || self.waits_for_news() { Verdict::Rerun } else { Verdict::Pass };
        if self.is_planned() {
            self.stage = Stage::Admitted;
        } else {
            self.start(io.now);
        }
        Some(verdict)
    }

    fn start(&mut self, now: Millis) {
        (self.stage, self.since) =
            (Stage::Running(Run { subagents: Subagents::of(&self.tool), ..Run::default() }), now);
        (self.decision, self.at_breakpoint) = (None, false);
        self.question = QUESTION_TOOLS.contains(&self.tool.name.as_str()).then_some(Question::Open);
    }

    fn deliver_answer(&mut self, io: &Io) -> Verdict {
        let answer = self.answer().cloned();
        self.question = None;
        match (answer, &self.stage) {
            (Some(Answer::Rejected), Stage::Admitted) => self.stage = Stage::Rejected,
            // No gate is left between this approval and the work.
            (Some(Answer::Approved), Stage::Running(_)) if self.is_skipped() => {
                return Verdict::Skip { reason: self.reason_for_skip(io) };
            }
            (_, Stage::Running(_)) => self.decision = None,
            _ => {}
        }
        Verdict::Pass
    }

    fn skip(&mut self, io: &Io) -> Verdict {
        let reason = self.reason_for_skip(io);
        self.stage = Stage::Finished(reason.clone());
        Verdict::Skip { reason }
    }

    fn reason_for_skip(&self, io: &Io) -> String {
        model_text::skipped(&io.settings.templates, self.decision == Some(Decision::Redirected), self.was_killed())
    }

    pub fn wait(&mut self, ticket: Ticket) {
        self.ticket = Some(ticket);
    }

    pub fn leave_gate(&mut self) -> Option<Ticket> {
        self.ticket.take()
    }

    /// A program's question is one of its inner calls', and the program runs on meanwhile.
    pub fn ask(&mut self) {
        if !self.is_program() && !self.was_killed() {
            self.question = Some(Question::Open);
        }
    }

    pub fn take_answer(&mut self, answer: Option<Answer>) {
        self.question = Some(Question::Closed(answer));
    }

    pub fn delegate(&mut self) {
        if let Some(run) = self.run_mut().filter(|run| run.subagents == Subagents::None) {
            run.subagents = Subagents::Known;
        }
    }

    /// A program that waits for news depends on every subagent from then on.
    pub fn make_inner_call(&mut self, tool: &ToolCall) {
        if let Some(run) = self.run_mut().filter(|_| Subagents::of(tool) == Subagents::All) {
            run.subagents = Subagents::All;
        }
    }

    pub fn hold_up(&mut self) {
        if self.waits_for_news() {
            self.run_mut().into_iter().for_each(|run| run.subagents = Subagents::AllHeldUp);
        }
    }

    pub fn is_held_up(&self) -> bool {
        self.run().is_some_and(|run| run.subagents == Subagents::AllHeldUp)
    }

    /// It stands before its body. One from before the plugin counted as running, since DSH logs it before its approval.
    pub fn come_to_start(&mut self) {
        (self.stage, self.question) = (Stage::Admitted, None);
    }

    pub fn add_command(&mut self, mark: String, expires_at: Option<Millis>) {
        if let Some(run) = self.run_mut() {
            run.marks.push(mark);
            run.expires_at = expires_at;
        }
    }

    /// The command has become a job.
    pub fn hand_over_command(&mut self, mark: &str) {
        self.run_mut().into_iter().for_each(|run| run.marks.retain(|its| its != mark));
    }

    pub fn kill(&mut self) {
        if let Stage::Running(run) = &mut self.stage {
            (self.stage, self.decision) = (Stage::Killing(mem::take(run)), None);
        }
    }

    /// `was_cut_short` says that it did not end by itself, though we did not kill it.
    pub fn end(&mut self, failed: bool, was_cut_short: bool, io: &Io) -> Ended {
        self.question = None;
        if (self.is_being_killed() && failed) || was_cut_short {
            self.stage = Stage::Interrupted;
            return Ended::Interrupted;
        }
        if self.is_running() && failed && self.is_skipped() {
            return Ended::Skipped(self.skip(io));
        }
        (self.stage, self.decision) = (Stage::Finished(String::new()), None);
        Ended::Finished
    }

    pub fn keep_output(&mut self, output: String) {
        if let Stage::Finished(kept) = &mut self.stage {
            *kept = output;
        }
    }

    /// Its host is gone, and DSH's log has no result of it.
    pub fn orphan(&mut self) {
        if self.is_in_flight() {
            self.stage = Stage::Orphaned;
        }
    }

    /// Says, once, that processes of an earlier host may still carry on this call.
    pub fn give_up_orphans(&mut self) -> bool {
        let had_any = matches!(self.stage, Stage::Orphaned | Stage::Killing(_));
        if had_any {
            self.stage = Stage::Interrupted;
        }
        had_any
    }
}

/// How it looks.
impl Call {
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

    /// What the model is told of it after a restart.
    pub fn standing(&self) -> Standing<'_> {
        match (&self.stage, self.answer()) {
            (Stage::Finished(output), _) => Standing::Finished(output),
            (_, Some(Answer::Rejected)) => Standing::Rejected,
            (_, Some(Answer::Text(answer))) => Standing::Answered(answer),
            (Stage::Planned, _) => Standing::NeverStarted { is_skipped: self.is_skipped() },
            _ => Standing::Unknown { is_skipped: self.is_skipped() },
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

#[cfg(test)]
mod tests;
