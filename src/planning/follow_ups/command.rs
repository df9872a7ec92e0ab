//! `/tasks`.

use super::api::FollowUpsAction;
use super::{act, stored, text};
use crate::api::SessionId;
use crate::planning::runs::removal::{self, Consent};
use crate::planning::text::set_aside;
use crate::planning::{Context, Result, runs};
use crate::text::{Lang, mistakes};
use crate::words;

pub use super::text::description;

pub const NAME: &str = "tasks";
pub const HINT: &str = "[generate [turn] | start <turn> <taskId> | start-all [turn] | new <prompt> | list | remove <branch> [confirm] | restore <branch>]";
const VERBS: [&str; 7] = ["generate", "start", "start-all", "new", "list", "remove", "restore"];

#[derive(Debug, PartialEq)]
enum Order<'a> {
    Act(FollowUpsAction),
    List,
    Remove(&'a str, Consent),
    Restore(&'a str),
}

/// What follows `tasks` in `/task-control tasks …`.
pub fn within_long_form(input: &str) -> Option<&str> {
    let (word, rest) = first_word(input);
    (word == NAME).then_some(rest)
}

pub fn run(cx: Context, session: &str, input: &str) -> Result<String> {
    let before = stored::read(cx, session)?;
    if before.problem.is_some() || before.set_aside.is_some() {
        stored::change(cx, session, &mut |it| (it.problem, it.set_aside) = (None, None))?;
    }
    let with_notice = |text: String| match &before.set_aside {
        Some(path) => format!("{text}\n{}", set_aside(cx.lang, path)),
        None => text,
    };
    let outcome =
        parse(cx.lang, input).map_err(|cause| text::misread(cx, &cause, HINT)).and_then(|order| match order {
            Order::Act(action) => act(cx, session, action),
            Order::List => list(cx, session),
            Order::Remove(branch, consent) => removal::remove(cx, &task_on(cx, session, branch)?, consent),
            Order::Restore(branch) => removal::restore(cx, &task_on(cx, session, branch)?),
        });
    // DSH 0.2 folds a command's reply away, so the page shows a refusal too.
    let show = |error: &String| drop(stored::change(cx, session, &mut |it| it.problem = Some(error.clone())));
    outcome.map(with_notice).map_err(with_notice).inspect_err(show)
}

fn parse(lang: Lang, input: &str) -> Result<Order<'_>> {
    let (verb, rest) = first_word(input);
    let verb = verb.replace('_', "-").replace("startall", "start-all");
    let (verb, rest) = match first_word(rest) {
        (all, rest) if verb == "start" && all == "all" => ("start-all", rest),
        _ => (verb.as_str(), rest),
    };
    let number = |word: &str| {
        let number = words::fold(word).trim_start_matches('#').parse::<u32>().ok();
        number.ok_or_else(|| text::not_a_number(lang, word))
    };
    let numbers = || rest.split_whitespace().take(3).map(number).collect::<Result<Vec<_>>>();
    let wrong_count = || Err(text::wrong_count(lang, verb));
    let action = match verb {
        "" => FollowUpsAction::Generate { turn: None },
        "new" => FollowUpsAction::New { prompt: rest.into() },
        "list" if rest.is_empty() => return Ok(Order::List),
        "list" | "remove" | "restore" => {
            return match (verb, &rest.split_whitespace().take(3).collect::<Vec<_>>()[..]) {
                ("remove", [branch]) => Ok(Order::Remove(branch, Consent::Nothing)),
                ("remove", [branch, word]) if first_word(word).0 == "confirm" => {
                    Ok(Order::Remove(branch, Consent::LargeIgnoredFolders))
                }
                ("restore", [branch]) => Ok(Order::Restore(branch)),
                _ => Err(text::wrong_count(lang, verb)),
            };
        }
        "generate" | "start" | "start-all" => match (verb, &numbers()?[..]) {
            ("generate", turn @ ([] | [_])) => FollowUpsAction::Generate { turn: turn.first().copied() },
            ("start-all", turn @ ([] | [_])) => FollowUpsAction::StartAll { turn: turn.first().copied() },
            ("start", &[turn, task_id]) => FollowUpsAction::Start { turn, task_id },
            _ => return wrong_count(),
        },
        _ => return Err(mistakes::unknown_word(lang, verb, words::nearest(verb, VERBS))),
    };
    Ok(Order::Act(action))
}

