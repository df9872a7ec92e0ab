//! The types that cross a boundary. `cargo test` writes their TypeScript twins to `generated/types.ts`.

pub mod checks;
pub mod host;
pub mod intent;
pub mod outcome;
pub mod service;
pub mod view;

pub type SessionId = String;
/// Milliseconds since the Unix epoch.
pub type Millis = u64;
/// Names a promise that the host holds until an effect resolves it.
pub type Ticket = u32;

pub fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("answers are plain data")
}
