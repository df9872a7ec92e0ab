//! The four promises, checked against what the model of DSH saw.

use std::collections::{HashMap, HashSet};

use super::dsh::{CallPlace, Place};
use super::{ROOTS, World};
use crate::api::SessionId;
use crate::api::host::{Mail, Origin};
use crate::api::intent::{Choice, Intent};
use crate::api::view::Phase;
use crate::engine::Outcome;

#[derive(Default)]
pub struct Ledger {
    /// Nobody pauses or cancels in this run.
    pub untouched: bool,
    pub sent: Vec<(SessionId, String)>,
    /// Messages that the user dropped, or that DSH loses without any pause.
    excused: HashSet<String>,
    /// Pauses that were asked for and that nobody has ended.
    paused: HashSet<SessionId>,
    cancelled: HashSet<SessionId>,
    restarted: bool,
    may_skip: bool,
    pub tripped: HashSet<String>,
    pub consented: HashSet<String>,
    /// Calls that have started, and whether they may start again.
    started: HashMap<String, bool>,
    coverage: HashSet<&'static str>,
}

pub struct Promised {
    root: &'static str,
    paused: bool,
    messages: HashSet<String>,
}

impl Ledger {
    pub fn saw(&mut self, what: &'static str) {
        self.coverage.insert(what);
    }

    pub fn excuse(&mut self, message: &str) {
        self.excused.insert(message.into());
    }

    pub fn add_coverage(&mut self, run: &Self) {
        self.coverage.extend(&run.coverage);
    }

    /// A simulator that never reaches the hard cases would pass too.
    pub fn check_coverage(&self) {
        let wanted = [
            "cut",
            "kill",
            "rerun",
            "skip",
            "lead",
            "note",
            "paused tree",
            "survived",
            "freeze",
            "retry",
            "breakpoint",
        ];
        let missed: Vec<_> = wanted.into_iter().filter(|what| !self.coverage.contains(what)).collect();
        assert!(missed.is_empty() || std::env::var("SIMULATOR_SEED").is_ok(), "never happened: {missed:?}");
    }
}

/// What the user did.
impl World {
    pub fn note_command(&mut self, target: &str, intent: &Intent, outcome: &Outcome) {
        if matches!(intent, Intent::Pause(options) if options.resume_at.is_some()) {
            self.ledger.paused.remove(target);
        }
        match outcome {
            Outcome::PauseAsked
                if self
                    .engine
                    .view(target)
                    .and_then(|view| view.pause.as_ref())
                    .is_some_and(|it| it.redirecting || it.resumes_at.is_some()) => {}
            Outcome::PauseAsked => drop(self.ledger.paused.insert(target.into())),
            Outcome::Resumed { .. } | Outcome::Withdrawn => drop(self.ledger.paused.remove(target)),
            Outcome::Cancelled(_) => {
                self.forget_pauses_below(target);
                // A session that is not open has no job or subagent that could wake it.
                let open = ROOTS.contains(&target) && self.agents[target].loaded;
                self.ledger.cancelled.extend(open.then(|| target.into()));
            }
            _ => {}
        }
        match intent {
            Intent::Resume(options) => self.ledger.may_skip |= options.choice == Some(Choice::Skip),
            Intent::Cancel(options) if options.clear == Some(true) => {
                let dropped = self.ledger.sent.iter().filter(|(root, _)| root == target).map(|(_, id)| id.clone());
                self.ledger.excused.extend(dropped.collect::<Vec<_>>());
            }
            _ => {}
        }
    }

    pub fn note_stop(&mut self, root: &str) {
        let agent = &self.agents[root];
        if agent.at == Place::Idle || agent.aborted {
            return;
        }
        if self.engine.view(root).is_some_and(|view| view.pause.is_some()) {
            self.forget_pauses_below(root);
        } else {
            // With no pause, DSH itself drops what the step had taken.
            self.ledger.excused.extend(agent.claimed.iter().map(|mail| mail.id.clone()));
        }
    }

