//! Ending a pause: by a resume with its choices, or by a person's message.

use super::Io;
use super::agent::{Activity, Redirect};
use super::call::{Call, CallState, Fate};
use super::hold::Stage;
use super::outcome::Outcome;
use super::task::{ROOT, Task};
use crate::api::host::Effect;
use crate::api::intent::{Choice, ResumeOptions};

/// An agent's index, and a call's among its calls.
pub type CallIndex = (usize, usize);

impl Task {
    /// The calls that resuming `top` needs a choice for, in order.
    pub fn undecided(&self, top: usize, with_held: bool) -> Vec<CallIndex> {
        let undecided = |index: usize, call: &Call| {
            let held = with_held && index == ROOT && call.is_unstarted() && !call.asking;
            call.fate.is_none() && (held || call.needs_consent()) && self.agents[index].activity != Activity::Stopping
        };
        let calls = |index: usize| self.agents[index].calls.iter().enumerate().map(move |(at, call)| (index, at, call));
        let calls = self.resumed_with(top).into_iter().flat_map(calls);
        calls.filter(|&(index, _, call)| undecided(index, call)).map(|(index, at, _)| (index, at)).collect()
    }

    pub fn resume(&mut self, id: &str, options: &ResumeOptions) -> Outcome {
        let Some(top) = self.agents.get_index_of(id) else { return Outcome::UnknownSession };
        let Some(hold) = self.agents[top].pause() else {
            return if self.retry_now(top) { Outcome::Retrying } else { self.not_paused(top) };
        };
        let step = options.step == Some(true);
        let landed = hold.stage == Stage::Paused;
        // Withdrawing a pause runs the held calls, unless the user says otherwise.
        let offered = self.undecided(top, (landed && !step) || options.choice.is_some() || options.choices.is_some());

        let mut named = options.choices.iter().flat_map(|choices| choices.keys());
        let names = |&(index, at): &CallIndex| {
            let call = &self.agents[index].calls[at];
            [call.key(self.id(index)), call.tool.call_id.clone()]
        };
        if let Some(unknown) = named.find(|name| !offered.iter().any(|call| names(call).contains(name))) {
            return Outcome::UnknownCall(unknown.clone());
        }
        let confirmed = (options.confirm == Some(true) && options.choices.is_none()).then_some(Choice::Rerun);
        let choose = |call: &CallIndex| {
            let own = names(call).iter().find_map(|name| options.choices.as_ref()?.get(name).copied());
            own.or(options.choice).or(confirmed)
        };
        let Some(choices) = offered.iter().map(choose).collect::<Option<Vec<_>>>() else { return Outcome::NeedsChoice };

        for (&(index, at), choice) in offered.iter().zip(&choices) {
            let call = &mut self.agents[index].calls[at];
            call.fate = match choice {
                Choice::Skip => Some(Fate::Skip),
                // A held call that the next pause catches needs its choice again.
                Choice::Rerun => call.needs_consent().then_some(Fate::Run),
            };
        }
        if let Some(hold) = &mut self.agents[top].hold {
            hold.redirects.clear();
            hold.blanket = options.choice.or(confirmed);
            hold.enter(Stage::Resuming);
        }
        self.stepping = step;
        self.retry_now(top);
        let skipped = choices.iter().filter(|&&choice| choice == Choice::Skip).count();
        if landed || !offered.is_empty() {
            Outcome::Resumed { run: offered.len() - skipped, skipped }
        } else {
            Outcome::Withdrawn
        }
    }

    /// Resumes without a person looking at the calls, so never over one that needs their consent.
    pub fn resume_unasked(&mut self, top: usize, for_held_calls: Choice) -> Outcome {
        if self.agents[top].pause().is_some() && !self.undecided(top, false).is_empty() {
            return Outcome::NeedsChoice;
        }
        let outcome = self
            .resume(&self.id(top).clone(), &ResumeOptions { choice: Some(for_held_calls), ..ResumeOptions::default() });
        if let Some(hold) = &mut self.agents[top].hold {
            hold.blanket = None;
        }
        outcome
    }

    pub fn resume_paced(&mut self, skip: bool) -> Outcome {
        if !self.disk.owned {
            return Outcome::HeldElsewhere;
        }
        let outcome = self.resume_unasked(ROOT, if skip { Choice::Skip } else { Choice::Rerun });
        if let (Outcome::Resumed { .. } | Outcome::Withdrawn, Some(hold)) = (&outcome, &mut self.agents[ROOT].hold) {
            hold.paced = true;
        }
        outcome
    }

    pub fn take_turn(&mut self) {
        if let Some(hold) = &mut self.agents[ROOT].hold {
            hold.paced = false;
        }
    }

    fn not_paused(&self, top: usize) -> Outcome {
        if self.is_paused(top) {
            return Outcome::PausedFromAbove;
        }
        let paused = self.subtree(top).into_iter().filter(|&index| self.agents[index].pause().is_some());
        Outcome::NotPaused { paused_subagents: paused.count() }
    }

    /// A person's message has reached a paused task: none of its waiting calls runs.
    pub fn begin_redirect(&mut self, top: usize) {
        for index in self.resumed_with(top) {
            for call in self.agents[index].calls.iter_mut().filter(|call| call.is_unstarted() || call.was_killed()) {
                call.fate = Some(Fate::Redirected);
            }
        }
        if let Some(hold) = &mut self.agents[top].hold {
            hold.lead = hold.lead.take().or(hold.redirects.drain(..).next());
            hold.enter(Stage::Resuming);
        }
    }

    /// Another plugin has rejected the step that took the message, and has put that back.
    pub fn lead_again_if_refused(&mut self, index: usize, io: &mut Io) {
        let (id, agent) = self.entry(index);
        let refused = agent
            .redirect
            .take_if(|redirect| redirect.sent && agent.mailbox.waiting().any(|mail| mail.id == redirect.message_id));
        if let Some(Redirect { message_id, .. }) = refused {
            agent.linger(io.now);
            io.effects.push(Effect::Lead { agent: id.clone(), message_id });
        }
    }

    /// Makes the message part of the agent's very next request.
    pub fn finish_redirect(&mut self, index: usize, message_id: String, io: &mut Io) {
        self.stepping = false;
        let agent = &mut self.agents[index];
        agent.redirect = Some(Redirect { message_id: message_id.clone(), sent: false });
        let reaches_next_step = match agent.activity {
            Activity::AtStep(_) => true,
            Activity::Calling => !agent.calls.iter().any(|call| call.asking || call.state == CallState::Running),
            _ => false,
        };
        if reaches_next_step {
            return;
        }
        // A retried request takes no new message, and a question or a subagent would have to end first.
        if agent.has_turn() {
            agent.rearm_goal |= agent.goal_armed;
            self.end_turn_and_processes(index, true, io);
        }
        let (id, agent) = self.entry(index);
        agent.mailbox.claim_for_same_step();
        agent.mailbox.put_back_claimed(id, io);
        agent.linger(io.now);
        io.effects.push(Effect::Lead { agent: id.clone(), message_id });
    }
}
