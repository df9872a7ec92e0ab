//! Keeps track of what this DSH can carry, and refuses what it cannot.

use super::App;
use crate::api::checks::{Checks, Feature, Finding, Service, Sign};
use crate::api::intent::{Intent, JobAction, JobsRequest, Strength};
use crate::api::service::Reply;
use crate::text::{Lang, doctor};

impl App {
    pub fn note_sign(&mut self, sign: Sign) {
        self.change_checks(|checks| checks.note(sign)).iter().for_each(|line| tracing::warn!("{line}"));
    }

    /// A profile with no page lacks some by design, so this is no warning.
    pub fn set_lacking(&mut self, services: Vec<Service>) {
        self.change_checks(|checks| checks.set_lacking(services)).iter().for_each(|line| tracing::info!("{line}"));
    }

    /// Says what has gone off.
    fn change_checks(&mut self, change: impl FnOnce(&mut Checks)) -> Vec<String> {
        let (lang, checks) = (self.lang(), &mut self.engine.io.checks);
        let before = doctor::all_off(lang, checks);
        change(checks);
        doctor::all_off(lang, checks).into_iter().filter(|line| !before.contains(line)).collect()
    }

    pub(super) fn doctor(&self, lang: Lang) -> Reply {
        let (checks, problems) = (&self.engine.io.checks, self.preferences.problems_in(lang));
        Reply::done(doctor::report(lang, &self.versions, self.store.folder(), checks, problems))
    }

    pub(super) fn refuse_if_off(&self, intent: &Intent, lang: Lang) -> Option<Reply> {
        let of_strength = |strength| match strength {
            Strength::SafeWait => Feature::Pause,
            Strength::SafeStop => Feature::CutAnswers,
            Strength::Freeze => Feature::Freeze,
            Strength::Force => Feature::Force,
        };
        let feature = match intent {
            Intent::Pause(options) => of_strength(self.settings().strength(*options)),
            Intent::Limit(limits) if limits.breakpoints.is_empty() => of_strength(limits.strength),
            Intent::Limit(_) => Feature::Breakpoints,
            Intent::Jobs(JobsRequest::Act(JobAction::Freeze, _)) => Feature::Freeze,
            _ => return None,
        };
        let Finding::Lacks(parts) = self.engine.io.checks.finding(feature) else { return None };
        Some(Reply::refused(doctor::refusal(lang, feature, &parts)))
    }
}
