use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;
use serde_json::{Value, json};

use super::World;
use crate::planning::Result;
use crate::planning::board::api::{BoardUpdate, Card, CardFields, CardTask, Layout, Template};
use crate::planning::board::edits::Editor;
use crate::planning::board::entry::{Author, Change, Entry, Kind, Said};
use crate::planning::board::history::STEP_LIMIT;
use crate::planning::board::state::Board;
use crate::planning::board::{import, undo};
use crate::text::Lang;

fn editor(board: &Board) -> Editor<'_> {
    Editor { board, lang: Lang::En }
}

fn undo_by(author: &Author, board: &Board) -> Result<Entry> {
    undo::undo(editor(board), author, "").map(|it| it.entry)
}

fn redo(board: &Board) -> Result<Entry> {
    undo::redo(editor(board), "").map(|it| it.entry)
}

fn content(board: &Board) -> (Layout, HashMap<String, Card>, HashMap<String, String>) {
    (board.layout.clone(), board.cards.clone(), board.homes.clone())
}

fn new_board() -> Board {
    let mut board = Board::default();
    board.apply(editor(&board).create(Template::Basic));
    board
}

/// Its ids may be of things that are gone, or that never were.
fn any_edit(rng: &mut Rng, board: &Board) -> Result<Entry> {
    let cards: Vec<_> = (0..rng.usize(1..5)).map(|_| format!("k{}", rng.u64(1..board.last_card + 2))).collect();
    let (card, column) = (&cards[0], format!("c{}", rng.u64(1..board.last_column + 2)));
    let (index, title) = (rng.bool().then(|| rng.usize(..6)), format!("t{}", rng.u8(..)));
    let fields = CardFields { title: Some(title.clone()), ..CardFields::default() };
    let it = editor(board);
    match rng.u8(..14) {
        0..3 => it.add_card(Some(&column), fields),
        3 => it.update_card(card, fields),
        4 | 5 => it.move_card(card, rng.bool().then_some(&column), index),
        6 => it.duplicate_card(card, rng.bool().then_some(&column), index),
        7 => it.delete_cards(&cards),
        8 => it.restore_card(card),
        9 => it.purge_cards(&board.layout.trash.iter().filter(|_| rng.bool()).cloned().collect::<Vec<_>>()),
        10 => it.add_column(&title),
        11 => it.rename_column(&column, &title),
        12 => it.delete_column(&column),
        _ => it.accept(card, it.card(card)?.task.clone().ok_or("not started")?),
    }
}

#[test]
fn undo_restores_exactly_and_no_id_comes_back() {
    for seed in 0..100 {
        let (mut rng, mut board, mut earlier) = (Rng::with_seed(seed), new_board(), Vec::new());
        let mut ever = HashSet::new();
        for _ in 0..200 {
            if rng.u8(..8) == 0 && !board.history.undoable().is_empty() {
                board.apply(undo_by(&Author::User, &board).unwrap());
                assert_eq!(Some(content(&board)), earlier.pop(), "seed {seed}");
            } else if let Some(entry) = any_edit(&mut rng, &board).ok().filter(|entry| !entry.is_idle()) {
                let before = content(&board);
                board.apply(entry);
                assert_ne!(content(&board), before, "seed {seed}");
                let mut new_ids = board.cards.keys().filter(|id| !before.1.contains_key(*id));
                assert!(new_ids.all(|id| ever.insert(id.clone())), "seed {seed}");
                earlier.push(before);
            }
            assert!(board.is_sound(), "seed {seed}");
        }
        assert!(board.history.undoable().len() <= STEP_LIMIT);
        while let Ok(entry) = undo_by(&Author::User, &board) {
            board.apply(entry);
            assert_eq!(Some(content(&board)), earlier.pop(), "seed {seed}");
        }
    }
}

