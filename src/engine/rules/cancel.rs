//! Cancelling a task, and keeping it cancelled.

use super::{inbox, parking, processes};
use crate::api::outcome::Outcome;
use crate::api::view::CancelReport;
use crate::engine::io::Io;
use crate::engine::state::agent::{Agent, Sleep};
use crate::engine::state::hold::Input;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

pub fn cancel(task: &mut Task, top: usize, clear: bool, io: &mut Io) -> Outcome {
    let is_parked = task.is_parked();
    if is_parked && top != ROOT {
        return Outcome::PausedFromAbove;
    }
    processes::forget_wishes(task, top, |_| true, io);
    let subtree = task.tree.subtree(top);
    let can_be_stopped = |agent: &Agent| agent.will_work() || agent.hold.closes_gates() || agent.awaits_job();
    if !subtree.iter().any(|&index| can_be_stopped(&task.tree[index])) {
        return cancel_nothing(task, top, clear, io);
    }

    let mut report = CancelReport { at: io.now, ..CancelReport::default() };
    for &index in &subtree {
        task.step_hold(index, Input::End, io.now);
        let (id, agent) = task.tree.entry(index);
        let killed = agent.calls.iter().filter(|call| call.is_working() || call.was_killed());
        report.killed.extend(killed.map(|call| call.view(id)));
        report.stopped_subagents += usize::from(index != top && (is_parked || agent.turn.is_open()));
        agent.goal.disarm(id, io);
        agent.turn.drop_redirect();
        agent.turn.expect_nothing();
        agent.sleep = Sleep::Asleep;
        if !is_parked {
            processes::end_turn(task, index, index == ROOT, io);
        }
    }
    if is_parked {
        processes::end_orphans(task, io);
        parking::unpark(task, io.now);
    }
    if top == ROOT {
        let (id, root) = task.tree.entry(ROOT);
        root.mailbox.put_back_claimed(id, io);
        root.mailbox.drop_own_turns(id, io);
        root.mailbox.defer_notices(id, io);
        report.dropped_messages = if clear { inbox::drop_all(task, io) } else { 0 };
        report.kept_messages = inbox::count_waiting(task, ROOT);
    }
    task.tree[top].cancelled = Some(report.clone());
    Outcome::Cancelled(report)
}

fn cancel_nothing(task: &mut Task, top: usize, clear: bool, io: &mut Io) -> Outcome {
    let dropped_messages = if clear && top == ROOT { inbox::drop_all(task, io) } else { 0 };
    match &mut task.tree[top].cancelled {
        Some(_) if dropped_messages == 0 => return Outcome::AlreadyCancelled,
        Some(report) => (report.kept_messages, report.dropped_messages) = (0, dropped_messages),
        None => {}
    }
    Outcome::NothingToCancel { dropped_messages }
}

pub fn dismiss(task: &mut Task, index: usize) -> Outcome {
    let agent = &mut task.tree[index];
    (agent.cancelled, agent.failure) = (None, None);
    Outcome::Dismissed
}
