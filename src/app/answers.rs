//! Builds what callers get back.

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::App;
use super::wait::{Channel, Done, Wait};
use crate::api::SessionId;
use crate::api::intent::{Intent, Target};
use crate::api::service::{Reply, TaskState};
use crate::api::view::TaskView;
use crate::route::{RouteAnswer, Snapshot, notices};
use crate::text::replies::{self, Account};
use crate::text::{Lang, Reader, mistakes, status};

/// A snapshot lists this many tasks, and counts the rest.
const LISTED_TASKS: usize = 500;

/// What DSH shows for a slash command.
#[derive(Serialize)]
struct CommandResult {
    kind: &'static str,
    text: String,
}

impl App {
    pub(super) fn answer_to(&self, wait: Wait) -> Box<RawValue> {
        match wait {
            Wait::BadBody { error } => to_raw(&RouteAnswer { reply: Some(Reply::refused(error)), snapshot: None }),

            Wait::Durable { channel, target, intent, done, .. } => {
                let reader = self.reader_on(channel);
                let watch = if let Target::Session(session) = &target { std::slice::from_ref(session) } else { &[] };
                self.deliver(channel, self.reply(reader, &target, &intent, &done), watch)
            }
            Wait::Reply { channel, reply } => self.deliver(channel, reply, &[]),
            Wait::Tools { channel, .. } | Wait::JobOutput { channel, .. } => {
                self.deliver(channel, Reply::refused(mistakes::unloaded(self.lang())), &[])
            }
            Wait::Signalled => to_raw(&()),
            Wait::Paused { session, .. } => to_raw(&self.state_of(&session)),
            Wait::Change { lang, version, watch } => {
                let snapshot = (version != Some(self.version())).then(|| self.snapshot(lang, &watch));
                to_raw(&RouteAnswer { reply: None, snapshot })
            }
            Wait::Settings { lang, .. } => {
                let reply = match &self.preferences.write_problem {
                    Some(problem) => {
                        Reply::refused(mistakes::settings_not_saved(lang, &mistakes::settings(lang, problem)))
                    }
                    None => Reply::done(mistakes::settings_saved(lang)),
                };
                self.deliver(Channel::Route { lang }, reply, &[])
            }
        }
    }

    fn deliver(&self, channel: Channel, reply: Reply, watch: &[SessionId]) -> Box<RawValue> {
        match (channel, reply) {
            (Channel::Route { lang }, reply) => {
                to_raw(&RouteAnswer { reply: Some(reply), snapshot: Some(self.snapshot(lang, watch)) })
            }
            (Channel::Service, reply) => to_raw(&reply),
            (Channel::Planning, Reply::Done { .. }) => to_raw(&Ok::<_, String>(())),
            (Channel::Planning, Reply::Refused { error, .. }) => to_raw(&Err::<(), _>(error)),
            (Channel::Command { .. }, Reply::Done { text, .. }) => to_raw(&CommandResult { kind: "success", text }),
            (Channel::Command { .. }, Reply::Refused { error, .. }) => {
                to_raw(&CommandResult { kind: "error", text: error })
            }
        }
    }

    pub(super) fn reader_on(&self, channel: Channel) -> Reader {
        match channel {
            Channel::Command { prefix } => self.reader(self.lang(), prefix),
            Channel::Route { lang } => self.reader(lang, "/"),
            Channel::Service | Channel::Planning => self.reader(self.lang(), "/"),
        }
    }

    pub(super) fn reader(&self, lang: Lang, prefix: &'static str) -> Reader {
        Reader { lang, prefix, now: self.now() }
    }

    pub(super) fn reply(&self, reader: Reader, target: &Target, intent: &Intent, done: &[Done]) -> Reply {
        let account = |done: &Done| Account {
            outcome: done.outcome.clone(),
            view: self.engine.view(&done.session).cloned().unwrap_or_else(|| unknown(&done.session)),
            problems: self.engine.problems(&done.session),
        };
        let mut reply = match target {
            Target::Session(_) => replies::one(reader, &account(&done[0])),
            Target::All => replies::all(reader, intent, &done.iter().map(account).collect::<Vec<_>>()),
        };
        // Without a page, these are the places where a mistake in the settings can be seen.
        if let (Intent::Status | Intent::Pause(_), Reply::Done { text, .. }) = (intent, &mut reply) {
            text.extend(self.preferences.problems_in(reader.lang).iter().flat_map(|problem| ["\n", problem]));
        }
        reply
    }

    pub(super) fn state_of(&self, session: &str) -> TaskState {
        match self.engine.state(session) {
            Some(state) => TaskState { view: self.with_problems(state.view, self.lang()), ..state },
            None => TaskState { view: unknown(session), ..TaskState::default() },
        }
    }

    pub(super) fn version(&self) -> String {
        format!("{}:{}", self.instance, self.changes)
    }

    fn snapshot(&self, lang: Lang, watch: &[SessionId]) -> Snapshot {
        let listed = self.engine.listed();
        let watched: Vec<_> = watch.iter().filter_map(|session| self.engine.root_of(session)).collect();
        // Tasks with an agent come first in the budget: a stored one is only waiting.
        let live = listed.iter().filter(|views| !is_stored(&views[0])).count();
        let mut room = LISTED_TASKS.saturating_sub(live);
        let shown = listed.iter().filter(|views| {
            let fits = !is_stored(&views[0]) || room.checked_sub(1).inspect(|&left| room = left).is_some();
            fits || watched.contains(&&views[0].session_id)
        });
        let shown: Vec<_> = shown.collect();
        Snapshot {
            version: self.version(),
            now: self.now(),
            more_tasks: listed.len() - shown.len() + self.unread,
            notices: shown.iter().flat_map(|views| views.iter()).flat_map(notices::of).collect(),
            tasks: shown.into_iter().copied().flatten().map(|view| self.with_problems(view.clone(), lang)).collect(),
            news: self.news.iter().cloned().collect(),
            settings: self.engine.io.settings.clone(),
            changed_settings: self.preferences.changed_keys(),
            settings_problems: self.preferences.problems_in(lang),
        }
    }

    fn with_problems(&self, view: TaskView, lang: Lang) -> TaskView {
        let problems = self.engine.problems(&view.session_id).iter().map(|it| status::problem(lang, it)).collect();
        TaskView { problems, ..view }
    }
}

fn is_stored(view: &TaskView) -> bool {
    view.pause.as_ref().is_some_and(|pause| pause.restarted)
}

fn unknown(session: &str) -> TaskView {
    TaskView { session_id: session.into(), ..TaskView::default() }
}

fn to_raw(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("answers are plain data")
}
