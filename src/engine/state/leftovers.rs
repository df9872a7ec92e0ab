//! Commands of the task that still run though no call or job of DSH's stands for them: `nohup … &`, or whatever
//! outlived a host. They are found by searching the machine for the task's marks, which no step waits for.

use std::mem;

use super::marks::{self, Prefix};
use crate::api::Millis;
use crate::api::view::{JobInfo, LeftAlone};
use crate::engine::orders::Sighting;
use crate::engine::record::StoredCommand;

/// Nothing tells us when a leftover ends, so we look this often while there is one.
const CHECK_INTERVAL: Millis = 5000;

#[derive(Default)]
pub struct Leftovers {
    known: Vec<Leftover>,
    left_alone: Vec<LeftAlone>,
    knowledge: Knowledge,
    search: Option<Search>,
    /// What the next search finds of these is to end.
    condemned: Vec<Prefix>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Leftover {
    pub mark: String,
    pub label: String,
    pub started_at: Millis,
    /// Its id in an earlier host, if it was a background job there.
    pub job_id: Option<String>,
}

#[derive(Debug, Default, PartialEq)]
enum Knowledge {
    #[default]
    NeverLooked,
    /// No process has a mark of the task's, and none can before a command starts.
    NothingRuns,
    /// Right until one of the commands that were `tracked` then ends, and may leave something behind.
    Current { at: Millis, tracked: Vec<String> },
    /// To be renewed when the task comes to rest.
    Stale,
    /// Somebody waits for it.
    Wanted,
}

#[derive(Clone, Copy, PartialEq)]
enum Search {
    Awaited,
    /// It only looks whether a known leftover has ended.
    Check,
}

impl Leftovers {
    /// Keeps what this host has found, which the record may not name.
    pub fn take_up(&mut self, commands: &[StoredCommand]) {
        for StoredCommand { mark, label, started_at, job_id, .. } in commands.iter().cloned() {
            if self.known.iter().all(|known| known.mark != mark) {
                self.known.push(Leftover { mark, label, started_at, job_id });
            }
        }
        self.want_search();
    }

    pub fn note_command_started(&mut self) {
        if self.knowledge != Knowledge::Wanted {
            self.knowledge = Knowledge::Stale;
        }
    }

    pub fn want_search(&mut self) {
        if self.knowledge != Knowledge::NothingRuns || self.search.is_some() {
            self.knowledge = Knowledge::Wanted;
        }
    }

    /// Says whether to search now. `tracked` are the marks of calls and jobs, and those that are being ended.
    pub fn start_search(&mut self, tracked: &[&String], is_at_rest: bool, now: Millis) -> bool {
        if matches!(&self.knowledge, Knowledge::Current { tracked: then, .. } if then.iter().any(|it| !tracked.contains(&it)))
        {
            self.knowledge = Knowledge::Stale;
        }
        let search = match self.knowledge {
            _ if self.search.is_some() => return false,
            Knowledge::Wanted => Search::Awaited,
            Knowledge::Stale if is_at_rest => Search::Awaited,
            _ if self.check_at().is_some_and(|at| at <= now) => Search::Check,
            _ => return false,
        };
        self.search = Some(search);
        self.knowledge = Knowledge::Current { at: now, tracked: tracked.iter().copied().cloned().collect() };
        true
    }

    /// Returns the marks that are to end.
    pub fn finish_search(&mut self, sightings: Vec<Sighting>, tracked_now: &[&String]) -> Vec<String> {
        self.search = None;
        self.left_alone = sightings.iter().flat_map(|it| it.left_alone.clone()).collect();
        // Something has changed since the search began, so what it saw may be over.
        let Knowledge::Current { tracked, .. } = &self.knowledge else { return Vec::new() };
        let nothing_runs = sightings.is_empty() && tracked.is_empty();
        let earlier = mem::take(&mut self.known);
        for Sighting { mark, label, started_at, .. } in sightings.into_iter().filter(|it| it.own > 0) {
            match earlier.iter().find(|known| known.mark == mark) {
                Some(known) if !known.label.is_empty() => self.known.push(known.clone()),
                None if tracked.contains(&mark) || tracked_now.contains(&&mark) => {}
                _ => self.known.push(Leftover { mark, label, started_at, job_id: None }),
            }
        }
        if nothing_runs {
            self.knowledge = Knowledge::NothingRuns;
        }
        mem::take(&mut self.condemned).iter().flat_map(|prefix| self.marks_of(prefix)).collect()
    }

    /// Returns the marks to end at once. The next search gives the rest.
    pub fn condemn(&mut self, prefix: Prefix) -> Vec<String> {
        let known = self.marks_of(&prefix);
        self.want_search();
        self.condemned.extend((self.knowledge == Knowledge::Wanted).then_some(prefix));
        known
    }

