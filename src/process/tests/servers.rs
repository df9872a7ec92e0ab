//! Listeners: which are the task's, and which are left alone. They need tmux, Python and bubblewrap.

use super::*;

const TCP: &str = "socket(); s.bind(('127.0.0.1', 0))";

/// Like `WAITER`, once it has run `before` and listens. The pid goes to descriptor 4.
fn listener(before: &str, socket: &str) -> String {
    format!(
        r#"python3 -Sc "import os; from socket import *
{before}
s = {socket}; s.listen(); os.write(4, b'%d\n' % os.getpid()); os.read(3, 1)""#
    )
}

fn start(script: &str) -> Call {
    Call::start(&format!("exec 4>&1; {script}"))
}

/// It prints its pid, and listens once it has read a line.
fn start_late_listener() -> Call {
    let wait = r"os.write(4, b'%d\n' % os.getpid()); os.read(3, 1)";
    start(&format!("setsid {} >/dev/null; true", listener(wait, TCP)))
}

fn left_alone(call: &Call) -> Vec<Pid> {
    call.find().left_alone.iter().map(|left| left.pid.cast_signed()).collect()
}

#[track_caller]
fn assert_spared(call: &mut Call, pids: &[Pid]) {
    call.freeze();
    assert!(!pids.iter().copied().any(is_stopped));
    terminate(&[&call.mark], Whom::All, &call.memory);
    assert_eq!(call.kill(), 0);
    assert!(pids.iter().copied().all(is_alive) && !is_alive(call.pid()));
}

#[track_caller]
fn assert_owned(mark: &str, memory: &Memory, pid: Pid) {
    assert_eq!(find(&[mark], memory)[0].left_alone, []);
    freeze(&[mark], memory);
    assert!(is_stopped(pid));
    assert_eq!(kill(&[mark], memory), [0]);
    assert!(!is_alive(pid));
}

#[test]
fn a_listener_of_any_kind_that_left_the_session_is_named_and_spared() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().display();
    for (wrapper, socket) in [
        ("", TCP.into()),
        ("", "socket(AF_INET6); s.bind(('::1', 0))".into()),
        ("", format!("socket(AF_UNIX); s.bind(b'{path}/a b\\xff')")),
        ("", "socket(AF_UNIX, SOCK_SEQPACKET); s.bind('')".into()),
        ("bwrap --dev-bind / / --unshare-net", TCP.into()),
    ] {
        let mut call = start(&format!("{wrapper} setsid {} >/dev/null & read line", listener("", &socket)));
        let server = call.printed_pid();
        assert_eq!(left_alone(&call), [server], "{socket}");
        assert_spared(&mut call, &[server]);
        assert_eq!((call.find().running, left_alone(&call)), (0, vec![server]));
    }
}

#[test]
fn a_dev_server_is_the_tasks_after_its_call_has_ended() {
    let mut call = start(&format!("nohup {} >/dev/null 2>&1 &", listener("", TCP)));
    let server = call.printed_pid();
    wait_until(|| !is_alive(call.pid()));
    assert_owned(&call.mark, &call.memory, server);
}

#[test]
fn a_daemon_that_forked_twice_is_spared_after_its_call_has_ended() {
    let daemonize = "os.fork() and os._exit(0); os.setsid(); os.fork() and os._exit(0)";
    let mut call = start(&listener(daemonize, TCP));
    let server = call.printed_pid();
    wait_until(|| !is_alive(call.pid()) && !is_alive(stat(server)[3].parse().unwrap()));
    assert_spared(&mut call, &[server]);
}

#[test]
fn a_process_that_listens_after_it_was_remembered_is_spared() {
    let mut call = start_late_listener();
    let server = call.printed_pid();
    assert_eq!(call.freeze(), stopped(2));
    wake(&[&call.mark], &call.memory);
    writeln!(call.child.stdin.as_ref().unwrap()).unwrap();
    call.printed_pid();
    assert_spared(&mut call, &[server]);
}

