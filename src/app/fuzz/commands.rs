use fastrand::Rng;
use tempfile::TempDir;

use super::mangle::{self, pick};
use super::{NOW, app_in, for_each_seed};
use crate::api::host::Event;
use crate::api::intent::Intent;
use crate::grammar::{self, Command, LONGEST_DAYS};
use crate::text::Lang;

const LINES: &str = "safe stop all|freeze for 1h 30|force after 200,000 tokens|after 20 steps after 1.5h|\
    until 6:30 p.m.|until 下午6点半|for 1小时30分|after 20万 个 token|before bash git push|clear|confirm skip|\
    step rerun|kill all|output bash-1|status|until 24:00|for 30 days|";
const WORDS: &str = "for until after before all clear pause jobs -- 0 00 12 59 60 999999999999999999999 0.0001 \
    , . : _ ' k m h d s am pm 点 分 半 晚上 中午 steps and ３０ ½ ² ㎳ İ ß ﷺ \u{301} \u{200b} \u{202e}";

fn line(random: &mut Rng) -> String {
    let (lines, words): (Vec<_>, Vec<_>) = (LINES.split('|').collect(), WORDS.split(' ').collect());
    let mut typed: Vec<_> = pick(random, &lines).split(' ').collect();
    for _ in 0..random.usize(..4) {
        let at = random.usize(..=typed.len());
        let replaced = at..typed.len().min(at + random.usize(..2));
        typed.splice(replaced, (random.u8(..4) > 0).then(|| pick(random, &words)));
    }
    let spaced: String =
        typed.iter().flat_map(|word| [*word, pick(random, &[" ", " ", " ", "", "\u{3000}\n"])]).collect();
    if random.u8(..4) == 0 { String::from_utf8_lossy(&mangle::bytes(random, spaced.into())).into() } else { spaced }
}

fn command(random: &mut Rng) -> Command {
    if random.bool() { Command::Pause } else { pick(random, &[&Command::SHORT[..], &[Command::TaskControl]].concat()) }
}

#[test]
fn what_a_command_is_taken_to_mean_is_within_its_limits() {
    let is_ahead = |at| (NOW + 1..=NOW + LONGEST_DAYS * 86_400_000).contains(&at);
    for_each_seed(20_000, |random| {
        let line = line(random);
        let Ok(parsed) = grammar::parse(command(random), &line, NOW) else { return false };
        let is_sound = match &parsed.intent {
            Intent::Pause(options) => options.resume_at.is_none_or(is_ahead),
            Intent::Limit(limits) => {
                limits.until.is_none_or(is_ahead)
                    && ![limits.steps, limits.tokens].contains(&Some(0))
                    && limits.breakpoints.iter().all(|it| !it.tool.is_empty() && line.trim_end().ends_with(&it.text))
            }
            _ => true,
        };
        assert!(is_sound, "{line:?} is {parsed:?}");
        true
    });
}

#[test]
fn a_refused_command_gets_a_short_answer_and_changes_nothing() {
    let folder = TempDir::new().unwrap();
    for_each_seed(3000, |random| {
        let mut app = app_in(folder.path());
        app.preferences.ambient_lang = pick(random, &[Lang::En, Lang::Zh]);
        app.event("task", Event::Loaded { parent: None, inbox: Vec::new() });
        app.event("task", Event::Running { owner: None });
        let before = app.state_of("task").view;
        let (command, line) = (command(random), line(random));
        app.command("task", command, &line);
        // The writes are never made, so an answer that waits for one comes with the release.
        let mut answers = app.serve(false);
        app.release();
        answers.extend(app.serve(false));
        let [answer] = &answers[..] else { panic!("{line:?} got {answers:?}") };
        let is_refused = answer.contains(r#""kind":"error""#);
        assert!(answer.chars().count() < 1000 && !answer.contains(r#""text":"""#), "{line:?} got {answer}");
        assert!(!is_refused || app.state_of("task").view == before, "{line:?} changed the task");
        !is_refused
    });
}
