//! The native half of dsh-task-control: every decision, and the stored state.
//!
//! `engine` is the state machine, `store` the files and `process` the signals. `app` joins them, and
//! `binding` is the only module that knows Node. `planning` builds follow-ups and the board on them.

mod api;
mod app;
mod binding;
mod engine;
mod grammar;
mod model_text;
mod panics;
mod planning;
mod process;
mod route;
mod session_log;
mod settings;
mod store;
mod text;
#[cfg(test)]
mod typescript;
mod words;
