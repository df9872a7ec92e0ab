//! Reads the machine's processes into a table, and keeps the verdicts on them up to date during one operation.

use std::collections::{HashMap, HashSet};
use std::time::Instant;
use std::{iter, mem};

use super::launches::Launch;
use super::memory::{Memory, Note};
use super::ownership::table::{Claim, Mark, Row, Standing, Table};
use super::probe::{Listeners, SystemProbe};
use super::system::{self, Identity, Pid, Process, Signal, State};
use super::{environment, ownership};

/// A process that ends before it is read may have left a child of ours. Strangers do that too, hence a limit.
const SECOND_LOOKS: usize = 32;

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Marks(&'a [&'a str]),
    Prefixes(&'a [&'a str]),
}

/// A process that stems from a wanted mark.
pub struct Member {
    pub process: Process,
    pub mark: Mark,
    pub standing: Standing,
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

/// Lasts for one operation, so that only the first pass has to read the strangers.
pub struct Scan<'a> {
    wanted: Wanted<'a>,
    /// Those that were asked for, in their order, or those that were found by a prefix.
    pub marks: Vec<String>,
    /// What the memory held for the marks when the scan began.
    pub notes: HashMap<Identity, Note>,
    pub launches: Vec<Launch>,
    memory: &'a Memory,
    /// The host, then its ancestors.
    lineage: Vec<Process>,
    listed: HashSet<Pid>,
    table: Table,
    members: HashMap<Pid, Member>,
    /// What was learnt of the members that have stood still since.
    listeners: Listeners,
    second_looks: usize,
}

impl Wanted<'_> {
    fn includes(self, mark: &str) -> bool {
        match self {
            Self::Marks(marks) => marks.contains(&mark),
            Self::Prefixes(prefixes) => prefixes.iter().any(|prefix| mark.starts_with(prefix)),
        }
    }
}

impl<'a> Scan<'a> {
    pub fn new(wanted: Wanted<'a>, memory: &'a Memory) -> Self {
        let lineage = iter::successors(system::read(memory.host), |process| {
            system::read(process.parent).filter(|parent| parent.identity != process.identity)
        });
        let notes = memory.notes();
        let notes = notes.iter().filter(|(_, note)| wanted.includes(&note.mark));
        Self {
            wanted,
            marks: match wanted {
                Wanted::Marks(marks) => marks.iter().map(ToString::to_string).collect(),
                Wanted::Prefixes(_) => Vec::new(),
            },
            notes: notes.map(|(identity, note)| (*identity, note.clone())).collect(),
            launches: memory.launches().of(|mark| wanted.includes(mark)),
            memory,
            lineage: lineage.collect(),
            listed: HashSet::new(),
            table: Table::new(),
            members: HashMap::new(),
            listeners: Listeners::new(),
            second_looks: 0,
        }
    }

    /// One pass, or more where it would else answer "none" for a process that keeps changing its pid.
    pub fn once(wanted: Wanted<'a>, memory: &'a Memory) -> Self {
        let mut scan = Self::new(wanted, memory);
        while scan.update().has_missed_some && scan.own().next().is_none() {}
        scan
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.values()
    }

    pub fn own(&self) -> impl Iterator<Item = &Member> {
        self.members().filter(|member| member.standing.is_own())
    }

    pub fn count_own(&self) -> Vec<usize> {
        let mut counts = vec![0; self.marks.len()];
        self.own().for_each(|member| counts[member.mark] += 1);
        counts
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
        members.sort_by_cached_key(|member| ranks[&member.process.identity.pid]);
        members
    }

    pub fn own_parents_first(&mut self) -> impl DoubleEndedIterator<Item = &mut Member> {
        self.parents_first().into_iter().filter(|member| member.standing.is_own())
    }

