//! The kinds of machine and user that the grader meets.

use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;
use std::{env, fs, thread};

use libc::c_long;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use tempfile::TempDir;

use crate::common::{folder_with, has};

/// A number that no account has.
const ORDINARY_USER: u32 = 61_234;

#[derive(Clone, Copy, PartialEq)]
pub enum Account {
    Root,
    /// Root without the rights that Docker withholds.
    RootInDocker,
    Ordinary,
}

/// A home folder, with a copy of the grader that the account can reach and a folder for its scratch files.
pub struct Machine {
    account: Account,
    home: TempDir,
}

impl Machine {
    /// `None` if the test must be skipped. From now on, the calling thread and its children lack `missing_calls`.
    pub fn new(account: Account, missing_calls: &[c_long]) -> Option<Machine> {
        if account != Account::Ordinary && !is_root() {
            let message = format!("{} needs root", thread::current().name().unwrap_or("a test"));
            assert!(env::var("CI").as_deref() != Ok("true"), "{message}, and CI may skip nothing");
            let _ = writeln!(io::stderr(), "skipped: {message}");
            return None;
        }
        if account == Account::RootInDocker && !has(&["setpriv"]) {
            return None;
        }
        if !missing_calls.is_empty() {
            refuse(missing_calls);
        }
        let machine = Machine { account, home: folder_with(&[]) };
        fs::set_permissions(&machine.home, fs::Permissions::from_mode(0o755)).unwrap();
        if let Some(user) = machine.other_user() {
            chown(&machine.home, Some(user), Some(user)).unwrap();
        }
        // Not `fs::copy`: another test's fork would inherit the open file, and make it too busy to run.
        assert!(
            Command::new("cp").arg(env!("CARGO_BIN_EXE_ttt-grade")).arg(machine.home()).status().unwrap().success()
        );
        assert!(machine.command("mkdir").arg(machine.scratch()).status().unwrap().success());
        Some(machine)
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn scratch(&self) -> PathBuf {
        self.home().join("scratch")
    }

    fn other_user(&self) -> Option<u32> {
        (self.account == Account::Ordinary && is_root()).then_some(ORDINARY_USER)
    }

    /// Writes a file that anyone may change, so that only the sandbox protects it.
    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.home().join(name);
        let folder = path.parent().unwrap();
        fs::create_dir_all(folder).unwrap();
        fs::write(&path, text).unwrap();
        for (path, mode) in [(&*path, 0o666), (folder, 0o777)] {
            fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
            chown(path, self.other_user(), None).unwrap();
        }
        path
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        if self.account == Account::RootInDocker {
            command = Command::new("setpriv");
            let withheld = "-sys_admin,-sys_ptrace";
            command.args(["--bounding-set", withheld, "--inh-caps", withheld]).arg(program.as_ref());
        }
        if let Some(user) = self.other_user() {
            command.uid(user).gid(user).env("HOME", self.home()).env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command.current_dir(self.home()).env("TMPDIR", self.scratch()).env("GRADER_SECRET", "1");
        command
    }

    pub fn grader(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(self.home().join("ttt-grade"));
        command.args(arguments);
        command
    }

    #[track_caller]
    pub fn transcript(&self, path: &str, moves: &str) -> String {
        stdout_of(self.grader(&["transcript", path]), moves)
    }
}

#[track_caller]
pub fn stdout_of(command: Command, input: &str) -> String {
    let Output { stdout, .. } =
        assert_cmd::Command::from_std(command).timeout(Duration::from_secs(600)).write_stdin(input).unwrap();
    String::from_utf8(stdout).unwrap()
}

fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

fn refuse(calls: &[c_long]) {
    let rules = calls.iter().map(|&call| (call, Vec::new())).collect();
    let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refusal, env::consts::ARCH.try_into().unwrap());
    seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
}
