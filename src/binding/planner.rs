//! Runs planning's jobs, each on a thread that talks to JavaScript over a line of its own.

use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use napi::bindgen_prelude::Function;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi::{Env, Error, Result, Status};
use napi_derive::napi;

use super::Core;
use super::bridge::{Bridge, contain, read};
use crate::app::to_json;
use crate::planning::dsh::{Ask, Dsh};
use crate::planning::{self, Context, command};
use crate::text::mistakes;

/// `host/planning/addon.ts` describes it for TypeScript.
#[napi]
pub struct Planner {
    bridge: Rc<Bridge>,
    planner: Arc<planning::Planner>,
}

/// Takes the answers to one job's questions.
#[napi]
pub struct Line(Sender<planning::Result<String>>);

struct JobEnd {
    listener: ThreadsafeFunction<String, (), String, Status, false>,
    answers: Receiver<planning::Result<String>>,
}

#[napi]
impl Planner {
    #[napi(constructor, catch_unwind)]
    pub fn new(env: &Env, core: &Core) -> Result<Self> {
        let planner = core.bridge.run(env, |app| Arc::new(planning::Planner::new(app.folder())))?;
        Ok(Self { bridge: core.bridge.clone(), planner })
    }

    #[napi(catch_unwind)]
    pub fn start(&self, env: &Env, job: String, listener: Function<String, ()>) -> Result<Line> {
        let (job, planner) = (read(&job)?, self.planner.clone());
        let (settings, lang) = self.bridge.run(env, |app| (app.settings().clone(), app.lang()))?;
        let (line, answers) = mpsc::channel();
        let end = JobEnd { listener: listener.build_threadsafe_function().build()?, answers };
        let work = move || {
            let answer =
                contain(|| Context { planner: &planner, dsh: &end, settings: &settings, lang, prefix: "/" }.work(job));
            end.send("done", &answer.unwrap_or_else(|cause| planning::refusal(mistakes::internal(lang, &cause))));
        };
        thread::Builder::new().spawn(work).map_err(|error| Error::from_reason(error.to_string()))?;
        Ok(Line(line))
    }

    #[napi(catch_unwind)]
    pub fn announce(&self, env: &Env, topic: String) -> Result<()> {
        self.bridge.run(env, |app| app.announce(topic))
    }

    #[napi(catch_unwind)]
    pub fn runs_elsewhere(&self, env: &Env, session: String) -> Result<bool> {
        self.bridge.run(env, |app| app.runs_elsewhere(&session))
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

    /// The board's tools, as JSON text.
    #[napi(catch_unwind)]
    pub fn board_tools(&self) -> String {
        planning::board::tool_definitions()
    }

    /// The settings in force, as JSON text.
    #[napi(catch_unwind)]
    pub fn settings(&self, env: &Env) -> Result<String> {
        self.bridge.run(env, |app| to_json(app.settings()))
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
        self.listener.call(format!("{{\"{kind}\":{json}}}"), ThreadsafeFunctionCallMode::Blocking)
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
        self.send("news", &to_json(&topic));
    }
}
