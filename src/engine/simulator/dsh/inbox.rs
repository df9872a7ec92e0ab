//! An agent's inbox.

use super::super::World;
use super::Place;
use crate::api::host::{Event, Mail, Origin, Queue};

impl World {
    pub fn write_mail(&mut self, to: &str, origin: Origin, queue: Queue, text: &str) -> Mail {
        let mail = Mail { id: self.fresh_id("m"), origin, queue, text: text.into(), json: String::new() };
        self.note_sent(to, &mail);
        mail
    }

    pub fn send(&mut self, id: &str, origin: Origin, queue: Queue, text: &str) {
        let queue = if self.agent(id).aborted { Queue::NextTurn } else { queue };
        let mail = self.write_mail(id, origin, queue, text);
        self.insert(id, mail, usize::MAX);
    }

    pub fn notify(&mut self, id: &str, text: &str) {
        let queue = if self.agent(id).at == Place::Idle { Queue::NextTurn } else { Queue::NextStep };
        self.send(id, Origin::Notice, queue, text);
        self.wake(id, None);
    }

    /// Starts a turn with this message, ahead of the queue.
    pub fn lead(&mut self, id: &str, mail: Mail) {
        self.insert(id, Mail { queue: Queue::NextTurn, ..mail }, 0);
        self.wake(id, None);
    }

    pub fn insert(&mut self, id: &str, mail: Mail, index: usize) {
        let index = self.place(id, &mail, index);
        self.tell(id, Event::Inserted { mail, index });
    }

    pub fn place(&mut self, id: &str, mail: &Mail, index: usize) -> usize {
        let agent = self.agent(id);
        agent.goal.see_queued(mail);
        let inbox = &mut agent.inbox;
        inbox.retain(|queued| queued.id != mail.id);
        let peers: Vec<_> = (0..inbox.len()).filter(|&at| inbox[at].queue == mail.queue).collect();
        inbox.insert(peers.get(index).copied().unwrap_or(inbox.len()), mail.clone());
        index.min(peers.len())
    }

    pub fn discard(&mut self, id: &str, message: &str) {
        if self.agent(id).inbox.extract_if(.., |mail| mail.id == message).count() > 0 {
            self.tell(id, Event::Discarded { id: message.into() });
        }
    }

    /// Takes what has come for the next step, and `also`.
    pub fn claim_messages(&mut self, id: &str, also: Option<String>) {
        let agent = self.agent(id);
        let mut taken: Vec<_> = agent.inbox.extract_if(.., |mail| mail.queue == Queue::NextStep).collect();
        taken.extend(agent.inbox.extract_if(.., |mail| Some(&mail.id) == also.as_ref()));
        let is_new = |mail: &&Mail| agent.claimed.iter().all(|claimed| claimed.id != mail.id);
        let new: Vec<_> = taken.iter().filter(is_new).cloned().collect();
        agent.claimed.extend(new);
        for mail in taken {
            self.tell(id, Event::Claimed { id: mail.id });
        }
    }
}
