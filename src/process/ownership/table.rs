//! What the rule of ownership is given, and what it answers.

use std::collections::HashMap;

use crate::process::system::{Channel, Pid, Process};

/// An index into the marks that are looked for.
pub type Mark = usize;

/// Living processes. It may lack those that have nothing to do with any mark.
pub type Table = HashMap<Pid, Row>;

#[derive(Clone, Copy)]
pub struct Row {
    pub process: Process,
    pub claim: Claim,
    /// Its environment is that of a window of tmux or the like.
    pub is_in_window: bool,
    /// The last verdict on it, unless it has changed its session since.
    pub earlier: Option<Standing>,
}

/// What a process's own environment says, or an earlier look.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Mark(Mark),
    /// It has a mark that was not asked for, or it is the host or one of its ancestors.
    Foreign,
    Unmarked,
    /// The environment was emptied or overwritten, or the system will not show it.
    Silent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// In the session that DSH made for the command.
    InCall,
    /// In another session, but writing to a pipe from the process that started it, as a test's browser does.
    Tethered,
    /// In another session, where nothing listens.
    Detached,
    /// The top of another session, where something listens.
    Server,
    /// The top of what may be somebody else's work.
    Doubtful,
    /// Below a server or something doubtful.
    Served,
}

/// Facts that cost too much to gather for every process.
pub trait Probe {
    /// The sockets on which it listens. `None` when the system will not tell.
    fn listeners(&self, pid: Pid) -> Option<Vec<Channel>>;
    /// The pipe or socket that is its standard output.
    fn output_pipe(&self, pid: Pid) -> Option<Channel>;
    /// Whether it may have children that it did not start.
    fn adopts_orphans(&self, pid: Pid) -> bool;
    /// Whether the host starts a command through it. A runner has no mark, and is never signalled.
    fn is_runner(&self, pid: Pid) -> bool;
}

impl Row {
    pub fn pid(&self) -> Pid {
        self.process.identity.pid
    }

    pub fn leads(&self) -> bool {
        self.pid() == self.process.session
    }
}

impl Standing {
    pub fn is_own(self) -> bool {
        matches!(self, Self::InCall | Self::Tethered | Self::Detached)
    }
}
