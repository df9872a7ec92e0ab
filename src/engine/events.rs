//! Keeps a task in step with what its agents do.

use std::sync::Arc;

use super::Io;
use super::agent::{Activity, Agent, Quiet, TITLE_LIMIT};
use super::call::{Call, CallState};
use super::jobs::Jobs;
use super::mailbox::Mailbox;
use super::task::{ROOT, Task};
use crate::api::host::{Effect, Ending, Event, Mail, Origin, Queue, Verdict};
use crate::words;

const FAILURE_LIMIT: usize = 500;

impl Event {
    /// Part of every step, and of no consequence to a task that nobody paused.
    pub fn is_routine(&self) -> bool {
        matches!(
            self,
            Self::Replied { .. }
                | Self::MessageLogged { .. }
                | Self::ResultLogged { .. }
                | Self::Spawning { .. }
                | Self::Output { .. }
        )
    }
}

impl Task {
    pub fn event(&mut self, id: &str, event: Event, io: &mut Io) {
        let index = match (&event, self.agents.get_index_of(id)) {
            (_, Some(index)) => index,
            (Event::Loaded { parent: Some(parent), .. } | Event::ExternalStarted { parent, .. }, None) => {
                self.agents.insert_full(id.into(), Agent { parent: Some(parent.clone()), ..Agent::default() }).0
            }
            _ => return,
        };
        let parked = self.parked.is_some();
        let agent = &mut self.agents[index];
        match event {
            // The timer that this one overtook fires too, and must not start a second chain of them.
            Event::Tick { at } => _ = self.timer.take_if(|timer| *timer == at),
            Event::Loaded { inbox, .. } => {
                agent.loaded = true;
                agent.mailbox = Mailbox::holding(inbox);
                self.ask_for_log(io);
            }
            Event::LogRead(tail) => self.reconcile(&tail, io),
            Event::LoadFailed { error } => self.stay_parked(error),
            Event::Deleted if !agent.loaded && self.disk.owned => {
                agent.mailbox = Mailbox::default();
                self.forget_stored();
                self.clear_limits(io);
            }
            Event::Deleted => {}
            Event::Jobs(jobs) => {
                // The notice of a job that has ended comes next, and a pause must not lapse before it.
                if agent.jobs.update(jobs) && self.stops_next(index, io.now) && !parked {
                    self.agents[index].linger(io.now);
                }
            }
            Event::JobStarted { job_id, mark } => {
                agent.calls.iter_mut().for_each(|call| call.marks.retain(|its| *its != mark));
                agent.jobs.marks.insert(job_id, mark);
            }
            Event::Inserted { mail, index: position } => self.inserted(index, mail, position, io),
            Event::Discarded { id } => {
                if self.keeps_mail {
                    agent.mailbox.discard(&id, io.now)
                } else {
                    _ = agent.mailbox.remove(&id)
                }
                agent.wake_pending &= !agent.mailbox.is_empty();
                agent.hold.iter_mut().for_each(|hold| hold.redirects.retain(|redirect| *redirect != id));
            }
            Event::Gone => self.gone(index, io),
            Event::Goal { armed } => agent.goal_armed = armed,
            // A parked task has no round to abort, so this is a person's wish.
            Event::GoalPaused => agent.rearm_goal &= !parked,
            Event::Running { .. } if parked => self.refuse_wake(index, io),
            // A parked task's turns are over. What they still report would only blur its record.
            _ if parked => {}

            Event::ExternalStarted { label, .. } => {
                agent.loaded = true;
                agent.title = words::clip(&label, TITLE_LIMIT);
                agent.enter(Activity::External { told_to_stop: false }, io.now);
            }
            Event::Rejoined { prompt, open_calls, ending } => {
                agent.set_prompt(prompt.map(Arc::new));
                agent.quiet = (ending == Ending::Stopped && !agent.has_turn()).then_some(Quiet::Asleep);
                if agent.has_turn() && !open_calls.is_empty() {
                    let state = |started| if started { CallState::Running } else { CallState::Planned };
                    agent.calls = open_calls
                        .into_iter()
                        .map(|(tool, started)| Call::new(Arc::new(tool), state(started), io.now))
                        .collect();
                    agent.calls.iter_mut().filter(|call| call.is_in_flight()).for_each(|call| call.start(io.now));
                    agent.enter(Activity::Calling, io.now);
                }
                self.guess_owner(index);
            }
            Event::Output { call_id, output } => self.take_output(index, &call_id, output, io),
            Event::Running { owner } => self.running(index, owner, io),
            Event::TurnStarted => {
                agent.turn_since = io.now;
                agent.prompt_is_new = false;
                agent.mailbox.forget_claimed();
                agent.enter(Activity::Preparing, io.now);
                self.store_limits(io.now);
            }
            Event::Idle => {
                let stopped_under_pause = self.will_report(index) && self.is_paused(index);
                // A turn can be aborted unheard: before its first gate, or before the plugin was loaded.
                if self.is_paused(index) && self.agents[index].has_turn() {
                    let (id, agent) = self.entry(index);
                    agent.mailbox.put_back_claimed(id, io);
                    if !agent.mailbox.is_empty() {
                        agent.linger(io.now);
                    }
                }
                if self.keeps_mail {
                    self.agents[index].mailbox.discard_unlogged(io.now);
                }
                idle(&mut self.agents[index], stopped_under_pause, io);
                self.lead_again_if_refused(index, io);
                self.store_limits(io.now);
            }
            Event::Aborted { disposed } => self.aborted(index, disposed, io),
            Event::Failed { message } => agent.failure = Some(words::clip(&message, FAILURE_LIMIT)),
            Event::Claimed { id } => claimed(agent, &id),
            Event::MessageLogged { id } => agent.mailbox.note_logged(&id),
            _ if agent.activity == Activity::Stopping => {}

            Event::CutOff => self.continue_cut_off_answer(index, io),
            Event::Spawning { call_id, mark, timeout_ms } => {
                if let Some(call) = agent.call(&call_id) {
                    call.marks.push(mark);
                    call.expires_at = timeout_ms.map(|timeout| io.now + timeout);
                }
            }
            Event::Replied { calls, tokens } => {
                self.limits.spend_tokens(tokens);
                if agent.recovery.retry.take().is_some() {
                    self.recovered_at = Some(io.now);
                }
                agent.mailbox.forget_claimed();
                agent.redirect.take_if(|redirect| redirect.sent);
                agent.calls =
                    calls.into_iter().map(|tool| Call::new(Arc::new(tool), CallState::Planned, io.now)).collect();
                agent.enter(Activity::Calling, io.now);
                // Some models use the same call ids in every step.
                for child in self.agents.values_mut().filter(|child| child.parent.as_deref() == Some(id)) {
                    child.owner = None;
                }
            }
            Event::BackingOff => agent.enter(Activity::BackingOff, io.now),
            Event::Asking { call_id } => {
                if let Some(call) = agent.call(&call_id).filter(|call| !call.is_program() && !call.was_killed()) {
                    call.asking = true;
                }
            }
            Event::ResultLogged { call_id } => {
                let position = agent.calls.iter().position(|call| call.tool.call_id == call_id);
                if let Some(ticket) = position.and_then(|position| agent.calls.remove(position).ticket) {
                    io.effects.push(Effect::Release { ticket, verdict: Verdict::Pass });
                }
            }
        }
    }

