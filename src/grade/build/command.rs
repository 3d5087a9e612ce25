//! Programs that are given as a command or an executable, rather than worked out from their sources.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::site::Site;
use super::{Built, Failure, Language, Launchable, Outcome, Recipe, javascript, python, toolchain};
use crate::intake::{self, Refusal, Submission, SubmittedFile};
use crate::run::sandbox::is_system_file;
use crate::text::pattern;

pub const ELF: &[u8] = b"\x7fELF";

/// An assignment's own commands, or else the one executable or script that was handed in.
pub fn build(submission: &Submission, recipe: &Recipe) -> Outcome<Built> {
    let words = match (&recipe.run, executable(submission)) {
        (Some(run), _) => vec!["/bin/sh".into(), "-c".into(), run.clone()],
        (None, Some(file)) if file.bytes.starts_with(ELF) || file.bytes.starts_with(b"#!") => {
            vec![format!("./{}", file.path)]
        }
        (None, Some(file)) => vec!["/bin/sh".into(), format!("./{}", file.path)],
        (None, None) => return Ok(Err(Failure::NoProgram)),
    };
    let commands = format!("{} {}", recipe.build.as_deref().unwrap_or(""), words.join(" "));
    let site = Site::new(submission, &needed_languages(&commands, submission), recipe)?;
    if let Some(build) = &recipe.build
        && let Err(log) = site.run(&site.invocation(["/bin/sh", "-c", build]))?
    {
        if let Some(tool) = missing_tool(&log).filter(|tool| build.contains(tool) && !tool.contains('/')) {
            bail!("the build command needs `{tool}`, which the sandbox cannot find; install it under /usr");
        }
        return Ok(Err(Failure::Errors(log)));
    }
    launch(site, words)
}

fn missing_tool(log: &str) -> Option<&str> {
    Some(pattern!(r"(?m)sh: (?:line )?\d+: (\S+): (?:command )?not found").captures(log)?.get(1)?.as_str())
}

fn executable(submission: &Submission) -> Option<&SubmittedFile> {
    let is_script = |file: &&SubmittedFile| file.bytes.starts_with(b"#!") || file.path.ends_with(".sh");
    submission.files.iter().find(is_script).or_else(|| submission.files.iter().find(|file| file.bytes.starts_with(ELF)))
}

fn launch(site: Site, words: Vec<String>) -> Outcome<Built> {
    let launchable = Launchable { ordinary: site.invocation(words), shortcut: None, entry_points: Vec::new() };
    site.finish(Ok(launchable))
}

/// The installed toolchains that the command, or a script that comes with it, names.
fn needed_languages(command: &str, submission: &Submission) -> Vec<Language> {
    let is_script =
        |file: &&SubmittedFile| file.bytes.starts_with(b"#!") || pattern!(r"(?i)\.sh$|makefile$").is_match(&file.path);
    let scripts = submission.files.iter().filter(is_script).map(|file| String::from_utf8_lossy(&file.bytes));
    let mut languages = Language::named_in(&scripts.fold(command.to_owned(), |text, script| text + "\n" + &script));
    languages.retain(|&language| toolchain::find(language).is_ok());
    languages
}

/// Runs a command in a scratch folder that holds the code which the command names, and no other file.
pub fn from_command(words: &[String], recipe: &Recipe) -> Outcome<Built> {
    let mut words = words.to_vec();
    let program = words.first().context("no command was given after --")?.clone();
    let real = if program.contains('/') { Some(PathBuf::from(&program)) } else { toolchain::on_path(&program) };
    let real = real.filter(|path| path.is_file());
    let real = real.with_context(|| format!("the command {program:?} was not found; install it, or give its path"))?;
    let name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
    // A toolchain's own programs are found on the sandbox's PATH, past any shim.
    let is_toolchain = pattern!(r"^(python[\d.]*|javac?|node|cargo|rustc)$").is_match(&name);
    words[0] = if is_toolchain && !is_system_file(&real) { name } else { real.to_string_lossy().into_owned() };

    let mut luggage = Luggage::default();
    for index in 0..words.len() {
        let takes_folder = index > 0 && ["-cp", "-classpath", "--class-path", "-C"].contains(&&*words[index - 1]);
        words[index] = luggage.pack_named(&words[index], takes_folder, 0)?;
    }
    luggage.files.sort_by(|a, b| a.path.cmp(&b.path));
    let submission = Submission { files: luggage.files, report: None };
    launch(Site::new(&submission, &needed_languages(&words.join(" "), &submission), recipe)?, words)
}

/// The code that a command needs.
#[derive(Default)]
struct Luggage {
    files: Vec<SubmittedFile>,
}

