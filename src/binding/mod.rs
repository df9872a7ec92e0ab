//! The only module that knows Node. It converts, and decides nothing.

mod background;
mod bridge;
mod log;
mod planner;
mod registration;

use std::iter;
use std::rc::Rc;

use napi::bindgen_prelude::{Function, Object};
use napi::{Env, Result, Unknown};
use napi_derive::napi;

use self::background::Finished;
use self::bridge::{Answer, Bridge, Reviver, read};
use crate::api::host::{Event, Verdict};
use crate::api::{Millis, to_json};
use crate::app::Work;
use crate::engine::Passage;
use crate::grammar::Command;
use crate::route::admission::{self, Caller};
use crate::session_log::{self, Logged};

/// The plugin's core. `host/addon.ts` describes it for TypeScript.
#[napi]
pub struct Core {
    bridge: Rc<Bridge>,
}

#[napi]
impl Core {
    #[napi(constructor, catch_unwind)]
    pub fn new(startup: String, port: Object) -> Result<Self> {
        Ok(Self { bridge: Rc::new(Bridge::new(read(&startup)?, &port)?) })
    }

    #[napi(catch_unwind)]
    pub fn tell(&self, env: &Env, agent: String, event: String) -> Result<()> {
        let event = read(&event)?;
        self.bridge.run(env, |app| app.event(&agent, event))
    }

    /// Answers `Effect::ReadLog`.
    #[napi(catch_unwind)]
    pub fn read_log(&self, env: &Env, agent: String, since: f64, older: OlderEntry) -> Result<()> {
        let tail = pull_log(&older, |log| session_log::tail(log, since as Millis))?;
        self.bridge.run(env, |app| app.event(&agent, Event::LogRead(tail)))
    }

    #[napi(catch_unwind)]
    pub fn rejoin(&self, env: &Env, agent: String, older: OlderEntry) -> Result<()> {
        let rejoined = pull_log(&older, |log| session_log::rejoin(log))?;
        self.bridge.run(env, |app| app.event(&agent, rejoined))
    }

