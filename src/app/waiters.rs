//! Callers that wait: for the disk, for a pause to land, or for any change.

use std::mem;

use super::App;
use super::wait::{Channel, Done, Wait, Waiter};
use crate::api::host::{Effect, Query};
use crate::api::intent::{JobAction, Strength, Target};
use crate::api::outcome::Outcome;
use crate::api::view::{AwaitedKind, Phase};
use crate::api::{Millis, Ticket};

const POLL_INTERVAL: Millis = 2000;
/// How long a command's reply waits for what it killed to end, so that it can say how that went.
const PATIENCE: Millis = 1500;

impl App {
    pub(super) fn wait(&mut self, wait: Wait) -> Ticket {
        let ticket = self.engine.io.ticket();
        self.wait_as(ticket, wait)
    }

    pub(super) fn take_wait(&mut self, ticket: Ticket) -> Option<Wait> {
        Some(self.waiters.remove(self.waiters.iter().position(|waiter| waiter.ticket == ticket)?).wait)
    }

    pub(super) fn wait_as(&mut self, ticket: Ticket, mut wait: Wait) -> Ticket {
        if self.is_over(&mut wait) {
            self.answer(Waiter { ticket, wait });
            return ticket;
        }
        match &wait {
            Wait::Tools { agent, .. } => self.effect(Effect::Ask { agent: agent.clone(), ticket, query: Query::Tools }),
            Wait::JobOutput { agent, id, .. } => self.effect(Effect::Ask {
                agent: agent.clone(),
                ticket,
                query: Query::JobOutput { job_id: id.clone() },
            }),
            Wait::Change { .. } => self.effect(Effect::Expire { ticket, ms: POLL_INTERVAL }),
            Wait::Durable { channel: Channel::Command { .. }, .. } => {
                self.effect(Effect::Expire { ticket, ms: PATIENCE })
            }
            _ => {}
        }
        self.waiters.push(Waiter { ticket, wait });
        ticket
    }

    pub fn expire(&mut self, ticket: Ticket) {
        self.answer_waiters(|waiter| match &mut waiter.wait {
            _ if waiter.ticket != ticket => false,
            Wait::Durable { patient, .. } => {
                *patient = false;
                false
            }
            _ => true,
        });
    }

    /// Answers those whose wait is over, and those that `gives_up` picks.
    pub(super) fn answer_waiters(&mut self, mut gives_up: impl FnMut(&mut Waiter) -> bool) {
        for mut waiter in mem::take(&mut self.waiters) {
            if gives_up(&mut waiter) || self.is_over(&mut waiter.wait) {
                self.answer(waiter);
            } else {
                self.waiters.push(waiter);
            }
        }
    }

    fn answer(&mut self, Waiter { ticket, wait }: Waiter) {
        let value = self.answer_to(wait);
        self.effect(Effect::Resolve { ticket, value });
    }

    fn is_over(&self, wait: &mut Wait) -> bool {
        match wait {
            Wait::BadBody { .. } | Wait::Reply { .. } => true,
            Wait::Tools { .. } | Wait::JobOutput { .. } => false,
            Wait::Durable { channel, target, done, patient, .. } => {
                let patient = *patient && matches!((channel, target), (Channel::Command { .. }, Target::Session(_)));
                done.iter().all(|done| {
                    self.engine.is_durable(&done.session, done.revision) && !(patient && self.is_stopping(done))
                })
            }
            Wait::Paused { session, asked } => match self.engine.view(session).map(|view| view.phase) {
                Some(Phase::Running) => *asked,
                Some(Phase::Pausing) => {
                    *asked = true;
                    false
                }
                _ => true,
            },
            Wait::Signalled => !self.engine.is_signalling(),
            Wait::Change { version, .. } => version.as_ref() != Some(&self.version()),
            Wait::Settings { revision, .. } => self.preferences.saved >= *revision,
        }
    }

    /// Whether the command stopped something that is about to end.
    fn is_stopping(&self, done: &Done) -> bool {
        let Some(view) = self.engine.view(&done.session) else { return false };
        match done.outcome {
            Outcome::PauseAsked => {
                let strength = view.pause.as_ref().map(|pause| pause.strength);
                let waits_for_call = view.waiting_for.iter().any(|awaited| awaited.call.is_some());
                view.phase == Phase::Pausing
                    && (view.waiting_for.iter().all(|awaited| awaited.kind == AwaitedKind::Freezing)
                        || strength == Some(Strength::Force)
                        || (strength == Some(Strength::SafeStop) && !waits_for_call))
            }
            Outcome::JobsActedOn { action: JobAction::Kill, ref ids } => {
                view.jobs.iter().any(|job| ids.contains(&job.info.id))
            }
            Outcome::Cancelled(_) => view.cancelled.is_some() && view.phase == Phase::Running,
            _ => false,
        }
    }
}
