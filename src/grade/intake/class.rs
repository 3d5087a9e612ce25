//! The index of a whole class's submissions.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::layout::{self, HandIn, Layout};
use super::tree::{Content, Node};
use super::{Refusal, Student, Submission, archive, gather, names};
use crate::base::files::digest;

/// Leaves room, within 120 bytes, for the endings that tell equal ids apart.
const ID_BYTES: usize = 96;

pub struct Class {
    layout: Layout,
    students: Vec<Student>,
    files: Vec<Result<Vec<Node>, Refusal>>,
}

impl Class {
    pub fn open(path: &Path) -> anyhow::Result<Class> {
        let (layout, mut hand_ins) = layout::recognise(top_level(path)?);
        ensure!(
            !hand_ins.is_empty(),
            "{} holds no submissions; give the course system's zip, or a folder with a folder or file per student",
            path.display()
        );
        settle_ids(&mut hand_ins);
        hand_ins.sort_by(|left, right| left.student.id.cmp(&right.student.id));
        let (students, files) = hand_ins.into_iter().map(|hand_in| (hand_in.student, hand_in.files)).unzip();
        Ok(Class { layout, students, files })
    }

    /// Sorted by id.
    pub fn students(&self) -> &[Student] {
        &self.students
    }

    /// Reads the submission of `students()[index]`.
    pub fn load(&self, index: usize) -> Result<Submission, Refusal> {
        gather::submission(self.files[index].as_ref().map_err(Refusal::clone)?)
    }

    pub fn layout(&self) -> &'static str {
        self.layout.name
    }

    /// What the teacher should check about the list of students.
    pub fn warning(&self) -> Option<&'static str> {
        self.layout.warning
    }
}

fn top_level(path: &Path) -> anyhow::Result<Vec<Node>> {
    let failure = |(Refusal::Student(reason) | Refusal::Unreadable(reason))| anyhow!(reason);
    let root = Node::chosen(path).map_err(failure)?;
    match &root.content {
        Content::DiskFolder(_) => Ok(root.children().map_err(failure)?.into_owned()),
        Content::DiskFile(file) => {
            let file = File::open(file).with_context(|| format!("cannot read {}", path.display()))?;
            archive::list_file(file).map_err(|error| {
                let path = path.display();
                anyhow!("{path} is not a readable zip ({error}); download it again, or give a folder of submissions")
            })
        }
        _ => bail!("{} is neither a folder nor a file; save the zip to disk and give its path", path.display()),
    }
}

/// Makes ids safe and unique. Where two are equal both get an ending, so that the points a person gave under the
/// bare id cannot pass to a namesake who submits later.
fn settle_ids(hand_ins: &mut [HandIn]) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for HandIn { student, .. } in hand_ins.iter_mut() {
        student.id = safe_id(&student.id);
        student.name = names::tidy(&student.name);
        *uses.entry(student.id.to_lowercase()).or_default() += 1;
    }
    let mut taken: HashSet<String> = uses.keys().cloned().collect();
    let mut copies: HashMap<String, usize> = HashMap::new();
    for HandIn { student, files } in hand_ins {
        if uses[&student.id.to_lowercase()] == 1 {
            continue;
        }
        let first_file = files.iter().flatten().next().map_or("", |node| &node.name);
        let base = format!("{}-{}", student.id, short_hash(&format!("{}/{first_file}", student.id)));
        let copy = copies.entry(base.clone()).or_insert(1);
        student.id.clone_from(&base);
        while !taken.insert(student.id.to_lowercase()) {
            *copy += 1;
            student.id = format!("{base}-{copy}");
        }
    }
}

fn safe_id(wanted: &str) -> String {
    let mut id = names::tidy(wanted).replace(['/', '\\'], "_").trim_start_matches('.').to_owned();
    if id == wanted && (1..=ID_BYTES).contains(&id.len()) {
        return id;
    }
    while id.len() > ID_BYTES {
        id.pop();
    }
    format!("{}-{}", if id.is_empty() { "unnamed" } else { &id }, short_hash(wanted))
}

fn short_hash(text: &str) -> String {
    digest(&[text])[..6].to_owned()
}
