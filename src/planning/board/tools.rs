//! The `kanban_*` tools: what the model is told of them, and what a call asks for.
//! Their parameters are named as dsh-project-kanban's, so that prompts written for it keep working.

use serde_json::{Map, Value, json};

use super::api::{BoardAction, CardFields};
use super::listing::Query;
use super::{text, values};
use crate::planning::Result;
use crate::text::Lang;

/// A name, a description, and parameters, of which those with `!` are required. Every request carries all this.
const TOOLS: [(&str, &str, &str); 14] = [
    (
        "get",
        "Read this workspace's kanban board, which the user also edits. Give id for one card in full.",
        "id columnId query offset includeArchived",
    ),
    (
        "add_card",
        "Add a card to the board. Only the user can start a card as a task, or accept its work.",
        "title! columnId note label priority color dueDate",
    ),
    (
        "update_card",
        "Change a card's fields. An empty string clears one.",
        "id! title note label priority color dueDate",
    ),
    ("move_card", "Move a card to a column, or within its own.", "id! columnId toIndex"),
    ("duplicate_card", "Copy a card.", "id! columnId toIndex"),
    ("delete_card", "Move a card to the trash.", "id!"),
    ("bulk_delete_cards", "Move cards to the trash.", "ids!"),
    ("restore_card", "Take a card out of the trash.", "id!"),
    ("purge_card", "Erase a card that is in the trash.", "id!"),
    ("move_card_to_workspace", "Move a card to another workspace's board.", "id! workspaceId!"),
    ("undo", "Undo your own last edit of the board.", ""),
    ("add_column", "Add a column to the board.", "title!"),
    ("rename_column", "Rename a column, given its id or title.", "id! title!"),
    ("delete_column", "Delete a column, given its id or title. Its cards go to the first.", "id!"),
];

/// Other names that models use, in lower case and with no `_`.
const ALIASES: [(&str, &str); 5] = [
    ("id", "cardid"),
    ("ids", "cardids"),
    ("columnId", "column"),
    ("note", "notes description"),
    ("workspaceId", "workspace targetworkspaceid toworkspaceid"),
];

pub enum Call {
    Read(Query),
    Edit(BoardAction),
}

fn schema(parameter: &str) -> Value {
    let (kind, description) = match parameter {
        "ids" => return json!({ "type": "array", "items": { "type": "string" } }),
        "columnId" => ("string", "Id or title"),
        "workspaceId" => ("string", "Id, title or path"),
        "priority" => ("string", "high, medium or low"),
        "color" => ("string", "#rrggbb or a name"),
        "dueDate" => ("string", "YYYY-MM-DD"),
        "query" => ("string", "Words to find"),
        "toIndex" => ("integer", "0 is the top"),
        "offset" => ("integer", "Cards to skip"),
        "includeArchived" => ("boolean", "With the trash"),
        _ => return json!({ "type": "string" }),
    };
    json!({ "type": kind, "description": description })
}

fn names(parameters: &str) -> impl Iterator<Item = &str> {
    parameters.split_whitespace().map(|name| name.trim_end_matches('!'))
}

fn required(parameters: &str) -> impl Iterator<Item = &str> {
    parameters.split_whitespace().filter_map(|name| name.strip_suffix('!'))
}

/// A list of `{ name, description, parameters }`, as JSON text.
pub fn definitions() -> String {
    let define = |(name, description, parameters): &(&str, &str, &str)| {
        let properties: Map<_, _> = names(parameters).map(|name| (name.into(), schema(name))).collect();
        let required: Value = required(parameters).collect();
        let schema = json!({ "type": "object", "properties": properties, "required": required });
        json!({ "name": format!("kanban_{name}"), "description": description, "parameters": schema })
    };
    TOOLS.iter().map(define).collect::<Value>().to_string()
}

