//! What a fixture gives a program besides its lines: `fixtures/NAME.toml`, `fixtures/NAME.files/` and `files/`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Folder, drivers};
use crate::base::files;
use crate::base::toml_file::TomlFile;
use crate::model::{DataFile, Setup};

/// The folder of the data files that every run gets.
const SHARED_FILES: &str = "files";
const FORMAT: i64 = 1;
/// For one folder of data files, which is held in memory and copied for each run.
const MOST_BYTES: u64 = 64 << 20;
const MOST_FILES: usize = 1000;
/// Well within what Linux lets a command line hold.
const MOST_ARGUMENT_BYTES: usize = 32_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FixtureSettings {
    #[serde(default, rename = "format")]
    _format: i64,
    #[serde(default)]
    args: Vec<Spanned<Value>>,
    #[serde(default)]
    outputs: Vec<Spanned<String>>,
    sample: Option<String>,
    driver: Option<Spanned<String>>,
}

/// What an editor or a file manager leaves in a folder.
pub(super) fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name.ends_with('~') || ["thumbs.db", "desktop.ini"].contains(&&*name.to_lowercase())
}

/// `name` is the settings file's, in the folder. Also returns the sample that the fixture was made from.
pub(super) fn read_settings(folder: &mut Folder, name: &str) -> Result<(Setup, Option<String>)> {
    let path = folder.using(name);
    parse(&files::read_text(&path)?.with_context(|| format!("cannot read {}", path.display()))?, &path, folder)
}

fn parse(text: &str, path: &Path, folder: &mut Folder) -> Result<(Setup, Option<String>)> {
    let (settings, file) = TomlFile::parse_or_first::<FixtureSettings>(text, path, FORMAT)?;
    let argument = |value: &Spanned<Value>| match value.get_ref() {
        Value::String(word) if !word.contains('\0') => Ok(word.clone()),
        // As it was written, so that 2.50 stays 2.50.
        Value::Integer(_) | Value::Float(_) | Value::Boolean(_) => Ok(text[value.span()].to_owned()),
        _ => Err(file.mistake(value.span(), "an argument is text, as in `args = [\"-n\", \"3\"]`")),
    };
    let args: Vec<String> = settings.args.iter().map(argument).collect::<Result<_>>()?;
    if args.iter().map(|word| word.len() + 1).sum::<usize>() > MOST_ARGUMENT_BYTES {
        let message = format!("the arguments hold more than {MOST_ARGUMENT_BYTES} bytes; put the data in a file");
        return Err(file.mistake_at_key(0, "args", &message));
    }
    let output = |path: &Spanned<String>| {
        let advice = "an output is a file in the folder where the program runs, such as \"out/report.txt\"";
        inner_path(path.get_ref()).ok_or_else(|| file.mistake(path.span(), advice))
    };
    let outputs = settings.outputs.iter().map(output).collect::<Result<_>>()?;
    let read_driver = |name: Spanned<String>| {
        let path = inner_path(name.get_ref())
            .context("a driver is a file in the assignment's folder, such as \"drivers/area.c\"");
        path.and_then(|path| drivers::read(folder, path))
            .map_err(|error| file.mistake(name.span(), &format!("{error:#}")))
    };
    let driver = settings.driver.map(read_driver).transpose()?;
    Ok((Setup { driver, args, outputs, ..Setup::default() }, settings.sample))
}

/// The settings of a fixture that is made from a sample, or that has a driver.
pub(super) fn render(sample: Option<&str>, setup: &Setup) -> Option<String> {
    let (key, value) =
        sample.map(|sample| ("sample", sample)).or(setup.driver.as_ref().map(|driver| ("driver", &*driver.path)))?;
    let args =
        if setup.args.is_empty() { String::new() } else { format!("args = {}\n", Value::from(setup.args.clone())) };
    Some(format!("format = {FORMAT}\n{key} = {}\n{args}", Value::from(value)))
}

