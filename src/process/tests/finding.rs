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
