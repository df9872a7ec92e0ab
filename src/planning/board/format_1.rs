//! Turns the lines of a board of format 1 into today's. It had no authors, no redo and one language for each
//! sentence, and an import was no step.

use serde_json::{Value, json};

/// The line with the whole board. `None` where it is damaged.
pub fn board(line: &str) -> Option<String> {
    let mut board: Value = serde_json::from_str(line).ok()?;
    let mut undo = board.as_object_mut()?.remove("undo")?;
    for step in undo.as_array_mut()? {
        upgrade(step)?;
        // These only matter to an earlier step of a model's, and there is none.
        step["columns"] = json!({});
    }
    board["history"] = json!({ "undo": undo, "redo": [] });
    Some(board.to_string())
}

/// A line with an edit. `None` where it is damaged.
pub fn entry(line: &str) -> Option<String> {
    let mut entry = serde_json::from_str(line).ok()?;
    upgrade(&mut entry)?;
    Some(entry.to_string())
}

fn upgrade(entry: &mut Value) -> Option<()> {
    let (kind, said) = (entry.get("kind")?.clone(), entry.get("said")?.clone());
    entry["said"] = json!({ "en": said, "zh": said });
    if let Some(departure) = kind.get("departure") {
        entry["kind"] = json!("step");
        entry["twin"] = json!({ "folder": departure[0], "card": departure[1] });
    } else if kind == "undo" {
        entry["kind"] = json!({ "undo": 0 });
    } else if kind == "import" {
        entry["kind"] = json!("fact");
        entry["changes"].as_array_mut()?.push(json!("endImporting"));
    }
    Some(())
}
