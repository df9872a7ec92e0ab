//! A session's log, read as host/dsh/log.ts reads it.

use super::super::World;
use crate::api::Millis;
use crate::api::host::{Ending, Event, LogTail, Mail, Origin, Queue, Tokens};
use crate::api::service::ToolCall;

pub const TOKENS: Tokens = Tokens { input: 100.0, cache_write: 0.0, output: 0.0 };

#[derive(Default)]
pub struct Log(Vec<(Millis, Entry)>);

pub enum Entry {
    TurnStart,
    Message(Mail),
    Answer(Vec<ToolCall>),
    /// Logged before the call's first gate.
    Call(String),
    /// `stands_in` is set where DSH wrote the result in place of the call's own, and says whether it had started.
    Result {
        call_id: String,
        stands_in: Option<bool>,
    },
    TurnEnd(Ending),
}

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
        for (call, started) in self.last_step(Millis::MAX).1 {
            self.0.push((at, Entry::Result { call_id: call.call_id, stands_in: Some(started) }));
        }
        self.0.push((at, Entry::TurnEnd(Ending::CutShort)));
    }

    pub fn tail(&self, since: Millis) -> LogTail {
        let (finished_calls, open_calls) = self.last_step(since);
        let mut tail = LogTail { finished_calls, open_calls, ending: Ending::ByItself, ..LogTail::default() };
        let mut is_last_turn = true;
        for &(at, ref entry) in self.newest_first(since) {
            match entry {
                Entry::TurnEnd(ending) if is_last_turn => (tail.ending, tail.last_activity_at) = (*ending, at),
                Entry::Message(mail) => tail.delivered_messages.push(mail.id.clone()),
                Entry::Result { stands_in: None, .. } => tail.last_result_at = tail.last_result_at.max(at),
                Entry::Answer(_) => tail.answers.push((at, TOKENS)),
                Entry::TurnStart => {
                    let counts = (is_last_turn && tail.last_activity_at == 0) || !tail.answers.is_empty();
                    is_last_turn = false;
                    tail.answered_turn_at = tail.answered_turn_at.or(counts.then_some(at));
                }
                _ => {}
            }
        }
        tail
    }

    /// What a plugin that starts beside a live agent is told.
    pub fn last_turn(&self) -> Event {
        let mut prompt = None;
        for (_, entry) in self.newest_first(Millis::MAX) {
            match entry {
                Entry::TurnEnd(ending) => {
                    return Event::Rejoined { prompt: None, open_calls: Vec::new(), ending: *ending };
                }
                Entry::Message(mail) if matches!(mail.origin, Origin::Person | Origin::Prompt) => {
                    prompt = Some(Mail { queue: Queue::NextTurn, ..mail.clone() });
                }
                _ => {}
            }
        }
        Event::Rejoined { prompt, open_calls: self.last_step(Millis::MAX).1, ending: Ending::CutShort }
    }

    /// The last answer's calls that have a result of their own, and the others with whether they had started.
    fn last_step(&self, since: Millis) -> (Vec<String>, Vec<(ToolCall, bool)>) {
        let (mut finished, mut started, mut calls) = (Vec::new(), Vec::new(), &[][..]);
        let (mut has_ended, mut is_last_turn) = (false, true);
        for (_, entry) in self.newest_first(since) {
            match entry {
                Entry::TurnEnd(_) => has_ended = true,
                Entry::TurnStart => is_last_turn = false,
                Entry::Call(call_id) if !has_ended => started.push((call_id, true)),
                Entry::Result { call_id, stands_in: Some(ran) } if has_ended => started.push((call_id, *ran)),
                Entry::Result { call_id, .. } => finished.push(call_id.clone()),
                Entry::Answer(its) => {
                    calls = if is_last_turn { its } else { calls };
                    break;
                }
                Entry::Call(_) | Entry::Message(_) => {}
            }
        }
        let open = |call: &ToolCall| {
            let started = started.iter().find(|(id, _)| **id == call.call_id).map(|(_, started)| *started);
            let is_open = if has_ended { started.is_some() } else { !finished.contains(&call.call_id) };
            is_open.then(|| (call.clone(), started == Some(true)))
        };
        let open = calls.iter().filter_map(open).collect();
        (finished, open)
    }

    /// Ends with the start of the turn that was open at `since`.
    fn newest_first(&self, since: Millis) -> impl Iterator<Item = &(Millis, Entry)> {
        let start = self.0.iter().rposition(|(at, entry)| matches!(entry, Entry::TurnStart) && *at <= since);
        self.0[start.unwrap_or(0)..].iter().rev()
    }
}
