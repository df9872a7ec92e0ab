//! A board in memory. Applying a change to it yields the change that takes it back.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::api::{Card, CardId, Column, ColumnId, Layout};
use super::entry::{Change, Entry, Spot};
use super::history::{History, Step};

/// With those in the trash.
pub const CARD_LIMIT: usize = 50_000;
pub const COLUMN_LIMIT: usize = 100;

/// This is the format on disk.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Board {
    pub layout: Layout,
    pub cards: HashMap<CardId, Card>,
    /// The column that each card in the trash came from.
    pub homes: HashMap<CardId, ColumnId>,
    /// The highest numbers that ids have ever had.
    pub last_card: u64,
    pub last_column: u64,
    pub imported: bool,
    pub history: History,
}

/// 12 for `k12`.
pub fn number_of(id: &str) -> u64 {
    id.get(1..).and_then(|digits| digits.parse::<u32>().ok()).map_or(0, u64::from)
}

impl Board {
    pub fn exists(&self) -> bool {
        !self.layout.columns.is_empty()
    }

    /// Column by column, then the trash.
    pub fn ids(&self) -> impl Iterator<Item = &CardId> {
        self.layout.columns.iter().flat_map(|column| &column.cards).chain(&self.layout.trash)
    }

    /// Every card is in exactly one place, and no new card can get its id.
    pub fn is_sound(&self) -> bool {
        let placed: BTreeSet<&str> = self.ids().map(String::as_str).collect();
        self.exists()
            && placed.len() == self.cards.len()
            && self.ids().count() == self.cards.len()
            && self.cards.iter().all(|(id, card)| *id == card.id && placed.contains(id.as_str()))
            && self.cards.keys().all(|id| number_of(id) <= self.last_card)
    }

    /// Where these cards are, in the board's order.
    pub fn spots(&self, cards: &[CardId]) -> Vec<Spot> {
        let wanted: BTreeSet<&str> = cards.iter().map(String::as_str).collect();
        let columns = self.layout.columns.iter().map(|column| (Some(&column.id), &column.cards));
        let mut spots = Vec::new();
        for (column, list) in columns.chain([(None, &self.layout.trash)]) {
            for (index, card) in list.iter().enumerate().filter(|(_, card)| wanted.contains(card.as_str())) {
                let home = column.or_else(|| self.homes.get(card)).cloned().unwrap_or_default();
                spots.push(Spot { card: card.clone(), column: home, trashed: column.is_none(), index });
            }
        }
        spots
    }

    /// A card can be put here without shifting any index that an undo step holds.
    pub fn bottom_of_trash(&self, card: &str) -> Spot {
        let column = self.layout.columns.first().map(|column| column.id.clone()).unwrap_or_default();
        Spot { card: card.into(), column, trashed: true, index: self.layout.trash.len() }
    }

    pub fn apply(&mut self, Entry { kind, deed, changes }: Entry) {
        let mut inverse: Vec<Change> = changes.iter().filter_map(|change| self.change(change.clone())).collect();
        inverse.reverse();
        self.history.note(kind, Step::new(deed, &changes, inverse));
    }

    fn change(&mut self, change: Change) -> Option<Change> {
        match change {
            Change::Put(mut card) => {
                let id = card.id.clone();
                self.last_card = self.last_card.max(number_of(&id));
                if let Some(old) = self.cards.get(&id) {
                    card.task.clone_from(&old.task);
                }
                Some(self.cards.insert(id.clone(), *card).map_or(Change::Forget(id), |old| Change::Put(old.into())))
            }
            Change::Admit(card) => {
                self.place(&[self.bottom_of_trash(&card.id)]);
                self.change(Change::Put(card));
                None
            }
            Change::EndImporting => {
                self.imported = true;
                None
            }
            Change::Forget(id) => self.cards.remove(&id).map(|old| Change::Put(old.into())),
            Change::Lift(cards) => {
                let spots = self.spots(&cards);
                spots.chunk_by(share_a_list).for_each(|spots| self.lift(spots));
                Some(Change::Place(spots))
            }
            Change::Place(spots) => {
                spots.chunk_by(share_a_list).for_each(|spots| self.place(spots));
                Some(Change::Lift(spots.into_iter().map(|spot| spot.card).collect()))
            }
            Change::Column(id, title, index) => {
                let columns = &mut self.layout.columns;
                if let Some(column) = columns.iter_mut().find(|column| column.id == id) {
                    return Some(Change::Column(id, std::mem::replace(&mut column.title, title), index));
                }
                self.last_column = self.last_column.max(number_of(&id));
                columns.insert(index.min(columns.len()), Column { id: id.clone(), title, cards: Vec::new() });
                Some(Change::DropColumn(id))
            }
            Change::DropColumn(id) => {
                let index = self.layout.columns.iter().position(|column| column.id == id)?;
                let Column { id, title, cards } = self.layout.columns.remove(index);
                // An import of format 1, which was no step, may have filled a column whose adding is now undone.
                if let Some(first) = self.layout.columns.first_mut() {
                    first.cards.extend(cards);
                }
                Some(Change::Column(id, title, index))
            }
            Change::Link(id, task) => {
                let old = std::mem::replace(&mut self.cards.get_mut(&id)?.task, task);
                Some(Change::Link(id, old))
            }
            Change::Judge(id, judged) => {
                let task = self.cards.get_mut(&id)?.task.as_mut().filter(|it| it.session_id == judged.session_id)?;
                Some(Change::Judge(id, std::mem::replace(task, judged)))
            }
        }
    }

    fn list_of(&mut self, spot: &Spot) -> Option<&mut Vec<CardId>> {
        if spot.trashed {
            return Some(&mut self.layout.trash);
        }
        self.layout.columns.iter_mut().find(|column| column.id == spot.column).map(|column| &mut column.cards)
    }

    fn lift(&mut self, spots: &[Spot]) {
        for spot in spots {
            self.homes.remove(&spot.card);
        }
        let mut lifted = spots.iter().peekable();
        if let Some(list) = self.list_of(&spots[0]) {
            list.retain(|card| lifted.next_if(|spot| spot.card == *card).is_none());
        }
    }

    fn place(&mut self, spots: &[Spot]) {
        for spot in spots.iter().filter(|spot| spot.trashed) {
            self.homes.insert(spot.card.clone(), spot.column.clone());
        }
        let Some(list) = self.list_of(&spots[0]) else { return };
        let mut rest = list.split_off(spots[0].index.min(list.len())).into_iter();
        for spot in spots {
            list.extend(rest.by_ref().take(spot.index.saturating_sub(list.len())));
            list.push(spot.card.clone());
        }
        list.extend(rest);
    }
}

fn share_a_list(a: &Spot, b: &Spot) -> bool {
    a.trashed == b.trashed && (a.trashed || a.column == b.column)
}
