//! Which of a task's commands should stand still or end, and whose each leftover is.

use crate::api::host::Spawning;
use crate::engine::io::Io;
use crate::engine::orders::Signalled;
use crate::engine::record::Wish;
use crate::engine::state::call::Call;
use crate::engine::state::leftovers::Leftover;
use crate::engine::state::marks::Prefix;
use crate::engine::state::task::Task;
use crate::engine::state::tree::{ROOT, Tree};

/// Returns the mark for a command that a call is about to start.
pub fn mark(task: &mut Task, index: usize, spawning: &Spawning, io: &mut Io) -> String {
    let prefix = task.prefix_of_agent(index, io);
    task.signals.set_grace(spawning.grace_ms);
    task.leftovers.note_command_started();
    let Some(call) = task.tree[index].call(&spawning.call_id) else { return prefix.fresh_mark(io) };
    let mark = prefix.of_call(call.tool()).fresh_mark(io);
    call.add_command(mark.clone(), spawning.timeout_ms.map(|timeout| io.now + timeout));
    if call.is_being_killed() {
        task.signals.end_aborted(call.marks(), io);
    }
    mark
}

/// Ends a turn, and makes sure that nothing of its commands stays behind.
pub fn end_turn(task: &mut Task, index: usize, keep_inbox: bool, io: &mut Io) {
    let (id, agent) = task.tree.entry(index);
    agent.calls.iter().for_each(|call| task.signals.end_aborted(call.marks(), io));
    agent.end_turn(id, keep_inbox, io);
}

/// Ends what still runs of a parked task's interrupted calls, so that nothing runs twice at once.
pub fn end_orphans(task: &mut Task, io: &Io) {
    for index in task.tree.indices() {
        for at in 0..task.tree[index].calls.len() {
            if task.tree[index].calls[at].give_up_orphans() {
                let prefix = prefix_of_call(task, index, &task.tree[index].calls[at], io);
                task.leftovers.condemn(prefix).iter().for_each(|mark| task.signals.end_leftover(mark, io.now));
            }
        }
    }
}

pub fn forget_wishes(task: &mut Task, top: usize, is_forgotten: impl Fn(Wish) -> bool, io: &Io) {
    let subtree = || task.tree.subtree(top).into_iter().map(|index| task.prefix_of_agent(index, io)).collect();
    let prefixes: Option<Vec<_>> = (top != ROOT).then(subtree);
    let is_below = |mark: &str| prefixes.as_ref().is_none_or(|all| all.iter().any(|prefix| prefix.covers(mark)));
    task.signals.forget_wishes(|mark, wish| is_below(mark) && is_forgotten(wish));
}

/// Orders the signals and the search that the task's state calls for.
pub fn plan(task: &mut Task, io: &Io) {
    rejoin_leftovers(task, io);
    if task.storage.is_ours() {
        let (frozen, watched) = (wanted_frozen(task, io), watched(&task.tree).cloned().collect::<Vec<_>>());
        task.signals.plan(&frozen.iter().collect::<Vec<_>>(), &watched.iter().collect::<Vec<_>>(), io.now);
    }
    let is_at_rest = task.tree.agents().any(|agent| agent.pause().is_some()) || !task.tree.is_active(ROOT);
    let tracked: Vec<_> = watched(&task.tree).chain(task.signals.ending_marks()).collect();
    if task.leftovers.start_search(&tracked, is_at_rest && !io.closed, io.now) {
        task.signals.search(task.prefix(io).as_str());
    }
}

pub fn finish(task: &mut Task, mark: &str, result: Signalled, io: &Io) {
    task.signals.finish(mark, &result, io.now);
    if let Signalled::Found(sightings) = result {
        let tracked: Vec<_> = watched(&task.tree).chain(task.signals.ending_marks()).collect();
        let condemned = task.leftovers.finish_search(sightings, &tracked);
        condemned.iter().for_each(|mark| task.signals.end_leftover(mark, io.now));
    }
}

/// The leftovers of an agent. Those of a subagent that has gone are the session's.
pub fn leftovers_of<'a>(task: &'a Task, index: usize, io: &'a Io) -> impl Iterator<Item = &'a Leftover> {
    let owner = move |mark| task.tree.indices().find(|&index| task.prefix_of_agent(index, io).covers(mark));
    task.leftovers.all().iter().filter(move |leftover| owner(&leftover.mark).unwrap_or(ROOT) == index)
}

/// What still runs of a call that its host's end interrupted.
pub fn orphans_of<'a>(
    task: &'a Task,
    index: usize,
    call: &Call,
    io: &Io,
) -> impl Iterator<Item = &'a Leftover> + use<'a> {
    let may_have_any = task.is_parked() && call.was_killed() && !task.leftovers.all().is_empty();
    let prefix = may_have_any.then(|| prefix_of_call(task, index, call, io));
    task.leftovers
        .all()
        .iter()
        .filter(move |leftover| prefix.as_ref().is_some_and(|prefix| leftover.is_of_call(prefix)))
}

/// A call with its agent's own id stands for all the work of a subagent whose calls are unknown.
fn prefix_of_call(task: &Task, index: usize, call: &Call, io: &Io) -> Prefix {
    let agent = task.prefix_of_agent(index, io);
    if call.id() == task.tree.id(index) { agent } else { agent.of_call(call.tool()) }
}

/// The commands that DSH waits for.
fn watched(tree: &Tree) -> impl Iterator<Item = &String> {
    tree.agents().flat_map(|agent| {
        agent.calls.iter().flat_map(Call::marks).chain(agent.jobs.running_commands().map(|(_, mark)| mark))
    })
}

fn wanted_frozen(task: &Task, io: &Io) -> Vec<String> {
    let mut frozen = Vec::new();
    for index in task.tree.indices() {
        let agent = &task.tree[index];
        let mut holds = task.tree.reach(index).filter_map(|above| task.tree[above].hold.pause_even_if_released());
        let freezes = holds.any(|pause| pause.freezes());
        let calls = agent.calls.iter().filter(|call| freezes && call.is_working() && !call.is_program());
        let jobs = agent.jobs.running_commands().map(|(_, mark)| mark);
        let jobs = jobs.chain(leftovers_of(task, index, io).map(|leftover| &leftover.mark));
        let is_wanted = |mark: &&String| task.signals.wish_for(mark).map_or(freezes, |wish| wish == Wish::Frozen);
        frozen.extend(calls.flat_map(Call::marks).chain(jobs.filter(is_wanted)).cloned());
    }
    frozen
}

/// After a reload of the plugin, DSH still has the calls and jobs that its earlier self had marked.
fn rejoin_leftovers(task: &mut Task, io: &Io) {
    if task.leftovers.all().is_empty() {
        return;
    }
    for index in task.tree.indices() {
        let prefix = task.prefix_of_agent(index, io);
        let agent = &mut task.tree[index];
        task.leftovers.hand_over(|leftover| {
            if let Some(id) = leftover.job_id.as_ref().filter(|id| agent.jobs.runs(id, leftover.started_at)) {
                agent.jobs.set_mark(id.clone(), leftover.mark.clone());
                return true;
            }
            let is_its = |call: &&mut Call| {
                call.is_running() && call.marks().is_empty() && leftover.is_of_call(&prefix.of_call(call.tool()))
            };
            agent.calls.iter_mut().find(is_its).map(|call| call.add_command(leftover.mark.clone(), None)).is_some()
        });
    }
}
