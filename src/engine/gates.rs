//! The gates: where an agent or a call waits for a hold to end.

use super::Io;
use super::agent::Activity;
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
        if self.agents[index].activity == Activity::Stopping {
            if let Gate::End { call_id, .. } = gate {
                self.agents[index].calls.retain(|call| call.tool.call_id != call_id);
            }
            return PASS;
        }
        let call = match gate {
            Gate::Step => {
                // An answer that the output limit cut off leaves calls that DSH never makes.
                self.agents[index].calls.clear();
                let verdict = self.pass_step_if_open(index, io);
                return self.wait_or(verdict, index, Activity::AtStep, io);
            }
            Gate::Request => {
                let verdict = self.pass_request_if_open(index, io);
                return self.wait_or(verdict, index, Activity::AtRequest, io);
            }
            Gate::Failure(failure) => return Passage::Now(self.request_failed(index, &failure, io)),
            Gate::Inner { call, program } => self.trip_inner(index, call, program, io),
            Gate::Admit { call_id } => {
                let call = self.find_call(index, &call_id, |call| call.state == CallState::Planned);
                call.inspect(|&at| self.trip(index, at, io))
            }
            // A call from before the plugin was loaded counts as running, since DSH logs it before its approval.
            Gate::Start { call_id } => self
                .find_call(index, &call_id, |_| true)
                .inspect(|&at| self.agents[index].calls[at].state = CallState::Admitted),
            Gate::Answer { call_id } => self.find_call(index, &call_id, |call| call.asking),
            Gate::End { call_id, failed, timed_out } => match self.find_call(index, &call_id, |_| true) {
                // Behind another call, a result is not logged at once, and a crash could lose it.
                Some(at) if !self.end_call(index, at, failed, timed_out, io) => {
                    return if at > 0 || io.settings.recovery.pause_on_repetition {
                        Passage::Now(Verdict::Report)
                    } else {
                        PASS
                    };
                }
                interrupted => interrupted,
            },
        };
        // A call that the model did not make is part of something else that is waited for.
        let Some(at) = call else { return PASS };
        match self.pass_call(index, at, io) {
            Some(verdict) => Passage::Now(verdict),
            None => Passage::Later(*self.agents[index].calls[at].ticket.insert(io.ticket())),
        }
    }

    /// Lets go whatever stands at a gate that has opened.
    pub fn open_gates(&mut self, io: &mut Io) {
        for index in 0..self.agents.len() {
            let released = match self.agents[index].activity {
                Activity::AtStep(ticket) => self.pass_step_if_open(index, io).map(|verdict| (ticket, verdict)),
                Activity::AtRequest(ticket) => self.pass_request_if_open(index, io).map(|verdict| (ticket, verdict)),
                _ => None,
            };
            io.effects.extend(released.map(|(ticket, verdict)| Effect::Release { ticket, verdict }));
            for at in 0..self.agents[index].calls.len() {
                let Some(ticket) = self.agents[index].calls[at].ticket.filter(|_| !self.gates_closed(index)) else {
                    continue;
                };
                if let Some(verdict) = self.pass_call(index, at, io) {
                    self.agents[index].calls[at].ticket = None;
                    io.effects.push(Effect::Release { ticket, verdict });
                }
            }
            self.agents[index].calls.retain(|call| call.program.is_none() || call.ticket.is_some());
        }
    }

    pub fn has_agent_at_gate(&self) -> bool {
        self.agents.values().any(|agent| matches!(agent.activity, Activity::AtStep(_) | Activity::AtRequest(_)))
    }

    fn wait_or(&mut self, verdict: Option<Verdict>, index: usize, at: fn(Ticket) -> Activity, io: &mut Io) -> Passage {
        verdict.map(Passage::Now).unwrap_or_else(|| {
            let ticket = io.ticket();
            self.agents[index].enter(at(ticket), io.now);
            Passage::Later(ticket)
        })
    }

    fn find_call(&self, index: usize, call_id: &str, fits: fn(&Call) -> bool) -> Option<usize> {
        self.agents[index].calls.iter().position(|call| call.tool.call_id == call_id && fits(call))
    }

    fn pass_step_if_open(&mut self, index: usize, io: &mut Io) -> Option<Verdict> {
        if self.gates_closed(index) || !self.spend_step(index, io) {
            return None;
        }
        let (id, agent) = self.entry(index);
        agent.enter(Activity::Preparing, io.now);
        if std::mem::take(&mut agent.rearm_goal) {
            io.effects.push(Effect::SetGoal { agent: id.clone(), armed: true });
        }
        let due = agent.redirect.as_mut().filter(|redirect| !redirect.sent);
        Some(due.map_or(Verdict::Pass, |redirect| {
            redirect.sent = true;
            Verdict::Redirect { message_id: redirect.message_id.clone() }
        }))
    }

    fn pass_request_if_open(&mut self, index: usize, io: &mut Io) -> Option<Verdict> {
        if self.gates_closed(index) || !self.agents[index].recovery.may_send(io.now) {
            return None;
        }
        self.agents[index].enter(Activity::Reasoning, io.now);
        self.work_started(io);
        Some(Verdict::Pass)
    }

    fn pass_call(&mut self, index: usize, at: usize, io: &mut Io) -> Option<Verdict> {
        let closed = self.gates_closed(index);
        let call = &mut self.agents[index].calls[at];
        let was_running = call.state == CallState::Running;
        let verdict = call.pass(closed, io)?;
        if call.state == CallState::Running && !was_running {
            self.work_started(io);
        }
        Some(verdict)
    }

    /// Ends a call's body, and says whether it was interrupted and so stays at this gate.
    fn end_call(&mut self, index: usize, at: usize, failed: bool, timed_out: bool, io: &mut Io) -> bool {
        // Once the pause is being lifted, nobody could choose what becomes of an interrupted call.
        let expired_while_frozen =
            timed_out && self.is_paused(index) && self.processes.has_frozen(&self.agents[index].calls[at]);
        let calls = &mut self.agents[index].calls;
        let id = calls[at].tool.call_id.clone();
        // A program's inner calls come after it in the list, so `at` stays right.
        let inner =
            calls.iter_mut().filter(|call| call.program.as_ref() == Some(&id)).filter_map(|call| call.ticket.take());
        let tickets: Vec<_> = inner.collect();
        calls.retain(|call| call.program.as_ref() != Some(&id));
        let call = &mut calls[at];
        call.asking = false;
        let tickets = tickets.into_iter().chain(call.ticket.take());
        io.effects.extend(tickets.map(|ticket| Effect::Release { ticket, verdict: Verdict::Pass }));
        if (call.state == CallState::Killing && failed) || expired_while_frozen {
            call.state = CallState::Interrupted;
            return true;
        }
        call.state = CallState::Finished { output: String::new() };
        false
    }

    pub fn take_output(&mut self, index: usize, call_id: &str, output: String, io: &mut Io) {
        if let Some(at) = self.find_call(index, call_id, |call| matches!(call.state, CallState::Finished { .. })) {
            self.agents[index].calls[at].state = CallState::Finished { output };
            self.watch_for_repetition(index, at, io);
        }
    }
}
