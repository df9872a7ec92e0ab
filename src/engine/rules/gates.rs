//! The gates: where an agent or a call waits for a hold to end.

use super::{failures, limits, parking};
use crate::api::Ticket;
use crate::api::host::{Effect, Gate, Verdict};
use crate::engine::io::Io;
use crate::engine::state::agent::let_go;
use crate::engine::state::call::{Call, Ended};
use crate::engine::state::task::Task;
use crate::engine::state::turn::Activity;

#[derive(Debug, PartialEq)]
pub enum Passage {
    Now(Verdict),
    /// `Effect::Release` brings the verdict.
    Later(Ticket),
}

pub const PASS: Passage = Passage::Now(Verdict::Pass);

pub fn arrive(task: &mut Task, index: usize, gate: Gate, io: &mut Io) -> Passage {
    if task.is_parked() {
        parking::refuse_wake(task, index, io);
        return PASS;
    }
    let agent = &mut task.tree[index];
    if agent.turn.is_stopping() {
        if let Gate::End { call_id, .. } = gate {
            agent.calls.retain(|call| *call.id() != call_id);
        }
        return PASS;
    }
    let find = |id: &str, fits: fn(&Call) -> bool| agent.calls.iter().position(|call| call.id() == id && fits(call));
    let call = match gate {
        Gate::Step => {
            // An answer that the output limit cut off leaves calls that DSH never makes.
            agent.calls.clear();
            return wait_unless(pass_step(task, index, io), task, index, Activity::AtStep, io);
        }
        Gate::Request => return wait_unless(pass_request(task, index, io), task, index, Activity::AtRequest, io),
        Gate::Failure(failure) => return Passage::Now(failures::request_failed(task, index, &failure, io)),
        Gate::Inner { call, program } => limits::check_inner_call(task, index, call, program, io),
        Gate::Admit { call_id } => {
            find(&call_id, Call::is_planned).inspect(|&at| limits::check_breakpoints(task, index, at, io))
        }
        Gate::Start { call_id } => find(&call_id, |_| true).inspect(|&at| task.tree[index].calls[at].come_to_start()),
        Gate::Answer { call_id, answer } => {
            find(&call_id, Call::is_asking).inspect(|&at| task.tree[index].calls[at].take_answer(answer))
        }
        Gate::End { call_id, failed, timed_out } => {
            let Some(at) = find(&call_id, |_| true) else { return PASS };
            match end_call(task, index, at, failed, timed_out, io) {
                Ended::Interrupted | Ended::HeldUp => Some(at),
                Ended::Skipped(verdict) => return Passage::Now(verdict),
                // Behind another call, a result is not logged at once, and a crash could lose it.
                Ended::Finished if at > 0 || io.settings.recovery.pause_on_repetition => {
                    return Passage::Now(Verdict::Report);
                }
                Ended::Finished => return PASS,
            }
        }
    };
    // A call that the model did not make is part of something else that is waited for.
    let Some(at) = call else { return PASS };
    pass_call(task, index, at, io).map(Passage::Now).unwrap_or_else(|| {
        let ticket = io.ticket();
        task.tree[index].calls[at].wait(ticket);
        Passage::Later(ticket)
    })
}

/// Lets go whatever stands at a gate that has opened.
pub fn open(task: &mut Task, io: &mut Io) {
    for index in task.tree.indices() {
        let released = match task.tree[index].turn.activity() {
            Activity::AtStep(ticket) => pass_step(task, index, io).map(|verdict| (ticket, verdict)),
            Activity::AtRequest(ticket) => pass_request(task, index, io).map(|verdict| (ticket, verdict)),
            _ => None,
        };
        io.effects.extend(released.map(|(ticket, verdict)| Effect::Release { ticket, verdict }));
        for at in 0..task.tree[index].calls.len() {
            if task.tree[index].calls[at].is_at_gate()
                && let Some(verdict) = pass_call(task, index, at, io)
            {
                let ticket = task.tree[index].calls[at].leave_gate();
                io.effects.extend(ticket.map(|ticket| Effect::Release { ticket, verdict }));
            }
        }
        task.tree[index].calls.retain(|call| call.program().is_none() || call.is_at_gate());
    }
}

fn wait_unless(
    verdict: Option<Verdict>,
    task: &mut Task,
    index: usize,
    at: fn(Ticket) -> Activity,
    io: &mut Io,
) -> Passage {
    verdict.map(Passage::Now).unwrap_or_else(|| {
        let ticket = io.ticket();
        task.tree[index].turn.enter(at(ticket), io.now);
        Passage::Later(ticket)
    })
}

fn pass_step(task: &mut Task, index: usize, io: &mut Io) -> Option<Verdict> {
    if task.tree.gates_closed(index) || !limits::spend_step(task, index, io) {
        return None;
    }
    let (id, agent) = task.tree.entry(index);
    agent.turn.enter(Activity::Preparing, io.now);
    agent.mailbox.pass_gate();
    agent.goal.start_step(id, io);
    Some(agent.turn.send_redirect().map_or(Verdict::Pass, |message_id| Verdict::Redirect { message_id }))
}

fn pass_request(task: &mut Task, index: usize, io: &mut Io) -> Option<Verdict> {
    if task.tree.gates_closed(index) || !task.tree[index].retries.may_send(io.now) {
        return None;
    }
    task.tree[index].turn.enter(Activity::Reasoning, io.now);
    limits::note_work_started(task, io);
    Some(Verdict::Pass)
}

fn pass_call(task: &mut Task, index: usize, at: usize, io: &mut Io) -> Option<Verdict> {
    if task.tree.gates_closed(index) {
        return None;
    }
    let call = &mut task.tree[index].calls[at];
    let was_running = call.is_running();
    let Some(verdict) = call.pass(io) else {
        limits::pause_for_unseen_breakpoint(task, index, at, io);
        return None;
    };
    if call.is_running() && !was_running {
        limits::note_work_started(task, io);
    }
    Some(verdict)
}

fn end_call(task: &mut Task, index: usize, at: usize, failed: bool, timed_out: bool, io: &mut Io) -> Ended {
    if timed_out && task.tree[index].calls[at].is_held_up() {
        return Ended::HeldUp;
    }
    // Once the pause is being lifted, nobody could choose what becomes of an interrupted call.
    let expired_while_frozen =
        timed_out && task.tree.is_paused(index) && task.signals.has_frozen(&task.tree[index].calls[at]);
    let calls = &mut task.tree[index].calls;
    if calls[at].is_program() {
        let program = calls[at].id().clone();
        // A program's inner calls come after it in the list, so `at` stays right.
        let inner = calls.extract_if(.., |call| call.program() == Some(&program));
        let_go(inner.filter_map(|mut call| call.leave_gate()), io);
    }
    let_go(calls[at].leave_gate(), io);
    calls[at].end(failed, expired_while_frozen, io)
}
