//! The conversation with `host/`: events come in, effects go out.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::service::ToolCall;
use super::view::JobInfo;
use super::{Millis, SessionId, Ticket};

/// Something that happened to one agent.
#[derive(Clone, Debug, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "HostEvent"))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    /// The agent exists, new or read from DSH's log. `parent` is set for a subagent.
    Loaded {
        parent: Option<SessionId>,
        inbox: Vec<Mail>,
    },
    /// The agent was there before the plugin. This is where its last turn stands.
    #[serde(skip)]
    Rejoined {
        prompt: Option<Mail>,
        open_calls: Vec<(ToolCall, bool)>,
        ending: Ending,
    },
    /// The answer to `Effect::ReadLog`.
    #[serde(skip)]
    LogRead(LogTail),
    LoadFailed {
        error: String,
    },
    /// A subagent that runs outside DSH started.
    ExternalStarted {
        parent: SessionId,
        label: String,
    },
    Gone,
    /// The answer to `Effect::CheckExistence`, for a session that DSH no longer has.
    Deleted,
    /// The agent woke, within the parent's call `owner` if there is one.
    Running {
        owner: Option<String>,
    },
    TurnStarted,
    Idle,
    /// The turn's signal fired.
    Aborted(Abort),
    Failed {
        message: String,
    },
    Goal {
        armed: bool,
    },
    /// By a person, or by DSH when a round of the goal is aborted.
    GoalPaused,
    Jobs(Vec<JobInfo>),
    /// The command with this mark has become a background job.
    JobStarted {
        job_id: String,
        mark: String,
    },

    /// A message entered the inbox, at `index` of its queue.
    Inserted {
        mail: Mail,
        index: usize,
    },
    Claimed {
        id: String,
    },
    Discarded {
        id: String,
    },
    MessageLogged {
        id: String,
    },

    /// The model's answer is complete, with the calls that it makes.
    Replied {
        calls: Vec<ToolCall>,
        tokens: Tokens,
    },
    /// The output limit cut the answer off.
    CutOff,
    /// DSH sleeps before it retries a failed request.
    BackingOff,
    /// The agent, or this call of it, waits for a person.
    Asking {
        call_id: String,
    },
    /// The answer to `Verdict::Report`.
    Output {
        call_id: String,
        output: String,
    },
    ResultLogged {
        call_id: String,
    },
    /// A timer that this agent's task asked for.
    Tick {
        at: Millis,
    },
    /// The answer to `Effect::Watch`.
    CaughtUp {
        ticket: Ticket,
    },
}

/// Why a turn's signal fired.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Abort {
    Stopped,
    /// DSH is closing the agent, which is nobody's cancel.
    Disposed,
    /// DSH ends every turn that uses an account once its sign-in is gone.
    SignedOut,
}

/// A call is about to start a command.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Spawning {
    pub call_id: String,
    /// DSH kills the command after this long.
    pub timeout_ms: Option<Millis>,
    /// How long DSH's Stop lets it clean up after TERM.
    pub grace_ms: Option<Millis>,
}

/// What DSH is about to do with an agent that has no turn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Expected {
    /// Start a turn for a person's message, once its maintenance, such as `/compact`, is done.
    Prompt,
    /// Start a turn for another message.
    Wake,
    /// Put a subagent away, and wake its parent with its report.
    Report,
}

/// What a person answered to a call's approval or question.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Approved,
    Rejected,
    /// As JSON text.
    Text(String),
}

/// What the provider reported for one answer.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    pub input: f64,
    pub cache_write: f64,
    pub output: f64,
}

/// A place where the agent asks whether it may go on.
#[derive(Clone, Debug, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Gate {
    /// Before a step is prepared.
    Step,
    /// Before each attempt at a model request.
    Request,
    /// After a request has failed, and DSH has given up on it.
    Failure(Failure),
    /// Before a call that a program makes.
    Inner { call: ToolCall, program: String },
    /// Before a call's policy and approval.
    Admit { call_id: String },
    /// Before a call's body.
    Start { call_id: String },
    /// After a call's question has ended, with a person's answer or without. `Skip` withholds an approval.
    Answer { call_id: String, answer: Option<Answer> },
    /// After a call's body.
    End { call_id: String, failed: bool, timed_out: bool },
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    pub code: String,
    pub status: Option<u16>,
    pub retry_after_ms: Option<f64>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Verdict {
    Pass,
    /// Pass, and tell what the call returned.
    Report,
    /// The call gets this text as its result.
    Skip {
        reason: String,
    },
    /// The call's body, or the failed request, runs again.
    Rerun,
    /// The step takes this message from the inbox.
    Redirect {
        message_id: String,
    },
}