    /// One pass over the machine.
    pub fn update(&mut self) -> Pass {
        let (Wanted::Marks(asked) | Wanted::Prefixes(asked)) = self.wanted;
        let Some(host) = self.lineage.first().copied().filter(|_| !asked.is_empty()) else { return Pass::default() };
        let pids = system::list();
        let earlier = mem::replace(&mut self.listed, pids.iter().copied().collect());
        self.table.retain(|pid, _| self.listed.contains(pid));
        let is_still = |member: &Member| member.process.state == State::Stopped;
        self.listeners.retain(|pid, _| self.members.get(pid).is_some_and(is_still));
        self.read_members_again();
        self.listeners.retain(|pid, _| self.members.get(pid).is_some_and(is_still));

        let noted: HashSet<_> = self.notes.keys().map(|identity| identity.pid).collect();
        let mut unread: HashMap<Pid, Vec<Pid>> = HashMap::new();
        let mut of_strangers = HashMap::new();
        let mut missed = false;
        for pid in pids.into_iter().filter(|pid| !earlier.contains(pid)) {
            let session = system::session(pid).filter(|session| *session != host.session && !noted.contains(&pid));
            let mut is_of_strangers =
                |session| *of_strangers.entry(session).or_insert_with(|| self.is_of_strangers(session, &host));
            match session.filter(|session| is_of_strangers(*session)) {
                Some(session) => unread.entry(session).or_default().push(pid),
                None => missed |= !self.read(pid),
            }
        }
        let mut has_grown = false;
        loop {
            has_grown |= self.judge(&host);
            // A command may have started a session without the mark.
            let kindred = unread.extract_if(|session, _| self.members.contains_key(session));
            let pids: Vec<_> = kindred.flat_map(|(_, pids)| pids).collect();
            if pids.is_empty() {
                break;
            }
            pids.into_iter().for_each(|pid| missed |= !self.read(pid));
        }
        self.second_looks += usize::from(missed);
        Pass { has_grown, has_missed_some: missed && self.second_looks <= SECOND_LOOKS }
    }

    fn read_members_again(&mut self) {
        self.members.retain(|pid, member| {
            let now = system::read(*pid).filter(|now| now.identity == member.process.identity);
            let (Some(now), Some(row)) = (now.filter(|now| now.state != State::Dead), self.table.get_mut(pid)) else {
                self.table.remove(pid);
                return false;
            };
            let earlier = (now.session == member.process.session).then_some(member.standing);
            *row = Row { process: now, claim: Claim::Mark(member.mark), earlier, ..*row };
            member.process = now;
            true
        });
    }

    /// Nothing is a mark's own under a leader that does not stem from it, so of most sessions only the leader is read.
    fn is_of_strangers(&mut self, session: Pid, host: &Process) -> bool {
        let is_stranger = |Row { process, claim, .. }: Row| match claim {
            Claim::Mark(_) => false,
            Claim::Foreign => true,
            Claim::Unmarked => process.parent != host.identity.pid,
            Claim::Silent => host.identity.is_younger_than(process.identity) && system::output_pipe(session).is_none(),
        };
        session == 0 || (self.read(session) && is_stranger(self.table[&session]))
    }

    /// Puts it into the table, unless it has ended.
    fn read(&mut self, pid: Pid) -> bool {
        self.table.contains_key(&pid) || self.row_of(pid).map(|row| self.table.insert(pid, row)).is_some()
    }

    fn row_of(&mut self, pid: Pid) -> Option<Row> {
        let process = system::read(pid).filter(|process| process.state != State::Dead)?;
        let row = Row { process, claim: Claim::Foreign, is_in_window: false, earlier: None };
        if self.lineage.iter().any(|own| own.identity == process.identity) {
            return Some(row);
        }
        if let Some(Note { mark, standing, session, .. }) = self.notes.get(&process.identity).cloned() {
            let earlier = (session == process.session).then_some(standing);
            return Some(Row { claim: self.claim_of(&mark), earlier, ..row });
        }
        let entries = system::environment(pid)?;
        let claim = match environment::mark(&entries) {
            Some(mark) => self.claim_of(&mark),
            None if environment::is_lost(&entries) => self.claim_by_launch(&process).unwrap_or(Claim::Silent),
            None => Claim::Unmarked,
        };
        Some(Row { claim, is_in_window: claim != Claim::Foreign && environment::is_of_a_window(&entries), ..row })
    }

    fn claim_by_launch(&mut self, process: &Process) -> Option<Claim> {
        let launch = self.launches.iter().find(|launch| launch.proves(process))?.clone();
        self.memory.launches().keep(&launch);
        Some(self.claim_of(&launch.mark))
    }

    fn claim_of(&mut self, mark: &str) -> Claim {
        if !self.wanted.includes(mark) {
            return Claim::Foreign;
        }
        Claim::Mark(self.marks.iter().position(|known| known == mark).unwrap_or_else(|| {
            self.marks.push(mark.into());
            self.marks.len() - 1
        }))
    }

    /// Tells whether a process has become a mark's own.
    fn judge(&mut self, host: &Process) -> bool {
        let mut has_grown = false;
        let probe = SystemProbe::new(&self.lineage[1..], &mut self.listeners);
        for (pid, (mark, standing)) in ownership::judge(&self.table, host, &probe) {
            let process = self.table[&pid].process;
            let new = Member { process, mark, standing: Standing::Doubtful, signalled: None, refused: false };
            let member = self.members.entry(pid).or_insert(new);
            has_grown |= standing.is_own() && !member.standing.is_own();
            member.standing = standing;
        }
        has_grown
    }
}

#[derive(Default)]
pub struct Pass {
    pub has_grown: bool,
    pub has_missed_some: bool,
}
