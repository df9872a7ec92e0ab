//! The hold on one agent, which closes its gates and those of all below it. `step` is the whole table.

use super::pause::{Pause, Request};
use super::storage::{AwaitedWrite, Progress};
use crate::api::intent::Choice;

#[derive(Clone, Debug, Default, PartialEq, strum::IntoStaticStr)]
pub enum Hold {
    #[default]
    Open,
    /// Asked for, and something still runs.
    Draining(Pause),
    /// At rest, and not yet on disk.
    Saving(Pause, AwaitedWrite),
    Held(Pause),
    /// The gates open once the record has stopped saying "held", so no crash makes a started call look unstarted.
    Releasing(Pause, ResumePlan, AwaitedWrite),
}

/// How a task goes on. Every way of resuming builds one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResumePlan {
    /// The choice for calls that only DSH's log knows of yet.
    pub cover: Option<Choice>,
    /// The person's message that the next request must hold.
    pub lead: Option<String>,
    /// It waits for its turn in a "resume all".
    pub is_queued: bool,
}

#[derive(Clone, Debug)]
pub enum Input {
    Ask(Request),
    AtRest,
    /// Frozen commands and given answers may finish, before a message ends the pause.
    Loosen,
    Release(ResumePlan),
    /// Nothing but a write is left to wait for.
    Disk(Progress),
    /// A resume could not be carried out.
    TakeBack,
    /// The task was cancelled, or has nothing left to run.
    End,
}

impl Hold {
    /// Returns the next state, and the plan to carry out if the gates open for a resume.
    fn step(self, input: Input) -> (Self, Option<ResumePlan>) {
        use Hold::{Draining, Held, Open, Releasing, Saving};
        use Input::{Ask, AtRest, Disk, End, Loosen, Release, TakeBack};
        let next = match (self, input) {
            (Open, Ask(request)) => Draining(Pause::new(request, None)),
            (Releasing(_, plan, _), Ask(request)) => Draining(Pause::new(request, plan.lead)),
            (Draining(pause) | Saving(pause, _), Ask(request)) if pause.is_overtaken_by(&request) => {
                Draining(pause.tightened(request))
            }
            (Held(pause), Ask(request)) if pause.is_woken_by(&request) => Draining(pause.tightened(request)),
            (Draining(pause), Ask(request)) => Draining(pause.repeated(request)),
            (Saving(pause, write), Ask(request)) => Saving(pause.repeated(request), write),
            (Held(pause), Ask(request)) => Held(pause.repeated(request)),

            (Draining(pause), AtRest) => Saving(pause, AwaitedWrite::NEXT),
            (Saving(pause, write), Disk(disk)) if write.is_done(disk) => Held(pause),
            (Saving(pause, write), Disk(disk)) => Saving(pause, write.pinned(disk)),
            (Held(pause), Loosen) => Draining(pause.loosened()),

            (Draining(pause) | Saving(pause, _) | Held(pause), Release(plan)) => {
                let lead = pause.lead().cloned().or(plan.lead);
                Releasing(pause, ResumePlan { lead, ..plan }, AwaitedWrite::NEXT)
            }
            (Releasing(_, plan, write), Disk(disk)) if write.is_done(disk) && !plan.is_queued => {
                return (Open, Some(plan));
            }
            (Releasing(pause, plan, write), Disk(disk)) => Releasing(pause, plan, write.pinned(disk)),
            (Releasing(pause, ..), TakeBack) => Saving(pause.reinstated(), AwaitedWrite::NEXT),
            (_, End) => Open,

            // Too early or too late.
            (same @ (Open | Saving(..) | Held(_) | Releasing(..)), AtRest)
            | (same @ (Open | Draining(_) | Held(_)), Disk(_))
            | (same @ (Open | Draining(_) | Saving(..) | Releasing(..)), Loosen)
            | (same @ (Open | Releasing(..)), Release(_))
            | (same @ (Open | Draining(_) | Saving(..) | Held(_)), TakeBack) => same,
        };
        (next, None)
    }

    pub fn apply(&mut self, input: Input) -> Option<ResumePlan> {
        // On a copy, so that a panic half way leaves the gates closed.
        let (next, plan) = self.clone().step(input);
        *self = next;
        plan
    }

    pub fn closes_gates(&self) -> bool {
        !matches!(self, Self::Open)
    }

    pub fn has_landed(&self) -> bool {
        matches!(self, Self::Held(_))
    }

