//! DSH ends a turn that nobody asked it to end. The task is parked, as by a restart, so that it can still go on.

use super::{closing, pause, recording, restart};
use crate::api::intent::Strength;
use crate::api::view::Cause;
use crate::engine::io::Io;
use crate::engine::record::Trigger;
use crate::engine::state::task::Task;

/// What DSH calls it when a sign-in expires, and when the user signs out.
const SIGNED_OUT: &str = "ACCOUNT_SIGNED_OUT";

/// Says whether the task was kept. One whose caller waits for its end is not, unless it is paused already.
pub fn keep_after_sign_out(task: &mut Task, io: &mut Io) -> bool {
    let is_recovered = io.settings.recovery.enabled && task.is_attended();
    if io.closed || !(is_recovered || recording::stored_pause(task).is_some()) {
        return false;
    }
    pause::ask_for(task, Trigger::new(Cause::BadKey, SIGNED_OUT), Strength::SafeWait, io);
    keep(task, io);
    true
}

pub fn keep(task: &mut Task, io: &mut Io) {
    if recording::stored_pause(task).is_some() {
        closing::close(task, false, io);
        restart::ask_for_log(task, io);
    }
}
