//! What the end of a session's log says about its task. Entries come newest first, and are pulled only as far back
//! as they matter, since a session may have 100,000.

use std::collections::HashMap;

use serde::Deserialize;

use crate::api::Millis;
use crate::api::host::{Ending, Event, LogTail, Mail, Origin, Tokens};
use crate::api::service::ToolCall;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LogEntry"))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Entry {
    TurnStart,
    Message(Mail),
    Answer {
        calls: Vec<ToolCall>,
        tokens: Tokens,
    },
    /// Logged before the call's first gate.
    Call(String),
    /// `stands_in` is set where DSH wrote the result in place of the call's own, and says whether it had started.
    Result {
        call_id: String,
        stands_in: Option<bool>,
    },
    TurnEnd(Ending),
}

pub type Logged = (Millis, Entry);

/// Reads back to the start of the turn that was open at `since`.
pub fn tail(newest_first: impl Iterator<Item = Logged>, since: Millis) -> LogTail {
    let mut tail = LogTail { ending: Ending::ByItself, ..LogTail::default() };
    let mut step = LastStep::default();
    for (at, entry) in newest_first {
        let is_last_turn = !step.is_before_last_turn;
        step.note(&entry);
        match entry {
            Entry::TurnEnd(ending) if is_last_turn => (tail.ending, tail.last_activity_at) = (ending, at),
            Entry::Message(mail) => tail.delivered_messages.push(mail.id),
            Entry::Result { stands_in: None, .. } => tail.last_result_at = tail.last_result_at.max(at),
            Entry::Answer { tokens, .. } => tail.answers.push((at, tokens)),
            Entry::TurnStart => {
                let is_open = is_last_turn && tail.last_activity_at == 0;
                if is_open || !tail.answers.is_empty() {
                    tail.answered_turn_at.get_or_insert(at);
                }
                if at <= since {
                    break;
                }
            }
            Entry::TurnEnd(_) | Entry::Result { .. } | Entry::Call(_) => {}
        }
    }
    LogTail { open_calls: step.open_calls(), finished_calls: step.finished, ..tail }
}

/// Where the last turn of a live agent stands, for a plugin that starts beside it.
pub fn rejoin(newest_first: impl Iterator<Item = Logged>) -> Event {
    let (mut prompt, mut step) = (None, LastStep::default());
    for (_, entry) in newest_first {
        step.note(&entry);
        match entry {
            Entry::TurnEnd(ending) => return Event::Rejoined { prompt: None, open_calls: Vec::new(), ending },
            Entry::Message(mail) if matches!(mail.origin, Origin::Person | Origin::Prompt) => prompt = Some(mail),
            Entry::TurnStart => break,
            _ => {}
        }
    }
    Event::Rejoined { prompt, open_calls: step.open_calls(), ending: Ending::CutShort }
}

/// How far the calls of the last answer got.
#[derive(Default)]
struct LastStep {
    /// Set once the answer is reached. Empty if a turn has started since, which closes its calls.
    calls: Option<Vec<ToolCall>>,
    finished: Vec<String>,
    has_started: HashMap<String, bool>,
    has_turn_ended: bool,
    is_before_last_turn: bool,
}

impl LastStep {
    fn note(&mut self, entry: &Entry) {
        match entry {
            Entry::TurnStart => self.is_before_last_turn = true,
            // A model may use a call's id again, so nothing older counts.
            _ if self.calls.is_some() => {}
            Entry::TurnEnd(_) => self.has_turn_ended = true,
            Entry::Call(id) if !self.has_turn_ended => _ = self.has_started.insert(id.clone(), true),
            Entry::Result { call_id, stands_in: Some(has_started) } if self.has_turn_ended => {
                self.has_started.insert(call_id.clone(), *has_started);
            }
            Entry::Result { call_id, .. } => self.finished.push(call_id.clone()),
            Entry::Answer { .. } if self.is_before_last_turn => self.calls = Some(Vec::new()),
            Entry::Answer { calls, .. } => self.calls = Some(calls.clone()),
            Entry::Call(_) | Entry::Message(_) => {}
        }
    }

