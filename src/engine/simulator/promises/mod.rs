//! The product's promises, checked against what the user did and what the model of DSH saw.
//! The engine's views count only as what the user was told.

mod harm;
mod invisibility;
mod ledger;
mod messages;
mod stillness;
mod survival;

pub use self::ledger::Ledger;
use super::World;
use super::dsh::Place;
use crate::api::view::Phase;

impl World {
    pub fn check_promises(&mut self) {
        self.check_that_no_pause_lapsed();
        for root in self.roots.clone() {
            self.check_stillness(&root);
            self.check_storage(&root);
            self.check_safety(&root);
            self.promise_messages_if_saved(&root);
        }
    }

    pub fn check_that_nothing_is_suspended(&self) {
        let frozen = self.processes.iter().find(|(_, process)| process.is_frozen);
        assert!(frozen.is_none(), "{:?} was left suspended", frozen.map(|(mark, _)| mark));
    }

    pub fn check_that_nothing_is_left(&self) {
        for (id, agent) in &self.agents {
            assert!(agent.at == Place::Idle, "{id} is stuck");
        }
        self.check_that_nothing_is_suspended();
        assert!(self.disk.sessions().is_empty(), "a record was left behind: {:?}", self.disk.sessions());
        for view in self.listed() {
            assert!(view.phase == Phase::Idle, "{} is still shown as {:?}", view.session_id, view.phase);
            assert!(!self.ledger.untouched || view.failure.is_some(), "{} is listed for nothing", view.session_id);
        }
    }
}
