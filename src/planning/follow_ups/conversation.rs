//! A session's turns as text for a model, within a number of characters.

use crate::planning::turns::{Line, Turn};
use crate::words;

/// The newest lines that fit. No line takes more than half, so that a long answer leaves room for its prompt.
pub fn recent(newest_first: &[Turn], limit: usize) -> String {
    let mut room = limit;
    let lines = newest_first.iter().flat_map(|turn| turn.lines.iter().rev()).map(|line| labelled(line, limit / 2 - 1));
    let fits = |line: &String| room.checked_sub(line.chars().count() + 1).inspect(|&left| room = left).is_some();
    let mut lines: Vec<_> = lines.take_while(fits).collect();
    lines.reverse();
    lines.join("\n")
}

/// What was asked, the last calls, and the last answer.
pub fn digest(turn: &Turn, limit: usize) -> String {
    let prompt = turn.lines.iter().find(|line| matches!(line, Line::Prompt(_))).map(|it| labelled(it, limit / 3));
    let answer = turn.lines.iter().rfind(|line| line.answer().is_some()).map(|it| labelled(it, limit / 2 - 2));
    let calls = turn.lines.iter().filter(|line| matches!(line, Line::Call(_))).cloned().collect();
    let calls = recent(&[Turn { lines: calls, reason: String::new(), ..*turn }], limit / 6);
    let parts = [prompt, Some(calls), answer].into_iter().flatten().filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("\n")
}

fn labelled(line: &Line, limit: usize) -> String {
    let (label, text) = match line {
        Line::Prompt(text) => ("User", text),
        Line::Answer(text) => ("Agent", text),
        Line::Call(text) => ("Tool", text),
    };
    words::shorten(&format!("{label}: {text}"), limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_turn_fits_its_limit_and_keeps_its_last_answer() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let kinds = [Line::Prompt, Line::Answer, Line::Call];
            let mut text = |most| "字".repeat(random.usize(..most));
            let mut lines: Vec<_> = (0..30).map(|at| kinds[at % 3](text(3000))).collect();
            lines.push(Line::Answer(format!("{}the end", text(20_000))));
            let turn = Turn { number: 1, ended_at: 0, reason: "completed".into(), lines };
            let limit = random.usize(500..20_000);
            for text in [digest(&turn, limit), recent(&[turn], limit)] {
                assert!(text.chars().count() <= limit && text.ends_with("the end"), "{limit}: {text}");
            }
        }
    }
}