    #[napi(catch_unwind)]
    pub fn gate<'env>(&self, env: &'env Env, agent: String, gate: String) -> Result<Option<Unknown<'env>>> {
        let gate = read(&gate)?;
        self.bridge.answer(env, |app| match app.gate(&agent, gate) {
            Passage::Now(Verdict::Pass) => Answer::Nothing,
            Passage::Now(verdict) => Answer::Now(to_json(&verdict)),
            Passage::Later(ticket) => Answer::Later(ticket),
        })
    }

    /// Returns the command's mark.
    #[napi(catch_unwind)]
    pub fn spawn(&self, env: &Env, agent: String, spawning: String) -> Result<Option<String>> {
        let spawning = read(&spawning)?;
        self.bridge.run(env, |app| app.spawn(&agent, &spawning))
    }

    #[napi(catch_unwind)]
    pub fn launched(&self, env: &Env, mark: String, pid: i32) -> Result<()> {
        self.bridge.run(env, |app| app.launched(mark, pid))
    }

    #[napi(catch_unwind)]
    pub fn launch_ended(&self, env: &Env, pid: i32) -> Result<()> {
        self.bridge.run(env, |app| app.launch_ended(pid))
    }

    #[napi(catch_unwind)]
    pub fn fault(&self, env: &Env, agent: String, detail: String) -> Result<()> {
        self.bridge.run(env, |app| app.fault(&agent, &detail))
    }

    #[napi(catch_unwind)]
    pub fn note_sign(&self, env: &Env, sign: String) -> Result<()> {
        let sign = read(&sign)?;
        self.bridge.run(env, |app| app.note_sign(sign))
    }

    #[napi(catch_unwind)]
    pub fn set_lacking(&self, env: &Env, services: String) -> Result<()> {
        let services = read(&services)?;
        self.bridge.run(env, |app| app.set_lacking(services))
    }

    #[napi(catch_unwind)]
    pub fn set_archived(&self, env: &Env, sessions: Vec<String>) -> Result<()> {
        self.bridge.run(env, |app| app.set_archived(sessions.into_iter().collect()))
    }

    #[napi(catch_unwind)]
    pub fn when_signalled<'env>(&self, env: &'env Env) -> Result<Option<Unknown<'env>>> {
        self.bridge.answer(env, |app| Answer::Later(app.when_signalled()))
    }

    #[napi(catch_unwind)]
    pub fn route<'env>(&self, env: &'env Env, body: String) -> Result<Option<Unknown<'env>>> {
        self.bridge.answer(env, |app| Answer::Later(app.route(&body)))
    }

    #[napi(catch_unwind)]
    pub fn admits(&self, caller: String) -> Result<bool> {
        Ok(read::<Caller>(&caller)?.is_admitted())
    }

    /// The status and the sentence that refuse a body, of which `size` bytes have come.
    #[napi(catch_unwind)]
    pub fn refuse_body(&self, content_type: String, size: u32) -> Option<(u32, String)> {
        admission::check_body(&content_type, size).err().map(|bad| (bad.status(), bad.to_string()))
    }

    #[napi(catch_unwind)]
    pub fn tick(&self, env: &Env) -> Result<()> {
        self.bridge.run(env, |app| app.tick())
    }

    #[napi(catch_unwind)]
    pub fn expire(&self, env: &Env, ticket: u32) -> Result<()> {
        self.bridge.run(env, |app| app.expire(ticket))
    }

    #[napi(catch_unwind)]
    pub fn save<'env>(&self, env: &'env Env) -> Result<Option<(Object<'env>, Vec<String>)>> {
        let save = self.bridge.run(env, |app| app.start_save())?;
        save.map(|(work, agents)| Ok((self.start(env, work)?, agents))).transpose()
    }

    #[napi(catch_unwind)]
    pub fn reply(&self, env: &Env, ticket: u32, texts: Vec<String>) -> Result<()> {
        self.bridge.run(env, |app| app.take_reply(ticket, &texts))
    }

    #[napi(catch_unwind)]
    pub fn thaw_abandoned<'env>(&self, env: &'env Env) -> Result<Object<'env>> {
        self.start(env, self.bridge.run(env, |app| app.start_thawing())?)
    }

    #[napi(catch_unwind)]
    pub fn find_due<'env>(&self, env: &'env Env) -> Result<Object<'env>> {
        self.start(env, self.bridge.run(env, |app| app.start_finding_due())?)
    }

    #[napi(catch_unwind)]
    pub fn signal<'env>(&self, env: &'env Env) -> Result<Option<Object<'env>>> {
        self.bridge.run(env, |app| app.start_signals())?.map(|work| self.start(env, work)).transpose()
    }

    #[napi(getter)]
    pub fn mark_variable(&self) -> &'static str {
        crate::process::VARIABLE
    }

    #[napi(catch_unwind)]
    pub fn survey<'env>(&self, env: &'env Env) -> Result<Object<'env>> {
        self.start(env, self.bridge.run(env, |app| app.start_survey())?)
    }

    #[napi(catch_unwind)]
    pub fn finish(&self, env: &Env, finished: &mut Finished) -> Result<()> {
        finished.result.take().map_or(Ok(()), |result| self.bridge.run(env, |app| app.finish(result)))
    }

    /// Provides `taskControl` for as long as the context lives.
    #[napi(catch_unwind)]
    pub fn provide(&self, env: &Env, ctx: Object, subscribe: Function, to_list: Reviver) -> Result<()> {
        registration::provide_service(env, &self.bridge, ctx, subscribe, to_list)
    }

    /// Registers one command with a registry, and returns its disposer.
    #[napi(catch_unwind)]
    pub fn register_command<'env>(
        &self,
        env: &'env Env,
        registry: Object<'env>,
        name: String,
    ) -> Result<Unknown<'env>> {
        let command = Command::SHORT.into_iter().find(|command| command.name() == name).unwrap_or(Command::TaskControl);
        registration::register_command(env, &self.bridge, registry, command)
    }

    #[napi(catch_unwind)]
    pub fn close(&self, env: &Env, host_stops: bool) -> Result<Vec<String>> {
        self.bridge.run(env, |app| app.close(host_stops))
    }

    #[napi(catch_unwind)]
    pub fn release(&self, env: &Env) -> Result<()> {
        let released = self.bridge.run(env, |app| app.release());
        self.bridge.disconnect();
        released
    }
}

impl Core {
    fn start<'env>(&self, env: &'env Env, work: Work) -> Result<Object<'env>> {
        background::start(env, &self.bridge.log, work)
    }
}

/// Gives the next entry back from a log's end, as JSON text.
type OlderEntry<'env> = Function<'env, (), Option<String>>;

/// What was made of a log that broke off is not returned.
fn pull_log<T>(older: &OlderEntry, reader: impl FnOnce(&mut dyn Iterator<Item = Logged>) -> T) -> Result<T> {
    let mut failure = None;
    let next = || older.call(())?.as_deref().map(read).transpose();
    let made = reader(&mut iter::from_fn(|| next().map_err(|error| failure = Some(error)).ok()?));
    failure.map_or(Ok(made), Err)
}
