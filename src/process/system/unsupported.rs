//! Windows and the rest: no process is found, so none is signalled.
//!
//! Windows has no documented way to read another process's environment. It also counts suspensions instead of
//! keeping a stopped state, so the marks alone could not undo a freeze after a crash.

use super::{Channel, Identity, Pid, Process, Refused, Signal};

pub fn list() -> Vec<Pid> {
    Vec::new()
}

pub fn read(_: Pid) -> Option<Process> {
    None
}

pub fn environment(_: Pid) -> Option<Vec<u8>> {
    None
}

pub fn arguments(_: Pid) -> Vec<u8> {
    Vec::new()
}

#[derive(Default)]
pub struct Sockets;

impl Sockets {
    pub fn listeners(&mut self, _: Pid) -> Option<Vec<Channel>> {
        None
    }
}

pub fn output_pipe(_: Pid) -> Option<Channel> {
    None
}

pub fn is_init(_: Pid) -> bool {
    false
}

pub fn is_in_scope_of_dsh(_: Pid) -> bool {
    false
}

pub fn epoch_millis(_: u64) -> Option<u64> {
    None
}

pub fn folder(_: Pid) -> Option<std::path::PathBuf> {
    None
}

pub fn send(_: Identity, _: Signal) -> Result<(), Refused> {
    Err(Refused)
}
