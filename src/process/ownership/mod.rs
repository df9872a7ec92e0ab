//! Whose a process is. This only reasons over a table of processes, and is the same on every platform.
//!
//! A mark is inherited by whatever a command starts, also by a server that goes on to work for others. So `kin` first
//! finds all that stems from a mark, and this file tells the task's own from what must be left alone. It leans on
//! sessions: DSH gives every command a new one, and nobody can join a session later.

mod kin;
pub mod table;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::iter;

use self::kin::Kin;
use self::table::{Mark, Probe, Row, Standing, Table};
use super::system::{Pid, Process};

/// Has a verdict for each process that stems from a mark.
pub fn judge(table: &Table, host: &Process, probe: &impl Probe) -> HashMap<Pid, (Mark, Standing)> {
    let kin = Kin::trace(table, host, probe);
    let mut judge = Judge {
        kin: &kin,
        host,
        probe,
        calls: HashSet::new(),
        servers: Vec::new(),
        serving: HashMap::new(),
        standings: HashMap::new(),
    };
    judge.calls = judge.call_sessions();
    // Who the servers are does not depend on the orphans, but whose an orphan is depends on the servers.
    judge.servers = kin.all().filter(|(row, mark)| judge.standing(row, *mark) == Standing::Server).collect();
    if !judge.servers.is_empty() {
        judge.standings.clear();
    }
    kin.all().map(|(row, mark)| (row.pid(), (mark, judge.standing(row, mark)))).collect()
}

struct Judge<'a, P> {
    kin: &'a Kin<'a>,
    host: &'a Process,
    probe: &'a P,
    /// The sessions that DSH made for the marks' commands.
    calls: HashSet<(Mark, Pid)>,
    servers: Vec<(&'a Row, Mark)>,
    serving: HashMap<Pid, bool>,
    standings: HashMap<Pid, Standing>,
}

