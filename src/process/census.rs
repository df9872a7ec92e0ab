//! Which processes belong to which mark.
//!
//! A process belongs to the mark in its environment. Without one it belongs to its parent's, or else to its
//! session's: a session is only ever entered by birth, and DSH gives every command a new one.

use std::collections::{HashMap, HashSet};
use std::iter;
use std::time::Instant;

use super::VARIABLE;
use super::system::{self, Identity, Pid, Process, Signal, State};

/// A process that ends before it is read may have left a child of ours. Strangers do that too, hence a limit.
const SECOND_LOOKS: usize = 32;

pub struct Member {
    pub process: Process,
    /// An index into the marks.
    pub mark: usize,
    /// When it first took a signal from us.
    pub signalled: Option<Instant>,
    pub refused: bool,
}

impl Member {
    pub fn send(&mut self, signal: Signal) {
        if system::send(self.process.identity, signal).is_ok() {
            self.signalled.get_or_insert_with(Instant::now);
        } else {
            self.refused = true;
        }
    }
}

/// What a process's own environment says.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Mark(usize),
    /// It has a mark that was not asked for, or it is the host or one of its ancestors.
    Foreign,
    Unmarked,
    /// The environment is empty, or the system will not show it.
    Silent,
}

/// Lasts for one operation, so that only the first pass has to read every process of the machine.
pub struct Census<'a> {
    marks: &'a [&'a str],
    proven: HashMap<Identity, usize>,
    lineage: Vec<Process>,
    listed: HashSet<Pid>,
    others: HashMap<Pid, (Process, Claim)>,
    members: HashMap<Pid, Member>,
    second_looks: usize,
    /// Whether each session seen so far is too old to matter. `None` when no session is.
    too_old: Option<HashMap<Pid, bool>>,
}

