//! Finds the real compilers and runtimes behind version managers' shims, and what each needs to read.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, anyhow};

use super::Language;
use crate::run::sandbox::within_reach;

#[derive(Debug)]
pub struct Toolchain {
    /// The compiler or interpreter on this machine.
    pub found_at: PathBuf,
    /// The same, as the sandbox reaches it.
    pub program: PathBuf,
    pub readable: Vec<PathBuf>,
    /// Variables that list folders.
    pub search_paths: Vec<(&'static str, PathBuf)>,
}

impl Toolchain {
    pub fn command(&self) -> String {
        self.program.to_string_lossy().into_owned()
    }

    /// Another program of the same toolchain.
    pub fn sibling(&self, name: &str) -> String {
        self.program.with_file_name(name).to_string_lossy().into_owned()
    }
}

pub fn find(language: Language) -> Result<&'static Toolchain> {
    static FOUND: [OnceLock<Result<Toolchain, String>>; 6] = [const { OnceLock::new() }; 6];
    let found = FOUND[language as usize].get_or_init(|| {
        let (what, package) = match language {
            Language::C => ("C compiler", "sudo apt install gcc"),
            Language::Cpp => ("C++ compiler", "sudo apt install g++"),
            Language::Java => ("Java compiler (javac)", "sudo apt install default-jdk-headless"),
            Language::Python => ("Python 3", "sudo apt install python3"),
            Language::Rust => ("Rust compiler", "rustup, or sudo apt install rustc cargo"),
            Language::JavaScript => ("Node.js", "sudo apt install nodejs"),
        };
        let (program, packages) =
            locate(language).ok_or(format!("no {what} was found on PATH; install it ({package})"))?;
        grant(language, program, &packages).map_err(|error| format!("{error:#}"))
    });
    found.as_ref().map_err(|reason| anyhow!("{reason}"))
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    let is_program =
        |path: &PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    env::split_paths(&env::var_os("PATH")?)
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(is_program)
}

/// Runs outside the sandbox, so never in a folder of a student's, whose files a shim would obey.
fn ask(program: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

/// The program, and the folders of installed packages.
fn locate(language: Language) -> Option<(PathBuf, Vec<PathBuf>)> {
    let first_of = |names: &[&str]| names.iter().find_map(|name| on_path(name));
    let answered = |name: &str, arguments: &[&str]| -> Option<Vec<PathBuf>> {
        Some(ask(&on_path(name)?, arguments)?.lines().map(PathBuf::from).filter(|path| path.is_absolute()).collect())
    };
    Some(match language {
        Language::C => (first_of(&["gcc", "cc", "clang"])?, Vec::new()),
        Language::Cpp => (first_of(&["g++", "c++", "clang++"])?, Vec::new()),
        Language::Java => {
            let javac = on_path("javac")?.canonicalize().ok()?;
            if javac.parent()?.with_file_name("release").exists() {
                return Some((javac, Vec::new()));
            }
            let settings = ask(&on_path("java")?, &["-XshowSettings:properties", "-version"])?;
            let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
            (Some(Path::new(home).join("bin/javac")).filter(|real| real.exists()).unwrap_or(javac), Vec::new())
        }
        Language::Python => {
            let script =
                "import sys; print(sys.executable, *[p for p in sys.path if p.endswith('-packages')], sep='\\n')";
            let paths = answered("python3", &["-c", script]).or_else(|| answered("python", &["-c", script]))?;
            let (python, packages) = paths.split_first()?;
            (python.canonicalize().ok()?, packages.to_vec())
        }
        Language::Rust => (answered("rustc", &["--print", "sysroot"])?.first()?.join("bin/rustc"), Vec::new()),
        Language::JavaScript => {
            let node = answered("node", &["-p", "process.execPath"])?.first()?.clone();
            let mut packages: Vec<_> = env::split_paths(&env::var_os("NODE_PATH").unwrap_or_default()).collect();
            packages.extend([node.parent()?.with_file_name("lib/node_modules"), "/usr/local/lib/node_modules".into()]);
            (node, packages)
        }
    })
}

/// Only a toolchain's own parts are granted: its prefix may be a home folder.
fn grant(language: Language, found_at: PathBuf, packages: &[PathBuf]) -> Result<Toolchain> {
    let real = found_at.canonicalize()?;
    let prefix = real.parent().and_then(Path::parent).context("the toolchain is not in a bin folder")?;
    let mut toolchain = Toolchain { program: PathBuf::new(), found_at, readable: Vec::new(), search_paths: Vec::new() };
    if prefix != Path::new("/usr") {
        for part in fs::read_dir(prefix)?.flatten() {
            let name = part.file_name().to_string_lossy().into_owned();
            if ["bin", "lib", "lib64", "libexec", "include", "conf", "release"].contains(&&*name)
                || name.contains("-linux-")
            {
                toolchain.readable.push(within_reach(&part.path())?);
            }
        }
    }
    // A compiler driver acts on the name that it is called by, so a link to it is kept where that can be seen.
    let in_system_folder = toolchain.found_at.starts_with("/usr") || toolchain.found_at.starts_with("/bin");
    toolchain.program = within_reach(if in_system_folder { &toolchain.found_at } else { &real })?;
    toolchain.search_paths.extend(toolchain.program.parent().map(|folder| ("PATH", folder.to_owned())));
    let libraries = within_reach(&prefix.join("lib"))?;
    if libraries != prefix.join("lib") {
        toolchain.search_paths.push(("LD_LIBRARY_PATH", libraries));
    }
    for folder in packages.iter().filter(|folder| folder.is_absolute() && folder.is_dir()) {
        // Python finds the packages under its own prefix, after its standard library.
        if language == Language::Python && folder.starts_with(prefix) {
            continue;
        }
        let folder = within_reach(folder)?;
        toolchain.readable.push(folder.clone());
        toolchain.search_paths.push((if language == Language::Python { "PYTHONPATH" } else { "NODE_PATH" }, folder));
    }
    Ok(toolchain)
}

/// The first line that it gives for its version.
pub fn version(toolchain: &Toolchain) -> Option<String> {
    Some(ask(&toolchain.found_at, &["--version"])?.lines().next()?.to_owned())
}
