//! Who handed a submission in.

use serde::{Deserialize, Serialize};

use super::Moment;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Student {
    /// Unique in the class even ignoring case, and safe as a file name.
    pub id: String,
    pub name: String,
    /// The course system says so.
    pub late: bool,
    pub handed_in: Option<Moment>,
    /// What they wrote when they handed it in.
    pub note: String,
    /// Whom the grade goes to: several people for a group, nobody for an entry that was not recognised.
    pub people: Vec<Person>,
}

#[derive(Clone, Debug, Serialize, Deserialize, PartialEq)]
pub struct Person {
    pub name: String,
    pub identifiers: Vec<Identifier>,
}

#[derive(Clone, Debug, Serialize, Deserialize, PartialEq)]
pub struct Identifier {
    pub kind: IdentifierKind,
    pub value: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "snake_case")]
pub enum IdentifierKind {
    CanvasUser,
    MoodleParticipant,
    Username,
    StudentNumber,
    Email,
    /// The name of a plain folder or file, which may be any of the others.
    Label,
}

impl Person {
    /// Blank identifiers are left out.
    pub fn new(name: &str, identifiers: &[(IdentifierKind, &str)]) -> Self {
        let given = identifiers.iter().filter(|(_, value)| !value.trim().is_empty());
        let identifiers = given.map(|&(kind, value)| Identifier { kind, value: value.trim().to_owned() }).collect();
        Self { name: name.to_owned(), identifiers }
    }
}
