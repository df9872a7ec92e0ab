//! What a task looks like from outside. The browser, the service and the replies all read this.

use serde::{Deserialize, Serialize};

use super::intent::{Choice, Limits, Strength};
use super::{Millis, SessionId};

/// One session with everything below it. A subagent has a view of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TaskView {
    pub session_id: SessionId,
    /// Set for a subagent.
    pub parent_id: Option<SessionId>,
    /// The start of the prompt. Empty when it is not known.
    pub title: String,
    pub phase: Phase,
    pub can: Abilities,
    /// Set while pausing or paused.
    pub pause: Option<PauseView>,
    /// What keeps the phase at `pausing`, or at `running` after a cancel.
    pub waiting_for: Vec<Awaited>,
    /// The held and interrupted calls that are run or skipped by choice.
    pub calls: Vec<PendingCall>,
    /// What the user answered during the pause. It takes effect on resume.
    pub answers: Vec<AnsweredCall>,
    /// The paused task has an open question or approval.
    pub awaits_user: bool,
    /// Messages that the pause keeps waiting.
    pub waiting_messages: usize,
    /// Calls that a freeze has suspended. Resume carries them on with no choice.
    pub frozen_calls: Vec<FrozenCall>,
    /// Background jobs that have not ended. Only a freeze suspends them.
    pub jobs: Vec<Job>,
    /// The ten newest that have ended.
    pub finished_jobs: Vec<Job>,
    /// Shared servers that the task started, and processes in doubt. A pause or a cancel does not touch them.
    pub left_alone: Vec<LeftAlone>,
    /// What is left of the task's budgets, and its breakpoints. Null for a subagent, and when there are none.
    pub limits: Option<Limits>,
    /// A failed model request that the plugin retries. Resume retries it now.
    pub retry: Option<Retry>,
    /// When such a retry last succeeded, or the task last carried on by itself after a restart.
    pub recovered_at: Option<Millis>,
    /// What the last cancel killed and left, until the next turn or a dismissal.
    pub cancelled: Option<CancelReport>,
    /// Why the last turn failed, until the next turn or a dismissal.
    pub failure: Option<String>,
    /// Trouble with this task's stored state, as sentences for the user.
    pub problems: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    #[default]
    Idle,
    Running,
    Pausing,
    Paused,
}

/// Which of the three controls would do something now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Abilities {
    pub pause: bool,
    pub resume: bool,
    pub cancel: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PauseView {
    /// The first of its causes.
    pub cause: Cause,
    pub strength: Strength,
    pub since: Millis,
    /// The provider's error, the breakpoint or the repeated call, where the cause has one.
    pub detail: String,
    pub other_causes: Vec<CauseView>,
    /// When it resumes by itself, unless a call needs a choice then.
    pub resumes_at: Option<Millis>,
    /// Why the timer that was set will not resume it.
    pub timer_blocked: Option<TimerBlock>,
    /// The session that was paused: this one, or one above it.
    pub owner: SessionId,
    /// DSH or the plugin stopped since, so resuming sends the model one short message.
    pub restarted: bool,
    /// A person's message will end the pause as soon as it lands.
    pub redirecting: bool,
    /// Paused, on disk, and no process of the task runs.
    pub safe_to_close: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CauseView {
    pub cause: Cause,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TimerBlock {
    /// An interrupted call, or one at a breakpoint, is not set to be skipped.
    Call,
    /// A timer releases only its own cause, and the pause has another.
    Cause,
    Archived,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    /// A person or a plugin asked.
    #[default]
    User,
    /// The task's record could not be read, so it is taken to be paused.
    UnreadableRecord,
    /// DSH stopped while the task ran.
    Restart,
    Budget,
    Breakpoint,
    /// The one step of `/resume step` is done.
    Step,
    /// The model stayed out of reach through every retry.
    Outage,
    BadKey,
    NoBalance,
    /// The same call gave the same result ten times in a row.
    Repetition,
    /// The plugin hit a fault of its own, and ended the turn so as not to let held work go.
    Fault,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Awaited {
    pub kind: AwaitedKind,
    pub session_id: SessionId,
    /// Set where a call is what is awaited.
    pub call: Option<CallView>,
    pub since: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum AwaitedKind {
    /// The model's answer.
    Model,
    /// DSH's own work between two steps, such as a compaction.
    Host,
    Call,
    /// A code-mode program, which a hold would run out of time.
    Program,
    /// A call that was told to stop and has not.
    KilledCall,
    /// Processes of a killed command, which get as long to clean up as DSH gives them.
    CleanUp,
    /// A command that is being suspended.
    Freezing,
    /// A command whose processes cannot be proved to be this task's, or refuse to stop.
    Unfreezable,
    /// A subagent that runs outside DSH.
    ExternalSubagent,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CallView {
    /// Unique in the task, unlike `callId`. Use it in `choices`.
    pub key: String,
    pub call_id: String,
    pub session_id: SessionId,
    pub name: String,
    /// The model's own description of the call. Empty when it gave none.
    pub purpose: String,
    /// The command, the path or else the arguments, cut to 2,000 characters.
    pub detail: String,
    /// How many characters were cut from `detail`.
    pub detail_omitted: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct PendingCall {
    #[serde(flatten)]
    pub call: CallView,
    /// It was killed and its outcome is unknown. Otherwise it is held, and never started.
    pub interrupted: bool,
    /// A breakpoint holds it.
    pub at_breakpoint: bool,
    /// Null while it is undecided.
    pub choice: Option<Choice>,
    /// Set if its command has outlived the host. Either choice, a message and a cancel end that first.
    pub process: Option<ProcessState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ProcessState {
    Frozen,
    Running,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct AnsweredCall {
    #[serde(flatten)]
    pub call: CallView,
    pub answer: AnswerKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum AnswerKind {
    Approved,
    Rejected,
    Answered,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LeftAlone {
    pub pid: u32,
    /// Its command line.
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FrozenCall {
    pub call: CallView,
    /// When DSH's timeout ends the command, on hosts where it does. It then counts as interrupted.
    pub expires_at: Option<Millis>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Retry {
    /// Counts from 1.
    pub attempt: u32,
    pub max_attempts: u32,
    /// Null while the attempt is under way.
    pub at: Option<Millis>,
    pub error: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Job {
    #[serde(flatten)]
    pub info: JobInfo,
    pub frozen: bool,
    pub can_freeze: bool,
    /// DSH does not know it: a call left it running, or it has outlived its host. It has no output to show.
    pub leftover: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct JobInfo {
    /// Opaque, and unique in the host.
    pub id: String,
    pub label: String,
    /// DSH's word: `running`, `stopping`, `completed`, `killed` or `failed`.
    pub status: String,
    pub started_at: Millis,
    pub finished_at: Option<Millis>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CancelReport {
    pub at: Millis,
    /// Calls that had started, and so may have had side effects.
    pub killed: Vec<CallView>,
    pub stopped_subagents: usize,
    /// Queued messages that remain. They run before the next one.
    pub kept_messages: usize,
    pub dropped_messages: usize,
}
