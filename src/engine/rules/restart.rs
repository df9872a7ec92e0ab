//! Taking a task up from its record, and correcting that by DSH's log, which may be ahead of it.

use std::mem;
use std::sync::Arc;

use serde_json::json;

use super::{choices, inbox, parking, processes, resume};
use crate::api::host::{Effect, Ending, LogTail};
use crate::api::intent::Choice;
use crate::api::service::ToolCall;
use crate::api::view::Cause;
use crate::engine::io::Io;
use crate::engine::record::{CONTINUE_WITHIN, Stored, StoredCall, StoredState};
use crate::engine::state::call::{Call, Decision};
use crate::engine::state::inbox_copy::InboxCopy;
use crate::engine::state::mailbox::Mailbox;
use crate::engine::state::parked::Parked;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;
use crate::settings::AfterRestart;

pub fn take_up(task: &mut Task, stored: Option<Stored>, is_locked: bool, io: &mut Io) {
    parking::forget(task, io.now);
    task.storage.take_up(stored.as_ref(), is_locked);
    task.limits.take_up(stored.as_ref().and_then(|stored| stored.record.limits.clone()));
    task.signals.take_up(stored.as_ref().map_or(&[], |stored| &stored.record.commands));
    let Some(Stored { record, written_at, problem }) = stored else { return };
    // Thousands of records may be only on show, so those are searched for no command that they do not name.
    if (is_locked && record.may_have_processes()) || !record.commands.is_empty() {
        task.leftovers.take_up(&record.commands);
    } else if is_locked && record.pause.is_some() {
        // The host may have died before it knew what the task had left running.
        task.leftovers.want_search();
    }
    task.times.began = written_at;
    task.tree[ROOT].turn_since = record.log_since;
    task.inbox_copy = InboxCopy::unchecked(record.messages, written_at);
    match (record.pause, record.running) {
        (Some(pause), _) => parking::park(task, pause, Parked::from_pause(problem)),
        (None, Some(pause)) => parking::park(task, pause, Parked::from_running_task()),
        (None, None) => {}
    }
    find_calls_at_breakpoints(task);
    ask_for_log(task, io);
}

pub fn ask_for_log(task: &Task, io: &mut Io) {
    let root = &task.tree[ROOT];
    if task.inbox_copy.as_unchecked().is_some() && task.storage.is_ours() && root.is_loaded {
        io.effects.push(Effect::ReadLog { agent: task.tree.id(ROOT).clone(), since: root.turn_since });
    }
}

/// Opens a task that DSH's death cut short, since only its log knows how far it got.
pub fn open_if_cut_short(task: &mut Task, io: &mut Io) {
    if task.storage.is_ours()
        && (task.parked.as_ref().is_some_and(Parked::needs_log_for_calls) || may_continue(task, io))
    {
        parking::open_session(task, io);
    }
}

/// What the log shows as done is done.
pub fn follow_log(task: &mut Task, tail: &LogTail, io: &mut Io) {
    let Some(unchecked) = task.inbox_copy.take_unchecked() else { return };
    task.limits.count_logged_answers(&tail.answers, io.now);
    let was_running = task.parked.as_mut().is_some_and(Parked::note_log_read);
    let has_open_turn = tail.answered_turn_at.is_some() && tail.last_activity_at == 0;
    if has_open_turn && (was_running || !task.is_parked()) {
        // The turn outlived the plugin.
        parking::forget(task, io.now);
    } else if was_running {
        take_calls_from_log(task, tail, io);
    } else if tail.answered_turn_at.is_some_and(|at| at > unchecked.written_at) {
        // The session went on while the plugin was off.
        parking::forget(task, io.now);
    }
    if task.is_parked() {
        // An interrupted call's result only says that it was aborted.
        let is_known_interrupted = |call: &Call| call.was_killed() && !call.is_in_flight();
        task.tree[ROOT].calls.retain(|call| is_known_interrupted(call) || !tail.finished_calls.contains(call.id()));
        task.tree.calls_mut().for_each(Call::orphan);
    }
    continue_if_safe(task, tail, io);
    inbox::restore(task, &unchecked, &tail.delivered_messages, io);
}

