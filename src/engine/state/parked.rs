//! A pause that has outlived its turns, and how far DSH is with opening its session for us.

use std::mem;

use crate::api::outcome::Problem;

#[derive(Debug, Default)]
pub struct Parked {
    /// Why its record is only a stand-in for the file.
    problem: Option<Problem>,
    opening: Opening,
    /// The host died while the task ran, so only DSH's log knows its calls.
    was_running: bool,
}

#[derive(Debug, Default, PartialEq)]
enum Opening {
    #[default]
    NotAsked,
    Asked,
    Failed(String),
}

impl Parked {
    pub fn from_pause(problem: Option<Problem>) -> Self {
        Self { problem, ..Self::default() }
    }

    pub fn from_running_task() -> Self {
        Self { was_running: true, ..Self::default() }
    }

    pub fn needs_log_for_calls(&self) -> bool {
        self.was_running
    }

    /// Says whether the log has calls that the record lacked.
    pub fn note_log_read(&mut self) -> bool {
        mem::take(&mut self.was_running)
    }

    /// Says whether DSH has yet to be asked.
    pub fn start_opening(&mut self) -> bool {
        mem::replace(&mut self.opening, Opening::Asked) != Opening::Asked
    }

    pub fn is_opening(&self) -> bool {
        self.opening == Opening::Asked
    }

    pub fn fail_to_open(&mut self, error: String) {
        self.opening = Opening::Failed(error);
    }

    pub fn problem(&self) -> Option<Problem> {
        match &self.opening {
            Opening::Failed(error) => Some(Problem::NotLoaded { error: error.clone() }),
            _ => self.problem.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_session_is_opened_once_and_again_after_a_failure() {
        let mut parked = Parked::default();
        assert_eq!([parked.start_opening(), parked.start_opening()], [true, false]);
        parked.fail_to_open("corrupt".into());
        assert_eq!(parked.problem(), Some(Problem::NotLoaded { error: "corrupt".into() }));
        assert!(parked.start_opening() && parked.problem().is_none());
    }
}