#[test]
fn a_process_that_listens_between_the_look_and_the_signal_is_let_go() {
    let mut call = start_late_listener();
    let server = call.printed_pid();
    let mark = call.mark.clone();
    let marks = [&*mark];
    let memory = Memory::default();
    let mut scan = Scan::once(Wanted::Marks(&marks), &memory);
    writeln!(call.child.stdin.as_ref().unwrap()).unwrap();
    call.printed_pid();
    scan.own_parents_first().for_each(|member| member.send(Signal::Stop));
    wait_until(|| is_stopped(server));
    stop(&mut scan);
    assert!(!is_stopped(server) && is_stopped(call.pid()));
}

#[test]
fn a_browser_on_a_pipe_is_the_tasks_even_once_its_starter_has_died() {
    let mut call = start(&format!("exec 5< <(exec setsid {}); read line", listener("", TCP)));
    let browser = call.printed_pid();
    remember(&[&call.mark], &call.memory);
    call.child.kill().unwrap();
    wait_until(|| !is_alive(call.pid()));
    assert_owned(&call.mark, &call.memory, browser);
}

#[test]
fn a_server_that_outlived_its_host_is_the_tasks() {
    let mut call = Call::start_with(
        Command::new("setsid").args(["--fork", "bash"]),
        &format!("exec 4>&1; env -i setsid {WAITER} & exec {}", listener("", TCP)),
    );
    let pids = [call.printed_pid(), call.printed_pid()];
    wait_until(|| !is_alive(call.pid()));
    let later_host = Call::start("read line");
    let memory = || Memory::of_host(later_host.pid());
    assert_eq!(freeze(&[&call.mark], &memory()), [stopped(2)]);

    // The next host finds it frozen, freezes it again, and must still be able to thaw it.
    let memory = memory();
    assert_eq!(find(&[&call.mark], &memory)[0].stopped, 2);
    assert_eq!(freeze(&[&call.mark], &memory), [stopped(2)]);
    thaw(&[&call.mark], &memory);
    assert!(!pids.into_iter().any(is_stopped));
    assert_owned(&call.mark, &memory, pids[0]);
    assert!(!pids.into_iter().any(is_alive));
}

struct Tmux(tempfile::TempDir);

impl Tmux {
    fn socket(&self) -> String {
        format!("{}/socket", self.0.path().display())
    }

    fn run(&self, arguments: &[&str]) {
        Command::new("tmux").args(["-S", &self.socket()]).args(arguments).output().unwrap();
    }

    /// A process in a new window, which ends when the folder goes.
    fn window(&self, name: &str, wrapper: &str) -> Pid {
        let file = self.0.path().join(name);
        let script = "echo $$ > $0; while [ -e $0 ]; do sleep 1; done";
        self.run(&["new-window", "-d", &format!("{wrapper} sh -c '{script}' {}", file.display())]);
        let pid = || fs::read_to_string(&file).ok()?.trim().parse().ok();
        wait_until(|| pid().is_some());
        pid().unwrap()
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.run(&["kill-server"]);
    }
}

#[test]
fn tmux_and_the_work_in_its_windows_are_spared() {
    let tmux = Tmux(tempfile::tempdir().unwrap());
    let mut call = Call::start(&format!(
        "SHELL=/bin/sh tmux -f /dev/null -S {} new-session -d -P -F '#{{pid}}' cat; {WAITER}; true",
        tmux.socket()
    ));
    let (server, waiter) = (call.printed_pid(), call.printed_pid());
    let window = tmux.window("user", "exec");
    let of_other_task = tmux.window("task", &format!("exec env {VARIABLE}=other-{}", call.mark));
    let detached = tmux.window("detached", "trap '' HUP; exec setsid --fork");
    wait_until(|| left_alone(&call) == [server, detached]);

    let other_mark = format!("other-{}", call.mark);
    assert_eq!(kill(&[&other_mark], &call.memory), [0]);
    assert_spared(&mut call, &[server, window, of_other_task, detached]);
    assert!(!is_alive(waiter));

    tmux.run(&["kill-server"]);
    wait_until(|| !is_alive(server) && !is_alive(window));
    assert_spared(&mut call, &[detached]);
}
