//! Everything that the plugin ever says to the model.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use crate::api::view::{CallView, JobInfo};
use crate::words;

/// Marks a message as the plugin's, whatever its template says.
pub const SENDER: &str = "[task-control]";

/// How each message begins. The facts (which calls, which job) always follow, so no edit can hide them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Templates {
    pub resumed_after_restart: String,
    pub redirected_after_restart: String,
    pub skipped: String,
    pub skipped_for_message: String,
    pub job_killed: String,
    pub cut_off: String,
    /// Goes with the prompt of a task that was started from a suggestion or a card.
    pub task_context: String,
    /// The instructions of the call that suggests next tasks.
    pub suggest_tasks: String,
}

impl Default for Templates {
    fn default() -> Self {
        Self {
            resumed_after_restart: "DSH restarted while this task was unfinished, and the task is now resumed. \
                Carry on from where you were, and do not repeat finished work."
                .into(),
            redirected_after_restart: "DSH restarted while this task was unfinished. \
                The user has now sent a new message, which takes priority."
                .into(),
            skipped: "The user chose to skip this call.".into(),
            skipped_for_message: "The user sent a new message instead, so this call was skipped.".into(),
            job_killed: "The user killed a background job. Do not start it again unless asked to.".into(),
            cut_off: "Your last answer was cut off by the output limit. Continue exactly where it stopped.".into(),
            task_context: "This task was started from another session. \
                What follows is background, not part of the task."
                .into(),
            suggest_tasks: "Below is a conversation between a user and a coding agent. \
                Suggest the most useful next tasks. Each will be done by another agent, \
                alone and at the same time as the others, so each must stand by itself. \
                Suggest only what follows from the conversation and is not done yet. \
                Write in the language of the user."
                .into(),
        }
    }
}

/// The result of a call that the user did not let run.
pub fn skipped(templates: &Templates, redirected: bool, had_started: bool) -> String {
    let why = if redirected { &templates.skipped_for_message } else { &templates.skipped };
    let standing = if had_started {
        "It had started and was interrupted, so its outcome is unknown and it may have had side effects."
    } else {
        "It had not started."
    };
    format!("{why} {standing}")
}

pub fn job_killed(templates: &Templates, job: &JobInfo) -> String {
    format!("{SENDER} {} It was {} ({:?}).", templates.job_killed, job.id, job.label)
}

pub fn cut_off(templates: &Templates) -> String {
    format!("{SENDER} {}", templates.cut_off)
}

/// What a restart left of one agent's step.
pub struct Unfinished<'a> {
    pub session_id: &'a str,
    pub title: &'a str,
    pub calls: Vec<(CallView, Standing<'a>)>,
    pub unread: Vec<&'a str>,
}

#[derive(Debug, PartialEq)]
pub enum Standing<'a> {
    NeverStarted { is_skipped: bool },
    Unknown { is_skipped: bool },
    Rejected,
    Answered(&'a str),
    Finished(&'a str),
}

pub fn restart_note(templates: &Templates, own: &Unfinished, subagents: &[Unfinished], redirected: bool) -> String {
    let opening = if redirected { &templates.redirected_after_restart } else { &templates.resumed_after_restart };
    let mut note = format!("{SENDER} {opening}");
    write_calls(&mut note, own, "");
    for subagent in subagents {
        let Unfinished { session_id, title, .. } = subagent;
        let _ = write!(
            note,
            "\n- Subagent {session_id} ({title:?}) was stopped before it finished. \
             Continue or restart it if its work is still needed."
        );
        write_calls(&mut note, subagent, "  ");
        for text in &subagent.unread {
            let _ = write!(note, "\n  - It had not yet read: {text:?}");
        }
    }
    note
}

fn write_calls(note: &mut String, unfinished: &Unfinished, indent: &str) {
    for (call, standing) in &unfinished.calls {
        let _ = write!(note, "\n{indent}- {} call {} ({:?}) ", call.name, call.call_id, words::clip(&call.detail, 120));
        *note += match standing {
            Standing::Finished("") => "finished, so do not run it again.",
            Standing::Finished(_) => "finished, so do not run it again. Its result was:\n",
            Standing::Rejected => "needed the user's approval, and the user rejected it: do not run it.",
            Standing::Answered(_) => "asked the user, so do not ask again. The user answered:\n",
            Standing::NeverStarted { is_skipped: false } => "never started. It is to be run: make the call again.",
            Standing::NeverStarted { is_skipped: true } => "never started. The user chose to skip it: do not run it.",
            Standing::Unknown { is_skipped: false } => {
                "was interrupted, and its outcome is unknown. The user chose to run it again."
            }
            Standing::Unknown { is_skipped: true } => {
                "was interrupted, and its outcome is unknown. The user chose to skip it: do not run it."
            }
        };
        if let Standing::Finished(text) | Standing::Answered(text) = standing {
            *note += text;
        }
    }
}