pub fn read_call(lang: Lang, name: &str, arguments: &str) -> Result<Call> {
    let tool = TOOLS.iter().find(|tool| name.strip_prefix("kanban_") == Some(tool.0));
    let (tool, _, parameters) = tool.ok_or_else(|| text::no_such_tool(lang, name))?;
    let given = Arguments::read(lang, parameters, arguments)?;
    let string = |name| given.text(name).unwrap_or_default();
    let (id, column_id, to_index) = (string("id"), given.filled("columnId"), given.count(lang, "toIndex")?);
    let fields = CardFields {
        title: given.filled("title"),
        note: given.text("note"),
        label: given.text("label"),
        priority: given.text("priority"),
        color: given.text("color"),
        due_date: given.text("dueDate"),
    };
    Ok(Call::Edit(match *tool {
        "add_card" => BoardAction::AddCard { column_id, fields },
        "update_card" => BoardAction::UpdateCard { card_id: id, fields },
        "move_card" => BoardAction::MoveCard { card_id: id, column_id: column_id.unwrap_or_default(), to_index },
        "duplicate_card" => BoardAction::DuplicateCard { card_id: id, column_id, to_index },
        "delete_card" => BoardAction::DeleteCards { card_ids: vec![id] },
        "bulk_delete_cards" => {
            // The list may also come as text, such as "k1, k2".
            let list = string("ids");
            let ids = list.split([',', ' ', '"', '[', ']']).filter(|id| !id.is_empty());
            BoardAction::DeleteCards { card_ids: ids.map(String::from).collect() }
        }
        "restore_card" => BoardAction::RestoreCard { card_id: id },
        "purge_card" => BoardAction::PurgeCards { card_ids: vec![id] },
        "move_card_to_workspace" => {
            BoardAction::MoveCardToWorkspace { card_id: id, workspace_id: string("workspaceId") }
        }
        "undo" => BoardAction::Undo,
        "add_column" => BoardAction::AddColumn { title: string("title") },
        "rename_column" => BoardAction::RenameColumn { column_id: id, title: string("title") },
        "delete_column" => BoardAction::DeleteColumn { column_id: id },
        _ => {
            return Ok(Call::Read(Query {
                card: given.filled("id"),
                column: column_id,
                search: string("query"),
                offset: given.count(lang, "offset")?.unwrap_or(0),
                with_trash: values::is_yes(&string("includeArchived")),
            }));
        }
    }))
}

/// Each as text. A null counts as missing.
struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    /// An unknown parameter is refused, since dropping it would lose what the model wrote.
    fn read(lang: Lang, parameters: &'static str, json: &str) -> Result<Self> {
        let wrong =
            |cause: String| text::bad_arguments(lang, &cause, &names(parameters).collect::<Vec<_>>().join(", "));
        let object = match serde_json::from_str(&values::well_formed(json)) {
            Ok(Value::Object(object)) => object,
            Ok(Value::Null) => Map::new(),
            _ => return Err(wrong(text::not_an_object(lang))),
        };
        let mut given = Self(Vec::new());
        for (typed, value) in &object {
            let Some(value) = values::text_of(value) else { continue };
            let plain = typed.to_lowercase().replace('_', "");
            let is_alias = |name: &&str| ALIASES.iter().any(|it| it.0 == *name && values::is_one_of(&plain, it.1));
            let name = names(parameters).find(|name| name.eq_ignore_ascii_case(&plain));
            let name = name.or_else(|| names(parameters).find(is_alias));
            let name = name.filter(|name| given.text(name).is_none());
            given.0.push((name.ok_or_else(|| wrong(text::unknown_parameter(lang, typed)))?, value));
        }
        let missing = required(parameters).find(|name| given.filled(name).is_none());
        missing.map_or(Ok(given), |name| Err(wrong(text::missing_parameter(lang, name))))
    }

    fn text(&self, name: &str) -> Option<String> {
        self.0.iter().find(|(given, _)| *given == name).map(|(_, value)| value.clone())
    }

    fn filled(&self, name: &str) -> Option<String> {
        self.text(name).filter(|value| !value.trim().is_empty())
    }

    fn count(&self, lang: Lang, name: &str) -> Result<Option<usize>> {
        let count = |typed: String| typed.trim().parse().map_err(|_| text::not_a_count(lang, name, &typed));
        self.filled(name).map(count).transpose()
    }
}
