//! The value that a command carries in its environment: `<task>-<agent>-<call>-<serial>`.
//!
//! Its start says whose the command is, so a later host needs no record to find what a task left running.

use crate::api::service::ToolCall;
use crate::engine::io::Io;

/// The start of some marks.
#[derive(Clone, Debug, PartialEq)]
pub struct Prefix(String);

impl Prefix {
    pub fn of_task(root: &str, io: &Io) -> Self {
        Self(String::new()).then(&[&io.home, root], 20)
    }

    pub fn of_agent(&self, agent: &str) -> Self {
        self.then(&[agent], 10)
    }

    /// Some models use the same call ids in every step, so the id alone would claim an earlier call's processes.
    pub fn of_call(&self, call: &ToolCall) -> Self {
        self.then(&[&call.call_id, &call.name, &call.arguments], 10)
    }

    pub fn fresh_mark(&self, io: &mut Io) -> String {
        let serial = io.ticket();
        format!("{}{:x}.{serial:x}", self.0, io.now)
    }

    pub fn covers(&self, mark: &str) -> bool {
        mark.starts_with(&self.0)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn then(&self, parts: &[&str], digits: usize) -> Self {
        Self(format!("{}{}-", self.0, digest(parts, digits)))
    }
}

/// The same in every release.
pub fn digest(parts: &[&str], digits: usize) -> String {
    let mut hex = sha1_smol::Sha1::from(parts.join("\0")).digest().to_string();
    hex.truncate(digits);
    hex
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(arguments: &str) -> ToolCall {
        ToolCall { name: "bash".into(), arguments: arguments.into(), call_id: "call".into() }
    }

    #[test]
    fn a_mark_belongs_to_its_task_agent_and_call_and_to_no_other() {
        let (mut io, mut other_home) = (Io::default(), Io::default());
        other_home.home = "other".into();
        let task = Prefix::of_task("task", &io);
        let own = task.of_agent("agent").of_call(&call("one"));
        let mark = own.fresh_mark(&mut io);
        assert!([&task, &task.of_agent("agent"), &own].iter().all(|prefix| prefix.covers(&mark)));
        let others = [
            Prefix::of_task("task2", &io),
            Prefix::of_task("task", &other_home),
            task.of_agent("subagent"),
            task.of_agent("agent").of_call(&call("two")),
        ];
        assert!(!others.iter().any(|prefix| prefix.covers(&mark)));
        assert_ne!(own.fresh_mark(&mut io), mark);
    }

    #[test]
    fn a_later_release_finds_the_marks_of_this_one() {
        assert_eq!(Prefix::of_task("task", &Io::default()).as_str(), "c1c9a42eabd06e1b3252-");
    }
}
