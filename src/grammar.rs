//! Reads a slash command.

use crate::api::intent::{CancelOptions, Choice, Intent, Mode, PauseOptions, Reasoning, ResumeOptions};
use crate::words;

const LENGTH_LIMIT: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Pause,
    Resume,
    Cancel,
    TaskControl,
}

#[derive(Debug, PartialEq)]
pub struct Parsed {
    pub intent: Intent,
    pub all: bool,
}

#[derive(Debug, PartialEq)]
pub struct Error {
    /// The command whose usage helps.
    pub command: Command,
    pub mistake: Mistake,
}

#[derive(Debug, PartialEq)]
pub enum Mistake {
    Unknown { word: String, nearest: Option<&'static str> },
    Conflict(&'static str, &'static str),
    TooLong { limit: usize },
}

const CONFLICTS: [(&str, &str); 4] = [("safe", "force"), ("wait", "stop"), ("force", "wait"), ("rerun", "skip")];

impl Command {
    pub const SHORT: [Self; 3] = [Self::Pause, Self::Resume, Self::Cancel];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pause => "pause",
            Self::Resume => "resume",
            Self::Cancel => "cancel",
            Self::TaskControl => "task-control",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Pause => "[safe [wait|stop] | force] [all]",
            Self::Resume => "[confirm] [rerun|skip] [all]",
            Self::Cancel => "[clear] [all]",
            Self::TaskControl => "[status | pause … | resume … | cancel …]",
        }
    }

    fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Pause => &["safe", "force", "wait", "stop", "all"],
            Self::Resume => &["confirm", "rerun", "skip", "all"],
            Self::Cancel => &["clear", "all"],
            Self::TaskControl => &["status", "pause", "resume", "cancel"],
        }
    }
}

pub fn parse(command: Command, input: &str) -> Result<Parsed, Error> {
    if input.len() > LENGTH_LIMIT {
        return Err(Error { command, mistake: Mistake::TooLong { limit: LENGTH_LIMIT } });
    }
    let mut typed: Vec<_> = input.split_whitespace().filter(|word| *word != "--").collect();
    let command = match command {
        Command::TaskControl => take_subcommand(&mut typed).unwrap_or(command),
        short => short,
    };
    let known = |word: &&str| {
        let found = command.keywords().iter().copied().find(|known| *known == keyword(word));
        found.ok_or_else(|| Mistake::Unknown {
            word: words::clip(word, 40),
            nearest: words::nearest(&keyword(word), command.keywords().iter().copied()),
        })
    };
    let given = typed.iter().map(known).collect::<Result<Vec<_>, _>>().map_err(|mistake| Error { command, mistake })?;
    let has = |word: &str| given.contains(&word);
    if let Some((first, second)) = CONFLICTS.into_iter().find(|(first, second)| has(first) && has(second)) {
        return Err(Error { command, mistake: Mistake::Conflict(first, second) });
    }
    let intent = match command {
        Command::Pause => Intent::Pause(PauseOptions {
            mode: has("safe").then_some(Mode::Safe).or(has("force").then_some(Mode::Force)),
            reason: has("wait").then_some(Reasoning::Wait).or(has("stop").then_some(Reasoning::Stop)),
        }),
        Command::Resume => Intent::Resume(ResumeOptions {
            confirm: has("confirm").then_some(true),
            choice: has("rerun").then_some(Choice::Rerun).or(has("skip").then_some(Choice::Skip)),
            choices: None,
        }),
        Command::Cancel => Intent::Cancel(CancelOptions { clear: has("clear").then_some(true) }),
        Command::TaskControl => Intent::Status,
    };
    Ok(Parsed { intent, all: has("all") })
}

fn take_subcommand(typed: &mut Vec<&str>) -> Option<Command> {
    let named =
        |word: &str| Command::SHORT.into_iter().find(|short| short.name() == keyword(word).trim_start_matches('/'));
    let (position, command) = typed.iter().enumerate().find_map(|(position, word)| Some((position, named(word)?)))?;
    typed.remove(position);
    Some(command)
}

/// Phones and word processors turn `--` into a dash.
fn keyword(word: &str) -> String {
    words::fold(word).trim_start_matches(['-', '–', '—']).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mistake(command: Command, input: &str) -> Mistake {
        parse(command, input).unwrap_err().mistake
    }

    #[test]
    fn a_typo_is_refused_with_the_nearest_word() {
        assert_eq!(
            mistake(Command::Resume, "confirm skpi"),
            Mistake::Unknown { word: "skpi".into(), nearest: Some("skip") }
        );
        assert_eq!(
            mistake(Command::Pause, "--FROCE"),
            Mistake::Unknown { word: "--FROCE".into(), nearest: Some("force") }
        );
        assert_eq!(
            mistake(Command::TaskControl, "puase"),
            Mistake::Unknown { word: "puase".into(), nearest: Some("pause") }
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
        assert!(
            matches!(mistake(Command::TaskControl, "pause cancel"), Mistake::Unknown { word, .. } if word == "cancel")
        );
    }

    #[test]
    fn an_oversized_command_is_refused() {
        assert_eq!(mistake(Command::Pause, &"safe ".repeat(20_000)), Mistake::TooLong { limit: LENGTH_LIMIT });
    }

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
            let mut clean: Vec<_> = command.keywords().iter().copied().filter(|_| random.bool()).collect();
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
}
