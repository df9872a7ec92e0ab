use std::cell::Cell;
use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use super::mangle::{self, pick};
use super::{app_in, for_each_seed};
use crate::api::host::Event;
use crate::api::outcome::Problem;
use crate::grammar::Command;
use crate::store::Store;

fn fixture(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("test/fixtures").join(path)).unwrap()
}

fn folder_with(name: &str, bytes: &[u8]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
    folder
}

/// Whether a file beside `name` still has these bytes, under whatever name.
fn is_kept(folder: &TempDir, name: &str, bytes: &[u8]) -> bool {
    let entries = fs::read_dir(folder.path().join(name).parent().unwrap()).unwrap();
    entries.flatten().any(|entry| fs::read(entry.path()).is_ok_and(|found| found == bytes))
}

/// Every way of looking at the task and ending it works, and a file that was not understood survives them.
fn fuzz_record(name: &str, session: &str, texts: &[String]) {
    for_each_seed(300, |random| {
        let text = pick(random, texts);
        let bytes = mangle::file(random, &text);
        let folder = folder_with(name, &bytes);
        let stored = Store::new(folder.path().into()).read(session);
        let problem = stored.as_ref().and_then(|stored| stored.problem.clone());
        let mut app = app_in(folder.path());
        let due = app.start_finding_due().run();
        app.finish(due);
        app.list();
        let is_paused = app.state(&json!(session).to_string()).paused;
        assert!(is_paused || problem.is_none(), "{problem:?} left the task free");
        if random.bool() {
            app.event(session, Event::Loaded { parent: None, inbox: Vec::new() });
        }
        for _ in 0..3 {
            let lines = ["status", "pause for 1h", "pause after 3 steps", "resume", "resume skip", "cancel clear"];
            app.serve(true);
            let line = pick(random, &lines);
            app.command(session, Command::TaskControl, line);
            assert_eq!(app.serve(true).len(), 1, "{line} got no answer, and left {:?}", app.state_of(session));
        }
        app.route(r#"{ "action": { "op": "poll" } }"#);
        app.close(random.bool());
        app.serve(true);
        assert!(problem.is_none() || is_kept(&folder, name, &bytes), "the file was lost after {problem:?}");
        let left = Store::new(folder.path().into()).read(session).and_then(|stored| stored.problem);
        assert!(!matches!(left, Some(Problem::Unreadable { .. })) || left == problem, "we wrote {left:?}");
        stored.is_some() && problem.is_none()
    });
}

#[test]
fn no_record_breaks_the_app_or_is_lost() {
    let name = "tasks/s-session-format-1.json";
    let paused = fixture(&format!("format-1/{name}"));
    let running = paused.replace(r#""running""#, r#""x""#).replace(r#""pause""#, r#""running""#);
    fuzz_record(name, "session-format-1", &[paused, running]);
}

#[test]
fn no_record_of_format_2_does() {
    let name = "tasks/s-session-format-2.json";
    fuzz_record(name, "session-format-2", &[fixture(&format!("format-2/{name}"))]);
}

#[test]
fn no_record_of_the_javascript_plugin_does() {
    fuzz_record("session-forced.json", "session-forced", &[fixture("javascript-plugin/session-forced.json")]);
}

#[test]
fn no_settings_file_stops_the_app_or_loses_a_change() {
    let text = fixture("format-1/settings.json");
    for_each_seed(300, |random| {
        let bytes = mangle::file(random, &text);
        let folder = folder_with("settings.json", &bytes);
        let mut app = app_in(folder.path());
        let had_problem = !app.preferences.file.problems.is_empty();
        app.route(r#"{ "action": { "op": "settings", "changes": { "recovery.maxAttempts": 77 } } }"#);
        let is_saved = app.serve(true)[0].contains(r#""ok":true"#);
        assert_eq!(app.settings().recovery.max_attempts, 77);
        if is_saved {
            assert_eq!(app_in(folder.path()).settings(), app.settings(), "{}", String::from_utf8_lossy(&bytes));
        } else {
            assert!(had_problem && is_kept(&folder, "settings.json", &bytes));
        }
        !had_problem
    });
}

#[test]
fn a_journal_goes_only_once_its_marks_are_thawed() {
    let name = "frozen/dead-host.json";
    for_each_seed(300, |random| {
        let bytes = mangle::file(random, r#"{ "version": 1, "marks": ["first", "second"] }"#);
        let folder = folder_with(name, &bytes);
        let is_thawed = Cell::new(false);
        Store::new(folder.path().into()).drain_abandoned_journals(|_| is_thawed.set(true));
        assert_ne!(is_thawed.get(), is_kept(&folder, name, &bytes));
        is_thawed.get()
    });
}