    pub fn note_message_coming(&mut self, root: &str, origin: Origin) {
        if origin != Origin::Notice {
            self.ledger.cancelled.remove(root);
        }
        if origin == Origin::Person {
            self.ledger.may_skip |= self.engine.view(root).is_some_and(|view| view.pause.is_some());
            self.ledger.paused.remove(root);
        }
    }

    fn forget_pauses_below(&mut self, top: &str) {
        for id in self.below(top) {
            self.ledger.paused.remove(&id);
        }
    }

    pub fn below(&self, top: &str) -> Vec<SessionId> {
        self.agents.keys().filter(|id| self.lineage(id, true).iter().any(|above| above == top)).cloned().collect()
    }

    /// An agent and those above it. A program's subagents are beyond the holds above them.
    fn lineage(&self, id: &str, through_programs: bool) -> Vec<SessionId> {
        let above = |id: &SessionId| {
            let parent = self.agents.get(id)?.parent.clone()?;
            let in_program = self.agents[&parent]
                .calls
                .iter()
                .any(|call| call.name == "run_code" && call.child.as_ref() == Some(id));
            (through_programs || !in_program).then_some(parent)
        };
        std::iter::successors(Some(id.into()), above).collect()
    }
}

/// A pause is invisible to the model.
impl World {
    pub fn check_call_start(&mut self, call_id: &str) {
        if let Some(may_repeat) = self.ledger.started.insert(call_id.into(), false) {
            self.ledger.saw("rerun");
            assert!(may_repeat, "{call_id} ran twice without having been killed");
        }
    }

    pub fn note_call_ended(&mut self, call_id: &str, killed: bool) {
        self.ledger.started.insert(call_id.into(), killed);
    }

    /// A breakpoint lets no call through that nobody chose to run.
    pub fn check_consent(&mut self, id: &str, call_id: &str) {
        if self.ledger.tripped.contains(call_id) {
            self.ledger.saw("breakpoint");
            assert!(self.ledger.consented.contains(call_id), "{call_id} of {id} went past its breakpoint");
        }
    }

    pub fn check_skip(&mut self, call_id: &str) {
        self.ledger.saw("skip");
        assert!(self.ledger.may_skip, "{call_id} was skipped, and nobody chose that");
        assert_ne!(self.ledger.started.get(call_id), Some(&false), "{call_id} lost its result to a skip");
    }

    pub fn check_note(&mut self, root: &str) {
        self.ledger.saw("note");
        assert!(self.ledger.restarted, "{root} got a message from us without a restart");
    }
}

/// Paused means still.
impl World {
    pub fn check_may_start(&self, id: &str) {
        if self.agents[id].aborted {
            return;
        }
        assert!(
            !self.lineage(id, false).iter().any(|above| self.ledger.paused.contains(above)),
            "{id} started work under a pause"
        );
        assert!(
            !self.lineage(id, true).iter().any(|above| self.ledger.cancelled.contains(above)),
            "{id} started work after a cancel"
        );
    }

    pub fn check_views(&mut self) {
        for id in self.ledger.paused.clone() {
            let works = |(other, agent): (&SessionId, &super::FakeAgent)| {
                agent.at != Place::Idle && !agent.aborted && self.lineage(other, true).contains(&id)
            };
            if self.engine.view(&id).is_none_or(|view| !view.can.resume) {
                assert!(
                    !self.agents.iter().any(works) || self.agents.get(&id).is_none_or(|agent| agent.aborted),
                    "the pause of {id} lapsed while it works"
                );
                self.ledger.paused.remove(&id);
            }
        }
        for root in ROOTS.into_iter().filter(|root| self.ledger.paused.contains(*root)).collect::<Vec<_>>() {
            if self.engine.view(root).is_none_or(|view| view.phase != Phase::Paused) {
                continue;
            }
            assert!(
                self.disk
                    .get(root)
                    .is_some_and(|stored| stored.record.pause.is_some() || stored.record.running.is_some()),
                "{root} is paused, but not on disk"
            );
            for id in self.below(root) {
                let agent = &self.agents[&id];
                let working = agent.calls.iter().any(|call| {
                    let is_frozen = call.mark.as_ref().is_some_and(|mark| self.frozen.contains(mark));
                    call.at == CallPlace::Body
                        && ["work", "run_code"].contains(&call.name)
                        && !is_frozen
                        && !call.killed
                });
                assert!(!working && agent.at != Place::Reasoning, "{id} works while {root} is paused");
                self.ledger.coverage.extend((id != root).then_some("paused tree"));
            }
        }
    }

