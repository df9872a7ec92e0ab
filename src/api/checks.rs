//! What this DSH can carry, by what it has been seen to do and never by its number.
//!
//! A service can be looked for. A hook cannot: it counts as missing once DSH has done what the hook comes before.

use std::collections::HashSet;

use serde::Deserialize;
use strum::{EnumIter, IntoEnumIterator};

/// Something that DSH has done at least once since the plugin started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Sign {
    Called(Hook),
    /// These four count only in a turn that began after the plugin did.
    StepLogged,
    RequestLogged,
    ResultLogged,
    RequestFailed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, EnumIter, strum::Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Hook {
    #[strum(to_string = "agent/created")]
    Created,
    #[strum(to_string = "agent/status")]
    Status,
    #[strum(to_string = "session/event")]
    Log,
    #[strum(to_string = "agent/inbox/inserted")]
    Inbox,
    #[strum(to_string = "agent/pre-step")]
    Step,
    #[strum(to_string = "agent/request")]
    Request,
    #[strum(to_string = "llm/stream")]
    Stream,
    #[strum(to_string = "agent/request-finish, agent/request-error")]
    Failure,
    #[strum(to_string = "tools/pre-execute")]
    Policy,
    #[strum(to_string = "tools/execute")]
    Body,
}

/// By DSH's own name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, EnumIter, strum::Display)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum Service {
    Commands,
    Connection,
    Jobs,
    SessionController,
    ShellEnv,
    Tools,
    Typert,
}

#[derive(Clone, Copy, Debug, PartialEq, EnumIter)]
pub enum Feature {
    Pause,
    HeldCalls,
    CutAnswers,
    Force,
    Freeze,
    Breakpoints,
    Recovery,
    Messages,
    Jobs,
    Commands,
    Page,
    Reopening,
    StartingTasks,
    BoardTools,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Hook(Hook),
    Service(Service),
}

/// From the best to the worst.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Works,
    /// It needs a hook that DSH has had no reason to call yet.
    Untried,
    /// Any one of these would do.
    Lacks(Vec<Part>),
}

#[derive(Debug, Default)]
pub struct Checks {
    signs: HashSet<Sign>,
    lacking: Vec<Service>,
}

impl Feature {
    /// It needs one part of each list, and all that the feature it builds on needs.
    fn needs(self) -> (Option<Self>, &'static [&'static [Part]]) {
        use Hook::*;
        use Part::{Hook as H, Service as S};
        let on_pause = Some(Self::Pause);
        match self {
            Self::Pause => (None, &[&[H(Created)], &[H(Status)], &[H(Log)], &[H(Step)], &[H(Request), H(Stream)]]),
            Self::HeldCalls => (on_pause, &[&[H(Policy), H(Body)]]),
            Self::CutAnswers => (on_pause, &[&[H(Stream)], &[H(Failure)]]),
            Self::Force => (on_pause, &[&[H(Body)]]),
            Self::Freeze => (Some(Self::Force), &[&[S(Service::ShellEnv)]]),
            Self::Breakpoints => (on_pause, &[&[H(Policy)]]),
            Self::Recovery => (on_pause, &[&[H(Failure)]]),
            Self::Messages => (on_pause, &[&[H(Inbox)]]),
            Self::Jobs => (None, &[&[S(Service::Jobs)]]),
            Self::Commands => (None, &[&[S(Service::Commands)]]),
            Self::Page => (None, &[&[S(Service::Connection)]]),
            Self::Reopening => (None, &[&[S(Service::Typert)]]),
            Self::StartingTasks => (None, &[&[S(Service::SessionController)]]),
            Self::BoardTools => (None, &[&[S(Service::Tools)]]),
        }
    }
}

impl Hook {
    /// What DSH does only after it has called the hook.
    fn witness(self) -> Sign {
        match self {
            Self::Created => Sign::Called(Self::Status),
            Self::Log => Sign::Called(Self::Step),
            Self::Status | Self::Inbox | Self::Step => Sign::StepLogged,
            Self::Request | Self::Stream => Sign::RequestLogged,
            Self::Failure => Sign::RequestFailed,
            Self::Policy | Self::Body => Sign::ResultLogged,
        }
    }
}

