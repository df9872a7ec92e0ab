//! The rule, on tables written by hand. A higher pid is younger, unless a test says otherwise.

use super::table::Claim;
use super::table::Standing::{Detached, Doubtful, InCall, Served, Server, Tethered};
use super::*;
use crate::process::system::{Channel, Identity, State};

const INIT: Pid = 1;
const HOST: Pid = 100;

#[derive(Clone, Copy, PartialEq)]
enum Fact {
    Claims(Claim),
    /// It has not called `exec`.
    Forked,
    Listens(Channel),
    HidesSockets,
    WritesTo(Channel),
    Adopts,
    Runner,
    InWindow,
    Was(Standing),
    Started(u64),
}
use Fact::{Adopts, Claims, Forked, HidesSockets, InWindow, Listens, Runner, Started, Was, WritesTo};

const UNMARKED: Fact = Claims(Claim::Unmarked);
const HIDDEN: Fact = Claims(Claim::Silent);
const FOREIGN: Fact = Claims(Claim::Foreign);

/// The pid, the parent, the session, what sets it apart from a marked program, and the expected verdict.
type Line<'a> = (Pid, Pid, Pid, &'a [Fact], Option<Standing>);

const COMMAND: Line = (200, HOST, 200, &[WritesTo(1)], Some(InCall));

struct Machine<'a>(HashMap<Pid, &'a [Fact]>);

impl Machine<'_> {
    fn facts(&self, pid: Pid) -> impl Iterator<Item = Fact> {
        self.0.get(&pid).into_iter().flat_map(|facts| facts.iter().copied())
    }
}

impl Probe for Machine<'_> {
    fn listeners(&self, pid: Pid) -> Option<Vec<Channel>> {
        let sockets = self.facts(pid).filter_map(|fact| if let Listens(socket) = fact { Some(socket) } else { None });
        self.facts(pid).all(|fact| fact != HidesSockets).then(|| sockets.collect())
    }

    fn output_pipe(&self, pid: Pid) -> Option<Channel> {
        self.facts(pid).find_map(|fact| if let WritesTo(pipe) = fact { Some(pipe) } else { None })
    }

    fn adopts_orphans(&self, pid: Pid) -> bool {
        pid == INIT || self.facts(pid).any(|fact| fact == Adopts)
    }

    fn is_runner(&self, pid: Pid) -> bool {
        self.facts(pid).any(|fact| fact == Runner)
    }
}

fn row(&(pid, parent, session, facts, _): &Line) -> Row {
    let identity = Identity { pid, started: Some(pid as u64) };
    let process = Process { identity, parent, group: session, session, state: State::Running, has_run_a_program: true };
    let mut row = Row { process, claim: Claim::Mark(0), is_in_window: false, earlier: None };
    for fact in facts {
        match *fact {
            Claims(claim) => row.claim = claim,
            Forked => row.process.has_run_a_program = false,
            InWindow => row.is_in_window = true,
            Was(standing) => row.earlier = Some(standing),
            Started(time) => row.process.identity.started = Some(time),
            Listens(_) | HidesSockets | WritesTo(_) | Adopts | Runner => {}
        }
    }
    row
}

fn verdicts(lines: &[Line]) -> Vec<Option<Standing>> {
    let host: Line = (HOST, INIT, 90, &[FOREIGN, Listens(99)], None);
    let all = || [&host].into_iter().chain(lines);
    let table: Table = all().map(|line| (line.0, row(line))).collect();
    let verdicts = judge(&table, &table[&HOST].process, &Machine(all().map(|line| (line.0, line.3)).collect()));
    lines.iter().map(|line| verdicts.get(&line.0).map(|(_, standing)| *standing)).collect()
}

#[track_caller]
fn check(lines: &[Line]) {
    assert_eq!(verdicts(lines), lines.iter().map(|line| line.4).collect::<Vec<_>>());
}

#[test]
fn all_in_the_session_of_a_call_is_its_own() {
    check(&[COMMAND, (201, 200, 200, &[Listens(5)], Some(InCall)), (202, INIT, 200, &[UNMARKED], Some(InCall))]);
}

