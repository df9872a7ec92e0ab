//! Carries out the engine's orders on processes, and keeps the journal that undoes them after a crash.

use std::sync::{Mutex, PoisonError};

use crate::api::{Millis, SessionId};
use crate::engine::{Order, Signal, Signalled};
use crate::process::{self, Memory};
use crate::store::{Journal, Store};

pub struct Signaller {
    memory: Memory,
    journal: Mutex<Journal>,
}

impl Signaller {
    pub fn new(store: &Store, now: Millis) -> Self {
        Self { memory: Memory::default(), journal: Mutex::new(store.journal(&format!("{}-{now}", std::process::id()))) }
    }

    pub fn thaw_abandoned(store: &Store) {
        store.drain_abandoned_journals(|marks| process::thaw(marks, &Memory::default()));
    }

    /// Runs before an abort, on the caller's thread: once DSH has killed a parent, nothing may prove its children.
    pub fn remember(&self, marks: &[String]) {
        if !marks.is_empty() {
            process::remember(&marks.iter().map(String::as_str).collect::<Vec<_>>(), &self.memory);
        }
    }

    pub fn send(&self, orders: Vec<(SessionId, Order)>) -> Vec<(SessionId, String, Signalled)> {
        let marks = |signal| {
            orders.iter().filter(|(_, order)| order.signal == signal).map(|(_, order)| order.mark.as_str()).collect()
        };
        let [freeze, thaw, wake, kill]: [Vec<_>; 4] =
            [Signal::Freeze, Signal::Thaw, Signal::Wake, Signal::Kill].map(marks);
        let mut journal = self.journal.lock().unwrap_or_else(PoisonError::into_inner);
        // Where this cannot be written, neither can the task's record, and that is what the user is told.
        let _ = journal.update(&[&freeze[..], &kill].concat(), &[]);

        let frozen = self.each(&freeze, process::freeze);
        let result_of = |mark: &str| match frozen[freeze.iter().position(|its| *its == mark).expect("it was frozen")] {
            process::Frozen { running: 1.., .. } => Signalled::Refused,
            process::Frozen { stopped: 0, .. } => Signalled::NotFound,
            _ => Signalled::Frozen,
        };
        // A command that is half stopped would never end.
        let with = |result| freeze.iter().copied().filter(|mark| result_of(mark) == result).collect::<Vec<_>>();
        let thaw = [thaw, with(Signalled::Refused)].concat();
        self.each(&thaw, process::thaw);
        self.each(&wake, process::wake);
        self.each(&kill, process::kill);
        let _ = journal.update(&[], &[thaw, wake, kill, with(Signalled::NotFound)].concat());

        let report = |(session, order): &(SessionId, Order)| {
            let result = match order.signal {
                Signal::Freeze => result_of(&order.mark),
                Signal::Thaw | Signal::Wake => Signalled::Thawed,
                Signal::Kill => Signalled::Killed,
            };
            (session.clone(), order.mark.clone(), result)
        };
        orders.iter().map(report).collect()
    }

    /// Every operation scans all processes, so none runs for no marks.
    fn each<T: Default>(&self, marks: &[&str], operation: fn(&[&str], &Memory) -> T) -> T {
        if marks.is_empty() { T::default() } else { operation(marks, &self.memory) }
    }
}
