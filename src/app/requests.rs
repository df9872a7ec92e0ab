//! The ways in: slash commands, the service and the route.

use serde::de::DeserializeOwned;

use super::App;
use super::waiters::{Channel, Wait};
use crate::api::Ticket;
use crate::api::host::Effect;
use crate::api::intent::{Intent, Target};
use crate::api::route::{Action, RouteRequest, RouteTarget};
use crate::api::service::{Reply, TaskState};
use crate::grammar::{self, Command};
use crate::text::{Lang, mistakes};
use crate::words;

#[derive(Clone, Copy)]
pub enum ServiceCall {
    Pause,
    Resume,
    Cancel,
}

impl App {
    /// Every one of these that returns a ticket resolves it with an effect.
    pub fn command(&mut self, session: &str, command: Command, input: &str) -> Ticket {
        let prefix = if command == Command::TaskControl { "/task-control " } else { "/" };
        let channel = Channel::Command { prefix };
        match grammar::parse(command, input) {
            Ok(parsed) => {
                let target = if parsed.all { Target::All } else { Target::Session(session.into()) };
                self.execute_and_wait(&target, parsed.intent, channel)
            }
            Err(error) => self.wait(Wait::Refusal { channel, error: mistakes::command(self.lang(), prefix, &error) }),
        }
    }

    /// `session` and `options` are JSON text. It takes effect in memory, and does not wait for the disk.
    pub fn service(&mut self, call: ServiceCall, session: &str, options: &str) -> Reply {
        let intent = || match call {
            ServiceCall::Pause => read_options(options).map(Intent::Pause),
            ServiceCall::Resume => read_options(options).map(Intent::Resume),
            ServiceCall::Cancel => read_options(options).map(Intent::Cancel),
        };
        match read("sessionId", session).and_then(|session| Ok((Target::Session(session), intent()?))) {
            Ok((target, intent)) if !self.closed => {
                let done = self.execute(&target, &intent);
                self.reply(self.reader(self.lang(), "/"), &target, &intent, &done)
            }
            Ok(_) => Reply::refused(mistakes::unloaded(self.lang())),
            Err(cause) => Reply::refused(mistakes::bad_input(self.lang(), &cause)),
        }
    }

    pub fn state(&mut self, session: &str) -> TaskState {
        let session: String = read("sessionId", session).unwrap_or_default();
        self.look_up(&session);
        self.state_of(&session)
    }

    pub fn list(&mut self) -> Vec<TaskState> {
        self.survey_now();
        self.engine.listed().into_iter().flatten().map(|view| self.state_of(&view.session_id)).collect()
    }

    pub fn when_paused(&mut self, session: &str) -> Ticket {
        let state = self.state(session);
        self.wait(Wait::Paused { session: state.view.session_id, asked: state.view.pause.is_some() })
    }

    pub fn route(&mut self, body: &str) -> Ticket {
        let request: RouteRequest = match read("body", body) {
            Ok(request) => request,
            Err(cause) => return self.wait(Wait::BadBody { error: mistakes::bad_input(self.lang(), &cause) }),
        };
        let before = self.lang();
        self.preferences.ambient_lang = request.lang.unwrap_or(self.preferences.ambient_lang);
        let lang = request.lang.unwrap_or_else(|| self.lang());
        let mut execute = |target, intent| {
            let target = match target {
                RouteTarget::All => Target::All,
                RouteTarget::SessionId(session) => Target::Session(session),
            };
            self.execute_and_wait(&target, intent, Channel::Route { lang })
        };
        let ticket = match request.action {
            Action::Pause { target, options } => execute(target, Intent::Pause(options)),
            Action::Resume { target, options } => execute(target, Intent::Resume(options)),
            Action::Cancel { target, options } => execute(target, Intent::Cancel(options)),
            Action::Dismiss { target } => execute(target, Intent::Dismiss),
            Action::Poll { version, watch } => {
                self.survey_soon();
                self.wait(Wait::Change { lang, version, watch })
            }
            Action::Settings { changes } => {
                self.preferences.change(changes);
                self.effect(Effect::Save);
                self.wait(Wait::Settings { lang, revision: self.preferences.revision })
            }
        };
        self.announce_language(before);
        ticket
    }

    fn execute_and_wait(&mut self, target: &Target, intent: Intent, channel: Channel) -> Ticket {
        if self.closed {
            return self.wait(Wait::Refusal { channel, error: mistakes::unloaded(self.lang()) });
        }
        let done = self.execute(target, &intent);
        self.wait(Wait::Durable { channel, target: target.clone(), intent, done, patient: true })
    }

    pub(super) fn announce_language(&mut self, before: Lang) {
        if self.lang() != before {
            self.effect(Effect::LanguageChanged);
        }
    }
}

fn read<T: DeserializeOwned>(name: &str, json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| format!("{name}: {}", words::clip(&error.to_string(), 300)))
}

fn read_options<T: DeserializeOwned + Default>(json: &str) -> Result<T, String> {
    // Through a map, since serde would also take a list for a struct.
    let Some(fields) = read::<Option<serde_json::Map<_, _>>>("options", json)? else { return Ok(T::default()) };
    serde_json::from_value(fields.into()).map_err(|error| format!("options: {}", words::clip(&error.to_string(), 300)))
}
