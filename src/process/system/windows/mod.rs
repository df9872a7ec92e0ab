//! Windows: a process's own memory to look, and a handle to signal.
//!
//! It has no sessions in the sense of Unix, and DSH keeps its jobs to itself. A line of living parents stands in for
//! one: it begins at a command, at an orphan, or at a process that has left its parent's console, as a daemon does.

mod opened;
mod servers;
mod suspension;

use std::iter;
use std::path::PathBuf;

use windows_sys::Win32::System::ProcessStatus::K32EnumProcesses;

use self::opened::{Opened, Parameters};
pub use self::servers::Sockets;
use super::{Channel, Identity, Pid, Process, Refused, Signal, State, own_pid};

/// More than a machine runs at once.
const PROCESS_LIMIT: usize = 65_536;
/// From 1601, where Windows starts counting in steps of 100 ns.
const MILLIS_BEFORE_EPOCH: u64 = 11_644_473_600_000;

pub fn list() -> Vec<Pid> {
    let (mut pids, mut size): (Vec<Pid>, u32) = (vec![0; PROCESS_LIMIT], 0);
    // SAFETY: the pointer and the size in bytes describe `pids`.
    unsafe { K32EnumProcesses(pids.as_mut_ptr().cast(), size_of_val(&*pids) as u32, &mut size) };
    pids.truncate(size as usize / size_of::<Pid>());
    pids.retain(|pid| *pid > 0);
    pids.reverse();
    pids
}

pub fn read(pid: Pid) -> Option<Process> {
    let process = Opened::to_look(pid)?;
    let (identity, parent) = (process.identity, process.parent().map_or(0, |parent| parent.identity.pid));
    let state = if suspension::is_suspended(identity) { State::Stopped } else { State::Running };
    let has_console = |process: &Opened| Parameters::of(process.identity.pid).map(|it| it.has_console());
    let has_left =
        |child: &Opened, parent: &Opened| has_console(child) == Some(false) && has_console(parent) == Some(true);
    // With no group, DSH's own kill is not counted on: it would come after the thaw.
    Some(Process { identity, parent, group: 0, session: top_of(process, has_left), state, has_run_a_program: true })
}

/// It looks into no process's memory, so a stranger's whole tree costs one such look.
pub fn session(pid: Pid) -> Option<Pid> {
    Some(top_of(Opened::to_look(pid)?, |_, _| false))
}

fn top_of(mut process: Opened, has_left: impl Fn(&Opened, &Opened) -> bool) -> Pid {
    let starts_commands = |parent: &Opened| parent.identity.pid == own_pid() || runs_commands(parent);
    while let Some(parent) = process.parent().filter(|parent| !starts_commands(parent) && !has_left(&process, parent)) {
        process = parent;
    }
    process.identity.pid
}

pub fn is_runner(pid: Pid) -> bool {
    Opened::to_look(pid).is_some_and(|process| runs_commands(&process))
}

fn runs_commands(process: &Opened) -> bool {
    process.starter == own_pid() && process.parent().is_some_and(|host| host.program() == process.program())
}

pub fn environment(pid: Pid) -> Option<Vec<u8>> {
    let shown = Parameters::of(pid).and_then(|it| it.environment());
    shown.map(String::into_bytes).or_else(|| Opened::to_look(pid).map(|_| Vec::new()))
}

pub fn arguments(pid: Pid) -> Vec<u8> {
    let line = Parameters::of(pid).and_then(|it| it.command_line());
    line.map(|line| line.bytes().chain(iter::once(0)).collect()).unwrap_or_default()
}

/// A handle keeps its number when it is inherited.
pub fn output_pipe(pid: Pid) -> Option<Channel> {
    Parameters::of(pid)?.output_pipe()
}

/// Nobody adopts orphans.
pub fn is_init(_: Pid) -> bool {
    false
}

pub fn is_in_scope_of_dsh(_: Pid) -> bool {
    false
}

pub fn epoch_millis(started: u64) -> Option<u64> {
    (started / 10_000).checked_sub(MILLIS_BEFORE_EPOCH)
}

pub fn folder(pid: Pid) -> Option<PathBuf> {
    PathBuf::from(Parameters::of(pid)?.folder()?).canonicalize().ok()
}

/// Windows cannot ask a process to end, so DSH's Stop gives it no time to clean up either.
pub fn send(identity: Identity, signal: Signal) -> Result<(), Refused> {
    // While it is open, its pid is given to no other process.
    let Some(_held) = Opened::to_look(identity.pid).filter(|now| now.identity == identity) else { return Ok(()) };
    let sent = Opened::to_signal(identity.pid).ok_or(Refused).and_then(|process| match signal {
        Signal::Stop => suspension::suspend(&process),
        Signal::Continue => suspension::resume(&process),
        Signal::Terminate | Signal::Kill => {
            process.terminate();
            Ok(())
        }
    });
    sent.or_else(|refused| Opened::to_look(identity.pid).map_or(Ok(()), |_| Err(refused)))
}
