use super::*;

fn planned() -> Call {
    Call::planned(Arc::new(ToolCall { name: "bash".into(), arguments: "{}".into(), call_id: "call".into() }), 0)
}

fn pass(call: &mut Call) -> Option<Verdict> {
    call.pass(&Io::default())
}

fn through_gates(count: usize) -> Call {
    let mut call = planned();
    (0..count).for_each(|_| assert_eq!(pass(&mut call), Some(Verdict::Pass)));
    call
}

fn interrupted() -> Call {
    let mut call = through_gates(2);
    call.kill();
    assert_eq!(call.end(true, false, &Io::default()), Ended::Interrupted);
    call
}

fn answered(gates: usize, answer: Answer) -> Call {
    let mut call = through_gates(gates);
    call.ask();
    call.take_answer(Some(answer));
    call
}

fn restarted(call: &Call) -> Call {
    Call::from_stored(call.stored(true), 0)
}

fn is_skip(verdict: Option<Verdict>, words: &str) -> bool {
    matches!(verdict, Some(Verdict::Skip { reason }) if reason.contains(words))
}

#[test]
fn an_interrupted_call_waits_for_a_choice_and_then_runs_again() {
    let mut call = interrupted();
    assert_eq!(pass(&mut call), None);
    call.decide(Decision::Covered(Choice::Rerun));
    assert_eq!(pass(&mut call), Some(Verdict::Rerun));
}

#[test]
fn a_result_that_came_before_the_kill_is_kept() {
    let mut call = through_gates(2);
    call.kill();
    assert_eq!(call.end(false, false, &Io::default()), Ended::Finished);
}

#[test]
fn a_skip_says_whether_the_call_had_started() {
    for (mut call, words) in [(planned(), "had not started"), (interrupted(), "had started")] {
        call.decide(Decision::Named(Choice::Skip));
        assert!(is_skip(pass(&mut call), words));
    }
}

#[test]
fn only_naming_a_call_replaces_its_choice() {
    let mut call = interrupted();
    call.decide(Decision::Named(Choice::Skip));
    call.decide(Decision::Covered(Choice::Rerun));
    assert!(call.is_skipped());
    call.decide(Decision::Named(Choice::Rerun));
    call.decide(Decision::Covered(Choice::Skip));
    assert_eq!(call.choice(), Some(Choice::Rerun));
}

#[test]
fn a_message_skips_even_a_call_that_was_set_to_run() {
    let mut call = planned();
    call.decide(Decision::Named(Choice::Rerun));
    call.decide(Decision::Redirected);
    assert!(is_skip(pass(&mut call), "new message"));
}

#[test]
fn a_choice_to_run_is_used_up_by_running() {
    let mut call = interrupted();
    call.decide(Decision::Named(Choice::Rerun));
    pass(&mut call);
    call.kill();
    call.end(true, false, &Io::default());
    assert_eq!(pass(&mut call), None);
}

#[test]
fn a_choice_from_before_a_breakpoint_does_not_pass_it() {
    let mut call = planned();
    call.decide(Decision::Named(Choice::Rerun));
    assert!(call.meet_breakpoint());
    assert_eq!(pass(&mut call), None);
    call.decide(Decision::Named(Choice::Rerun));
    assert!(!call.meet_breakpoint());
    assert_eq!(pass(&mut call), Some(Verdict::Pass));
}

#[test]
fn a_skip_a_breakpoint_and_an_answer_survive_a_restart() {
    let mut call = planned();
    call.meet_breakpoint();
    call.decide(Decision::Named(Choice::Skip));
    assert!(restarted(&call).is_skipped() && restarted(&call).is_at_breakpoint());
    assert_eq!(restarted(&answered(2, Answer::Text("Blue".into()))).standing(), Standing::Answered("Blue"));
}

#[test]
fn a_rejected_call_is_never_offered_to_run() {
    let mut call = answered(1, Answer::Rejected);
    assert!(!call.is_held() && !restarted(&call).is_held());
    pass(&mut call);
    assert!(!call.is_held());
    assert_eq!(restarted(&call).standing(), Standing::Rejected);
}

#[test]
fn skipping_an_approved_call_withholds_the_approval() {
    let mut call = answered(2, Answer::Approved);
    assert_eq!((call.is_held(), call.choice()), (true, Some(Choice::Rerun)));
    call.decide(Decision::Named(Choice::Skip));
    assert!(is_skip(pass(&mut call), "had not started"));
    assert!(matches!(call.end(true, false, &Io::default()), Ended::Skipped(_)));
}

#[test]
fn a_call_that_no_pause_holds_is_recorded_as_started() {
    assert_eq!([true, false].map(|is_held| planned().stored(is_held).state), [StoredState::Held, StoredState::Started]);
}

#[test]
fn a_wait_for_news_is_never_killed_and_begins_anew_once_a_pause_has_held_it_up() {
    let tool = ToolCall { name: "wait_agent".into(), arguments: "{}".into(), call_id: "call".into() };
    let mut call = Call::planned(Arc::new(tool), 0);
    assert_eq!([pass(&mut call), pass(&mut call)], [Some(Verdict::Pass), Some(Verdict::Pass)]);
    assert!(call.waits_for_news() && !call.can_be_killed() && !call.is_held_up());
    call.hold_up();
    assert!(call.is_held_up() && !call.needs_consent() && !restarted(&call).needs_consent());
    assert_eq!(pass(&mut call), Some(Verdict::Rerun));
    assert!(call.waits_for_news() && !call.is_held_up());
}
