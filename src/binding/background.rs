//! Runs work off the JavaScript thread, on tokio's blocking pool.

use std::sync::LazyLock;

use napi::bindgen_prelude::Object;
use napi::{Env, Error, Result};
use napi_derive::napi;
use tokio::runtime::{Builder, Runtime};
use tracing::Dispatch;
use tracing::dispatcher::with_default;

use crate::app::{Work, WorkResult};
use crate::panics::contain;

/// Shared by every core of the process. Node does not wait for its threads.
static RUNTIME: LazyLock<std::io::Result<Runtime>> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).thread_name("task-control").build());

/// A result on its way through JavaScript, back to `Core::finish`.
#[napi]
pub struct Finished {
    pub(super) result: Option<WorkResult>,
}

pub fn spawn(log: &Dispatch, work: impl FnOnce() + Send + 'static) -> Result<()> {
    let log = log.clone();
    let runtime = RUNTIME.as_ref().map_err(|error| Error::from_reason(error.to_string()))?;
    runtime.spawn_blocking(move || with_default(&log, work));
    Ok(())
}

/// Returns a promise of `Finished`, which keeps Node alive until the work is done.
pub fn start<'env>(env: &'env Env, log: &Dispatch, work: Work) -> Result<Object<'env>> {
    let (deferred, promise) = env.create_deferred()?;
    spawn(log, move || match contain(|| work.run()) {
        Ok(result) => deferred.resolve(|_| Ok(Finished { result: Some(result) })),
        Err(panic) => deferred.reject(Error::from_reason(panic.to_string())),
    })?;
    Ok(promise)
}