    /// Nothing says which call started a subagent from before the plugin, so every call that could have waits for it.
    fn guess_owner(&mut self, index: usize) {
        let Some(parent) = self.parent(index) else { return };
        for call in self.agents[parent].calls.iter_mut().filter(|call| call.is_in_flight() && call.may_delegate()) {
            (call.delegated, call.waits_for_any_child) = (true, true);
        }
    }

    fn running(&mut self, index: usize, owner: Option<String>, io: &mut Io) {
        let asleep = std::mem::take(&mut self.agents[index].jobs.hushes_wake)
            || self.agents[index].quiet == Some(Quiet::Asleep)
            || (self.parent(index).is_some_and(|parent| self.agents[parent].quiet.is_some())
                && !self.agents[index].mailbox.has_persons_message());
        let agent = &mut self.agents[index];
        (agent.lingers_until, agent.wake_pending) = (None, false);
        agent.calls.clear();
        agent.enter(Activity::Preparing, io.now);
        if asleep {
            return self.refuse_wake(index, io);
        }
        (agent.quiet, agent.cancelled, agent.failure) = (None, None, None);
        agent.turn_since = io.now;
        agent.owner = owner.clone().or(agent.owner.take());
        match self.parent(index) {
            None => {
                (self.began, self.recovered_at) = (io.now, self.recovered_at.filter(|_| self.continued_at.is_some()))
            }
            Some(parent) => {
                if let Some(call) = owner.and_then(|owner| self.agents[parent].call(&owner)) {
                    call.delegated = !call.is_program();
                }
            }
        }
    }

