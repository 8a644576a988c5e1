//! Running the binary.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::{Arc, Once},
    thread,
};

use serde_json::Value;
use tempfile::TempDir;

/// What a finished run left.
#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal killed it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The root of the workspace.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The path of one of core's sample files.
pub fn sample(name: &str) -> String {
    root().join("crates/core/tests/samples").join(name).to_str().unwrap().to_owned()
}

/// The binary with these arguments, no input, and its output captured.
pub fn command(args: &[&str]) -> Command {
    // If the tests were started with SIGINT ignored, the binary would inherit that. It does not inherit a handler.
    static HEED_SIGINT: Once = Once::new();
    HEED_SIGINT.call_once(|| {
        signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, Arc::new(true.into())).unwrap();
    });
    let mut command = Command::new(env!("CARGO_BIN_EXE_pegsol"));
    command.args(args).env_remove("CLICOLOR_FORCE").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn pegsol(args: &[&str]) -> Ran {
    command(args).output().unwrap().into()
}

/// Runs a command line whose arguments have no spaces.
pub fn run(line: &str) -> Ran {
    pegsol(&line.split(' ').collect::<Vec<_>>())
}

/// The same, with `input` on standard input.
pub fn run_on(line: &str, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command(&line.split(' ').collect::<Vec<_>>()).stdin(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    thread::scope(|scope| {
        // The command may rightly stop reading early.
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap().into()
    })
}

/// Writes a file in `folder` and returns its path, for use as an argument.
pub fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> String {
    let path = folder.join(name);
    fs::write(&path, contents).unwrap();
    path.to_str().unwrap().to_owned()
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// A folder in which commands run.
pub struct Desk(pub TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of one of the analyzer's fixtures as `out`.
    pub fn with_fixture(name: &str) -> Self {
        let desk = Self::new();
        copy_folder(&root().join("crates/analyzer/tests/fixtures").join(name), &desk.path("out"));
        desk
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = command(&line.split(' ').collect::<Vec<_>>());
        command.current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    /// Runs a shell's command line, in which `$0` is the binary.
    pub fn shell(&self, line: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", line, env!("CARGO_BIN_EXE_pegsol")]).current_dir(self.0.path()).output().unwrap().into()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output has `text`, wherever its lines are broken.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words(&self.stdout).contains(&words(text)), "no {text:?} in\n{}", self.stdout);
        self
    }

    /// Asserts exit 2, no result, and `cause` in the message.
    #[track_caller]
    pub fn refuses(self, cause: &str) {
        let ran = self.exits(2);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(cause), "no {cause:?} in {ran:#?}");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
