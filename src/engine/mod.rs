//! The state machine. It does no I/O: events and the time go in, effects come out.
//!
//! A session and its subagents are one task. `state` has the parts of a task, `rules` what changes them, and this
//! file finds the task for each input. The table of a pause is `Hold::step`, in `state/hold.rs`.

mod io;
mod orders;
pub mod record;
mod rules;
#[cfg(test)]
mod simulator;
mod state;

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem;

use indexmap::IndexSet;

use self::io::Io;
pub use self::orders::{Order, Sighting, Signal, Signalled};
use self::record::Stored;
pub use self::record::Write;
pub use self::rules::gates::Passage;
use self::rules::{
    advance, cancel, choices, closing, events, fault, gates, jobs, limits, pause, processes, restart, resume, view,
};
use self::state::task::Task;
use self::state::tree::ROOT;
use crate::api::host::{Effect, Event, Gate, Spawning};
use crate::api::intent::{Choice, Intent};
use crate::api::outcome::{Outcome, Problem, TraceKind};
use crate::api::service::TaskState;
use crate::api::view::TaskView;
use crate::api::{Millis, SessionId};
use crate::panics;

/// The gap between two tasks of a "resume all", in which the host serves everything else.
const RESUME_PACE: Millis = 15;

#[derive(Default)]
pub struct Engine {
    pub io: Io,
    tasks: HashMap<SessionId, Task>,
    subagent_roots: HashMap<SessionId, SessionId>,
    unsaved: IndexSet<SessionId>,
    orders: Vec<(SessionId, Order)>,
    changed: IndexSet<SessionId>,
    /// The tasks of a "resume all" that wait for their turn.
    queued: VecDeque<SessionId>,
    faults: usize,
}

/// Whether a transition can show anywhere in a task that nobody paused.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Routine,
    Notable,
}

/// Inputs.
impl Engine {
    pub fn new(home: String) -> Self {
        let mut engine = Self::default();
        engine.io.home = home;
        engine
    }

    pub fn event(&mut self, agent: &str, event: Event) {
        self.enrol(agent, &event);
        let is_answer = matches!(event, Event::Replied { .. });
        let is_routine = self.task(agent).is_some_and(|task| events::is_routine(task, &event));
        let counted =
            self.update(agent, if is_routine { Reach::Routine } else { Reach::Notable }, |task, index, io| {
                task.trace.note(io.now, index, TraceKind::Event, (&event).into());
                events::apply(task, index, event, io);
                (is_answer && view::show_what_is_left(task)).then(|| task.tree.id(ROOT).clone())
            });
        self.changed.extend(counted.ok().flatten());
    }

    pub fn gate(&mut self, agent: &str, gate: Gate) -> Passage {
        // A rejection has to be on disk, since DSH logs it only after the calls before it.
        let reach = if matches!(gate, Gate::Answer { .. }) { Reach::Notable } else { Reach::Routine };
        let passage = self.update(agent, reach, |task, index, io| {
            task.trace.note(io.now, index, TraceKind::Gate, (&gate).into());
            gates::arrive(task, index, gate, io)
        });
        // After a fault, a turn that had to be held has been ended.
        passage.unwrap_or(gates::PASS)
    }

    /// Returns the mark for the command's environment.
    pub fn spawn(&mut self, agent: &str, spawning: &Spawning) -> Option<String> {
        self.update(agent, Reach::Routine, |task, index, io| processes::mark(task, index, spawning, io)).ok()
    }

    pub fn command(&mut self, agent: &str, intent: &Intent) -> Outcome {
        let outcome = self.update(agent, Reach::Notable, |task, index, io| {
            task.trace.note(io.now, index, TraceKind::Command, intent.into());
            match intent {
                Intent::Status | Intent::Doctor => {
                    task.leftovers.want_search();
                    Outcome::Status
                }
                Intent::Debug => Outcome::Traced(task.trace.entries()),
                Intent::Jobs(request) => jobs::command(task, index, request, io),
                _ if !task.storage.is_ours() => Outcome::HeldElsewhere,
                Intent::Pause(options) => {
                    pause::ask(task, index, io.settings.strength(*options), options.resume_at, io)
                }
                Intent::Limit(added) => limits::add(task, added, io),
                Intent::ClearLimits => task.limits.clear(),
                Intent::Choose(chosen) => choices::choose(task, index, chosen),
                Intent::Resume(options) => resume::ask(task, index, options, io),
                Intent::Cancel(options) => cancel::cancel(task, index, options.clear == Some(true), io),
                Intent::Dismiss => cancel::dismiss(task, index),
            }
        });
        outcome.unwrap_or_else(|refusal| refusal)
    }