#[test]
fn undo_takes_away_no_task() {
    let old = r#"{"columns":[{"id":"x","title":"t1"},{"id":"y","title":"Doing"}],
        "cards":[{"columnId":"x","title":"old"},{"columnId":"y","title":"old"},{"title":"old","archived":true}]}"#;
    for seed in 0..100 {
        let (mut rng, mut board) = (Rng::with_seed(seed), new_board());
        for turn in 0..200 {
            let task = CardTask { session_id: format!("s{turn}"), accepted: false };
            let entry = match rng.u8(..10) {
                _ if turn == 20 => import::convert(editor(&board), old),
                0 => Ok(Entry::fact(vec![Change::Link(format!("k{}", rng.u64(..=board.last_card)), Some(task))])),
                1..4 => undo_by(&Author::User, &board),
                _ => any_edit(&mut rng, &board),
            };
            let Some(entry) = entry.ok().filter(|entry| !entry.is_idle()) else { continue };
            let (before, is_undo) = (board.clone(), matches!(entry.kind, Kind::Undo(_)));
            board.apply(entry);
            assert!(board.is_sound(), "seed {seed}");
            for (id, task) in before.cards.values().filter_map(|card| Some((&card.id, card.task.as_ref()?))) {
                let now = board.cards.get(id).and_then(|card| card.task.as_ref());
                let is_kept = now.is_some_and(|now| now.session_id == task.session_id && now.accepted <= task.accepted);
                assert!(is_kept || !is_undo, "seed {seed}");
            }
        }
    }
}

/// Each card with its list, and each column's title. Only the order is left out.
fn things(board: &Board) -> BTreeMap<String, String> {
    let columns = board.layout.columns.iter().map(|column| (column.id.clone(), column.title.clone()));
    let spots = board.spots(&board.ids().cloned().collect::<Vec<_>>());
    let cards = spots.into_iter().map(|it| (format!("{:?}", (&board.cards[&it.card], it.column, it.trashed)), it.card));
    columns.chain(cards.map(|(state, id)| (id, state))).collect()
}

/// What an edit did to each thing that it changed: before, and after.
type Difference = BTreeMap<String, (Option<String>, Option<String>)>;

fn apply_and_compare(board: &mut Board, entry: Entry) -> Difference {
    let before = things(board);
    board.apply(entry);
    let after = things(board);
    let both =
        before.keys().chain(after.keys()).map(|id| (id.clone(), (before.get(id).cloned(), after.get(id).cloned())));
    both.filter(|(_, (before, after))| before != after).collect()
}

#[test]
fn among_several_authors_undo_and_redo_change_exactly_what_their_edit_did() {
    let authors = [Author::User, Author::Model("one".into()), Author::Model("two".into())];
    let old = r#"{"columns":[{"id":"x","title":"Doing"},{"id":"y","title":"Old"}],"cards":[{"columnId":"y"},{}]}"#;
    let (mut from_the_middle, mut refused, mut redone) = (0, 0, 0);
    for seed in 0..60 {
        let (mut rng, mut board) = (Rng::with_seed(seed), new_board());
        // Each edit's sentence is its place in this list.
        let mut edits: Vec<(Option<Author>, Difference)> = Vec::new();
        for turn in 0..150 {
            let author = &authors[rng.usize(..3)];
            let entry = match rng.u8(..10) {
                _ if turn == 20 => import::convert(editor(&board), old),
                0..3 => undo_by(author, &board).inspect_err(|why| refused += usize::from(why.contains("same card"))),
                3 => redo(&board),
                _ => any_edit(&mut rng, &board).map(|entry| entry.by(author)),
            };
            let Some(mut entry) = entry.ok().filter(|entry| !entry.is_idle()) else { continue };
            let kind = entry.kind;
            if kind == Kind::Step {
                entry.deed.said = Said::new(|_| edits.len().to_string());
                edits.push((entry.deed.by.clone(), apply_and_compare(&mut board, entry)));
            } else {
                let (by, did) = &edits[entry.deed.said.text(Lang::En).parse::<usize>().unwrap()];
                let (mut does, mut expected) = (apply_and_compare(&mut board, entry), did.clone());
                if let Kind::Undo(later) = kind {
                    assert!(if *author == Author::User { later == 0 } else { by.as_ref() == Some(author) });
                    expected.values_mut().for_each(|(before, after)| std::mem::swap(before, after));
                    from_the_middle += usize::from(later > 0);
                }
                // Where no column would be left, the board gets spare ones.
                let is_spare =
                    |state: &Option<String>| ["To do", "Doing", "Done"].map(Some).contains(&state.as_deref());
                does.retain(|id, (before, after)| did.contains_key(id) || !(is_spare(before) || is_spare(after)));
                assert_eq!(does, expected, "seed {seed}, turn {turn}");
                redone += usize::from(kind == Kind::Redo);
            }
            assert!(board.is_sound(), "seed {seed}, turn {turn}");
        }
        assert_eq!(serde_json::from_str::<Board>(&serde_json::to_string(&board).unwrap()).unwrap(), board);

        let (end, steps) = (content(&board), board.history.undoable().len());
        (0..steps).for_each(|_| board.apply(undo_by(&Author::User, &board).unwrap()));
        (0..steps).for_each(|_| board.apply(redo(&board).unwrap()));
        assert_eq!(content(&board), end, "seed {seed}");
    }
    assert!(
        [from_the_middle, refused, redone].iter().all(|count| *count > 100),
        "{from_the_middle} {refused} {redone}"
    );
}

