mod layouts;
mod submissions;

use std::fs;
use std::io::{Cursor, Write};

use tempfile::TempDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Refusal, Submission};

/// A path that ends in a slash is a folder.
type Entries<'a> = &'a [(&'a str, &'a [u8])];

fn zip(entries: Entries) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in entries {
        writer.start_file(*path, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn folder(entries: Entries) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    for (path, bytes) in entries {
        fs::create_dir_all(root.path().join(path.rsplit_once('/').map_or("", |(folder, _)| folder))).unwrap();
        if !path.ends_with('/') {
            fs::write(root.path().join(path), bytes).unwrap();
        }
    }
    root
}

/// Each file as `path=contents`, or the refusal up to its remedy.
fn summary(loaded: Result<Submission, Refusal>) -> String {
    match loaded {
        Ok(Submission { files, .. }) => {
            let describe = |file: &super::SubmittedFile| format!("{}={}", file.path, file.bytes.escape_ascii());
            files.iter().map(describe).collect::<Vec<_>>().join(" ")
        }
        Err(Refusal::Student(reason)) => reason.split_once("; ").expect("a remedy follows the cause").0.to_owned(),
        Err(Refusal::Unreadable(_)) => "unreadable".to_owned(),
    }
}