    /// Resumes a task as one of many: in its turn, and never over a call that needs a person.
    pub fn resume_paced(&mut self, root: &str, skip: bool) -> Outcome {
        let outcome = self.update(root, Reach::Notable, |task, _, io| {
            task.trace.note(io.now, ROOT, TraceKind::Command, "ResumeAll");
            match task.storage.is_ours() {
                true => resume::unasked(task, ROOT, if skip { Choice::Skip } else { Choice::Rerun }, true, io),
                false => Outcome::HeldElsewhere,
            }
        });
        if let Ok(Outcome::Resumed { .. } | Outcome::Withdrawn) = outcome {
            if self.queued.is_empty() {
                self.io.effects.push(Effect::Pace { ms: 0 });
            }
            self.queued.push_back(root.into());
        }
        outcome.unwrap_or_else(|refusal| refusal)
    }

    pub fn tick(&mut self) {
        let Some(root) = self.queued.pop_front() else { return };
        self.change(&root, |task, _| task.tree[ROOT].hold.leave_queue());
        if !self.queued.is_empty() {
            self.io.effects.push(Effect::Pace { ms: RESUME_PACE });
        }
    }

    /// Takes in what is on disk for a task that this host does not own yet.
    pub fn adopt(&mut self, root: &str, stored: Option<Stored>, is_locked: bool) {
        if stored.is_some() && !self.tasks.contains_key(root) {
            self.tasks.insert(root.into(), Task::new(root));
        }
        self.change(root, |task, io| restart::take_up(task, stored, is_locked, io));
    }

    /// All the sessions that the user has archived.
    pub fn set_archived(&mut self, sessions: HashSet<SessionId>) {
        let before = mem::replace(&mut self.io.archived, sessions);
        for root in before.symmetric_difference(&self.io.archived).cloned().collect::<Vec<_>>() {
            self.change(&root, |_, _| ());
        }
    }

    /// The plugin is about to stop: parks every held task. Returns the agents whose turns are ending.
    pub fn close(&mut self, host_stops: bool) -> Vec<SessionId> {
        self.io.closed = true;
        let is_kept = |task: &Task| task.storage.is_ours() && (task.storage.record().is_some() || !task.is_plain());
        let roots: Vec<_> = self.tasks.iter().filter(|(_, task)| is_kept(task)).map(|(root, _)| root.clone()).collect();
        roots
            .iter()
            .filter_map(|root| self.change(root, |task, io| closing::close(task, host_stops, io)))
            .flatten()
            .collect()
    }

    /// Says whether the problem is a new one.
    pub fn saved(&mut self, write: &Write, problem: Option<Problem>) -> bool {
        self.changed.insert(write.session.clone());
        let is_new = self.change(&write.session, |task, io| {
            task.trace.note(io.now, ROOT, TraceKind::Result, if problem.is_some() { "NotSaved" } else { "Saved" });
            task.storage.finish_write(write, problem, io.now)
        });
        is_new.unwrap_or_default()
    }

    pub fn signalled(&mut self, root: &str, mark: &str, result: Signalled) {
        self.change(root, |task, io| {
            task.trace.note(io.now, ROOT, TraceKind::Result, (&result).into());
            processes::finish(task, mark, result, io);
        });
        self.changed.insert(root.into());
    }

    /// Opens a task that DSH's death cut short, since only its log knows how far it got.
    pub fn open_if_cut_short(&mut self, root: &str) {
        self.change(root, restart::open_if_cut_short);
    }

    /// Gives up a task that has no agent here, so that another host may take it. Says whether it did.
    pub fn disown_if_unused(&mut self, root: &str) -> bool {
        self.tasks.get_mut(root).is_none_or(|task| {
            if task.is_unused() {
                task.storage.give_up_if_saved();
            }
            !task.storage.is_ours()
        })
    }

    /// Something of ours has failed while it dealt with this agent.
    pub fn fault(&mut self, agent: &str, detail: &str) {
        self.faults += 1;
        let Some(root) = self.root_of(agent).cloned() else { return };
        tracing::error!("a fault in the task {root}: {detail}");
        let contained = panics::contain(|| {
            fault::contain(self.tasks.get_mut(&root).expect("it is a root"), detail, &mut self.io);
            self.publish(&root);
        });
        if let Err(again) = contained {
            tracing::error!("a second fault in the task {root}: {again}");
        }
    }
}

/// One transition.
impl Engine {
    fn enrol(&mut self, agent: &str, event: &Event) {
        let parent = match event {
            Event::Loaded { parent, .. } => parent.as_deref(),
            Event::ExternalStarted { parent, .. } => Some(parent.as_str()),
            _ => return,
        };
        if self.task(agent).is_some_and(|task| task.tree.find(agent).is_some()) {
            return;
        }
        match parent.zip(parent.and_then(|parent| self.root_of(parent)).cloned()) {
            Some((parent, root)) => {
                self.tasks.get_mut(&root).expect("it is a root").tree.add(agent, parent);
                self.subagent_roots.insert(agent.into(), root);
            }
            None => drop(self.tasks.insert(agent.into(), Task::new(agent))),
        }
    }

