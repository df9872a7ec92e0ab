//! Carries out the engine's effects on the model of DSH, as host/effects.ts does.

use super::coverage::Case;
use super::dsh::Place;
use super::{Timer, World};
use crate::api::host::{Effect, Event, Expected, Origin, Queue};

fn is_bookkeeping(effect: &Effect) -> bool {
    matches!(effect, Effect::Timer { .. } | Effect::Watch { .. } | Effect::Save | Effect::Signal | Effect::Ended { .. })
}

impl World {
    pub fn perform_effects(&mut self) {
        for effect in self.take_effects() {
            self.trace(|| format!("    -> {effect:?}"));
            assert!(!self.ledger.untouched || is_bookkeeping(&effect), "{effect:?} with no pause");
            self.perform(effect);
        }
    }

    fn perform(&mut self, effect: Effect) {
        match effect {
            Effect::Release { ticket, verdict } => self.release(ticket, verdict),
            Effect::Load { agent } => self.loading.push(agent),
            Effect::Timer { agent, at, .. } => self.timers.push((at, Timer::Task(agent))),
            Effect::Pace { ms } => self.timers.push((self.now + ms, Timer::Pace)),
            Effect::Save => self.disk.is_saving = true,
            Effect::Signal => self.signals.is_sending = true,
            Effect::Watch { agent, ticket, what } => self.watches.push((agent, ticket, what)),
            Effect::Ended { .. } => {}

            Effect::CutRequest { agent }
            | Effect::KillCall { agent, .. }
            | Effect::KillJob { agent, .. }
            | Effect::StopExternal { agent, .. }
            | Effect::EndTurn { agent, .. }
            | Effect::SetGoal { agent, .. }
            | Effect::Place { agent, .. }
            | Effect::Drop { agent, .. }
            | Effect::Lead { agent, .. }
            | Effect::Note { agent, .. }
            | Effect::ReadLog { agent, .. }
                if self.agents.get(&agent).is_none_or(|agent| !agent.loaded) => {}

            Effect::CutRequest { agent } => self.cut_request(&agent),
            Effect::KillCall { agent, call_id } => self.kill_call(&agent, &call_id),
            Effect::KillJob { agent, job_id, .. } => self.kill_job(&agent, &job_id),
            Effect::StopExternal { agent, .. } => {
                self.coverage.saw(&Case::StoppedExternal);
                self.abort(&agent, true);
            }
            Effect::EndTurn { agent, keep_inbox } => self.abort(&agent, keep_inbox),
            Effect::SetGoal { agent, armed } => self.set_goal(&agent, armed),
            Effect::Place { agent, mail, index } => _ = self.place(&agent, &mail, index),
            Effect::Drop { agent, message_id } => {
                self.check_drop(&message_id);
                self.discard(&agent, &message_id);
            }
            Effect::Lead { agent, message_id } => {
                self.coverage.saw(&Case::Lead);
                if let Some(mail) = self.agent(&agent).inbox.iter().find(|mail| mail.id == message_id).cloned() {
                    self.lead(&agent, mail);
                }
            }
            Effect::Note { agent, wake, text } => {
                self.check_note(&agent, &text, wake);
                let mail = self.write_mail(&agent, Origin::Own, Queue::NextStep, "");
                if wake { self.lead(&agent, mail) } else { self.insert(&agent, mail, usize::MAX) }
            }
            Effect::ReadLog { agent, since } => {
                let tail = self.agent(&agent).log.tail(since);
                self.tell(&agent, Event::LogRead(tail));
            }
            other => panic!("the model of DSH cannot carry out {other:?}"),
        }
    }

    pub fn answer_watches(&mut self) {
        let has_caught_up = |(id, _, what): &mut (String, _, Expected)| {
            self.agents.get(id).is_none_or(|agent| agent.at == Place::Idle && *what != Expected::Report)
        };
        for (agent, ticket, _) in self.watches.extract_if(.., has_caught_up).collect::<Vec<_>>() {
            self.tell(&agent, Event::CaughtUp { ticket });
        }
    }

    pub fn fire_timers(&mut self) {
        let now = self.now;
        for (at, timer) in self.timers.extract_if(.., |(at, _)| *at <= now).collect::<Vec<_>>() {
            self.happenings += 1;
            match timer {
                Timer::Task(root) => self.tell(&root, Event::Tick { at }),
                Timer::Pace => self.report_pace(),
            }
        }
    }
}
