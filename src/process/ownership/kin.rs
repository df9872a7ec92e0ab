//! Which mark a process stems from: the one in its environment, or else its parent's, or else its session's.

use std::collections::{HashMap, HashSet};

use super::table::{Claim, Mark, Probe, Row, Table};
use crate::process::system::{Pid, Process};

pub struct Kin<'a> {
    table: &'a Table,
    children: HashMap<Pid, Vec<&'a Row>>,
    sessions: HashMap<Pid, Vec<&'a Row>>,
    marks: HashMap<Pid, Mark>,
    /// The sessions in which nothing speaks for another origin than this mark.
    whole_sessions: HashMap<Pid, Mark>,
}

impl<'a> Kin<'a> {
    pub fn trace(table: &'a Table, host: &Process, probe: &impl Probe) -> Self {
        let mut kin = Self {
            table,
            children: HashMap::new(),
            sessions: HashMap::new(),
            marks: HashMap::new(),
            whole_sessions: HashMap::new(),
        };
        let mut found = Vec::new();
        for row in table.values() {
            kin.sessions.entry(row.process.session).or_default().push(row);
            if let Some(parent) = kin.parent(row) {
                kin.children.entry(parent.pid()).or_default().push(row);
            }
            if let Claim::Mark(mark) = row.claim {
                found.push((row, mark));
            }
        }
        // macOS can hide the environment of its own programs, and so of the shell that a host has started.
        let is_hidden_command = |row: &Row| {
            let has_outlived_a_host = || {
                host.identity.is_younger_than(row.process.identity)
                    && probe.adopts_orphans(row.process.parent)
                    && probe.output_pipe(row.pid()).is_some()
            };
            row.claim == Claim::Silent && (row.process.parent == host.identity.pid || has_outlived_a_host())
        };
        let mut tried = HashSet::new();
        while let Some((row, mark)) = found.pop() {
            if kin.marks.contains_key(&row.pid()) {
                continue;
            }
            kin.marks.insert(row.pid(), mark);
            let session = row.process.session;
            let mut heirs = kin.children(row).to_vec();
            // Its leader may turn out to stem from the mark after the others.
            if (tried.insert(session) || row.leads())
                && session > 0
                && session != host.session
                && kin.leader(session).is_none_or(|leader| kin.mark(leader) == Some(mark) || is_hidden_command(leader))
                && !kin.is_contested(session, mark)
            {
                kin.whole_sessions.insert(session, mark);
                heirs.extend(kin.session(session));
            }
            heirs.retain(|heir| matches!(heir.claim, Claim::Unmarked | Claim::Silent));
            found.extend(heirs.into_iter().map(|heir| (heir, mark)));
        }
        kin
    }

    /// A process without the mark that has a child with it was given the mark by a client.
    fn is_contested(&self, session: Pid, mark: Mark) -> bool {
        self.session(session).iter().any(|row| match row.claim {
            Claim::Mark(its) => its != mark,
            Claim::Foreign => true,
            Claim::Unmarked => {
                self.leader(session).is_none()
                    && self.children(row).iter().any(|child| child.claim == Claim::Mark(mark))
            }
            Claim::Silent => false,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = (&'a Row, Mark)> {
        self.marks.iter().map(|(pid, mark)| (&self.table[pid], *mark))
    }

    pub fn mark(&self, row: &Row) -> Option<Mark> {
        self.marks.get(&row.pid()).copied()
    }

    pub fn has_whole_session(&self, session: Pid, mark: Mark) -> bool {
        self.whole_sessions.get(&session) == Some(&mark)
    }

    /// A parent that is younger than its child has only been given the real parent's pid.
    pub fn parent(&self, row: &Row) -> Option<&'a Row> {
        let parent = self.table.get(&row.process.parent)?;
        (!parent.process.identity.started_after(row.process.identity)).then_some(parent)
    }

    pub fn parent_in_session(&self, row: &Row) -> Option<&'a Row> {
        self.parent(row).filter(|parent| parent.process.session == row.process.session)
    }

    pub fn children(&self, row: &Row) -> &[&'a Row] {
        self.children.get(&row.pid()).map_or(&[], Vec::as_slice)
    }

    pub fn leader(&self, session: Pid) -> Option<&'a Row> {
        self.table.get(&session)
    }

    pub fn session(&self, session: Pid) -> &[&'a Row] {
        self.sessions.get(&session).map_or(&[], Vec::as_slice)
    }
}
