//! Calls `git`, and finds the checkout that a folder is in.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::words;

pub type GitResult<T> = Result<T, GitError>;

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("git: {0}")]
    NotRun(#[from] io::Error),
    #[error("git {command}: timed out after {seconds} s")]
    TimedOut { command: String, seconds: u64 },
    /// In Git's own words.
    #[error("{0}")]
    Failed(String),
}

/// These would point every call at the repository of whatever started DSH.
const INHERITED: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// For a hook or a filter that hangs. Checking out a large repository can take minutes.
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// A hook's background process can keep Git's stderr open for ever.
const LAST_WORDS: Duration = Duration::from_secs(1);

pub fn git(folder: impl AsRef<Path>, args: &[&str]) -> GitResult<String> {
    Git::at(&folder).run(args)
}

/// Where and how Git is called.
#[derive(Clone, Copy)]
pub struct Git<'a> {
    pub folder: &'a Path,
    /// Without it, Git follows the folder's `.git`.
    pub git_folder: Option<&'a Path>,
    pub index: Option<&'a Path>,
    pub limit: Duration,
}

impl<'a> Git<'a> {
    pub fn at(folder: &'a impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref(), git_folder: None, index: None, limit: TIME_LIMIT }
    }

    pub fn run(self, args: &[&str]) -> GitResult<String> {
        self.feed(args, "")
    }

    /// For lists, which can be longer than a command line.
    pub fn feed(self, args: &[&str], input: &str) -> GitResult<String> {
        Ok(String::from_utf8_lossy(&self.bytes(args, input.into())?).trim_end_matches('\n').into())
    }

    /// The commit or other object of that name, if there is one.
    pub fn find(self, name: &str) -> Option<String> {
        self.run(&["rev-parse", "--verify", "--quiet", name]).ok()
    }

    pub fn bytes(self, args: &[&str], input: Vec<u8>) -> GitResult<Vec<u8>> {
        let mut child = self.command().args(args).spawn()?;
        let mut stdin = child.stdin.take().expect("it is piped");
        thread::spawn(move || stdin.write_all(&input));
        let stdout = read_aside(Box::new(child.stdout.take().expect("it is piped")));
        let stderr = read_aside(Box::new(child.stderr.take().expect("it is piped")));
        let Ok(output) = stdout.recv_timeout(self.limit) else {
            let _ = child.kill().and_then(|()| child.wait());
            return Err(GitError::TimedOut { command: args.join(" "), seconds: self.limit.as_secs() });
        };
        let status = child.wait()?;
        if status.success() {
            return Ok(output);
        }
        let said = words::clip(&String::from_utf8_lossy(&stderr.recv_timeout(LAST_WORDS).unwrap_or_default()), 500);
        Err(GitError::Failed(if said.is_empty() { format!("git: {status}") } else { said }))
    }

    fn command(self) -> Command {
        let mut command = Command::new("git");
        // Without the optional locks, looking never makes the task's own Git calls fail.
        command.arg("-C").arg(self.folder).args(["--no-optional-locks", "-c", "core.fsmonitor="]);
        if let Some(git_folder) = self.git_folder {
            command.arg("--git-dir").arg(git_folder).arg("--work-tree").arg(self.folder);
        }
        for variable in INHERITED {
            command.env_remove(variable);
        }
        command.envs(self.index.map(|index| ("GIT_INDEX_FILE", index)));
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        command.env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// Sends the bytes once the pipe has closed.
fn read_aside(mut pipe: Box<dyn Read + Send>) -> Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.read_to_end(&mut bytes);
        let _ = sender.send(bytes);
    });
    receiver
}

/// Git's list of a repository's checkouts: each one's folder, and the full name of the branch that it is on.
pub fn checkouts(git: Git) -> GitResult<Vec<(PathBuf, Option<String>)>> {
    let listed = git.run(&["worktree", "list", "--porcelain"])?;
    let checkouts = listed.split("\n\n").filter_map(|lines| {
        let field = |name| lines.lines().find_map(|line| line.strip_prefix(name));
        Some((field("worktree ")?.into(), field("branch ").map(String::from)))
    });
    Ok(checkouts.collect())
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
