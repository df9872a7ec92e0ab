//! Asking for a pause, and bringing the task to rest.

use super::Io;
use super::agent::Activity;
use super::call::{Call, CallState};
use super::hold::{Hold, Stage};
use super::outcome::Outcome;
use super::task::{ROOT, Task};
use crate::api::Millis;
use crate::api::host::Effect;
use crate::api::intent::Strength;
use crate::api::view::{Awaited, AwaitedKind, Cause};

/// DSH reports a killed call as aborted even if it finished, so quick calls get this long to end.
pub const KILL_GRACE: Millis = 200;

impl Task {
    pub fn pause(&mut self, id: &str, strength: Strength, resume_at: Option<Millis>, io: &mut Io) -> Outcome {
        let Some(index) = self.agents.get_index_of(id) else { return Outcome::UnknownSession };
        let parked = self.parked.is_some();
        if !parked && !self.can_be_held(index) {
            return Outcome::NothingToPause;
        }
        let index = if parked { ROOT } else { index };
        let fresh = self.withdraw_wake() || self.agents[index].pause().is_none();
        let stronger = self.hold(index, Cause::User, strength, io);
        let hold = self.agents[index].hold.as_mut().expect("it was just made");
        // Asking again with no time makes a timed pause an open one. Making it stronger does not.
        let resume_at = resume_at.or(hold.resume_at.filter(|_| stronger));
        let retimed = std::mem::replace(&mut hold.resume_at, resume_at) != resume_at;
        // What a person has paused must not carry on by itself after the next restart.
        let claimed = hold.cause == Cause::Restart;
        if claimed {
            hold.cause = Cause::User;
        }
        if fresh || stronger || retimed { Outcome::PauseAsked } else { Outcome::AlreadyPaused }
    }

    /// Pauses the whole task for a cause of the plugin's own.
    pub fn pause_for(&mut self, cause: Cause, detail: String, strength: Strength, io: &mut Io) {
        // Nothing could end a hold that is made after the plugin has stopped.
        if io.closed && cause != Cause::Restart {
            return;
        }
        let fresh = self.agents[ROOT].pause().is_none();
        self.hold(ROOT, cause, strength, io);
        if let Some(hold) = self.agents[ROOT].hold.as_mut().filter(|hold| fresh || hold.cause == Cause::Step) {
            (hold.cause, hold.detail) = (cause, detail);
        }
    }

    /// Makes a hold, or an existing one stronger. Says whether that one now stops more than it did.
    fn hold(&mut self, index: usize, cause: Cause, strength: Strength, io: &mut Io) -> bool {
        let parked = self.parked.is_some();
        let agent = &mut self.agents[index];
        if agent.pause().is_none() {
            // A redirect that is under way still leads once this pause ends.
            let lead = agent.hold.take().and_then(|hold| hold.lead);
            agent.hold = Some(Hold { lead, ..Hold::new(cause, Strength::SafeWait, io.now, Stage::Pausing) });
        }
        let hold = agent.hold.as_mut().expect("it was just made");
        let freezes = strength == Strength::Freeze && !hold.freezes;
        // Once it has landed, only frozen commands and running jobs are left to stop.
        let overtakes = strength > hold.strength && (hold.stage != Stage::Paused || hold.freezes);
        self.stepping = false;
        if parked || !(freezes || overtakes) {
            return false;
        }
        hold.strength = hold.strength.max(strength);
        hold.freezes |= freezes;
        hold.kill_at = hold.kill_at.or((strength == Strength::Force).then_some(io.now + KILL_GRACE));
        hold.enter(Stage::Pausing);
        if freezes {
            self.subtree(index)
                .into_iter()
                .for_each(|index| self.agents[index].jobs.wishes.retain(|_, frozen| *frozen));
        }
        true
    }

    /// Stops what the pauses over an agent do not wait for.
    pub fn enforce(&mut self, index: usize, io: &mut Io) {
        let cuts =
            self.pauses_over(index).any(|(_, hold)| matches!(hold.strength, Strength::SafeStop | Strength::Force));
        let kills = self.pauses_over(index).any(|(_, hold)| hold.kill_at.is_some_and(|at| at <= io.now));
        let forces = self.pauses_over(index).any(|(_, hold)| hold.strength == Strength::Force);
        let is_paused = self.is_paused(index);
        let (id, agent, processes) = self.entry_with_processes(index);
        match agent.activity {
            Activity::Reasoning if cuts => {
                agent.activity = Activity::Cut;
                io.effects.push(Effect::CutRequest { agent: id.clone() });
            }
            Activity::External { told_to_stop: false } if kills => agent.end_turn(id, true, io),
            Activity::Calling => {
                for call in agent.calls.iter_mut().filter(|call| call.is_working()) {
                    // A frozen call will not end by itself, so it gets no moment to.
                    let is_due = kills || (forces && processes.has_frozen(call));
                    if is_due || (is_paused && processes.expiry(call).is_some_and(|at| at <= io.now)) {
                        call.state = CallState::Killing;
                        processes.doom(&call.marks, io);
                        io.effects.push(Effect::KillCall { agent: id.clone(), call_id: call.tool.call_id.clone() });
                    }
                }
            }
            _ => {}
        }
    }

