//! What a fault of ours does to a task. It never lets held work go.

use std::mem;
use std::panic::{self, AssertUnwindSafe};

use super::{closing, recording, restart};
use crate::api::host::Effect;
use crate::api::outcome::TraceKind;
use crate::api::view::Cause;
use crate::engine::io::Io;
use crate::engine::record::Trigger;
use crate::engine::state::agent::{Agent, Sleep};
use crate::engine::state::inbox_copy::InboxCopy;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

/// Nothing in a task is trusted after a transition broke off. One that is held, or that a limit might hold, is
/// therefore built anew and parked, as by a restart. Any other has nothing to let go, and runs on.
pub fn contain(task: &mut Task, detail: &str, io: &mut Io) {
    task.trace.note(io.now, ROOT, TraceKind::Event, "Fault");
    let was_shown_paused = task.shown.iter().any(|view| view.pause.is_some());
    let has_limit = task.limits.left().is_some() || task.limits.is_stepping();
    let will_work = task.tree.agents().any(Agent::will_work);
    // Resuming a parked task would start again what the user has cancelled.
    let is_cancelled = task.tree[ROOT].sleep != Sleep::Awake && !will_work && !task.is_parked();
    let is_guarded = ((task.tree.has_hold() || was_shown_paused) && !is_cancelled) || (has_limit && will_work);
    if !is_guarded || !task.storage.is_ours() {
        return;
    }
    let current = panic::catch_unwind(AssertUnwindSafe(|| recording::as_if_paused(task)));
    let mut pause = current.ok().or_else(|| task.storage.record()?.pause.clone()).unwrap_or_default();
    (pause.trigger, pause.other_triggers) = (Trigger::new(Cause::Fault, detail), Vec::new());
    (pause.since, pause.landed) = (io.now, true);

    let mut broken = mem::replace(task, Task::new(&task.tree.id(ROOT).clone()));
    for index in broken.tree.indices() {
        broken.tree[index].calls.iter().for_each(|call| broken.signals.end_aborted(call.marks(), io));
        io.effects.extend(
            (index != ROOT).then(|| Effect::EndTurn { agent: broken.tree.id(index).clone(), keep_inbox: false }),
        );
    }
    let (root, old_root) = (&mut task.tree[ROOT], &mut broken.tree[ROOT]);
    (root.is_loaded, root.turn_since) = (old_root.is_loaded, old_root.turn_since);
    (root.mailbox, root.jobs) = (mem::take(&mut old_root.mailbox), mem::take(&mut old_root.jobs));
    root.goal = mem::take(&mut old_root.goal);
    broken.inbox_copy.follow(true, &root.mailbox);
    task.inbox_copy = InboxCopy::unchecked(broken.inbox_copy.messages(&root.mailbox), io.now);
    (task.storage, task.limits, task.times) = (broken.storage, broken.limits, broken.times);
    (task.signals, task.leftovers, task.trace, task.shown) =
        (broken.signals, broken.leftovers, broken.trace, broken.shown);
    task.times.next_tick = None;
    closing::end_turns_and_park(task, pause, io);
    restart::ask_for_log(task, io);
}
