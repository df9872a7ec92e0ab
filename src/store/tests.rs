use std::collections::HashSet;
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::api::intent::{Mode, Reasoning, Strength};
use crate::engine::record::StoredState;
use crate::settings::{Patch, Settings};

fn store() -> (TempDir, Store) {
    let folder = TempDir::new().unwrap();
    let store = Store::new(folder.path().into());
    (folder, store)
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("test/fixtures").join(name)
}

fn paused(session: &str) -> Record {
    Record { session_id: session.into(), pause: Some(StoredPause::default()), ..Record::default() }
}

fn write(store: &Store, session: &str, record: Option<Record>) -> Option<Problem> {
    store.write(&[Write { session: session.into(), revision: 1, record, agents: Vec::new() }], 5).remove(0)
}

/// A frozen record, and what it is once it has been read and written again.
fn rewritten(format: u8) -> (Store, serde_json::Value, serde_json::Value) {
    let store = Store::new(fixture(&format!("format-{format}")));
    let stored = store.read(&format!("session-format-{format}")).unwrap();
    let frozen = fs::read_to_string(store.folder().join(format!("tasks/s-session-format-{format}.json"))).unwrap();
    let again = format::encode(&stored.record, stored.written_at);
    (store, serde_json::from_str(&frozen).unwrap(), serde_json::from_str(&again).unwrap())
}

#[test]
fn format_2_opens_whole() {
    let (_, frozen, again) = rewritten(2);
    assert_eq!(again, frozen);
}

#[test]
fn format_1_opens_whole() {
    let (store, mut expected, again) = rewritten(1);
    let mut add = |path: &str, fields: serde_json::Value| {
        let object = expected.pointer_mut(path).unwrap().as_object_mut().unwrap();
        object.extend(fields.as_object().unwrap().clone());
    };
    add("", serde_json::json!({ "version": 2, "commands": [] }));
    add("/pause", serde_json::json!({ "otherTriggers": [], "freezes": false }));
    for call in ["calls/0", "calls/1", "calls/2", "subagents/0/calls/0"] {
        add(&format!("/pause/{call}"), serde_json::json!({ "atBreakpoint": false, "choice": null, "answer": null }));
    }
    assert_eq!(again, expected);
    let settings = store.read_settings();
    assert_eq!(
        (settings.patch.applied_to(&Settings::default()).default_mode, settings.problems),
        (Mode::Force, Vec::new())
    );
}

#[test]
fn the_javascript_plugins_files_are_read() {
    let store = Store::new(fixture("javascript-plugin"));
    let found = store.survey(&HashSet::new(), usize::MAX).found;
    let [Stored { record: Record { session_id, pause: Some(pause), .. }, problem: None, .. }] = &found[..] else {
        panic!("{found:?}")
    };
    assert_eq!(
        (session_id.as_str(), pause.strength, pause.since),
        ("session-forced", Strength::Force, 1_780_000_000_000)
    );
    assert_eq!((pause.calls[0].call.call_id.as_str(), &pause.calls[0].state), ("call-1", &StoredState::Interrupted));
    assert_eq!(store.read_settings().patch.applied_to(&Settings::default()).safe_reasoning, Reasoning::Stop);
}

#[test]
fn every_id_has_a_file_of_its_own_inside_the_folder() {
    let (folder, store) = store();
    let mut random = fastrand::Rng::with_seed(3);
    let odd = ["", ".", "..", "../x", "settings", "Settings", "a/b", "a_b", "a%2Fb", "CON", "con", "x\0", "会话"]
        .map(String::from);
    let long = (0..40).map(|_| {
        (0..random.usize(..400)).map(|_| random.choice("aA./\\é".chars().collect::<Vec<_>>()).unwrap()).collect()
    });
    let ids: HashSet<String> = odd.into_iter().chain(long).collect();
    let writes: Vec<_> = ids
        .iter()
        .map(|id| Write { session: id.clone(), revision: 1, record: Some(paused(id)), agents: Vec::new() })
        .collect();
    assert!(store.write(&writes, 5).iter().all(Option::is_none));

    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    let names: HashSet<_> = files::list(&store.tasks).map(|name| name.to_lowercase()).collect();
    assert_eq!(names.len(), ids.len());
    assert_eq!(
        store
            .survey(&HashSet::new(), usize::MAX)
            .found
            .into_iter()
            .map(|it| it.record.session_id)
            .collect::<HashSet<_>>(),
        ids
    );
}