    pub fn check_that_pauses_landed(&self) {
        // A program waits for its subagent even when that is paused alone or at a breakpoint.
        // Only the program's deadline ends that.
        let blocks_program = |id: &SessionId| self.lineage(id, false) != self.lineage(id, true);
        // A new breakpoint also catches a call that is between its two gates.
        let shown = || self.agents.keys().filter_map(|id| self.engine.view(id)).flat_map(|view| &view.calls);
        let is_caught = |call: &String| shown().any(|it| it.at_breakpoint && it.call.call_id == *call);
        let is_held = |(id, agent): &(&SessionId, &super::FakeAgent)| {
            self.engine.view(id).is_some_and(|view| view.can.resume)
                || agent.calls.iter().any(|call| self.ledger.tripped.contains(&call.id) || is_caught(&call.id))
        };
        if self.agents.iter().filter(is_held).map(|(id, _)| id).any(blocks_program) {
            return;
        }
        for id in &self.ledger.paused {
            assert_eq!(
                self.engine.view(id).map(|view| view.phase),
                Some(Phase::Paused),
                "the pause of {id} never landed"
            );
        }
    }
}

/// Nothing is lost.
impl World {
    pub fn check_delivery(&self, id: &str, mail: &Mail) {
        assert!(!self.agents[id].delivered.contains(&mail.id), "{} arrived twice", mail.id);
    }

    /// For each task whose pause has been acknowledged and whose record is up to date: all its messages.
    pub fn promised_to_survive(&self) -> Vec<Promised> {
        let promised = |root: &'static str| {
            let durable = self.engine.is_durable(root, self.engine.revision(root));
            let paused = durable && self.ledger.paused.contains(root);
            let stored = self.engine.root_of(root).is_none() || !self.agents[root].loaded;
            let sent = self.ledger.sent.iter().filter(|(to, _)| to == root && (paused || (stored && durable)));
            Promised { root, paused, messages: sent.map(|(_, id)| id.clone()).collect() }
        };
        ROOTS.map(promised).into()
    }

    pub fn check_survival(&mut self, promised: Vec<Promised>) {
        self.ledger.restarted = true;
        self.ledger.paused.clear();
        self.ledger.cancelled.clear();
        for Promised { root, paused, messages } in promised {
            self.claim(root);
            let is_paused = self.engine.view(root).is_some_and(|view| view.phase == Phase::Paused);
            assert!(is_paused || !paused, "the pause of {root} did not survive");
            let is_timed = self.engine.view(root).and_then(|view| view.pause.as_ref()?.resumes_at).is_some();
            self.ledger.paused.extend((is_paused && !is_timed).then(|| root.into()));
            self.ledger.coverage.extend(paused.then_some("survived"));
            let has_record = self.disk.contains_key(root);
            let unpromised =
                self.ledger.sent.iter().filter(|(to, id)| to == root && !(has_record && messages.contains(id)));
            self.ledger.excused.extend(unpromised.map(|(_, id)| id.clone()).collect::<Vec<_>>());
        }
    }

    pub fn check_that_nothing_was_lost(&self) {
        for (root, id) in self.ledger.sent.iter().filter(|(_, id)| !self.ledger.excused.contains(id)) {
            assert!(self.agents[root].delivered.contains(id), "{id} to {root} was lost");
        }
        assert!(self.frozen.is_empty(), "a process was left suspended");
        assert!(self.disk.is_empty(), "a record was left behind: {:?}", self.disk);
        assert!(self.engine.listed().iter().all(|views| views[0].phase == Phase::Idle));
    }
}
