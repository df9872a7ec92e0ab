//! Runs one transition of the app, and then hands its effects to the host.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::SystemTime;

use napi::bindgen_prelude::{FnArgs, Function, FunctionRef, JsObjectValue, Object, PromiseRaw};
use napi::{Env, Error, JsValue, Result, Unknown};
use serde::de::DeserializeOwned;
use tracing::Dispatch;
use tracing::dispatcher::with_default;

use super::log;
use crate::api::host::{Effect, Startup};
use crate::api::{Ticket, to_json};
use crate::app::App;
use crate::panics::contain;
use crate::store::millis;
use crate::text::{Lang, mistakes};

pub struct Bridge {
    app: RefCell<App>,
    /// Dropped at unload: it refers back to us, and the collector cannot see through a native cycle.
    port: RefCell<Option<Port>>,
    pub log: Dispatch,
    logged: Receiver<log::Line>,
    /// The tickets that a thread waits for, in place of a promise.
    awaited: RefCell<HashMap<Ticket, Sender<String>>>,
}

struct Port {
    perform: FunctionRef<String, ()>,
    wait: FunctionRef<Ticket, Unknown<'static>>,
    log: FunctionRef<FnArgs<(&'static str, String)>, ()>,
}

pub type Reviver = FunctionRef<String, Unknown<'static>>;

pub enum Answer {
    Nothing,
    /// JSON text.
    Now(String),
    /// JSON text, in a promise. For when the host has gone, and can make none.
    Settled(String),
    Later(Ticket),
    /// JSON text, for this function to make the value of.
    Through(Rc<Reviver>, String),
}

impl Bridge {
    pub fn new(startup: Startup, port: &Object) -> Result<Self> {
        let port = Port {
            perform: port.get_named_property("perform")?,
            wait: port.get_named_property("wait")?,
            log: port.get_named_property("log")?,
        };
        let (log, logged) = log::new();
        let app = RefCell::new(with_default(&log, || App::new(startup, millis(SystemTime::now()))));
        Ok(Self { app, port: RefCell::new(Some(port)), log, logged, awaited: RefCell::default() })
    }

    /// Has the ticket's value sent to `waiter`, as JSON text.
    pub fn resolve_to(&self, ticket: Ticket, waiter: Sender<String>) {
        self.awaited.borrow_mut().insert(ticket, waiter);
    }

    pub fn run<T>(&self, env: &Env, transition: impl FnOnce(&mut App) -> T) -> Result<T> {
        let (result, effects) = self.transition(transition)?;
        self.perform(env, effects)?;
        Ok(result)
    }

    pub fn answer<'env>(
        &self,
        env: &'env Env,
        transition: impl FnOnce(&mut App) -> Answer,
    ) -> Result<Option<Unknown<'env>>> {
        let (answer, effects) = self.transition(transition)?;
        let value = match answer {
            Answer::Nothing => None,
            Answer::Now(json) => Some(parse(env, json)?),
            Answer::Settled(json) => Some(PromiseRaw::resolve(env, parse(env, json)?)?.to_unknown()),
            Answer::Through(revive, json) => Some(revive.borrow_back(env)?.call(json)?),
            // The promise must exist before an effect can resolve it.
            Answer::Later(ticket) => {
                let wait = self.port.borrow().as_ref().map(|port| port.wait.borrow_back(env)).transpose()?;
                wait.map(|wait| wait.call(ticket)).transpose()?
            }
        };
        self.perform(env, effects)?;
        Ok(value)
    }

    pub fn disconnect(&self) {
        self.port.take();
        self.awaited.take();
    }

    pub fn lang(&self) -> Lang {
        self.app.borrow().lang()
    }

    /// The app is free again when this returns, since DSH calls back while effects run.
    fn transition<T>(&self, transition: impl FnOnce(&mut App) -> T) -> Result<(T, Vec<Effect>)> {
        let guarded = contain(|| {
            let _logging = tracing::dispatcher::set_default(&self.log);
            let mut app = self.app.borrow_mut();
            app.set_time(millis(SystemTime::now()));
            (transition(&mut app), app.take_effects())
        });
        guarded.map_err(|cause| Error::from_reason(mistakes::internal(self.lang(), &cause.to_string())))
    }

    fn perform(&self, env: &Env, mut effects: Vec<Effect>) -> Result<()> {
        for line in self.logged.try_iter() {
            let log = self.port.borrow().as_ref().map(|port| port.log.borrow_back(env)).transpose()?;
            log.map_or(Ok(()), |log| log.call((line.level, line.text).into()))?;
        }
        effects.retain(|effect| {
            let Effect::Resolve { ticket, value } = effect else { return true };
            self.awaited.borrow_mut().remove(ticket).map(|waiter| waiter.send(value.get().into())).is_none()
        });
        if effects.is_empty() {
            return Ok(());
        }
        let perform = self.port.borrow().as_ref().map(|port| port.perform.borrow_back(env)).transpose()?;
        perform.map_or(Ok(()), |perform| perform.call(to_json(&effects)))
    }
}

pub fn read<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| Error::from_reason(error.to_string()))
}

pub fn parse(env: &Env, json: String) -> Result<Unknown<'_>> {
    json_function::<String, Unknown>(env, "parse")?.call(json)
}

/// JavaScript's own walk of a caller's value, which throws on a cycle where ours would overflow the stack.
pub fn stringify(env: &Env, value: Unknown) -> Result<String> {
    Ok(json_function::<Unknown, Option<String>>(env, "stringify")?.call(value)?.unwrap_or_else(|| "null".into()))
}

fn json_function<'env, Args, Return>(env: &'env Env, name: &str) -> Result<Function<'env, Args, Return>>
where
    Args: napi::bindgen_prelude::JsValuesTupleIntoVec,
{
    env.get_global()?.get_named_property_unchecked::<Object>("JSON")?.get_named_property_unchecked(name)
}
