//! The state machine. It does no I/O: events and the time go in, effects come out.
//!
//! A session and its subagents are one [`Task`]. A pause is a hold on one of its agents, and closes
//! the gates of that agent and of all below it.
//!
//! | Hold       | pause         | resume               | all at rest | on disk    | nothing left to run |
//! |------------|---------------|----------------------|-------------|------------|---------------------|
//! | none       | → Pausing     | no-op                |             |            |                     |
//! | `Pausing`  | gets stronger | → Resuming           | → Landing   |            | lapses → none       |
//! | `Landing`  | gets stronger | → Resuming           |             | → Paused   | lapses → none       |
//! | `Paused`   | no-op         | choices → Resuming   |             |            | lapses → none       |
//! | `Resuming` | → Pausing     | no-op                |             | → none     | → none              |
//!
//! - Cancel, or DSH's own Stop, removes the hold at any stage and ends the turns.
//! - A person's message resumes a `Paused` hold with every call skipped.
//! - Gates open only once the hold is gone, so a record never calls a started call held.
//! - When the turns cannot live on (shutdown, unload), the task is parked: `Paused`, with no turn.
//!   It then resumes with a note to the model.

mod agent;
mod call;
mod cancel;
mod closing;
mod disk;
mod events;
mod gates;
mod hold;
mod jobs;
mod limits;
mod mailbox;
mod outcome;
mod parked;
mod pause;
mod processes;
pub mod record;
mod recovery;
mod restart;
mod resume;
mod settle;
#[cfg(test)]
mod simulator;
mod task;
mod unplaced;
mod view;

use std::collections::{HashMap, VecDeque};
use std::mem;

use indexmap::IndexSet;

pub use self::disk::Write;
pub use self::gates::Passage;
pub use self::outcome::{Outcome, Problem};
pub use self::processes::{Order, Signal, Signalled};
use self::record::Stored;
use self::task::{ROOT, Task};
use crate::api::host::{Effect, Event, Gate, Verdict};
use crate::api::intent::Intent;
use crate::api::service::TaskState;
use crate::api::view::TaskView;
use crate::api::{Millis, SessionId, Ticket};
use crate::settings::Settings;

/// The gap between two tasks of a "resume all", in which the host serves everything else.
const RESUME_PACE: Millis = 15;

/// What a transition may use besides its task.
#[derive(Default)]
pub struct Io {
    pub now: Millis,
    pub settings: Settings,
    /// Marks whose processes must be noted before the effects abort their calls.
    pub doomed: Vec<String>,
    pub effects: Vec<Effect>,
    /// The plugin stops, so a task that runs on is no longer ours to record.
    closed: bool,
    last_ticket: Ticket,
}

impl Io {
    pub fn ticket(&mut self) -> Ticket {
        self.last_ticket = self.last_ticket.wrapping_add(1);
        self.last_ticket
    }
}

#[derive(Default)]
pub struct Engine {
    pub io: Io,
    /// Names this DSH home in the records of its sessions.
    home: String,
    tasks: HashMap<SessionId, Task>,
    subagent_roots: HashMap<SessionId, SessionId>,
    unsaved: IndexSet<SessionId>,
    orders: Vec<(SessionId, Order)>,
    changed: IndexSet<SessionId>,
    paced: VecDeque<SessionId>,
}

/// Inputs.
impl Engine {
    pub fn new(home: String) -> Self {
        Self { home, ..Self::default() }
    }

    pub fn event(&mut self, agent: &str, event: Event) {
        self.enrol(agent, &event);
        let is_answer = matches!(event, Event::Replied { .. });
        let routine = event.is_routine() && !(is_answer && self.task(agent).is_some_and(Task::is_retrying));
        let counted = self.update(agent, routine, |task, io| {
            task.event(agent, event, io);
            (is_answer && task.show_what_is_left()).then(|| task.id(ROOT).clone())
        });
        self.changed.extend(counted.flatten());
    }

    pub fn gate(&mut self, agent: &str, gate: Gate) -> Passage {
        self.update(agent, true, |task, io| task.gate(agent, gate, io)).unwrap_or(Passage::Now(Verdict::Pass))
    }

