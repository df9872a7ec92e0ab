//! Background jobs, DSH's and left over: listing, killing, freezing and thawing them.

use std::cmp::Reverse;

use super::processes;
use crate::api::host::Effect;
use crate::api::intent::{JobAction, JobsRequest};
use crate::api::outcome::Outcome;
use crate::api::view::Job;
use crate::engine::io::Io;
use crate::engine::record::Wish;
use crate::engine::state::task::Task;
use crate::engine::state::tree::ROOT;
use crate::{model_text, words};

const FINISHED_SHOWN: usize = 10;

struct Entry {
    agent: usize,
    mark: Option<String>,
    job: Job,
}

fn entries(task: &Task, top: usize, io: &Io) -> Vec<Entry> {
    let mut entries = Vec::new();
    for index in task.tree.subtree(top) {
        let agent = &task.tree[index];
        let of_dsh =
            agent.jobs.in_background(&agent.calls).map(|info| (info.clone(), agent.jobs.mark_of(&info.id), false));
        // What still runs of an interrupted call is shown with that call.
        let is_orphan = |mark| {
            agent.calls.iter().flat_map(|call| processes::orphans_of(task, index, call, io)).any(|it| it.mark == mark)
        };
        let left = processes::leftovers_of(task, index, io).filter(|it| !is_orphan(it.mark.as_str()));
        let left = left.map(|it| (it.as_job(task.signals.is_ending(&it.mark)), Some(&it.mark), true));
        entries.extend(of_dsh.chain(left).map(|(info, mark, leftover)| {
            let frozen = mark.is_some_and(|mark| task.signals.is_frozen(mark));
            let job = Job { info, frozen, can_freeze: mark.is_some(), leftover };
            Entry { agent: index, mark: mark.cloned(), job }
        }));
    }
    entries
}

/// The running jobs, oldest first, and the newest finished ones.
pub fn views(task: &Task, top: usize, io: &Io) -> (Vec<Job>, Vec<Job>) {
    let mut jobs: Vec<_> = entries(task, top, io).into_iter().map(|entry| entry.job).collect();
    jobs.sort_by_key(|job| (Reverse(job.info.finished_at), job.info.started_at));
    let (running, mut finished): (Vec<_>, Vec<_>) = jobs.into_iter().partition(|job| job.info.finished_at.is_none());
    finished.truncate(FINISHED_SHOWN);
    (running, finished)
}

pub fn command(task: &mut Task, top: usize, request: &JobsRequest, io: &mut Io) -> Outcome {
    let (action, wanted) = match request {
        JobsRequest::List => {
            task.leftovers.want_search();
            return Outcome::JobsListed;
        }
        JobsRequest::Output(id) => (None, Some(id)),
        JobsRequest::Act(..) if !task.storage.is_ours() => return Outcome::HeldElsewhere,
        JobsRequest::Act(action, id) => (Some(*action), id.as_ref()),
    };
    let mut meant = entries(task, top, io);
    meant.retain(|Entry { job: Job { info, .. }, .. }| {
        wanted.map_or(info.finished_at.is_none(), |id| words::fold(id) == words::fold(&info.id))
    });
    let action = match (action, wanted, meant.first()) {
        (_, Some(id), None) => return Outcome::UnknownJob(id.clone()),
        (None, _, Some(Entry { job, .. })) if job.leftover => return Outcome::JobHasNoOutput(job.info.id.clone()),
        (None, _, Some(Entry { agent, job, .. })) => {
            return Outcome::JobFound { owner: task.tree.id(*agent).clone(), id: job.info.id.clone() };
        }
        (_, _, Some(Entry { job, .. })) if job.info.finished_at.is_some() => {
            return Outcome::JobHasEnded(job.info.id.clone());
        }
        (action, ..) => action.expect("a look names its job"),
    };
    for entry in &meant {
        match (action, &entry.mark) {
            (JobAction::Kill, _) => kill(task, entry, io),
            (JobAction::Freeze, Some(mark)) => task.signals.wish(mark, Wish::Frozen),
            (JobAction::Thaw, Some(mark)) => task.signals.wish(mark, Wish::Running),
            (JobAction::Freeze | JobAction::Thaw, None) => {}
        }
    }
    Outcome::JobsActedOn { action, ids: meant.into_iter().map(|entry| entry.job.info.id).collect() }
}

fn kill(task: &mut Task, Entry { agent, mark, job }: &Entry, io: &mut Io) {
    let note = model_text::job_killed(&io.settings.templates, &job.info);
    match mark {
        Some(mark) if job.leftover && task.signals.is_ending(mark) => {}
        Some(mark) if job.leftover => {
            task.signals.end_leftover(mark, io.now);
            io.effects.push(Effect::Note { agent: task.tree.id(ROOT).clone(), text: note, wake: false });
        }
        _ if task.tree[*agent].jobs.note_users_kill(&job.info.id) => {
            task.signals.end_aborted(mark.as_slice(), io);
            io.effects.push(Effect::KillJob { agent: task.tree.id(*agent).clone(), job_id: job.info.id.clone(), note });
        }
        _ => {}
    }
}
