//! The ways in: slash commands, the service and the route.

use serde::de::DeserializeOwned;

use serde_json::{Map, Value};

use super::waiters::{Channel, Wait};
use super::{App, Done};
use crate::api::host::{Effect, Query};
use crate::api::intent::{Intent, Target};
use crate::api::route::{Action, RouteRequest, RouteTarget};
use crate::api::service::{Reply, TaskState};
use crate::api::{SessionId, Ticket};
use crate::engine::Outcome;
use crate::grammar::{self, Command};
use crate::settings::Patch;
use crate::text::status::Reader;
use crate::text::{Lang, mistakes, replies};
use crate::words;

/// More sessions than any browser has tabs for.
const WATCH_LIMIT: usize = 100;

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
        self.run_line(session, command, input, Channel::Command { prefix })
    }

    fn run_line(&mut self, session: &str, command: Command, input: &str, channel: Channel) -> Ticket {
        let parsed = match grammar::parse(command, input, self.now()) {
            Ok(parsed) => parsed,
            Err(error) => return self.wait(self.refusal(channel, &error)),
        };
        let target = if parsed.all { Target::All } else { Target::Session(session.into()) };
        match parsed.intent {
            Intent::Limit(limits) if !limits.breakpoints.is_empty() => {
                self.ask(session.into(), Query::Tools, Wait::Tools { channel, target, limits })
            }
            intent => self.execute_and_wait(&target, intent, channel),
        }
    }

    fn refusal(&self, channel: Channel, error: &grammar::Error) -> Wait {
        let Reader { lang, prefix, .. } = self.reader_on(channel);
        Wait::Reply { channel, reply: Reply::refused(mistakes::command(lang, prefix, error)) }
    }

    fn ask(&mut self, agent: SessionId, query: Query, wait: Wait) -> Ticket {
        let ticket = self.wait(wait);
        self.effect(Effect::Ask { agent, ticket, query });
        ticket
    }

    /// DSH's answer to `Effect::Ask`.
    pub fn take_reply(&mut self, ticket: Ticket, texts: &[String]) {
        let wait = match self.take_wait(ticket) {
            Some(Wait::JobOutput { channel, id }) => Wait::Reply {
                channel,
                reply: replies::job_output(self.reader_on(channel).lang, &id, texts.first().map(String::as_str)),
            },
            // A breakpoint on a misspelt tool would never hold anything.
            Some(Wait::Tools { channel, target, mut limits }) => {
                let typed = &mut limits.breakpoints[0].tool;
                if let Some(tool) = texts.iter().find(|tool| words::fold(tool) == words::fold(typed)) {
                    typed.clone_from(tool);
                    self.execute_for(&target, Intent::Limit(limits), channel)
                } else {
                    let nearest = words::nearest(typed, texts.iter().map(String::as_str)).map(String::from);
                    let mistake = grammar::Mistake::UnknownTool { name: words::clip(typed, 40), nearest };
                    self.refusal(channel, &grammar::Error { command: Command::Pause, mistake })
                }
            }
            _ => return,
        };
        self.wait_as(ticket, wait);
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
        self.announce_language(before);
        let lang = request.lang.unwrap_or_else(|| self.lang());
        let mut execute = |target, intent| {
            let target = match target {
                RouteTarget::All => Target::All,
                RouteTarget::SessionId(session) => Target::Session(session),
            };
            self.execute_and_wait(&target, intent, Channel::Route { lang })
        };
        match request.action {
            Action::Pause { target, options } => execute(target, Intent::Pause(options)),
            Action::Resume { target, options } => execute(target, Intent::Resume(options)),
            Action::Cancel { target, options } => execute(target, Intent::Cancel(options)),
            Action::Dismiss { target } => execute(target, Intent::Dismiss),
            Action::Poll { version, watch } => {
                self.survey_soon();
                for session in watch.iter().take(WATCH_LIMIT).filter(|_| self.unread > 0).collect::<Vec<_>>() {
                    self.look_up(session);
                }
                self.wait(Wait::Change { lang, version, watch })
            }
            Action::Command { session_id, input } => {
                self.run_line(&session_id, Command::TaskControl, &input, Channel::Route { lang })
            }
            Action::Settings { changes } => self.change_settings(&changes, lang),
        }
    }

    fn change_settings(&mut self, changes: &Map<String, Value>, lang: Lang) -> Ticket {
        let (patch, mistakes) = Patch::read(changes);
        if let Some(mistake) = mistakes.first() {
            return self.wait(Wait::Reply {
                channel: Channel::Route { lang },
                reply: Reply::refused(mistakes::setting(lang, mistake)),
            });
        }
        self.preferences.change(&patch);
        self.apply_preferences(self.lang());
        self.effect(Effect::Save);
        self.wait(Wait::Settings { lang, revision: self.preferences.revision })
    }

    fn execute_and_wait(&mut self, target: &Target, intent: Intent, channel: Channel) -> Ticket {
        let wait = self.execute_for(target, intent, channel);
        if let Wait::Durable { done, .. } = &wait
            && let [Done { outcome: Outcome::JobFound { owner, id }, .. }] = &done[..]
        {
            return self.ask(
                owner.clone(),
                Query::JobOutput { job_id: id.clone() },
                Wait::JobOutput { channel, id: id.clone() },
            );
        }
        self.wait(wait)
    }

    fn execute_for(&mut self, target: &Target, intent: Intent, channel: Channel) -> Wait {
        if self.closed {
            return Wait::Reply { channel, reply: Reply::refused(mistakes::unloaded(self.lang())) };
        }
        let done = self.execute(target, &intent);
        Wait::Durable { channel, target: target.clone(), intent, done, patient: true }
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
    let Some(fields) = read::<Option<Map<_, _>>>("options", json)? else { return Ok(T::default()) };
    serde_json::from_value(fields.into()).map_err(|error| format!("options: {}", words::clip(&error.to_string(), 300)))
}