    pub fn command(&mut self, agent: &str, intent: &Intent) -> Outcome {
        self.update(agent, false, |task, io| match intent {
            Intent::Status => Outcome::Status,
            Intent::Jobs(request) => task.job_command(agent, request, io),
            _ if !task.disk.owned => Outcome::HeldElsewhere,
            Intent::Pause(options) => task.pause(agent, io.settings.strength(*options), options.resume_at, io),
            Intent::Limit(limits) => task.add_limits(limits, io),
            Intent::ClearLimits => task.clear_limits(io),
            Intent::Resume(options) => task.resume(agent, options),
            Intent::Cancel(options) => task.cancel(agent, options.clear == Some(true), io),
            Intent::Dismiss => task.dismiss(agent),
        })
        .unwrap_or(Outcome::UnknownSession)
    }

    /// Resumes a task as one of many: in its turn, and never over an interrupted call.
    pub fn resume_paced(&mut self, root: &str, skip: bool) -> Outcome {
        let outcome = self.update(root, false, |task, _| task.resume_paced(skip));
        if let Some(Outcome::Resumed { .. } | Outcome::Withdrawn) = outcome {
            if self.paced.is_empty() {
                self.io.effects.push(Effect::Pace { ms: 0 });
            }
            self.paced.push_back(root.into());
        }
        outcome.unwrap_or(Outcome::UnknownSession)
    }

    pub fn tick(&mut self) {
        let Some(root) = self.paced.pop_front() else { return };
        self.update(&root, false, |task, _| task.take_turn());
        if !self.paced.is_empty() {
            self.io.effects.push(Effect::Pace { ms: RESUME_PACE });
        }
    }

    /// Takes in what is on disk for a task that this host does not own yet.
    pub fn adopt(&mut self, root: &str, stored: Option<Stored>, owned: bool) {
        if stored.is_some() && !self.tasks.contains_key(root) {
            self.tasks.insert(root.into(), Task::new(root));
        }
        self.update(root, false, |task, io| task.adopt(stored, owned, io));
    }

    /// The plugin is about to stop: parks every held task. Returns the agents whose turns it ends.
    pub fn close(&mut self, host_stops: bool) -> Vec<SessionId> {
        self.io.closed = true;
        let kept =
            self.tasks.iter().filter(|(_, task)| task.disk.owned && (task.disk.record.is_some() || !task.is_plain()));
        let roots: Vec<_> = kept.map(|(root, _)| root.clone()).collect();
        roots
            .iter()
            .filter_map(|root| self.update(root, false, |task, io| task.close(host_stops, io)))
            .flatten()
            .collect()
    }

    /// Says whether the problem is a new one.
    pub fn saved(&mut self, write: &Write, problem: Option<Problem>) -> bool {
        self.changed.insert(write.session.clone());
        self.update(&write.session, false, |task, io| task.disk.finish_write(write, problem, io.now))
            .unwrap_or_default()
    }

    pub fn signalled(&mut self, root: &str, mark: &str, result: Signalled) {
        self.update(root, false, |task, io| task.processes.finish(mark, result, io.now));
        self.changed.insert(root.into());
    }

    /// Opens a task that DSH's death cut short, since only its log knows how far it got.
    pub fn open_if_cut_short(&mut self, root: &str) {
        self.update(root, false, Task::open_if_cut_short);
    }

    /// Gives up a task that has no agent here, so that another host may take it. Says whether it did.
    pub fn disown_if_unused(&mut self, root: &str) -> bool {
        self.tasks.get_mut(root).is_none_or(Task::disown_if_unused)
    }

    fn enrol(&mut self, agent: &str, event: &Event) {
        let parent = match event {
            Event::Loaded { parent, .. } => parent.as_deref(),
            Event::ExternalStarted { parent, .. } => Some(parent.as_str()),
            _ => return,
        };
        if self.root_of(agent).is_some() {
            return;
        }
        match parent.and_then(|parent| self.root_of(parent)).cloned() {
            Some(root) => drop(self.subagent_roots.insert(agent.into(), root)),
            None => drop(self.tasks.insert(agent.into(), Task::new(agent))),
        }
    }

