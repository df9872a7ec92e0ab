//! Finds, stops, continues and ends the processes of a tool call.
//!
//! Each command carries a mark in its environment. `scan` reads the machine, `ownership` works out whose a process is,
//! `system` is all that differs between platforms, and this file decides what to send and in which order. Everything
//! here blocks, and works on the marks of an earlier host too.

mod environment;
mod found;
mod launches;
mod memory;
mod ownership;
mod probe;
mod scan;
mod strangers;
mod system;
#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::collections::{HashMap, HashSet};
use std::thread;
use std::time::{Duration, Instant};

pub use self::environment::VARIABLE;
pub use self::found::{Found, find};
pub use self::memory::Memory;
use self::memory::{Note, Stopper};
use self::ownership::table::Standing;
use self::scan::{Member, Scan, Wanted};
pub use self::strangers::strangers_in;
use self::system::{Signal, State};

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

/// Who is asked to end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whom {
    /// For a command that no DSH looks after any more.
    All,
    /// For a call that DSH is aborting: those that were noted before the abort, and that DSH's own signal misses.
    Escaped,
}

/// Returns once the marks' processes stand still, with an answer for each mark. It may be repeated.
pub fn freeze(marks: &[&str], memory: &Memory) -> Vec<Frozen> {
    let mut scan = Scan::new(Wanted::Marks(marks), memory);
    stop(&mut scan);
    let mut frozen = vec![Frozen::default(); marks.len()];
    for member in scan.own() {
        let count = &mut frozen[member.mark];
        *if is_halted(member) { &mut count.stopped } else { &mut count.running } += 1;
    }
    // What stands still under a mark that this host has not frozen may be an earlier host's freeze.
    let moved: HashSet<_> = scan.own().filter(|member| member.signalled.is_some()).map(|member| member.mark).collect();
    note(&scan, memory, |member, earlier| match (member.signalled, member.process.state) {
        (Some(_), _) => Some(Stopper::Freeze),
        (None, State::Stopped) if member.standing.is_own() => {
            earlier.or(Some(if moved.contains(&member.mark) { Stopper::SomebodyElse } else { Stopper::Freeze }))
        }
        (None, _) => earlier,
    });
    frozen
}

/// Freezes what an earlier host may have stopped in part. Nobody knows who stopped which, so a thaw continues all.
pub fn refreeze(marks: &[&str], memory: &Memory) -> Vec<Frozen> {
    let frozen = freeze(marks, memory);
    memory.forget(marks);
    frozen
}

/// Notes the marks' processes while the relatives that prove them are still alive.
pub fn remember(marks: &[&str], memory: &Memory) {
    note(&Scan::once(Wanted::Marks(marks), memory), memory, |_, earlier| earlier);
}

/// The marks alone are enough, as after a crash. It then also continues what was stopped before the freeze.
pub fn thaw(marks: &[&str], memory: &Memory) {
    wake(marks, memory);
    memory.forget(marks);
}

/// Thaws, but keeps the memory for the kill that follows.
pub fn wake(marks: &[&str], memory: &Memory) {
    carry_on(&mut Scan::once(Wanted::Marks(marks), memory), |stopper| stopper != Some(Stopper::SomebodyElse));
}

/// Sends TERM, and continues what is stopped so that it can act on it. It does not wait.
pub fn terminate(marks: &[&str], whom: Whom, memory: &Memory) {
    let mut scan = Scan::once(Wanted::Marks(marks), memory);
    let has_escaped = |Member { process, standing, .. }: &&Member| {
        let is_in_group = *standing == Standing::InCall && process.group == process.session;
        scan.notes.contains_key(&process.identity) && !is_in_group && !system::is_in_scope_of_dsh(process.identity.pid)
    };
    let due = scan.own().filter(|member| whom == Whom::All || has_escaped(member));
    let due: HashSet<_> = due.map(|member| member.process.identity).collect();
    // Parents first, or a script would take its child's death as the cue for its next line.
    for member in scan.own_parents_first().filter(|member| due.contains(&member.process.identity)) {
        member.send(Signal::Terminate);
    }
    carry_on(&mut scan, |_| true);
}

