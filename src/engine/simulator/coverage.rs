//! A simulator that never reaches the hard cases would pass too, so the runs together must reach all of these.

use std::collections::BTreeSet;

use crate::api::host::{Event, Gate, Verdict};
use crate::engine::Signal;

pub trait Kind {
    const ALL: &[&str];
    fn kind(&self) -> &'static str;
}

/// One list makes both the exhaustive match and `ALL`: a new variant does not compile until it is listed,
/// and then fails the test until the simulator sends it.
macro_rules! kinds {
    ($type:ident: $($variant:ident)*) => {
        impl Kind for $type {
            const ALL: &[&str] = &[$(concat!(stringify!($type), "::", stringify!($variant))),*];
            fn kind(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => concat!(stringify!($type), "::", stringify!($variant))),*
                }
            }
        }
    };
}

macro_rules! cases {
    ($($case:ident)*) => {
        pub enum Case { $($case),* }
        kinds!(Case: $($case)*);
    };
}

kinds!(Event:
    Loaded Rejoined LogRead LoadFailed ExternalStarted Gone Deleted Running TurnStarted Idle Aborted Failed Goal
    GoalPaused Jobs JobStarted Inserted Claimed Discarded MessageLogged Replied CutOff BackingOff Asking
    Output ResultLogged Tick CaughtUp
);
kinds!(Gate: Step Request Failure Inner Admit Start Answer End);
kinds!(Signal: Freeze Refreeze Thaw TerminateEscaped TerminateAll Count Kill Search);
kinds!(Verdict: Pass Report Skip Rerun Redirect);
cases!(
    CutRequest KilledCall KilledJob StoppedExternal RearmedGoal RefusedRound Rerun Lead Breakpoint Freeze
    FrozenTimeout ProgramTimeout PausedTree PausedProgram Survived RestartNote CutOffNote ContinuedUnasked
    ClosedWhilePaused FailedWrite OvertakenWrite UnreportedWrite ClearedMessage StayedFrozen RefusalSurvived Fault
);

#[derive(Default)]
pub struct Coverage(BTreeSet<&'static str>);

impl Coverage {
    pub fn saw(&mut self, what: &impl Kind) {
        self.0.insert(what.kind());
    }

    pub fn add(&mut self, run: Self) {
        self.0.extend(run.0);
    }

    pub fn check(&self) {
        let wanted = [Event::ALL, Gate::ALL, Signal::ALL, Verdict::ALL, Case::ALL].concat();
        let missed: Vec<_> = wanted.into_iter().filter(|what| !self.0.contains(what)).collect();
        assert!(missed.is_empty(), "never happened: {missed:?}");
    }
}
