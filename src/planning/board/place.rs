//! The workspace that a board belongs to.

use std::path::{Path, PathBuf};

use super::api::WorkspaceChoice;
use super::text;
use crate::planning::dsh::DshWorkspace;
use crate::planning::{Context, Result};
use crate::words;

pub struct Place {
    pub folder: PathBuf,
    pub title: String,
    /// `None` for a folder that DSH does not list.
    pub workspace_id: Option<String>,
    /// Every workspace that DSH lists.
    pub listed: Vec<DshWorkspace>,
}

impl Place {
    pub fn of_session(cx: Context, session: &str) -> Result<Self> {
        Ok(Self::at(cx.workspace_of(session)?, cx.workspaces()?))
    }

    pub fn at(folder: PathBuf, listed: Vec<DshWorkspace>) -> Self {
        let own = listed.iter().find(|workspace| is_at(workspace, &folder));
        let name = || folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned();
        let (title, workspace_id) = (own.map_or_else(name, |it| it.title.clone()), own.map(|it| it.id.clone()));
        Self { folder, title, workspace_id, listed }
    }

    pub fn key(&self) -> String {
        self.folder.to_string_lossy().into_owned()
    }

    pub fn id(&self) -> String {
        sha1_smol::Sha1::from(self.key()).digest().to_string()
    }

    /// One for each other board. A worktree that DSH lists stands for its checkout only where that is not listed.
    pub fn others(&self, cx: Context) -> Vec<WorkspaceChoice> {
        let mut boards = vec![self.folder.clone()];
        let mut choices = Vec::new();
        for workspace in &self.listed {
            let folder = cx.workspace_at(&workspace.path);
            if !boards.contains(&folder) {
                let named = self.listed.iter().find(|it| is_at(it, &folder)).unwrap_or(workspace);
                choices.push(WorkspaceChoice { id: named.id.clone(), title: named.title.clone() });
                boards.push(folder);
            }
        }
        choices
    }

    /// Another workspace, by its id, its path or its title.
    pub fn other(&self, cx: Context, typed: &str) -> Result<Self> {
        let is_meant = |it: &&DshWorkspace| {
            it.id == typed || Path::new(&it.path) == Path::new(typed) || words::fold(&it.title) == words::fold(typed)
        };
        let folders = self.listed.iter().filter(is_meant).map(|workspace| cx.workspace_at(&workspace.path));
        let mut folders = folders.filter(|folder| *folder != self.folder);
        match folders.next() {
            Some(folder) if folders.all(|other| other == folder) => Ok(Self::at(folder, self.listed.clone())),
            _ => Err(text::no_such_workspace(cx.lang, typed, &self.others(cx))),
        }
    }
}

/// DSH lists real paths too, but on Windows it spells them another way. The name spares the other folders a look.
fn is_at(workspace: &DshWorkspace, folder: &Path) -> bool {
    let path = Path::new(&workspace.path);
    path == folder || (path.file_name() == folder.file_name() && path.canonicalize().is_ok_and(|real| real == folder))
}
