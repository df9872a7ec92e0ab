//! What changes a task. Each file is one rule of the manual, written as functions over `state`.

pub mod advance;
pub mod cancel;
pub mod choices;
pub mod closing;
pub mod events;
pub mod failures;
pub mod fault;
pub mod gates;
pub mod inbox;
pub mod jobs;
pub mod limits;
mod lost_turn;
pub mod parking;
pub mod pause;
pub mod processes;
pub mod recording;
pub mod redirect;
pub mod rest;
pub mod restart;
pub mod resume;
pub mod view;
