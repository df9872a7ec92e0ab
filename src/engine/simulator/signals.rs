//! The operating system's side of commands: their marks, and the signals that freeze, thaw and kill them.

use std::collections::BTreeSet;
use std::mem;

use super::World;
use super::coverage::Case;
use crate::api::host::Event;
use crate::api::{Millis, SessionId};
use crate::engine::{Order, Signal, Signalled};

#[derive(Default)]
pub struct Signals {
    /// The engine has asked for signals, which go on until nothing is left.
    pub is_sending: bool,
    under_way: Vec<(SessionId, Order)>,
    pub frozen: BTreeSet<String>,
}

impl World {
    /// Starts a call's command, and returns the mark of its processes.
    pub fn spawn_command(&mut self, id: &str, call_id: &str, timeout_ms: Option<Millis>) -> String {
        let mark = self.fresh_id("mark");
        self.tell(id, Event::Spawning { call_id: call_id.into(), mark: mark.clone(), timeout_ms });
        mark
    }

    pub fn is_frozen(&self, mark: Option<&String>) -> bool {
        mark.is_some_and(|mark| self.signals.frozen.contains(mark))
    }

    /// Sends the batch that is under way, and takes the next.
    pub fn turn_signals(&mut self) {
        if !self.signals.is_sending {
            return;
        }
        self.happenings += 1;
        for (root, order) in mem::take(&mut self.signals.under_way) {
            let result = match order.signal {
                Signal::Freeze if self.happens(4) => Signalled::NotFound,
                Signal::Freeze if self.happens(12) => Signalled::Refused,
                Signal::Freeze => Signalled::Frozen,
                Signal::Thaw | Signal::Wake => Signalled::Thawed,
                Signal::Kill => Signalled::Killed,
            };
            self.trace(|| format!("{order:?}: {result:?}"));
            if result == Signalled::Frozen {
                self.coverage.saw(&Case::Freeze);
                self.signals.frozen.insert(order.mark.clone());
            } else {
                self.signals.frozen.remove(&order.mark);
            }
            self.report_signal(&root, &order, result);
        }
        self.signals.under_way = self.take_orders();
        self.signals.is_sending = !self.signals.under_way.is_empty();
    }
}
