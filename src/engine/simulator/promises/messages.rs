//! Nothing is lost: every message to a session arrives once. One may be missing only if the user asked for that,
//! or if DSH loses it with no plugin too and no acknowledged pause covered it.

use super::super::World;
use super::super::coverage::Case;
use crate::api::SessionId;
use crate::api::host::{Mail, Origin};

pub struct Letter {
    to: SessionId,
    standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Standing {
    /// Must arrive, unless DSH itself loses it.
    Owed,
    /// It waited under a pause that was saved, so it must arrive whatever DSH does.
    Promised,
    LostByDsh,
    /// The user dropped it, or it is the plugin's own, or a round that the goal sends afresh.
    Unwanted,
    /// It ends with its subagent.
    ForSubagent,
    Delivered,
}

impl World {
    pub fn note_sent(&mut self, to: &str, mail: &Mail) {
        let standing = match mail.origin {
            Origin::Own | Origin::GoalRound => Standing::Unwanted,
            _ if self.agents[to].parent.is_some() => Standing::ForSubagent,
            _ => Standing::Owed,
        };
        self.ledger.letters.insert(mail.id.clone(), Letter { to: to.into(), standing });
    }

    /// Changes the standing of those messages to `root` that have one of `from` and are `meant`.
    fn restand(&mut self, root: &str, from: &[Standing], to: Standing, meant: impl Fn(&Self, &str) -> bool) {
        let fits = |(id, it): &(&String, &Letter)| from.contains(&it.standing) && it.to == root && meant(self, id);
        for id in self.ledger.letters.iter().filter(fits).map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            self.trace(|| format!("      {id} is {to:?}"));
            self.ledger.letters.get_mut(&id).expect("it was just found").standing = to;
        }
    }

    fn is_queued(&self, root: &str, id: &str) -> bool {
        self.agents[root].inbox.iter().any(|mail| mail.id == id)
    }

    fn is_claimed(&self, root: &str, id: &str) -> bool {
        self.agents[root].claimed.iter().any(|mail| mail.id == id)
    }
}

/// What the user asked for.
impl World {
    pub fn note_removed(&mut self, id: &str) {
        self.ledger.letters.get_mut(id).expect("it was sent").standing = Standing::Unwanted;
    }

    pub(super) fn note_cleared(&mut self, root: &str) {
        self.restand(root, &[Standing::Owed, Standing::Promised, Standing::LostByDsh], Standing::Unwanted, |_, _| true);
    }
}

/// What DSH loses by itself.
impl World {
    /// With no pause, Stop drops what the step had taken.
    pub(super) fn excuse_what_stop_drops(&mut self, root: &str) {
        let waiting = [Standing::Owed, Standing::Promised];
        self.restand(root, &waiting, Standing::LostByDsh, |world, id| world.is_claimed(root, id));
    }

    /// Closing a session empties its inbox.
    pub(super) fn excuse_what_closing_drops(&mut self, root: &str) {
        let dsh_has = |world: &Self, id: &str| world.is_queued(root, id) || world.is_claimed(root, id);
        self.restand(root, &[Standing::Owed], Standing::LostByDsh, dsh_has);
    }

    pub fn excuse_what_died_with_dsh(&mut self) {
        for root in self.roots.clone() {
            self.restand(&root, &[Standing::Owed], Standing::LostByDsh, |world, id| !world.is_queued(&root, id));
        }
    }

    /// No hook tells a starting plugin what a step has taken from the inbox and has yet to log.
    pub fn excuse_what_a_step_took_before_the_plugin(&mut self) {
        for root in self.roots.clone() {
            self.restand(&root, &[Standing::Owed], Standing::LostByDsh, |world, id| world.is_claimed(&root, id));
        }
    }

    /// The plugin has stopped without being able to write down what DSH had dropped before.
    pub(super) fn excuse_what_was_never_saved(&mut self, root: &str) {
        let dropped = |world: &Self, id: &str| !world.is_queued(root, id) && !world.is_claimed(root, id);
        self.restand(root, &[Standing::Owed], Standing::LostByDsh, dropped);
    }

    /// The task runs with no plugin, so what DSH holds is DSH's to keep.
    pub(super) fn hand_messages_to_dsh(&mut self, root: &str) {
        let dsh_has = |world: &Self, id: &str| world.is_queued(root, id) || world.is_claimed(root, id);
        self.restand(root, &[Standing::Promised], Standing::Owed, dsh_has);
    }
}

/// What must hold.
impl World {
    pub(super) fn promise_messages_if_saved(&mut self, root: &str) {
        if self.has_acknowledged_pause(root) && self.is_saved(root) {
            self.promise_messages(root);
        }
    }

    /// The plugin cannot know of what waits in a session that is not open.
    pub(super) fn promise_messages(&mut self, root: &str) {
        let is_known = |world: &Self, id: &str| world.agents[root].loaded || !world.is_queued(root, id);
        self.restand(root, &[Standing::Owed], Standing::Promised, is_known);
    }

    /// A second copy of a message that has arrived may go too.
    pub fn check_drop(&mut self, id: &str) {
        self.coverage.saw(&Case::ClearedMessage);
        assert!(
            matches!(self.ledger.letters[id].standing, Standing::Unwanted | Standing::Delivered),
            "{id} was dropped, and nobody asked for that"
        );
    }

    pub fn check_delivery(&mut self, mail: &Mail) {
        let letter = self.ledger.letters.get_mut(&mail.id).expect("it was sent");
        assert!(letter.standing != Standing::Delivered, "{} arrived twice", mail.id);
        letter.standing = Standing::Delivered;
    }

    pub fn check_that_nothing_was_lost(&self) {
        for (id, Letter { to, standing }) in &self.ledger.letters {
            assert!(
                !matches!(standing, Standing::Owed | Standing::Promised),
                "{id} to {to} was {standing:?}, and lost"
            );
        }
    }
}
