//! Whether an agent's goal starts its next round by itself.

use crate::api::host::Effect;
use crate::engine::io::Io;

#[derive(Debug, Default)]
pub struct Goal {
    is_armed: bool,
    /// Ending a turn disarms the goal. Where that was not the user's wish, the next step arms it again.
    rearms: bool,
}

impl Goal {
    pub fn is_armed(&self) -> bool {
        self.is_armed
    }

    pub fn goes_on(&self) -> bool {
        self.is_armed || self.rearms
    }

    pub fn follow_host(&mut self, is_armed: bool) {
        self.is_armed = is_armed;
    }

    pub fn rearm_at_next_step(&mut self, rearms: bool) {
        self.rearms = rearms;
    }

    pub fn outlast_this_turn(&mut self) {
        self.rearms = self.goes_on();
    }

    pub fn start_step(&mut self, agent: &str, io: &mut Io) {
        if std::mem::take(&mut self.rearms) {
            io.effects.push(Effect::SetGoal { agent: agent.into(), armed: true });
        }
    }

    pub fn disarm(&mut self, agent: &str, io: &mut Io) {
        if std::mem::take(self).is_armed {
            io.effects.push(Effect::SetGoal { agent: agent.into(), armed: false });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn disarmed_by_our_abort() -> Goal {
        let mut goal = Goal::default();
        goal.follow_host(true);
        goal.outlast_this_turn();
        goal.follow_host(false);
        goal
    }

    #[test]
    fn a_goal_that_our_abort_disarmed_is_armed_again_once() {
        let (mut goal, mut io) = (disarmed_by_our_abort(), Io::default());
        (0..2).for_each(|_| goal.start_step("agent", &mut io));
        assert!(matches!(io.effects[..], [Effect::SetGoal { armed: true, .. }]));
    }

    #[test]
    fn a_cancelled_goal_stays_disarmed() {
        let (mut goal, mut io) = (disarmed_by_our_abort(), Io::default());
        goal.disarm("agent", &mut io);
        goal.start_step("agent", &mut io);
        assert!(io.effects.is_empty() && !goal.goes_on());
    }
}