    /// Ends a turn before it has begun, which takes no message and logs nothing.
    pub fn refuse_wake(&mut self, index: usize, io: &mut Io) {
        // DSH keeps a subagent loaded while its inbox is not empty.
        let keep_inbox = index == ROOT || self.agents[index].mailbox.has_persons_message();
        io.effects.push(Effect::EndTurn { agent: self.id(index).clone(), keep_inbox });
        if self.parked.is_none() {
            self.agents[index].wind_down(io);
        }
    }

    fn aborted(&mut self, index: usize, disposed: bool, io: &mut Io) {
        if !self.agents[index].has_turn() {
            return;
        }
        if disposed && index == ROOT && self.disk.record.is_some() {
            self.close(true, io);
        } else if self.agents[index].hold.is_some() {
            self.cancel(&self.id(index).clone(), false, io);
        } else {
            let (id, agent) = self.entry(index);
            agent.redirect = None;
            agent.wind_down(io);
            agent.mailbox.drop_own_turns(id, io);
        }
    }

    fn gone(&mut self, index: usize, io: &mut Io) {
        self.keeps_mail |= index == ROOT && self.agents[ROOT].mailbox.undo_closing(io.now);
        if index == ROOT && (self.disk.record.is_some() || self.keeps_mail) {
            self.close(true, io);
        }
        let parked = self.parked.is_some();
        let agent = &mut self.agents[index];
        agent.loaded = false;
        agent.jobs = Jobs::default();
        if parked {
            return;
        }
        agent.wind_down(io);
        *agent = Agent { parent: agent.parent.take(), turn_since: agent.turn_since, ..Agent::default() };
        if index != ROOT {
            let (id, gone) = self.agents.shift_remove_index(index).expect("the index was just used");
            for child in self.agents.values_mut().filter(|child| child.parent.as_ref() == Some(&id)) {
                (child.parent, child.owner) = (gone.parent.clone(), None);
            }
        }
    }

    fn inserted(&mut self, index: usize, mail: Mail, position: usize, io: &mut Io) {
        let parked = self.parked.is_some();
        // A single step that still waits for a job must not catch a person's next task.
        self.stepping &= mail.origin != Origin::Person || self.is_active(ROOT);
        let (id, agent) = self.entry(index);
        let mail = Arc::new(mail);
        // An edit is no news. "Send now" on a queued message is.
        let was_claimed = agent.mailbox.has_claimed(&mail.id);
        let earlier = agent.mailbox.insert(mail.clone(), position);
        if earlier == Some(mail.queue) {
            return;
        }
        let only_came_back = was_claimed || earlier == Some(Queue::NextStep);
        agent.wake_pending |= mail.origin == Origin::Person && agent.activity == Activity::Idle && !parked;
        let notice = mail.origin == Origin::Notice;
        if notice && agent.jobs.is_notice_of_users_kill(&mail.text) && agent.activity == Activity::Idle {
            agent.jobs.hushes_wake = mail.queue == Queue::NextTurn;
            agent.mailbox.defer_notices(id, io);
        }
        if mail.origin == Origin::Person
            && !only_came_back
            && let Some(hold) = agent.hold.as_mut().filter(|hold| hold.pauses())
        {
            hold.redirects.push(mail.id.clone());
        }
        if mail.origin == Origin::Person || (!notice && mail.queue == Queue::NextTurn) {
            agent.quiet = None;
        } else if let Some(quiet) = &mut agent.quiet {
            *quiet = if notice || agent.activity != Activity::Idle { Quiet::Asleep } else { Quiet::Wakeable };
            agent.mailbox.defer_notices(id, io);
        }
        // DSH starts a turn for it as soon as the aborted one has ended.
        if agent.activity == Activity::Stopping && agent.quiet.is_none() && mail.queue == Queue::NextTurn {
            agent.linger(io.now);
        }
    }
}

fn idle(agent: &mut Agent, stopped_under_pause: bool, io: &mut Io) {
    // A subagent's report wakes its parent only after it has gone idle. A pause must not lapse in between.
    let reports = agent.parent.is_some() && (agent.has_turn() || stopped_under_pause) && agent.mailbox.is_empty();
    agent.wind_down(io);
    agent.calls.clear();
    agent.mailbox.forget_claimed();
    agent.prompt_is_new = false;
    agent.enter(Activity::Idle, io.now);
    if reports {
        agent.linger(io.now);
    }
}

fn claimed(agent: &mut Agent, id: &str) {
    let Some(mail) = agent.mailbox.claim(id) else { return };
    if !agent.prompt_is_new && matches!(mail.origin, Origin::Person | Origin::Prompt) {
        agent.prompt_is_new = true;
        agent.recovery.continuations = 0;
        agent.set_prompt(Some(mail));
    }
}
