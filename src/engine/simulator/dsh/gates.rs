//! Waiting at the plugin's gates.

use super::super::World;
use super::{CallPlace, FakeAgent, Place, Wait};
use crate::api::Ticket;
use crate::api::host::{Event, Gate, Verdict};
use crate::engine::Passage;

impl World {
    /// Asks at a gate once, and returns the verdict when there is one. An abort ends the wait.
    pub fn through_gate(&mut self, id: &str, call: Option<usize>, gate: Gate) -> Option<Verdict> {
        if *self.wait(id, call) == Wait::NotAsked {
            let is_failure = matches!(gate, Gate::Failure(_));
            match self.ask(id, gate) {
                Passage::Now(verdict) => self.give(id, call, verdict, is_failure),
                Passage::Later(ticket) => *self.wait(id, call) = Wait::Held(ticket),
            }
            self.perform_effects();
            if let (Some(at), Wait::Given(Verdict::Report)) = (call, self.wait(id, call).clone()) {
                let call_id = self.agent(id).calls[at].id.clone();
                self.tell(id, Event::Output { output: call_id.clone(), call_id });
            }
            let passed = matches!(self.wait(id, call), Wait::Given(Verdict::Pass | Verdict::Report));
            assert!(passed || !self.ledger.untouched, "{id} was held with no pause");
        }
        let verdict = match self.wait(id, call).clone() {
            Wait::Given(verdict) => verdict,
            _ if self.agent(id).aborted => Verdict::Pass,
            _ => return None,
        };
        self.happenings += 1;
        *self.wait(id, call) = Wait::NotAsked;
        Some(verdict)
    }

    fn wait(&mut self, id: &str, call: Option<usize>) -> &mut Wait {
        let agent = self.agent(id);
        match call {
            Some(at) => &mut agent.calls[at].wait,
            None => &mut agent.wait,
        }
    }

    fn give(&mut self, id: &str, call: Option<usize>, verdict: Verdict, is_failure: bool) {
        self.coverage.saw(&verdict);
        let agent = &self.agents[id];
        let starts_work = match (call.map(|at| agent.calls[at].at), &verdict) {
            (None, _) => agent.at == Place::Request && !is_failure,
            (Some(CallPlace::Start | CallPlace::Answered), Verdict::Pass) | (Some(_), Verdict::Rerun) => true,
            _ => false,
        };
        if starts_work {
            self.check_may_start(id);
        }
        *self.wait(id, call) = Wait::Given(verdict);
    }

    pub fn release(&mut self, ticket: Ticket, verdict: Verdict) {
        let held = Wait::Held(ticket);
        let waiter = |(id, agent): (&String, &FakeAgent)| {
            let call = agent.calls.iter().position(|call| call.wait == held);
            (call.is_some() || agent.wait == held).then(|| (id.clone(), call))
        };
        if let Some((id, call)) = self.agents.iter().find_map(waiter) {
            self.give(&id, call, verdict, false);
        }
    }

    pub fn release_every_gate(&mut self) {
        for agent in self.agents.values_mut() {
            let waits = agent.calls.iter_mut().map(|call| &mut call.wait).chain([&mut agent.wait]);
            waits.filter(|wait| matches!(wait, Wait::Held(_))).for_each(|wait| *wait = Wait::Given(Verdict::Pass));
        }
    }

    /// A call that a gate has let go moves on before anything else can happen.
    pub fn follow_releases(&mut self) {
        let released = |(id, agent): (&String, &FakeAgent)| {
            let at = agent.calls.iter().position(|call| matches!(call.wait, Wait::Given(_)))?;
            Some((id.clone(), at))
        };
        while let Some((id, at)) = self.agents.iter().find_map(released) {
            self.advance_call(&id, at);
        }
    }
}
