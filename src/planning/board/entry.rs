//! An edit as it is stored: the few changes that it is made of, and who made it. This is part of the format on disk.

use serde::{Deserialize, Serialize};

use super::api::{Card, CardId, CardTask, Column, ColumnId};
use crate::api::SessionId;
use crate::text::Lang;

/// Changes that happen together or not at all.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Entry {
    pub kind: Kind,
    #[serde(flatten)]
    pub deed: Deed,
    pub changes: Vec<Change>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// Can be undone.
    Step,
    /// Takes back the step that has this many later ones.
    Undo(usize),
    /// Makes the step again that was undone last.
    Redo,
    /// Cannot be undone.
    Fact,
}

/// What stays with a step through undo and redo.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Deed {
    pub said: Said,
    /// An import has none, and format 1 stored none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Author>,
    /// Where it took a card, if to another workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub twin: Option<Twin>,
}

/// What an edit did, as a sentence. Whoever undoes it may read another language than its author.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct Said {
    en: String,
    zh: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Author {
    /// A person, in any tab.
    User,
    /// The model of this session or subagent.
    Model(SessionId),
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Twin {
    pub folder: String,
    pub card: CardId,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    /// Adds a card, or replaces all of it but its task.
    Put(Box<Card>),
    /// Adds a card at the bottom of the trash. Nothing takes that back, since its old board no longer has it.
    Admit(Box<Card>),
    Forget(CardId),
    /// Takes cards out of the layout.
    Lift(Vec<CardId>),
    /// Spots in one list are next to each other, by rising index.
    Place(Vec<Spot>),
    /// Adds a column with this id and title at this index, or renames it.
    Column(ColumnId, String, usize),
    DropColumn(ColumnId),
    Link(CardId, Option<CardTask>),
    /// Sets whether the task is accepted, if the card still has that task.
    Judge(CardId, CardTask),
    /// Nothing takes that back, or an import that is undone would come again at once.
    EndImporting,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Spot {
    pub card: CardId,
    /// For a card in the trash, the column that it came from.
    pub column: ColumnId,
    pub trashed: bool,
    pub index: usize,
}

impl Entry {
    pub fn step(said: Said, changes: Vec<Change>) -> Self {
        Self { kind: Kind::Step, deed: Deed { said, ..Deed::default() }, changes }
    }

    pub fn fact(changes: Vec<Change>) -> Self {
        Self { kind: Kind::Fact, deed: Deed::default(), changes }
    }

    pub fn by(mut self, author: &Author) -> Self {
        self.deed.by = Some(author.clone());
        self
    }

    pub fn is_idle(&self) -> bool {
        self.changes.is_empty() && matches!(self.kind, Kind::Step | Kind::Fact)
    }
}

impl Said {
    pub fn new(say: impl Fn(Lang) -> String) -> Self {
        Self { en: say(Lang::En), zh: say(Lang::Zh) }
    }

    pub fn text(&self, lang: Lang) -> &str {
        match lang {
            Lang::En => &self.en,
            Lang::Zh => &self.zh,
        }
    }
}

impl Change {
    pub fn cards(&self) -> Vec<&CardId> {
        match self {
            Self::Put(card) | Self::Admit(card) => vec![&card.id],
            Self::Forget(id) | Self::Link(id, _) | Self::Judge(id, _) => vec![id],
            Self::Lift(ids) => ids.iter().collect(),
            Self::Place(spots) => spots.iter().map(|spot| &spot.card).collect(),
            Self::Column(..) | Self::DropColumn(_) | Self::EndImporting => Vec::new(),
        }
    }
}

impl Spot {
    pub fn at_end(card: &str, column: &Column) -> Self {
        Self { card: card.into(), column: column.id.clone(), trashed: false, index: column.cards.len() }
    }
}
