//! The sandboxed scratch copy in which one submission is built.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::Result;

use super::{Built, Failure, Language, Launchable, Outcome, Recipe, kit, native, toolchain};
use crate::intake::{Submission, SubmittedFile};
use crate::run::sandbox::Sandbox;
use crate::run::{Invocation, Limits, Runner, Stop, run_tool};
use crate::text::{decode, pattern, printable, shorten};

const LOG_LINES: usize = 25;

pub struct Site {
    pub sandbox: Sandbox,
    pub many_games: bool,
    environment: Vec<(String, String)>,
    pub limits: Limits,
}

impl Site {
    pub fn new(submission: &Submission, languages: &[Language], recipe: &Recipe) -> Result<Site> {
        let kit = kit::folder()?;
        let mut readable = vec![kit.to_owned()];
        let mut lists = BTreeMap::from([("PATH", vec![kit.join("bin")])]);
        for &language in languages {
            let toolchain = toolchain::find(language)?;
            readable.extend(toolchain.readable.iter().cloned());
            for (variable, folder) in &toolchain.search_paths {
                lists.entry(variable).or_default().push(folder.clone());
            }
        }
        let path = lists.entry("PATH").or_default();
        path.extend(["/usr/local/bin", "/usr/bin", "/bin"].map(Into::into));
        // A toolchain in the system's folder must not hide one that was chosen over it.
        path.sort_by_key(|folder| folder.starts_with("/usr/bin") || folder.starts_with("/bin"));
        let mut environment =
            vec![("PYTHONHASHSEED".into(), "0".into()), ("PYTHONDONTWRITEBYTECODE".into(), "1".into())];
        for (variable, folders) in lists {
            environment.push((variable.into(), std::env::join_paths(folders)?.to_string_lossy().into_owned()));
        }
        let mut sandbox = Sandbox::new(readable)?;
        sandbox.furnish(|folder| submission.files.iter().try_for_each(|file| write(folder, file)))?;
        Ok(Site { sandbox, many_games: recipe.many_games, environment, limits: recipe.limits })
    }

    pub fn folder(&self) -> &Path {
        self.sandbox.folder()
    }

    pub fn invocation<S: Into<String>>(&self, words: impl IntoIterator<Item = S>) -> Invocation {
        let words = words.into_iter().map(Into::into).collect();
        Invocation { words, environment: self.environment.clone(), subfolder: Default::default() }
    }

    /// The inner error is the start of what the tool printed.
    pub fn run(&self, tool: &Invocation) -> Result<Result<(), String>> {
        let step = run_tool(&self.sandbox, tool)?;
        if step.stop == Stop::Exited(0) {
            return Ok(Ok(()));
        }
        if step.text.contains("No space left on device") {
            anyhow::bail!("the disk that holds the scratch folder is full; free some room, or set TMPDIR");
        }
        // The compiler's temporary files have a new name each time.
        let text = pattern!(r"\bcc\w{6}\.o\b").replace_all(&step.text, "program.o");
        let mut log = shorten(&printable(&text.lines().take(LOG_LINES).collect::<Vec<_>>().join("\n")), 4000);
        if matches!(step.stop, Stop::Limited(_) | Stop::Waiting) {
            log += &format!("\nThe build was stopped: {}", step.stop.label().trim_matches(['[', ']']));
        }
        Ok(Err(log.trim().to_owned()))
    }

    /// Stops at the first that works, and keeps the first one's errors.
    pub fn run_any(&self, attempts: impl IntoIterator<Item = Invocation>) -> Result<Result<(), String>> {
        let mut first_log = None;
        for attempt in attempts {
            match self.run(&attempt)? {
                Ok(()) => return Ok(Ok(())),
                Err(log) if log.contains("The build was stopped") => return Ok(Err(log)),
                Err(log) => first_log = first_log.or(Some(log)),
            }
        }
        Ok(Err(first_log.unwrap_or_default()))
    }

    pub(super) fn finish(self, launchable: Result<Launchable, Failure>) -> Outcome<Built> {
        Ok(match launchable {
            Ok(Launchable { ordinary, shortcut, entry_points }) => {
                // Where the sandbox ignores `chmod`, the linker could not do this itself.
                for program in native::machine_code(self.folder()) {
                    fs::set_permissions(program, fs::Permissions::from_mode(0o755))?;
                }
                Ok(Built { runner: Runner::new(self.sandbox, ordinary, shortcut, self.limits)?, entry_points })
            }
            Err(failure) => Err(failure),
        })
    }
}

/// A path that no tool can take for an option or an argument file.
pub fn operand(path: &str) -> String {
    if path.starts_with(['-', '@', '+']) { format!("./{path}") } else { path.to_owned() }
}

fn write(folder: &Path, file: &SubmittedFile) -> std::io::Result<()> {
    let path = folder.join(&file.path);
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    let is_script = file.bytes.starts_with(b"#!") || pattern!(r"(?i)(^|/)makefile$|\.sh$").is_match(&file.path);
    let keeps_its_bytes = match Language::of_file(&file.path) {
        // In C, a Latin-1 letter is one `char` and must stay so.
        Some(Language::C | Language::Cpp) => encoding_rs::Encoding::for_bom(&file.bytes).is_none(),
        Some(Language::Python) => {
            let head = String::from_utf8_lossy(&file.bytes[..file.bytes.len().min(200)]).to_ascii_lowercase();
            pattern!(r"\A(.*\n)?\s*#.*coding[:=]").is_match(&head) && !head.contains("utf")
        }
        Some(_) => false,
        None => !is_script,
    };
    if keeps_its_bytes {
        fs::write(&path, &file.bytes)?
    } else {
        fs::write(&path, decode(&file.bytes))?
    }
    let is_program = file.executable || is_script || file.bytes.starts_with(super::command::ELF);
    fs::set_permissions(path, fs::Permissions::from_mode(if is_program { 0o755 } else { 0o644 }))
}
