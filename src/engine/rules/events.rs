//! Keeps a task in step with what its agents do.

use std::sync::Arc;

use super::{cancel, closing, failures, inbox, limits, lost_turn, parking, redirect, restart};
use crate::api::checks::Feature;
use crate::api::host::{Abort, Ending, Event, Expected, Mail, Tokens};
use crate::api::service::ToolCall;
use crate::engine::io::Io;
use crate::engine::state::agent::{Agent, Sleep, let_go};
use crate::engine::state::call::Call;
use crate::engine::state::jobs::Jobs;
use crate::engine::state::mailbox::Mailbox;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;
use crate::engine::state::turn::Activity;
use crate::words;

const FAILURE_LIMIT: usize = 500;

/// Part of every step, and of no consequence to a task that nobody paused.
pub fn is_routine(task: &Task, event: &Event) -> bool {
    match event {
        Event::Replied { .. } => task.tree.agents().all(|agent| agent.retries.current().is_none()),
        Event::CaughtUp { .. } => task.tree.agents().all(|agent| agent.turn.expected().is_none()),
        Event::MessageLogged { .. } | Event::ResultLogged { .. } | Event::Output { .. } => true,
        _ => false,
    }
}

pub fn apply(task: &mut Task, index: usize, event: Event, io: &mut Io) {
    let is_parked = task.is_parked();
    let agent = &mut task.tree[index];
    match event {
        // The timer that this one overtook fires too, and must not start a second chain of them.
        Event::Tick { at } => _ = task.times.next_tick.take_if(|next| *next == at),
        Event::CaughtUp { ticket } => agent.turn.catch_up(ticket),
        Event::Loaded { inbox, .. } => {
            (agent.is_loaded, agent.mailbox) = (true, Mailbox::holding(inbox));
            restart::ask_for_log(task, io);
        }
        Event::LogRead(tail) => restart::follow_log(task, &tail, io),
        Event::LoadFailed { error } => parking::fail_to_open(task, error, io.now),
        Event::Deleted if !agent.is_loaded && task.storage.is_ours() => restart::abandon(task, io),
        Event::Deleted => {}
        Event::Jobs(jobs) => {
            // The notice of a job that has ended comes next, and a pause must not lapse before it.
            if agent.jobs.update(jobs) && !agent.turn.is_open() && !is_parked && limits::stops_next(task, index, io) {
                let (id, agent) = task.tree.entry(index);
                agent.turn.expect(Expected::Wake, id, io);
            }
        }
        Event::JobStarted { job_id, mark } => {
            agent.calls.iter_mut().for_each(|call| call.hand_over_command(&mark));
            agent.jobs.set_mark(job_id, mark);
        }
        Event::Inserted { mail, index: position } => inbox::insert(task, index, mail, position, io),
        Event::Discarded { id } => inbox::discard(task, index, &id),
        Event::Gone => gone(task, index, io),
        Event::Goal { armed } => agent.goal.follow_host(armed),
        // A parked task has no round to abort, so this is a person's wish.
        Event::GoalPaused if is_parked => agent.goal.rearm_at_next_step(false),
        Event::GoalPaused => {}
        Event::Running { .. } if is_parked => parking::refuse_wake(task, index, io),
        // A parked task's turns are over. What they still report would only blur its record.
        _ if is_parked => {}

        Event::ExternalStarted { label, .. } => {
            agent.is_loaded = true;
            agent.set_title(&label);
            agent.turn.enter(Activity::External, io.now);
        }
        Event::Rejoined { prompt, open_calls, ending } => rejoined(agent, prompt, open_calls, ending, io),
        Event::Output { call_id, output } => failures::take_output(task, index, &call_id, output, io),
        Event::Running { owner } => running(task, index, owner, io),
        Event::TurnStarted => {
            agent.turn_since = io.now;
            agent.cross_turns(Activity::Preparing, io.now);
            task.limits.store(io.now);
        }
        Event::Idle => idle(task, index, io),
        Event::Aborted(why) => aborted(task, index, why, io),
        // This DSH has not let us send the cut request again.
        Event::Failed { .. } if agent.turn.activity() == Activity::Cut => lost_turn::keep(task, io),
        Event::Failed { message } => agent.failure = Some(words::clip(&message, FAILURE_LIMIT)),
        Event::Claimed { id } => agent.claim(&id),
        Event::MessageLogged { id } => inbox::note_logged(task, index, id, io),
        _ if agent.turn.is_stopping() => {}

        Event::CutOff => failures::continue_cut_off_answer(task, index, io),
        Event::Replied { calls, tokens } => replied(task, index, calls, tokens, io),
        // It is at rest only if a gate comes before the retry.
        Event::BackingOff if io.checks.is_off(Feature::Pause) => {}
        Event::BackingOff => agent.turn.enter(Activity::BackingOff, io.now),
        Event::Asking { call_id } => agent.call(&call_id).into_iter().for_each(Call::ask),
        Event::ResultLogged { call_id } => {
            let position = agent.calls.iter().position(|call| *call.id() == call_id);
            let_go(position.and_then(|position| agent.calls.remove(position).leave_gate()), io);
        }
    }
}

