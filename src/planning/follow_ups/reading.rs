//! Reads suggestions from whatever a model answered: fenced, in prose, or cut off.

use serde_json::{Deserializer, Map, Value};

use super::api::Suggestion;
use crate::words;

const TITLE_LIMIT: usize = 80;
const PROMPT_LIMIT: usize = 8000;

/// Every whole task in the answer. `None` when it has none, and does not say so either.
pub fn suggestions(answer: &str, most: usize) -> Option<Vec<Suggestion>> {
    // Models break lines inside strings, where JSON allows none.
    let answer = answer.replace(['\n', '\r', '\t'], " ");
    let (mut tasks, mut rest) = (Vec::new(), answer.as_str());
    while let Some(at) = rest.find('{').filter(|_| tasks.len() < most) {
        let mut values = Deserializer::from_str(&rest[at..]).into_iter::<Map<String, Value>>();
        let task = values.next().and_then(Result::ok).and_then(|fields| task(&fields));
        // An object that is no task may hold some.
        rest = &rest[at + if task.is_some() { values.byte_offset() } else { 1 }..];
        let task = task.filter(|new| !tasks.iter().any(|known: &Suggestion| known.prompt == new.prompt));
        tasks.extend(task);
    }
    let says_none = || {
        let bare = answer.replace([' ', '`'], "");
        bare.contains(r#""tasks":[]"#) || bare.trim_start_matches("json") == "[]"
    };
    (!tasks.is_empty() || says_none()).then_some(tasks)
}

fn task(fields: &Map<String, Value>) -> Option<Suggestion> {
    let text = |names: &[&str]| {
        let named = fields.iter().filter(|(key, _)| names.iter().any(|name| name.eq_ignore_ascii_case(key)));
        named.filter_map(|(_, value)| value.as_str()).map(str::trim).find(|it| it.chars().any(char::is_alphanumeric))
    };
    let prompt = text(&["prompt"]).or_else(|| text(&["description"]))?;
    let title = words::clip(text(&["title", "name"]).unwrap_or(prompt), TITLE_LIMIT);
    let branch = words::clip(text(&["branch"]).unwrap_or(&title), TITLE_LIMIT);
    Some(Suggestion { id: 0, title, prompt: words::shorten(prompt, PROMPT_LIMIT), branch, run: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWO: &str =
        r#"{"tasks": [{"title": "One", "prompt": "Do {one}", "branch": "one"}, {"title": "Two", "prompt": "Do two"}]}"#;

    fn titles(answer: &str) -> Option<String> {
        Some(suggestions(answer, 3)?.iter().map(|task| task.title.as_str()).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn tasks_are_found_however_they_are_wrapped() {
        for answer in [
            TWO.into(),
            format!("Sure {{ok}}:\n```json\n{TWO}\n```\nGood luck"),
            TWO.replace("}]}", "},]"),
            TWO.replace("Do two", "Do\ntwo").replace("title", "Title"),
            TWO.replace(r#"{"tasks":"#, ""),
            TWO.repeat(2),
        ] {
            assert_eq!(titles(&answer).as_deref(), Some("One Two"), "{answer}");
        }
        assert_eq!(suggestions(TWO, 1).unwrap().len(), 1);
    }

    #[test]
    fn an_answer_that_is_cut_anywhere_keeps_its_whole_tasks() {
        let first_ends = TWO.find("}, ").unwrap();
        for end in 0..TWO.len() - 2 {
            assert_eq!(titles(&TWO[..end]).as_deref(), (end > first_ends).then_some("One"));
        }
    }

    #[test]
    fn having_no_suggestion_is_not_the_same_as_being_useless() {
        for answer in [r#"{"tasks": [ ]}"#, "```json\n[]\n```"] {
            assert_eq!(titles(answer).as_deref(), Some(""));
        }
        for answer in
            ["", "Sorry, no [] today", r#"{"tasks":[1,{"prompt":"…"},{"prompt":7}]}"#, &"{\"a\":".repeat(5000)]
        {
            assert_eq!(titles(answer), None);
        }
    }
}
