use super::*;
use crate::api::intent::{Breakpoint, Limits, Mode, PauseOptions, Strength};

fn parse(command: Command, input: &str) -> Result<Parsed, Error> {
    super::parse(command, input, 1000)
}

fn intent(command: Command, input: &str) -> Intent {
    parse(command, input).unwrap().intent
}

fn mistake(command: Command, input: &str) -> Mistake {
    parse(command, input).unwrap_err().mistake
}

#[test]
fn a_typo_is_refused_with_the_nearest_word() {
    assert_eq!(
        mistake(Command::Resume, "confirm skpi"),
        Mistake::Unknown { word: "skpi".into(), nearest: Some("skip".into()) }
    );
    assert_eq!(
        mistake(Command::Pause, "--FROCE"),
        Mistake::Unknown { word: "--FROCE".into(), nearest: Some("force".into()) }
    );
    assert_eq!(
        mistake(Command::TaskControl, "puase"),
        Mistake::Unknown { word: "puase".into(), nearest: Some("pause".into()) }
    );
}

#[test]
fn contradictions_are_refused() {
    assert_eq!(mistake(Command::Resume, "skip rerun"), Mistake::Conflict("rerun", "skip"));
    assert_eq!(mistake(Command::Pause, "force safe"), Mistake::Conflict("safe", "force"));
    assert_eq!(mistake(Command::Pause, "wait force"), Mistake::Conflict("force", "wait"));
}

#[test]
fn a_second_subcommand_is_refused() {
    assert!(matches!(mistake(Command::TaskControl, "pause cancel"), Mistake::Unknown { word, .. } if word == "cancel"));
}

#[test]
fn an_oversized_command_is_refused() {
    assert_eq!(mistake(Command::Pause, &"safe ".repeat(20_000)), Mistake::TooLong { limit: LENGTH_LIMIT });
}

const CLAUSES: [&str; 4] = ["for", "until", "after", "before"];

fn as_people_type(word: &str, random: &mut fastrand::Rng) -> String {
    let full_width = |c: char| char::from_u32(c as u32 + 0xFEE0).unwrap();
    let lead = ["", "", "--", "－－", "—"][random.usize(..5)];
    let letters = word.chars().map(|c| {
        let c = if random.bool() { c.to_ascii_uppercase() } else { c };
        if random.bool() { full_width(c) } else { c }
    });
    format!("{lead}{}{}", letters.collect::<String>(), [" ", "\t", "\u{3000}", "\r\n", "\u{a0}"][random.usize(..5)])
}

#[test]
fn order_case_width_and_the_long_form_do_not_matter() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let command = Command::SHORT[random.usize(..3)];
        let mut clean: Vec<_> =
            command.keywords().iter().copied().filter(|word| !CLAUSES.contains(word) && random.bool()).collect();
        let expected = parse(command, &clean.join(" "));
        let long = random.bool();
        clean.extend(long.then(|| command.name()));
        random.shuffle(&mut clean);
        let typed: String = clean.iter().map(|word| as_people_type(word, &mut random)).collect();
        assert_eq!(parse(if long { Command::TaskControl } else { command }, &typed), expected, "{typed:?}");
    }
}

#[test]
fn a_command_with_any_unknown_word_is_refused() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let noise: String = (0..random.usize(1..12)).map(|_| random.char('\u{100}'..)).collect();
        let command = Command::SHORT[random.usize(..3)];
        assert!(parse(command, &format!("all x{noise}")).is_err(), "{noise:?}");
    }
}

#[test]
fn clauses_take_their_values_in_any_place() {
    let timed =
        Intent::Pause(PauseOptions { mode: Some(Mode::Freeze), reason: None, resume_at: Some(1000 + 1_800_000) });
    for input in ["freeze for 30m", "FOR ３０ min --freeze", "for 30分钟 freeze"] {
        assert_eq!(intent(Command::Pause, input), timed, "{input}");
    }
    let limits = Limits { steps: Some(20), tokens: Some(200_000), strength: Strength::Force, ..Limits::default() };
    assert_eq!(intent(Command::TaskControl, "after 20 steps pause after 200K tokens force"), Intent::Limit(limits));
}

#[test]
fn a_breakpoints_text_is_kept_as_typed() {
    let breakpoint = Breakpoint { tool: "Bash".into(), text: "git  PUSH --force all".into() };
    let expected =
        Parsed { intent: Intent::Limit(Limits { breakpoints: vec![breakpoint], ..Limits::default() }), all: false };
    assert_eq!(parse(Command::TaskControl, " pause --Before Bash git  PUSH --force all\r\n"), Ok(expected));
}

#[test]
fn clauses_that_do_not_go_together_are_refused() {
    assert_eq!(mistake(Command::Pause, "for 5m until 18:00"), Mistake::Twice("until"));
    assert_eq!(mistake(Command::Pause, "for 5m after 3 steps"), Mistake::Conflict("after", "for"));
    assert_eq!(mistake(Command::Pause, "clear force"), Mistake::Conflict("clear", "force"));
    assert_eq!(mistake(Command::Pause, "for force"), Mistake::MissingValue("for"));
    assert_eq!(mistake(Command::Pause, "before "), Mistake::MissingValue("before"));
    assert!(matches!(mistake(Command::Cancel, "before bash"), Mistake::Unknown { .. }));
}

#[test]
fn a_job_command_takes_one_verb_and_one_id() {
    assert_eq!(
        intent(Command::Jobs, "Bash-1 KILL"),
        Intent::Jobs(JobsRequest::Act(JobAction::Kill, Some("Bash-1".into())))
    );
    assert_eq!(
        parse(Command::Jobs, "kill all"),
        Ok(Parsed { intent: Intent::Jobs(JobsRequest::Act(JobAction::Kill, None)), all: false })
    );
    assert_eq!(mistake(Command::Jobs, "kill"), Mistake::MissingValue("kill"));
    assert_eq!(
        mistake(Command::Jobs, "kil bash-1"),
        Mistake::Unknown { word: "kil".into(), nearest: Some("kill".into()) }
    );
}
