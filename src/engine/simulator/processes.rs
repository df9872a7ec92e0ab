//! The operating system's side of commands: their processes, which can outlive a call and DSH, and our signals.

use std::collections::BTreeMap;
use std::mem;

use super::World;
use super::coverage::Case;
use crate::api::host::Spawning;
use crate::api::{Millis, SessionId};
use crate::engine::{Order, Sighting, Signal, Signalled};

const GRACE: Millis = 300;

#[derive(Default)]
pub struct Signals {
    /// The engine has asked for signals, which go on until nothing is left.
    pub is_sending: bool,
    under_way: Vec<(SessionId, Order)>,
}

/// By mark. A command that started with no plugin has none, and is not here.
pub type Processes = BTreeMap<String, Process>;

pub struct Process {
    pub root: SessionId,
    pub agent: SessionId,
    pub call_id: String,
    pub is_frozen: bool,
    /// DSH waits for it, as a call or a job.
    pub is_watched: bool,
    /// Part of it runs on when the command ends, or is aborted.
    escapes: bool,
    is_deaf: bool,
}

impl World {
    /// Starts a call's command, and returns the mark of its processes.
    pub fn spawn_command(&mut self, id: &str, call_id: &str, timeout_ms: Option<Millis>) -> String {
        let spawning = Spawning { call_id: call_id.into(), timeout_ms, grace_ms: Some(GRACE) };
        let Some(mark) = self.report_spawn(id, &spawning) else { return self.fresh_id("unmarked") };
        let (root, escapes, is_deaf) = (self.root_of(id), self.happens(4), self.happens(2));
        let (agent, call_id) = (id.into(), call_id.into());
        let process = Process { root, agent, call_id, is_frozen: false, is_watched: true, escapes, is_deaf };
        self.processes.insert(mark.clone(), process);
        self.perform_effects();
        mark
    }

    pub fn is_frozen(&self, mark: Option<&String>) -> bool {
        mark.and_then(|mark| self.processes.get(mark)).is_some_and(|process| process.is_frozen)
    }

    /// DSH has seen the end of these commands.
    pub fn end_commands(&mut self, are_meant: impl Fn(&str, &Process) -> bool) {
        self.processes.retain(|mark, process| {
            process.is_watched &= !are_meant(mark, process) || !process.escapes;
            !(process.is_watched && are_meant(mark, process))
        });
    }

    /// What nobody waits for ends at any time, unless it is frozen.
    pub fn end_leftovers(&mut self) {
        if self.winding_up || self.happens(20) {
            let before = self.processes.len();
            self.processes.retain(|_, process| process.is_watched || process.is_frozen);
            self.happenings += (before - self.processes.len()) as u64;
        }
    }

    /// Sends the batch that is under way, and takes the next.
    pub fn turn_signals(&mut self) {
        if !self.signals.is_sending {
            return;
        }
        self.happenings += 1;
        for (root, order) in mem::take(&mut self.signals.under_way) {
            self.check_signal(&root, &order);
            let result = self.send_signal(&order);
            self.trace(|| format!("{order:?}: {result:?}"));
            self.report_signal(&root, &order, result);
        }
        self.signals.under_way = self.take_orders();
        self.signals.is_sending = !self.signals.under_way.is_empty();
    }

    fn send_signal(&mut self, Order { signal, mark }: &Order) -> Signalled {
        self.coverage.saw(signal);
        let (is_hidden, refuses) = (self.happens(4), self.happens(12));
        let process = self.processes.get_mut(mark);
        match (signal, process) {
            (Signal::Search, _) => {
                let found = self.processes.keys().filter(|its| its.starts_with(mark));
                let sighting = |mark: &String| Sighting {
                    mark: mark.clone(),
                    label: "loop".into(),
                    own: 1,
                    ..Sighting::default()
                };
                Signalled::Found(found.map(sighting).collect())
            }
            (Signal::Freeze | Signal::Refreeze, None) => Signalled::NotFound,
            // It has only just been spawned.
            (Signal::Freeze, Some(process)) if is_hidden && process.is_watched => Signalled::NotFound,
            (Signal::Freeze, Some(_)) if refuses => Signalled::Refused,
            (Signal::Freeze | Signal::Refreeze, Some(process)) => {
                process.is_frozen = true;
                self.coverage.saw(&Case::Freeze);
                Signalled::Frozen
            }
            (Signal::Thaw, process) => {
                process.into_iter().for_each(|process| process.is_frozen = false);
                Signalled::Thawed
            }
            (Signal::TerminateEscaped | Signal::TerminateAll, process) => {
                process.into_iter().for_each(|process| process.is_frozen = false);
                self.processes.retain(|its, process| its != mark || process.is_deaf);
                Signalled::Terminated
            }
            (Signal::Count, process) => Signalled::Alive(process.into_iter().count()),
            (Signal::Kill, _) => {
                self.processes.remove(mark);
                Signalled::Killed
            }
        }
    }
}
