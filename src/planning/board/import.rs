//! Takes in a board of dsh-project-kanban. What has no place on a card goes into its note.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Map, Value};

use super::api::{Card, Template};
use super::edits::Editor;
use super::entry::{Change, Entry, Said, Spot};
use super::place::Place;
use super::state::{CARD_LIMIT, COLUMN_LIMIT, number_of};
use super::{text, values};
use crate::planning::Result;
use crate::store::files;
use crate::text::Lang;
use crate::words;

const PREFIX: &str = "kanban-board-";
const BYTE_LIMIT: u64 = 64 << 20;

/// The names of that plugin's files in a folder.
pub fn files_in(folder: &Path) -> Vec<String> {
    files::list(folder).filter(|name| name.starts_with(PREFIX)).collect()
}

/// The file with the workspace's id, which that plugin may have put where DSH was started. Or else the one file among
/// `present` that is no other workspace's, since an id changes when a folder is added to DSH again.
pub fn find(lang: Lang, place: &Place, present: &[String]) -> Result<Option<PathBuf>> {
    let name_of = |id: &str| format!("{PREFIX}{id}.json");
    if let Some(name) = place.workspace_id.as_deref().map(name_of) {
        let folders = [Some(place.folder.clone()), env::current_dir().ok()];
        if let Some(own) = folders.into_iter().flatten().map(|folder| folder.join(&name)).find(|path| path.is_file()) {
            return Ok(Some(own));
        }
    }
    let strays = present.iter().filter(|name| place.listed.iter().all(|other| name_of(&other.id) != **name));
    let mut strays: Vec<_> = strays.map(|name| place.folder.join(name)).filter(|path| path.is_file()).collect();
    if strays.len() > 1 { Err(text::several_imports(lang, &place.folder)) } else { Ok(strays.pop()) }
}

pub fn read(editor: Editor, path: &Path) -> Result<Entry> {
    let convert_file = || {
        if path.metadata().is_ok_and(|facts| facts.len() > BYTE_LIMIT) {
            return Err(text::too_large(editor.lang, BYTE_LIMIT >> 20));
        }
        let bytes = files::patiently(|| fs::read(path)).map_err(|error| error.to_string())?;
        convert(editor, &decode(editor.lang, &bytes)?)
    };
    convert_file().map_err(|cause| text::not_imported(editor.lang, path, &cause))
}

/// Guessing another encoding could garble every title unseen. UTF-16 with no byte order mark shows by its zeros.
fn decode(lang: Lang, bytes: &[u8]) -> Result<String> {
    let (json, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
    match json.find(|c| c == '\0' || (is_garbled && c == char::REPLACEMENT_CHARACTER)) {
        Some(at) => Err(text::not_utf8(lang, json[..at].matches('\n').count() + 1)),
        None => Ok(json.into_owned()),
    }
}

/// On a board that exists, a column joins the one of its title, and cards come after those that are there.
pub fn convert(editor: Editor, json: &str) -> Result<Entry> {
    let Editor { board, lang } = editor;
    let file: Value = serde_json::from_str(&values::well_formed(json)).map_err(|error| text::not_json(lang, &error))?;
    let (old_columns, old_cards) = (records(lang, &file, "columns")?, records(lang, &file, "cards")?);
    if board.cards.len() + old_cards.len() > CARD_LIMIT {
        return Err(text::too_many_cards(lang));
    }
    if board.layout.columns.len() + old_columns.len() > COLUMN_LIMIT {
        return Err(text::too_many_columns(lang));
    }

    let mut changes = if old_columns.is_empty() { editor.create(Template::Basic).changes } else { Vec::new() };
    let mut first_column = board.layout.columns.first().map(|column| column.id.clone());
    let mut columns = HashMap::new();
    for (old, new_id) in old_columns.iter().zip(ids(&old_columns, 'c', board.last_column)) {
        let (old_id, title) = (field(old, "id"), values::one_line(&field(old, "title")));
        let namesake = board.layout.columns.iter().find(|column| words::fold(&column.title) == words::fold(&title));
        let id = namesake.map_or(new_id, |column| column.id.clone());
        if namesake.is_none() {
            changes.push(Change::Column(id.clone(), titled(lang, title), COLUMN_LIMIT));
        }
        first_column.get_or_insert_with(|| id.clone());
        columns.entry(old_id).or_insert(id);
    }

    let first_column = first_column.unwrap_or_else(|| "c1".into());
    let mut spots = Vec::new();
    for (old, id) in old_cards.iter().zip(ids(&old_cards, 'k', board.last_card)) {
        let column = columns.get(&field(old, "columnId"));
        let trashed = values::is_yes(&field(old, "archived"));
        spots.push(Spot {
            card: id.clone(),
            column: column.unwrap_or(&first_column).clone(),
            trashed,
            index: CARD_LIMIT,
        });
        changes.push(Change::Put(card(lang, old, id, column.is_some()).into()));
    }
    changes.extend([Change::Place(spots), Change::EndImporting]);
    Ok(Entry::step(Said::new(|lang| text::imported(lang, old_cards.len())), changes))
}

type Record = Map<String, Value>;

/// A bare text in the list counts as a title.
fn records(lang: Lang, file: &Value, name: &str) -> Result<Vec<Record>> {
    let list = file[name].as_array().ok_or_else(|| text::no_list(lang, name))?;
    let record = |item: &Value| match item {
        Value::Object(record) => record.clone(),
        other => Map::from_iter([("title".into(), other.clone())]),
    };
    Ok(list.iter().filter(|item| !item.is_null()).map(record).collect())
}

fn field(record: &Record, name: &str) -> String {
    record.get(name).and_then(values::text_of).unwrap_or_default()
}

fn titled(lang: Lang, title: String) -> String {
    if title.is_empty() { text::untitled(lang) } else { title }
}

/// An id stays where it looks like ours and has never been used, since notes and conversations refer to it.
fn ids(records: &[Record], letter: char, last_used: u64) -> Vec<String> {
    let old: Vec<String> = records.iter().map(|record| field(record, "id")).collect();
    let is_fit = |id: &&String| {
        (last_used + 1..1_000_000_000).contains(&number_of(id)) && **id == format!("{letter}{}", number_of(id))
    };
    let mut free: BTreeSet<&str> = old.iter().filter(is_fit).map(String::as_str).collect();
    let mut last = free.iter().map(|id| number_of(id)).max().unwrap_or(last_used);
    let mut fresh = || {
        last += 1;
        format!("{letter}{last}")
    };
    old.iter().map(|id| if free.remove(id.as_str()) { id.clone() } else { fresh() }).collect()
}

fn card(lang: Lang, old: &Record, id: String, has_column: bool) -> Card {
    let title = titled(lang, values::one_line(&field(old, "title")));
    let mut card = Card { id, title, note: field(old, "note"), ..Card::default() };
    for (name, value) in old {
        let value = values::text_of(value).unwrap_or_default();
        let has_a_place = match name.as_str() {
            "id" | "title" | "note" | "archived" => true,
            "columnId" => has_column,
            "label" => {
                card.label = values::one_line(&value);
                true
            }
            "priority" => values::priority(&value).map(|it| card.priority = it).is_some(),
            "color" => values::colour(&value).map(|it| card.color = it).is_some(),
            "dueDate" => values::date(&value, None).map(|it| card.due_date = it).is_some(),
            _ => false,
        };
        if !has_a_place && !value.is_empty() {
            card.note += &format!("{}{name}: {value}", if card.note.is_empty() { "" } else { "\n" });
        }
    }
    card
}
