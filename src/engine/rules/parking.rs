//! A pause with no turn: parking a task, opening its session, and waking it with a note to the model.

use crate::api::Millis;
use crate::api::host::{Effect, Expected, Mail};
use crate::engine::io::Io;
use crate::engine::record::{StoredCall, StoredPause};
use crate::engine::state::call::Call;
use crate::engine::state::hold::{Hold, Input};
use crate::engine::state::mailbox::Mailbox;
use crate::engine::state::parked::Parked;
use crate::engine::state::pause::Pause;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;
use crate::engine::state::turn::Turn;
use crate::model_text::{self, Unfinished};

pub fn park(task: &mut Task, pause: StoredPause, parked: Parked) {
    let revive = |calls: Vec<StoredCall>| calls.into_iter().map(|call| Call::from_stored(call, pause.since)).collect();
    task.tree.remove_subagents();
    task.parked = Some(parked);
    task.times.continued = pause.continued_at;
    let root = &mut task.tree[ROOT];
    (root.hold, root.turn) = (Hold::Held(Pause::from_stored(&pause)), Turn::default());
    root.calls = revive(pause.calls);
    root.goal.rearm_at_next_step(pause.goal_armed);
    root.recall_prompt(pause.prompt);
    for stored in pause.subagents {
        let index = task.tree.add(&stored.session_id, &stored.parent_id);
        if index != ROOT {
            let subagent = &mut task.tree[index];
            subagent.set_title(&stored.title);
            subagent.calls = revive(stored.calls);
            subagent.mailbox = Mailbox::holding(stored.messages.iter().map(|mail| Mail::clone(mail)).collect());
        }
    }
}

pub fn unpark(task: &mut Task, now: Millis) {
    task.parked = None;
    task.tree.remove_subagents();
    task.tree[ROOT].calls.clear();
    task.step_hold(ROOT, Input::End, now);
}

/// The record no longer says anything about the session.
pub fn forget(task: &mut Task, now: Millis) {
    task.inbox_copy.take_unchecked();
    if task.is_parked() {
        unpark(task, now);
        task.tree[ROOT].goal.rearm_at_next_step(false);
    }
}

pub fn open_session(task: &mut Task, io: &mut Io) {
    if !task.tree[ROOT].is_loaded && task.parked.as_mut().is_some_and(Parked::start_opening) {
        io.effects.push(Effect::Load { agent: task.tree.id(ROOT).clone() });
    }
}

pub fn fail_to_open(task: &mut Task, error: String, now: Millis) {
    take_back_resume(task, now);
    if let Some(parked) = &mut task.parked {
        parked.fail_to_open(error);
    }
}

/// Unlike a live task, a parked one gets its earlier pause back, since nothing has happened since.
pub fn take_back_resume(task: &mut Task, now: Millis) {
    if task.is_waking() {
        task.tree.calls_mut().for_each(Call::keep_only_named_decision);
        task.step_hold(ROOT, Input::TakeBack, now);
    }
}

/// Ends a turn before it has begun, which takes no message and logs nothing.
pub fn refuse_wake(task: &mut Task, index: usize, io: &mut Io) {
    // DSH keeps a subagent loaded while its inbox is not empty.
    let keep_inbox = index == ROOT || task.tree[index].mailbox.has_persons_message();
    io.effects.push(Effect::EndTurn { agent: task.tree.id(index).clone(), keep_inbox });
    if !task.is_parked() {
        task.tree[index].wind_down(io);
    }
}

/// Tells the model what the restart changed. A redirect brings its own turn.
pub fn wake(task: &mut Task, is_redirected: bool, io: &mut Io) {
    let all: Vec<_> = task.tree.indices().map(|index| unfinished(task, index)).collect();
    if !is_redirected || all.len() > 1 || !all[ROOT].calls.is_empty() {
        let text = model_text::restart_note(&io.settings.templates, &all[ROOT], &all[1..], is_redirected);
        io.effects.push(Effect::Note { agent: task.tree.id(ROOT).clone(), text, wake: !is_redirected });
    }
    unpark(task, io.now);
    let (id, root) = task.tree.entry(ROOT);
    root.turn.expect(Expected::Wake, id, io);
}

fn unfinished(task: &Task, index: usize) -> Unfinished<'_> {
    let (id, agent) = (task.tree.id(index), &task.tree[index]);
    Unfinished {
        session_id: id,
        title: agent.title(),
        calls: agent.calls.iter().map(|call| (call.view(id), call.standing())).collect(),
        unread: agent.mailbox.waiting().map(|mail| mail.text.as_str()).collect(),
    }
}
