//! A person's message to a paused task: what had started finishes, no held call runs, and the next request has it.

use super::processes;
use crate::api::host::{Answer, Effect, Expected};
use crate::engine::io::Io;
use crate::engine::state::call::{Call, Decision};
use crate::engine::state::hold::{Input, ResumePlan};
use crate::engine::state::task::Task;
use crate::engine::state::turn::Activity;

/// Call it for a pause that has landed.
pub fn begin_if_due(task: &mut Task, top: usize, io: &mut Io) {
    let Some(message_id) = task.tree[top].pause().and_then(|pause| pause.redirect()).cloned() else { return };
    if !task.is_parked() && let_started_work_finish(task, top, io) {
        task.step_hold(top, Input::Loosen, io.now);
        return;
    }
    for index in task.tree.resumed_with(top) {
        let waiting = task.tree[index].calls.iter_mut().filter(|call| call.is_held() || call.was_killed());
        waiting.for_each(|call| call.decide(Decision::Redirected));
    }
    task.step_hold(top, Input::Release(ResumePlan { lead: Some(message_id), ..ResumePlan::default() }), io.now);
}

/// Hands over the answers that the user gave. Says whether those or a frozen command have to be waited for.
fn let_started_work_finish(task: &mut Task, top: usize, io: &mut Io) -> bool {
    // A pause further up still holds all of it.
    if task.tree.pauses_over(top).count() > 1 {
        return false;
    }
    let mut has_any = false;
    for index in task.tree.resumed_with(top) {
        for call in &mut task.tree[index].calls {
            has_any |= call.is_working() && task.signals.has_frozen(call);
            if !(call.is_asking() && call.is_at_gate()) {
                continue;
            }
            if call.answer() == Some(&Answer::Approved) {
                call.decide(Decision::Redirected);
            }
            let released = call.leave_gate().zip(call.pass(io));
            io.effects.extend(released.map(|(ticket, verdict)| Effect::Release { ticket, verdict }));
            has_any = true;
        }
    }
    has_any
}

/// Makes the message part of the agent's very next request.
pub fn lead(task: &mut Task, index: usize, message_id: String, io: &mut Io) {
    task.limits.set_stepping(false);
    let agent = &mut task.tree[index];
    agent.turn.redirect_to(message_id.clone());
    let reaches_next_step = match agent.turn.activity() {
        Activity::AtStep(_) => true,
        Activity::Calling => !agent.calls.iter().any(|call| call.awaits_answer() || Call::is_running(call)),
        _ => false,
    };
    if reaches_next_step {
        return;
    }
    // A retried request takes no new message, and a question or a subagent would have to end first.
    if agent.turn.is_open() {
        agent.goal.outlast_this_turn();
        processes::end_turn(task, index, true, io);
    }
    let (id, agent) = task.tree.entry(index);
    agent.mailbox.claim_for_same_step();
    agent.mailbox.put_back_claimed(id, io);
    start_turn_with(task, index, message_id, io);
}

/// Another plugin has rejected the step that took the message, and has put that back.
pub fn lead_again_if_refused(task: &mut Task, index: usize, io: &mut Io) {
    let agent = &mut task.tree[index];
    let sent = agent.turn.take_sent_redirect();
    if let Some(message_id) = sent.filter(|id| agent.mailbox.waiting().any(|mail| mail.id == *id)) {
        start_turn_with(task, index, message_id, io);
    }
}

fn start_turn_with(task: &mut Task, index: usize, message_id: String, io: &mut Io) {
    let (id, agent) = task.tree.entry(index);
    io.effects.push(Effect::Lead { agent: id.clone(), message_id });
    agent.turn.expect(Expected::Wake, id, io);
}