    /// Runs one transition, then everything that follows from it.
    fn update<T>(&mut self, agent: &str, routine: bool, change: impl FnOnce(&mut Task, &mut Io) -> T) -> Option<T> {
        let root = self.subagent_roots.get(agent).map_or(agent, String::as_str);
        let task = self.tasks.get_mut(root)?;
        let result = change(task, &mut self.io);
        // A step of a task that nobody paused shows nowhere, and so costs nothing more.
        if !(routine && task.is_plain()) {
            self.settle(&root.to_owned());
        }
        Some(result)
    }

    fn settle(&mut self, root: &SessionId) {
        let Some(task) = self.tasks.get_mut(root) else { return };
        let revision = task.disk.revision;
        task.settle(&self.home, &mut self.io);
        if task.disk.revision != revision && self.unsaved.insert(root.clone()) && self.unsaved.len() == 1 {
            self.io.effects.push(Effect::Save);
        }
        let orders = task.processes.take_orders();
        if !orders.is_empty() && self.orders.is_empty() {
            self.io.effects.push(Effect::Signal);
        }
        self.orders.extend(orders.into_iter().map(|order| (root.clone(), order)));
        let views = task.views();
        if views != task.shown {
            self.io.effects.extend(task.end_shown_by(&views[ROOT]));
            for before in task.shown.iter().skip(1) {
                self.subagent_roots.remove(&before.session_id);
            }
            self.subagent_roots.extend(task.agents.keys().skip(1).map(|id| (id.clone(), root.clone())));
            self.changed.extend(task.shown.iter().chain(&views).map(|view| view.session_id.clone()));
            task.shown = views;
        }
        if task.is_spent() {
            self.tasks.remove(root);
        }
    }
}

/// Outputs.
impl Engine {
    pub fn take_writes(&mut self) -> Vec<Write> {
        let unsaved = mem::take(&mut self.unsaved);
        let write = |session: SessionId| {
            let task = self.tasks.get(&session)?;
            let agents = task.agents.keys().cloned().collect();
            Some(Write { session, revision: task.disk.revision, record: task.disk.record.clone(), agents })
        };
        unsaved.into_iter().filter_map(write).collect()
    }

    pub fn take_orders(&mut self) -> Vec<(SessionId, Order)> {
        mem::take(&mut self.orders)
    }

    pub fn take_changed(&mut self) -> Vec<SessionId> {
        self.changed.drain(..).collect()
    }

    pub fn root_of(&self, agent: &str) -> Option<&SessionId> {
        self.subagent_roots.get(agent).or_else(|| self.tasks.get_key_value(agent).map(|(root, _)| root))
    }

    pub fn view(&self, agent: &str) -> Option<&TaskView> {
        let task = self.task(agent)?;
        task.shown.get(task.agents.get_index_of(agent)?)
    }

    pub fn state(&self, agent: &str) -> Option<TaskState> {
        Some(self.task(agent)?.state(self.view(agent)?))
    }

    pub fn problems(&self, agent: &str) -> Vec<Problem> {
        self.task(agent).map(Task::problems).unwrap_or_default()
    }

    /// This home's tasks that are not plainly idle, newest first, each as its agents' views.
    pub fn listed(&self) -> Vec<&[TaskView]> {
        let mut tasks: Vec<_> = self.tasks.iter().filter(|(_, task)| task.is_listed(&self.home)).collect();
        tasks.sort_unstable_by_key(|(root, task)| (std::cmp::Reverse(task.began), *root));
        tasks.into_iter().map(|(_, task)| task.shown.as_slice()).collect()
    }

    /// Whether the disk may know more about this session than memory does.
    pub fn is_unowned(&self, agent: &str) -> bool {
        self.task(agent).is_none_or(|task| !task.disk.owned)
    }

    pub fn revision(&self, agent: &str) -> u64 {
        self.task(agent).map_or(0, |task| task.disk.revision)
    }

    /// Whether a command that left the task at `revision` has had its whole effect, on disk and on processes.
    pub fn is_durable(&self, agent: &str, revision: u64) -> bool {
        self.task(agent).is_none_or(|task| {
            task.disk.saved >= revision.min(task.disk.revision) && !task.is_waking() && !task.processes.is_busy()
        })
    }

    fn task(&self, agent: &str) -> Option<&Task> {
        self.tasks.get(self.root_of(agent)?)
    }
}
