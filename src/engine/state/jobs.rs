//! One agent's background jobs, as DSH lists them, and the marks of those that are commands.

use std::collections::HashMap;
use std::mem;

use super::call::Call;
use crate::api::view::JobInfo;

#[derive(Debug, Default)]
pub struct Jobs {
    all: Vec<JobInfo>,
    /// By job id.
    marks: HashMap<String, String>,
    killed_by_user: Vec<String>,
    /// The next wake-up comes from the notice of such a kill, which must not restart the work.
    hushes_wake: bool,
}

impl Jobs {
    /// Says whether a command has ended.
    pub fn update(&mut self, jobs: Vec<JobInfo>) -> bool {
        let running = self.marks.len();
        for job in jobs.iter().filter(|job| job.finished_at.is_some()) {
            self.marks.remove(&job.id);
        }
        self.all = jobs;
        self.marks.len() < running
    }

    pub fn set_mark(&mut self, job_id: String, mark: String) {
        self.marks.insert(job_id, mark);
    }

    pub fn mark_of(&self, job_id: &str) -> Option<&String> {
        self.marks.get(job_id)
    }

    /// Ids start again in each host, so the time tells whether it is that very job.
    pub fn runs(&self, job_id: &str, started_at: u64) -> bool {
        self.all.iter().any(|job| job.id == job_id && job.started_at == started_at && job.finished_at.is_none())
    }

    pub fn any_running(&self) -> bool {
        self.running_commands().next().is_some()
    }

    /// Each with its mark.
    pub fn running_commands(&self) -> impl Iterator<Item = (&JobInfo, &String)> {
        self.all.iter().filter(|job| job.finished_at.is_none()).filter_map(|job| Some((job, self.marks.get(&job.id)?)))
    }

    /// DSH 0.2 lists a foreground command as a job too. That one began within a call that still runs its command.
    pub fn in_background(&self, calls: &[Call]) -> impl Iterator<Item = &JobInfo> {
        let foreground_since = calls.iter().filter(|call| !call.marks().is_empty()).map(Call::since).min();
        self.all.iter().filter(move |job| {
            self.marks.contains_key(&job.id) || foreground_since.is_none_or(|since| job.started_at < since)
        })
    }

    /// Says whether that is news.
    pub fn note_users_kill(&mut self, job_id: &String) -> bool {
        let is_new = !self.killed_by_user.contains(job_id);
        self.killed_by_user.extend(is_new.then(|| job_id.clone()));
        is_new
    }

    pub fn is_notice_of_users_kill(&mut self, text: &str) -> bool {
        let names =
            |id: &mut String| text.split(|c: char| c.is_whitespace() || "()[],:;".contains(c)).any(|word| word == id);
        self.killed_by_user.extract_if(.., names).count() > 0
    }

    pub fn hush_next_wake(&mut self) {
        self.hushes_wake = true;
    }

    pub fn take_hush(&mut self) -> bool {
        mem::take(&mut self.hushes_wake)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::api::service::ToolCall;

    fn job(id: &str, started_at: u64, finished_at: Option<u64>) -> JobInfo {
        JobInfo { id: id.into(), label: String::new(), status: String::new(), started_at, finished_at }
    }

    #[test]
    fn the_end_of_a_command_is_reported_once() {
        let mut jobs = Jobs::default();
        jobs.set_mark("bash-1".into(), "mark".into());
        assert!(!jobs.update(vec![job("bash-1", 0, None)]) && jobs.any_running());
        assert_eq!([(); 2].map(|()| jobs.update(vec![job("bash-1", 0, Some(1))])), [true, false]);
    }

    #[test]
    fn a_foreground_command_is_no_background_job() {
        let tool = ToolCall { name: "bash".into(), arguments: "{}".into(), call_id: "call".into() };
        let mut call = Call::already_running(Arc::new(tool), 10);
        call.add_command("mark".into(), None);
        let mut jobs = Jobs::default();
        jobs.update(vec![job("earlier", 9, None), job("foreground", 10, None)]);
        assert_eq!(jobs.in_background(&[call]).map(|job| &job.id).collect::<Vec<_>>(), ["earlier"]);
    }

    #[test]
    fn only_the_notice_that_names_a_killed_job_is_of_that_kill() {
        let mut jobs = Jobs::default();
        assert_eq!([(); 2].map(|()| jobs.note_users_kill(&"bash-1".into())), [true, false]);
        assert!(!jobs.is_notice_of_users_kill("background job bash-12 finished"));
        assert!(jobs.is_notice_of_users_kill("background job bash-1 (sleep) was killed"));
    }
}
