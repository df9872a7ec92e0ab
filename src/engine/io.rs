//! What goes into every transition besides its task, and what comes out of it.

use std::collections::HashSet;

use crate::api::checks::Checks;
use crate::api::host::Effect;
use crate::api::{Millis, SessionId, Ticket};
use crate::settings::Settings;

#[derive(Default)]
pub struct Io {
    pub now: Millis,
    pub settings: Settings,
    pub checks: Checks,
    /// Marks whose processes must be noted before the effects abort their calls.
    pub doomed: Vec<String>,
    pub effects: Vec<Effect>,
    /// Names this DSH home in the records and the marks of its sessions.
    pub(super) home: String,
    pub(super) archived: HashSet<SessionId>,
    /// The plugin stops, so a task that runs on is no longer ours to record.
    pub(super) closed: bool,
    last_ticket: Ticket,
}

impl Io {
    pub fn ticket(&mut self) -> Ticket {
        self.last_ticket = self.last_ticket.wrapping_add(1);
        self.last_ticket
    }
}
