//! The desk: a page on the grader's own machine for scoring by hand, on the same plain files as `class`.
//!
//! The server's threads only check requests and pass them on. One thread owns the class and answers them in turn.

mod documents;
mod frame;
mod guard;
mod highlight;
mod hints;
mod list;
mod review;
mod routes;
mod scoring;
mod session;
mod source;
mod stamps;
mod student;

use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use guard::Guard;
use oxhttp::model::{Body, Method, Request, StatusCode};
use routes::{Call, Reply};
pub use session::Session;

/// After this long without a request, the files are looked at and the report is written.
const IDLE: Duration = Duration::from_millis(400);
const LARGEST_REQUEST: u64 = 4 << 20;

pub struct Desk {
    guard: Arc<Guard>,
    port: u16,
    calls: mpsc::Receiver<(Call, mpsc::Sender<Reply>)>,
    /// How many calls have come and are not yet taken up.
    waiting: Arc<AtomicUsize>,
}

impl Desk {
    /// Port 0 is any free one.
    pub fn listen(port: u16) -> Result<Desk> {
        let taken = || format!("cannot listen on port {port}; give another with --port, or leave that out");
        // The server cannot say which port it got.
        let address =
            TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|free| free.local_addr()).with_context(taken)?;
        let (sender, calls) = mpsc::channel();
        let desk = Desk { guard: Arc::new(Guard::new()?), port: address.port(), calls, waiting: Arc::default() };
        let (guard, waiting) = (desk.guard.clone(), desk.waiting.clone());
        let pass_on = move |request: &mut Request<Body>| {
            let call = read(request, &guard)?;
            let (reply_to, reply) = mpsc::channel();
            waiting.fetch_add(1, Relaxed);
            let reply = sender.send((call, reply_to)).ok().and_then(|()| reply.recv().ok());
            reply.ok_or_else(|| Reply::refusal(StatusCode::SERVICE_UNAVAILABLE, "The desk has stopped."))
        };
        let server = oxhttp::Server::new(move |request| pass_on(request).unwrap_or_else(|refusal| refusal).into());
        server.bind(address).spawn().with_context(taken)?;
        Ok(desk)
    }

    pub fn link(&self) -> String {
        format!("http://{}:{}/{}/", Ipv4Addr::LOCALHOST, self.port, self.guard.secret())
    }

    /// Until the process is stopped. Nothing is lost by that, since each change is on disk before it is answered.
    pub fn serve(&self, session: &mut Session) {
        source::warm_up(session.class);
        loop {
            match self.calls.recv_timeout(IDLE) {
                Ok((call, reply_to)) => {
                    self.waiting.fetch_sub(1, Relaxed);
                    // Whoever asked may have gone.
                    let _ = reply_to.send(routes::answer(session, &self.guard, &call));
                }
                Err(mpsc::RecvTimeoutError::Timeout) => session.catch_up(&|| self.waiting.load(Relaxed) == 0),
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
            }
        }
    }
}

fn read(request: &mut Request<Body>, guard: &Guard) -> Result<Call, Reply> {
    let path = guard.admit(request).map_err(|reason| Reply::refusal(StatusCode::FORBIDDEN, reason))?.to_owned();
    let mut body = Vec::new();
    if request.body_mut().take(LARGEST_REQUEST + 1).read_to_end(&mut body).is_err()
        || body.len() as u64 > LARGEST_REQUEST
    {
        return Err(Reply::refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            "That is too long, or was cut short; nothing was saved.",
        ));
    }
    Ok(Call { path, body: (request.method() == Method::POST).then_some(body) })
}