impl Checks {
    pub fn note(&mut self, sign: Sign) {
        self.signs.insert(sign);
    }

    pub fn set_lacking(&mut self, services: Vec<Service>) {
        self.lacking = services;
    }

    pub fn has_called(&self, hook: Hook) -> bool {
        self.signs.contains(&Sign::Called(hook))
    }

    pub fn is_off(&self, feature: Feature) -> bool {
        matches!(self.finding(feature), Finding::Lacks(_))
    }

    pub fn all(&self) -> Vec<(Feature, Finding)> {
        Feature::iter().map(|feature| (feature, self.finding(feature))).collect()
    }

    pub fn finding(&self, feature: Feature) -> Finding {
        let (base, needs) = feature.needs();
        let mut finding = base.map_or(Finding::Works, |base| self.finding(base));
        for parts in needs.iter().filter(|parts| parts.iter().all(|part| self.has(*part) != Some(true))) {
            match finding {
                Finding::Lacks(_) => break,
                _ if parts.iter().any(|part| self.has(*part).is_none()) => finding = Finding::Untried,
                _ => finding = Finding::Lacks(parts.to_vec()),
            }
        }
        finding
    }

    fn has(&self, part: Part) -> Option<bool> {
        match part {
            Part::Service(service) => Some(!self.lacking.contains(&service)),
            Part::Hook(hook) if self.has_called(hook) => Some(true),
            Part::Hook(hook) => self.signs.contains(&hook.witness()).then_some(false),
        }
    }
}

#[cfg(test)]
impl Checks {
    /// After a turn with a call and a failed request.
    pub fn of_a_host_without(missing: &[Hook]) -> Self {
        let called = Hook::iter().filter(|hook| !missing.contains(hook)).map(Sign::Called);
        let logged = [Sign::StepLogged, Sign::RequestLogged, Sign::ResultLogged, Sign::RequestFailed];
        Self { signs: called.chain(logged).collect(), lacking: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn off(checks: &Checks) -> Vec<Feature> {
        Feature::iter().filter(|feature| checks.is_off(*feature)).collect()
    }

    #[test]
    fn nothing_is_off_before_dsh_has_had_its_chance() {
        let checks = Checks::default();
        assert_eq!((off(&checks), checks.finding(Feature::Pause)), (vec![], Finding::Untried));
        assert!(Checks::of_a_host_without(&[]).all().iter().all(|(_, finding)| *finding == Finding::Works));
    }

    #[test]
    fn only_what_needs_a_missing_hook_is_off() {
        let without = |missing| off(&Checks::of_a_host_without(missing));
        assert_eq!(without(&[Hook::Request]), []);
        assert_eq!(without(&[Hook::Stream]), [Feature::CutAnswers]);
        assert_eq!(without(&[Hook::Failure]), [Feature::CutAnswers, Feature::Recovery]);
        assert_eq!(without(&[Hook::Policy]), [Feature::Breakpoints]);
        assert_eq!(without(&[Hook::Body]), [Feature::Force, Feature::Freeze]);
        assert_eq!(without(&[Hook::Request, Hook::Stream]), Feature::iter().take(8).collect::<Vec<_>>());
    }

    #[test]
    fn a_feature_gives_the_reason_of_what_it_builds_on() {
        let mut checks = Checks::of_a_host_without(&[Hook::Step]);
        checks.set_lacking(vec![Service::ShellEnv]);
        assert_eq!(checks.finding(Feature::Freeze), Finding::Lacks(vec![Part::Hook(Hook::Step)]));
        checks.note(Sign::Called(Hook::Step));
        assert_eq!(checks.finding(Feature::Freeze), Finding::Lacks(vec![Part::Service(Service::ShellEnv)]));
    }
}
