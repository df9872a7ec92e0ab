//! Which cards a search or a filter finds, and which are overdue. The page and `kanban_get` share it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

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
    let board = &journal.board;
    let overdue = overdue(board, today);
    let search = index.search(journal, filter.search.as_deref().unwrap_or_default());
    Findings { matches: matches(board, filter, &search, &overdue), overdue, labels: labels(board) }
}

fn matches(board: &Board, filter: &Filter, search: &Search, overdue: &[CardId]) -> Option<Vec<CardId>> {
    let Filter { priority, label, .. } = filter;
    let among: Vec<&CardId> = match filter.overdue {
        Some(true) => overdue.iter().collect(),
        _ if search.words.is_empty() && priority.is_none() && label.is_none() => return None,
        _ => board.layout.columns.iter().flat_map(|column| &column.cards).collect(),
    };
    let is_match = |card: &Card| {
        priority.is_none_or(|wanted| card.priority == Some(wanted))
            && label.as_ref().is_none_or(|wanted| card.label == *wanted)
            && search.matches(card)
    };
    Some(among.into_iter().filter(|id| is_match(&board.cards[*id])).cloned().collect())
}

/// The last of several columns holds finished work, which is never late.
fn overdue(board: &Board, today: &str) -> Vec<CardId> {
    let past_due = board.cards.values().filter(|card| !card.due_date.is_empty() && *card.due_date < *today);
    let past_due: HashSet<&CardId> = past_due.map(|card| &card.id).collect();
    let unfinished = board.layout.columns.iter().take(board.layout.columns.len().max(2) - 1);
    unfinished.flat_map(|column| &column.cards).filter(|id| past_due.contains(id)).cloned().collect()
}

fn labels(board: &Board) -> Vec<String> {
    let mut uses = BTreeMap::<&str, usize>::new();
    for card in board.cards.values().filter(|card| !card.label.is_empty() && !board.homes.contains_key(&card.id)) {
        *uses.entry(&card.label).or_default() += 1;
    }
    let mut labels = Vec::from_iter(uses);
    labels.sort_by_key(|(_, count)| Reverse(*count));
    labels.into_iter().take(LABEL_LIMIT).map(|(label, _)| label.into()).collect()
}
