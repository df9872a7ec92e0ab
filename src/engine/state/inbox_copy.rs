//! Whether the record holds a copy of the session's waiting messages, which DSH can lose in a crash or a shutdown.

use std::collections::HashSet;
use std::mem;
use std::sync::Arc;

use super::mailbox::Mailbox;
use crate::api::Millis;
use crate::api::host::Mail;

#[derive(Debug, Default)]
pub enum InboxCopy {
    #[default]
    Off,
    /// From a pause until the inbox is empty.
    Kept,
    Unchecked(Unchecked),
}

/// Recorded messages, until DSH's log says which of them are still owed.
#[derive(Debug)]
pub struct Unchecked {
    pub messages: Vec<Arc<Mail>>,
    pub written_at: Millis,
    /// `/cancel clear` came before the session was open.
    pub is_cleared: bool,
}

impl InboxCopy {
    pub fn unchecked(messages: Vec<Arc<Mail>>, written_at: Millis) -> Self {
        Self::Unchecked(Unchecked { messages, written_at, is_cleared: false })
    }

    pub fn follow(&mut self, has_hold: bool, mailbox: &Mailbox) {
        match self {
            Self::Off if has_hold => *self = Self::Kept,
            Self::Kept if !has_hold && mailbox.at_risk().next().is_none() => *self = Self::Off,
            _ => {}
        }
    }

    pub fn messages(&self, mailbox: &Mailbox) -> Vec<Arc<Mail>> {
        match self {
            Self::Off => Vec::new(),
            Self::Kept => mailbox.at_risk().collect(),
            Self::Unchecked(Unchecked { messages, .. }) => {
                let known: HashSet<_> = messages.iter().map(|mail| &mail.id).collect();
                messages.iter().cloned().chain(mailbox.at_risk().filter(|mail| !known.contains(&mail.id))).collect()
            }
        }
    }

    pub fn as_unchecked(&self) -> Option<&Unchecked> {
        if let Self::Unchecked(unchecked) = self { Some(unchecked) } else { None }
    }

    pub fn is_kept(&self) -> bool {
        matches!(self, Self::Kept)
    }

    pub fn is_cleared(&self) -> bool {
        self.as_unchecked().is_some_and(|unchecked| unchecked.is_cleared)
    }

    /// Returns how many messages that drops.
    pub fn clear_unchecked(&mut self) -> usize {
        let Self::Unchecked(unchecked) = self else { return 0 };
        unchecked.is_cleared = !unchecked.messages.is_empty();
        unchecked.messages.len()
    }

    pub fn take_unchecked(&mut self) -> Option<Unchecked> {
        match mem::replace(self, Self::Kept) {
            Self::Unchecked(unchecked) => return Some(unchecked),
            other => *self = other,
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::super::mailbox::tests::{ids, mail};
    use super::*;
    use crate::api::host::{Origin, Queue};

    fn holding(ids: &[&str]) -> Mailbox {
        Mailbox::holding(ids.iter().map(|id| mail(id, Origin::Person, Queue::NextTurn)).collect())
    }

    #[test]
    fn the_copy_is_kept_from_a_pause_until_the_inbox_is_empty() {
        let (mut copy, mailbox) = (InboxCopy::default(), holding(&["a"]));
        let copied = [false, true, false].map(|has_hold| {
            copy.follow(has_hold, &mailbox);
            copy.messages(&mailbox).len()
        });
        assert_eq!(copied, [0, 1, 1]);
        copy.follow(false, &holding(&[]));
        assert!(copy.messages(&mailbox).is_empty());
    }

    #[test]
    fn recorded_messages_come_before_new_ones_and_count_once() {
        let copy = InboxCopy::unchecked(holding(&["a", "b"]).at_risk().collect(), 0);
        assert_eq!(ids(copy.messages(&holding(&["b", "c"]))), ["a", "b", "c"]);
    }
}
