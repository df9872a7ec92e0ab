//! Asking for a pause, and bringing the task to rest.

use super::Io;
use super::agent::Activity;
use super::call::{Call, CallState};
use super::hold::{Hold, Stage};
use super::outcome::Outcome;
use super::task::Task;
use crate::api::Millis;
use crate::api::host::Effect;
use crate::api::intent::Strength;
use crate::api::view::{Awaited, AwaitedKind, Cause};

/// DSH reports a killed call as aborted even if it finished, so quick calls get this long to end.
pub const KILL_GRACE: Millis = 200;

impl Task {
    pub fn pause(&mut self, id: &str, strength: Strength, io: &mut Io) -> Outcome {
        let Some(index) = self.agents.get_index_of(id) else { return Outcome::UnknownSession };
        if self.parked.is_some() {
            return if self.withdraw_wake() { Outcome::PauseAsked } else { Outcome::AlreadyPaused };
        }
        if !self.is_active(index) {
            return Outcome::NothingToPause;
        }
        let agent = &mut self.agents[index];
        let hold = match agent.hold.as_mut().filter(|hold| hold.pauses()) {
            Some(hold) if hold.stage == Stage::Paused || hold.strength >= strength => return Outcome::AlreadyPaused,
            Some(hold) => hold,
            None => {
                // A redirect that is under way still leads once this pause ends.
                let lead = agent.hold.take().and_then(|hold| hold.lead);
                agent.hold.insert(Hold { lead, ..Hold::new(Cause::User, strength, io.now, Stage::Pausing) })
            }
        };
        hold.strength = strength;
        hold.kill_at = (strength == Strength::Force).then_some(io.now + KILL_GRACE);
        Outcome::PauseAsked
    }

    /// Stops what the pauses over an agent do not wait for.
    pub fn enforce(&mut self, index: usize, io: &mut Io) {
        let cuts = self.pauses_over(index).any(|(_, hold)| hold.strength >= Strength::SafeStop);
        let kills = self.pauses_over(index).any(|(_, hold)| hold.kill_at.is_some_and(|at| at <= io.now));
        let (id, agent) = self.entry(index);
        match agent.activity {
            Activity::Reasoning if cuts => {
                agent.activity = Activity::Cut;
                io.effects.push(Effect::CutRequest { agent: id.clone() });
            }
            Activity::External { told_to_stop: false } if kills => agent.end_turn(id, true, io),
            Activity::Calling if kills => {
                for call in agent.calls.iter_mut().filter(|call| call.is_working()) {
                    call.state = CallState::Killing;
                    io.effects.push(Effect::KillCall { agent: id.clone(), call_id: call.tool.call_id.clone() });
                }
            }
            _ => {}
        }
    }

    /// Everything in a subtree that is not at rest.
    pub fn awaited(&self, top: usize) -> Vec<Awaited> {
        self.subtree(top).into_iter().flat_map(|index| self.awaited_in(index)).collect()
    }

    fn awaited_in(&self, index: usize) -> Vec<Awaited> {
        let (id, agent) = (self.id(index), &self.agents[index]);
        let whole = |kind| vec![Awaited { kind, session_id: id.clone(), call: None, since: agent.activity_since }];
        match agent.activity {
            Activity::Idle | Activity::AtStep(_) | Activity::AtRequest(_) | Activity::BackingOff => return Vec::new(),
            Activity::Preparing => return whole(AwaitedKind::Host),
            Activity::Reasoning | Activity::Cut => return whole(AwaitedKind::Model),
            Activity::External { .. } => return whole(AwaitedKind::ExternalSubagent),
            Activity::Calling | Activity::Stopping => {}
        }
        let rests = |call: &Call| call.ticket.is_some() || call.asking || self.has_active_child(index, call);
        let busy = agent.calls.iter().filter(|call| call.is_in_flight() && !rests(call)).map(|call| {
            let kind = match call.state {
                CallState::Killing => AwaitedKind::KilledCall,
                _ if call.is_program() => AwaitedKind::Program,
                _ => AwaitedKind::Call,
            };
            Awaited { kind, session_id: id.clone(), call: Some(call.view(id)), since: call.since }
        });
        let busy: Vec<_> = busy.collect();
        // With no call running and none at rest, DSH is on its way to the next gate.
        if busy.is_empty() && !agent.calls.iter().any(rests) { whole(AwaitedKind::Host) } else { busy }
    }

    /// A call that only waits for subagents is at rest as soon as they are.
    fn has_active_child(&self, index: usize, call: &Call) -> bool {
        let is_its_child = |child: usize| {
            self.parent(child) == Some(index) && self.agents[child].owner.as_ref() == Some(&call.tool.call_id)
        };
        call.delegated
            && call.state == CallState::Running
            && (index..self.agents.len()).any(|child| is_its_child(child) && self.is_active(child))
    }
}
