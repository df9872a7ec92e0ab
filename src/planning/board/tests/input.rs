use std::fs;

use chrono::NaiveDate;
use serde_json::{Value, json};

use super::World;
use crate::planning::board::api::Priority;
use crate::planning::board::values;

#[test]
fn values_are_read_as_they_are_typed() {
    let date = |typed| values::date(typed, NaiveDate::from_ymd_opt(2027, 3, 13));
    let typed = "2027-03-14|2027/3/14|2027.03.14|２０２７年３月１４日|20270314|2027-03-14T23:30:00.000-08:00|2027-03-14 9:00|\
                 March 14th, 2027|Sun, 14 Mar 2027|14.03.2027|3/14/2027| Tomorrow |明天";
    for typed in typed.split('|') {
        assert_eq!(date(typed).as_deref(), Some("2027-03-14"), "{typed}");
    }
    for typed in ["01/02/2027", "2027-02-30", "3/14/27", "March 14", "2027", "2027-03", "soon", "1804982400"] {
        assert_eq!(date(typed), None, "{typed}");
    }
    for typed in ["#FF0000", "ff0000", "#f00", " rgb(255, 0, 0) ", "rgb(100% 0% 0%)", "hsl(0 100% 50%)"] {
        assert_eq!(values::colour(typed).as_deref(), Some("#ff0000"), "{typed}");
    }
    assert_eq!(values::colour("Navy").as_deref(), Some("#000080"));
    assert_eq!(values::colour("Red"), values::colour("红色"));
    for typed in ["#ff00", "url(x)", "rgb(300,0,0)", "#ff0000;x", "transparent", "rgb(nan,0,0)"] {
        assert_eq!(values::colour(typed), None, "{typed}");
    }
    for typed in ["HIGH", "high priority", "urgent", "P1", "高"] {
        assert_eq!(values::priority(typed), Some(Some(Priority::High)), "{typed}");
    }
    assert_eq!((values::priority("None"), values::priority("1")), (Some(None), None));
}

#[test]
fn tools_take_arguments_as_models_write_them() {
    let world = World::new();
    let host = world.host();
    let card = json!({ "title": " two\nlines ", "column": "todo", "description": "why", "due_date": "2027/1/5", "color": null });
    assert_eq!(host.tool("add_card", card).unwrap(), "Added k1 “two lines” to c1 “To do”.");
    host.add("b c");
    host.tool("move_card", json!({ "cardId": 3, "toIndex": "0" })).unwrap();
    assert_eq!(host.outline("a"), "c two lines b|||");
    host.tool("bulk_delete_cards", json!({ "ids": "K2, #3" })).unwrap();
    assert_eq!(
        host.tool("get", json!({ "id": "k1" })).unwrap(),
        r#"{"id":"k1","title":"two lines","note":"why","dueDate":"2027-01-05","columnId":"c1"}"#
    );
    assert_eq!(host.outline("a"), "two lines|||c b");
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let world = World::new();
    let host = world.host();
    host.add("one two");
    host.tool("delete_card", json!({ "id": "k2" })).unwrap();
    let before = host.get("a").revision;
    let cases = [
        ("bulk_delete_cards", json!({ "ids": ["k1", "k9"] }), "No card has the id “k9”. Cards: k1 “one”, k2 “two”."),
        ("move_card", json!({ "id": "k1", "columnId": "Later" }), "Columns: c1 “To do”, c2 “Doing”, c3 “Done”."),
        ("move_card", json!({ "id": "k1", "toIndex": -1 }), "toIndex is a whole number from 0"),
        ("move_card", json!({ "id": "k2", "columnId": "c2" }), "k2 “two” is in the trash."),
        ("purge_card", json!({ "id": "k1" }), "is not in the trash"),
        ("add_card", json!({ "title": " " }), "title is missing."),
        ("add_card", json!({ "title": "x".repeat(501) }), "501 characters, and the limit is 500"),
        ("add_card", json!("one"), "must be a JSON object"),
        ("update_card", json!({ "id": "k1", "accepted": true }), "“accepted” is unknown"),
        ("update_card", json!({ "id": "k1", "note": "x", "dueDate": "01/02/2027" }), "YYYY-MM-DD"),
        ("move_card_to_workspace", json!({ "id": "k1", "workspaceId": "a" }), "Others: id-b “b”."),
    ];
    for (tool, arguments, cause) in cases {
        let error = host.tool(tool, arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(host.get("a").revision, before);
}

#[test]
fn a_huge_board_is_read_in_parts_that_leave_out_no_card() {
    let world = World::new();
    let card = |n: usize| json!({ "columnId": if n < 2 { "c2" } else { "c1" }, "title": format!("Card {n}"), "note": "x".repeat(n) });
    let columns = json!([{ "id": "c1", "title": "Backlog" }, { "id": "c2", "title": "Doing" }]);
    let old = json!({ "columns": columns, "cards": (0..1000).map(card).collect::<Value>() });
    fs::write(world.root.join("a/kanban-board-id-a.json"), old.to_string()).unwrap();
    let host = world.host();

    let (mut arguments, mut seen) = (json!({}), 0);
    loop {
        let text = host.tool("get", arguments).unwrap();
        assert!(text.len() < 17_000);
        seen += text.matches("\"title\"").count();
        let Some((_, rest)) = text.split_once("columnId c1 and offset ") else { break };
        arguments = json!({ "columnId": "c1", "offset": rest.split(',').next() });
    }
    assert_eq!(seen, 1000);
    assert_eq!(host.tool("get", json!({ "query": "CARD 999" })).unwrap().matches("\"title\"").count(), 1);
}

#[test]
fn an_import_loses_nothing_and_happens_once() {
    let old = r##"{"columns":[{"id":"c1","title":"待办"},{"id":7,"title":""},{"id":"c1","title":"Twin"}],"cards":[
        {"id":"k4","columnId":"c1","title":"plain","note":"n","label":"bug","priority":"high","color":"#AABBCC","dueDate":"2027-01-05"},
        {"id":"k4","columnId":7,"title":"twin","priority":"blocker","color":"mauve","dueDate":"01/02/2027","owner":["me"]},
        {"id":"../x","columnId":"gone","title":"orphan","note":"cut \ud83d, whole \ud83d\ude00, \\ud83d","label":null},
        {"id":"k9","columnId":7,"title":"archived","archived":true}, null, {}]}"##;
    let world = World::new();
    let path = world.root.join("a/kanban-board-id-a.json");
    fs::write(&path, old).unwrap();
    let host = world.host();
    assert_eq!(host.outline("a"), "plain orphan Untitled|twin||archived");
    let cards = host.get("a").cards;
    assert_eq!(cards.iter().map(|card| card.id.as_str()).collect::<Vec<_>>(), ["k4", "k11", "k12", "k10", "k9"]);
    assert_eq!(
        json!(cards[0]),
        json!({ "id": "k4", "title": "plain", "note": "n", "label": "bug", "priority": "high", "color": "#aabbcc", "dueDate": "2027-01-05", "task": null })
    );
    assert_eq!(cards[1].note, "cut \u{FFFD}, whole 😀, \\ud83d\ncolumnId: gone");
    assert_eq!(cards[3].note, "priority: blocker\ncolor: mauve\ndueDate: 01/02/2027\nowner: [\"me\"]");

    host.tool("restore_card", json!({ "id": "k9" })).unwrap();
    assert_eq!(world.host().outline("a"), "plain orphan Untitled|twin archived||");
    assert_eq!(fs::read_to_string(path).unwrap(), old);
}

