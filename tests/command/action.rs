//! The GitHub Action's script, against a release that is served on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{BINARY, Ran, assert_mentions};

const ARCHIVE: &str = "oddsmith-x86_64-unknown-linux-musl.tar.gz";

struct Runner {
    folder: TempDir,
    address: String,
}

impl Runner {
    /// With a release whose command stands for the one under test.
    fn new() -> Self {
        let (folder, listener) = (TempDir::new().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        let (address, served) = (format!("http://{}", listener.local_addr().unwrap()), folder.path().join("releases"));
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| serve(stream, &served)));
        let runner = Self { folder, address };
        runner.shell(&format!(
            "mkdir -p work temp {release} {name}; ln -s '{BINARY}' {name}/oddsmith; tar -czf {release}/{ARCHIVE} {name}
             cd {release}; sha256sum oddsmith* > SHA256SUMS",
            release = concat!("releases/v", env!("CARGO_PKG_VERSION")),
            name = ARCHIVE.trim_end_matches(".tar.gz"),
        ));
        runner
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.folder.path());
        command
    }

    #[track_caller]
    fn shell(&self, script: &str) -> String {
        let ran = Ran::from(self.command("bash").args(["-ec", script]).current_dir(&self.folder).output().unwrap());
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        ran.out.trim().to_owned()
    }

    fn run(&self, variables: &[(&str, &str)]) -> Ran {
        let mut command = self.command("bash");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/action/run")).current_dir(self.path("work"));
        command.envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("GITHUB_EVENT_NAME", "push")]);
        let files = [
            ("RUNNER_TEMP", "temp"),
            ("GITHUB_WORKSPACE", "work"),
            ("GITHUB_PATH", "path"),
            ("GITHUB_STEP_SUMMARY", "summary"),
        ];
        command.envs(files.map(|(name, file)| (name, self.path(file)))).env("INPUT_RELEASES", &self.address);
        command.envs(variables.iter().copied()).output().unwrap().into()
    }
}

fn serve(mut stream: std::net::TcpStream, folder: &Path) {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let file = fs::read(folder.join(head[0].split(' ').nth(1).unwrap().trim_start_matches('/')));
    let (status, body) = file.map_or(("404 Not Found", Vec::new()), |body| ("200 OK", body));
    write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len()).unwrap();
    stream.write_all(&body).unwrap();
}

#[test]
#[ignore = "needs curl and git"]
fn a_pull_request_gets_annotations_and_only_its_own_changes() {
    let runner = Runner::new();
    let merge = runner.shell(
        "git config --global user.name oddsmith; git config --global user.email oddsmith@example.org
         git init -qb main origin; cd origin
         printf 'hero = d8\\nP(hero > d6)\\ncheck P(hero > d6) < 60%%\\n' > 'my rules.odds'; echo 'n = 2; mean((n)d4)' > other.odds
         git add .; git commit -qm first
         git checkout -qb change; sed -i s/d8/d10/ 'my rules.odds'; git commit -qam change
         git checkout -q main; sed -i s/2/3/ other.odds; git commit -qam onward
         git checkout -qb merge; git merge -q --no-edit change >/dev/null; cd ..
         git clone -q --depth 1 --branch merge \"file://$PWD/origin\" work; git -C work rev-parse HEAD",
    );
    let ran = runner.run(&[("GITHUB_EVENT_NAME", "pull_request"), ("GITHUB_SHA", &merge)]);
    assert_eq!(ran.status, Some(1), "{}{}", ran.out, ran.err);
    assert_mentions(&ran.out, &["::error file=my rules.odds,line=3"]);
    let summary = fs::read_to_string(runner.path("summary")).unwrap();
    assert_mentions(&summary, &["56.25%", "65%"]);
    assert!(!summary.contains("d4"), "{summary}");
    assert!(Path::new(fs::read_to_string(runner.path("path")).unwrap().trim()).join("oddsmith").exists());

    let elsewhere = runner.run(&[("GITHUB_EVENT_NAME", "pull_request"), ("GITHUB_SHA", "another")]);
    assert_mentions(&elsewhere.out, &["::warning title=oddsmith::What moved is not shown", "::error file="]);
}

#[test]
#[ignore = "needs curl"]
fn a_release_that_is_missing_or_spoilt_is_not_run() {
    let archive = format!("releases/v{}/{ARCHIVE}", env!("CARGO_PKG_VERSION"));
    for (spoiling, message) in [
        (format!("echo >> {archive}"), "checksum of oddsmith-x86_64-unknown-linux-musl.tar.gz is wrong"),
        (format!("rm {archive}"), "Cannot fetch http://127.0.0.1"),
        ("rm releases/*/SHA256SUMS".to_owned(), "/SHA256SUMS"),
        ("sed -i s/musl/gnu/ releases/*/SHA256SUMS".to_owned(), "does not list"),
    ] {
        let runner = Runner::new();
        runner.shell(&format!("echo 'check true' > work/a.odds; {spoiling}"));
        let ran = runner.run(&[]);
        assert_eq!((ran.status, ran.out.lines().count()), (Some(2), 1), "{}", ran.out);
        assert_mentions(&ran.out, &["::error title=oddsmith::", message]);
        assert!(!runner.path("path").exists());
    }
}

#[test]
#[ignore = "needs curl"]
fn no_input_is_read_as_shell_or_as_an_option() {
    let runner = Runner::new();
    let names = ["$(touch ran); `touch ran` *.odds", "--fix.odds"];
    names.iter().for_each(|name| fs::write(runner.path("work").join(name), "check true").unwrap());
    fs::write(runner.path("work/unasked.odds"), "check false").unwrap();
    let ran = runner.run(&[("INPUT_PATHS", &format!("  {}\r\n\n{}\n", names[0], names[1]))]);
    assert_eq!((ran.status, &*ran.out), (Some(0), "2 passed, 0 failed\n"), "{}", ran.err);
    for input in ["INPUT_VERSION", "INPUT_STRICT", "INPUT_DIFF"] {
        let ran = runner.run(&[(input, "$(touch ran)\n::add-mask::1")]);
        assert_eq!((ran.status, ran.out.lines().count()), (Some(2), 1), "{}", ran.out);
    }
    assert!(!runner.path("work/ran").exists());

    let action = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/action.yml")).unwrap();
    assert!(action.lines().filter(|line| line.contains("run:")).all(|line| !line.contains("${{")));
}
