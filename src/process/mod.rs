//! Stops, continues and kills the processes of a tool call.
//!
//! Each call's commands carry a mark in their environment. `census` works out whose a process is, `system` is all
//! that differs between platforms, and this file decides what to send and in which order. Everything here blocks.

mod census;
mod system;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use self::census::{Census, Member};
pub use self::system::PROVABLE;
use self::system::{Identity, Signal, State};

/// Holds a call's mark. DSH only takes names that begin with `DSH_`.
pub const VARIABLE: &str = "DSH_TASK_CONTROL_CALL";

/// How long processes get to stop, and then again to die.
const DEADLINE: Duration = Duration::from_secs(2);
/// How long to wait for a process that is stuck in the kernel. It will stop before it runs any code of its own.
const PATIENCE: Duration = Duration::from_millis(20);
const BETWEEN_PASSES: Duration = Duration::from_micros(200);

/// What a freeze did for one mark.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frozen {
    pub stopped: usize,
    /// These refused the signal, as another user's do, or did not stop in time.
    pub running: usize,
}

/// What the marks alone cannot tell: who was stopped before a freeze, and whose a process is once the relatives that
/// proved it have died. A mark stays in here from its freeze until its thaw or kill.
#[derive(Default)]
pub struct Memory(Mutex<HashMap<Identity, Remembered>>);

struct Remembered {
    mark: String,
    stopped_before: bool,
}

/// Returns once the marks' processes stand still, with an answer for each mark. It may be repeated.
pub fn freeze(marks: &[&str], memory: &Memory) -> Vec<Frozen> {
    let mut census = memory.census(marks);
    stop(&mut census);
    let mut frozen = vec![Frozen::default(); marks.len()];
    let mut remembered = memory.lock();
    for member in census.members() {
        let count = &mut frozen[member.mark];
        *if is_halted(member) { &mut count.stopped } else { &mut count.running } += 1;
        let stopped_before = member.signalled.is_none() && member.process.state == State::Stopped;
        let entry = remembered.entry(member.process.identity);
        entry.or_insert_with(|| Remembered { mark: marks[member.mark].into(), stopped_before }).stopped_before &=
            stopped_before;
    }
    frozen
}

/// Notes the marks' processes while the relatives that prove them are still alive.
pub fn remember(marks: &[&str], memory: &Memory) {
    let mut census = memory.census(marks);
    census.update();
    let mut remembered = memory.lock();
    for member in census.members() {
        let known = || Remembered { mark: marks[member.mark].into(), stopped_before: false };
        remembered.entry(member.process.identity).or_insert_with(known);
    }
}

/// The marks alone are enough, as after a crash. It then also continues what was stopped before the freeze.
pub fn thaw(marks: &[&str], memory: &Memory) {
    wake(marks, memory);
    memory.forget(marks);
}

/// Thaws, but keeps the memory for the kill that follows.
pub fn wake(marks: &[&str], memory: &Memory) {
    let mut census = memory.census(marks);
    census.allow_for_earlier_hosts();
    census.update();
    let remembered = memory.lock();
    // Children first: a shell must not wake to find its job stopped, and a parent that exits over a stopped process
    // group has the kernel hang that group up.
    for member in census.parents_first().into_iter().rev() {
        if !remembered.get(&member.process.identity).is_some_and(|known| known.stopped_before) {
            member.send(Signal::Continue);
        }
    }
}

/// Returns once the marks' processes are gone, frozen or not, with the number of survivors for each mark.
pub fn kill(marks: &[&str], memory: &Memory) -> Vec<usize> {
    let mut census = memory.census(marks);
    stop(&mut census);
    let start = Instant::now();
    while census.members().any(|member| !member.refused) && start.elapsed() < DEADLINE {
        // Children first, since a parent's death can have the kernel continue them.
        census.parents_first().into_iter().rev().for_each(|member| member.send(Signal::Kill));
        thread::sleep(BETWEEN_PASSES);
        census.update();
    }
    memory.forget(marks);
    let mut survivors = vec![0; marks.len()];
    census.members().for_each(|member| survivors[member.mark] += 1);
    survivors
}

/// Ends with a pass that began with every member halted and found no other: by then nobody is left to fork.
fn stop(census: &mut Census) {
    let start = Instant::now();
    let is_done = |member: &Member| member.refused || is_halted(member);
    let mut was_still = false;
    loop {
        let may_have_grown = census.update();
        let is_still = census.members().all(is_done);
        if (was_still && is_still && !may_have_grown) || start.elapsed() > DEADLINE {
            return;
        }
        was_still = is_still;

        // A shell with job control gives up on a job that it sees stop, so it has to stand still first.
        let moving = census.members().filter(|member| !is_done(member));
        let moving: HashMap<_, _> =
            moving.map(|Member { process, .. }| (process.identity.pid, process.group)).collect();
        for member in census.parents_first() {
            let process = member.process;
            let is_watched = moving.get(&process.parent).is_some_and(|group| *group != process.group);
            if !is_done(member) && (!is_watched || start.elapsed() > DEADLINE / 2) {
                member.send(Signal::Stop);
            }
        }
        if !is_still {
            thread::sleep(BETWEEN_PASSES);
        }
    }
}

fn is_halted(member: &Member) -> bool {
    match member.process.state {
        State::Stopped => true,
        State::Blocked => member.signalled.is_some_and(|since| since.elapsed() > PATIENCE),
        State::Running | State::Dead => false,
    }
}

impl Memory {
    fn census<'a>(&self, marks: &'a [&'a str]) -> Census<'a> {
        let index_of = |known: &Remembered| marks.iter().position(|mark| *mark == known.mark);
        let proven = self.lock().iter().filter_map(|(identity, known)| Some((*identity, index_of(known)?))).collect();
        Census::new(marks, proven)
    }

    fn forget(&self, marks: &[&str]) {
        self.lock().retain(|_, known| !marks.contains(&known.mark.as_str()));
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Identity, Remembered>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
