//! A model of DSH's agent loop, as far as the engine can see it.

use super::World;
use crate::api::host::{Event, Failure, Gate, Mail, Origin, Queue, Tokens, Verdict};
use crate::api::service::ToolCall;
use crate::api::{SessionId, Ticket};
use crate::engine::Passage;

#[derive(Default)]
pub struct FakeAgent {
    pub parent: Option<SessionId>,
    pub loaded: bool,
    pub at: Place,
    pub wait: Wait,
    pub aborted: bool,
    pub disposed: bool,
    pub cut: bool,
    pub wake_latched: bool,
    pub inbox: Vec<Mail>,
    pub claimed: Vec<Mail>,
    pub calls: Vec<FakeCall>,
    /// DSH's log, as far as a restart reads it.
    pub delivered: Vec<String>,
    pub finished_calls: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Place {
    #[default]
    Idle,
    Woken,
    Step,
    Request,
    Reasoning,
    Calling,
}

/// How far something is with the gate in front of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Wait {
    #[default]
    NotAsked,
    Held(Ticket),
    Given(Verdict),
}

pub struct FakeCall {
    pub id: String,
    pub name: &'static str,
    pub at: CallPlace,
    pub wait: Wait,
    pub killed: bool,
    pub child: Option<SessionId>,
    pub mark: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CallPlace {
    Admit,
    Start,
    Body,
    End,
    Done { own_result: bool },
}

impl World {
    pub fn agent(&mut self, id: &str) -> &mut FakeAgent {
        self.agents.get_mut(id).expect("a live agent")
    }

    /// Opens a session, taking up its record as the app does.
    pub fn load(&mut self, root: &str) {
        if std::mem::replace(&mut self.agent(root).loaded, true) {
            return;
        }
        self.claim(root);
        let inbox = self.agent(root).inbox.clone();
        self.tell(root, Event::Loaded { parent: None, inbox });
    }

    pub fn claim(&mut self, root: &str) {
        if self.engine.is_unowned(root) {
            self.engine.adopt(root, self.disk.get(root).cloned(), true);
            self.perform_effects();
        }
    }

    pub fn insert(&mut self, id: &str, mail: Mail, index: usize) {
        let index = self.place(id, &mail, index);
        self.tell(id, Event::Inserted { mail, index });
    }

    pub fn place(&mut self, id: &str, mail: &Mail, index: usize) -> usize {
        let inbox = &mut self.agent(id).inbox;
        inbox.retain(|queued| queued.id != mail.id);
        let peers: Vec<_> = (0..inbox.len()).filter(|&at| inbox[at].queue == mail.queue).collect();
        inbox.insert(peers.get(index).copied().unwrap_or(inbox.len()), mail.clone());
        index.min(peers.len())
    }

    pub fn send(&mut self, id: &str, origin: Origin, queue: Queue) -> String {
        let queue = if self.agent(id).aborted { Queue::NextTurn } else { queue };
        let mail_id = self.fresh_id("m");
        self.insert(
            id,
            Mail { id: mail_id.clone(), origin, queue, text: String::new(), json: String::new() },
            usize::MAX,
        );
        mail_id
    }

    pub fn wake(&mut self, id: &str, owner: Option<String>) {
        let agent = self.agent(id);
        if agent.at != Place::Idle || agent.disposed {
            agent.wake_latched |= agent.aborted;
            return;
        }
        (agent.at, agent.aborted, agent.wake_latched) = (Place::Woken, false, false);
        self.tell(id, Event::Running { owner });
        if !self.agent(id).aborted {
            self.start_turn(id);
        }
    }

    pub fn abort(&mut self, id: &str, keep_inbox: bool) {
        if !keep_inbox {
            self.agent(id).wake_latched = false;
            for mail in std::mem::take(&mut self.agent(id).inbox) {
                self.tell(id, Event::Discarded { id: mail.id });
            }
        }
        let agent = self.agent(id);
        if agent.at == Place::Idle || std::mem::replace(&mut agent.aborted, true) {
            return;
        }
        let children: Vec<_> = agent
            .calls
            .iter()
            .filter(|call| call.at == CallPlace::Body)
            .filter_map(|call| call.child.clone())
            .collect();
        if agent.at != Place::Woken {
            self.tell(id, Event::Aborted { disposed: false });
        }
        self.abort_children(children);
    }

