//! The steps of a polite end: `remember`, `terminate`, `alive`.

use super::*;

/// Prints its pid, then its name when it gets TERM. A line of input ends it.
fn trapper(name: &str) -> String {
    format!(r#"bash -c 'trap "echo {name}; exit" TERM; echo $$; read line <&3'"#)
}

#[test]
fn terminate_lets_a_frozen_command_run_its_trap() {
    let mut call = Call::start(&format!("exec {}", trapper("cleaned")));
    call.printed_pid();
    call.freeze();
    assert_eq!(alive(&[&call.mark, "other"], &call.memory), [1, 0]);
    terminate(&[&call.mark], Whom::All, &call.memory);
    wait_until(|| alive(&[&call.mark], &call.memory) == [0]);
    assert_eq!(call.finish(), "cleaned\n");
    assert!(call.memory.notes().is_empty());
}

#[test]
fn only_those_noted_outside_the_group_count_as_escaped() {
    let mut call = Call::start(&format!(
        "exec 2>/dev/null; {} & setsid {} & set -m; {} & trap 'setsid {} & wait' USR1; echo $$; wait",
        trapper("group"),
        trapper("session"),
        trapper("job"),
        WAITER.replace('\'', "\"").replace('$', "\\$"),
    ));
    let mut pids = [(); 4].map(|()| call.printed_pid()).to_vec();
    remember(&[&call.mark], &call.memory);
    rustix::process::kill_process(rustix::process::Pid::from_child(&call.child), rustix::process::Signal::USR1)
        .unwrap();
    pids.push(call.printed_pid());
    freeze(&[&call.mark], &Memory::default());
    terminate(&[&call.mark], Whom::Escaped, &call.memory);
    let mut ended: Vec<_> = call.output.by_ref().lines().take(2).map(Result::unwrap).collect();
    ended.sort();
    assert_eq!(ended, ["job", "session"]);
    wait_until(|| pids.iter().filter(|pid| is_alive(**pid)).count() == 3);
    assert!(is_alive(pids[4]) && !pids.into_iter().any(is_stopped));
    assert_eq!(call.finish(), "");
}
