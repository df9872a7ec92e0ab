use std::fs;

use serde_json::json;

use super::World;

const FIXTURE: &str = include_str!("../../../../test/fixtures/planning-1/boards/board.jsonl");
const FIXTURE_2: &str = include_str!("../../../../test/fixtures/planning-2/boards/board.jsonl");

fn world_with(bytes: impl AsRef<[u8]>) -> World {
    let world = World::new();
    fs::create_dir_all(world.file("a").parent().unwrap()).unwrap();
    fs::write(world.file("a"), bytes).unwrap();
    world
}

fn set_aside(world: &World) -> Vec<std::path::PathBuf> {
    let all = fs::read_dir(world.file("a").parent().unwrap()).unwrap().map(|entry| entry.unwrap().path());
    all.filter(|path| path.to_str().unwrap().contains("unreadable")).collect()
}

#[test]
fn format_1_opens_with_its_undo_steps_also_as_an_editor_saves_it() {
    for text in [FIXTURE.into(), format!("\u{FEFF}{}", FIXTURE.replace('\n', "\r\n")), FIXTURE.trim_end().into()] {
        let world = world_with(text);
        let host = world.host();
        assert_eq!(host.outline("a"), "|Docs|Ship|Old");
        assert_eq!(host.get("a").revision, host.get("a").revision);
        assert!(host.get("a").cards[1].task.as_ref().unwrap().accepted);
        assert_eq!(host.get("a").redo_steps, 0);
        assert!(host.tool("undo", json!({})).unwrap_err().starts_with("None of the edits"));
        while world.host().undo().is_ok() {}
        assert_eq!(host.outline("a"), "Ship Away|||Old");
        assert!(host.get("a").problems.is_empty());
        while host.redo().is_ok() {}
        assert_eq!((host.outline("a"), host.get("a").undo_steps), ("|Docs|Ship|Old".into(), 4));
        assert!(host.tool("add_card", json!({ "title": "New" })).unwrap().starts_with("Added k5 "));
    }
}