#[test]
fn a_dev_server_stays_the_calls_after_the_call_has_ended() {
    check(&[(201, INIT, 200, &[Listens(5)], Some(InCall)), (202, 201, 200, &[Forked, Listens(5)], Some(InCall))]);
    check(&[(201, INIT, 200, &[Forked], Some(InCall)), (202, 201, 200, &[Listens(5)], Some(InCall))]);
}

#[test]
fn a_daemon_that_forked_twice_is_not_taken_for_a_call() {
    check(&[(202, INIT, 201, &[Forked, Listens(5)], Some(Server)), (203, 202, 201, &[], Some(Served))]);
    // Before it listens it must not earn a verdict that lasts.
    check(&[(202, INIT, 201, &[Forked], Some(Detached))]);
    check(&[(202, INIT, 201, &[Forked, Listens(5), Was(Detached)], Some(Server))]);
}

#[test]
fn a_command_that_outlived_its_host_is_told_from_a_daemon_by_its_pipe() {
    check(&[(50, INIT, 50, &[Listens(5), WritesTo(1)], Some(InCall))]);
    check(&[(50, INIT, 50, &[Listens(5)], Some(Server))]);
    check(&[(50, INIT, 50, &[Forked, Listens(5), WritesTo(1)], Some(Server))]);
    check(&[(201, INIT, 201, &[Listens(5), WritesTo(1)], Some(Server))]);
}

#[test]
fn what_left_the_session_and_does_not_listen_is_its_own() {
    check(&[COMMAND, (201, INIT, 201, &[], Some(Detached)), (202, 200, 202, &[UNMARKED], Some(Detached))]);
}

#[test]
fn a_server_is_left_alone_with_its_whole_session_and_all_that_it_starts() {
    check(&[
        COMMAND,
        (201, 200, 201, &[], Some(Server)),
        (202, 201, 201, &[Listens(5)], Some(Served)),
        (203, 202, 203, &[WritesTo(2)], Some(Served)),
        (204, INIT, 203, &[], Some(Served)),
    ]);
}

#[test]
fn hidden_sockets_may_listen() {
    check(&[COMMAND, (201, 200, 201, &[HidesSockets], Some(Server))]);
}

#[test]
fn a_multiplexer_without_a_socket_is_known_by_its_windows() {
    check(&[COMMAND, (201, INIT, 201, &[Forked], Some(Server)), (202, 201, 202, &[InWindow], Some(Served))]);
}

#[test]
fn an_orphan_is_in_doubt_only_if_its_session_began_after_a_server() {
    check(&[
        (210, INIT, 210, &[Forked, Listens(5)], Some(Server)),
        (205, INIT, 205, &[], Some(Detached)),
        (211, INIT, 200, &[], Some(InCall)),
        (212, INIT, 212, &[], Some(Doubtful)),
        (214, INIT, 213, &[Listens(6)], Some(Server)),
    ]);
    let after_pids_wrapped: Line = (8, INIT, 7, &[Started(300)], Some(Doubtful));
    check(&[COMMAND, (210, INIT, 210, &[Forked, Listens(5)], Some(Server)), after_pids_wrapped]);
    check(&[(210, INIT, 210, &[Forked, Listens(5)], Some(Server)), after_pids_wrapped]);
}

#[test]
fn what_a_window_detached_is_in_doubt_after_its_server_has_gone() {
    check(&[(214, INIT, 213, &[InWindow], Some(Doubtful))]);
}

#[test]
fn the_init_of_a_sandbox_proves_nothing_about_its_children() {
    check(&[
        COMMAND,
        (201, 200, 200, &[Forked, Adopts, WritesTo(1)], Some(InCall)),
        (210, 201, 210, &[Listens(5), WritesTo(2)], Some(Server)),
        (212, 201, 212, &[], Some(Doubtful)),
    ]);
}

#[test]
fn a_host_that_adopts_orphans_does_not_take_daemons_for_commands() {
    check(&[(HOST, INIT, 90, &[FOREIGN, Adopts], None), COMMAND, (210, HOST, 210, &[Listens(5)], Some(Server))]);
}

#[test]
fn work_that_was_handed_to_somebody_elses_server_is_in_doubt() {
    for owner in [UNMARKED, FOREIGN] {
        let server = [owner, Listens(5)];
        check(&[(150, INIT, 150, &server, None), (210, 150, 150, &[], Some(Doubtful))]);
        check(&[(150, INIT, 149, &server, None), (210, 150, 149, &[], Some(Doubtful))]);
        check(&[(150, INIT, 150, &server, None), (210, 150, 210, &[], Some(Doubtful))]);
    }
}

