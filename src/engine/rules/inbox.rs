//! What a message does to a task: whether it wakes it, waits, or ends its pause.

use std::collections::HashSet;
use std::sync::Arc;

use crate::api::host::{Effect, Expected, Mail, Origin, Queue};
use crate::engine::io::Io;
use crate::engine::state::agent::Sleep;
use crate::engine::state::inbox_copy::Unchecked;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

pub fn insert(task: &mut Task, index: usize, mail: Mail, position: usize, io: &mut Io) {
    let (is_persons, is_notice) = (mail.origin == Origin::Person, mail.origin == Origin::Notice);
    // A single step that still waits for a job must not catch a person's next task.
    if is_persons && !task.tree.is_active(ROOT) {
        task.limits.set_stepping(false);
    }
    let is_parked = task.is_parked();
    let (id, agent) = task.tree.entry(index);
    let mail = Arc::new(mail);
    // An edit is no news. "Send now" on a queued message is.
    let was_claimed = agent.mailbox.has_claimed(&mail.id);
    let earlier = agent.mailbox.insert(mail.clone(), position);
    if earlier == Some(mail.queue) {
        return;
    }
    let only_came_back = was_claimed || earlier == Some(Queue::NextStep);
    let (is_idle, starts_turn) = (agent.turn.is_idle(), mail.queue == Queue::NextTurn);
    if is_notice && agent.jobs.is_notice_of_users_kill(&mail.text) && is_idle {
        if starts_turn {
            agent.jobs.hush_next_wake();
        }
        agent.mailbox.defer_notices(id, io);
    }
    if is_persons
        && !only_came_back
        && let Some(pause) = agent.hold.pause_mut()
    {
        pause.add_redirect(&mail.id);
    }
    if is_persons || (!is_notice && starts_turn) {
        agent.sleep = Sleep::Awake;
    } else if agent.sleep != Sleep::Awake {
        agent.sleep = if is_notice || !is_idle { Sleep::Asleep } else { Sleep::Wakeable };
        agent.mailbox.defer_notices(id, io);
    }
    // DSH starts a turn for it as soon as the aborted one has ended, and keeps a subagent whose inbox is not empty.
    let follows_abort = agent.turn.is_stopping() && agent.sleep == Sleep::Awake && starts_turn;
    if is_persons && is_idle && !is_parked {
        agent.turn.expect(Expected::Prompt, id, io);
    } else if follows_abort || agent.turn.expected() == Some(Expected::Report) {
        agent.turn.expect(Expected::Wake, id, io);
    }
}

pub fn discard(task: &mut Task, index: usize, message_id: &str) {
    let agent = &mut task.tree[index];
    agent.mailbox.remove(message_id);
    if agent.mailbox.is_empty() && agent.turn.expected() == Some(Expected::Prompt) {
        agent.turn.expect_nothing();
    }
    agent.hold.pause_mut().into_iter().for_each(|pause| pause.forget_redirect(message_id));
}

pub fn note_logged(task: &mut Task, index: usize, message_id: String, io: &mut Io) {
    let (id, agent) = task.tree.entry(index);
    agent.mailbox.note_logged(&message_id);
    // A step from before the plugin had taken it, so the record's copy was placed for nothing.
    if agent.mailbox.remove(&message_id).is_some() {
        io.effects.push(Effect::Drop { agent: id.clone(), message_id });
    }
}

/// Returns how many there were.
pub fn drop_all(task: &mut Task, io: &mut Io) -> usize {
    let (id, root) = task.tree.entry(ROOT);
    let unchecked = task.inbox_copy.clear_unchecked();
    // DSH's inbox has its own copies after a crash, so the session is opened to drop those too.
    io.effects.extend((unchecked > 0).then(|| Effect::Load { agent: id.clone() }));
    unchecked + root.mailbox.drop_all(id, io)
}

/// Puts the recorded messages that the model never got back into DSH's inbox, in their order.
pub fn restore(task: &mut Task, unchecked: &Unchecked, delivered: &[String], io: &mut Io) {
    let (id, root) = task.tree.entry(ROOT);
    if unchecked.is_cleared {
        root.mailbox.drop_all(id, io);
        return;
    }
    let delivered: HashSet<_> = delivered.iter().collect();
    for queue in [Queue::NextStep, Queue::NextTurn] {
        let lost = unchecked.messages.iter().filter(|mail| mail.queue == queue && !delivered.contains(&mail.id));
        for (index, mail) in lost.enumerate() {
            root.mailbox.place(id, mail.clone(), index, io);
        }
    }
}

pub fn count_waiting(task: &Task, index: usize) -> usize {
    match task.inbox_copy.as_unchecked().filter(|_| index == ROOT) {
        Some(unchecked) if unchecked.is_cleared => 0,
        // Only the log can tell whether the prompt was delivered, and the prompt is no news anyway.
        Some(unchecked) => {
            let prompt = task.tree[ROOT].prompt().map(|prompt| &prompt.id);
            unchecked.messages.iter().filter(|mail| Some(&mail.id) != prompt).count()
        }
        None => task.tree[index].mailbox.waiting().count(),
    }
}