#[test]
fn a_damaged_record_is_a_pause_and_is_never_overwritten() {
    let whole = fs::read(fixture("format-1/tasks/s-session-format-1.json")).unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..50 {
        let (_folder, store) = store();
        let damaged = &whole[..random.usize(..whole.len() - 2)];
        fs::create_dir(&store.tasks).unwrap();
        fs::write(store.tasks.join("s-session-format-1.json"), damaged).unwrap();
        let stored = store.read("session-format-1").unwrap();
        let Some(Problem::Unreadable { set_aside_as, .. }) = stored.problem else { panic!("{stored:?}") };
        assert!(stored.record.pause.is_some());
        assert_eq!(write(&store, "session-format-1", random.bool().then_some(stored.record)), None);
        assert_eq!(fs::read(set_aside_as).unwrap(), damaged);
    }
}

#[test]
fn only_the_holder_of_the_lock_changes_a_record() {
    let (folder, first) = store();
    let second = Store::new(folder.path().into());
    assert_eq!(write(&first, "a", Some(paused("a"))), None);
    assert!(!second.lock("a"));
    assert_eq!(write(&second, "a", None), Some(Problem::HeldElsewhere));
    first.unlock_all();
    assert_eq!(write(&second, "a", None), None);
    assert_eq!(fs::read_dir(&first.tasks).unwrap().count(), 0);
}

#[test]
fn settings_are_read_as_editors_save_them() {
    let (folder, store) = store();
    let text = "{\r\n  // mine\r\n  defaultMode: 'Force',\r\n}\r\n";
    let utf16: Vec<_> = [0xFF, 0xFE].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect();
    for bytes in [text.into(), format!("\u{feff}{text}").into_bytes(), utf16] {
        fs::write(folder.path().join("settings.json"), bytes).unwrap();
        let settings = store.read_settings();
        assert_eq!(
            (settings.patch.applied_to(&Settings::default()).default_mode, settings.problems),
            (Mode::Force, Vec::new())
        );
    }
}

#[test]
fn saving_a_setting_keeps_the_others_and_sets_an_unreadable_file_aside() {
    let (folder, store) = store();
    let path = folder.path().join("settings.json");
    let patch = Patch::read(serde_json::json!({ "defaultMode": "force" }).as_object().unwrap()).0;
    fs::write(&path, r#"{ "DEFAULTMODE": "safe", "safeReasoning": "Stop", "theirs": 1 }"#).unwrap();
    store.write_settings(&patch).unwrap();
    let saved: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert_eq!(
        saved,
        serde_json::json!({ "version": 1, "safeReasoning": "Stop", "theirs": 1, "defaultMode": "force" })
    );

    let broken = "[".repeat(100_000);
    fs::write(&path, &broken).unwrap();
    store.write_settings(&patch).unwrap();
    let kept = fs::read_dir(folder.path())
        .unwrap()
        .filter(|entry| fs::read_to_string(entry.as_ref().unwrap().path()).unwrap() == broken);
    assert_eq!(kept.count(), 1);
}

#[test]
fn other_json_files_in_the_folder_are_no_tasks() {
    let (folder, store) = store();
    fs::write(folder.path().join("settings.backup.json"), r#"{ "defaultMode": "force" }"#).unwrap();
    fs::write(folder.path().join("notes.json"), "not even JSON").unwrap();
    assert!(store.survey(&HashSet::new(), usize::MAX).found.is_empty());
    assert_eq!(store.read("settings.backup"), None);
}
