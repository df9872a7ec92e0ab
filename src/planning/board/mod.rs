//! One kanban board for each workspace.
//!
//! `edits` and `undo` turn a request into an `entry`, `state` applies it, and `journal` stores it. `open` joins those
//! under the lock.

pub mod api;
mod edits;
mod entry;
mod format_1;
mod history;
mod import;
mod journal;
mod listing;
mod open;
mod place;
mod search;
mod state;
mod tasks;
#[cfg(test)]
mod tests;
mod text;
mod tools;
mod transfer;
mod undo;
mod values;

use self::api::{BoardAction, BoardRequest, BoardUpdate};
use self::entry::Author;
pub use self::open::Boards;
use self::open::Open;
use self::place::Place;
use self::tasks::Start;
use self::tools::Call;
pub use self::tools::definitions as tool_definitions;
use super::{Context, Result};

/// Returns what to tell the user, and the board afterwards.
pub fn route(cx: Context, request: BoardRequest) -> Result<(String, BoardUpdate)> {
    let place = place_of(cx, &request.session_id)?;
    let workspaces = if matches!(request.action, BoardAction::ListWorkspaces) { place.others(cx) } else { Vec::new() };
    let (said, mut open) = act(cx, &Author::User, &place, &request.session_id, request.action)?;
    let findings = request.lens.map(|lens| open.findings(&lens));
    Ok((said, BoardUpdate { workspaces, findings, ..open.update_since(request.since.as_deref()) }))
}

/// Returns the tool's result. `caller` is `session`, or one of its subagents.
pub fn call_tool(cx: Context, session: &str, caller: &str, name: &str, arguments: &str) -> Result<String> {
    let place = place_of(cx, session)?;
    match tools::read_call(cx.lang, name, arguments)? {
        Call::Read(query) => listing::answer(cx, &place, &query),
        Call::Edit(action) => act(cx, &Author::Model(caller.into()), &place, session, action).map(|(said, _)| said),
    }
}

fn place_of(cx: Context, session: &str) -> Result<Place> {
    if cx.settings.board.enabled { Place::of_session(cx, session) } else { Err(text::switched_off(cx.lang)) }
}

/// Returns what was done, and the board afterwards.
fn act<'a>(
    cx: Context<'a>,
    by: &Author,
    place: &'a Place,
    session: &str,
    action: BoardAction,
) -> Result<(String, Open<'a>)> {
    // These take the board's lock themselves, since they also wait for other things.
    let said = match &action {
        BoardAction::Undo => transfer::undo(cx, by, place, session)?,
        BoardAction::Redo => transfer::redo(cx, place, session)?,
        BoardAction::MoveCardToWorkspace { card_id, workspace_id } => {
            transfer::move_card(cx, by, place, card_id, workspace_id)?
        }
        BoardAction::StartCard { card_id, budget, previous } => {
            let (budget, previous) = (budget.as_deref(), previous.as_deref());
            tasks::start(cx, place, &Start { parent: session, card: card_id, budget, previous })?
        }
        BoardAction::AcceptCard { card_id } => tasks::accept(cx, place, card_id)?,
        _ => String::new(),
    };
    let mut open = Open::new(cx, place)?;
    let said = match action {
        BoardAction::Create { template } => open.create(template),
        BoardAction::AddCard { column_id, fields } => open.edit(by, |it| it.add_card(column_id.as_deref(), fields)),
        BoardAction::UpdateCard { card_id, fields } => open.edit(by, |it| it.update_card(&card_id, fields)),
        BoardAction::MoveCard { card_id, column_id, to_index } => {
            open.edit(by, |it| it.move_card(&card_id, Some(column_id.as_str()).filter(|id| !id.is_empty()), to_index))
        }
        BoardAction::DuplicateCard { card_id, column_id, to_index } => {
            open.edit(by, |it| it.duplicate_card(&card_id, column_id.as_deref(), to_index))
        }
        BoardAction::DeleteCards { card_ids } => open.edit(by, |it| it.delete_cards(&card_ids)),
        BoardAction::RestoreCard { card_id } => open.edit(by, |it| it.restore_card(&card_id)),
        BoardAction::PurgeCards { card_ids } => open.edit(by, |it| it.purge_cards(&card_ids)),
        BoardAction::AddColumn { title } => open.edit(by, |it| it.add_column(&title)),
        BoardAction::RenameColumn { column_id, title } => open.edit(by, |it| it.rename_column(&column_id, &title)),
        BoardAction::DeleteColumn { column_id } => open.edit(by, |it| it.delete_column(&column_id)),
        _ => Ok(said),
    }?;
    Ok((said, open))
}
