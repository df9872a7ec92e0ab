//! Everything that the plugin ever says to the model.

use std::fmt::Write;

use crate::api::view::CallView;
use crate::words;

/// The result of a call that the user did not let run.
pub fn skipped(redirected: bool, had_started: bool) -> String {
    let why = if redirected {
        "The user sent a new message instead, so this call was skipped."
    } else {
        "The user chose to skip this call."
    };
    let standing = if had_started {
        "It had started and was interrupted, so its outcome is unknown and it may have had side effects."
    } else {
        "It had not started."
    };
    format!("{why} {standing}")
}

/// What a restart left of one agent's step.
pub struct Leftover<'a> {
    pub session_id: &'a str,
    pub title: &'a str,
    /// Each call, how far it got, and whether the user chose to skip it.
    pub calls: Vec<(CallView, Standing<'a>, bool)>,
    pub unread: Vec<&'a str>,
}

pub enum Standing<'a> {
    NeverStarted,
    Unknown,
    Finished(&'a str),
}

pub fn restart_note(own: &Leftover, subagents: &[Leftover], redirected: bool) -> String {
    let mut note = String::from("[task-control] The task was paused, and DSH restarted during the pause. ");
    note += if redirected {
        "The user has now sent a new message, which takes priority."
    } else {
        "The user has now resumed it. Carry on from where you were, and do not repeat finished work."
    };
    write_calls(&mut note, own, "");
    for subagent in subagents {
        let Leftover { session_id, title, .. } = subagent;
        let _ = write!(
            note,
            "\n- Subagent {session_id} ({title:?}) was stopped before it finished. Continue or restart it if its work is still needed."
        );
        write_calls(&mut note, subagent, "  ");
        for text in &subagent.unread {
            let _ = write!(note, "\n  - It had not yet read: {text:?}");
        }
    }
    note
}

fn write_calls(note: &mut String, leftover: &Leftover, indent: &str) {
    for (call, standing, skip) in &leftover.calls {
        let _ = write!(note, "\n{indent}- {} call {} ({:?}) ", call.name, call.call_id, words::clip(&call.detail, 120));
        *note += match (standing, skip) {
            (Standing::Finished(_), _) => "finished, so do not run it again. Its result was:\n",
            (Standing::NeverStarted, false) => "never started. The user chose to run it: make the call again.",
            (Standing::NeverStarted, true) => "never started. The user chose to skip it: do not run it.",
            (Standing::Unknown, false) => {
                "was interrupted, and its outcome is unknown. The user chose to run it again."
            }
            (Standing::Unknown, true) => {
                "was interrupted, and its outcome is unknown. The user chose to skip it: do not run it."
            }
        };
        if let Standing::Finished(output) = standing {
            *note += output;
        }
    }
}
