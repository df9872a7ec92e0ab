//! A task: its parts, and the questions that take several of them. What changes it is in `rules`.

use super::hold::{Input, ResumePlan};
use super::inbox_copy::InboxCopy;
use super::leftovers::Leftovers;
use super::limits::Limits;
use super::marks::Prefix;
use super::parked::Parked;
use super::signals::Signals;
use super::storage::Storage;
use super::trace::Trace;
use super::tree::{ROOT, Tree};
use crate::api::Millis;
use crate::api::host::Origin;
use crate::api::outcome::TraceKind;
use crate::api::view::TaskView;
use crate::engine::io::Io;

pub struct Task {
    pub tree: Tree,
    /// Set while the task is paused with no turn.
    pub parked: Option<Parked>,
    pub inbox_copy: InboxCopy,
    pub limits: Limits,
    pub signals: Signals,
    pub leftovers: Leftovers,
    pub storage: Storage,
    pub trace: Trace,
    pub times: Times,
    /// The views last published, one for each agent.
    pub shown: Vec<TaskView>,
}

#[derive(Default)]
pub struct Times {
    pub began: Millis,
    /// When a retry last succeeded, or the task carried on after a restart.
    pub recovered: Option<Millis>,
    /// When the task carried on by itself after a restart.
    pub continued: Option<Millis>,
    /// When the timer that is under way fires.
    pub next_tick: Option<Millis>,
}

impl Task {
    pub fn new(root: &str) -> Self {
        Self {
            tree: Tree::new(root),
            parked: None,
            inbox_copy: InboxCopy::default(),
            limits: Limits::default(),
            signals: Signals::default(),
            leftovers: Leftovers::default(),
            storage: Storage::default(),
            trace: Trace::default(),
            times: Times::default(),
            shown: Vec::new(),
        }
    }

    /// The one way of changing a hold's state. Returns the plan to carry out if that opens the gates.
    pub fn step_hold(&mut self, index: usize, input: Input, now: Millis) -> Option<ResumePlan> {
        let hold = &mut self.tree[index].hold;
        let before: &str = (&*hold).into();
        let plan = hold.apply(input);
        let after: &str = (&*hold).into();
        if after != before {
            self.trace.note(now, index, TraceKind::Hold, after);
        }
        plan
    }

    pub fn is_parked(&self) -> bool {
        self.parked.is_some()
    }

    /// A parked task that was told to resume, and has not yet.
    pub fn is_waking(&self) -> bool {
        self.is_parked() && self.tree[ROOT].hold.plan().is_some()
    }

    /// Whether a parked task has no agent yet that it could carry on with.
    pub fn awaits_agent(&self) -> bool {
        self.is_parked() && (!self.tree[ROOT].is_loaded || self.inbox_copy.as_unchecked().is_some())
    }

    /// A person started it from the browser. Any other task has a caller that waits for its end.
    pub fn is_attended(&self) -> bool {
        let root = &self.tree[ROOT];
        root.prompt().map_or(root.goal.goes_on(), |prompt| prompt.origin == Origin::Person)
    }

    pub fn is_archived(&self, io: &Io) -> bool {
        io.archived.contains(self.tree.id(ROOT))
    }

    /// A signal or a search is under way that a reply has to wait for.
    pub fn is_busy_with_processes(&self) -> bool {
        self.signals.is_busy() || self.leftovers.is_busy()
    }

    pub fn prefix(&self, io: &Io) -> Prefix {
        Prefix::of_task(self.tree.id(ROOT), io)
    }

    pub fn prefix_of_agent(&self, index: usize, io: &Io) -> Prefix {
        self.prefix(io).of_agent(self.tree.id(index))
    }

    /// Nothing is held, recorded or on show, so a routine step changes nothing that anyone sees.
    pub fn is_plain(&self) -> bool {
        let are_plain = self.tree.agents().all(|agent| {
            !agent.hold.closes_gates()
                && !agent.turn.is_redirected()
                && agent.turn.ticket().is_none()
                && !agent.jobs.any_running()
                && !agent.calls.iter().any(|call| call.is_at_gate() || call.is_being_killed())
        });
        are_plain && !self.inbox_copy.is_kept() && self.signals.is_empty()
    }

    /// Nothing is left to remember.
    pub fn is_spent(&self) -> bool {
        !self.tree.has_subagents()
            && !self.tree[ROOT].is_loaded
            && self.storage.is_empty()
            && self.signals.is_empty()
            && !self.leftovers.is_busy()
    }

    /// Nothing in this host needs the task's lock.
    pub fn is_unused(&self) -> bool {
        let root = &self.tree[ROOT];
        let is_opening = self.inbox_copy.is_cleared() || self.parked.as_ref().is_some_and(Parked::is_opening);
        let is_timed = root.pause().is_some_and(|pause| pause.causes().timer().is_some());
        // The host that keeps a command frozen is the one that thaws it when it stops.
        let has_processes = self.is_busy_with_processes() || !self.signals.is_empty();
        !root.is_loaded && !self.is_waking() && !is_opening && !is_timed && !has_processes
    }
}
