//! Reads a session's last turns from the end of its log, a page at a time.

use std::iter;

use super::dsh::{Ask, Said, SaidPage};
use super::{Context, Result};
use crate::api::Millis;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Turn {
    pub number: u32,
    pub ended_at: Millis,
    /// DSH's word for why it ended, such as `completed`, `aborted` or `error`.
    pub reason: String,
    /// Oldest first.
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Prompt(String),
    Answer(String),
    /// A tool's name and the start of its arguments.
    Call(String),
}

impl Line {
    pub fn answer(&self) -> Option<&str> {
        if let Self::Answer(text) = self { Some(text) } else { None }
    }
}

/// Where the reading begins.
#[derive(Clone, Copy)]
pub enum Newest {
    /// What was said since the last turn ended, as turn 0.
    Open,
    Ended,
    Number(u32),
}

impl Context<'_> {
    /// Newest first, back to where about `chars` characters have been read.
    pub fn turns(self, session: &str, newest: Newest, chars: usize) -> Result<Vec<Turn>> {
        read(|before| self.ask(&Ask::Said { session: session.into(), before }), newest, chars)
    }
}

fn read(mut page: impl FnMut(Option<u32>) -> Result<SaidPage>, newest: Newest, chars: usize) -> Result<Vec<Turn>> {
    let mut turns = Vec::from_iter(matches!(newest, Newest::Open).then(Turn::default));
    let (mut read, mut before) = (0, None);
    'log: loop {
        let SaidPage { newest_first, older } = page(before)?;
        for said in newest_first {
            let lines = match said {
                Said::TurnEnd { .. } if read >= chars => break 'log,
                Said::TurnEnd { number, .. } if matches!(newest, Newest::Number(last) if number > last) => continue,
                Said::TurnEnd { number, ended_at, reason } => {
                    turns.push(Turn { number, ended_at, reason, lines: Vec::new() });
                    continue;
                }
                Said::Prompt(text) => vec![Line::Prompt(text)],
                // Past the limit only the prompt is still looked for, which a digest begins with.
                Said::Answer { .. } if read >= chars => continue,
                Said::Answer { text, calls } => {
                    let answer = iter::once(text).filter(|text| !text.is_empty()).map(Line::Answer);
                    answer.chain(calls.into_iter().map(Line::Call)).collect()
                }
            };
            let Some(turn) = turns.last_mut() else { continue };
            let length = |(Line::Prompt(text) | Line::Answer(text) | Line::Call(text)): &Line| text.chars().count();
            read += lines.iter().map(length).sum::<usize>();
            turn.lines.extend(lines.into_iter().rev());
        }
        before = older;
        if before.is_none() {
            break;
        }
    }
    turns.iter_mut().for_each(|turn| turn.lines.reverse());
    Ok(turns)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Turns 1 to 1,000 have ended, and one is open. Each says 13 characters. Also returns how many pages were read.
    fn turns(newest: Newest, chars: usize) -> (Vec<Turn>, usize) {
        let mut pages = 0;
        let page = |before: Option<u32>| {
            pages += 1;
            let number = before.unwrap_or(1001);
            let end = (number <= 1000).then(|| Said::TurnEnd { number, ended_at: 0, reason: "completed".into() });
            let said = [
                Said::Answer { text: "done".into(), calls: vec![] },
                Said::Answer { text: String::new(), calls: vec!["ls".into(), "cat".into()] },
                Said::Prompt("look".into()),
            ];
            let newest_first = end.into_iter().chain(said).collect();
            Ok(SaidPage { newest_first, older: Some(number - 1).filter(|&older| older > 0) })
        };
        (read(page, newest, chars).unwrap(), pages)
    }

    fn numbers(newest: Newest, chars: usize) -> Vec<u32> {
        turns(newest, chars).0.iter().map(|turn| turn.number).collect()
    }

    #[test]
    fn reading_begins_at_the_turn_that_was_asked_for() {
        assert_eq!(numbers(Newest::Open, 20), [0, 1000]);
        assert_eq!(numbers(Newest::Ended, 20), [1000, 999]);
        assert_eq!(numbers(Newest::Number(2), 1000), [2, 1]);
    }

    #[test]
    fn reading_ends_with_the_prompt_of_the_turn_that_reaches_the_limit() {
        let (turns, pages) = turns(Newest::Ended, 15);
        let [prompt, answer] = [Line::Prompt("look".into()), Line::Answer("done".into())];
        assert_eq!(turns[0].lines, [prompt.clone(), Line::Call("ls".into()), Line::Call("cat".into()), answer.clone()]);
        assert_eq!((&turns[1].lines[..], pages), (&[prompt, answer][..], 4));
    }
}
