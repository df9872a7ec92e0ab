use std::fs;

use serde_json::json;

use super::World;

const FIXTURE: &str = include_str!("../../../../test/fixtures/planning-1/boards/board.jsonl");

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
        while host.tool("undo", json!({})).is_ok() {}
        assert_eq!(host.outline("a"), "Ship Away|||Old");
        assert!(host.get("a").problems.is_empty());
        assert!(host.tool("add_card", json!({ "title": "New" })).unwrap().starts_with("Added k5 "));
    }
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
        (good.replace("\"column\":\"c1\"", "\"column\":\"c9\""), ""),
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
    let newer = "{\"version\":2}\nanything";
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
    host.tool_in("b", "undo", json!({})).unwrap();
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
