//! What a platform has to provide.
//!
//! - `list()`: every pid, the likely newest first.
//! - `read(pid)`: the process, unless it is gone.
//! - `environment(pid)`: its entries with a zero byte after each, empty when hidden, `None` when it is gone.
//! - `arguments(pid)`: its command line in the same form, empty when hidden or gone.
//! - `Sockets::listeners(pid)`: the sockets on which it listens, `None` when hidden. One `Sockets` serves one pass.
//! - `output_pipe(pid)`: the pipe or socket that is its standard output.
//! - `is_init(pid)`: whether it adopts the orphans of a sandbox or of a user's login.
//! - `session(pid)`: much cheaper than `read`. It may name a session that the process's own came out of.
//! - `is_runner(pid)`: whether this host starts a command through it, as DSH 0.2 does on Windows.
//! - `is_in_scope_of_dsh(pid)`: whether DSH's signals reach it whatever its process group.
//! - `epoch_millis(started)`: a start time on the calendar.
//! - `folder(pid)`: the real path of its working folder, unless that is hidden.
//! - `send(identity, signal)`: signals that very process. One that is gone is no error.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod platform;
#[cfg(any(target_os = "macos", test))]
mod procargs;

pub use self::platform::{
    Sockets, arguments, environment, folder, is_in_scope_of_dsh, is_init, list, output_pipe, read, send,
};
#[cfg(windows)]
pub use self::platform::{is_runner, session};

pub type Pid = i32;

/// Names a pipe or a socket, alike for all that hold it.
pub type Channel = u64;

/// Pids are used again, but not with the same start time. The older of two sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity {
    /// In the platform's own unit, where it tells.
    pub started: Option<u64>,
    pub pid: Pid,
}

#[derive(Clone, Copy, Debug)]
pub struct Process {
    pub identity: Identity,
    pub parent: Pid,
    pub group: Pid,
    pub session: Pid,
    pub state: State,
    /// False for a copy that `fork` made of its parent, until it calls `exec`.
    pub has_run_a_program: bool,
}

/// From the least to the most alive. A process is as alive as its liveliest thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Dead,
    Stopped,
    /// It cannot act on a signal yet: it waits for a disk, a debugger, or the child of a `vfork`.
    #[cfg_attr(windows, expect(dead_code, reason = "a suspension needs no help from the process"))]
    Blocked,
    Running,
}

#[derive(Clone, Copy)]
pub enum Signal {
    Stop,
    Continue,
    Terminate,
    Kill,
}

/// The system does not let us signal the process.
pub struct Refused;

pub fn own_pid() -> Pid {
    std::process::id().cast_signed()
}

#[cfg(unix)]
pub fn session(pid: Pid) -> Option<Pid> {
    // SAFETY: it takes no pointer. The safe wrapper's result cannot be 0, which is the session of the kernel's threads.
    Some(unsafe { libc::getsid(pid) }).filter(|session| *session >= 0)
}

#[cfg(unix)]
pub fn is_runner(_: Pid) -> bool {
    false
}

impl Identity {
    /// An earlier process with the same pid.
    #[cfg(all(test, target_os = "linux"))]
    pub fn predecessor(self) -> Self {
        Self { started: self.started.map(|started| started - 1), ..self }
    }

    /// Within one tick of the clock, the pids decide.
    pub fn is_younger_than(self, other: Self) -> bool {
        other.started.is_some() && self > other
    }

    /// In milliseconds since the epoch, or 0 where the system does not tell.
    pub fn started_at(self) -> u64 {
        self.started.and_then(platform::epoch_millis).unwrap_or(0)
    }

    /// By the clock alone.
    pub fn started_after(self, other: Self) -> bool {
        self.started.zip(other.started).is_some_and(|(own, other)| own > other)
    }
}

#[cfg(unix)]
impl From<Signal> for rustix::process::Signal {
    fn from(signal: Signal) -> Self {
        match signal {
            Signal::Stop => Self::STOP,
            Signal::Continue => Self::CONT,
            Signal::Terminate => Self::TERM,
            Signal::Kill => Self::KILL,
        }
    }
}
