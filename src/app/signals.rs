//! Carries out the engine's orders on processes. Each kind of order scans the machine once for a whole batch.

use indexmap::IndexMap;

use crate::api::SessionId;
use crate::api::view::LeftAlone;
use crate::engine::{Order, Sighting, Signal, Signalled};
use crate::process::{self, Found, Frozen, Memory, Whom};
use crate::store::Store;

pub struct Signaller {
    pub memory: Memory,
}

impl Signaller {
    pub fn new(store: &Store) -> Self {
        Self { memory: Memory::keeping_launches_in(store.folder().join("launches")) }
    }

    /// Release 0.1.0 kept the marks that it had frozen in a journal, and they name no task.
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
        let mut batches: IndexMap<Signal, Vec<_>> = IndexMap::new();
        for (session, Order { signal, mark }) in orders {
            batches.entry(signal).or_default().push((session, mark));
        }
        batches.sort_keys();
        let report = |(signal, batch): (Signal, Vec<(SessionId, String)>)| {
            let results = self.carry_out(signal, &batch.iter().map(|(_, mark)| mark.as_str()).collect::<Vec<_>>());
            batch.into_iter().zip(results).map(|((session, mark), result)| (session, mark, result))
        };
        batches.into_iter().flat_map(report).collect()
    }

    /// Returns a result for each mark.
    fn carry_out(&self, signal: Signal, marks: &[&str]) -> Vec<Signalled> {
        let memory = &self.memory;
        let for_all = |result| vec![result; marks.len()];
        match signal {
            Signal::Freeze => self.judge(marks, &process::freeze(marks, memory)),
            Signal::Refreeze => self.judge(marks, &process::refreeze(marks, memory)),
            Signal::Thaw => {
                process::thaw(marks, memory);
                for_all(Signalled::Thawed)
            }
            Signal::TerminateEscaped | Signal::TerminateAll => {
                process::terminate(
                    marks,
                    if signal == Signal::TerminateAll { Whom::All } else { Whom::Escaped },
                    memory,
                );
                for_all(Signalled::Terminated)
            }
            Signal::Count => process::alive(marks, memory).into_iter().map(Signalled::Alive).collect(),
            // The search that follows names any survivor.
            Signal::Kill => process::kill(marks, memory).into_iter().map(|_| Signalled::Killed).collect(),
            Signal::Search => {
                let found = process::find(marks, memory);
                let below =
                    |prefix: &&str| found.iter().filter(|it| it.mark.starts_with(prefix)).map(sighting).collect();
                marks.iter().map(below).map(Signalled::Found).collect()
            }
        }
    }

    /// A command that is half stopped would never end, so it is let go again.
    fn judge(&self, marks: &[&str], frozen: &[Frozen]) -> Vec<Signalled> {
        let refused: Vec<_> =
            marks.iter().zip(frozen).filter(|(_, it)| it.running > 0).map(|(mark, _)| *mark).collect();
        if !refused.is_empty() {
            process::thaw(&refused, &self.memory);
        }
        let result = |frozen: &Frozen| match frozen {
            Frozen { running: 1.., .. } => Signalled::Refused,
            Frozen { stopped: 0, .. } => Signalled::NotFound,
            _ => Signalled::Frozen,
        };
        frozen.iter().map(result).collect()
    }
}

fn sighting(found: &Found) -> Sighting {
    Sighting {
        mark: found.mark.clone(),
        label: found.label.clone(),
        started_at: found.started_at,
        own: found.running + found.stopped,
        left_alone: found.left_alone.iter().map(|it| LeftAlone { pid: it.pid, label: it.label.clone() }).collect(),
    }
}
