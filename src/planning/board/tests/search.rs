use serde_json::{Value, json};

use super::{Host, World};
use crate::planning::board::api::Findings;
use crate::planning::board::route;

fn findings(host: &Host, filter: Value) -> Findings {
    let lens = json!({ "today": "2027-03-14", "filter": filter });
    let request = json!({ "sessionId": "a", "lens": lens, "action": { "op": "get" } });
    route(host.cx(), serde_json::from_value(request).unwrap()).unwrap().1.findings.unwrap()
}

fn found(host: &Host, filter: Value) -> String {
    findings(host, filter).matches.map_or("all".into(), |ids| ids.join(" "))
}

#[test]
fn the_page_and_the_model_find_the_same_cards() {
    let world = World::new();
    let host = world.host();
    host.tool("add_card", json!({ "title": "Fix the parser", "note": "At the cafe\u{301}", "label": "Bug" })).unwrap();
    host.tool("add_card", json!({ "title": "修复 ｶﾀｶﾅ", "note": "ﬁx" })).unwrap();
    let cases = [("ＦＩＸ", "k1 k2"), ("bug  PARSER", "k1"), ("CAFÉ", "k1"), ("カタ\u{3000}修", "k2"), (".*", "")];
    for (search, ids) in cases {
        assert_eq!(found(&host, json!({ "search": search })), ids);
        let listing = host.tool("get", json!({ "query": search })).unwrap();
        let listed: Vec<_> = listing.lines().filter_map(|line| line.strip_prefix("{\"id\":\"")?.get(..2)).collect();
        assert_eq!(listed.join(" "), ids);
    }
    assert_eq!(found(&host, json!({ "search": " " })), "all");
}

#[test]
fn a_search_follows_edits_from_any_host() {
    let world = World::new();
    let (host, other) = (world.host(), world.host());
    let search = || found(&host, json!({ "search": "two" }));
    host.add("one two");
    assert_eq!(search(), "k2");
    other.tool("update_card", json!({ "id": "k1", "note": "two" })).unwrap();
    assert_eq!(search(), "k1 k2");
    other.undo().and(other.undo()).unwrap();
    assert_eq!(search(), "");
    other.redo().unwrap();
    assert_eq!(search(), "k2");
}

#[test]
fn a_card_is_overdue_from_the_day_after_unless_it_is_finished_or_deleted() {
    let world = World::new();
    let host = world.host();
    let cards = [
        ("c1", "2027-03-13", "rare", "high"),
        ("c2", "2026-12-31", "ui", "low"),
        ("c1", "2027-03-14", "ui", "high"),
        ("c3", "2027-03-13", "", ""),
        ("c1", "", "", ""),
        ("c1", "2027-03-13", "gone", "high"),
    ];
    for (column, due, label, priority) in cards {
        let card = json!({ "title": "x", "columnId": column, "dueDate": due, "label": label, "priority": priority });
        host.tool("add_card", card).unwrap();
    }
    host.tool("delete_card", json!({ "id": "k6" })).unwrap();
    let Findings { overdue, labels, .. } = findings(&host, json!({}));
    assert_eq!((overdue.join(" "), labels.join(" ")), ("k1 k2".into(), "ui rare".into()));
    assert_eq!(found(&host, json!({ "overdue": true })), "k1 k2");
    assert_eq!(found(&host, json!({ "priority": "high" })), "k1 k3");
    assert_eq!(found(&host, json!({ "overdue": true, "label": "ui", "search": "x" })), "k2");
}