    /// DSH disposes of a call's subagent, and of all below it, when that call is aborted.
    pub fn abort_children(&mut self, children: impl IntoIterator<Item = SessionId>) {
        for child in children {
            for id in self.below(&child) {
                self.agent(&id).disposed = true;
                self.abort(&id, false);
            }
        }
    }

    /// Takes one agent one move further.
    pub fn advance(&mut self, id: &str) {
        let Some(agent) = self.agents.get(id).filter(|agent| agent.loaded) else { return };
        match agent.at {
            Place::Idle => self.settle_subagent(id),
            Place::Calling => self.advance_calls(id),
            _ if agent.aborted => self.go_idle(id),
            Place::Woken => unreachable!("a turn starts at once unless it is refused"),
            Place::Step => self.enter_step(id),
            Place::Request => {
                if self.through_gate(id, None, Gate::Request).is_some() {
                    self.deliver_claimed(id);
                }
            }
            Place::Reasoning => self.answer(id),
        }
    }

    fn start_turn(&mut self, id: &str) {
        self.tell(id, Event::TurnStarted);
        self.claim_for_step(id, true);
    }

    fn claim_for_step(&mut self, id: &str, starts_turn: bool) {
        let agent = self.agent(id);
        let turn =
            agent.inbox.iter().find(|mail| mail.queue == Queue::NextTurn && starts_turn).map(|mail| mail.id.clone());
        (agent.at, agent.wait) = (Place::Step, Wait::NotAsked);
        self.take_for_step(id, turn);
    }

    fn take_for_step(&mut self, id: &str, also: Option<String>) {
        let agent = self.agent(id);
        let mut taken: Vec<_> = agent.inbox.extract_if(.., |mail| mail.queue == Queue::NextStep).collect();
        taken.extend(agent.inbox.extract_if(.., |mail| Some(&mail.id) == also.as_ref()));
        agent.claimed.extend(taken.clone());
        for mail in taken {
            self.tell(id, Event::Claimed { id: mail.id });
        }
    }

    fn enter_step(&mut self, id: &str) {
        let Some(verdict) = self.through_gate(id, None, Gate::Step) else { return };
        if let Verdict::Redirect { message_id } = verdict {
            self.take_for_step(id, Some(message_id));
        }
        self.agent(id).at = Place::Request;
    }

    fn deliver_claimed(&mut self, id: &str) {
        self.agent(id).at = Place::Reasoning;
        for mail in std::mem::take(&mut self.agent(id).claimed) {
            self.check_delivery(id, &mail);
            self.agent(id).delivered.push(mail.id.clone());
            self.tell(id, Event::MessageLogged { id: mail.id });
        }
    }

    fn answer(&mut self, id: &str) {
        if std::mem::take(&mut self.agent(id).cut) {
            self.agent(id).at = Place::Request;
            return;
        }
        if self.random.u8(..12) == 0 && !self.winding_up {
            self.agent(id).at = Place::Request;
            return self.tell(id, Event::BackingOff);
        }
        if self.random.u8(..12) == 0 && !self.winding_up && !self.ledger.untouched {
            return self.fail_request(id);
        }
        let count = if self.winding_up { 0 } else { self.random.usize(..4) };
        let may_delegate = self.agents.len() < 7;
        let plan = |_| {
            let names = ["work", "work", "work", "ask_user_question", "run_code", "subagent", "background"];
            let name = names[self.random.usize(..if may_delegate { 7 } else { 4 })];
            FakeCall {
                id: self.fresh_id("c"),
                name,
                at: CallPlace::Admit,
                wait: Wait::NotAsked,
                killed: false,
                child: None,
                mark: None,
            }
        };
        let calls: Vec<_> = (0..count).map(plan).collect();
        let tools = calls
            .iter()
            .map(|call| ToolCall { name: call.name.into(), arguments: "{}".into(), call_id: call.id.clone() })
            .collect();
        let agent = self.agent(id);
        (agent.calls, agent.at) = (calls, Place::Calling);
        agent.finished_calls.clear();
        self.tell(id, Event::Replied { calls: tools, tokens: Tokens { input: 100.0, ..Tokens::default() } });
        if count == 0 {
            self.end_step(id, true);
        }
    }

