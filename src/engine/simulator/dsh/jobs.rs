//! Background jobs and their notices.

use super::super::World;
use super::super::coverage::Case;
use super::Version;
use crate::api::host::{Event, Origin, Queue};
use crate::api::view::JobInfo;

pub struct FakeJob {
    pub info: JobInfo,
    pub mark: String,
    killed: bool,
}

impl World {
    /// Makes a job of a call's command.
    pub fn start_job(&mut self, id: &str, at: usize, mark: String) {
        let job_id = self.fresh_id("job");
        let (label, status) = (String::new(), "running".into());
        let info = JobInfo { id: job_id.clone(), label, status, started_at: self.now, finished_at: None };
        self.agent(id).jobs.push(FakeJob { info, mark: mark.clone(), killed: false });
        self.agent(id).calls[at].mark = None;
        self.report_jobs(id);
        if self.still_hears(self.agents[id].calls[at].wrapped_by) {
            self.tell(id, Event::JobStarted { job_id, mark });
        }
    }

    pub fn report_jobs(&mut self, id: &str) {
        let jobs = self.agent(id).jobs.iter().map(|job| job.info.clone()).collect();
        self.tell(id, Event::Jobs(jobs));
    }

    pub fn job_runs(&self, id: &str, job_id: &str) -> bool {
        self.agents[id].jobs.iter().any(|job| job.info.id == job_id && job.info.finished_at.is_none())
    }

    /// Perhaps ends a job. DSH 0.1 sends no notice of one that was killed.
    pub fn advance_jobs(&mut self, id: &str) {
        let runs = |job: &FakeJob| job.info.finished_at.is_none() && !self.is_frozen(Some(&job.mark));
        let Some(at) = self.agents[id].jobs.iter().position(runs) else { return };
        let killed = self.agents[id].jobs[at].killed;
        if !(killed || self.winding_up || self.happens(15)) {
            return;
        }
        self.agent(id).jobs[at].info.finished_at = Some(self.now);
        let mark = self.agents[id].jobs[at].mark.clone();
        self.end_commands(|its, _| its == mark);
        self.report_jobs(id);
        if !self.agent(id).disposed && (!killed || self.version == Version::V02) {
            let text = format!("background job {} has ended", self.agents[id].jobs[at].info.id);
            self.notify(id, &text);
        }
    }

    pub fn kill_job(&mut self, id: &str, job_id: &str) {
        self.coverage.saw(&Case::KilledJob);
        self.agent(id).jobs.iter_mut().find(|job| job.info.id == job_id).expect("one of its jobs").killed = true;
        if self.version == Version::V01 {
            let note = self.write_mail(id, Origin::Own, Queue::NextStep, "");
            self.insert(id, note, usize::MAX);
        }
    }
}
