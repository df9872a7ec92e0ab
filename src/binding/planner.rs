//! Runs planning's jobs, each in the background, with a line of its own to the JavaScript thread.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use napi::bindgen_prelude::Function;
use napi::threadsafe_function::{ThreadsafeCallContext, ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Result, Status};
use napi_derive::napi;

use super::bridge::{Bridge, read};
use super::{Core, background};
use crate::api::service::Activity;
use crate::api::to_json;
use crate::app::App;
use crate::grammar::Command;
use crate::panics::contain;
use crate::planning::dsh::{Ask, Dsh};
use crate::planning::{self, Context, Job, command};
use crate::text::{Lang, mistakes};

/// `host/planning/addon.ts` describes it for TypeScript.
#[napi]
pub struct Planner {
    bridge: Rc<Bridge>,
    planner: Arc<planning::Planner>,
}

/// Takes the answers to one job's questions.
#[napi]
pub struct Line(Sender<planning::Result<String>>);

/// What a job sends to the JavaScript thread.
enum Message {
    /// JSON text.
    ToHost(String),
    /// The app lives on that thread.
    ToApp(Transition),
}

type Transition = Box<dyn FnOnce(&mut App, &Bridge) + Send>;

struct JobEnd {
    listener: ThreadsafeFunction<Message, (), Option<String>, Status, false>,
    answers: Receiver<planning::Result<String>>,
    lang: Lang,
}

#[napi]
impl Planner {
    #[napi(constructor, catch_unwind)]
    pub fn new(env: &Env, core: &Core) -> Result<Self> {
        let planner = core.bridge.run(env, |app| Arc::new(planning::Planner::new(app.folder())))?;
        Ok(Self { bridge: core.bridge.clone(), planner })
    }

    /// Null for a job that has nothing to do.
    #[napi(catch_unwind)]
    pub fn start(&self, env: &Env, job: String, listener: Function<Option<String>, ()>) -> Result<Option<Line>> {
        let job: Job = read(&job)?;
        let needs =
            self.bridge.run(env, |app| job.is_needed(app.settings()).then(|| (app.settings().clone(), app.lang())))?;
        let Some((settings, lang)) = needs else { return Ok(None) };
        let (bridge, planner) = (self.bridge.clone(), self.planner.clone());
        let deliver = move |call: ThreadsafeCallContext<Message>| {
            let mut json = None;
            // An error here would be an uncaught exception. The job learns of it by getting no answer.
            let _ = bridge.run(&call.env, |app| match call.value {
                Message::ToHost(text) => json = Some(text),
                Message::ToApp(work) => work(app, &bridge),
            });
            Ok(json)
        };
        let (line, answers) = mpsc::channel();
        let end = JobEnd { listener: listener.build_threadsafe_function().build_callback(deliver)?, answers, lang };
        background::spawn(&self.bridge.log, move || {
            let answer =
                contain(|| Context { planner: &planner, dsh: &end, settings: &settings, lang, prefix: "/" }.work(job));
            end.send(
                "done",
                &answer.unwrap_or_else(|panic| planning::refusal(mistakes::internal(lang, &panic.to_string()))),
            );
        })?;
        Ok(Some(Line(line)))
    }

    /// Whether a body of the route is for planning.
    #[napi(catch_unwind)]
    pub fn takes(&self, body: String) -> bool {
        planning::api::is_plan_request(&body)
    }

    /// The short commands that we may offer: those that nobody else does.
    #[napi(catch_unwind)]
    pub fn free_commands(&self, is_taken: Function<&'static str, bool>) -> Result<Vec<&'static str>> {
        let names = Command::SHORT.map(Command::name).into_iter().chain([command::NAME]);
        names.filter_map(|name| is_taken.call(name).map(|taken| (!taken).then_some(name)).transpose()).collect()
    }

    /// The name, description and hint of `/tasks`.
    #[napi]
    pub fn command(&self) -> Vec<String> {
        vec![command::NAME.into(), command::description(self.bridge.lang()), command::HINT.into()]
    }

    #[napi(catch_unwind)]
    pub fn within_long_form(&self, input: String) -> Option<String> {
        command::within_long_form(&input).map(String::from)
    }

    /// The board's tools that we may offer, as JSON text: none while it is off, and none that somebody else offers.
    #[napi(catch_unwind)]
    pub fn free_tools(&self, env: &Env, is_taken: Function<String, bool>) -> Result<String> {
        let mut free = Vec::new();
        if self.bridge.run(env, |app| app.settings().board.enabled)? {
            for tool in read::<Vec<serde_json::Value>>(&planning::board::tool_definitions())? {
                if !is_taken.call(tool["name"].as_str().unwrap_or_default().into())? {
                    free.push(tool);
                }
            }
        }
        Ok(to_json(&free))
    }
}

#[napi]
impl Line {
    #[napi]
    pub fn answer(&self, json: String) {
        let _ = self.0.send(Ok(json));
    }

    #[napi]
    pub fn fail(&self, error: String) {
        let _ = self.0.send(Err(error));
    }
}

impl JobEnd {
    fn send(&self, kind: &str, json: &str) -> Status {
        self.listener.call(Message::ToHost(format!("{{\"{kind}\":{json}}}")), ThreadsafeFunctionCallMode::Blocking)
    }

    fn tell_app(&self, work: impl FnOnce(&mut App, &Bridge) + Send + 'static) {
        self.listener.call(Message::ToApp(Box::new(work)), ThreadsafeFunctionCallMode::Blocking);
    }

    fn ask_app<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut App, &Bridge, Sender<T>) + Send + 'static,
    ) -> planning::Result<T> {
        let (sender, answer) = mpsc::channel();
        self.tell_app(|app, bridge| {
            if !app.is_closed() {
                work(app, bridge, sender);
            }
        });
        answer.recv().map_err(|_| mistakes::unloaded(self.lang))
    }
}

impl Dsh for JobEnd {
    fn ask(&self, ask: &Ask) -> planning::Result<String> {
        match self.send("ask", &to_json(ask)) {
            Status::Ok => self.answers.recv().map_err(|error| error.to_string())?,
            status => Err(status.to_string()),
        }
    }

    fn announce(&self, topic: &str) {
        let topic = topic.to_owned();
        self.tell_app(|app, _| app.announce(topic));
    }

    fn activity(&self, session: &str) -> planning::Result<Activity> {
        let session = session.to_owned();
        self.ask_app(move |app, _, answer| _ = answer.send(app.activity(&session)))
    }

    fn command(&self, session: &str, input: &str) -> planning::Result<()> {
        let (session, input) = (session.to_owned(), input.to_owned());
        let json =
            self.ask_app(|app, bridge, answer| bridge.resolve_to(app.planning_command(session, input), answer))?;
        serde_json::from_str(&json).map_err(|error| error.to_string())?
    }
}
