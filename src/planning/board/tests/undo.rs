use std::fs;

use serde_json::{Value, json};

use super::{Host, World};
use crate::planning::Context;
use crate::planning::board::entry::{Change, Entry};
use crate::planning::board::open::Open;
use crate::planning::board::place::Place;
use crate::planning::board::{api, call_tool, route};
use crate::text::Lang;

fn add_card(title: &str, column: &str) -> Value {
    json!({ "op": "addCard", "columnId": column, "fields": { "title": title } })
}

/// As a start does it.
fn link_task(host: &Host, card: &str) {
    let place = Place::of_session(host.cx(), "a").unwrap();
    let task = api::CardTask { session_id: "task".into(), accepted: false };
    Open::new(host.cx(), &place).unwrap().commit(Entry::fact(vec![Change::Link(card.into(), Some(task))])).unwrap();
}

#[test]
fn a_person_undoes_anyones_edit_and_hears_whose_it_was() {
    let world = World::new();
    let host = world.host();
    host.add("one");
    call_tool(host.cx(), "a", "subagent", "kanban_add_card", r#"{"title":"two"}"#).unwrap();
    host.user(add_card("three", "c1")).unwrap();
    assert_eq!(host.undo().unwrap(), "Undid your edit: Added k3 “three” to c1 “To do”.");
    assert_eq!(host.undo().unwrap(), "Undid an edit by another session's model: Added k2 “two” to c1 “To do”.");
    assert_eq!(host.undo().unwrap(), "Undid the model's edit: Added k1 “one” to c1 “To do”.");
    assert_eq!(world.host().redo().unwrap(), "Redid the model's edit: Added k1 “one” to c1 “To do”.");
}

#[test]
fn an_undo_is_told_in_the_language_of_whoever_asks() {
    let world = World::new();
    let host = world.host();
    host.add("one");
    let request = serde_json::from_value(json!({ "sessionId": "a", "action": { "op": "undo" } })).unwrap();
    let (said, _) = route(Context { lang: Lang::Zh, ..host.cx() }, request).unwrap();
    assert_eq!(said, "已撤销模型的修改：已将 k1 “one” 添加到 c1 “To do”。");
}

#[test]
fn a_model_undoes_only_its_own_edits() {
    let world = World::new();
    let host = world.host();
    host.add("one");
    host.tool("rename_column", json!({ "id": "c1", "title": "Next" })).unwrap();
    host.user(add_card("user's", "c1")).unwrap();
    call_tool(host.cx(), "a", "subagent", "kanban_add_card", r#"{"title":"subagent's"}"#).unwrap();
    assert!(host.tool("undo", json!({})).unwrap().starts_with("Undid your edit: Renamed the column"));
    host.tool("undo", json!({})).unwrap();
    assert!(host.tool("undo", json!({})).unwrap_err().starts_with("None of the edits"));
    assert_eq!(host.outline("a"), "user's subagent's|||");
    host.redo().unwrap();
    assert_eq!(host.outline("a"), "one user's subagent's|||");
}

#[test]
fn a_model_cannot_undo_what_someone_has_built_on() {
    let note = json!({ "op": "updateCard", "cardId": "k1", "fields": { "note": "mine" } });
    let rename = json!({ "op": "renameColumn", "columnId": "c2", "title": "Mine" });
    let cases = [
        ("update_card", json!({ "id": "k1", "title": "new" }), note, "Changed k1"),
        ("add_column", json!({ "title": "Later" }), add_card("mine", "c4"), "Added k2"),
        ("rename_column", json!({ "id": "c2", "title": "Its" }), rename, "Renamed the column c2"),
        (
            "move_card",
            json!({ "id": "k1", "columnId": "c2" }),
            json!({ "op": "deleteColumn", "columnId": "c1" }),
            "Del",
        ),
        ("delete_card", json!({ "id": "k1" }), json!({ "op": "purgeCards", "cardIds": ["k1"] }), "Removed k1"),
    ];
    for (tool, arguments, users, cause) in cases {
        let world = World::new();
        let host = world.host();
        host.add("one");
        host.tool(tool, arguments).unwrap();
        host.user(users).unwrap();
        let before = host.get("a").revision;
        let refusal = host.tool("undo", json!({})).unwrap_err();
        assert!(refusal.contains(&format!("the user's edit to the same card or column: {cause}")), "{refusal}");
        assert_eq!(host.get("a").revision, before);
    }
}

#[test]
fn a_model_cannot_undo_away_a_started_card_or_the_last_column() {
    let world = World::new();
    let host = world.host();
    host.tool("add_column", json!({ "title": "Later" })).unwrap();
    for column in ["c1", "c2", "c3"] {
        host.user(json!({ "op": "deleteColumn", "columnId": column })).unwrap();
    }
    assert!(host.tool("undo", json!({})).unwrap_err().contains("needs one column"));
    host.add("one");
    link_task(&host, "k1");
    assert!(host.tool("undo", json!({})).unwrap_err().contains("has since started"));
    assert!(host.undo().unwrap().ends_with("is kept in the trash."));
    host.redo().unwrap();
    assert_eq!(host.outline("a"), "one|");
}

#[test]
fn a_models_edit_ends_only_the_redo_steps_that_it_outdates() {
    let world = World::new();
    let host = world.host();
    host.add("one");
    host.user(json!({ "op": "updateCard", "cardId": "k1", "fields": { "title": "renamed" } })).unwrap();
    host.user(add_card("mine", "c2")).unwrap();
    host.undo().and(host.undo()).unwrap();
    host.tool("update_card", json!({ "id": "k1", "title": "model's" })).unwrap();
    host.redo().unwrap();
    assert_eq!((host.outline("a"), host.redo().is_err()), ("model's|mine||".into(), true));

    host.undo().unwrap();
    host.user(add_card("other", "c1")).unwrap();
    assert_eq!(host.redo().unwrap_err(), "There is nothing to redo.");
}

#[test]
fn fifty_steps_go_back_and_forth_across_restarts_and_a_rewritten_file() {
    let world = World::new();
    let host = world.host();
    host.add(&["card"; 220].join(" "));
    let count = |step: &dyn Fn() -> bool| std::iter::repeat_with(step).take_while(|is_done| *is_done).count();
    assert_eq!(count(&|| host.undo().is_ok()), 50);
    assert!(fs::read_to_string(world.file("a")).unwrap().lines().count() < 50);
    assert_eq!(host.get("a").cards.len(), 170);
    assert_eq!(count(&|| world.host().redo().is_ok()), 50);
    assert_eq!(host.get("a").cards.len(), 220);
}

#[test]
fn an_import_is_undone_for_good_until_it_is_redone() {
    let world = World::new();
    let old = r#"{"columns":[{"id":"c1","title":"Old"}],"cards":[{"title":"a"},{"title":"b","archived":true}]}"#;
    fs::write(world.root.join("a/kanban-board-id-a.json"), old).unwrap();
    let host = world.host();
    assert!(host.tool("undo", json!({})).is_err());
    for _ in 0..2 {
        assert_eq!(host.undo().unwrap(), "Undid an edit: Imported 2 cards from dsh-project-kanban.");
        assert_eq!(world.host().outline("a"), "|||");
        host.redo().unwrap();
        assert_eq!(world.host().outline("a"), "a|b");
    }
}

#[test]
fn a_move_to_another_workspace_is_redone_on_both_boards() {
    let world = World::new();
    let host = world.host();
    let both = || (host.outline("a"), host.outline("b"));
    let there = |tool, arguments| host.tool_in("b", tool, arguments).unwrap();
    host.add("one");
    host.tool("move_card_to_workspace", json!({ "id": "k1", "workspaceId": "b" })).unwrap();
    host.undo().and(host.redo()).unwrap();
    assert_eq!(both(), ("|||".into(), "one|||".into()));

    host.undo().unwrap();
    there("purge_card", json!({ "id": "k1" }));
    assert_eq!(host.redo().unwrap(), "Redid the model's edit: Moved k1 “one” to the board of “b”, as k2.");
    assert_eq!(both(), ("|||".into(), "one|||".into()));

    there("move_card", json!({ "id": "k2", "columnId": "Done" }));
    assert!(host.tool("undo", json!({})).unwrap().ends_with("The card in “b” stays as it is."));
    assert_eq!(both(), ("one|||".into(), "||one|".into()));

    host.redo().unwrap();
    there("delete_card", json!({ "id": "k3" }));
    there("purge_card", json!({ "id": "k3" }));
    assert!(host.undo().unwrap().contains("The card had left “b”."));

    link_task(&host, "k1");
    assert_eq!(host.redo().unwrap_err(), "There is nothing to redo.");
}

#[test]
fn a_move_is_not_redone_while_the_other_board_cannot_be_read() {
    let world = World::new();
    let host = world.host();
    host.add("one");
    host.tool("move_card_to_workspace", json!({ "id": "k1", "workspaceId": "b" })).and(host.undo()).unwrap();
    fs::write(world.file("b"), "{\"version\":99}\n").unwrap();
    assert!(host.redo().unwrap_err().contains("Update the plugin"));
    assert_eq!((host.outline("a"), host.get("a").redo_steps), ("one|||".into(), 1));
}
