//! Drives the engine through random task trees, commands, wake-ups and crashes, against a model of
//! DSH, and checks the four promises after every move.
//!
//! `SIMULATOR_RUNS=200000 cargo test simulator` is the long mode, and `SIMULATOR_SEED=n`
//! replays one run with its trace.

mod dsh;
mod effects;
mod promises;
mod user;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::env;

use fastrand::Rng;

use self::dsh::FakeAgent;
use self::promises::Ledger;
use super::record::Stored;
use super::{Engine, Order, Write};
use crate::api::host::Event;
use crate::api::{Millis, SessionId};

const ROOTS: [&str; 2] = ["a", "b"];
const MOVES: usize = 250;
/// A shutdown over a closed session's messages, a stopped subagent's late report, and a freeze that expires as it ends.
const RARE_SEEDS: [u64; 3] = [30_322, 116_848, 125_617];
const FAILURES_SHOWN: usize = 10;

pub struct World {
    random: Rng,
    engine: Engine,
    agents: BTreeMap<SessionId, FakeAgent>,
    disk: HashMap<SessionId, Stored>,
    writing: Vec<Write>,
    timers: Vec<(Millis, Option<SessionId>)>,
    loading: Vec<SessionId>,
    signalling: Vec<(SessionId, Order)>,
    frozen: HashSet<String>,
    ledger: Ledger,
    /// The model ends its turn and starts nothing, so that a run can come to its end.
    winding_up: bool,
    last_id: u32,
    traced: bool,
}

impl World {
    fn new(seed: u64, traced: bool) -> Self {
        let mut world = Self {
            random: Rng::with_seed(seed),
            engine: Engine::new("home".into()),
            agents: ROOTS.into_iter().map(|root| (root.into(), FakeAgent::default())).collect(),
            disk: HashMap::new(),
            writing: Vec::new(),
            timers: Vec::new(),
            loading: Vec::new(),
            signalling: Vec::new(),
            frozen: HashSet::new(),
            ledger: Ledger::default(),
            winding_up: false,
            last_id: 0,
            traced,
        };
        for root in ROOTS {
            world.load(root);
        }
        world
    }

    fn fresh_id(&mut self, kind: &str) -> String {
        self.last_id += 1;
        format!("{kind}{}", self.last_id)
    }

    fn trace(&self, what: impl FnOnce() -> String) {
        if self.traced {
            println!("{:>6} {}", self.engine.io.now, what());
        }
    }

    fn tell(&mut self, agent: &str, event: Event) {
        self.trace(|| format!("  {agent}: {event:?}"));
        self.engine.event(agent, event);
        self.perform_effects();
    }

    fn one_move(&mut self, user_acts: bool) {
        self.engine.io.now += self.random.u64(1..60);
        match self.random.u8(..100) {
            0..60 => {
                if let Some(id) = self.random.choice(self.agents.keys().cloned().collect::<Vec<_>>()) {
                    self.advance(&id);
                }
            }
            60..72 => self.turn_disk(),
            72..78 => self.fire_timers(),
            78..85 if !self.winding_up => self.send_message(),
            _ if user_acts => self.act_as_user(),
            _ => {}
        }
        self.follow_releases();
        self.check_views();
    }

    /// Lets everything run until nothing more happens by itself.
    fn run_out(&mut self) {
        self.winding_up = true;
        for _ in 0..60 {
            self.engine.io.now += 400;
            for id in self.agents.keys().cloned().collect::<Vec<_>>() {
                (0..6).for_each(|_| self.advance(&id));
            }
            self.turn_disk();
            self.turn_disk();
            self.follow_releases();
            self.fire_timers();
            self.check_views();
        }
    }
}

fn for_each_seed(run: fn(&mut World)) -> Ledger {
    let number = |name| env::var(name).ok().map(|value| value.parse::<u64>().expect("a number"));
    let replay = number("SIMULATOR_SEED");
    let (mut totals, mut failed) = (Ledger::default(), Vec::new());
    let seeds = (0..number("SIMULATOR_RUNS").unwrap_or(1500)).chain(RARE_SEEDS);
    for seed in replay.map_or_else(|| seeds.collect(), |seed| vec![seed]) {
        let mut world = World::new(seed, replay.is_some());
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| run(&mut world)));
        failed.extend(result.is_err().then_some(seed));
        totals.add_coverage(&world.ledger);
        if failed.len() == FAILURES_SHOWN {
            break;
        }
    }
    assert!(failed.is_empty(), "replay with SIMULATOR_SEED set to one of {failed:?}");
    totals
}

#[test]
fn the_promises_hold_whatever_happens() {
    let totals = for_each_seed(|world| {
        (0..MOVES).for_each(|_| world.one_move(true));
        world.run_out();
        world.check_that_pauses_landed();
        world.finish_everything();
        world.check_that_nothing_was_lost();
    });
    totals.check_coverage();
}

#[test]
fn a_task_that_nobody_pauses_is_left_alone() {
    for_each_seed(|world| {
        world.ledger.untouched = true;
        (0..MOVES).for_each(|_| world.one_move(false));
        world.run_out();
        assert!(world.engine.listed().is_empty());
    });
}