impl<P: Probe> Judge<'_, P> {
    fn call_sessions(&self) -> HashSet<(Mark, Pid)> {
        let proves = |row: &Row| row.earlier == Some(Standing::InCall) || (row.leads() && self.is_command(row));
        let proofs = self.kin.all().filter(|(row, _)| proves(row));
        let mut calls: HashSet<_> = proofs.map(|(row, mark)| (mark, row.process.session)).collect();
        // Without proof only a mark's first session can be the call's, as every other one came out of that.
        let mut oldest_first: Vec<_> = self.kin.all().collect();
        oldest_first.sort_unstable_by_key(|(row, _)| row.process.identity);
        let (mut oldest, mut firsts) = (HashMap::new(), HashMap::new());
        for (row, mark) in oldest_first {
            let has_pid_of_next_round = row.pid() < *oldest.entry(mark).or_insert(row.pid());
            let first = firsts.entry(mark).or_insert(row.process.session);
            if !has_pid_of_next_round {
                *first = row.process.session.min(*first);
            }
        }
        for (mark, _) in &calls {
            firsts.remove(mark);
        }
        calls.extend(firsts.into_iter().filter(|(mark, session)| self.looks_like_a_call(*session, *mark)));
        calls
    }

    /// A host that is a container's first process is also the parent of every daemon.
    fn is_command(&self, row: &Row) -> bool {
        let host = self.host.identity.pid;
        if row.process.parent != host {
            return self.probe.is_runner(row.process.parent);
        }
        !self.probe.adopts_orphans(host) || self.is_run_with_a_pipe(row)
    }

    /// For a session whose command has ended, or has outlived its host.
    fn looks_like_a_call(&self, session: Pid, mark: Mark) -> bool {
        let rows = self.kin.session(session);
        let tops = || rows.iter().filter(|row| self.kin.parent_in_session(row).is_none());
        if !self.kin.has_whole_session(session, mark)
            || rows.iter().any(|row| row.earlier.is_some_and(|earlier| !earlier.is_own()))
            || tops().any(|top| self.is_handed_over(top))
        {
            return false;
        }
        if let Some(leader) = self.kin.leader(session) {
            return self.host.identity.is_younger_than(leader.process.identity) && self.is_run_with_a_pipe(leader);
        }
        // A shell runs a program for `server &`, whereas a daemon is a bare copy of the program that left it behind.
        let is_copy = |row: &Row| {
            let line = iter::successors(Some(row), |row| self.kin.parent_in_session(row));
            line.take(rows.len()).all(|row| !row.process.has_run_a_program)
        };
        !rows.iter().any(|row| is_copy(row) && self.may_listen(row, None))
            && (tops().any(|top| top.process.has_run_a_program) || rows.iter().any(|row| self.may_listen(row, None)))
    }

    fn standing(&mut self, row: &Row, mark: Mark) -> Standing {
        if self.calls.contains(&(mark, row.process.session)) {
            return Standing::InCall;
        }
        if let Some(known) = self.standings.get(&row.pid()) {
            return *known;
        }
        // A table that was read while pids were reused can hold a circle.
        self.standings.insert(row.pid(), Standing::Doubtful);
        let standing = self.standing_outside_call(row, mark);
        self.standings.insert(row.pid(), standing);
        standing
    }

    fn standing_outside_call(&mut self, row: &Row, mark: Mark) -> Standing {
        let session = row.process.session;
        // A session has one fate: to stop or kill a server's wrapper or worker would harm the server.
        let leader = self.kin.leader(session).filter(|_| !row.leads());
        let above = self.kin.parent_in_session(row).or(leader).or(self.kin.parent(row));
        let above = above.filter(|above| self.kin.mark(above) == Some(mark));
        let starter = match above.map(|above| (above, self.standing(above, mark))) {
            Some((_, standing)) if !standing.is_own() => return Standing::Served,
            Some((above, standing)) if above.process.session == session => return standing,
            Some((parent, _)) => Some(parent.pid()).filter(|parent| !self.probe.adopts_orphans(*parent)),
            None => None,
        };
        if self.is_command(row) {
            Standing::Detached
        } else if row.earlier == Some(Standing::Server) {
            Standing::Server
        } else if self.is_tethered(row, starter) {
            Standing::Tethered
        } else if !self.kin.has_whole_session(session, mark) && !row.earlier.is_some_and(Standing::is_own) {
            Standing::Doubtful
        } else if self.serves(session, starter.filter(|_| row.process.has_run_a_program)) {
            Standing::Server
        } else if starter.is_some() || row.earlier.is_some_and(Standing::is_own) {
            Standing::Detached
        } else if row.earlier.is_some() || self.is_handed_over(row) || self.may_stem_from_a_server(row, mark) {
            Standing::Doubtful
        } else {
            Standing::Detached
        }
    }

    /// A daemon has to let go of its starter's pipes, or it would break once the starter has gone.
    fn is_tethered(&self, row: &Row, starter: Option<Pid>) -> bool {
        let has_own_pipe = |starter| self.probe.output_pipe(row.pid()) != self.probe.output_pipe(starter);
        (row.earlier == Some(Standing::Tethered) || starter.is_some_and(has_own_pipe)) && self.is_run_with_a_pipe(row)
    }

    fn is_run_with_a_pipe(&self, row: &Row) -> bool {
        row.process.has_run_a_program && self.probe.output_pipe(row.pid()).is_some()
    }

    fn serves(&mut self, session: Pid, starter: Option<Pid>) -> bool {
        // Some builds of screen take their clients through a named pipe.
        let has_windows = |row: &Row| {
            let is_window = |child: &&Row| child.is_in_window && child.leads();
            !row.process.has_run_a_program && !row.is_in_window && self.kin.children(row).iter().any(is_window)
        };
        let look = || self.kin.session(session).iter().any(|row| self.may_listen(row, starter) || has_windows(row));
        let serves = self.serving.get(&session).copied().unwrap_or_else(look);
        self.serving.insert(session, serves);
        serves
    }

    /// A socket that the host or the starter holds as well was merely inherited.
    fn may_listen(&self, row: &Row, starter: Option<Pid>) -> bool {
        let holders = || starter.into_iter().chain([self.host.identity.pid]);
        let is_inherited =
            |socket| holders().filter_map(|pid| self.probe.listeners(pid)).flatten().any(|its| its == socket);
        self.probe.listeners(row.pid()).is_none_or(|sockets| !sockets.into_iter().all(is_inherited))
    }

    /// Whether a server started it: one that has gone, or that does not stem from the mark.
    fn is_handed_over(&self, row: &Row) -> bool {
        let parent = row.process.parent;
        let listens = || self.probe.listeners(parent).is_some_and(|sockets| !sockets.is_empty());
        row.is_in_window || (!self.probe.adopts_orphans(parent) && listens())
    }

    /// Whether its session began while a server with the same mark ran. Pids are given out in a circle.
    fn may_stem_from_a_server(&self, row: &Row, mark: Mark) -> bool {
        self.servers.iter().filter(|(_, its)| *its == mark).any(|(server, _)| {
            let since_server = |pid: Pid| pid.wrapping_sub(server.pid()).cast_unsigned();
            row.process.identity.is_younger_than(server.process.identity)
                && since_server(row.process.session) <= since_server(row.pid())
        })
    }
}
