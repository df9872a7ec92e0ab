//! The gates: where an agent or a call waits for a hold to end.

use super::Io;
use super::agent::{Activity, Redirect};
use super::call::{Call, CallState};
use super::task::Task;
use crate::api::Ticket;
use crate::api::host::{Effect, Gate, Verdict};

#[derive(Debug, PartialEq)]
pub enum Passage {
    Now(Verdict),
    /// `Effect::Release` brings the verdict.
    Later(Ticket),
}

const PASS: Passage = Passage::Now(Verdict::Pass);

impl Task {
    pub fn gate(&mut self, id: &str, gate: Gate, io: &mut Io) -> Passage {
        let Some(index) = self.agents.get_index_of(id) else { return PASS };
        if self.parked.is_some() {
            self.refuse_wake(index, io);
            return PASS;
        }
        let closed = self.gates_closed(index);
        let agent = &mut self.agents[index];
        if agent.activity == Activity::Stopping {
            if let Gate::End { call_id, .. } = gate {
                agent.calls.retain(|call| call.tool.call_id != call_id);
            }
            return PASS;
        }
        if matches!(gate, Gate::Step) {
            // An answer that the output limit cut off leaves calls that DSH never makes.
            agent.calls.clear();
        }
        let call = match gate {
            Gate::Step | Gate::Request if closed => {
                let ticket = io.ticket();
                let at = if matches!(gate, Gate::Step) { Activity::AtStep } else { Activity::AtRequest };
                agent.enter(at(ticket), io.now);
                return Passage::Later(ticket);
            }
            Gate::Step => return Passage::Now(self.pass_step(index, io)),
            Gate::Request => return Passage::Now(self.pass_request(index, io)),
            Gate::Admit { call_id } => agent.call(&call_id).filter(|call| call.state == CallState::Planned),
            Gate::Start { call_id } => agent.call(&call_id).filter(|call| call.state == CallState::Admitted),
            Gate::Answer { call_id } => agent.call(&call_id).filter(|call| call.asking),
            Gate::End { call_id, failed, output } => {
                agent.call(&call_id).and_then(|call| end(call, failed, output, io))
            }
        };
        // A call that the model did not make is part of something else that is waited for.
        let Some(call) = call else { return PASS };
        match call.pass(closed, io.now) {
            Some(verdict) => Passage::Now(verdict),
            None => Passage::Later(*call.ticket.insert(io.ticket())),
        }
    }

    /// Lets go whatever stands at a gate that has opened.
    pub fn open_gates(&mut self, io: &mut Io) {
        for index in 0..self.agents.len() {
            if self.gates_closed(index) {
                continue;
            }
            let released = match self.agents[index].activity {
                Activity::AtStep(ticket) => Some((ticket, self.pass_step(index, io))),
                Activity::AtRequest(ticket) => Some((ticket, self.pass_request(index, io))),
                _ => None,
            };
            let now = io.now;
            let calls = self.agents[index].calls.iter_mut();
            let calls = calls.filter_map(|call| Some((call.ticket.take()?, call.pass(false, now)?)));
            io.effects
                .extend(released.into_iter().chain(calls).map(|(ticket, verdict)| Effect::Release { ticket, verdict }));
        }
    }

    pub fn has_agent_at_gate(&self) -> bool {
        self.agents.values().any(|agent| matches!(agent.activity, Activity::AtStep(_) | Activity::AtRequest(_)))
    }

    fn pass_step(&mut self, index: usize, io: &mut Io) -> Verdict {
        let (id, agent) = self.entry(index);
        agent.enter(Activity::Preparing, io.now);
        if std::mem::take(&mut agent.rearm_goal) {
            io.effects.push(Effect::SetGoal { agent: id.clone(), armed: true });
        }
        match agent.redirect.as_mut().map(|redirect| std::mem::replace(redirect, Redirect::Sent)) {
            Some(Redirect::Due { message_id }) => Verdict::Redirect { message_id },
            _ => Verdict::Pass,
        }
    }

    fn pass_request(&mut self, index: usize, io: &mut Io) -> Verdict {
        self.agents[index].enter(Activity::Reasoning, io.now);
        Verdict::Pass
    }
}

/// Ends a call's body. Returns the call if it was interrupted, and so stays at this gate.
fn end<'a>(call: &'a mut Call, failed: bool, output: String, io: &mut Io) -> Option<&'a mut Call> {
    call.asking = false;
    if let Some(ticket) = call.ticket.take() {
        io.effects.push(Effect::Release { ticket, verdict: Verdict::Pass });
    }
    if call.state == CallState::Killing && failed {
        call.state = CallState::Interrupted;
        return Some(call);
    }
    call.state = CallState::Finished { output };
    None
}
