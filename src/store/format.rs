//! A task's record as text: ours, and the JavaScript plugin's.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::versions::{Flaw, Format};
use crate::api::host::{Mail, Origin, Queue};
use crate::api::intent::Strength;
use crate::api::service::ToolCall;
use crate::api::{Millis, SessionId};
use crate::engine::record::{Record, Stored, StoredCall, StoredPause, StoredState};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    version: u64,
    updated_at: Millis,
    #[serde(flatten)]
    record: &'a Record,
}

/// What every format has, or may have.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Head {
    session_id: Option<SessionId>,
}

/// A file's fields beside its record. Read apart, since a flattened record would be buffered whole.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stamp {
    version: u64,
    updated_at: Millis,
}

pub fn encode(record: &Record, now: Millis) -> String {
    serde_json::to_string_pretty(&File { version: Format::Task.version(), updated_at: now, record })
        .expect("a record is plain data")
        + "\n"
}

pub fn decode(text: &str) -> Result<Option<Stored>, Flaw> {
    Format::Task.decode(text, || {
        let Stamp { version, updated_at } = serde_json::from_str(text)?;
        Ok((version, Some(Stored { record: serde_json::from_str(text)?, written_at: updated_at, problem: None })))
    })
}

pub fn session_in(text: &str) -> Option<SessionId> {
    serde_json::from_str::<Head>(text).ok()?.session_id
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Legacy {
    session_id: SessionId,
    paused: bool,
    forced: Option<bool>,
    interrupted_tool: Option<LegacyCall>,
    deferred_tools: Option<Vec<LegacyCall>>,
    resume_content: Option<Box<RawValue>>,
    updated_at: Option<Millis>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LegacyCall {
    name: String,
    arguments: serde_json::Value,
    call_id: String,
}

/// `None` for a session that was not paused.
pub fn decode_legacy(text: &str) -> Result<Option<Stored>, Flaw> {
    // Any other JSON file in the folder is somebody else's.
    if serde_json::from_str::<serde_json::Value>(text).is_ok_and(|json| json.get("sessionId").is_none()) {
        return Ok(None);
    }
    Format::LegacyTask.refuse_newer(text)?;
    let legacy: Legacy = serde_json::from_str(text)?;
    let call = |LegacyCall { name, arguments, call_id }, state| {
        let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), String::from);
        StoredCall::new(Arc::new(ToolCall { name, arguments, call_id }), state)
    };
    let interrupted = legacy.interrupted_tool.map(|it| call(it, StoredState::Interrupted));
    let held = legacy.deferred_tools.into_iter().flatten().map(|it| call(it, StoredState::Held));
    let since = legacy.updated_at.unwrap_or_default();
    let pause = StoredPause {
        strength: if legacy.forced == Some(true) { Strength::Force } else { Strength::SafeWait },
        since,
        landed: true,
        prompt: legacy.resume_content.as_deref().map(legacy_prompt),
        calls: interrupted.into_iter().chain(held).collect(),
        ..StoredPause::default()
    };
    let record = Record { session_id: legacy.session_id, pause: Some(pause), log_since: since, ..Record::default() };
    // With no time to compare, no turn in the log counts as later than the pause.
    Ok(legacy.paused.then(|| Stored { record, written_at: legacy.updated_at.unwrap_or(Millis::MAX), problem: None }))
}

fn legacy_prompt(content: &RawValue) -> Arc<Mail> {
    let blocks: serde_json::Value = serde_json::from_str(content.get()).unwrap_or_default();
    let text = blocks[0]["text"].as_str().unwrap_or_default().into();
    let json = format!(r#"{{"content":{content}}}"#);
    Arc::new(Mail { id: String::new(), origin: Origin::Person, queue: Queue::NextTurn, text, json })
}