    /// Takes out those that a call or a job of this host turns out to stand for.
    pub fn hand_over(&mut self, mut is_taken: impl FnMut(&Leftover) -> bool) {
        let before = self.known.len();
        self.known.retain(|leftover| !is_taken(leftover));
        if self.known.len() < before {
            self.note_command_started();
        }
    }

    pub fn all(&self) -> &[Leftover] {
        &self.known
    }

    /// Shared servers that a command of the task started, and processes in doubt.
    pub fn left_alone(&self) -> &[LeftAlone] {
        &self.left_alone
    }

    /// Somebody waits for a search.
    pub fn is_busy(&self) -> bool {
        self.knowledge == Knowledge::Wanted
            || self.search == Some(Search::Awaited)
            || (self.search.is_some() && self.knowledge == Knowledge::Stale)
    }

    pub fn is_current(&self) -> bool {
        matches!(self.knowledge, Knowledge::NothingRuns | Knowledge::Current { .. }) && !self.is_busy()
    }

    pub fn check_at(&self) -> Option<Millis> {
        match self.knowledge {
            Knowledge::Current { at, .. } if !self.known.is_empty() => Some(at + CHECK_INTERVAL),
            _ => None,
        }
    }

    fn marks_of(&self, prefix: &Prefix) -> Vec<String> {
        self.known.iter().filter(|it| it.is_of_call(prefix)).map(|it| it.mark.clone()).collect()
    }
}

impl Leftover {
    /// A background job is work of its own, whichever call started it.
    pub fn is_of_call(&self, prefix: &Prefix) -> bool {
        self.job_id.is_none() && prefix.covers(&self.mark)
    }

    /// Its id is the same in every host, and none of DSH's.
    pub fn as_job(&self, is_ending: bool) -> JobInfo {
        JobInfo {
            id: format!("left-{}", marks::digest(&[&self.mark], 6)),
            label: self.label.clone(),
            status: if is_ending { "stopping" } else { "running" }.into(),
            started_at: self.started_at,
            finished_at: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::io::Io;

    fn sightings(marks: &[&str]) -> Vec<Sighting> {
        marks
            .iter()
            .map(|&mark| Sighting { mark: mark.into(), label: "loop".into(), own: 1, ..Sighting::default() })
            .collect()
    }

    fn marks(leftovers: &Leftovers) -> Vec<&str> {
        leftovers.all().iter().map(|it| it.mark.as_str()).collect()
    }

    fn searched(found: &[&str], tracked: &[&String]) -> Leftovers {
        let mut leftovers = Leftovers::default();
        leftovers.want_search();
        assert!(leftovers.start_search(tracked, false, 0) && leftovers.is_busy());
        leftovers.finish_search(sightings(found), &[]);
        leftovers
    }

    #[test]
    fn a_working_task_is_not_searched_for_its_commands() {
        let mut leftovers = Leftovers::default();
        leftovers.note_command_started();
        assert!(!leftovers.start_search(&[], false, 0));
        assert!(leftovers.start_search(&[], true, 0));
    }

    #[test]
    fn a_task_with_no_process_is_searched_once() {
        let mut leftovers = searched(&[], &[]);
        leftovers.want_search();
        assert!(!leftovers.start_search(&[], true, 1_000_000));
    }

    #[test]
    fn a_running_call_is_no_leftover_until_it_has_ended_and_is_seen_again() {
        let mut leftovers = searched(&["nohup", "call"], &[&"call".into()]);
        assert_eq!(marks(&leftovers), ["nohup"]);
        assert!(leftovers.start_search(&[], true, 1));
        leftovers.finish_search(sightings(&["nohup", "call"]), &[]);
        assert_eq!(marks(&leftovers), ["nohup", "call"]);
    }

    #[test]
    fn a_leftover_that_has_ended_is_noticed_without_anybody_waiting() {
        let mut leftovers = searched(&["nohup"], &[]);
        assert!(!leftovers.start_search(&[], true, CHECK_INTERVAL - 1));
        assert!(leftovers.start_search(&[], true, CHECK_INTERVAL) && !leftovers.is_busy());
        leftovers.finish_search(Vec::new(), &[]);
        assert_eq!((marks(&leftovers), leftovers.check_at()), (vec![], None));
    }

    #[test]
    fn condemning_a_call_ends_what_is_found_of_it_later_but_not_its_jobs() {
        let prefix = Prefix::of_task("task", &Io::default());
        let [command, job] = ["command", "job"].map(|end| format!("{}{end}", prefix.as_str()));
        let mut leftovers = Leftovers::default();
        leftovers.take_up(&[StoredCommand {
            mark: job.clone(),
            label: "serve".into(),
            job_id: Some("bash-1".into()),
            ..Default::default()
        }]);
        assert!(leftovers.condemn(prefix).is_empty());
        leftovers.start_search(&[], true, 0);
        assert_eq!(leftovers.finish_search(sightings(&[&command, &job, "other"]), &[]), [command]);
    }
}
