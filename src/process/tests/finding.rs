//! What `find` tells.

use std::time::SystemTime;

use super::*;

#[test]
fn find_describes_each_mark_with_a_prefix() {
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
    let before = now();
    let mut calls = [(); 3].map(|()| Call::start(&format!("{WAITER}; true")));
    for call in &mut calls {
        call.printed_pid();
    }
    calls[1].freeze();
    let found = find(&[&calls[0].mark[..16], &calls[1].mark[..16]], &Memory::default());
    let of = |call: &Call| found.iter().find(|found| found.mark == call.mark).map(|its| (its.running, its.stopped));
    assert_eq!(calls.each_ref().map(of), [Some((2, 0)), Some((0, 2)), None]);
    assert_eq!(found[0].label, format!("bash -c exec 3<&0; {WAITER}; true"));
    // The kernel counts in hundredths of a second.
    assert!((before - 1000..now() + 1000).contains(&calls[0].find().started_at));
    assert_eq!(find(&[], &Memory::default()), []);
}

#[test]
fn a_label_is_one_short_line_without_the_sandbox() {
    assert_eq!(found::label(b"/usr/bin/bwrap\0--dev\0/dev\0--\0bash\0-c\0a\n\x1b[2J -- b\0"), "bash -c a [2J -- b");
    assert_eq!(found::label(b"git\0log\0--\0\xff\0\0\0"), "git log -- \u{fffd}");
    assert_eq!(found::label("字".repeat(300).as_bytes()), "字".repeat(200));
}

/// As on macOS, where the system's own programs show no environment.
mod hidden {
    use super::*;

    fn now() -> u64 {
        crate::store::millis(SystemTime::now())
    }

    fn launch(script: &str, folder: &tempfile::TempDir) -> Call {
        let mut call = Call::start_with(Command::new("setsid").args(["env", "-i", "bash"]), script);
        call.memory = Memory::keeping_launches_in(folder.path().into());
        call.memory.launches().begin(call.mark.clone(), call.pid(), now());
        call
    }

    #[test]
    fn a_command_is_proved_by_its_launch_and_its_neighbour_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let mut calls = [(); 2].map(|()| launch("(exec -c sh -c 'echo $$; read line <&3'); true", &folder));
        let children = calls.each_mut().map(Call::printed_pid);
        assert_eq!(freeze(&[&calls[0].mark], &Memory::default()), [stopped(0)]);
        assert_eq!(calls[0].freeze(), stopped(2));
        assert_eq!(children.map(is_stopped), [true, false]);
    }

    #[test]
    fn what_it_left_behind_is_proved_by_its_session_for_a_later_host_too() {
        let folder = tempfile::tempdir().unwrap();
        let mut call = launch("exec -c sh -c 'echo $$; read line <&3' &", &folder);
        let (orphan, _input) = (call.printed_pid(), call.child.stdin.take());
        call.child.wait().unwrap();
        call.memory.launches().end(call.pid(), now());
        assert_eq!(call.freeze(), stopped(1));

        let later = Memory::keeping_launches_in(folder.path().into());
        assert_eq!(find(&[&call.mark], &later)[0].stopped, 1);
        assert_eq!(kill(&[&call.mark], &later), [0]);
        assert!(!is_alive(orphan));
        assert_eq!(find(&[&call.mark], &later), []);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn a_later_session_with_the_same_pid_is_a_strangers() {
        let folder = tempfile::tempdir().unwrap();
        let mut stranger = launch("echo $$; read line <&3", &folder);
        let memory = Memory::default();
        memory.launches().begin("old".into(), stranger.printed_pid(), now() - 60_000);
        memory.launches().end(stranger.pid(), now() - 50_000);
        assert_eq!(freeze(&["old"], &memory), [stopped(0)]);
    }
}
