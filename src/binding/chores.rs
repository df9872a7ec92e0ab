//! Runs the disk's chores on Node's thread pool.

use napi::bindgen_prelude::AsyncTask;
use napi::{Env, Error, Result, Task};
use napi_derive::napi;

use super::bridge::contain;
use crate::app::{Chore, ChoreResult};

pub struct Background(Option<Chore>);

/// A chore's result on its way through JavaScript, back to `Core::finish`.
#[napi]
pub struct Finished {
    pub(super) result: Option<ChoreResult>,
}

impl Background {
    pub fn start(chore: Chore) -> AsyncTask<Self> {
        AsyncTask::new(Self(Some(chore)))
    }
}

impl Task for Background {
    type Output = Option<ChoreResult>;
    type JsValue = Finished;

    fn compute(&mut self) -> Result<Self::Output> {
        contain(|| self.0.take().map(Chore::run)).map_err(Error::from_reason)
    }

    fn resolve(&mut self, _: Env, result: Self::Output) -> Result<Self::JsValue> {
        Ok(Finished { result })
    }
}
