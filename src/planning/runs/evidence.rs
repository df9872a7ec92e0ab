//! What a started task has to show when it stops working.

use std::time::SystemTime;

use super::api::{Evidence, RunEnding};
use super::{Run, announce, changes, load, path};
use crate::planning::storage::Loaded;
use crate::planning::turns::{Line, Newest, Turn};
use crate::planning::{Context, Result};
use crate::store::millis;
use crate::words;

const ANSWER_LIMIT: usize = 8000;
const FILE_LIMIT: usize = 200;

/// Stores the evidence, unless the task is at work again. Returns whether it is a run.
pub fn note_end(cx: Context, session: &str, cancelled: bool) -> Result<bool> {
    if load(cx, session)?.is_none() {
        return Ok(false);
    }
    let path = path(cx, session);
    let guard = cx.lock(&path)?;
    if let Loaded::Found(mut run) = cx.load_locked::<Run>(&path, &guard)?
        && !cx.dsh.activity(session)?.is_busy
        && let Some(turn) = cx.turns(session, Newest::Ended, ANSWER_LIMIT)?.first()
    {
        run.evidence = Some(gather(&run, turn, cancelled));
        cx.store(&path, &run, &guard)?;
        announce(cx, session);
    }
    Ok(true)
}

fn gather(run: &Run, turn: &Turn, cancelled: bool) -> Evidence {
    let earlier = run.evidence.as_ref();
    let answer = turn.lines.iter().rev().find_map(Line::answer).or(earlier.map(|it| it.answer.as_str()));
    let (mut files, mut more_files, mut files_problem) = (Vec::new(), 0, None);
    match (run.worktree.as_ref().filter(|it| it.exists()).map(changes::of), earlier) {
        (Some(Ok(changed)), _) => files = changed,
        (Some(Err(problem)), _) => files_problem = Some(problem.to_string()),
        (None, Some(earlier)) => (files, more_files) = (earlier.files.clone(), earlier.more_files),
        (None, None) => {}
    }
    more_files += files.len().saturating_sub(FILE_LIMIT);
    files.truncate(FILE_LIMIT);
    Evidence {
        ended_at: if cancelled { millis(SystemTime::now()) } else { turn.ended_at },
        ending: match turn.reason.as_str() {
            _ if cancelled => RunEnding::Stopped,
            "completed" => RunEnding::Completed,
            "aborted" | "interrupted" => RunEnding::Stopped,
            _ => RunEnding::Failed,
        },
        answer: words::shorten(answer.unwrap_or_default(), ANSWER_LIMIT),
        files,
        more_files,
        files_problem,
    }
}
