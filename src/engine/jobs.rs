//! Background jobs: listing, killing, freezing and thawing them.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Io;
use super::agent::Agent;
use super::call::Call;
use super::outcome::Outcome;
use super::task::Task;
use crate::api::host::Effect;
use crate::api::intent::{JobAction, JobsRequest};
use crate::api::view::{Job, JobInfo};
use crate::process::PROVABLE;
use crate::text::model;
use crate::words;

const FINISHED_SHOWN: usize = 10;
const OUTPUT_TOOL: &str = "job_output";

#[derive(Debug, Default)]
pub struct Jobs {
    all: Vec<JobInfo>,
    /// By job id, for the jobs that are commands.
    pub marks: HashMap<String, String>,
    /// By job id: the user froze it, or thawed it under a freeze.
    pub wishes: HashMap<String, bool>,
    killed_by_user: Vec<String>,
    /// The next wake-up comes from the notice of such a kill, which must not restart the work.
    pub hushes_wake: bool,
}

impl Jobs {
    /// Says whether a job has ended.
    pub fn update(&mut self, jobs: Vec<JobInfo>) -> bool {
        let running = self.marks.len();
        for job in jobs.iter().filter(|job| job.finished_at.is_some()) {
            self.marks.remove(&job.id);
            self.wishes.remove(&job.id);
        }
        self.all = jobs;
        self.marks.len() < running
    }

    pub fn any_running(&self) -> bool {
        self.all.iter().any(|job| job.finished_at.is_none() && self.marks.contains_key(&job.id))
    }

    pub fn running_marks(&self) -> impl Iterator<Item = (&String, &String)> {
        self.all.iter().filter(|job| job.finished_at.is_none()).filter_map(|job| self.marks.get_key_value(&job.id))
    }

    pub fn is_notice_of_users_kill(&mut self, text: &str) -> bool {
        let names =
            |id: &mut String| text.split(|c: char| c.is_whitespace() || "()[],:;".contains(c)).any(|word| word == id);
        self.killed_by_user.extract_if(.., names).count() > 0
    }
}

/// DSH 0.2 lists a foreground command as a job too. That one began within a call that still runs its command.
fn background_jobs(agent: &Agent) -> impl Iterator<Item = &JobInfo> {
    let running_commands = agent.calls.iter().filter(|call| call.is_in_flight() && !call.marks.is_empty());
    let foreground_since = running_commands.map(|call| call.since).min();
    let is_background = move |job: &&JobInfo| {
        agent.jobs.marks.contains_key(&job.id) || foreground_since.is_none_or(|since| job.started_at < since)
    };
    agent.jobs.all.iter().filter(is_background)
}

impl Task {
    /// The running jobs, oldest first, and the newest finished ones.
    pub fn job_views(&self, agents: &[usize]) -> (Vec<Job>, Vec<Job>) {
        let views = |&index: &usize| {
            let agent = &self.agents[index];
            background_jobs(agent).map(|info| {
                let mark = agent.jobs.marks.get(&info.id);
                let frozen = mark.is_some_and(|mark| self.processes.is_frozen(mark));
                Job { info: info.clone(), frozen, can_freeze: PROVABLE && mark.is_some() }
            })
        };
        let mut jobs: Vec<_> = agents.iter().flat_map(views).collect();
        jobs.sort_by_key(|job| (Reverse(job.info.finished_at), job.info.started_at));
        let (running, mut finished): (Vec<_>, Vec<_>) =
            jobs.into_iter().partition(|job| job.info.finished_at.is_none());
        finished.truncate(FINISHED_SHOWN);
        (running, finished)
    }

    /// The model waits for the output of a job that cannot give any.
    pub fn waits_for_frozen_job(&self, index: usize, call: &Call) -> bool {
        let names = |id: &String| call.tool.arguments.contains(&format!("{id:?}"));
        call.tool.name == OUTPUT_TOOL
            && self.agents[index].jobs.running_marks().any(|(id, mark)| names(id) && self.processes.is_frozen(mark))
    }

    pub fn job_command(&mut self, id: &str, request: &JobsRequest, io: &mut Io) -> Outcome {
        let Some(top) = self.agents.get_index_of(id) else { return Outcome::UnknownSession };
        let (action, wanted) = match request {
            JobsRequest::List => return Outcome::JobsListed,
            JobsRequest::Output(id) => (None, Some(id)),
            JobsRequest::Act(action, id) => (Some(*action), id.as_ref()),
        };
        let is_meant =
            |job: &&JobInfo| wanted.map_or(job.finished_at.is_none(), |id| words::fold(id) == words::fold(&job.id));
        let meant =
            |index: usize| background_jobs(&self.agents[index]).filter(is_meant).map(move |job| (index, job.clone()));
        let jobs: Vec<_> = self.subtree(top).into_iter().flat_map(meant).collect();
        let action = match (action, wanted, jobs.first()) {
            (_, Some(id), None) => return Outcome::UnknownJob(id.clone()),
            (None, _, Some((index, job))) => {
                return Outcome::JobFound { owner: self.id(*index).clone(), id: job.id.clone() };
            }
            (_, _, Some((_, job))) if job.finished_at.is_some() => return Outcome::JobHasEnded(job.id.clone()),
            (action, ..) => action.expect("a look names its job"),
        };
        for (index, job) in &jobs {
            let (id, agent, processes) = self.entry_with_processes(*index);
            if action != JobAction::Kill {
                agent.jobs.wishes.insert(job.id.clone(), action == JobAction::Freeze);
            } else if !agent.jobs.killed_by_user.contains(&job.id) {
                agent.jobs.killed_by_user.push(job.id.clone());
                processes.doom(agent.jobs.marks.get(&job.id).map_or(&[], std::slice::from_ref), io);
                let note = model::job_killed(&io.settings.templates, job);
                io.effects.push(Effect::KillJob { agent: id.clone(), job_id: job.id.clone(), note });
            }
        }
        Outcome::JobsActedOn { action, ids: jobs.into_iter().map(|(_, job)| job.id).collect() }
    }
}
