//! Asking for a pause, and stopping what it does not wait for.

use super::{parking, processes};
use crate::api::Millis;
use crate::api::checks::Feature;
use crate::api::host::Effect;
use crate::api::intent::Strength;
use crate::api::outcome::Outcome;
use crate::api::view::Cause;
use crate::engine::io::Io;
use crate::engine::record::{Trigger, Wish};
use crate::engine::state::call::Call;
use crate::engine::state::hold::Input;
use crate::engine::state::pause::Request;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;
use crate::engine::state::turn::Activity;

/// For a person or a plugin.
pub fn ask(task: &mut Task, index: usize, strength: Strength, resume_at: Option<Millis>, io: &mut Io) -> Outcome {
    if !task.is_parked() && !task.tree.can_be_held(index) {
        return Outcome::NothingToPause;
    }
    let index = if task.is_parked() { ROOT } else { index };
    let terms = |task: &Task| task.tree[index].pause().map(|it| (it.strength(), it.freezes(), it.causes().timer()));
    let before = terms(task);
    hold(task, index, Trigger { resume_at, ..Trigger::new(Cause::User, "") }, strength, io);
    if terms(task) == before { Outcome::AlreadyPaused } else { Outcome::PauseAsked }
}

/// Pauses the whole task for a cause of the plugin's own.
pub fn ask_for(task: &mut Task, trigger: Trigger, strength: Strength, io: &mut Io) {
    // Nothing could end a hold that is made after the plugin has stopped.
    if !io.closed || trigger.cause == Cause::Restart {
        hold(task, ROOT, trigger, strength, io);
    }
}

fn hold(task: &mut Task, index: usize, trigger: Trigger, strength: Strength, io: &mut Io) {
    parking::take_back_resume(task, io.now);
    // With no turn, only what outlived it is left to stop.
    let strength = if task.is_parked() && strength != Strength::Freeze { Strength::SafeWait } else { strength };
    let pause = task.tree[index].pause();
    let starts_freeze = strength == Strength::Freeze && pause.is_none_or(|pause| !pause.freezes());
    if starts_freeze || (pause.is_none() && trigger.cause != Cause::Restart) {
        task.leftovers.want_search();
    }
    if starts_freeze {
        processes::forget_wishes(task, index, |wish| wish == Wish::Running, io);
    }
    task.limits.set_stepping(false);
    task.step_hold(index, Input::Ask(Request { trigger, strength, at: io.now }), io.now);
}

/// Cuts the answer and kills the calls that the pauses over an agent do not wait for.
pub fn enforce(task: &mut Task, index: usize, io: &mut Io) {
    let pauses = || task.tree.pauses_over(index).map(|(_, pause)| pause);
    if pauses().next().is_none() {
        return;
    }
    let cuts = pauses().any(|pause| pause.cuts_answers()) && !io.checks.is_off(Feature::CutAnswers);
    let kill_at = pauses().filter_map(|pause| pause.kill_at()).min();
    let kills = kill_at.is_some_and(|at| at <= io.now);
    let (id, agent) = task.tree.entry(index);
    match agent.turn.activity() {
        Activity::Reasoning if cuts => {
            agent.turn.cut_short();
            io.effects.push(Effect::CutRequest { agent: id.clone() });
        }
        Activity::External if kills => agent.end_turn(id, true, io),
        Activity::Calling => {
            for call in agent.calls.iter_mut().filter(|call| call.can_be_killed()) {
                // A frozen call will not end by itself, so it gets no moment to.
                let is_forced = kills || (kill_at.is_some() && task.signals.has_frozen(call));
                if is_forced || task.signals.expiry(call).is_some_and(|at| at <= io.now) {
                    call.kill();
                    task.signals.end_aborted(call.marks(), io);
                    io.effects.push(Effect::KillCall { agent: id.clone(), call_id: call.id().clone() });
                }
            }
        }
        _ => {}
    }
}

/// An agent that waits for news of work which is paused must not take its timeout for an answer.
pub fn hold_up_waits(task: &mut Task, index: usize) {
    let is_paused = || task.tree.subtree(index).into_iter().any(|below| task.tree.is_paused(below));
    if task.tree[index].calls.iter().any(Call::waits_for_news) && is_paused() {
        task.tree[index].calls.iter_mut().for_each(Call::hold_up);
    }
}