    /// Everything in a subtree that is not at rest.
    pub fn awaited(&self, top: usize) -> Vec<Awaited> {
        let mut awaited: Vec<_> = self.subtree(top).into_iter().flat_map(|index| self.awaited_in(index)).collect();
        if awaited.is_empty() && self.processes.is_busy() {
            let since = self.agents[top].pause().map_or(0, |hold| hold.since);
            awaited.push(Awaited { kind: AwaitedKind::Host, session_id: self.id(top).clone(), call: None, since });
        }
        awaited
    }

    fn awaited_in(&self, index: usize) -> Vec<Awaited> {
        let (id, agent) = (self.id(index), &self.agents[index]);
        let whole = |kind| vec![Awaited { kind, session_id: id.clone(), call: None, since: agent.activity_since }];
        match agent.activity {
            Activity::Idle if agent.wake_pending => return whole(AwaitedKind::Host),
            Activity::Idle | Activity::AtStep(_) | Activity::AtRequest(_) | Activity::BackingOff => return Vec::new(),
            Activity::Preparing => return whole(AwaitedKind::Host),
            Activity::Reasoning | Activity::Cut => return whole(AwaitedKind::Model),
            Activity::External { .. } => return whole(AwaitedKind::ExternalSubagent),
            Activity::Calling | Activity::Stopping => {}
        }
        let rests = |call: &Call| {
            let holds_inner_call =
                || agent.calls.iter().any(|inner| inner.program.as_ref() == Some(&call.tool.call_id));
            let will_be_killed = self.pauses_over(index).any(|(_, hold)| hold.strength == Strength::Force);
            let waits = call.state == CallState::Running
                && !will_be_killed
                && (self.processes.has_frozen(call)
                    || holds_inner_call()
                    || self.waits_for_held_subagent(index, call)
                    || self.waits_for_frozen_job(index, call));
            call.ticket.is_some() || call.asking || waits || self.has_active_child(index, call)
        };
        let busy = agent.calls.iter().filter(|call| call.is_in_flight() && !rests(call)).map(|call| {
            let kind = match call.state {
                CallState::Killing => AwaitedKind::KilledCall,
                _ if call.is_program() => AwaitedKind::Program,
                _ => self.processes.awaited_as(call),
            };
            Awaited { kind, session_id: id.clone(), call: Some(call.view(id)), since: call.since }
        });
        let busy: Vec<_> = busy.collect();
        // With no call running and none at rest, DSH is on its way to the next gate.
        if busy.is_empty() && !agent.calls.iter().any(rests) { whole(AwaitedKind::Host) } else { busy }
    }

    /// A program gets no further while a subagent of it is paused alone, or stands at a breakpoint.
    fn waits_for_held_subagent(&self, index: usize, call: &Call) -> bool {
        let is_its_child = |&child: &usize| {
            self.parent(child) == Some(index) && self.agents[child].owner.as_ref() == Some(&call.tool.call_id)
        };
        let is_held = |below: usize| {
            let agent = &self.agents[below];
            (self.gates_closed(below) && agent.has_turn()) || agent.calls.iter().any(|call| call.ticket.is_some())
        };
        call.is_program()
            && (index..self.agents.len()).filter(is_its_child).flat_map(|child| self.subtree(child)).any(is_held)
    }

    /// A call that only waits for subagents is at rest as soon as they are.
    fn has_active_child(&self, index: usize, call: &Call) -> bool {
        let is_its_child = |child: usize| {
            let owner = self.agents[child].owner.as_ref();
            self.parent(child) == Some(index) && owner.map_or(call.waits_for_any_child, |id| *id == call.tool.call_id)
        };
        call.delegated
            && call.state == CallState::Running
            && (index..self.agents.len()).any(|child| is_its_child(child) && self.is_active(child))
    }
}
