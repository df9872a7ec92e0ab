//! What each edit changes, or why it is refused. The page and the tools share it, and it touches nothing.

use super::api::{Card, CardFields, CardId, CardTask, Column, Template};
use super::entry::{Change, Entry, Said, Spot};
use super::state::{Board, CARD_LIMIT, COLUMN_LIMIT};
use super::{text, values};
use crate::planning::Result;
use crate::text::Lang;
use crate::words;

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub board: &'a Board,
    pub lang: Lang,
}

impl<'a> Editor<'a> {
    /// Also in the trash. `K12`, `#12` and `12` all mean `k12`.
    pub fn card(self, typed: &str) -> Result<&'a Card> {
        let loose = || self.board.cards.get(&format!("k{}", words::fold(typed).trim_start_matches(['#', 'k'])));
        self.board.cards.get(typed).or_else(loose).ok_or_else(|| text::no_such_card(self.lang, typed, self.board))
    }

    /// A card that is not in the trash, and where it is.
    pub fn live_card(self, typed: &str) -> Result<(&'a Card, Spot)> {
        let card = self.card(typed)?;
        let spot = self.board.spots(std::slice::from_ref(&card.id)).pop().filter(|spot| !spot.trashed);
        Ok((card, spot.ok_or_else(|| text::in_trash(self.lang, card))?))
    }

    /// By id, or else by title.
    pub fn column(self, typed: &str) -> Result<&'a Column> {
        let columns = &self.board.layout.columns;
        let folded = words::fold(typed);
        if let Some(column) = columns.iter().find(|column| column.id == folded) {
            return Ok(column);
        }
        let squeezed = |title: &str| words::fold(title).replace([' ', '-', '_'], "");
        let mut titled: Vec<_> = columns.iter().filter(|column| squeezed(&column.title) == squeezed(typed)).collect();
        if titled.len() > 1 {
            titled.retain(|column| column.title == typed);
        }
        match titled[..] {
            [column] => Ok(column),
            _ => Err(text::no_such_column(self.lang, typed, columns)),
        }
    }

    pub fn create(self, template: Template) -> Entry {
        Entry::fact(if self.board.exists() { Vec::new() } else { self.columns_of(template) })
    }

    pub fn columns_of(self, template: Template) -> Vec<Change> {
        let column = |(title, number): (&str, u64)| Change::Column(format!("c{number}"), title.into(), COLUMN_LIMIT);
        text::template(self.lang, template).split('|').zip(self.board.last_column + 1..).map(column).collect()
    }

    pub fn add_card(self, column: Option<&str>, fields: CardFields) -> Result<Entry> {
        let column = column.map_or(Ok(&self.board.layout.columns[0]), |typed| self.column(typed))?;
        let card = values::fill(self.lang, Card { id: self.next_card_id()?, ..Card::default() }, fields)?;
        let (said, spot) = (Said::new(|lang| text::added(lang, &card, column)), Spot::at_end(&card.id, column));
        Ok(Entry::step(said, vec![Change::Put(card.into()), Change::Place(vec![spot])]))
    }

    pub fn update_card(self, card: &str, fields: CardFields) -> Result<Entry> {
        let old = self.card(card)?;
        let card = values::fill(self.lang, old.clone(), fields)?;
        if card == *old {
            return Ok(self.nothing());
        }
        Ok(Entry::step(Said::new(|lang| text::updated(lang, old, &card)), vec![Change::Put(card.into())]))
    }

    /// With no column, within its own.
    pub fn move_card(self, card: &str, column: Option<&str>, index: Option<usize>) -> Result<Entry> {
        let (card, from) = self.live_card(card)?;
        let column = self.column(column.unwrap_or(&from.column))?;
        let last = column.cards.len() - usize::from(column.id == from.column);
        let to = Spot { index: index.unwrap_or(last).min(last), ..Spot::at_end(&card.id, column) };
        if to == from {
            return Ok(self.nothing());
        }
        Ok(Entry::step(Said::new(|lang| text::moved(lang, card, column, to.index)), relocate(vec![to])))
    }

    /// The copy has no task. It comes right after its original, or last in another column.
    pub fn duplicate_card(self, card: &str, column: Option<&str>, index: Option<usize>) -> Result<Entry> {
        let (card, from) = self.live_card(card)?;
        let column = self.column(column.unwrap_or(&from.column))?;
        let copy = Card { id: self.next_card_id()?, task: None, ..card.clone() };
        let index = index.or((column.id == from.column).then_some(from.index + 1)).unwrap_or(usize::MAX);
        let spot = Spot { index: index.min(column.cards.len()), ..Spot::at_end(&copy.id, column) };
        let said = Said::new(|lang| text::added(lang, &copy, column));
        Ok(Entry::step(said, vec![Change::Put(copy.into()), Change::Place(vec![spot])]))
    }

    pub fn delete_cards(self, cards: &[CardId]) -> Result<Entry> {
        let live = self.spots(cards)?.into_iter().filter(|spot| !spot.trashed);
        let spots: Vec<_> = live.enumerate().map(|(index, spot)| Spot { trashed: true, index, ..spot }).collect();
        if spots.is_empty() {
            return Ok(self.nothing());
        }
        Ok(Entry::step(Said::new(|lang| text::trashed(lang, self.board, &spots)), relocate(spots)))
    }

    /// To the end of the column that it came from, or else of the first.
    pub fn restore_card(self, card: &str) -> Result<Entry> {
        let card = self.card(card)?;
        let Some(home) = self.board.homes.get(&card.id) else { return Ok(self.nothing()) };
        let columns = &self.board.layout.columns;
        let column = columns.iter().find(|column| column.id == *home).unwrap_or(&columns[0]);
        Ok(Entry::step(
            Said::new(|lang| text::restored(lang, card, column)),
            relocate(vec![Spot::at_end(&card.id, column)]),
        ))
    }

    pub fn purge_cards(self, cards: &[CardId]) -> Result<Entry> {
        let spots = self.spots(cards)?;
        match spots.first() {
            None => Ok(self.nothing()),
            Some(spot) if !spot.trashed => Err(text::not_in_trash(self.lang, self.card(&spot.card)?)),
            Some(_) => Ok(Entry::step(Said::new(|lang| text::purged(lang, self.board, &spots)), remove(&spots))),
        }
    }

    pub fn add_column(self, title: &str) -> Result<Entry> {
        let (title, index) = (values::column_title(self.lang, title)?, self.board.layout.columns.len());
        if index >= COLUMN_LIMIT {
            return Err(text::too_many_columns(self.lang));
        }
        let id = format!("c{}", self.board.last_column + 1);
        Ok(Entry::step(Said::new(|lang| text::column_added(lang, &id, &title)), vec![Change::Column(id, title, index)]))
    }

    pub fn rename_column(self, column: &str, title: &str) -> Result<Entry> {
        let (column, title) = (self.column(column)?, values::column_title(self.lang, title)?);
        if title == column.title {
            return Ok(self.nothing());
        }
        let said = Said::new(|lang| text::column_renamed(lang, column, &title));
        Ok(Entry::step(said, vec![Change::Column(column.id.clone(), title, 0)]))
    }

    pub fn delete_column(self, column: &str) -> Result<Entry> {
        let column = self.column(column)?;
        let heir = self.board.layout.columns.iter().find(|other| other.id != column.id);
        let heir = heir.ok_or_else(|| text::last_column(self.lang))?;
        let spot = |(card, index): (&CardId, usize)| Spot { index, ..Spot::at_end(card, heir) };
        let mut changes = relocate(column.cards.iter().zip(heir.cards.len()..).map(spot).collect());
        changes.push(Change::DropColumn(column.id.clone()));
        Ok(Entry::step(Said::new(|lang| text::column_deleted(lang, column, heir)), changes))
    }

    /// Moves the card to the last column.
    pub fn accept(self, card: &str, task: CardTask) -> Result<Entry> {
        let (card, from) = self.live_card(card)?;
        if card.task.as_ref() != Some(&task) || task.accepted {
            return Ok(self.nothing());
        }
        let mut changes = vec![Change::Judge(card.id.clone(), CardTask { accepted: true, ..task })];
        if let Some(last) = self.board.layout.columns.last().filter(|last| last.id != from.column) {
            changes.extend(relocate(vec![Spot::at_end(&card.id, last)]));
        }
        Ok(Entry::step(Said::new(|lang| text::accepted(lang, card)), changes))
    }

    pub fn next_card_id(self) -> Result<CardId> {
        if self.board.cards.len() >= CARD_LIMIT {
            return Err(text::too_many_cards(self.lang));
        }
        Ok(format!("k{}", self.board.last_card + 1))
    }

    fn spots(self, typed: &[CardId]) -> Result<Vec<Spot>> {
        let mut ids = Vec::new();
        for typed in typed {
            ids.push(self.card(typed)?.id.clone());
        }
        Ok(self.board.spots(&ids))
    }

    fn nothing(self) -> Entry {
        Entry::step(Said::new(text::already_so), Vec::new())
    }
}

fn lift(spots: &[Spot]) -> Change {
    Change::Lift(spots.iter().map(|spot| spot.card.clone()).collect())
}

pub fn relocate(to: Vec<Spot>) -> Vec<Change> {
    vec![lift(&to), Change::Place(to)]
}

pub fn remove(spots: &[Spot]) -> Vec<Change> {
    [lift(spots)].into_iter().chain(spots.iter().map(|spot| Change::Forget(spot.card.clone()))).collect()
}
