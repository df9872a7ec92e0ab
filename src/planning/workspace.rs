//! Which workspace a session works for. A Git worktree counts as the checkout that it was made from.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::dsh::{Ask, DshWorkspace, SessionFacts};
use super::runs::git::Checkout;
use super::{Context, Result, runs};

/// By a session's folder. Asking Git takes longer than a whole board edit.
#[derive(Default)]
pub struct Known(Mutex<HashMap<String, PathBuf>>);

impl Context<'_> {
    /// The real path of the workspace's folder. DSH need not list it as a workspace.
    pub fn workspace_of(self, session: &str) -> Result<PathBuf> {
        if let Some(workspace) = runs::workspace_of(self, session) {
            return Ok(workspace);
        }
        let facts: SessionFacts = self.ask(&Ask::Session { session: session.into() })?;
        Ok(self.workspace_at(&facts.cwd))
    }

    pub fn workspace_at(self, folder: &str) -> PathBuf {
        let known = || self.planner.workspaces.0.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = known().get(folder).cloned();
        cached.unwrap_or_else(|| {
            let workspace = Checkout::main_folder_of(Path::new(folder));
            known().insert(folder.into(), workspace.clone());
            workspace
        })
    }

    pub fn workspaces(self) -> Result<Vec<DshWorkspace>> {
        self.ask(&Ask::Workspaces)
    }
}
