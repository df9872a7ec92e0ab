//! A workspace's board, as the page sees and edits it. Its topic is `board:<id>`.

use serde::{Deserialize, Serialize};

use crate::api::SessionId;

pub type CardId = String;
pub type ColumnId = String;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BoardRequest {
    /// Any session of the workspace, or of one of its worktrees.
    pub session_id: SessionId,
    /// The `revision` that the page has. The answer then holds only what changed since, if the host still knows.
    pub since: Option<String>,
    /// With one, the answer has `findings`.
    pub lens: Option<Lens>,
    pub action: BoardAction,
}

/// How a page looks at the board.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "BoardLens"))]
#[serde(deny_unknown_fields)]
pub struct Lens {
    /// `YYYY-MM-DD` where the user is, which may not be where the host is.
    pub today: String,
    pub filter: Filter,
}

/// A card must meet every part that is set.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "BoardFilter"))]
#[serde(deny_unknown_fields)]
pub struct Filter {
    pub search: Option<String>,
    pub priority: Option<Priority>,
    pub label: Option<String>,
    pub overdue: Option<bool>,
}

/// What a `Lens` shows of the cards that are not in the trash.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "BoardFindings"))]
pub struct Findings {
    /// Null where the filter asks for nothing.
    pub matches: Option<Vec<CardId>>,
    pub overdue: Vec<CardId>,
    /// The most used first.
    pub labels: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum BoardAction {
    Get,
    /// Like `Get`, and fills `workspaces`.
    ListWorkspaces,
    /// Does nothing where there is a board. Any edit of a missing board makes it from `basic` first.
    Create {
        template: Template,
    },
    /// With no column, into the first. `fields` needs a title.
    AddCard {
        column_id: Option<ColumnId>,
        fields: CardFields,
    },
    UpdateCard {
        card_id: CardId,
        fields: CardFields,
    },
    /// `to_index` is the card's place in the column afterwards. With none, it goes to the end.
    MoveCard {
        card_id: CardId,
        column_id: ColumnId,
        to_index: Option<usize>,
    },
    /// The copy comes right after the card, unless it is told where. It has no task.
    DuplicateCard {
        card_id: CardId,
        column_id: Option<ColumnId>,
        to_index: Option<usize>,
    },
    /// To the trash.
    DeleteCards {
        card_ids: Vec<CardId>,
    },
    RestoreCard {
        card_id: CardId,
    },
    /// Out of the trash for good, though undo still brings them back.
    PurgeCards {
        card_ids: Vec<CardId>,
    },
    MoveCardToWorkspace {
        card_id: CardId,
        workspace_id: String,
    },
    /// The reply says whose edit it was.
    Undo,
    Redo,
    AddColumn {
        title: String,
    },
    RenameColumn {
        column_id: ColumnId,
        title: String,
    },
    /// Its cards move to the first column that remains. The last column cannot go.
    DeleteColumn {
        column_id: ColumnId,
    },
    /// `previous` is the task that the page shows on the card, so that starting twice starts once.
    StartCard {
        card_id: CardId,
        budget: Option<String>,
        previous: Option<SessionId>,
    },
    /// A person accepts the ended task's work, which moves the card to the last column.
    AcceptCard {
        card_id: CardId,
    },
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "BoardTemplate"))]
#[serde(rename_all = "camelCase")]
pub enum Template {
    /// To do, Doing, Done
    Basic,
    /// Backlog, In progress, Review, Done
    Development,
    /// Reported, Fixing, Verifying, Closed
    Bugs,
}

/// A field that is missing stays as it is. An empty one is cleared.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct CardFields {
    pub title: Option<String>,
    pub note: Option<String>,
    pub label: Option<String>,
    pub priority: Option<String>,
    pub color: Option<String>,
    pub due_date: Option<String>,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct BoardUpdate {
    pub id: String,
    /// The workspace's name.
    pub title: String,
    /// False until a template is chosen or a first edit is made.
    pub exists: bool,
    /// Opaque.
    pub revision: String,
    /// `cards` has every card, and replaces what the page knew. Otherwise it has the new and changed ones.
    pub is_whole: bool,
    pub cards: Vec<Card>,
    /// Null when nothing changed since `since`. A card that is nowhere in it is gone.
    pub layout: Option<Layout>,
    pub findings: Option<Findings>,
    pub undo_steps: usize,
    pub redo_steps: usize,
    /// Sentences for the user, such as where an unreadable board was put.
    pub problems: Vec<String>,
    /// The others that a card can move to. Only for `ListWorkspaces`.
    pub workspaces: Vec<WorkspaceChoice>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "BoardLayout"))]
pub struct Layout {
    pub columns: Vec<Column>,
    /// Newest first.
    pub trash: Vec<CardId>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "BoardColumn"))]
pub struct Column {
    pub id: ColumnId,
    pub title: String,
    pub cards: Vec<CardId>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub id: CardId,
    pub title: String,
    pub note: String,
    pub label: String,
    pub priority: Option<Priority>,
    /// `#rrggbb`, or empty.
    pub color: String,
    /// `YYYY-MM-DD`, or empty.
    pub due_date: String,
    /// The last task that was started from it.
    pub task: Option<CardTask>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Priority {
    High,
    Medium,
    Low,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CardTask {
    /// It has a `RunView`.
    pub session_id: SessionId,
    pub accepted: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WorkspaceChoice {
    pub id: String,
    pub title: String,
}
