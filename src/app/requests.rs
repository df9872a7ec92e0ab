//! The ways in: slash commands, the service, the route and planning. Each builds a `Request` for `App::respond`.

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::App;
use super::wait::{Channel, Done, Wait};
use crate::api::host::Effect;
use crate::api::intent::{Intent, Target};
use crate::api::outcome::Outcome;
use crate::api::service::{Listed, Reply, Status, TaskState};
use crate::api::{SessionId, Ticket};
use crate::grammar::{self, Command};
use crate::route::{Action, RouteRequest, RouteTarget};
use crate::settings::Patch;
use crate::text::{Lang, Reader, mistakes, replies};
use crate::words;

/// More sessions than any browser has tabs for.
const WATCH_LIMIT: usize = 100;

#[derive(Clone, Copy)]
pub enum ServiceCall {
    Pause,
    Resume,
    Choose,
    Cancel,
}

enum Request {
    /// What was typed after a command's name.
    Line {
        session: SessionId,
        command: Command,
        input: String,
    },
    Act(Target, Intent),
    Poll {
        version: Option<String>,
        watch: Vec<SessionId>,
    },
    Settings(Map<String, Value>),
}

/// What a caller gave that is not of the type asked for.
#[derive(Debug, thiserror::Error)]
#[error("{name}: {}", words::clip(&cause.to_string(), 300))]
struct BadInput {
    name: &'static str,
    cause: serde_json::Error,
}

impl From<Action> for Request {
    fn from(action: Action) -> Self {
        let act = |target, intent| match target {
            RouteTarget::All => Self::Act(Target::All, intent),
            RouteTarget::SessionId(session) => Self::Act(Target::Session(session), intent),
        };
        match action {
            Action::Pause { target, options } => act(target, Intent::Pause(options)),
            Action::Resume { target, options } => act(target, Intent::Resume(options)),
            Action::Choose { target, choices } => act(target, Intent::Choose(choices)),
            Action::Cancel { target, options } => act(target, Intent::Cancel(options)),
            Action::Dismiss { target } => act(target, Intent::Dismiss),
            Action::Poll { version, watch } => Self::Poll { version, watch },
            Action::Command { session_id, input } => {
                Self::Line { session: session_id, command: Command::TaskControl, input }
            }
            Action::Settings { changes } => Self::Settings(changes),
        }
    }
}

impl App {
    /// Does what was asked, and says what the answer waits for.
    fn respond(&mut self, channel: Channel, request: Request) -> Wait {
        let lang = self.reader_on(channel).lang;
        match request {
            Request::Line { session, command, input } => match grammar::parse(command, &input, self.now()) {
                Err(error) => self.refusal(channel, &error),
                Ok(parsed) => {
                    let target = if parsed.all { Target::All } else { Target::Session(session.clone()) };
                    match parsed.intent {
                        Intent::Limit(limits) if !limits.breakpoints.is_empty() => {
                            Wait::Tools { agent: session, channel, target, limits }
                        }
                        intent => self.respond(channel, Request::Act(target, intent)),
                    }
                }
            },
            Request::Act(..) if self.closed => Wait::Reply { channel, reply: Reply::refused(mistakes::unloaded(lang)) },
            Request::Act(_, Intent::Doctor) => Wait::Reply { channel, reply: self.doctor(lang) },
            Request::Act(target, intent) => {
                if let Some(reply) = self.refuse_if_off(&intent, lang) {
                    return Wait::Reply { channel, reply };
                }
                let done = self.execute(&target, &intent);
                if let [Done { outcome: Outcome::JobFound { owner, id }, .. }] = &done[..] {
                    return Wait::JobOutput { agent: owner.clone(), channel, id: id.clone() };
                }
                Wait::Durable { channel, target, intent, done, patient: true }
            }
            Request::Poll { version, watch } => {
                self.survey_soon();
                for session in watch.iter().take(WATCH_LIMIT).filter(|_| self.unread > 0).collect::<Vec<_>>() {
                    self.look_up(session);
                }
                Wait::Change { lang, version, watch }
            }
            Request::Settings(changes) => self.change_settings(&changes, lang),
        }
    }

    /// An effect resolves the ticket.
    fn respond_later(&mut self, channel: Channel, request: Request) -> Ticket {
        let wait = self.respond(channel, request);
        self.wait(wait)
    }

    pub fn command(&mut self, session: &str, command: Command, input: &str) -> Ticket {
        let prefix = if command == Command::TaskControl { "/task-control " } else { "/" };
        let request = Request::Line { session: session.into(), command, input: input.into() };
        self.respond_later(Channel::Command { prefix }, request)
    }

    /// Runs what follows `/task-control`.
    pub fn planning_command(&mut self, session: SessionId, input: String) -> Ticket {
        self.respond_later(Channel::Planning, Request::Line { session, command: Command::TaskControl, input })
    }

