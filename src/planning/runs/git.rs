//! Calls `git`, and finds the checkout that a folder is in.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::words;

/// What Git said, or why it could not be run.
pub type GitResult<T> = Result<T, String>;

/// These would point every call at the repository of whatever started DSH.
const INHERITED: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

pub fn git(folder: impl AsRef<Path>, args: &[&str]) -> GitResult<String> {
    let mut command = Command::new("git");
    // Without the optional locks, looking never makes the task's own Git calls fail.
    command.arg("-C").arg(folder.as_ref()).args(["--no-optional-locks", "-c", "core.fsmonitor="]).args(args);
    for variable in INHERITED {
        command.env_remove(variable);
    }
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    let output = command.env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("git: {error}"))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into());
    }
    let said = words::clip(&String::from_utf8_lossy(&output.stderr), 500);
    Err(if said.is_empty() { format!("git: {}", output.status) } else { said })
}

pub struct Checkout {
    /// The top of the checkout that the worktrees were made from. Ours go below it.
    pub main: String,
    /// From the top of its own checkout down to the folder. Empty, or ends with a slash.
    pub prefix: String,
}

impl Checkout {
    /// `None` outside a repository, which needs no Git to tell.
    pub fn of(folder: &Path) -> GitResult<Option<Self>> {
        let real = folder.canonicalize().unwrap_or_else(|_| folder.into());
        if !real.ancestors().any(|it| it.join(".git").exists()) {
            return Ok(None);
        }
        let places = git(folder, &["rev-parse", "--absolute-git-dir", "--show-toplevel", "--show-prefix"])?;
        let mut places = places.lines();
        let [git_folder, top, prefix] = [(); 3].map(|()| places.next().unwrap_or_default());
        // The worktree of a submodule or a bare repository stands for itself.
        let main = git_folder.rsplit_once("/.git/worktrees/").map_or(top, |(main, _)| main);
        Ok(Some(Self { main: main.into(), prefix: prefix.into() }))
    }

    /// The folder's real path, or its twin's in the main checkout when it is in a worktree.
    pub fn main_folder_of(folder: &Path) -> PathBuf {
        let twin = Self::of(folder).ok().flatten().map(|it| Path::new(&it.main).join(it.prefix));
        let real = twin.and_then(|twin| twin.canonicalize().ok()).or_else(|| folder.canonicalize().ok());
        real.unwrap_or_else(|| folder.into())
    }
}