    /// Those with no result of their own, and whether each had started.
    fn open_calls(&self) -> Vec<(ToolCall, bool)> {
        let if_open = |call: &ToolCall| {
            let has_started = self.has_started.get(&call.call_id).copied();
            let is_open =
                if self.has_turn_ended { has_started.is_some() } else { !self.finished.contains(&call.call_id) };
            is_open.then(|| (call.clone(), has_started == Some(true)))
        };
        self.calls.iter().flatten().filter_map(if_open).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Entry::{TurnEnd, TurnStart};
    use super::*;
    use crate::api::host::Queue;

    /// Takes them oldest first. The first is logged at 1, the next at 2.
    fn log<const N: usize>(entries: [Entry; N]) -> impl Iterator<Item = Logged> {
        entries.into_iter().enumerate().map(|(index, entry)| (index as Millis + 1, entry)).rev()
    }

    fn message(id: &str, origin: Origin) -> Entry {
        Entry::Message(Mail { id: id.into(), origin, queue: Queue::NextTurn, text: String::new(), json: String::new() })
    }

    fn answer(ids: &str) -> Entry {
        let call = |id: char| ToolCall { name: "bash".into(), arguments: "{}".into(), call_id: id.into() };
        Entry::Answer { calls: ids.chars().map(call).collect(), tokens: Tokens::default() }
    }

    fn call(id: &str) -> Entry {
        Entry::Call(id.into())
    }

    fn result(id: &str, stands_in: Option<bool>) -> Entry {
        Entry::Result { call_id: id.into(), stands_in }
    }

    fn ids(calls: &[(ToolCall, bool)]) -> Vec<(&str, bool)> {
        calls.iter().map(|(call, has_started)| (call.call_id.as_str(), *has_started)).collect()
    }

    #[test]
    fn in_an_open_turn_a_call_with_no_result_is_open() {
        let tail = tail(log([TurnStart, answer("abc"), call("a"), result("a", None), call("b")]), 1);
        assert_eq!(ids(&tail.open_calls), [("b", true), ("c", false)]);
        assert_eq!((tail.finished_calls, tail.last_result_at), (vec!["a".into()], 4));
        assert_eq!((tail.answered_turn_at, tail.last_activity_at), (Some(1), 0));
    }

    #[test]
    fn after_a_crash_the_results_that_dsh_made_up_say_which_calls_had_started() {
        let (a, b) = (result("a", Some(true)), result("b", Some(false)));
        let tail = tail(log([TurnStart, answer("ab"), call("a"), call("b"), a, b, TurnEnd(Ending::CutShort)]), 1);
        assert_eq!(ids(&tail.open_calls), [("a", true), ("b", false)]);
        assert_eq!((tail.ending, tail.last_activity_at, tail.last_result_at), (Ending::CutShort, 7, 0));
    }

    #[test]
    fn the_result_of_an_earlier_call_with_the_same_id_finishes_nothing() {
        let tail = tail(log([TurnStart, answer("a"), call("a"), result("a", None), answer("a")]), 1);
        assert_eq!((ids(&tail.open_calls), tail.finished_calls.len(), tail.answers.len()), (vec![("a", false)], 0, 2));
    }

    #[test]
    fn a_later_turn_closes_the_calls_and_counts_only_if_the_model_answered() {
        let (cut, stopped) = (TurnEnd(Ending::CutShort), TurnEnd(Ending::Stopped));
        let later = message("m", Origin::Person);
        let tail = tail(log([TurnStart, answer("a"), result("a", Some(true)), cut, TurnStart, later, stopped]), 2);
        assert_eq!((tail.open_calls, tail.ending, tail.answered_turn_at), (vec![], Ending::Stopped, Some(1)));
        assert_eq!(tail.delivered_messages, ["m"]);
    }

    #[test]
    fn the_first_message_of_a_user_in_the_open_turn_is_its_prompt() {
        let [notice, first, second] =
            [message("notice", Origin::Notice), message("first", Origin::Prompt), message("second", Origin::Person)];
        let rejoined = rejoin(log([TurnStart, notice, first, second, answer("a")]));
        let Event::Rejoined { prompt: Some(prompt), open_calls, .. } = rejoined else { panic!("{rejoined:?}") };
        assert_eq!((prompt.id.as_str(), ids(&open_calls)), ("first", vec![("a", false)]));
    }

    #[test]
    fn nothing_older_than_what_matters_is_read() {
        let older = || std::iter::from_fn(|| panic!("read too far"));
        assert_eq!(tail(log([TurnStart, answer("")]).chain(older()), 1).answers.len(), 1);
        let open = rejoin(log([TurnStart]).chain(older()));
        assert!(matches!(open, Event::Rejoined { ending: Ending::CutShort, .. }));
        let ended = rejoin(log([TurnEnd(Ending::Stopped)]).chain(older()));
        assert!(matches!(ended, Event::Rejoined { prompt: None, ending: Ending::Stopped, .. }));
    }
}
