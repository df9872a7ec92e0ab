//! The words after `/pause`: a mode, and clauses that take a value.

use chrono::{Local, TimeZone};

use super::amounts::{self, Budget};
use super::{Command, Mistake, Words, clock, keyword};
use crate::api::Millis;
use crate::api::intent::{Breakpoint, Intent, Limits, Mode, PauseOptions, Reasoning, Strength};
use crate::words;

const BREAKPOINT_TEXT_LIMIT: usize = 1000;

/// Splits off `before <tool> <text>`, which takes the rest of the line as it was typed.
pub fn split_breakpoint(input: &str) -> Result<(&str, Option<Breakpoint>), Mistake> {
    let mut rest = input;
    while let Some((word, after)) = next_word(rest) {
        if keyword(word) == "before" {
            let (tool, text) = next_word(after).ok_or(Mistake::MissingValue("before"))?;
            if text.len() > BREAKPOINT_TEXT_LIMIT {
                return Err(Mistake::TooLong { limit: BREAKPOINT_TEXT_LIMIT });
            }
            let breakpoint = Breakpoint { tool: tool.into(), text: text.trim().into() };
            return Ok((&input[..input.len() - rest.len()], Some(breakpoint)));
        }
        rest = after;
    }
    Ok((input, None))
}

fn next_word(text: &str) -> Option<(&str, &str)> {
    let text = Some(text.trim_start()).filter(|text| !text.is_empty())?;
    Some(text.split_once(char::is_whitespace).unwrap_or((text, "")))
}

pub fn read(typed: &[&str], breakpoint: Option<Breakpoint>, now: Millis) -> Result<(Intent, Words), Mistake> {
    let (mut plain, mut resume_at) = (Vec::new(), None);
    let mut limits = Limits { breakpoints: breakpoint.into_iter().collect(), ..Limits::default() };
    let mut rest = typed;
    while let [word, after @ ..] = rest {
        rest = after;
        let Some(clause) = ["for", "until", "after"].into_iter().find(|clause| *clause == keyword(word)) else {
            plain.push(*word);
            continue;
        };
        let length = rest.iter().position(|word| Command::Pause.keywords().contains(&keyword(word).as_str()));
        let value;
        (value, rest) = rest.split_at(length.unwrap_or(rest.len()));
        if value.is_empty() {
            return Err(Mistake::MissingValue(clause));
        }
        let value = words::fold(&value.join(" "));
        let flawed = |flaw| Mistake::Value { clause, value: words::clip(&value, 40), flaw };
        let earlier = match clause {
            "for" => resume_at.replace(now + amounts::duration(&value).map_err(flawed)?),
            "until" => resume_at
                .replace(clock::next(&value, &Local.timestamp_millis_opt(now as i64).unwrap()).map_err(flawed)?),
            _ => match amounts::budget(&value).map_err(flawed)? {
                Budget::Steps(steps) => limits.steps.replace(steps),
                Budget::Tokens(tokens) => limits.tokens.replace(tokens),
                Budget::Time(time) => limits.until.replace(now + time),
            },
        };
        if earlier.is_some() {
            return Err(Mistake::Twice(clause));
        }
    }

    let given = Words::read(Command::Pause, &plain)?;
    let mode = given.pick([("safe", Mode::Safe), ("freeze", Mode::Freeze), ("force", Mode::Force)]);
    let reason = given.pick([("wait", Reasoning::Wait), ("stop", Reasoning::Stop)]);
    let has_budget = limits.steps.or(limits.tokens).or(limits.until).is_some();
    let later = has_budget.then_some("after").or((!limits.breakpoints.is_empty()).then_some("before"));
    let now_word = ["safe", "freeze", "force", "wait", "stop"].into_iter().find(|word| given.has(word));
    let timed = resume_at.map(|_| if typed.iter().any(|word| keyword(word) == "for") { "for" } else { "until" });
    let intent = match (later, timed) {
        _ if given.has("clear") => match later.or(timed).or(now_word) {
            Some(other) => return Err(Mistake::Conflict("clear", other)),
            None => Intent::ClearLimits,
        },
        (Some(later), Some(timed)) => return Err(Mistake::Conflict(later, timed)),
        (Some("before"), _) if now_word.is_some() => {
            return Err(Mistake::Conflict("before", now_word.unwrap_or_default()));
        }
        // Nobody is there when a budget ends, so it kills nothing unless it was told to.
        (Some(_), None) => Intent::Limit(Limits {
            strength: Strength::of(mode.unwrap_or_default(), reason.unwrap_or_default()),
            ..limits
        }),
        (None, _) => Intent::Pause(PauseOptions { mode, reason, resume_at }),
    };
    Ok((intent, given))
}