/// A message in an agent's inbox.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mail {
    pub id: String,
    pub origin: Origin,
    pub queue: Queue,
    /// The start of its text.
    pub text: String,
    /// DSH's whole message, as JSON text.
    pub json: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    /// DSH's own prompt API.
    Person,
    /// Sent as the user by a program.
    Prompt,
    /// From a job or a subagent.
    Notice,
    GoalRound,
    /// This plugin's.
    Own,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Queue {
    NextStep,
    NextTurn,
}

/// What the end of DSH's log says about a stored record.
#[derive(Clone, Debug, Default)]
pub struct LogTail {
    pub delivered_messages: Vec<String>,
    /// Calls of the last step that have a result of their own.
    pub finished_calls: Vec<String>,
    /// When the latest turn that the model answered in began.
    pub answered_turn_at: Option<Millis>,
    /// Calls of the last step that have none, and whether each had started.
    pub open_calls: Vec<(ToolCall, bool)>,
    /// How the last turn ended.
    pub ending: Ending,
    pub last_activity_at: Millis,
    pub last_result_at: Millis,
    /// When each answer came, and the tokens that it used.
    pub answers: Vec<(Millis, Tokens)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    /// With the process.
    #[default]
    CutShort,
    Stopped,
    /// It completed or failed.
    ByItself,
}

/// Something that only DSH knows. The host answers with `Core.reply`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Query {
    /// Answered with a list of names, which is empty where DSH does not tell them all.
    Tools,
    /// Answered with a list of one text, or of none where looking would take the output from the model.
    JobOutput { job_id: String },
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Effect {
    /// Lets a held gate go.
    Release {
        ticket: Ticket,
        verdict: Verdict,
    },
    /// Resolves a promise.
    Resolve {
        ticket: Ticket,
        #[cfg_attr(test, ts(type = "unknown"))]
        value: Box<RawValue>,
    },
    CutRequest {
        agent: SessionId,
    },
    KillCall {
        agent: SessionId,
        call_id: String,
    },
    /// `note` is for hosts that do not tell the model themselves.
    KillJob {
        agent: SessionId,
        job_id: String,
        note: String,
    },
    Ask {
        agent: SessionId,
        ticket: Ticket,
        query: Query,
    },
    StopExternal {
        agent: SessionId,
        parent: SessionId,
    },
    EndTurn {
        agent: SessionId,
        keep_inbox: bool,
    },
    SetGoal {
        agent: SessionId,
        armed: bool,
    },
    /// Puts a message at `index` of its queue, wherever it is now, without waking the agent.
    Place {
        agent: SessionId,
        mail: Mail,
        index: usize,
    },
    Drop {
        agent: SessionId,
        message_id: String,
    },
    /// Starts a turn with this message from the inbox, ahead of the queue.
    Lead {
        agent: SessionId,
        message_id: String,
    },
    /// Sends the plugin's own message: as a turn ahead of the queue, or else along with the next one.
    Note {
        agent: SessionId,
        text: String,
        wake: bool,
    },
    Load {
        agent: SessionId,
    },
    ReadLog {
        agent: SessionId,
        since: Millis,
    },
    /// Asks for a `Tick` in `ms`, which is at `at`.
    Timer {
        agent: SessionId,
        ms: Millis,
        at: Millis,
    },
    /// Asks for `CaughtUp` once DSH has done what is expected, or is not going to.
    Watch {
        agent: SessionId,
        ticket: Ticket,
        what: Expected,
    },
    /// Asks the host to call `tick`, for the next task of a "resume all".
    Pace {
        ms: Millis,
    },
    /// Asks the host to call `expire` with this ticket, unless it is resolved first.
    Expire {
        ticket: Ticket,
        ms: Millis,
    },
    /// Asks the host to call `save` until nothing is left.
    Save,
    /// Asks the host to call `signal` until nothing is left.
    Signal,
    /// Asks the host to call `survey`.
    Survey,
    CheckExistence {
        sessions: Vec<SessionId>,
    },
    Changed {
        sessions: Vec<SessionId>,
    },
    /// A task has come to its end, which can be after its last turn did, or with no turn at all.
    Ended {
        agent: SessionId,
        cancelled: bool,
    },
    /// The commands' descriptions are in another language now.
    LanguageChanged,
    SettingsChanged,
}

/// What the host knows when the plugin starts.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Startup {
    /// `DSH_TASK_CONTROL_STATE_DIR`
    pub state_dir: Option<String>,
    /// `DSH_HOME`
    pub home: Option<String>,
    /// The plugin row's `config`.
    #[serde(default)]
    #[cfg_attr(test, ts(type = "unknown"))]
    pub config: serde_json::Value,
    pub versions: Option<Versions>,
}

/// Only ever shown.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Versions {
    pub dsh: Option<String>,
    pub node: Option<String>,
}