#[test]
fn a_listener_is_its_starters_while_it_writes_to_a_pipe_of_its_own() {
    check(&[COMMAND, (201, 200, 201, &[WritesTo(2)], Some(Tethered)), (202, 201, 201, &[Listens(5)], Some(Tethered))]);
    check(&[(201, INIT, 201, &[Listens(5), WritesTo(2), Was(Tethered)], Some(Tethered))]);
    // As Gradle's daemon, which stays the child of its first client.
    check(&[COMMAND, (201, 200, 201, &[Listens(5), Was(Tethered)], Some(Server))]);
    check(&[COMMAND, (201, 200, 201, &[Listens(5), WritesTo(1)], Some(Server))]);
}

#[test]
fn an_inherited_socket_makes_no_server() {
    let starter: Line = (200, HOST, 200, &[Listens(5)], Some(InCall));
    check(&[starter, (201, 200, 201, &[Listens(5)], Some(Detached)), (202, INIT, 202, &[Listens(99)], Some(Detached))]);
    check(&[starter, (201, 200, 201, &[Listens(5), Listens(6)], Some(Server))]);
    // As ssh-agent, which listens first and forks then.
    check(&[starter, (201, 200, 201, &[Forked, Listens(5)], Some(Server))]);
}

#[test]
fn parentage_and_the_session_prove_hidden_programs() {
    check(&[
        (200, HOST, 200, &[HIDDEN], Some(InCall)),
        (201, 200, 200, &[], Some(InCall)),
        (202, INIT, 200, &[HIDDEN], Some(InCall)),
        (203, 201, 203, &[HIDDEN], Some(Detached)),
        (300, HOST, 300, &[HIDDEN], None),
    ]);
    check(&[(50, INIT, 50, &[HIDDEN, WritesTo(1)], Some(InCall)), (51, 50, 50, &[Listens(5)], Some(InCall))]);
    check(&[(50, INIT, 50, &[HIDDEN], None), (51, 50, 50, &[], Some(Doubtful))]);
}

#[test]
fn what_a_runner_starts_is_a_command_and_the_runner_is_not() {
    let runner: Line = (200, HOST, 200, &[UNMARKED, Runner], None);
    check(&[runner, (201, 200, 201, &[], Some(InCall)), (202, 201, 201, &[Listens(5)], Some(InCall))]);
    check(&[(200, HOST, 200, &[UNMARKED], None), (201, 200, 201, &[Listens(5)], Some(Server))]);
}

#[test]
fn a_reused_pid_makes_no_parent() {
    check(&[COMMAND, (150, 200, 150, &[UNMARKED], None)]);
}

#[test]
fn on_any_machine_strangers_get_no_verdict_and_a_server_keeps_what_it_starts() {
    let choices =
        [UNMARKED, HIDDEN, FOREIGN, Forked, Listens(5), Listens(6), WritesTo(1), WritesTo(2), InWindow, Adopts];
    for seed in 0..500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let facts = [(); 12].map(|()| [(); 2].map(|()| choices[random.usize(..choices.len())]));
        let mut lines: Vec<Line> = vec![COMMAND];
        for (pid, facts) in (201..).zip(&facts) {
            let (starter, _, session, ..) = lines[random.usize(..lines.len())];
            let parent = if random.u8(..4) == 0 { INIT } else { starter };
            lines.push((pid, parent, if random.bool() { pid } else { session }, facts, None));
        }
        let standings: HashMap<_, _> = lines.iter().map(|line| line.0).zip(verdicts(&lines)).collect();
        for line @ (pid, parent, ..) in &lines {
            let is_own = standings[pid].is_some_and(Standing::is_own);
            let parent_is_left_alone = standings.get(parent).is_some_and(|its| its.is_some_and(|its| !its.is_own()));
            assert!(!(is_own && parent_is_left_alone), "seed {seed}, pid {pid}");
            assert!(row(line).claim != Claim::Foreign || standings[pid].is_none(), "seed {seed}, pid {pid}");
        }
    }
}