/// The session was deleted.
pub fn abandon(task: &mut Task, io: &mut Io) {
    processes::end_orphans(task, io);
    processes::forget_wishes(task, ROOT, |_| true, io);
    parking::forget(task, io.now);
    task.tree[ROOT].mailbox = Mailbox::default();
    task.limits.clear();
}

fn take_calls_from_log(task: &mut Task, tail: &LogTail, io: &Io) {
    let had_more_to_do = task.tree.has_subagents() || task.tree[ROOT].goal.goes_on();
    let root = &mut task.tree[ROOT];
    let plan = root.hold.plan().cloned().unwrap_or_default();
    if tail.ending == Ending::Stopped || (tail.ending == Ending::ByItself && !had_more_to_do) {
        root.calls.clear();
        // A message that has come for the task is still owed its turn.
        if plan.lead.is_none() {
            parking::forget(task, io.now);
        }
        return;
    }
    root.hold.pause_mut().into_iter().for_each(|pause| pause.began_no_sooner_than(tail.last_activity_at));
    let since = tail.last_activity_at;
    // The record of a running task names only the calls that the user has refused or answered.
    let recorded = mem::take(&mut root.calls);
    let from_log = |(tool, has_started): &(ToolCall, bool)| {
        let state = if *has_started { StoredState::Interrupted } else { StoredState::Held };
        let known = recorded.iter().find(|call| **call.tool() == *tool).map(|call| call.stored(true));
        Call::from_stored(known.unwrap_or_else(|| StoredCall::new(Arc::new(tool.clone()), state)), since)
    };
    root.calls = tail.open_calls.iter().map(from_log).collect();
    // Nothing says what a subagent's calls did, so its work as a whole counts as interrupted.
    for index in task.tree.indices().skip(1) {
        let (id, subagent) = task.tree.entry(index);
        let arguments = json!({ "prompt": subagent.title() }).to_string();
        let tool = ToolCall { name: "subagent".into(), arguments, call_id: id.clone() };
        subagent.calls.push(Call::from_stored(StoredCall::new(Arc::new(tool), StoredState::Interrupted), since));
    }
    find_calls_at_breakpoints(task);
    let decision = if plan.lead.is_some() { Some(Decision::Redirected) } else { plan.cover.map(Decision::Covered) };
    if let Some(decision) = decision {
        task.tree.calls_mut().filter(|call| call.is_held() || call.was_killed()).for_each(|call| call.decide(decision));
    } else if choices::any_needs_a_person(task, ROOT) {
        // The resume came before anyone knew of these calls.
        parking::take_back_resume(task, io.now);
    }
}

/// Neither DSH's log nor a record of format 1 says which they are.
fn find_calls_at_breakpoints(task: &mut Task) {
    for call in task.tree.calls_mut().filter(|call| call.is_held() && call.choice().is_none()) {
        if task.limits.breakpoint_for(call.tool()).is_some() {
            call.meet_breakpoint();
        }
    }
}

fn continue_if_safe(task: &mut Task, tail: &LogTail, io: &Io) {
    let is_recent = task.tree[ROOT].pause().is_some_and(|pause| io.now.saturating_sub(pause.since()) < CONTINUE_WITHIN);
    let has_progressed = task.times.continued.is_none_or(|at| tail.last_result_at > at);
    let has_unknown_outcome = task.tree.has_subagents() || task.tree[ROOT].calls.iter().any(Call::was_killed);
    if may_continue(task, io) && is_recent && has_progressed && !has_unknown_outcome {
        resume::unasked(task, ROOT, Choice::Rerun, false, io);
        if task.is_waking() {
            (task.times.continued, task.times.recovered) = (Some(io.now), Some(io.now));
        }
    }
}

fn may_continue(task: &Task, io: &Io) -> bool {
    let settings = &io.settings.recovery;
    settings.enabled
        && settings.after_restart == AfterRestart::Continue
        && task.is_parked()
        && task.tree[ROOT].pause().is_some_and(|pause| pause.causes().is_only(Cause::Restart))
}
