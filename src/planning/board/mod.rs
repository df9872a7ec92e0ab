//! One kanban board for each workspace.

pub mod api;

use self::api::{BoardRequest, BoardUpdate};
use super::{Context, Result};

/// The boards that this host has in memory.
#[derive(Default)]
pub struct Boards(());

/// Returns what to tell the user, and the board afterwards.
pub fn route(_: Context, _: BoardRequest) -> Result<(String, BoardUpdate)> {
    Err("not built yet".into())
}

/// Returns the tool's result.
pub fn call_tool(_: Context, _session: &str, _name: &str, _arguments: &str) -> Result<String> {
    Err("not built yet".into())
}
