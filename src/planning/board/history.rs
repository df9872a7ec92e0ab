//! The steps that can be undone and redone, and which of them depend on each other. This is part of the format on disk.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::api::{CardId, ColumnId};
use super::entry::{Author, Change, Deed, Kind};

pub const STEP_LIMIT: usize = 50;

/// The next to be undone, and the next to be redone, come last.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct History {
    undo: Vec<Step>,
    redo: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Step {
    #[serde(flatten)]
    pub deed: Deed,
    /// Those that undo it, or once it is undone, that redo it.
    pub changes: Vec<Change>,
    columns: BTreeMap<ColumnId, Touch>,
}

/// What a step does to a column. The greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
enum Touch {
    /// A card enters or leaves it.
    Uses,
    Renames,
    AddsOrDeletes,
}

impl Step {
    pub fn new(deed: Deed, made: &[Change], inverse: Vec<Change>) -> Self {
        let mut columns = BTreeMap::new();
        let mut note = |id: &ColumnId, touch: Touch| {
            let known = columns.entry(id.clone()).or_insert(touch);
            *known = touch.max(*known);
        };
        for change in made.iter().chain(&inverse) {
            match change {
                Change::Place(spots) => {
                    spots.iter().filter(|spot| !spot.trashed).for_each(|spot| note(&spot.column, Touch::Uses));
                }
                Change::Column(id, ..) => note(id, Touch::Renames),
                Change::DropColumn(id) => note(id, Touch::AddsOrDeletes),
                _ => {}
            }
        }
        Self { deed, changes: inverse, columns }
    }

    /// Whether they concern one card or column, so that neither can be undone or redone without the other.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let clash = |a: Touch, b: Touch| a.max(b) == Touch::AddsOrDeletes || a.min(b) == Touch::Renames;
        let cards: HashSet<&CardId> = self.changes.iter().flat_map(Change::cards).collect();
        self.columns.iter().any(|(id, touch)| other.columns.get(id).is_some_and(|theirs| clash(*touch, *theirs)))
            || other.changes.iter().flat_map(Change::cards).any(|id| cards.contains(id))
    }
}

impl History {
    pub fn undoable(&self) -> &[Step] {
        &self.undo
    }

    pub fn redoable(&self) -> &[Step] {
        &self.redo
    }

    pub fn note(&mut self, kind: Kind, step: Step) {
        match kind {
            Kind::Step => {
                self.drop_redo_outdated_by(&step);
                self.undo.push(step);
            }
            Kind::Fact => self.drop_redo_outdated_by(&step),
            Kind::Undo(later) => {
                if let Some(at) = self.undo.len().checked_sub(later.saturating_add(1)) {
                    self.redo.push(Step { deed: self.undo.remove(at).deed, ..step });
                }
            }
            Kind::Redo => {
                self.redo.pop();
                self.undo.push(step);
            }
        }
        for steps in [&mut self.undo, &mut self.redo] {
            steps.drain(..steps.len().saturating_sub(STEP_LIMIT));
        }
    }

    pub fn forget_redo(&mut self) {
        self.redo.clear();
    }

    /// A person's edit ends redo, as in any editor. A model edits unseen, and so ends only what its edit outdates.
    fn drop_redo_outdated_by(&mut self, edit: &Step) {
        if edit.deed.by == Some(Author::User) {
            return self.forget_redo();
        }
        let mut outdated = Vec::new();
        for at in (0..self.redo.len()).rev() {
            if outdated.iter().chain([edit]).any(|step| step.clashes_with(&self.redo[at])) {
                outdated.push(self.redo.remove(at));
            }
        }
    }
}
