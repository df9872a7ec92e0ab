//! Real processes, each started here. What the scripts print, and `/proc`, are the witnesses.

mod ending;
mod finding;
mod servers;

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};

use super::system::Pid;
use super::*;

/// Prints its pid, then waits until the test closes its input.
const WAITER: &str = "sh -c 'echo $$; read line <&3'";

struct Call {
    mark: String,
    memory: Memory,
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Call {
    /// In a session of its own, as DSH starts it.
    fn start(script: &str) -> Self {
        Self::start_with(Command::new("setsid").arg("bash"), script)
    }

    fn start_with(shell: &mut Command, script: &str) -> Self {
        let mark = format!("{:032x}", fastrand::u128(..));
        shell.args(["-c", &format!("exec 3<&0; {script}")]).env(VARIABLE, &mark).env("TERM", "dumb");
        let mut child = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self { mark, memory: Memory::default(), child, output }
    }

    fn pid(&self) -> Pid {
        self.child.id().cast_signed()
    }

    fn printed_pid(&mut self) -> Pid {
        self.output.by_ref().lines().next().unwrap().unwrap().parse().unwrap()
    }

    /// Closes the input, and returns the rest of the output.
    fn finish(&mut self) -> String {
        self.child.stdin.take();
        std::io::read_to_string(&mut self.output).unwrap()
    }

    fn freeze(&self) -> Frozen {
        freeze(&[&self.mark], &self.memory)[0]
    }

    fn thaw(&self) {
        thaw(&[&self.mark], &self.memory);
    }

    fn find(&self) -> Found {
        find(&[&self.mark], &self.memory).remove(0)
    }

    fn kill(&self) -> usize {
        kill(&[&self.mark], &self.memory)[0]
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        self.kill();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn stat(pid: Pid) -> Vec<String> {
    let line = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_else(|_| ") X".into());
    line.rsplit(')').next().unwrap().split_whitespace().map(String::from).collect()
}

fn is_stopped(pid: Pid) -> bool {
    stat(pid)[0] == "T"
}

fn is_alive(pid: Pid) -> bool {
    !matches!(&*stat(pid)[0], "Z" | "X")
}

fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(10), "the condition never held");
        thread::yield_now();
    }
}

fn stopped(count: usize) -> Frozen {
    Frozen { stopped: count, running: 0 }
}

#[test]
fn grandchildren_stop_and_continue() {
    let mut call = Call::start(&format!("({WAITER}; true); true"));
    let grandchild = call.printed_pid();
    assert_eq!(call.freeze(), stopped(3));
    assert!(is_stopped(call.pid()) && is_stopped(grandchild));
    call.thaw();
    assert!(!is_stopped(call.pid()) && !is_stopped(grandchild));
}

#[test]
fn escapees_are_frozen_and_killed() {
    for escape in [
        format!("(setsid {WAITER} &)"),
        format!("trap '' TERM HUP; {WAITER}"),
        format!("env -i setsid {WAITER}"),
        format!("(env -i {WAITER} &)"),
        format!("env -u {VARIABLE} setsid bash -c '\"$@\"; true' - {WAITER}"),
    ] {
        let mut call = Call::start(&format!("{escape}; read line"));
        let escapee = call.printed_pid();
        assert_eq!(call.freeze().running, 0, "{escape}");
        assert!(is_stopped(escapee), "{escape}");
        call.thaw();
        assert_eq!(call.kill(), 0, "{escape}");
        assert!(!is_alive(escapee) && !is_alive(call.pid()), "{escape}");
    }
}

#[test]
fn a_marked_orphan_proves_the_rest_of_its_session() {
    let mut call = Call::start(&format!("{WAITER} & env -i {WAITER} &"));
    let orphans = [call.printed_pid(), call.printed_pid()];
    wait_until(|| !is_alive(call.pid()));
    assert_eq!(call.freeze(), stopped(2));
    assert!(orphans.into_iter().all(is_stopped));
}

#[test]
fn a_frozen_process_is_remembered_when_its_proof_dies() {
    let mut call = Call::start(&format!("env -i setsid {WAITER}; true"));
    let escapee = call.printed_pid();
    call.freeze();
    call.child.kill().unwrap();
    wait_until(|| !is_alive(call.pid()));
    assert_eq!(call.kill(), 0);
    assert!(!is_alive(escapee));
}

#[test]
fn a_fast_forker_does_not_slip_through() {
    let mut call =
        Call::start("for i in 1 2 3; do (for j in {1..100}; do read line <&3 & echo $!; done; wait) & done; wait");
    call.printed_pid();
    let frozen = call.freeze();
    let session = call.pid().to_string();
    let all: Vec<_> = system::list().into_iter().filter(|pid| stat(*pid).get(3) == Some(&session)).collect();
    assert_eq!(frozen, stopped(all.len()));
    assert!(all.into_iter().all(is_stopped));
}