fn rejoined(agent: &mut Agent, prompt: Option<Mail>, open_calls: Vec<(ToolCall, bool)>, ending: Ending, io: &Io) {
    agent.recall_prompt(prompt.map(Arc::new));
    agent.sleep = if ending == Ending::Stopped && !agent.turn.is_open() { Sleep::Asleep } else { Sleep::Awake };
    if agent.turn.is_open() && !open_calls.is_empty() {
        let call = |(tool, has_started)| match has_started {
            true => Call::already_running(Arc::new(tool), io.now),
            false => Call::planned(Arc::new(tool), io.now),
        };
        agent.calls = open_calls.into_iter().map(call).collect();
        agent.turn.enter(Activity::Calling, io.now);
    }
}

fn running(task: &mut Task, index: usize, owner: Option<String>, io: &mut Io) {
    let parent = task.tree.parent(index);
    let has_cancelled_parent = parent.is_some_and(|parent| task.tree[parent].sleep != Sleep::Awake);
    let agent = &mut task.tree[index];
    let is_asleep = agent.jobs.take_hush()
        || agent.sleep == Sleep::Asleep
        || (has_cancelled_parent && !agent.mailbox.has_persons_message());
    agent.turn.expect_nothing();
    agent.calls.clear();
    agent.turn.enter(Activity::Preparing, io.now);
    if is_asleep {
        return parking::refuse_wake(task, index, io);
    }
    (agent.sleep, agent.cancelled, agent.failure) = (Sleep::Awake, None, None);
    agent.turn_since = io.now;
    agent.owner = owner.clone().or(agent.owner.take());
    match parent {
        None => (task.times.began, task.times.recovered) = (io.now, task.times.continued.and(task.times.recovered)),
        Some(parent) => owner.and_then(|owner| task.tree[parent].call(&owner)).into_iter().for_each(Call::delegate),
    }
}

fn replied(task: &mut Task, index: usize, calls: Vec<ToolCall>, tokens: Tokens, io: &Io) {
    task.limits.spend_tokens(tokens);
    let agent = &mut task.tree[index];
    if agent.retries.succeed() {
        task.times.recovered = Some(io.now);
    }
    agent.mailbox.forget_claimed();
    agent.turn.take_sent_redirect();
    agent.calls = calls.into_iter().map(|tool| Call::planned(Arc::new(tool), io.now)).collect();
    agent.turn.enter(Activity::Calling, io.now);
    // Some models use the same call ids in every step.
    for child in task.tree.children(index).collect::<Vec<_>>() {
        task.tree[child].owner = None;
    }
}

fn idle(task: &mut Task, index: usize, io: &mut Io) {
    let (was_open, is_paused) = (task.tree[index].turn.is_open(), task.tree.is_paused(index));
    let has_worked = was_open || (task.tree.will_report(index) && is_paused);
    // A turn can be aborted unheard: before its first gate, or before the plugin was loaded.
    let had_waited_under_pause = index == ROOT && task.inbox_copy.is_kept() && task.tree[ROOT].mailbox.is_before_gate();
    if was_open && (is_paused || had_waited_under_pause) {
        let (id, agent) = task.tree.entry(index);
        agent.mailbox.put_back_claimed(id, io);
        if is_paused && !agent.mailbox.is_empty() {
            agent.turn.expect(Expected::Wake, id, io);
        }
    }
    // A subagent's report wakes its parent only after it has gone idle. One that DSH keeps sends none yet.
    let is_kept = !task.tree[index].mailbox.is_empty() || task.tree.children(index).next().is_some();
    let (id, agent) = task.tree.entry(index);
    agent.wind_down(io);
    agent.calls.clear();
    agent.cross_turns(Activity::Idle, io.now);
    if index != ROOT && has_worked && !is_kept {
        agent.turn.expect(Expected::Report, id, io);
    }
    redirect::lead_again_if_refused(task, index, io);
    task.limits.store(io.now);
}

fn aborted(task: &mut Task, index: usize, why: Abort, io: &mut Io) {
    if !task.tree[index].turn.is_open() || (why == Abort::SignedOut && lost_turn::keep_after_sign_out(task, io)) {
        return;
    }
    let (id, agent) = task.tree.entry(index);
    if why == Abort::Disposed && index == ROOT && task.storage.record().is_some() {
        closing::close(task, true, io);
    } else if agent.hold.closes_gates() {
        cancel::cancel(task, index, false, io);
    } else {
        agent.turn.drop_redirect();
        agent.wind_down(io);
        agent.mailbox.drop_own_turns(id, io);
    }
}

fn gone(task: &mut Task, index: usize, io: &mut Io) {
    if index == ROOT && !task.storage.is_empty() {
        closing::close(task, true, io);
    }
    let is_parked = task.is_parked();
    let agent = &mut task.tree[index];
    (agent.is_loaded, agent.jobs) = (false, Jobs::default());
    if is_parked {
        return;
    }
    agent.wind_down(io);
    if index == ROOT {
        let turn_since = agent.turn_since;
        *agent = Agent::default();
        agent.turn_since = turn_since;
    } else {
        task.tree.remove(index);
    }
}
