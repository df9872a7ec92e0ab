//! Follow-ups and the board. They depend on the core, which does not know them.
//!
//! Each job runs in the background and reads top to bottom: it may wait for the disk, for Git and for DSH.
//! `runs` is the one way of starting a task, which `follow_ups` and `board` share.

pub mod api;
pub mod board;
pub mod dsh;
mod follow_ups;
mod runs;
mod storage;
mod text;
mod turns;
mod workspace;

use std::path::{Path, PathBuf};

pub use self::api::{Job, refusal};
use self::api::{Plan, PlanAnswer, PlanRequest, View};
use self::dsh::Dsh;
pub use self::follow_ups::command;
use crate::api::service::Reply;
use crate::api::to_json;
use crate::settings::Settings;
use crate::text::{Lang, mistakes};
use crate::words;

/// An error is a sentence for the user, in the job's language.
pub type Result<T> = std::result::Result<T, String>;

/// What all jobs of one host share.
pub struct Planner {
    folder: PathBuf,
    boards: board::Boards,
    suggesting: follow_ups::Suggesting,
    workspaces: workspace::Known,
}

/// What one job works with.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub planner: &'a Planner,
    pub dsh: &'a dyn Dsh,
    pub settings: &'a Settings,
    pub lang: Lang,
    /// What to type before `tasks`.
    pub prefix: &'static str,
}

impl Planner {
    /// Touches no file.
    pub fn new(state_folder: &Path) -> Self {
        Self {
            folder: state_folder.join("planning"),
            boards: board::Boards::default(),
            suggesting: follow_ups::Suggesting::default(),
            workspaces: workspace::Known::default(),
        }
    }
}

impl Context<'_> {
    /// Answers with a `PlanAnswer` as JSON text.
    pub fn work(self, job: Job) -> String {
        let silent = |()| (String::new(), View::None);
        let outcome = match job {
            Job::Route { body } => self.route(&body),
            Job::Command { session, input, is_long_form } => {
                let prefix = if is_long_form { "/task-control " } else { self.prefix };
                command::run(Self { prefix, ..self }, &session, &input).map(|text| (text, View::None))
            }
            Job::Tool { session, caller, name, arguments } => {
                board::call_tool(self, &session, &caller, &name, &arguments).map(|text| (text, View::None))
            }
            Job::Ended { session, cancelled, .. } => self.after_task(&session, cancelled).map(silent),
            Job::SubagentIdle { session, parent, .. } => follow_ups::after_subagent(self, &session, parent).map(silent),
            Job::FolderMissing { folder } => runs::removal::explain_missing(self, &folder).map(silent),
            Job::TidyUp => runs::removal::tidy_up(self).map(silent),
        };
        outcome.map_or_else(refusal, |(text, view)| to_json(&PlanAnswer { reply: Reply::done(text), view }))
    }

    fn after_task(self, session: &str, cancelled: bool) -> Result<()> {
        let is_run = runs::note_end(self, session, cancelled)?;
        if cancelled { Ok(()) } else { follow_ups::after_task(self, session, is_run) }
    }

    fn route(self, body: &str) -> Result<(String, View)> {
        let request: PlanRequest = serde_json::from_str(body)
            .map_err(|error| mistakes::bad_input(self.lang, &words::clip(&error.to_string(), 300)))?;
        let cx = Self { lang: request.lang.unwrap_or(self.lang), ..self };
        match request.plan {
            Plan::FollowUps(request) => follow_ups::route(cx, request).map(|(text, it)| (text, View::FollowUps(it))),
            Plan::Run(request) => runs::route(cx, request).map(|(text, it)| (text, View::Run(Box::new(it)))),
            Plan::Board(request) => board::route(cx, *request).map(|(text, it)| (text, View::Board(Box::new(it)))),
        }
    }
}
