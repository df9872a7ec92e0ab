//! Windows and the rest: no process is found, so none is signalled.
//!
//! Windows has no documented way to read another process's environment. It also counts suspensions instead of
//! keeping a stopped state, so the marks alone could not undo a freeze after a crash.

use super::{Identity, Pid, Process, Refused, Signal};

pub fn list() -> Vec<Pid> {
    Vec::new()
}

pub fn read(_: Pid) -> Option<Process> {
    None
}

pub fn environment(_: Pid) -> Option<Vec<u8>> {
    None
}

pub fn send(_: Identity, _: Signal) -> Result<(), Refused> {
    Err(Refused)
}
