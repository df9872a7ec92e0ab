//! DSH's agent loop: turns, steps and model requests.

use std::mem;

use super::super::World;
use super::super::coverage::Case;
use super::log::TOKENS;
use super::{CallPlace, FakeCall, Place, Wait};
use crate::api::host::{Abort, Ending, Event, Failure, Gate, Queue, Verdict};
use crate::session_log::Entry;

impl World {
    /// Takes one agent one move further.
    pub fn advance(&mut self, id: &str) {
        if self.agents.get(id).is_none_or(|agent| !agent.loaded) {
            return;
        }
        self.advance_jobs(id);
        let agent = &self.agents[id];
        match agent.at {
            Place::Idle if agent.parent.is_none() => self.start_round(id),
            Place::Idle => self.end_subagent(id),
            Place::External => self.end_external(id),
            Place::Calling => self.advance_calls(id),
            Place::Woken => self.go_idle(id),
            _ if agent.aborted => self.end_turn(id, false),
            Place::FirstStep | Place::Step => self.enter_step(id),
            Place::Request => self.send_request(id),
            Place::Reasoning => self.answer(id),
        }
    }

    pub fn wake(&mut self, id: &str, owner: Option<String>) {
        let agent = self.agent(id);
        if agent.at != Place::Idle || agent.disposed {
            agent.wake_latched |= agent.aborted && !agent.disposed;
            return;
        }
        (agent.at, agent.aborted, agent.wake_latched) = (Place::Woken, false, false);
        self.tell(id, Event::Running { owner });
        if !self.agent(id).aborted {
            self.start_turn(id);
        }
    }

    /// `agent.cancel`. The hooks tell of the abort at once, and of the emptied inbox a moment later.
    pub fn abort(&mut self, id: &str, keep_inbox: bool) {
        let why = if self.agent(id).disposed { Abort::Disposed } else { Abort::Stopped };
        self.abort_as(id, keep_inbox, why);
    }

    pub fn abort_as(&mut self, id: &str, keep_inbox: bool, why: Abort) {
        let agent = self.agent(id);
        let mut discarded = if keep_inbox { Vec::new() } else { mem::take(&mut agent.inbox) };
        // The hooks keep quiet about what the closing of a session drops.
        discarded.retain(|_| !(agent.disposed && agent.parent.is_none()));
        agent.wake_latched &= keep_inbox;
        if agent.at != Place::Idle && !mem::replace(&mut agent.aborted, true) {
            let running = agent.calls.iter().filter(|call| call.at == CallPlace::Body);
            let children: Vec<_> = running.filter_map(|call| call.child.clone()).collect();
            let (watched_by, at) = (agent.watched_by, agent.at);
            if self.still_hears(watched_by) && at != Place::External {
                self.tell(id, Event::Aborted(why));
            }
            children.iter().for_each(|child| self.dispose(child));
        }
        for mail in discarded {
            if self.agent(id).inbox.iter().all(|queued| queued.id != mail.id) {
                self.tell(id, Event::Discarded { id: mail.id });
            }
        }
    }

    pub fn cut_request(&mut self, id: &str) {
        self.coverage.saw(&Case::CutRequest);
        self.agent(id).cut = self.still_hears(self.agents[id].connected_by);
    }

    fn start_turn(&mut self, id: &str) {
        self.note_turn_started(id);
        self.log(id, Entry::TurnStart);
        let agent = self.agent(id);
        (agent.at, agent.wait, agent.watched_by) = (Place::FirstStep, Wait::NotAsked, None);
        self.tell(id, Event::TurnStarted);
        let first = self.agent(id).inbox.iter().find(|mail| mail.queue == Queue::NextTurn).map(|mail| mail.id.clone());
        self.claim_messages(id, first);
    }

    fn enter_step(&mut self, id: &str) {
        if self.agents[id].wait == Wait::NotAsked {
            self.agent(id).watched_by = self.hooks();
        }
        let Some(verdict) = self.through_gate(id, None, Gate::Step) else { return };
        if self.agent(id).aborted {
            return;
        }
        if let Verdict::Redirect { message_id } = verdict
            && self.agent(id).inbox.iter().any(|mail| mail.id == message_id)
        {
            self.claim_messages(id, Some(message_id));
        }
        let is_empty = self.agents[id].at == Place::FirstStep && self.agents[id].claimed.is_empty();
        if is_empty || self.goal_refuses_step(id) {
            return self.end_turn(id, false);
        }
        self.agent(id).at = Place::Request;
        for mail in mem::take(&mut self.agent(id).claimed) {
            self.check_delivery(&mail);
            self.log(id, Entry::Message(mail.clone()));
            self.tell(id, Event::MessageLogged { id: mail.id });
        }
    }

