//! A session's log.

use super::super::World;
use crate::api::Millis;
use crate::api::host::{Ending, Event, LogTail, Tokens};
use crate::session_log::{self, Entry, Logged};

pub const TOKENS: Tokens = Tokens { input: 100.0, cache_write: 0.0, output: 0.0 };

#[derive(Default)]
pub struct Log(Vec<Logged>);

impl World {
    pub fn log(&mut self, id: &str, entry: Entry) {
        let now = self.now;
        self.agent(id).log.0.push((now, entry));
    }
}

impl Log {
    /// Ends a turn that died with the process.
    pub fn repair(&mut self) {
        let Some(&(at, _)) = self.0.last().filter(|(_, entry)| !matches!(entry, Entry::TurnEnd(_))) else { return };
        for (call, started) in self.tail(Millis::MAX).open_calls {
            self.0.push((at, Entry::Result { call_id: call.call_id, stands_in: Some(started) }));
        }
        self.0.push((at, Entry::TurnEnd(Ending::CutShort)));
    }

    pub fn tail(&self, since: Millis) -> LogTail {
        session_log::tail(self.0.iter().rev().cloned(), since)
    }

    pub fn last_turn(&self) -> Event {
        session_log::rejoin(self.0.iter().rev().cloned())
    }
}
