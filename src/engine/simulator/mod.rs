//! Drives the engine through random task trees, commands, failing writes, reloads and crashes, against a model
//! of DSH (`dsh`), and checks the product's promises (`promises`) after every move. Only `plugin` touches the engine.
//!
//! `SIMULATOR_RUNS=200000 cargo test simulator` is the long mode, and `SIMULATOR_SEED=n`
//! replays one run with its trace.

mod coverage;
mod disk;
mod dsh;
mod effects;
mod plugin;
mod processes;
mod promises;
mod restarts;
mod seeds;
mod user;

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;

use self::coverage::Coverage;
use self::disk::Disk;
use self::dsh::{FakeAgent, Version};
use self::plugin::Plugin;
use self::processes::{Processes, Signals};
use self::promises::Ledger;
use crate::api::host::Expected;
use crate::api::{Millis, SessionId, Ticket};
use crate::settings::{AfterRestart, Settings};

const MOVES: usize = 250;
const ROUNDS_TO_REST: usize = 500;

pub struct World {
    random: Rng,
    now: Millis,
    version: Version,
    settings: Settings,
    /// `None` while it is unloaded.
    plugin: Option<Plugin>,
    /// Counts the plugin's loads. A hook that an earlier one set is deaf.
    generation: u32,
    roots: [SessionId; 2],
    agents: BTreeMap<SessionId, FakeAgent>,
    disk: Disk,
    processes: Processes,
    signals: Signals,
    /// The engine waits to hear that DSH has caught up with these agents.
    watches: Vec<(SessionId, Ticket, Expected)>,
    archived: HashSet<SessionId>,
    timers: Vec<(Millis, Timer)>,
    loading: Vec<SessionId>,
    ledger: Ledger,
    coverage: Coverage,
    /// The model starts nothing and nothing fails, so that a run can come to its end.
    winding_up: bool,
    /// Stands still once nothing more happens by itself.
    happenings: u64,
    last_id: u32,
    traced: bool,
}

enum Timer {
    Task(SessionId),
    Pace,
}

impl World {
    fn new(seed: u64, traced: bool) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut settings = Settings::default();
        settings.recovery.enabled = random.u8(..8) > 0;
        settings.recovery.continue_cut_off = random.bool();
        settings.recovery.pause_on_repetition = random.bool();
        settings.recovery.max_attempts = random.u32(1..4);
        settings.recovery.after_restart = if random.bool() { AfterRestart::Continue } else { AfterRestart::Pause };
        let roots = ["a", "b"].map(SessionId::from);
        Self {
            now: 1,
            version: if random.bool() { Version::V01 } else { Version::V02 },
            plugin: Some(Plugin::new(&settings)),
            settings,
            generation: 0,
            agents: roots.iter().map(|root| (root.clone(), FakeAgent::default())).collect(),
            roots,
            disk: Disk::new(random.bool()),
            processes: Processes::new(),
            signals: Signals::default(),
            watches: Vec::new(),
            archived: HashSet::new(),
            timers: Vec::new(),
            loading: Vec::new(),
            ledger: Ledger::default(),
            coverage: Coverage::default(),
            winding_up: false,
            happenings: 0,
            last_id: 0,
            traced,
            random,
        }
    }

    fn fresh_id(&mut self, kind: &str) -> String {
        self.last_id += 1;
        format!("{kind}{}", self.last_id)
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn any_root(&mut self) -> SessionId {
        self.pick(&self.roots.clone())
    }

    fn agent_ids(&self) -> Vec<SessionId> {
        self.agents.keys().cloned().collect()
    }

    /// True one time in `times`, and never once the run winds up.
    fn happens(&mut self, times: u8) -> bool {
        !self.winding_up && self.random.u8(..times) == 0
    }

    fn trace(&mut self, what: impl FnOnce() -> String) {
        self.happenings += 1;
        if self.traced {
            println!("{:>6} {}", self.now, what());
        }
    }

    fn one_move(&mut self) {
        self.now += self.random.u64(1..60);
        match self.random.u8(..100) {
            0..56 => {
                let id = self.pick(&self.agent_ids());
                self.advance(&id);
            }
            56..70 => self.do_background_work(),
            70..76 => self.fire_timers(),
            76..84 => self.use_dsh(),
            _ if self.ledger.untouched => {}
            _ if self.plugin.is_none() => self.start_plugin(),
            _ => self.use_plugin(),
        }
        self.follow_releases();
        self.check_promises();
    }

    fn do_background_work(&mut self) {
        self.finish_loads();
        self.answer_watches();
        self.end_leftovers();
        self.turn_signals();
        (0..self.random.u8(1..5)).for_each(|_| self.turn_disk());
    }

    /// Lets everything run until nothing more happens by itself.
    fn run_out(&mut self) {
        self.winding_up = true;
        if self.plugin.is_none() {
            self.start_plugin();
        }
        for round in 0..ROUNDS_TO_REST {
            let before = self.happenings;
            self.now += 20;
            self.agent_ids().iter().for_each(|id| self.advance(id));
            self.do_background_work();
            self.fire_timers();
            self.follow_releases();
            self.check_promises();
            if self.happenings == before {
                let Some(next) = self.timers.iter().map(|(at, _)| *at).min() else { return };
                // A frozen leftover is looked for as long as it lives.
                let shows_one = self.listed().iter().flat_map(|view| &view.jobs).any(|job| job.leftover && job.frozen);
                let has_one = shows_one || self.processes.values().any(|it| it.is_frozen && !it.is_watched);
                if round > ROUNDS_TO_REST / 2 && has_one {
                    return;
                }
                self.now = next;
            }
        }
        panic!("it never comes to rest");
    }
}

#[test]
fn the_promises_hold_whatever_happens() {
    let coverage = seeds::run_each(1, |world| {
        (0..MOVES).for_each(|_| world.one_move());
        world.run_out();
        world.check_that_pauses_landed();
        world.finish_everything();
        world.check_that_nothing_was_lost();
        world.check_that_nothing_is_left();
    });
    coverage.iter().for_each(Coverage::check);
}

#[test]
fn a_task_that_nobody_pauses_is_left_alone() {
    seeds::run_each(4, |world| {
        world.ledger.untouched = true;
        world.settings.recovery.continue_cut_off = false;
        world.settings.recovery.pause_on_repetition = false;
        world.start_plugin();
        (0..MOVES).for_each(|_| world.one_move());
        world.run_out();
        world.check_that_nothing_is_left();
    });
}
