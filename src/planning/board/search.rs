//! Which cards a search or a filter finds, and which are overdue. The page and `kanban_get` share it.

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexMap;
use unicode_normalization::UnicodeNormalization;

use super::api::{Card, CardId, Filter, Findings, Lens};
use super::journal::Journal;
use super::state::Board;

const LABEL_LIMIT: usize = 100;

/// Each card's text as searches compare it. It is made at the first search, and then follows the edits.
#[derive(Default)]
pub struct Index {
    revision: String,
    texts: HashMap<CardId, String>,
}

/// A card matches when its title, note and label have all the words between them.
pub struct Search<'a> {
    words: Vec<String>,
    index: &'a Index,
}

impl Index {
    pub fn search(&mut self, journal: &Journal, typed: &str) -> Search<'_> {
        let words: Vec<String> = fold(typed).split_whitespace().map(String::from).collect();
        if !words.is_empty() && self.revision != journal.revision() {
            self.catch_up(journal);
        }
        Search { words, index: self }
    }

    fn catch_up(&mut self, journal: &Journal) {
        let cards = &journal.board.cards;
        let text_of = |card: &Card| (card.id.clone(), fold(&format!("{}\n{}\n{}", card.title, card.note, card.label)));
        match journal.cards_since(&self.revision) {
            Some(changed) => self.texts.extend(changed.iter().map(text_of)),
            None => self.texts = cards.values().map(text_of).collect(),
        }
        if self.texts.len() > cards.len() {
            self.texts.retain(|id, _| cards.contains_key(id));
        }
        self.revision = journal.revision();
    }
}

impl Search<'_> {
    pub fn matches(&self, card: &Card) -> bool {
        self.words.iter().all(|word| self.index.texts[&card.id].contains(word))
    }
}

/// Notes are pasted from anywhere, so this needs all of NFKC, unlike `words::fold`.
fn fold(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

pub fn findings(journal: &Journal, index: &mut Index, Lens { today, filter }: &Lens) -> Findings {
    let search = index.search(journal, filter.search.as_deref().unwrap_or_default());
    let Filter { priority, label, overdue: only_overdue, .. } = filter;
    let only_overdue = *only_overdue == Some(true);
    let is_filtering = !search.words.is_empty() || priority.is_some() || label.is_some() || only_overdue;
    let (mut matches, mut overdue, mut uses) = (Vec::new(), Vec::new(), IndexMap::<&str, usize>::new());
    for (card, is_finished) in live_cards(&journal.board) {
        let is_overdue = !is_finished && !card.due_date.is_empty() && card.due_date < *today;
        if is_overdue {
            overdue.push(card.id.clone());
        }
        if !card.label.is_empty() {
            *uses.entry(&card.label).or_default() += 1;
        }
        if is_filtering
            && (is_overdue || !only_overdue)
            && priority.is_none_or(|wanted| card.priority == Some(wanted))
            && label.as_ref().is_none_or(|wanted| card.label == *wanted)
            && search.matches(card)
        {
            matches.push(card.id.clone());
        }
    }
    uses.sort_by_key(|_, count| Reverse(*count));
    let labels = uses.into_keys().take(LABEL_LIMIT).map(String::from).collect();
    Findings { matches: is_filtering.then_some(matches), overdue, labels }
}

/// Each with whether it is finished work, which the last of several columns holds.
fn live_cards(board: &Board) -> impl Iterator<Item = (&Card, bool)> {
    let columns = &board.layout.columns;
    columns.iter().enumerate().flat_map(move |(at, column)| {
        column.cards.iter().map(move |id| (&board.cards[id], at > 0 && at == columns.len() - 1))
    })
}
