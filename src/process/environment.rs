//! What a process's environment tells about its origin. The entries have a zero byte after each.

use std::borrow::Cow;

/// Holds a call's mark. DSH only takes names that begin with `DSH_`.
pub const VARIABLE: &str = "DSH_TASK_CONTROL_CALL";

pub fn mark(entries: &[u8]) -> Option<Cow<'_, str>> {
    value(entries, VARIABLE).map(String::from_utf8_lossy)
}

/// Hidden by the system, emptied, or overwritten by a program that sets its title.
pub fn is_lost(entries: &[u8]) -> bool {
    ["PATH", "Path"].iter().all(|name| value(entries, name).is_none())
}

/// A host that runs in tmux passes `TMUX` on to its commands, but tells them that their terminal is dumb.
pub fn is_of_a_window(entries: &[u8]) -> bool {
    value(entries, "TERM").is_some_and(|terminal| terminal != b"dumb")
        && ["TMUX", "STY", "ZELLIJ"].iter().any(|name| value(entries, name).is_some())
}

fn value<'a>(entries: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let mut entries = entries.split(|byte| *byte == 0);
    entries.find_map(|entry| entry.strip_prefix(name.as_bytes())?.strip_prefix(b"=")).filter(|value| !value.is_empty())
}