/// How many of each mark's own processes live. A mark that has none is forgotten.
pub fn alive(marks: &[&str], memory: &Memory) -> Vec<usize> {
    let counts = Scan::once(Wanted::Marks(marks), memory).count_own();
    let ended: Vec<_> = marks.iter().zip(&counts).filter(|(_, count)| **count == 0).map(|(mark, _)| *mark).collect();
    memory.forget(&ended);
    counts
}

/// Returns once the marks' processes are gone, frozen or not, with the number of survivors for each mark.
pub fn kill(marks: &[&str], memory: &Memory) -> Vec<usize> {
    let mut scan = Scan::new(Wanted::Marks(marks), memory);
    stop(&mut scan);
    let start = Instant::now();
    while scan.own().any(|member| !member.refused) && start.elapsed() < DEADLINE {
        // Children first, since a parent's death can have the kernel continue them.
        scan.own_parents_first().rev().for_each(|member| member.send(Signal::Kill));
        thread::sleep(BETWEEN_PASSES);
        scan.update();
    }
    carry_on(&mut scan, |_| true);
    memory.forget(marks);
    scan.count_own()
}

/// Continues the marks' own processes, and those that a freeze caught before they turned out to be a server's.
fn carry_on(scan: &mut Scan, is_due: impl Fn(Option<Stopper>) -> bool) {
    let note_of = |member: &Member| scan.notes.get(&member.process.identity);
    // Without a note, a server that stands still is taken for the work of an earlier host's freeze.
    let is_stranded = |member: &&Member| {
        member.standing == Standing::Server && member.process.state == State::Stopped && note_of(member).is_none()
    };
    let stranded: HashSet<_> = scan.members().filter(is_stranded).map(|member| member.mark).collect();
    let due = scan.members().filter(|member| match note_of(member).and_then(|note| note.stopped_by) {
        stopper if member.standing.is_own() => is_due(stopper),
        stopper => stopper == Some(Stopper::Freeze) || stranded.contains(&member.mark),
    });
    let due: HashSet<_> = due.map(|member| member.process.identity).collect();
    // Children first: a shell must not wake to find its job stopped, and a parent that exits over a stopped process
    // group has the kernel hang that group up.
    for member in scan.parents_first().into_iter().rev().filter(|member| due.contains(&member.process.identity)) {
        member.send(Signal::Continue);
    }
}

fn note(scan: &Scan, memory: &Memory, stopper: impl Fn(&Member, Option<Stopper>) -> Option<Stopper>) {
    let mut notes = memory.notes();
    for member @ Member { process, mark, standing, .. } in scan.members() {
        let stopped_by = stopper(member, notes.get(&process.identity).and_then(|note| note.stopped_by));
        let note = Note { mark: scan.marks[*mark].clone(), standing: *standing, session: process.session, stopped_by };
        notes.insert(process.identity, note);
    }
}

/// Ends with a pass that began with every member halted and found no other: by then nobody is left to fork.
fn stop(scan: &mut Scan) {
    let start = Instant::now();
    let is_done = |member: &Member| member.refused || is_halted(member);
    let mut was_still = false;
    loop {
        let pass = scan.update();
        release_servers(scan);
        let is_still = scan.own().all(is_done);
        if (was_still && is_still && !pass.has_grown && !pass.has_missed_some) || start.elapsed() > DEADLINE {
            return;
        }
        was_still = is_still;

        // A shell with job control gives up on a job that it sees stop, so it has to stand still first.
        let moving = scan.own().filter(|member| !is_done(member));
        let moving: HashMap<_, _> =
            moving.map(|Member { process, .. }| (process.identity.pid, process.group)).collect();
        for member in scan.own_parents_first() {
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

/// A process can begin to listen between our look and our signal.
fn release_servers(scan: &mut Scan) {
    let is_held = |member: &Member| !member.standing.is_own() && member.signalled.is_some();
    if scan.members().any(is_held) {
        for member in scan.parents_first().into_iter().rev().filter(|member| is_held(member)) {
            member.send(Signal::Continue);
            member.signalled = None;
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
