//! Runs one transition of the app, and then hands its effects to the host.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::time::SystemTime;

use napi::bindgen_prelude::{Function, FunctionRef, JsObjectValue, Object, PromiseRaw};
use napi::{Env, Error, JsValue, Result, Unknown};
use serde::de::DeserializeOwned;

use crate::api::Ticket;
use crate::api::host::{Effect, Startup};
use crate::app::{App, to_json};
use crate::store::millis;
use crate::text::{Lang, mistakes};

pub struct Bridge {
    app: RefCell<App>,
    /// Dropped at unload: it refers back to us, and the collector cannot see through a native cycle.
    port: RefCell<Option<Port>>,
}

struct Port {
    perform: FunctionRef<String, ()>,
    wait: FunctionRef<Ticket, Unknown<'static>>,
}

pub enum Answer {
    Nothing,
    /// JSON text.
    Now(String),
    /// JSON text, in a promise. For when the host has gone, and can make none.
    Settled(String),
    Later(Ticket),
}

impl Bridge {
    pub fn new(startup: Startup, port: &Object) -> Result<Self> {
        let port = Port { perform: port.get_named_property("perform")?, wait: port.get_named_property("wait")? };
        Ok(Self { app: RefCell::new(App::new(startup, millis(SystemTime::now()))), port: RefCell::new(Some(port)) })
    }

    pub fn run<T>(&self, env: &Env, transition: impl FnOnce(&mut App) -> T) -> Result<T> {
        let (result, effects) = self.transition(transition)?;
        self.perform(env, &effects)?;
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
            // The promise must exist before an effect can resolve it.
            Answer::Later(ticket) => {
                let wait = self.port.borrow().as_ref().map(|port| port.wait.borrow_back(env)).transpose()?;
                wait.map(|wait| wait.call(ticket)).transpose()?
            }
        };
        self.perform(env, &effects)?;
        Ok(value)
    }

    pub fn disconnect(&self) {
        self.port.take();
    }

    pub fn lang(&self) -> Lang {
        self.app.borrow().lang()
    }

    /// The app is free again when this returns, since DSH calls back while effects run.
    fn transition<T>(&self, transition: impl FnOnce(&mut App) -> T) -> Result<(T, Vec<Effect>)> {
        let guarded = contain(|| {
            let mut app = self.app.borrow_mut();
            app.set_time(millis(SystemTime::now()));
            (transition(&mut app), app.take_effects())
        });
        guarded.map_err(|cause| Error::from_reason(mistakes::internal(self.lang(), &cause)))
    }

    fn perform(&self, env: &Env, effects: &[Effect]) -> Result<()> {
        if effects.is_empty() {
            return Ok(());
        }
        let perform = self.port.borrow().as_ref().map(|port| port.perform.borrow_back(env)).transpose()?;
        perform.map_or(Ok(()), |perform| perform.call(to_json(&effects)))
    }
}

/// A panic that reached Node would abort it.
pub fn contain<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
        text.unwrap_or("panic").into()
    })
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error_with_its_message() {
        assert_eq!(super::contain(|| panic!("index {} is out", 3)), Err::<(), _>("index 3 is out".into()));
        assert_eq!(super::contain(|| 7), Ok(7));
    }
}
