//! Calls `git`, and finds the checkout that a folder is in.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::words;

/// What Git said, or why it could not be run.
pub type GitResult<T> = Result<T, String>;

/// These would point every call at the repository of whatever started DSH.
const INHERITED: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// For a hook or a filter that hangs. Checking out a large repository can take minutes.
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// A hook's background process can keep Git's stderr open for ever.
const LAST_WORDS: Duration = Duration::from_secs(1);

pub fn git(folder: impl AsRef<Path>, args: &[&str]) -> GitResult<String> {
    git_within(TIME_LIMIT, folder.as_ref(), args)
}

pub fn git_within(limit: Duration, folder: &Path, args: &[&str]) -> GitResult<String> {
    let mut command = Command::new("git");
    // Without the optional locks, looking never makes the task's own Git calls fail.
    command.arg("-C").arg(folder).args(["--no-optional-locks", "-c", "core.fsmonitor="]).args(args);
    for variable in INHERITED {
        command.env_remove(variable);
    }
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let failed = |error| format!("git: {error}");
    let mut child = command.spawn().map_err(failed)?;
    let stdout = read_aside(Box::new(child.stdout.take().expect("it is piped")));
    let stderr = read_aside(Box::new(child.stderr.take().expect("it is piped")));
    let Ok(output) = stdout.recv_timeout(limit) else {
        let _ = child.kill().and_then(|()| child.wait());
        return Err(format!("git {}: timed out after {} s", args.join(" "), limit.as_secs()));
    };
    let status = child.wait().map_err(failed)?;
    if status.success() {
        return Ok(output.trim_end_matches('\n').into());
    }
    let said = words::clip(&stderr.recv_timeout(LAST_WORDS).unwrap_or_default(), 500);
    Err(if said.is_empty() { format!("git: {status}") } else { said })
}

/// Sends the text once the pipe has closed.
fn read_aside(mut pipe: Box<dyn Read + Send>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.read_to_end(&mut bytes);
        let _ = sender.send(String::from_utf8_lossy(&bytes).into());
    });
    receiver
}

pub struct Checkout {
    /// The top of the checkout that the worktrees were made from. Ours go below it.
    pub main: String,
    /// From the top of its own checkout down to the folder. Empty, or ends with a slash.
    pub prefix: String,
    pub git_folder: String,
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
        // The worktree of a submodule or a bare repository stands for itself, as does a submodule in a worktree.
        let linked = git_folder.rsplit_once("/.git/worktrees/").filter(|(_, name)| !name.contains('/'));
        let main = linked.map_or(top, |(main, _)| main);
        Ok(Some(Self { main: main.into(), prefix: prefix.into(), git_folder: git_folder.into() }))
    }

    /// The folder's real path, or its twin's in the main checkout when it is in a worktree.
    pub fn main_folder_of(folder: &Path) -> PathBuf {
        let twin = Self::of(folder).ok().flatten().map(|it| Path::new(&it.main).join(it.prefix));
        let real = twin.and_then(|twin| twin.canonicalize().ok()).or_else(|| folder.canonicalize().ok());
        real.unwrap_or_else(|| folder.into())
    }
}
