//! Reads a slash command.

mod amounts;
mod clock;
mod pause;
#[cfg(test)]
mod tests;

pub use self::amounts::{Flaw, LONGEST_DAYS};
use crate::api::Millis;
use crate::api::intent::{CancelOptions, Choice, Intent, JobAction, JobsRequest, ResumeOptions};
use crate::words;

const LENGTH_LIMIT: usize = 64 * 1024;

const CONFLICTS: [(&str, &str); 7] = [
    ("safe", "force"),
    ("safe", "freeze"),
    ("freeze", "force"),
    ("wait", "stop"),
    ("force", "wait"),
    ("freeze", "stop"),
    ("rerun", "skip"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Pause,
    Resume,
    Cancel,
    Jobs,
    TaskControl,
}

#[derive(Debug, PartialEq)]
pub struct Parsed {
    pub intent: Intent,
    /// For every task.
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
    Unknown { word: String, nearest: Option<String> },
    UnknownTool { name: String, nearest: Option<String> },
    Conflict(&'static str, &'static str),
    Twice(&'static str),
    MissingValue(&'static str),
    Value { clause: &'static str, value: String, flaw: Flaw },
    TooLong { limit: usize },
}

impl Command {
    pub const SHORT: [Self; 4] = [Self::Pause, Self::Resume, Self::Cancel, Self::Jobs];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pause => "pause",
            Self::Resume => "resume",
            Self::Cancel => "cancel",
            Self::Jobs => "jobs",
            Self::TaskControl => "task-control",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Pause => {
                "[safe [wait|stop] | freeze | force] [all] \
                 [for 30m | until 18:00 | after 20 steps | before <tool> [text] | clear]"
            }
            Self::Resume => "[confirm] [rerun|skip] [step] [all]",
            Self::Cancel => "[clear] [all]",
            Self::Jobs => "[output <id> | kill <id>|all | freeze <id>|all | thaw <id>|all]",
            Self::TaskControl => "[status | pause … | resume … | cancel … | jobs … | tasks … | doctor | debug]",
        }
    }

    fn keywords(self) -> &'static [&'static str] {
        match self {
            Self::Pause => {
                &["safe", "freeze", "force", "wait", "stop", "all", "clear", "for", "until", "after", "before"]
            }
            Self::Resume => &["confirm", "rerun", "skip", "step", "all"],
            Self::Cancel => &["clear", "all"],
            Self::Jobs => &["list", "output", "kill", "freeze", "thaw"],
            Self::TaskControl => &["status", "doctor", "debug", "pause", "resume", "cancel", "jobs"],
        }
    }
}

pub fn parse(command: Command, input: &str, now: Millis) -> Result<Parsed, Error> {
    if input.len() > LENGTH_LIMIT {
        return Err(Error { command, mistake: Mistake::TooLong { limit: LENGTH_LIMIT } });
    }
    let (head, breakpoint) = pause::split_breakpoint(input).map_err(|mistake| Error { command, mistake })?;
    let mut typed: Vec<_> = head.split_whitespace().filter(|word| *word != "--").collect();
    let command = match command {
        Command::TaskControl => take_subcommand(&mut typed).unwrap_or(command),
        short => short,
    };
    let read = || match command {
        Command::Pause => pause::read(&typed, breakpoint, now),
        _ if breakpoint.is_some() => Err(unknown(command, "before")),
        Command::Jobs => Ok((Intent::Jobs(jobs(&typed)?), Words(Vec::new()))),
        _ => Words::read(command, &typed).and_then(|given| Ok((simple(command, &given)?, given))),
    };
    read().map(|(intent, given)| Parsed { intent, all: given.has("all") }).map_err(|mistake| Error { command, mistake })
}

/// Keywords that are all known, and do not contradict each other.
struct Words(Vec<&'static str>);

impl Words {
    fn read(command: Command, typed: &[&str]) -> Result<Self, Mistake> {
        let known = |word: &&str| known(command, word).ok_or_else(|| unknown(command, word));
        let given = Self(typed.iter().map(known).collect::<Result<_, _>>()?);
        match CONFLICTS.into_iter().find(|(first, second)| given.has(first) && given.has(second)) {
            Some((first, second)) => Err(Mistake::Conflict(first, second)),
            None => Ok(given),
        }
    }

    fn has(&self, word: &str) -> bool {
        self.0.contains(&word)
    }

    fn pick<T>(&self, meanings: impl IntoIterator<Item = (&'static str, T)>) -> Option<T> {
        meanings.into_iter().find_map(|(word, meaning)| self.has(word).then_some(meaning))
    }
}

fn simple(command: Command, given: &Words) -> Result<Intent, Mistake> {
    Ok(match command {
        Command::Resume if given.has("step") && given.has("all") => return Err(Mistake::Conflict("step", "all")),
        Command::Resume => Intent::Resume(ResumeOptions {
            confirm: given.pick([("confirm", true)]),
            choice: given.pick([("rerun", Choice::Rerun), ("skip", Choice::Skip)]),
            step: given.pick([("step", true)]),
            ..ResumeOptions::default()
        }),
        Command::Cancel => Intent::Cancel(CancelOptions { clear: given.pick([("clear", true)]) }),
        _ if given.has("doctor") => Intent::Doctor,
        _ if given.has("debug") => Intent::Debug,
        _ => Intent::Status,
    })
}

/// One verb and one id, in either order.
fn jobs(typed: &[&str]) -> Result<JobsRequest, Mistake> {
    let (verbs, ids): (Vec<&str>, Vec<&str>) = typed.iter().partition(|word| known(Command::Jobs, word).is_some());
    let verbs = Words::read(Command::Jobs, &verbs)?.0;
    let (verb, id) = match (&verbs[..], &ids[..]) {
        ([] | ["list"], []) => return Ok(JobsRequest::List),
        ([first, second, ..], _) => return Err(Mistake::Conflict(first, second)),
        ([verb], []) => return Err(Mistake::MissingValue(verb)),
        ([] | ["list"], [word, ..]) | (_, [_, word, ..]) => return Err(unknown(Command::Jobs, word)),
        ([verb], [id]) => (*verb, *id),
    };
    let target = (keyword(id) != "all").then(|| id.into());
    Ok(match verb {
        "kill" => JobsRequest::Act(JobAction::Kill, target),
        "freeze" => JobsRequest::Act(JobAction::Freeze, target),
        "thaw" => JobsRequest::Act(JobAction::Thaw, target),
        _ => JobsRequest::Output(id.into()),
    })
}

fn take_subcommand(typed: &mut Vec<&str>) -> Option<Command> {
    let named =
        |word: &str| Command::SHORT.into_iter().find(|short| short.name() == keyword(word).trim_start_matches('/'));
    let (position, command) = typed.iter().enumerate().find_map(|(position, word)| Some((position, named(word)?)))?;
    typed.remove(position);
    Some(command)
}

fn known(command: Command, word: &str) -> Option<&'static str> {
    let word = keyword(word);
    command.keywords().iter().copied().find(|known| *known == word)
}

fn unknown(command: Command, word: &str) -> Mistake {
    let nearest = words::nearest(&keyword(word), command.keywords().iter().copied());
    Mistake::Unknown { word: words::clip(word, 40), nearest: nearest.map(String::from) }
}

/// Phones and word processors turn `--` into a dash.
fn keyword(word: &str) -> String {
    words::fold(word).trim_start_matches(['-', '–', '—']).into()
}