    /// A hold that is being released still closes the gates, but is no pause any more.
    pub fn pause(&self) -> Option<&Pause> {
        self.pause_even_if_released().filter(|_| self.plan().is_none())
    }

    pub fn pause_even_if_released(&self) -> Option<&Pause> {
        match self {
            Self::Open => None,
            Self::Draining(pause) | Self::Saving(pause, _) | Self::Held(pause) | Self::Releasing(pause, ..) => {
                Some(pause)
            }
        }
    }

    pub fn pause_mut(&mut self) -> Option<&mut Pause> {
        match self {
            Self::Open | Self::Releasing(..) => None,
            Self::Draining(pause) | Self::Saving(pause, _) | Self::Held(pause) => Some(pause),
        }
    }

    pub fn plan(&self) -> Option<&ResumePlan> {
        if let Self::Releasing(_, plan, _) = self { Some(plan) } else { None }
    }

    pub fn leave_queue(&mut self) {
        if let Self::Releasing(_, plan, _) = self {
            plan.is_queued = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::pause::tests::request;
    use super::*;
    use crate::api::intent::Strength;

    const WRITING: Input = Input::Disk(Progress { wanted: 2, saved: 1 });
    const WRITTEN: Input = Input::Disk(Progress { wanted: 2, saved: 2 });

    fn ask(strength: Strength) -> Input {
        Input::Ask(request(strength))
    }

    fn after(mut hold: Hold, inputs: impl IntoIterator<Item = Input>) -> Hold {
        inputs.into_iter().for_each(|input| drop(hold.apply(input)));
        hold
    }

    fn held(strength: Strength) -> Hold {
        after(Hold::Open, [ask(strength), Input::AtRest, WRITTEN])
    }

    fn redirect() -> ResumePlan {
        ResumePlan { lead: Some("message".into()), ..ResumePlan::default() }
    }

    #[test]
    fn a_pause_lands_only_when_it_is_at_rest_and_then_on_disk() {
        assert!(!after(Hold::Open, [ask(Strength::SafeWait), WRITTEN]).has_landed());
        assert!(!after(Hold::Open, [ask(Strength::SafeWait), Input::AtRest, WRITING]).has_landed());
        assert!(held(Strength::SafeWait).has_landed());
    }

    #[test]
    fn later_changes_to_the_record_do_not_keep_a_pause_from_landing() {
        let busy = Input::Disk(Progress { wanted: 9, saved: 2 });
        assert!(after(Hold::Open, [ask(Strength::SafeWait), Input::AtRest, WRITING, busy]).has_landed());
    }

    #[test]
    fn the_gates_open_only_once_the_resume_is_on_disk() {
        let mut hold = after(held(Strength::SafeWait), [Input::Release(redirect()), WRITING]);
        assert!(hold.closes_gates() && hold.pause().is_none());
        assert_eq!((hold.apply(WRITTEN), hold), (Some(redirect()), Hold::Open));
    }

    #[test]
    fn a_queued_resume_waits_for_its_turn() {
        let queued = ResumePlan { is_queued: true, ..ResumePlan::default() };
        let mut hold = after(held(Strength::SafeWait), [Input::Release(queued), WRITTEN]);
        assert!(hold.closes_gates());
        hold.leave_queue();
        assert!(hold.apply(WRITTEN).is_some());
    }

    #[test]
    fn a_landed_pause_drains_again_only_for_what_is_left_to_stop() {
        assert!(after(held(Strength::SafeWait), [ask(Strength::Force)]).has_landed());
        assert!(!after(held(Strength::SafeWait), [ask(Strength::Freeze)]).has_landed());
        assert!(!after(held(Strength::Freeze), [ask(Strength::Force)]).has_landed());
    }

    #[test]
    fn a_redirect_that_a_pause_overtakes_still_leads_afterwards() {
        let inputs = [Input::Release(redirect()), ask(Strength::SafeWait), Input::Release(ResumePlan::default())];
        assert_eq!(after(held(Strength::SafeWait), inputs).plan(), Some(&redirect()));
    }

    #[test]
    fn only_a_release_or_the_end_ever_opens_the_gates() {
        let mut random = fastrand::Rng::with_seed(1);
        let inputs = [
            ask(Strength::Freeze),
            ask(Strength::Force),
            Input::AtRest,
            Input::Loosen,
            Input::TakeBack,
            WRITING,
            WRITTEN,
        ];
        for _ in 0..200 {
            let some = (0..12).map(|_| inputs[random.usize(..inputs.len())].clone());
            assert!(after(held(Strength::SafeWait), some).pause().is_some());
        }
    }
}
