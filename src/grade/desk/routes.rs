//! What each path gives. Students and their files go by number, so no path from a request is ever opened.

use anyhow::{Context, Result};
use askama::Template;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::{Response, StatusCode, header};

use super::guard::Guard;
use super::session::Session;
use super::{documents, list, review, source, student};
use crate::base::text::{one_line, printable};
use crate::export::html;
use crate::flows::mends;
use crate::model::SubmittedFile;

const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// For a student's own bytes. The browser's PDF viewer does not work under `sandbox`.
const FILE_POLICY: &str = "default-src 'none'; frame-ancestors 'self'";

pub struct Call {
    pub path: String,
    /// Only a POST has one.
    pub body: Option<Vec<u8>>,
}

pub struct Reply {
    status: StatusCode,
    kind: &'static str,
    policy: &'static str,
    /// The name to save it under, if it is not to be shown.
    download: Option<String>,
    body: Vec<u8>,
}

impl Reply {
    fn new(kind: &'static str, body: impl Into<Vec<u8>>) -> Reply {
        Reply { status: StatusCode::OK, kind, policy: POLICY, download: None, body: body.into() }
    }

    fn of_student(kind: &'static str, body: impl Into<Vec<u8>>) -> Reply {
        Reply { policy: FILE_POLICY, ..Reply::new(kind, body) }
    }

    pub fn refusal(status: StatusCode, reason: &str) -> Reply {
        Reply { status, ..Reply::new(TEXT, printable(reason)) }
    }
}

impl From<Reply> for Response<Full<Bytes>> {
    fn from(reply: Reply) -> Self {
        let mut response = Response::builder()
            .status(reply.status)
            .header(header::CONTENT_TYPE, reply.kind)
            .header(header::CONTENT_SECURITY_POLICY, reply.policy)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::REFERRER_POLICY, "no-referrer")
            .header(header::CACHE_CONTROL, "no-store");
        if let Some(name) = reply.download {
            let escaped: String = name.bytes().map(|byte| format!("%{byte:02X}")).collect();
            response = response.header(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{escaped}"));
        }
        response.body(Full::from(reply.body)).expect("the headers are plain ASCII")
    }
}

pub fn answer(session: &mut Session, guard: &Guard, call: &Call) -> Reply {
    match route(session, guard, call) {
        Ok(Some(reply)) => reply,
        Ok(None) => Reply::refusal(StatusCode::NOT_FOUND, "There is no such page."),
        Err(error) => Reply::refusal(StatusCode::CONFLICT, &format!("{error:#}")),
    }
}

fn route(session: &mut Session, guard: &Guard, call: &Call) -> Result<Option<Reply>> {
    let parts: Vec<&str> = call.path.split('/').collect();
    if let Some(body) = &call.body {
        let request = || serde_json::from_slice(body).context("the page sent something that the desk does not know");
        return Ok(match parts[..] {
            ["change"] => Some(Reply::new("application/json", serde_json::to_vec(&session.change(request()?)?)?)),
            _ => None,
        });
    }
    let students = session.rows.len();
    let student = |number: &str| number.parse().ok().filter(|&index| index < students);
    Ok(match parts[..] {
        [""] => Some(Reply::new(HTML, include_str!("shell.html"))),
        ["desk.css"] => Some(Reply::new("text/css; charset=utf-8", [html::STYLE, include_str!("desk.css")].concat())),
        ["icon.svg"] => Some(Reply::new("image/svg+xml", include_str!("icon.svg"))),
        ["page.js"] => Some(script(html::SCRIPT)),
        ["desk.js"] => Some(script(include_str!("desk.js"))),
        ["screen.js"] => Some(script(include_str!("screen.js"))),
        ["scoring.js"] => Some(script(include_str!("scoring.js"))),
        ["review.js"] => Some(script(include_str!("review.js"))),
        ["mend.js"] => Some(script(include_str!("mend.js"))),
        ["names.js"] => Some(script(include_str!("names.js"))),
        ["typing.js"] => Some(script(include_str!("typing.js"))),
        ["list"] => Some(Reply::new(HTML, list::List::new(session.fresh()).render()?)),
        ["review"] => Some(Reply::new(HTML, review::Review::new(session.fresh()).render()?)),
        ["source", number] => {
            let Some(index) = student(number) else { return Ok(None) };
            let files = session.submission(index)?.files;
            let provided = &session.assignment.spec.recipe.provided;
            Some(Reply::new(HTML, source::Sources::new(index, &files, provided, false).render()?))
        }
        ["mend", number, file] => {
            let Some((index, file)) = student(number).zip(file.parse().ok()) else { return Ok(None) };
            let (id, submission) = (&session.rows[index].student.id, session.submission(index)?);
            Some(Reply::of_student(TEXT, mends::Copy::open(&session.folder, id, &submission, file)?.text()?))
        }
        ["student", number] => {
            let page = student(number).map(|index| student::StudentPage::new(session.fresh(), guard, index).render());
            page.transpose()?.map(|page| Reply::new(HTML, page))
        }
        ["file", number, file, ref form @ ..] => {
            let submission = student(number).and_then(|index| session.class.load(index).ok());
            let file = submission.as_ref().zip(file.parse::<usize>().ok()).and_then(|(all, file)| all.files.get(file));
            file.and_then(|file| serve_file(file, form))
        }
        _ => None,
    })
}

fn script(text: &str) -> Reply {
    Reply::new("text/javascript; charset=utf-8", text)
}

/// Only what its first bytes show to be a PDF or a plain picture is ever shown. All else is only saved.
fn serve_file(file: &SubmittedFile, form: &[&str]) -> Option<Reply> {
    let picture = |bytes: Vec<u8>| Some(Reply::of_student(documents::picture_type(&bytes)?, bytes));
    match form {
        ["download"] => Some(Reply {
            download: file.path.rsplit('/').next().map(one_line),
            ..Reply::of_student("application/octet-stream", &file.bytes[..])
        }),
        ["pdf"] => documents::is_pdf(&file.bytes).then(|| Reply::of_student("application/pdf", &file.bytes[..])),
        ["picture"] => picture(file.bytes.clone()),
        ["picture", block] => picture(documents::picture_in(&file.bytes, block.parse().ok()?)?),
        _ => None,
    }
}