    fn send_request(&mut self, id: &str) {
        if self.agents[id].wait == Wait::NotAsked {
            self.agent(id).connected_by = self.hooks();
        }
        if self.through_gate(id, None, Gate::Request).is_some() {
            self.agent(id).at = Place::Reasoning;
        }
    }

    fn answer(&mut self, id: &str) {
        self.happenings += 1;
        if mem::take(&mut self.agent(id).cut) {
            self.agent(id).at = Place::Request;
            return;
        }
        if self.happens(14) {
            self.agent(id).at = Place::Request;
            return self.tell(id, Event::BackingOff);
        }
        if self.happens(14) {
            return self.fail_request(id);
        }
        let is_cut_off = self.happens(14);
        if is_cut_off && self.still_hears(self.agents[id].connected_by) {
            self.ledger.is_answer_cut_off = true;
            self.tell(id, Event::CutOff);
            self.ledger.is_answer_cut_off = false;
        }
        let calls = self.plan_calls(id);
        let tools: Vec<_> = calls.iter().map(FakeCall::tool_call).collect();
        let agent = self.agent(id);
        // DSH makes none of the calls of an answer that was cut off.
        (agent.calls, agent.at) = (if is_cut_off { Vec::new() } else { calls }, Place::Calling);
        self.log(id, Entry::Answer { calls: tools.clone(), tokens: TOKENS });
        self.tell(id, Event::Replied { calls: tools, tokens: TOKENS });
        if is_cut_off {
            self.agent(id).goal.disarm();
        }
        if self.agent(id).calls.is_empty() {
            self.end_step(id, true);
        }
    }

    fn fail_request(&mut self, id: &str) {
        let codes = ["INVALID_REQUEST", "SERVER", "SERVER", "SERVER", "AUTH", "QUOTA"];
        let code = self.pick(if self.ledger.untouched { &codes[..1] } else { &codes }).into();
        let retry_after_ms = self.happens(4).then_some(1000.0);
        let failure = Failure { code, status: None, retry_after_ms, message: String::new() };
        if self.through_gate(id, None, Gate::Failure(failure)) == Some(Verdict::Rerun) {
            self.agent(id).at = Place::Request;
        } else {
            self.tell(id, Event::Failed { message: "the request failed".into() });
            self.agent(id).goal.disarm();
            self.end_turn(id, false);
        }
    }

    pub fn end_step(&mut self, id: &str, answered: bool) {
        self.happenings += 1;
        let agent = self.agent(id);
        if agent.aborted {
            self.end_turn(id, false);
        } else if !answered || agent.inbox.iter().any(|mail| mail.queue == Queue::NextStep) {
            (agent.at, agent.wait) = (Place::Step, Wait::NotAsked);
            self.claim_messages(id, None);
        } else {
            self.end_turn(id, true);
        }
    }

    /// Only a turn that has completed is followed by the next one in the queue.
    fn end_turn(&mut self, id: &str, completed: bool) {
        let agent = self.agent(id);
        let ending = match (agent.aborted, agent.disposed) {
            (false, _) => Ending::ByItself,
            (true, false) => Ending::Stopped,
            (true, true) => Ending::CutShort,
        };
        agent.goal.see_turn_end(agent.aborted, &agent.inbox);
        agent.claimed.clear();
        let goes_on = completed && !agent.inbox.is_empty();
        self.log(id, Entry::TurnEnd(ending));
        if goes_on { self.start_turn(id) } else { self.go_idle(id) }
    }

    fn go_idle(&mut self, id: &str) {
        let agent = self.agent(id);
        (agent.at, agent.wait, agent.watched_by) = (Place::Idle, Wait::NotAsked, None);
        (agent.aborted, agent.cut) = (false, false);
        let again = mem::take(&mut agent.wake_latched);
        self.pause_goal_if_round_was_aborted(id);
        self.report_goal(id);
        self.tell(id, Event::Idle);
        if again && !self.agent(id).inbox.is_empty() {
            self.wake(id, None);
        }
    }
}