impl Luggage {
    /// Packs what `text` names, as one path or as a line of shell, and returns it as the sandbox must spell it.
    fn pack_named(&mut self, text: &str, takes_folder: bool, depth: usize) -> Result<String> {
        if self.pack(Path::new(text), takes_folder, depth)? {
            return Ok(spelled_inside(text));
        }
        let (mut rewritten, mut copied, mut previous) = (String::new(), 0, "");
        for word in pattern!(r#"[^\s;&|<>()'"=:]+"#).find_iter(text) {
            if self.pack(Path::new(word.as_str()), takes_folder || ["-cp", "-C", "cd"].contains(&previous), depth)? {
                rewritten += &(text[copied..word.start()].to_owned() + &spelled_inside(word.as_str()));
                copied = word.end();
            }
            previous = word.as_str();
        }
        Ok(rewritten + &text[copied..])
    }

    /// Returns whether `path` itself is code.
    fn pack(&mut self, path: &Path, takes_folder: bool, depth: usize) -> Result<bool> {
        if depth > 8 || is_system_file(path) || path.parent().is_none() {
            return Ok(false);
        }
        let name = path.to_string_lossy();
        let (folder, file_name) =
            (path.parent().unwrap_or(path), path.file_name().unwrap_or_default().to_string_lossy());
        if takes_folder && path.is_dir() {
            return self.pack_folder(path).map(|()| true);
        }
        let has_makefile = || name == "make" || name.ends_with("/make");
        if (has_makefile() && Path::new("Makefile").exists())
            || Path::new(&format!("{}.class", name.replace('.', "/"))).is_file()
        {
            self.pack_folder(Path::new("."))?;
        }
        if !path.is_file() || !is_code(path) {
            return Ok(false);
        }
        let inside = spelled_inside(&name).trim_start_matches("./").to_owned();
        if self.files.iter().any(|file| file.path == inside) {
            return Ok(true);
        }
        let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let text = if bytes.starts_with(ELF) { String::new() } else { String::from_utf8_lossy(&bytes).into_owned() };
        let index = self.files.len();
        self.files.push(SubmittedFile { path: inside, bytes, executable: true });
        let modules: Vec<String> = match Language::of_file(&file_name) {
            Some(Language::Python) => python::imports(&text).map(|module| format!("{module}.py")).collect(),
            Some(Language::JavaScript) => javascript::imports(&text).map(|module| format!("{module}.js")).collect(),
            None if file_name.ends_with(".sh") || pattern!(r"\A#!.*sh\b").is_match(&text) => {
                self.files[index].bytes = self.pack_named(&text, false, depth + 1)?.into_bytes();
                Vec::new()
            }
            _ => Vec::new(),
        };
        for module in modules {
            self.pack(&folder.join(module), false, depth + 1)?;
        }
        Ok(true)
    }

    fn pack_folder(&mut self, folder: &Path) -> Result<()> {
        let classes =
            crate::run::tree::files(folder).into_iter().filter(|file| file.extension().is_some_and(|e| e == "class"));
        let classes: Vec<PathBuf> = classes.take(10_000).collect();
        if !classes.is_empty() {
            return classes.iter().try_for_each(|class| self.pack(class, false, 0).map(drop));
        }
        let contents =
            intake::single(folder).map_err(|(Refusal::Student(why) | Refusal::Unreadable(why))| anyhow!(why))?;
        for file in contents.files {
            let path = folder.join(&file.path);
            let inside = spelled_inside(&path.to_string_lossy()).trim_start_matches("./").to_owned();
            if is_code(&path) && self.files.iter().all(|packed| packed.path != inside) {
                self.files.push(SubmittedFile { path: inside, ..file });
            }
        }
        Ok(())
    }
}

fn is_code(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let starts_like_a_program = || {
        let mut magic = [0; 4];
        let is_read =
            fs::File::open(path).and_then(|mut file| std::io::Read::read_exact(&mut file, &mut magic)).is_ok();
        is_read && (magic == ELF || magic.starts_with(b"#!"))
    };
    Language::of_file(&name).is_some()
        || pattern!(r"(?i)\.(sh|jar|class|pl|rb|php|lua|tcl|ts|go|r)$|(^|/)makefile$").is_match(&name)
        || (path.metadata().is_ok_and(|file| file.permissions().mode() & 0o111 != 0) && starts_like_a_program())
}

/// A path that leads out of the current folder gets a place inside the scratch folder.
fn spelled_inside(path: &str) -> String {
    if Path::new(path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return path.to_owned();
    }
    let whole = std::path::absolute(path).unwrap_or_default();
    let parts = whole
        .components()
        .skip(1)
        .map(|part| if part == Component::ParentDir { "_".into() } else { part.as_os_str().to_string_lossy() });
    parts.fold("./_".to_owned(), |inside, part| inside + "/" + &part)
}