#[test]
fn a_process_that_keeps_changing_its_pid_is_killed() {
    let mut call = Call::start(
        "hop() { if (($1)); then hop $(($1 - 1)) & else read -t 5 <&3; echo escaped; fi; }; echo $$; hop 300",
    );
    call.printed_pid();
    assert_eq!(call.kill(), 0);
    assert_eq!(call.finish(), "");
}

#[test]
fn other_marks_and_unmarked_processes_are_untouched() {
    let mut call = Call::start(&format!("{VARIABLE}=nested-$$ {WAITER}; true"));
    let mut other = Call::start(&format!("exec {WAITER}"));
    let mut unmarked = Call::start(&format!("exec env -u {VARIABLE} {WAITER}"));
    let bystanders = [call.printed_pid(), other.printed_pid(), unmarked.printed_pid()];
    assert_eq!(freeze(&["", &other.mark[..8], &call.mark], &call.memory), [stopped(0), stopped(0), stopped(1)]);
    assert!(!bystanders.into_iter().any(is_stopped));
    let _input = call.child.stdin.take();
    assert_eq!(call.kill(), 0);
    assert!(bystanders.into_iter().all(is_alive));
}

#[test]
fn a_mark_does_not_claim_the_session_of_the_host_or_of_a_terminal() {
    let mut beside_host = Call::start_with(Command::new("bash").process_group(0), &format!("exec {WAITER}"));
    let mut terminal = Call::start(&format!(
        r#"exec env -u {VARIABLE} PASTED=${VARIABLE} bash -c "{VARIABLE}=\$PASTED sh -c 'echo \$\$; read line'; true" 2>&-"#
    ));
    beside_host.printed_pid();
    terminal.printed_pid();
    // Only looks, so that a mistake here stops nobody.
    let marks = [&*beside_host.mark, &*terminal.mark];
    assert_eq!(alive(&marks, &Memory::default()), [1, 0]);
    assert_eq!(find(&marks[1..], &Memory::default())[0].left_alone.len(), 1);
}

#[test]
fn output_is_whole_after_many_freezes() {
    let mut call = Call::start("echo $$; for i in {1..100}; do /bin/echo $i; done | cat");
    call.printed_pid();
    for _ in 0..10 {
        assert_eq!(call.freeze().running, 0);
        call.thaw();
    }
    assert_eq!(call.finish(), (1..=100).map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn a_shell_with_job_control_does_not_notice() {
    let mut call = Call::start(&format!("set -m; {WAITER}; echo status $?"));
    call.printed_pid();
    for _ in 0..20 {
        assert_eq!(call.freeze(), stopped(2));
        call.thaw();
    }
    writeln!(call.child.stdin.as_ref().unwrap()).unwrap();
    assert_eq!(call.finish(), "status 0\n");
}

#[test]
fn the_marks_alone_are_enough_to_thaw() {
    let mut call = Call::start(&format!("env -i {WAITER}; echo done"));
    call.printed_pid();
    assert_eq!(call.freeze(), stopped(2));
    thaw(&[&call.mark], &Memory::default());
    assert!(!is_stopped(call.pid()));
    assert_eq!(call.finish(), "done\n");
}

#[test]
fn only_what_was_stopped_before_stays_stopped() {
    let mut call = Call::start("sh -c 'echo $$; kill -STOP $$'; true");
    let sleeper = call.printed_pid();
    wait_until(|| is_stopped(sleeper));
    assert_eq!([call.freeze(), call.freeze()], [stopped(2); 2]);
    call.thaw();
    assert!(is_stopped(sleeper) && !is_stopped(call.pid()));
}

#[test]
fn a_frozen_process_uses_no_cpu() {
    let spin = "echo $$; while ((SECONDS < 20)); do :; done";
    let (mut call, mut clock) = (Call::start(spin), Call::start(spin));
    let ticks = |pid| stat(pid)[11..=12].iter().map(|field| field.parse::<u64>().unwrap()).sum::<u64>();
    let (frozen, running) = (call.printed_pid(), clock.printed_pid());
    call.freeze();
    let before = (ticks(frozen), ticks(running));
    wait_until(|| ticks(running) > before.1 + 5);
    assert_eq!(ticks(frozen), before.0);
}

#[test]
fn a_reused_pid_is_not_signalled() {
    let mut call = Call::start(&format!("{WAITER}; echo alive"));
    call.printed_pid();
    let predecessor = system::read(call.pid()).unwrap().identity.predecessor();
    assert!(system::send(predecessor, Signal::Kill).is_ok());
    assert_eq!(call.finish(), "alive\n");
}
