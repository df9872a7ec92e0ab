//! What happens when a task goes wrong with nobody watching: failed requests, cut-off answers and loops.

use super::pause;
use crate::api::host::{Effect, Failure, Verdict};
use crate::api::intent::Strength;
use crate::api::view::Cause;
use crate::engine::io::Io;
use crate::engine::record::Trigger;
use crate::engine::state::retries::Remedy;
use crate::engine::state::task::Task;
use crate::{model_text, words};

const REPEATED_CALL_LIMIT: usize = 300;

/// A retry goes back to the request's gate, and waits there for its time or for the resume.
pub fn request_failed(task: &mut Task, index: usize, failure: &Failure, io: &mut Io) -> Verdict {
    let is_attended = task.is_attended();
    let (id, agent) = task.tree.entry(index);
    match agent.retries.fail(failure, id, is_attended, io) {
        Remedy::None => Verdict::Pass,
        Remedy::Retry => Verdict::Rerun,
        Remedy::Pause(trigger) => {
            pause::ask_for(task, trigger, Strength::SafeWait, io);
            // No hold reaches into a program, where a retry would go round and round.
            if task.tree.gates_closed(index) { Verdict::Rerun } else { Verdict::Pass }
        }
    }
}

/// Ends the waits of a subtree's retries, and says whether there was one.
pub fn retry_now(task: &mut Task, top: usize) -> bool {
    !task.tree.is_paused(top)
        && task.tree.subtree(top).into_iter().filter(|&index| task.tree[index].retries.stop_waiting()).count() > 0
}

pub fn continue_cut_off_answer(task: &mut Task, index: usize, io: &mut Io) {
    let (id, agent) = task.tree.entry(index);
    if agent.retries.continue_answer(io) {
        // DSH disarms the goal when an answer is cut off.
        agent.goal.outlast_this_turn();
        let text = model_text::cut_off(&io.settings.templates);
        io.effects.push(Effect::Note { agent: id.clone(), text, wake: true });
    }
}

pub fn take_output(task: &mut Task, index: usize, call_id: &str, output: String, io: &mut Io) {
    let watches = io.settings.recovery.enabled && io.settings.recovery.pause_on_repetition && task.is_attended();
    let (id, agent) = task.tree.entry(index);
    let Some(call) = agent.calls.iter_mut().find(|call| call.id() == call_id && call.output().is_some()) else {
        return;
    };
    let is_looping = watches && agent.repetition.count(call.tool(), &output);
    call.keep_output(output);
    if is_looping {
        let view = call.view(id);
        let detail = words::clip(&format!("{} {}", view.name, view.detail), REPEATED_CALL_LIMIT);
        pause::ask_for(task, Trigger::new(Cause::Repetition, detail), Strength::SafeWait, io);
    }
}
