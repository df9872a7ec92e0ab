//! Which calls the user can run or skip, and storing what they chose.

use std::collections::BTreeMap;

use crate::api::intent::Choice;
use crate::api::outcome::Outcome;
use crate::engine::state::call::{Call, Decision};
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;

/// An agent's index, and a call's among its calls.
pub type CallIndex = (usize, usize);

/// The calls that resuming `top` runs or skips by choice, in order. A subagent's held calls need none.
pub fn offered(task: &Task, top: usize, with_held: bool) -> Vec<CallIndex> {
    let is_offered = |index: usize, call: &Call| {
        let is_held = call.is_held() && ((with_held && index == ROOT) || call.choice().is_some());
        let needs_consent = call.was_killed() || (call.is_at_breakpoint() && call.is_held());
        (is_held || needs_consent) && !task.tree[index].turn.is_stopping()
    };
    let calls = |index: usize| task.tree[index].calls.iter().enumerate().map(move |(at, call)| (index, at, call));
    let calls = task.tree.resumed_with(top).into_iter().flat_map(calls);
    calls.filter(|&(index, _, call)| is_offered(index, call)).map(|(index, at, _)| (index, at)).collect()
}

/// Only a person who looks at it may run an interrupted call, or one at a breakpoint.
pub fn any_needs_a_person(task: &Task, top: usize) -> bool {
    let needs_a_person = |call: &Call| call.needs_consent() && !call.is_skipped();
    offered(task, top, false).into_iter().any(|(index, at)| needs_a_person(&task.tree[index].calls[at]))
}

/// The choice that `choices` names for each of `calls`, or the name that fits none of them.
pub fn named(
    task: &Task,
    calls: &[CallIndex],
    choices: &BTreeMap<String, Choice>,
) -> Result<Vec<Option<Choice>>, Outcome> {
    let names = |&(index, at): &CallIndex| {
        let call = &task.tree[index].calls[at];
        [call.key(task.tree.id(index)), call.id().clone()]
    };
    let names: Vec<_> = calls.iter().map(names).collect();
    match choices.keys().find(|name| !names.as_flattened().contains(name)) {
        Some(unknown) => Err(Outcome::UnknownCall(unknown.clone())),
        None => Ok(names.iter().map(|names| names.iter().find_map(|name| choices.get(name).copied())).collect()),
    }
}

/// Stores choices, and leaves the task paused.
pub fn choose(task: &mut Task, top: usize, choices: &BTreeMap<String, Choice>) -> Outcome {
    let calls = match task.tree[top].pause() {
        Some(_) => offered(task, top, true),
        None if task.tree.is_paused(top) => return Outcome::PausedFromAbove,
        None => Vec::new(),
    };
    match named(task, &calls, choices) {
        Ok(named) => {
            store_named(task, &calls, &named);
            Outcome::Chosen
        }
        Err(refusal) => refusal,
    }
}

pub fn store_named(task: &mut Task, calls: &[CallIndex], named: &[Option<Choice>]) {
    for (&(index, at), choice) in calls.iter().zip(named) {
        choice.iter().for_each(|&choice| task.tree[index].calls[at].decide(Decision::Named(choice)));
    }
}
