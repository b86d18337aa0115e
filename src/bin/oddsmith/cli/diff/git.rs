//! Asks git about one repository.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A hook sets these for its own repository and folder, and they would mislead git in any other.
const WHEREABOUTS: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"];

pub(super) struct Repository {
    /// The real path of its top folder.
    pub top: PathBuf,
    git_folder: PathBuf,
}

/// One line of an index.
pub(super) struct Entry {
    /// From the top folder.
    pub path: String,
    /// The commit that it stands at, if it is a submodule.
    pub submodule: Option<String>,
}

impl Repository {
    pub fn around(folder: &Path) -> io::Result<Self> {
        let ask = |mut command: Command| {
            let reply = run(command.args(["rev-parse", "--show-toplevel", "--absolute-git-dir"]), "")?;
            let (top, git_folder) = reply.trim_end_matches('\n').split_once('\n').unwrap_or_default();
            Ok(Self { top: Path::new(top).canonicalize()?, git_folder: git_folder.into() })
        };
        // Only the environment tells of a repository that is kept apart from its files.
        ask(git_in(folder)).or_else(|error: io::Error| match std::env::var_os("GIT_DIR") {
            Some(_) => ask(Command::new("git")),
            None => Err(error),
        })
    }

    fn git(&self) -> Command {
        let mut command = git_in(&self.top);
        command.env("GIT_DIR", &self.git_folder).env("GIT_WORK_TREE", &self.top);
        command
    }

    pub fn commit(&self, name: &str) -> io::Result<String> {
        let wanted = format!("{name}^{{commit}}");
        let mut command = self.git();
        Ok(run(command.args(["rev-parse", "--verify", "--quiet", "--end-of-options", &wanted]), "")?.trim().to_owned())
    }

    /// Checks out the `wanted` files of a commit into `folder`, through a new `index`, and lists all its entries.
    pub fn check_out(
        &self,
        commit: &str,
        folder: &Path,
        index: &Path,
        wanted: fn(&Path) -> bool,
    ) -> io::Result<Vec<Entry>> {
        let git = |arguments: &[&OsStr], input: &str| {
            let plain =
                ["core.sparseCheckout", "index.sparse", "core.splitIndex", "core.fsmonitor", "submodule.recurse"];
            let mut command = self.git();
            command.args(plain.iter().flat_map(|setting| ["-c".to_owned(), format!("{setting}=false")]));
            run(command.env("GIT_INDEX_FILE", index).args(arguments), input)
        };
        git(&["read-tree", commit].map(OsStr::new), "")?;
        let entry = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            let submodule = about.strip_prefix("160000 ").and_then(|rest| rest.split(' ').next());
            Some(Entry { path: path.to_owned(), submodule: submodule.map(str::to_owned) })
        };
        let listing = git(&["ls-files", "--stage", "-z"].map(OsStr::new), "")?;
        let entries: Vec<_> = listing.split('\0').filter_map(entry).collect();
        let files = entries.iter().filter(|entry| wanted(Path::new(&entry.path)));
        // Filters run in the working folder, where their scripts and settings are.
        let into = folder.join("");
        let arguments = ["checkout-index", "--stdin", "-z", "--prefix"].map(OsStr::new);
        git(
            &[&arguments[..], &[into.as_os_str()]].concat(),
            &files.map(|file| file.path.clone() + "\0").collect::<String>(),
        )?;
        Ok(entries)
    }

    /// The files that a sparse checkout leaves off the disk.
    pub fn left_out(&self) -> io::Result<HashSet<PathBuf>> {
        let listing = run(self.git().args(["ls-files", "-t", "-z"]), "")?;
        Ok(listing.split('\0').filter_map(|line| Some(self.top.join(line.strip_prefix("S ")?))).collect())
    }
}

pub(super) fn is_ignored(path: &Path) -> bool {
    let ask =
        |(folder, name): (&Path, &OsStr)| run(git_in(folder).args(["check-ignore", "--quiet", "--"]).arg(name), "");
    path.parent().zip(path.file_name()).is_some_and(|parts| ask(parts).is_ok())
}

fn git_in(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder);
    WHEREABOUTS.iter().for_each(|name| _ = command.env_remove(name));
    command
}

fn run(command: &mut Command, input: &str) -> io::Result<String> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| io::Error::other(format!("git cannot be run: {error}")))?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If git stops reading, its own message says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    })?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(io::Error::other(
            String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: ").to_owned(),
        )),
    }
}
