//! File names for session ids. No two ids share one, whatever the file system folds or reserves.

use percent_encoding::percent_decode_str;

use crate::api::SessionId;

/// Leaves room for the longest suffix within the 255 bytes that file systems allow.
const STEM_LIMIT: usize = 180;

pub fn stem(session: &str) -> String {
    let encode = |byte: u8| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => char::from(byte).to_string(),
        _ => percent_encoding::percent_encode_byte(byte).into(),
    };
    match session.bytes().take(STEM_LIMIT + 1).map(encode).collect::<String>() {
        encoded if encoded.len() <= STEM_LIMIT => format!("s-{encoded}"),
        _ => format!("h-{}", sha1_smol::Sha1::from(session).digest()),
    }
}

pub fn session_of(file_name: &str) -> Option<SessionId> {
    let encoded = file_name.strip_prefix("s-")?.strip_suffix(".json")?;
    Some(percent_decode_str(encoded).decode_utf8().ok()?.into_owned())
}

/// The name that the JavaScript plugin gave a session's file.
pub fn legacy_file(session: &str) -> Option<String> {
    let kept = |c: char| if c.is_ascii_alphanumeric() || "._-".contains(c) { c } else { '_' };
    let stem: String = session.chars().take(STEM_LIMIT).map(kept).collect();
    (!stem.eq_ignore_ascii_case("settings")).then(|| stem + ".json")
}

pub fn legacy_session_of(file_name: &str) -> Option<SessionId> {
    let session = file_name.strip_suffix(".json")?;
    legacy_file(session).is_some_and(|name| name == file_name).then(|| session.into())
}
