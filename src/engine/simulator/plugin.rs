//! The engine, driven as `app` drives it. No other file of the simulator calls the engine or reads a record.

use std::mem;

use super::World;
use crate::api::SessionId;
use crate::api::host::{Effect, Event, Gate, Spawning, Verdict};
use crate::api::intent::Intent;
use crate::api::outcome::{Outcome, Problem};
use crate::api::view::TaskView;
use crate::engine::record::Stored;
use crate::engine::{Engine, Order, Passage, Signalled, Write};
use crate::settings::Settings;

pub struct Plugin {
    engine: Engine,
    is_closed: bool,
}

impl Plugin {
    pub fn new(settings: &Settings) -> Self {
        let mut engine = Engine::new("home".into());
        engine.io.checks = crate::api::checks::Checks::of_a_host_without(&[]);
        engine.io.settings = settings.clone();
        Self { engine, is_closed: false }
    }
}

/// What goes in. None of it reaches a plugin that is unloaded.
impl World {
    fn engine<T>(&mut self, call: impl FnOnce(&mut Engine) -> T) -> Option<T> {
        let engine = &mut self.plugin.as_mut()?.engine;
        engine.io.now = self.now;
        let faults = engine.faults();
        let result = call(engine);
        assert_eq!(engine.faults(), faults, "the engine panicked");
        Some(result)
    }

    /// As if a transition had panicked.
    pub fn report_fault(&mut self, agent: &str) {
        let engine = &mut self.plugin.as_mut().expect("a fault needs the plugin").engine;
        engine.io.now = self.now;
        engine.fault(agent, "a panic");
        self.perform_effects();
    }

    pub fn report_archive(&mut self) {
        let archived = self.archived.clone();
        self.engine(|engine| engine.set_archived(archived));
        self.perform_effects();
    }

    /// Leaves the effects to the caller, who must first start the processes.
    pub fn report_spawn(&mut self, agent: &str, spawning: &Spawning) -> Option<String> {
        let mark = self.engine(|engine| engine.spawn(agent, spawning)).flatten();
        self.trace(|| format!("  {agent}: {spawning:?}: {mark:?}"));
        mark
    }

    pub fn tell(&mut self, agent: &str, event: Event) {
        self.trace(|| format!("  {agent}: {event:?}"));
        let Some(plugin) = &self.plugin else { return };
        self.coverage.saw(&event);
        match event {
            Event::GoalPaused if plugin.is_closed => return,
            Event::Loaded { parent: None, .. } | Event::Deleted | Event::Inserted { .. } => self.claim(agent),
            _ => {}
        }
        let leaves_no_agent = matches!(event, Event::LoadFailed { .. } | Event::Deleted | Event::Gone);
        self.engine(|engine| {
            engine.event(agent, event);
            leaves_no_agent && engine.disown_if_unused(agent)
        });
        self.perform_effects();
    }

    /// Leaves the effects to the caller, who must first note where it waits.
    pub fn ask(&mut self, agent: &str, gate: Gate) -> Passage {
        self.trace(|| format!("  {agent}: at {gate:?}"));
        self.coverage.saw(&gate);
        self.engine(|engine| engine.gate(agent, gate)).unwrap_or(Passage::Now(Verdict::Pass))
    }

    /// Leaves the effects to the caller, who must first note the outcome.
    pub fn execute(&mut self, target: &str, intent: &Intent, as_one_of_all: bool) -> Outcome {
        let execute = |engine: &mut Engine| {
            let outcome =
                if as_one_of_all { engine.resume_paced(target, false) } else { engine.command(target, intent) };
            engine.disown_if_unused(target);
            outcome
        };
        self.engine(execute).expect("commands need the plugin")
    }

    /// Takes up a session's record, under its lock.
    pub fn claim(&mut self, session: &str) {
        let is_root = self.agents.get(session).is_none_or(|agent| agent.parent.is_none());
        if is_root && self.plugin.as_ref().is_some_and(|it| !it.is_closed && it.engine.is_unowned(session)) {
            let stored = self.disk.read(session);
            let has_file = stored.is_some();
            self.engine(|engine| engine.adopt(session, stored, has_file));
        }
    }

