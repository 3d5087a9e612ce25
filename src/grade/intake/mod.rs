//! Turns what was handed in (a file, a folder, a zip, a course system's download) into submissions held in memory.
//!
//! Nothing here writes to disk, so a hostile archive can cost no more than the amounts in `limits`.

mod archive;
mod class;
mod gather;
mod layout;
mod limits;
mod litter;
mod names;
mod student;
#[cfg(test)]
mod tests;
mod tree;

use std::path::Path;

pub use class::Class;
pub use student::{IdentifierKind, Person, Student};

#[derive(Clone, Debug, PartialEq)]
pub struct SubmittedFile {
    /// Relative, `/`-separated, and safe to join to a folder.
    pub path: String,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    /// Sorted by path. No path repeats, and none is also the folder of another.
    pub files: Vec<SubmittedFile>,
    /// The path of the written report, which is one of `files`.
    pub report: Option<String>,
}

impl Submission {
    /// A hex hash of paths, modes and contents.
    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for file in &self.files {
            for part in [file.path.as_bytes(), &[u8::from(file.executable)], &file.bytes] {
                // The length keeps bytes from moving unnoticed between neighbouring parts.
                hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
            }
        }
        hasher.finalize().to_hex().to_string()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// A fault in the submission, worded so that it can be handed back to the student.
    Student(String),
    /// A fault on the grader's machine, which must not cost the student anything.
    Unreadable(String),
}

/// Reads one student's source file, executable, folder or zip.
pub fn single(path: &Path) -> Result<Submission, Refusal> {
    let node = tree::Node::chosen(path)?;
    if node.is_folder() { gather::submission(&[node]) } else { gather::lone_file(&node) }
}
