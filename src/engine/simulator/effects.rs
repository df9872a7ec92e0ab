//! Carries out the engine's effects on the model of DSH, and stands in for the disk and the clock.

use std::mem;

use super::World;
use super::dsh::{CallPlace, Place, Wait};
use crate::api::Ticket;
use crate::api::host::{Effect, Event, LogTail, Mail, Origin, Queue, Verdict};
use crate::engine::record::Stored;
use crate::engine::{Order, Signal, Signalled};

impl World {
    pub fn perform_effects(&mut self) {
        for effect in mem::take(&mut self.engine.io.effects) {
            self.trace(|| format!("    -> {effect:?}"));
            assert!(
                !self.ledger.untouched || matches!(effect, Effect::Timer { .. } | Effect::Save | Effect::Ended { .. }),
                "{effect:?} with no pause"
            );
            self.perform(effect);
        }
    }

    fn perform(&mut self, effect: Effect) {
        match effect {
            Effect::Release { ticket, verdict } => self.release(ticket, verdict),
            Effect::CutRequest { agent } => {
                self.ledger.saw("cut");
                self.agent(&agent).cut = true;
            }
            Effect::KillCall { agent, call_id } => {
                self.ledger.saw("kill");
                let call =
                    self.agent(&agent).calls.iter_mut().find(|call| call.id == call_id).expect("a call of the step");
                assert!(call.name != "subagent" || call.child.is_none(), "force killed a subagent");
                call.killed = true;
                let child = call.child.clone();
                self.abort_children(child);
            }
            Effect::EndTurn { agent, keep_inbox } if self.agents.contains_key(&agent) => self.abort(&agent, keep_inbox),
            Effect::Place { agent, mail, index } => _ = self.place(&agent, &mail, index),
            Effect::Drop { agent, message_id } => {
                self.ledger.excuse(&message_id);
                self.agent(&agent).inbox.retain(|mail| mail.id != message_id);
            }
            Effect::Lead { agent, message_id } => {
                self.ledger.saw("lead");
                if let Some(mail) = self.agent(&agent).inbox.iter().find(|mail| mail.id == message_id).cloned() {
                    self.lead(&agent, mail);
                }
            }
            Effect::Note { agent, wake, .. } => {
                self.check_note(&agent);
                let id = self.fresh_id("note");
                let mail = Mail {
                    id,
                    origin: Origin::Other,
                    queue: Queue::NextStep,
                    text: String::new(),
                    json: String::new(),
                };
                if wake { self.lead(&agent, mail) } else { self.insert(&agent, mail, usize::MAX) }
            }
            Effect::Load { agent } => self.loading.push(agent),
            Effect::ReadLog { agent, .. } => {
                let log = self.agent(&agent);
                let (delivered_messages, finished_calls) = (log.delivered.clone(), log.finished_calls.clone());
                self.tell(&agent, Event::LogRead(LogTail { delivered_messages, finished_calls, ..LogTail::default() }));
            }
            Effect::Timer { agent, at, .. } => self.timers.push((at, Some(agent))),
            Effect::Pace { ms } => self.timers.push((self.engine.io.now + ms, None)),
            _ => {}
        }
    }

    fn lead(&mut self, agent: &str, mail: Mail) {
        self.insert(agent, Mail { queue: Queue::NextTurn, ..mail }, 0);
        self.wake(agent, None);
    }

    fn release(&mut self, ticket: Ticket, verdict: Verdict) {
        let held = Wait::Held(ticket);
        for id in self.agents.keys().cloned().collect::<Vec<_>>() {
            let agent = self.agent(&id);
            let call = agent.calls.iter().position(|call| call.wait == held);
            let starts_work = match call {
                Some(at) => agent.calls[at].at != CallPlace::Admit && !matches!(verdict, Verdict::Skip { .. }),
                None if agent.wait == held => agent.at == Place::Request,
                None => continue,
            };
            *call.map_or(&mut agent.wait, |at| &mut agent.calls[at].wait) = Wait::Given(verdict.clone());
            if starts_work {
                self.check_may_start(&id);
            }
            return;
        }
    }

    /// Starts the writes that are due, or ends those under way.
    pub fn turn_disk(&mut self) {
        for root in mem::take(&mut self.loading) {
            self.load(&root);
        }
        self.turn_signals();
        if self.writing.is_empty() {
            self.writing = self.engine.take_writes();
            return;
        }
        for write in mem::take(&mut self.writing) {
            self.trace(|| format!("wrote {} #{}: {:?}", write.session, write.revision, write.record));
            match write.record.clone() {
                Some(record) => self
                    .disk
                    .insert(write.session.clone(), Stored { record, written_at: self.engine.io.now, problem: None }),
                None => self.disk.remove(&write.session),
            };
            self.engine.saved(&write, None);
            self.perform_effects();
        }
    }

    fn turn_signals(&mut self) {
        for (root, Order { signal, mark }) in mem::replace(&mut self.signalling, self.engine.take_orders()) {
            let result = match signal {
                Signal::Freeze if self.random.u8(..4) == 0 => Signalled::NotFound,
                Signal::Freeze => Signalled::Frozen,
                Signal::Thaw | Signal::Wake => Signalled::Thawed,
                Signal::Kill => Signalled::Killed,
            };
            self.trace(|| format!("{signal:?} {mark}: {result:?}"));
            if result == Signalled::Frozen {
                self.ledger.saw("freeze");
                self.frozen.insert(mark.clone());
            } else {
                self.frozen.remove(&mark);
            }
            self.engine.signalled(&root, &mark, result);
            self.perform_effects();
        }
    }

    /// What a gate has let go moves on before anything else can happen.
    pub fn follow_releases(&mut self) {
        let released = |(id, agent): (&String, &super::FakeAgent)| {
            Some((id.clone(), agent.calls.iter().position(|call| matches!(call.wait, Wait::Given(_)))?))
        };
        while let Some((id, at)) = self.agents.iter().find_map(released) {
            self.advance_call(&id, at);
        }
    }

    pub fn fire_timers(&mut self) {
        let now = self.engine.io.now;
        for (at, agent) in self.timers.extract_if(.., |(at, _)| *at <= now).collect::<Vec<_>>() {
            match agent {
                Some(agent) => self.tell(&agent, Event::Tick { at }),
                None => {
                    self.engine.tick();
                    self.perform_effects();
                }
            }
        }
    }
}