/// The first word, folded and with no leading dashes, and the rest as it was typed.
fn first_word(input: &str) -> (String, &str) {
    let mut rest = input.trim();
    loop {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let word = words::fold(words::cut(word, 40).0).trim_start_matches('-').to_string();
        rest = after.trim_start();
        if !word.is_empty() || rest.is_empty() {
            return (word, rest);
        }
    }
}

fn list(cx: Context, session: &str) -> Result<String> {
    let stored = stored::read(cx, session)?;
    let mut lines = Vec::from_iter(stored.current().map(|it| text::suggestions(cx, it)));
    for run in stored.started.iter().filter_map(|started| runs::view(cx, &started.session).transpose()) {
        let run = run?;
        lines.push(text::run(cx.lang, &run, cx.dsh.activity(&run.session_id)?.is_busy));
    }
    Ok(if lines.is_empty() { text::none_suggested(cx, None) } else { lines.join("\n") })
}

fn task_on(cx: Context, session: &str, branch: &str) -> Result<SessionId> {
    let prefixed = format!("{}{branch}", cx.settings.follow_ups.worktree_prefix.trim());
    let names = [branch, &prefixed, &prefixed.replace('/', "-")].map(words::fold);
    runs::on_branch(cx, session, &names)?.ok_or_else(|| text::no_such_branch(cx, branch))
}

#[cfg(test)]
mod tests {
    use super::FollowUpsAction::{Generate, New, Start, StartAll};
    use super::*;

    #[test]
    fn commands_are_read_as_people_type_them() {
        for (input, action) in [
            (" ", Generate { turn: None }),
            ("GENERATE #3", Generate { turn: Some(3) }),
            ("ｓｔａｒｔ　２　１", Start { turn: 2, task_id: 1 }),
            ("--start-all", StartAll { turn: None }),
            ("start All 4", StartAll { turn: Some(4) }),
            ("-- new  Fix ＩＴ\n  --now", New { prompt: "Fix ＩＴ\n  --now".into() }),
        ] {
            assert_eq!(parse(Lang::En, input), Ok(Order::Act(action)));
        }
        assert_eq!(parse(Lang::En, "remove confirm"), Ok(Order::Remove("confirm", Consent::Nothing)));
        assert_eq!(parse(Lang::En, "remove a --Confirm"), Ok(Order::Remove("a", Consent::LargeIgnoredFolders)));
        assert_eq!(within_long_form(" Tasks new x"), Some("new x"));
        assert_eq!(within_long_form("pause before tasks"), None);
    }

    #[test]
    fn a_mistake_is_named_and_starts_nothing() {
        for (input, named) in [
            ("strat 1 2", "\"start\"?"),
            ("start 1", "\"start\""),
            ("start-all 1 2", "\"start-all\""),
            ("start 1 two", "\"two\""),
            ("remove one two", "\"remove\""),
            ("restore", "\"restore\""),
            ("fix the bug", "\"fix\""),
        ] {
            assert!(parse(Lang::En, input).is_err_and(|error| error.contains(named)), "{input}");
        }
    }

    #[test]
    fn only_the_word_start_starts_a_suggestion() {
        let pieces = ["start", "all", "-", " ", "1", "99999999999", "#", "　", "é", "new", "\n", "generate", "-1"];
        let mut random = fastrand::Rng::with_seed(11);
        for _ in 0..20_000 {
            let input: String = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            if let Ok(Order::Act(Start { .. } | StartAll { .. })) = parse(Lang::Zh, &input) {
                assert!(first_word(&input).0.starts_with("start"), "{input:?}");
            }
        }
    }
}
