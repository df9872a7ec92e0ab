//! Suggested next tasks.

pub mod api;
pub mod command {
    use crate::planning::{Context, Result};
    pub fn run(_: Context, _: &str, _: &str) -> Result<String> {
        Err("not built yet".into())
    }
}

use self::api::{FollowUpsRequest, FollowUpsView};
use super::{Context, Result};

#[derive(Default)]
pub struct Suggesting(());

pub fn route(_: Context, _: FollowUpsRequest) -> Result<(String, FollowUpsView)> {
    Ok((String::new(), FollowUpsView::default()))
}

pub fn after_turn(_: Context, _: &str, _is_run: bool) -> Result<()> {
    Ok(())
}