    fn change<T>(&mut self, root: &str, change: impl FnOnce(&mut Task, &mut Io) -> T) -> Option<T> {
        self.update(root, Reach::Notable, |task, _, io| change(task, io)).ok()
    }

    /// Runs one transition for an agent, then everything that follows from it.
    fn update<T>(
        &mut self,
        agent: &str,
        reach: Reach,
        change: impl FnOnce(&mut Task, usize, &mut Io) -> T,
    ) -> Result<T, Outcome> {
        let effects_before = self.io.effects.len();
        let result = panics::contain(|| {
            let root = self.subagent_roots.get(agent).map_or(agent, String::as_str);
            let task = self.tasks.get_mut(root)?;
            let result = change(task, task.tree.find(agent)?, &mut self.io);
            // A step of a task that nobody paused shows nowhere, and so costs nothing more.
            if reach == Reach::Notable || !task.is_plain() {
                self.publish(&root.to_owned());
            }
            Some(result)
        });
        result
            .map_err(|panic| {
                let detail = panic.to_string();
                // Half a transition may have opened a gate.
                let half = self.io.effects.split_off(effects_before);
                self.io.effects.extend(half.into_iter().filter(|effect| !matches!(effect, Effect::Release { .. })));
                self.fault(agent, &detail);
                Outcome::Fault(detail)
            })?
            .ok_or(Outcome::UnknownSession)
    }

    /// Advances a task, and collects its writes, its orders and its news.
    fn publish(&mut self, root: &SessionId) {
        let Some(task) = self.tasks.get_mut(root) else { return };
        let revision = task.storage.progress().wanted;
        advance::run(task, &mut self.io);
        if task.storage.progress().wanted != revision && self.unsaved.insert(root.clone()) && self.unsaved.len() == 1 {
            self.io.effects.push(Effect::Save);
        }
        let orders = task.signals.take_orders();
        if !orders.is_empty() && self.orders.is_empty() {
            self.io.effects.push(Effect::Signal);
        }
        self.orders.extend(orders.into_iter().map(|order| (root.clone(), order)));
        let views = view::all(task, &self.io);
        if views != task.shown {
            self.io.effects.extend(view::end_shown_by(task, &views[ROOT]));
            for before in task.shown.iter().skip(1) {
                self.subagent_roots.remove(&before.session_id);
            }
            self.subagent_roots.extend(task.tree.ids().skip(1).map(|id| (id.clone(), root.clone())));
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
            let Task { tree, storage, .. } = self.tasks.get(&session)?;
            let agents = tree.ids().cloned().collect();
            Some(Write { session, revision: storage.progress().wanted, record: storage.record().cloned(), agents })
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
        task.shown.get(task.tree.find(agent)?)
    }

    pub fn state(&self, agent: &str) -> Option<TaskState> {
        let task = self.task(agent)?;
        Some(view::state(task, task.tree.find(agent)?, self.view(agent)?))
    }

    pub fn problems(&self, agent: &str) -> Vec<Problem> {
        self.task(agent).map(view::problems).unwrap_or_default()
    }

    /// This home's tasks that are not plainly idle, newest first, each as its agents' views.
    pub fn listed(&self) -> Vec<&[TaskView]> {
        let mut tasks: Vec<_> = self.tasks.iter().filter(|(_, task)| view::is_listed(task, &self.io)).collect();
        tasks.sort_unstable_by_key(|(root, task)| (std::cmp::Reverse(task.times.began), *root));
        tasks.into_iter().map(|(_, task)| task.shown.as_slice()).collect()
    }

    /// Whether the disk may know more about this session than memory does.
    pub fn is_unowned(&self, agent: &str) -> bool {
        self.task(agent).is_none_or(|task| !task.storage.is_ours())
    }

    pub fn revision(&self, agent: &str) -> u64 {
        self.task(agent).map_or(0, |task| task.storage.progress().wanted)
    }

    /// Whether a command that left the task at `revision` has had its whole effect, on disk and on processes.
    pub fn is_durable(&self, agent: &str, revision: u64) -> bool {
        self.task(agent).is_none_or(|task| {
            let progress = task.storage.progress();
            progress.saved >= revision.min(progress.wanted) && !task.is_waking() && !task.is_busy_with_processes()
        })
    }

    /// How many faults there have been. A test that swallowed one would prove nothing.
    #[cfg(test)]
    pub fn faults(&self) -> usize {
        self.faults
    }

    /// Whether a process is still being thawed or ended.
    pub fn is_signalling(&self) -> bool {
        self.tasks.values().any(|task| task.storage.is_ours() && task.is_busy_with_processes())
    }

    fn task(&self, agent: &str) -> Option<&Task> {
        self.tasks.get(self.root_of(agent)?)
    }
}