    fn fail_request(&mut self, id: &str) {
        let code = ["SERVER", "SERVER", "AUTH", "INVALID_REQUEST"][self.random.usize(..4)].into();
        let failure = Failure { code, status: None, retry_after_ms: None, message: String::new() };
        if self.through_gate(id, None, Gate::Failure(failure)) == Some(Verdict::Rerun) {
            self.ledger.saw("retry");
            self.agent(id).at = Place::Request;
        } else {
            self.go_idle(id);
        }
    }

    fn end_step(&mut self, id: &str, answered: bool) {
        let agent = self.agent(id);
        if agent.aborted {
            self.go_idle(id);
        } else if !answered || agent.inbox.iter().any(|mail| mail.queue == Queue::NextStep) {
            self.claim_for_step(id, false);
        } else if agent.inbox.is_empty() {
            self.go_idle(id);
        } else {
            self.start_turn(id);
        }
    }

    fn go_idle(&mut self, id: &str) {
        let agent = self.agent(id);
        agent.claimed.clear();
        (agent.at, agent.wait, agent.aborted, agent.cut) = (Place::Idle, Wait::NotAsked, false, false);
        let again = std::mem::take(&mut agent.wake_latched) && !agent.inbox.is_empty();
        self.tell(id, Event::Idle);
        if again {
            self.wake(id, None);
        }
    }

    /// A subagent with nothing left to do reports to its parent and goes.
    fn settle_subagent(&mut self, id: &str) {
        let has_children = self.agents.values().any(|agent| agent.parent.as_deref() == Some(id));
        let agent = self.agent(id);
        let Some(parent) = agent.parent.clone().filter(|_| !has_children) else { return };
        self.agents.remove(id);
        if !self.agent(&parent).calls.iter().any(|call| call.child.as_deref() == Some(id)) {
            self.notify(&parent);
        }
        self.tell(id, Event::Gone);
    }

    pub fn notify(&mut self, id: &str) -> String {
        let queue = if self.agent(id).at == Place::Idle { Queue::NextTurn } else { Queue::NextStep };
        let mail = self.send(id, Origin::Notice, queue);
        self.wake(id, None);
        mail
    }

