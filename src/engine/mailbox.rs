//! A copy of one agent's inbox, and of the messages that its step has taken from it.

use std::mem;
use std::sync::Arc;

use super::Io;
use crate::api::Millis;
use crate::api::host::{Effect, Mail, Origin, Queue};

#[derive(Debug, Default)]
pub struct Mailbox {
    /// Taken for a step. Until they are logged, no file of DSH's has them.
    claimed: Vec<Arc<Mail>>,
    claimed_are_logged: bool,
    next_step: Vec<Arc<Mail>>,
    next_turn: Vec<Arc<Mail>>,
    /// The latest messages to be discarded together, and when that was.
    discarded: (Millis, Vec<Arc<Mail>>),
}

/// Closing an idle session empties its inbox and reports it gone within this time.
const CLOSING_TIME: Millis = 100;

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

    pub fn discard(&mut self, id: &str, now: Millis) {
        let mail = self.remove(id);
        let mut together = self.take_just_discarded(now);
        together.extend(mail);
        self.discarded = (now, together);
    }

    /// What was discarded just before the session closed was dropped by DSH, and not by the user.
    /// Says whether there was any.
    pub fn undo_closing(&mut self, now: Millis) -> bool {
        let discarded = self.take_just_discarded(now);
        discarded.iter().for_each(|mail| _ = self.insert(mail.clone(), usize::MAX));
        !discarded.is_empty()
    }

    /// A turn that ends drops what its step had taken and not logged.
    pub fn discard_unlogged(&mut self, now: Millis) {
        if !self.claimed_are_logged && !self.claimed.is_empty() {
            let earlier = self.take_just_discarded(now);
            self.discarded = (now, self.claimed.drain(..).chain(earlier).collect());
        }
    }

    fn take_just_discarded(&mut self, now: Millis) -> Vec<Arc<Mail>> {
        let (at, discarded) = mem::take(&mut self.discarded);
        if now.saturating_sub(at) <= CLOSING_TIME { discarded } else { Vec::new() }
    }

    pub fn claim(&mut self, id: &str) -> Option<Arc<Mail>> {
        let mail = self.remove(id)?;
        if self.claimed_are_logged {
            self.forget_claimed();
        }
        self.claimed.push(mail.clone());
        Some(mail)
    }

    /// DSH logs a step's messages together, so one stands for all.
    pub fn note_logged(&mut self, id: &str) {
        self.claimed_are_logged |= self.claimed.iter().any(|mail| mail.id == id);
    }

    pub fn has_claimed(&self, id: &str) -> bool {
        self.claimed.iter().any(|mail| mail.id == id)
    }

    pub fn forget_claimed(&mut self) {
        self.claimed.clear();
        self.claimed_are_logged = false;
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
        if self.claimed_are_logged {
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
        let claimed = self.claimed.iter().filter(|_| !self.claimed_are_logged);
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