#[test]
fn format_1_keeps_every_field_and_imports_no_second_time() {
    let world = world_with(FIXTURE);
    fs::write(world.root.join("a/kanban-board-id-a.json"), r#"{"columns":[],"cards":["again"]}"#).unwrap();
    let update = world.host().get("a");
    assert_eq!(update.layout.unwrap().columns[2].title, "Shipped");
    assert_eq!(
        json!(update.cards[1]),
        json!({ "id": "k1", "title": "Ship", "note": "Tag it,\nthen publish.", "label": "release", "priority": "high",
            "color": "#ef4444", "dueDate": "2027-01-05", "task": { "sessionId": "session-1", "accepted": true } })
    );
    assert!(fs::read_to_string(world.file("a")).unwrap().starts_with(r#"{"version":2,"#));
    world.host().tool("restore_card", json!({ "id": "k2" })).unwrap();
    assert_eq!(world.host().outline("a"), "|Docs Old|Ship|");
}

#[test]
fn format_2_opens_unchanged_with_its_authors_and_redo_steps() {
    let world = world_with(FIXTURE_2);
    let host = world.host();
    assert_eq!(host.outline("a"), "Ship Mine Came||Old|");
    assert_eq!(fs::read_to_string(world.file("a")).unwrap(), FIXTURE_2);
    assert_eq!(host.redo().unwrap(), "Redid the model's edit: Added the column c4 “Later”.");
    host.tool("undo", json!({})).unwrap();
    let refusal = host.tool("undo", json!({})).unwrap_err();
    assert!(refusal.contains("Added k2 “Ship”") && refusal.contains("the user's edit"), "{refusal}");
    while host.undo().is_ok() {}
    assert_eq!(host.outline("a"), "|||Came");
    assert!(host.get("a").problems.is_empty());
}

#[test]
fn bytes_that_make_no_character_count_as_damage() {
    let world = World::new();
    world.host().add("café tea");
    let mut bytes = fs::read(world.file("a")).unwrap();
    bytes.iter_mut().filter(|byte| **byte == 0xC3).for_each(|byte| *byte = b'e');
    fs::write(world.file("a"), &bytes).unwrap();
    assert!(world.host().get("a").problems[0].contains("damaged"));
    assert_eq!(fs::read(&set_aside(&world)[0]).unwrap(), bytes);
    assert_eq!(world.host().outline("a"), "cafe\u{FFFD} tea|||");
}

#[test]
fn the_ids_of_a_lost_import_are_not_used_again() {
    let world = World::new();
    world.host().add("one");
    let old = r#"{"columns":[{"id":"c40","title":"Old"}],"cards":[{"id":"k70","columnId":"c40","title":"old"}]}"#;
    fs::write(world.root.join("a/kanban-board-id-a.json"), old).unwrap();
    world.host().get("a");
    fs::remove_file(world.root.join("a/kanban-board-id-a.json")).unwrap();
    fs::write(world.file("a"), fs::read_to_string(world.file("a")).unwrap().replace("endImporting", "?")).unwrap();
    assert!(world.host().tool("add_card", json!({ "title": "x" })).unwrap().starts_with("Added k72 "));
    assert!(world.host().tool("add_column", json!({ "title": "x" })).unwrap().contains(" c42 "));
}

#[test]
fn a_write_torn_at_any_byte_loses_only_its_own_edit() {
    let world = World::new();
    let host = world.host();
    host.add("one two");
    let acknowledged = fs::read(world.file("a")).unwrap().len();
    host.add("三");
    let whole = fs::read(world.file("a")).unwrap();
    for length in (acknowledged..whole.len() - 1).step_by(7) {
        fs::write(world.file("a"), &whole[..length]).unwrap();
        host.add("four");
        assert_eq!(world.host().outline("a"), "one two four|||");
    }
    assert!(set_aside(&world).is_empty());
}

#[test]
fn a_damaged_file_is_kept_and_named_and_what_came_before_the_damage_stays() {
    let world = World::new();
    world.host().add("one two three");
    let good = fs::read_to_string(world.file("a")).unwrap();
    let cases = [
        (good.replace("\"two\"", "two"), "one|||"),
        (good.replace("\"layout\"", "\"lay\""), ""),
        (good.replace("\"c1\",\"trashed\":false,\"index\":2", "\"c9\",\"trashed\":false,\"index\":2"), "one two|||"),
        (FIXTURE.replace("\"lastCard\":3", "\"lastCard\":1").lines().take(2).collect::<Vec<_>>().join("\n"), ""),
        (String::new(), ""),
        ("\0\0\0".into(), ""),
    ];
    for (damaged, left) in cases {
        let world = world_with(&damaged);
        assert_eq!(world.host().outline("a"), left);
        world.host().add("new");
        let [kept] = &set_aside(&world)[..] else { panic!("{damaged}") };
        assert_eq!(fs::read_to_string(kept).unwrap(), damaged);

        let host = world.host();
        assert!(host.get("a").problems[0].contains(kept.to_str().unwrap()));
        assert!(host.tool("get", json!({})).unwrap().contains(kept.to_str().unwrap()));
        fs::remove_file(kept).unwrap();
        assert!(host.get("a").problems.is_empty());
    }
}

#[test]
fn a_newer_format_is_left_alone() {
    let newer = "{\"version\":3}\nanything";
    let world = world_with(newer);
    assert!(world.host().tool("add_card", json!({ "title": "x" })).unwrap_err().contains("Update the plugin"));
    assert_eq!(fs::read_to_string(world.file("a")).unwrap(), newer);
}

#[test]
fn an_edit_that_cannot_be_written_did_not_happen() {
    let world = World::new();
    let (host, draft) = (world.host(), world.file("a").with_extension("draft"));
    fs::create_dir_all(&draft).unwrap();
    assert!(host.tool("add_card", json!({ "title": "x" })).unwrap_err().starts_with("Nothing changed"));
    fs::remove_dir(draft).unwrap();
    assert!(!host.get("a").exists);
}

#[test]
fn pages_hear_of_edits_and_not_of_reads() {
    let world = World::new();
    let host = world.host();
    let id = host.get("a").id;
    host.add("one");
    host.tool("get", json!({})).unwrap();
    host.tool("move_card", json!({ "id": "k1", "toIndex": 0 })).unwrap();
    assert_eq!(*world.news.borrow(), [format!("board:{id}")]);
}

#[test]
fn a_card_that_changes_workspace_survives_an_undo_on_either_side() {
    let world = World::new();
    let host = world.host();
    let send = || host.tool("move_card_to_workspace", json!({ "id": "k1", "workspaceId": "b" })).unwrap();
    let both = || (host.outline("a"), host.outline("b"));
    host.add("one two");

    assert_eq!(send(), "Moved k1 “one” to the board of “b”, as k1.");
    assert_eq!(both(), ("two|||".into(), "one|||".into()));
    host.user_in("b", json!({ "op": "undo" })).unwrap();
    assert_eq!(both(), ("two|||".into(), "|||one".into()));
    host.tool("undo", json!({})).unwrap();

    send();
    host.tool("undo", json!({})).unwrap();
    assert_eq!(both(), ("one two|||".into(), "|||one one".into()));

    send();
    host.tool_in("b", "update_card", json!({ "id": "k3", "title": "changed" })).unwrap();
    assert!(host.tool("undo", json!({})).unwrap().ends_with("The card in “b” stays as it is."));
    assert_eq!(both(), ("one two|||".into(), "changed|||one one".into()));
}

#[test]
fn a_card_stays_where_it_is_when_the_other_board_cannot_be_written() {
    let world = World::new();
    let host = world.host();
    host.add("one");
    fs::create_dir(world.file("b").with_extension("draft")).unwrap();
    host.tool("move_card_to_workspace", json!({ "id": "k1", "workspaceId": "id-b" })).unwrap_err();
    assert_eq!(world.host().outline("a"), "one|||");
}