    /// Asks at a gate once, and returns the verdict when there is one. An abort ends the wait.
    fn through_gate(&mut self, id: &str, call: Option<usize>, gate: Gate) -> Option<Verdict> {
        if *self.wait(id, call) == Wait::NotAsked {
            self.trace(|| format!("  {id}: at {gate:?}"));
            let starts_work = matches!(gate, Gate::Request | Gate::Start { .. });
            let passage = self.engine.gate(id, gate);
            if passage == Passage::Now(Verdict::Pass) && starts_work {
                self.check_may_start(id);
            }
            *self.wait(id, call) = match passage {
                Passage::Now(Verdict::Report) => Wait::Given(Verdict::Pass),
                Passage::Now(verdict) => Wait::Given(verdict),
                Passage::Later(ticket) => Wait::Held(ticket),
            };
            assert!(!self.ledger.untouched || *self.wait(id, call) == Wait::Given(Verdict::Pass));
            self.perform_effects();
        }
        let verdict = match self.wait(id, call).clone() {
            Wait::Given(verdict) => verdict,
            _ if self.agent(id).aborted => Verdict::Pass,
            _ => return None,
        };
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

    /// Calls are admitted and logged in order, and run side by side in between.
    fn advance_calls(&mut self, id: &str) {
        while let Some(&FakeCall { at: CallPlace::Done { own_result }, .. }) = self.agent(id).calls.first() {
            let call_id = self.agent(id).calls.remove(0).id;
            self.agent(id).finished_calls.extend(own_result.then(|| call_id.clone()));
            self.tell(id, Event::ResultLogged { call_id });
        }
        let calls = &self.agents[id].calls;
        if calls.is_empty() {
            return self.end_step(id, false);
        }
        let first_unadmitted = calls.iter().position(|call| call.at == CallPlace::Admit).unwrap_or(calls.len() - 1);
        let at = self.random.usize(..=first_unadmitted);
        self.advance_call(id, at);
    }

    pub fn advance_call(&mut self, id: &str, at: usize) {
        let agent = self.agent(id);
        let (aborted, call) = (agent.aborted, &agent.calls[at]);
        let (call_id, place, failed) = (call.id.clone(), call.at, call.killed || aborted);
        let (child, name) = (call.child.clone(), call.name);
        let is_frozen = call.mark.clone().is_some_and(|mark| self.frozen.contains(&mark));
        if place == CallPlace::Admit && !aborted && self.agents[id].calls[at].wait == Wait::NotAsked {
            let limits = self.engine.root_of(id).and_then(|root| self.engine.view(root)?.limits.as_ref());
            let is_named = limits.is_some_and(|limits| limits.breakpoints.iter().any(|it| it.tool == name));
            self.ledger.tripped.extend(is_named.then(|| call_id.clone()));
        }
        let gate = match place {
            CallPlace::Done { .. } => return,
            CallPlace::Body if is_frozen => return,
            CallPlace::Body if child.is_some_and(|child| self.agents.contains_key(&child)) => return,
            CallPlace::Admit => Gate::Admit { call_id: call_id.clone() },
            CallPlace::Start => Gate::Start { call_id: call_id.clone() },
            CallPlace::Body | CallPlace::End => Gate::End { call_id: call_id.clone(), failed, timed_out: false },
        };
        if place == CallPlace::Body {
            self.agent(id).calls[at].at = CallPlace::End;
            self.note_call_ended(&call_id, failed);
        }
        let Some(verdict) = self.through_gate(id, Some(at), gate) else { return };
        let next = match (place, verdict) {
            (_, Verdict::Skip { .. }) => {
                self.check_skip(&call_id);
                CallPlace::Done { own_result: true }
            }
            _ if self.agent(id).aborted => CallPlace::Done { own_result: false },
            (CallPlace::Admit, _) => CallPlace::Start,
            (CallPlace::Start, _) | (_, Verdict::Rerun) => CallPlace::Body,
            _ => {
                assert!(!failed, "the model was shown {call_id} as aborted");
                CallPlace::Done { own_result: true }
            }
        };
        self.agent(id).calls[at].at = next;
        if next == CallPlace::Body {
            self.run_body(id, at);
        }
    }

    fn run_body(&mut self, id: &str, at: usize) {
        let call = &mut self.agent(id).calls[at];
        (call.killed, call.mark) = (false, None);
        let (name, call_id) = (call.name, call.id.clone());
        self.check_call_start(&call_id);
        self.check_consent(id, &call_id);
        if name == "work" && self.random.bool() {
            let mark = self.fresh_id("mark");
            self.agent(id).calls[at].mark = Some(mark.clone());
            let timeout_ms = self.random.bool().then_some(3000);
            self.tell(id, Event::Spawning { call_id: call_id.clone(), mark, timeout_ms });
        }
        if !["run_code", "subagent", "background"].contains(&name) {
            return;
        }
        let child = self.fresh_id("s");
        self.agent(id).calls[at].child = (name != "background").then(|| child.clone());
        self.agents.insert(child.clone(), FakeAgent { parent: Some(id.into()), loaded: true, ..FakeAgent::default() });
        self.tell(&child, Event::Loaded { parent: Some(id.into()), inbox: Vec::new() });
        self.send(&child, Origin::Prompt, Queue::NextTurn);
        self.wake(&child, Some(call_id));
        if name == "background" {
            self.advance_call(id, at);
        }
    }
}
