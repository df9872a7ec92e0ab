//! Moving a card to another board, and the undo and redo that may reach there. A card is always written where it goes
//! before it is taken from where it was, so a crash can leave two of it, but never none.

use super::api::{Card, CardId, Template};
use super::entry::{Author, Change, Entry, Said, Spot, Twin};
use super::open::Open;
use super::place::Place;
use super::undo::{self, Reversal};
use super::{edits, text};
use crate::planning::{Context, Result};

/// The card keeps its task, and gets an id of its new board.
pub fn move_card(cx: Context, by: &Author, from: &Place, card: &str, workspace: &str) -> Result<String> {
    let to = from.other(cx, workspace)?;
    let (mut source, mut target) = open_both(cx, from, &to)?;
    let (card, spot) = source.editor().live_card(card)?;
    let id = admit(&mut target, by, card, from)?;
    let departure = Entry::step(Said::default(), edits::remove(&[spot])).by(by);
    let card = card.clone();
    depart(&mut source, departure, &card, &to, id)
}

/// If the step took a card away, its twin goes to the other board's trash, unless someone has worked on it.
pub fn undo(cx: Context, by: &Author, place: &Place, session: &str) -> Result<String> {
    let mut open = Open::new(cx, place)?;
    let Reversal { entry, said } = undo::undo(open.editor(), by, session)?;
    let departed = entry.deed.twin.clone().zip(card_of(&entry));
    open.commit(entry)?;
    let Some((twin, id)) = departed else { return Ok(said) };
    let card = open.editor().card(&id)?.clone();
    drop(open);

    let there = Place::at(twin.folder.into(), place.listed.clone());
    let remark = Open::new(cx, &there).and_then(|mut open| {
        if is_untouched(&open, &card, &twin.card) {
            open.edit(by, |it| it.delete_cards(&[twin.card])).map(|_| String::new())
        } else if open.board().cards.contains_key(&twin.card) {
            Ok(text::twin_stays(cx.lang, &there.title))
        } else {
            Ok(text::twin_has_left(cx.lang, &there.title))
        }
    });
    Ok(said + &remark.unwrap_or_else(|_| text::twin_stays(cx.lang, &there.title)))
}

/// If the step took a card away, the other board gets it again first.
pub fn redo(cx: Context, place: &Place, session: &str) -> Result<String> {
    loop {
        let mut open = Open::new(cx, place)?;
        let Reversal { entry, said } = undo::redo(open.editor(), session)?;
        let Some((twin, id)) = entry.deed.twin.clone().zip(card_of(&entry)) else {
            return open.commit(entry).map(|_| said);
        };
        drop(open);

        let to = Place::at(twin.folder.into(), place.listed.clone());
        let (mut source, mut target) = open_both(cx, place, &to)?;
        // Another tab may have come between.
        if undo::redo(source.editor(), session)?.entry != entry {
            continue;
        }
        let card = source.editor().card(&id)?.clone();
        let id = if is_untouched(&target, &card, &twin.card) {
            target.edit(&Author::User, |it| it.restore_card(&twin.card)).map(|_| twin.card)?
        } else {
            admit(&mut target, &Author::User, &card, place)?
        };
        let whose = text::whose(cx.lang, entry.deed.by.as_ref(), &Author::User, session);
        return depart(&mut source, entry, &card, &to, id).map(|said| text::redone(cx.lang, &whose, &said));
    }
}

/// Locks are always taken in one order, so that two moves cannot wait for each other.
fn open_both<'a>(cx: Context<'a>, from: &'a Place, to: &'a Place) -> Result<(Open<'a>, Open<'a>)> {
    if from.folder < to.folder {
        return Ok((Open::new(cx, from)?, Open::new(cx, to)?));
    }
    let target = Open::new(cx, to)?;
    Ok((Open::new(cx, from)?, target))
}

/// It comes in through the trash, so that an undo over there puts it in the trash and not out of existence.
fn admit(target: &mut Open, by: &Author, card: &Card, from: &Place) -> Result<CardId> {
    target.create(Template::Basic)?;
    let editor = target.editor();
    let twin = Card { id: editor.next_card_id()?, ..card.clone() };
    let (id, said) = (twin.id.clone(), Said::new(|lang| text::arrived(lang, &twin, &from.title)));
    let mut changes = vec![Change::Admit(twin.into())];
    changes.extend(edits::relocate(vec![Spot::at_end(&id, &editor.board.layout.columns[0])]));
    target.commit(Entry::step(said, changes).by(by)).map(|_| id)
}

fn depart(source: &mut Open, mut departure: Entry, card: &Card, to: &Place, twin: CardId) -> Result<String> {
    let lang = source.editor().lang;
    departure.deed.said = Said::new(|lang| text::departed(lang, card, &to.title, &twin));
    departure.deed.twin = Some(Twin { folder: to.key(), card: twin });
    source.commit(departure).map_err(|error| text::on_both_boards(lang, &to.title, &error))
}

fn card_of(departure: &Entry) -> Option<CardId> {
    departure.changes.iter().flat_map(Change::cards).next().cloned()
}

/// Whether the twin is as it arrived: the same as `card`, and in the first column or the trash.
fn is_untouched(there: &Open, card: &Card, twin: &CardId) -> bool {
    let board = there.board();
    board.cards.get(twin) == Some(&Card { id: twin.clone(), ..card.clone() })
        && (board.homes.contains_key(twin) || board.layout.columns[0].cards.contains(twin))
}
