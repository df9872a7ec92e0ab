//! Describes what is left of a task's commands, for the user.

use super::launches::Launch;
use super::memory::Memory;
use super::ownership::table::Standing;
use super::scan::{Member, Scan, Wanted};
use super::system::{self, Pid, State};

const LABEL_LENGTH: usize = 200;

/// The living processes of one mark.
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub mark: String,
    /// The command line of its topmost own process, or else of the first that is left alone.
    pub label: String,
    /// When that process started, in milliseconds since the epoch.
    pub started_at: u64,
    pub running: usize,
    pub stopped: usize,
    /// The shared servers, and the tops of what is in doubt.
    pub left_alone: Vec<LeftAlone>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LeftAlone {
    pub pid: u32,
    pub label: String,
}

/// Every mark with one of the prefixes that has a living process, of this host or an earlier one. The oldest is first.
pub fn find(prefixes: &[&str], memory: &Memory) -> Vec<Found> {
    let scan = Scan::once(Wanted::Prefixes(prefixes), memory);
    let mut members: Vec<_> = scan.members().collect();
    members.sort_unstable_by_key(|member| (member.mark, member.process.identity));
    let of_each_mark = members.chunk_by(|one, other| one.mark == other.mark);
    let mut found: Vec<_> =
        of_each_mark.filter_map(|members| describe(&scan.marks[members[0].mark], members)).collect();
    let is_gone = |launch: &&Launch| found.iter().all(|found| found.mark != launch.mark);
    memory.launches().forget(&scan.launches.iter().filter(is_gone).collect::<Vec<_>>());
    found.sort_by_key(|found| found.started_at);
    found
}

fn describe(mark: &str, oldest_first: &[&Member]) -> Option<Found> {
    let own = || oldest_first.iter().filter(|member| member.standing.is_own());
    let named =
        || oldest_first.iter().filter(|member| matches!(member.standing, Standing::Server | Standing::Doubtful));
    let top = own().chain(named()).next()?.process.identity;
    let stopped = own().filter(|member| member.process.state == State::Stopped).count();
    let left_alone = |pid: Pid| LeftAlone { pid: pid.cast_unsigned(), label: label(&system::arguments(pid)) };
    Some(Found {
        mark: mark.into(),
        label: label(&system::arguments(top.pid)),
        started_at: top.started_at(),
        running: own().count() - stopped,
        stopped,
        left_alone: named().map(|member| left_alone(member.process.identity.pid)).collect(),
    })
}

/// One line that is safe to print. The sandbox's options would crowd out the command.
pub(super) fn label(arguments: &[u8]) -> String {
    let arguments = String::from_utf8_lossy(arguments);
    let is_sandbox = arguments.split('\0').next().is_some_and(|program| program.rsplit('/').next() == Some("bwrap"));
    let command = arguments.split_once("\0--\0").filter(|_| is_sandbox).map_or(&*arguments, |(_, command)| command);
    let words = command.split(|letter: char| letter.is_control() || letter == ' ').filter(|word| !word.is_empty());
    words.flat_map(|word| [" ", word]).skip(1).flat_map(str::chars).take(LABEL_LENGTH).collect()
}
