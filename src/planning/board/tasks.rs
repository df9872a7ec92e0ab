//! Starting a card as a task, and accepting its work. Only the page asks for either.

use super::api::{Card, CardTask};
use super::entry::{Author, Change, Entry};
use super::open::Open;
use super::place::Place;
use super::text;
use crate::api::SessionId;
use crate::planning::runs::{self, Launch};
use crate::planning::{Context, Result};
use crate::store::lock::Lock;

pub struct Start<'a> {
    pub parent: &'a str,
    pub card: &'a str,
    pub budget: Option<&'a str>,
    /// The task that the page shows on the card.
    pub previous: Option<&'a str>,
}

pub fn start(cx: Context, place: &Place, start: &Start) -> Result<String> {
    let (card, _claim) = claim(cx, place, start.card)?;
    let previous = card.task.as_ref().map(|task| task.session_id.as_str());
    if previous.is_some() && previous != start.previous {
        return Ok(text::already_started(cx.lang, &card));
    }
    refuse_if_busy(cx, &card)?;

    let prompt = format!("{}\n\n{}", card.title, card.note);
    let (parent, budget, title) = (start.parent, start.budget, &card.title);
    let launch = Launch { parent, title, prompt: prompt.trim_end(), branch: title, budget, previous };
    let said = runs::start(cx, &launch, &mut |session| link(cx, place, &card, session))?;
    // The task runs by now, so a card that cannot be moved is no failure to start it.
    let _ = leave_first_column(cx, place, &card);
    Ok(said)
}

pub fn accept(cx: Context, place: &Place, card: &str) -> Result<String> {
    let (card, _claim) = claim(cx, place, card)?;
    let task = card.task.clone().ok_or_else(|| text::never_started(cx.lang, &card))?;
    refuse_if_busy(cx, &card)?;
    let mut open = Open::new(cx, place)?;
    open.edit(&Author::User, |it| it.accept(&card.id, task))
}

/// Waits for whoever is starting this card, on any host. The board itself stays free, since a start can take minutes.
fn claim(cx: Context, place: &Place, card: &str) -> Result<(Card, Lock)> {
    let read = || Open::new(cx, place)?.editor().live_card(card).map(|(card, _)| card.clone());
    let claim = cx.lock(&cx.path_of("card-locks", &format!("{}-{}", place.id(), read()?.id)))?;
    Ok((read()?, claim))
}

fn refuse_if_busy(cx: Context, card: &Card) -> Result<()> {
    match &card.task {
        Some(task) if is_busy(cx, task)? => Err(text::still_busy(cx.lang, card)),
        _ => Ok(()),
    }
}

pub fn is_busy(cx: Context, task: &CardTask) -> Result<bool> {
    cx.dsh.activity(&task.session_id).map(|it| it.is_busy)
}

/// With no session, the card gets back the task that it had.
fn link(cx: Context, place: &Place, card: &Card, session: Option<&SessionId>) -> Result<()> {
    let mut open = Open::new(cx, place)?;
    if session.is_some() {
        open.editor().live_card(&card.id)?;
    }
    let task = session.map(|session| CardTask { session_id: session.clone(), accepted: false });
    open.commit(Entry::fact(vec![Change::Link(card.id.clone(), task.or_else(|| card.task.clone()))])).map(drop)
}

/// A card also leaves the last column, which is for accepted work, and so never starts in it.
fn leave_first_column(cx: Context, place: &Place, card: &Card) -> Result<String> {
    let mut open = Open::new(cx, place)?;
    let (_, spot) = open.editor().live_card(&card.id)?;
    let working = match &open.board().layout.columns[..] {
        [first, second, .., last] if spot.column == first.id || spot.column == last.id => second,
        [first, last] if spot.column == last.id => first,
        _ => return Ok(String::new()),
    };
    open.commit(open.editor().move_card(&card.id, Some(&working.id), None)?.by(&Author::User))
}