/// `None` if it could lead out of the folder. A `\` parts folders, as on Windows.
fn inner_path(path: &str) -> Option<String> {
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|&part| part != ".").collect();
    let is_name = |part: &&str| !["", ".."].contains(part) && !part.ends_with(':') && !part.contains(char::is_control);
    (!parts.is_empty() && parts.iter().all(is_name)).then(|| parts.join("/"))
}

pub fn read_shared(folder: &mut Folder) -> Result<Setup> {
    Ok(Setup { files: read_files(folder, SHARED_FILES)?, ..Setup::default() })
}

/// All that lies under `name` in the folder, byte for byte.
pub(super) fn read_files(folder: &mut Folder, name: &str) -> Result<Vec<DataFile>> {
    let top = folder.path.join(name);
    let (mut found, mut entries, mut bytes) = (Vec::new(), 0, 0);
    let mut waiting = if top.is_dir() { vec![String::new()] } else { Vec::new() };
    while let Some(inner) = waiting.pop() {
        for entry in fs::read_dir(top.join(&inner)).with_context(|| format!("cannot read {}", top.display()))? {
            let path = entry?.path();
            let file = path.file_name().and_then(|file| file.to_str());
            let file = file.with_context(|| format!("the name of {} is not UTF-8; rename it", path.display()))?;
            if is_litter(file) {
                continue;
            }
            let cannot_read = || format!("cannot read {}; put the file there, or remove the link", path.display());
            let metadata = fs::metadata(&path).with_context(cannot_read)?;
            (entries, bytes) = (entries + 1, bytes + metadata.len());
            ensure!(
                entries <= MOST_FILES && bytes <= MOST_BYTES,
                "{} holds more than {MOST_FILES} files or {} MB; give the program less data",
                top.display(),
                MOST_BYTES >> 20
            );
            if metadata.is_dir() {
                waiting.push(format!("{inner}{file}/"));
                continue;
            }
            ensure!(metadata.is_file(), "{} is not an ordinary file; move it away", path.display());
            let contents = fs::read(folder.using(format!("{name}/{inner}{file}"))).with_context(cannot_read)?;
            found.push(DataFile::new(format!("{inner}{file}"), contents));
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}

/// `None` if it gives nothing. Golden transcripts hold this, so the recipe must never change.
pub(super) fn digest(setup: &Setup) -> Option<String> {
    let args = setup.args.iter().flat_map(|word| ["arg", word]);
    let outputs = setup.outputs.iter().flat_map(|path| ["output", path]);
    let given = setup.files.iter().flat_map(|file| ["file", &file.path, &file.digest]);
    let driver = setup.driver.iter().flat_map(|driver| ["driver", &driver.text]);
    let parts: Vec<&str> = args.chain(outputs).chain(given).chain(driver).collect();
    (!parts.is_empty()).then(|| files::digest(&parts))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Setup> {
        parse(text, Path::new("a.toml"), &mut Folder::new(Path::new("."))).map(|(setup, _)| setup)
    }

    #[test]
    fn numbers_are_arguments_as_written() {
        assert_eq!(parsed("args = ['a b', 3, 2.50, -1]").unwrap().args, ["a b", "3", "2.50", "-1"]);
    }

    #[test]
    fn an_output_stays_in_the_programs_folder() {
        assert_eq!(parsed(r"outputs = ['.\out\a.txt']").unwrap().outputs, ["out/a.txt"]);
        for path in ["../a", "/etc/a", r"C:\a", "", "."] {
            let complaint = parsed(&format!("outputs = ['{path}']")).unwrap_err().to_string();
            assert!(complaint.contains("line 1: an output is a file in the folder"), "{complaint}");
        }
    }

    #[test]
    fn a_mistake_gets_its_line_and_a_remedy() {
        for (text, advice) in [
            ("\noutput = ['a']", "line 2: unknown setting `output`; did you mean `outputs`?"),
            ("args = [['a']]", "an argument is text"),
            ("args = 'a b'", "a list, such as"),
            ("format = 2", "upgrade ttt-grade"),
        ] {
            let complaint = parsed(text).unwrap_err().to_string();
            assert!(complaint.contains(advice), "{complaint}");
        }
    }
}
