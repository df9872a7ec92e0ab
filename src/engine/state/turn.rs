//! Where an agent is in its turn, and what DSH is about to do with it.

use crate::api::host::{Effect, Expected};
use crate::api::{Millis, Ticket};
use crate::engine::io::Io;

#[derive(Debug, Default)]
pub struct Turn {
    activity: Activity,
    activity_since: Millis,
    /// Until the host reports, with this ticket, that DSH has caught up.
    expected: Option<(Expected, Ticket)>,
    redirect: Option<Redirect>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Activity {
    #[default]
    Idle,
    /// DSH's own work between two gates.
    Preparing,
    AtStep(Ticket),
    AtRequest(Ticket),
    Reasoning,
    /// The request was cut, and comes back to its gate.
    Cut,
    BackingOff,
    Calling,
    /// The turn was aborted and winds down.
    Stopping,
    /// Runs outside DSH, beyond every gate.
    External,
    ExternalStopping,
}

/// A person's message is on its way to the model. The agents below wait until it is answered.
#[derive(Debug)]
enum Redirect {
    Due(String),
    /// A step has taken it.
    Sent(String),
}

impl Turn {
    pub fn activity(&self) -> Activity {
        self.activity
    }

    pub fn activity_since(&self) -> Millis {
        self.activity_since
    }

    pub fn enter(&mut self, activity: Activity, now: Millis) {
        (self.activity, self.activity_since) = (activity, now);
    }

    /// What it waits for has been told to end, and the wait goes on.
    pub fn cut_short(&mut self) {
        self.activity = match self.activity {
            Activity::Reasoning => Activity::Cut,
            Activity::External => Activity::ExternalStopping,
            other => other,
        };
    }

    pub fn is_open(&self) -> bool {
        !matches!(self.activity, Activity::Idle | Activity::Stopping)
    }

    pub fn is_idle(&self) -> bool {
        self.activity == Activity::Idle
    }

    pub fn is_stopping(&self) -> bool {
        self.activity == Activity::Stopping
    }

    pub fn is_external(&self) -> bool {
        matches!(self.activity, Activity::External | Activity::ExternalStopping)
    }

    pub fn ticket(&self) -> Option<Ticket> {
        if let Activity::AtStep(ticket) | Activity::AtRequest(ticket) = self.activity { Some(ticket) } else { None }
    }

    /// Counts the agent as active until DSH has done that, so that no pause lapses in between.
    pub fn expect(&mut self, what: Expected, agent: &str, io: &mut Io) {
        let what = self.expected().filter(|earlier| *earlier == Expected::Prompt).unwrap_or(what);
        let ticket = io.ticket();
        self.expected = Some((what, ticket));
        io.effects.push(Effect::Watch { agent: agent.into(), ticket, what });
    }

    pub fn expected(&self) -> Option<Expected> {
        self.expected.map(|(what, _)| what)
    }

    pub fn catch_up(&mut self, ticket: Ticket) {
        self.expected.take_if(|(_, its)| *its == ticket);
    }

    pub fn expect_nothing(&mut self) {
        self.expected = None;
    }

    pub fn redirect_to(&mut self, message_id: String) {
        self.redirect = Some(Redirect::Due(message_id));
    }

    pub fn is_redirected(&self) -> bool {
        self.redirect.is_some()
    }

    /// The message for the step that starts now.
    pub fn send_redirect(&mut self) -> Option<String> {
        let Some(Redirect::Due(message_id)) = &self.redirect else { return None };
        let message_id = message_id.clone();
        self.redirect = Some(Redirect::Sent(message_id.clone()));
        Some(message_id)
    }

    /// Ends the redirect if a step has taken its message, and returns that.
    pub fn take_sent_redirect(&mut self) -> Option<String> {
        let (Redirect::Sent(id) | Redirect::Due(id)) = self.redirect.take_if(|it| matches!(it, Redirect::Sent(_)))?;
        Some(id)
    }

    pub fn drop_redirect(&mut self) {
        self.redirect = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_answer_to_the_latest_watch_ends_an_expectation() {
        let (mut turn, mut io) = (Turn::default(), Io::default());
        turn.expect(Expected::Report, "agent", &mut io);
        turn.expect(Expected::Wake, "agent", &mut io);
        turn.catch_up(1);
        assert_eq!(turn.expected(), Some(Expected::Wake));
        turn.catch_up(2);
        assert_eq!(turn.expected(), None);
    }

    #[test]
    fn a_prompt_that_waits_for_maintenance_stays_what_is_expected() {
        let (mut turn, mut io) = (Turn::default(), Io::default());
        turn.expect(Expected::Prompt, "agent", &mut io);
        turn.expect(Expected::Wake, "agent", &mut io);
        assert_eq!(turn.expected(), Some(Expected::Prompt));
    }

    #[test]
    fn a_redirect_goes_to_one_step_and_ends_with_its_answer() {
        let mut turn = Turn::default();
        turn.redirect_to("message".into());
        assert_eq!(turn.take_sent_redirect(), None);
        assert_eq!([turn.send_redirect(), turn.send_redirect()], [Some("message".into()), None]);
        assert!(turn.take_sent_redirect().is_some() && !turn.is_redirected());
    }
}
