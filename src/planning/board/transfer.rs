//! Moving a card to another board, and undoing that. It is always written where it goes before it is taken from
//! where it was, so a crash can leave two of it, but never none.

use super::api::{Card, Template};
use super::open::Open;
use super::place::Place;
use super::state::{Change, Entry, Kind};
use super::{edits, text};
use crate::planning::{Context, Result};

/// The card keeps its task, and gets an id of its new board.
pub fn move_card(cx: Context, from: &Place, card: &str, workspace: &str) -> Result<String> {
    let to = from.other(cx, workspace)?;
    // Locks are always taken in one order, so that two moves cannot wait for each other.
    let (mut source, mut target) = if from.folder < to.folder {
        (Open::new(cx, from)?, Open::new(cx, &to)?)
    } else {
        let target = Open::new(cx, &to)?;
        (Open::new(cx, from)?, target)
    };
    let (card, spot) = source.editor().live_card(card)?;
    target.create(Template::Basic)?;
    let id = target.editor().next_card_id()?;
    let arrival = Card { id: id.clone(), ..card.clone() };
    let arrived = text::arrived(cx.lang, &arrival, &from.title);

    // It comes in through the trash, so that an undo over there puts it in the trash and not out of existence.
    let bottom = target.editor().bottom_of_trash(&id);
    target.commit(Entry::fact(vec![Change::Put(arrival.into()), Change::Place(vec![bottom])]))?;
    target.commit(Entry { said: arrived, ..target.editor().restore_card(&id)? })?;

    let said = text::departed(cx.lang, card, &to.title, &id);
    let departure = Entry { kind: Kind::Departure(to.key(), id), said, changes: edits::remove(&[spot]) };
    source.commit(departure).map_err(|error| text::on_both_boards(cx.lang, &to.title, &error))
}

/// Undoes the last step. If that took a card away, its twin goes to the other board's trash, unless it has changed.
pub fn undo(cx: Context, place: &Place) -> Result<String> {
    let mut open = Open::new(cx, place)?;
    let step = open.board().undo.last().cloned();
    let said = open.commit(open.editor().undo()?)?;
    drop(open);
    let Some(Entry { kind: Kind::Departure(folder, id), changes, .. }) = step else { return Ok(said) };
    let Some(Change::Put(card)) = changes.into_iter().next() else { return Ok(said) };

    let (there, twin) = (Place::at(folder.into(), place.listed.clone()), Card { id: id.clone(), ..*card });
    let is_gone = Open::new(cx, &there).and_then(|mut open| match open.board().cards.get(&id) {
        Some(card) if *card == twin => open.commit(open.editor().delete_cards(&[id])?).map(|_| true),
        card => Ok(card.is_none()),
    });
    Ok(if is_gone == Ok(true) { said } else { said + &text::twin_stays(cx.lang, &there.title) })
}
