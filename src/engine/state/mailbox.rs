//! A copy of one agent's inbox, and of the messages that its step has taken from it.

use std::mem;
use std::sync::Arc;

use crate::api::host::{Effect, Mail, Origin, Queue};
use crate::engine::io::Io;

#[derive(Debug, Default)]
pub struct Mailbox {
    /// Taken for a step. Until they are logged, no file of DSH's has them.
    claimed: Vec<Arc<Mail>>,
    claim: Claim,
    next_step: Vec<Arc<Mail>>,
    next_turn: Vec<Arc<Mail>>,
}

/// How far the step is that took the claimed messages.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Claim {
    #[default]
    BeforeGate,
    /// Another plugin may still reject it, and its messages with it.
    PastGate,
    Logged,
}

impl Mailbox {
    pub fn holding(inbox: Vec<Mail>) -> Self {
        let (next_step, next_turn) = inbox.into_iter().map(Arc::new).partition(|mail| mail.queue == Queue::NextStep);
        Self { next_step, next_turn, ..Self::default() }
    }

    /// Returns the queue that the message was in before, if it was waiting already.
    pub fn insert(&mut self, mail: Arc<Mail>, index: usize) -> Option<Queue> {
        let earlier = self.remove(&mail.id);
        self.claimed.retain(|claimed| claimed.id != mail.id);
        let queue = self.queue(mail.queue);
        queue.insert(index.min(queue.len()), mail);
        earlier.map(|mail| mail.queue)
    }

    pub fn remove(&mut self, id: &str) -> Option<Arc<Mail>> {
        [&mut self.next_step, &mut self.next_turn]
            .into_iter()
            .find_map(|queue| Some(queue.remove(queue.iter().position(|mail| mail.id == id)?)))
    }

    pub fn claim(&mut self, id: &str) -> Option<Arc<Mail>> {
        let mail = self.remove(id)?;
        if self.claim == Claim::Logged {
            self.forget_claimed();
        }
        self.claimed.push(mail.clone());
        Some(mail)
    }

    /// DSH logs a step's messages together, so one stands for all.
    pub fn note_logged(&mut self, id: &str) {
        if self.has_claimed(id) {
            self.claim = Claim::Logged;
        }
    }

    pub fn pass_gate(&mut self) {
        if self.claim == Claim::BeforeGate {
            self.claim = Claim::PastGate;
        }
    }

    pub fn is_before_gate(&self) -> bool {
        self.claim == Claim::BeforeGate
    }

    pub fn has_claimed(&self, id: &str) -> bool {
        self.claimed.iter().any(|mail| mail.id == id)
    }

    pub fn forget_claimed(&mut self) {
        self.claimed.clear();
        self.claim = Claim::BeforeGate;
    }

    /// When put back, they go along with the next message instead of being a turn after it.
    pub fn claim_for_same_step(&mut self) {
        self.claimed = self.claimed.iter().map(for_next_step).collect();
    }

    pub fn has_persons_message(&self) -> bool {
        self.waiting().any(|mail| mail.origin == Origin::Person)
    }

    /// Returns unlogged messages to the head of the inbox, since the turn that took them ends.
    pub fn put_back_claimed(&mut self, agent: &str, io: &mut Io) {
        if self.claim == Claim::Logged {
            return;
        }
        for mail in mem::take(&mut self.claimed).into_iter().rev().filter(|mail| is_kept(mail)) {
            self.place(agent, mail, 0, io);
        }
    }

    /// Puts a message at `index` of its queue, here and in DSH.
    pub fn place(&mut self, agent: &str, mail: Arc<Mail>, index: usize, io: &mut Io) {
        let index = index.min(self.queue(mail.queue).len());
        if self.queue(mail.queue).get(index).is_none_or(|there| there.id != mail.id) {
            io.effects.push(Effect::Place { agent: agent.into(), mail: Mail::clone(&mail), index });
            self.insert(mail, index);
        }
    }

    /// Keeps notices from being a turn of their own: they go along with the next message.
    pub fn defer_notices(&mut self, agent: &str, io: &mut Io) {
        let notices: Vec<_> = self.next_turn.iter().filter(|mail| mail.origin == Origin::Notice).cloned().collect();
        for notice in notices {
            self.place(agent, for_next_step(&notice), usize::MAX, io);
        }
    }

    /// A turn that the plugin queued would continue what a person has stopped.
    pub fn drop_own_turns(&mut self, agent: &str, io: &mut Io) {
        let own = self.next_turn.extract_if(.., |mail| mail.origin == Origin::Own);
        io.effects.extend(own.map(|mail| Effect::Drop { agent: agent.into(), message_id: mail.id.clone() }));
    }

