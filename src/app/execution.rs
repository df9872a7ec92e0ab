//! Carries an intent out on one task, or on all.

use super::App;
use super::wait::Done;
use crate::api::SessionId;
use crate::api::intent::{Choice, Intent, JobsRequest, Target};
use crate::api::view::{Phase, TaskView};

impl App {
    pub(super) fn execute(&mut self, target: &Target, intent: &Intent) -> Vec<Done> {
        let sessions = match target {
            Target::Session(session) => vec![session.clone()],
            Target::All => self.all_tasks(intent),
        };
        let execute = |session: SessionId| {
            match intent {
                Intent::Status | Intent::Debug | Intent::Jobs(JobsRequest::List | JobsRequest::Output(_)) => {
                    self.look_up(&session)
                }
                _ => self.claim(&session),
            }
            let outcome = match (target, intent) {
                (Target::All, Intent::Resume(options)) => {
                    self.engine.resume_paced(&session, options.choice == Some(Choice::Skip))
                }
                _ => self.engine.command(&session, intent),
            };
            self.release_if_unused(&session);
            Done { revision: self.engine.revision(&session), session, outcome }
        };
        sessions.into_iter().map(execute).collect()
    }

    /// Oldest first.
    fn all_tasks(&mut self, intent: &Intent) -> Vec<SessionId> {
        // A stored task is paused already.
        let reaches_stored = matches!(intent, Intent::Resume(_) | Intent::Cancel(_) | Intent::ClearLimits);
        if reaches_stored {
            self.survey_now();
        }
        let is_reached = |root: &&TaskView| match &root.pause {
            Some(pause) if pause.restarted => reaches_stored || pause.resumes_at.is_some(),
            _ => root.phase != Phase::Idle || root.can.cancel || *intent == Intent::ClearLimits,
        };
        let roots = self.engine.listed().into_iter().rev().filter_map(<[_]>::first);
        roots.filter(is_reached).map(|root| root.session_id.clone()).collect()
    }
}