#[test]
fn an_undo_step_is_as_large_as_its_edit() {
    let mut board = new_board();
    for _ in 0..2000 {
        let fields = CardFields { title: Some("A card".into()), ..CardFields::default() };
        board.apply(editor(&board).add_card(None, fields).unwrap());
    }
    board.apply(editor(&board).move_card("k7", Some("Done"), None).unwrap());
    board.apply(editor(&board).delete_cards(&["k1".into(), "k900".into()]).unwrap());
    assert_eq!(board.history.undoable().len(), STEP_LIMIT);
    for step in board.history.undoable() {
        let in_one_language = serde_json::to_string(step).unwrap().len() - step.deed.said.text(Lang::Zh).len();
        assert!(in_one_language < 300, "{step:?}");
    }
}

/// What a browser keeps.
#[derive(Debug, Default, PartialEq)]
struct Page {
    cards: BTreeMap<String, Card>,
    layout: Layout,
    steps: (usize, usize),
}

impl Page {
    fn take(mut self, update: BoardUpdate) -> Self {
        self.cards.retain(|_, _| !update.is_whole);
        self.cards.extend(update.cards.into_iter().map(|card| (card.id.clone(), card)));
        let layout = update.layout.unwrap_or(self.layout);
        let is_placed =
            |id: &String| layout.trash.contains(id) || layout.columns.iter().any(|it| it.cards.contains(id));
        self.cards.retain(|id, _| is_placed(id));
        Self { cards: self.cards, layout, steps: (update.undo_steps, update.redo_steps) }
    }
}

fn any_action(rng: &mut Rng, page: &Page) -> Value {
    let card = rng.choice(page.cards.keys()).cloned().unwrap_or_default();
    let column = rng.choice(&page.layout.columns).map_or("c1", |column| &column.id);
    let title = format!("t{}", rng.u8(..));
    match rng.u8(..17) {
        0..3 => json!({ "op": "addCard", "columnId": column, "fields": { "title": title } }),
        3 => json!({ "op": "updateCard", "cardId": card, "fields": { "note": title } }),
        4 | 5 => json!({ "op": "moveCard", "cardId": card, "columnId": column, "toIndex": rng.u8(..4) }),
        6 => json!({ "op": "deleteCards", "cardIds": [card] }),
        7 => json!({ "op": "restoreCard", "cardId": card }),
        8 => json!({ "op": "purgeCards", "cardIds": page.layout.trash }),
        9 => json!({ "op": "addColumn", "title": title }),
        10 => json!({ "op": "deleteColumn", "columnId": column }),
        11 => json!({ "op": "moveCardToWorkspace", "cardId": card, "workspaceId": "id-b" }),
        12..15 => json!({ "op": "undo" }),
        _ => json!({ "op": "redo" }),
    }
}

#[test]
fn pages_of_two_hosts_that_apply_deltas_equal_a_fresh_read_of_the_file() {
    // Long enough for the file to be written afresh.
    let (world, mut rng) = (World::new(), Rng::with_seed(1));
    let hosts = [world.host(), world.host()];
    let mut pages: [(Page, Option<String>); 4] = Default::default();
    let mut deltas = 0;
    for turn in 0..500 {
        let tab = rng.usize(..pages.len());
        let (page, since) = std::mem::take(&mut pages[tab]);
        let send = |action| hosts[tab % 2].route("a", since.as_deref(), action);
        let update = send(any_action(&mut rng, &page)).or_else(|_| send(json!({ "op": "get" }))).unwrap();
        deltas += usize::from(!update.is_whole);
        let revision = update.revision.clone();
        pages[tab] = (page.take(update), Some(revision));
        let reader = if turn % 25 == 0 { &world.host() } else { &hosts[1 - tab % 2] };
        assert_eq!(pages[tab].0, Page::default().take(reader.get("a")), "turn {turn}");
    }
    assert!(deltas > 480);
    assert!(std::fs::read_to_string(world.file("a")).unwrap().lines().count() < 250);
}