impl<'a> Census<'a> {
    pub fn new(marks: &'a [&'a str], proven: HashMap<Identity, usize>) -> Self {
        let lineage = iter::successors(system::read(system::own_pid()), |process| {
            system::read(process.parent).filter(|parent| parent.identity != process.identity)
        });
        Self {
            marks,
            proven,
            lineage: lineage.collect(),
            listed: HashSet::new(),
            others: HashMap::new(),
            members: HashMap::new(),
            second_looks: 0,
            too_old: Some(HashMap::new()),
        }
    }

    /// Looks into every session when a mark may be an earlier host's, which is slower on a crowded machine.
    pub fn allow_for_earlier_hosts(&mut self) {
        let known: HashSet<_> = self.proven.values().collect();
        self.too_old.take_if(|_| known.len() < self.marks.len());
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.values()
    }

    /// Orphans come last, as they descend from the others in some way that no longer shows.
    pub fn parents_first(&mut self) -> Vec<&mut Member> {
        let rank = |member: &Member| {
            let line = iter::successors(Some(member), |member| self.members.get(&member.process.parent));
            let (depth, Member { process: top, .. }) = line.take(self.members.len()).enumerate().last()?;
            Some((top.identity.pid != top.session, depth))
        };
        let ranks: HashMap<_, _> = self.members.iter().map(|(pid, member)| (*pid, rank(member))).collect();
        let mut members: Vec<_> = self.members.values_mut().collect();
        members.sort_unstable_by_key(|member| ranks[&member.process.identity.pid]);
        members
    }

    /// One pass over the machine. True when it found new members, or may have missed some.
    pub fn update(&mut self) -> bool {
        let pids = if self.marks.is_empty() { Vec::new() } else { system::list() };
        let earlier = std::mem::replace(&mut self.listed, pids.iter().copied().collect());
        self.others.retain(|pid, _| self.listed.contains(pid));
        self.members.retain(|pid, member| {
            let now = system::read(*pid).filter(|now| now.identity == member.process.identity);
            now.inspect(|now| member.process = *now).is_some_and(|now| now.state != State::Dead)
        });

        let mut missed = false;
        for pid in pids.into_iter().filter(|pid| !earlier.contains(pid)) {
            if self.is_in_old_session(pid) {
                continue;
            }
            let living = system::read(pid).filter(|process| process.state != State::Dead);
            match living.and_then(|process| Some((process, self.claim_of(&process)?))) {
                Some(found) => drop(self.others.insert(pid, found)),
                None => missed = true,
            }
        }
        self.second_looks += usize::from(missed);

        let before = self.members.len();
        while self.admit() {}
        self.members.len() > before || (missed && self.second_looks <= SECOND_LOOKS)
    }

    /// No command of this host is in a session that began before it did, so most of a machine needs no reading.
    fn is_in_old_session(&mut self, pid: Pid) -> bool {
        let (Some(too_old), Some(host)) = (&self.too_old, self.lineage.first()) else { return false };
        let Some(session) = system::session(pid).filter(|session| *session != host.session) else { return false };
        let verdict = too_old.get(&session).copied().unwrap_or_else(|| {
            let is_old = |leader: Process| {
                host.identity.is_younger_than(leader.identity)
                    && !matches!(self.claim_of(&leader), Some(Claim::Mark(_)))
            };
            session == 0 || system::read(session).is_some_and(is_old)
        });
        self.too_old.get_or_insert_default().insert(session, verdict);
        verdict
    }

    /// `None` when the process has ended meanwhile.
    fn claim_of(&self, process: &Process) -> Option<Claim> {
        if self.lineage.iter().any(|own| own.identity == process.identity) {
            return Some(Claim::Foreign);
        }
        if let Some(mark) = self.proven.get(&process.identity) {
            return Some(Claim::Mark(*mark));
        }
        let environment = system::environment(process.identity.pid)?;
        let mut entries = environment.split(|byte| *byte == 0);
        Some(match entries.find_map(|entry| entry.strip_prefix(VARIABLE.as_bytes())?.strip_prefix(b"=")) {
            None if environment.is_empty() => Claim::Silent,
            None | Some([]) => Claim::Unmarked,
            Some(value) => {
                self.marks.iter().position(|mark| mark.as_bytes() == value).map_or(Claim::Foreign, Claim::Mark)
            }
        })
    }

    /// Admits those that the present members prove, and tells whether there were any.
    fn admit(&mut self) -> bool {
        let sessions = self.sessions();
        let mark_of = |process: &Process, claim| match claim {
            Claim::Mark(mark) => Some(mark),
            Claim::Foreign => None,
            Claim::Unmarked | Claim::Silent => match self.members.get(&process.parent) {
                // A parent that is younger than its child has only been given the real parent's pid.
                Some(parent) if !parent.process.identity.is_younger_than(process.identity) => Some(parent.mark),
                _ => *sessions.get(&process.session)?,
            },
        };
        let admitted = self.others.values().filter_map(|&(process, claim)| {
            Some(Member { process, mark: mark_of(&process, claim)?, signalled: None, refused: false })
        });
        let admitted: Vec<_> = admitted.collect();
        let any = !admitted.is_empty();
        for member in admitted {
            self.others.remove(&member.process.identity.pid);
            self.members.insert(member.process.identity.pid, member);
        }
        any
    }

    /// The sessions that have members, each with its mark unless anything in it speaks for another owner.
    fn sessions(&self) -> HashMap<Pid, Option<usize>> {
        let mut sessions = HashMap::new();
        for Member { process, mark, .. } in self.members().filter(|member| member.process.session > 0) {
            sessions.entry(process.session).or_insert(Some(*mark)).take_if(|owner| owner != mark);
        }
        for (process, claim) in self.others.values() {
            let leads = process.identity.pid == process.session;
            // macOS can hide the environment of its own programs, and so of the shell that the host has started.
            let is_hidden_command = *claim == Claim::Silent && process.parent == system::own_pid();
            if (*claim == Claim::Foreign || (leads && !is_hidden_command))
                && let Some(owner) = sessions.get_mut(&process.session)
            {
                *owner = None;
            }
        }
        sessions
    }
}
