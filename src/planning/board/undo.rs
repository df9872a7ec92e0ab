//! Which step an undo or a redo takes, or why it is refused. It touches nothing.

use super::api::Template;
use super::edits::Editor;
use super::entry::{Author, Change, Deed, Entry, Kind};
use super::history::Step;
use super::text;
use crate::planning::Result;

/// An undo or a redo.
pub struct Reversal {
    pub entry: Entry,
    /// For the reply. The entry has the step's own sentence.
    pub said: String,
}

/// A person takes back anyone's last step. `session` is where they ask from.
pub fn undo(editor: Editor, asker: &Author, session: &str) -> Result<Reversal> {
    let (lang, steps) = (editor.lang, editor.board.history.undoable());
    let at = match asker {
        Author::User => steps.len().checked_sub(1).ok_or_else(|| text::nothing_to_undo(lang))?,
        Author::Model(_) => last_own_step(editor, asker, session)?,
    };
    let step = &steps[at];
    let mut said =
        text::undone(lang, &text::whose(lang, step.deed.by.as_ref(), asker, session), step.deed.said.text(lang));
    // A task cannot be undone, so a card that has one goes to the trash where another would vanish.
    let keep_started = |change: &Change| match change {
        Change::Forget(id) if has_task(editor, id) => Change::Place(vec![editor.board.bottom_of_trash(id)]),
        other => other.clone(),
    };
    if removes_a_task(editor, step) {
        said += &text::kept_in_trash(lang);
    }
    let changes = spare_columns(editor, step).into_iter().chain(step.changes.iter().map(keep_started)).collect();
    Ok(Reversal { entry: Entry { kind: Kind::Undo(steps.len() - 1 - at), deed: step.deed.clone(), changes }, said })
}

/// Only a person redoes.
pub fn redo(editor: Editor, session: &str) -> Result<Reversal> {
    let lang = editor.lang;
    let step = editor.board.history.redoable().last().ok_or_else(|| text::nothing_to_redo(lang))?;
    let Deed { said, by, .. } = &step.deed;
    let said = text::redone(lang, &text::whose(lang, by.as_ref(), &Author::User, session), said.text(lang));
    let changes = [spare_columns(editor, step), step.changes.clone()].concat();
    Ok(Reversal { entry: Entry { kind: Kind::Redo, deed: step.deed.clone(), changes }, said })
}

/// Refused where someone else has built on that step.
fn last_own_step(editor: Editor, model: &Author, session: &str) -> Result<usize> {
    let (lang, steps) = (editor.lang, editor.board.history.undoable());
    let at = steps.iter().rposition(|step| step.deed.by.as_ref() == Some(model));
    let at = at.ok_or_else(|| text::nothing_of_yours(lang))?;
    let step = &steps[at];
    let cause = match steps[at + 1..].iter().find(|later| step.clashes_with(later)) {
        Some(Step { deed, .. }) => {
            text::built_on(lang, &text::whose(lang, deed.by.as_ref(), model, session), deed.said.text(lang))
        }
        None if removes_a_task(editor, step) => text::started_since(lang),
        None if leaves_no_column(editor, step) => text::last_column(lang),
        None => return Ok(at),
    };
    Err(text::not_undone(lang, step.deed.said.text(lang), &cause))
}

fn has_task(editor: Editor, card: &str) -> bool {
    editor.board.cards.get(card).is_some_and(|card| card.task.is_some())
}

fn removes_a_task(editor: Editor, step: &Step) -> bool {
    step.changes.iter().any(|change| matches!(change, Change::Forget(id) if has_task(editor, id)))
}

fn leaves_no_column(editor: Editor, step: &Step) -> bool {
    let is_dropped = |id: &String| step.changes.iter().any(|it| matches!(it, Change::DropColumn(gone) if gone == id));
    editor.board.layout.columns.iter().all(|column| is_dropped(&column.id))
        && !step.changes.iter().any(|change| matches!(change, Change::Column(..)))
}

/// A board needs a column, also once the import that made it is undone.
fn spare_columns(editor: Editor, step: &Step) -> Vec<Change> {
    if leaves_no_column(editor, step) { editor.columns_of(Template::Basic) } else { Vec::new() }
}
