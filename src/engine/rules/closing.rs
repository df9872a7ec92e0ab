//! What becomes of a task when the plugin stops, or DSH closes its session.

use super::{parking, pause, processes, recording};
use crate::api::SessionId;
use crate::api::intent::Strength;
use crate::api::view::Cause;
use crate::engine::io::Io;
use crate::engine::record::{StoredPause, Trigger};
use crate::engine::state::call::Call;
use crate::engine::state::hold::Input;
use crate::engine::state::inbox_copy::InboxCopy;
use crate::engine::state::parked::Parked;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

/// Parks the task if it is held, or runs in a host that stops. Returns the agents whose turns are ending.
pub fn close(task: &mut Task, host_stops: bool, io: &mut Io) -> Vec<SessionId> {
    if !task.storage.is_ours() {
        return Vec::new();
    }
    parking::take_back_resume(task, io.now);
    task.limits.store(io.now);
    processes::forget_wishes(task, ROOT, |_| true, io);
    let must_park = (host_stops && recording::restart_pause(task, io).is_some()) || owes_a_verdict(task);
    if must_park && recording::stored_pause(task).is_none() {
        pause::ask_for(task, Trigger::new(Cause::Restart, ""), Strength::SafeWait, io);
    }
    task.inbox_copy.follow(task.tree.has_hold(), &task.tree[ROOT].mailbox);
    let is_cleared = task.inbox_copy.is_cleared();
    let messages = if is_cleared { Vec::new() } else { task.inbox_copy.messages(&task.tree[ROOT].mailbox) };
    let ended = match recording::stored_pause(task) {
        _ if task.is_parked() => leave_nothing_suspended(task, io),
        Some(pause) => end_turns_and_park(task, pause, io),
        None => let_run(task, io),
    };
    task.inbox_copy = if host_stops || task.is_parked() || task.inbox_copy.as_unchecked().is_some() {
        // A shutdown empties DSH's inbox next, and the record must not follow it.
        InboxCopy::unchecked(messages, io.now)
    } else {
        // The task runs on and DSH keeps its inbox, so a copy could only arrive a second time.
        InboxCopy::Off
    };
    ended
}

/// With no plugin, a killed call would be shown as aborted, and one that must not run would run.
fn owes_a_verdict(task: &Task) -> bool {
    let mut calls = task.tree.agents().filter(|agent| agent.turn.is_open()).flat_map(|agent| &agent.calls);
    calls.any(|call| call.needs_consent() || (call.is_held() && call.is_skipped()))
}

pub fn end_turns_and_park(task: &mut Task, pause: StoredPause, io: &mut Io) -> Vec<SessionId> {
    let ended = task.tree.ids().cloned().collect();
    for index in task.tree.indices() {
        let (id, agent) = task.tree.entry(index);
        agent.goal.disarm(id, io);
        processes::end_turn(task, index, index == ROOT, io);
    }
    let (id, root) = task.tree.entry(ROOT);
    root.mailbox.put_back_claimed(id, io);
    parking::park(task, StoredPause { freezes: false, ..pause }, Parked::default());
    task.tree.calls_mut().for_each(Call::orphan);
    ended
}

/// A frozen command of an interrupted call ends, as it would have in the host that froze it. Jobs run on.
fn leave_nothing_suspended(task: &mut Task, io: &Io) -> Vec<SessionId> {
    if let Some(pause) = task.tree[ROOT].hold.pause_mut().filter(|pause| pause.freezes()) {
        pause.stop_freezing();
        processes::end_orphans(task, io);
    }
    Vec::new()
}

/// No write will be reported any more, and a resume that waits for one would hang.
fn let_run(task: &mut Task, io: &Io) -> Vec<SessionId> {
    for index in task.tree.indices() {
        task.step_hold(index, Input::End, io.now);
        task.tree[index].retries.give_up();
    }
    // The next load could not tell a turn that has been stopped from one that runs.
    let stopping = task.tree.indices().filter(|&index| task.tree[index].turn.is_stopping());
    stopping.map(|index| task.tree.id(index).clone()).collect()
}
