//! Why a task is paused. Each cause is released by itself, and the pause lasts while one is left.

use std::iter;

use crate::api::Millis;
use crate::api::view::Cause;
use crate::engine::record::Trigger;

#[derive(Clone, Debug, PartialEq)]
pub struct Causes {
    first: Trigger,
    others: Vec<Trigger>,
}

impl Causes {
    pub fn new(first: Trigger, others: Vec<Trigger>) -> Self {
        Self { first, others }
    }

    pub fn first(&self) -> &Trigger {
        &self.first
    }

    pub fn others(&self) -> &[Trigger] {
        &self.others
    }

    pub fn is_only(&self, cause: Cause) -> bool {
        self.iter().all(|trigger| trigger.cause == cause)
    }

    /// A cause that comes again keeps its detail, and takes the new timer, or none.
    pub fn add(&mut self, trigger: Trigger) {
        let only_says_that_it_stopped = |cause| matches!(cause, Cause::Step | Cause::Restart);
        if let Some(known) = self.iter_mut().find(|known| known.cause == trigger.cause) {
            known.resume_at = trigger.resume_at;
            return;
        }
        match (only_says_that_it_stopped(self.first.cause), only_says_that_it_stopped(trigger.cause)) {
            (_, true) => {}
            (true, false) => self.first = trigger,
            (false, false) => self.others.push(trigger),
        }
    }

    pub fn remove_timers(&mut self) {
        self.iter_mut().for_each(|trigger| trigger.resume_at = None);
    }

    pub fn timer_of(&self, cause: Cause) -> Option<Millis> {
        self.iter().find(|trigger| trigger.cause == cause)?.resume_at
    }

    pub fn timer(&self) -> Option<Millis> {
        self.iter().filter_map(|trigger| trigger.resume_at).min()
    }

    pub fn all_end_by_themselves(&self) -> bool {
        self.iter().all(|trigger| trigger.resume_at.is_some())
    }

    /// Drops the causes whose time has come. If that is all of them, it says so, and keeps them without their timers.
    pub fn release_due(&mut self, now: Millis) -> bool {
        let is_due = |trigger: &Trigger| trigger.resume_at.is_some_and(|at| at <= now);
        if self.iter().all(is_due) {
            self.remove_timers();
            return true;
        }
        self.others.retain(|trigger| !is_due(trigger));
        if is_due(&self.first) {
            self.first = self.others.remove(0);
        }
        false
    }

    fn iter(&self) -> impl Iterator<Item = &Trigger> {
        iter::once(&self.first).chain(&self.others)
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut Trigger> {
        iter::once(&mut self.first).chain(&mut self.others)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn causes(list: &[Cause]) -> Causes {
        let mut causes = Causes::new(Trigger::new(list[0], "first"), Vec::new());
        list[1..].iter().for_each(|&cause| causes.add(Trigger::new(cause, "later")));
        causes
    }

    fn named(causes: &Causes) -> Vec<Cause> {
        causes.iter().map(|trigger| trigger.cause).collect()
    }

    #[test]
    fn a_cause_counts_once_and_keeps_its_first_detail() {
        let causes = causes(&[Cause::Breakpoint, Cause::User, Cause::Breakpoint]);
        assert_eq!(named(&causes), [Cause::Breakpoint, Cause::User]);
        assert_eq!(causes.first().detail, "first");
    }

    #[test]
    fn a_step_or_a_restart_gives_way_to_any_real_cause() {
        assert_eq!(named(&causes(&[Cause::Restart, Cause::User])), [Cause::User]);
        assert_eq!(named(&causes(&[Cause::Budget, Cause::Step])), [Cause::Budget]);
    }

    fn timed() -> Trigger {
        Trigger { resume_at: Some(100), ..Trigger::new(Cause::User, "") }
    }

    #[test]
    fn a_timer_ends_a_pause_that_has_no_other_cause() {
        let mut causes = causes(&[Cause::Restart]);
        causes.add(timed());
        assert!(!causes.release_due(99));
        assert!(causes.release_due(100));
        assert_eq!(causes.timer(), None);
    }

    #[test]
    fn a_timer_releases_only_its_own_cause_whichever_came_first() {
        let budget = Trigger::new(Cause::Budget, "");
        for (first, second) in [(timed(), budget.clone()), (budget, timed())] {
            let mut causes = Causes::new(first, Vec::new());
            causes.add(second);
            assert!(!causes.all_end_by_themselves() && !causes.release_due(100));
            assert_eq!((named(&causes), causes.timer()), (vec![Cause::Budget], None));
        }
    }
}
