//! What `kanban_get` answers: a line for each column, and JSON for each card, so that no text can pass for another.

use serde_json::{Map, Value};

use super::api::{Card, CardTask, Template};
use super::edits::Editor;
use super::open::Open;
use super::place::Place;
use super::search::Search;
use super::state::Board;
use super::{tasks, text};
use crate::planning::runs::{self, api::RunEnding};
use crate::planning::{Context, Result};
use crate::words;

/// Of the cards' lines, which the columns share.
const BYTE_LIMIT: usize = 16_000;
/// Of a note or an answer in a list.
const EXCERPT: usize = 160;
/// No line is shorter, which bounds the cards that are worth copying.
const SHORTEST_LINE: usize = 20;
const TRASH: &str = "trash";

pub struct Query {
    pub card: Option<String>,
    pub column: Option<String>,
    pub search: String,
    pub offset: usize,
    pub with_trash: bool,
}

/// A column or the trash, as far as it is asked for.
struct List {
    id: String,
    heading: String,
    /// The matching cards from the offset on: how many there are, and the first of them.
    count: usize,
    cards: Vec<Card>,
}

pub fn answer(cx: Context, place: &Place, query: &Query) -> Result<String> {
    let mut open = Open::new(cx, place)?;
    let mut lines = open.problems().to_vec();
    // The lock ends before tasks are looked up, which waits for DSH.
    if let Some(card) = &query.card {
        let card = open.editor().card(card)?.clone();
        let spot = open.board().spots(std::slice::from_ref(&card.id)).remove(0);
        drop(open);
        let mut fields = fields_of(cx, &card, usize::MAX);
        fields.insert("columnId".into(), if spot.trashed { TRASH.into() } else { spot.column.into() });
        lines.push(Value::Object(fields).to_string());
    } else {
        let (editor, search) = open.search(&query.search);
        let lists = lists(editor, &search, query)?;
        lines.push(text::board_heading(cx.lang, &place.title, open.board()));
        drop(open);
        lines.extend(share_out(cx, &lists, query.offset));
    }
    Ok(lines.join("\n"))
}

fn lists(editor: Editor, search: &Search, query: &Query) -> Result<Vec<List>> {
    // Reading makes no board, but shows the columns that a first edit would make.
    let mut unmade = Board::default();
    unmade.apply(editor.create(Template::Basic));
    let board = if editor.board.exists() { editor.board } else { &unmade };
    let only = match query.column.as_deref() {
        Some(TRASH) => Some(TRASH),
        Some(typed) => Some(Editor { board, ..editor }.column(typed)?.id.as_str()),
        None => None,
    };
    let matches = |card: &&Card| search.matches(card);
    let columns = board.layout.columns.iter().map(|column| (column.id.as_str(), column.title.as_str(), &column.cards));
    let mut lists = Vec::new();
    for (id, title, cards) in columns.chain([(TRASH, "", &board.layout.trash)]) {
        if only.map_or(id != TRASH || query.with_trash, |only| only == id) {
            let found: Vec<_> = cards.iter().map(|id| &board.cards[id]).filter(matches).skip(query.offset).collect();
            let first = found.iter().take(BYTE_LIMIT / SHORTEST_LINE).map(|card| (*card).clone()).collect();
            let heading = text::list_heading(editor.lang, id, title, cards.len());
            lists.push(List { id: id.into(), heading, count: found.len(), cards: first });
        }
    }
    Ok(lists)
}

/// The shortest list is served first, so a long backlog hides no other column and gets all the room that they leave.
fn share_out(cx: Context, lists: &[List], offset: usize) -> Vec<String> {
    let mut texts = vec![String::new(); lists.len()];
    let mut room = BYTE_LIMIT;
    for waiting in (1..=lists.len()).rev() {
        let next = (0..lists.len()).filter(|at| texts[*at].is_empty()).min_by_key(|at| lists[*at].count).unwrap_or(0);
        let (list, mut lines, mut shown) = (&lists[next], String::new(), 0);
        while shown < list.cards.len() && lines.len() < room / waiting {
            lines += &format!("\n{}", Value::Object(fields_of(cx, &list.cards[shown], EXCERPT)));
            shown += 1;
        }
        room = room.saturating_sub(lines.len());
        if shown < list.count {
            lines += &text::left_out(cx.lang, list.count - shown, &list.id, offset + shown);
        }
        texts[next] = list.heading.clone() + &lines;
    }
    texts
}

fn excerpt(text: &str, limit: usize) -> String {
    match words::cut(text, limit) {
        (whole, 0) => whole.into(),
        (start, _) => format!("{start}…"),
    }
}

fn filled(fields: &[(&str, String)]) -> Map<String, Value> {
    fields
        .iter()
        .filter(|(_, value)| !value.is_empty())
        .map(|(name, value)| ((*name).into(), (&**value).into()))
        .collect()
}

fn fields_of(cx: Context, card: &Card, limit: usize) -> Map<String, Value> {
    let mut fields = filled(&[
        ("id", card.id.clone()),
        ("title", excerpt(&card.title, limit)),
        ("note", excerpt(&card.note, limit)),
        ("label", excerpt(&card.label, limit)),
        ("priority", card.priority.map_or("", |it| it.name()).into()),
        ("color", card.color.clone()),
        ("dueDate", card.due_date.clone()),
    ]);
    fields.extend(card.task.as_ref().map(|task| ("task".into(), Value::Object(task_of(cx, task, limit)))));
    fields
}

fn task_of(cx: Context, task: &CardTask, limit: usize) -> Map<String, Value> {
    let is_busy = tasks::is_busy(cx, task).unwrap_or(false);
    let run = runs::view(cx, &task.session_id).ok().flatten();
    let (worktree, evidence) = run.map_or((None, None), |run| (run.worktree, run.evidence.filter(|_| !is_busy)));
    let state = match evidence.as_ref().map(|evidence| evidence.ending) {
        _ if is_busy => "running or paused",
        _ if task.accepted => "accepted",
        Some(RunEnding::Completed) => "completed, not yet accepted",
        Some(RunEnding::Failed) => "failed",
        Some(RunEnding::Stopped) | None => "stopped",
    };
    let (mut answer, mut files) = (String::new(), Vec::new());
    if let Some(evidence) = evidence {
        files.extend(evidence.files.iter().map(|file| format!("{} ({})", file.path, file.change.word())));
        files.extend((evidence.more_files > 0).then(|| format!("+{}", evidence.more_files)));
        answer = evidence.answer;
    }
    filled(&[
        ("state", state.into()),
        ("branch", worktree.map(|worktree| worktree.branch).unwrap_or_default()),
        ("answer", excerpt(&answer, limit)),
        ("files", excerpt(&files.join(", "), limit)),
    ])
}
