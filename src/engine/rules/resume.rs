//! Ending a pause: by a person, a plugin, a timer or "resume all". All build one plan, which `carry_out` follows.

use std::collections::BTreeMap;

use super::{choices, failures, parking, redirect};
use crate::api::intent::{Choice, ResumeOptions};
use crate::api::outcome::Outcome;
use crate::engine::io::Io;
use crate::engine::state::call::Decision;
use crate::engine::state::hold::{Input, ResumePlan};
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

/// For a person or a plugin, who sees the calls.
pub fn ask(task: &mut Task, top: usize, options: &ResumeOptions, io: &Io) -> Outcome {
    let confirmed = (options.confirm == Some(true) && options.choices.is_none()).then_some(Choice::Rerun);
    let cover = options.choice.or(confirmed);
    // The plan's cover is for calls that only DSH's log will show, which nobody has seen.
    let plan = ResumePlan { cover: cover.filter(|_| options.seen.is_none()), ..ResumePlan::default() };
    release(task, top, options, cover, plan, io)
}

/// With nobody looking at the calls: never an archived session, and never over a call that needs a person.
pub fn unasked(task: &mut Task, top: usize, for_held_calls: Choice, is_queued: bool, io: &Io) -> Outcome {
    match task.tree[top].pause() {
        Some(_) if task.is_archived(io) => Outcome::Archived,
        Some(_) if choices::any_needs_a_person(task, top) => Outcome::NeedsChoice,
        _ => {
            let options = ResumeOptions { choice: Some(for_held_calls), ..ResumeOptions::default() };
            release(task, top, &options, options.choice, ResumePlan { is_queued, ..ResumePlan::default() }, io)
        }
    }
}

pub fn release_due_causes(task: &mut Task, index: usize, io: &Io) {
    let pause = task.tree[index].hold.pause_mut().filter(|_| task.storage.is_ours());
    if pause.is_some_and(|pause| pause.release_due_causes(io.now)) {
        unasked(task, index, Choice::Rerun, false, io);
    }
}

fn release(
    task: &mut Task,
    top: usize,
    options: &ResumeOptions,
    cover: Option<Choice>,
    plan: ResumePlan,
    io: &Io,
) -> Outcome {
    if task.tree[top].pause().is_none() {
        return if failures::retry_now(task, top) { Outcome::Retrying } else { not_paused(task, top) };
    }
    let (has_landed, is_step) = (task.tree[top].hold.has_landed(), options.step == Some(true));
    // Withdrawing a pause runs the held calls, unless the user says otherwise.
    let with_held = (has_landed && !is_step) || options.choice.is_some() || options.choices.is_some();
    let calls = choices::offered(task, top, with_held);
    let named = match choices::named(task, &calls, options.choices.as_ref().unwrap_or(&BTreeMap::new())) {
        Ok(named) => named,
        Err(refusal) => return refusal,
    };
    let chosen = calls.iter().zip(&named).map(|(&(index, at), named)| {
        let call = &task.tree[index].calls[at];
        let is_seen = options.seen.as_ref().is_none_or(|seen| seen.contains(&call.key(task.tree.id(index))));
        named.or(call.choice()).or(cover.filter(|_| is_seen))
    });
    let Some(chosen) = chosen.collect::<Option<Vec<_>>>() else { return Outcome::NeedsChoice };

    choices::store_named(task, &calls, &named);
    for (&(index, at), &choice) in calls.iter().zip(&chosen) {
        task.tree[index].calls[at].decide(Decision::Covered(choice));
    }
    task.step_hold(top, Input::Release(plan), io.now);
    task.limits.set_stepping(is_step);
    failures::retry_now(task, top);
    let skipped = chosen.iter().filter(|&&choice| choice == Choice::Skip).count();
    if has_landed || !calls.is_empty() {
        Outcome::Resumed { run: calls.len() - skipped, skipped }
    } else {
        Outcome::Withdrawn
    }
}

fn not_paused(task: &Task, top: usize) -> Outcome {
    if task.tree.is_paused(top) {
        return Outcome::PausedFromAbove;
    }
    let paused = task.tree.subtree(top).into_iter().filter(|&index| task.tree[index].pause().is_some());
    Outcome::NotPaused { paused_subagents: paused.count() }
}

/// The hold is gone, and the gates are about to open.
pub fn carry_out(task: &mut Task, index: usize, plan: ResumePlan, io: &mut Io) {
    if task.is_parked() {
        debug_assert_eq!(index, ROOT, "a parked task has one hold");
        parking::wake(task, plan.lead.is_some(), io);
    }
    if let Some(message_id) = plan.lead {
        redirect::lead(task, index, message_id, io);
    }
}
