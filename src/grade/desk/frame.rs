//! The bar above every screen.

use askama::Template;

use super::session::Session;
use crate::base::text::{one_line, printable};

#[derive(Template)]
#[template(path = "frame.html")]
pub struct Frame {
    title: String,
    students: usize,
    scored: usize,
    questions: usize,
    next: Option<usize>,
    trouble: Option<String>,
}

impl Frame {
    /// The next student to score is sought from the one after `student` on.
    pub fn new(session: &Session, student: Option<usize>) -> Frame {
        let students = session.rows.len();
        let next = session.next_to_score(student.map_or(0, |index| index + 1));
        Frame {
            title: one_line(&session.assignment.name),
            students,
            scored: (0..students).filter(|&index| !session.is_to_score(index)).count(),
            questions: session.queue.len(),
            next: next.filter(|&next| Some(next) != student),
            trouble: session.trouble.as_deref().map(printable),
        }
    }
}