    /// What a starting plugin does with a record: it acts on one that is due, and only shows any other.
    pub fn find_record(&mut self, session: &str) {
        let Some(stored) = self.disk.read(session) else { return };
        if stored.record.is_due_at_boot(self.now) {
            self.claim(session);
            self.engine(|engine| {
                engine.open_if_cut_short(session);
                engine.disown_if_unused(session)
            });
        } else {
            self.engine(|engine| engine.root_of(session).is_none().then(|| engine.adopt(session, Some(stored), false)));
        }
        self.perform_effects();
    }

    /// Returns the agents whose turns it ends.
    pub fn close_plugin(&mut self, host_stops: bool) -> Vec<SessionId> {
        self.plugin.iter_mut().for_each(|plugin| plugin.is_closed = true);
        let ended = self.engine(|engine| engine.close(host_stops)).unwrap_or_default();
        self.perform_effects();
        ended
    }

    pub fn report_pace(&mut self) {
        self.engine(Engine::tick);
        self.perform_effects();
    }

    pub fn report_write(&mut self, write: &Write, problem: Option<Problem>) {
        self.engine(|engine| {
            engine.saved(write, problem);
            engine.disown_if_unused(&write.session)
        });
        self.perform_effects();
    }

    pub fn report_signal(&mut self, root: &str, order: &Order, result: Signalled) {
        self.engine(|engine| {
            engine.signalled(root, &order.mark, result);
            engine.disown_if_unused(root)
        });
        self.perform_effects();
    }
}

/// What comes out.
impl World {
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.engine(|engine| mem::take(&mut engine.io.effects)).unwrap_or_default()
    }

    pub fn take_writes(&mut self) -> Vec<Write> {
        self.engine(Engine::take_writes).unwrap_or_default()
    }

    pub fn take_orders(&mut self) -> Vec<(SessionId, Order)> {
        self.engine(Engine::take_orders).unwrap_or_default()
    }

    /// What the user is shown.
    pub fn view(&self, agent: &str) -> Option<&TaskView> {
        self.plugin.as_ref()?.engine.view(agent)
    }

    pub fn listed(&self) -> Vec<&TaskView> {
        self.plugin.iter().flat_map(|plugin| plugin.engine.listed()).map(|views| &views[0]).collect()
    }

    /// Loaded, and not yet told to stop.
    pub fn is_plugin_on(&self) -> bool {
        self.plugin.as_ref().is_some_and(|plugin| !plugin.is_closed)
    }

    pub fn is_signalling(&self) -> bool {
        self.plugin.as_ref().is_some_and(|plugin| plugin.engine.is_signalling())
    }

    pub fn shows_problem(&self, root: &str) -> bool {
        self.plugin.as_ref().is_some_and(|plugin| !plugin.engine.problems(root).is_empty())
    }

    /// A command would be answered now, and with no warning about the disk.
    pub fn is_saved(&self, root: &str) -> bool {
        let is_durable = |Plugin { engine, .. }: &Plugin| engine.is_durable(root, engine.revision(root));
        self.plugin.as_ref().is_some_and(is_durable) && !self.disk.last_write_failed(root)
    }
}

pub fn file_of(write: &Write, written_at: u64) -> Option<Stored> {
    write.record.clone().map(|record| Stored { record, written_at, problem: None })
}

pub fn names_as_frozen(stored: &Stored, mark: &str) -> bool {
    stored.record.commands.iter().any(|command| command.mark == mark && command.suspended)
}

/// Until DSH's log is read, these count as interrupted.
pub fn recorded_calls(stored: &Stored) -> Vec<String> {
    stored.record.pause.iter().flat_map(|pause| &pause.calls).map(|it| it.call.call_id.clone()).collect()
}

pub fn comes_back_paused(stored: &Stored) -> bool {
    stored.record.pause.is_some() || stored.record.running.is_some()
}
