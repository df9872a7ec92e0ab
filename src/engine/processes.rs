//! Which commands should stand still or die. `app` sends the signals, and reports back.

use std::collections::HashSet;
use std::mem;

use indexmap::IndexMap;

use super::Io;
use super::call::Call;
use super::task::Task;
use crate::api::Millis;
use crate::api::view::AwaitedKind;

/// How long a killed command gets to clean up after DSH's TERM.
const CLEAN_UP_TIME: Millis = 300;
/// We end a frozen command just before DSH's timeout would, so that it counts as interrupted.
const EXPIRY_MARGIN: Millis = 100;
/// A command that is not found at first has usually just not been spawned yet.
const QUICK_TRIES: u32 = 6;

#[derive(Default)]
pub struct Processes {
    frost: IndexMap<String, Frost>,
    /// Marks to kill, and when. `None` once the kill is under way.
    doomed: IndexMap<String, Option<Millis>>,
    orders: Vec<Order>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Frost {
    Freezing { tries: u32 },
    Frozen,
    NotFound { tries: u32, retry_at: Millis },
    Refused,
    Thawing,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Order {
    pub signal: Signal,
    pub mark: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    Freeze,
    Thaw,
    /// A thaw that a kill will follow.
    Wake,
    Kill,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signalled {
    Frozen,
    NotFound,
    /// Some would not stop, so all were let go again.
    Refused,
    Thawed,
    Killed,
}

impl Processes {
    pub fn is_empty(&self) -> bool {
        self.frost.is_empty() && self.doomed.is_empty()
    }

    pub fn is_killing(&self) -> bool {
        !self.doomed.is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.is_killing()
            || self.frost.values().any(|frost| matches!(frost, Frost::Freezing { tries: 0 } | Frost::Thawing))
    }

    pub fn is_frozen(&self, mark: &str) -> bool {
        self.frost.get(mark) == Some(&Frost::Frozen)
    }

    pub fn has_frozen(&self, call: &Call) -> bool {
        !call.marks.is_empty() && call.marks.iter().all(|mark| self.is_frozen(mark))
    }

    /// When a frozen call has to be given up.
    pub fn expiry(&self, call: &Call) -> Option<Millis> {
        call.expires_at
            .filter(|_| call.is_working() && self.has_frozen(call))
            .map(|at| at.saturating_sub(EXPIRY_MARGIN))
    }

    pub fn awaited_as(&self, call: &Call) -> AwaitedKind {
        match call.marks.iter().find_map(|mark| self.frost.get(mark)) {
            None | Some(Frost::Thawing) => AwaitedKind::Call,
            Some(Frost::Freezing { tries } | Frost::NotFound { tries, .. }) if *tries < QUICK_TRIES => {
                AwaitedKind::Freezing
            }
            Some(_) => AwaitedKind::Unfreezable,
        }
    }

    /// Kills whatever is left of these commands once DSH has had its go.
    pub fn doom(&mut self, marks: &[String], io: &mut Io) {
        for mark in marks {
            self.doomed.entry(mark.clone()).or_insert(Some(io.now + CLEAN_UP_TIME));
            io.doomed.push(mark.clone());
        }
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        let retries = self.frost.values().filter_map(|frost| match frost {
            Frost::NotFound { retry_at, .. } => Some(*retry_at),
            _ => None,
        });
        retries.chain(self.doomed.values().flatten().copied()).min()
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        mem::take(&mut self.orders)
    }

    pub fn finish(&mut self, mark: &str, result: Signalled, now: Millis) {
        let tries = match self.frost.get(mark) {
            Some(Frost::Freezing { tries }) => tries + 1,
            _ => 1,
        };
        match result {
            Signalled::Frozen => _ = self.frost.insert(mark.into(), Frost::Frozen),
            Signalled::Refused => _ = self.frost.insert(mark.into(), Frost::Refused),
            Signalled::NotFound => {
                let retry_at = now + if tries < QUICK_TRIES { 5 << tries } else { 2000 };
                self.frost.insert(mark.into(), Frost::NotFound { tries, retry_at });
            }
            Signalled::Thawed => _ = self.frost.shift_remove(mark),
            Signalled::Killed => _ = self.doomed.shift_remove(mark),
        }
    }

    /// Orders what brings the processes to the wanted state, with one order under way for each mark.
    fn plan(&mut self, frozen: &[&String], alive: &HashSet<&String>, now: Millis) {
        let Self { frost, doomed, orders } = self;
        let mut order = |signal, mark: &String| orders.push(Order { signal, mark: mark.clone() });
        for &mark in frozen.iter().filter(|mark| !doomed.contains_key(**mark)) {
            let tries = match frost.get(mark) {
                None => 0,
                Some(&Frost::NotFound { tries, retry_at }) if retry_at <= now => tries,
                Some(_) => continue,
            };
            frost.insert(mark.clone(), Frost::Freezing { tries });
            order(Signal::Freeze, mark);
        }
        frost.retain(|mark, frost| match frost {
            _ if frozen.contains(&mark) && !doomed.contains_key(mark) => true,
            Frost::Freezing { .. } | Frost::Thawing => true,
            Frost::NotFound { .. } | Frost::Refused => false,
            Frost::Frozen => {
                *frost = Frost::Thawing;
                order(if doomed.contains_key(mark) { Signal::Wake } else { Signal::Thaw }, mark);
                true
            }
        });
        for (mark, at) in doomed.iter_mut().filter(|(mark, _)| !frost.contains_key(*mark)) {
            if at.take_if(|at| *at <= now || !alive.contains(mark)).is_some() {
                order(Signal::Kill, mark);
            }
        }
    }
}

impl Task {
    pub fn plan_signals(&mut self, io: &Io) {
        let (mut frozen, mut alive) = (Vec::new(), HashSet::new());
        for (index, agent) in self.agents.values().enumerate() {
            let freezes =
                self.reach(index).any(|above| self.agents[above].hold.as_ref().is_some_and(|hold| hold.freezes));
            for call in agent.calls.iter().filter(|call| call.is_in_flight()) {
                alive.extend(&call.marks);
                frozen.extend(call.marks.iter().filter(|_| freezes && call.is_working() && !call.is_program()));
            }
            for (id, mark) in agent.jobs.running_marks() {
                alive.insert(mark);
                frozen.extend(agent.jobs.wishes.get(id).copied().unwrap_or(freezes).then_some(mark));
            }
        }
        self.processes.plan(&frozen, &alive, io.now);
    }

    /// Ends a turn, and makes sure that nothing of its commands stays behind.
    pub fn end_turn_and_processes(&mut self, index: usize, keep_inbox: bool, io: &mut Io) {
        let (id, agent, processes) = self.entry_with_processes(index);
        for call in agent.calls.iter().filter(|call| call.is_in_flight()) {
            processes.doom(&call.marks, io);
        }
        agent.end_turn(id, keep_inbox, io);
    }
}