    pub fn drop_all(&mut self, agent: &str, io: &mut Io) -> usize {
        let dropped: Vec<_> = self.next_step.drain(..).chain(self.next_turn.drain(..)).collect();
        io.effects.extend(dropped.iter().map(|mail| Effect::Drop { agent: agent.into(), message_id: mail.id.clone() }));
        dropped.iter().filter(|mail| is_kept(mail)).count()
    }

    pub fn is_empty(&self) -> bool {
        self.next_step.is_empty() && self.next_turn.is_empty()
    }

    /// The messages that the model has yet to see, in order.
    pub fn waiting(&self) -> impl Iterator<Item = &Arc<Mail>> {
        let claimed = self.claimed.iter().filter(|_| self.claim != Claim::Logged);
        claimed.chain(&self.next_step).chain(&self.next_turn).filter(|mail| is_kept(mail))
    }

    /// What a crash could lose. A logged message may not be flushed yet, so it counts too.
    pub fn at_risk(&self) -> impl Iterator<Item = Arc<Mail>> {
        // A claimed message belongs to the paused task, so it goes ahead of the queue when that resumes.
        let claimed = self.claimed.iter().map(for_next_step);
        claimed.chain(self.next_step.iter().chain(&self.next_turn).cloned()).filter(|mail| is_kept(mail))
    }

    fn queue(&mut self, queue: Queue) -> &mut Vec<Arc<Mail>> {
        match queue {
            Queue::NextStep => &mut self.next_step,
            Queue::NextTurn => &mut self.next_turn,
        }
    }
}

/// The goal sends its rounds afresh, and refuses one that is put back.
fn is_kept(mail: &Mail) -> bool {
    mail.origin != Origin::GoalRound
}

pub fn for_next_step(mail: &Arc<Mail>) -> Arc<Mail> {
    match mail.queue {
        Queue::NextStep => mail.clone(),
        Queue::NextTurn => Arc::new(Mail { queue: Queue::NextStep, ..Mail::clone(mail) }),
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn mail(id: &str, origin: Origin, queue: Queue) -> Mail {
        Mail { id: id.into(), origin, queue, text: String::new(), json: String::new() }
    }

    pub fn ids(mail: impl IntoIterator<Item = Arc<Mail>>) -> Vec<String> {
        mail.into_iter().map(|mail| mail.id.clone()).collect()
    }

    fn queued(origins: [(&str, Origin); 2]) -> Mailbox {
        Mailbox::holding(origins.map(|(id, origin)| mail(id, origin, Queue::NextTurn)).into())
    }

    #[test]
    fn a_claimed_message_goes_back_ahead_of_the_queue() {
        let (mut mailbox, mut io) = (queued([("first", Origin::Person), ("second", Origin::Person)]), Io::default());
        mailbox.claim("first");
        mailbox.put_back_claimed("agent", &mut io);
        assert_eq!(ids(mailbox.waiting().cloned()), ["first", "second"]);
        assert!(matches!(io.effects[..], [Effect::Place { index: 0, .. }]));
    }

    #[test]
    fn a_logged_message_is_not_put_back_but_is_still_at_risk() {
        let (mut mailbox, mut io) = (queued([("first", Origin::Person), ("second", Origin::Person)]), Io::default());
        mailbox.claim("first");
        mailbox.note_logged("first");
        mailbox.put_back_claimed("agent", &mut io);
        assert_eq!(ids(mailbox.waiting().cloned()), ["second"]);
        assert_eq!(ids(mailbox.at_risk()), ["first", "second"]);
    }

    #[test]
    fn a_deferred_notice_starts_no_turn_of_its_own() {
        let mut mailbox = queued([("prompt", Origin::Person), ("notice", Origin::Notice)]);
        mailbox.defer_notices("agent", &mut Io::default());
        let queues: Vec<_> = mailbox.waiting().map(|mail| (mail.id.as_str(), mail.queue)).collect();
        assert_eq!(queues, [("notice", Queue::NextStep), ("prompt", Queue::NextTurn)]);
    }

    #[test]
    fn a_goals_round_is_neither_kept_nor_counted() {
        let mut mailbox = queued([("round", Origin::GoalRound), ("prompt", Origin::Person)]);
        assert_eq!(ids(mailbox.at_risk()), ["prompt"]);
        assert_eq!(mailbox.drop_all("agent", &mut Io::default()), 1);
    }
}