#[test]
fn an_import_that_is_not_utf8_is_named_and_waits_until_it_is() {
    let file = |title: &[u8]| [b"{\"columns\":[],\n\"cards\":[{\"title\":\"", title, b"\"}]}"].concat();
    let good = String::from_utf8(file("待办".as_bytes())).unwrap();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let (gbk, latin_1) = (file(b"\xB4\xFD\xB0\xEC"), file(b"caf\xE9"));
    let mended = [good.clone().into(), format!("\u{FEFF}{good}").into(), utf16(&format!("\u{FEFF}{good}"))];
    for ((bad, line), mended) in [(gbk, 2), (latin_1, 2), (utf16(&good), 1)].into_iter().zip(mended) {
        let world = World::new();
        let (host, path) = (world.host(), world.root.join("a/kanban-board-id-a.json"));
        fs::write(&path, bad).unwrap();
        let update = host.get("a");
        assert!(update.problems[0].contains(&format!("was not imported: line {line} is not UTF-8")));
        assert!(!update.exists);
        fs::write(&path, mended).unwrap();
        assert_eq!(host.outline("a"), "待办|||");
        assert!(host.get("a").problems.is_empty());
    }
}

#[test]
fn a_broken_import_is_named_and_joins_the_board_once_mended() {
    let old = r#"{"columns":[{"id":"c1","title":"doing"},{"id":"c2","title":"Later"}],
        "cards":[{"id":"k1","columnId":"c1","title":"old"},{"id":"k2","columnId":"c2","title":"older"}]}"#;
    let world = World::new();
    let path = world.root.join("a/kanban-board-of-an-earlier-id.json");
    fs::write(&path, &old[..90]).unwrap();
    fs::write(world.root.join("a/kanban-board-id-b.json"), "another workspace's").unwrap();
    let host = world.host();
    host.add("new");
    let problems = host.get("a").problems;
    assert!(problems[0].contains("an-earlier-id.json was not imported") && problems[0].contains("line 2"));

    fs::write(&path, old).unwrap();
    assert_eq!(host.outline("a"), "new|old||older|");
    assert!(host.get("a").problems.is_empty());
}
