//! A session's goal, which starts a round whenever the agent is idle.

use std::mem;

use super::super::World;
use super::super::coverage::Case;
use crate::api::host::{Event, Mail, Origin, Queue};

#[derive(Default)]
pub struct Goal {
    rounds_left: u8,
    armed: bool,
    round: Round,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Round {
    #[default]
    None,
    Queued,
    /// Another turn has got ahead of it, or the goal has changed.
    Stale,
    Admitted,
    Aborted,
}

impl Goal {
    pub fn stored(self) -> Self {
        Self { rounds_left: self.rounds_left, ..Self::default() }
    }

    /// No hook hears of this until the agent is idle.
    pub fn disarm(&mut self) {
        self.armed = false;
    }

    pub fn see_queued(&mut self, mail: &Mail) {
        if self.round == Round::Queued && mail.queue == Queue::NextTurn && mail.origin != Origin::GoalRound {
            self.round = Round::Stale;
        }
    }

    pub fn see_turn_end(&mut self, aborted: bool, inbox: &[Mail]) {
        let is_its_turn = self.round != Round::None && inbox.iter().all(|mail| mail.origin != Origin::GoalRound);
        match (aborted, is_its_turn) {
            (true, true) => self.round = Round::Aborted,
            (true, false) => self.disarm(),
            (false, true) => self.round = Round::None,
            (false, false) => {}
        }
    }
}

impl World {
    pub fn report_goal(&mut self, id: &str) {
        let armed = self.agent(id).goal.armed;
        self.tell(id, Event::Goal { armed });
    }

    pub fn start_goal(&mut self, root: &str) {
        self.trace(|| format!("the user sets a goal for {root}"));
        self.load(root);
        self.note_message_coming(root, Origin::GoalRound);
        let goal = &mut self.agent(root).goal;
        (goal.rounds_left, goal.armed) = (3, true);
        self.report_goal(root);
    }

    pub fn pause_goal(&mut self, root: &str) {
        if mem::take(&mut self.agent(root).goal.armed) {
            self.report_goal(root);
            self.tell(root, Event::GoalPaused);
        }
    }

    pub fn pause_goal_if_round_was_aborted(&mut self, id: &str) {
        if matches!(mem::take(&mut self.agent(id).goal.round), Round::Queued | Round::Aborted) {
            self.pause_goal(id);
        }
    }

    pub fn set_goal(&mut self, id: &str, armed: bool) {
        let goal = &mut self.agent(id).goal;
        if mem::replace(&mut goal.armed, armed) != armed && armed {
            self.coverage.saw(&Case::RearmedGoal);
            self.report_goal(id);
        }
    }

    pub fn start_round(&mut self, root: &str) {
        let agent = self.agent(root);
        if !agent.goal.armed || agent.disposed {
            return;
        }
        let Some(left) = agent.goal.rounds_left.checked_sub(1) else {
            agent.goal.disarm();
            return self.report_goal(root);
        };
        (agent.goal.rounds_left, agent.goal.round) = (left, Round::Queued);
        self.send(root, Origin::GoalRound, Queue::NextTurn, "");
        self.wake(root, None);
    }

    /// The goal refuses a step that holds a round which is no longer its own, and puts the other messages back.
    pub fn goal_refuses_step(&mut self, id: &str) -> bool {
        let agent = self.agent(id);
        if agent.claimed.iter().all(|mail| mail.origin != Origin::GoalRound) {
            return false;
        }
        if agent.goal.armed && agent.goal.round == Round::Queued {
            agent.goal.round = Round::Admitted;
            return false;
        }
        agent.goal.round = Round::None;
        for mail in mem::take(&mut agent.claimed).into_iter().rev().filter(|mail| mail.origin != Origin::GoalRound) {
            self.insert(id, Mail { queue: Queue::NextStep, ..mail }, 0);
        }
        self.coverage.saw(&Case::RefusedRound);
        true
    }
}
