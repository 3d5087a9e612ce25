//! The column titles that course systems write, in English and some common translations.

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    FullName,
    FirstName,
    LastName,
    /// Canvas's user id, or the `Participant 7` of a Moodle worksheet.
    Id,
    Username,
    StudentNumber,
    Email,
    Group,
    /// The one score column of a Moodle worksheet.
    Grade,
    MaximumGrade,
    /// These three are a worksheet's too.
    HandedIn,
    Due,
    CanBeChanged,
    /// Known not to hold scores.
    Other,
}

/// Titles as `normalise` leaves them, separated by spaces.
const TITLES: &[(Role, &str)] = &[
    (Role::FullName, "student studentname name fullname vollstandigername nomcomplet nombrecompleto nomecompleto"),
    (Role::FirstName, "firstname givenname vorname prenom nombre nome voornaam"),
    (Role::LastName, "lastname surname familyname nachname nom nomdefamille apellidos sobrenome cognome achternaam"),
    (Role::Id, "id identifier identifiant identificador identificativo"),
    (Role::Username, "username sisloginid benutzername anmeldename nomdutilisateur nombredeusuario gebruikersnaam"),
    (
        Role::StudentNumber,
        "studentid orgdefinedid sisuserid idnumber idnummer matrikelnummer numerodidentification numerodeid",
    ),
    (Role::Email, "email emailaddress emailadresse emailadres adressedecourriel direcciondecorreo enderecodeemail"),
    (Role::Group, "group gruppe groupe grupo gruppo groep"),
    (Role::Grade, "grade bewertung note calificacion nota valutazione cijfer"),
    (Role::MaximumGrade, "maximumgrade bestwertung notemaximale calificacionmaxima notamaxima"),
    (Role::HandedIn, "lastmodifiedsubmission"),
    (Role::Due, "duedate falligkeitsdatum datederemise fechadeentrega datadeentrega"),
    (Role::CanBeChanged, "gradecanbechanged"),
    (Role::Other, "section integrationid rootaccount notes lastaccess availability childcourseid status suspended"),
    (Role::Other, "institution department groups lastdownloadedfromthiscourse lastmodifiedgrade"),
];

pub fn role(title: &str) -> Option<Role> {
    let title = normalise(title);
    TITLES.iter().find(|(_, known)| known.split(' ').any(|known| known == title)).map(|(role, _)| *role)
}

/// Keeps only letters and digits, in lower case and without accents.
pub fn normalise(text: &str) -> String {
    text.nfkd().flat_map(char::to_lowercase).filter(|letter| letter.is_alphanumeric()).collect()
}
