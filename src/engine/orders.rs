//! What the engine wants done to processes, and what came of it. `app` does it off the JavaScript thread.

use crate::api::Millis;
use crate::api::view::LeftAlone;

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub signal: Signal,
    /// For `Search`, the start of the marks to look for.
    pub mark: String,
}

/// In the order in which a batch is carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Signal {
    Freeze,
    /// Freezes what an earlier host may have stopped, so that a thaw continues that too.
    Refreeze,
    Thaw,
    /// TERM, for the processes that DSH's own TERM misses. All are continued, so that they can clean up.
    TerminateEscaped,
    /// The same for a command that no DSH looks after.
    TerminateAll,
    Count,
    Kill,
    Search,
}

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Signalled {
    Frozen,
    NotFound,
    /// Some would not stop, so all were let go again.
    Refused,
    Thawed,
    Terminated,
    Alive(usize),
    Killed,
    Found(Vec<Sighting>),
}

/// What carries one mark.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sighting {
    pub mark: String,
    pub label: String,
    pub started_at: Millis,
    /// How many processes are provably the task's.
    pub own: usize,
    pub left_alone: Vec<LeftAlone>,
}