    fn refusal(&self, channel: Channel, error: &grammar::Error) -> Wait {
        let Reader { lang, prefix, .. } = self.reader_on(channel);
        Wait::Reply { channel, reply: Reply::refused(mistakes::command(lang, prefix, error)) }
    }

    /// DSH's answer to `Effect::Ask`.
    pub fn take_reply(&mut self, ticket: Ticket, texts: &[String]) {
        let wait = match self.take_wait(ticket) {
            Some(Wait::JobOutput { channel, id, .. }) => Wait::Reply {
                channel,
                reply: replies::job_output(self.reader_on(channel).lang, &id, texts.first().map(String::as_str)),
            },
            // A breakpoint on a misspelt tool would never hold anything.
            Some(Wait::Tools { channel, target, mut limits, .. }) => {
                let typed = &mut limits.breakpoints[0].tool;
                let known = texts.iter().find(|tool| words::fold(tool) == words::fold(typed));
                if known.is_some() || texts.is_empty() {
                    known.into_iter().for_each(|tool| typed.clone_from(tool));
                    self.respond(channel, Request::Act(target, Intent::Limit(limits)))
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
    pub fn service(&mut self, call: ServiceCall, session: &str, options: &str) -> Box<RawValue> {
        let intent = || match call {
            ServiceCall::Pause => read_options(options).map(Intent::Pause),
            ServiceCall::Resume => read_options(options).map(Intent::Resume),
            ServiceCall::Choose => read("choices", options).map(Intent::Choose),
            ServiceCall::Cancel => read_options(options).map(Intent::Cancel),
        };
        let channel = Channel::Service;
        let wait = match read("sessionId", session).and_then(|id| Ok(Request::Act(Target::Session(id), intent()?))) {
            Ok(request) => self.respond(channel, request),
            Err(cause) => Wait::Reply { channel, reply: Reply::refused(self.bad_input(&cause)) },
        };
        self.answer_to(wait)
    }

    fn bad_input(&self, cause: &BadInput) -> String {
        mistakes::bad_input(self.lang(), &cause.to_string())
    }

    pub fn state(&mut self, session: &str) -> TaskState {
        let session: String = read("sessionId", session).unwrap_or_default();
        self.look_up(&session);
        self.state_of(&session)
    }

    pub fn list(&mut self) -> Vec<Listed> {
        self.survey_now();
        // Taken out, so that a panic leaves no places in a list that nobody got.
        let mut listing = std::mem::take(&mut self.listing);
        let tasks = self.engine.listed().into_iter().map(|views| (&views[0].session_id, views));
        let listed = listing.next(self.lang(), tasks, |views| {
            let states: Vec<_> = views.iter().map(|view| self.state_of(&view.session_id)).collect();
            // A task with no agent and no owner here changes only by an event, or when its record is read again.
            let is_lasting = states[0].status == Status::Offline && self.engine.is_unowned(&views[0].session_id);
            (states, is_lasting)
        });
        self.listing = listing;
        listed
    }

    pub fn when_paused(&mut self, session: &str) -> Ticket {
        let state = self.state(session);
        self.wait(Wait::Paused { session: state.view.session_id, asked: state.view.pause.is_some() })
    }

    /// Resolves once no process is being thawed or ended.
    pub fn when_signalled(&mut self) -> Ticket {
        self.wait(Wait::Signalled)
    }

    pub fn route(&mut self, body: &str) -> Ticket {
        let request: RouteRequest = match read("body", body) {
            Ok(request) => request,
            Err(cause) => return self.wait(Wait::BadBody { error: self.bad_input(&cause) }),
        };
        let before = self.lang();
        self.preferences.ambient_lang = request.lang.unwrap_or(self.preferences.ambient_lang);
        self.announce_language(before);
        let lang = request.lang.unwrap_or_else(|| self.lang());
        self.respond_later(Channel::Route { lang }, request.action.into())
    }

    fn change_settings(&mut self, changes: &Map<String, Value>, lang: Lang) -> Wait {
        let (patch, mistakes) = Patch::read(changes);
        if let Some(mistake) = mistakes.first() {
            return Wait::Reply {
                channel: Channel::Route { lang },
                reply: Reply::refused(mistakes::setting(lang, mistake)),
            };
        }
        self.preferences.change(&patch);
        self.apply_preferences(self.lang());
        self.effect(Effect::Save);
        Wait::Settings { lang, revision: self.preferences.revision }
    }
}

fn read<T: DeserializeOwned>(name: &'static str, json: &str) -> Result<T, BadInput> {
    serde_json::from_str(json).map_err(|cause| BadInput { name, cause })
}

fn read_options<T: DeserializeOwned + Default>(json: &str) -> Result<T, BadInput> {
    // Through a map, since serde would also take a list for a struct.
    let Some(fields) = read::<Option<Map<_, _>>>("options", json)? else { return Ok(T::default()) };
    serde_json::from_value(fields.into()).map_err(|cause| BadInput { name: "options", cause })
}
