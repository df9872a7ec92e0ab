//! One pause: why, how strong, and which messages wait to end it.

use super::causes::Causes;
use crate::api::Millis;
use crate::api::intent::Strength;
use crate::engine::record::{StoredPause, Trigger};

/// DSH reports a killed call as aborted even if it finished, so quick calls get this long to end.
const KILL_GRACE: Millis = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub trigger: Trigger,
    pub strength: Strength,
    pub at: Millis,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pause {
    causes: Causes,
    strength: Strength,
    since: Millis,
    /// It suspends commands and jobs, even if force has overtaken it.
    freezes: bool,
    /// When a forced pause stops waiting for quick calls.
    kill_at: Option<Millis>,
    /// A person's messages that end this pause once it has landed.
    redirects: Vec<String>,
    /// The message of a redirect that this pause has overtaken. It still leads when the task goes on.
    lead: Option<String>,
}

impl Pause {
    pub fn new(request: Request, lead: Option<String>) -> Self {
        let stored = StoredPause { trigger: request.trigger.clone(), since: request.at, ..StoredPause::default() };
        Self { lead, ..Self::from_stored(&stored) }.tightened(request)
    }

    pub fn from_stored(stored: &StoredPause) -> Self {
        Self {
            causes: Causes::new(stored.trigger.clone(), stored.other_triggers.clone()),
            strength: stored.strength,
            since: stored.since,
            freezes: stored.freezes,
            kill_at: None,
            redirects: Vec::new(),
            lead: None,
        }
    }

    /// Fills in its own part of `rest`.
    pub fn stored(&self, rest: StoredPause) -> StoredPause {
        StoredPause {
            trigger: self.causes.first().clone(),
            other_triggers: self.causes.others().to_vec(),
            strength: self.strength,
            freezes: self.freezes,
            since: self.since,
            ..rest
        }
    }

    pub fn causes(&self) -> &Causes {
        &self.causes
    }

    pub fn strength(&self) -> Strength {
        self.strength
    }

    pub fn since(&self) -> Millis {
        self.since
    }

    pub fn freezes(&self) -> bool {
        self.freezes
    }

    pub fn cuts_answers(&self) -> bool {
        matches!(self.strength, Strength::SafeStop | Strength::Force)
    }

    pub fn kill_at(&self) -> Option<Millis> {
        self.kill_at
    }

    /// Whether the request stops something that this pause waits for.
    pub fn is_overtaken_by(&self, request: &Request) -> bool {
        request.strength > self.strength || (request.strength == Strength::Freeze && !self.freezes)
    }

    /// The same once it has landed, when only frozen commands and running jobs are left to stop.
    pub fn is_woken_by(&self, request: &Request) -> bool {
        self.is_overtaken_by(request) && (self.freezes || request.strength == Strength::Freeze)
    }

    /// Making a timed pause stronger keeps its timer.
    pub fn tightened(mut self, mut request: Request) -> Self {
        self.strength = self.strength.max(request.strength);
        self.freezes |= request.strength == Strength::Freeze;
        self.kill_at = self.kill_at.or((request.strength == Strength::Force).then_some(request.at + KILL_GRACE));
        request.trigger.resume_at = request.trigger.resume_at.or(self.causes.timer_of(request.trigger.cause));
        self.repeated(request)
    }

    /// A person who asks again with no time makes a timed pause an open one.
    pub fn repeated(mut self, Request { trigger, .. }: Request) -> Self {
        self.causes.add(trigger);
        self
    }

    /// It no longer freezes or kills, so that what has started can finish.
    pub fn loosened(self) -> Self {
        Self { strength: Strength::SafeWait, freezes: false, kill_at: None, ..self }
    }

    pub fn stop_freezing(&mut self) {
        self.freezes = false;
    }

    /// Without what had ended it.
    pub fn reinstated(mut self) -> Self {
        self.causes.remove_timers();
        Self { redirects: Vec::new(), lead: None, ..self }
    }

    /// Says whether no cause is left.
    pub fn release_due_causes(&mut self, now: Millis) -> bool {
        self.causes.release_due(now)
    }

    /// The log has shown that the task worked until then.
    pub fn began_no_sooner_than(&mut self, time: Millis) {
        self.since = self.since.max(time);
    }

    pub fn add_redirect(&mut self, message_id: &str) {
        self.redirects.push(message_id.into());
    }

    pub fn forget_redirect(&mut self, message_id: &str) {
        self.redirects.retain(|id| id != message_id);
    }

    pub fn redirect(&self) -> Option<&String> {
        self.redirects.first()
    }

    pub fn lead(&self) -> Option<&String> {
        self.lead.as_ref()
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::api::view::Cause;

    pub fn request(strength: Strength) -> Request {
        Request { trigger: Trigger::new(Cause::User, ""), strength, at: 1000 }
    }

    fn timed(strength: Strength) -> Pause {
        let mut request = request(strength);
        request.trigger.resume_at = Some(5000);
        Pause::new(request, None)
    }

    #[test]
    fn force_gives_quick_calls_a_moment_which_asking_again_does_not_extend() {
        let pause = Pause::new(request(Strength::Force), None);
        assert_eq!(pause.tightened(Request { at: 1100, ..request(Strength::Freeze) }).kill_at(), Some(1200));
    }

    #[test]
    fn jobs_stay_frozen_when_force_overtakes_a_freeze() {
        let pause = Pause::new(request(Strength::Freeze), None).tightened(request(Strength::Force));
        assert_eq!((pause.strength(), pause.freezes()), (Strength::Force, true));
    }

    #[test]
    fn a_stronger_pause_keeps_the_timer_and_a_repeated_one_removes_it() {
        assert_eq!(timed(Strength::SafeWait).tightened(request(Strength::Freeze)).causes().timer(), Some(5000));
        assert_eq!(timed(Strength::SafeWait).repeated(request(Strength::SafeWait)).causes().timer(), None);
    }

    #[test]
    fn a_forced_budget_does_not_inherit_a_persons_timer() {
        let budget = Request { trigger: Trigger::new(Cause::Budget, ""), ..request(Strength::Force) };
        assert!(!timed(Strength::SafeWait).tightened(budget).causes().all_end_by_themselves());
    }

    #[test]
    fn a_pause_comes_back_from_its_record() {
        let pause = timed(Strength::Freeze)
            .repeated(Request { trigger: Trigger::new(Cause::BadKey, "401"), ..request(Strength::SafeWait) });
        assert_eq!(Pause::from_stored(&pause.stored(StoredPause::default())), pause);
    }
}
